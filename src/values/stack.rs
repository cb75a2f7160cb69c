//! All of a writer's values: the memtable, and under it the segments, committed or not.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use super::{Memtable, Subject, Value, ValueLayers, ValueSupply, find_value};
use crate::engine::next_to_combine;
use crate::store::{MAX_ROWS, Result, Segment, Settings, SharedFolder};

/// Any number of threads may read it and write to its memtable. One may [`Stack::spill`], which adds a layer, while
/// one other replaces layers.
#[derive(Debug)]
pub(crate) struct Stack {
    pub(super) memtable: Memtable,
    layers: RwLock<ValueLayers>,
    settings: Settings,
    folder: SharedFolder,
}

impl Stack {
    pub fn new(layers: ValueLayers, settings: Settings, folder: SharedFolder) -> Self {
        let memtable = Memtable::new(settings.memory / 3, settings.key_bits);
        Self { memtable, layers: RwLock::new(layers), settings, folder }
    }

    #[inline]
    pub fn get(&self, subject: &Subject<'_>) -> Result<Option<Value<'static>>> {
        // A value leaves the memtable only after a layer has it, so this order cannot miss one.
        match self.memtable.get(subject) {
            Some(known) => Ok(known),
            None => Ok(find_value(&self.read().0, subject)?.and_then(Value::of).map(Value::into_owned)),
        }
    }

    pub fn layers(&self) -> ValueLayers {
        self.read().clone()
    }

    /// Moves the memtable's frozen values to a new layer.
    pub fn spill(&self) -> Result<()> {
        let frozen = self.memtable.frozen();
        let is_oldest = self.read().0.is_empty();
        if !frozen.is_empty()
            && let Some(new) = frozen.supply().write(is_oldest, &self.settings)?
        {
            let segment = self.folder.add(new)?;
            self.layers.write().unwrap_or_else(PoisonError::into_inner).0.push(segment);
        }
        self.memtable.thaw(frozen);
        Ok(())
    }

    /// Combines the newest segments of values until each is over twice the size of the next.
    pub fn combine(&self) -> Result<()> {
        loop {
            let layers = self.layers();
            let segments = layers.segments_of_values();
            let sizes: Vec<u64> = segments.iter().map(|segment| segment.file.file_len()).collect();
            let Some(range) = next_to_combine(&sizes, |range| fit_in_one(&segments[range])) else {
                return Ok(());
            };
            self.rewrite(layers.0.len() - range.len()..layers.0.len())?;
        }
    }

    /// Rewrites the layers into as few as can be, without older values and deletions.
    pub fn compact(&self) -> Result<()> {
        let before = self.layers();
        let mut rest = before.segments_of_values();
        while let [first, ..] = rest {
            let len = (2..=rest.len()).take_while(|&len| fit_in_one(&rest[..len])).last().unwrap_or(1);
            let place = self.read().0.len() - rest.len();
            let has_deletions = first.value_counts()?.total() < first.values_by_key.len() as u64;
            if len > 1 || first.lacks_contexts()? || (place == 0 && has_deletions) {
                self.rewrite(place..place + len)?;
            }
            rest = &rest[len..];
        }
        Ok(())
    }

    /// Copies the values of these, the newest segments of games, to segments of their own.
    pub fn take_over(&self, segments: &[Arc<Segment>]) -> Result<()> {
        for segment in segments.iter().rev() {
            let place = self.read().0.iter().position(|layer| Arc::ptr_eq(layer, segment));
            if let Some(place) = place {
                self.rewrite(place..place + 1)?;
            }
        }
        Ok(())
    }

    /// Replaces a range of the layers by one, or by none if all their values have been deleted.
    fn rewrite(&self, range: Range<usize>) -> Result<()> {
        // Kept to the end, since unmapping the old segments takes time and need not keep readers waiting.
        let old = ValueLayers(self.read().0[range.clone()].to_vec());
        let covers = old.0.first().zip(old.0.last());
        let supply = ValueSupply {
            entries: old.newest()?,
            count: old.0.iter().map(|segment| segment.values_by_key.len()).sum(),
            bytes: old.0.iter().map(|segment| segment.values.len()).sum(),
            covers: covers.map(|(first, last)| [first.meta.covers[0], last.meta.covers[1]]),
        };
        let new = supply.write(range.start == 0, &self.settings)?;
        let segment = new.map(|new| self.folder.add(new)).transpose()?;
        self.layers.write().unwrap_or_else(PoisonError::into_inner).0.splice(range, segment);
        self.folder.discard(old.segments_of_values())
    }

    #[inline]
    fn read(&self) -> RwLockReadGuard<'_, ValueLayers> {
        self.layers.read().unwrap_or_else(PoisonError::into_inner)
    }
}

fn fit_in_one(segments: &[Arc<Segment>]) -> bool {
    segments.iter().map(|segment| segment.values_by_key.len() as u64).sum::<u64>() <= MAX_ROWS.into()
}
