//! The list of players, worked out from each game's names.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use okonomi::go::Date;
use okonomi::{Color, Size, Store};

use super::aliases::plain;
use super::contents::Contents;
use super::questions::{Conditions, PARTS};
use crate::common::Rng;

#[derive(Debug, Default, PartialEq)]
struct Line {
    name: String,
    aliases: Vec<String>,
    spellings: Vec<String>,
    /// Games, wins and losses.
    record: [u64; 3],
    dates: [Option<Date>; 2],
}

impl Contents {
    pub fn check_players(&self, store: &Store, rng: &mut Rng, sizes: &[Size]) {
        let listed = store.aliases().unwrap().into_iter().map(|player| (player.name, player.aliases));
        assert_eq!(listed.collect::<Vec<_>>(), self.aliases.list());
        for (part, conditions) in
            [("", Conditions::default()), (rng.pick(&PARTS), Conditions::random(rng, sizes))]
        {
            let found = store.players(part, &conditions.filter()).unwrap().into_iter().map(|player| Line {
                name: player.name,
                aliases: player.aliases,
                spellings: player.spellings,
                record: [player.games, player.wins, player.losses],
                dates: [player.first, player.last],
            });
            assert_eq!(found.collect::<Vec<_>>(), self.players(part, &conditions), "{part:?} {conditions:?}");
        }
    }

    fn players(&self, part: &str, conditions: &Conditions) -> Vec<Line> {
        // For each player, the games with the sides that the player had in them.
        let mut players = BTreeMap::<String, BTreeMap<usize, Vec<Color>>>::new();
        for (id, entry) in self.kept(conditions) {
            for side in [Color::Black, Color::White] {
                let Some(name) = entry.player(side) else { continue };
                players.entry(self.aliases.key(name)).or_default().entry(id).or_default().push(side);
            }
        }
        let is_whole = conditions.exact && !part.is_empty();
        let fits = |name: &String| {
            if is_whole { plain(name) == plain(part) } else { plain(name).contains(&plain(part)) }
        };
        players.retain(|key, _| self.aliases.all_names(key).iter().any(fits));
        let mut lines: Vec<Line> = players.iter().map(|(key, games)| self.line(key, games)).collect();
        lines.sort_by_key(|line| (Reverse(line.record[0]), line.name.clone()));
        lines
    }

    fn line(&self, key: &str, games: &BTreeMap<usize, Vec<Color>>) -> Line {
        let mut line = Line { aliases: self.aliases.of(key), ..Line::default() };
        let mut uses = BTreeMap::<&str, u64>::new();
        for (&id, sides) in games {
            let entry = &self.games[id];
            sides.iter().for_each(|&side| *uses.entry(entry.player(side).unwrap()).or_default() += 1);
            line.record[0] += 1;
            if let (&[side], Some(winner)) = (&sides[..], entry.winner()) {
                line.record[if side == winner { 1 } else { 2 }] += 1;
            }
        }
        line.spellings = uses.keys().map(|&spelling| spelling.to_owned()).collect();
        line.spellings.sort_by_key(|spelling| Reverse(uses[spelling.as_str()]));
        line.name = self.aliases.main_name(key).unwrap_or(&line.spellings[0]).to_owned();
        let mut dates: Vec<Date> = games.keys().filter_map(|&id| self.games[id].info().date).collect();
        dates.sort_by_key(|date| (date.year(), date.month(), date.day()));
        line.dates = [dates.first().copied(), dates.last().copied()];
        line
    }
}
