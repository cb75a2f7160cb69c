//! Counting the games, wins and next moves of a position. Queries and stored summaries both come from here.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Busy, Counts, Occurrence};
use crate::copies::Part;
use crate::engine::Result;
use crate::games::{Link, MoveRecord, StoredGame};
use crate::go::{Color, Move, Size, Symmetry};
use crate::store::{GameId, Segment};

/// Counts that take each game once, given that a game's occurrences come together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OncePerGame {
    pub counts: Counts,
    last_game: Option<u64>,
    last_win: Option<u64>,
}

/// What an occurrence has added to a count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Added {
    pub game: bool,
    pub result: bool,
}

/// An occurrence, and how it counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting<'a> {
    pub game: StoredGame<'a>,
    pub occurrence: Occurrence,
    /// Whether its colours are to be exchanged.
    pub swapped: bool,
    /// 1 to count it in, and -1 to count it out.
    pub weight: i64,
    /// Its record's part, if the positions of its game are spread over several records.
    pub part: Option<&'a Part>,
}

impl Sighting<'_> {
    /// Whether it counts as a node of its game. A copy's node that only leads to nodes of its own does not.
    #[inline(always)]
    pub fn is_hit(&self) -> bool {
        self.part.is_none_or(|part| part.owns(self.occurrence.node - self.game.root()))
    }
}

/// A summary that has been worked out, and is kept.
#[derive(Debug)]
pub(crate) struct Recount {
    occurrences: i64,
    counts: Counts,
    moves: Vec<(Move, Counts)>,
}

impl OncePerGame {
    /// Counts a game, unless it `is_known` from another of its records. Its result counts only from its main line.
    #[inline(always)]
    fn count(&mut self, seen: &Sighting<'_>, on_main_line: bool, is_known: bool) -> Added {
        let &Sighting { ref game, swapped, weight, .. } = seen;
        // This tells games apart as their ids do, without a search of the segment's gaps.
        let id = Some(game.segment.meta.first_game.0 + u64::from(game.number));
        let added = Added {
            game: std::mem::replace(&mut self.last_game, id) != id && !is_known,
            result: on_main_line && std::mem::replace(&mut self.last_win, id) != id,
        };
        self.counts.games += weight * i64::from(added.game);
        if added.result {
            let winner = game.row.winner();
            let black = Color::white_if(swapped);
            self.counts.black_wins += weight * i64::from(winner == Some(black.into()));
            self.counts.white_wins += weight * i64::from(winner == Some(black.opponent().into()));
        }
        added
    }
}

#[derive(Debug)]
pub(crate) struct Tally<'a> {
    size: Size,
    /// The symmetries under which moves are one entry.
    folds: &'a [Symmetry],
    main_line_only: bool,
    pub occurrences: i64,
    pub total: OncePerGame,
    moves: Vec<(Move, OncePerGame)>,
    /// By colour and point, with the pass last: the place in `moves`, from 1, or 0 if not known yet.
    places: Vec<[u16; 2]>,
    /// The lead of each spread game that has been counted, with each place at which it was.
    spread: BTreeSet<(GameId, usize)>,
}

impl<'a> Tally<'a> {
    pub fn new(size: Size, folds: &'a [Symmetry], main_line_only: bool) -> Self {
        let total = OncePerGame::default();
        let moves = Vec::new();
        let places = vec![[0; 2]; size.area() + 1];
        Self { size, folds, main_line_only, occurrences: 0, total, moves, places, spread: BTreeSet::new() }
    }

    /// Counts an occurrence in, or out if `weight` is -1.
    #[inline(always)]
    pub fn count(&mut self, game: StoredGame<'_>, occurrence: Occurrence, weight: i64) -> Result<()> {
        self.count_and_tell(&Sighting { game, occurrence, swapped: false, weight, part: None }, |_, _| {})
    }

    /// Counts an occurrence, and tells what it has added to the total, which has the place 0, and to each move.
    #[inline(always)]
    pub fn count_and_tell(&mut self, seen: &Sighting<'_>, mut tell: impl FnMut(usize, Added)) -> Result<()> {
        if let Some(part) = seen.part {
            return self.count_spread(seen, part, &mut tell);
        }
        let Sighting { game, occurrence, .. } = seen;
        let on_main_line = game.row.main_line().contains(&occurrence.node);
        self.occurrences += seen.weight;
        tell(0, self.total.count(seen, on_main_line, false));
        if let Some(place) = self.place_after(occurrence.outlook, occurrence.symmetry, seen.swapped) {
            tell(place, self.moves[place - 1].1.count(seen, on_main_line, false));
        }
        if occurrence.outlook.branches() && !self.main_line_only {
            self.count_variations(seen, &mut tell)?;
        }
        Ok(())
    }

    /// The place of one of [`Tally::moves`].
    pub fn place_of(&mut self, played: Move) -> usize {
        usize::from(*self.place(played))
    }

    /// Its counts, which may be below zero, with the moves turned.
    pub fn to_recount(&self, symmetry: Symmetry) -> Recount {
        let moves = self
            .moves
            .iter()
            .filter(|(_, entry)| entry.counts.games != 0)
            .map(|&(played, entry)| (symmetry.turn_move(played, self.size), entry.counts));
        Recount { occurrences: self.occurrences, counts: self.total.counts, moves: moves.collect() }
    }

    /// Adds a summary that has been kept. `symmetry` turns its moves into those on the board.
    pub fn add_recount(&mut self, recount: &Recount, symmetry: Symmetry) {
        self.occurrences += recount.occurrences;
        self.total.counts.add(recount.counts);
        self.moves.reserve(recount.moves.len());
        for &(played, counts) in &recount.moves {
            self.add_move(MoveRecord::new(Some(played), Link::Follows), symmetry, counts);
        }
    }

    /// Adds a stored summary.
    pub fn add(&mut self, segment: &Segment, busy: &Busy) -> Result<()> {
        self.occurrences += busy.len() as i64;
        self.total.counts.add(busy.counts);
        let moves = busy.moves(segment)?;
        self.moves.reserve(moves.len());
        for (move_record, counts) in moves {
            self.add_move(move_record, busy.symmetry, counts);
        }
        Ok(())
    }

    /// The next moves, most played first.
    pub fn moves(&self) -> Vec<(Move, Counts)> {
        let mut moves: Vec<_> = self.moves.iter().map(|&(played, entry)| (played, entry.counts)).collect();
        moves.retain(|(_, counts)| counts.games > 0);
        moves.sort_unstable_by_key(|&(played, counts)| (Reverse(counts.games), played));
        moves
    }

    #[inline(never)]
    fn count_variations(&mut self, seen: &Sighting<'_>, tell: &mut impl FnMut(usize, Added)) -> Result<()> {
        for child in seen.game.later_children(seen.occurrence.node)? {
            let move_record = seen.game.segment.move_record(child)?;
            if let Some(place) = self.place_after(move_record, seen.occurrence.symmetry, seen.swapped) {
                tell(place, self.moves[place - 1].1.count(seen, false, false));
            }
        }
        Ok(())
    }

    /// A copy counts as variations of its lead, with the moves that lead to its own nodes and from them.
    #[inline(never)]
    fn count_spread(
        &mut self,
        seen: &Sighting<'_>,
        part: &Part,
        tell: &mut impl FnMut(usize, Added),
    ) -> Result<()> {
        let Sighting { game, occurrence: Occurrence { node, symmetry, .. }, swapped, .. } = *seen;
        let is_hit = seen.is_hit();
        let counts_result = |node: u32| !part.is_copy() && game.row.main_line().contains(&node);
        self.occurrences += seen.weight * i64::from(is_hit);
        let is_known = !self.spread.insert((part.game.lead(), 0));
        tell(0, self.total.count(seen, counts_result(node), is_known));
        let main_line_only = self.main_line_only;
        let later = game.later_children(node)?.filter(|_| !main_line_only);
        for child in game.first_child(node)?.into_iter().chain(later) {
            if (is_hit || part.owns(child.wrapping_sub(game.root())))
                && let Some(place) = self.place_after(game.segment.move_record(child)?, symmetry, swapped)
            {
                let is_known = !self.spread.insert((part.game.lead(), place));
                tell(place, self.moves[place - 1].1.count(seen, counts_result(child), is_known));
            }
        }
        Ok(())
    }

    fn add_move(&mut self, move_record: MoveRecord, symmetry: Symmetry, counts: Counts) {
        if let Some(place) = self.place_after(move_record, symmetry, false) {
            self.moves[place - 1].1.counts.add(counts);
        }
    }

    /// The place of a record's move, if it has one, after it has been turned and perhaps given the other colour.
    #[inline(always)]
    fn place_after(&mut self, move_record: MoveRecord, symmetry: Symmetry, swapped: bool) -> Option<usize> {
        let mut played = symmetry.turn_move(move_record.played(self.size)?, self.size);
        if swapped {
            played.color = played.color.opponent();
        }
        // Only a file with a transposed rectangle, which no writer makes, can leave the board.
        let played =
            Some(played).filter(|played| played.point.is_none_or(|point| self.size.contains(point)))?;
        let place = match *self.place(played) {
            0 => self.new_place(played),
            place => place,
        };
        Some(place.into())
    }

    #[inline(always)]
    fn place(&mut self, played: Move) -> &mut u16 {
        let point = played.point.map_or(self.size.area(), |point| self.size.index(point));
        &mut self.places[point][played.color as usize]
    }

    #[inline(never)]
    fn new_place(&mut self, played: Move) -> u16 {
        // Of equal points, the one furthest right and then furthest up, as players show an opening.
        let shown = match self.folds {
            [] | [Symmetry::IDENTITY] => played,
            folds => {
                let equal = folds.iter().map(|symmetry| symmetry.turn_move(played, self.size));
                let order = |shown: &Move| shown.point.map(|point| (Reverse(point.x()), point.y()));
                equal.min_by_key(order).unwrap_or(played)
            }
        };
        if *self.place(shown) == 0 {
            self.moves.push((shown, OncePerGame::default()));
            *self.place(shown) = self.moves.len() as u16;
        }
        *self.place(played) = *self.place(shown);
        *self.place(played)
    }
}
