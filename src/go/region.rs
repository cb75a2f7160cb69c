//! Sets of points, as SGF's point lists name them.

use super::{Point, Size};

/// A set of points, a word of bits a row. Adding a rectangle costs its height, not its area.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Region([u32; Size::MAX_SIDE as usize]);

impl Region {
    /// The points that one value of a point list names, `pd` or the rectangle `aa:cc`, if all are on the board.
    pub(crate) fn read(value: &str, size: Size) -> Option<Self> {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let from = read_point(from, size)?;
        let to = read_point(to, size)?;
        let columns = (2 << from.x().max(to.x())) - (1 << from.x().min(to.x()));
        let mut region = Self::default();
        region.0[from.y().min(to.y()).into()..=from.y().max(to.y()).into()].fill(columns);
        Some(region)
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(row, added)| *row |= added);
    }

    /// Takes points out, and says whether any were there.
    #[cfg(feature = "sgf")]
    pub(crate) fn remove(&mut self, other: &Self) -> bool {
        let before = self.0;
        self.0.iter_mut().zip(other.0).for_each(|(row, removed)| *row &= !removed);
        self.0 != before
    }

    #[cfg(feature = "sgf")]
    pub(crate) fn contains(&self, point: Point) -> bool {
        self.0[usize::from(point.y())] >> point.x() & 1 == 1
    }

    /// The points, row by row.
    pub(crate) fn points(self) -> impl Iterator<Item = Point> {
        (0..).zip(self.0).filter(|&(_, row)| row != 0).flat_map(|(y, row)| {
            (0..Size::MAX_SIDE).filter(move |x| row >> x & 1 == 1).map(move |x| Point::at(x, y))
        })
    }
}

/// SGF's two letters as a point on the board. White space is left over from wrapped lines and is ignored.
pub(crate) fn read_point(text: &str, size: Size) -> Option<Point> {
    let mut letters =
        text.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(|byte| byte.wrapping_sub(b'a'));
    let point = Point::new(letters.next()?, letters.next()?)?;
    (letters.next().is_none() && size.contains(point)).then_some(point)
}
