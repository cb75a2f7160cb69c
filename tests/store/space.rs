//! What is removed, edited or deleted leaves the disk.

use std::fs;
use std::path::Path;

use okonomi::comments::CommentPlace;
use okonomi::edits::Edit;
use okonomi::games::Origin;
use okonomi::store::{CommentId, Stride};
use okonomi::{Game, GameId, NodeId, Options, Store, Writer};

use super::scratch::{Scratch, game};
use crate::common::random_games;

fn fresh_bytes(games: &[Game], options: Options) -> u64 {
    let fresh = Scratch::new(options);
    for game in games {
        fresh.writer.add(game).unwrap();
    }
    fresh.commit().info().bytes
}

fn files_have(folder: &Path, text: &str) -> bool {
    let mut files = fs::read_dir(folder).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    files.any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
}

#[test]
fn old_text_is_gone_after_a_compaction() {
    let secrets =
        ["secret-1", "secret-2", "secret-3", "secret-4", "secret-5", "secret-6", "secret-7", "secret-8"];
    // With the lower cap, the first segment is not combined with those that amend it.
    for max_nodes in [u32::MAX, 4] {
        let folder = tempfile::tempdir().unwrap();
        let writer = Writer::open(&folder, Options::new().max_segment_nodes(max_nodes)).unwrap();
        writer.add(&game(";SZ[9]PB[secret-1]GC[secret-2];B[ee]")).unwrap();
        writer.add_with_ids(&game(";SZ[9];B[cc]C[secret-3]"), Origin::new().file("secret-4", 0)).unwrap();
        writer.add_comment(CommentPlace::Node(NodeId(0)), "secret-5", "").unwrap();
        writer.add_comment(CommentPlace::Node(NodeId(1)), "secret-6", "secret-7").unwrap();
        writer.add_comment(CommentPlace::Node(NodeId(3)), "secret-8", "").unwrap();
        writer.compact().unwrap();
        assert!(secrets.iter().all(|secret| files_have(folder.path(), secret)));

        writer.add(&game(";SZ[9];B[aa];W[bb]")).unwrap();
        writer.edit(&[GameId(0)], &Edit::new().set("PB", "Ada").unset("GC")).unwrap();
        writer.edit_comment(CommentId(0), "Public.", None).unwrap();
        writer.delete_comment(CommentId(1)).unwrap();
        writer.remove(GameId(1)).unwrap();
        writer.compact().unwrap();
        assert_eq!(secrets.iter().find(|secret| files_have(folder.path(), secret)), None);
        assert_eq!(Store::open(&folder).unwrap().comment(CommentId(0)).unwrap().body.text(), Some("Public."));
    }
}

#[test]
#[ignore = "long"]
fn a_compaction_gives_back_the_space_of_removed_games() {
    let games = random_games(1, 2600);
    for stride in [Stride::ONE, Stride::MAX] {
        let scratch = Scratch::new(Options::new().stride(stride));
        let mut kept = Vec::new();
        for (number, game) in games.iter().enumerate() {
            scratch.writer.add(game).unwrap();
            kept.extend(number.is_multiple_of(13).then(|| game.clone()));
        }
        (0..2600).filter(|id| id % 13 != 0).for_each(|id| scratch.writer.remove(GameId(id)).unwrap());
        scratch.writer.compact().unwrap();
        let fresh = fresh_bytes(&kept, Options::new().stride(stride));
        let bytes = scratch.commit().info().bytes;
        // It remembers the last thousand removals.
        assert!(10 * (bytes - 1000 * 17) <= 11 * fresh, "{bytes} and {fresh} at {stride:?}");
    }
}

#[test]
#[ignore = "long"]
fn a_sliding_window_of_games_stays_small_without_a_compaction() {
    const WINDOW: usize = 2000;
    const STEP: usize = 50;
    let games = random_games(2, 3 * WINDOW);
    let scratch = Scratch::new(Options::new());
    for (number, game) in games.iter().enumerate() {
        scratch.writer.add(game).unwrap();
        let Some(oldest) = number.checked_sub(WINDOW) else { continue };
        scratch.writer.remove(GameId(oldest as u64)).unwrap();
        if number.is_multiple_of(STEP) {
            let bytes = scratch.commit().info().bytes;
            let fresh = fresh_bytes(&games[oldest + 1..=number], Options::new());
            assert!(10 * bytes <= 12 * fresh, "{bytes} and {fresh} after {number} games");
        }
    }
}
