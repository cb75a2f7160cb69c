//! Finding the hits in one block, 32 games at a time.
//!
//! Planes of "ever stood here" discard most games for a placement. In the rest the pattern cannot match before
//! the last of its stones is first played, and a clean point that is filled by then, and must not be, rules it
//! out for good. If no point that matters is dirty, that time is the hit, and the next time in the rectangle is
//! the continuation. What is left goes to the exact check.
//!
//! Most of the time goes in waiting for memory. So each of these steps is done for many sites before the next
//! begins, and asks for what the next will read.

use super::{
    BANS_AT_ONCE, LocalMove, Nominee, PatternQuery, Placement, Placements, Portable, Variant, Vector,
};
use crate::copies::{Concern, Links, Part};
use crate::engine::prefetch;
use crate::games::StoredGame;
use crate::go::{Color, Point, with_vectors};
use crate::positions::{Block, GROUP, LANES, LATE, NEVER, Plane};
use crate::store::{Amended, Result, Segment};

pub(super) const GROUPS: usize = LANES / GROUP;
/// The sites that go through the steps together.
const SITES_AT_ONCE: usize = 64;

/// A hit, in the terms of its block and its game's own board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RawHit {
    pub lane: u8,
    /// From 0 at the game's root.
    pub node: u32,
    pub placement: u16,
    /// The next move inside the rectangle.
    pub next: Option<LocalMove>,
}

/// A search of one block.
pub(super) struct Scan<'a> {
    pub segment: &'a Segment,
    pub amended: Amended<'a>,
    pub links: &'a Links,
    pub block: Block<'a>,
    /// False for a block of an earlier version, whose changes follow the stored order of the nodes.
    pub is_tour: bool,
    pub placements: &'a Placements,
    pub query: &'a PatternQuery,
    /// By group: the lanes to search.
    pub lanes: [u32; GROUPS],
    /// The only places that are worth trying, if those are known.
    pub nominees: Option<&'a [Nominee]>,
    /// Whether it reads so little of the block that it pays to ask for each part ahead.
    pub is_sparse: bool,
    /// By group: the lanes that are copies, in which only own nodes have hits.
    pub copies: [u32; GROUPS],
    /// By lane: whether the filter's player won. It is empty if the filter names none.
    pub player_won: Vec<Option<bool>>,
}

/// What waits between the steps. It is kept from block to block only for its room.
#[derive(Debug, Default)]
pub(super) struct Queues {
    possible: Vec<Possible>,
    /// The sites to try, each as a place among those and a group.
    listed: Vec<(u16, u8)>,
    sites: Vec<Site>,
    /// For the exact check. The node of each is the earliest at which it can match.
    pub doubtful: Vec<RawHit>,
    /// Hits whose continuation must come from the move records.
    pub open: Vec<RawHit>,
    pub hits: Vec<RawHit>,
}

/// One placement in one group.
#[derive(Clone, Copy, Debug)]
struct Site {
    placement: u16,
    group: usize,
    lanes: Lanes,
    earliest: [u8; GROUP],
}

#[derive(Clone, Copy, Debug)]
struct Lanes {
    /// Those that may have a hit.
    alive: u32,
    /// Those about which times may be wrong.
    unsure: u32,
}

/// A placement whose stones some game has had, with the [`Lanes`] of each group.
#[derive(Clone, Copy, Debug)]
pub(super) struct Possible {
    pub placement: u16,
    pub alive: [u32; GROUPS],
    unsure: [u32; GROUPS],
}

/// A block as a placement sees it in one group. The slices start at its top left.
pub(super) struct View<'a> {
    pub placement: &'a Placement,
    pub variant: &'a Variant,
    pub times: &'a [[u8; GROUP]],
    pub ever: &'a [[Plane; 2]],
    pub dirty: &'a [Plane],
}

/// One group's bits of a plane.
#[inline(always)]
pub(super) fn bits(plane: &Plane, group: usize) -> u32 {
    u32::from_le_bytes(plane.as_chunks().0[group % GROUPS])
}

/// The numbers of the bits that are set.
#[inline(always)]
pub(super) fn each(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = Some(bits.trailing_zeros() as usize).filter(|_| bits != 0)?;
        bits &= bits - 1;
        Some(bit)
    })
}

impl<'a> Scan<'a> {
    /// The game in a lane, as later segments have left it.
    #[inline(always)]
    pub fn current_game(&self, lane: usize) -> Result<StoredGame<'a>> {
        let game = self.segment.game(self.block.game(lane))?;
        Ok(self.amended.current(game)?.unwrap_or(game))
    }

    /// The part of the record in a lane, if the positions of its game are spread over several records.
    #[inline(always)]
    pub fn spread_part(&self, lane: usize) -> Option<&'a Part> {
        self.links.part(self.block.game(lane), Concern::Counts).filter(|part| part.is_spread)
    }

    /// Gives the hits to `found`, some at a time and in no useful order.
    pub fn run(&self, queues: &mut Queues, found: &mut dyn FnMut(&[RawHit]) -> Result<()>) -> Result<()> {
        #[cfg(target_arch = "x86_64")]
        if !self.query.portable && is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, which is all that the function asks.
            return unsafe { self.run_avx2(queues, found) };
        }
        self.run_with(Portable::default(), queues, found)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn run_avx2(&self, queues: &mut Queues, found: &mut dyn FnMut(&[RawHit]) -> Result<()>) -> Result<()> {
        self.run_with(super::vector::Avx2::zero(), queues, found)
    }

    #[inline(always)]
    fn run_with<V: Vector>(
        &self,
        zero: V,
        queues: &mut Queues,
        found: &mut dyn FnMut(&[RawHit]) -> Result<()>,
    ) -> Result<()> {
        self.find_possible(&mut queues.possible);
        self.list_sites(queues);
        let mut next = 0;
        while next < queues.listed.len() {
            next = self.try_first_bans(zero, next, queues);
            queues.doubtful.clear();
            queues.open.clear();
            queues.hits.clear();
            for at in 0..queues.sites.len() {
                if let Some(ahead) = queues.sites.get(at + 2) {
                    self.prefetch_rectangle(ahead);
                }
                self.settle_site(zero, queues.sites[at], queues);
            }
            self.check_exactly(zero, queues)?;
            let sure = queues.hits.len();
            self.close_hits(queues)?;
            if let Some(order) = &self.placements.order {
                self.keep_in_order(order, &mut queues.hits, sure)?;
            }
            if let Some(color) = self.query.next {
                let is_swapped = |hit: &RawHit| self.placements.all[usize::from(hit.placement)].swapped;
                queues
                    .hits
                    .retain(|hit| hit.next.is_some_and(|next| (next.color == color) != is_swapped(hit)));
            }
            if self.copies != [0; GROUPS] {
                queues.hits.retain(|hit| {
                    let lane = usize::from(hit.lane);
                    self.copies[lane / GROUP] >> (lane % GROUP) & 1 == 0
                        || self.spread_part(lane).is_some_and(|part| part.owns(hit.node))
                });
            }
            found(&queues.hits)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn view(&self, placement: u16, group: usize) -> View<'a> {
        let placement = &self.placements.all[usize::from(placement)];
        View {
            placement,
            variant: &self.placements.variants[placement.variant],
            times: &self.block.times(group)[placement.base..],
            ever: &self.block.ever[placement.base..],
            dirty: &self.block.dirty[placement.base..],
        }
    }

    /// Leaves out the games that never had the stones of any placement, which spares asking a filter about them.
    pub fn keep_possible_lanes(&mut self) {
        let mut possible = Vec::new();
        with_vectors(
            #[inline(always)]
            || self.find_possible(&mut possible),
        );
        self.lanes =
            std::array::from_fn(|group| possible.iter().fold(0, |lanes, it| lanes | it.alive[group]));
    }

    #[inline(always)]
    pub(super) fn find_possible(&self, possible: &mut Vec<Possible>) {
        possible.clear();
        let Some(nominees) = self.nominees else {
            for placement in 0..self.placements.distinct().len() as u16 {
                self.try_stones(placement, self.lanes, possible);
            }
            return;
        };
        for games in nominees.chunk_by(|a, b| a.placement == b.placement) {
            let mut lanes = [0; GROUPS];
            for lane in games.iter().filter_map(|it| self.block.lane_of(it.game)) {
                lanes[lane / GROUP] |= self.lanes[lane / GROUP] & 1 << (lane % GROUP);
            }
            self.try_stones(games[0].placement, lanes, possible);
        }
    }

    #[inline(always)]
    fn try_stones(&self, number: u16, mut alive: [u32; GROUPS], possible: &mut Vec<Possible>) {
        let placement = &self.placements.all[usize::from(number)];
        let mut unsure = std::array::from_fn(|group| !bits(self.block.plain, group));
        for &(offset, color) in &self.placements.variants[placement.variant].stones {
            let ever = &self.block.ever[placement.base + offset][color as usize];
            let dirty = &self.block.dirty[placement.base + offset];
            alive = std::array::from_fn(|group| alive[group] & bits(ever, group));
            unsure = std::array::from_fn(|group| unsure[group] | bits(dirty, group));
        }
        if alive != [0; GROUPS] {
            possible.push(Possible { placement: number, alive, unsure });
        }
    }

    /// Group by group, since one group's times fit in the nearest cache.
    #[inline(always)]
    fn list_sites(&self, queues: &mut Queues) {
        let Queues { possible, listed, .. } = queues;
        listed.resize(GROUPS * possible.len(), (0, 0));
        let mut len = 0;
        for group in 0..GROUPS {
            for (at, possible) in possible.iter().enumerate() {
                // Written always and kept only if needed, which spares a branch that cannot be predicted.
                listed[len] = (at as u16, group as u8);
                len += usize::from(possible.alive[group] != 0);
            }
        }
        listed.truncate(len);
    }

    /// Fills the queue with sites in which some game gets past the likeliest bans. Gives the next that is listed.
    #[inline(always)]
    fn try_first_bans<V: Vector>(&self, zero: V, first: usize, queues: &mut Queues) -> usize {
        let Queues { possible, listed, sites, .. } = queues;
        sites.clear();
        for (number, &(at, group)) in listed.iter().enumerate().skip(first) {
            if sites.len() == SITES_AT_ONCE {
                return number;
            }
            if self.is_sparse
                && let Some(&(at, group)) = listed.get(number + 4)
            {
                let View { variant, times, dirty, .. } =
                    self.view(possible[usize::from(at)].placement, group.into());
                variant.stones.iter().for_each(|&(offset, _)| prefetch(times, offset));
                for &(offset, _) in variant.first_bans() {
                    prefetch(times, offset);
                    prefetch(dirty, offset);
                }
            }
            let Possible { placement, alive, unsure } = &possible[usize::from(at)];
            let group = usize::from(group) % GROUPS;
            let view = self.view(*placement, group);
            if !self.is_sparse {
                // The same point in the next group.
                prefetch(view.times, self.block.dirty.len());
            }
            let mut earliest = zero;
            for &(offset, _) in &view.variant.stones {
                earliest = earliest.max(zero.load(&view.times[offset]));
            }
            let mut lanes = Lanes { alive: alive[group], unsure: unsure[group] };
            if let Some(limit) = self.query.max_move.and_then(|limit| u8::try_from(limit).ok()) {
                lanes.alive &= earliest.at_most(zero.splat(limit)) | !bits(self.block.plain, group);
            }
            lanes.apply(view.variant.first_bans(), earliest, &view, group);
            if lanes.alive != 0 {
                sites.push(Site { placement: *placement, group, lanes, earliest: earliest.bytes() });
            }
        }
        listed.len()
    }

    #[inline(always)]
    fn prefetch_rectangle(&self, site: &Site) {
        if !self.is_sparse {
            return;
        }
        let View { variant, times, .. } = self.view(site.placement, site.group);
        let columns = usize::from(variant.size.columns());
        for row in (0..variant.size.rows()).map(|y| self.query.board().index(Point::at(0, y))) {
            (0..=columns / 2).for_each(|pair| prefetch(times, row + 2 * pair));
        }
        self.block.prefetch_group(site.group);
    }

    /// Tries the other bans, and puts each game that is left into a queue.
    #[inline(always)]
    fn settle_site<V: Vector>(&self, zero: V, mut site: Site, queues: &mut Queues) {
        let view = self.view(site.placement, site.group);
        let earliest = zero.load(&site.earliest);
        for bans in view.variant.bans.chunks(BANS_AT_ONCE).skip(1) {
            // Once few games are left, most points are still empty in all of them.
            let mut first_fill = zero.splat(NEVER);
            for &(offset, _) in bans {
                first_fill = first_fill.min(zero.load(&view.times[offset]));
            }
            if first_fill.at_most(earliest) & site.lanes.alive != 0 {
                site.lanes.apply(bans, earliest, &view, site.group);
                if site.lanes.alive == 0 {
                    return;
                }
            }
        }
        if self.is_sparse {
            each(site.lanes.alive)
                .for_each(|lane| self.segment.prefetch_game(self.block.game(site.group * GROUP + lane)));
        }
        if site.lanes.alive & !site.lanes.unsure != 0 {
            self.report_sure(earliest, &view, &site, queues);
        }
        for lane in each(site.lanes.alive & site.lanes.unsure) {
            self.block.prefetch_changes(site.group * GROUP + lane);
            queues.doubtful.push(site.hit(lane));
        }
    }

    /// Finds the continuations of the lanes that are sure to have a hit at their `earliest` time.
    #[inline(always)]
    fn report_sure<V: Vector>(&self, earliest: V, view: &View<'_>, site: &Site, queues: &mut Queues) {
        let View { variant, times, ever, dirty, .. } = *view;
        let group = site.group;
        let zero = earliest.splat(0);
        // How long after the hit each point is first filled, less one; what was filled before wraps round.
        let start = earliest.wrapping_sub(zero.splat(u8::MAX));
        let mut wait = zero.splat(u8::MAX);
        let mut xs = zero;
        let mut ys = zero;
        for y in 0..variant.size.rows() {
            let row = usize::from(y) * usize::from(self.query.board().columns());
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
        let waits = wait.bytes();
        let xs = xs.bytes();
        let ys = ys.bytes();
        for lane in each(site.lanes.alive & !site.lanes.unsure) {
            let hit = site.hit(lane);
            let offset = Point::at(xs[lane], ys[lane]);
            let then = hit.node + 1 + u32::from(waits[lane]);
            let index = self.query.board().index(offset);
            let has = |plane: &Plane| bits(plane, group) >> lane & 1 != 0;
            if (refilled >> lane & 1 != 0) | ((then <= LATE.into()) & has(&dirty[index])) {
                queues.open.push(hit);
            } else {
                let color = Color::white_if(has(&ever[index][Color::White as usize]));
                let next = (then < LATE.into()).then_some(LocalMove {
                    offset,
                    color,
                    after_elsewhere: waits[lane] > 0,
                });
                queues.hits.push(RawHit { next, ..hit });
            }
        }
    }
}

impl Site {
    /// A hit at a lane's earliest time, so far without a continuation.
    #[inline(always)]
    fn hit(&self, lane: usize) -> RawHit {
        let node = self.earliest[lane % GROUP].into();
        RawHit { lane: (self.group * GROUP + lane) as u8, node, placement: self.placement, next: None }
    }
}

impl Lanes {
    #[inline(always)]
    fn apply<V: Vector>(
        &mut self,
        bans: &[(usize, Option<Color>)],
        earliest: V,
        view: &View<'_>,
        group: usize,
    ) {
        for &(offset, color) in bans {
            let banned = color.map_or(!0, |color| bits(&view.ever[offset][color as usize], group));
            let filled = earliest.load(&view.times[offset]).at_most(earliest) & banned;
            self.alive &= !filled | bits(&view.dirty[offset], group);
            self.unsure |= filled;
        }
    }
}
