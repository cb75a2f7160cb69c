//! Three stores and their folders, changed and merged at random. They must come to agree, with every note there once.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use okonomi::comments::CommentSearch;
use okonomi::games::{GameEntry, Sort};
use okonomi::{Filter, Import};
use proptest::prelude::{Strategy, any, prop};

use super::against_model::seeded_runner;
use super::computers::{Computer, game};
use crate::common::Rng;

const GAMES: usize = 6;
const FILES: [&str; 4] = ["a.sgf", "b.sgf", "old/a.sgf", "c.sgf"];
const NAMES: [&str; 4] = ["Ada", "Bo", "Cy", "Dee"];

/// One version of a game.
#[derive(Clone)]
struct Version {
    number: usize,
    result: &'static str,
    words: usize,
    moves: usize,
}

impl Version {
    fn text(&self) -> String {
        game(self.number, &format!("RE[{}]C[Take {}.]", self.result, self.words), self.moves)
    }
}

struct World {
    computers: [Computer; 3],
    folders: [BTreeMap<&'static str, Vec<Version>>; 3],
    /// The game of each note so far, by the number that its text starts with.
    notes: Vec<usize>,
    /// The notes that somebody has deleted, and the games that somebody has removed with theirs.
    deleted: BTreeSet<usize>,
    removed: BTreeSet<usize>,
    conflicts: usize,
    log: Vec<String>,
}

fn number_of(entry: &GameEntry) -> usize {
    entry.info.white.as_ref().unwrap()["Guest ".len()..].parse().unwrap()
}

fn note_number(line: &str) -> usize {
    line.split([' ', ':']).next().unwrap().parse().unwrap()
}

impl World {
    fn step(&mut self, rng: &mut Rng) {
        let at = rng.below(3);
        let other = (at + 1 + rng.below(2)) % 3;
        let did = match rng.below(20) {
            0..6 => self.change_folder(at, other, rng),
            6..9 => self.import(at, rng),
            9..14 => self.correct(at, rng).unwrap_or_default(),
            14..17 => {
                let report = self.computers[at].merge(&self.computers[other]);
                self.conflicts += report.conflicts.len();
                format!("merge {other}")
            }
            17 => {
                self.exchange(at, other);
                format!("exchange with {other}")
            }
            18 => format!("compact {:?}", self.computers[at].writer.compact()),
            _ => format!("commit {}", self.computers[at].commits()),
        };
        self.log.push(format!("{at}: {did}"));
        let notes = self.computers[at].notes();
        let numbers: BTreeSet<_> = notes.iter().map(|line| note_number(line)).collect();
        assert_eq!(numbers.len(), notes.len(), "a note has doubled: {notes:?} after {:#?}", self.log);
    }

    /// Games come, change, go and move, files are cut off, and one computer's file is copied to another.
    fn change_folder(&mut self, at: usize, other: usize, rng: &mut Rng) -> String {
        let name = rng.pick(&FILES);
        let theirs = self.folders[other].get(name).cloned();
        let files = &mut self.folders[at];
        let mut games = files.remove(name).unwrap_or_default();
        let place = rng.below(games.len() + 1);
        let mut cut = None;
        match (rng.below(11), games.get_mut(place)) {
            (0, _) => games.clear(),
            (1, _) => drop(files.insert(rng.pick(&FILES), std::mem::take(&mut games))),
            (2, _) => games = theirs.unwrap_or(games),
            (3, Some(_)) => files.entry(rng.pick(&FILES)).or_default().push(games.remove(place)),
            (4, Some(game)) => game.words += 1,
            (5, Some(game)) => game.result = rng.pick(&["B+R", "W+R", "B+1.5"]),
            (6, Some(game)) => game.moves += 3,
            (7, Some(_)) => cut = Some(rng.below(100)),
            _ => {
                games.insert(place, Version { number: rng.below(GAMES), result: "B+R", words: 0, moves: 110 })
            }
        }
        files.entry(name).or_default().extend(games);
        files.retain(|_, games| !games.is_empty());
        let computer = &self.computers[at];
        for file in FILES {
            let mut text: String = files.get(file).into_iter().flatten().map(Version::text).collect();
            text.truncate(text.len() - cut.filter(|_| file == name).unwrap_or(0));
            computer.write(file, &text);
            if text.is_empty() {
                computer.delete(file);
            }
        }
        let shown = |version: &Version| {
            format!("{}/{}/{}/{}", version.number, version.result, version.words, version.moves)
        };
        let files = files.iter().map(|(name, games)| (name, Vec::from_iter(games.iter().map(shown))));
        format!("{:?}, with {cut:?} cut off {name}", Vec::from_iter(files))
    }

    fn import(&self, at: usize, rng: &mut Rng) -> String {
        let computer = &self.computers[at];
        let before = computer.notes().len();
        let way = rng.pick(&["import", "replace", "sync", "sync", "restore"]);
        let import = Import::new().replace(way == "replace").sync(way == "sync").restore(way == "restore");
        computer.import_with("", import.allow_empty(true));
        assert_eq!(computer.notes().len(), before, "an import has lost a note after {:#?}", self.log);
        format!("{way} {:?}", computer.games())
    }

    fn correct(&mut self, at: usize, rng: &mut Rng) -> Option<String> {
        let computer = &self.computers[at];
        let store = computer.store();
        let records: Vec<_> =
            store.games(&Filter::new().records(true), Sort::Id).map(Result::unwrap).collect();
        let record = records.get(rng.below(records.len().max(1)))?;
        let search = CommentSearch::new().added_only(true);
        let notes: Vec<_> = store.find_comments(&search).map(|found| found.unwrap().comment).collect();
        let note = notes.get(rng.below(notes.len() + 1));
        let note = note.map(|note| (note.id.unwrap(), note_number(note.body.text().unwrap())));
        let kind = rng.below(14);
        match (kind, note) {
            (0 | 1, Some((id, number))) => {
                computer.writer.edit_comment(id, format!("{number}:{}", rng.below(1000)), None).unwrap();
            }
            (2, Some((id, number))) => {
                computer.writer.delete_comment(id).unwrap();
                self.deleted.insert(number);
            }
            (3, _) => computer.edit(record.id, "RE", rng.pick(&["W+1.5", "W+2.5", "0"])),
            (4, _) => computer.edit(record.id, "EV", rng.pick(&["Cup", "League"])),
            (5, _) => drop(computer.writer.alias(rng.pick(&NAMES), &[rng.pick(&NAMES)]).unwrap()),
            (6, _) => drop(computer.writer.unalias(rng.pick(&NAMES)).unwrap()),
            (7, _) => {
                computer.writer.remove(record.id).unwrap();
                self.removed.insert(number_of(record));
            }
            (8, _) => drop(computer.writer.split(record.id).unwrap()),
            (9, _) => {
                let its_records = records.iter().filter(|other| number_of(other) == number_of(record));
                let ids: Vec<_> = its_records.chain([record]).map(|other| other.id).collect();
                computer.writer.join(&ids).unwrap();
            }
            _ => {
                computer.comment(record.id, 5 + rng.below(20) as u64, &self.notes.len().to_string());
                self.notes.push(number_of(record));
            }
        }
        Some(format!(
            "correction {kind} of {} or {note:?}: {:?} {:?}",
            record.id,
            computer.games(),
            computer.notes()
        ))
    }

    /// All that must agree. The notes of a game that has been removed may linger where that game had only left its file.
    fn view(&self, at: usize) -> [Vec<String>; 3] {
        let computer = &self.computers[at];
        let mut notes = computer.notes();
        notes.retain(|line| !self.removed.contains(&self.notes[note_number(line)]));
        [computer.games(), notes, computer.aliases()]
    }

    /// Each merges the other and takes its removals, until nothing is left to remove.
    fn exchange(&mut self, one: usize, other: usize) {
        let pairs = [[one, other], [other, one]].map(|pair| pair.map(|at| &self.computers[at]));
        let merge = |[to, from]: [&Computer; 2]| to.merge(from).removals as usize + to.merge_removals(from);
        while pairs.map(merge) != [0; 2] {}
        assert_eq!(self.view(one), self.view(other), "{one} and {other} after {:#?}", self.log);
        let before = pairs[0].map(Computer::commits);
        let _ = pairs.map(merge);
        assert_eq!(
            pairs[0].map(Computer::commits),
            before,
            "a repeat of {one} and {other} after {:#?}",
            self.log
        );
    }
}

fn run(steps: &[u64]) -> World {
    let (folders, notes, deleted, removed, conflicts, log) = Default::default();
    let mut world = World {
        computers: [(); 3].map(|()| Computer::new()),
        folders,
        notes,
        deleted,
        removed,
        conflicts,
        log,
    };
    steps.iter().for_each(|&seed| world.step(&mut Rng::new(seed)));
    for (one, other) in [(0, 1), (1, 2), (0, 2), (0, 1), (1, 2)] {
        world.log.push(format!("{one}: exchange with {other}"));
        world.exchange(one, other);
    }
    assert_eq!(world.view(0), world.view(2), "{:#?}", world.log);
    let present: BTreeSet<_> = world.view(0)[1].iter().map(|line| note_number(line)).collect();
    for (number, game) in world.notes.iter().enumerate() {
        let may_be_gone = world.deleted.contains(&number) || world.removed.contains(game);
        assert!(may_be_gone || present.contains(&number), "note {number} is lost after {:#?}", world.log);
    }
    for computer in &world.computers {
        computer.commits();
        assert!(
            okonomi::Store::open(computer.home.path().join("store")).unwrap().verify().unwrap().is_sound()
        );
    }
    world
}

#[test]
#[ignore = "long"]
fn three_stores_agree_in_the_end_and_no_note_is_lost_or_doubled() {
    let totals = Cell::new([0; 3]);
    let steps = prop::collection::vec(any::<u64>().no_shrink(), 0..160);
    let outcome = seeded_runner(3, 300).run(&steps, |steps| {
        let world = run(&steps);
        let counts = [world.notes.len(), world.conflicts, world.removed.len()];
        totals.set([0, 1, 2].map(|at| totals.get()[at] + counts[at]));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(totals.get().iter().all(|&total| total > 0), "{totals:?}");
}
