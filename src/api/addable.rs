//! Checking another store's answer to a lookup or a search, and adding it to ours.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use super::{CommentLine, Counts, LookupReply, Names, Page, RosterLine, SearchReply, Sequel};
use crate::go::{Board, Point, Size};
use crate::lookup::{NextMove, Year};

/// More than any store counts.
const MAX_COUNT: u64 = 1 << 46;

/// A reply that [`add_up`](crate::api::add_up) can take.
pub trait Addable: Clone + Send + Serialize {
    /// How many games match.
    fn games(&self) -> u64;
    /// Whom it has taken the names in the filters to mean.
    fn names(&self) -> &Names;
    /// Its roster, if it has one.
    fn into_roster(self) -> Option<Vec<RosterLine>>;
    /// Its counts alone.
    #[must_use]
    fn without_lists(&self) -> Self;
    /// Adds the counts of another, which is about other games.
    fn add(&mut self, other: &Self);
    /// Keeps some of its comments.
    fn retain_comments(&mut self, keeps: impl FnMut(&CommentLine) -> bool);
}

impl Addable for LookupReply {
    fn games(&self) -> u64 {
        self.counts.games
    }

    fn names(&self) -> &Names {
        &self.names
    }

    fn into_roster(self) -> Option<Vec<RosterLine>> {
        self.roster
    }

    fn without_lists(&self) -> Self {
        let (values, comments, more_comments, matches, next_offset) = Default::default();
        Self { values, comments, more_comments, matches, next_offset, ..self.clone() }
    }

    fn add(&mut self, other: &Self) {
        self.names = self.names.joined(&other.names);
        let Self { counts, moves, years, move_years, .. } = self;
        let theirs = other.counts;
        add(
            [&mut counts.games, &mut counts.occurrences, &mut counts.black_wins, &mut counts.white_wins],
            [theirs.games, theirs.occurrences, theirs.black_wins, theirs.white_wins],
        );
        add_any(
            [&mut counts.player_wins, &mut counts.player_losses],
            [theirs.player_wins, theirs.player_losses],
        );
        // Every store lists equal points under the same one of them.
        add_by(
            moves,
            &other.moves,
            |next| next.played,
            |ours, next| {
                add(
                    [&mut ours.games, &mut ours.black_wins, &mut ours.white_wins],
                    [next.games, next.black_wins, next.white_wins],
                );
                add_any(
                    [&mut ours.player_wins, &mut ours.player_losses],
                    [next.player_wins, next.player_losses],
                );
            },
        );
        moves.sort_by_key(|next| (Reverse(next.games), next.played));
        add_years(years, &other.years);
        for (&played, theirs) in &other.move_years {
            add_by(move_years.entry(played).or_default(), theirs, |year| year.year, add_year);
        }
        take_totals(move_years.values_mut(), years);
    }

    fn retain_comments(&mut self, keeps: impl FnMut(&CommentLine) -> bool) {
        self.comments.retain(keeps);
    }
}

impl Addable for SearchReply {
    fn games(&self) -> u64 {
        self.games
    }

    fn names(&self) -> &Names {
        &self.names
    }

    fn into_roster(self) -> Option<Vec<RosterLine>> {
        self.roster
    }

    fn without_lists(&self) -> Self {
        let (comments, more_comments, matches, next_offset) = Default::default();
        Self { comments, more_comments, matches, next_offset, ..self.clone() }
    }

    fn add(&mut self, other: &Self) {
        self.names = self.names.joined(&other.names);
        add(
            [&mut self.games, &mut self.hits, &mut self.black_wins, &mut self.white_wins],
            [other.games, other.hits, other.black_wins, other.white_wins],
        );
        add_any([&mut self.player_wins, &mut self.player_losses], [other.player_wins, other.player_losses]);
        add_by(
            &mut self.continuations,
            &other.continuations,
            |next| (next.y, next.x),
            |ours, next| {
                add(
                    [&mut ours.total, &mut ours.black, &mut ours.white],
                    [next.total, next.black, next.white],
                );
                add_sequel(&mut ours.by_either, &next.by_either);
                add_sequel(&mut ours.by_black, &next.by_black);
                add_sequel(&mut ours.by_white, &next.by_white);
                add_years(&mut ours.years, &next.years);
            },
        );
        self.continuations.sort_by_key(|next| Reverse(next.total));
        add_by(
            &mut self.decades,
            &other.decades,
            |decade| decade.year,
            |ours, theirs| add([&mut ours.games], [theirs.games]),
        );
        add_years(&mut self.years, &other.years);
        take_totals(self.continuations.iter_mut().filter_map(|next| next.years.as_mut()), &self.years);
    }

    fn retain_comments(&mut self, mut keeps: impl FnMut(&CommentLine) -> bool) {
        self.comments.retain(|found| keeps(&found.comment));
    }
}

fn add<const N: usize>(sums: [&mut u64; N], counts: [u64; N]) {
    sums.into_iter().zip(counts).for_each(|(sum, count)| *sum = sum.saturating_add(count));
}

fn add_any(sums: [&mut Option<u64>; 2], counts: [Option<u64>; 2]) {
    for (sum, count) in sums.into_iter().zip(counts) {
        count.into_iter().for_each(|count| add([sum.get_or_insert(0)], [count]));
    }
}

/// Adds the items that have the same key, and leaves all in order of that.
fn add_by<T: Clone, K: Ord>(sums: &mut Vec<T>, items: &[T], key: impl Fn(&T) -> K, add: impl Fn(&mut T, &T)) {
    sums.extend_from_slice(items);
    sums.sort_by_key(&key);
    sums.dedup_by(|later, first| (key(later) == key(first)).then(|| add(first, later)).is_some());
}

fn add_sequel(ours: &mut Sequel, theirs: &Sequel) {
    add(
        [&mut ours.after_elsewhere, &mut ours.black_wins, &mut ours.white_wins],
        [theirs.after_elsewhere, theirs.black_wins, theirs.white_wins],
    );
    add_any([&mut ours.player_wins, &mut ours.player_losses], [theirs.player_wins, theirs.player_losses]);
}

fn add_year(ours: &mut Year, theirs: &Year) {
    add([&mut ours.games, &mut ours.of], [theirs.games, theirs.of]);
}

fn add_years(ours: &mut Option<Vec<Year>>, theirs: &Option<Vec<Year>>) {
    if let Some(theirs) = theirs {
        add_by(ours.get_or_insert_default(), theirs, |year| year.year, add_year);
    }
}

/// A store that lacks a move in some year still has games of that year.
fn take_totals<'a>(moves: impl Iterator<Item = &'a mut Vec<Year>>, all: &Option<Vec<Year>>) {
    let all = all.as_deref().unwrap_or_default();
    for year in moves.flatten() {
        if let Ok(at) = all.binary_search_by_key(&year.year, |all| all.year) {
            year.of = all[at].of;
        }
    }
}

impl LookupReply {
    /// What is in it that no store could have answered for this board and page, if anything.
    pub fn nonsense(&self, board: &Board, page: Page) -> Option<String> {
        let size = board.size();
        let Counts { games, occurrences, black_wins, white_wins, player_wins, player_losses } = self.counts;
        let move_fits = |next: &NextMove| {
            next.games <= games
                && wins_fit(
                    [next.black_wins, next.white_wins],
                    [next.player_wins, next.player_losses],
                    next.games,
                )
        };
        let counts_fit = (games..=MAX_COUNT).contains(&occurrences)
            && wins_fit([black_wins, white_wins], [player_wins, player_losses], games)
            && years_fit(self.years.iter().chain(self.move_years.values()), games)
            && self.moves.iter().all(move_fits);
        let mut symmetries =
            self.matches.iter().map(|hit| hit.symmetry).chain(self.values.iter().map(|value| value.symmetry));
        let mut seen = HashSet::new();
        let faults = [
            (self.packed != board.packed(), "it is about another board"),
            (!counts_fit, "its counts cannot be"),
            (!self.moves.iter().all(|next| seen.insert(next.played)), "it lists a move twice"),
            (symmetries.any(|symmetry| symmetry > 7), "it has an unknown symmetry"),
            (self.matches.len() > page.limit() || self.values.len() > 2, TOO_LONG),
        ];
        off_the_board(self.moves.iter().filter_map(|next| next.played.point), size)
            .or_else(|| first_of(faults))
            .or_else(|| nonsense_in(self.comments.iter(), self.next_offset, size, page))
    }
}

impl SearchReply {
    /// The same for a search of boards of some size, with a pattern of some size.
    pub fn nonsense(&self, size: Size, pattern: Size, page: Page) -> Option<String> {
        let all_years = self.continuations.iter().filter_map(|next| next.years.as_ref()).chain(&self.years);
        let counts_fit = (self.games..=MAX_COUNT).contains(&self.hits)
            && wins_fit(
                [self.black_wins, self.white_wins],
                [self.player_wins, self.player_losses],
                self.hits,
            )
            && years_fit(all_years, self.games)
            && self.continuations.iter().all(|next| {
                let sequels = [&next.by_either, &next.by_black, &next.by_white];
                let fits = |it: &Sequel| {
                    wins_fit([it.black_wins, it.white_wins], [it.player_wins, it.player_losses], next.total)
                };
                next.total <= self.hits && sequels.into_iter().all(fits)
            });
        let is_outside =
            self.continuations.iter().any(|next| next.x >= pattern.columns() || next.y >= pattern.rows());
        let faults = [
            (!counts_fit, "its counts cannot be"),
            (is_outside, "a continuation lies outside the pattern"),
            (self.matches.iter().any(|hit| hit.place.symmetry > 7), "it has an unknown symmetry"),
            (self.matches.len() > page.limit(), TOO_LONG),
        ];
        let comments = self.comments.iter().map(|found| &found.comment);
        first_of(faults).or_else(|| nonsense_in(comments, self.next_offset, size, page))
    }
}

const TOO_LONG: &str = "it lists more than was asked for";

fn nonsense_in<'a>(
    mut comments: impl ExactSizeIterator<Item = &'a CommentLine> + Clone,
    next_offset: Option<usize>,
    size: Size,
    page: Page,
) -> Option<String> {
    let marks = comments.clone().flat_map(|comment| &comment.marks);
    let off = off_the_board(marks.flat_map(|mark| [Some(mark.point), mark.to]).flatten(), size);
    off.or(first_of([
        (comments.len() > page.limit(), TOO_LONG),
        (next_offset.is_some_and(|next| next <= page.offset()), "its next page is not after this one"),
        (comments.any(|comment| comment.symmetry > 7), "it has an unknown symmetry"),
    ]))
}

fn off_the_board(mut points: impl Iterator<Item = Point>, size: Size) -> Option<String> {
    points
        .find(|&point| !size.contains(point))
        .map(|point| format!("the point {point} is off the {size} board"))
}

fn first_of<const N: usize>(faults: [(bool, &str); N]) -> Option<String> {
    faults.into_iter().find(|&(is_so, _)| is_so).map(|(_, cause)| cause.to_owned())
}

fn wins_fit(by_color: [u64; 2], by_player: [Option<u64>; 2], games: u64) -> bool {
    [by_color, by_player.map(Option::unwrap_or_default)]
        .iter()
        .all(|[wins, losses]| wins.saturating_add(*losses) <= games)
}

fn years_fit<'a>(lists: impl Iterator<Item = &'a Vec<Year>>, games: u64) -> bool {
    lists.flatten().all(|year| year.games <= games.min(year.of) && year.of <= MAX_COUNT && year.year < 10_000)
}
