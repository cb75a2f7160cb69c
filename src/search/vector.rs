//! The times of 32 games at once, with AVX2 or without.

use crate::go::{Point, Size};
use crate::positions::{Change, GROUP, lanes_with};

/// A byte for each lane of a group.
pub(super) trait Vector: Copy {
    /// A vector of the same kind, with these bytes. Having one proves that the processor can run its code.
    fn load(self, bytes: &[u8; GROUP]) -> Self;
    fn bytes(self) -> [u8; GROUP];
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    /// A bit for each lane in which this is at most the other.
    fn at_most(self, other: Self) -> u32;
    /// `then` in the lanes in which this equals the other, and `otherwise` in the rest.
    fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self;
    /// A bit for each of these changes that lies in a rectangle.
    fn inside(self, changes: &[[u8; 4]; GROUP], origin: Point, size: Size) -> u32;

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        self.load(&[byte; GROUP])
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Portable([u8; GROUP]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        Self(std::array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }
}

impl Vector for Portable {
    #[inline(always)]
    fn load(self, bytes: &[u8; GROUP]) -> Self {
        Self(*bytes)
    }

    #[inline(always)]
    fn bytes(self) -> [u8; GROUP] {
        self.0
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, u8::max)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, u8::min)
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        self.zip(other, u8::wrapping_sub)
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        lanes_with(&self.zip(other, |a, b| u8::from(a <= b)).0, 1)
    }

    #[inline(always)]
    fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(std::array::from_fn(|lane| {
            if self.0[lane] == other.0[lane] { then.0[lane] } else { otherwise.0[lane] }
        }))
    }

    #[inline(always)]
    fn inside(self, changes: &[[u8; 4]; GROUP], origin: Point, size: Size) -> u32 {
        let mut inside = [0; GROUP];
        for (inside, &change) in inside.iter_mut().zip(changes) {
            let point = Change(u32::from_le_bytes(change)).point();
            let is_inside = (point.x().wrapping_sub(origin.x()) < size.columns())
                & (point.y().wrapping_sub(origin.y()) < size.rows());
            *inside = u8::from(is_inside);
        }
        lanes_with(&inside, 1)
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{GROUP, Point, Size, Vector};

    /// Exists only on a processor that has AVX2.
    #[derive(Clone, Copy, Debug)]
    pub(in super::super) struct Avx2(__m256i);

    impl Avx2 {
        #[target_feature(enable = "avx2")]
        pub fn zero() -> Self {
            Self(_mm256_setzero_si256())
        }
    }

    impl Vector for Avx2 {
        #[inline(always)]
        fn load(self, bytes: &[u8; GROUP]) -> Self {
            // SAFETY: both types are 32 bytes in which every bit pattern is valid.
            Self(unsafe { transmute::<[u8; GROUP], __m256i>(*bytes) })
        }

        #[inline(always)]
        fn bytes(self) -> [u8; GROUP] {
            // SAFETY: both types are 32 bytes in which every bit pattern is valid.
            unsafe { transmute::<__m256i, [u8; GROUP]>(self.0) }
        }

        #[inline(always)]
        fn max(self, other: Self) -> Self {
            // SAFETY: `self` exists, so the processor has AVX2.
            Self(unsafe { _mm256_max_epu8(self.0, other.0) })
        }

        #[inline(always)]
        fn min(self, other: Self) -> Self {
            // SAFETY: `self` exists, so the processor has AVX2.
            Self(unsafe { _mm256_min_epu8(self.0, other.0) })
        }

        #[inline(always)]
        fn wrapping_sub(self, other: Self) -> Self {
            // SAFETY: `self` exists, so the processor has AVX2.
            Self(unsafe { _mm256_sub_epi8(self.0, other.0) })
        }

        #[inline(always)]
        fn at_most(self, other: Self) -> u32 {
            // SAFETY: `self` exists, so the processor has AVX2.
            unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.max(other).0, other.0)) as u32 }
        }

        #[inline(always)]
        fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
            // SAFETY: `self` exists, so the processor has AVX2.
            Self(unsafe { _mm256_blendv_epi8(otherwise.0, then.0, _mm256_cmpeq_epi8(self.0, other.0)) })
        }

        #[inline(always)]
        fn inside(self, changes: &[[u8; 4]; GROUP], origin: Point, size: Size) -> u32 {
            // SAFETY: `self` exists, so the processor has AVX2, and any 128 bytes are four vectors.
            let [xs, ys] = unsafe {
                let changes = transmute::<[[u8; 4]; GROUP], [__m256i; 4]>(*changes);
                let points = |a, b| {
                    let bits = _mm256_set1_epi32(0xFFF);
                    _mm256_packus_epi32(_mm256_and_si256(a, bits), _mm256_and_si256(b, bits))
                };
                let low = points(changes[0], changes[1]);
                let high = points(changes[2], changes[3]);
                let five_bits = _mm256_set1_epi16(31);
                let xs = _mm256_packus_epi16(
                    _mm256_and_si256(_mm256_srli_epi16::<2>(low), five_bits),
                    _mm256_and_si256(_mm256_srli_epi16::<2>(high), five_bits),
                );
                let ys = _mm256_packus_epi16(_mm256_srli_epi16::<7>(low), _mm256_srli_epi16::<7>(high));
                // Packing works on each half of a vector, which leaves the fours in another order.
                let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
                [Self(_mm256_permutevar8x32_epi32(xs, order)), Self(_mm256_permutevar8x32_epi32(ys, order))]
            };
            xs.wrapping_sub(self.splat(origin.x())).at_most(self.splat(size.columns() - 1))
                & ys.wrapping_sub(self.splat(origin.y())).at_most(self.splat(size.rows() - 1))
        }
    }
}
