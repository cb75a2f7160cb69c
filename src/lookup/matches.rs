//! The nodes that match a board.

use super::{Hit, Query, Sought};
use crate::engine::flatten_result;
use crate::games::{MoveNumbers, Sort, StoredGame, in_order};
use crate::go::{Board, Move, Position, Symmetry};
use crate::positions::Sighting;
use crate::store::{Error, ErrorKind, GameId, Result, Store};

/// The nodes that match a board. Each part of the answer is worked out when it is asked for.
#[derive(Debug)]
pub struct Matches<'a> {
    pub(super) store: &'a Store,
    pub(super) query: Query,
    pub(super) sought: Sought,
    /// The board with its colours exchanged, if that is asked for and may bring other nodes.
    pub(super) swapped: Option<Box<Sought>>,
    /// Whether the board with its colours exchanged is itself a match, so that only the turn tells the two apart.
    pub(super) is_own_swap: bool,
}

impl Store {
    /// Finds every node that matches a board, in O(log n).
    ///
    /// ```
    /// use okonomi::{Position, Query, Size, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let mut position = Position::new(Size::STANDARD);
    /// position.play("B[pd]".parse()?)?;
    /// let store = Store::open(&folder)?;
    /// let matches = store.lookup(&position.board, &Query::new())?;
    /// let summary = matches.summary()?;
    /// assert_eq!((summary.games, summary.results.black_wins), (2, 1));
    /// for next in summary.moves {
    ///     println!("{}: {} games", next.played.name(Size::STANDARD), next.games);
    /// }
    /// assert_eq!(matches.comments().next().unwrap()?.body.text(), Some("The star point."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lookup(&self, board: &Board, query: &Query) -> Result<Matches<'_>> {
        let start = query.filter.start_for(board);
        self.lookup_as_it_is(start.as_ref().map_or(board, |start| &start.board), query)
    }

    /// The same, but an empty board stays empty whatever the filter's handicap.
    pub(crate) fn lookup_as_it_is(&self, board: &Board, query: &Query) -> Result<Matches<'_>> {
        self.check_filter(&query.filter)?;
        if query.text_only && query.tag.is_some() {
            return Err(Error::invalid(ErrorKind::Conflict, "give only one of text_only and tag"));
        }
        let sought = Sought::find(self, board)?;
        let is_own_swap = query.swap_colors && sought.symmetry_from(&board.swapped(), query).is_some();
        let mut swapped = None;
        if query.swap_colors && (query.match_turn || !is_own_swap) {
            swapped = Some(Box::new(Sought::find(self, &board.swapped())?));
        }
        Ok(Matches { store: self, query: query.clone(), sought, swapped, is_own_swap })
    }

    /// Finds the nodes that have a position: its stones, its ko mark and its turn. Every move in the summary is one
    /// that [`Position::play`] accepts, so this is the lookup for an opening book.
    ///
    /// It is a player's turn at a node if that player makes the next move, in any variation that the filter keeps. If
    /// nobody does, it is the turn of the player who did not make the node's own move. Comments go by the board and
    /// the ko mark alone. The query's own [`match_ko`](Query::match_ko) and [`to_play`](Query::to_play) are ignored.
    ///
    /// ```
    /// use okonomi::{Position, Query, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let book = Store::open(&folder)?;
    /// let found = book.lookup_position(&Position::default(), &Query::new())?;
    /// let best = found.summary()?.moves[0].played;
    /// assert_eq!(best, "B[pd]".parse()?);
    /// // On an empty board, the four star points are one entry.
    /// assert_eq!(found.unfold(best).len(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lookup_position(&self, position: &Position, query: &Query) -> Result<Matches<'_>> {
        let position = query.filter.start_for(&position.board).unwrap_or(*position);
        self.lookup(&position.board, &query.clone().turn(position.to_play))
    }
}

impl Matches<'_> {
    /// All the moves that one entry of the summary stands for, in order: those that the board's own symmetry makes
    /// equal to it.
    pub fn unfold(&self, played: Move) -> Vec<Move> {
        let size = self.sought.board.size();
        let mut moves = vec![played];
        moves.extend(self.folds().into_iter().map(|symmetry| symmetry.turn_move(played, size)));
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// The symmetries under which moves are one entry.
    pub(super) fn folds(&self) -> Vec<Symmetry> {
        let board = &self.sought.board;
        let mut folds = if self.query.no_symmetry { Vec::new() } else { self.sought.own.clone() };
        if let Some(ko) = board.ko().filter(|_| self.query.match_ko) {
            folds.retain(|symmetry| symmetry.turn_point(ko, board.size()) == ko);
        }
        folds
    }

    /// The matching nodes, in order of id unless the query has another [order](Query::sort).
    ///
    /// In any other order the first hit takes a walk over them all, and 16 bytes for each.
    pub fn hits(&self) -> impl Iterator<Item = Result<Hit>> {
        let by_id = (self.query.sort == Sort::Id).then(|| self.hits_by_id());
        let sorted = by_id.is_none().then(|| flatten_result(self.sorted_hits()));
        by_id.into_iter().flatten().chain(sorted.into_iter().flatten())
    }

    /// The leads of the games that have a matching node, in order of id.
    pub fn games(&self) -> Result<Vec<GameId>> {
        let mut games = Vec::new();
        for number in self.segments() {
            self.walk(number)?.for_each(|seen, _| {
                games.push(seen.part.map_or(seen.game.id(), |part| part.game.lead()));
                Ok(())
            })?;
        }
        games.sort();
        games.dedup();
        Ok(games)
    }

    fn hits_by_id(&self) -> impl Iterator<Item = Result<Hit>> {
        self.segments().flat_map(|number| {
            flatten_result(self.walk(number).map(|mut walk| {
                let mut move_numbers = MoveNumbers::default();
                std::iter::from_fn(move || walk.advance().transpose()).map(move |seen| {
                    let Sighting { game, occurrence, swapped, .. } = seen?;
                    hit(game, occurrence.node, occurrence.symmetry, swapped, &mut move_numbers)
                })
            }))
        })
    }

    fn sorted_hits(&self) -> Result<impl Iterator<Item = Result<Hit>>> {
        let mut places = Vec::new();
        for number in self.segments() {
            self.walk(number)?.for_each(|seen, _| {
                if seen.is_hit() {
                    let Sighting { game, occurrence, swapped, .. } = seen;
                    // Only a hit in a copy needs another row, and to copy every row would slow this by half.
                    let key = match seen.part {
                        None => self.query.sort.key(game)?,
                        part => self.query.sort.key(&self.store.with_facts(*game, part)?)?,
                    };
                    places.push((key, number as u32, occurrence.node, occurrence.symmetry, *swapped));
                }
                Ok(())
            })?;
        }
        let mut move_numbers = MoveNumbers::default();
        Ok(in_order(places).map(move |(_, number, node, symmetry, swapped)| {
            let game = self.store.segments()[number as usize].game_of(node)?;
            hit(game, node, symmetry, swapped, &mut move_numbers)
        }))
    }

    /// The numbers of the segments that have the position.
    pub(super) fn segments(&self) -> impl Iterator<Item = usize> {
        let has = |sought: &Sought, number: usize| sought.in_segment(number).is_some();
        (0..self.store.segments().len()).filter(move |&number| {
            has(&self.sought, number) || self.swapped.as_ref().is_some_and(|swapped| has(swapped, number))
        })
    }
}

fn hit(
    game: StoredGame<'_>,
    node: u32,
    symmetry: Symmetry,
    swapped: bool,
    move_numbers: &mut MoveNumbers,
) -> Result<Hit> {
    let move_number = move_numbers.of(game, node)?;
    Ok(Hit { game: game.id(), node: game.segment.node_id(node), move_number, symmetry, swapped, place: None })
}
