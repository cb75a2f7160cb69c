//! Going through the occurrences of a position that a query keeps.

use std::ops::Range;

use super::{Matches, Query};
use crate::filter::{Scope, SegmentFilter};
use crate::games::GameCursor;
use crate::go::{Board, Color, KeySums, Symmetry, Target};
use crate::positions::{Occurrence, Occurrences, Sighting};
use crate::store::{Result, Segment, Store};

/// A board that is looked for, and where it has been found.
#[derive(Debug)]
pub(crate) struct Sought {
    pub board: Board,
    sums: KeySums,
    /// The symmetries that leave the board's stones as they are.
    pub own: Vec<Symmetry>,
    /// Each segment that has the position, by number.
    pub by_segment: Vec<(usize, Occurrences)>,
}

impl Sought {
    #[inline]
    pub fn find(store: &Store, board: &Board) -> Result<Self> {
        let target = Target::new(board);
        let mut by_segment = Vec::new();
        for (number, segment) in store.segments().iter().enumerate().filter(|(_, it)| it.meta.games > 0) {
            let occurrences = segment.occurrences(&target)?;
            if occurrences.len() > 0 {
                by_segment.push((number, occurrences));
            }
        }
        let own = target.symmetries_from(board).collect();
        Ok(Self { board: *board, sums: target.sums, own, by_segment })
    }

    pub fn target(&self) -> Target<'_> {
        Target { board: &self.board, sums: self.sums }
    }

    /// The lowest symmetry that a query allows and that turns a stored board into this one.
    pub fn symmetry_from(&self, board: &Board, query: &Query) -> Option<Symmetry> {
        let target = self.target();
        let lowest = if query.match_ko {
            target.exact_symmetries_from(board).next()
        } else {
            target.symmetry_from(board)
        };
        lowest.filter(|&symmetry| !query.no_symmetry || symmetry == Symmetry::IDENTITY)
    }

    pub fn in_segment(&self, number: usize) -> Option<&Occurrences> {
        self.by_segment.iter().find(|(its_number, _)| *its_number == number).map(|(_, found)| found)
    }
}

/// The occurrences of one board in one segment that are still to come.
struct Source<'a> {
    sought: &'a Sought,
    occurrences: &'a Occurrences,
    left: Range<usize>,
    /// For each symmetry that leads to the board, the lowest allowed one that does the same.
    lowest: [Option<Symmetry>; 8],
}

impl<'a> Source<'a> {
    fn new(sought: &'a Sought, number: usize, query: &Query) -> Self {
        static NONE: Occurrences = Occurrences::Few(Vec::new());
        let occurrences = sought.in_segment(number).unwrap_or(&NONE);
        let lowest = |found: Symmetry| sought.own.iter().map(|&own| found.then(own)).min();
        let is_allowed = |symmetry: &Symmetry| !query.no_symmetry || *symmetry == Symmetry::IDENTITY;
        let lowest = Symmetry::ALL.map(|found| lowest(found).filter(is_allowed));
        Self { sought, occurrences, left: 0..occurrences.len(), lowest }
    }

    /// The node of the next occurrence, or a number above all nodes.
    fn next_node(&self, segment: &Segment) -> Result<u32> {
        let Some(at) = self.left.clone().next() else { return Ok(u32::MAX) };
        Ok(self.occurrences.get(segment, at)?.node)
    }
}

/// Goes through the occurrences in one segment, in order of node.
pub(super) struct Walk<'a> {
    query: &'a Query,
    segment: &'a Segment,
    own: Source<'a>,
    swapped: Option<Source<'a>>,
    is_own_swap: bool,
    /// Whether a match must have a ko mark, or must not; `None` if that is ignored.
    wants_ko: Option<bool>,
    games: GameCursor<'a>,
    segment_filter: SegmentFilter<'a>,
}

impl Matches<'_> {
    /// A walk over the segment with this number.
    pub(super) fn walk(&self, number: usize) -> Result<Walk<'_>> {
        let Self { store, query, sought, swapped, is_own_swap } = self;
        let segment = &*store.segments()[number];
        Ok(Walk {
            query,
            segment,
            own: Source::new(sought, number, query),
            swapped: swapped.as_ref().map(|swapped| Source::new(swapped, number, query)),
            is_own_swap: *is_own_swap,
            wants_ko: query.match_ko.then(|| sought.board.ko().is_some()),
            games: GameCursor::new(segment),
            segment_filter: SegmentFilter::new(store, number, &query.filter, Scope::Games)?,
        })
    }
}

impl<'a> Walk<'a> {
    /// Visits the occurrences that are left, with the filter that has kept them.
    #[inline(always)]
    pub fn for_each(
        mut self,
        mut visit: impl FnMut(&Sighting<'a>, &mut SegmentFilter<'a>) -> Result<()>,
    ) -> Result<()> {
        while self.step(&mut visit)? {}
        Ok(())
    }

    /// Passes over the occurrences before a node, and visits those up to another. For a query of one board alone.
    pub fn within(
        &mut self,
        nodes: Range<u32>,
        mut visit: impl FnMut(&Sighting<'a>, &mut SegmentFilter<'a>) -> Result<()>,
    ) -> Result<()> {
        self.own.left.start =
            self.own.occurrences.first_from(self.segment, self.own.left.start, nodes.start)?;
        while self.own.next_node(self.segment)? < nodes.end && self.step(&mut visit)? {}
        Ok(())
    }

    /// The next hit.
    pub fn advance(&mut self) -> Result<Option<Sighting<'a>>> {
        let mut next = None;
        let mut is_left = true;
        while is_left && next.is_none() {
            is_left = self.step(&mut |&seen, _| {
                next = seen.is_hit().then_some(seen);
                Ok(())
            })?;
        }
        Ok(next)
    }

    /// Takes one stored occurrence, and visits it if the query keeps it. False if there was none left.
    ///
    /// To return the sighting instead would copy it, which slows a walk by a fifth.
    #[inline(always)]
    fn step(
        &mut self,
        visit: &mut impl FnMut(&Sighting<'a>, &mut SegmentFilter<'a>) -> Result<()>,
    ) -> Result<bool> {
        let segment = self.segment;
        let (source, swapped) = match &mut self.swapped {
            Some(other) if other.next_node(segment)? < self.own.next_node(segment)? => (other, true),
            _ => (&mut self.own, false),
        };
        let Some(at) = source.left.next() else { return Ok(false) };
        let found = source.occurrences.get(segment, at)?;
        let symmetry = match self.wants_ko {
            Some(wanted) if wanted != found.has_ko => None,
            Some(true) => source.sought.symmetry_from(&segment.board(found.node)?, self.query),
            _ => source.lowest[usize::from(found.symmetry.number())],
        };
        let Some(symmetry) = symmetry else { return Ok(true) };
        let game = self.games.game_of(found.node)?;
        if self.segment_filter.links.is_covered(game.number) {
            return Ok(true);
        }
        let part = self.segment_filter.part(game.number);
        if let Some(part) = part.filter(|part| part.is_copy())
            && (self.query.filter.main_line || !part.adds_at(game, found.node)?)
        {
            return Ok(true);
        }
        let occurrence = Occurrence { symmetry, ..found };
        let mut seen =
            Sighting { game, occurrence, swapped, weight: 1, part: part.filter(|part| part.is_spread) };
        let in_line = !self.query.filter.main_line || game.row.main_line().contains(&found.node);
        if in_line
            && self.segment_filter.keeps_as(&mut seen.game, part)?
            && (!self.query.match_turn || self.has_the_turn(&seen)?)
        {
            visit(&seen, &mut self.segment_filter)?;
        }
        Ok(true)
    }

    /// Whether it is the turn of the query's player. A node that matches in both colours counts in its own.
    fn has_the_turn(&self, seen: &Sighting<'_>) -> Result<bool> {
        let Some(color) = self.query.to_play else { return Ok(true) };
        if !seen.swapped {
            return self.is_turn_of(color, seen);
        }
        Ok(self.is_turn_of(color.opponent(), seen)? && !(self.is_own_swap && self.is_turn_of(color, seen)?))
    }

    fn is_turn_of(&self, color: Color, seen: &Sighting<'_>) -> Result<bool> {
        let Occurrence { node, outlook, .. } = seen.occurrence;
        let mut next_moves = [false; 2];
        next_moves[outlook.color() as usize] = outlook.has_move();
        if outlook.branches() && !self.query.filter.main_line {
            for child in seen.game.later_children(node)? {
                let move_record = self.segment.move_record(child)?;
                next_moves[move_record.color() as usize] |= move_record.has_move();
            }
        }
        if next_moves.contains(&true) {
            return Ok(next_moves[color as usize]);
        }
        let own = self.segment.move_record(node)?;
        Ok(!own.has_move() || own.color() != color)
    }
}
