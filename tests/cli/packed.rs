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
        10,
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
    assert_has(
        &room.run("import s joined.tar --json").json(),
        json!({"games": 3, "rejected": 0, "warnings": 1}),
    );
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

#[test]
fn text_after_a_compressed_stream_is_read_and_anything_else_is_damage() {
    let room = Room::new();
    for extension in COMPRESSIONS {
        let packed = compressed(extension, GAMES[0].1.as_bytes());
        let spoilt = [b"?", &packed[1..]].concat();
        for (after, games) in [
            (&b"\n"[..], 1),
            (b"\0\0\r\n-- sent\x1a", 1),
            (GAMES[1].1.as_bytes(), 2),
            (&spoilt, 0),
            (&packed[..1], 0),
        ] {
            let ran = room.feed("import s - --skip none --json", [&packed, after].concat());
            assert_has(&ran.json(), json!({"games": games, "rejected": u8::from(games == 0)}));
        }
    }
}

#[test]
fn a_tar_with_a_hole_does_not_pass_for_whole() {
    let files: Vec<_> = (0..16).map(|number| (format!("{number}.sgf"), long_game(number, ""))).collect();
    let whole = tar(&files.iter().map(|(name, game)| (name.as_str(), game)).collect::<Vec<_>>());
    // Each file takes two blocks.
    for (blocks, games, status) in
        [(4..5, 15, 1), (4..6, 15, 0), (4..9, 13, 1), (30..31, 15, 1), (4..32, 2, 0)]
    {
        let room = Room::new();
        room.write("club/a.tar", &whole);
        room.text("import s club");
        let mut holed = whole.clone();
        holed[blocks.start * 512..blocks.end * 512].fill(0);
        room.write("club/a.tar", &holed);
        room.fails("import s club --sync", status, "zeros");
        assert_eq!(room.json("info s")["records"], 16, "{blocks:?}");
        assert_eq!(
            room.feed("import t - --json", compressed("gz", &holed)).json()["games"],
            games,
            "{blocks:?}"
        );
    }
    assert_eq!(Room::new().feed("import s -", &whole[..2048]).status, 1);
}

#[test]
fn a_hard_link_in_a_tar_is_read_as_its_file() {
    let mut archive = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    for (name, text) in [("a.bak", GAMES[0].1), ("notes.txt", "No game."), ("c.sgf", GAMES[1].1)] {
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    header.set_size(0);
    header.set_entry_type(tar::EntryType::Link);
    for (name, target) in [("b.sgf", "a.bak"), ("d.sgf", "c.sgf"), ("e.sgf", "notes.txt")] {
        archive.append_link(&mut header, name, target).unwrap();
    }
    let room = Room::new();
    room.write("links.tar", archive.into_inner().unwrap());
    room.fails("import s links.tar", 1, "e.sgf: cannot read: it is a hard link");
    assert_eq!(room.column("games s", "file"), json!(["c.sgf", "b.sgf"]));
}

#[test]
fn a_zip_is_read_to_the_end_of_its_directory_whatever_its_count_says() {
    let room = Room::new();
    let bytes = zip(&GAMES);
    let counts = bytes.len() - 14;
    for count in [0, 1, 9] {
        let miscounted = [&bytes[..counts], &[count, 0, count, 0], &bytes[counts + 4..]].concat();
        assert_eq!(room.feed("import s - --skip none --json", &miscounted).json()["games"], 3);
        if count == 1 {
            room.write("setup.zip", [b"#!/bin/sh\n".as_slice(), &miscounted].concat());
            room.fails("import t setup.zip", 1, "directory is damaged");
        }
    }
    // The same three entries again and again, up to a count that wraps to 2.
    let start = u32::from_le_bytes(bytes[counts + 8..counts + 12].try_into().unwrap());
    let (members, directory) = bytes[..counts - 8].split_at(start as usize);
    let directory = directory.repeat(21_846);
    let size = (directory.len() as u32).to_le_bytes();
    let wrapped =
        [members, &directory, b"PK\x05\x06\0\0\0\0\x02\0\x02\0", &size, &start.to_le_bytes(), &[0; 2]]
            .concat();
    let wrapped: Vec<u8> = wrapped
        .split_inclusive(|&byte| byte == b'.')
        .flat_map(|part| if part.starts_with(b"sgf") { [b"txt", &part[3..]].concat() } else { part.to_vec() })
        .collect();
    assert_eq!(room.feed("import u - --json", wrapped).json()["passed_over"], 65_538);
}
