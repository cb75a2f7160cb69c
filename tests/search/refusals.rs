//! Patterns as text, their borders, and what is refused.

use okonomi::go::ParseError;
use okonomi::*;

fn store_with(moves: &[&str]) -> (tempfile::TempDir, Store) {
    let (home, mut game) = (tempfile::tempdir().unwrap(), Game::new(Size::STANDARD));
    moves.iter().fold(NodeIndex::ROOT, |node, played| game.add_move(node, played.parse().unwrap()).unwrap());
    let writer = Writer::open(home.path(), Options::new()).unwrap();
    writer.add(&game).unwrap();
    writer.commit().unwrap();
    let store = Store::open(home.path()).unwrap();
    (home, store)
}

#[test]
fn borders_pin_a_pattern_to_a_corner_or_a_side() {
    let (_home, store) = store_with(&["B[ss]", "B[ja]", "B[jj]"]);
    let hits = |text: &str| {
        store.search(&text.parse().unwrap(), &PatternQuery::new()).unwrap().summary().unwrap().hits
    };
    assert_eq!([hits("X"), hits("-\nX"), hits("X|"), hits("+-\n|X"), hits("X|\n-+")], [3, 2, 2, 1, 1]);
}

#[test]
fn a_rectangle_of_a_board_keeps_its_edges_and_survives_as_text() {
    let board: Board = "X . .\n. O K\n. . .".parse().unwrap();
    let rectangle = |a: &str, b: &str| Pattern::from_board(&board, a.parse().unwrap(), b.parse().unwrap());
    assert_eq!(rectangle("bb", "aa").unwrap().to_string(), "+----\n| X .\n| . O\n");
    assert_eq!(rectangle("aa", "dd"), None);
    for (a, b) in board.size().points().flat_map(|a| board.size().points().map(move |b| (a, b))) {
        let pattern = Pattern::from_board(&board, a, b).unwrap();
        assert_eq!(pattern.to_string().parse(), Ok(pattern));
    }
}

#[test]
fn a_pattern_that_cannot_be_read_or_placed_says_why() {
    let (_home, store) = store_with(&[]);
    let refusal = |text: &str, query: PatternQuery| match text.parse() {
        Ok(pattern) => store.search(&pattern, &query).unwrap_err().to_string(),
        Err(error) => ParseError::to_string(&error),
    };
    let anywhere = PatternQuery::new;
    for (text, query, cause) in [
        ("X.\nX", anywhere(), "line 2"),
        ("X?", anywhere(), "unknown symbol '?'"),
        ("*x\no*", anywhere(), "only wildcards"),
        (&"X".repeat(26), anywhere(), "over 25x25"),
        (&"X".repeat(20), anywhere(), "does not fit on a 19x19 board"),
        ("|X.|", anywhere(), "borders on opposite sides"),
        ("|X.", anywhere().anchor(1..=5, 0..=0), "columns 1 to 5"),
        ("X.", anywhere().anchor(0..=5, 19..=30), "rows 19 to 30"),
    ] {
        let found = refusal(text, query);
        assert!(found.contains(cause), "{text:?}: {found}");
    }
}
