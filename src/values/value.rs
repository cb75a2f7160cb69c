//! The values of explored positions, and the contexts that set them apart.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{Subject, ValueEntry, find_value};
use crate::engine::flatten_result;
use crate::filter::{Condition, Filter};
use crate::go::{Board, Color, Point, PointSet, Position, Size, Symmetry, Target};
use crate::store::{Error, ErrorKind, Result, Store, cached};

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

    pub(crate) fn order(&self, other: &Self) -> Ordering {
        self.bytes.cmp(other.bytes).then_with(|| self.banned.iter().cmp(other.banned.iter()))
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

/// The value of an explored position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value<'a> {
    /// What was put.
    pub bytes: Cow<'a, [u8]>,
    /// Turns the position as it was put into the one that was asked for. Use it on any move in the value.
    pub symmetry: Symmetry,
}

impl<'a> Value<'a> {
    /// The most bytes in a value.
    pub const MAX_BYTES: usize = 64 << 10;

    /// The same value, no longer borrowed from the store.
    pub fn into_owned(self) -> Value<'static> {
        Value { bytes: Cow::Owned(self.bytes.into_owned()), symmetry: self.symmetry }
    }

    /// What a search for a subject's entry comes to.
    #[inline]
    pub(crate) fn of((entry, symmetry): (ValueEntry<'a>, Symmetry)) -> Option<Self> {
        Some(Self { bytes: Cow::Borrowed(entry.value()?), symmetry })
    }
}

/// An explored position as it was last put.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explored<'a> {
    /// The position.
    pub position: Position,
    /// Its context.
    pub context: Context<'a>,
    /// Its value.
    pub value: &'a [u8],
}

impl<'a> Explored<'a> {
    /// What an entry says, unless it is a deletion.
    pub(crate) fn of(entry: ValueEntry<'a>) -> Option<Self> {
        Some(Self { value: entry.value()?, position: entry.position(), context: entry.context() })
    }
}

impl Store {
    /// The newest value of a position, in O(log n). The ko mark and who plays next must agree; symmetric
    /// positions are one.
    pub fn get(&self, position: &Position) -> Result<Option<Value<'_>>> {
        self.value(&Subject::new(position))
    }

    /// The newest value of a position in a [`Context`].
    pub fn get_in(&self, position: &Position, context: &Context<'_>) -> Result<Option<Value<'_>>> {
        self.value(&Subject::checked(position, context)?)
    }

    /// The newest value of a position in each context that has one, in order of context.
    pub fn get_all(&self, position: &Position) -> Result<Vec<(Context<'_>, Value<'_>)>> {
        let mut values = Vec::new();
        self.visit_values(&position.board, &[position.to_play], |_, context, value| {
            values.push((context, value))
        })?;
        values.sort_by(|(a, _), (b, _)| a.order(b));
        Ok(values)
    }

    /// The same in no order, for a board with each of some players to move.
    pub(crate) fn visit_values<'a>(
        &'a self,
        board: &Board,
        turns: &[Color],
        mut visit: impl FnMut(Color, Context<'a>, Value<'a>),
    ) -> Result<()> {
        let layers = &self.0.values.0[..];
        if layers.is_empty() {
            return Ok(());
        }
        let target = Target::new(board);
        let mut has_plain = false;
        for layer in layers {
            has_plain |= layer.value_counts()?.without_context > 0;
        }
        for &to_play in turns {
            let plain = Subject::of(target, to_play);
            if has_plain && let Some(value) = self.value(&plain)? {
                visit(to_play, Context::EMPTY, value);
            }
            for (age, layer) in layers.iter().enumerate() {
                for entry in layer.entries_in_contexts(plain.key)? {
                    let Some(put) = Explored::of(entry).filter(|put| put.position.to_play == to_play) else {
                        continue;
                    };
                    // Bans that the board's own symmetry makes equal are one context, which goes by the least of them.
                    let turns = target.exact_symmetries_from(&put.position.board);
                    let turned = turns.map(|turn| (put.context.turned(turn, board.size()), turn));
                    let Some((context, symmetry)) = turned.min_by(|(a, _), (b, _)| a.order(b)) else {
                        continue;
                    };
                    let newer = &layers[age + 1..];
                    if newer.is_empty()
                        || find_value(newer, &Subject::of(target, to_play).within(&context))?.is_none()
                    {
                        visit(to_play, context, Value { bytes: put.value.into(), symmetry });
                    }
                }
            }
        }
        Ok(())
    }

    /// Every explored position of every context, in no useful order.
    pub fn explored(&self) -> impl Iterator<Item = Result<Explored<'_>>> {
        let entries = flatten_result(self.0.values.newest());
        entries.filter_map(|entry| entry.map(Explored::of).map_err(Into::into).transpose())
    }

    /// Those of them that a filter keeps: all, or those of a size, or none if it asks more of games.
    pub fn kept_explored<'a>(&'a self, filter: &'a Filter) -> impl Iterator<Item = Result<Explored<'a>>> {
        let is_kept = |it: &Explored<'_>| filter.keeps_positions_of(it.position.board.size());
        let all =
            filter.conditions.iter().all(|it| matches!(it, Condition::Size(_))).then(|| self.explored());
        all.into_iter().flatten().filter(move |explored| explored.as_ref().map_or(true, is_kept))
    }

    /// How many [`Store::explored`] gives. If several segments have some, the first call reads them all.
    pub fn explored_count(&self) -> Result<u64> {
        Ok(cached(&self.0.value_counts, || self.0.values.counts())?.total())
    }

    #[inline]
    fn value(&self, subject: &Subject<'_>) -> Result<Option<Value<'_>>> {
        Ok(find_value(&self.0.values.0, subject)?.and_then(Value::of))
    }
}
