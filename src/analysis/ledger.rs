//! Committing evaluations as they come, and keeping the report.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::process::MOMENT;
use super::{Evaluation, Situation};
use crate::engine::{StorageErrorKind, require_wanted};
use crate::go::Board;
use crate::store::{Cancel, Error, GameId, Options, Result, Store, Writer};

const COMMIT_EVERY: Duration = Duration::from_secs(2);

/// What an analysis has done.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AnalysisReport {
    /// The positions that it came to. For an engine, one that several games share counts once.
    pub positions: u64,
    /// Those that it has got an evaluation for.
    pub analysed: u64,
    /// Those that the store had one for, with as many visits.
    pub known: u64,
    /// The others, by game and cause.
    pub refused: Vec<Refusal>,
}

/// Positions that could not be analysed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// Their game, if they are of one.
    pub game: Option<GameId>,
    /// The number of moves before each, in order.
    pub moves: Vec<u32>,
    /// What the engine said, or what is wrong with the record.
    pub cause: String,
}

/// How an analysis is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// This many positions have been analysed, and at most so many are left.
    Analysed(u64, u64),
    /// It has begun to wait for another writer, which has the store's lock.
    Waiting,
}

/// A position's game, and the number of moves before it.
pub(super) type Place = (Option<GameId>, u32);

/// What has been found, on its way into a store.
pub(super) struct Ledger<'a> {
    pub store: Store,
    pub report: AnalysisReport,
    /// How many of the evaluations were no better than those in the store.
    pub outranked: u64,
    pub observe: &'a mut dyn FnMut(Progress),
    waiting: Vec<(Board, Evaluation)>,
    refused: BTreeMap<(Option<GameId>, String), Vec<u32>>,
    committed: Instant,
}

impl<'a> Ledger<'a> {
    /// Runs some work, and commits what it has found even if it fails.
    pub fn keep(
        store: &Store,
        observe: &'a mut dyn FnMut(Progress),
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<AnalysisReport> {
        let (report, outranked, waiting, refused) = Default::default();
        let store = store.refresh()?;
        let mut ledger =
            Self { store, report, outranked, observe, waiting, refused, committed: Instant::now() };
        let outcome = work(&mut ledger);
        outcome.and(ledger.commit())?;
        let refusals = ledger.refused.into_iter().map(|((game, cause), mut moves)| {
            moves.sort_unstable();
            Refusal { game, moves, cause }
        });
        Ok(AnalysisReport { refused: refusals.collect(), ..ledger.report })
    }

    pub fn add(&mut self, situation: &Situation, (game, moves): Place, found: Result<Evaluation, String>) {
        self.report.analysed += u64::from(found.is_ok());
        match found {
            Ok(evaluation) => self.waiting.push((situation.position.board, evaluation)),
            Err(cause) => self.refused.entry((game, cause)).or_default().push(moves),
        }
    }

    /// Says whether it has committed.
    pub fn commit_if_due(&mut self) -> Result<bool> {
        let is_due = !self.waiting.is_empty() && self.committed.elapsed() >= COMMIT_EVERY;
        if is_due { self.commit().map(|()| true) } else { Ok(false) }
    }

    /// While another writer has the lock the work stands still, so that it does not pile up what a stop would lose.
    pub fn commit(&mut self) -> Result<()> {
        let mut is_told = false;
        while !self.waiting.is_empty() {
            // The switch that stops the work must not stop the saving of it.
            match Cancel::new().during(|| self.write()) {
                Err(Error::Storage(fault)) if fault.kind() == StorageErrorKind::Locked => require_wanted()?,
                outcome => return outcome,
            }
            if !is_told {
                (self.observe)(Progress::Waiting);
                is_told = true;
            }
            thread::sleep(MOMENT);
        }
        Ok(())
    }

    fn write(&mut self) -> Result<()> {
        let writer = Writer::open(&self.store.0.folder, Options::new().create(false))?;
        for (board, evaluation) in self.waiting.drain(..) {
            self.outranked += u64::from(!writer.put_evaluation(&board, &evaluation)?);
        }
        writer.commit()?;
        self.committed = Instant::now();
        self.store = self.store.refresh()?;
        Ok(())
    }
}
