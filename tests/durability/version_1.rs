//! Stores of format version 1 take every amendment, and keep their ids and answers.

use std::fs;
use std::path::{Path, PathBuf};

use okonomi::comments::{Comment, CommentPlace, CommentSearch};
use okonomi::edits::Edit;
use okonomi::games::{Skip, Sort};
use okonomi::go::Rank;
use okonomi::store::CommentId;
use okonomi::{Filter, GameId, Import, NodeIndex, Options, Store, Writer, salvage, sgf};

use super::golden::{STORES, answers_of, assert_answers, copy_of, store_answers};
use crate::common::random_games;

fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/v1").join(name)
}

fn added(store: &Store) -> Vec<Comment> {
    store.find_comments(&CommentSearch::new().added_only(true)).map(|found| found.unwrap().comment).collect()
}

fn texts(store: &Store) -> Vec<(u64, Option<String>)> {
    added(store).into_iter().map(|it| (it.id.unwrap().0, it.body.text().map(str::to_owned))).collect()
}

fn some(text: &str) -> Option<String> {
    Some(text.to_owned())
}

/// Commits and then compacts. `check` must pass after each, and the compaction must change no answer.
fn commit_and_compact(writer: &Writer, folder: &Path, check: impl Fn(&Store)) {
    writer.commit().unwrap();
    let store = Store::open(folder).unwrap();
    assert!(store.verify().unwrap().is_sound());
    assert_eq!(store.info().format_version, 3);
    check(&store);
    writer.compact().unwrap();
    check(&store.refresh().unwrap());
    assert_answers(folder, &store_answers(&store));
}

#[test]
fn comments_have_ids_in_their_order_and_keep_them_through_corrections() {
    for (name, _) in STORES {
        let copy = copy_of(&golden(name));
        let old = Store::open(&copy).unwrap();
        assert_eq!(old.info().format_version, 1);
        let expected =
            [(0, some("Too slow.")), (1, some("Start in the middle.")), (2, None), (3, some("Better."))];
        assert_eq!(texts(&old), expected);

        let writer = Writer::open(&copy, Options::new()).unwrap();
        writer.edit_comment(CommentId(0), "Too quick.", None).unwrap();
        writer.delete_comment(CommentId(1)).unwrap();
        writer.add_comment(CommentPlace::Node(added(&old)[0].node.unwrap()), "New.", "").unwrap();
        commit_and_compact(&writer, copy.path(), |store| {
            assert_eq!(
                texts(store),
                [(0, some("Too quick.")), (2, None), (3, some("Better.")), (4, some("New."))]
            );
            assert_eq!(added(store)[1..3], added(&old)[2..]);
        });
    }
}

#[test]
fn amendments_that_are_taken_back_leave_the_golden_answers() {
    let answers = answers_of(1);
    for (name, _) in STORES {
        let copy = copy_of(&golden(name));
        let old = Store::open(&copy).unwrap();
        let writer = Writer::open(&copy, Options::new()).unwrap();
        let (ids, _) = writer.edit_matching(&Filter::new(), &Edit::new().set("RE", "W+9")).unwrap();
        writer.edit_comment(CommentId(3), "Worse.", None).unwrap();
        writer.commit().unwrap();
        let white_wins = Filter::new().winner(okonomi::Winner::White);
        assert_eq!(old.refresh().unwrap().games(&white_wins, Sort::Id).count() as u64, old.info().games);

        for id in ids {
            let game = old.game(id).unwrap();
            let undo =
                game.root().values("RE").iter().fold(Edit::new().unset("RE"), |edit, it| edit.set("RE", it));
            writer.edit(&[id], &undo).unwrap();
        }
        writer.edit_comment(CommentId(3), "Better.", None).unwrap();
        for commit in [Writer::commit, Writer::compact] {
            commit(&writer).unwrap();
            assert_answers(copy.path(), answers["store"].as_array().unwrap());
        }
    }
}

#[test]
fn values_that_lie_beside_games_can_be_deleted_and_move_to_segments_of_their_own() {
    // How many games are added before the commit decides which of the old segments it rewrites.
    for games in [0, 1, 10, 200] {
        let copy = copy_of(&golden("stride-1"));
        let old = Store::open(&copy).unwrap();
        let writer = Writer::open(&copy, Options::new()).unwrap();
        let is_kept = |value: &[u8]| value != b"second";
        let deleted = writer.retain(|explored| is_kept(explored.value)).unwrap();
        assert_eq!(deleted, 4);
        for game in random_games(1, games) {
            writer.add(&game).unwrap();
        }
        commit_and_compact(&writer, copy.path(), |store| {
            let kept = old.explored().map(Result::unwrap).filter(|it| is_kept(it.value));
            assert!(store.explored().map(Result::unwrap).eq(kept));
        });
        assert_eq!(old.refresh().unwrap().info().segments, 2);
    }
}

#[test]
fn the_last_games_are_counted_without_those_that_were_dropped() {
    let old = Store::open(copy_of(&golden("stride-1")).path()).unwrap();
    let ids =
        |filter: Filter| old.games(&filter, Sort::Id).map(|entry| entry.unwrap().id).collect::<Vec<_>>();
    let all = ids(Filter::new());
    for count in 0..=all.len() {
        assert_eq!(ids(Filter::new().last(count as u64)), all[all.len() - count..]);
    }
}

#[test]
fn the_first_sync_knows_the_games_by_their_files_name() {
    let copy = copy_of(&golden("stride-1"));
    let writer = Writer::open(&copy, Options::new()).unwrap();
    // The store has two files of this name, and the second began at game 43.
    (43..49).for_each(|id| writer.remove(GameId(id)).unwrap());
    writer.commit().unwrap();
    let old = Store::open(&copy).unwrap();
    let in_file: Vec<_> =
        old.games(&Filter::new().file("club.sgf"), Sort::Id).map(|entry| entry.unwrap().id).collect();
    let mut games: Vec<_> = in_file[1..].iter().map(|&id| old.game(id).unwrap()).collect();
    games[0].set_property(NodeIndex::ROOT, "GN", "Changed").unwrap();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("club.sgf"), games.iter().map(sgf::to_string).collect::<String>()).unwrap();

    let sync = || writer.import_with(Import::new().path(&folder).sync(true)).unwrap();
    let report = sync();
    assert_eq!((report.games, report.replaced), (1, 1));
    commit_and_compact(&writer, copy.path(), |store| {
        assert!(in_file[2..].iter().all(|&id| store.game(id).unwrap() == old.game(id).unwrap()));
        // The game that the file lacks may have come from another folder.
        assert!(store.game(in_file[0]).is_ok() && store.game(in_file[1]).is_err());
        assert_eq!(added(store), added(&old));
    });
    assert_eq!(sync().unchanged, 1);
}

#[test]
fn corrections_reach_another_copy_by_a_merge_and_survive_a_salvage() {
    let [ours, theirs] = [(); 2].map(|()| copy_of(&golden("stride-16")));
    let writer = Writer::open(&theirs, Options::new()).unwrap();
    writer.edit_comment(CommentId(0), "Too quick.", None).unwrap();
    writer.delete_comment(CommentId(3)).unwrap();
    writer.edit(&[GameId(0)], &Edit::new().set("PB", "Ada Lake")).unwrap();
    // The merge will link the copies in the other.
    writer.dedupe(&Filter::new()).unwrap();
    writer.commit().unwrap();
    let corrected = Store::open(&theirs).unwrap();

    let writer = Writer::open(&ours, Options::new()).unwrap();
    let report = writer.merge(&corrected, &Filter::new(), Skip::Identical).unwrap();
    let counts =
        [report.games, report.comments, report.edited_comments, report.deleted_comments, report.edited_games];
    assert_eq!(counts, [0, 0, 1, 1, 1]);
    writer.commit().unwrap();
    assert_answers(ours.path(), &store_answers(&corrected));

    let saved = tempfile::tempdir().unwrap();
    assert!(salvage(&ours, &saved, Options::new()).unwrap().losses.is_empty());
    let saved = Store::open(&saved).unwrap();
    assert_eq!(texts(&saved), texts(&corrected));
    assert_eq!(saved.game(GameId(0)).unwrap(), corrected.game(GameId(0)).unwrap());
}

/// The first release wrote this store from three games, with `BR[Meijin]WR[9p]`, `BR[5d]WR[9p]` and `BR[NHK]WR[Oza]`.
#[test]
fn titles_count_as_ranks_though_the_rows_have_none() {
    let copy = copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/v1-titles"));
    let check = |store: &Store| {
        let ids = |filter: Filter| -> Vec<u64> {
            store.games(&filter, Sort::Strongest).map(|entry| entry.unwrap().id.0).collect()
        };
        assert_eq!(ids(Filter::new()), [0, 2, 1]);
        assert_eq!(ids(Filter::new().min_rank(Rank::Pro(1))), [0, 2]);
        assert_eq!(store.entry(GameId(0)).unwrap().info.black_rank, Some(Rank::Pro(9)));
    };
    let old = Store::open(&copy).unwrap();
    assert_eq!(old.info().format_version, 1);
    check(&old);
    let writer = Writer::open(&copy, Options::new()).unwrap();
    writer.alias("Ada Stone", &["A. Stone"]).unwrap();
    commit_and_compact(&writer, copy.path(), check);
}
