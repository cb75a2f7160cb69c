//! The position key: a hash of size and stones that is the same under every symmetry.
//!
//! Each symmetry has a *key sum*: the sum, over the stones, of the colour's value times a weight of the
//! point that the stone is turned to. Turning the board only reorders the key sums, so a total over them
//! does not change. The weights are single bytes, so that a whole board is about a hundred vector
//! multiplications from a table of 3 KiB. The function is part of the file format, as is that of the [`ThinKey`].

use std::sync::OnceLock;

use super::board::CAPACITY;
use super::symmetry::turns_into;
use super::{Board, Color, Point, Size, Symmetry, with_vectors};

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

    /// The lowest-numbered symmetry that turns this board's stones into those of `other`, if the sizes
    /// are equal and there is one. Ko marks are ignored.
    pub fn symmetry_to(&self, other: &Self) -> Option<Symmetry> {
        Target::new(other).symmetry_from(self)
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

/// A board that others are compared with, its key sums worked out once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target<'a> {
    pub board: &'a Board,
    pub sums: KeySums,
}

impl<'a> Target<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board) -> Self {
        Self { board, sums: KeySums::of(board) }
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.sums.key(self.board.size)
    }

    /// The lowest symmetry that turns the stones of `from` into the target's.
    pub fn symmetry_from(&self, from: &Board) -> Option<Symmetry> {
        self.next_symmetry_from(from, 0)
    }

    /// Every symmetry that turns the stones of `from` into the target's, lowest first.
    pub fn symmetries_from<'b>(&'b self, from: &'b Board) -> impl Iterator<Item = Symmetry> + 'b {
        let mut least = 0;
        std::iter::from_fn(move || {
            let found = self.next_symmetry_from(from, least)?;
            least = found.number() + 1;
            Some(found)
        })
    }

    /// The lowest such symmetry whose number is `least` or more.
    fn next_symmetry_from(&self, from: &Board, least: u8) -> Option<Symmetry> {
        if from.size != self.board.size {
            return None;
        }
        with_vectors(
            #[inline(always)]
            || {
                // The sums rule out nearly every wrong symmetry; the stones decide.
                let mut left = u32::from(self.sums.symmetries_from(from)) & u32::MAX << least;
                while let Some(symmetry) = Symmetry::new(left.trailing_zeros() as u8) {
                    if turns_into(from, symmetry, self.board) {
                        return Some(symmetry);
                    }
                    left &= left - 1;
                }
                None
            },
        )
    }

    /// As [`Target::symmetries_from`], keeping those that also bring the ko marks together.
    pub fn exact_symmetries_from<'b>(&'b self, from: &'b Board) -> impl Iterator<Item = Symmetry> + 'b {
        let ko = from.ko();
        let wanted = self.board.ko();
        self.symmetries_from(from)
            .filter(move |symmetry| ko.map(|ko| symmetry.turn_point(ko, from.size)) == wanted)
    }
}

/// The number of stones from which each mask after the first applies.
const THRESHOLDS: [u32; 4] = [24, 48, 96, 192];

/// For one size, each mask as a board whose cells have both bits set on the points that count.
type Masks = [Board; THRESHOLDS.len() + 1];

/// A hash of the stones on only some points, so that neighbouring positions of a game share it. This form can follow
/// a game from move to move.
///
/// The fuller a board, the fewer points count: each *mask* has half the points of the one before. So a key
/// always stands for one or two dozen stones, which is enough to tell games apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ThinKey {
    stones: u32,
    level: usize,
    mask: &'static Board,
    /// Of the stones inside the mask.
    sums: KeySums,
}

impl ThinKey {
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        let stones = board.stone_count() as u32;
        let level = THRESHOLDS.iter().filter(|&&threshold| stones >= threshold).count();
        let mask = &masks(board.size)[level];
        let cells: [u8; CAPACITY] = std::array::from_fn(|at| board.cells[at] & mask.cells[at]);
        Self { stones, level, mask, sums: KeySums::of(&Board { cells, size: board.size }) }
    }

    /// The number of stones on the whole board.
    #[inline]
    pub fn stones(&self) -> u32 {
        self.stones
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.sums.key(self.mask.size) ^ mix(self.level as u64)
    }

    /// Follows a stone that was put on an empty point to make `board`. False if the key is sure to be the same.
    #[inline(always)]
    pub fn add_stone(&mut self, weights: &Weights, point: Point, color: Color, board: &Board) -> bool {
        self.stones += 1;
        if THRESHOLDS.get(self.level) == Some(&self.stones) {
            *self = Self::of(board);
            return true;
        }
        let counts = self.mask.cell(point) != 0;
        if counts {
            self.sums.add_stone(weights, point, color);
        }
        counts
    }
}

#[inline]
fn masks(size: Size) -> &'static Masks {
    static TABLES: [[OnceLock<Box<Masks>>; 25]; 25] = [const { [const { OnceLock::new() }; 25] }; 25];
    let table = &TABLES[usize::from(size.rows() - 1)][usize::from(size.columns() - 1)];
    table.get_or_init(|| Box::new(std::array::from_fn(|level| mask(size, level))))
}

#[cold]
fn mask(size: Size, level: usize) -> Board {
    let mut mask = Board::new(size);
    for point in size.points().filter(|&point| orbit(size, point).is_multiple_of(1 << level)) {
        mask.set_cell(point, 3);
    }
    mask
}

/// A number from 1 for a point's distances from the two nearest edges, which no symmetry changes.
fn orbit(size: Size, point: Point) -> usize {
    let across = usize::from(point.x().min(size.columns() - 1 - point.x()));
    let down = usize::from(point.y().min(size.rows() - 1 - point.y()));
    let further = across.max(down);
    further * (further + 1) / 2 + across.min(down) + 1
}
