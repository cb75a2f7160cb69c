//! Appending replayed games, and keeping the report.

use std::collections::HashMap;

use super::names::FileName;
use super::recorder::Recorder;
use super::request::{Observer, Rules};
use super::{ImportEvent, ImportReport, Problem};
use crate::sgf::WarningKind;
use crate::store::State;
use crate::store::build::Prepared;
use crate::store::{GameId, Result, Skip};

/// The most warnings of one kind, and the most rejections, that a report lists.
const MAX_LISTED: u64 = 1000;

pub(super) struct Appender<'a> {
    pub state: &'a mut State,
    pub rules: &'a Rules,
    pub observer: Observer<'a>,
    pub report: ImportReport,
    pub recorder: Recorder,
    /// The id of the first record that the import adds.
    pub first_new: GameId,
    /// The new versions of linked records.
    pub successors: Vec<Successor>,
    /// How many warnings of each kind there have been.
    warnings: HashMap<Option<WarningKind>, u64>,
}

/// A new record with the others of the game that its old version was in, and the splits of that game.
pub(super) struct Successor {
    pub records: Vec<GameId>,
    pub splits: Vec<u64>,
}

impl<'a> Appender<'a> {
    pub fn new(state: &'a mut State, rules: &'a Rules, observer: Observer<'a>, recorder: Recorder) -> Self {
        Self {
            first_new: state.next_game(),
            state,
            rules,
            observer,
            report: ImportReport::default(),
            recorder,
            successors: Vec::new(),
            warnings: HashMap::new(),
        }
    }

    pub fn add(&mut self, file: &FileName, index: u32, game: &Prepared) -> Result<GameId> {
        let (id, _) = self.state.add(game, file.origin(index, self.rules.source.as_deref()))?;
        self.recorder.own(file);
        self.report.games += 1;
        self.report.nodes += u64::from(game.node_count());
        Ok(id)
    }

    /// Leaves out the game in a place of a file, for the sake of a stored one.
    pub fn skip(&mut self, file: &FileName, index: u32, stored: GameId) -> Result<()> {
        self.report.duplicates += 1;
        // A sync finds a file's own games itself, and may have moved this one to another file.
        if !self.rules.sync && self.recorder.was_in(file, index, stored)? {
            self.recorder.own(file);
        } else {
            self.recorder.borrow(file, index, stored);
        }
        Ok(())
    }

    /// The stored game for whose sake this one is to be left out, if there is one.
    pub fn duplicate_of(&mut self, game: &Prepared) -> Result<Option<GameId>> {
        self.state.duplicate_of(game, self.rules.skip)
    }

    /// Gives the game that now stands for this one.
    pub fn add_unless_duplicate(&mut self, file: &FileName, index: u32, game: &Prepared) -> Result<GameId> {
        match self.duplicate_of(game)? {
            Some(stored) => self.skip(file, index, stored).map(|()| stored),
            None => self.add(file, index, game),
        }
    }

    /// Links the records that have been added.
    pub fn link(&mut self) -> Result<()> {
        if self.rules.skip != Skip::None {
            self.report.copies = self.state.link_new(self.first_new, &self.rules.cancel, |plan| {
                self.successors
                    .iter()
                    .try_for_each(|successor| plan.bind(&successor.records, &successor.splits))
            })?;
        }
        Ok(())
    }

    pub fn tell(&mut self, problem: Problem) {
        (self.observer)(ImportEvent::Problem(&problem));
        self.report.warnings += u64::from(!problem.rejected);
        let count = if problem.rejected {
            &mut self.report.rejected
        } else {
            self.warnings.entry(problem.kind).or_default()
        };
        *count += 1;
        if *count <= MAX_LISTED {
            self.report.problems.push(problem);
        }
    }
}
