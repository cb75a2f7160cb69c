//! What the games say about a position, or about an area of it.

use std::cmp::Reverse;

use crate::engine::require_wanted;
use crate::filter::Filter;
use crate::go::{Area, Board, Color, Move, Pattern};
use crate::lookup::{Dates, NextMove, Query, Results, Summary};
use crate::search::{Anchor, Narrowing, PatternQuery};
use crate::store::{Error, ErrorKind, GameId, Result, Store};

/// A move that was played next in an area of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct KnownMove {
    /// The move, on the board that was asked about.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub played: Move,
    /// The hits after which it was played. A game can have one in each corner.
    pub hits: u64,
    /// Who won the games of those that are on a main line.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub results: Results,
}

impl KnownMove {
    /// A move on the whole board, whose hits are its games.
    pub(super) fn of_games(next: &NextMove) -> Self {
        Self { played: next.played, hits: next.games, results: next.results }
    }
}

/// The counts of a lookup or a search.
#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub games: u64,
    pub results: Results,
    /// The first and the last.
    pub years: Option<[u16; 2]>,
    pub newest: Option<GameId>,
    /// Most played first.
    pub moves: Vec<KnownMove>,
}

impl Survey {
    fn new<Next>(summary: &Summary<Next>, dates: &Dates, moves: Vec<KnownMove>) -> Self {
        Self {
            games: summary.games,
            results: summary.results,
            years: dates.years.span(),
            newest: dates.newest(),
            moves,
        }
    }

    /// Counts the other player's moves as this one's, with the wins exchanged.
    pub fn give_all_moves_to(&mut self, color: Color) {
        let (own, others): (Vec<_>, Vec<_>) =
            self.moves.iter().partition(|known| known.played.color == color);
        self.moves = own;
        for KnownMove { played, hits, results } in others {
            let played = Move { color, ..played };
            let results =
                Results { black_wins: results.white_wins, white_wins: results.black_wins, ..results };
            match self.moves.iter_mut().find(|known| known.played == played) {
                Some(known) => {
                    known.hits += hits;
                    known.results.add(results);
                }
                None => self.moves.push(KnownMove { played, hits, results }),
            }
        }
        self.moves.sort_by_key(|known| Reverse(known.hits));
    }
}

/// Which games are asked, and how.
#[derive(Debug)]
pub(super) struct Surveyor<'a> {
    pub store: &'a Store,
    pub filter: &'a Filter,
    /// The columns and rows in which an area's top left may lie.
    pub anchor: Option<&'a Anchor>,
    pub swap_colors: bool,
    pub narrowing: Narrowing,
}

impl Surveyor<'_> {
    /// A lookup of the board, or else a search for an area of it.
    pub fn survey(&mut self, board: &Board, area: Option<Area>) -> Result<Survey> {
        require_wanted()?;
        match area {
            Some(area) => self.search(board, area),
            None => self.look_up(board),
        }
    }

    fn look_up(&self, board: &Board) -> Result<Survey> {
        let query = Query::new().filter(self.filter.clone()).swap_colors(self.swap_colors);
        let (summary, dates) = self.store.lookup(board, &query)?.dated_summary()?;
        Ok(Survey::new(&summary, &dates, summary.moves.iter().map(KnownMove::of_games).collect()))
    }

    fn search(&mut self, board: &Board, area: Area) -> Result<Survey> {
        let mut query = PatternQuery::new().size(board.size()).filter(self.filter.clone());
        query.swap_colors = self.swap_colors;
        query.anchor = self.anchor.cloned();
        let mut search = self.store.search(&pattern_in(board, area)?, &query)?;
        self.narrowing.narrow(&mut search)?;
        let (summary, dates) = search.dated_summary()?;
        let mut moves = Vec::new();
        for next in &summary.moves {
            for (color, hits, sequel) in next.by_color() {
                let played = Move { color, point: area.point_at(next.point()) };
                moves.push(KnownMove { played, hits, results: sequel.results });
            }
        }
        moves.sort_by_key(|known| (Reverse(known.hits), known.played.point, known.played.color));
        Ok(Survey::new(&summary, &dates, moves))
    }
}

/// The pattern that an area of a board makes, pinned to the edges that it touches.
pub fn pattern_in(board: &Board, area: Area) -> Result<Pattern> {
    let pattern = Pattern::from_board(board, area.top_left(), area.bottom_right());
    pattern.ok_or_else(|| Error::invalid(ErrorKind::WrongRectangle, "the rectangle: it leaves the board"))
}
