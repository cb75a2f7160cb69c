//! The seed for a command that was given none.

use std::hash::{BuildHasher, RandomState};

/// A number of 32 bits is short enough to type again, and survives any JSON reader.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(0_u8) >> 32
}
