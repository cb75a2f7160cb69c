//! Sampling, and the export to Parquet.

#[path = "../common/mod.rs"]
mod common;
mod sampler;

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
