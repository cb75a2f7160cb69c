//! The exact check of one placement in one game, for what times alone cannot decide.

use std::ops::Range;

use super::{LocalMove, Queues, RawHit, Scan, Vector, View, bits, each};
use crate::engine::Result;
use crate::games::{Link, MoveNumbers, MoveRecord, StoredGame};
use crate::go::{Color, Point, Size};
use crate::positions::{Block, Change, GROUP, MAIN_LINE, NEVER, Plane};

impl<'a> Scan<'a> {
    #[inline(always)]
    pub(super) fn game(&self, hit: RawHit) -> Result<StoredGame<'a>> {
        self.segment.game(self.block.game(hit.lane.into()))
    }

    /// Moves the real hits among the doubtful ones to those that lack a continuation.
    #[inline(always)]
    pub(super) fn check_exactly<V: Vector>(&self, zero: V, queues: &mut Queues) -> Result<()> {
        let mut move_numbers = MoveNumbers::default();
        for &doubt in &queues.doubtful {
            self.check_one(zero, doubt, &mut move_numbers, &mut queues.open)?;
        }
        Ok(())
    }

    /// Follows the count of dirty points that fail the pattern through a game's changes. At the doubt's node and
    /// after, the clean points that need a stone have it; at that node no clean point has one too many.
    #[inline(always)]
    fn check_one<V: Vector>(
        &self,
        zero: V,
        doubt: RawHit,
        move_numbers: &mut MoveNumbers,
        found: &mut Vec<RawHit>,
    ) -> Result<()> {
        let group = usize::from(doubt.lane) / GROUP;
        let lane = usize::from(doubt.lane) % GROUP;
        let view = self.view(doubt.placement, group);
        let View { variant, placement, times, ever, dirty } = view;
        let has = |plane: &Plane| bits(plane, group) >> lane & 1 != 0;
        let mut failing = variant.stones.iter().filter(|&&(offset, _)| has(&dirty[offset])).count() as i64;
        let mut changes = ChangesInside::new(zero, self, &view, doubt.lane.into(), doubt.node as u8)?;
        let is_spoilt = |now: u32| {
            let fails = |&(offset, color): &(usize, Option<Color>)| {
                let time = times[offset][lane];
                let is_banned = color.is_none_or(|color| has(&ever[offset][color as usize]));
                (time != NEVER) & (u32::from(time) <= now) & !has(&dirty[offset]) & is_banned
            };
            now > doubt.node && variant.bans.iter().any(fails)
        };
        // The first node of the main line that is still in question; no change read so far is later.
        let mut now = doubt.node;
        // The node of the last change, and its fork.
        let mut last = (0, MAIN_LINE);
        // A hit in a variation, for as long as the tour is among its descendants.
        let mut matched = None;
        let wants_all = !self.query.filter.main_line && self.query.max_move.is_none();
        let mut report = |node: u32| -> Result<()> {
            if wants_all || self.is_wanted(RawHit { node, ..doubt }, move_numbers)? {
                found.push(RawHit { node, ..doubt });
            }
            Ok(())
        };
        loop {
            let next = changes.next();
            let (node, fork) = next.map_or((u32::MAX, MAIN_LINE), |(change, fork)| (change.node(), fork));
            if failing == 0 && last.1 == MAIN_LINE {
                while now < node || fork != MAIN_LINE {
                    if is_spoilt(now) {
                        return Ok(());
                    }
                    report(now)?;
                    // What descends from a match is no hit, and on a tour that is all the rest.
                    if self.is_tour || has(self.block.plain) {
                        return Ok(());
                    }
                    let game = self.game(doubt)?;
                    let Some(node) = game.nodes()?.nth(now as usize) else { return Ok(()) };
                    let after = game.after_descendants(node)?;
                    if after == game.row.nodes().end {
                        return Ok(());
                    }
                    now = after - game.root();
                }
            } else if failing == 0 && node != last.0 && matched.is_none() {
                if is_spoilt(last.1.into()) {
                    return Ok(());
                }
                report(last.0)?;
                matched = Some(last.0);
            }
            let Some((change, _)) = next else { return Ok(()) };
            failing += i64::from(variant.effects[change.kind_from(placement.origin)]);
            now = now.max(if fork == MAIN_LINE { node } else { 0 });
            matched = matched.filter(|&hit| hit <= node);
            last = (node, fork);
        }
    }

    /// Whether a hit is on a line that the query asks for, and early enough.
    fn is_wanted(&self, hit: RawHit, move_numbers: &mut MoveNumbers) -> Result<bool> {
        let game = self.game(hit)?;
        let mut searched = if self.query.filter.main_line { game.row.main_line() } else { game.nodes()? };
        let Some(node) = searched.nth(hit.node as usize) else { return Ok(false) };
        self.query.max_move.map_or(Ok(true), |limit| Ok(move_numbers.of(game, node)? <= limit))
    }

    /// Gives the open hits their continuations.
    #[inline(always)]
    pub(super) fn close_hits(&self, queues: &mut Queues) -> Result<()> {
        for &hit in &queues.open {
            let node = self.game(hit)?.root().wrapping_add(hit.node);
            self.segment.prefetch_move(node);
            self.segment.prefetch_move(node.wrapping_add(32));
        }
        for &hit in &queues.open {
            queues.hits.push(RawHit { next: self.next_from_moves(hit)?, ..hit });
        }
        Ok(())
    }

    #[inline(always)]
    fn next_from_moves(&self, hit: RawHit) -> Result<Option<LocalMove>> {
        let placement = &self.placements.all[usize::from(hit.placement)];
        let origin = placement.origin;
        let size = self.placements.variants[placement.variant].size;
        let game = self.game(hit)?;
        let node = hit.node;
        let nodes = game.row.nodes();
        let move_records =
            self.segment.move_records(nodes.start.saturating_add(node + 1).min(nodes.end)..nodes.end)?;
        // A pass and "no move" have coordinates that are in no rectangle.
        let ends = |&move_record: &[u8; 2]| {
            let move_record = MoveRecord::from_bytes(move_record);
            let [x, y] = move_record.coordinates().map(u16::from);
            let is_inside = (x.wrapping_sub(origin.x().into()) < size.columns().into())
                & (y.wrapping_sub(origin.y().into()) < size.rows().into());
            is_inside | (move_record.link() != Link::Follows)
        };
        // Whole chunks are tested without a branch, which the compiler turns into vector code.
        let chunks = move_records.as_chunks::<16>().0.iter();
        let passed = 16
            * chunks
                .take_while(|chunk| !chunk.iter().fold(false, |any, move_record| any | ends(move_record)))
                .count();
        let Some(at) = move_records[passed..].iter().position(ends).map(|at| passed + at) else {
            return Ok(None);
        };
        let move_record = MoveRecord::from_bytes(move_records[at]);
        let [x, y] = move_record.coordinates();
        Ok((move_record.link() == Link::Follows).then(|| LocalMove {
            offset: Point::at(x - origin.x(), y - origin.y()),
            color: move_record.color(),
            after_elsewhere: move_records[..at]
                .iter()
                .any(|&move_record| MoveRecord::from_bytes(move_record).has_move()),
        }))
    }
}

/// The changes of a game that lie in a rectangle, which are few. They are picked out 32 at a time.
pub(super) struct ChangesInside<'a, V> {
    zero: V,
    origin: Point,
    size: Size,
    block: &'a Block<'a>,
    /// Variations that fork before this time are passed over.
    since: u8,
    unread: Range<usize>,
    /// Where the last chunk starts, and a bit for each of its changes that is still to be given.
    chunk: usize,
    left: u32,
}

impl<'a, V: Vector> ChangesInside<'a, V> {
    #[inline(always)]
    pub fn new(zero: V, scan: &'a Scan<'_>, view: &View<'_>, lane: usize, since: u8) -> Result<Self> {
        let block = &scan.block;
        let unread = block.changes_of(lane).ok_or_else(|| scan.segment.damaged_block(0))?;
        Ok(Self {
            zero,
            origin: view.placement.origin,
            size: view.variant.size,
            block,
            since,
            unread,
            chunk: 0,
            left: 0,
        })
    }

    /// The next change, and its fork if it leaves the tour in a variation.
    #[inline(always)]
    pub fn next(&mut self) -> Option<(Change, u8)> {
        while self.left == 0 {
            if self.unread.is_empty() {
                return None;
            }
            let len = self.unread.len().min(GROUP);
            self.chunk = self.unread.start;
            self.unread.start += len;
            let mut inside =
                self.zero.inside(&chunk_of(&self.block.changes[self.chunk..]), self.origin, self.size);
            if let Some(forks) = self.block.forks.get(self.chunk..).filter(|forks| !forks.is_empty()) {
                inside &= self.zero.splat(self.since).at_most(self.zero.load(&chunk_of(forks)));
            }
            self.left = inside & u32::MAX >> (GROUP - len);
        }
        let at = self.chunk + each(self.left).next()?;
        self.left &= self.left - 1;
        let change = Change(u32::from_le_bytes(self.block.changes[at]));
        let fork = self.block.forks.get(at).copied().unwrap_or(MAIN_LINE);
        Some((change, if change.node() == u32::from(fork) { MAIN_LINE } else { fork }))
    }
}

/// The first 32, with zeros for any that are missing.
#[inline(always)]
fn chunk_of<T: Copy + Default>(all: &[T]) -> [T; GROUP] {
    match all.first_chunk() {
        Some(&chunk) => chunk,
        None => std::array::from_fn(|at| all.get(at).copied().unwrap_or_default()),
    }
}
