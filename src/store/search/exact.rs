//! The exact check of one placement in one game, for what times alone cannot decide.

use super::scan::{Next, RawHit, Scan, Site, bits};
use crate::engine::Result;
use crate::go::{Color, Point};
use crate::store::records::{GROUP, Link, MoveRecord, NEVER, Plane};
use crate::store::segment::{MoveNumbers, StoredGame};

impl<'a> Scan<'a> {
    #[inline(always)]
    pub(super) fn game(&self, site: &Site<'_>, lane: usize) -> Result<StoredGame<'a>> {
        self.segment.game(self.block.game(site.group * GROUP + lane))
    }

    /// Follows the count of dirty points that fail the pattern through a game's changes. At `earliest` and
    /// after, the clean points that need a stone have it; at `earliest` no clean point has one too many.
    #[inline(always)]
    pub(super) fn search_exactly(
        &self,
        site: &Site<'_>,
        lane: usize,
        earliest: u32,
        found: &mut impl FnMut(RawHit) -> Result<()>,
    ) -> Result<()> {
        let Site { variant, placement, group, times, ever, dirty, .. } = *site;
        let has = |plane: &Plane| bits(plane, group) >> lane & 1 != 0;
        let mut failing = variant.stones.iter().filter(|&&(offset, _)| has(&dirty[offset])).count() as i64;
        let mut changes =
            self.block.changes(group * GROUP + lane).ok_or_else(|| self.segment.damaged_block(0))?;
        // The first node that is still in question; no change read so far is later.
        let mut node = earliest;
        let mut move_numbers = MoveNumbers::default();
        loop {
            let change = changes.next();
            let steady_until = change.map_or(u32::MAX, |change| change.node());
            while failing == 0 && node < steady_until {
                let is_spoilt = |&(offset, color): &(usize, Option<Color>)| {
                    let time = times[offset][lane];
                    let is_banned = color.is_none_or(|color| has(&ever[offset][color as usize]));
                    (time != NEVER) & (u32::from(time) <= node) & !has(&dirty[offset]) & is_banned
                };
                if node > earliest && variant.bans.iter().any(is_spoilt) {
                    return Ok(());
                }
                let game = self.game(site, lane)?;
                let is_plain = has(self.block.plain);
                let searched = if self.query.filter.main_line { game.row.main_line() } else { game.nodes()? };
                if node as usize >= searched.len() {
                    return Ok(());
                }
                let is_in_time = match self.query.max_move {
                    Some(limit) => {
                        limit >= if is_plain { node } else { move_numbers.of(game, game.root() + node)? }
                    }
                    None => true,
                };
                if is_in_time {
                    let next = self.next_from_moves(site, game, node)?;
                    found(RawHit { lane: group * GROUP + lane, node, placement: site.number, next })?;
                }
                if is_plain {
                    return Ok(());
                }
                // What descends from a match is no hit.
                node = game.after_descendants(game.root() + node)? - game.root();
            }
            let Some(change) = change else { return Ok(()) };
            failing += i64::from(variant.effects[change.kind_from(placement.origin)]);
            node = node.max(steady_until);
        }
    }

    /// The continuation of a hit, from the move records.
    #[inline(always)]
    pub(super) fn next_from_moves(
        &self,
        site: &Site<'_>,
        game: StoredGame<'_>,
        node: u32,
    ) -> Result<Option<Next>> {
        let origin = site.placement.origin;
        let size = site.variant.size;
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
        Ok((move_record.link() == Link::Follows).then(|| Next {
            offset: Point::at(x - origin.x(), y - origin.y()),
            color: move_record.color(),
            after_elsewhere: move_records[..at]
                .iter()
                .any(|&move_record| MoveRecord::from_bytes(move_record).has_move()),
        }))
    }
}
