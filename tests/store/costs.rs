//! Jobs that take about a second while their cost is linear, and many minutes if it is quadratic.

use okonomi::comments::CommentPlace;
use okonomi::games::Skip;
use okonomi::store::Stride;
use okonomi::{Board, Filter, Game, Import, Options, Pattern, PatternQuery, Query, Size};

use super::scratch::{Scratch, game};

const MANY: usize = 100_000;

fn scratch() -> Scratch {
    Scratch::new(Options::new().stride(Stride::MAX))
}

#[test]
#[ignore = "long"]
fn many_comments_merge_onto_a_position_and_a_node_that_have_many() {
    let board = Board::new(Size::square(3).unwrap());
    let [ours, theirs] = [0, MANY / 2].map(|first| {
        let scratch = scratch();
        scratch.writer.add(&Game::new(board.size())).unwrap();
        for number in first..first + MANY {
            scratch.writer.add_comment(CommentPlace::Board(&board), number.to_string(), "").unwrap();
            scratch
                .writer
                .add_comment(CommentPlace::Node(okonomi::NodeId(0)), number.to_string(), "")
                .unwrap();
        }
        scratch
    });
    let report = ours.writer.merge(&theirs.commit(), &Filter::new(), Skip::Identical).unwrap();
    assert_eq!((report.duplicates, report.comments), (1, MANY as u64));
}

#[test]
#[ignore = "long"]
fn every_node_of_deeply_nested_variations_gets_its_move_number() {
    let scratch = scratch();
    let nested = format!(";SZ[3]{}{}", "(;B[aa])(;W[]".repeat(MANY), ")".repeat(MANY));
    scratch.writer.add(&game(&nested)).unwrap();
    let store = scratch.commit();
    let size = Size::square(3).unwrap();
    let matches = store.lookup(&Board::new(size), &Query::new()).unwrap();
    assert!(matches.hits().map(|hit| hit.unwrap().move_number).eq(0..=MANY as u32));

    let corner: Pattern = "+--\n|X.\n|..".parse().unwrap();
    let found = store.search(&corner, &PatternQuery::new().size(size).max_move(MANY as u32 - 1)).unwrap();
    assert!(found.hits().map(|hit| hit.unwrap().move_number).eq(1..MANY as u32));
}

#[test]
#[ignore = "long"]
fn identical_games_are_replaced_and_skipped() {
    let scratch = scratch();
    let copies = "(;SZ[3];B[aa])".repeat(MANY);
    let shifted = format!("(;SZ[3]){copies}");
    let import = |text: &str, skip: Skip, replace: bool| {
        let import = Import::new().reader("f", text.as_bytes()).skip(skip).replace(replace);
        let report = scratch.writer.import_with(import).unwrap();
        [report.games, report.duplicates, report.replaced].map(|count| count as usize)
    };
    assert_eq!(import(&copies, Skip::None, false), [MANY, 0, 0]);
    assert_eq!(import(&copies, Skip::None, true), [0, MANY, 0]);
    assert_eq!(import(&shifted, Skip::None, true), [1, MANY, 0]);
    assert_eq!(import("(;SZ[3])", Skip::Identical, true), [0, 1, MANY]);
    // Each of these has all the removed copies before the one that it is a duplicate of.
    assert_eq!(import(&copies, Skip::Identical, false), [1, MANY - 1, 0]);
}

#[test]
#[ignore = "long"]
fn identical_games_that_each_have_a_comment_are_replaced() {
    let scratch = scratch();
    let import = |text: String| {
        let import = Import::new().reader("f", text.as_bytes()).skip(Skip::None).replace(true);
        scratch.writer.import_with(import).unwrap().replaced
    };
    import("(;SZ[3]PB[Ann])".repeat(MANY));
    for node in 0..MANY as u64 {
        scratch.writer.add_comment(CommentPlace::Node(okonomi::NodeId(node)), "Mine.", "").unwrap();
    }
    assert_eq!(import("(;SZ[3]PB[Anne])".repeat(MANY)), MANY as u64);
}
