//! Promise 2: damage gives an error that names the file and the offset, or the right answer.

use std::collections::BTreeSet;
use std::path::Path;

use okonomi::cards::{self, Deck, Order, Puzzle};
use okonomi::store::{StorageError, StorageErrorKind};
use okonomi::{Board, Error, Options, Query, Writer};

use super::fixture::{self, STORE, files, open, small_size, small_store, storage};
use super::quiz::Quiz;
use crate::frame::{self, BLOCK, flipped};
use crate::simulated::{Disk, Simulated};

#[track_caller]
fn assert_names(fault: &StorageError, path: &Path) {
    let found = (fault.kind(), fault.path(), fault.offset().is_some());
    assert_eq!(found, (StorageErrorKind::Damaged, path, true), "{fault}");
}

/// Holds a store with one damaged file to the promise. Gives the right answers, and the first fault reported.
fn examine(disk: &Disk, path: &Path, quiz: &Quiz, case: usize) -> (usize, StorageError) {
    let (right, faults) = match open(disk) {
        Err(error) => (0, vec![storage(error)]),
        Ok(store) => {
            let marks = quiz.mark(&store);
            assert!(marks.wrong.is_empty(), "{path:?}, case {case}: wrong answers to {:?}", marks.wrong);
            marks.refused.iter().for_each(|fault| assert_names(fault, path));
            (marks.right, store.verify().unwrap().faults)
        }
    };
    faults.iter().for_each(|fault| assert_names(fault, path));
    (right, faults.into_iter().next().unwrap_or_else(|| panic!("{path:?}, case {case}: verify saw nothing")))
}

#[test]
fn the_small_store_has_some_of_everything_and_is_sound() {
    for stride in [1, 16, 64] {
        let disk = small_store(stride);
        let (store, files) = (open(&disk).unwrap(), files(&disk));
        assert_eq!(store.info().segments, fixture::SEGMENTS);
        assert!(files[0].1.len() > 3 * BLOCK);
        let sections = files[..fixture::SEGMENTS].iter().flat_map(|(_, file)| frame::sections(file));
        let tags: BTreeSet<_> = sections.map(|(section, _)| section.tag).collect();
        let wanted = "BRDS RUNS MOVE GAME TREE NAMT POSI BUSD COMI IDNI LINK NOTS NOTN NOTG VALS GONE META \
            XBRD GAPS EDIT EDGM EDTI ORGI LOGS LOGI FOLD FILE FATE DATA DATB DATP VALN";
        for tag in wanted.split(' ').filter(|&tag| tag != "XBRD" || stride > 1) {
            assert!(tags.contains(tag), "{tag} at stride {stride}");
        }
        assert_eq!(tags.contains("THIN"), stride == 64);
        assert!(
            store.lookup(&Board::new(small_size()), &Query::new()).unwrap().summary().unwrap().games > 32
        );
        for id in [fixture::DROPPED, fixture::REMOVED] {
            assert!(matches!(store.game(id), Err(Error::Removed(_))));
        }
        assert!(store.verify().unwrap().is_sound(), "{:?}", store.verify());
    }
}

/// Flips each of some bytes in turn. Gives the number of flips, and of right answers.
fn flip(disk: &Disk, quiz: &Quiz, path: &Path, offsets: impl Iterator<Item = usize>) -> (usize, usize) {
    let file = disk.bytes(path).unwrap();
    let body = frame::HEADER..frame::sections(file).last().unwrap().1.end;
    offsets.fold((0, 0), |(flips, right), offset| {
        let bits = [0xFF, 1, 2, 4, 8, 16, 32, 64, 128][offset % 9];
        let (answered, fault) =
            examine(&disk.with_file(path, Some(flipped(file, offset, bits))), path, quiz, offset);
        if body.contains(&offset) {
            assert_eq!(fault.offset(), Some((offset / BLOCK * BLOCK) as u64), "{fault}");
        }
        (flips + 1, right + answered)
    })
}

#[test]
#[ignore = "long"]
fn no_flipped_byte_gives_a_wrong_answer() {
    for (stride, step) in [(1, 1), (16, 13), (64, 5)] {
        let disk = small_store(stride);
        let (quiz, mut flips, mut right) = (Quiz::new(&open(&disk).unwrap()), 0, 0);
        for (path, file) in files(&disk) {
            let counts = flip(&disk, &quiz, &path, (0..file.len()).step_by(step));
            (flips, right) = (flips + counts.0, right + counts.1);
        }
        println!(
            "stride {stride}: {flips} bytes flipped, {} queries each, {right} right answers",
            quiz.len()
        );
        assert!(right > 10 * flips, "damage to one block must leave the others readable");
    }
}

#[test]
#[ignore = "long"]
fn no_flipped_byte_of_the_pattern_index_gives_a_wrong_answer() {
    let disk = fixture::store_with_passes(1, fixture::INDEXED);
    let (quiz, (path, file)) = (Quiz::of_patterns(&open(&disk).unwrap()), files(&disk).remove(0));
    let offsets = ["PATB", "PATT"].into_iter().flat_map(|tag| frame::find(&file, tag).unwrap());
    println!("the pattern index: {} bytes flipped", flip(&disk, &quiz, &path, offsets).0);
}

#[test]
fn every_file_that_is_cut_short_lengthened_missing_or_swapped_is_reported() {
    let disk = small_store(1);
    let (quiz, files, mut cases) = (Quiz::new(&open(&disk).unwrap()), files(&disk), 0);
    let twins = fixture::files(&small_store(1));
    for ((path, file), (_, twin)) in files.iter().zip(twins) {
        let cut = (0..file.len()).map(|len| Some(file[..len].to_vec()));
        let longer = [1, 16, BLOCK].map(|more| Some([file, &vec![0; more][..]].concat()));
        // The twin has the same contents, but belongs to another store.
        let swapped = (!path.ends_with("manifest")).then_some(Some(twin));
        for (case, bytes) in cut.chain(longer).chain([None]).chain(swapped).enumerate() {
            examine(&disk.with_file(path, bytes), path, &quiz, case);
            cases += 1;
        }
    }
    println!("{cases} files cut short, lengthened, missing or swapped");
}

#[test]
fn verify_lists_every_damaged_block_of_every_file() {
    let (mut disk, mut expected) = (small_store(1), Vec::new());
    let (path, mut file) = files(&disk).remove(0);
    // Opening a store reads the blocks that say where its ids lie.
    let gaps = frame::find(&file, "GAPS").unwrap().start / BLOCK;
    for block in (0..3).filter(|&block| block != gaps) {
        file[block * BLOCK + 100] ^= 1;
        expected.push((path.clone(), Some((block * BLOCK) as u64)));
    }
    disk = disk.with_file(path, Some(file));
    let report = open(&disk).unwrap().verify().unwrap();
    let found: Vec<_> = report.faults.iter().map(|fault| (fault.path().to_owned(), fault.offset())).collect();
    assert_eq!((found, report.unlisted), (expected, 0));
}

#[test]
fn verify_sees_damage_that_came_after_the_store_was_opened() {
    let folder = tempfile::tempdir().unwrap();
    fixture::fill(folder.path(), Options::new(), 0);
    let store = okonomi::Store::open(folder.path()).unwrap();
    assert!(store.verify().unwrap().is_sound());
    let manifest = folder.path().join("manifest");
    std::fs::write(&manifest, flipped(&std::fs::read(&manifest).unwrap(), 30, 1)).unwrap();
    assert_names(&store.verify().unwrap().faults[0], &manifest);
}

#[test]
fn a_merge_never_gives_damage_a_good_checksum() {
    let disk = small_store(1);
    let quiz = Quiz::new(&open(&disk).unwrap());
    let mut refusals = 0;
    for (path, file) in files(&disk) {
        for offset in (0..file.len()).step_by(97) {
            let damaged = disk.with_file(&path, Some(flipped(&file, offset, 4)));
            let machine = Simulated::on(damaged.clone());
            match Writer::open(STORE, Options::new().vfs(machine.vfs())).and_then(|writer| writer.compact()) {
                Ok(()) => assert_eq!(quiz.mark(&open(&machine.disk()).unwrap()).right, quiz.len()),
                Err(error) => {
                    assert_names(&storage(error), &path);
                    assert_eq!(files(&machine.disk()), files(&damaged));
                    refusals += 1;
                }
            }
        }
    }
    assert!(refusals > 100);
}

#[test]
fn a_deck_with_any_byte_flipped_or_any_length_lost_does_not_open() {
    let (machine, path) = (Simulated::default(), Path::new("24.deck"));
    Deck::build(Puzzle::default(), Order::Sorted, 1..=9).unwrap().write_on(&machine.vfs(), path).unwrap();
    let disk = machine.disk();
    let file = disk.bytes(path).unwrap();
    let flips = (0..file.len()).flat_map(|offset| [1, 128, 255].map(|bits| flipped(file, offset, bits)));
    let mut cases = 0;
    for bytes in flips.chain((0..file.len()).map(|len| file[..len].to_vec())) {
        assert!(Deck::from_bytes(&bytes).is_err());
        match Deck::open_on(&Simulated::on(disk.with_file(path, Some(bytes))).vfs(), path) {
            Err(cards::Error::Storage(fault)) => assert_names(&fault, path),
            other => panic!("{other:?}"),
        }
        cases += 1;
    }
    println!("a deck of {} bytes: {cases} flips and truncations", file.len());
}
