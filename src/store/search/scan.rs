//! Finding the hits in one block, 32 games at a time.
//!
//! Planes of "ever stood here" discard most games for a placement. In the rest the pattern cannot match before
//! the last of its stones is first played, and a clean point that is filled by then, and must not be, rules it
//! out for good. If no point that matters is dirty, that time is the hit, and the next time in the rectangle is
//! the continuation. What is left goes to the exact check.

use std::collections::VecDeque;

use super::PatternQuery;
use super::placements::{Placement, Placements, Variant};
use super::vector::{Portable, Vector};
use crate::engine::{Result, prefetch};
use crate::go::{Color, Point};
use crate::store::records::{Block, GROUP, LANES, LATE, NEVER, Plane};
use crate::store::segment::{Amended, Segment};

pub(super) const GROUPS: usize = LANES / GROUP;
/// The points between tests for an early end, which is hard to predict.
const BANS_AT_ONCE: usize = 8;
/// Up to this many placements read so little of a block that it pays to ask for each part ahead.
const SPARSE: usize = 64;
const LOOK_AHEAD: usize = 3;

/// A hit, in the terms of its block and its game's own board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RawHit {
    pub lane: usize,
    /// From 0 at the game's root.
    pub node: u32,
    pub placement: usize,
    pub next: Option<Next>,
}

/// The next move inside a placement's rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Next {
    /// From the top left of the rectangle.
    pub offset: Point,
    pub color: Color,
    /// Some other move came between the hit and it.
    pub after_elsewhere: bool,
}

/// A search of one block.
pub(super) struct Scan<'a> {
    pub segment: &'a Segment,
    pub amended: Amended<'a>,
    pub block: Block<'a>,
    pub placements: &'a Placements,
    pub query: &'a PatternQuery,
    /// By group: the lanes to search.
    pub lanes: [u32; GROUPS],
}

/// One placement in one group.
pub(super) struct Site<'a> {
    pub number: usize,
    pub placement: &'a Placement,
    pub variant: &'a Variant,
    pub group: usize,
    /// These three start at the placement's top left.
    pub times: &'a [[u8; GROUP]],
    pub ever: &'a [[Plane; 2]],
    pub dirty: &'a [Plane],
}

impl Site<'_> {
    /// Asks for the times that decide most sites.
    #[inline(always)]
    fn prefetch_first(&self) {
        self.variant.stones.iter().for_each(|&(offset, _)| prefetch(self.times, offset));
        self.variant.bans.iter().take(BANS_AT_ONCE).for_each(|&(offset, _)| prefetch(self.times, offset));
    }
}

/// One group's bits of a plane.
#[inline(always)]
pub(super) fn bits(plane: &Plane, group: usize) -> u32 {
    u32::from_le_bytes(plane.as_chunks().0[group % GROUPS])
}

/// The numbers of the bits that are set.
#[inline(always)]
fn each(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = Some(bits.trailing_zeros() as usize).filter(|_| bits != 0)?;
        bits &= bits - 1;
        Some(bit)
    })
}

impl Scan<'_> {
    /// Gives each hit to `found`, in no useful order.
    pub fn run(&self, found: &mut impl FnMut(RawHit) -> Result<()>) -> Result<()> {
        #[cfg(target_arch = "x86_64")]
        if !self.query.portable && is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, which is all that the function asks.
            return unsafe { self.run_avx2(found) };
        }
        self.run_with(Portable::default(), found)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn run_avx2(&self, found: &mut impl FnMut(RawHit) -> Result<()>) -> Result<()> {
        self.run_with(super::vector::Avx2::zero(), found)
    }

    #[inline(always)]
    fn run_with<V: Vector>(&self, zero: V, found: &mut impl FnMut(RawHit) -> Result<()>) -> Result<()> {
        let mut found = |hit: RawHit| {
            let swapped = self.placements.all[hit.placement].swapped;
            let is_wanted = |color| hit.next.is_some_and(|next| (next.color == color) != swapped);
            if self.query.next.is_none_or(is_wanted) { found(hit) } else { Ok(()) }
        };
        // Sites wait a few turns, while their times come from memory. With many placements the block is soon
        // in the cache anyway.
        let is_sparse = self.placements.all.len() <= SPARSE;
        let mut waiting = VecDeque::with_capacity(LOOK_AHEAD + GROUPS);
        let mut went_deep = false;
        for (number, placement) in self.placements.all.iter().enumerate() {
            let variant = &self.placements.variants[placement.variant];
            let ever = &self.block.ever[placement.base..];
            let dirty = &self.block.dirty[placement.base..];
            let mut lanes = self.lanes;
            for &(offset, color) in &variant.stones {
                lanes =
                    std::array::from_fn(|group| lanes[group] & bits(&ever[offset][color as usize], group));
            }
            let groups = (0..GROUPS).fold(0, |groups, group| groups | u32::from(lanes[group] != 0) << group);
            for group in each(groups) {
                let times = &self.block.times(group)[placement.base..];
                let site = Site { number, placement, variant, group, times, ever, dirty };
                if !is_sparse {
                    self.search_site(zero, &site, lanes[group], false, &mut found)?;
                    continue;
                }
                // Neighbouring sites tend to get equally far.
                if went_deep {
                    self.prefetch_all(&site)
                } else {
                    site.prefetch_first()
                }
                waiting.push_back((site, lanes[group], !went_deep));
                if waiting.len() > LOOK_AHEAD
                    && let Some((site, alive, is_cold)) = waiting.pop_front()
                {
                    went_deep = self.search_site(zero, &site, alive, is_cold, &mut found)?;
                }
            }
        }
        for (site, alive, is_cold) in waiting {
            self.search_site(zero, &site, alive, is_cold, &mut found)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn prefetch_all(&self, site: &Site<'_>) {
        let columns = usize::from(site.variant.size.columns());
        for row in (0..site.variant.size.rows()).map(|y| self.query.size.index(Point::at(0, y))) {
            (0..=columns / 2).for_each(|pair| prefetch(site.times, row + (2 * pair).min(columns - 1)));
        }
        self.block.prefetch_group(site.group);
    }

    /// Says whether any game got past the first bans. If the site `is_cold`, only those have been asked for.
    #[inline(always)]
    fn search_site<V: Vector>(
        &self,
        zero: V,
        site: &Site<'_>,
        mut alive: u32,
        is_cold: bool,
        found: &mut impl FnMut(RawHit) -> Result<()>,
    ) -> Result<bool> {
        let Site { variant, group, times, ever, dirty, .. } = *site;
        let plain = bits(self.block.plain, group);
        let mut earliest = zero;
        let mut unsure = !plain;
        for &(offset, _) in &variant.stones {
            earliest = earliest.max(zero.load(&times[offset]));
            unsure |= bits(&dirty[offset], group);
        }
        if let Some(limit) = self.query.max_move.and_then(|limit| u8::try_from(limit).ok()) {
            alive &= earliest.at_most(zero.splat(limit)) | !plain;
        }
        for (round, bans) in variant.bans.chunks(BANS_AT_ONCE).enumerate() {
            // Once few games are left, most points are still empty in all of them.
            let mut first_fill = zero.splat(NEVER);
            for &(offset, _) in bans {
                first_fill = first_fill.min(zero.load(&times[offset]));
            }
            let may_matter = first_fill.at_most(earliest) & alive != 0;
            for &(offset, color) in if may_matter { bans } else { &[] } {
                let banned = color.map_or(!0, |color| bits(&ever[offset][color as usize], group));
                let filled = zero.load(&times[offset]).at_most(earliest) & banned;
                alive &= !filled | bits(&dirty[offset], group);
                unsure |= filled;
            }
            if alive == 0 {
                return Ok(round > 0);
            }
            if is_cold && round == 0 {
                self.prefetch_all(site);
            }
        }
        if self.placements.all.len() <= SPARSE {
            each(alive).for_each(|lane| self.segment.prefetch_game(self.block.game(group * GROUP + lane)));
            each(alive & unsure).for_each(|lane| self.block.prefetch_changes(group * GROUP + lane));
        }
        let starts = earliest.bytes();
        if alive & !unsure != 0 {
            self.report_sure(earliest, site, alive & !unsure, found)?;
        }
        for lane in each(alive & unsure) {
            self.search_exactly(site, lane, starts[lane].into(), found)?;
        }
        Ok(true)
    }

    /// Finds the continuations of the lanes that are sure to have a hit at their `earliest` time.
    #[inline(always)]
    fn report_sure<V: Vector>(
        &self,
        earliest: V,
        site: &Site<'_>,
        sure: u32,
        found: &mut impl FnMut(RawHit) -> Result<()>,
    ) -> Result<()> {
        let Site { variant, group, times, ever, dirty, .. } = *site;
        let zero = earliest.splat(0);
        let starts = earliest.bytes();
        // How long after the hit each point is first filled, less one; what was filled before wraps round.
        let start = earliest.wrapping_sub(zero.splat(u8::MAX));
        let mut wait = zero.splat(u8::MAX);
        let mut xs = zero;
        let mut ys = zero;
        for y in 0..variant.size.rows() {
            let row = usize::from(y) * usize::from(self.query.size.columns());
            let mut row_wait = zero.splat(u8::MAX);
            let mut row_xs = zero;
            let mut x = zero;
            for time in &times[row..][..variant.size.columns().into()] {
                let time = zero.load(time);
                row_wait = row_wait.min(time.wrapping_sub(start));
                row_xs = row_wait.if_equal(time.wrapping_sub(start), x, row_xs);
                x = x.wrapping_sub(zero.splat(u8::MAX));
            }
            wait = wait.min(row_wait);
            xs = wait.if_equal(row_wait, row_xs, xs);
            ys = wait.if_equal(row_wait, zero.splat(y), ys);
        }
        // A point that has had a stone and is dirty may be played again. In these lanes only a wildcard can be one.
        let mut refilled = 0;
        for &offset in &variant.wildcards {
            refilled |= zero.load(&times[offset]).at_most(earliest) & bits(&dirty[offset], group);
        }
        for lane in each(sure & refilled) {
            self.segment.prefetch_move(self.game(site, lane)?.root().wrapping_add(starts[lane].into()));
        }
        let waits = wait.bytes();
        let xs = xs.bytes();
        let ys = ys.bytes();
        for lane in each(sure) {
            let node = u32::from(starts[lane]);
            let offset = Point::at(xs[lane], ys[lane]);
            let then = node + 1 + u32::from(waits[lane]);
            let index = self.query.size.index(offset);
            let has = |plane: &Plane| bits(plane, group) >> lane & 1 != 0;
            let next = if refilled >> lane & 1 != 0 || (then <= LATE.into() && has(&dirty[index])) {
                self.next_from_moves(site, self.game(site, lane)?, node)?
            } else {
                let color = Color::white_if(has(&ever[index][Color::White as usize]));
                (then < LATE.into()).then_some(Next { offset, color, after_elsewhere: waits[lane] > 0 })
            };
            found(RawHit { lane: group * GROUP + lane, node, placement: site.number, next })?;
        }
        Ok(())
    }
}
