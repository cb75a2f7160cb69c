//! `comments`, editing and deleting with `comment`, `edit` and `import --sync`.

use std::fs;

use serde_json::json;

use super::room::{Room, assert_has};

#[test]
fn a_comment_is_added_by_game_and_move_then_found_edited_and_deleted() {
    let room = Room::stocked();
    assert_eq!(
        room.json("comment s --game 1 --move 2 --text 'Too slwo.' --source club"),
        json!({"id": 0, "node": 7})
    );
    assert_eq!(room.json("comment s --game 1 --text 'The end.'"), json!({"id": 1, "node": 8}));
    assert_eq!(room.json("comment s --edit 0 --text 'Too slow\nin the corner.'"), json!({"id": 0}));
    let found = room.lines("comments s --contains CORNER");
    assert_has(&found[0], json!({"id": 0, "source": "club", "game": 1, "node": 7, "move": 2}));
    assert_has(&found[1], json!({"id": null, "text": "Corner.", "source": "Cy", "game": 0, "move": 1}));
    assert_eq!(room.column("comments s --contains 'slow in'", "id"), json!([0]));
    assert_eq!(room.column("comments s --winner B", "text"), json!(["Corner.", "Centre.", "Closer."]));
    assert!(room.text("comments s --limit 1").contains("in game 1, move 2 (node 7)"));

    assert_eq!(room.json("comment s --delete 0"), json!({"id": 0}));
    assert_eq!(room.column("comments s --added", "id"), json!([1]));
}

#[test]
fn an_edit_shows_at_once_in_lists_filters_and_wins() {
    let room = Room::stocked();
    assert_eq!(room.json("edit s --game 0 --set RE=W+2.5 --unset EV"), json!({"games": 1, "changed": 1}));
    assert_eq!(room.json("edit s --player ada --set 'PW=Ada Reed'"), json!({"games": 2, "changed": 1}));
    assert_has(
        &room.json("games s --game 0"),
        json!({"result": "W+2.5", "event": null, "white": "Ada Reed"}),
    );
    assert_has(&room.json("lookup s --node 1"), json!({"black_wins": 0, "white_wins": 2}));
    assert_eq!(room.column("games s --winner W", "id"), json!([0, 1]));
    room.fails("edit s --all --set DT=someday", 0, "the value of DT is stored as written");
}

#[test]
fn a_bad_correction_says_why_and_changes_nothing() {
    let room = Room::stocked();
    room.write("other/z.sgf", "(;SZ[9];B[aa])");
    let before = room.names("s");
    for (args, status, message) in [
        ("comment s --edit 4 --text x", 1, "no added comment 4"),
        ("comment s --delete 4", 1, "no added comment 4"),
        ("comment s --delete 4 --text x", 2, "cannot be used with"),
        ("comment s --edit 4", 2, "required"),
        ("comment s --edit 4 --node 1 --text x", 2, "cannot be used with"),
        ("comment s --game 9 --text x", 1, "no game 9"),
        ("comment s --game 1 --move 9 --text x", 1, "move 9"),
        ("edit s --game 0,9 --set PB=x", 1, "no game 9"),
        ("edit s --game 0 --set SZ=13", 1, "would change the board"),
        ("edit s --game 0 --unset AB", 1, "would change the board"),
        ("edit s --game 0 --set black=x", 1, "capital letters"),
        ("edit s --game 0 --set PB", 2, "expected a name, = and a value"),
        ("edit s --game 0 --set PB=x --unset PB", 2, "PB is given twice"),
        ("edit s --set PB=x", 2, "--all"),
        ("import s gone --sync", 1, "nothing is removed without --allow-empty"),
        ("import s - --sync", 2, "standard input"),
    ] {
        room.fails(args, status, message);
        assert_eq!(room.names("s"), before, "{args}");
    }
}

#[test]
fn a_dry_run_says_what_the_sync_then_does() {
    let room = Room::stocked();
    fs::rename(room.path("games/a.sgf"), room.path("games/sub/a.sgf")).unwrap();
    fs::remove_file(room.path("games/b.sgf")).unwrap();
    room.write("games/d.sgf", "(;SZ[9];B[aa])");
    let before = room.names("s");
    let dry = room.run("import s games --sync --dry-run --json");
    for line in ["renamed: a.sgf to sub/a.sgf", "removed: game 1", "added: 1 game (d.sgf)"] {
        assert!(dry.stderr.contains(line), "{dry:?}");
    }
    assert_eq!(room.names("s"), before);
    let counts = json!({"games": 1, "removed": 1, "renamed": 1, "unchanged": 1});
    assert_has(&dry.json(), counts.clone());
    assert_has(&room.run("import s games --sync --json").json(), counts);
    assert_eq!(room.column("games s", "file"), json!(["sub/a.sgf", "sub/c.sgf", "d.sgf"]));

    assert_eq!(room.run("import new games --sync --dry-run").status, 0);
    room.fails("import new gone --sync --allow-empty", 1, "nothing to import");
    assert!(!room.path("new").exists());
}

#[test]
fn an_export_says_what_sgf_cannot_carry() {
    let room = Room::stocked();
    room.text("comment s --node 1 --text Signed. --source club");
    room.text("comment s --node 1 --tag eval --text 0.5");
    room.text("comment s --moves K10 --text Bold.");
    room.text("comment s --moves K10 --tag eval --text 0.4");
    let ran = room.run("export s --out all.sgf --json");
    let left_out =
        json!({"data_comments": 1, "position_comments": 1, "explored_positions": 0, "games_with_data": 0});
    assert_eq!(ran.json()["left_out"], left_out);
    assert!(ran.stderr.starts_with("warning: SGF cannot carry"), "{ran:?}");
}
