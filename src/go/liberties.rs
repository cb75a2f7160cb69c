//! Groups, their liberties, and all legal moves at once.

use std::hint::select_unpredictable;

use super::board::LOW_BITS;
use super::symmetry::spread;
use super::{Board, Color, Move, Point, PointSet, Position, Size, with_vectors};

/// How many stones away [`legal_moves`] looks for a liberty, before it asks the rules.
const REACH: usize = 2;
/// The cells in a row of a framed board. With the frame, every point has four neighbours.
const WIDTH: usize = 32;
/// The cells of a framed board, as a power of two so that a place needs no test against the end.
const CELLS: usize = 1024;

impl Board {
    /// The stones that are connected to the one on a point, itself included. An empty point has no group.
    pub fn group(&self, point: Point) -> PointSet {
        let Some(color) = self.stone(point) else { return PointSet::new() };
        let stones = Contents::of(self).stones[color as usize];
        let mut group = PointSet::from_iter([point]);
        loop {
            let grown = group.or(&stones.next_to(&group));
            if grown == group {
                return group;
            }
            group = grown;
        }
    }

    /// The empty points next to the [group](Board::group) on a point. A point with the ko mark is empty.
    ///
    /// ```
    /// use okonomi::Board;
    ///
    /// let board: Board = "X X O\n. O .\n. . .".parse()?;
    /// assert_eq!(board.group("aa".parse()?).len(), 2);
    /// assert!(board.liberties("aa".parse()?).iter().eq(["ab".parse()?]));
    /// assert_eq!(board.liberty_counts(), [1, 1, 1, 0, 3, 0, 0, 0, 0]);
    /// # Ok::<(), okonomi::go::ParseError>(())
    /// ```
    pub fn liberties(&self, point: Point) -> PointSet {
        Contents::of(self).empty.next_to(&self.group(point))
    }

    /// For each point, in the order of [`Size::points`], the number of liberties of the group on it, or 0 if it is
    /// empty. More than 255 count as 255.
    pub fn liberty_counts(&self) -> Vec<u8> {
        let mut counts = vec![0; self.size.area()];
        self.write_liberty_counts(&mut counts);
        counts
    }

    /// The same, into a buffer of the board's area.
    pub(crate) fn write_liberty_counts(&self, counts: &mut [u8]) {
        with_vectors(
            #[inline(always)]
            || count_liberties(self, counts),
        );
    }
}

impl Position {
    /// The points on which [`Position::play`] would accept a move. A pass is always legal too.
    ///
    /// Suicide and retaking a ko at once are illegal. A position has no history, so superko is left to the caller.
    ///
    /// ```
    /// use okonomi::{Color, Position};
    ///
    /// let position = Position { board: ". O .\nO . .".parse()?, to_play: Color::Black };
    /// let legal = position.legal_moves();
    /// assert_eq!(legal.len(), 3);
    /// assert!(!legal.contains("aa".parse()?));
    /// # Ok::<(), okonomi::go::ParseError>(())
    /// ```
    pub fn legal_moves(&self) -> PointSet {
        with_vectors(
            #[inline(always)]
            || legal_moves(self),
        )
    }
}

/// The points of a board, by what is on them.
struct Contents {
    /// By colour.
    stones: [PointSet; 2],
    empty: PointSet,
    ko: PointSet,
}

impl Contents {
    #[inline(always)]
    fn of(board: &Board) -> Self {
        let mut rows = [0; 32];
        // With the size known to the compiler, every shift and offset is a constant.
        match board.size {
            Size::STANDARD => spread(board, Size::STANDARD, false, &mut rows),
            size => spread(board, size, false, &mut rows),
        }
        let low = PointSet::by_row(|y| low_bits(rows[y]));
        let high = PointSet::by_row(|y| low_bits(rows[y] >> 1));
        let stones = [low.without(&high), high.without(&low)];
        Self {
            empty: PointSet::all(board.size).without(&stones[0].or(&stones[1])),
            ko: low.and(&high),
            stones,
        }
    }
}

/// The low bit of each of a word's 32 cells.
#[inline(always)]
fn low_bits(cells: u64) -> u32 {
    let bits = cells & LOW_BITS;
    let bits = (bits | bits >> 1) & 0x3333_3333_3333_3333;
    let bits = (bits | bits >> 2) & 0x0F0F_0F0F_0F0F_0F0F;
    let bits = (bits | bits >> 4) & 0x00FF_00FF_00FF_00FF;
    let bits = (bits | bits >> 8) & 0x0000_FFFF_0000_FFFF;
    (bits | bits >> 16) as u32
}

/// Settles nearly every point by what lies close to it, and puts the few others to the rules.
#[inline(always)]
pub(super) fn legal_moves(position: &Position) -> PointSet {
    let Contents { stones, empty, ko } = Contents::of(&position.board);
    let own = &stones[position.to_play as usize];
    let opponents = &stones[position.to_play.opponent() as usize];
    // A stone on an open point has a liberty of its own. The other empty points are enclosed.
    let open = empty.next_to(&empty);
    // These stones have an open liberty, which a move on an enclosed point leaves them.
    let safe = |stones: &PointSet| {
        let mut safe = stones.next_to(&open);
        for _ in 0..REACH {
            safe = safe.or(&stones.next_to(&safe));
        }
        safe
    };
    let safe_own = safe(own);
    let mut legal = open.or(&empty.next_to(&safe_own)).without(&ko);
    let doubtful = empty.without(&legal);
    if doubtful.is_empty() {
        return legal;
    }
    // Among nothing but safe opponents, a move is suicide.
    let unsettled = own.or(opponents).without(&safe(opponents));
    for point in doubtful.next_to(&unsettled).or(&ko).iter() {
        if is_legal(position, point) {
            legal.insert(point);
        }
    }
    legal
}

#[inline(never)]
fn is_legal(position: &Position, point: Point) -> bool {
    let mut board = position.board;
    board.execute(Move::new(position.to_play, point), |_, _| {}).violation.is_none()
}

#[inline(always)]
pub(super) fn count_liberties(board: &Board, counts: &mut [u8]) {
    /// What a cell holds, besides a stone that is in no group yet and the number of the last group that has had
    /// an empty point as its liberty.
    const FRAME_OR_DONE: u16 = u16::MAX;
    let stone = |color: Color| FRAME_OR_DONE - u16::from(color.cell());
    let place = |point: Point| (usize::from(point.y()) + 1) * WIDTH + usize::from(point.x());

    let Contents { stones: [black, white], empty, .. } = Contents::of(board);
    let mut cells = [FRAME_OR_DONE; CELLS];
    for (y, row) in cells[WIDTH..].chunks_exact_mut(WIDTH).take(board.size.rows().into()).enumerate() {
        for (x, cell) in row.iter_mut().enumerate() {
            let has = |set: &PointSet| set.rows[y] >> x & 1 == 1;
            *cell = if has(&black) { stone(Color::Black) } else { *cell };
            *cell = if has(&white) { stone(Color::White) } else { *cell };
            *cell = if has(&empty) { 0 } else { *cell };
        }
    }

    // The stones in the order in which they were reached, so that those of a group lie together.
    let mut reached = [0_u16; CELLS];
    let mut group_of = [0_u16; CELLS];
    let mut liberties_of = [0_u8; CELLS];
    let mut group = 0;
    for start in black.or(&white).iter().map(place) {
        let color = std::mem::replace(&mut cells[start % CELLS], FRAME_OR_DONE);
        if color == FRAME_OR_DONE {
            continue;
        }
        group += 1;
        reached[0] = start as u16;
        let mut len = 1;
        let mut visited = 0;
        let mut liberties = 0_u32;
        while visited < len {
            let at = usize::from(reached[visited % CELLS]);
            group_of[at % CELLS] = group;
            for next in [at - WIDTH, at - 1, at + 1, at + WIDTH] {
                let cell = &mut cells[next % CELLS];
                let is_new_liberty = *cell < group;
                let is_new_stone = *cell == color;
                // Written always and kept only if new, which spares a branch that cannot be predicted.
                reached[len % CELLS] = next as u16;
                len += usize::from(is_new_stone);
                liberties += u32::from(is_new_liberty);
                *cell = select_unpredictable(is_new_stone, FRAME_OR_DONE, (*cell).max(group));
            }
            visited += 1;
        }
        liberties_of[usize::from(group) % CELLS] = liberties.min(255) as u8;
    }
    let rows =
        counts.chunks_exact_mut(board.size.columns().into()).zip(group_of[WIDTH..].chunks_exact(WIDTH));
    for (counts, groups) in rows {
        for (count, &group) in counts.iter_mut().zip(groups) {
            *count = liberties_of[usize::from(group) % CELLS];
        }
    }
}
