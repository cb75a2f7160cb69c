//! `backup` and `salvage` give a whole store or none, whatever stops them, and can always be tried again.

use std::path::Path;

use okonomi::internals::Vfs;
use okonomi::store::StorageErrorKind;
use okonomi::{Options, Store, Writer, salvage};

use super::fixture::{STORE, files, open, small_store, storage};
use super::quiz::Quiz;
use super::workload::Contents;
use crate::frame::flipped;
use crate::simulated::{Call, Cut, Disk, Fault, Simulated};

const COPY: &str = "copies/today";

type Copier = fn(&Simulated) -> okonomi::Result<()>;

fn back_up(machine: &Simulated) -> okonomi::Result<()> {
    Store::open_on(machine.vfs(), STORE)?.backup(COPY).map(drop)
}

fn save(machine: &Simulated) -> okonomi::Result<()> {
    salvage(STORE, COPY, Options::new().vfs(machine.vfs()).threads(1)).map(drop)
}

/// The copy, if there is anything that opens.
fn copy_on(disk: &Disk) -> Option<Contents> {
    match Store::open_on(Simulated::on(disk.clone()).vfs(), COPY).map_err(storage) {
        Ok(store) => {
            assert!(store.verify().unwrap().is_sound());
            Some(Contents::of(&store).unwrap())
        }
        Err(error) => {
            assert_ne!(error.kind(), StorageErrorKind::Damaged, "{error}");
            None
        }
    }
}

/// Each way to copy, to a missing folder and to an empty one: the disk before, and the machine after.
fn each_case(check: impl Fn(Copier, &Disk, &Simulated)) {
    let missing = small_store(1).after(Cut::KeepAll);
    let machine = Simulated::on(missing.clone());
    machine.create_folder(Path::new("copies")).unwrap();
    machine.create_folder(Path::new(COPY)).unwrap();
    for disk in [missing, machine.disk().after(Cut::KeepAll)] {
        for copier in [back_up as Copier, save] {
            let machine = Simulated::on(disk.clone());
            machine.record();
            copier(&machine).unwrap();
            check(copier, &disk, &machine);
        }
    }
}

/// The copy must be whole, or else another try must make it, and leave nothing beside it.
fn assert_whole_or_retried(copier: Copier, disk: &Disk, whole: &Option<Contents>, case: &str) {
    let machine = Simulated::on(disk.clone());
    if copy_on(disk).is_none() {
        copier(&machine).unwrap_or_else(|error| panic!("{case}, then {error}"));
    }
    assert!(copy_on(&machine.disk()) == *whole, "{case}");
}

#[test]
#[ignore = "long"]
fn a_crash_during_a_backup_or_a_salvage_leaves_a_whole_copy_or_none() {
    each_case(|copier, before, machine| {
        let whole = copy_on(&machine.disk());
        assert!(whole.is_some() && copy_on(&machine.disk().after(Cut::DropAll)) == whole);
        let was_missing = before.names("copies").is_empty();
        let mut states = 0;
        for (number, (done, disk)) in (0..).zip(machine.log().iter().zip(machine.history())) {
            if done.call.only_reads() {
                continue;
            }
            let plain = [Cut::DropAll, Cut::NamesOnly, Cut::OnlyChange(0), Cut::OnlyChange(1), Cut::KeepAll];
            for cut in plain.into_iter().chain((0..5).map(|seed| Cut::Random(number << 8 | seed))) {
                let case = format!("{cut:?} after {done:?}");
                let disk = disk.after(cut);
                let has_appeared = disk.names("copies").contains(&"today".to_owned());
                assert!(!(was_missing && has_appeared) || copy_on(&disk) == whole, "{case}");
                assert_eq!(files(&disk), files(before), "{case}");
                assert_whole_or_retried(copier, &disk, &whole, &case);
                states += 1;
            }
        }
        println!("{states} states after a crash while copying");
    });
}

#[test]
fn a_backup_or_a_salvage_that_fails_leaves_nothing_and_can_be_tried_again() {
    each_case(|copier, before, machine| {
        let whole = copy_on(&machine.disk());
        let log = machine.log();
        for (number, done) in log.iter().enumerate().filter(|(_, done)| !done.path.starts_with(STORE)) {
            for fault in [Fault::Error, Fault::DiskFull] {
                let case = format!("{fault:?} at {done:?}");
                let machine = Simulated::on(before.clone());
                machine.fail(number, fault);
                let outcome = copier(&machine);
                let disk = machine.disk();
                // A file that cannot be deleted does no harm, but a disk that is full stays so.
                let is_harmless = done.call == Call::Remove
                    && (matches!(fault, Fault::Error) || done.path.extension().is_none());
                assert_eq!(outcome.is_ok(), is_harmless, "{case}");
                if let Err(error) = outcome {
                    assert!(!error.to_string().contains(".okonomi-"), "{case}: {error}");
                    assert!(disk.names(COPY).iter().all(|name| name == "lock"), "{case}");
                    assert!(
                        disk.names("copies").iter().all(|name| before.names("copies").contains(name)),
                        "{case}"
                    );
                }
                assert_whole_or_retried(copier, &disk, &whole, &case);
            }
        }
    });
}

#[test]
fn a_backup_is_its_commit_byte_for_byte_though_the_store_has_moved_on() {
    let disk = small_store(16);
    let machine = Simulated::on(disk.clone());
    let store = Store::open_on(machine.vfs(), STORE).unwrap();
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    writer.compact().unwrap();
    let start = machine.clock();
    let report = store.backup(COPY).unwrap();
    assert!(machine.log()[start..].iter().all(|done| !done.path.starts_with(STORE)));
    assert_eq!((report.games, report.bytes), (store.info().games, store.info().bytes));
    for (path, bytes) in files(&disk) {
        assert_eq!(machine.disk().bytes(Path::new(COPY).join(path.file_name().unwrap())).unwrap(), bytes);
    }
    let quiz = Quiz::new(&open(&disk).unwrap());
    assert_eq!(quiz.mark(&Store::open_on(machine.vfs(), COPY).unwrap()).right, quiz.len());
    Writer::open(COPY, Options::new().vfs(machine.vfs())).unwrap().compact().unwrap();
}

#[test]
fn a_backup_of_damage_fails_and_names_the_damaged_file() {
    let disk = small_store(1);
    for (path, file) in files(&disk) {
        for offset in (0..file.len()).step_by(41) {
            let machine = Simulated::on(disk.with_file(&path, Some(flipped(&file, offset, 4))));
            assert_eq!(storage(back_up(&machine).unwrap_err()).path(), path, "offset {offset}");
            assert_eq!(machine.disk().names("copies"), [""; 0]);
        }
    }
}

#[test]
fn a_backup_goes_only_to_a_new_or_empty_folder_outside_the_store() {
    let machine = Simulated::on(small_store(1).with_file("notes.txt", Some(b"mine".to_vec())));
    back_up(&machine).unwrap();
    let start = machine.clock();
    let store = Store::open_on(machine.vfs(), STORE).unwrap();
    for to in [STORE, "store/copy", "notes.txt", ".", COPY] {
        assert_eq!(storage(store.backup(to).unwrap_err()).kind(), StorageErrorKind::WrongKind, "{to}");
    }
    assert!(machine.log()[start..].iter().all(|done| done.call.only_reads()));
}
