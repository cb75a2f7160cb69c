//! A game's history of each point, for the pattern index.

use crate::go::{Board, Color, Point};
use crate::store::records::{Change, GameBytes, LATE, Link, NEVER, Timeline};

/// The most stones that may come and go in a game that can be searched.
pub(crate) const MAX_CHANGES: usize = 16 << 20;

/// From a game and the packed boards of all its nodes. `None` past [`MAX_CHANGES`].
pub(super) fn timeline(game: &GameBytes<'_>, boards: &[u8]) -> Option<Timeline> {
    let size = game.size;
    let nodes = game.move_records().len();
    let mut timeline = Timeline {
        points: vec![[NEVER, 0]; size.area()],
        changes: Vec::with_capacity(nodes + 64),
        is_plain: true,
    };
    let empty = Board::new(size);
    let mut before = empty.packed();
    for ((node, move_record), after) in
        (0..).zip(game.move_records()).zip(boards.chunks_exact(size.packed_len()))
    {
        timeline.is_plain &= move_record.has_move() == (node > 0) && move_record.link() != Link::Variation;
        let played = move_record.point(size);
        let late = node >= u32::from(LATE);
        let mut record = |point: Point, color: Color, goes: bool, dirty: bool| {
            let [time, flags] = &mut timeline.points[size.index(point)];
            *time = (*time).min(node.min(LATE.into()) as u8);
            *flags |= color.cell() | if dirty { Timeline::DIRTY } else { 0 };
            timeline.changes.push(Change::new(node, point, color, goes));
        };
        if move_record.is_simple() {
            if let Some(point) = played {
                record(point, move_record.color(), false, late);
            }
        } else {
            let mut is_accounted_for = false;
            for (index, old, new) in differences(before, after) {
                let point = size.point(index);
                let is_move = played == Some(point) && (old, new) == (None, Some(move_record.color()));
                if let Some(color) = old {
                    record(point, color, true, true);
                }
                if let Some(color) = new {
                    record(point, color, false, late || !is_move);
                }
                is_accounted_for |= is_move;
            }
            // A move that left no trace is a continuation all the same, so times must not vouch for its point.
            if let Some(point) = played.filter(|_| !is_accounted_for) {
                let [time, flags] = &mut timeline.points[size.index(point)];
                *time = (*time).min(node.min(LATE.into()) as u8);
                *flags |= Timeline::DIRTY;
            }
            if timeline.changes.len() > MAX_CHANGES {
                return None;
            }
        }
        before = after;
    }
    // Without a branch, which could not be predicted.
    let Timeline { points, changes, .. } = &mut timeline;
    let mut kept = 0;
    for at in 0..changes.len() {
        changes[kept] = changes[at];
        kept += usize::from(points[size.index(changes[at].point())][1] & Timeline::DIRTY != 0);
    }
    changes.truncate(kept);
    Some(timeline)
}

/// The points at which two packed boards have other stones, with both stones.
fn differences<'a>(
    before: &'a [u8],
    after: &'a [u8],
) -> impl Iterator<Item = (usize, Option<Color>, Option<Color>)> + 'a {
    let word = |bytes: &[u8]| match bytes.first_chunk() {
        Some(&whole) => u64::from_le_bytes(whole),
        None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    before.chunks(8).map(word).zip(after.chunks(8).map(word)).enumerate().flat_map(|(at, (old, new))| {
        let mut differ = old ^ new;
        let shifts = std::iter::from_fn(move || {
            let shift = Some(differ.trailing_zeros() & !1).filter(|_| differ != 0)?;
            differ &= !(3 << shift);
            Some(shift)
        });
        let stone = |word: u64, shift: u32| Color::from_cell((word >> shift & 3) as u8);
        let points =
            shifts.map(move |shift| (32 * at + shift as usize / 2, stone(old, shift), stone(new, shift)));
        points.filter(|(_, old, new)| old != new)
    })
}
