//! A batch as named arrays, in NumPy's terms.

use std::borrow::Cow;

use super::batch::Features;
use super::{Batch, Sample};
use crate::go::{Color, Points, Winner};

/// Its rows lie end to end. All but `data` have one for each sample.
pub(super) struct Array<'a> {
    pub name: &'static str,
    /// NumPy's name for the type of its items.
    pub kind: &'static str,
    /// The shape of one row.
    pub row: Vec<usize>,
    pub rows: usize,
    pub bytes: Cow<'a, [u8]>,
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
    /// The arrays of a batch that was filled with these features.
    pub(super) fn arrays(&self, features: Features) -> Vec<Array<'_>> {
        let rows = self.samples.len();
        let plane = [self.size.rows().into(), self.size.columns().into()];
        let array = |name, kind, row: &[usize], bytes| Array { name, kind, row: row.to_vec(), rows, bytes };
        let gather = |put: fn(&Sample, &mut Vec<u8>)| {
            let mut bytes = Vec::new();
            self.samples.iter().for_each(|sample| put(sample, &mut bytes));
            Cow::Owned(bytes)
        };
        let board = gather(|sample, out| sample.position.board.append_dense(out));
        let mut arrays = vec![array("board", "|u1", &plane, board)];
        arrays.extend(COLUMNS.map(|Column(name, kind, put)| array(name, kind, &[], gather(put))));
        if let Some(history) = features.history {
            arrays.push(array("boards", "|u1", &[history, plane[0], plane[1]], Cow::Borrowed(&self.boards)));
        }
        if features.liberties {
            arrays.push(array("liberties", "|u1", &plane, Cow::Borrowed(&self.liberties)));
        }
        if features.legal_moves {
            let legal = self.legal.iter().map(|&is_legal| u8::from(is_legal)).collect();
            arrays.push(array("legal", "|b1", &[self.size.area() + 1], legal));
        }
        if features.data {
            let lens = self.data_lens.iter().flat_map(|len| len.to_le_bytes()).collect();
            arrays.push(array("data_len", "<i4", &[], lens));
            arrays.push(Array {
                rows: self.data.len(),
                ..array("data", "|u1", &[], Cow::Borrowed(&self.data))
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
