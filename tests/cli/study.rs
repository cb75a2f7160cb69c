//! Orders, trends, trees, reviews, and taking the games that were found along.

use okonomi::{Game, sgf};
use serde_json::json;

use super::room::{GAMES, Room, assert_has, pluck};

fn read(room: &Room, name: &str) -> Vec<Game> {
    sgf::parse(std::fs::read(room.path(name)).unwrap()).unwrap()
}

/// Each node's move, and its comment.
fn nodes(game: &Game) -> Vec<(String, String)> {
    let played = |node: okonomi::go::GameNode<'_>| node.played().map(|it| it.to_string()).unwrap_or_default();
    game.nodes().map(|node| (played(node), node.comment().unwrap_or_default())).collect()
}

#[test]
fn matches_come_in_any_order_with_ranks_and_the_event() {
    let room = Room::stocked();
    for command in
        ["lookup s --size 9 --moves G7", "search s --node 1 --rect E9:J5 --max-move 1 --handicap 0"]
    {
        assert_eq!(pluck(&room.json(&format!("{command} --sort oldest"))["matches"], "game"), json!([1, 0]));
        let strongest = &room.json(&format!("{command} --sort strongest"))["matches"][0];
        assert_has(strongest, json!({"black_rank": "3d", "white_rank": "5d", "event": "Spring Cup"}));
    }
}

#[test]
fn a_lookup_with_exchanged_colours_answers_in_its_own() {
    let room = Room::stocked();
    let asked = "lookup s --size 9 --moves W:G7 --until 2000";
    assert_eq!(room.json(asked)["games"], 0);
    let found = room.json(&format!("{asked} --swap-colors"));
    assert_has(&found, json!({"games": 1, "black_wins": 1, "white_wins": 0}));
    assert_eq!((&found["moves"][0]["color"], &found["matches"][0]["swapped"]), (&json!("B"), &json!(true)));
}

#[test]
fn years_are_shares_of_the_games_of_that_size() {
    let room = Room::stocked();
    room.feed("import s -", "(;SZ[9]DT[2001];B[ee])(;SZ[9]DT[2002];B[ee])(;SZ[5]DT[2001])");
    let year = |year: u16, games: u64, of: u64| json!({"year": year, "games": games, "of": of});
    let found = room.json("lookup s --size 9 --moves G7 --by-year");
    assert_eq!(found["years"], json!([year(1999, 1, 1), year(2001, 1, 2), year(2002, 0, 1)]));
    assert_eq!(found["moves"][1]["years"], json!([year(2001, 1, 2)]));
    assert_eq!(room.json("search s --node 1 --rect E9:J5 --by-year")["years"], found["years"]);
    let text = room.text("lookup s --size 9 --moves G7 --by-year");
    assert!(text.contains("   2001         1         2   50.0%  █"), "{text}");
}

#[test]
fn a_search_lists_what_was_said_and_names_the_points_of_a_position() {
    let room = Room::stocked();
    let asked = "search s --size 9 --moves G7 --rect C9:J5";
    assert_eq!(pluck(&room.json(asked)["comments"], "text"), json!(["Corner.", "Closer."]));
    let text = room.text(asked);
    assert!(text.contains("a  E5 ") && text.contains("  Closer.\n"), "{text}");
}

#[test]
fn a_tree_has_the_most_played_move_first_and_follows_a_transposition_once() {
    let room = Room::new();
    let games = [
        "DT[1990]RE[B+R];B[ba];W[cc];B[ad];W[dd]",
        "DT[2000]RE[W+R];B[ba];W[cc];B[ad];W[dd]",
        "PB[Ana]DT[2010];B[ad];W[cc];B[ba];W[dd]",
    ];
    room.feed("import s -", games.map(|game| format!("(;SZ[5:4]{game})")).concat());
    let written = room.json("tree s --size 5x4 --moves '' --out tree.sgf");
    assert_eq!(written, json!({"nodes": 8, "complete": true, "timed_out": false}));
    let tree = nodes(&read(&room, "tree.sgf")[0]);
    let root = "3 games; Black won 1 (50.0%), White 1 (50.0%).\nFirst played in 1990, last in 2010.\n\
        Example: game 2, Ana - ?, 2010.";
    assert_eq!(tree[0].1, root);
    assert!(tree[1].1.starts_with("2 games") && tree[5].1.starts_with("1 game."), "{tree:?}");
    assert!(tree[7].1.contains("Reached by this move: 1 game.\nTransposes to B D4, W C2, B E1."), "{tree:?}");

    room.fails("tree s --size 5x4 --moves '' --out tree.sgf", 1, "tree.sgf");
    room.fails("tree s --moves '' --out no/tree.sgf", 1, "its folder does not exist");
    room.fails("tree s --moves '' --depth 1001 --out -", 1, "over the limit of 1000");
    let cut = room.json("tree s --size 5x4 --moves '' --max-nodes 3 --out cut.sgf");
    assert_eq!(cut, json!({"nodes": 3, "complete": false, "timed_out": false}));
}

#[test]
fn in_a_corner_a_move_elsewhere_is_a_pass() {
    let room = Room::new();
    room.feed("import s -", "(;SZ[9];B[cc];W[ee];B[cb])(;SZ[9];B[gg];W[ee];B[hg])(;SZ[9];B[cg];W[bg])");
    room.text("tree s --size 9 --moves C7 --rect A9:D6 --out tree.sgf");
    let tree = nodes(&read(&room, "tree.sgf")[0]);
    let moves: Vec<&str> = tree.iter().map(|(played, _)| played.as_str()).collect();
    assert_eq!(moves, ["", "W[]", "B[cb]", "W[cb]"]);
    assert!(tree[1].1.ends_with("White plays elsewhere: 2 times."), "{tree:?}");

    // A move that is too rare for the tree is still a time that White played elsewhere.
    room.feed("import s -", "(;SZ[9]RE[B+R];B[cc];W[ee];B[aa])");
    let tree = room.text("tree s --size 9 --moves C7 --rect A9:D6 --min-games 2 --out -");
    assert!(tree.contains("White plays elsewhere: 3 times; Black won 1 (100.0%), White 0"), "{tree}");
}

/// The moves of a tree of these games on 9x9, in order of node.
fn tree_of(games: &[&str], options: &str) -> Vec<String> {
    let room = Room::new();
    room.feed("import s -", games.iter().map(|game| format!("(;SZ[9]{game})")).collect::<String>());
    room.text(&format!("tree s --size 9 {options} --out tree.sgf"));
    nodes(&read(&room, "tree.sgf")[0]).into_iter().skip(1).map(|(played, _)| played).collect()
}

#[test]
fn a_tree_keeps_the_turn_unless_no_game_does() {
    let games = [";B[gc];W[ab];B[cg];W[ee]", "AB[gc][cg];W[ab];B[ff]"];
    assert_eq!(tree_of(&games, "--moves 'G7 A8 C3'"), ["W[ee]"]);
    assert_eq!(tree_of(&games, "--moves 'G7 A8 C3' --to-play B"), ["B[ff]"]);
    assert_eq!(tree_of(&games[1..], "--moves 'G7 A8 C3'"), ["B[ff]"]);
}

#[test]
fn with_exchanged_colours_an_empty_corner_starts_with_the_player_to_move() {
    let games = [";B[ee];W[cc];B[cb]", ";B[ee];W[gg]", ";B[cc]", ";B[bb]"];
    assert_eq!(tree_of(&games, "--moves '' --rect A9:D6 --swap-colors"), ["B[cc]", "W[cb]", "B[bb]"]);
}

#[test]
fn an_anchor_keeps_a_side_out_of_the_corners() {
    let games = [";B[eb];W[ea]", ";B[bb];W[bc]"];
    assert_eq!(tree_of(&games, "--moves E8 --rect D9:F7 --depth 1").len(), 2);
    assert_eq!(tree_of(&games, "--moves E8 --rect D9:F7 --depth 1 --anchor 1,5,0,0"), ["W[ea]"]);
}

#[test]
fn a_review_says_where_a_game_left_known_play_and_writes_that_into_a_copy() {
    let room = Room::stocked();
    room.write("mine.sgf", "(;SZ[9];B[gc];W[gb]C[Mine.];B[aa])");
    let review = room.json("review s --sgf mine.sgf --out reviewed.sgf");
    assert_eq!((&review["novelty"], pluck(&review["moves"], "games")), (&json!(2), json!([2, 0, 0])));
    assert_eq!(review["moves"][1]["known"], room.json("lookup s --size 9 --moves G7")["moves"]);
    assert_eq!(pluck(&review["corners"], "novelty"), json!([3, 2, null, null]));

    let reviewed = nodes(&read(&room, "reviewed.sgf")[0]);
    let moves: Vec<&str> = reviewed.iter().map(|(played, _)| played.as_str()).collect();
    assert_eq!(moves[..6], ["", "B[gc]", "W[gb]", "B[aa]", "B[cc]", "W[dg]"]);
    assert!(reviewed[2].1.starts_with("Mine.\n\nNew on the whole board"), "{reviewed:?}");
    let text = room.text("review s --sgf mine.sgf");
    assert!(text.contains("Whole board: known up to move 1 (2 games); move 2, W G8, is new.\n"), "{text}");
}

#[test]
fn a_stored_game_is_not_its_own_precedent() {
    let room = Room::stocked();
    assert_eq!(room.json("review s --game 0")["novelty"], 3);
    assert_has(&room.json("review s --sgf games/a.sgf"), json!({"novelty": 3, "copies": [0]}));
    room.write("long.sgf", format!("({})", ";B[];W[]".repeat(1001)));
    room.fails("review s --sgf long.sgf", 1, "over the limit of 2000 moves");
}

#[test]
fn every_game_of_every_file_is_reviewed_and_a_bad_one_costs_only_itself() {
    let room = Room::stocked();
    let long = ";B[];W[]".repeat(1001);
    room.write("club.sgf", format!("(;SZ[9];B[aa])(;SZ[99])({long})(;SZ[9];B[gc];W[aa])"));
    let ran = room.run("review s club.sgf missing.sgf games/a.sgf --out all.sgf --json");
    let lines = json!(ran.lines());
    assert_eq!(pluck(&lines, "file"), json!(["club.sgf", "club.sgf", "games/a.sgf"]));
    assert_eq!([pluck(&lines, "index"), pluck(&lines, "novelty")], [json!([0, 3, 0]), json!([1, 2, 3])]);
    for cause in ["club.sgf:1: ", "club.sgf, game 3: ", "missing.sgf", "3 records could not be reviewed"] {
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
    assert_eq!((ran.status, read(&room, "all.sgf").len()), (1, 3));
    assert!(
        room.text("review s games/a.sgf games/b.sgf").contains("\n== games/b.sgf, game 1: Bo Lund - Dee")
    );
    assert!(room.run("lookup s --sgf club.sgf").stderr.contains("only the first of several games"));
}

#[test]
fn a_similar_game_is_drawn_as_the_board_lies_with_what_differs() {
    let room = Room::stocked();
    let asked = "similar s --size 9 --moves 'G7 C4 E6' --limit 2";
    let expected =
        json!({"game": 0, "node": 2, "move": 2, "distance": 1, "symmetry": 0, "black": "Ada Reed"});
    let lines = room.lines(asked);
    assert_has(&lines[0], expected);
    assert_has(&lines[1], json!({"game": 1, "distance": 1, "symmetry": 1, "differences": [["ed", null]]}));
    assert_eq!(room.lines(&format!("{asked} --offset 1"))[0], lines[1]);
    let text = room.text(asked);
    assert!(text.contains(" 6 . . . . x . . . .\n 5 . . . . a . . . .\n"), "{text}");
    assert!(room.text("similar s --size 9 --moves 'G7 C4 W:E5' --game 0").contains(" 5 . . . . o . . . .\n"));
    assert!(room.text("similar s --moves Q16").starts_with("No game on 19x19"));
}

#[test]
fn a_sequence_is_told_from_another_order_of_its_stones() {
    let room = Room::new();
    let games = [";B[cc];W[cb];B[db]", ";B[gg];W[ee];W[gh];B[fh]", ";B[db];W[cb];B[cc]"];
    room.feed("import s -", games.map(|game| format!("(;SZ[9]{game})")).concat());
    let found = |moves: &str, options: &str| {
        room.json(&format!("search s --size 9 --moves '{moves}' --rect A9:D6 {options}"))
    };
    assert_eq!(pluck(&found("C7 C8 D8", "")["matches"], "game"), json!([0, 1, 2]));
    assert_eq!(pluck(&found("C7 J1 B:J2 C8 D8", "--in-order")["matches"], "game"), json!([0, 1]));
    assert_eq!(found("W:C8 C7 B:D8", "--in-order")["hits"], 0);
    assert_eq!(room.json("search s --node 3 --rect A9:D6 --in-order")["hits"], 2);
    assert_eq!(room.json("export s --node 3 --rect A9:D6 --in-order --out two.sgf")["games"], 2);
    let text = room.text("search s --node 3 --rect A9:D6 --orders");
    assert!(text.contains("33.3%  B:C7 W:C8 B:D8\n") && text.contains("  B:C7 W:pass W:C8 B:D8\n"), "{text}");
}

#[test]
fn an_export_takes_the_games_that_a_position_or_a_pattern_found() {
    let room = Room::stocked();
    let games = GAMES.map(|(_, text)| sgf::parse(text).unwrap().remove(0));
    room.write("pattern.txt", "O\nX");
    for (number, (chosen, expected)) in [
        ("--size 9 --moves G7", &games[..2]),
        ("--size 9 --moves G7 --winner W", &games[1..2]),
        ("--node 1 --rect E9:J5 --handicap 2", &games[2..]),
        ("--pattern pattern.txt --size 9", &games[2..]),
        ("--game 2,1", &games[1..]),
    ]
    .into_iter()
    .enumerate()
    {
        room.text(&format!("export s {chosen} --out {number}.sgf"));
        assert_eq!(read(&room, &format!("{number}.sgf")), expected, "{chosen}");
    }
    assert_eq!(room.json("export s --size 9 --moves G7 --split --out folder")["games"], 2);
    assert_eq!(room.names("folder"), ["game-0.sgf", "game-1.sgf"]);
    assert_eq!(read(&room, "folder/game-1.sgf"), games[1..2]);
    room.fails("export s --split --out folder", 1, "folder");
    room.fails("export s --game 1,3 --out one.sgf", 1, "no game 3");
}

#[test]
fn moves_start_from_the_handicap_that_a_filter_names() {
    let room = Room::stocked();
    for moves in ["", "E5", "W:E5 E4", "B:G7 B:C3", "G7 B:C3 E5"] {
        assert_eq!(
            room.json(&format!("lookup s --size 9 --handicap 2 --moves '{moves}'"))["games"],
            1,
            "{moves}"
        );
    }
    assert_eq!(room.json("search s --size 9 --handicap 2 --moves E5 --rect C7:G3")["games"], 1);
    assert_eq!(room.json("export s --size 9 --handicap 2 --moves E5 --out h.sgf")["games"], 1);
    assert!(room.text("tree s --size 9 --handicap 2 --moves '' --out -").contains("PL[W]"));
    room.fails("lookup s --size 9 --handicap 2 --moves 'E5 G7'", 1, "move 2");
}

#[test]
fn a_tree_keeps_the_turn_that_a_diagram_names() {
    let room = Room::stocked();
    for (header, row, turn) in
        [("W", "X . .", "W"), ("B", "X . .", "B"), ("B", "1 . .", "W"), ("W", "1 . 2", "W")]
    {
        let tree = room.feed("tree s --board - --out -", format!("$${header}\n$$ . . .\n$$ {row}\n")).stdout;
        assert!(tree.contains(&format!("PL[{turn}]")), "{tree}");
    }
}

#[test]
fn a_review_against_no_game_names_no_novelty() {
    let room = Room::stocked();
    room.write("big.sgf", "(;B[pd])");
    for options in ["--game 0 --since 2050", "--game 0 --event spring", "--sgf big.sgf"] {
        let review = format!("review s {options}");
        assert_has(&room.json(&review), json!({"games": 0, "novelty": null, "moves": [], "corners": []}));
        assert!(room.text(&review).contains("no game to compare it with"));
        assert!(room.text(&format!("{review} --out -")).contains("no game to compare it with"));
    }
    assert_eq!(room.json("review s --game 0")["games"], 2);
}
