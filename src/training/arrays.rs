//! A batch as named arrays in NumPy's terms, and as files in its `.npy` format, version 1.0.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

use super::{Batch, Epoch, Sample, Sampler};
use crate::analysis::Evaluation;
use crate::engine::Staged;
use crate::go::{Board, Color, Outcome, Points, Rank, Size, Winner};
use crate::store::Result;

/// One of the arrays of a [`Batch`]. `docs/training.md` lists them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchArray {
    /// Its name, such as `next_move`.
    pub name: &'static str,
    /// NumPy's name for the type of its items, such as `<i2`.
    pub kind: &'static str,
    /// Its shape. In all but `data`, the first number is that of the samples.
    pub shape: Vec<usize>,
    /// Its items, with the last index changing fastest.
    pub bytes: Vec<u8>,
}

/// The name and type of an array that has a number for each sample, and how that number is appended.
struct Column(&'static str, &'static str, fn(&Sample, &mut Vec<u8>));

const COLUMNS: [Column; 9] = [
    Column("to_play", "|i1", |sample, out| {
        out.extend(if sample.position.to_play == Color::Black { 1_i8 } else { -1 }.to_le_bytes());
    }),
    Column("next_move", "<i2", |sample, out| out.extend((sample.next_index() as i16).to_le_bytes())),
    Column("winner", "<f4", |sample, out| put_float(sample.outcome.map(|outcome| sign(outcome.winner)), out)),
    Column("margin", "<f4", |sample, out| {
        let margin = sample.outcome.and_then(|outcome| match outcome.winner {
            Winner::Draw => Some(0.0),
            winner => Some(sign(winner) * outcome.margin?.to_f64()),
        });
        put_float(margin, out);
    }),
    Column("komi", "<f4", |sample, out| put_float(sample.komi.map(Points::to_f64), out)),
    Column("game", "<i8", |sample, out| out.extend(sample.game.0.to_le_bytes())),
    Column("node", "<i8", |sample, out| out.extend(sample.node.0.to_le_bytes())),
    Column("symmetry", "|u1", |sample, out| out.push(sample.symmetry.number())),
    Column("move_number", "<i4", |sample, out| out.extend(sample.move_number.to_le_bytes())),
];

impl Batch {
    /// Its samples and features as arrays, for NumPy or another library of tensors.
    pub fn into_arrays(self) -> Vec<BatchArray> {
        let count = self.samples.len();
        let plane = [self.size.rows().into(), self.size.columns().into()];
        let moves = [self.size.area() + 1];
        let array = |name, kind, row: &[usize], bytes| BatchArray {
            name,
            kind,
            shape: [&[count], row].concat(),
            bytes,
        };
        let gather = |room: usize, put: fn(&Sample, &mut Vec<u8>)| {
            let mut bytes = Vec::with_capacity(count * room + Board::SLACK);
            self.samples.iter().for_each(|sample| put(sample, &mut bytes));
            bytes
        };
        let board = gather(self.size.area(), |sample, out| sample.position.board.append_dense(out));
        let mut arrays = vec![array("board", "|u1", &plane, board)];
        arrays.extend(COLUMNS.map(|Column(name, kind, put)| array(name, kind, &[], gather(8, put))));
        if let Some(history) = self.features.history {
            arrays.push(array("boards", "|u1", &[history, plane[0], plane[1]], self.boards));
        }
        if self.features.liberties {
            arrays.push(array("liberties", "|u1", &plane, self.liberties));
        }
        if self.features.legal_moves {
            let legal = self.legal.into_iter().map(u8::from).collect();
            arrays.push(array("legal", "|b1", &moves, legal));
        }
        if self.features.policy {
            let numbers: Vec<[u8; 4]> = self.policy.into_iter().map(f32::to_le_bytes).collect();
            arrays.push(array("policy", "<f4", &moves, numbers.into_flattened()));
        }
        if self.features.evaluation {
            let floats = |of: fn(&Evaluation) -> Option<f64>| {
                let mut bytes = Vec::new();
                self.evaluations.iter().for_each(|it| put_float(it.as_ref().and_then(of), &mut bytes));
                bytes
            };
            let shares = self.evaluations.iter().flat_map(|it| visit_shares(it.as_ref(), self.size));
            arrays.push(array("black_winrate", "<f4", &[], floats(|it| Some(it.black_winrate))));
            arrays.push(array("black_lead", "<f4", &[], floats(|it| it.black_lead)));
            arrays.push(array("visits", "<f4", &[], floats(|it| Some(it.visits.into()))));
            arrays.push(array("best_moves", "<f4", &moves, shares.flat_map(f32::to_le_bytes).collect()));
        }
        if self.features.facts {
            let facts = || self.facts.iter();
            let ranks = facts()
                .flat_map(|facts| facts.ranks)
                .flat_map(|rank| rank.map_or(f32::NAN, level).to_le_bytes());
            let rules = facts().map(|facts| facts.rules.map_or(0, |rules| rules as u8));
            let ended = self
                .samples
                .iter()
                .map(|sample| sample.outcome.and_then(Outcome::ended).map_or(0, |way| way as u8));
            arrays.push(array("ranks", "<f4", &[2], ranks.collect()));
            arrays.push(array("rules", "|u1", &[], rules.collect()));
            arrays.push(array("handicap", "|u1", &[], facts().map(|facts| facts.handicap).collect()));
            arrays.push(array("ended", "|u1", &[], ended.collect()));
        }
        if self.features.data {
            let lens = self.data_lens.iter().flat_map(|len| len.to_le_bytes()).collect();
            arrays.push(array("data_len", "<i4", &[], lens));
            let shape = vec![self.data.len()];
            arrays.push(BatchArray { name: "data", kind: "|u1", shape, bytes: self.data });
        }
        arrays
    }
}

/// For each point and the pass, its share of the visits of an evaluation's moves. All are NaN if it has none.
fn visit_shares(evaluation: Option<&Evaluation>, size: Size) -> Vec<f32> {
    let mut visits = vec![0.0; size.area() + 1];
    for candidate in evaluation.iter().flat_map(|it| &it.moves) {
        visits[candidate.point.map_or(size.area(), |point| size.index(point))] += candidate.visits as f32;
    }
    let all: f32 = visits.iter().sum();
    visits.into_iter().map(|visits| visits / all).collect()
}

fn put_float(value: Option<f64>, out: &mut Vec<u8>) {
    out.extend(value.map_or(f32::NAN, |value| value as f32).to_le_bytes());
}

/// A rank as a number: 0 for 1k, 1 for 1d and 10 for 1p.
fn level(rank: Rank) -> f32 {
    match rank {
        Rank::Kyu(number) => 1.0 - f32::from(number),
        Rank::Dan(number) => f32::from(number),
        Rank::Pro(number) => 9.0 + f32::from(number),
    }
}

fn sign(winner: Winner) -> f64 {
    match winner {
        Winner::Black => 1.0,
        Winner::White => -1.0,
        Winner::Draw => 0.0,
    }
}

const BATCH: u64 = 1024;
/// The magic and the version.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The length of the header's text, which pads the whole header to 128 bytes.
const TEXT_LEN: usize = 118;

impl Sampler {
    /// Writes the next `count` draws to a new folder of `.npy` arrays, which appears only when it is whole.
    /// A path that exists is refused, and so are games of several sizes: see
    /// [`Filter::size`](crate::Filter::size). The memory that it takes does not grow with `count`.
    /// `docs/training.md` lists the files.
    pub fn write_npy(&mut self, count: u64, path: impl AsRef<Path>) -> Result<()> {
        write_batches(count, path.as_ref(), |batch, count| self.fill_batch(batch, count))
    }
}

fn write_batches(
    count: u64,
    path: &Path,
    mut fill: impl FnMut(&mut Batch, usize) -> Result<()>,
) -> Result<()> {
    // An empty batch has the shapes, and is refused for the same reasons as any other.
    let mut blank = Batch::default();
    fill(&mut blank, 0)?;
    let mut totals = blank.into_arrays();
    let staged = Staged::new(path)?;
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
    Ok(staged.publish()?)
}

impl Epoch {
    /// As [`Sampler::write_npy`], but it stops at the end of the epoch. It gives the number of draws.
    pub fn write_npy(&mut self, count: u64, path: impl AsRef<Path>) -> Result<u64> {
        let count = count.min(self.remaining());
        write_batches(count, path.as_ref(), |batch, count| self.fill_exactly(batch, count))?;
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
