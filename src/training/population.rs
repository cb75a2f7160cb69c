//! The positions that can be drawn, numbered from 0 in order of node, and the way from a number to its node.

use crate::filter::Filter;
use crate::games::MoveRecord;
use crate::go::{Outcome, Points, Size};
use crate::store::{Error, ErrorKind, Result, Store};

/// Neighbouring nodes of one main line, each followed by a move. Nearly every game is one stretch.
///
/// It carries the facts of its game, so that a draw need not read the game's row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    /// The number of its first position.
    start: u64,
    len: u32,
    first_node: u32,
    /// The move number of its first node.
    first_move: u32,
    pub segment: u32,
    pub game: u32,
    /// The leading bits of the hash of the main line of the game's first record, which decide its side of a split.
    /// A new lead must not move a game to the other side.
    pub lot: u32,
    pub outcome: Option<Outcome>,
    pub komi: Option<Points>,
    size: Size,
}

/// Never empty.
#[derive(Debug)]
pub(super) struct Population {
    stretches: Vec<Stretch>,
    /// For every `1 << shift` positions, the stretch that has the first of them. There are at least as many
    /// entries as stretches, so a search passes at most one stretch on average.
    guide: Vec<usize>,
    shift: u32,
    len: u64,
    /// The size of its first board, and the first size that differs.
    sizes: (Size, Option<Size>),
}

impl Population {
    pub fn gather(store: &Store, filter: &Filter) -> Result<Self> {
        store.segments().iter().for_each(|segment| segment.file.expect_bulk_reads());
        let mut stretches = Vec::new();
        for game in store.kept_games(filter) {
            let game = game?;
            let row = game.row;
            let root = game.nodes()?.start;
            let first =
                store.part_of(game.id())?.map_or(Ok(game), |part| store.live_game(part.game.span.start))?;
            let mut stretch = Stretch {
                start: 0,
                len: 0,
                first_node: root,
                first_move: game.segment.move_record(root)?.has_move().into(),
                segment: store.segment_of(game.id())? as u32,
                game: game.number,
                lot: (first.row.line_hash() >> 32) as u32,
                outcome: row.outcome(),
                komi: row.komi(),
                size: game.size()?,
            };
            let following = game.segment.move_records(root + 1..row.main_line().end)?;
            let mut add = |moves: &[[u8; 2]]| {
                stretch.len = moves.len() as u32;
                if stretch.len > 0 {
                    stretches.push(stretch);
                }
                stretch.first_node += stretch.len + 1;
                let interruption = following.get((stretch.first_node - root - 1) as usize);
                let is_a_move = interruption.is_some_and(|&record| MoveRecord::from_bytes(record).has_move());
                stretch.first_move += stretch.len + u32::from(is_a_move);
            };
            // A fold with no early exit becomes vector code.
            if following.iter().fold(false, |any, move_record| any | interrupts(move_record)) {
                following.split(interrupts).for_each(add);
            } else {
                add(following);
            }
        }
        Self::number(stretches)
    }

    pub fn retaining(&self, keep: impl FnMut(&Stretch) -> bool) -> Result<Self> {
        Self::number(self.stretches.iter().copied().filter(keep).collect())
    }

    fn number(mut stretches: Vec<Stretch>) -> Result<Self> {
        let mut len = 0;
        for stretch in &mut stretches {
            stretch.start = len;
            len += u64::from(stretch.len);
        }
        let shift = len.checked_div(stretches.len() as u64).ok_or(Error::NothingToSample)?.ilog2();
        let mut guide = Vec::with_capacity((len >> shift) as usize + 1);
        for (number, stretch) in stretches.iter().enumerate() {
            guide.resize((stretch.start + u64::from(stretch.len)).div_ceil(1 << shift) as usize, number);
        }
        let size = stretches[0].size;
        let sizes = (size, stretches.iter().map(|stretch| stretch.size).find(|&other| other != size));
        Ok(Self { stretches, guide, shift, len, sizes })
    }

    /// The size of every board. If there are several sizes, that is an error.
    pub fn only_size(&self) -> Result<Size> {
        match self.sizes {
            (only, None) => Ok(only),
            (first, Some(other)) => {
                let cause = format!("an array holds one board size, and the games have {first} and {other}");
                Err(Error::invalid(ErrorKind::MixedSizes, cause))
            }
        }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The first half of a search: a stretch at or shortly before that of a position.
    /// It has no branch, so the reads of several searches overlap.
    pub fn approach(&self, position: u64) -> usize {
        let number = self.guide[(position >> self.shift) as usize];
        number + usize::from(!self.stretches[number].has(position))
    }

    /// The stretch of a position and its node, given what [`Population::approach`] gave.
    pub fn locate(&self, position: u64, mut number: usize) -> (&Stretch, u32) {
        while !self.stretches[number].has(position) {
            number += 1;
        }
        let stretch = &self.stretches[number];
        (stretch, stretch.first_node + (position - stretch.start) as u32)
    }
}

impl Stretch {
    /// The number of moves from the root to one of its nodes.
    pub fn move_number(&self, node: u32) -> u32 {
        self.first_move + (node - self.first_node)
    }

    /// For a position that is not before it.
    fn has(&self, position: u64) -> bool {
        position - self.start < u64::from(self.len)
    }
}

/// Whether a node is anything other than a move on the board of the node before.
fn interrupts(move_record: &[u8; 2]) -> bool {
    let move_record = MoveRecord::from_bytes(*move_record);
    !move_record.has_move() | move_record.has_setup()
}
