//! Every position once, in a seeded order.

use super::{Batch, RandomWord, Sample, Sampler, Shuffle};
use crate::store::{Error, ErrorKind, Result};

/// One pass over the positions of a [`Sampler`], in which each comes exactly once.
///
/// The order depends only on the seed, the epoch's number and the games that are kept, as a sampler's draws do. No
/// list of positions is made: an epoch takes O(1) memory, and O(1) time for each draw.
///
/// ```
/// use okonomi::{Filter, Sample, Store};
///
/// /// One worker's part of a run, from where it had stopped.
/// fn work(store: &Store, worker: u64, workers: u64, done: u64) -> okonomi::Result<u64> {
///     let sampler = store.sampler(&Filter::new(), 7)?.random_symmetry(true);
///     let mut epoch = sampler.epoch(0).shard(worker, workers)?.starting_at(done);
///     let mut buffer = vec![Sample::default(); 256];
///     while let filled @ 1.. = epoch.fill(&mut buffer)? {
///         println!("{} samples", buffer[..filled].len());
///     }
///     Ok(epoch.place())
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "an epoch does nothing until it fills a buffer"]
pub struct Epoch {
    sampler: Sampler,
    shuffle: Shuffle,
    /// The seed of the words that turn its samples.
    turning_seed: u64,
    /// Its places in the whole order are `first`, `first + step` and so on.
    first: u64,
    step: u64,
    /// How many of them have been drawn.
    place: u64,
    /// Whether its last draw has already filled a batch of one, and is to come again.
    repeats_last: bool,
}

impl Sampler {
    /// The epoch with this number. Each number has its own order, and its own symmetries.
    pub fn epoch(&self, number: u64) -> Epoch {
        let key = RandomWord::new(!self.seed, number).0;
        let shuffle = Shuffle::new(self.positions(), key);
        Epoch {
            sampler: self.clone(),
            shuffle,
            turning_seed: !key,
            first: 0,
            step: 1,
            place: 0,
            repeats_last: false,
        }
    }
}

impl Epoch {
    /// Part `index` of `count`, counted from 0, from its start: it has every `count`th draw. The parts have no
    /// position in common, together they have all, and their lengths differ by at most one.
    pub fn shard(self, index: u64, count: u64) -> Result<Self> {
        if index >= count {
            let cause = format!("there is no shard {index} among {count}: they are counted from 0");
            return Err(Error::invalid(ErrorKind::OutOfRange, cause));
        }
        let first = self.first.saturating_add(index.saturating_mul(self.step));
        Ok(Self { first, step: self.step.saturating_mul(count), place: 0, repeats_last: false, ..self })
    }

    /// Goes on from this [place](Epoch::place), to resume a run.
    pub fn starting_at(self, place: u64) -> Self {
        Self { place: place.min(self.positions()), repeats_last: false, ..self }
    }

    /// How many draws it has from start to end.
    pub fn positions(&self) -> u64 {
        self.sampler.positions().saturating_sub(self.first).div_ceil(self.step)
    }

    /// How many of them lie behind it.
    pub fn place(&self) -> u64 {
        self.place
    }

    /// How many are still to come.
    pub fn remaining(&self) -> u64 {
        self.positions() - self.place
    }

    /// Overwrites the start of the buffer with the next draws, and gives their number. That is less than the buffer
    /// holds only at the end. After an error the epoch has not moved on.
    pub fn fill(&mut self, buffer: &mut [Sample]) -> Result<usize> {
        let count = self.at_most(buffer.len());
        self.draw(&mut buffer[..count])?;
        self.place += count as u64;
        Ok(count)
    }

    /// As [`Sampler::fill_batch`], and gives the number of samples, which is 0 at the end.
    ///
    /// Every shard fills the same number of batches, since trainers wait for each other at each. So where the longer
    /// shards have one sample left for a batch of its own, the shorter ones hold one back from their last full batch.
    /// Only with batches of one must they give it twice.
    pub fn fill_batch(&mut self, batch: &mut Batch, count: usize) -> Result<usize> {
        let all = self.sampler.positions();
        if all < self.step {
            let cause = format!("{all} positions are too few to give each of {} shards a batch", self.step);
            return Err(Error::invalid(ErrorKind::OutOfRange, cause));
        }
        let holds_back = self.remaining() == count as u64 && self.positions() < all.div_ceil(self.step);
        let len = if holds_back && count > 1 { count - 1 } else { self.at_most(count) };
        self.fill_exactly(batch, len)?;
        self.repeats_last = holds_back && count == 1 && !self.repeats_last;
        self.place -= u64::from(self.repeats_last);
        Ok(len)
    }

    /// Fills a batch with this many draws, which it must still have.
    pub(super) fn fill_exactly(&mut self, batch: &mut Batch, count: usize) -> Result<()> {
        self.sampler.build(batch, count, |samples| self.draw(samples))?;
        self.place += count as u64;
        Ok(())
    }

    fn at_most(&self, count: usize) -> usize {
        self.remaining().min(count as u64) as usize
    }

    fn draw(&self, buffer: &mut [Sample]) -> Result<()> {
        self.sampler.draw(buffer, |offset| {
            let place = self.first + (self.place + offset) * self.step;
            (self.shuffle.at(place), RandomWord::new(self.turning_seed, place))
        })
    }
}
