//! What a store reads when none of it is in memory.

use std::path::Path;
use std::process::Command;

use okonomi::*;

use crate::common::{Rng, Shape, random_game};

/// The pages of 4 KiB that some work on this thread has had read from disk.
fn pages_read(work: impl FnOnce()) -> u64 {
    let so_far = || {
        let counters = std::fs::read_to_string("/proc/thread-self/io").unwrap();
        counters.lines().find_map(|line| line.strip_prefix("read_bytes: ")?.parse().ok()).unwrap()
    };
    let before: u64 = so_far();
    work();
    (so_far() - before) / 4096
}

fn open_cold(folder: &Path) -> Store {
    for file in std::fs::read_dir(folder).unwrap() {
        let input = format!("if={}", file.unwrap().path().display());
        Command::new("dd").args([&input, "iflag=nocache", "count=0", "status=none"]).status().unwrap();
    }
    Store::open(folder).unwrap()
}

#[test]
#[ignore = "long"]
fn a_cold_find_reads_a_few_pages_and_a_warmed_store_none() {
    let rng = &mut Rng::new(8);
    let shape = Shape { sizes: vec![Size::STANDARD], length: 90 };
    let games: Vec<_> = (0..3000).map(|_| random_game(rng, &shape)).collect();
    let boards: Vec<_> = games.iter().map(|game| game.main_line().last().unwrap().board()).collect();
    for options in [Options::new(), Options::new().small()] {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let writer = Writer::open(&folder, options).unwrap();
        games.iter().for_each(|game| _ = writer.add(game).unwrap());
        writer.commit().unwrap();
        drop(writer);
        let find = |store: &Store, board| assert!(store.find(board).unwrap().is_some());

        let store = open_cold(folder.path());
        let warming = pages_read(|| store.warm().unwrap());
        assert!(warming > store.info().bytes / 4096 / 2, "{warming} pages: is the build folder on a disk?");
        assert_eq!(pages_read(|| boards.iter().for_each(|board| find(&store, board))), 0);
        drop(store);

        let mut pages = 0;
        for board in &boards[..10] {
            let store = open_cold(folder.path());
            pages += pages_read(|| find(&store, board));
        }
        assert!((10..=160).contains(&pages), "{pages} pages for ten finds");
    }
}
