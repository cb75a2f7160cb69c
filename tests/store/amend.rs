//! Editing games and comments, and carrying that to other stores.

use okonomi::comments::{CommentPlace, CommentSearch};
use okonomi::edits::Edit;
use okonomi::games::Skip;
use okonomi::go::EditError;
use okonomi::store::{CommentId, MergeReport};
use okonomi::{
    ErrorKind, Filter, Game, GameId, Import, NodeId, NodeIndex, Options, PatternQuery, Sample, Size, Store,
    Winner,
};

use super::scratch::{Scratch, game};

const GAME: &str = ";SZ[9]PB[Ada Stnoe]RE[B+R]GC[Old];B[ee];W[cc]";

/// A store with [`GAME`], and the comments "One" and "Two" on its first move.
fn stocked() -> Scratch {
    let scratch = Scratch::new(Options::new());
    scratch.writer.add(&game(GAME)).unwrap();
    for text in ["One", "Two"] {
        scratch.writer.add_comment(CommentPlace::Node(NodeId(1)), text, "club").unwrap();
    }
    scratch
}

fn merge(to: &Scratch, from: &Store) -> MergeReport {
    to.writer.merge(from, &Filter::new(), Skip::Identical).unwrap()
}

fn copy_of(original: &Scratch) -> Scratch {
    let copy = Scratch::new(Options::new());
    merge(&copy, &original.commit());
    copy
}

fn texts(scratch: &Scratch) -> Vec<String> {
    let store = scratch.commit();
    let search = CommentSearch::new();
    store.find_comments(&search).map(|found| found.unwrap().comment.body.text().unwrap().to_owned()).collect()
}

fn set(scratch: &Scratch, id: u64, name: &str, value: &str) {
    assert_eq!(scratch.writer.edit(&[GameId(id)], &Edit::new().set(name, value)).unwrap(), 1);
}

#[test]
fn searches_exports_and_samples_follow_an_edit_at_once() {
    let scratch = stocked();
    let edit = Edit::new().set("RE", "W+0.5").set("KM", "7").unset("GC");
    assert_eq!(scratch.writer.edit(&[GameId(0)], &edit).unwrap(), 1);
    assert_eq!(scratch.writer.edit(&[GameId(0)], &edit).unwrap(), 0);
    let store = scratch.commit();
    let mut samples = [Sample::default()];
    store.sampler(&Filter::new().winner(Winner::White), 1).unwrap().fill(&mut samples).unwrap();
    assert_eq!(samples[0].outcome.unwrap().to_string(), "W+0.5");
    assert_eq!(samples[0].komi.unwrap().to_string(), "7");
    let query = PatternQuery::new().size(Size::square(9).unwrap());
    let found = store.search(&"X".parse().unwrap(), &query).unwrap().summary().unwrap();
    assert_eq!((found.results.black_wins, found.results.white_wins), (0, 1));
    let text = store.to_sgf(&Filter::new()).next().unwrap().unwrap();
    let exported = ";SZ[9]PB[Ada Stnoe]RE[W+0.5]KM[7];B[ee]C[One\n\nTwo];W[cc]";
    assert_eq!(super::scratch::exported(&text), game(exported));
}

#[test]
fn a_fact_on_a_later_node_does_not_outlive_its_edit() {
    let scratch = Scratch::new(Options::new());
    let id = scratch.writer.add(&game(";SZ[9];PB[Ada]RE[B+R]N[Start];B[ee]")).unwrap();
    scratch.writer.edit(&[id], &Edit::new().set("PB", "Bo").unset("RE").unset("N")).unwrap();
    assert_eq!(scratch.commit().game(id).unwrap(), game(";SZ[9]PB[Bo];N[Start];B[ee]"));
}

#[test]
fn a_refused_amendment_changes_nothing_and_the_writer_goes_on() {
    let scratch = stocked();
    let before = scratch.commit();
    let writer = &scratch.writer;
    for name in ["SZ", "B", "W", "AB", "AW", "AE", "GM", "pb", "P B", "P1", "", "É"] {
        for edit in [Edit::new().set(name, "9"), Edit::new().unset(name)] {
            let error = writer.edit(&[GameId(0)], &edit.set("EV", "Cup")).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::WrongProperty);
            assert!(error.to_string().contains(&format!("{name:?}")), "{error}");
        }
    }
    assert!(writer.edit(&[GameId(0), GameId(1)], &Edit::new().set("EV", "Cup")).is_err());
    assert!(writer.edit_comment(CommentId(0), " ", None).is_err());
    assert!(writer.edit_comment(CommentId(2), "Three", None).is_err());
    assert!(writer.delete_comment(CommentId(u64::MAX)).is_err());
    assert_eq!(scratch.commit().info(), before.info());
}

#[test]
fn the_file_of_an_edited_game_is_still_a_duplicate() {
    let scratch = stocked();
    set(&scratch, 0, "PB", "Ada Stone");
    for _ in 0..2 {
        for text in [GAME.to_owned(), GAME.replace("Stnoe", "Stone")] {
            let import = Import::new().reader("a.sgf", std::io::Cursor::new(format!("({text})")));
            assert_eq!(scratch.writer.import_with(import).unwrap().duplicates, 1);
        }
        scratch.writer.compact().unwrap();
    }
}

#[test]
fn a_merge_carries_corrections_forward_and_never_back() {
    let ours = stocked();
    let old = ours.commit();
    let theirs = copy_of(&ours);
    theirs.writer.edit_comment(CommentId(0), "Uno", None).unwrap();
    theirs.writer.delete_comment(CommentId(1)).unwrap();
    set(&theirs, 0, "PB", "Ada Stone");
    set(&ours, 0, "EV", "Cup");
    let report = merge(&ours, &theirs.commit());
    assert_eq!([report.edited_comments, report.deleted_comments, report.edited_games], [1, 1, 1]);

    ours.writer.compact().unwrap();
    let merged = ours.commit();
    for source in [&theirs.commit(), &old, &merged] {
        merge(&ours, source);
        assert_eq!(ours.commit().info(), merged.info());
    }
    assert_eq!(texts(&ours), ["Uno"]);
    let info = merged.entry(GameId(0)).unwrap().info;
    assert_eq!((info.black.as_deref(), info.event.as_deref()), (Some("Ada Stone"), Some("Cup")));
}

#[test]
fn a_merge_knows_an_edited_game_that_this_store_has_yet_to_commit() {
    let theirs = stocked();
    set(&theirs, 0, "PB", "Ada Stone");
    let ours = Scratch::new(Options::new());
    ours.writer.add(&game(GAME)).unwrap();
    let report = merge(&ours, &theirs.commit());
    assert_eq!((report.games, report.edited_games), (0, 1));
}

#[test]
fn a_merge_leaves_out_no_game_for_the_sake_of_one_that_it_edits() {
    let ours = stocked();
    set(&ours, 0, "PB", "Ada Stone");
    let theirs = copy_of(&ours);
    theirs.writer.add(&ours.commit().game(GameId(0)).unwrap()).unwrap();
    set(&theirs, 0, "EV", "Cup");
    assert_eq!(merge(&ours, &theirs.commit()).games, 1);
    assert_eq!(merge(&ours, &theirs.commit()).games, 0);
}

#[test]
fn copies_that_were_edited_into_different_games_stay_different_in_a_merge() {
    let theirs = Scratch::new(Options::new());
    for (id, name) in (0..).zip(["Ada", "Bo", "Cy"]) {
        theirs.writer.add(&Game::new(Size::STANDARD)).unwrap();
        set(&theirs, id, "PB", name);
    }
    let ours = Scratch::new(Options::new());
    ours.writer.add(&Game::new(Size::STANDARD)).unwrap();
    assert_eq!(merge(&ours, &theirs.commit()).games, 3);
    assert_eq!(merge(&ours, &theirs.commit()).games, 0);
}

#[test]
fn a_game_without_a_subtree_is_stored_as_if_it_never_had_it() {
    let mut pruned = game(";SZ[9];B[ee](;W[aa]C[Bad.];B[bb](;W[cc])(;W[dd]))(;W[gg]C[Good.])");
    let mistake = pruned.nodes().find(|node| node.comment().as_deref() == Some("Bad.")).unwrap().index();
    pruned.remove_subtree(mistake).unwrap();
    assert!(pruned.node(mistake).is_none() && pruned.add_node(mistake).is_err());
    assert_eq!(pruned.remove_subtree(NodeIndex::ROOT), Err(EditError::Root));
    let expected = game(";SZ[9];B[ee];W[gg]C[Good.]");
    assert_eq!((&pruned, pruned.node_count()), (&expected, 3));
    assert_eq!(okonomi::sgf::to_string(&pruned), okonomi::sgf::to_string(&expected));

    let scratch = Scratch::new(Options::new());
    let id = scratch.writer.add(&pruned).unwrap();
    let store = scratch.commit();
    assert_eq!(store.game(id).unwrap(), expected);
    let last = pruned.main_line().last().unwrap().index();
    assert_eq!(store.entry(id).unwrap().ids_of(&pruned).node(last), Some(NodeId(2)));
}
