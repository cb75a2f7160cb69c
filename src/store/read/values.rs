//! Reading the values of explored positions.

use std::borrow::Cow;
use std::sync::Arc;

use super::Store;
use crate::engine::Seek;
use crate::engine::flatten_result;
use crate::go::{Color, Position, Symmetry, Target};
use crate::store::Result;
use crate::store::records::value_key;
use crate::store::segment::NewestValues;

/// How many segments are searched side by side, so that their waits for memory overlap.
const TOGETHER: usize = 8;

/// The value of an explored position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value<'a> {
    /// What was put.
    pub bytes: Cow<'a, [u8]>,
    /// Turns the position as it was put into the one that was asked for. Use it on any move in the value.
    pub symmetry: Symmetry,
}

impl Value<'_> {
    /// The most bytes in a value.
    pub const MAX_BYTES: usize = 64 << 10;

    /// The same value, no longer borrowed from the store.
    pub fn into_owned(self) -> Value<'static> {
        Value { bytes: Cow::Owned(self.bytes.into_owned()), symmetry: self.symmetry }
    }
}

impl Store {
    /// The newest value of a position, in O(log n). The ko mark and who plays next must agree; symmetric
    /// positions are one.
    pub fn get(&self, position: &Position) -> Result<Option<Value<'_>>> {
        let target = Target::new(&position.board);
        self.value(&target, value_key(target.key(), position.to_play), position.to_play)
    }

    /// Every explored position as it was last put, with its value, in no useful order.
    pub fn values(&self) -> impl Iterator<Item = Result<(Position, &[u8])>> {
        flatten_result(
            self.newest_values().map(|entries| {
                entries.map(|entry| Ok(entry.map(|entry| (entry.position(), entry.value()))?))
            }),
        )
    }

    /// The number of explored positions. If several segments have some, the first call reads them all.
    pub fn value_count(&self) -> Result<u64> {
        if let Some(&count) = self.0.value_count.get() {
            return Ok(count);
        }
        let mut counts =
            self.segments().iter().map(|segment| segment.values_by_key.len()).filter(|&len| len > 0);
        let count = match (counts.next(), counts.next()) {
            (only, None) => only.unwrap_or(0) as u64,
            _ => self.newest_values()?.try_fold(0, |count, entry| entry.map(|_| count + 1))?,
        };
        Ok(*self.0.value_count.get_or_init(|| count))
    }

    #[inline]
    pub(crate) fn value(&self, target: &Target<'_>, key: u64, to_play: Color) -> Result<Option<Value<'_>>> {
        let mut seeks = [Seek::default(); TOGETHER];
        for segments in self.segments().rchunks(TOGETHER) {
            for (segment, seek) in segments.iter().zip(&mut seeks) {
                *seek = segment.values_by_key.seek(&segment.file, key)?;
            }
            for (segment, &seek) in segments.iter().zip(&seeks).rev() {
                if let Some((bytes, symmetry)) = segment.value(seek, target, to_play)? {
                    return Ok(Some(Value { bytes: Cow::Borrowed(bytes), symmetry }));
                }
            }
        }
        Ok(None)
    }

    fn newest_values(&self) -> Result<NewestValues<'_>> {
        Ok(NewestValues::new(self.segments().iter().map(Arc::as_ref))?)
    }
}
