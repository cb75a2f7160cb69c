//! Counting the hits of a pattern by year, and from one player's side.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use super::scan::{RawHit, Scan};
use crate::go::Size;
use crate::store::breakdown::{Dates, PlayerResults, YearCounts};
use crate::store::records::LANES;
use crate::store::segment::StoredGame;
use crate::store::{GameId, Result, Store};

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
