//! `lookup`.

use okonomi::{Options, Position, Size, Writer};
use serde_json::json;

use super::room::{Room, assert_has, pluck};

const CORNER: &str = "lookup s --size 9 --moves G7";

#[test]
fn the_json_has_counts_moves_comments_and_matches() {
    let found = Room::stocked().json(CORNER);
    assert_has(&found, json!({"games": 2, "occurrences": 2, "black_wins": 1, "white_wins": 1, "values": []}));
    let moves = json!([
        {"color": "W", "point": "dg", "games": 2, "black_wins": 1, "white_wins": 1},
        {"color": "W", "point": "gf", "games": 1, "black_wins": 0, "white_wins": 0},
    ]);
    assert_eq!(found["moves"], moves);
    let marks = json!([{"type": "label", "point": "fd", "text": "A"}, {"type": "triangle", "point": "gc"}]);
    let comment = json!({"id": null, "type": "text", "text": "Corner.", "source": "Cy", "game": 0, "node": 1, "move": 1, "symmetry": 0, "marks": marks});
    assert_eq!(found["comments"], json!([comment]));
    assert_has(
        &found["matches"][0],
        json!({"game": 0, "node": 1, "move": 1, "symmetry": 0, "result": "B+R"}),
    );
    assert_has(&found["matches"][1], json!({"game": 1, "node": 6, "move": 1, "symmetry": 1}));
}

#[test]
fn people_get_a_lettered_board_a_table_comments_and_games() {
    let expected = r#"   A B C D E F G H J
 9 . . . . . . . . .
 8 . . . . . . . . .
 7 . . + . . . + . .
 6 . . . . . . a . .
 5 . . . . + . . . .
 4 . . . . . . . . .
 3 . . X . . b + . .
 2 . . . . . . . . .
 1 . . . . . . . . .

2 games, 2 occurrences; Black won 1 (50.0%), White 1 (50.0%)

   next      games  Black wins  White wins
a  W G6          2       50.0%       50.0%
b  W F3          1           -           -

Comment in game 0, move 1 (node 1), from Cy
(written for a turned board: points that it names lie elsewhere)
  Corner.
Marks: label "A" D4, triangle C3

   game       node  move  date        result   black - white; event
      0          1     1  2001-05-06  B+R      Ada Reed (3d) - Bo Lund (5d); Spring Cup
1 more: --offset 1
"#;
    let room = Room::stocked();
    assert_eq!(room.text("lookup s --size 9 --moves c3 --limit 1"), expected);
    assert!(!room.text(CORNER).contains("turned"));
}

#[test]
fn every_way_of_naming_a_position_gives_the_same_answer() {
    let room = Room::stocked();
    let expected = room.json("lookup s --node 2");
    assert_eq!(expected["games"], 2);
    let shown = room.text("show s --node 2");
    let diagram = shown.split("\n\n").nth(1).unwrap();
    room.write("board.txt", diagram);
    let moves = ["G7 C4", "g7,cf", "W:C4 B:G7", "B G7 pass pass white C4", ";B[gc];W[cf]", "pass C4 G7"];
    let moves = moves.map(|moves| format!("--size 9 --moves '{moves}'"));
    for place in moves.iter().map(String::as_str).chain(["--board board.txt", "--sgf games/a.sgf --move 2"]) {
        assert_eq!(room.json(&format!("lookup s {place}")), expected, "{place}");
    }
    assert_eq!(room.feed("lookup s --board - --json", diagram).json(), expected);
    assert_eq!(room.feed("lookup s --sgf - --json", "(;SZ[9];B[gc];W[cf])").json(), expected);
    assert_eq!(pluck(&room.json("lookup s --sgf games/sub/c.sgf --move 0")["matches"], "node"), json!([9]));
    assert_has(&room.json("lookup s --moves ''"), json!({"games": 0, "moves": [], "matches": []}));
}

#[test]
fn a_bad_position_says_what_is_wrong_and_where() {
    let room = Room::stocked();
    room.write("ragged.txt", "...\n..\n...\n");
    room.write("page.sgf", "<html>");
    for (place, message) in [
        ("--moves 'Q16 D4 Q16'", "move 3: B Q16 is illegal: the point is occupied"),
        ("--moves 'A2 pass B1 A1'", "move 4: W A1 is illegal: it is suicide"),
        ("--moves 'A2 B2 B1 C1 pass A1 B1'", "move 7: B B1 is illegal: it retakes a ko"),
        ("--moves 'Q16 I4'", "move 2: \"I4\" is not a point"),
        ("--size 9 --moves Q16", "move 1: \"Q16\" is not a point on a 9x9 board"),
        ("--moves 'Q16 W'", "move 2: W has no point"),
        ("--board ragged.txt", "ragged.txt: line 2 of the diagram has 2 points"),
        ("--board gone.txt", "gone.txt: cannot read"),
        ("--board -", "standard input: the diagram has no rows"),
        ("--sgf games/a.sgf --move 4", "no move 4: the main line ends at move 3"),
        ("--sgf page.sgf", "page.sgf:1: "),
        ("--node 12", "no node 12"),
    ] {
        room.fails(&format!("lookup s {place}"), 1, message);
    }
    // The player who took the ko may fill it.
    room.text("lookup s --moves 'A2 B2 B1 C1 pass A1 W:B1'");
}

#[test]
fn options_narrow_the_match() {
    let room = Room::stocked();
    let ask = |flags: &str| room.json(&format!("{CORNER} {flags}"));
    assert_eq!(pluck(&ask("--no-symmetry")["moves"], "point"), json!(["dc", "cf"]));
    assert_eq!(pluck(&ask("--main-line")["moves"], "games"), json!([2]));
    assert_has(&ask("--to-play B"), json!({"games": 2, "moves": []}));
    assert_has(&ask("--white marsh"), json!({"games": 1, "black_wins": 0, "comments": []}));
    assert_eq!(pluck(&room.json("lookup s --node 7 --winner W")["moves"], "point"), json!(["pass"]));

    room.write("ko.sgf", "(;SZ[3];B[ab];W[bb];B[bc];W[cc];B[];W[ac])");
    room.text("import s ko.sgf");
    let games = |rows: &str, flag: &str| room.feed(&format!("lookup s --board - --json {flag}"), rows).json();
    assert_eq!(games("...\nXO.\nO.O", "")["games"], 1);
    assert_eq!(games("...\nXO.\nO.O", "--match-ko")["games"], 0);
    assert_eq!(games("...\nXO.\nOKO", "--match-ko")["games"], 1);
}

#[test]
fn limit_and_offset_page_both_lists() {
    let room = Room::new();
    room.write("many.sgf", (0..25).map(|n| format!("(;C[{n}])")).collect::<String>());
    room.text("import s many.sgf");
    let most = format!("--offset {0} --limit {0}", usize::MAX);
    for (flags, page, more) in [
        ("", 0..20, true),
        ("--offset 20", 20..25, false),
        ("--offset 3 --limit 2", 3..5, true),
        (&most, 0..0, false),
    ] {
        let (found, page) = (room.json(&format!("lookup s --moves '' {flags}")), Vec::from_iter(page));
        assert_eq!(pluck(&found["matches"], "game"), json!(page));
        assert_eq!(pluck(&found["comments"], "game"), json!(page));
        assert_has(&found, json!({"games": 25, "more_comments": more}));
    }
}

#[test]
fn explored_positions_are_counted_and_shown() {
    let room = Room::stocked();
    let mut position = Position::new(Size::square(9).unwrap());
    position.play("B[gc]".parse().unwrap()).unwrap();
    let writer = Writer::open(room.path("s"), Options::new()).unwrap();
    writer.put(&position, &[0x01, 0xAB]).unwrap();
    writer.commit().unwrap();
    assert_eq!(room.json("info s")["explored_positions"], 1);
    assert_eq!(
        room.json(CORNER)["values"],
        json!([{"to_play": "W", "context": "", "banned": [], "bytes": "01ab", "symmetry": 0}])
    );
    assert_eq!(room.json(&format!("{CORNER} --to-play B"))["values"], json!([]));
    assert_eq!(room.json("lookup s --size 9 --moves C7 --no-symmetry")["values"], json!([]));
    let text = room.text("lookup s --size 9 --moves C7");
    assert!(text.contains("Value with W to play, stored for a turned board: (2 bytes) 01 ab"), "{text}");
}

#[test]
fn the_next_page_of_comments_is_offered_unless_pages_are_empty() {
    let room = Room::stocked();
    for text in ["One", "Two"] {
        room.text(&format!("comment s --moves K10 --text {text}"));
    }
    assert!(room.text("lookup s --moves K10 --limit 1").contains("More comments: --offset 1"));
    assert!(!room.text("lookup s --moves K10 --limit 0").contains("More comments"));
}
