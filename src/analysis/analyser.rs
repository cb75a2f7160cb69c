//! Asking KataGo about what a store lacks.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::iter::once;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use super::katago::{Heading, query, read_reply};
use super::ledger::{AnalysisReport, Ledger, Place, Progress};
use super::process::{MOMENT, Process};
use super::{Situation, main_stages};
use crate::engine::require_wanted;
use crate::filter::Filter;
use crate::games::Sort;
use crate::go::{Game, Position};
use crate::store::{GameId, Result, Store};

/// How many queries the engine has at a time, which is more than any has threads.
const WINDOW: usize = 512;

/// KataGo's analysis engine, running. Dropping it ends the engine.
///
/// Its calls commit every two seconds and when they end, for whatever reason, and take the writer's lock only for that.
/// They ask only about what the store lacks from this network at so many visits.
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
        let read = |line: &str| match serde_json::from_str::<Heading>(line) {
            Ok(reply) if reply.id == "models" => Some(Some(reply)),
            _ => line.starts_with("? ").then_some(None),
        };
        let reply = process.greet(r#"{"id":"models","action":"query_models"}"#, timeout, read)?;
        let reply =
            reply.ok_or_else(|| process.failure("speaks GTP, and must be started as `katago analysis`"))?;
        let network = reply.models.into_iter().next().map_or(file, |model| model.internal_name);
        Ok(Self { process, network, timeout, asked: HashMap::new(), next_id: 0 })
    }

    /// Analyses the main lines of the games that a filter keeps.
    pub fn analyse_games(
        &mut self,
        store: &Store,
        filter: &Filter,
        visits: u32,
        observe: impl FnMut(Progress),
    ) -> Result<AnalysisReport> {
        let entries = || store.games(filter, Sort::Id);
        let positions = entries().map(|entry| Ok(u64::from(entry?.moves) + 1)).sum::<Result<u64>>()?;
        let games = entries().map(|entry| entry.and_then(|it| Ok((Some(it.id), store.game(it.id)?))));
        self.analyse_all(store, games, positions, visits, observe)
    }

    /// The same for a game that the store need not have.
    pub fn analyse_game(
        &mut self,
        store: &Store,
        game: &Game,
        visits: u32,
        observe: impl FnMut(Progress),
    ) -> Result<AnalysisReport> {
        let positions = game.main_line().count() as u64;
        self.analyse_all(store, once(Ok((None, game.clone()))), positions, visits, observe)
    }

    /// The same for one situation.
    pub fn analyse(
        &mut self,
        store: &Store,
        situation: &Situation,
        visits: u32,
        mut observe: impl FnMut(Progress),
    ) -> Result<AnalysisReport> {
        self.asked.clear();
        Ledger::keep(store, &mut observe, |ledger| {
            self.ask(ledger, *situation, (None, 0), visits)?;
            self.listen(ledger, 0, 0)
        })
    }

    fn analyse_all(
        &mut self,
        store: &Store,
        games: impl Iterator<Item = Result<(Option<GameId>, Game)>>,
        mut unseen: u64,
        visits: u32,
        mut observe: impl FnMut(Progress),
    ) -> Result<AnalysisReport> {
        self.asked.clear();
        let mut seen = HashSet::new();
        Ledger::keep(store, &mut observe, |ledger| {
            for game in games {
                let (id, game) = game?;
                for stage in main_stages(&game) {
                    unseen -= u64::from(stage.before.is_some() || stage.node.parent().is_none()).min(unseen);
                    let before = stage.before.map(|before| (before, stage.move_number - 1));
                    for (situation, moves) in before.into_iter().chain([(stage.after, stage.move_number)]) {
                        if seen.insert(likeness(&situation)) {
                            self.ask(ledger, situation, (id, moves), visits)?;
                        }
                    }
                    self.listen(ledger, WINDOW, unseen)?;
                }
            }
            self.listen(ledger, 0, 0)
        })
    }

    fn ask(
        &mut self,
        ledger: &mut Ledger<'_>,
        situation: Situation,
        place: Place,
        visits: u32,
    ) -> Result<()> {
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
    fn listen(&mut self, ledger: &mut Ledger<'_>, most: usize, unseen: u64) -> Result<()> {
        let mut heard = Instant::now();
        while !self.asked.is_empty() {
            let must_wait = self.asked.len() > most;
            match self.process.receive(if must_wait { MOMENT } else { Duration::ZERO })? {
                Some(line) if self.take(&line, ledger) => heard = Instant::now(),
                None if !must_wait => break,
                _ if heard.elapsed() > self.timeout => return Err(self.process.silence(self.timeout)),
                _ => {}
            }
            (ledger.observe)(Progress::Analysed(ledger.report.analysed, unseen + self.asked.len() as u64));
            if ledger.commit_if_due()? {
                heard = Instant::now();
            }
        }
        ledger.commit_if_due().map(drop)
    }

    /// Says whether a line is about an open query.
    fn take(&mut self, line: &str, ledger: &mut Ledger<'_>) -> bool {
        let heading: Heading = serde_json::from_str(line).unwrap_or_default();
        let Some(id) = heading.id.parse().ok().filter(|id| self.asked.contains_key(id)) else { return false };
        if heading.is_final()
            && let Some((situation, place)) = self.asked.remove(&id)
        {
            let size = situation.position.board.size();
            let found = match heading.error {
                Some(cause) => {
                    Err(format!("KataGo refuses {size} with komi {}: {cause:.300}", situation.komi))
                }
                None => read_reply(line, &self.network, &situation),
            };
            ledger.add(&situation, place, found);
        }
        true
    }
}

/// What symmetric situations share.
fn likeness(situation: &Situation) -> impl Hash + Eq + use<> {
    let Position { board, to_play } = situation.position;
    // A key takes no notice of a ko mark, but it does of a stone in its place.
    let mut filled = board;
    if let Some(ko) = board.ko() {
        filled.set_cell(ko, to_play.cell());
    }
    (board.key(), filled.key(), to_play, situation.rules, situation.komi, situation.white_bonus())
}
