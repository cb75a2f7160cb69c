//! Promise 1 when the disk fails: every operation in turn, in every way.

use std::collections::BTreeSet;

use okonomi::store::StorageErrorKind;
use okonomi::{Error, Options, Store, Writer, cards};

use super::fixture::numbered_position;
use super::workload::{Allowed, RECOVERY, Run, WORKLOAD, check_writer_opens};
use crate::common::random_games;
use crate::simulated::{Call, Cut, Disk, Fault, Operation, Simulated};

fn operations() -> Vec<Operation> {
    let mut run = Run::new(Disk::default(), Allowed::default());
    run.perform(WORKLOAD).unwrap();
    run.machine.log()
}

fn check(run: &Run, cuts: &[Cut], case: &str) {
    let disk = run.machine.disk();
    for disk in cuts.iter().map(|&cut| disk.after(cut)).chain([disk.clone()]) {
        let kept = run.allowed().check(&disk).and_then(|()| check_writer_opens(&disk));
        kept.unwrap_or_else(|error| panic!("{case}: {error}"));
    }
}

/// Runs the workload with one fault, then the next program. Says whether the fault was reported.
fn run_with(number: usize, operation: &Operation, fault: Fault) -> bool {
    let case = format!("{fault:?} at {number}, {operation:?}");
    let mut run = Run::new(Disk::default(), Allowed::default());
    run.machine.fail(number, fault);
    let outcome = run.perform(WORKLOAD);
    assert_eq!(run.machine.log()[number].call, operation.call, "the workload must not vary");
    run.machine.make_room();
    if let Err(error) = &outcome {
        match (error.downcast_ref(), error.downcast_ref()) {
            (Some(Error::Storage(error)), _) | (_, Some(cards::Error::Storage(error))) => {
                assert_eq!(error.kind(), StorageErrorKind::Io, "{case}: {error}");
            }
            _ => panic!("{case}: {error}"),
        }
        if let Some(writer) = run.writer.as_ref().filter(|_| error.is::<Error>()) {
            assert!(matches!(writer.commit(), Err(Error::WriterFailed)), "{case}");
            assert!(matches!(writer.put(&numbered_position(0), b""), Err(Error::WriterFailed)), "{case}");
        }
    }
    run.writer = None;
    check(&run, &[Cut::DropAll, Cut::OnlyChange(0), Cut::Random(number as u64)], &case);
    // Bytes that a failed sync gave up on still read back, until the power goes.
    run.perform(RECOVERY).unwrap_or_else(|error| panic!("{case}, then {error}"));
    run.writer = None;
    check(&run, &[Cut::DropAll], &case);
    outcome.is_err()
}

fn fail_each(fault: Fault, applies: fn(Call) -> bool, must_be_reported: fn(Call) -> bool) {
    let (mut calls, mut cases) = (BTreeSet::new(), 0);
    for (number, operation) in operations().iter().enumerate().filter(|(_, done)| applies(done.call)) {
        let is_reported = run_with(number, operation, fault);
        assert!(is_reported || !must_be_reported(operation.call), "{fault:?} at {operation:?} was ignored");
        assert!(!is_reported || !matches!(fault, Fault::ShortWrite | Fault::Interrupted));
        calls.insert(operation.call);
        cases += 1;
    }
    println!("{fault:?}: {cases} operations failed in turn, of the kinds {calls:?}");
}

#[test]
#[ignore = "long"]
fn an_error_in_any_operation_is_reported_and_loses_no_commit() {
    // A file that cannot be deleted waits for later.
    fail_each(Fault::Error, |_| true, |call| call != Call::Remove);
}

#[test]
#[ignore = "long"]
fn an_error_after_any_operation_has_done_its_work_loses_no_commit() {
    fail_each(Fault::LateError, |call| !call.only_reads(), |call| call != Call::Remove);
}

#[test]
#[ignore = "long"]
fn a_disk_that_fills_up_at_any_operation_loses_no_commit() {
    fail_each(Fault::DiskFull, |call| !call.only_reads() && call != Call::Remove, |_| true);
}

#[test]
#[ignore = "long"]
fn short_and_interrupted_writes_are_carried_on() {
    for fault in [Fault::ShortWrite, Fault::Interrupted] {
        fail_each(fault, |call| call == Call::Append, |_| false);
    }
}

#[test]
fn a_commit_goes_through_on_a_disk_that_has_no_room_to_combine_segments() {
    let games = random_games(1, 20);
    let add_in_two_commits = |machine: &Simulated| {
        let writer = Writer::open("store", Options::new().vfs(machine.vfs())).unwrap();
        for half in games.chunks(10) {
            for game in half {
                writer.add(game).unwrap();
            }
            writer.commit().unwrap();
        }
        let info = Store::open_on(machine.vfs(), "store").unwrap().info();
        (info.games, info.segments)
    };
    let roomy = Simulated::default();
    assert_eq!(add_in_two_commits(&roomy), (20, 1));

    let is_to_segment = |done: &Operation| done.call == Call::Append && !done.path.ends_with("manifest.tmp");
    let end_of_combining = roomy.log().iter().rposition(is_to_segment).unwrap();
    let tight = Simulated::default();
    tight.fail(end_of_combining, Fault::DiskFull);
    let machine = tight.clone();
    tight.before(end_of_combining + 1, move || machine.make_room());
    assert_eq!(add_in_two_commits(&tight), (20, 2));
    assert_eq!(tight.disk().names("store").len(), roomy.disk().names("store").len() + 1);
}
