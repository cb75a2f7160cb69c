//! Files from a later release: refused, read only, or used, as each section asks.

use std::path::Path;

use okonomi::store::StorageErrorKind;
use okonomi::{Options, Writer, salvage};

use super::fixture::{SEGMENTS, STORE, files, open, small_store, storage};
use super::quiz::Quiz;
use crate::frame::{self, Section, forged};
use crate::simulated::{Disk, Simulated};

/// The small store with one more section in the file with this number.
fn with_unknown_section(number: usize, need: u8) -> Disk {
    let disk = small_store(1);
    let files = files(&disk);
    let ((path, file), (manifest, listing)) = (&files[number], &files[SEGMENTS]);
    let section = Section { tag: "NEW!".into(), need, shape: [1, 2, 3], bytes: b"of the future".to_vec() };
    let file = frame::rebuilt(file, |sections| sections.insert(1, section));
    let listing = (path != manifest).then(|| frame::with_segment_len(listing, number, file.len()));
    disk.with_file(manifest, listing).with_file(path, Some(file))
}

#[track_caller]
fn assert_newer<T: std::fmt::Debug>(result: okonomi::Result<T>, path: &Path) {
    let error = storage(result.unwrap_err());
    assert_eq!((error.kind(), error.path()), (StorageErrorKind::NewerFormat, path), "{error}");
    assert!(error.to_string().contains("upgrade"), "{error}");
}

/// Neither a writer nor salvage may touch the store, or leave out what it does not understand.
#[track_caller]
fn assert_unwritable(disk: &Disk, path: &Path) {
    let machine = Simulated::on(disk.clone());
    let options = Options::new().vfs(machine.vfs());
    assert_newer(Writer::open(STORE, options.clone()), path);
    assert_newer(salvage(STORE, "saved", options), path);
    assert_eq!((files(&machine.disk()), machine.disk().names(".")), (files(disk), disk.names(".")));
}

#[test]
fn a_newer_format_version_is_refused_untouched() {
    let disk = small_store(1);
    for (path, file) in files(&disk) {
        let newer = disk.with_file(&path, Some(forged(&file, 9, 1)));
        assert_newer(open(&newer), &path);
        assert_unwritable(&newer, &path);
    }
}

#[test]
fn an_unknown_section_is_treated_as_its_need_says() {
    let quiz = Quiz::new(&open(&small_store(1)).unwrap());
    for (number, need) in (0..=SEGMENTS).flat_map(|number| [0, 1, 2, 200].map(|need| (number, need))) {
        let disk = with_unknown_section(number, need);
        let path = files(&disk).remove(number).0;
        if matches!(need, 1 | 2) {
            let store = open(&disk).unwrap();
            assert_eq!(quiz.mark(&store).right, quiz.len());
            assert!(store.verify().unwrap().is_sound());
        } else {
            assert_newer(open(&disk), &path);
        }
        if need != 2 {
            assert_unwritable(&disk, &path);
            continue;
        }
        let machine = Simulated::on(disk);
        Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap().compact().unwrap();
        assert_eq!(quiz.mark(&open(&machine.disk()).unwrap()).right, quiz.len());
        assert!(files(&machine.disk()).iter().all(|(_, file)| frame::find(file, "NEW!").is_none()));
    }
}
