//! Copies that were made file by file while the store was being written.

use std::path::PathBuf;

use okonomi::games::Sort;
use okonomi::store::{Lost, StorageErrorKind};
use okonomi::{Filter, Game, Options, Store, Writer, salvage};

use super::fixture::{STORE, files, numbered_position, storage};
use crate::common::random_games;
use crate::simulated::{Disk, Simulated};

type Files = Vec<(PathBuf, Vec<u8>)>;

/// The games of a store that gains some with each commit, and a value for each, and its files after each: segments, then the manifest.
fn history() -> (Vec<Game>, Vec<(usize, Files)>) {
    let machine = Simulated::default();
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    let games = random_games(13, 90);
    let mut commits = Vec::new();
    let mut count = 0;
    for more in [60, 3, 3, 1, 8, 15] {
        for (number, game) in games.iter().enumerate().skip(count).take(more) {
            writer.add(game).unwrap();
            writer.put(&numbered_position(number), &[0; 100]).unwrap();
        }
        count += more;
        if count == games.len() { writer.compact() } else { writer.commit() }.unwrap();
        commits.push((count, files(&machine.disk())));
    }
    (games, commits)
}

fn disk_with(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Disk {
    let machine = Simulated::default();
    machine.vfs().create_folder(STORE.as_ref()).unwrap();
    files.into_iter().fold(machine.disk(), |disk, (path, bytes)| disk.with_file(path, Some(bytes)))
}

/// A writer must refuse the copy and delete nothing. Gives the games that salvage saves, the number of values,
/// and what is lost.
fn refused_and_salvaged(disk: &Disk) -> (Vec<Game>, usize, Vec<Lost>) {
    let machine = Simulated::on(disk.clone());
    let options = Options::new().vfs(machine.vfs());
    assert_eq!(storage(Writer::open(STORE, options.clone()).unwrap_err()).kind(), StorageErrorKind::Damaged);
    assert_eq!(files(&machine.disk()), files(disk));
    let report = salvage(STORE, "saved", options).unwrap();
    let saved = Store::open_on(machine.vfs(), "saved").unwrap();
    let games = saved.games(&Filter::new(), Sort::Id).map(|entry| saved.game(entry.unwrap().id).unwrap());
    (games.collect(), saved.explored().count(), report.losses.into_iter().map(|loss| loss.what).collect())
}

#[test]
fn segments_of_one_commit_under_the_manifest_of_another_are_all_salvaged() {
    let (games, commits) = history();
    let mut torn = 0;
    for (count, segments) in &commits {
        for (_, listed) in &commits {
            let disk = disk_with(segments.iter().chain(listed.last()).cloned());
            if Store::open_on(Simulated::on(disk.clone()).vfs(), STORE).is_ok() {
                continue;
            }
            let (saved, values, lost) = refused_and_salvaged(&disk);
            assert_eq!(values, *count);
            assert!(saved == games[..*count], "{} of {count}: {lost:?}", saved.len());
            assert!(lost.contains(&Lost::Segment) || lost.contains(&Lost::Values));
            torn += 1;
        }
    }
    assert!(torn >= 20, "{torn}");
}

#[test]
fn old_segments_are_kept_beside_a_combined_one_that_was_copied_in_part() {
    let (games, commits) = history();
    let [.., (count, old), (_, new)] = &commits[..] else { unreachable!() };
    let [(path, combined), values, manifest] = &new[..] else { panic!("not compacted") };
    let with_combined = |bytes: Vec<u8>| {
        disk_with(old.iter().cloned().chain([(path.clone(), bytes), values.clone(), manifest.clone()]))
    };

    let (saved, _, lost) = refused_and_salvaged(&with_combined(combined[..combined.len() / 2].to_vec()));
    assert!(saved == games[..*count] && lost.contains(&Lost::Manifest), "{lost:?}");

    // A download may reserve the whole file, and fill it in any order.
    let mut holed = combined.clone();
    holed[8192..12_288].fill(0);
    refused_and_salvaged(&with_combined(holed));
}

#[test]
fn a_combined_segment_with_a_hole_gives_way_to_its_parts() {
    let machine = Simulated::default();
    let writer = Writer::open(STORE, Options::new().vfs(machine.vfs())).unwrap();
    let games = random_games(13, 60);
    for game in &games {
        writer.add(game).unwrap();
    }
    writer.remove(okonomi::GameId(0)).unwrap();
    writer.commit().unwrap();
    let parts = files(&machine.disk());
    writer.compact().unwrap();
    let mut compacted = files(&machine.disk());
    let combined = &mut compacted[0].1;
    let hole = 4096..combined.len() - 8192;
    combined[hole].fill(0);
    let (saved, _, lost) = refused_and_salvaged(&disk_with(parts.into_iter().chain(compacted)));
    assert!(saved == games[1..] && lost == [Lost::Manifest], "{lost:?}");
}
