use std::path::Path;
use std::process::Command;

use okonomi::{Filter, Sample};
use serde_json::Value;

use super::{line, names_in, store_of};
use crate::common::random_games;

/// The exit status, standard output and standard error of a command line, run in a folder.
fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_okonomi")).args(line.split(' ')).current_dir(folder).output();
    let output = output.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn sample_prints_the_librarys_draws() {
    let (folder, store) = store_of(&random_games(1, 60));
    let sampler = store.sampler(&Filter::new().size("5".parse().unwrap()), 3).unwrap();
    let mut samples = vec![Sample::default(); 700];
    sampler.test_set(0.5).unwrap().random_symmetry(true).starting_at(9).fill(&mut samples).unwrap();
    let options = "-n 700 --seed 3 --size 5 --split test --test-share 0.5 --random-symmetry --offset 9";
    let (status, lines, _) = run(folder.path(), &format!("sample store --json {options}"));
    assert_eq!((status, lines.lines().count()), (0, 700));
    for (line, sample) in lines.lines().zip(samples) {
        let line: Value = serde_json::from_str(line).unwrap();
        let rows: Vec<_> =
            line["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
        assert_eq!(rows.join("\n").parse(), Ok(sample.position.board));
        assert_eq!(line["node"], sample.node.0);
        assert_eq!(line["to_play"], sample.position.to_play.to_string());
        assert_eq!(
            line["next_move"],
            sample.next_move.point.map_or("pass".into(), |point| point.to_string())
        );
    }
}

#[test]
fn the_shards_of_an_epoch_have_each_position_of_the_chosen_games_once() {
    let (folder, _) = store_of(&vec![line("9", "B[aa] W[bb] B[cc]"); 9]);
    let nodes = |options: &str| -> Vec<u64> {
        let (_, lines, _) = run(folder.path(), &format!("sample store --json --seed 1 --epoch 2 {options}"));
        lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["node"].as_u64().unwrap())
            .collect()
    };
    let mut both = [0, 1].map(|shard| nodes(&format!("--ids 0,3-4,7- --last 6 --shard {shard}/2"))).concat();
    both.sort_unstable();
    assert_eq!(both, [12, 13, 14, 16, 17, 18, 28, 29, 30, 32, 33, 34]);
    assert_eq!(nodes("--offset 20 -n 100"), nodes("-n 27")[20..]);
}

#[test]
fn sample_without_a_seed_says_which_it_chose() {
    let (folder, _) = store_of(&random_games(2, 20));
    let (_, first, note) = run(folder.path(), "sample store -n 5");
    let seed = note.trim().strip_prefix("seed: ").unwrap();
    assert_eq!(first.matches(" to play").count(), 5);
    assert_eq!(run(folder.path(), &format!("sample store -n 5 --seed {seed}")), (0, first, String::new()));
}

#[test]
fn sample_refuses_bad_input_and_writes_nothing() {
    let (folder, _) = store_of(&[line("9", "B[aa]")]);
    for (options, expected, cause) in [
        ("--player nobody", 1, "nothing to sample"),
        ("--out arrays", 1, "19x19"),
        ("--size 9 --out store", 1, "exists"),
        ("--size 9 --out missing/arrays", 1, "missing"),
        ("--split test --test-share 2", 2, "from 0 to 1"),
        ("--test-share 0.5", 2, "--split"),
        ("--size 9 --out -", 2, "--json"),
        ("--size 9 --history 513 --out arrays", 1, "limit of 512"),
        ("--liberties", 2, "--out"),
        ("--seed 1 --epoch 0 --shard 2/2", 2, "0/4"),
        ("--ids 5-3", 2, "5-3"),
    ] {
        let (status, results, error) = run(folder.path(), &format!("sample store {options}"));
        assert!(status == expected && results.is_empty() && error.contains(cause), "{options}: {error}");
        assert_eq!(names_in(folder.path()), ["store"]);
    }
}

#[test]
fn export_writes_parquet_or_says_how_to_get_it() {
    let (folder, _) = store_of(&[line("9x5", "B[aa]"), line("5x9", "")]);
    let (status, report, note) = run(folder.path(), "export store --format parquet --out tables --json");
    if cfg!(feature = "parquet") {
        let report: Value = serde_json::from_str(&report).unwrap();
        assert_eq!((status, &report["games"]), (0, &2.into()));
        assert!(note.starts_with("warning") && note.contains("5x9, 9x5"), "{note}");
    } else {
        assert!(status == 1 && note.contains("--features parquet"), "{note}");
    }
    assert_eq!(folder.path().join("tables").exists(), cfg!(feature = "parquet"));
}
