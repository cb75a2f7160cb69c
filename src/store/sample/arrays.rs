//! A batch as named arrays, in NumPy's terms.

use super::{Batch, Sample};
use crate::go::{Board, Color, Points, Winner};

/// One of the arrays of a [`Batch`]. [`Sampler::write_npy`](crate::Sampler::write_npy) lists them.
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
    Column("next_move", "<i2", |sample, out| {
        let size = sample.position.board.size();
        out.extend(
            (sample.next_move.point.map_or(size.area(), |point| size.index(point)) as i16).to_le_bytes(),
        );
    }),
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
            arrays.push(array("legal", "|b1", &[self.size.area() + 1], legal));
        }
        if self.features.data {
            let lens = self.data_lens.iter().flat_map(|len| len.to_le_bytes()).collect();
            arrays.push(array("data_len", "<i4", &[], lens));
            arrays.push(BatchArray {
                name: "data",
                kind: "|u1",
                shape: vec![self.data.len()],
                bytes: self.data,
            });
        }
        arrays
    }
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
