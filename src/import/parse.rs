//! The work on one job: reading, parsing and replaying. This runs on every core.

use std::io::{self, Read};
use std::sync::Arc;

use twox_hash::XxHash64;

use super::Problem;
use super::walk::FileName;
use crate::sgf::{self, Cursor, Extent, Reader, Record, Source};
use crate::store::build::Prepared;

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

pub(super) fn run(job: Vec<Piece>, strict: bool) -> Vec<Item> {
    let mut items = Vec::with_capacity(3 * job.len());
    for piece in job {
        let (file, contents) = match piece {
            Piece::File(file, read) => (file, read()),
            Piece::Game(file, source, mut cursor) => {
                let index = cursor.index();
                items.extend(cursor.read(&source).map(|read| replay(file, index, read, strict)));
                continue;
            }
            Piece::Done(item) => {
                items.push(item);
                continue;
            }
        };
        let bytes = match contents {
            Ok(bytes) => bytes,
            Err(error) => {
                let problem = problem(&file, None, format!("cannot read: {error}"), true);
                items.extend([Item::Rejected { file, problem }, Item::EndOfFile]);
                continue;
            }
        };
        items.push(Item::opened(&file, &bytes));
        for (index, read) in Reader::new(&bytes).enumerate() {
            items.push(replay(Arc::clone(&file), index, read, strict));
        }
        items.push(Item::EndOfFile);
    }
    items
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
