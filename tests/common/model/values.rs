//! Explored positions in the model, and the operations on them.

use std::collections::{BTreeMap, BTreeSet};

use okonomi::go::{Point, Symmetry};
use okonomi::values::Explored;
use okonomi::{Color, Context, Position, Size, Store, Value};

use super::contents::Contents;
use super::run::Run;
use crate::common::{NaiveBoard, Rng, turn};

/// A position in a context.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    pub board: NaiveBoard,
    to_play: Color,
    bytes: Vec<u8>,
    banned: BTreeSet<Point>,
}

impl Subject {
    fn of(explored: &Explored<'_>) -> Self {
        Self {
            board: NaiveBoard::of(&explored.position.board),
            to_play: explored.position.to_play,
            bytes: explored.context.bytes().to_vec(),
            banned: explored.context.banned().iter().collect(),
        }
    }

    fn position(&self) -> Position {
        Position { board: self.board.to_board(), to_play: self.to_play }
    }

    fn context(&self) -> Context<'_> {
        Context::new(&self.bytes).banning(self.banned.iter().copied())
    }

    fn is_plain(&self) -> bool {
        self.bytes.is_empty() && self.banned.is_empty()
    }

    fn turned(&self, symmetry: Symmetry) -> Self {
        let banned = self.banned.iter().map(|&point| turn(point, symmetry, self.board.size)).collect();
        Self { board: self.board.turned(symmetry), banned, ..self.clone() }
    }

    /// The same for every turned form.
    fn least(&self) -> Self {
        self.board.size.symmetries().iter().map(|&symmetry| self.turned(symmetry)).min().unwrap()
    }
}

/// By the least form of a subject: the subject as it was last put, and its value.
#[derive(Clone, Debug, Default)]
pub struct Values(pub BTreeMap<Subject, (Subject, Vec<u8>)>);

impl Values {
    fn put(&mut self, subject: &Subject, value: &[u8]) {
        self.0.insert(subject.least(), (subject.clone(), value.to_vec()));
    }

    fn get(&self, subject: &Subject) -> Option<(Vec<u8>, Symmetry)> {
        let (put, value) = self.0.get(&subject.least())?;
        let symmetries = subject.board.size.symmetries();
        Some((value.clone(), *symmetries.iter().find(|&&symmetry| put.turned(symmetry) == *subject).unwrap()))
    }

    /// Takes those of another store that are of the sizes wanted. Counts the new ones, conflicts and those left out.
    pub fn merge(&mut self, other: &Self, clash: Clash, is_wanted: impl Fn(Size) -> bool) -> [u64; 3] {
        let mut counts = [0; 3];
        for (subject, theirs) in other.0.values() {
            match self.get(subject) {
                _ if !is_wanted(subject.board.size) => counts[2] += 1,
                None => {
                    counts[0] += 1;
                    self.put(subject, theirs);
                }
                Some((ours, symmetry)) => {
                    counts[1] += u64::from(ours != *theirs);
                    match clash {
                        Clash::Keep => {}
                        Clash::Replace => self.put(subject, theirs),
                        Clash::Combine => self.put(subject, &combine(theirs, &ours, symmetry)),
                    }
                }
            }
        }
        counts
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clash {
    Keep,
    Replace,
    Combine,
}

/// Shows which value was whose, and how ours was turned.
pub fn combine(theirs: &[u8], ours: &[u8], symmetry: Symmetry) -> Vec<u8> {
    [&theirs[..theirs.len().min(3)], &[symmetry.number()], &ours[..ours.len().min(5)]].concat()
}

fn plain(value: Option<Value<'_>>) -> Option<(Vec<u8>, Symmetry)> {
    value.map(|value| (value.bytes.to_vec(), value.symmetry))
}

impl Contents {
    /// One that has a value, one that differs from such in one way, or any other.
    fn random_subject(&self, rng: &mut Rng, sizes: &[Size]) -> Subject {
        let known = self.values.0.keys().nth(rng.below(2 * self.values.0.len() + 1));
        let mut subject = known.cloned().unwrap_or_else(|| Subject {
            board: self.random_board(rng, sizes),
            to_play: rng.pick(&[Color::Black, Color::White]),
            bytes: Vec::new(),
            banned: BTreeSet::new(),
        });
        let size = subject.board.size;
        let point = size.points().nth(rng.below(size.area())).unwrap();
        match rng.below(10) {
            0 => subject.to_play = subject.to_play.opponent(),
            1 | 2 => subject.bytes = vec![rng.below(2) as u8; rng.pick(&[0, 1, 2, Context::MAX_BYTES])],
            3 => drop(subject.banned.insert(point)),
            4 => subject.banned = BTreeSet::from([point]),
            _ => {}
        }
        subject.turned(rng.pick(size.symmetries()))
    }

    pub fn check_values(&self, store: &Store, rng: &mut Rng, sizes: &[Size]) {
        let mut expected: Vec<_> = self.values.0.values().cloned().collect();
        expected.sort();
        let found = store.explored().map(Result::unwrap);
        let mut found: Vec<_> =
            found.map(|explored| (Subject::of(&explored), explored.value.to_vec())).collect();
        found.sort();
        assert_eq!(found, expected);
        assert_eq!(store.explored_count().unwrap(), expected.len() as u64);

        let mut subjects: Vec<_> = (0..16).map(|_| self.random_subject(rng, sizes)).collect();
        subjects.extend(expected.iter().map(|(it, _)| it.turned(rng.pick(it.board.size.symmetries()))));
        for subject in subjects {
            let found = plain(store.get_in(&subject.position(), &subject.context()).unwrap());
            assert_eq!(found, self.values.get(&subject), "{subject:?}");
            let position = subject.position();
            let all = store.get_all(&position).unwrap();
            let is_here = |it: &Subject| {
                it.to_play == subject.to_play
                    && it.board.size.symmetries().iter().any(|&by| it.board.turned(by) == subject.board)
            };
            assert_eq!(all.len(), expected.iter().filter(|(it, _)| is_here(it)).count(), "{subject:?}");
            for (context, value) in all {
                assert_eq!(store.get_in(&position, &context).unwrap(), Some(value));
            }
            assert!(!subject.is_plain() || plain(store.get(&subject.position()).unwrap()) == found);
        }
    }
}

impl Run {
    /// A subject, and its value as both the writer and the model have it.
    fn read_some(&self, rng: &mut Rng) -> (Subject, Option<(Vec<u8>, Symmetry)>) {
        let subject = self.working.0.random_subject(rng, &self.setting.shape.sizes);
        let value = self.working.0.values.get(&subject);
        assert_eq!(plain(self.writer().get_in(&subject.position(), &subject.context()).unwrap()), value);
        (subject, value)
    }

    pub(super) fn put(&mut self, rng: &mut Rng) {
        let (subject, _) = self.read_some(rng);
        let len = rng.pick(&[0, 4, 4, 300]);
        let value = rng.fork().bytes(len);
        if subject.is_plain() {
            self.writer().put(&subject.position(), &value).unwrap();
        } else {
            self.writer().put_in(&subject.position(), &subject.context(), &value).unwrap();
        }
        self.working.0.values.put(&subject, &value);
    }

    pub(super) fn update(&mut self, rng: &mut Rng) {
        let (subject, old) = self.read_some(rng);
        let new = Some(rng.fork().bytes(4)).filter(|_| !rng.one_in(3));
        let change = |seen: Option<Value<'_>>| {
            assert_eq!(plain(seen), old);
            self.read_some(rng);
            new.as_ref()
        };
        self.writer().update_in(&subject.position(), &subject.context(), change).unwrap();
        new.inspect(|value| self.working.0.values.put(&subject, value));
    }

    pub(super) fn delete(&mut self, rng: &mut Rng) {
        let (subject, old) = self.read_some(rng);
        assert_eq!(self.writer().delete_in(&subject.position(), &subject.context()).unwrap(), old.is_some());
        self.working.0.values.0.remove(&subject.least());
        self.reached.deleted_values += u64::from(old.is_some());
    }

    pub(super) fn retain(&mut self, rng: &mut Rng) {
        let unwanted = rng.below(4);
        let keeps = |subject: &Subject, value: &[u8]| match unwanted {
            0 => subject.is_plain(),
            1 => value.first().is_some_and(|byte| byte % 3 > 0),
            2 => subject.to_play == Color::Black,
            _ => false,
        };
        let deleted = self.writer().retain(|seen| keeps(&Subject::of(seen), seen.value)).unwrap();
        let values = &mut self.working.0.values.0;
        let before = values.len();
        values.retain(|_, (subject, value)| keeps(subject, value));
        assert_eq!(deleted as usize, before - values.len());
    }
}
