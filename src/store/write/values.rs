//! A writer's calls for explored positions.

use std::borrow::Cow;
use std::sync::{MutexGuard, PoisonError};

use super::Writer;
use super::memtable::Shard;
use crate::go::{Color, Position, Target};
use crate::store::records::value_key;
use crate::store::{Error, Result, Value};

impl Writer {
    /// Stores a value of up to 64 KiB for a position, in place of any earlier one.
    ///
    /// The ko mark and who plays next are part of a position, and symmetric positions are one. The position
    /// belongs to no game, so `find` and `lookup` do not see it.
    pub fn put(&self, position: &Position, value: &[u8]) -> Result<()> {
        let target = Target::new(&position.board);
        let (key, shard) = self.shard(&target, position.to_play)?;
        self.store_value(shard, key, &target, position, value)
    }

    /// The newest value of a position, committed or not.
    pub fn get(&self, position: &Position) -> Result<Option<Value<'static>>> {
        let target = Target::new(&position.board);
        let (key, shard) = self.shard(&target, position.to_play)?;
        self.current(&shard, key, &target, position.to_play)
    }

    /// Reads, changes and writes the value of a position, with no other thread's write in between.
    ///
    /// `change` is given the current value, and returns the new one or `None` to leave things as they are.
    /// The new value belongs to the position as it is given here. `change` must not call the writer.
    pub fn update<V: AsRef<[u8]>>(
        &self,
        position: &Position,
        change: impl FnOnce(Option<Value<'_>>) -> Option<V>,
    ) -> Result<()> {
        let target = Target::new(&position.board);
        let (key, shard) = self.shard(&target, position.to_play)?;
        match change(self.current(&shard, key, &target, position.to_play)?) {
            Some(value) => self.store_value(shard, key, &target, position, value.as_ref()),
            None => Ok(()),
        }
    }

    #[inline]
    fn shard(&self, target: &Target<'_>, to_play: Color) -> Result<(u64, MutexGuard<'_, Shard>)> {
        self.require_sound()?;
        Ok(self.shared.memtable.lock(value_key(target.key(), to_play)))
    }

    fn current(
        &self,
        shard: &Shard,
        key: u64,
        target: &Target<'_>,
        to_play: Color,
    ) -> Result<Option<Value<'static>>> {
        if let Some((bytes, symmetry)) = shard.get(key, target, to_play) {
            return Ok(Some(Value { bytes: Cow::Owned(bytes.to_vec()), symmetry }));
        }
        let view = self.shared.view.read().unwrap_or_else(PoisonError::into_inner);
        Ok(view.value(target, key, to_play)?.map(Value::into_owned))
    }

    #[inline]
    fn store_value(
        &self,
        mut shard: MutexGuard<'_, Shard>,
        key: u64,
        target: &Target<'_>,
        position: &Position,
        value: &[u8],
    ) -> Result<()> {
        Error::limit("the value", value.len(), Value::MAX_BYTES)?;
        shard.put(key, target, position, value);
        if !shard.is_full() {
            return Ok(());
        }
        drop(shard);
        self.change(|state| {
            // Another thread may have spilled while this one waited.
            let is_full = self.shared.memtable.lock(key).1.is_full();
            if is_full { state.finish_segment() } else { Ok(()) }
        })
    }
}
