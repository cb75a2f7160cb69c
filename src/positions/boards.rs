//! The packed boards of a segment: where they lie, reading or replaying one, and writing them.
//!
//! A read by id waits for memory. The fewer instructions each one takes, the more of them the processor can have
//! waiting at once. So once a span of nodes is known to lie in one run, with all its checksums passed, a single
//! number stands in for the tables and the checks.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use byteorder::{ByteOrder, LittleEndian};

use super::Derived;
use crate::engine::{ContainerWriter, IntervalsWriter, Result, SoundSection, Spool};
use crate::games::MoveRecord;
use crate::go::{Board, Size, with_vectors};
use crate::store::{Segment, Settings, Stride, sections};

/// Neighbouring games of one size, whose boards lie end to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub first_node: u32,
    /// The first node that has a board, divided by the stride.
    pub first_record: u32,
    /// Where that board lies; below 2^48.
    pub offset: usize,
    pub size: Size,
}

impl Run {
    pub const LEN: usize = 16;
    /// Nodes for each hint.
    pub const STEP: u32 = 1024;

    pub fn encode(&self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u32_into(&[self.first_node, self.first_record], &mut row[..8]);
        LittleEndian::write_u48(&mut row[8..], self.offset as u64);
        row[14] = self.size.columns();
        row[15] = self.size.rows();
        row
    }

    #[inline(always)]
    pub fn decode(row: &[u8; Self::LEN]) -> Option<Self> {
        Some(Self {
            first_node: LittleEndian::read_u32(row),
            first_record: LittleEndian::read_u32(&row[4..]),
            offset: (LittleEndian::read_u64(&row[8..]) << 16 >> 16) as usize,
            size: Size::new(row[14], row[15])?,
        })
    }

    /// Where a record lies. One before the run gives an offset that no section has.
    #[inline(always)]
    pub fn offset_of(&self, record: u32) -> usize {
        let skipped = record.wrapping_sub(self.first_record) as usize;
        self.offset.wrapping_add(skipped.wrapping_mul(self.size.packed_len()))
    }
}

/// A node and an offset: the row for an extra board, and for a busy position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pointer {
    pub node: u32,
    pub offset: usize,
}

impl Pointer {
    pub const LEN: usize = 12;
    /// Nodes for each hint.
    pub const STEP: u32 = 256;

    pub fn encode(&self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u32(&mut row, self.node);
        LittleEndian::write_u64(&mut row[4..], self.offset as u64);
        row
    }

    pub fn decode(row: &[u8; Self::LEN]) -> Self {
        Self { node: LittleEndian::read_u32(row), offset: LittleEndian::read_u64(&row[4..]) as usize }
    }
}

impl Segment {
    /// The board of a node that is in the segment and in no dropped game.
    #[inline]
    pub fn board(&self, node: u32) -> Result<Board> {
        let mut board = Board::default();
        self.read_board(node, &mut board).map(|()| board)
    }

    /// As [`Segment::board`], without a copy of the result.
    #[inline(always)]
    pub fn read_board(&self, node: u32, board: &mut Board) -> Result<()> {
        let run = self.run(node)?;
        let (record, anchor) = self.record_of(node);
        *board = Board::new(run.size);
        if anchor != node {
            return self.replay(&run, record, anchor..node, board);
        }
        board.load_record(self.record(&run, record)?);
        Ok(())
    }

    /// The stored record of a node, if it has one.
    #[inline(always)]
    pub fn packed(&self, node: u32) -> Result<Option<&[u8]>> {
        let run = self.run(node)?;
        let (record, anchor) = self.record_of(node);
        if anchor == node {
            return self.record(&run, record).map(Some);
        }
        self.move_record(node)?.needs_board().then(|| self.extra_record(node, run.size)).transpose()
    }

    /// Starts to bring into the cache what [`Segment::board`] will read.
    #[inline(always)]
    pub fn prefetch_board(&self, node: u32) -> Result<()> {
        let (record, anchor) = self.record_of(node);
        if self.meta.layout.stride.get() > 1 {
            self.prefetch_move(node);
            self.prefetch_move(anchor);
            self.prefetch_move(anchor.midpoint(node));
        }
        self.prefetch_record(&self.run(node)?, record);
        Ok(())
    }

    #[inline(always)]
    pub fn prefetch_move(&self, node: u32) {
        self.file.prefetch(self.move_records, 2 * node as usize);
    }

    #[inline(always)]
    pub fn move_record(&self, node: u32) -> Result<MoveRecord> {
        Ok(MoveRecord::from_bytes(*self.file.row(self.move_records, node as usize)?))
    }

    /// The move records of some nodes, as bytes.
    #[inline(always)]
    pub fn move_records(&self, nodes: Range<u32>) -> Result<&[[u8; 2]]> {
        self.file.rows(self.move_records, nodes.start as usize, nodes.len())
    }

    /// See [`MoveRecord::outlook`].
    #[inline]
    pub fn outlook(&self, node: u32) -> Result<MoveRecord> {
        let following =
            if node + 1 < self.meta.nodes { self.move_record(node + 1)? } else { MoveRecord::BLANK };
        Ok(self.move_record(node)?.outlook(following))
    }

    /// The number of the last regular record at or before a node, and the node that it belongs to.
    #[inline(always)]
    fn record_of(&self, node: u32) -> (u32, u32) {
        // Exact while the node times the stride is at most 2^34.
        let record = (u64::from(node).wrapping_mul(self.reciprocal) >> 34) as u32;
        (record, record.wrapping_mul(self.meta.layout.stride.get().into()))
    }

    #[inline(always)]
    pub(super) fn run(&self, node: u32) -> Result<Run> {
        let (number, row) = self.runs.locate(&self.file, node)?;
        Run::decode(row)
            .ok_or_else(|| self.file.damaged(self.runs.rows, number * Run::LEN, "a run has no size"))
    }

    #[inline(always)]
    fn record(&self, run: &Run, record: u32) -> Result<&[u8]> {
        self.file.read(self.boards, run.offset_of(record), run.size.packed_len())
    }

    #[inline(always)]
    fn prefetch_record(&self, run: &Run, record: u32) {
        let offset = run.offset_of(record);
        for line in [0, 64, run.size.packed_len() - 1] {
            self.file.prefetch(self.boards, offset.wrapping_add(line));
        }
    }

    #[cold]
    fn extra_record(&self, node: u32, size: Size) -> Result<&[u8]> {
        let (number, row) = self.extras.locate(&self.file, node)?;
        match Pointer::decode(row) {
            extra if extra.node == node => self.file.read(self.extra_boards, extra.offset, size.packed_len()),
            _ => Err(self.file.damaged(self.extras.rows, number * Pointer::LEN, "a node's board is missing")),
        }
    }

    /// Takes an empty board from the regular record at the start of a range to the node at its end.
    fn replay(&self, run: &Run, record: u32, nodes: Range<u32>, board: &mut Board) -> Result<()> {
        // With the size known to the compiler, a point's place is cheaper to work out.
        with_vectors(
            #[inline(always)]
            || match run.size {
                Size::STANDARD => self.replay_on(Size::STANDARD, run, record, nodes, board),
                size => self.replay_on(size, run, record, nodes, board),
            },
        )
    }

    #[inline(always)]
    fn replay_on(
        &self,
        size: Size,
        run: &Run,
        record: u32,
        nodes: Range<u32>,
        board: &mut Board,
    ) -> Result<()> {
        let anchor = nodes.start;
        let node = nodes.end;
        self.prefetch_move(node);
        self.prefetch_record(run, record);
        // A root or a stored board needs nothing from before it, and every run starts with a root.
        let records = self.move_records(anchor + 1..node + 1)?;
        let is_start = |&record: &[u8; 2]| MoveRecord::from_bytes(record).starts_afresh();
        let mut skipped = 0;
        if records.iter().fold(false, |any, record| any | is_start(record)) {
            skipped = records.iter().rposition(is_start).unwrap_or(0);
        } else {
            board.load_record(self.record(run, record)?);
        }
        let mut ko_is_stale = false;
        for (&move_record, at) in records.iter().zip(u64::from(anchor + 1)..).skip(skipped) {
            let move_record = MoveRecord::from_bytes(move_record);
            match move_record.point(size) {
                Some(point) if move_record.is_simple() => {
                    board.set_cell_at(size.index(point), move_record.color().cell());
                    ko_is_stale = true;
                }
                _ if move_record.is_simple() => ko_is_stale |= move_record.has_move(),
                _ => {
                    self.replay_rare(size, board, move_record, at as u32)?;
                    ko_is_stale = false;
                }
            }
        }
        if ko_is_stale {
            board.clear_ko();
        }
        Ok(())
    }

    #[inline(always)]
    fn replay_rare(&self, size: Size, board: &mut Board, move_record: MoveRecord, node: u32) -> Result<()> {
        if move_record.needs_board() {
            *board = Board::from_record(size, self.extra_record(node, size)?);
            return Ok(());
        }
        if let Some(played) = move_record.played(size) {
            board.execute(played, |_, _| {});
        }
        Ok(())
    }

    /// The record of a node, if there is a shortcut to it.
    #[inline(always)]
    pub fn shortcut(&self, node: u32) -> Option<&[u8; RECORD]> {
        let sound = NonZeroUsize::new(self.shortcuts.0.get()?.get((node / SPAN) as usize)?.load(Relaxed))?;
        self.file.read_sound(SoundSection(sound), (node % SPAN) as usize * RECORD)
    }

    /// Makes the shortcut for a node's span, if it can have one yet.
    #[inline]
    pub fn learn_shortcut(&self, node: u32) {
        if self.meta.layout.stride == Stride::ONE
            && self.meta.dropped_games == 0
            && let Some(sound) = self.sound_span(node / SPAN * SPAN)
        {
            let spans = self
                .shortcuts
                .0
                .get_or_init(|| (0..=self.meta.nodes / SPAN).map(|_| AtomicUsize::new(0)).collect());
            spans[(node / SPAN) as usize].store(sound.0.get(), Relaxed);
        }
    }

    pub fn learn_all_shortcuts(&self) {
        (0..self.meta.nodes).step_by(SPAN as usize).for_each(|node| self.learn_shortcut(node));
    }

    fn sound_span(&self, first: u32) -> Option<SoundSection> {
        let count = SPAN.min(self.meta.nodes - first);
        let run = self
            .run(first + count - 1)
            .ok()
            .filter(|run| run.size == Size::STANDARD && run.first_node <= first)?;
        self.file
            .sound_section(self.file.part(self.boards, run.offset_of(first), count as usize * RECORD).ok()?)
    }
}

/// The nodes that share a shortcut.
const SPAN: u32 = 512;
const RECORD: usize = Size::STANDARD.packed_len();

/// For each span, where its boards start if they are known to be sound, or 0. Made when the first is known.
#[derive(Debug, Default)]
pub(crate) struct Shortcuts(OnceLock<Box<[AtomicUsize]>>);

/// Regular boards go straight into the open section of the file; the rest waits.
#[derive(Debug)]
pub(super) struct BoardsWriter {
    stride: u32,
    /// The size of the run's boards.
    run: Option<Size>,
    runs: IntervalsWriter<{ Run::LEN }, { Run::STEP }>,
    extra_boards: Spool,
    extras: IntervalsWriter<{ Pointer::LEN }, { Pointer::STEP }>,
}

impl BoardsWriter {
    pub fn new(settings: &Settings) -> Self {
        Self {
            stride: settings.layout.stride.get().into(),
            run: None,
            runs: IntervalsWriter::new(settings.spool()),
            extra_boards: settings.spool(),
            extras: IntervalsWriter::new(settings.spool()),
        }
    }

    pub fn add(&mut self, out: &mut ContainerWriter, game: &Derived) -> Result<()> {
        let size = game.size;
        let first_node = game.nodes.start;
        if self.run.replace(size) != Some(size) {
            let first_record = first_node.div_ceil(self.stride);
            self.runs.push(&Run { first_node, first_record, offset: out.offset(), size }.encode())?;
        }
        for (&node, packed) in game.extra_nodes.iter().zip(game.extra_boards.chunks(size.packed_len())) {
            self.extras.push(&Pointer { node, offset: self.extra_boards.len() }.encode())?;
            self.extra_boards.write(packed)?;
        }
        out.write(&game.boards)
    }

    pub fn finish(self, out: &mut ContainerWriter, nodes: u32) -> Result<()> {
        out.end_section(sections::BOARDS);
        self.runs.finish(out, sections::RUNS, nodes)?;
        self.extra_boards.finish(out, sections::EXTRA_BOARDS)?;
        self.extras.finish(out, sections::EXTRAS, nodes)
    }
}
