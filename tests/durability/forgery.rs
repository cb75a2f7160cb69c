//! Nonsense under good checksums, as a faulty writer would leave it: `verify` must see through it.

use std::collections::BTreeSet;

use okonomi::store::PositionIndex::{Full, Thin};
use okonomi::store::Stride;
use okonomi::{Options, Store, Writer};

use super::fixture::{SEGMENTS, files, open, small_store};
use super::quiz::Quiz;
use crate::common::random_games;
use crate::frame::{self, forged};
use crate::simulated::Disk;

/// Sections that hold what a user gave, where a change can be just another game, name, comment or value.
const ORIGINALS: [&str; 11] =
    ["GAME", "EDGM", "TREE", "NAMT", "NAMB", "NOTS", "LOGS", "VALS", "GONE", "ALIA", "LINK"];

#[test]
#[ignore = "long"]
fn verify_finds_every_forgery_of_derived_data_that_changes_an_answer() {
    let (mut forgeries, mut found, mut found_in) = (0, 0, BTreeSet::new());
    for stride in [1, 16, 64] {
        let disk = small_store(stride);
        let quiz = Quiz::new(&open(&disk).unwrap());
        for (path, file) in &files(&disk)[..SEGMENTS] {
            for (section, range) in frame::sections(file) {
                for offset in range.clone().step_by((range.len() / 20) | 1) {
                    let disk = disk.with_file(path, Some(forged(file, offset, 1 << (offset % 8))));
                    let Ok(store) = open(&disk) else { continue };
                    let (is_sound, marks) = (store.verify().unwrap().is_sound(), quiz.mark(&store));
                    let place = format!("stride {stride}, {} + {}", section.tag, offset - range.start);
                    assert!(!is_sound || marks.refused.is_empty(), "{place}: {}", marks.refused[0]);
                    let may_differ = !is_sound || ORIGINALS.contains(&section.tag.as_str());
                    assert!(may_differ || marks.wrong.is_empty(), "{place}: {:?}", marks.wrong);
                    found_in.extend((!is_sound).then(|| section.tag.clone()));
                    (forgeries, found) = (forgeries + 1, found + usize::from(!is_sound));
                }
            }
        }
    }
    println!("{forgeries} forgeries under good checksums opened; verify reported {found}");
    assert!(found_in.len() >= 25, "only in {found_in:?}");
}

#[test]
#[ignore = "long"]
fn verify_finds_every_forgery_of_the_pattern_index() {
    let disk = super::fixture::store_with_passes(1, super::fixture::INDEXED);
    let (path, file) = files(&disk).remove(0);
    let [blocks, table] = ["PATB", "PATT"].map(|tag| frame::find(&file, tag).unwrap());
    for offset in blocks.step_by(29).chain(table) {
        let store = open(&disk.with_file(&path, Some(forged(&file, offset, 2)))).unwrap();
        assert!(!store.verify().unwrap().is_sound(), "offset {offset}");
    }
}

#[test]
#[ignore = "long"]
fn verify_finds_every_section_that_is_left_out() {
    [16, 64].map(small_store).iter().for_each(leave_out_each_section);
}

fn leave_out_each_section(disk: &Disk) {
    let files = files(disk);
    let (manifest, listing) = &files[SEGMENTS];
    for (number, (path, file)) in files[..SEGMENTS].iter().enumerate() {
        for (at, (section, _)) in frame::sections(file).into_iter().enumerate() {
            let file = frame::rebuilt(file, |sections| drop(sections.remove(at)));
            let listing = frame::with_segment_len(listing, number, file.len());
            let disk = disk.with_file(path, Some(file)).with_file(manifest, Some(listing));
            let is_sound = open(&disk).is_ok_and(|store| store.verify().unwrap().is_sound());
            // The pattern index can go, but its table leads to its blocks. Values can do without their index of contexts.
            // Nothing leads to aliases, to fates, to the marks of merges, or to the records of files.
            assert_eq!(
                is_sound,
                (section.need == 2 && section.tag != "PATB")
                    || ["FILE", "ALIA", "FATE", "MRGD", "VALC"].contains(&section.tag.as_str()),
                "{path:?} without {}",
                section.tag
            );
        }
    }
}

#[test]
#[ignore = "long"]
fn large_stores_with_colliding_keys_are_sound() {
    for (stride, key_bits, index) in [(1, 40, Full), (7, 9, Full), (64, 40, Thin), (7, 9, Thin)] {
        let folder = tempfile::tempdir().unwrap();
        let options = Options::new().stride(Stride::new(stride).unwrap()).key_bits(key_bits).index(index);
        let writer = Writer::open(folder.path(), options).unwrap();
        for (number, game) in random_games(1, 1500).iter().enumerate() {
            writer.add(game).unwrap();
            writer.put(&super::fixture::numbered_position(number), b"seen").unwrap();
        }
        writer.commit().unwrap();
        let report = Store::open(folder.path()).unwrap().verify().unwrap();
        assert!(report.is_sound(), "{report:?}");
    }
}
