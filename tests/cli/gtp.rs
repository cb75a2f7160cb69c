//! `gtp` by itself. tests/engines.rs has it with real clients and engines.

use std::collections::BTreeSet;

use super::room::Room;

/// Asserts the reply to each command.
#[track_caller]
fn converse(room: &Room, options: &str, talk: &[(&str, &str)]) {
    let input: String = talk.iter().map(|(command, _)| format!("{command}\r\n")).collect();
    let ran = room.feed(&format!("gtp s {options}"), input);
    assert_eq!((ran.status, &ran.stderr[..]), (0, ""));
    // An analysis repeats its report until the next command has been read.
    let mut lines: Vec<&str> = ran.stdout.split('\n').collect();
    lines.dedup_by(|a, b| a == b && a.starts_with("info"));
    let replies = lines.join("\n");
    let expected = talk.iter().map(|(_, reply)| *reply).filter(|reply| !reply.is_empty());
    assert_eq!(Vec::from_iter(replies.split_terminator("\n\n")), Vec::from_iter(expected));
}

#[test]
fn it_keeps_to_the_protocol() {
    let talk = [
        ("\u{feff}protocol_version", "= 2"),
        ("  # a comment", ""),
        ("7\tname # another", "=7 okonomi"),
        ("known_command kata-analyze", "= true"),
        ("known_command analyze", "= false"),
        ("8 frobnicate", "?8 unknown command"),
        ("9", "?9 unknown command"),
        ("boardsize 26", "? unacceptable size"),
        ("boardsize 5 3", "= "),
        ("komi much", "? syntax error"),
        ("undo", "? cannot undo"),
        ("play black a1", "= "),
        ("play B A1", "? illegal move"),
        ("play B A4", "? illegal move"),
        ("play B", "? syntax error"),
        ("play b e3", "= "),
        ("play W PASS", "= "),
        ("undo", "= "),
        ("showboard", "= \n. . . . X\n. . . . .\nX . . . ."),
        ("play W B1", "= "),
        ("play W B2", "= "),
        ("play W A3", "= "),
        ("play B A2", "= "),
        ("play W A2", "= "),
        ("play B A1", "? illegal move"),
        ("boardsize 19", "= "),
        ("place_free_handicap 12", "= D16 K16 Q16 D10 K10 Q10 D4 K4 Q4"),
        ("clear_board", "= "),
        ("fixed_handicap 10", "? invalid number of stones"),
        ("fixed_handicap 3", "= D16 Q16 D4"),
        ("set_free_handicap C3 C4", "? board not empty"),
        ("time_settings 0 5 1", "= "),
        ("quit", "= "),
        ("name", ""),
    ];
    converse(&Room::stocked(), "", &talk);
}

#[test]
fn it_plays_and_shows_the_moves_of_the_games_that_the_filters_keep_and_then_passes() {
    let room = Room::stocked();
    let shown = "=\ninfo move G4 visits 2 winrate 0.5000 prior 0.6667 order 0 pv G4 \
                 info move F7 visits 1 winrate 0.5000 prior 0.3333 order 1 pv F7";
    let start = [("boardsize 9", "= "), ("play B C7", "= ")];
    converse(&room, "", &[start[0], start[1], ("kata-analyze W 50", shown), ("genmove W", "= G4")]);
    let talk = [
        start[0],
        start[1],
        ("3 lz-analyze interval 10", "=3\ninfo move G4 visits 1 winrate 10000 prior 10000 order 0 pv G4"),
        ("play W A1", "= "),
        ("kata-analyze 10 ownership true", "="),
        ("genmove B", "= pass"),
        ("lz-genmove_analyze W 10", "=\nplay pass"),
        ("clear_board", "= "),
        (
            "kata-genmove_analyze B",
            "=\ninfo move G7 visits 1 winrate 0.0000 prior 1.0000 order 0 pv G7\nplay G7",
        ),
    ];
    converse(&room, "--winner W", &talk);
}

#[test]
fn it_shows_an_evaluation_at_its_komi_for_the_player_to_move() {
    let room = Room::new();
    let lizzie = "LZ[0.7.4 38.5 9 move G3 visits 90 winrate 6200 scoreMean 2.5 pv G3 C7]";
    room.write("saved.sgf", format!("(;SZ[9]KM[7];B[fc]{lizzie};W[aa])"));
    room.text("import s saved.sgf");
    room.text("analyse s --from-records");
    let kata = "=\ninfo move C3 visits 90 winrate 0.6200 scoreMean 2.50 scoreLead 2.50 prior 1.0000 order 0 pv C3 G7";
    let talk = [
        ("boardsize 9", "= "),
        ("komi 7", "= "),
        ("play B D7", "= "),
        ("kata-analyze", kata),
        ("lz-analyze W", "=\ninfo move C3 visits 90 winrate 6200 prior 10000 order 0 pv C3 G7"),
        ("lz-analyze B", "="),
        ("kata-set-rules chinese", "= "),
        ("lz-analyze", "=\ninfo move J9 visits 1 winrate 5000 prior 10000 order 0 pv J9"),
        ("kata-set-rules japanese", "= "),
        ("komi 0.5", "= "),
        ("lz-analyze", "=\ninfo move J9 visits 1 winrate 5000 prior 10000 order 0 pv J9"),
    ];
    converse(&room, "", &talk);
}

#[test]
fn it_plays_no_move_that_is_illegal_or_brings_a_board_back() {
    let room = Room::new();
    // White retakes a ko at once in one game, and after two passes in the other.
    let ko = ";B[ba];W[ca];B[ab];W[db];B[bc];W[cc];B[ee];W[bb];B[cb]";
    room.write("ko.sgf", format!("(;SZ[9]{ko};W[bb])(;SZ[9]{ko};B[];W[bb])"));
    assert_eq!(room.run("import s ko.sgf --skip none").status, 0);
    let moves = ["B B9", "W C9", "B A8", "W D8", "B B7", "W C7", "B E5", "W B8", "B C8"]
        .map(|it| format!("play {it}"));
    let mut talk = vec![("boardsize 9", "= ")];
    talk.extend(moves.iter().map(|it| (&it[..], "= ")));
    talk.extend([
        ("play W B8", "? illegal move"),
        ("genmove W", "= pass"),
        ("play B pass", "= "),
        ("genmove W", "= pass"),
    ]);
    converse(&room, "", &talk);
}

#[test]
fn a_seed_draws_among_the_played_moves() {
    let room = Room::stocked();
    let reply =
        |seed| room.feed(&format!("gtp s --seed {seed}"), "boardsize 9\nplay B C7\ngenmove W\n").stdout;
    let replies: BTreeSet<String> = (0..12).map(reply).collect();
    assert_eq!(Vec::from_iter(replies), ["= \n\n= \n\n= F7\n\n", "= \n\n= \n\n= G4\n\n"]);
    assert_eq!(reply(3), reply(3));
    let series = room
        .feed("gtp s --seed 3", format!("boardsize 9\n{}", "clear_board\nplay B C7\ngenmove W\n".repeat(12)))
        .stdout;
    assert!(series.contains("F7") && series.contains("G4"));
}

#[test]
fn a_second_engine_takes_over_out_of_book() {
    let room = Room::stocked();
    room.write("other.sgf", "(;SZ[9];B[cc];W[gf];B[aa];W[ee];B[bb])");
    room.text("import t other.sgf");
    let second = format!("--winner B --main-line --engine '\"{}\" gtp t'", env!("CARGO_BIN_EXE_okonomi"));
    let talk = [
        ("boardsize 9", "= "),
        ("play B C7", "= "),
        ("genmove W", "= G4"),
        ("play B A9", "= "),
        ("5 lz-analyze 10", "=5 \ninfo move E5 visits 1 winrate 5000 prior 10000 order 0 pv E5"),
        ("genmove W", "= E5"),
        ("play B E5", "? illegal move"),
        ("undo", "= "),
        ("lz-genmove_analyze W", "= \ninfo move E5 visits 1 winrate 5000 prior 10000 order 0 pv E5\nplay E5"),
        ("genmove B", "= B8"),
    ];
    converse(&room, &second, &talk);
    room.fails("gtp s --engine no-such-engine", 1, "cannot start the engine");
}

#[test]
#[cfg(unix)]
fn a_second_engine_that_hangs_or_ends_is_an_error_for_the_controller() {
    let room = Room::stocked();
    for (ending, message) in [("exec sleep 30", "has not answered for 3s"), ("exit", "has ended")] {
        room.write("engine.sh", format!("for _ in 1 2 3; do read -r line; printf '=\\n\\n'; done; {ending}"));
        let ran = room.feed("gtp s --engine 'sh engine.sh' --engine-timeout 3", "5 play B A1\nname\n");
        assert!(ran.status == 1 && ran.stdout.starts_with(&format!("?5 the engine sh {message}")), "{ran:?}");
    }
    room.write(
        "engine.sh",
        "for _ in 1 2 3; do read -r line; printf '= lz-analyze\\n\\n'; done; read -r line; echo =",
    );
    assert_eq!(room.feed("gtp s --engine 'sh engine.sh'", "5 lz-analyze\n").stdout, "=5 \n\n");
}

#[test]
fn handicap_stones_count_as_such_when_they_come_as_moves() {
    let room = Room::new();
    room.write(
        "saved.sgf",
        "(;SZ[9]RU[Chinese]HA[2]AB[gc][cg]LZ[v 50 9 move E5 visits 9 winrate 100 pv E5])",
    );
    room.text("import s saved.sgf");
    room.text("analyse s --from-records");
    let shown = "=\ninfo move E5 visits 9 winrate 100 prior 10000 order 0 pv E5";
    converse(
        &room,
        "",
        &[("boardsize 9", "= "), ("play B G7", "= "), ("play B C3", "= "), ("lz-analyze W", shown)],
    );
}
