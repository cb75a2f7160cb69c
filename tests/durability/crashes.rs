//! Promise 1: after a crash at any moment, the store holds the last acknowledged commit or the one under way.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::workload::{Allowed, DECK, RECOVERY, Run, STORE, Step, WORKLOAD, check_writer_opens};
use crate::simulated::{Call, Cut, Disk, Operation, SkipSync};

/// How many states kept the promise, or how the first one broke it.
type Verdict = Result<usize, String>;

/// The state after an operation.
struct Moment {
    name: String,
    disk: Disk,
    allowed: Allowed,
}

/// Runs steps, and gives the moment after each operation that changes anything, and the last.
fn moments(
    disk: Disk,
    allowed: &Allowed,
    steps: &[Step],
    skip: Option<&SkipSync>,
) -> Result<Vec<Moment>, String> {
    let mut run = Run::new(disk, allowed.clone());
    run.machine.skip_syncs(skip.cloned());
    run.machine.record();
    run.perform(steps).map_err(|error| error.to_string())?;
    let (log, history) = (run.machine.log(), run.machine.history());
    let last = log.len() - 1;
    let numbered = log.into_iter().zip(history).enumerate();
    let moments = numbered.filter(|(number, (done, _))| !done.call.only_reads() || *number == last);
    Ok(moments
        .map(|(number, (done, disk))| Moment {
            name: format!("{number}, {done:?}"),
            disk,
            allowed: run.allowed_after(number).clone(),
        })
        .collect())
}

const PLAIN_CUTS: [Cut; 5] =
    [Cut::DropAll, Cut::NamesOnly, Cut::OnlyChange(0), Cut::OnlyChange(1), Cut::KeepAll];

/// Cuts the power at each moment in each way.
fn cut_power(moments: &[Moment], plain: &[Cut], random: u64) -> Verdict {
    for (number, Moment { name, disk, allowed }) in (0..).zip(moments) {
        for cut in plain.iter().copied().chain((0..random).map(|seed| Cut::Random(number << 16 | seed))) {
            let disk = disk.after(cut);
            let kept = allowed.check(&disk).and_then(|()| check_writer_opens(&disk));
            kept.map_err(|error| format!("{cut:?} after {name}: {error}"))?;
        }
    }
    Ok(moments.len() * (plain.len() + random as usize))
}

/// Crashes at each moment as `crash` says, starts the next program, and cuts the power at each of its moments.
fn crash_twice(first: &[Moment], crash: impl Fn(&Disk, u64) -> Disk, skip: Option<&SkipSync>) -> Verdict {
    let mut states = 0;
    for (number, Moment { name, disk, allowed }) in (0..).zip(first) {
        let second = moments(crash(disk, number), allowed, RECOVERY, skip);
        let verdict = second.and_then(|second| cut_power(&second, &[Cut::OnlyChange(0)], 1));
        states += verdict.map_err(|error| format!("a crash after {name}, then {error}"))?;
    }
    Ok(states)
}

fn workload(skip: Option<&SkipSync>) -> Vec<Moment> {
    moments(Disk::default(), &Allowed::default(), WORKLOAD, skip).unwrap()
}

/// Leaves out the moments while a spill file is being written, which are all alike to the next program.
fn without_spills(mut moments: Vec<Moment>) -> Vec<Moment> {
    moments.retain(|moment| !(moment.name.contains("/000") && moment.name.contains(".tmp")));
    moments
}

#[test]
#[ignore = "long"]
fn a_power_cut_at_any_moment_leaves_a_whole_commit() {
    let moments = workload(None);
    let states = cut_power(&moments, &PLAIN_CUTS, 10_000_u64.div_ceil(moments.len() as u64) - 5).unwrap();
    println!("{states} states after a power cut, at {} moments", moments.len());
    assert!(states >= 10_000);
}

#[test]
#[ignore = "long"]
fn a_power_cut_during_recovery_from_another_leaves_a_whole_commit() {
    let crash = |disk: &Disk, seed| disk.after(Cut::Random(seed));
    let states = crash_twice(&without_spills(workload(None)), crash, None).unwrap();
    println!("{states} states after two power cuts");
}

#[test]
#[ignore = "long"]
fn a_power_cut_after_a_killed_writer_leaves_a_whole_commit() {
    let states = crash_twice(&without_spills(workload(None)), |disk, _| disk.clone(), None).unwrap();
    println!("{states} states after a kill and a power cut");
}

/// A place in the code that syncs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Site {
    ParentFolders,
    FolderOnOpening,
    Segment,
    Manifest,
    FolderBeforeRename,
    FolderAfterRename,
    Deck,
    FolderOfDeck,
}

/// Where the last operation came from, if it is a sync.
fn site(log: &[Operation]) -> Option<Site> {
    let [.., before, Operation { call, path }] = log else { return None };
    Some(match (call, before.call) {
        (Call::Sync, _) if path.ends_with("manifest.tmp") => Site::Manifest,
        (Call::Sync, _) if path.starts_with(STORE) => Site::Segment,
        (Call::Sync, _) => Site::Deck,
        (Call::SyncFolder, Call::Rename) if before.path == Path::new(DECK) => Site::FolderOfDeck,
        (Call::SyncFolder, Call::Rename) => Site::FolderAfterRename,
        (Call::SyncFolder, Call::Sync) => Site::FolderBeforeRename,
        (Call::SyncFolder, _) if path == Path::new(STORE) => Site::FolderOnOpening,
        (Call::SyncFolder, _) => Site::ParentFolders,
        _ => return None,
    })
}

#[test]
fn the_promise_breaks_without_any_one_of_the_syncs() {
    let mut run = Run::new(Disk::default(), Allowed::default());
    run.perform(WORKLOAD).unwrap();
    let log = run.machine.log();
    let sites: BTreeSet<_> = (0..=log.len()).filter_map(|end| site(&log[..end])).collect();
    assert_eq!(sites.len(), 8);
    for skipped in sites {
        let skip: SkipSync = Arc::new(move |log| site(log) == Some(skipped));
        let moments = without_spills(workload(Some(&skip)));
        let verdict = cut_power(&moments, &PLAIN_CUTS, 0)
            .and_then(|_| crash_twice(&moments, |disk, _| disk.clone(), Some(&skip)));
        println!("without {skipped:?}: {}", verdict.expect_err("this sync is not needed"));
    }
}
