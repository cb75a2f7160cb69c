//! A set of points, with a bit for each. Whole sets are combined at once, which the compiler turns into vector code.

use std::fmt;

use super::{Point, Size, read_point};

/// More than the largest board has, so that the rows fill whole vectors.
const ROWS: usize = 32;

/// A set of points, such as a group, its liberties or the legal moves.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct PointSet {
    /// Bit `x` of row `y`.
    pub(super) rows: [u32; ROWS],
}

impl PointSet {
    /// The empty set.
    pub const fn new() -> Self {
        Self { rows: [0; ROWS] }
    }

    /// Whether it has this point.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.rows[usize::from(point.y())] >> point.x() & 1 == 1
    }

    /// Adds a point.
    #[inline]
    pub fn insert(&mut self, point: Point) {
        self.rows[usize::from(point.y())] |= 1 << point.x();
    }

    /// Takes a point out.
    #[inline]
    pub fn remove(&mut self, point: Point) {
        self.rows[usize::from(point.y())] &= !(1 << point.x());
    }

    /// How many points it has.
    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Whether it has none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rows.iter().fold(0, |any, row| any | row) == 0
    }

    /// Its points, row by row from the top left.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Point> + Clone + use<> {
        let mut rows = self.rows;
        let mut rows_left = (0..ROWS).fold(0_u32, |left, y| left | u32::from(rows[y] != 0) << y);
        std::iter::from_fn(move || {
            let y = rows_left.trailing_zeros();
            let row = rows.get_mut(y as usize)?;
            let x = row.trailing_zeros();
            *row &= *row - 1;
            rows_left ^= u32::from(*row == 0) << y;
            Some(Point::at(x as u8, y as u8))
        })
    }

    /// Says of each point of a board, in the order of [`Size::points`], whether it is in the set.
    pub(crate) fn write_flags(&self, size: Size, flags: &mut [bool]) {
        for (flags, row) in flags[..size.area()].chunks_exact_mut(size.columns().into()).zip(self.rows) {
            for (x, flag) in flags.iter_mut().enumerate() {
                *flag = row >> x & 1 == 1;
            }
        }
    }

    /// The points that one value of SGF's point lists names, `pd` or the rectangle `aa:cc`, if all are on the board.
    /// A rectangle costs its height, not its area.
    pub(crate) fn read(value: &str, size: Size) -> Option<Self> {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let from = read_point(from, size)?;
        let to = read_point(to, size)?;
        let columns = (2 << from.x().max(to.x())) - (1 << from.x().min(to.x()));
        let mut set = Self::new();
        set.rows[from.y().min(to.y()).into()..=from.y().max(to.y()).into()].fill(columns);
        Some(set)
    }

    /// Every point of a board.
    #[inline(always)]
    pub(super) fn all(size: Size) -> Self {
        let row = (1 << size.columns()) - 1;
        Self::by_row(|y| if y < size.rows().into() { row } else { 0 })
    }

    #[inline(always)]
    pub(crate) fn and(&self, other: &Self) -> Self {
        Self::by_row(|y| self.rows[y] & other.rows[y])
    }

    #[inline(always)]
    pub(crate) fn or(&self, other: &Self) -> Self {
        Self::by_row(|y| self.rows[y] | other.rows[y])
    }

    #[inline(always)]
    pub(crate) fn without(&self, other: &Self) -> Self {
        Self::by_row(|y| self.rows[y] & !other.rows[y])
    }

    /// Those of its points that have a neighbour in another set.
    #[inline(always)]
    pub(super) fn next_to(&self, other: &Self) -> Self {
        let mut padded = [0; ROWS + 2];
        padded[1..=ROWS].copy_from_slice(&other.rows);
        Self::by_row(|y| self.rows[y] & (padded[y] | padded[y + 2] | other.rows[y] << 1 | other.rows[y] >> 1))
    }

    #[inline(always)]
    pub(super) fn by_row(row: impl Fn(usize) -> u32) -> Self {
        let mut set = Self::new();
        for y in 0..ROWS {
            set.rows[y] = row(y);
        }
        set
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::new();
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl fmt::Debug for PointSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|point| point.to_string())).finish()
    }
}
