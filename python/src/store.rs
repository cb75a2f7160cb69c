//! Reading one commit.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use okonomi::api::{self, GameLine, PositionRequest, Request, Selection};
use okonomi::positions::Found;
use okonomi::{GameId, NodeId, Query, Size, sgf};
use pyo3::prelude::*;
use serde_json::json;

use crate::arrays::{Boards, plane, shaped};
use crate::board::Board;
use crate::explored::{ExploredPositions, FoundValue, Key, found};
use crate::failure::{Failure, Result};
use crate::request::{Fields, filter, json, read};
use crate::sampler::Sampler;

/// The bytes in the header of a segment.
const HEADER: usize = 24;
/// How many boards are read between two looks for Ctrl-C.
const BOARDS_AT_ONCE: usize = 1 << 17;

#[pyclass(frozen, module = "okonomi._native")]
pub struct Store(pub okonomi::Store);

#[pymethods]
impl Store {
    #[new]
    #[pyo3(signature = (path, commit, files = Vec::new()))]
    fn new(py: Python<'_>, path: PathBuf, commit: Option<&[u8]>, files: Vec<PathBuf>) -> Result<Self> {
        let open = || match commit {
            Some(token) if !files.is_empty() => okonomi::Store::open_from(path, token, &files),
            Some(token) => okonomi::Store::open_at(path, token),
            None => okonomi::Store::open(path),
        };
        Ok(Self(py.detach(open)?))
    }

    fn commit(&self) -> Option<&[u8]> {
        self.0.commit_token()
    }

    /// The path of each segment, and its header, which has its id.
    fn segments(&self) -> Vec<(&Path, &[u8])> {
        self.0.segment_files().map(|(path, bytes)| (path, &bytes[..HEADER])).collect()
    }

    /// Writes a segment's bytes to a file of Python's.
    fn copy_segment(&self, number: usize, file: &Bound<'_, PyAny>) -> Result<()> {
        for bytes in
            self.0.segment_files().nth(number).into_iter().flat_map(|(_, bytes)| bytes.chunks(1 << 20))
        {
            file.py().check_signals()?;
            file.call_method1("write", (bytes,))?;
        }
        Ok(())
    }

    fn refresh(&self, py: Python<'_>) -> Result<Self> {
        Ok(Self(py.detach(|| self.0.refresh())?))
    }

    fn warm(&self, py: Python<'_>) -> Result<()> {
        Ok(py.detach(|| self.0.warm())?)
    }

    fn game_count(&self) -> u64 {
        self.0.info().games
    }

    /// Answers one of the server's queries. A review may come with the bytes of its record.
    #[pyo3(signature = (query, fields, record = None))]
    fn ask(&self, py: Python<'_>, query: &str, fields: Fields, record: Option<Vec<u8>>) -> Result<String> {
        let mut fields = read(fields)?;
        fields.file = record;
        Ok(py.detach(|| Request::read(query, fields)?.answer(&self.0))?)
    }

    /// The lookup of a position, with the moves that each next move stands for.
    fn lookup_position(&self, py: Python<'_>, board: Board, fields: Fields) -> Result<String> {
        let mut fields = read(fields)?;
        let query = fields.take::<Query>()?.filter(fields.filter()?);
        let page = fields.page()?;
        fields.finish()?;
        py.detach(|| {
            let position = api::play_for(&query.filter, board.0, "")?;
            let query = query.turn(position.to_play);
            let found = self.0.lookup(&position.board, &query)?;
            let counted = api::lookup(&self.0, &position.board, &query, page, None)?;
            let mut reply = json!(counted);
            for (place, dated) in counted.summary.moves.iter().enumerate() {
                reply["moves"][place]["equals"] = json!(found.unfold(dated.next.played));
            }
            json(reply)
        })
    }

    /// Whom the players' names in some filters mean.
    fn names(&self, py: Python<'_>, fields: Fields) -> Result<String> {
        py.detach(|| json(api::names(&self.0, &filter(fields)?)?))
    }

    fn policy<'py>(&self, py: Python<'py>, node: u64) -> Result<Option<Bound<'py, PyArray1<f32>>>> {
        Ok(py.detach(|| self.0.policy(NodeId(node)))?.map(|policy| policy.into_pyarray(py)))
    }

    fn duplicates(&self, py: Python<'_>, fields: Fields) -> Result<Vec<Vec<u64>>> {
        let chosen = filter(fields)?;
        let groups = py.detach(|| self.0.duplicates(&chosen))?;
        Ok(groups.iter().map(|group| group.iter().map(|id| id.0).collect()).collect())
    }

    fn export(
        &self,
        py: Python<'_>,
        fields: Fields,
        path: PathBuf,
        format: &str,
        split: bool,
    ) -> Result<String> {
        let fields = read(fields)?;
        py.detach(|| {
            let chosen = Selection::read(fields)?(&self.0)?;
            match (format, split) {
                ("sgf", false) => json(self.0.export_sgf(path, &chosen)?),
                ("sgf", true) => json(self.0.export_sgf_files(path, &chosen)?),
                ("parquet", false) => json(self.0.export_parquet(path, &chosen)?),
                _ => Err(Failure::invalid("the format is sgf, or without split parquet")),
            }
        })
    }

    fn backup(&self, py: Python<'_>, destination: PathBuf) -> Result<String> {
        json(py.detach(|| self.0.backup(destination))?)
    }

    fn verify(&self, py: Python<'_>) -> Result<String> {
        json(py.detach(|| self.0.verify())?)
    }

    fn game(&self, py: Python<'_>, id: u64) -> Result<String> {
        py.detach(|| {
            let game = self.0.game(GameId(id))?;
            let played = game.main_line().filter_map(|node| node.played()).map(|played| played.to_string());
            let mut reply = json!(GameLine::new(self.0.entry(GameId(id))?, None));
            reply["played"] = played.collect();
            reply["sgf"] = sgf::to_string(&game).into();
            json(reply)
        })
    }

    fn board(&self, py: Python<'_>, node: u64) -> Result<Board> {
        let mut request = PositionRequest::default();
        request.node = Some(NodeId(node));
        Ok(Board(py.detach(|| request.resolve(&self.0, &okonomi::Filter::new()))?))
    }

    fn data(&self, py: Python<'_>, node: u64) -> Result<Cow<'_, [u8]>> {
        Ok(py.detach(|| self.0.data(NodeId(node)))?.into())
    }

    fn boards<'py>(&self, py: Python<'py>, nodes: PyReadonlyArray1<'py, u64>) -> Result<Bound<'py, PyAny>> {
        let nodes = nodes.as_slice().map_err(Failure::invalid)?;
        let (size, cells) = py.detach(|| self.dense_boards(nodes))?;
        let [rows, columns] = plane(size);
        shaped(py, cells, &[nodes.len(), rows, columns])
    }

    /// For each board its node, or -1, and its symmetry.
    fn find<'py>(
        &self,
        py: Python<'py>,
        boards: &Bound<'py, PyAny>,
    ) -> Result<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let boards = Boards::of(boards)?;
        let size = boards.size;
        let cells = boards.cells()?;
        let numbers = |found: Option<Found>| {
            found.map_or((-1, 0), |found| (found.node.0 as i64, found.symmetry.number()))
        };
        let find = || self.0.find_dense(size, cells).map(|found| found.into_iter().map(numbers).unzip());
        let (nodes, symmetries): (Vec<i64>, Vec<u8>) = py.detach(find)?;
        Ok((shaped(py, nodes, boards.outer_shape())?, shaped(py, symmetries, boards.outer_shape())?))
    }

    fn get(&self, py: Python<'_>, key: Key) -> Result<Option<FoundValue>> {
        py.detach(|| Ok(self.0.get_in(&key.position(), &key.context()?)?.map(found)))
    }

    fn explored(&self) -> ExploredPositions {
        ExploredPositions::of(self.0.clone())
    }

    fn sampler(&self, py: Python<'_>, fields: Fields) -> Result<Sampler> {
        py.detach(|| Ok(Sampler(self.0.sampler(&filter(fields)?, 0)?)))
    }
}

impl Store {
    fn dense_boards(&self, nodes: &[u64]) -> Result<(Size, Vec<u8>)> {
        let Some(&first) = nodes.first() else { return Ok(Default::default()) };
        let size = self.0.board(NodeId(first))?.size();
        let mut cells = Vec::new();
        cells.try_reserve((nodes.len() + 1) * size.area()).map_err(Failure::invalid)?;
        for (done, &node) in (1_usize..).zip(nodes) {
            if done.is_multiple_of(BOARDS_AT_ONCE) {
                Python::attach(|py| py.check_signals())?;
            }
            let board = self.0.board(NodeId(node))?;
            if board.size() != size {
                let other = board.size();
                return Err(Failure::invalid(format!(
                    "node {node} is {other}, and the array's boards are {size}"
                )));
            }
            board.append_dense(&mut cells);
        }
        Ok((size, cells))
    }
}
