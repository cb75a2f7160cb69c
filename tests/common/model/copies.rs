//! The played games of the model: which records are one, which leads, and what facts the game has.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use okonomi::go::{Date, GameInfo, Outcome};
use okonomi::{Color, GameId};

use super::aliases::plain;
use super::contents::{Contents, Entry, Record, least};
use super::questions::Conditions;
use crate::common::NaiveBoard;

/// The stones of a board, however it is turned.
pub fn position(board: &NaiveBoard) -> NaiveBoard {
    least(&NaiveBoard { ko: None, ..board.clone() })
}

/// What a record is to its played game.
#[derive(Clone, Debug, Default)]
pub struct Link {
    /// The game's records, the lead first. Empty if it has never been linked.
    pub records: Vec<usize>,
    /// For a copy, the nodes whose positions no earlier record has.
    own: Option<BTreeSet<usize>>,
    /// For a lead, the facts of the game.
    pub facts: Option<GameInfo>,
    pub splits: BTreeSet<u64>,
    /// Whether it may have inherited splits that the model does not know of.
    pub is_heir: bool,
}

impl Record {
    /// The board after each move that places a stone, but for a handicap.
    pub fn play(&self) -> Vec<&NaiveBoard> {
        let stones = self.nodes[..self.main_line]
            .iter()
            .filter(|node| node.played.is_some_and(|it| it.point.is_some()));
        let handicap = stones.clone().take_while(|node| node.played.unwrap().color == Color::Black).count();
        stones.skip(if handicap > 1 { handicap } else { 0 }).map(|node| &node.board).collect()
    }

    /// Whether both have one position at the last move of the shorter.
    pub fn meets(&self, other: &Self) -> bool {
        self.play().into_iter().zip(other.play()).next_back().is_some_and(|(a, b)| position(a) == position(b))
    }
}

/// The rule of `Writer::dedupe`, for two records with the facts that go with them.
pub fn is_same_play(a: (&Record, &GameInfo), b: (&Record, &GameInfo)) -> bool {
    if a.0.game == b.0.game {
        return true;
    }
    let ours = a.0.play();
    let theirs = b.0.play();
    let shared = ours.len().min(theirs.len());
    if shared < 20 || a.0.has_data() || b.0.has_data() || a.0.game.size() != b.0.game.size() {
        return false;
    }
    let contradictions = contradictions(a.1, b.1);
    let is_named =
        |it: &GameInfo| it.date.is_some() && it.black.is_some() && it.white.is_some() && it.black != it.white;
    if contradictions == 0 && is_named(a.1) && is_named(b.1) {
        let differing = |&symmetry| {
            let turned = ours[shared - 1].turned(symmetry);
            turned.cells.iter().zip(&theirs[shared - 1].cells).filter(|(a, b)| a != b).count()
        };
        return a.0.game.size().symmetries().iter().map(differing).min().unwrap() <= 20.min(shared / 4);
    }
    let meet_at = |number: usize| position(ours[number - 1]) == position(theirs[number - 1]);
    shared >= 50 * (contradictions + usize::from(ours.len() != theirs.len()))
        && meet_at(shared)
        && (shared / 3..=shared / 2).any(meet_at)
}

fn contradictions(a: &GameInfo, b: &GameInfo) -> usize {
    let starts = |name: &str| {
        BTreeSet::from_iter(name.split(' ').map(|word| String::from_iter(plain(word).chars().take(3))))
    };
    let is_latin = |name: &str| name.chars().next().unwrap().is_ascii();
    let unlike = |a: &Option<String>, b: &Option<String>| {
        let names = a.as_deref().zip(b.as_deref());
        names.is_some_and(|(a, b)| is_latin(a) == is_latin(b) && starts(a).is_disjoint(&starts(b)))
    };
    let dates = a.date.zip(b.date).is_some_and(|(a, b)| !refines(&a, &b) && !refines(&b, &a));
    let winners = a.outcome.zip(b.outcome).is_some_and(|(a, b)| a.winner != b.winner);
    usize::from(unlike(&a.black, &b.black) || unlike(&a.white, &b.white))
        + usize::from(dates)
        + usize::from(winners)
}

fn refines(old: &Date, new: &Date) -> bool {
    new.to_string().starts_with(&old.to_string())
}

impl Entry {
    /// The facts that it is listed with.
    pub fn info(&self) -> &GameInfo {
        self.link.facts.as_ref().unwrap_or(&self.record.info)
    }

    /// Whether a node counts: any of a lead's does, and of a copy's only its own.
    pub fn owns(&self, node: usize, conditions: &Conditions) -> bool {
        conditions.records
            || self.link.own.as_ref().is_none_or(|own| own.contains(&node) && !conditions.main_line)
    }
}

impl Contents {
    /// The records of a record's game, the lead first.
    pub fn records_of(&self, id: usize) -> Vec<usize> {
        let records = &self.games[id].link.records;
        if records.is_empty() { vec![id] } else { records.clone() }
    }

    pub fn lead_of(&self, id: usize) -> usize {
        self.games[id].link.records.first().copied().unwrap_or(id)
    }

    pub fn duplicates(&self, conditions: &Conditions) -> Vec<Vec<GameId>> {
        let conditions = Conditions { records: false, ..conditions.clone() };
        let games =
            self.kept(&conditions).map(|(id, _)| self.records_of(id)).filter(|records| records.len() > 1);
        games.map(|records| records.into_iter().map(|id| GameId(id as u64)).collect()).collect()
    }

    /// The best first, each with its merit.
    fn by_merit(&self, records: &[usize]) -> Vec<(usize, impl PartialEq + use<>)> {
        let moves = |id: usize| self.games[id].record.play().len();
        let longest = records.iter().map(|&id| moves(id)).max().unwrap();
        let merit = |&id: &usize| {
            let record = &self.games[id].record;
            let it = &record.info;
            let names = [&it.black, &it.white, &it.event].into_iter().flatten().count();
            let ranks = [it.black_rank, it.white_rank].into_iter().flatten().count();
            let date = it.date.map_or(0, |date| 1 + date.day().iter().count());
            let facts = names + ranks + date + it.outcome.iter().count() + it.komi.iter().count();
            let comments = record.game.nodes().filter(|node| node.comment().is_some()).count();
            (
                moves(id) + 10 >= longest,
                facts,
                self.games[id].arrival,
                moves(id),
                record.nodes.len(),
                comments,
            )
        };
        let mut order: Vec<_> = records.iter().map(|id| (*id, merit(id))).collect();
        order.sort_by_key(|&(id, merit)| Reverse((merit, self.games[id].print, Reverse(id))));
        order
    }

    pub fn best_lead(&self, records: &[usize]) -> usize {
        let order = self.by_merit(records);
        let info = |id: usize| &self.games[id].record.info;
        let equals = order.iter().filter(|(id, merit)| *merit == order[0].1 && info(*id) == info(order[0].0));
        equals.map(|&(id, _)| id).min().unwrap()
    }

    /// Makes some records one game, which has the splits of them all.
    pub fn link(&mut self, mut records: Vec<usize>, lead: usize) {
        records.sort_by_key(|&id| (id != lead, id));
        let splits: BTreeSet<u64> =
            records.iter().flat_map(|&id| self.games[id].link.splits.clone()).collect();
        let is_heir = records.iter().any(|&id| self.games[id].link.is_heir);
        let mut seen = BTreeSet::new();
        for &id in &records {
            let entry = &mut self.games[id];
            let positions: Vec<_> = entry.record.nodes.iter().map(|node| position(&node.board)).collect();
            let own = (id != lead)
                .then(|| (0..positions.len()).filter(|&at| !seen.contains(&positions[at])).collect());
            seen.extend(positions);
            entry.link = Link { records: records.clone(), own, facts: None, splits: splits.clone(), is_heir };
        }
        self.games[lead].link.facts = Some(self.best_facts(&records));
    }

    /// Brings each game up to date with the removals and edits of its records.
    pub fn settle(&mut self) {
        for id in 0..self.games.len() {
            let records = self.games[id].link.records.clone();
            let left: Vec<_> = records.iter().copied().filter(|&id| !self.games[id].removed).collect();
            if !left.is_empty() && left.len() < records.len() && !self.games[id].removed {
                self.link(left.clone(), self.best_lead(&left));
            } else if left.first() == Some(&id) {
                self.games[id].link.facts = Some(self.best_facts(&records));
            }
        }
    }

    fn best_facts(&self, records: &[usize]) -> GameInfo {
        let entries: Vec<&Entry> = self.by_merit(records).iter().map(|&(id, _)| &self.games[id]).collect();
        let tells_more = |old: &Outcome, new: &Outcome| {
            let is_bare = old.reason.is_none() && old.margin.is_none();
            old.winner == new.winner && (is_bare || (old.margin.is_none() && old.reason == new.reason))
        };
        let is_longer = |old: &String, new: &String| {
            old.len() < new.len() && new.to_lowercase().contains(&old.to_lowercase())
        };
        let mut facts = self.games[records[0]].record.info.clone();
        facts.black = best(&entries, "PB", |it| it.black.clone(), |_, _| false);
        facts.white = best(&entries, "PW", |it| it.white.clone(), |_, _| false);
        facts.event = best(&entries, "EV", |it| it.event.clone(), is_longer);
        facts.black_rank = best(&entries, "BR", |it| it.black_rank, |_, _| false);
        facts.white_rank = best(&entries, "WR", |it| it.white_rank, |_, _| false);
        facts.date = best(&entries, "DT", |it| it.date, refines);
        facts.outcome = best(&entries, "RE", |it| it.outcome, tells_more);
        facts.komi = best(&entries, "KM", |it| it.komi, |_, _| false);
        facts.handicap = best(&entries, "HA", |it| it.handicap, |_, _| false);
        facts
    }

    /// The record of a game that last had one of these properties edited.
    pub fn editor(&self, records: &[usize], names: &[&str]) -> Option<usize> {
        let last_edit = |id: usize| names.iter().filter_map(|&name| self.games[id].edits.get(name)).max();
        records.iter().copied().filter(|&id| last_edit(id).is_some()).max_by_key(|&id| last_edit(id))
    }

    pub fn dispute_the_winner(&self, records: &[usize]) -> bool {
        let winners =
            records.iter().filter_map(|&id| Some(self.games[id].record.info.outcome?.winner.to_string()));
        BTreeSet::from_iter(winners).len() > 1 && self.editor(records, &["RE"]).is_none()
    }
}

fn best<T>(
    entries: &[&Entry],
    name: &str,
    fact: fn(&GameInfo) -> Option<T>,
    refines: impl Fn(&T, &T) -> bool,
) -> Option<T> {
    if let Some(edited) =
        entries.iter().filter(|entry| entry.edits.contains_key(name)).max_by_key(|entry| entry.edits[name])
    {
        return fact(&edited.record.info);
    }
    let mut best = None;
    for new in entries.iter().filter_map(|entry| fact(&entry.record.info)) {
        if best.as_ref().is_none_or(|old| refines(old, &new)) {
            best = Some(new);
        }
    }
    best
}
