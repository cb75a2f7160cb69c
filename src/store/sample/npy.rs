//! Samples as arrays in NumPy's `.npy` format, version 1.0.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

use super::{Batch, BatchArray, Epoch, Sampler};
use crate::store::Result;
use crate::store::export::StagedExport;

const BATCH: u64 = 1024;
/// The magic and the version.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The length of the header's text, which pads the whole header to 128 bytes.
const TEXT_LEN: usize = 118;

impl Sampler {
    /// Writes the next `count` draws to a new folder of `.npy` arrays, which appears only when it is whole.
    /// A path that exists is refused, and so are games of several sizes: see
    /// [`Filter::size`](crate::Filter::size). The memory that it takes does not grow with `count`.
    ///
    /// | file | type | for each draw |
    /// | --- | --- | --- |
    /// | `board.npy` | `uint8` | rows by columns, from the top left: 0 empty, 1 black, 2 white, 3 ko mark |
    /// | `to_play.npy` | `int8` | 1 for Black, -1 for White |
    /// | `next_move.npy` | `int16` | `y * columns + x`, or `rows * columns` for a pass |
    /// | `winner.npy` | `float32` | 1 for Black, -1 for White, 0 for a draw, NaN if unknown |
    /// | `margin.npy` | `float32` | Black's lead, or NaN if the game was not counted |
    /// | `komi.npy` | `float32` | NaN if unknown |
    /// | `game.npy`, `node.npy` | `int64` | the ids |
    /// | `symmetry.npy` | `uint8` | its number |
    /// | `move_number.npy` | `int32` | the moves before the next one |
    ///
    /// The sampler's features add these, which [`Batch`] describes:
    ///
    /// | feature | file | type | for each draw |
    /// | --- | --- | --- | --- |
    /// | [`history`](Sampler::history) | `boards.npy` | `uint8` | that many boards, newest first |
    /// | [`liberties`](Sampler::liberties) | `liberties.npy` | `uint8` | rows by columns |
    /// | [`legal_moves`](Sampler::legal_moves) | `legal.npy` | `bool` | `rows * columns + 1`, as `next_move` counts |
    /// | [`data`](Sampler::data) | `data_len.npy` | `int32` | how many bytes of `data.npy`, which has them end to end |
    pub fn write_npy(&mut self, count: u64, path: impl AsRef<Path>) -> Result<()> {
        self.clone().write_batches(count, path.as_ref(), |batch, count| self.fill_batch(batch, count))
    }

    fn write_batches(
        &self,
        count: u64,
        path: &Path,
        mut fill: impl FnMut(&mut Batch, usize) -> Result<()>,
    ) -> Result<()> {
        // An empty batch has the shapes, and is refused for the same reasons as any other.
        let mut blank = Batch::default();
        fill(&mut blank, 0)?;
        let mut totals = blank.into_arrays();
        let staged = StagedExport::new(self.store.vfs(), path)?;
        let fault = |error| staged.fault(error);
        fs::create_dir(staged.path()).map_err(fault)?;
        let create = |array: &BatchArray| {
            let mut file = File::create_new(staged.path().join(format!("{}.npy", array.name)))?;
            write_header(&mut file, array).map(|()| file)
        };
        let mut files = totals.iter().map(create).collect::<io::Result<Vec<_>>>().map_err(fault)?;
        for first in (0..count).step_by(BATCH as usize) {
            let mut batch = Batch::default();
            fill(&mut batch, (count - first).min(BATCH) as usize)?;
            for ((array, total), file) in batch.into_arrays().iter().zip(&mut totals).zip(&mut files) {
                file.write_all(&array.bytes).map_err(fault)?;
                total.shape[0] += array.shape[0];
            }
        }
        for (total, mut file) in totals.iter().zip(files) {
            write_header(&mut file, total).map_err(fault)?;
        }
        staged.publish()
    }
}

impl Epoch {
    /// As [`Sampler::write_npy`], but it stops at the end of the epoch. It gives the number of draws.
    pub fn write_npy(&mut self, count: u64, path: impl AsRef<Path>) -> Result<u64> {
        let count = count.min(self.remaining());
        let sampler = self.sampler.clone();
        sampler
            .write_batches(count, path.as_ref(), |batch, count| self.fill_batch(batch, count).map(drop))?;
        Ok(count)
    }
}

/// Writes the first 128 bytes of a file.
fn write_header(file: &mut File, array: &BatchArray) -> io::Result<()> {
    let BatchArray { kind, shape, .. } = array;
    let rows = shape[0];
    let row: Vec<_> = shape[1..].iter().map(|side| format!(" {side}")).collect();
    let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({rows},{})}}", row.join(","));
    let text = format!("{text:<0$}\n", TEXT_LEN - 1);
    file.rewind()?;
    file.write_all(&[MAGIC, &(TEXT_LEN as u16).to_le_bytes(), text.as_bytes()].concat())
}
