//! The layouts that a store can have.

use okonomi::Options;
use okonomi::store::{PositionIndex, StoreInfo, Stride};

use super::Rng;

pub const STRIDES: [u8; 5] = [1, 2, 7, 16, 64];
pub const INDEXES: [PositionIndex; 2] = [PositionIndex::Full, PositionIndex::Thin];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub stride: u8,
    pub index: PositionIndex,
    pub pattern_index: bool,
}

impl Layout {
    pub fn random(rng: &mut Rng) -> Self {
        Self { stride: rng.pick(&STRIDES), index: rng.pick(&INDEXES), pattern_index: rng.one_in(2) }
    }

    pub fn of(info: &StoreInfo) -> Self {
        Self { stride: info.stride.get(), index: info.index, pattern_index: info.pattern_index }
    }

    /// Every combination of the settings, with these strides.
    pub fn all(strides: &[u8]) -> Vec<Self> {
        let mut all = Vec::new();
        for &stride in strides {
            for index in INDEXES {
                all.extend([true, false].map(|pattern_index| Self { stride, index, pattern_index }));
            }
        }
        all
    }

    pub fn apply(self, options: Options) -> Options {
        options.stride(Stride::new(self.stride).unwrap()).index(self.index).pattern_index(self.pattern_index)
    }
}

/// Whether a file is a segment of values, as the directory at its end says.
pub fn has_values(file: &[u8]) -> bool {
    file[file.len().saturating_sub(100)..].windows(4).any(|tag| tag == b"VALN")
}
