//! A small source of choices: seeded for tests, or steered by a fuzzer's bytes.

/// The same seed, or the same bytes, always gives the same choices.
#[derive(Clone, Debug)]
pub struct Rng {
    state: u64,
    /// The bytes that are still to steer choices, the next one last.
    script: Vec<u8>,
}

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, script: Vec::new() }
    }

    /// Takes a byte or a few for each choice, and goes on as a seeded source when they run out.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self { state: bytes.len() as u64, script: bytes.iter().rev().copied().collect() }
    }

    /// Whether any of the bytes given to [`Rng::from_bytes`] are left.
    pub fn is_steered(&self) -> bool {
        !self.script.is_empty()
    }

    /// A seeded source of its own, for a long run of choices that should cost a fuzzer two bytes.
    pub fn fork(&mut self) -> Self {
        Self::new(if self.is_steered() { self.below(1 << 16) as u64 } else { self.next_u64() })
    }

    /// SplitMix64.
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let value = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        value ^ value >> 31
    }

    /// A number from 0 to `bound - 1`.
    pub fn below(&mut self, bound: usize) -> usize {
        if !self.is_steered() {
            return (self.next_u64() % bound as u64) as usize;
        }
        let width = (usize::BITS - (bound - 1).leading_zeros()).div_ceil(8);
        (0..width).fold(0, |value, _| value << 8 | usize::from(self.script.pop().unwrap_or(0))) % bound
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// True once in `times`. A fuzzer's zero byte says no.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    /// One of the items, of which there must be some.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// Something, once in `times`.
    pub fn maybe<T>(&mut self, times: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(times).then(|| make(self))
    }

    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.below(256) as u8).collect()
    }
}
