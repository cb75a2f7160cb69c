//! Archives and compressed files, by themselves and in folders.

use std::io::{Cursor, Write};

use serde_json::json;

use super::room::{GAMES, Room, assert_has, long_game};

const COMPRESSIONS: [&str; 4] = ["gz", "xz", "bz2", "zst"];

fn compressed(extension: &str, bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    match extension {
        "gz" => flate2::write::GzEncoder::new(&mut packed, Default::default()).write_all(bytes).unwrap(),
        "bz2" => bzip2::write::BzEncoder::new(&mut packed, Default::default()).write_all(bytes).unwrap(),
        "zst" => ruzstd::encoding::compress(bytes, &mut packed, ruzstd::encoding::CompressionLevel::Fastest),
        _ => {
            let mut writer =
                lzma_rust2::XzWriter::new(&mut packed, lzma_rust2::XzOptions::with_preset(0)).unwrap();
            writer.write_all(bytes).unwrap();
            writer.finish().unwrap();
        }
    }
    packed
}

fn tar_of(header: tar::Header, files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = header.clone();
        header.set_size(bytes.as_ref().len() as u64);
        tar.append_data(&mut header, name, bytes.as_ref()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn tar(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    tar_of(tar::Header::new_gnu(), files)
}

fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn each_compression_is_taken_off_a_file_or_a_tar_in_any_number_of_frames() {
    let room = Room::new();
    let collection = GAMES.map(|game| game.1).concat().into_bytes();
    for extension in COMPRESSIONS {
        for (name, bytes) in [("sgfs", &collection), ("tar", &tar(&GAMES))] {
            let (first, second) = bytes.split_at(bytes.len() / 3);
            let packed =
                [compressed(extension, first), compressed(extension, second), vec![0; 1001]].concat();
            room.write(format!("packed/all.{name}.{extension}"), &packed);
            assert_has(
                &room.feed("import piped - --skip none --json", packed).json(),
                json!({"games": 3, "rejected": 0}),
            );
        }
    }
    room.write("packed/notes.txt.gz", compressed("gz", b"(;B[aa])"));
    assert_has(
        &room.run("import s packed --skip none --json").json(),
        json!({"games": 24, "passed_over": 1}),
    );
    assert_eq!(room.lines("games s --file all.tar.xz/sub/c.sgf").len(), 1);
    assert_eq!(room.lines("games s --file all.sgfs.zst").len(), 3);
}

#[test]
fn a_compressed_file_that_is_damaged_or_cut_short_stores_no_wrong_game() {
    let room = Room::new();
    let games: String = (0..20).map(|number| long_game(number, "")).collect();
    for extension in COMPRESSIONS {
        let packed = compressed(extension, games.as_bytes());
        for eighth in 1..8 {
            let mut damaged = packed.clone();
            damaged[packed.len() * eighth / 8] ^= 0x10;
            room.write(format!("bad/flip{eighth}.sgf.{extension}"), damaged);
            room.write(format!("bad/cut{eighth}.sgf.{extension}"), &packed[..packed.len() * eighth / 8]);
        }
    }
    assert_has(&room.run("import s bad --json").json(), json!({"games": 0, "rejected": 56}));
}

#[test]
fn an_input_that_unpacks_past_the_limit_is_refused() {
    let room = Room::new();
    let padded = format!("{}{}", GAMES[0].1, " ".repeat(40_000));
    for extension in COMPRESSIONS {
        room.write(format!("big/a.sgf.{extension}"), compressed(extension, padded.as_bytes()));
    }
    let inner = [("a.sgf.gz", compressed("gz", padded.as_bytes()))];
    room.write("big/inner.tar", tar(&inner));
    room.write("big/inner.zip", zip(&inner));
    room.write("big/b.zip", zip(&[("a.sgf", &padded)]));
    room.write("big/c.tgz", compressed("gz", &tar(&[("a.sgf", &padded)])));
    let ran = room.run("import s big --max-unpacked 30K");
    assert_eq!(
        ran.stderr.lines().filter(|line| line.contains("the limit of 30720 bytes")).count(),
        9,
        "{ran:?}"
    );
    assert_eq!(room.json("info s")["games"], 0);
    assert_has(&room.json("import s big --max-unpacked 60K"), json!({"games": 1, "duplicates": 7}));
}

#[test]
fn an_archive_is_known_by_its_name_where_its_first_bytes_say_nothing() {
    let room = Room::new();
    room.write("old.tar", tar_of(tar::Header::new_old(), &GAMES));
    room.write("setup.zip", [b"#!/bin/sh\n".as_slice(), &zip(&GAMES)].concat());
    room.write("odd.tar", tar(&[("BZh9.sgf", GAMES[0].1), ("b.sgf", GAMES[1].1), ("PK.sgf", GAMES[2].1)]));
    for name in ["old.tar", "setup.zip", "odd.tar"] {
        assert_has(&room.json(&format!("import {name}.store {name}")), json!({"files": 3, "games": 3}));
    }
    room.write("joined.tar", [tar(&GAMES[..1]), tar(&GAMES[1..]), b"signature".to_vec()].concat());
    assert_has(&room.json("import s joined.tar"), json!({"files": 3, "games": 3}));
    room.write("page.zip", "<html>(;GM[1])</html>");
    room.fails("import s page.zip", 1, "page.zip: cannot read");
}

#[test]
fn a_given_encoding_reads_the_names_that_a_zip_does_not_mark() {
    let room = Room::new();
    let mut bytes = zip(&[("@@.sgf", GAMES[0].1), ("é.sgf", GAMES[1].1)]);
    while let Some(at) = bytes.windows(6).position(|name| name == b"@@.sgf") {
        // In Shift_JIS the second byte is that of a backslash.
        bytes[at..at + 2].copy_from_slice(b"\x95\\");
    }
    room.write("g.zip", bytes);
    room.text("import s g.zip --encoding shift_jis");
    assert_eq!(room.column("games s", "file"), json!(["é.sgf", "表.sgf"]));
}

#[test]
fn a_sync_follows_the_files_within_an_archive() {
    let room = Room::new();
    let [a, b, c] = [0, 1, 2].map(|number| long_game(number, ""));
    let sync = |counts| assert_has(&room.run("import s club --sync --json").json(), counts);
    room.write("club/week.zip", zip(&[("a.sgf", &a), ("b.sgf", &b), ("notes.txt", &c)]));
    room.write("club/twice.tar", tar(&[("x.sgf", long_game(3, "")), ("x.sgf", long_game(4, ""))]));
    room.write("club/one.sgf.xz", compressed("xz", long_game(5, "").as_bytes()));
    room.text("import s club");
    let files = ["one.sgf.xz", "twice.tar/x.sgf", "twice.tar/2~x.sgf", "week.zip/a.sgf", "week.zip/b.sgf"];
    assert_eq!(room.column("games s", "file"), json!(files));
    sync(json!({"unchanged": 5, "files": 0, "passed_over": 1}));

    let corrected = long_game(1, "PB[Ada]");
    let week = zip(&[("first.sgf", &a), ("b.sgf", &corrected), ("c.sgf", &c)]);
    room.write("club/week.zip", &week);
    sync(json!({"unchanged": 3, "duplicates": 1, "files": 3, "games": 2, "replaced": 1, "removed": 0}));

    room.write("club/week.zip", &week[..week.len() / 2]);
    sync(json!({"rejected": 1, "removed": 0}));
    room.write("club/week.zip", &week);
    sync(json!({"unchanged": 6, "files": 0}));
    let twice = std::fs::read(room.path("club/twice.tar")).unwrap();
    for stopped in [&[][..], &[0; 2048], &twice[..1024], &twice[..1700]] {
        room.write("club/twice.tar", stopped);
        let ran = room.run("import s club --sync --json");
        assert!(ran.status == 1 && ran.json()["removed"] == 0, "{ran:?}");
    }
    std::fs::remove_file(room.path("club/twice.tar")).unwrap();
    sync(json!({"unchanged": 4, "removed": 2}));
    assert_eq!(room.column("games s", "id"), json!([0, 3, 5, 6]));

    room.text("merge copy s");
    assert_has(&room.json("import copy club --sync"), json!({"games": 0, "removed": 0, "duplicates": 4}));
}
