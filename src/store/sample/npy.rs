//! Samples as arrays in NumPy's `.npy` format, version 1.0.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::{Sample, Sampler};
use crate::go::{Color, Points, Size, Winner};
use crate::store::Result;
use crate::store::export::StagedExport;

const BATCH: usize = 1024;
/// The magic and the version.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The length of the header's text, which pads the whole header to 128 bytes.
const TEXT_LEN: usize = 118;

/// An array's name, its NumPy type, and how a sample is appended to it.
struct Array(&'static str, &'static str, fn(&Sample, &mut Vec<u8>));

const BOARD: &str = "board";
const ARRAYS: [Array; 9] = [
    Array(BOARD, "|u1", put_board),
    Array("to_play", "|i1", |sample, out| {
        out.extend(if sample.position.to_play == Color::Black { 1_i8 } else { -1 }.to_le_bytes());
    }),
    Array("next_move", "<i2", |sample, out| {
        let size = sample.position.board.size();
        out.extend(
            (sample.next_move.point.map_or(size.area(), |point| size.index(point)) as i16).to_le_bytes(),
        );
    }),
    Array("winner", "<f4", |sample, out| put_float(sample.outcome.map(|outcome| sign(outcome.winner)), out)),
    Array("margin", "<f4", |sample, out| {
        let margin = sample.outcome.and_then(|outcome| match outcome.winner {
            Winner::Draw => Some(0.0),
            winner => Some(sign(winner) * outcome.margin?.to_f64()),
        });
        put_float(margin, out);
    }),
    Array("komi", "<f4", |sample, out| put_float(sample.komi.map(Points::to_f64), out)),
    Array("game", "<i8", |sample, out| out.extend(sample.game.0.to_le_bytes())),
    Array("node", "<i8", |sample, out| out.extend(sample.node.0.to_le_bytes())),
    Array("symmetry", "|u1", |sample, out| out.push(sample.symmetry.number())),
];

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
    pub fn write_npy(&mut self, count: u64, path: impl AsRef<Path>) -> Result<()> {
        let size = self.only_size()?;
        let staged = StagedExport::new(self.store.vfs(), path.as_ref())?;
        let fault = |error| staged.fault(error);
        let mut files = create_files(staged.path(), count, size).map_err(fault)?;
        let mut buffer = vec![Sample::default(); BATCH];
        let mut bytes = Vec::new();
        for first in (0..count).step_by(BATCH) {
            let batch = &mut buffer[..(count - first).min(BATCH as u64) as usize];
            self.fill(batch)?;
            for (Array(_, _, put), file) in ARRAYS.iter().zip(&mut files) {
                bytes.clear();
                batch.iter().for_each(|sample| put(sample, &mut bytes));
                file.write_all(&bytes).map_err(fault)?;
            }
        }
        files.into_iter().try_for_each(|mut file| file.flush()).map_err(fault)?;
        staged.publish()
    }
}

/// A file for each of [`ARRAYS`], with its header.
fn create_files(folder: &Path, count: u64, size: Size) -> io::Result<Vec<BufWriter<File>>> {
    fs::create_dir(folder)?;
    let create = |&Array(name, kind, _): &Array| {
        let mut file =
            BufWriter::with_capacity(1 << 16, File::create_new(folder.join(format!("{name}.npy")))?);
        let sides =
            if name == BOARD { format!(" {}, {}", size.rows(), size.columns()) } else { String::new() };
        let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({count},{sides})}}");
        file.write_all(&[MAGIC, &(TEXT_LEN as u16).to_le_bytes()].concat())?;
        writeln!(file, "{text:<0$}", TEXT_LEN - 1).map(|()| file)
    };
    ARRAYS.iter().map(create).collect()
}

fn put_board(sample: &Sample, out: &mut Vec<u8>) {
    let board = &sample.position.board;
    let start = out.len();
    out.extend(board.packed().iter().flat_map(|byte| [0, 2, 4, 6].map(|shift| byte >> shift & 3)));
    out.truncate(start + board.size().area());
}

fn put_float(value: Option<f64>, out: &mut Vec<u8>) {
    out.extend(value.map_or(f32::NAN, |value| value as f32).to_le_bytes());
}

fn sign(winner: Winner) -> f64 {
    match winner {
        Winner::Black => 1.0,
        Winner::White => -1.0,
        Winner::Draw => 0.0,
    }
}
