//! A node's board: its packed record, or the replay from the nearest one.

use std::ops::Range;

use super::Segment;
use crate::engine::Result;
use crate::go::{Board, Size, with_vectors};
use crate::store::records::{Link, MoveRecord, Pointer, Run};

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
        let run = self.run(node)?;
        let (record, anchor) = self.record_of(node);
        self.prefetch_record(&run, record);
        if self.meta.layout.stride.get() > 1 {
            self.file.prefetch(self.move_records, 2 * anchor as usize);
            self.prefetch_move(node);
        }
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
        // A run starts with a root, which needs nothing from before it.
        let first = if anchor >= run.first_node {
            board.load_record(self.record(run, record)?);
            anchor + 1
        } else {
            run.first_node
        };
        let mut ko_is_stale = false;
        for (&move_record, at) in self.move_records(first..node + 1)?.iter().zip(u64::from(first)..) {
            let move_record = MoveRecord::from_bytes(move_record);
            match move_record.point(size) {
                Some(point) if move_record.is_simple() => {
                    board.set_cell_at(size.index(point), move_record.color().cell());
                    ko_is_stale = true;
                }
                _ if move_record.is_simple() => ko_is_stale |= move_record.has_move(),
                _ => {
                    self.replay_rare(board, move_record, at as u32)?;
                    ko_is_stale = false;
                }
            }
        }
        if ko_is_stale {
            board.clear_ko();
        }
        Ok(())
    }

    #[inline(never)]
    fn replay_rare(&self, board: &mut Board, move_record: MoveRecord, node: u32) -> Result<()> {
        let size = board.size();
        if move_record.needs_board() {
            *board = Board::from_record(size, self.extra_record(node, size)?);
            return Ok(());
        }
        if move_record.link() == Link::Root {
            *board = Board::new(size);
        }
        if let Some(played) = move_record.played(size) {
            board.execute(played, |_, _| {});
        }
        Ok(())
    }
}
