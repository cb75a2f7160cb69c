//! Which names are one player.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::records::AliasRow;
use super::segment::Segment;
use super::{Error, ErrorKind};
use crate::engine::Result;
use crate::go::plain_name;

/// The most bytes in a name that is given to [`Writer::alias`](crate::Writer::alias).
const MAX_NAME: usize = 1024;

/// Refuses a name that cannot be an alias, or have one.
pub(super) fn check_name(name: &str) -> super::Result<()> {
    Error::limit("a name", name.len(), MAX_NAME)?;
    if plain_name(name).is_empty() {
        Err(Error::invalid(ErrorKind::Blank, "a name is blank"))
    } else {
        Ok(())
    }
}

/// The names of one player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PlayerNames {
    /// The name that the player goes by.
    pub name: String,
    /// The others, in alphabetical order.
    pub aliases: Vec<String>,
}

/// The newest row of each alias. All its keys are [plain names](plain_name).
#[derive(Clone, Debug, Default)]
pub(crate) struct Aliases {
    rows: BTreeMap<String, AliasRow>,
    /// For each player who has aliases, their keys.
    by_player: BTreeMap<String, BTreeSet<String>>,
}

impl Aliases {
    pub fn read(segments: &[Arc<Segment>]) -> Result<Self> {
        let mut aliases = Self::default();
        for segment in segments {
            segment.alias_rows()?.into_iter().for_each(|row| aliases.apply(row));
        }
        Ok(aliases)
    }

    /// Takes a row that is newer than all before it.
    pub fn apply(&mut self, row: AliasRow) {
        let key = plain_name(&row.alias);
        // An earlier release told the two names apart.
        if key == plain_name(&row.player) {
            return;
        }
        if let Some(old_player) = self.rows.get(&key).map(|old| plain_name(&old.player))
            && let Some(keys) = self.by_player.get_mut(&old_player)
        {
            keys.remove(&key);
            if keys.is_empty() {
                self.by_player.remove(&old_player);
            }
        }
        if !row.player.is_empty() {
            self.by_player.entry(plain_name(&row.player)).or_default().insert(key.clone());
        }
        self.rows.insert(key, row);
    }

    /// Every row, undone ones included, the oldest first. A build with the feature `unicode` may take two of them
    /// for rows of one alias.
    pub fn rows(&self) -> impl Iterator<Item = &AliasRow> {
        let mut rows: Vec<_> = self.rows.values().collect();
        rows.sort_by_key(|row| row.history.newest());
        rows.into_iter()
    }

    /// The row of a name that is or was an alias.
    pub fn row_of(&self, name: &str) -> Option<&AliasRow> {
        self.rows.get(&plain_name(name))
    }

    /// The name of the player whose alias a name is.
    pub fn player_of(&self, name: &str) -> Option<&str> {
        self.row_of(name).map(|row| row.player.as_str()).filter(|player| !player.is_empty())
    }

    /// The row that makes a name the alias of a player, or of none.
    pub fn next_row(&self, alias: &str, player: &str) -> AliasRow {
        let history = self.row_of(alias).map(|row| row.history.clone()).unwrap_or_default().continued();
        AliasRow { alias: alias.to_owned(), player: player.to_owned(), history }
    }

    /// The row of an alias, then that of its player if that is an alias too, and so on. None comes twice.
    pub fn way_from(&self, alias: &str) -> Vec<&AliasRow> {
        let mut passed = BTreeSet::new();
        let rows = std::iter::successors(self.row_of(alias), |row| self.row_of(&row.player));
        rows.take_while(|row| !row.player.is_empty() && passed.insert(&row.alias)).collect()
    }

    /// The rows that give each player's name one spelling again, the newest, after two stores have written it in two.
    pub fn respelt(&self) -> Vec<AliasRow> {
        let mut respelt = Vec::new();
        for keys in self.by_player.values() {
            let rows = keys.iter().filter_map(|key| self.rows.get(key));
            let Some(newest) = rows.clone().max_by_key(|row| row.history.newest()) else { continue };
            let others = rows.filter(|row| row.player != newest.player);
            respelt.extend(others.map(|row| self.next_row(&row.alias, &newest.player)));
        }
        respelt
    }

    /// The key of the player who has a name. It is the same for all of that player's names.
    pub fn player_key(&self, name: &str) -> String {
        let key = plain_name(name);
        match self.rows.get(&key) {
            Some(row) if !row.player.is_empty() => plain_name(&row.player),
            _ => key,
        }
    }

    /// All the names of the player who has a name, first the one that the player goes by. There are none for a
    /// player without aliases.
    pub fn names_of(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.names_by_key(&self.player_key(name))
    }

    /// The same for a player's key.
    pub fn names_by_key(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        let rows = self.by_player.get(key).into_iter().flatten().filter_map(|key| self.rows.get(key));
        let main_name = rows.clone().next().map(|row| row.player.as_str());
        main_name.into_iter().chain(rows.map(|row| row.alias.as_str()))
    }

    /// The key and the names of every player who has aliases.
    pub fn names_by_player(&self) -> impl Iterator<Item = (&String, impl Iterator<Item = &str>)> {
        self.by_player.keys().map(|key| (key, self.names_by_key(key)))
    }

    /// Every player who has aliases, in alphabetical order.
    pub fn players(&self) -> impl Iterator<Item = PlayerNames> {
        self.names_by_player().filter_map(|(_, names)| {
            let mut names = names.map(str::to_owned);
            Some(PlayerNames { name: names.next()?, aliases: names.collect() })
        })
    }
}
