//! The fixed-width row of a game: where its parts lie, the facts that filters read, and the table of its names.

use std::collections::HashMap;
use std::ops::Range;

use byteorder::{ByteOrder, LittleEndian};

use crate::engine::{ContainerWriter, Result, Spool};
use crate::go::{Date, GameInfo, Outcome, Points, Rank, Reason, Size, Winner};
use crate::store::{Settings, sections};

// Offsets of the columns.
const FIRST_NODE: usize = 0;
const NODES: usize = 4;
const MAIN_NODES: usize = 8;
const MOVES: usize = 12;
const COLUMNS: usize = 16;
const ROWS: usize = 17;
const WINNER: usize = 18;
const REASON: usize = 19;
const DATE: usize = 20;
const NAMES: usize = 24;
const RANKS: usize = 48;
const KOMI: usize = 52;
const MARGIN: usize = 56;
const HANDICAP: usize = 60;
const FOLDER: usize = 62;
const INDEX: usize = 64;
const TREE_LEN: usize = 68;
const TREE_OFFSET: usize = 72;
const LINE_HASH: usize = 80;

const NO_POINTS: i32 = i32::MIN;
const WINNERS: [Winner; 3] = [Winner::Black, Winner::White, Winner::Draw];
const RANK_KINDS: [fn(u8) -> Rank; 3] = [Rank::Kyu, Rank::Dan, Rank::Pro];
const REASONS: [Reason; 4] = [Reason::Score, Reason::Resignation, Reason::Time, Reason::Forfeit];

/// A name's number in its segment, from 1. 0 is no name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NameId(pub u32);

/// The texts of a game, or their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Names<T> {
    pub black: T,
    pub white: T,
    pub event: T,
    pub annotator: T,
    pub file: T,
    /// Only a source that was given; see [`Names::shown_source`].
    pub source: T,
}

impl Names<NameId> {
    /// The source that was given, else the annotator, else the file.
    #[inline]
    pub fn shown_source(self) -> NameId {
        [self.source, self.annotator].into_iter().find(|id| id.0 != 0).unwrap_or(self.file)
    }
}

/// All that goes into the row of a game that is kept.
#[derive(Debug)]
pub(crate) struct GameFields<'a> {
    pub nodes: Range<u32>,
    pub main_nodes: u32,
    pub moves: u32,
    pub size: Size,
    pub info: &'a GameInfo,
    pub names: Names<NameId>,
    /// The number of its folder in the segment's list of them, from 1, or 0 for none.
    pub folder: u16,
    pub index: u32,
    pub tree: Range<usize>,
    pub line_hash: u64,
}

impl GameFields<'_> {
    pub fn encode(&self) -> [u8; GameRow::LEN] {
        let info = self.info;
        let mut row = [0; GameRow::LEN];
        LittleEndian::write_u32_into(
            &[self.nodes.start, self.nodes.len() as u32],
            &mut row[FIRST_NODE..MAIN_NODES],
        );
        let Names { black, white, event, annotator, file, source } = self.names;
        let points = |points: Option<Points>| points.map_or(NO_POINTS, Points::hundredths) as u32;
        for (at, value) in [
            (MAIN_NODES, self.main_nodes),
            (MOVES, self.moves),
            (DATE, info.date.map_or(0, date_code)),
            (KOMI, points(info.komi)),
            (MARGIN, points(info.outcome.and_then(|outcome| outcome.margin))),
            (INDEX, self.index),
            (TREE_LEN, self.tree.len() as u32),
        ] {
            LittleEndian::write_u32(&mut row[at..], value);
        }
        let names = [black, white, event, annotator, file, source].map(|id| id.0);
        LittleEndian::write_u32_into(&names, &mut row[NAMES..RANKS]);
        LittleEndian::write_u64_into(&[self.tree.start as u64, self.line_hash], &mut row[TREE_OFFSET..]);
        LittleEndian::write_u16(&mut row[FOLDER..], self.folder);
        row[COLUMNS] = self.size.columns();
        row[ROWS] = self.size.rows();
        row[WINNER] = code(&WINNERS, info.outcome.map(|outcome| outcome.winner));
        row[REASON] = code(&REASONS, info.outcome.and_then(|outcome| outcome.reason));
        row[RANKS..KOMI].copy_from_slice([info.black_rank, info.white_rank].map(rank_code).as_flattened());
        row[HANDICAP..HANDICAP + 2].copy_from_slice(&info.handicap.map_or([0, 0], |stones| [1, stones]));
        row
    }
}

/// The date as the decimal digits YYYYMMDD, with zeros for what is not known.
#[inline]
pub(crate) fn date_code(date: Date) -> u32 {
    let [month, day] = [date.month(), date.day()].map(|part| u32::from(part.unwrap_or(0)));
    u32::from(date.year()) * 10_000 + month * 100 + day
}

/// The date with this code, if there is one.
pub(crate) fn date_of(code: u32) -> Option<Date> {
    let part = |digits: u32| Some((digits % 100) as u8).filter(|&part| part != 0);
    Date::new((code / 10_000) as u16, part(code / 100), part(code))
}

fn code<T: PartialEq>(known: &[T], value: Option<T>) -> u8 {
    known.iter().position(|known| Some(known) == value.as_ref()).map_or(0, |at| at as u8 + 1)
}

#[inline]
fn decode<T: Copy>(known: &[T], code: u8) -> Option<T> {
    known.get(usize::from(code).wrapping_sub(1)).copied()
}

fn rank_code(rank: Option<Rank>) -> [u8; 2] {
    match rank {
        None => [0, 0],
        Some(Rank::Kyu(number)) => [1, number],
        Some(Rank::Dan(number)) => [2, number],
        Some(Rank::Pro(number)) => [3, number],
    }
}

/// A stored row, whose columns are decoded as they are asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameRow<'a>(pub &'a [u8; GameRow::LEN]);

impl GameRow<'_> {
    pub const LEN: usize = 88;
    /// Nodes for each hint.
    pub const STEP: u32 = 256;

    #[inline(always)]
    fn u32(self, at: usize) -> u32 {
        LittleEndian::read_u32(&self.0[at..])
    }

    /// Its nodes within the segment.
    #[inline(always)]
    pub fn nodes(self) -> Range<u32> {
        self.u32(FIRST_NODE)..self.u32(FIRST_NODE).saturating_add(self.u32(NODES))
    }

    /// The nodes of its main line, which come first.
    #[inline(always)]
    pub fn main_line(self) -> Range<u32> {
        self.u32(FIRST_NODE)..self.u32(FIRST_NODE).saturating_add(self.u32(MAIN_NODES).min(self.u32(NODES)))
    }

    /// The moves on its main line.
    #[inline]
    pub fn moves(self) -> u32 {
        self.u32(MOVES)
    }

    /// `None` for a game that has been dropped.
    #[inline]
    pub fn size(self) -> Option<Size> {
        Size::new(self.0[COLUMNS], self.0[ROWS])
    }

    #[inline]
    pub fn winner(self) -> Option<Winner> {
        decode(&WINNERS, self.0[WINNER])
    }

    /// As [`date_code`] gives it, or 0.
    #[inline]
    pub fn date_code(self) -> u32 {
        self.u32(DATE)
    }

    /// The year of its date. A year past those that a date can have counts as none.
    #[inline]
    pub fn year(self) -> Option<u16> {
        Some(self.date_code() / 10_000).filter(|year| (1..10_000).contains(year)).map(|year| year as u16)
    }

    #[inline]
    pub fn names(self) -> Names<NameId> {
        let [black, white, event, annotator, file, source] =
            std::array::from_fn(|column| NameId(self.u32(NAMES + 4 * column)));
        Names { black, white, event, annotator, file, source }
    }

    /// Black's and White's.
    pub fn ranks(self) -> [Option<Rank>; 2] {
        [RANKS, RANKS + 2].map(|at| Some(decode(&RANK_KINDS, self.0[at])?(self.0[at + 1])))
    }

    #[inline]
    pub fn komi(self) -> Option<Points> {
        self.points(KOMI)
    }

    pub fn handicap(self) -> Option<u8> {
        (self.0[HANDICAP] != 0).then_some(self.0[HANDICAP + 1])
    }

    /// See [`GameFields::folder`].
    pub fn folder(self) -> u16 {
        LittleEndian::read_u16(&self.0[FOLDER..])
    }

    /// Whether the columns that no edit can change are the same in another row.
    pub fn has_shape_of(self, other: GameRow<'_>) -> bool {
        self.0[..WINNER] == other.0[..WINNER] && self.line_hash() == other.line_hash()
    }

    /// Its place in its file.
    pub fn index(self) -> u32 {
        self.u32(INDEX)
    }

    /// The offset and the length of its tree record.
    pub fn tree(self) -> (usize, usize) {
        (LittleEndian::read_u64(&self.0[TREE_OFFSET..]) as usize, self.u32(TREE_LEN) as usize)
    }

    /// The fingerprint of its main line.
    #[inline]
    pub fn line_hash(self) -> u64 {
        LittleEndian::read_u64(&self.0[LINE_HASH..])
    }

    pub fn outcome(self) -> Option<Outcome> {
        Some(Outcome {
            winner: self.winner()?,
            margin: self.points(MARGIN),
            reason: decode(&REASONS, self.0[REASON]),
        })
    }

    /// Whether filters, which compare the date's code, see the date that [`GameRow::info`] gives.
    pub fn has_real_date(self) -> bool {
        self.info().date.map_or(0, date_code) == self.date_code()
    }

    /// Its facts, but for the names.
    pub fn info(self) -> GameInfo {
        let [black_rank, white_rank] = self.ranks();
        GameInfo {
            black_rank,
            white_rank,
            date: date_of(self.date_code()),
            outcome: self.outcome(),
            komi: self.komi(),
            handicap: self.handicap(),
            ..GameInfo::default()
        }
    }

    #[inline]
    fn points(self, at: usize) -> Option<Points> {
        Some(self.u32(at) as i32).filter(|&points| points != NO_POINTS).map(Points::from_hundredths)
    }
}

/// What the map spends on a name, beyond its text.
const OVERHEAD: usize = 80;

#[derive(Debug)]
pub(crate) struct NamesWriter {
    text: Spool,
    bounds: Spool,
    count: u32,
    /// Forgotten when it is full, so a name may be stored more than once.
    known: HashMap<Box<str>, NameId>,
    held: usize,
    limit: usize,
    /// The name of each folder that a game's row can have the number of.
    folders: Vec<NameId>,
    folder_numbers: HashMap<Box<str>, u16>,
}

impl NamesWriter {
    pub fn new(settings: &Settings) -> Self {
        Self {
            text: settings.spool(),
            bounds: settings.spool(),
            count: 0,
            known: HashMap::new(),
            held: 0,
            limit: settings.memory / 32,
            folders: Vec::new(),
            folder_numbers: HashMap::new(),
        }
    }

    pub fn id(&mut self, name: Option<&str>) -> Result<NameId> {
        let Some(name) = name else { return Ok(NameId(0)) };
        if let Some(&id) = self.known.get(name) {
            return Ok(id);
        }
        if self.count == 0 {
            self.bounds.write(&0_u64.to_le_bytes())?;
        }
        self.text.write(name.as_bytes())?;
        self.bounds.write(&(self.text.len() as u64).to_le_bytes())?;
        self.count += 1;
        if self.held > self.limit {
            self.known.clear();
            self.held = 0;
        }
        self.known.insert(name.into(), NameId(self.count));
        self.held += name.len() + OVERHEAD;
        Ok(NameId(self.count))
    }

    /// A folder's number, from 1. Once the numbers have run out a game gets none, and no sync removes it.
    pub fn folder(&mut self, folder: Option<&str>) -> Result<u16> {
        let Some(folder) = folder else { return Ok(0) };
        if let Some(&number) = self.folder_numbers.get(folder) {
            return Ok(number);
        }
        let Ok(number) = u16::try_from(self.folders.len() + 1) else { return Ok(0) };
        let name = self.id(Some(folder))?;
        self.folders.push(name);
        self.folder_numbers.insert(folder.into(), number);
        Ok(number)
    }

    pub fn finish(self, out: &mut ContainerWriter) -> Result<()> {
        self.folders.iter().try_for_each(|name| out.write(&name.0.to_le_bytes()))?;
        out.end_section(sections::FOLDERS);
        self.text.finish(out, sections::NAME_TEXT)?;
        self.bounds.finish(out, sections::NAME_BOUNDS)
    }
}
