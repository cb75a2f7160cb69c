//! The position key: a hash of size and stones that is the same under every symmetry.
//!
//! Each symmetry has a *key sum*: the sum, over the stones, of the colour's value times a weight of the
//! point that the stone is turned to. Turning the board only reorders the key sums, so a total over them
//! does not change. The weights are single bytes, so that a whole board is about a hundred vector
//! multiplications from a table of 3 KiB. The function is part of the file format.

use std::sync::OnceLock;

use super::board::CAPACITY;
use super::{Board, Color, Point, Size, Symmetry};

/// What a cell counts for: empty, black, white, ko.
const VALUES: [u8; 4] = [0, 61, 113, 0];
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// The finaliser of SplitMix64: a bijection in which every bit depends on every other.
#[inline]
pub(crate) const fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

impl Board {
    /// A 64-bit hash of the size and the stones, equal for all symmetries of the board. The ko mark
    /// plays no part. It is the same in every release, and different boards may share it.
    #[inline]
    pub fn key(&self) -> u64 {
        KeySums::of(self).key(self.size)
    }
}

/// The weights for one board size.
#[derive(Debug)]
pub(crate) struct Weights {
    size: Size,
    /// By point, then sum.
    by_point: Vec<[i16; 8]>,
    /// By 32 bytes of the packed board, then cell within the byte, then sum, then byte.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    by_vector: Vec<[[Vector; 8]; 4]>,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Vector([i8; 32]);

impl Weights {
    #[inline(always)]
    pub fn of(size: Size) -> &'static Self {
        static TABLES: [[OnceLock<Box<Weights>>; 25]; 25] = [const { [const { OnceLock::new() }; 25] }; 25];
        TABLES[usize::from(size.rows() - 1)][usize::from(size.columns() - 1)]
            .get_or_init(|| Box::new(Self::new(size)))
    }

    #[cold]
    fn new(size: Size) -> Self {
        let mut by_point = vec![[0; 8]; size.area()];
        let mut by_vector = vec![[[Vector::default(); 8]; 4]; size.packed_len().div_ceil(32)];
        for (index, point) in size.points().enumerate() {
            for (number, symmetry) in size.symmetries().iter().enumerate() {
                let turned = size.index(symmetry.turn_point(point, size)) as u64;
                // Odd, so that no stone counts for nothing.
                let weight = (mix((turned + 1).wrapping_mul(GOLDEN)) >> 56) as i8 | 1;
                by_point[index][number] = weight.into();
                by_vector[index / 128][index % 4][number].0[index / 4 % 32] = weight;
            }
        }
        Self { size, by_point, by_vector }
    }
}

/// The eight sums of a board, modulo 2^16. A rectangle leaves the last four at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct KeySums([i16; 8]);

impl KeySums {
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        Self::some_of::<8>(board)
    }

    /// At least the first `N` sums.
    #[inline(always)]
    fn some_of<const N: usize>(board: &Board) -> Self {
        let weights = Weights::of(board.size);
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, which is all that the function asks.
            return unsafe { Self::of_avx2::<N>(&board.cells, weights) };
        }
        Self::of_portable(&board.cells, weights)
    }

    pub(super) fn of_portable(cells: &[u8; CAPACITY], weights: &Weights) -> Self {
        let mut sums = Self::default();
        for (&byte, points) in cells.iter().zip(weights.by_point.chunks(4)).filter(|(byte, _)| **byte != 0) {
            for (cell, point) in points.iter().enumerate() {
                sums.accumulate(point, VALUES[usize::from(byte >> (2 * cell) & 3)].into());
            }
        }
        sums
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn of_avx2<const N: usize>(cells: &[u8; CAPACITY], weights: &Weights) -> Self {
        use std::arch::x86_64::*;
        use std::mem::transmute;

        let values = _mm256_set1_epi32(i32::from_le_bytes(VALUES));
        let mut sums = [_mm256_setzero_si256(); 8];
        for (&bytes, weights) in cells.as_chunks::<32>().0.iter().zip(&weights.by_vector) {
            // SAFETY: both types are 32 bytes in which every bit pattern is valid.
            let mut bytes = unsafe { transmute::<[u8; 32], __m256i>(bytes) };
            for weights in weights {
                let stones = _mm256_shuffle_epi8(values, _mm256_and_si256(bytes, _mm256_set1_epi8(3)));
                bytes = _mm256_srli_epi16::<2>(bytes);
                for (sum, weights) in sums[..N].iter_mut().zip(weights) {
                    // SAFETY: as above.
                    let weights = unsafe { transmute::<[i8; 32], __m256i>(weights.0) };
                    // Two products are at most 2 * 113 * 127, so this never saturates.
                    *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(stones, weights));
                }
            }
        }
        let fold = |a, b| _mm256_hadd_epi16(a, b);
        let [a, b, c, d, e, f, g, h] = sums;
        let halves = fold(fold(fold(a, b), fold(c, d)), fold(fold(e, f), fold(g, h)));
        let total = _mm_add_epi16(_mm256_castsi256_si128(halves), _mm256_extracti128_si256::<1>(halves));
        // SAFETY: both types are 16 bytes in which every bit pattern is valid.
        Self(unsafe { transmute::<__m128i, [i16; 8]>(total) })
    }

    #[inline(always)]
    fn accumulate(&mut self, weights: &[i16; 8], value: i16) {
        // All are read before any is written, or the compiler could not make one vector operation of it.
        let sums = self.0;
        let weights = *weights;
        self.0 = std::array::from_fn(|at| sums[at].wrapping_add(weights[at].wrapping_mul(value)));
    }

    #[inline(always)]
    pub fn add_stone(&mut self, weights: &Weights, point: Point, color: Color) {
        self.accumulate(
            &weights.by_point[weights.size.index(point)],
            VALUES[usize::from(color.cell())].into(),
        );
    }

    #[inline(always)]
    pub fn remove_stone(&mut self, weights: &Weights, point: Point, color: Color) {
        self.accumulate(
            &weights.by_point[weights.size.index(point)],
            -i16::from(VALUES[usize::from(color.cell())]),
        );
    }

    /// A bit for each symmetry that may turn the other board into this one. It takes one sum of the other.
    #[inline(always)]
    pub fn symmetries_from(&self, other: &Board) -> u8 {
        let first = Self::some_of::<1>(other).0[0];
        let is_possible = |symmetry: &Symmetry| self.0[usize::from(symmetry.inverse().number())] == first;
        let all = Symmetry::ALL
            .iter()
            .fold(0, |bits, symmetry| bits | u8::from(is_possible(symmetry)) << symmetry.number());
        all & u8::MAX >> (8 - other.size.symmetries().len())
    }

    /// The key of each. That is several times as quick as one at a time between other work.
    #[inline(always)]
    pub fn keys(all: &[Self], size: Size) -> Vec<u64> {
        let mut keys = vec![0; all.len()];
        for (key, sums) in keys.iter_mut().zip(all) {
            *key = sums.key(size);
        }
        keys
    }

    #[inline(always)]
    pub fn key(&self, size: Size) -> u64 {
        let seed = u64::from(size.columns()) << 8 | u64::from(size.rows());
        mix(self.0.iter().fold(seed, |total, &sum| {
            let spread = u64::from(sum as u16).wrapping_mul(GOLDEN);
            total.wrapping_add(spread ^ spread >> 29)
        }))
    }
}
