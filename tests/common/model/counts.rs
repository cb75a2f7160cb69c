//! Counting and ordering the games of some matching nodes.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

use okonomi::games::Sort;
use okonomi::go::Symmetry;
use okonomi::lookup::Year;
use okonomi::{Color, Size};

use super::contents::Contents;
use super::questions::Conditions;

/// A matching node, counted from its game's root.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// Its record.
    pub game: usize,
    /// The record that it is counted under.
    pub lead: usize,
    pub node: usize,
    pub symmetry: Symmetry,
    pub swapped: bool,
}

impl Match {
    /// A node as it is.
    pub fn at(game: usize, node: usize) -> Self {
        Self { game, lead: game, node, symmetry: Symmetry::IDENTITY, swapped: false }
    }

    /// A colour of the game, as the question has it.
    pub fn color(self, color: Color) -> Color {
        if self.swapped { color.opponent() } else { color }
    }

    pub fn games(matches: &[Self]) -> BTreeSet<usize> {
        matches.iter().map(|found| found.lead).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Games, or hits.
    pub count: u64,
    /// Black's and White's.
    pub wins: [u64; 2],
    /// The wins and the losses of the filter's player.
    pub player: [Option<u64>; 2],
}

/// A year, its games that match, and all its games.
pub type Years = Vec<(u16, u64, u64)>;

pub fn plain_years(years: &[Year]) -> Years {
    years.iter().map(|year| (year.year, year.games, year.of)).collect()
}

/// The years in which the move at this place of a summary was played.
pub fn years_of_move(years: &[Year], place: usize) -> Years {
    years
        .iter()
        .map(|year| (year.year, year.moves[place], year.of))
        .filter(|&(_, games, _)| games > 0)
        .collect()
}

impl Contents {
    /// Counts each match, with the results of those on a main line.
    pub fn count_hits(&self, conditions: &Conditions, matches: &[Match]) -> Counts {
        let mut wins = [0; 2];
        let mut player = [0; 2];
        for found in matches
            .iter()
            .filter(|found| found.game == found.lead && found.node < self.games[found.game].record.main_line)
        {
            let Some(winner) = self.games[found.game].winner() else { continue };
            wins[usize::from(found.color(winner) == Color::White)] += 1;
            if let Some(side) = conditions.side_of_player(self, found.game) {
                player[usize::from(side != winner)] += 1;
            }
        }
        let player = player.map(|count| conditions.has_player().then_some(count));
        Counts { count: matches.len() as u64, wins, player }
    }

    /// Counts each game once, by its first match.
    pub fn count_games(&self, conditions: &Conditions, matches: &[Match]) -> Counts {
        let mut firsts = matches.to_vec();
        firsts.sort_by_key(|found| (found.lead, found.game != found.lead, found.node));
        firsts.dedup_by_key(|found| found.lead);
        self.count_hits(conditions, &firsts)
    }

    /// Every year in which some game of this size is kept.
    pub fn every_year(&self, conditions: &Conditions, size: Size, matches: &[Match]) -> Years {
        let games = Match::games(matches);
        let mut years = BTreeMap::<u16, (u64, u64)>::new();
        for (id, entry) in self.kept(conditions).filter(|(_, entry)| entry.record.game.size() == size) {
            let Some(year) = entry.year() else { continue };
            let (matching, all) = years.entry(year).or_default();
            *matching += u64::from(games.contains(&id));
            *all += 1;
        }
        years.into_iter().map(|(year, (matching, all))| (year, matching, all)).collect()
    }

    /// The years that have a match.
    pub fn played_years(&self, conditions: &Conditions, size: Size, matches: &[Match]) -> Years {
        self.every_year(conditions, size, matches).into_iter().filter(|&(_, games, _)| games > 0).collect()
    }

    /// Which of two matches comes first.
    pub fn order_of(&self, sort: Sort, one: &Match, other: &Match) -> Ordering {
        self.order_by_facts(sort, one.lead, other.lead).then(one.game.cmp(&other.game))
    }

    /// Which of two games comes first.
    pub fn order(&self, sort: Sort, one: usize, other: usize) -> Ordering {
        self.order_by_facts(sort, one, other).then(one.cmp(&other))
    }

    fn order_by_facts(&self, sort: Sort, one: usize, other: usize) -> Ordering {
        let date = |id: usize| self.games[id].info().date.map(|it| (it.year(), it.month(), it.day()));
        let ranks = |id: usize| {
            let info = self.games[id].info();
            Reverse((info.black_rank.min(info.white_rank), info.black_rank.max(info.white_rank)))
        };
        match sort {
            Sort::Newest => date(other).cmp(&date(one)),
            Sort::Oldest => (date(one).is_none(), date(one)).cmp(&(date(other).is_none(), date(other))),
            Sort::Strongest => ranks(one).cmp(&ranks(other)),
            _ => Ordering::Equal,
        }
    }
}
