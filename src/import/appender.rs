//! Appending replayed games, and keeping the report.

use super::request::{Observer, Rules};
use super::walk::FileName;
use super::{ImportEvent, ImportReport, Problem};
use crate::store::State;
use crate::store::build::Prepared;
use crate::store::{GameId, Origin, Result};

/// The most warnings, and the most rejections, that a report lists.
const MAX_LISTED: u64 = 1000;

pub(super) struct Appender<'a> {
    pub state: &'a mut State,
    pub rules: &'a Rules,
    pub observer: Observer<'a>,
    pub report: ImportReport,
}

impl Appender<'_> {
    pub fn add(&mut self, file: &FileName, index: u32, game: &Prepared) -> Result<GameId> {
        let origin = Origin { file: Some(&file.label), index, source: self.rules.source.as_deref() };
        let (id, _) = self.state.add(game, origin)?;
        self.report.games += 1;
        self.report.nodes += u64::from(game.node_count());
        Ok(id)
    }

    pub fn add_unless_duplicate(&mut self, file: &FileName, index: u32, game: &Prepared) -> Result<()> {
        if self.state.duplicate_of(game, self.rules.skip)?.is_some() {
            self.report.duplicates += 1;
        } else {
            self.add(file, index, game)?;
        }
        Ok(())
    }

    pub fn tell(&mut self, problem: Problem) {
        (self.observer)(ImportEvent::Problem(&problem));
        let count = if problem.rejected { &mut self.report.rejected } else { &mut self.report.warnings };
        *count += 1;
        if *count <= MAX_LISTED {
            self.report.problems.push(problem);
        }
    }
}
