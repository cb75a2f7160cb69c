//! Which names are one player, in the model and on a real store.

use std::collections::BTreeMap;

use okonomi::Store;

use super::run::Run;
use crate::common::Rng;

/// Names that games have, other spellings of those, and names that no game has.
const NAMES: [&str; 8] =
    ["Ada Stone", "ada lake", "Björn Öst", "石田 花子", "Kim Dol", "KIM DO-L", "Bjorn Ost", "Nobody Known"];

/// Enough of a plain name for those that the tests use.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace('-', "").replace('ö', "o").replace("田 ", "田")
}

#[derive(Clone, Debug, Default)]
pub struct Aliases {
    /// By plain name: each alias as it was written, and the name that its player goes by.
    players: BTreeMap<String, (String, String)>,
}

impl Aliases {
    /// The name that a player goes by, if the player has aliases.
    pub fn main_name(&self, name: &str) -> Option<&str> {
        let name = plain(name);
        let is_its_row =
            |(alias, (_, player)): &(&String, &(String, String))| **alias == name || plain(player) == name;
        self.players.iter().find(is_its_row).map(|(_, (_, player))| player.as_str())
    }

    /// The same for all the names of one player.
    pub fn key(&self, name: &str) -> String {
        plain(self.main_name(name).unwrap_or(name))
    }

    /// The aliases of the player who has a name.
    pub fn of(&self, name: &str) -> Vec<String> {
        let key = self.key(name);
        let rows = self.players.values().filter(|(_, player)| plain(player) == key);
        rows.map(|(alias, _)| alias.clone()).collect()
    }

    /// A name as it is written, and all the names of its player.
    pub fn all_names(&self, name: &str) -> Vec<String> {
        let names = [name].into_iter().chain(self.main_name(name));
        names.map(str::to_owned).chain(self.of(name)).collect()
    }

    /// Each player who has aliases, with those.
    pub fn list(&self) -> Vec<(String, Vec<String>)> {
        let players: BTreeMap<_, _> =
            self.players.values().map(|(_, player)| (plain(player), player)).collect();
        players.into_values().map(|player| (player.clone(), self.of(player))).collect()
    }

    /// Gives the number of aliases that change.
    fn join(&mut self, name: &str, others: &[&str]) -> u64 {
        let known = others.iter().chain([&name]).flat_map(|name| self.all_names(name).split_off(1));
        let names = known.chain(others.iter().map(|&other| other.to_owned()));
        let mut names: BTreeMap<String, String> = names.map(|alias| (plain(&alias), alias)).collect();
        names.remove(&plain(name));
        self.players.remove(&plain(name));
        let mut changed = 0;
        for (key, alias) in names {
            let row = (alias, name.to_owned());
            changed += u64::from(self.players.insert(key, row.clone()) != Some(row));
        }
        changed
    }

    /// Gives the number of aliases that are undone.
    fn part(&mut self, name: &str) -> u64 {
        let before = self.players.len();
        self.players.retain(|key, (_, player)| *key != plain(name) && plain(player) != plain(name));
        (before - self.players.len()) as u64
    }

    /// Those of a store, in which no player's name may be an alias.
    pub fn of_store(store: &Store) -> Self {
        let mut aliases = Self::default();
        for player in store.aliases().unwrap() {
            for alias in player.aliases {
                assert!(aliases.players.insert(plain(&alias), (alias, player.name.clone())).is_none());
            }
        }
        assert!(aliases.players.values().all(|(_, player)| !aliases.players.contains_key(&plain(player))));
        aliases
    }
}

impl Run {
    /// Makes some names one player, or takes that back.
    pub(super) fn alias(&mut self, rng: &mut Rng) {
        let name = rng.pick(&NAMES);
        if rng.one_in(3) {
            assert_eq!(self.writer().unalias(name).unwrap(), self.working.0.aliases.part(name));
            return;
        }
        let others: Vec<&str> = (0..rng.between(1, 2)).map(|_| rng.pick(&NAMES)).collect();
        assert_eq!(self.writer().alias(name, &others).unwrap(), self.working.0.aliases.join(name, &others));
    }
}
