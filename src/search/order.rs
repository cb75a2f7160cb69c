//! The order in which the moves inside a pattern's rectangle were played.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{PatternMatches, Placement, RawHit, Scan};
use crate::games::{Link, MoveRecord};
use crate::go::{Color, Move, Point};
use crate::positions::GROUP;
use crate::store::{Error, ErrorKind, Result};

/// One way in which games reached a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Order {
    /// Every move in the rectangle up to the hit, in the pattern's colours, and with its top left at the query's
    /// [origin](crate::PatternQuery::origin). A pass stands for play elsewhere between two of them, and has the colour
    /// that did not answer.
    pub moves: Vec<Move>,
    /// The hits that came about so.
    pub hits: u64,
}

impl Order {
    /// The most that a search lists.
    pub const MAX: usize = 20_000;

    /// The commonest first, and then the shortest.
    pub(crate) fn sort(orders: &mut [Self]) {
        orders.sort_by(|a, b| {
            (Reverse(a.hits), a.moves.len(), &a.moves).cmp(&(Reverse(b.hits), b.moves.len(), &b.moves))
        });
    }
}

impl PatternMatches<'_> {
    /// The orders by which the hits came about, the commonest first. Orders that the pattern's own symmetry makes equal
    /// are one. It fails if there are over [`Order::MAX`].
    ///
    /// ```
    /// use okonomi::{PatternQuery, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let store = Store::open(&folder)?;
    /// let orders = store.search(&". X".parse()?, &PatternQuery::new())?.orders()?;
    /// assert_eq!(orders[0].moves, ["B[ba]".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn orders(&self) -> Result<Vec<Order>> {
        type Counts = HashMap<Vec<Move>, u64>;
        let add = |counts: &mut Counts, moves: Vec<Move>, hits: u64| {
            *counts.entry(moves).or_default() += hits;
            if counts.len() > Order::MAX {
                let cause =
                    format!("the pattern came about in over {} orders: narrow the search", Order::MAX);
                return Err(Error::invalid(ErrorKind::OverLimit, cause));
            }
            Ok(())
        };
        // A hit that is in order has the twin that says so.
        let most_twins = if self.placements.order.is_some() { 1 } else { usize::MAX };
        let by_thread = self.on_all_threads(Counts::new, |_, scan, queues, counts| {
            let mut line = Vec::new();
            scan.run(queues, &mut |hits| {
                for &hit in hits {
                    scan.read_line(hit, &mut line)?;
                    let twins = self.placements.twins(hit.placement).take(most_twins);
                    let forms = twins.map(|(_, twin)| self.order_as_drawn(&line, twin));
                    add(counts, forms.min().unwrap_or_default(), 1)?;
                }
                Ok(())
            })
        })?;
        let mut counts = Counts::new();
        by_thread.into_iter().flatten().try_for_each(|(moves, hits)| add(&mut counts, moves, hits))?;
        let mut orders: Vec<_> = counts.into_iter().map(|(moves, hits)| Order { moves, hits }).collect();
        Order::sort(&mut orders);
        Ok(orders)
    }

    fn order_as_drawn(&self, line: &[LocalMove], placement: &Placement) -> Vec<Move> {
        let origin = self.query.origin.unwrap_or(Point::at(0, 0));
        let mut moves: Vec<Move> = Vec::new();
        for played in line {
            let last = moves.last().filter(|_| played.after_elsewhere);
            moves.extend(last.map(|last| Move::pass(last.color.opponent())));
            let (index, color) = placement.as_drawn(played.offset, played.color);
            moves.push(Move::new(color, origin.moved_by(self.drawn.point(index))));
        }
        moves
    }
}

/// A move inside a placement's rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LocalMove {
    /// From the top left of the rectangle.
    pub offset: Point,
    pub color: Color,
    /// Some other move came between it and the hit, or the move before it in the rectangle.
    pub after_elsewhere: bool,
}

impl Scan<'_> {
    /// Keeps the hits that came about in an order, each under the twin of its placement that says so. At the first `sure`
    /// hits, no point has changed but for being filled.
    pub(super) fn keep_in_order(
        &self,
        order: &[(usize, Color)],
        hits: &mut Vec<RawHit>,
        sure: usize,
    ) -> Result<()> {
        let mut line = Vec::new();
        let mut kept = 0;
        for at in 0..hits.len() {
            let hit = hits[at];
            let mut twins = self.placements.twins(hit.placement);
            let twin = if at < sure && self.placements.variants[0].wildcards.is_empty() {
                let lane = usize::from(hit.lane);
                let times = self.view(hit.placement, lane / GROUP).times;
                let is_in_order =
                    |offsets: &Vec<usize>| offsets.is_sorted_by_key(|&offset| times[offset][lane % GROUP]);
                twins.find(|(_, twin)| self.placements.stones_in_order(twin).is_some_and(is_in_order))
            } else {
                self.read_line(hit, &mut line)?;
                let as_drawn = |twin: &Placement, it: &LocalMove| twin.as_drawn(it.offset, it.color);
                twins.find(|(_, twin)| line.iter().map(|it| as_drawn(twin, it)).eq(order.iter().copied()))
            };
            if let Some((placement, _)) = twin {
                hits[kept] = RawHit { placement, ..hit };
                kept += 1;
            }
        }
        hits.truncate(kept);
        Ok(())
    }

    /// The moves inside a hit's rectangle, from the root to the hit.
    fn read_line(&self, hit: RawHit, line: &mut Vec<LocalMove>) -> Result<()> {
        let Placement { origin, variant, .. } = self.placements.all[usize::from(hit.placement)];
        let size = self.placements.variants[variant].size;
        let game = self.game(hit)?;
        line.clear();
        let mut last = game.nodes()?.nth(hit.node as usize);
        while let Some(end) = last.take() {
            let records = self.segment.move_records(game.root()..end + 1)?;
            for (at, record) in records.iter().copied().map(MoveRecord::from_bytes).enumerate().rev() {
                if let Some(offset) = record.offset_in(origin, size) {
                    line.push(LocalMove { offset, color: record.color(), after_elsewhere: false });
                } else if let Some(later) = line.last_mut() {
                    later.after_elsewhere |= record.has_move();
                }
                if record.link() == Link::Variation {
                    last = game.parent(game.root() + at as u32)?;
                    break;
                }
            }
        }
        line.reverse();
        Ok(())
    }
}
