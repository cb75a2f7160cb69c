//! What sets apart the values of one position.

use super::{Error, ErrorKind, Result};
use crate::go::{Point, PointSet, Size, Symmetry};

/// What a value depends on besides its position: a few bytes, such as a network's name, the komi and the rules, and
/// the points that superko bans.
///
/// A position has one value in each context. The calls that take none use the empty context, which is the default.
/// Banned points turn with the board, so symmetric positions stay one.
///
/// ```
/// use okonomi::{Context, Options, Position, Writer};
/// # let folder = tempfile::tempdir()?;
///
/// let writer = Writer::open(&folder, Options::new())?;
/// let position = Position::default();
/// let strong = Context::new(b"net 40, komi 7.5");
/// writer.put_in(&position, &strong, b"46%")?;
///
/// assert!(writer.get_in(&position, &strong)?.is_some());
/// assert!(writer.get_in(&position, &strong.banning(["dd".parse()?]))?.is_none());
/// assert!(writer.get(&position)?.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Context<'a> {
    bytes: &'a [u8],
    banned: PointSet,
}

impl<'a> Context<'a> {
    /// The most bytes in a context.
    pub const MAX_BYTES: usize = 255;
    /// No bytes and no banned points.
    pub const EMPTY: Self = Self::new(&[]);

    /// A context of these bytes, whose meaning is the caller's.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, banned: PointSet::new() }
    }

    /// The same, with these points banned as well.
    pub fn banning(mut self, points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().for_each(|point| self.banned.insert(point));
        self
    }

    /// Its bytes.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Its banned points.
    pub fn banned(&self) -> &PointSet {
        &self.banned
    }

    /// Whether it is [`Context::EMPTY`].
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty() && self.banned.is_empty()
    }

    /// The context that goes with a position of this size when the position is turned.
    pub fn turned(&self, symmetry: Symmetry, size: Size) -> Self {
        Self::new(self.bytes).banning(self.banned.iter().map(|point| symmetry.turn_point(point, size)))
    }

    /// Refuses a context that no position of this size can have.
    pub(crate) fn require_fit(&self, size: Size) -> Result<()> {
        Error::limit("the context", self.bytes.len(), Self::MAX_BYTES)?;
        match self.banned.iter().find(|&point| !size.contains(point)) {
            Some(point) => {
                let cause = format!("the banned point {point} is off the board, which is {size}");
                Err(Error::invalid(ErrorKind::OutOfRange, cause))
            }
            None => Ok(()),
        }
    }
}
