//! `verify` and `salvage`.

use std::fs;

use serde_json::json;

use super::room::{Room, assert_has, pluck};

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
    let segment = format!("s{}{}", std::path::MAIN_SEPARATOR, room.names("s")[0]);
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

#[test]
fn a_backup_is_a_store_with_the_same_ids() {
    let room = Room::stocked();
    room.text("remove s --game 1");
    let bytes = room.json("info s")["bytes"].clone();
    assert_eq!(room.json("backup s backups/monday"), json!({ "games": 2, "bytes": bytes }));
    assert_eq!(room.lines("games backups/monday"), room.lines("games s"));
    room.fails("backup s backups/monday", 1, "needs a new or empty folder");
    room.fails("backup games other", 1, "not an okonomi store");
    fs::create_dir(room.path("empty")).unwrap();
    assert!(room.text("backup s empty").starts_with("Backed up 2 games ("));
    assert_eq!(room.names("empty"), room.names("s"));
    assert_eq!(room.names("."), ["backups", "empty", "games", "s"]);
}

#[test]
fn no_writing_command_harms_a_torn_copy_and_salvage_saves_it() {
    let room = Room::stocked();
    room.text("backup s torn");
    room.text("import s games --skip none");
    fs::copy(room.path("s/manifest"), room.path("torn/manifest")).unwrap();
    let names = room.names("torn");
    for command in [
        "import torn games",
        "import torn games --replace",
        "comment torn --moves Q16 --text Mine.",
        "remove torn --game 0",
        "compact torn",
        "merge torn s",
    ] {
        room.fails(command, 1, "the manifest lists this file, but it is missing");
        assert_eq!(room.names("torn"), names, "{command}");
    }
    for command in ["backup s torn", "salvage s torn"] {
        room.fails(command, 1, "needs a new or empty folder");
        assert_eq!(room.names("torn"), names, "{command}");
    }
    room.fails("salvage torn saved", 1, "the rest is in saved");
    assert_eq!(room.column("games saved", "file"), json!(["a.sgf", "b.sgf", "sub/c.sgf"]));
}

#[test]
#[cfg(unix)]
fn a_copy_is_refused_inside_the_store_however_the_path_leads_there() {
    let room = Room::stocked();
    std::os::unix::fs::symlink(room.path("s"), room.path("link")).unwrap();
    let names = room.names("s");
    for command in ["backup s link/copy", "backup link s/copy", "salvage s games/../s/copy"] {
        room.fails(command, 1, "must lie outside");
        assert_eq!(room.names("s"), names, "{command}");
    }
}
