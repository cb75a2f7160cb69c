//! A table whose rows each start with the first number that they cover, and hints that find a row in O(1).

use byteorder::{ByteOrder, LittleEndian};

use super::{Container, ContainerWriter, Put, Result, Section, SectionName, Spool};

/// Rows of `N` bytes, with a hint for every `STEP` numbers: the last row that starts at or before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Intervals<const N: usize, const STEP: u32> {
    pub rows: Section,
    hints: Section,
}

impl<const N: usize, const STEP: u32> Intervals<N, STEP> {
    pub fn open(file: &Container, [rows, hints]: [SectionName; 2]) -> Self {
        Self { rows: file.section(rows), hints: file.section(hints) }
    }

    /// The last row that starts at or before `value`, or else the first, with its number.
    #[inline(always)]
    pub fn locate<'a>(&self, file: &'a Container, value: u32) -> Result<(usize, &'a [u8; N])> {
        let hints = file.read(self.hints, (value / STEP) as usize * 4, 8)?;
        let mut number = LittleEndian::read_u32(hints) as usize;
        let last = LittleEndian::read_u32(&hints[4..]);
        if number < last as usize {
            number = file.lower_bound::<N>(self.rows, number + 1..last as usize + 1, value + 1)? - 1;
        }
        Ok((number, file.row(self.rows, number)?))
    }

    /// Starts to bring into the cache the rows among which [`Intervals::locate`] will mostly choose.
    #[inline(always)]
    pub fn prefetch(&self, file: &Container, value: u32) -> Result<()> {
        let first = u32::from_le_bytes(*file.row(self.hints, (value / STEP) as usize)?) as usize;
        for row in 0..3 {
            file.prefetch(self.rows, first.wrapping_add(row).wrapping_mul(N));
        }
        Ok(())
    }
}

#[derive(Debug)]
pub(crate) struct IntervalsWriter<const N: usize, const STEP: u32> {
    pub rows: Spool,
    hints: Vec<u8>,
}

impl<const N: usize, const STEP: u32> IntervalsWriter<N, STEP> {
    pub fn new(rows: Spool) -> Self {
        Self { rows, hints: Vec::new() }
    }

    /// Adds a row, which starts after all earlier ones.
    pub fn push(&mut self, row: &[u8; N]) -> Result<()> {
        self.hint_up_to(LittleEndian::read_u32(row).div_ceil(STEP));
        self.rows.write(row)
    }

    /// Writes the rows and the hints for numbers below `end`.
    pub fn finish(
        mut self,
        out: &mut ContainerWriter,
        [rows, hints]: [SectionName; 2],
        end: u32,
    ) -> Result<()> {
        if self.rows.len() > 0 {
            self.hint_up_to(end.div_ceil(STEP) + 1);
        }
        self.rows.finish(out, rows)?;
        out.section(hints, &self.hints)
    }

    fn hint_up_to(&mut self, count: u32) {
        let last_row = (self.rows.len() / N).saturating_sub(1) as u32;
        (self.hints.len() as u32 / 4..count).for_each(|_| self.hints.put_u32(last_row));
    }
}
