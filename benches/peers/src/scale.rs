//! 70,000 and 700,000 generated games at stride 16: import time, peak memory, find, and a find from disk.
//! It reads `/proc` and calls GNU `dd`, so it runs on Linux only.

#[path = "../../support/mod.rs"]
mod support;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use okonomi::*;
use support::*;

const COLD_FINDS: usize = 20;

/// The number after a name in a file of this process.
fn counter(file: &str, name: &str) -> u64 {
    let text = std::fs::read_to_string(Path::new("/proc/self").join(file)).unwrap();
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok()).unwrap()
}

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

/// Takes the files of a store that nobody has open out of the page cache.
fn evict(store: &Path) {
    for file in std::fs::read_dir(store).unwrap() {
        let input = format!("if={}", file.unwrap().path().display());
        let status = std::process::Command::new("dd")
            .args([&input, "iflag=nocache", "count=0", "status=none"])
            .status();
        assert!(status.unwrap().success());
    }
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let homes = [USUAL_GAMES, 10 * USUAL_GAMES].map(|count| {
        let [games, home] = ["games", "store"].map(|name| scratch.path().join(format!("{name} {count}")));
        write_games(&games, count, 20);
        assert!(std::process::Command::new("sync").status().unwrap().success());
        let mut runs: [_; 3] = std::array::from_fn(|_| {
            let _ = std::fs::remove_dir_all(&home);
            watched(|| drop(import(&games, &home, 16)))
        });
        runs.sort();
        Writer::open(&home, Options::new()).unwrap().compact().unwrap();
        let (time, memory) = (runs[1].0, runs.iter().map(|run| run.1).max().unwrap());
        println!(
            "{count} games: import {time:.2?} (median of 3), peak {memory} MiB, {:?}",
            Store::open(&home).unwrap().info()
        );
        (count, home)
    });

    let mut criterion = criterion::Criterion::default().sample_size(20).output_directory(scratch.path());
    for (count, home) in &homes {
        let store = Store::open(home).unwrap();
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
