//! A policy as it is stored: a number for each point and the pass, in 16 bits each.
//!
//! A number keeps its sign, its first 11 significant bits and its exponent, which counts from the greatest among them.
//! Where that is shorter, only those that are not 0 are kept, with their indexes.

use std::sync::OnceLock;

use super::{EditError, Size, Symmetry, with_vectors};

/// The bits of an `f32` that are rounded away.
const DROPPED: u32 = 13;
const SIGN: u16 = 1 << 15;
/// In the first field, which is the count of numbers: their indexes follow them.
const SPARSE: u16 = 1 << 15;

/// The stored bytes of a policy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy<'a> {
    /// What the magnitude of each number counts from, as the bits of an `f32`.
    base: u32,
    numbers: &'a [[u8; 2]],
    indexes: Option<&'a [[u8; 2]]>,
}

impl<'a> Policy<'a> {
    /// More than any policy takes.
    pub const MAX_BYTES: usize = 2048;

    pub fn encode(numbers: &[f32], size: Size) -> Result<Box<[u8]>, EditError> {
        if numbers.len() != size.area() + 1 || !numbers.iter().all(|number| number.abs() < 1e38) {
            return Err(EditError::Policy(size));
        }
        let rounded = |number: &f32| (number.abs().to_bits() + (1 << (DROPPED - 1))) >> DROPPED;
        let base = (numbers.iter().map(rounded).fold(0, u32::max) >> 10).saturating_sub(31) as u16;
        let code = |number: &f32| match rounded(number).saturating_sub(u32::from(base) << 10) as u16 {
            magnitude if magnitude > 0 && *number < 0.0 => magnitude | SIGN,
            magnitude => magnitude,
        };
        let codes: Vec<u16> = numbers.iter().map(code).collect();
        let (indexes, kept): (Vec<u16>, Vec<u16>) = (0..).zip(&codes).filter(|&(_, &code)| code != 0).unzip();
        let fields = if 2 * kept.len() < codes.len() {
            [&[kept.len() as u16 | SPARSE, base], &kept[..], &indexes].concat()
        } else {
            [&[codes.len() as u16, base], &codes[..]].concat()
        };
        Ok(fields.into_iter().flat_map(u16::to_le_bytes).collect())
    }

    /// The policy at the start of some bytes, and how many it takes.
    #[inline]
    pub fn decode(bytes: &'a [u8]) -> Option<(Self, usize)> {
        let (head, fields) = bytes.as_chunks().0.split_first_chunk()?;
        let [count, base] = head.map(u16::from_le_bytes);
        let (numbers, rest) = fields.split_at_checked((count & !SPARSE).into())?;
        let indexes = if count & SPARSE == 0 { None } else { Some(rest.get(..numbers.len())?) };
        let len = 2 * (2 + numbers.len() + indexes.map_or(0, <[_]>::len));
        Some((Self { base: u32::from(base) << 23, numbers, indexes }, len))
    }

    pub fn to_vec(self, size: Size) -> Option<Vec<f32>> {
        let mut numbers = vec![0.0; size.area() + 1];
        self.write_turned(size, Symmetry::IDENTITY, &mut numbers).map(|()| numbers)
    }

    /// Overwrites a number for each point and the pass. `None` if it is not for a board of this size.
    pub fn write_turned(self, size: Size, symmetry: Symmetry, out: &mut [f32]) -> Option<()> {
        let number = |code: u16| {
            let magnitude = self.base.wrapping_add(u32::from(code & !SIGN) << DROPPED);
            f32::from_bits(if code == 0 { 0 } else { magnitude | u32::from(code & SIGN) << 16 })
        };
        if let Some(indexes) = self.indexes {
            let places = turned_indexes(size, symmetry);
            out.fill(0.0);
            for (&code, &index) in self.numbers.iter().zip(indexes) {
                let place = *places.get(usize::from(u16::from_le_bytes(index)))?;
                out[usize::from(place)] = number(u16::from_le_bytes(code));
            }
            return Some(());
        }
        let mut turned = [[0; 2]; 1024];
        let mut codes = Some(self.numbers).filter(|codes| codes.len() == out.len())?;
        if symmetry != Symmetry::IDENTITY {
            for (&code, &place) in codes.iter().zip(turned_indexes(size, symmetry)) {
                turned[usize::from(place) % 1024] = code;
            }
            codes = &turned;
        }
        with_vectors(
            #[inline(always)]
            || out.iter_mut().zip(codes).for_each(|(out, &code)| *out = number(u16::from_le_bytes(code))),
        );
        Some(())
    }
}

/// For the index of each point and of the pass, its index on the turned board.
fn turned_indexes(size: Size, symmetry: Symmetry) -> &'static [u16] {
    static TABLES: [[OnceLock<Vec<u16>>; 26]; 26] = [const { [const { OnceLock::new() }; 26] }; 26];
    let tables = TABLES[usize::from(size.columns())][usize::from(size.rows())].get_or_init(|| {
        let table = |turn: &'static Symmetry| {
            size.points().map(move |point| size.index(turn.turn_point(point, size))).chain([size.area()])
        };
        size.symmetries().iter().flat_map(table).map(|index| index as u16).collect()
    });
    &tables[usize::from(symmetry.number()) * (size.area() + 1)..][..=size.area()]
}
