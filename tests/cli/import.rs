//! `import`.

use std::fs;
use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use okonomi::{Options, Writer};
use serde_json::json;

use super::room::{GAMES, Room, assert_has, long_game};

#[test]
fn a_folder_is_counted_and_adds_nothing_the_second_time() {
    let room = Room::new();
    room.write("games/notes.txt", "not a game");
    room.write("games/z.MGT", "(;SZ[5];B[cc])");
    let counts = json!({"files": 4, "games": 4, "nodes": 14, "duplicates": 0, "rejected": 0, "warnings": 0,
        "passed_over": 1, "replaced": 0, "removed": 0, "renamed": 0, "unchanged": 0, "copies": 0,
        "left_out": 0, "comments": 0});
    assert_eq!(room.json("import s games"), counts);
    assert_eq!(
        room.text("import s games"),
        "Added 0 games (0 nodes) from 4 files; 4 duplicates skipped; 1 file passed over\n"
    );
    assert_has(&room.json("import s games --skip none"), json!({"games": 4, "duplicates": 0, "copies": 0}));
}

#[test]
fn bad_files_are_named_with_their_cause_and_the_rest_are_stored() {
    let room = Room::new();
    let bad = [
        ("page.sgf", "<!DOCTYPE html><html><body>Not found</body></html>", "HTML"),
        ("nothing.sgf", "", "empty"),
        ("other.sgf", "(;GM[2]SZ[8];B[dd])", "GM"),
        ("huge.sgf", "(;SZ[26];B[aa])", "25"),
    ];
    bad.iter().for_each(|(name, text, _)| room.write(format!("games/{name}"), text));
    let ran = room.run("import s games gone.sgf --json");
    assert_eq!(ran.status, 1);
    assert_has(&ran.json(), json!({"files": 8, "games": 3, "rejected": 5}));
    for (name, _, cause) in bad.into_iter().chain([("gone.sgf", "", "cannot read")]) {
        assert!(
            ran.stderr.lines().any(|line| line.contains(name) && line.contains(cause)),
            "{name}: {ran:?}"
        );
    }
    assert_eq!(room.json("info s")["games"], 3);
}

#[test]
fn missing_inputs_leave_no_store() {
    let room = Room::new();
    let ran = room.run("import s gone lost.sgf --json");
    assert!(ran.status == 1 && ran.stderr.contains("gone: cannot read"), "{ran:?}");
    assert_has(&ran.json(), json!({"files": 0, "games": 0, "rejected": 2}));
    assert_eq!(room.names("."), ["games"]);
}

#[test]
fn swapped_arguments_touch_nothing() {
    let room = Room::new();
    room.fails("import games s", 1, "the store comes first");
    room.text("import s games");
    room.fails("import games s", 1, "store");
    room.fails("import games/a.sgf s", 1, "games/a.sgf");
    assert_eq!(room.names("games"), ["a.sgf", "b.sgf", "sub"]);
    assert_eq!(fs::read_to_string(room.path("games/a.sgf")).unwrap(), GAMES[0].1);
}

#[test]
fn a_second_writer_is_locked_out_but_readers_are_not() {
    let room = Room::stocked();
    let writer = Writer::open(room.path("s"), Options::new()).unwrap();
    for args in
        ["import s games", "remove s --game 0", "compact s", "comment s --node 0 --text x", "merge s s"]
    {
        room.fails(args, 1, "locked");
    }
    assert_eq!(room.json("info s")["games"], 3);
    drop(writer);
    room.text("compact s");
}

#[test]
fn a_repair_warns_with_file_and_line_and_strict_rejects_it() {
    let room = Room::new();
    room.write("twice.sgf", "(;SZ[9]\n;B[ee]\n;W[ee])");
    for (flag, status, label, counts) in [
        ("--strict", 1, "rejected", json!({"games": 0, "warnings": 0, "rejected": 1})),
        ("", 0, "warning", json!({"games": 1, "warnings": 1, "rejected": 0})),
    ] {
        let ran = room.run(&format!("import s twice.sgf --json {flag}"));
        assert!(ran.stderr.starts_with(&format!("{label}: twice.sgf:3: W E5 is illegal")), "{ran:?}");
        assert_eq!(ran.status, status);
        assert_has(&ran.json(), counts);
    }
}

#[test]
fn replace_swaps_the_games_of_a_changed_file() {
    let room = Room::stocked();
    room.write("games/b.sgf", "(;SZ[9]PB[New];B[ee])");
    let ran = room.run("import s games --replace --json");
    assert_has(&ran.json(), json!({"games": 1, "duplicates": 2, "replaced": 1}));
    assert!(ran.status == 0 && ran.stderr.starts_with("replaced: game 1, Bo Lund - "), "{ran:?}");
    assert_eq!(room.column("games s", "id"), json!([0, 2, 3]));

    room.write("games/b.sgf", "<html>");
    room.fails("import s games --replace", 1, "b.sgf");
    assert_eq!(room.column("games s --file b.sgf", "black"), json!(["New"]));
    room.fails("import s - --replace", 2, "standard input");
}

#[test]
fn replace_says_where_added_comments_went() {
    let room = Room::stocked();
    room.text("comment s --node 6 --text Kept.");
    room.text("comment s --node 7 --text Stranded.");
    room.write("games/b.sgf", "(;SZ[9]PB[Bo Lundh];B[cc];W[gg])");
    let kept = "kept: 2 added comments of game 1: 1 on the new game, 1 on the position alone";
    room.fails("import s games --replace", 0, kept);
    assert_eq!(room.json("show s --game 3")["comments"], json!(["Kept."]));
    assert_has(&room.json("lookup s --size 9 --moves 'C7 G4'")["comments"][0], json!({"text": "Stranded."}));
}

#[test]
fn replace_tells_apart_the_files_of_two_folders_that_share_a_name() {
    let room = Room::stocked();
    room.write("more/b.sgf", "(;SZ[9]PB[New];B[ee])");
    room.text("import s more");
    room.write("more/b.sgf", "(;SZ[9]PB[Newer];B[ee])");
    room.fails("import s more --replace", 0, "replaced: game 3");
    assert_eq!(room.column("games s", "id"), json!([0, 1, 2, 4]));
}

#[test]
fn replace_leaves_another_game_of_that_name_whose_folder_is_not_known() {
    let room = Room::new();
    room.text("import first games");
    room.text("merge s first");
    room.write("more/b.sgf", "(;SZ[9]PB[New];B[ee])");
    room.text("import s more --replace");
    assert_eq!(room.column("games s", "id"), json!([0, 1, 2, 3]));
}

#[test]
fn a_command_that_changes_nothing_says_why() {
    let room = Room::stocked();
    room.write("notes.txt", "No game.");
    room.fails("import s notes.txt", 1, "nothing was stored");
    room.fails("import s nowhere", 1, "nothing to import\n");
    room.fails("import t s", 0, "`merge` adds");
    room.fails("comment s --moves I10 --text a", 1, "no column I");
}

#[test]
fn archives_and_standard_input_give_what_the_folder_gives() {
    let room = Room::stocked();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Default::default()));
    for (name, text) in GAMES.into_iter().chain([("readme.txt", "Three games.")]) {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    let (zip, tar) = (zip.finish().unwrap().into_inner(), tar.into_inner().unwrap().finish().unwrap());
    for (name, bytes) in [("g.zip", zip), ("g.tar.gz", tar)] {
        room.write(name, &bytes);
        assert_has(&room.json(&format!("import {name}.file {name}")), json!({"files": 3, "passed_over": 1}));
        assert_eq!(room.feed(&format!("import {name}.pipe -"), &bytes).status, 0);
        for store in ["file", "pipe"] {
            assert_eq!(room.lines(&format!("games {name}.{store} --final")), room.lines("games s --final"));
        }
        room.write(name, &bytes[..bytes.len() / 2]);
        room.fails(&format!("import cut {name}"), 1, &format!("rejected: {name}"));
    }
    assert_has(&room.feed("import t - --source pipe --json", GAMES[1].1).json(), json!({"games": 1}));
    assert_has(&room.json("games t"), json!({"file": "-", "source": "pipe", "black": "Bo Lund"}));
}

#[cfg(target_os = "linux")]
#[test]
fn file_names_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let room = Room::new();
    let [first, second] = [b"odd/\xE9.sgf", b"odd/\xE8.sgf"].map(|name| OsStr::from_bytes(name));
    room.write(first, GAMES[0].1);
    room.write(second, GAMES[1].1);
    room.text("import s odd");
    assert_eq!(room.column("games s", "file"), json!([r"\xe8.sgf", r"\xe9.sgf"]));
    assert_eq!(room.json(r"remove s --file \xe9.sgf")["ids"], json!([1]));
    assert!(room.command("import t").arg(first).output().unwrap().status.success());
    assert_eq!(room.column("games t", "file"), json!([r"\xe9.sgf"]));
}

#[test]
fn ids_and_answers_do_not_depend_on_threads_memory_or_stride() {
    let room = Room::new();
    for number in 0..400 {
        // The padding spreads the files over many jobs, and the last hundred are duplicates.
        let game = long_game(number % 300, &format!("GC[{}]", "x".repeat(number % 300 * 10)));
        room.write(format!("many/{}/{number}.sgf", number % 7), game);
    }
    let answers = |store: &str, flags: &str| {
        let report = room.json(&format!("import {store} many {flags}"));
        assert_has(&report, json!({"games": 300, "duplicates": 100}));
        (room.lines(&format!("games {store} --final")), room.json(&format!("lookup {store} --moves C17")))
    };
    let expected = answers("a", "--threads 1");
    assert_eq!(answers("b", "--threads 5"), expected);
    assert_eq!(answers("c", "--threads 3 --memory 1M --stride 16"), expected);
    assert_eq!(room.json("info c")["stride"], 16);
    assert_eq!(answers("d", "--small --pattern-index no"), expected);
    assert_has(&room.json("info d"), json!({"stride": 64, "index": "thin", "pattern_index": false}));
}

#[test]
fn a_large_collection_gives_the_games_and_problems_of_its_parts_on_any_number_of_threads() {
    let room = Room::new();
    let game = |number: usize| match number % 100 {
        7 => "(;GM[2])\n".to_owned(),
        8 => format!("(;GN[{number}];B[aa]);W[bb])\n"),
        _ => format!("{}\n", long_game(number, &format!("GC[{}]", "x".repeat(1000))).replace('\n', "")),
    };
    room.write("all.sgf", (0..300).map(game).collect::<String>());
    for threads in [1, 3] {
        let ran = room.run(&format!("import s{threads} all.sgf --threads {threads} --json"));
        assert_has(&ran.json(), json!({"games": 297, "rejected": 3, "warnings": 6}));
        for problem in ["all.sgf:208: GM[2] is another game", "all.sgf:209: skipped a closing bracket"] {
            assert!(ran.stderr.contains(problem), "{}", ran.stderr);
        }
    }
    assert_eq!(room.lines("games s1 --final"), room.lines("games s3 --final"));
}

#[test]
fn a_member_of_a_zip_that_fails_its_checksum_is_rejected_alone() {
    let room = Room::new();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in GAMES {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    let first_in_directory = bytes.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
    bytes[first_in_directory + 16] ^= 1;
    room.write("g.zip", bytes);
    room.fails("import s g.zip", 1, "g.zip/a.sgf: cannot read: Invalid checksum");
    assert_eq!(room.json("info s")["games"], 2);
}

#[test]
fn the_sample_is_sound_and_has_comments_and_variations() {
    let room = Room::new();
    let report = room.json(&format!("import s '{}/examples/games' --strict", env!("CARGO_MANIFEST_DIR")));
    assert_has(&report, json!({"games": 36, "duplicates": 0, "passed_over": 0}));
    let [all, main] = ["", "--main-line"].map(|flag| room.json(&format!("lookup s --moves Q16 {flag}")));
    assert!(all["comments"][0]["text"].is_string());
    assert!(all["moves"].as_array().unwrap().len() > main["moves"].as_array().unwrap().len());
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_no_folder_is_read_twice() {
    let room = Room::new();
    room.write("elsewhere/d.sgf", "(;SZ[9];B[ee])");
    for (target, link) in [
        ("elsewhere", "games/far"),
        ("elsewhere", "games/far-again"),
        ("games", "games/sub/loop"),
        ("nowhere", "games/broken.sgf"),
        ("nowhere", "games/broken.txt"),
    ] {
        std::os::unix::fs::symlink(room.path(target), room.path(link)).unwrap();
    }
    let report = room.run("import s games --json").json();
    assert_has(&report, json!({"files": 5, "games": 4, "duplicates": 0, "rejected": 1, "passed_over": 1}));
    assert_eq!(room.column("games s", "file"), json!(["a.sgf", "b.sgf", "far/d.sgf", "sub/c.sgf"]));
}

#[test]
fn wildcards_that_no_shell_has_expanded_name_their_files() {
    let room = Room::new();
    room.write("[old]/d.sgf", "(;SZ[9];B[aa])");
    assert_eq!(room.json("import s games/*.sgf [old]/?.sgf")["files"], 3);
    assert_eq!(room.lines("review s games/*.sgf").len(), 2);
    room.text("merge all ?");
    assert_eq!(room.json("info all")["games"], 3);
    room.fails("import s games/*.gib", 1, "games/*.gib: cannot read");
}

#[test]
fn a_missing_folder_is_named_as_it_can_be_typed() {
    let room = Room::stocked();
    std::fs::rename(room.path("games"), room.path("moved")).unwrap();
    let refusal = room.run("import s moved --sync").stderr;
    let (_, named) = refusal.split_once("which is missing: ").unwrap();
    let (named, _) = named.split_once(';').unwrap();
    assert!(named.ends_with("games") && !named.contains('?'), "{named}");
    assert_eq!(room.json(&format!("import s moved --sync --moved-from '{named}'"))["games"], 0);
}
