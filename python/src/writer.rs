//! Changing a store.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{process, thread};

use okonomi::api::{self, Given};
use okonomi::comments::{CommentBody, CommentPlace};
use okonomi::edits::Edit;
use okonomi::games::Origin;
use okonomi::store::CommentId;
use okonomi::{Filter, Game, GameId, NodeId, NodeIndex, Options, Value};
use pyo3::prelude::*;
use serde_json::json;

use crate::board::Board;
use crate::explored::{FoundValue, Key, found};
use crate::failure::{Failure, Result};
use crate::import;
use crate::request::{Fields, filter, json, parse};
use crate::store::Store;
use crate::task::Task;

#[pyclass(frozen, module = "okonomi._native")]
pub struct Writer {
    /// `None` once it is closed. Each call that is under way has a clone.
    open: Mutex<Option<Arc<okonomi::Writer>>>,
    /// The process that opened it. A forked one has its files and its lock too, and must leave them alone.
    owner: u32,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    create: bool,
    small: bool,
    stride: Option<String>,
    index: Option<String>,
    pattern_index: Option<bool>,
    threads: Option<usize>,
    memory: Option<usize>,
}

impl Settings {
    fn options(self) -> Result<Options> {
        let options = if self.small { Options::new().small() } else { Options::new() };
        Ok(options
            .create(self.create)
            .given(self.stride.map(|text| parse("stride", &text)).transpose()?, Options::stride)
            .given(self.index.map(|text| parse("index", &text)).transpose()?, Options::index)
            .given(self.pattern_index, Options::pattern_index)
            .given(self.threads, Options::threads)
            .given(self.memory, Options::memory_budget))
    }
}

#[pyfunction]
pub fn salvage(py: Python<'_>, damaged: PathBuf, destination: PathBuf, settings: Settings) -> Result<String> {
    let options = settings.options()?;
    let report = py.detach(|| okonomi::salvage(damaged, destination, options))?;
    let mut reply = json!(report.copied);
    reply["losses"] = json!(report.losses);
    json(reply)
}

#[derive(FromPyObject)]
enum Values {
    Named(String),
    Combined(Py<PyAny>),
}

/// A game as `add_game` is given it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct NewGame {
    start: Board,
    moves: String,
    data: Option<Vec<Vec<u8>>>,
    /// For each move its numbers as native `f32`s, or none.
    policy: Option<Vec<Vec<u8>>>,
    properties: BTreeMap<String, String>,
}

#[derive(FromPyObject)]
enum Place {
    Node(u64),
    Board(Board),
}

#[pymethods]
impl Writer {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, settings: Settings) -> Result<Self> {
        let options = settings.options()?;
        let writer = py.detach(|| okonomi::Writer::open(path, options))?;
        Ok(Self { open: Mutex::new(Some(Arc::new(writer))), owner: process::id() })
    }

    fn is_closed(&self) -> bool {
        self.owner != process::id() || self.lock().is_none()
    }

    /// Whether dropping it would lose work. One that has failed has lost it already.
    fn has_changes(&self, py: Python<'_>) -> bool {
        self.writer().is_ok_and(|writer| py.detach(move || writer.has_changes().unwrap_or(true)))
    }

    fn has_failed(&self, py: Python<'_>) -> bool {
        self.writer().is_ok_and(|writer| py.detach(move || writer.has_changes().is_err()))
    }

    #[cfg(unix)]
    fn lock_descriptor(&self, py: Python<'_>) -> Result<Option<i32>> {
        self.work(py, |writer| Ok(writer.lock_descriptor()?))
    }

    /// Refuses new calls, and waits for those that are under way.
    fn close(&self, py: Python<'_>, commit: bool) -> Result<()> {
        if self.is_closed() {
            return Ok(());
        }
        let Some(writer) = self.lock().take() else { return Ok(()) };
        py.detach(move || {
            while Arc::strong_count(&writer) > 1 {
                thread::sleep(Duration::from_millis(1));
            }
            if commit { Ok(writer.commit()?) } else { Ok(()) }
        })
    }

    fn commit(&self, py: Python<'_>) -> Result<()> {
        self.work(py, |writer| Ok(writer.commit()?))
    }

    fn compact(&self, py: Python<'_>) -> Result<()> {
        self.work(py, |writer| Ok(writer.compact()?))
    }

    fn snapshot(&self, py: Python<'_>) -> Result<Store> {
        self.work(py, |writer| Ok(Store(writer.snapshot()?)))
    }

    fn import_files(&self, py: Python<'_>, task: &Task, request: import::Request) -> Result<String> {
        self.work(py, |writer| import::run(writer, &request, task))
    }

    /// `values` is "keep", "replace", or a function. If that raises, it must have cancelled the work.
    fn merge(
        &self,
        py: Python<'_>,
        source: &Store,
        skip: &str,
        values: Values,
        fields: Fields,
    ) -> Result<String> {
        let filter = filter(fields)?;
        let skip = parse("skip", skip)?;
        self.work(py, |writer| match values {
            Values::Named(name) if name == "keep" => json(writer.merge(&source.0, &filter, skip)?),
            Values::Named(name) if name == "replace" => {
                json(writer.merge_replacing(&source.0, &filter, skip)?)
            }
            Values::Named(name) => {
                Err(Failure::invalid(format!("values is {name:?}, not keep, replace or a function")))
            }
            Values::Combined(combine) => {
                let mut failure = None;
                let report = writer.merge_with(&source.0, &filter, skip, |theirs, ours| {
                    let call = |py: Python<'_>| {
                        combine.call1(py, (Key::of(theirs), theirs.value, found(ours)))?.extract(py)
                    };
                    Python::attach(call).unwrap_or_else(|error: PyErr| {
                        failure.get_or_insert(error);
                        Vec::<u8>::new()
                    })
                });
                failure.map_or_else(|| json(report?), |error| Err(error.into()))
            }
        })
    }

    fn merge_removals(&self, py: Python<'_>, source: &Store, fields: Fields) -> Result<Vec<u64>> {
        self.work(py, |writer| {
            Ok(writer.merge_removals(&source.0, &filter(fields)?)?.iter().map(|id| id.0).collect())
        })
    }

    fn add_game(&self, py: Python<'_>, game: NewGame, source: Option<&str>) -> Result<u64> {
        self.work(py, |writer| {
            Ok(writer.add_with_ids(&game.build()?, Origin::new().given(source, Origin::source))?.game.0)
        })
    }

    /// The names of those properties whose values filters cannot read.
    #[staticmethod]
    fn not_understood(properties: BTreeMap<String, String>) -> Vec<String> {
        let edit = properties.iter().fold(Edit::new(), |edit, (name, value)| edit.set(name, value));
        edit.not_understood().into_iter().map(str::to_owned).collect()
    }

    fn remove(&self, py: Python<'_>, games: Vec<u64>) -> Result<Vec<u64>> {
        self.remove_matching(py, &Filter::new().games(games.into_iter().map(GameId)))
    }

    fn keep_last(&self, py: Python<'_>, count: u64) -> Result<Vec<u64>> {
        self.remove_matching(py, &Filter::new().except_last(count))
    }

    /// A property without a value is unset.
    fn edit(
        &self,
        py: Python<'_>,
        games: Vec<u64>,
        properties: BTreeMap<String, Option<String>>,
    ) -> Result<u64> {
        let edit = properties.iter().fold(Edit::new(), |edit, (name, value)| match value {
            Some(value) => edit.set(name, value),
            None => edit.unset(name),
        });
        let games: Vec<_> = games.into_iter().map(GameId).collect();
        self.work(py, |writer| Ok(writer.edit(&games, &edit)?))
    }

    fn dedupe(&self, py: Python<'_>, fields: Fields) -> Result<String> {
        self.work(py, |writer| json(writer.dedupe(&filter(fields)?)?))
    }

    fn join(&self, py: Python<'_>, records: Vec<u64>) -> Result<u64> {
        let records: Vec<_> = records.into_iter().map(GameId).collect();
        self.work(py, |writer| Ok(writer.join(&records)?.0))
    }

    fn split(&self, py: Python<'_>, record: u64) -> Result<Vec<u64>> {
        self.work(py, |writer| Ok(writer.split(GameId(record))?.into_iter().map(|id| id.0).collect()))
    }

    fn alias(&self, py: Python<'_>, name: &str, others: Vec<String>) -> Result<u64> {
        self.work(py, |writer| Ok(writer.alias(name, &others)?))
    }

    fn unalias(&self, py: Python<'_>, name: &str) -> Result<u64> {
        self.work(py, |writer| Ok(writer.unalias(name)?))
    }

    fn comment(&self, py: Python<'_>, place: Place, body: Body, source: &str) -> Result<u64> {
        let place = match &place {
            Place::Node(node) => CommentPlace::Node(NodeId(*node)),
            Place::Board(board) => CommentPlace::Board(&board.0.board),
        };
        self.work(py, |writer| Ok(writer.add_comment(place, body, source)?.0))
    }

    fn edit_comment(&self, py: Python<'_>, id: u64, body: Body, source: Option<&str>) -> Result<()> {
        self.work(py, |writer| Ok(writer.edit_comment(CommentId(id), body, source)?))
    }

    fn delete_comment(&self, py: Python<'_>, id: u64) -> Result<()> {
        self.work(py, |writer| Ok(writer.delete_comment(CommentId(id))?))
    }

    fn get(&self, py: Python<'_>, key: Key) -> Result<Option<FoundValue>> {
        self.work(py, |writer| Ok(writer.get_in(&key.position(), &key.context()?)?.map(found)))
    }

    fn put(&self, py: Python<'_>, key: Key, value: &[u8]) -> Result<()> {
        self.work(py, |writer| Ok(writer.put_in(&key.position(), &key.context()?, value)?))
    }

    fn put_evaluation(&self, py: Python<'_>, board: Board, evaluation: &str) -> Result<bool> {
        let evaluation = serde_json::from_str(evaluation)
            .map_err(|error| Failure::invalid(format_args!("the evaluation: {error}")))?;
        self.work(py, |writer| Ok(writer.put_evaluation(&board.0.board, &evaluation)?))
    }

    /// Puts the value only if the position still has the old one, and says whether it had.
    fn replace(&self, py: Python<'_>, key: Key, old: Option<FoundValue>, value: &[u8]) -> Result<bool> {
        self.work(py, |writer| {
            let mut is_unchanged = false;
            writer.update_in(&key.position(), &key.context()?, |now| {
                is_unchanged = now.map(found) == old;
                is_unchanged.then_some(value)
            })?;
            Ok(is_unchanged)
        })
    }

    /// With `old`, it deletes only if the position still has that value.
    fn delete(&self, py: Python<'_>, key: Key, old: Option<FoundValue>) -> Result<bool> {
        let is_due = |now: Value<'_>| old.is_none_or(|old| old == found(now));
        self.work(py, |writer| Ok(writer.delete_if(&key.position(), &key.context()?, is_due)?))
    }
}

impl Writer {
    fn lock(&self) -> MutexGuard<'_, Option<Arc<okonomi::Writer>>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn writer(&self) -> Result<Arc<okonomi::Writer>> {
        if self.owner != process::id() {
            return Err(Failure::closed("the writer belongs to the process that this one was forked from"));
        }
        self.lock().clone().ok_or_else(|| Failure::closed("the writer is closed"))
    }

    fn work<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&okonomi::Writer) -> Result<T> + Send,
    ) -> Result<T> {
        let writer = self.writer()?;
        py.detach(move || work(&writer))
    }

    fn remove_matching(&self, py: Python<'_>, chosen: &Filter) -> Result<Vec<u64>> {
        self.work(py, |writer| Ok(writer.remove_matching(chosen)?.iter().map(|id| id.0).collect()))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if self.owner != process::id() {
            std::mem::forget(std::mem::take(&mut self.open));
        }
    }
}

/// A text, or a tag and its bytes.
#[derive(FromPyObject)]
enum Body {
    Text(String),
    Data(String, Vec<u8>),
}

impl From<Body> for CommentBody {
    fn from(body: Body) -> Self {
        match body {
            Body::Text(text) => Self::Text(text),
            Body::Data(tag, bytes) => Self::Data { tag, bytes },
        }
    }
}

impl NewGame {
    fn build(&self) -> Result<Game> {
        let moves = api::read_moves(self.start.0, &self.moves)?;
        for (what, rows) in [("data", &self.data), ("a policy", &self.policy)] {
            if let Some(rows) = rows.as_ref().filter(|rows| rows.len() != moves.len()) {
                return Err(Failure::invalid(format!(
                    "there are {} moves, but {what} for {}",
                    moves.len(),
                    rows.len()
                )));
            }
        }
        let mut game = Game::starting_at(&self.start.0);
        let mut node = NodeIndex::ROOT;
        for (number, played) in moves.into_iter().enumerate() {
            node = game.add_move(node, played)?;
            if let Some(data) = &self.data {
                game.set_data(node, &data[number])?;
            }
            if let Some(row) = self.policy.as_ref().map(|rows| &rows[number]).filter(|row| !row.is_empty()) {
                let policy: Vec<f32> = row.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
                game.set_policy(node, &policy)
                    .map_err(|error| Failure::invalid(format!("move {}: {error}", number + 1)))?;
            }
        }
        self.properties
            .iter()
            .try_for_each(|(name, value)| game.set_property(NodeIndex::ROOT, name, value))?;
        Ok(game)
    }
}
