//! Generated games in the small layout: import time, peak memory, size, find, and a find from disk.
//!
//! It compares 70,000 games with ten times as many, or with the number that is given as an argument. 4,810,000 make a
//! billion positions, and need 25 GB of disk. It runs on Linux only.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use okonomi::games::Skip;
use okonomi::*;
use support::*;
use system::{counter, evict};

#[path = "../../support/mod.rs"]
mod support;
mod system;

const COLD_FINDS: usize = 20;

/// How long the work takes, and the most MiB of memory that the process holds meanwhile, mapped files aside.
fn watched(work: impl FnOnce()) -> (Duration, u64) {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let samples = std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(10)));
            samples.take_while(|()| !done.load(Relaxed)).map(|()| counter("status", "RssAnon:")).max()
        });
        let start = Instant::now();
        work();
        let time = start.elapsed();
        done.store(true, Relaxed);
        (time, watcher.join().unwrap().unwrap_or(0) / 1024)
    })
}

fn main() {
    let many = std::env::args().nth(1).map_or(10 * USUAL_GAMES, |games| games.parse().unwrap());
    let scratch = tempfile::tempdir().unwrap();
    let homes = [USUAL_GAMES, many].map(|count| {
        let [games, home] = ["games", "store"].map(|name| scratch.path().join(format!("{name} {count}")));
        write_games(&games, count, 20);
        assert!(std::process::Command::new("sync").status().unwrap().success());
        let (time, memory) =
            watched(|| drop(import_as(&games, &home, Options::new().small(), Skip::default())));
        std::fs::remove_dir_all(games).unwrap();
        let info = Store::open(&home).unwrap().info();
        let each = time.as_nanos() / u128::from(info.nodes);
        println!("{count} games: import {time:.2?}, {each} ns a position, peak {memory} MiB, {info:?}");
        (count, home)
    });

    let mut criterion = criterion::Criterion::default().sample_size(20).output_directory(scratch.path());
    for (count, home) in &homes {
        let store = Store::open(home).unwrap();
        store.warm().unwrap();
        let hits = Box::new(stored_boards(&store, 1 << 21, 1));
        let find = |boards: &[Board]| store.find(&boards[0]).unwrap().unwrap();
        cycle(&mut criterion.benchmark_group(format!("{count} games")), "find", &hits, 1, find);
        drop(store);

        let (mut pages, mut time) = ([0; 2], Duration::ZERO);
        for board in &hits[..COLD_FINDS] {
            evict(home);
            let before = counter("io", "read_bytes:");
            let store = Store::open(home).unwrap();
            let (opened, start) = (counter("io", "read_bytes:"), Instant::now());
            store.find(board).unwrap().unwrap();
            time += start.elapsed();
            pages = [
                pages[0] + (opened - before) / 4096,
                pages[1] + (counter("io", "read_bytes:") - opened) / 4096,
            ];
        }
        let [opening, finding] = pages.map(|pages| pages as f64 / COLD_FINDS as f64);
        println!(
            "cold: {opening:.0} pages to open, {finding:.0} pages and {:.2?} to find\n",
            time / COLD_FINDS as u32
        );
    }
}
