//! Appending replayed games in order, and keeping the report.

use super::parse::Item;
use super::replace::Replacing;
use super::request::{Observer, Rules};
use super::{ImportEvent, ImportReport, Problem};
use crate::store::write::state::State;
use crate::store::{Origin, Result};

/// The most warnings, and the most rejections, that a report lists.
const MAX_LISTED: u64 = 1000;

pub(super) struct Sink<'a> {
    state: &'a mut State,
    rules: &'a Rules,
    observer: Observer<'a>,
    replacing: Option<Replacing>,
    report: ImportReport,
}

impl<'a> Sink<'a> {
    pub fn new(state: &'a mut State, rules: &'a Rules, observer: Observer<'a>) -> Result<Self> {
        let replacing = rules.replace.then(|| Replacing::new(state, rules)).transpose()?;
        Ok(Self { state, rules, observer, replacing, report: ImportReport::default() })
    }

    pub fn take(&mut self, item: Item) -> Result<()> {
        match item {
            Item::Listed { found, passed_over } => {
                self.report.passed_over += passed_over;
                (self.observer)(ImportEvent::Found(found));
            }
            Item::Game { file, index, game, warnings } => {
                let is_duplicate = match &mut self.replacing {
                    Some(replacing) => replacing.is_duplicate(self.state, &file.label, index, &game)?,
                    None => self.state.duplicate_of(&game, self.rules.skip, |_| true)?.is_some(),
                };
                if is_duplicate {
                    self.report.duplicates += 1;
                } else {
                    self.state.add(
                        &game,
                        Origin { file: Some(&file.label), index, source: self.rules.source.as_deref() },
                    )?;
                    self.report.games += 1;
                    self.report.nodes += u64::from(game.node_count());
                }
                warnings.into_iter().for_each(|warning| self.tell(warning));
            }
            Item::Rejected { file, index, problem } => {
                if let Some(replacing) = &mut self.replacing {
                    replacing.spare(&file.label, index)?;
                }
                self.tell(problem);
            }
            Item::EndOfFile => {
                if let Some(replacing) = &mut self.replacing {
                    replacing.end_file();
                }
                self.report.files += 1;
                (self.observer)(ImportEvent::Progress(&self.report));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<ImportReport> {
        let Some(mut replacing) = self.replacing.take() else { return Ok(self.report) };
        for (path, games) in replacing.spare_namesakes() {
            let ids = games.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
            let cause = format!(
                "several files were stored under this name, so these games are not replaced: {ids}; remove any \
                 that are outdated"
            );
            self.tell(Problem { path, line: None, cause, rejected: false });
        }
        replacing.finish(self.state, |game| {
            self.report.replaced += 1;
            (self.observer)(ImportEvent::Replaced(game));
        })?;
        Ok(self.report)
    }

    fn tell(&mut self, problem: Problem) {
        (self.observer)(ImportEvent::Problem(&problem));
        let count = if problem.rejected { &mut self.report.rejected } else { &mut self.report.warnings };
        *count += 1;
        if *count <= MAX_LISTED {
            self.report.problems.push(problem);
        }
    }
}
