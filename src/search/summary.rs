//! Counting the hits of a pattern, on all cores.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use super::{PatternMatches, Queues, RawHit, Scan};
use crate::go::{Color, Point, Size, Winner};
use crate::lookup::{Dates, PlayerResults, Results, Summary, YearCounts};
use crate::positions::LANES;
use crate::store::{GameId, Result};

/// The hits after which one point was the next to be played inside the pattern's rectangle.
///
/// Points that the pattern's own symmetry makes equal are one entry, under the first in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Continuation {
    /// Its column, from 0 at the left of the pattern as drawn.
    pub x: u8,
    /// Its row, from 0 at the top.
    pub y: u8,
    /// Hits.
    pub total: u64,
    /// Those in which Black played it.
    pub black: u64,
    /// Those in which White did.
    pub white: u64,
    /// How all of them went on.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub by_either: Sequel,
    /// How Black's did.
    pub by_black: Sequel,
    /// How White's did.
    pub by_white: Sequel,
}

/// How some hits went on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sequel {
    /// Those in which the move came only after a move or a pass elsewhere.
    pub after_elsewhere: u64,
    /// Who won the games of those that are on a main line.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub results: Results,
}

impl Continuation {
    /// Its point, counted from the top left of the pattern as drawn.
    pub fn point(&self) -> Point {
        Point::at(self.x, self.y)
    }

    /// Each colour that played it, with its hits and how those went on.
    pub fn by_color(&self) -> impl Iterator<Item = (Color, u64, Sequel)> + use<> {
        let both = [(Color::Black, self.black, self.by_black), (Color::White, self.white, self.by_white)];
        both.into_iter().filter(|&(_, hits, _)| hits > 0)
    }
}

impl Sequel {
    pub(crate) fn plus(mut self, other: Self) -> Self {
        self.after_elsewhere = self.after_elsewhere.saturating_add(other.after_elsewhere);
        self.results.add(other.results);
        self
    }
}

/// Columns of a row of counts.
const COUNT: usize = 0;
const ELSEWHERE: usize = 1;
/// Black's, then White's, then a column for what counts for neither.
const WINS: usize = 2;
type Counts = [u64; 5];

/// What one thread has counted.
struct Counter<'a> {
    once: &'a Once,
    hits: u64,
    games: Counts,
    /// By point of the pattern as drawn, then colour.
    continuations: Vec<[Counts; 2]>,
    /// It is kept from block to block only for its room.
    seen: Vec<Seen>,
    /// Only if dates are wanted, or the filter names a player.
    breakdown: Option<Breakdown>,
}

/// A game with a hit.
#[derive(Clone, Copy)]
struct Seen {
    lane: u8,
    main_nodes: u32,
    /// The column for its result, without and with exchanged colours.
    wins: [u8; 2],
    /// Its first hit: the node, and below that 16 bits for the placement.
    first: u64,
}

impl Seen {
    /// The column for a hit's result.
    #[inline(always)]
    fn wins(&self, node: u32, swapped: bool) -> usize {
        WINS + usize::from(if node < self.main_nodes { self.wins[usize::from(swapped)] } else { 2 })
    }
}

impl Counter<'_> {
    /// Adds what a thread has counted, with each point under the one that stands for it.
    fn add(&mut self, other: &Self, folded: &[Point], drawn: Size) {
        let add = |sums: &mut [u64], counts: &[u64]| {
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count)
        };
        self.hits += other.hits;
        add(&mut self.games, &other.games);
        for (&point, counts) in folded.iter().zip(&other.continuations) {
            add(self.continuations[drawn.index(point)].as_flattened_mut(), counts.as_flattened());
        }
        self.breakdown.iter_mut().zip(&other.breakdown).for_each(|(ours, theirs)| ours.add(theirs));
    }
}

impl PatternMatches<'_> {
    /// Counts, wins and continuations.
    pub fn summary(&self) -> Result<Summary<Continuation>> {
        Ok(self.summarise(self.query.by_year)?.0)
    }

    /// The summary, and when its games were played.
    pub(crate) fn dated_summary(&self) -> Result<(Summary<Continuation>, Dates)> {
        self.summarise(true)
    }

    fn summarise(&self, wants_dates: bool) -> Result<(Summary<Continuation>, Dates)> {
        let filter = &self.query.filter;
        let once = Once::default();
        let new_counter = || Counter {
            once: &once,
            hits: 0,
            games: Counts::default(),
            continuations: vec![Default::default(); self.drawn.area()],
            seen: Vec::new(),
            breakdown: (wants_dates || filter.has_player())
                .then(|| Breakdown::new(self.drawn, self.query.by_year)),
        };
        let counters =
            self.on_all_threads(new_counter, |_, scan, queues, counter| self.count(scan, queues, counter))?;
        let mut total = new_counter();
        counters.iter().for_each(|counter| total.add(counter, &self.placements.folded, self.drawn));

        let players = total.breakdown.as_ref().filter(|_| filter.has_player());
        let results = |counts: Counts, player| Results::new(counts[WINS], counts[WINS + 1], player);
        let mut moves = Vec::new();
        for (at, (point, counts)) in self.drawn.points().zip(&total.continuations).enumerate() {
            let [by_black, by_white] = [0, 1].map(|color| Sequel {
                after_elsewhere: counts[color][ELSEWHERE],
                results: results(counts[color], players.map(|players| players.point_players[at][color])),
            });
            let [black, white] = counts.map(|counts| counts[COUNT]);
            let total = black + white;
            let by_either = by_black.plus(by_white);
            let x = point.x();
            let y = point.y();
            if total > 0 {
                moves.push(Continuation { x, y, total, black, white, by_either, by_black, by_white });
            }
        }
        moves.sort_by_key(|next| Reverse(next.total));

        let mut years = None;
        if let Some(breakdown) = total.breakdown.as_ref().filter(|_| self.query.by_year) {
            let of_moves: Vec<_> =
                moves.iter().map(|next| &breakdown.point_years[self.drawn.index(next.point())]).collect();
            let all = self.store.games_by_year(filter, self.query.board())?;
            years = Some(breakdown.dates.years.breakdown(&of_moves, &all));
        }
        let results = results(total.games, players.map(|players| players.player));
        let summary = Summary { games: total.games[COUNT], hits: total.hits, results, moves, years };
        Ok((summary, total.breakdown.map(|breakdown| breakdown.dates).unwrap_or_default()))
    }

    fn count(&self, scan: &Scan<'_>, queues: &mut Queues, counter: &mut Counter<'_>) -> Result<()> {
        // The games with a hit, and for each lane its place among them, from 1.
        let mut games = std::mem::take(&mut counter.seen);
        let mut places = [0_u16; LANES];
        scan.run(queues, &mut |hits| {
            counter.hits += hits.len() as u64;
            for hit in hits {
                let place = &mut places[usize::from(hit.lane)];
                if *place == 0 {
                    games.push(self.see_game(scan, hit, counter)?);
                    *place = games.len() as u16;
                }
                let seen = &mut games[usize::from(*place - 1)];
                seen.first = seen.first.min(u64::from(hit.node) << 16 | u64::from(hit.placement));
                if let Some(next) = hit.next {
                    let placement = &self.placements.all[usize::from(hit.placement)];
                    let color = next.color as usize ^ usize::from(placement.swapped);
                    let counts = &mut counter.continuations[placement.drawn_index(next.offset)][color];
                    counts[COUNT] += 1;
                    counts[ELSEWHERE] += u64::from(next.after_elsewhere);
                    counts[seen.wins(hit.node, placement.swapped)] += 1;
                }
            }
            counter.breakdown.iter_mut().for_each(|breakdown| breakdown.count(scan, counter.once, hits));
            Ok(())
        })?;
        counter.breakdown.iter_mut().for_each(|breakdown| breakdown.end_block(scan, &games));
        for seen in games.drain(..) {
            let placement = &self.placements.all[usize::from(seen.first as u16)];
            counter.games[seen.wins((seen.first >> 16) as u32, placement.swapped)] += 1;
        }
        counter.seen = games;
        Ok(())
    }

    /// Counts the game of a hit, which is the first to come from its lane.
    #[inline(always)]
    fn see_game(&self, scan: &Scan<'_>, hit: &RawHit, counter: &mut Counter<'_>) -> Result<Seen> {
        let lane = usize::from(hit.lane);
        let part = scan.spread_part(lane);
        let game = self.store.with_facts(scan.current_game(lane)?, part)?;
        let row = game.row;
        let is_copy = part.is_some_and(|part| part.is_copy());
        let main_nodes = if is_copy { 0 } else { row.main_line().len() as u32 };
        let spread = part.map(|part| part.game.lead());
        let is_first = counter.once.is_first(spread, None);
        counter.games[COUNT] += u64::from(is_first);
        if let Some(breakdown) = &mut counter.breakdown {
            breakdown.games[lane] = Met { spread, year: row.year(), main_nodes };
            if is_first {
                breakdown.dates.count(&game);
            }
        }
        let won = |winner: Winner| u8::from(row.winner() == Some(winner));
        let [black, white] = [won(Winner::Black), won(Winner::White)];
        let wins = [2 - 2 * black - white, 2 - 2 * white - black];
        Ok(Seen { lane: hit.lane, main_nodes, wins, first: u64::MAX })
    }
}

/// Lets a count take a game once, though its hits lie in several records and so perhaps on several threads.
#[derive(Default)]
struct Once(Mutex<HashSet<(GameId, Option<usize>)>>);

impl Once {
    /// Whether no other lane has brought this game to the count of all games, or of those that went on at a point.
    #[inline(always)]
    fn is_first(&self, spread: Option<GameId>, point: Option<usize>) -> bool {
        spread.is_none_or(|lead| self.0.lock().unwrap_or_else(PoisonError::into_inner).insert((lead, point)))
    }
}

/// What one thread has counted. Points are those of the pattern as drawn, with equal ones under the first.
struct Breakdown {
    drawn: Size,
    pub dates: Dates,
    pub player: PlayerResults,
    /// By point, if the query asks for years: the games that went on there.
    pub point_years: Vec<YearCounts>,
    /// By point, then colour.
    pub point_players: Vec<[PlayerResults; 2]>,
    /// For the block that is being counted, by point: the lanes that are among its games.
    lanes: Vec<[u64; LANES / 64]>,
    /// For that block, by lane: its game, if it has had a hit.
    games: Vec<Met>,
}

#[derive(Clone, Copy, Default)]
struct Met {
    /// Its lead, if other lanes may have hits of it too.
    spread: Option<GameId>,
    year: Option<u16>,
    /// The nodes of the lane that count for its result.
    main_nodes: u32,
}

impl Breakdown {
    pub fn new(drawn: Size, by_year: bool) -> Self {
        let dated_points = if by_year { drawn.area() } else { 0 };
        Self {
            drawn,
            dates: Dates::default(),
            player: PlayerResults::default(),
            point_years: vec![YearCounts::default(); dated_points],
            point_players: vec![Default::default(); drawn.area()],
            lanes: vec![Default::default(); dated_points],
            games: vec![Met::default(); LANES],
        }
    }

    /// Counts the player's results in the games of a block, and forgets those games.
    pub fn end_block(&mut self, scan: &Scan<'_>, games: &[Seen]) {
        for seen in games.iter().filter(|seen| seen.first >> 16 < seen.main_nodes.into()) {
            self.player.count(scan.player_won.get(usize::from(seen.lane)).copied().flatten());
        }
        self.lanes.fill(Default::default());
    }

    pub fn count(&mut self, scan: &Scan<'_>, once: &Once, hits: &[RawHit]) {
        let placements = scan.placements;
        for hit in hits {
            let Some(next) = hit.next else { continue };
            let lane = usize::from(hit.lane);
            let game = self.games[lane];
            let won = scan.player_won.get(lane).copied().flatten().filter(|_| hit.node < game.main_nodes);
            let placement = &placements.all[usize::from(hit.placement)];
            let point = self.drawn.index(placements.folded[placement.drawn_index(next.offset)]);
            self.point_players[point][next.color as usize ^ usize::from(placement.swapped)].count(won);
            if !scan.query.by_year {
                continue;
            }
            let lanes = &mut self.lanes[point][lane / 64];
            if *lanes >> (lane % 64) & 1 == 0 {
                *lanes |= 1 << (lane % 64);
                self.point_years[point].count(game.year.filter(|_| once.is_first(game.spread, Some(point))));
            }
        }
    }

    /// Adds what another thread has counted.
    pub fn add(&mut self, other: &Self) {
        self.dates.add(&other.dates);
        self.player.add(other.player);
        self.point_years.iter_mut().zip(&other.point_years).for_each(|(ours, theirs)| ours.add(theirs));
        for (ours, &theirs) in self.point_players.iter_mut().flatten().zip(other.point_players.as_flattened())
        {
            ours.add(theirs);
        }
    }
}
