//! `verify` and `salvage`.

use std::fs;

use serde_json::json;

use crate::room::{Room, assert_has, pluck};

fn flip(room: &Room, file: &str, offset: usize) {
    let mut bytes = fs::read(room.path(file)).unwrap();
    bytes[offset] ^= 1;
    room.write(file, bytes);
}

#[test]
fn verify_names_the_damaged_file_and_offset_and_fails() {
    let room = Room::stocked();
    assert_eq!(room.text("verify s"), "No damage found\n");
    assert_eq!(room.json("verify s"), json!({ "sound": true, "faults": [], "unlisted": 0 }));
    let segment = format!("s/{}", room.names("s")[0]);
    flip(&room, &segment, 100);
    room.fails("verify s", 1, "1 fault; `okonomi salvage`");
    assert!(room.run("verify s").stdout.starts_with(&format!("{segment}: damaged at offset 0: ")));
    let verdict = room.run("verify s --json").json();
    assert_has(&verdict, json!({ "sound": false }));
    assert_has(&verdict["faults"][0], json!({ "file": segment, "offset": 0 }));
    room.fails("verify games", 1, "not an okonomi store");
}

#[test]
fn verify_checks_a_deck() {
    let room = Room::new();
    room.text("cards build deck");
    assert_has(&room.json("verify deck"), json!({ "sound": true }));
    flip(&room, "deck", 100);
    room.fails("verify deck", 1, "1 fault; build it again");
}

#[test]
fn salvage_fails_only_if_something_is_lost() {
    let room = Room::stocked();
    assert!(room.text("salvage s whole").ends_with("Nothing was lost\n"));
    room.fails("salvage s whole", 1, "needs a new or empty folder");

    fs::remove_file(room.path("s/manifest")).unwrap();
    let ran = room.run("salvage s saved --json");
    assert!(ran.status == 1 && ran.stderr.contains("the rest is in saved"), "{ran:?}");
    assert_has(&ran.json(), json!({ "games": 3, "nodes": 12 }));
    assert_eq!(pluck(&ran.json()["losses"], "kind"), json!(["manifest"]));
    assert_eq!(room.lines("games saved"), room.lines("games whole"));
    assert!(room.run("salvage s again").stdout.contains("Lost the manifest"));
}
