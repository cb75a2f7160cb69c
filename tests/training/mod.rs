//! Sampling, and the export to Parquet.

mod batches;
#[cfg(feature = "cli")]
mod command;
mod epochs;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod policies;
mod sampler;

use std::fs;
use std::path::Path;

use okonomi::{Game, Options, Store, Writer};
use tempfile::TempDir;

/// A folder, and in it the store `store` with these games.
fn store_of(games: &[Game]) -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::open(folder.path().join("store"), Options::new()).unwrap();
    for game in games {
        writer.add(game).unwrap();
    }
    writer.commit().unwrap();
    let store = Store::open(folder.path().join("store")).unwrap();
    (folder, store)
}

/// A game with one line of moves such as `B[pd] W[]`.
fn line(size: &str, moves: &str) -> Game {
    let mut game = Game::new(size.parse().unwrap());
    let root = game.root().index();
    moves.split_whitespace().fold(root, |node, played| game.add_move(node, played.parse().unwrap()).unwrap());
    game
}

/// A store that opens, but has a damaged byte among its boards.
fn damaged_store() -> (TempDir, Store) {
    let (folder, store) = store_of(&[line("19", &"B[] W[] ".repeat(500))]);
    drop(store);
    let path = folder.path().join("store");
    let files = names_in(&path).into_iter().map(|name| path.join(name));
    let segment = files.max_by_key(|file| file.metadata().unwrap().len()).unwrap();
    let mut bytes = fs::read(&segment).unwrap();
    bytes[50_000] ^= 1;
    fs::write(segment, bytes).unwrap();
    (folder, Store::open(path).unwrap())
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
