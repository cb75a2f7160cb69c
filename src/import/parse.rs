//! The work on one job: reading, parsing and replaying. This runs on every core.

use std::io::{self, Read};
use std::iter::{from_fn, once};
use std::sync::Arc;

use twox_hash::XxHash64;

use super::Problem;
use super::walk::FileName;
use crate::sgf::{self, Cursor, Extent, Record, Source};
use crate::store::build::Prepared;

/// The most items of a job that wait in memory. A usual job has a tenth as many, but a game can be three bytes long.
const MAX_ITEMS: usize = 2048;

/// A job's result.
pub(super) type Items = Box<dyn Iterator<Item = Item> + Send>;

/// Part of a job.
pub(super) enum Piece {
    /// A small file, and how to get its bytes.
    File(Arc<FileName>, Box<dyn FnOnce() -> io::Result<Vec<u8>> + Send>),
    /// One game of a large file.
    Game(Arc<FileName>, Arc<Source<'static>>, Cursor),
    /// Needs no work, only its turn.
    Done(Item),
}

/// Part of a job's result.
pub(super) enum Item {
    Listed {
        found: u64,
        passed_over: u64,
    },
    /// The start of a file that could be read, with a hash of its bytes.
    Opened {
        file: Arc<FileName>,
        hash: u64,
    },
    Game {
        file: Arc<FileName>,
        index: u32,
        game: Box<Prepared>,
        extent: Extent,
        warnings: Vec<Problem>,
    },
    /// A game, or the whole file if it has no other.
    Rejected {
        file: Arc<FileName>,
        problem: Problem,
    },
    EndOfFile,
}

impl Item {
    pub fn opened(file: &Arc<FileName>, bytes: &[u8]) -> Self {
        Self::Opened { file: Arc::clone(file), hash: hash_of(bytes) }
    }
}

/// The hash by which a store knows a file's bytes.
pub(super) fn hash_of(bytes: &[u8]) -> u64 {
    XxHash64::oneshot(0, bytes)
}

/// Does a job, or as much of it as [`MAX_ITEMS`] allows. The rest is done by whoever takes the items, one at a time.
pub(super) fn run(job: Vec<Piece>, strict: bool) -> Items {
    let mut rest = job.into_iter().flat_map(move |piece| piece.into_items(strict));
    let done: Vec<Item> = rest.by_ref().take(MAX_ITEMS).collect();
    Box::new(done.into_iter().chain(rest))
}

impl Piece {
    fn into_items(self, strict: bool) -> Items {
        match self {
            Self::File(file, read) => match read() {
                Ok(bytes) => file_items(file, &bytes, strict),
                Err(error) => {
                    let problem = problem(&file, None, format!("cannot read: {error}"), true);
                    Box::new([Item::Rejected { file, problem }, Item::EndOfFile].into_iter())
                }
            },
            Self::Game(file, source, mut cursor) => {
                let index = cursor.index();
                Box::new(cursor.read(&source).map(|read| replay(file, index, read, strict)).into_iter())
            }
            Self::Done(item) => Box::new(once(item)),
        }
    }
}

fn file_items(file: Arc<FileName>, bytes: &[u8], strict: bool) -> Items {
    let opened = Item::opened(&file, bytes);
    let source = Source::new(bytes).into_owned();
    let mut cursor = Cursor::new(&source);
    let reads = from_fn(move || cursor.read(&source)).enumerate();
    let games = reads.map(move |(index, read)| replay(Arc::clone(&file), index, read, strict));
    Box::new(once(opened).chain(games).chain(once(Item::EndOfFile)))
}

fn replay(file: Arc<FileName>, index: usize, read: Result<Record, sgf::Error>, strict: bool) -> Item {
    let index = index as u32;
    let record = match read {
        Ok(record) => record,
        Err(error) => {
            return Item::Rejected {
                problem: problem(&file, Some(error.line()), error.to_string(), true),
                file,
            };
        }
    };
    let game = Box::new(Prepared::new(&record.game));
    let repairs = record.warnings.iter().map(|warning| (warning.line(), warning.to_string()));
    let illegal = game.illegal.iter().map(|(node, illegal)| (record.line(*node), illegal.to_string()));
    let mut warnings: Vec<_> =
        repairs.chain(illegal).map(|(line, cause)| problem(&file, Some(line), cause, strict)).collect();
    warnings.sort_by_key(|warning| warning.line);
    if strict && !warnings.is_empty() {
        return Item::Rejected { file, problem: warnings.swap_remove(0) };
    }
    Item::Game { file, index, game, extent: record.extent, warnings }
}

fn problem(file: &FileName, line: Option<usize>, cause: String, rejected: bool) -> Problem {
    Problem { path: file.shown(), line, cause, rejected }
}

/// Reads a file that is expected to have `len` bytes, unless it is over the limit.
pub(super) fn read_limited(reader: impl Read, len: u64) -> io::Result<Vec<u8>> {
    const LIMIT: u64 = sgf::MAX_BYTES as u64;
    if len > LIMIT {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(len as usize + 1);
    reader.take(LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() > sgf::MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(super) fn too_large() -> io::Error {
    io::Error::other(format!("the file is over the limit of {} MiB", sgf::MAX_BYTES >> 20))
}
