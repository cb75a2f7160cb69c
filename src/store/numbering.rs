//! From a segment's ids to its local numbers and back, across the gaps that dropped games have left.

use byteorder::{ByteOrder, LittleEndian};

use super::sections;
use crate::engine::{Container, Result};

/// Says where the ids go on after a run of dropped games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gap {
    /// The games and the nodes that the segment stores before the run.
    pub stored: [u32; 2],
    /// The game ids and the node ids that it has passed over, up to the end of the run.
    pub skipped: [u64; 2],
}

impl Gap {
    pub const LEN: usize = 24;

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u32_into(&self.stored, &mut row[..8]);
        LittleEndian::write_u64_into(&self.skipped, &mut row[8..]);
        row
    }

    #[inline]
    pub fn decode(row: &[u8; Self::LEN]) -> Self {
        Self {
            stored: [0, 4].map(|at| LittleEndian::read_u32(&row[at..])),
            skipped: [8, 16].map(|at| LittleEndian::read_u64(&row[at..])),
        }
    }
}

/// The columns of a [`Gap`].
pub(super) const OF_GAMES: usize = 0;
pub(super) const OF_NODES: usize = 1;
/// The most entries that a guide has for each gap. So few of them span more than one gap.
const ENTRIES_PER_GAP: u64 = 4;

/// Ids are counted from the segment's first here, and called *offsets*.
#[derive(Debug, Default)]
pub(crate) struct Numbering {
    gaps: Vec<Gap>,
    /// For games and for nodes.
    by_number: [Guide; 2],
    by_offset: [Guide; 2],
}

/// For every `1 << shift` values, how many gaps end before the first of them.
#[derive(Debug, Default)]
struct Guide {
    before: Vec<u32>,
    shift: u32,
}

impl Numbering {
    pub fn read(file: &Container) -> Result<Self> {
        let section = file.section(sections::GAPS);
        let gaps: Vec<Gap> = file.whole(section)?.as_chunks().0.iter().map(Gap::decode).collect();
        let rises = |pair: &[Gap], column: usize| {
            pair[0].stored[column] < pair[1].stored[column]
                && pair[0].skipped[column] < pair[1].skipped[column]
        };
        let is_sound = gaps.windows(2).all(|pair| rises(pair, OF_GAMES) && rises(pair, OF_NODES))
            && gaps.iter().flat_map(|gap| gap.skipped).all(|skipped| (1..1 << 62).contains(&skipped));
        if !is_sound {
            return Err(file.damaged(section, 0, "the runs of dropped games are out of order"));
        }
        Ok(Self {
            by_number: [OF_GAMES, OF_NODES].map(|column| Guide::new(&gaps, |gap| number_after(gap, column))),
            by_offset: [OF_GAMES, OF_NODES].map(|column| Guide::new(&gaps, |gap| offset_after(gap, column))),
            gaps,
        })
    }

    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// The last gap, or an empty one at the start if there is none.
    pub fn last(&self) -> Gap {
        self.gaps.last().copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn offset_of(&self, column: usize, number: u32) -> u64 {
        let number = u64::from(number);
        if self.gaps.is_empty() {
            return number;
        }
        let passed = self.by_number[column].passed(&self.gaps, number, |gap| number_after(gap, column));
        number + self.skipped_by(passed, column)
    }

    /// The number at an offset that is within the segment. If the offset lies in a gap, the error is the offset
    /// of that gap's first game.
    #[inline(always)]
    pub(super) fn number_at(&self, column: usize, offset: u64) -> std::result::Result<u32, u64> {
        if self.gaps.is_empty() {
            return Ok(offset as u32);
        }
        let passed = self.by_offset[column].passed(&self.gaps, offset, |gap| offset_after(gap, column));
        let number = offset - self.skipped_by(passed, column);
        match self.gaps.get(passed) {
            Some(next) if number >= number_after(next, column) => {
                Err(number_after(next, OF_GAMES) + self.skipped_by(passed, OF_GAMES))
            }
            _ => Ok(number as u32),
        }
    }

    /// The ids that the first `passed` gaps take.
    #[inline(always)]
    fn skipped_by(&self, passed: usize, column: usize) -> u64 {
        self.gaps.get(passed.wrapping_sub(1)).map_or(0, |gap| gap.skipped[column])
    }
}

#[inline(always)]
fn number_after(gap: &Gap, column: usize) -> u64 {
    gap.stored[column].into()
}

#[inline(always)]
fn offset_after(gap: &Gap, column: usize) -> u64 {
    number_after(gap, column) + gap.skipped[column]
}

impl Guide {
    fn new(gaps: &[Gap], end_of: impl Fn(&Gap) -> u64) -> Self {
        let Some(last) = gaps.last() else { return Self::default() };
        let shift = (end_of(last) / (ENTRIES_PER_GAP * gaps.len() as u64) + 1).next_power_of_two().ilog2();
        let mut before = Vec::new();
        for (passed, gap) in (0..).zip(gaps) {
            before.resize((end_of(gap) >> shift) as usize + 1, passed);
        }
        before.push(gaps.len() as u32);
        Self { before, shift }
    }

    /// How many gaps end at or before a value.
    #[inline(always)]
    fn passed(&self, gaps: &[Gap], value: u64, end_of: impl Fn(&Gap) -> u64) -> usize {
        let Some(&[first, end, ..]) = self.before.get((value >> self.shift) as usize..) else {
            return gaps.len();
        };
        let first = first as usize;
        let end = end as usize;
        if end - first > 1 {
            return first + gaps[first..end].partition_point(|gap| end_of(gap) <= value);
        }
        // No branch here depends on the value, so the read of a board need not wait for the one before it.
        first + usize::from(end_of(&gaps[first]) <= value)
    }
}
