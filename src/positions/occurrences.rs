//! Asking a segment's indexes which nodes may have a position.
//!
//! A position's nodes are all in the thin index, if that has any entry for its thin key, and otherwise all in the
//! index of exact keys. A segment with the full index is one whose thin index is empty.

use super::{BusyHeader, Counts, MOVE_COUNTS, Occurrence, Pointer, Stretch};
use crate::engine::{Candidates, Result, Section, Seek, partition_point};
use crate::games::MoveRecord;
use crate::go::{Board, Size, Symmetry, Target, ThinKey};
use crate::store::Segment;

/// A board's keys. The thin one is worked out when a segment first needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe<'a> {
    pub target: Target<'a>,
    exact: u64,
    /// The thin key, and the number of stones.
    thin: Option<(u64, u32)>,
}

impl<'a> Probe<'a> {
    #[inline(always)]
    pub fn new(target: Target<'a>) -> Self {
        Self { target, exact: target.key(), thin: None }
    }

    /// For a board that will be looked for in this segment first. The wait for its index begins with the first key.
    #[inline(always)]
    pub fn starting_in(segment: &Segment, board: &'a Board) -> Self {
        let mut thin = None;
        if !segment.thin.is_empty() {
            let key = ThinKey::of(board);
            // Damage is reported when the search gets there.
            let _ = segment.thin.seek(&segment.file, thin.insert((key.key(), key.stones())).0);
        }
        Self { thin, ..Self::new(Target::new(board)) }
    }

    #[inline(always)]
    fn thin(&mut self) -> (u64, u32) {
        if let Some(known) = self.thin {
            return known;
        }
        let thin = ThinKey::of(self.target.board);
        *self.thin.insert((thin.key(), thin.stones()))
    }
}

/// The nodes that may have a position, lowest first.
#[derive(Clone, Debug)]
pub(crate) struct Nominees<'a> {
    segment: &'a Segment,
    candidates: Candidates<'a>,
    /// The position's stones, if the candidates are those of the thin index.
    stones: Option<u32>,
}

impl Segment {
    #[inline(always)]
    pub fn nominees(&self, probe: &mut Probe<'_>) -> Result<Nominees<'_>> {
        let seek = self.seek_position(probe)?;
        self.resolve_position(probe, seek)
    }

    /// Starts to bring into the cache what [`Segment::seek_position`] reads.
    #[inline(always)]
    pub fn prefetch_position(&self, probe: &mut Probe<'_>) {
        self.positions.prefetch(&self.file, probe.exact);
        if !self.thin.is_empty() {
            self.thin.prefetch(&self.file, probe.thin().0);
        }
    }

    /// The first half of [`Segment::nominees`]. Other work can be done before the second.
    #[inline(always)]
    pub fn seek_position(&self, probe: &mut Probe<'_>) -> Result<Seek> {
        if self.thin.is_empty() {
            return self.positions.seek(&self.file, probe.exact);
        }
        let seek = self.thin.seek(&self.file, probe.thin().0)?;
        // Only to have both waits for memory at once. Damage there is reported if the search gets that far.
        let _ = self.positions.seek(&self.file, probe.exact);
        Ok(seek)
    }

    #[inline(always)]
    pub fn resolve_position(&self, probe: &mut Probe<'_>, mut seek: Seek) -> Result<Nominees<'_>> {
        if !self.thin.is_empty() {
            let candidates = self.thin.resolve(&self.file, seek)?;
            if candidates.clone().next().is_some() {
                return Ok(Nominees { segment: self, candidates, stones: Some(probe.thin().1) });
            }
            seek = self.positions.seek(&self.file, probe.exact)?;
        }
        Ok(Nominees { segment: self, candidates: self.positions.resolve(&self.file, seek)?, stones: None })
    }

    /// The first of the nominees whose board is the target's, and the symmetry that turns it so.
    #[inline(always)]
    pub fn first_match(
        &self,
        target: &Target<'_>,
        nominees: Nominees<'_>,
    ) -> Result<Option<(u32, Symmetry)>> {
        // Among thin ones, nominees that are not the position are common.
        let are_thin = nominees.stones.is_some();
        let mut ahead = nominees.clone();
        while are_thin && let Some(node) = ahead.next() {
            self.prefetch_board(node?)?;
        }
        for node in nominees {
            let node = node?;
            // With the size known to the compiler, a point's place is cheaper to work out.
            let may_fit = match target.board.size() {
                _ if !are_thin => true,
                Size::STANDARD => self.last_moves_fit(node, target.board, Size::STANDARD)?,
                size => self.last_moves_fit(node, target.board, size)?,
            };
            if !may_fit {
                continue;
            }
            let mut board = Board::default();
            self.read_board(node, &mut board)?;
            if let Some(symmetry) = target.symmetry_from(&board) {
                return Ok(Some((node, symmetry)));
            }
        }
        Ok(None)
    }

    /// Whether some symmetry puts the stones of a node's last few moves on a board. If none does, the node does not
    /// have that position, and no replay is needed to say so.
    #[inline(always)]
    fn last_moves_fit(&self, node: u32, board: &Board, size: Size) -> Result<bool> {
        let mut fitting = u8::MAX;
        for &record in self.move_records(node.saturating_sub(LAST_MOVES - 1)..node + 1)?.iter().rev() {
            let record = MoveRecord::from_bytes(record);
            let Some(point) = record.point(size).filter(|_| record.is_simple()) else { break };
            let mut has_stone = 0;
            for symmetry in size.symmetries() {
                let is_there =
                    board.cell_at(size.index(symmetry.turn_point(point, size))) == record.color().cell();
                has_stone |= u8::from(is_there) << symmetry.number();
            }
            fitting &= has_stone;
        }
        Ok(fitting != 0)
    }

    pub fn occurrences(&self, target: &Target<'_>) -> Result<Occurrences> {
        let nominees = self.nominees(&mut Probe::new(*target))?;
        for node in nominees.clone() {
            let node = node?;
            self.prefetch_board(node)?;
            self.prefetch_move(node);
            self.prefetch_game_of(node)?;
        }
        let mut found = Vec::new();
        for node in nominees {
            let node = node?;
            let Some(occurrence) = self.occurrence(target, node, &self.board(node)?)? else { continue };
            if found.is_empty()
                && let Some(busy) = self.busy(node, occurrence.symmetry)?
            {
                return Ok(Occurrences::Busy(busy));
            }
            found.push(occurrence);
        }
        Ok(Occurrences::Few(found))
    }

    /// A node, whose board is given, as an occurrence of the target if it is one.
    #[inline]
    pub fn occurrence(&self, target: &Target<'_>, node: u32, board: &Board) -> Result<Option<Occurrence>> {
        let Some(symmetry) = target.symmetry_from(board) else { return Ok(None) };
        Ok(Some(Occurrence { node, symmetry, has_ko: board.ko().is_some(), outlook: self.outlook(node)? }))
    }

    /// The position that a node is the witness of, if it is one.
    pub fn busy(&self, witness: u32, symmetry: Symmetry) -> Result<Option<Busy>> {
        let Some(row) = self.file.find_row(self.busy_table, witness)? else { return Ok(None) };
        let data = self.file.rest(self.busy_data, Pointer::decode(row).offset)?;
        let header = BusyHeader::decode(self.file.row(data, 0)?);
        let moves =
            self.file.part(data, BusyHeader::LEN, (header.moves as usize).saturating_mul(MOVE_COUNTS))?;
        let len = (header.occurrences as usize).saturating_mul(Occurrence::LEN);
        let occurrences = self.file.part(data, BusyHeader::LEN + moves.len(), len)?;
        Ok(Some(Busy { witness, counts: header.counts, symmetry, moves, occurrences }))
    }
}

impl Iterator for Nominees<'_> {
    type Item = Result<u32>;

    #[inline(always)]
    fn next(&mut self) -> Option<Result<u32>> {
        let segment = self.segment;
        loop {
            match (self.candidates.next()?, self.stones) {
                (Err(fault), _) => return Some(Err(fault)),
                (Ok(payload), None) => return Some(segment.indexed_node(&segment.positions, payload)),
                (Ok(payload), Some(stones)) => {
                    let node = Stretch::node(payload, stones);
                    if node < segment.meta.nodes.into() {
                        return Some(Ok(node as u32));
                    }
                }
            }
        }
    }
}

/// How many of its moves a doubtful nominee is tried by.
const LAST_MOVES: u32 = 4;

/// All the occurrences of one position in one segment.
#[derive(Clone, Debug)]
pub(crate) enum Occurrences {
    Few(Vec<Occurrence>),
    Busy(Busy),
}

/// A busy position whose witness has been checked against the board that was asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Busy {
    pub witness: u32,
    pub counts: Counts,
    /// Turns the witness into the board that was asked for.
    pub symmetry: Symmetry,
    moves: Section,
    occurrences: Section,
}

impl Busy {
    /// The number of occurrences.
    #[inline]
    pub fn len(&self) -> usize {
        self.occurrences.len() / Occurrence::LEN
    }

    /// The next moves as they lie on the witness, each with its counts.
    pub fn moves<'a>(
        &self,
        segment: &'a Segment,
    ) -> Result<impl ExactSizeIterator<Item = (MoveRecord, Counts)> + use<'a>> {
        let rows = segment.file.whole(self.moves)?.as_chunks::<MOVE_COUNTS>().0;
        Ok(rows.iter().map(|row| (MoveRecord::from_bytes([row[0], row[1]]), Counts::decode(&row[2..]))))
    }
}

impl Occurrences {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Few(occurrences) => occurrences.len(),
            Self::Busy(busy) => busy.len(),
        }
    }

    /// One of the occurrences, which are in order of node.
    #[inline(always)]
    pub fn get(&self, segment: &Segment, number: usize) -> Result<Occurrence> {
        match self {
            Self::Few(occurrences) => Ok(occurrences[number]),
            Self::Busy(busy) => {
                let stored = Occurrence::decode(segment.file.row(busy.occurrences, number)?);
                Ok(Occurrence { symmetry: stored.symmetry.then(busy.symmetry), ..stored })
            }
        }
    }

    /// The first of the occurrences from `start` on that is not before a node. The search starts nearby, so going
    /// through many nodes in order costs no more than a walk.
    #[inline]
    pub fn first_from(&self, segment: &Segment, start: usize, node: u32) -> Result<usize> {
        let is_before = |at: usize| Ok(at < self.len() && self.get(segment, at)?.node < node);
        let mut first = start;
        let mut step = 1;
        while is_before(first + step - 1)? {
            first += step;
            step *= 2;
        }
        partition_point(first..first + step - 1, is_before)
    }
}
