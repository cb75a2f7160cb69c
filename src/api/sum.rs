//! Checking another store's reply, and adding it to ours.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Dated, MarkLine, Page, Reply};
use crate::go::{Board, Color, Move, Size};
use crate::lookup::{NextMove, Results, Summary, Year};
use crate::search::{Continuation, Order};

/// More than any store counts.
const MAX_COUNT: u64 = 1 << 46;

/// What follows a hit: a next move for a lookup, and a continuation for a search.
pub trait Next: Copy + Send + Serialize + DeserializeOwned {
    /// The key of the hits in JSON.
    const HITS: &str;
    /// That of the list of these.
    const MOVES: &str;

    /// What it plays. Every store lists equal points under the same one of them.
    fn played(&self) -> Move;
    /// How often it was played, and each of its counts of wins.
    fn counts(&self) -> (u64, Vec<Results>);
    /// Adds the counts of the same move in other games.
    fn add(&mut self, other: &Self);
}

impl Next for NextMove {
    const HITS: &str = "occurrences";
    const MOVES: &str = "moves";

    fn played(&self) -> Move {
        self.played
    }

    fn counts(&self) -> (u64, Vec<Results>) {
        (self.games, vec![self.results])
    }

    fn add(&mut self, other: &Self) {
        self.games = self.games.saturating_add(other.games);
        self.results.add(other.results);
    }
}

impl Next for Continuation {
    const HITS: &str = "hits";
    const MOVES: &str = "continuations";

    /// It stands for both colours.
    fn played(&self) -> Move {
        Move::new(Color::Black, self.point())
    }

    fn counts(&self) -> (u64, Vec<Results>) {
        (self.total, vec![self.by_either.results, self.by_black.results, self.by_white.results])
    }

    fn add(&mut self, other: &Self) {
        self.total = self.total.saturating_add(other.total);
        self.black = self.black.saturating_add(other.black);
        self.white = self.white.saturating_add(other.white);
        self.by_either = self.by_either.plus(other.by_either);
        self.by_black = self.by_black.plus(other.by_black);
        self.by_white = self.by_white.plus(other.by_white);
    }
}

impl<N: Next> Reply<N> {
    /// Adds the counts of another, which is about other games.
    pub(super) fn add(&mut self, other: &Self) {
        self.names = self.names.joined(&other.names);
        if let Some((ours, theirs)) = self.orders.as_mut().zip(other.orders.as_ref()) {
            let add = |ours: &mut Order, theirs: &Order| ours.hits = ours.hits.saturating_add(theirs.hits);
            add_by(ours, theirs, |order| order.moves.clone(), add);
            Order::sort(ours);
        }
        let Summary { games, hits, results, moves, years } = &mut self.summary;
        *games = games.saturating_add(other.summary.games);
        *hits = hits.saturating_add(other.summary.hits);
        results.add(other.summary.results);
        add_years(years, &other.summary.years);
        let add_move = |ours: &mut Dated<N>, theirs: &Dated<N>| {
            ours.next.add(&theirs.next);
            add_years(&mut ours.years, &theirs.years);
        };
        add_by(moves, &other.summary.moves, |dated| dated.next.played(), add_move);
        moves.sort_by_cached_key(|dated| Reverse(dated.next.counts().0));

        // A store that lacks a move in some year still has games of that year.
        let all = years.as_deref().unwrap_or_default();
        for year in moves.iter_mut().flat_map(|dated| &mut dated.years).flatten() {
            if let Ok(at) = all.binary_search_by_key(&year.year, |all| all.year) {
                year.of = all[at].of;
            }
        }
    }

    /// What is in it that no store could have answered, if anything. The question was about boards of some size, its
    /// moves lie within `area`, and it was a lookup if it had a board.
    pub fn nonsense(
        &self,
        size: Size,
        area: Size,
        board: Option<&Board>,
        page: Page,
    ) -> Option<&'static str> {
        let Summary { games, hits, results, ref moves, ref years } = self.summary;
        let most = if board.is_some() { games } else { hits };
        let move_fits = |dated: &Dated<N>| {
            let (count, results) = dated.next.counts();
            count <= most && results.into_iter().all(|results| wins_fit(results, count))
        };
        let mut all_years = moves.iter().flat_map(|dated| &dated.years).chain(years).flatten();
        let counts_fit = (games..=MAX_COUNT).contains(&hits)
            && wins_fit(results, games)
            && all_years
                .all(|year| year.games <= games.min(year.of) && year.of <= MAX_COUNT && year.year < 10_000)
            && moves.iter().all(move_fits)
            && self.orders.iter().flatten().all(|order| order.hits <= hits);
        let mut seen = HashSet::new();
        let marks = self.comments.iter().flat_map(|found| &found.comment.marks).map(MarkLine::of);
        let ordered = self.orders.iter().flatten().flat_map(|order| &order.moves).map(|played| played.point);
        let mut marked = marks.flat_map(|mark| [Some(mark.point), mark.to]).chain(ordered).flatten();
        let mut played = moves.iter().filter_map(|dated| dated.next.played().point);
        let faults = [
            (
                self.board.as_ref().map(|own| &own.packed[..]) != board.map(Board::packed),
                "it is about another board",
            ),
            (!counts_fit, "its counts cannot be"),
            (self.evaluations().iter().any(|it| it.fault(size).is_some()), "an evaluation makes no sense"),
            (
                played.any(|point| !area.contains(point)) || marked.any(|point| !size.contains(point)),
                "a point is off the board or the pattern",
            ),
            (!moves.iter().all(|dated| seen.insert(dated.next.played())), "it lists a move twice"),
            (self.matches.len().max(self.comments.len()) > page.limit(), "it lists more than was asked for"),
            (
                self.next_offset.is_some_and(|next| next <= page.offset()),
                "its next page is not after this one",
            ),
        ];
        faults.into_iter().find_map(|(is_so, cause)| is_so.then_some(cause))
    }
}

/// Adds the items that have the same key, and leaves all in order of that.
fn add_by<T: Clone, K: Ord>(sums: &mut Vec<T>, items: &[T], key: impl Fn(&T) -> K, add: impl Fn(&mut T, &T)) {
    sums.extend_from_slice(items);
    sums.sort_by_key(&key);
    sums.dedup_by(|later, first| (key(later) == key(first)).then(|| add(first, later)).is_some());
}

fn add_years(ours: &mut Option<Vec<Year>>, theirs: &Option<Vec<Year>>) {
    let add = |ours: &mut Year, theirs: &Year| {
        ours.games = ours.games.saturating_add(theirs.games);
        ours.of = ours.of.saturating_add(theirs.of);
    };
    if let Some(theirs) = theirs {
        add_by(ours.get_or_insert_default(), theirs, |year| year.year, add);
    }
}

fn wins_fit(results: Results, count: u64) -> bool {
    let of_player = results.player_wins.unwrap_or(0).saturating_add(results.player_losses.unwrap_or(0));
    results.black_wins.saturating_add(results.white_wins).max(of_player) <= count
}
