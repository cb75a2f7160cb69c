//! Everything that was played from a board.

use super::recount::recount;
use super::{Query, Store};
use crate::engine::flatten_result;
use crate::go::{Board, KeySums, Move, Symmetry, Target};
use crate::store::records::Occurrence;
use crate::store::segment::{GameCursor, MoveNumbers, Occurrences, Segment, StoredGame};
use crate::store::segment_filter::SegmentFilter;
use crate::store::tally::Tally;
use crate::store::{GameId, NodeId, Result};

/// The nodes that match a board. Each part of the answer is worked out when it is asked for.
#[derive(Debug)]
pub struct Matches<'a> {
    pub(super) store: &'a Store,
    pub(super) query: Query,
    board: Board,
    sums: KeySums,
    /// The symmetries that leave the board's stones as they are.
    own: Vec<Symmetry>,
    /// Each segment that has the position, by number.
    by_segment: Vec<(usize, Occurrences)>,
}

/// The counts for a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Games with a matching node.
    pub games: u64,
    /// Matching nodes.
    pub occurrences: u64,
    /// Games that Black won, among those with a match on the main line.
    pub black_wins: u64,
    /// Games that White won, among those with a match on the main line.
    pub white_wins: u64,
    /// The moves of the matching nodes' children, most played first.
    pub moves: Vec<NextMove>,
}

/// A move that was played from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NextMove {
    /// The move, on the board as it was asked for. Of points that the board's own symmetry makes equal, it
    /// is the one furthest right, then furthest up.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub played: Move,
    /// Games that have it, in a variation or not.
    pub games: u64,
    /// Games that Black won, among those that have it on the main line.
    pub black_wins: u64,
    /// Games that White won, among those that have it on the main line.
    pub white_wins: u64,
}

/// A matching node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Its game.
    pub game: GameId,
    /// The node.
    pub node: NodeId,
    /// The number of moves from the root, its own included.
    pub move_number: u32,
    /// Turns the node's board into the one that was asked for.
    pub symmetry: Symmetry,
}

impl Store {
    /// Finds every node that matches a board, in O(log n).
    pub fn lookup(&self, board: &Board, query: &Query) -> Result<Matches<'_>> {
        let target = Target::new(board);
        let mut by_segment = Vec::new();
        for (number, segment) in self.segments().iter().enumerate().filter(|(_, it)| it.meta.games > 0) {
            let occurrences = segment.occurrences(&target)?;
            if occurrences.len() > 0 {
                by_segment.push((number, occurrences));
            }
        }
        let own = target.symmetries_from(board).collect();
        Ok(Matches { store: self, query: query.clone(), board: *board, sums: target.sums, own, by_segment })
    }
}

impl<'a> Matches<'a> {
    /// Counts, wins and next moves.
    ///
    /// A plain query costs the same however often the position occurs. A filter, matching ko marks or
    /// turning symmetry off makes it walk the occurrences. Until a compaction, a snapshot's first query of a
    /// common position also does some work for each game that has been removed or given another winner.
    pub fn summary(&self) -> Result<Summary> {
        let Query { filter, as_drawn, match_ko, to_play, .. } = &self.query;
        let mut folds = if *as_drawn { Vec::new() } else { self.own.clone() };
        if let Some(ko) = self.board.ko().filter(|_| *match_ko) {
            folds.retain(|symmetry| symmetry.turn_point(ko, self.board.size()) == ko);
        }
        let mut tally = Tally::new(self.board.size(), &folds, filter.main_line);
        let is_plain = filter.keeps_all_games() && !(filter.main_line || *as_drawn || *match_ko);
        for &(number, ref occurrences) in &self.by_segment {
            let segment = &self.store.segments()[number];
            let amended = self.store.amended(number)?;
            match occurrences {
                Occurrences::Busy(busy) if is_plain && amended.amendments.miscounted.is_empty() => {
                    tally.add(segment, busy)?;
                }
                Occurrences::Busy(busy) if is_plain => {
                    tally.add_recount(&*recount(segment, amended, busy)?, busy.symmetry);
                }
                _ => {
                    let mut walk = self.walk(number, occurrences)?;
                    while let Some((game, occurrence)) = walk.advance()? {
                        tally.count(game, occurrence, 1)?;
                    }
                }
            }
        }
        let count = |count: i64| count.max(0) as u64;
        let moves =
            tally.moves().into_iter().filter(|(played, _)| to_play.is_none_or(|color| played.color == color));
        let moves = moves.map(|(played, counts)| NextMove {
            played,
            games: count(counts.games),
            black_wins: count(counts.black_wins),
            white_wins: count(counts.white_wins),
        });
        let total = tally.total.counts;
        Ok(Summary {
            games: count(total.games),
            occurrences: count(tally.occurrences),
            black_wins: count(total.black_wins),
            white_wins: count(total.white_wins),
            moves: moves.collect(),
        })
    }

    /// The matching nodes, in order of id.
    pub fn hits(&self) -> impl Iterator<Item = Result<Hit>> {
        self.by_segment.iter().flat_map(|(number, occurrences)| {
            flatten_result(self.walk(*number, occurrences).map(|mut walk| {
                let mut move_numbers = MoveNumbers::default();
                std::iter::from_fn(move || walk.advance().transpose()).map(move |found| {
                    let (game, Occurrence { node, symmetry, .. }) = found?;
                    let move_number = move_numbers.of(game, node)?;
                    Ok(Hit { game: game.id(), node: game.segment.node_id(node), move_number, symmetry })
                })
            }))
        })
    }

    pub(super) fn target(&self) -> Target<'_> {
        Target { board: &self.board, sums: self.sums }
    }

    /// The lowest symmetry that the query allows and that turns a stored board into the query's.
    pub(super) fn symmetry_from(&self, board: &Board) -> Option<Symmetry> {
        let target = self.target();
        let lowest = if self.query.match_ko {
            target.exact_symmetries_from(board).next()
        } else {
            target.symmetry_from(board)
        };
        lowest.filter(|&symmetry| !self.query.as_drawn || symmetry == Symmetry::IDENTITY)
    }

    fn walk<'m>(&'m self, number: usize, occurrences: &'m Occurrences) -> Result<Walk<'m>> {
        let segment = &*self.store.segments()[number];
        let lowest = |found: Symmetry| self.own.iter().map(|&own| found.then(own)).min();
        let allowed = |symmetry: &Symmetry| !self.query.as_drawn || *symmetry == Symmetry::IDENTITY;
        Ok(Walk {
            matches: self,
            segment,
            occurrences,
            left: 0..occurrences.len(),
            games: GameCursor::new(segment),
            segment_filter: self.store.segment_filter(number, &self.query.filter)?,
            lowest: Symmetry::ALL.map(|found| lowest(found).filter(allowed)),
            wants_ko: self.query.match_ko.then(|| self.board.ko().is_some()),
        })
    }
}

/// Goes through the occurrences in one segment that the query keeps.
struct Walk<'a> {
    matches: &'a Matches<'a>,
    segment: &'a Segment,
    occurrences: &'a Occurrences,
    left: std::ops::Range<usize>,
    games: GameCursor<'a>,
    segment_filter: SegmentFilter<'a>,
    /// For each symmetry that leads to the board, the lowest allowed one that does the same.
    lowest: [Option<Symmetry>; 8],
    /// Whether a match must have a ko mark, or must not; `None` if that is ignored.
    wants_ko: Option<bool>,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn advance(&mut self) -> Result<Option<(StoredGame<'a>, Occurrence)>> {
        for at in &mut self.left {
            let found = self.occurrences.get(self.segment, at)?;
            let symmetry = match self.wants_ko {
                Some(wanted) if wanted != found.has_ko => None,
                Some(true) => self.matches.symmetry_from(&self.segment.board(found.node)?),
                _ => self.lowest[usize::from(found.symmetry.number())],
            };
            let Some(symmetry) = symmetry else { continue };
            let game = self.games.game_of(found.node)?;
            let in_line = !self.matches.query.filter.main_line || game.row.main_line().contains(&found.node);
            if in_line && let Some(game) = self.segment_filter.kept(game)? {
                return Ok(Some((game, Occurrence { symmetry, ..found })));
            }
        }
        Ok(None)
    }
}
