//! Which records are of one played game, and what is kept of them.

use okonomi::{CommentId, Edit, Filter, Game, GameId, NodeId, Options, Query};

use super::scratch::{Scratch, game};

/// Moves that capture nothing, as SGF nodes. Black fills the top rows and White the bottom ones.
fn moves(numbers: impl IntoIterator<Item = usize>, is_mirrored: bool) -> String {
    let letter = |at: usize| char::from(b'a' + at as u8);
    let node = |number: usize| {
        let column = number / 2 % 17;
        let row = number / 34;
        let (color, row) = if number.is_multiple_of(2) { ('B', row) } else { ('W', 18 - row) };
        format!(";{color}[{}{}]", letter(if is_mirrored { 18 - column } else { column }), letter(row))
    };
    numbers.into_iter().map(node).collect()
}

/// A record that has the first `shared` moves of one game, and then goes its own way up to `length`.
fn record(root: &str, shared: usize, length: usize) -> Game {
    game(&format!(";{root}{}", moves((0..shared).chain(shared + 150..length + 150), false)))
}

fn are_copies(a: &Game, b: &Game) -> bool {
    let scratch = Scratch::new(Options::new());
    scratch.writer.add(a).unwrap();
    scratch.writer.add(b).unwrap();
    !scratch.commit().copies(&Filter::new()).unwrap().is_empty()
}

#[test]
fn records_may_differ_in_spelling_orientation_and_their_last_moves() {
    let whole = record("PB[Cho Chikun]RE[B+R]", 120, 120);
    assert!(are_copies(&whole, &game(&format!(";PB[趙治勲]{}C[Fine.]", moves(0..120, true)))));
    assert!(are_copies(&whole, &record("", 80, 80)));
    assert!(are_copies(&whole, &record("RE[B+2]", 110, 120)));
}

#[test]
fn games_that_share_an_opening_both_stay() {
    let whole = record("RE[B+R]", 120, 120);
    assert!(!are_copies(&whole, &record("RE[B+R]", 60, 120)));
    assert!(!are_copies(&whole, &record("RE[B+R]", 108, 120)));
    assert!(!are_copies(&whole, &record("RE[W+R]", 116, 120)));
    assert!(!are_copies(&whole, &record("", 78, 78)));
}

#[test]
fn short_records_are_copies_only_if_their_facts_agree() {
    let short = |root| record(root, 30, 30);
    assert!(are_copies(&short("PB[Ada Stone]DT[2001]"), &short("PB[Stone, A.]DT[2001-05]")));
    assert!(!are_copies(&short("PB[Ada Stone]"), &short("PB[Bo Lund]")));
    assert!(!are_copies(&short("DT[2001-05-06]"), &short("DT[2001-05-07]")));
    assert!(!are_copies(&record("GN[One]", 10, 10), &record("GN[Two]", 10, 10)));
}

#[test]
fn the_fullest_record_gets_the_comments_and_edits_of_the_others() {
    let scratch = Scratch::new(Options::new());
    let writer = &scratch.writer;
    let lesser = format!(
        ";AN[Cy]{}C[Both say this.]{}C[Mirrored.](;B[jj]C[Aside.])",
        moves(0..5, true),
        moves(5..100, true)
    );
    writer.add(&game(&lesser)).unwrap();
    writer
        .add(&game(&format!(";C[Own.]{}C[Both say this.]{}", moves(0..5, false), moves(5..120, false))))
        .unwrap();
    writer.comment_on_node(NodeId(7), "Added.", "").unwrap();
    writer.edit(&[GameId(0)], &Edit::new().set("EV", "Cup").set("C", "Edited.")).unwrap();
    let before = scratch.commit();

    let report = writer.dedupe(&Filter::new()).unwrap();
    assert_eq!((report.groups[0].fullest, &report.groups[0].others[..]), (GameId(1), &[GameId(0)][..]));
    let store = scratch.commit();
    let entry = store.entry(GameId(1)).unwrap();
    let comments = store.comments(entry.id).unwrap();
    let said: Vec<_> =
        comments.iter().map(|it| (it.node.unwrap().0 - entry.root.0, it.body.text().unwrap())).collect();
    assert_eq!(said, [(0, "Own."), (0, "Edited."), (5, "Both say this."), (7, "Added."), (100, "Mirrored.")]);
    assert_eq!(comments[3].id, Some(CommentId(0)));
    assert_eq!((comments[4].source.as_deref(), comments[4].symmetry.number()), (Some("Cy"), 1));
    assert_eq!(entry.info.event.as_deref(), Some("Cup"));

    let aside = store.lookup(&before.board(NodeId(101)).unwrap(), &Query::new()).unwrap().comments().next();
    assert_eq!(aside.unwrap().unwrap().body.text(), Some("Aside."));
    assert!(writer.dedupe(&Filter::new()).unwrap().groups.is_empty());
}

#[test]
fn a_comment_that_was_added_to_both_records_stays_once_for_each_source() {
    let scratch = Scratch::new(Options::new());
    for (root, sources) in [(0, ["Ada", "Bo"]), (61, ["Ada", "Cy"])] {
        scratch.writer.add(&record("", 60, 60)).unwrap();
        sources
            .iter()
            .for_each(|source| scratch.writer.comment_on_node(NodeId(root + 9), "Slow.", source).unwrap());
    }
    scratch.writer.dedupe(&Filter::new()).unwrap();
    let comments = scratch.commit().comments(GameId(0)).unwrap();
    assert_eq!(comments.into_iter().map(|it| it.source.unwrap()).collect::<Vec<_>>(), ["Ada", "Bo", "Cy"]);
}
