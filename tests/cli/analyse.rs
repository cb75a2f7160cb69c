//! `analyse` against a scripted engine. tests/engines.rs has the real one.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use okonomi::{Options, Writer};
use serde_json::{Value, json};

use super::room::{Room, assert_has, pluck};

fn room() -> Room {
    let room = Room::stocked();
    room.write("katago.sh", include_str!("scripted_katago.sh"));
    room
}

fn engine(manner: &str) -> String {
    format!("--engine 'sh katago.sh {manner}'")
}

/// The queries since the last call.
fn asked(room: &Room) -> Vec<Value> {
    let text = fs::read_to_string(room.path("asked")).unwrap_or_default();
    room.write("asked", "");
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn stored(room: &Room) -> usize {
    room.lines("explored s").len()
}

#[test]
fn replies_in_any_order_reach_their_positions_and_nothing_is_asked_twice() {
    let room = room();
    let report = room.json(&format!("analyse s --game 0 {}", engine("backwards")));
    assert_eq!(report, json!({"positions": 4, "analysed": 4, "known": 0, "refused": []}));
    let review = room.json("review s --game 0");
    assert_eq!(pluck(&review["moves"], "black_lead"), json!([1.0, 2.0, 3.0]));
    assert_eq!(pluck(&review["moves"], "points_lost"), json!([-1.0, 1.0, -1.0]));
    assert!(room.text("review s --game 0").contains("      2  W C4       1.0       B+2.0  A1 pass\n"));
    assert_eq!(asked(&room).len(), 4);

    // A mirrored copy of the opening, with other names and a fourth move.
    room.write("more.sgf", "(;SZ[9]KM[6.5];B[cc];W[gf];B[ee];W[dd])");
    room.text("import s more.sgf");
    for (options, analysed, known) in
        [("--game 0 --visits 99", 0, 4), ("--game 0,3", 1, 4), ("--game 0 --visits 101", 4, 0)]
    {
        let report = room.json(&format!("analyse s {options} {}", engine("plain")));
        assert_has(&report, json!({"analysed": analysed, "known": known}));
        assert_eq!(asked(&room).len(), analysed);
    }
    let found = room.json("lookup s --size 9 --moves 'C7 G4'");
    let best = json!({"point": "ii", "visits": 101, "black_winrate": 0.5, "black_lead": 2.0, "line": ["ii", "pass"]});
    let terms = json!({"engine": "script", "rules": "japanese", "komi": 6.5, "to_play": "B", "visits": 101, "moves": [best]});
    assert_has(&found["evaluations"][0], terms);
    assert_eq!(found["values"], json!([]));
    let text = room.text("lookup s --size 9 --moves 'C7 G4'");
    assert!(
        text.contains("B J1          0           -           - |*   101   B 50.0%    B+2.0  J1 pass\n"),
        "{text}"
    );
}

#[test]
fn a_position_is_asked_about_with_its_ko_its_prisoners_and_its_handicap() {
    let room = room();
    let ko = "--size 9 --moves 'B9 C9 A8 D8 B7 C7 C8 B8'";
    room.write("ko.txt", "K..\n.X.\n...\n");
    for (position, expected) in [
        (ko, json!({"komi": 6.5, "rules": "japanese", "initialPlayer": "W", "moves": [["W", "B8"]]})),
        ("--size 9 --moves 'B9 A9 A8 pass'", json!({"komi": 5.5, "initialPlayer": "B", "moves": []})),
        ("--size 9 --moves 'B9 A9 A8 pass' --komi 7.5", json!({"komi": 7.5, "rules": "chinese"})),
        ("--moves '' --handicap 4 --rules chinese", json!({"komi": 4.5, "initialPlayer": "W"})),
        ("--node 5", json!({"komi": -2.0, "boardXSize": 9})),
        ("--sgf games/b.sgf --move 1", json!({"komi": -2.0, "initialStones": [["B", "C7"]]})),
        ("--board ko.txt", json!({"avoidMoves": [{"player": "B", "moves": ["A3"], "untilDepth": 1}]})),
    ] {
        room.text(&format!("analyse s {position} {}", engine("plain")));
        assert_has(&asked(&room)[0], expected);
    }
    assert_has(
        &room.json(&format!("lookup s {ko}"))["evaluations"][0],
        json!({"komi": 6.5, "white_bonus": 1}),
    );
}

#[test]
fn junk_costs_only_the_positions_concerned_which_are_named() {
    let room = room();
    let ran = room.run(&format!("analyse s --game 0,2 --json {}", engine("junk")));
    assert_has(&ran.json(), json!({"positions": 7, "analysed": 3, "known": 0}));
    let expected = "\
refused: game 0, at move 3: KataGo refuses 9x9 with komi 6.5: no \\u{1b}[2J
refused: game 0, at move 1: a win rate must be from 0 to 1, and a lead or a komi at most 10,000
refused: game 0, at move 2: the engine's reply cannot be read
refused: game 2, at move 0: KataGo refuses 9x9 with komi 0: no \\u{1b}[2J
error: 4 refused; everything else is stored
";
    assert_eq!((ran.status, &ran.stderr[..], stored(&room)), (1, expected, 3));
}

#[test]
fn an_engine_that_hangs_or_crashes_loses_nothing_that_it_has_said() {
    for (manner, message) in
        [("hang 2", "has not answered for 3s"), ("crash 2", "and last said \"out of luck\"")]
    {
        let room = room();
        room.fails(&format!("analyse s --game 0 --engine-timeout 3 {}", engine(manner)), 1, message);
        assert_has(
            &room.json(&format!("analyse s --game 0 {}", engine("plain"))),
            json!({"analysed": 2, "known": 2}),
        );
    }
}

#[test]
fn a_long_search_is_no_hang() {
    let report = room().json(&format!("analyse s --moves '' --engine-timeout 3 {}", engine("slow")));
    assert_eq!(report["analysed"], 1);
}

#[test]
fn a_missing_or_silent_engine_is_told_with_the_way_to_get_one() {
    let room = room();
    room.fails("analyse s --all --engine no-such-engine", 1, "cannot start the engine no-such-engine");
    room.fails("analyse s --all --engine 'sleep 30' --engine-timeout 0.2", 1, "how to get KataGo");
    room.fails(
        "analyse s --all --engine 'yes ?' --engine-timeout 2",
        1,
        "has not answered for 2s, and last said \"?\"",
    );
    room.fails("analyse s --all --engine '\"open'", 2, "a quote that is not closed");
    room.fails("analyse s --all --engine 'yes ? unknown command'", 1, "speaks GTP");
    room.fails("analyse s", 2, "or give --all");
    room.fails("analyse s --moves Q16 --player ada", 2, "not both");
    room.fails("analyse s --game 9 --engine true", 1, "no game 9");
    let unnamed = room.command("analyse s --all").env_remove("OKONOMI_ENGINE").output().unwrap();
    assert!(String::from_utf8_lossy(&unnamed.stderr).contains("github.com/lightvector/KataGo"));
}

#[test]
fn it_commits_as_it_goes_and_holds_the_lock_only_then() {
    for signal in [2, 9] {
        let room = room();
        let other = Writer::open(room.path("s"), Options::new()).unwrap();
        let mut child = room.command(&format!("analyse s --game 0 {}", engine("hang 3"))).spawn().unwrap();
        let mut said = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
        assert!(said.contains("waiting for another command"), "{said}");
        drop(other);
        while stored(&room) < 3 {
            assert!(child.try_wait().unwrap().is_none());
            sleep(Duration::from_millis(20));
        }
        while Writer::open(room.path("s"), Options::new()).is_err() {
            assert!(child.try_wait().unwrap().is_none());
        }
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_has(
            &room.json(&format!("analyse s --game 0 {}", engine("plain"))),
            json!({"analysed": 1, "known": 3}),
        );
    }
}

#[test]
fn ctrl_c_commits_what_has_come() {
    let room = room();
    let mut child = room.command(&format!("analyse s --game 0 {}", engine("hang 3"))).spawn().unwrap();
    while fs::read_to_string(room.path("asked")).unwrap_or_default().lines().count() < 4 {
        sleep(Duration::from_millis(10));
    }
    sleep(Duration::from_millis(1000));
    assert!(Command::new("sh").args(["-c", &format!("kill -2 {}", child.id())]).status().unwrap().success());
    assert_eq!((child.wait().unwrap().signal(), stored(&room)), (Some(2), 3));
}

#[test]
fn a_file_is_analysed_whole_and_each_komi_shows_where_it_is_asked_for() {
    let room = room();
    room.write("mine.sgf", "(;SZ[9]KM[7];B[ee];W[aa])");
    assert_eq!(room.json(&format!("analyse s --sgf mine.sgf {}", engine("plain")))["analysed"], 3);
    // The script's choice, A1, is the move that White played, but for the board's symmetry.
    let review = room.json("review s --sgf mine.sgf --out reviewed.sgf");
    assert_eq!(
        (pluck(&review["moves"], "points_lost"), &review["mistakes"]),
        (json!([-1.0, 1.0]), &json!([]))
    );
    assert_eq!(
        room.text("review s --sgf reviewed.sgf --out -"),
        fs::read_to_string(room.path("reviewed.sgf")).unwrap()
    );

    room.text(&format!("analyse s --sgf mine.sgf --komi 0.5 --visits 200 {}", engine("plain")));
    for (filter, visits, komi) in
        [("", "|*   200", "and komi 0.5\n"), ("--komi 7", "|*   100", "and komi 7\n")]
    {
        let text = room.text(&format!("lookup s --size 9 --moves E5 {filter}"));
        assert!(text.contains(visits) && text.contains(komi), "{text}");
    }
    assert!(!room.text("lookup s --size 9 --moves E5 --komi 3").contains('|'));
}
