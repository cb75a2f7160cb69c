//! Filling a store with evaluations, from an engine or from the records.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::katago::{Heading, query, read_reply};
use super::process::{MOMENT, Process};
use super::saved::saved;
use super::{Evaluation, Situation, main_stages, stages};
use crate::engine::{StorageErrorKind, require_wanted};
use crate::filter::Filter;
use crate::games::Sort;
use crate::go::{Board, Position};
use crate::store::{Cancel, Error, GameId, Options, Result, Store, Writer};

/// How many queries the engine has at a time, which is more than any has threads.
const WINDOW: usize = 512;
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
type Place = (Option<GameId>, u32);

/// KataGo's analysis engine, running. Dropping it ends the engine.
///
/// Its calls commit every two seconds and when they end, for whatever reason, and take the writer's lock only for that.
/// While another writer has the lock they go on, and at the end they wait for it.
#[derive(Debug)]
pub struct Analyser {
    process: Process,
    network: String,
    timeout: Duration,
    /// By id, the queries that have had no final reply.
    asked: HashMap<u64, (Situation, Place)>,
    next_id: u64,
}

impl Analyser {
    /// Starts an engine with a command such as `katago analysis -config a.cfg -model b.bin.gz`. It is given up if it shows no
    /// sign of work for `timeout`, however long a search may take.
    pub fn start(command: Command, timeout: Duration) -> Result<Self> {
        // An engine too old to name its network is known by the file of that, or else by its own.
        let model = command.get_args().skip_while(|&word| word != "-model").nth(1);
        let file = Path::new(model.unwrap_or(command.get_program())).file_name();
        let file = file.unwrap_or_default().to_string_lossy().into_owned();
        let mut process = Process::start(command)?;
        let read = |line: &str| serde_json::from_str(line).ok().filter(|it: &Heading| it.id == "models");
        let reply = process.greet(r#"{"id":"models","action":"query_models"}"#, timeout, read)?;
        let network = reply.models.into_iter().next().map_or(file, |model| model.internal_name);
        Ok(Self { process, network, timeout, asked: HashMap::new(), next_id: 0 })
    }

    /// Analyses the main lines of the games that a filter keeps, as far as the store lacks them at this many visits by this
    /// network. `progress` is told how many positions have been analysed, and at most how many are left.
    pub fn analyse_games(
        &mut self,
        store: &Store,
        filter: &Filter,
        visits: u32,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<AnalysisReport> {
        let games = || store.games(filter, Sort::Id);
        let mut unseen = games().map(|entry| Ok(u64::from(entry?.moves) + 1)).sum::<Result<u64>>()?;
        let mut seen = HashSet::new();
        self.run(store, |this, ledger| {
            for entry in games() {
                let id = entry?.id;
                for stage in main_stages(&store.game(id)?) {
                    unseen -= u64::from(stage.before.is_some() || stage.node.parent().is_none()).min(unseen);
                    let before = stage.before.map(|before| (before, stage.move_number - 1));
                    for (it, moves) in before.into_iter().chain([(stage.after, stage.move_number)]) {
                        if seen.insert(likeness(&it)) {
                            this.ask(ledger, it, (Some(id), moves), visits)?;
                        }
                    }
                    this.listen(ledger, WINDOW, &mut |done, asked| progress(done, unseen + asked))?;
                }
            }
            this.listen(ledger, 0, &mut progress)
        })
    }

    /// The same for one situation.
    pub fn analyse(&mut self, store: &Store, situation: &Situation, visits: u32) -> Result<AnalysisReport> {
        self.run(store, |this, ledger| {
            this.ask(ledger, *situation, (None, 0), visits)?;
            this.listen(ledger, 0, &mut |_, _| {})
        })
    }

    fn run(
        &mut self,
        store: &Store,
        work: impl FnOnce(&mut Self, &mut Ledger) -> Result<()>,
    ) -> Result<AnalysisReport> {
        self.asked.clear();
        Ledger::keep(store, |ledger| work(self, ledger))
    }

    fn ask(&mut self, ledger: &mut Ledger, situation: Situation, place: Place, visits: u32) -> Result<()> {
        require_wanted()?;
        ledger.report.positions += 1;
        let stored = ledger.store.evaluations_for(&situation)?;
        if stored.iter().any(|known| known.engine == self.network && known.visits >= visits) {
            ledger.report.known += 1;
            return Ok(());
        }
        // KataGo would take such stones off, and answer for another board.
        let board = situation.position.board;
        let liberties = board.liberty_counts();
        if board.stones().any(|(point, _)| liberties[board.size().index(point)] == 0) {
            ledger.add(&situation, place, Err("a group has no liberty".to_owned()));
            return Ok(());
        }
        self.next_id += 1;
        self.process.send(query(&situation, self.next_id, visits, self.timeout.as_secs_f64() / 4.0));
        self.asked.insert(self.next_id, (situation, place));
        Ok(())
    }

    /// Takes the replies that have come, and waits for more until at most this many queries are open.
    fn listen(&mut self, ledger: &mut Ledger, most: usize, progress: &mut dyn FnMut(u64, u64)) -> Result<()> {
        let mut heard = Instant::now();
        while !self.asked.is_empty() {
            let must_wait = self.asked.len() > most;
            match self.process.receive(if must_wait { MOMENT } else { Duration::ZERO })? {
                Some(line) if self.take(&line, ledger) => heard = Instant::now(),
                None if !must_wait => break,
                _ if heard.elapsed() > self.timeout => return Err(self.process.silence(self.timeout)),
                _ => {}
            }
            progress(ledger.report.analysed + ledger.waiting.len() as u64, self.asked.len() as u64);
            ledger.commit_if_due()?;
        }
        ledger.commit_if_due()
    }

    /// Says whether a line is about an open query.
    fn take(&mut self, line: &str, ledger: &mut Ledger) -> bool {
        let heading: Heading = serde_json::from_str(line).unwrap_or_default();
        let Some(id) = heading.id.parse().ok().filter(|id| self.asked.contains_key(id)) else { return false };
        if heading.is_final()
            && let Some((situation, place)) = self.asked.remove(&id)
        {
            let size = situation.position.board.size();
            let refusal = heading.error.map(|cause| {
                Err(format!("KataGo refuses {size} with komi {}: {cause:.300}", situation.komi))
            });
            ledger.add(
                &situation,
                place,
                refusal.unwrap_or_else(|| read_reply(line, &self.network, &situation)),
            );
        }
        true
    }
}

/// What symmetric situations share.
fn likeness(situation: &Situation) -> impl Hash + Eq + use<> {
    let Position { board, to_play } = situation.position;
    // A key takes no notice of a ko mark, but it does of a stone in its place.
    let mut filled = board;
    board.ko().into_iter().for_each(|ko| filled.set_cell(ko, to_play.cell()));
    (board.key(), filled.key(), to_play, situation.rules, situation.komi, situation.white_bonus())
}

impl Store {
    /// Stores the analysis that KaTrain, Lizzie and Sabaki have saved in the records of the games that a filter keeps, each
    /// under the name of its program. It commits as an [`Analyser`] does.
    pub fn take_saved_analysis(&self, filter: &Filter) -> Result<AnalysisReport> {
        Ledger::keep(self, |ledger| {
            for entry in self.games(filter, Sort::Id) {
                let entry = entry?;
                for id in [entry.id].into_iter().chain(entry.copies.into_iter().filter(|_| !filter.records)) {
                    let game = self.game(id)?;
                    let nodes = if filter.main_line { game.main_line().count() } else { usize::MAX };
                    for stage in stages(&game).take(nodes) {
                        for found in saved(stage.node, &stage.after) {
                            require_wanted()?;
                            ledger.report.positions += 1;
                            ledger.add(&stage.after, (Some(id), stage.move_number), found);
                            ledger.commit_if_due()?;
                        }
                    }
                    require_wanted()?;
                }
            }
            Ok(())
        })
    }
}

/// What has been found, on its way into a store.
struct Ledger {
    store: Store,
    report: AnalysisReport,
    waiting: Vec<(Board, Evaluation)>,
    refused: BTreeMap<(Option<GameId>, String), Vec<u32>>,
    last_try: Instant,
}

impl Ledger {
    /// Runs some work, and commits what it has found even if it fails.
    fn keep(store: &Store, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<AnalysisReport> {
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

    fn add(&mut self, situation: &Situation, (game, moves): Place, found: Result<Evaluation, String>) {
        match found {
            Ok(evaluation) => self.waiting.push((situation.position.board, evaluation)),
            Err(cause) => self.refused.entry((game, cause)).or_default().push(moves),
        }
    }

    fn commit_if_due(&mut self) -> Result<()> {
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
