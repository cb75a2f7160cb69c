//! Jobs on many things that are alike. Their reads of the store must grow no faster than they do.

use okonomi::comments::CommentPlace;
use okonomi::games::Skip;
use okonomi::store::Stride;
use okonomi::{Board, Filter, Game, Import, Options, Pattern, PatternQuery, Query, Size};

use super::scratch::{Scratch, game};

/// Runs a job at two sizes. Sorted indexes may add a little to each step, but a quadratic cost would make it 64 times.
#[track_caller]
fn assert_linear(job: impl Fn(usize)) {
    let [few, many] = [250, 2000].map(|count| {
        let before = okonomi::internals::reads_on_this_thread();
        job(count);
        okonomi::internals::reads_on_this_thread() - before
    });
    assert!(few >= 250 && many <= 12 * few, "{few} reads, and {many} for eight times the job");
}

fn scratch() -> Scratch {
    Scratch::new(Options::new().stride(Stride::MAX).threads(1))
}

#[test]
fn many_comments_merge_onto_a_position_and_a_node_that_have_many() {
    assert_linear(|many| {
        let board = Board::new(Size::square(3).unwrap());
        let [ours, theirs] = [0, many / 2].map(|first| {
            let scratch = scratch();
            scratch.writer.add(&Game::new(board.size())).unwrap();
            for number in first..first + many {
                scratch.writer.add_comment(CommentPlace::Board(&board), number.to_string(), "").unwrap();
                scratch
                    .writer
                    .add_comment(CommentPlace::Node(okonomi::NodeId(0)), number.to_string(), "")
                    .unwrap();
            }
            scratch
        });
        let report = ours.writer.merge(&theirs.commit(), &Filter::new(), Skip::Identical).unwrap();
        assert_eq!((report.duplicates, report.comments), (1, many as u64));
    });
}

#[test]
fn every_node_of_deeply_nested_variations_gets_its_move_number() {
    assert_linear(|many| {
        let scratch = scratch();
        let nested = format!(";SZ[3]{}{}", "(;B[aa])(;W[]".repeat(many), ")".repeat(many));
        scratch.writer.add(&game(&nested)).unwrap();
        let store = scratch.commit();
        let size = Size::square(3).unwrap();
        let matches = store.lookup(&Board::new(size), &Query::new()).unwrap();
        assert!(matches.hits().map(|hit| hit.unwrap().move_number).eq(0..=many as u32));

        let corner: Pattern = "+--\n|X.\n|..".parse().unwrap();
        let found = store
            .search(&corner, &PatternQuery::new().threads(1).size(size).max_move(many as u32 - 1))
            .unwrap();
        assert!(found.hits().map(|hit| hit.unwrap().move_number).eq(1..many as u32));
    });
}

#[test]
fn identical_games_are_replaced_and_skipped() {
    assert_linear(|many| {
        let scratch = scratch();
        let copies = "(;SZ[3];B[aa])".repeat(many);
        let shifted = format!("(;SZ[3]){copies}");
        let import = |text: &str, skip: Skip, replace: bool| {
            let import = Import::new().reader("f", text.as_bytes()).skip(skip).replace(replace);
            let report = scratch.writer.import_with(import).unwrap();
            [report.games, report.duplicates, report.replaced].map(|count| count as usize)
        };
        assert_eq!(import(&copies, Skip::None, false), [many, 0, 0]);
        assert_eq!(import(&copies, Skip::None, true), [0, many, 0]);
        assert_eq!(import(&shifted, Skip::None, true), [1, many, 0]);
        assert_eq!(import("(;SZ[3])", Skip::Identical, true), [0, 1, many]);
        // Each of these has all the removed copies before the one that it is a duplicate of.
        assert_eq!(import(&copies, Skip::Identical, false), [1, many - 1, 0]);
    });
}

#[test]
fn identical_games_that_each_have_a_comment_are_replaced() {
    assert_linear(|many| {
        let scratch = scratch();
        let import = |text: String| {
            let import = Import::new().reader("f", text.as_bytes()).skip(Skip::None).replace(true);
            scratch.writer.import_with(import).unwrap().replaced
        };
        import("(;SZ[3]PB[Ann])".repeat(many));
        for node in 0..many as u64 {
            scratch.writer.add_comment(CommentPlace::Node(okonomi::NodeId(node)), "Mine.", "").unwrap();
        }
        assert_eq!(import("(;SZ[3]PB[Anne])".repeat(many)), many as u64);
    });
}
