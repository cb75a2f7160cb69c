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
/// With this many evaluations that cannot be committed, the work waits for the other writer.
const MAX_WAITING: usize = 100_000;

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

/// A position's game, and the number of moves before it.
pub(super) type Place = (Option<GameId>, u32);

/// What has been found, on its way into a store.
pub(super) struct Ledger {
    pub store: Store,
    pub report: AnalysisReport,
    pub waiting: Vec<(Board, Evaluation)>,
    refused: BTreeMap<(Option<GameId>, String), Vec<u32>>,
    last_try: Instant,
}

impl Ledger {
    /// Runs some work, and commits what it has found even if it fails.
    pub fn keep(store: &Store, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<AnalysisReport> {
        let (report, waiting, refused) = Default::default();
        let mut ledger = Self { store: store.refresh()?, report, waiting, refused, last_try: Instant::now() };
        let outcome = work(&mut ledger);
        outcome.and(ledger.commit_down_to(0))?;
        let refusals = ledger.refused.into_iter().map(|((game, cause), mut moves)| {
            moves.sort_unstable();
            Refusal { game, moves, cause }
        });
        Ok(AnalysisReport { refused: refusals.collect(), ..ledger.report })
    }

    pub fn add(&mut self, situation: &Situation, (game, moves): Place, found: Result<Evaluation, String>) {
        match found {
            Ok(evaluation) => self.waiting.push((situation.position.board, evaluation)),
            Err(cause) => self.refused.entry((game, cause)).or_default().push(moves),
        }
    }

    pub fn commit_if_due(&mut self) -> Result<()> {
        let is_due = self.last_try.elapsed() >= COMMIT_EVERY || self.waiting.len() > MAX_WAITING;
        if is_due { self.commit_down_to(MAX_WAITING) } else { Ok(()) }
    }

    /// Commits, unless another writer has the lock and at most this many evaluations wait.
    fn commit_down_to(&mut self, most: usize) -> Result<()> {
        self.last_try = Instant::now();
        // The switch that stops the work must not stop the saving of it.
        while let Err(error) = Cancel::new().during(|| self.commit()) {
            match error {
                Error::Storage(fault) if fault.kind() == StorageErrorKind::Locked => {}
                error => return Err(error),
            }
            if self.waiting.len() <= most {
                break;
            }
            require_wanted()?;
            thread::sleep(MOMENT);
        }
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let writer = Writer::open(&self.store.0.folder, Options::new().create(false))?;
        for (board, evaluation) in self.waiting.drain(..) {
            let is_new = writer.put_evaluation(&board, &evaluation)?;
            *if is_new { &mut self.report.analysed } else { &mut self.report.known } += 1;
        }
        writer.commit()?;
        self.store = self.store.refresh()?;
        Ok(())
    }
}
