//! Counting the games, wins and next moves of a lookup.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{PoisonError, RwLock};

use super::{Dates, Matches, PlayerResults, Query, Results, Summary, YearCounts};
use crate::games::GameCursor;
use crate::go::{Move, Position, Symmetry};
use crate::positions::{Busy, Counts, Occurrences, Recount, Tally};
use crate::store::Result;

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
    /// Who won those that have it on the main line.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub results: Results,
}

impl Deref for NextMove {
    type Target = Results;

    fn deref(&self) -> &Results {
        &self.results
    }
}

/// What only some summaries count, for the total or for one move.
#[derive(Clone, Default)]
struct Breakdown {
    years: YearCounts,
    player: PlayerResults,
}

impl Matches<'_> {
    /// Counts, wins and next moves.
    ///
    /// A plain query costs the same however often the position occurs. A filter, matching ko marks, turning symmetry
    /// off, exchanging colours or counting by year makes it walk the occurrences. A snapshot's first query of
    /// a common position also does some work for each copy that has it, and until a compaction for each game that has
    /// been removed or given another winner.
    pub fn summary(&self) -> Result<Summary> {
        self.summarise(self.query.by_year.then(Dates::default).as_mut())
    }

    /// The summary, and when its games were played.
    pub(crate) fn dated_summary(&self) -> Result<(Summary, Dates)> {
        let mut dates = Dates::default();
        Ok((self.summarise(Some(&mut dates))?, dates))
    }

    fn summarise(&self, mut dates: Option<&mut Dates>) -> Result<Summary> {
        let Query { filter, to_play, match_turn, by_year, .. } = &self.query;
        let size = self.sought.board.size();
        let folds = self.folds();
        let mut tally = Tally::new(size, &folds, filter.main_line);
        // By the tally's places.
        let mut breakdowns = Vec::new();
        if dates.is_some() || filter.has_player() {
            self.break_down(&mut tally, &mut breakdowns, dates.as_deref_mut())?;
        } else if self.is_plain() {
            self.count_plain(&mut tally)?;
        } else {
            self.segments().try_for_each(|number| self.count_by_walking(number, &mut tally))?;
        }

        let count = |count: i64| count.max(0) as u64;
        let nothing = Breakdown::default();
        let breakdown = |place: usize| breakdowns.get(place).unwrap_or(&nothing);
        let has_player = filter.has_player();
        let results = |counts: Counts, place: usize| {
            let player = has_player.then(|| breakdown(place).player);
            Results::new(count(counts.black_wins), count(counts.white_wins), player)
        };
        let mut moves = tally.moves();
        moves.retain(|(played, _)| to_play.is_none_or(|color| played.color == color));
        if let Some(to_play) = to_play.filter(|_| *match_turn) {
            // Records have illegal moves too.
            let legal = Position { board: self.sought.board, to_play }.legal_moves();
            moves.retain(|(played, _)| played.point.is_none_or(|point| legal.contains(point)));
        }
        let mut years = None;
        if let Some(dates) = dates.filter(|_| *by_year) {
            let of_moves: Vec<_> =
                moves.iter().map(|&(played, _)| &breakdown(tally.place_of(played)).years).collect();
            years = Some(dates.years.breakdown(&of_moves, &self.store.games_by_year(filter, size)?));
        }
        let total = tally.total.counts;
        let hits = count(tally.occurrences);
        let next = |(played, counts): (Move, Counts)| NextMove {
            played,
            games: count(counts.games),
            results: results(counts, tally.place_of(played)),
        };
        let moves = moves.into_iter().map(next).collect();
        Ok(Summary { games: count(total.games), hits, results: results(total, 0), moves, years })
    }

    /// Whether the stored summaries answer the query.
    fn is_plain(&self) -> bool {
        let Query { filter, no_symmetry, match_ko, .. } = &self.query;
        filter.keeps_all_games()
            && !(filter.main_line || filter.records || *no_symmetry || *match_ko)
            && self.swapped.is_none()
    }

    fn count_by_walking(&self, segment: usize, tally: &mut Tally<'_>) -> Result<()> {
        self.walk(segment)?.for_each(|seen, _| Ok(tally.count_and_tell(seen, |_, _| {})?))
    }

    /// Counts each occurrence, with the player's result and perhaps its date.
    fn break_down(
        &self,
        tally: &mut Tally<'_>,
        breakdowns: &mut Vec<Breakdown>,
        mut dates: Option<&mut Dates>,
    ) -> Result<()> {
        let has_player = self.query.filter.has_player();
        for number in self.segments() {
            self.walk(number)?.for_each(|seen, filter| {
                let won = if has_player { filter.player_won(&seen.game)? } else { None };
                let game = self.store.with_facts(seen.game, seen.part)?;
                let year = game.row.year();
                Ok(tally.count_and_tell(seen, |place, added| {
                    if breakdowns.len() <= place {
                        breakdowns.resize_with(place + 1, Breakdown::default);
                    }
                    if has_player && added.result {
                        breakdowns[place].player.count(won);
                    }
                    match &mut dates {
                        Some(dates) if added.game && place == 0 => dates.count(&game),
                        Some(_) if added.game => breakdowns[place].years.count(year),
                        _ => {}
                    }
                })?)
            })?;
        }
        Ok(())
    }

    /// Counts a plain query from the stored summaries, where the position has those.
    fn count_plain(&self, tally: &mut Tally<'_>) -> Result<()> {
        let mut first_busy = None;
        let mut is_miscounted = false;
        for (number, found) in &self.sought.by_segment {
            if let Occurrences::Busy(busy) = found {
                first_busy.get_or_insert((*number, busy));
                is_miscounted |= !self.store.amended(*number)?.amendments.miscounted.is_empty();
            }
        }
        let Some((number, busy)) = first_busy.filter(|_| is_miscounted) else {
            return self.count_anew(tally);
        };
        let recounts = &self.store.0.recounts;
        let key = (number, busy.witness);
        if let Some(recount) = recounts.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            tally.add_recount(recount, busy.symmetry);
            return Ok(());
        }
        self.count_anew(tally)?;
        let recount = tally.to_recount(busy.symmetry.inverse());
        recounts.write().unwrap_or_else(PoisonError::into_inner).insert(key, recount);
        Ok(())
    }

    fn count_anew(&self, tally: &mut Tally<'_>) -> Result<()> {
        for (number, found) in &self.sought.by_segment {
            match found {
                Occurrences::Busy(busy) => self.count_busy(*number, busy, tally)?,
                Occurrences::Few(_) => self.count_by_walking(*number, tally)?,
            }
        }
        Ok(())
    }

    /// Takes a stored summary, and counts each miscounted game out as it was, and in again as it is.
    fn count_busy(&self, number: usize, busy: &Busy, tally: &mut Tally<'_>) -> Result<()> {
        let segment = &self.store.segments()[number];
        tally.add(segment, busy)?;
        let mut miscounted = &self.store.amended(number)?.amendments.miscounted[..];
        if miscounted.is_empty() {
            return Ok(());
        }
        let folds = self.folds();
        // A tally takes each game once, so the old counts need their own.
        let mut old = Tally::new(self.sought.board.size(), &folds, false);
        let mut walk = self.walk(number)?;
        let occurrences = Occurrences::Busy(*busy);
        let mut games = GameCursor::new(segment);
        let mut at = 0;
        // Each list in turn leaps to the other's next entry, so the shorter one sets the cost.
        while at < occurrences.len() {
            let occurrence = occurrences.get(segment, at)?;
            let game = games.game_of(occurrence.node)?;
            miscounted = &miscounted[miscounted.partition_point(|&number| number < game.number)..];
            let Some(&next) = miscounted.first() else { break };
            if next > game.number {
                at = occurrences.first_from(segment, at + 1, segment.game(next)?.root())?;
                continue;
            }
            old.count(game, occurrence, -1)?;
            let node = occurrence.node..occurrence.node + 1;
            walk.within(node, |seen, _| Ok(tally.count_and_tell(seen, |_, _| {})?))?;
            at += 1;
        }
        tally.add_recount(&old.to_recount(Symmetry::IDENTITY), Symmetry::IDENTITY);
        Ok(())
    }
}

/// The summaries of a snapshot that have been put right so far, each for the whole store. They go by the first
/// segment in which the position is busy and its witness there, and their moves lie as on that.
pub(crate) type Recounts = RwLock<BTreeMap<(usize, u32), Recount>>;
