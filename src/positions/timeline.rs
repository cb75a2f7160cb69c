//! A game's history of each point, for the pattern index.

use super::{Change, LATE, MAIN_LINE, NEVER, Timeline};
use crate::games::{Difference, GameBytes, Link, Replay, Step};
use crate::go::{Color, Point, Size, with_vectors};

/// The most stones that may come and go in a game that can be searched.
pub(crate) const MAX_CHANGES: usize = 16 << 20;

/// A game's timeline. `None` past [`MAX_CHANGES`].
pub(crate) fn timeline(game: &GameBytes<'_>) -> Option<Timeline> {
    with_vectors(
        #[inline(always)]
        || {
            let mut writer = TimelineWriter::new(game);
            let mut replay = Replay::new(game);
            while let Some(step) = replay.advance() {
                writer.follow(step, &replay);
            }
            writer.finish()
        },
    )
}

/// Follows a replay.
#[derive(Debug)]
pub(crate) struct TimelineWriter {
    size: Size,
    /// So far with the changes of the main line alone, and those of clean points too.
    timeline: Timeline,
    main_nodes: u32,
    /// The node at which the present line left the main one, if it has.
    fork: Option<u32>,
    /// The changes since then.
    path: Vec<Change>,
    /// The changes in variations, each with its fork.
    detours: Vec<(u32, Change)>,
}

impl TimelineWriter {
    pub fn new(game: &GameBytes<'_>) -> Self {
        let points = vec![[NEVER, 0]; game.size.area()];
        let changes = Vec::with_capacity(game.move_records().len() + 64);
        let timeline = Timeline { points, changes, forks: Vec::new(), is_plain: true };
        Self { size: game.size, timeline, main_nodes: 0, fork: None, path: Vec::new(), detours: Vec::new() }
    }

    #[inline(always)]
    pub fn follow(&mut self, step: Step, replay: &Replay<'_>) {
        let Step { node, move_record, change } = step;
        if move_record.link() == Link::Variation {
            self.go_back_to(replay.parent(node));
        }
        if self.fork.is_none() {
            self.main_nodes += 1;
            self.timeline.is_plain &= move_record.has_move() == (node > 0);
        }
        match change {
            Difference::Nothing => {}
            Difference::OneMore(point, color) => self.comes(node, point, color, true),
            Difference::Other => self.compare(step, replay),
        }
    }

    /// `None` past [`MAX_CHANGES`].
    #[inline(always)]
    pub fn finish(mut self) -> Option<Timeline> {
        self.go_back_to(0);
        if self.is_too_large() {
            return None;
        }
        let Timeline { points, changes, forks, .. } = &mut self.timeline;
        // Without a branch, which could not be predicted.
        let mut kept = 0;
        for at in 0..changes.len() {
            changes[kept] = changes[at];
            kept += usize::from(points[self.size.index(changes[at].point())][1] & Timeline::DIRTY != 0);
        }
        changes.truncate(kept);
        if !self.detours.is_empty() {
            let mut tour: Vec<_> = changes.iter().map(|&change| (change.node(), change, MAIN_LINE)).collect();
            tour.extend(self.detours.iter().map(|&(fork, change)| {
                // A late fork's time could not be matched with the node that the way back leads to.
                let is_late_return = change.node() == fork && fork >= LATE.into();
                (fork, change, if is_late_return { MAIN_LINE } else { time_of(fork) })
            }));
            tour.sort_by_key(|&(node, ..)| node);
            (*changes, *forks) = tour.into_iter().map(|(_, change, fork)| (change, fork)).unzip();
        }
        Some(self.timeline)
    }

    #[inline(always)]
    fn is_too_large(&self) -> bool {
        self.timeline.changes.len() + self.detours.len() > MAX_CHANGES
    }

    /// Takes back the changes that the present variation has made below a node.
    fn go_back_to(&mut self, parent: u32) {
        let is_on_main_line = parent < self.main_nodes;
        if let Some(fork) = self.fork {
            while let Some(change) = self.path.pop_if(|change| change.node() > parent) {
                self.detours.push((fork, change.taken_back(if is_on_main_line { fork } else { parent })));
            }
        }
        if is_on_main_line {
            self.fork = Some(parent);
        }
    }

    #[inline(always)]
    fn compare(&mut self, step: Step, replay: &Replay<'_>) {
        if self.is_too_large() {
            return;
        }
        let Step { node, move_record, .. } = step;
        let played = move_record.point(self.size);
        let mut is_accounted_for = false;
        for (index, old, new) in differences(replay.before().packed(), replay.board().packed()) {
            let point = self.size.point(index);
            let is_move = played == Some(point) && (old, new) == (None, Some(move_record.color()));
            if let Some(color) = old {
                self.touch(node, point, color.cell() | Timeline::DIRTY);
                self.list(Change::new(node, point, color, true));
            }
            if let Some(color) = new {
                self.comes(node, point, color, is_move);
            }
            is_accounted_for |= is_move;
        }
        // A move that left no trace is a continuation all the same, so times must not vouch for its point.
        if let Some(point) = played.filter(|_| !is_accounted_for) {
            self.touch(node, point, Timeline::DIRTY);
        }
    }

    #[inline(always)]
    fn comes(&mut self, node: u32, point: Point, color: Color, is_move: bool) {
        let is_clean = is_move && node < u32::from(LATE) && self.fork.is_none();
        self.touch(node, point, color.cell() | if is_clean { 0 } else { Timeline::DIRTY });
        self.list(Change::new(node, point, color, false));
    }

    #[inline(always)]
    fn list(&mut self, change: Change) {
        match self.fork {
            None => self.timeline.changes.push(change),
            Some(fork) => {
                self.path.push(change);
                self.detours.push((fork, change));
            }
        }
    }

    #[inline(always)]
    fn touch(&mut self, node: u32, point: Point, new_flags: u8) {
        let [time, flags] = &mut self.timeline.points[self.size.index(point)];
        *time = (*time).min(time_of(self.fork.unwrap_or(node)));
        *flags |= new_flags;
    }
}

#[inline(always)]
fn time_of(node: u32) -> u8 {
    node.min(LATE.into()) as u8
}

/// The points at which two packed boards have other stones, with both stones.
#[inline(always)]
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
