//! The work on one job: reading, parsing and replaying. This runs on every core.

use std::io::{self, Read};
use std::iter::once;
use std::sync::Arc;

use twox_hash::XxHash64;

use crate::files::{Extras, FileName, Item, Known, Problem, Reach, Rules, without_compression};
use crate::formats::{FileParts, Format, Records};
use crate::games::Prepared;
use crate::sgf::{self, Part, Record, WarningKind};

/// The most items of a job that wait in memory. A usual job has a tenth as many, but a game can be three bytes long.
const MAX_ITEMS: usize = 8192;

/// A job's result.
pub(super) type Items<'a> = Box<dyn Iterator<Item = Item> + Send + 'a>;

/// Part of a job.
pub(super) enum Piece {
    /// A small file, and how to get its bytes.
    File(FileName, ReadLater),
    /// One game of a large file, or why it could not be had.
    Part(Arc<FileName>, Format, Result<Part, sgf::Error>),
    /// Needs no work, only its turn.
    Done(Item),
}

/// Gives all the bytes of a file, on any thread.
pub(super) type ReadLater = Box<dyn FnOnce() -> io::Result<Whole> + Send>;

/// All of a file, unpacked, and the hash by which a store knows it.
pub(super) struct Whole {
    pub bytes: Vec<u8>,
    pub hash: u64,
}

impl Whole {
    /// Reads a file that is expected to have `len` bytes.
    pub fn read(reader: impl Read, len: u64) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(len as usize + 1);
        // A bare file would first ask for its length and its position.
        reader.take(u64::MAX).read_to_end(&mut bytes)?;
        Ok(Self { hash: XxHash64::oneshot(0, &bytes), bytes })
    }
}

/// How files are read.
#[derive(Clone, Copy)]
pub(super) struct Parsing<'a> {
    pub rules: &'a Rules,
    pub known: &'a Known<'a>,
}

impl Parsing<'_> {
    /// The first item of a file.
    pub fn open(self, mut file: FileName, hash: Option<u64>) -> Item {
        let known = self.known.recognise(&mut file, hash);
        // With an encoding the same bytes may be other text, and to restore a game takes reading it.
        if self.rules.reach == Reach::Folders
            && known.is_up_to_date
            && self.rules.encoding.is_none()
            && !self.rules.restore
        {
            return Item::Familiar { file, known };
        }
        Item::Opened { file: Arc::new(file), hash, known }
    }
}

/// Does a job, or as much of it as [`MAX_ITEMS`] allows. The rest is done by whoever takes the items, one at a time.
pub(super) fn run_job(job: Vec<Piece>, parsing: Parsing<'_>) -> Items<'_> {
    let mut rest = job.into_iter().flat_map(move |piece| piece.into_items(parsing));
    let done: Vec<Item> = rest.by_ref().take(MAX_ITEMS).collect();
    Box::new(done.into_iter().chain(rest))
}

impl Piece {
    fn into_items(self, parsing: Parsing<'_>) -> Items<'_> {
        let strict = parsing.rules.strict;
        match self {
            Self::File(file, read) => match read() {
                Ok(whole) => file_items(file, whole, parsing),
                Err(error) => unreadable(Arc::new(file), &error),
            },
            Self::Part(file, format, part) => {
                Box::new(format.read(part).map(move |read| replay(Arc::clone(&file), read, strict)))
            }
            Self::Done(item) => Box::new(once(item)),
        }
    }
}

fn file_items(file: FileName, whole: Whole, parsing: Parsing<'_>) -> Items<'_> {
    let first = parsing.open(file, Some(whole.hash));
    let Item::Opened { file, .. } = &first else { return Box::new(once(first)) };
    let file = Arc::clone(file);
    match FileParts::new(without_compression(&file.label), whole.bytes, io::empty(), parsing.rules.encoding) {
        Ok(parts) => {
            let games =
                Records::of(parts).map(move |read| replay(Arc::clone(&file), read, parsing.rules.strict));
            Box::new(once(first).chain(games).chain(once(Item::EndOfFile)))
        }
        Err(error) => unreadable(file, &error),
    }
}

fn unreadable(file: Arc<FileName>, error: &io::Error) -> Items<'static> {
    let problem = Problem::rejection(file.shown(), None, format!("cannot read: {error}"));
    Box::new([Item::Rejected { file, problem }, Item::EndOfFile].into_iter())
}

fn replay(file: Arc<FileName>, read: Result<Record, sgf::Error>, strict: bool) -> Item {
    let mut record = match read {
        Ok(record) => record,
        Err(error) => {
            let problem = Problem::rejection(file.shown(), Some(error.line()), error.to_string());
            return Item::Rejected { file, problem };
        }
    };
    let extras = Extras::take_from(&mut record.game);
    let game = Box::new(Prepared::new(&record.game));
    let repairs = record.warnings.iter().map(|warning| (warning.line(), warning.kind(), warning.to_string()));
    let illegal = game
        .illegal
        .iter()
        .map(|(node, illegal)| (record.line(*node), WarningKind::IllegalMove, illegal.to_string()));
    let problem = |(line, kind, cause)| Problem {
        path: file.shown(),
        line: Some(line),
        cause,
        rejected: strict,
        kind: Some(kind),
    };
    let mut warnings: Vec<_> = repairs.chain(illegal).map(problem).collect();
    warnings.sort_by_key(|warning| warning.line);
    if strict && !warnings.is_empty() {
        return Item::Rejected { file, problem: warnings.swap_remove(0) };
    }
    Item::Game { game, extent: record.extent, extras, warnings }
}
