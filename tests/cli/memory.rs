//! Imports under a cap on the heap, which ends a process that passes it.

use std::process::Command;

use serde_json::json;

use super::room::{Room, assert_has, long_game};

/// Runs a shell script in which `$0` is the command, and gives what it printed.
fn run_script(room: &Room, script: &str) -> Vec<u8> {
    let done = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_okonomi")])
        // A backtrace takes memory, and the standard library hangs if it runs out while printing one.
        .env("RUST_BACKTRACE", "0")
        .current_dir(room.path("."))
        .output()
        .unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

/// Imports the folder `many`, and gives the number of nodes.
fn import_within(room: &Room, heap_mib: usize, flags: &str) -> u64 {
    run_script(
        room,
        &format!("ulimit -d {} && exec \"$0\" import s many --stride 64 {flags}", heap_mib << 10),
    );
    room.json("info s")["nodes"].as_u64().unwrap()
}

#[test]
#[ignore = "long"]
fn many_threads_keep_to_the_budget() {
    let room = Room::new();
    let games: String = (0..300).map(|number| long_game(number, "")).collect();
    (0..200).for_each(|number| room.write(format!("many/{number}.sgf"), &games));
    assert_eq!(import_within(&room, 64, "--memory 32M --threads 64 --skip none"), 200 * 300 * 37);
}

#[test]
#[ignore = "long"]
fn files_of_tiny_games_keep_to_the_budget() {
    let room = Room::new();
    (0..4).for_each(|number| room.write(format!("many/{number}.sgf"), "(;B[aa])".repeat(30_000)));
    assert_eq!(import_within(&room, 48, "--memory 32M --threads 2 --skip none"), 4 * 30_000);
}

#[test]
#[ignore = "long"]
fn one_very_busy_position_keeps_to_the_budget() {
    let room = Room::new();
    let passes = ";B[];W[]".repeat(5000);
    (0..300)
        .for_each(|number| room.write(format!("many/{number}.sgf"), format!("(;SZ[3]PB[{number}]{passes})")));
    assert_eq!(import_within(&room, 40, "--memory 8M --threads 1"), 300 * 10_001);
    assert_has(
        &room.json("lookup s --size 3 --moves ''"),
        json!({"games": 300, "occurrences": 300 * 10_001}),
    );
    assert_eq!(room.text("verify s"), "No damage found\n");
}

#[test]
#[ignore = "long"]
fn a_collection_that_is_larger_than_the_heap_comes_through_a_pipe() {
    let room = Room::new();
    let game = long_game(0, &format!("GC[{}]", "x".repeat(10_000)));
    room.write("some.sgf", game.repeat(1000));
    let script = "for _ in $(seq 30); do cat some.sgf; done | (ulimit -d 65536 && exec \"$0\" import s - --json --memory 16M)";
    assert_has(
        &serde_json::from_slice(&run_script(&room, script)).unwrap(),
        json!({"games": 1, "duplicates": 29_999}),
    );
}
