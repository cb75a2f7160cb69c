//! Counting the hits of a pattern, on all cores.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, PoisonError};

use super::{PatternMatches, Queues, RawHit, Scan};
use crate::games::StoredGame;
use crate::go::{Color, Point, Size, Winner};
use crate::lookup::{Dates, PlayerResults, Year, YearCounts};
use crate::positions::LANES;
use crate::store::{GameId, Result, Store};

/// Dates have years below 10,000.
const DECADES: usize = 1000;

/// The counts for a pattern. With exchanged colours, moves and wins are in the pattern's own colours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PatternSummary {
    /// Games with a hit.
    pub games: u64,
    /// Hits.
    pub hits: u64,
    /// Games that Black won, among those with a hit on the main line. The first such hit says who is Black.
    pub black_wins: u64,
    /// The same for White.
    pub white_wins: u64,
    /// Where play went on, most played first.
    pub continuations: Vec<Continuation>,
    /// The games that have a date, oldest first.
    pub decades: Vec<Decade>,
    /// If the filter names a [player](crate::Filter::player), how many of the wins were that player's. A game in
    /// which both names fit counts as neither a win nor a loss.
    pub player_wins: Option<u64>,
    /// How many were that player's opponents'.
    pub player_losses: Option<u64>,
    /// With [`by_year`](crate::PatternQuery::by_year), every year in which the filter keeps a game of this size, oldest
    /// first.
    pub years: Vec<Year>,
    /// With `by_year`, for the point of each continuation, the years of the games in which either colour played it.
    pub point_years: BTreeMap<Point, Vec<Year>>,
}

/// The hits after which one point was the next to be played inside the pattern's rectangle.
///
/// Points that the pattern's own symmetry makes equal are one entry, under the first in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Continuation {
    /// The point, counted from the top left of the pattern as drawn.
    pub point: Point,
    /// Who played there. A point has an entry for each colour that did.
    pub color: Color,
    /// Hits.
    pub hits: u64,
    /// Those in which it came only after a move or a pass elsewhere.
    pub after_elsewhere: u64,
    /// Those on the main line of a game that Black won.
    pub black_wins: u64,
    /// Those on the main line of a game that White won.
    pub white_wins: u64,
    /// If the filter names a player, those on the main line of a game that this player won.
    pub player_wins: Option<u64>,
    /// Those on the main line of a game that this player lost.
    pub player_losses: Option<u64>,
}

/// The games of ten years.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Decade {
    /// Its first year, such as 1850.
    pub year: u16,
    /// Games with a hit.
    pub games: u64,
}

/// Columns of a row of counts.
const COUNT: usize = 0;
const ELSEWHERE: usize = 1;
/// Black's, then White's, then a column for what counts for neither.
const WINS: usize = 2;
type Counts = [u64; 5];

/// What one thread has counted.
struct Counter<'a> {
    once: &'a Once<'a>,
    hits: u64,
    games: Counts,
    /// By point of the pattern as drawn, then colour.
    continuations: Vec<[Counts; 2]>,
    decades: Vec<u64>,
    /// Only if dates are wanted, or the filter names a player.
    breakdown: Option<Breakdown>,
}

/// A game with a hit.
#[derive(Clone, Copy)]
struct Seen {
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
    #[inline(always)]
    fn see_game(&mut self, scan: &Scan<'_>, hit: &RawHit) -> Result<Seen> {
        let LaneGame { game, main_nodes, spread } = self.once.game(scan, hit.lane.into())?;
        let row = game.row;
        if self.once.is_first(spread, Counted::Game) {
            self.games[COUNT] += 1;
            self.decades[row.date_code() as usize / 100_000 % DECADES] += u64::from(row.date_code() != 0);
        }
        let won = |winner: Winner| u8::from(row.winner() == Some(winner));
        let [black, white] = [won(Winner::Black), won(Winner::White)];
        let wins = [2 - 2 * black - white, 2 - 2 * white - black];
        Ok(Seen { main_nodes, wins, first: u64::MAX })
    }
}

impl PatternMatches<'_> {
    /// Counts, wins and continuations.
    pub fn summary(&self) -> Result<PatternSummary> {
        Ok(self.summarise(self.query.by_year)?.0)
    }

    /// The summary, and when its games were played.
    pub(crate) fn dated_summary(&self) -> Result<(PatternSummary, Dates)> {
        self.summarise(true)
    }

    fn summarise(&self, wants_dates: bool) -> Result<(PatternSummary, Dates)> {
        let filter = &self.query.filter;
        let once = Once::new(self.store);
        let new_counter = || Counter {
            once: &once,
            hits: 0,
            games: Counts::default(),
            continuations: vec![Default::default(); self.drawn.area()],
            decades: vec![0; DECADES],
            breakdown: (wants_dates || filter.has_player()).then(|| Breakdown::new(self.drawn)),
        };
        let counters =
            self.on_all_threads(new_counter, |_, scan, queues, counter| self.count(scan, queues, counter))?;
        let mut summary = self.sum(&counters);
        let mut breakdowns = counters.into_iter().filter_map(|counter| counter.breakdown);
        let Some(mut breakdown) = breakdowns.next() else { return Ok((summary, Dates::default())) };
        breakdowns.for_each(|other| breakdown.add(&other));
        if filter.has_player() {
            summary.player_wins = Some(breakdown.player.wins);
            summary.player_losses = Some(breakdown.player.losses);
            for next in &mut summary.continuations {
                let player = breakdown.point_players[self.drawn.index(next.point)][next.color as usize];
                next.player_wins = Some(player.wins);
                next.player_losses = Some(player.losses);
            }
        }
        if self.query.by_year {
            let all = self.store.games_by_year(filter, self.query.board())?;
            let years_of = |point: Point| breakdown.point_years[self.drawn.index(point)].played_years(&all);
            summary.point_years =
                summary.continuations.iter().map(|next| (next.point, years_of(next.point))).collect();
            summary.years = breakdown.dates.years.every_year(&all);
        }
        Ok((summary, breakdown.dates))
    }

    fn count(&self, scan: &Scan<'_>, queues: &mut Queues, counter: &mut Counter<'_>) -> Result<()> {
        // The games with a hit, and for each lane its place among them, from 1.
        let mut games: Vec<Seen> = Vec::new();
        let mut places = [0_u16; LANES];
        scan.run(queues, &mut |hits| {
            counter.hits += hits.len() as u64;
            for hit in hits {
                let place = &mut places[usize::from(hit.lane)];
                if *place == 0 {
                    games.push(counter.see_game(scan, hit)?);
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
            counter.breakdown.as_mut().map_or(Ok(()), |breakdown| breakdown.count(scan, counter.once, hits))
        })?;
        counter.breakdown.iter_mut().for_each(Breakdown::end_block);
        for seen in games {
            let placement = &self.placements.all[usize::from(seen.first as u16)];
            counter.games[seen.wins((seen.first >> 16) as u32, placement.swapped)] += 1;
        }
        Ok(())
    }

    fn sum(&self, counters: &[Counter<'_>]) -> PatternSummary {
        let sum = |count: &dyn Fn(&Counter<'_>) -> u64| counters.iter().map(count).sum::<u64>();
        let mut folded = vec![[Counts::default(); 2]; self.drawn.area()];
        for counter in counters {
            for (&point, counts) in self.placements.folded.iter().zip(&counter.continuations) {
                let totals = folded[self.drawn.index(point)].as_flattened_mut();
                totals.iter_mut().zip(counts.as_flattened()).for_each(|(total, count)| *total += count);
            }
        }
        let entries = self.drawn.points().zip(folded).flat_map(|(point, counts)| {
            [Color::Black, Color::White].into_iter().zip(counts).map(move |(color, counts)| Continuation {
                point,
                color,
                hits: counts[COUNT],
                after_elsewhere: counts[ELSEWHERE],
                black_wins: counts[WINS],
                white_wins: counts[WINS + 1],
                player_wins: None,
                player_losses: None,
            })
        });
        let mut continuations: Vec<_> = entries.filter(|entry| entry.hits > 0).collect();
        continuations.sort_by_key(|entry| Reverse(entry.hits));
        let decades = (0..DECADES)
            .map(|at| Decade { year: 10 * at as u16, games: sum(&|counter| counter.decades[at]) });
        PatternSummary {
            games: sum(&|counter| counter.games[COUNT]),
            hits: sum(&|counter| counter.hits),
            black_wins: sum(&|counter| counter.games[WINS]),
            white_wins: sum(&|counter| counter.games[WINS + 1]),
            continuations,
            decades: decades.filter(|decade| decade.games > 0).collect(),
            ..PatternSummary::default()
        }
    }
}

/// Lets a count take a game once, though its hits lie in several records and so perhaps on several threads.
pub(super) struct Once<'a> {
    store: &'a Store,
    counted: Mutex<HashSet<(GameId, Counted)>>,
}

/// The counts of games.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Counted {
    Game,
    Date,
    /// That of the games that went on at this point.
    Point(usize),
}

/// The game of a lane, as it counts.
pub(super) struct LaneGame<'a> {
    /// The record that has its facts.
    pub game: StoredGame<'a>,
    /// The nodes of the lane that count for its result.
    pub main_nodes: u32,
    /// Its lead, if other lanes may have hits of it too.
    pub spread: Option<GameId>,
}

impl<'a> Once<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, counted: Mutex::default() }
    }

    #[inline(always)]
    pub fn game<'s>(&'s self, scan: &Scan<'s>, lane: usize) -> Result<LaneGame<'s>> {
        let part = scan.spread_part(lane);
        let game = self.store.with_facts(scan.current_game(lane)?, part)?;
        let is_copy = part.is_some_and(|part| part.is_copy());
        let main_nodes = if is_copy { 0 } else { game.row.main_line().len() as u32 };
        Ok(LaneGame { game, main_nodes, spread: part.map(|part| part.game.lead()) })
    }

    /// Whether no other lane has brought this game to a count.
    #[inline(always)]
    pub fn is_first(&self, spread: Option<GameId>, count: Counted) -> bool {
        spread.is_none_or(|lead| {
            self.counted.lock().unwrap_or_else(PoisonError::into_inner).insert((lead, count))
        })
    }
}

/// What one thread has counted. Points are those of the pattern as drawn, with equal ones under the first.
#[derive(Clone)]
pub(super) struct Breakdown {
    drawn: Size,
    pub dates: Dates,
    pub player: PlayerResults,
    /// By point: the games that went on there.
    pub point_years: Vec<YearCounts>,
    /// By point, then colour.
    pub point_players: Vec<[PlayerResults; 2]>,
    /// For the block that is being counted, by point: the lanes that are among its games.
    lanes: Vec<[u64; LANES / 64]>,
    /// For that block, by lane: its game, if it has had a hit.
    games: Vec<Option<Met>>,
}

#[derive(Clone, Copy)]
struct Met {
    spread: Option<GameId>,
    year: Option<u16>,
    main_nodes: u32,
    is_result_counted: bool,
}

impl Breakdown {
    pub fn new(drawn: Size) -> Self {
        Self {
            drawn,
            dates: Dates::default(),
            player: PlayerResults::default(),
            point_years: vec![YearCounts::default(); drawn.area()],
            point_players: vec![Default::default(); drawn.area()],
            lanes: vec![Default::default(); drawn.area()],
            games: vec![None; LANES],
        }
    }

    /// Forgets which games of a block have been counted.
    pub fn end_block(&mut self) {
        self.lanes.fill(Default::default());
        self.games.fill(None);
    }

    pub fn count(&mut self, scan: &Scan<'_>, once: &Once<'_>, hits: &[RawHit]) -> Result<()> {
        let placements = scan.placements;
        for hit in hits {
            let lane = usize::from(hit.lane);
            let game = match &mut self.games[lane] {
                Some(game) => game,
                unseen => {
                    let LaneGame { game, main_nodes, spread } = once.game(scan, lane)?;
                    if once.is_first(spread, Counted::Date) {
                        self.dates.count(&game);
                    }
                    unseen.insert(Met { spread, year: game.row.year(), main_nodes, is_result_counted: false })
                }
            };
            let on_main_line = hit.node < game.main_nodes;
            let won = scan.player_won.get(lane).copied().flatten().filter(|_| on_main_line);
            if won.is_some() && !std::mem::replace(&mut game.is_result_counted, true) {
                self.player.count(won);
            }
            let Some(next) = hit.next else { continue };
            let placement = &placements.all[usize::from(hit.placement)];
            let point = self.drawn.index(placements.folded[placement.drawn_index(next.offset)]);
            self.point_players[point][next.color as usize ^ usize::from(placement.swapped)].count(won);
            let lanes = &mut self.lanes[point][lane / 64];
            if *lanes >> (lane % 64) & 1 == 0 {
                *lanes |= 1 << (lane % 64);
                self.point_years[point]
                    .count(game.year.filter(|_| once.is_first(game.spread, Counted::Point(point))));
            }
        }
        Ok(())
    }

    /// Adds what another thread has counted.
    pub fn add(&mut self, other: &Self) {
        self.dates.add(&other.dates);
        self.player.add(other.player);
        self.point_years.iter_mut().zip(&other.point_years).for_each(|(ours, theirs)| ours.add(theirs));
        let theirs = other.point_players.as_flattened();
        self.point_players
            .as_flattened_mut()
            .iter_mut()
            .zip(theirs)
            .for_each(|(ours, &theirs)| ours.add(theirs));
    }
}
