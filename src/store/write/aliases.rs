//! Saying that several names are one player, and taking it back.

use std::collections::BTreeMap;

use super::state::State;
use super::{Conflict, Disputed, Writer};
use crate::go::plain_name;
use crate::store::aliases::{Aliases, check_name};
use crate::store::records::{AliasRow, History};
use crate::store::{Error, ErrorKind, Result};

/// The most aliases of one player.
const MAX_ALIASES: usize = 1000;

impl Writer {
    /// Says that all these names are one player, who goes by `name`. Gives the number of aliases that this changes.
    ///
    /// A filter on any of the names then finds the games under all of them, and [`Store::players`](crate::Store::players) has one line for
    /// them. The games stay as they were written. Names are compared as [`plain_name`] gives them, and one that has
    /// aliases already brings those along. A player can have 1,000 aliases, of up to 1,024 bytes each.
    ///
    /// ```
    /// use okonomi::{Filter, Game, NodeIndex, Options, Size, Store, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let mut game = Game::new(Size::STANDARD);
    /// game.set_property(NodeIndex::ROOT, "PB", "Fujisawa Shuko")?;
    /// let writer = Writer::open(&folder, Options::new())?;
    /// writer.add(&game)?;
    /// writer.alias("Fujisawa Hideyuki", &["Fujisawa Shuko"])?;
    /// writer.commit()?;
    /// assert_eq!(Store::open(&folder)?.games(&Filter::new().player("hideyuki")).count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn alias(&self, name: &str, others: &[impl AsRef<str>]) -> Result<u64> {
        let others: Vec<&str> = others.iter().map(|other| other.as_ref().trim()).collect();
        others.iter().chain([&name]).try_for_each(|name| check_name(name))?;
        self.change(|state| state.alias(name.trim(), &others))
    }

    /// Makes an alias a name of its own again. Given the name that a player goes by, it undoes all of that player's
    /// aliases. Gives the number of aliases that this undoes.
    pub fn unalias(&self, name: &str) -> Result<u64> {
        self.change(|state| {
            let aliases = state.aliases()?;
            let key = plain_name(name);
            let is_main_name = aliases.player_key(name) == key;
            let others = aliases.names_of(name).skip(1);
            let undone = others.filter(|other| is_main_name || plain_name(other) == key);
            let rows = undone.map(|alias| aliases.next_row(alias, "")).collect();
            state.write_aliases(rows)
        })
    }
}

impl State {
    fn alias(&mut self, name: &str, others: &[&str]) -> Result<u64> {
        let aliases = self.aliases()?;
        let players: BTreeMap<_, _> =
            others.iter().chain([&name]).map(|&name| (aliases.player_key(name), name)).collect();
        let known = players.keys().flat_map(|key| aliases.names_by_key(key));
        // The spelling that is given now takes the place of an earlier one.
        let mut names: BTreeMap<_, _> =
            known.chain(others.iter().copied()).map(|name| (plain_name(name), name)).collect();
        names.remove(&plain_name(name));
        if names.len() > MAX_ALIASES {
            let cause = format!("{} aliases of one player are over the limit of {MAX_ALIASES}", names.len());
            return Err(Error::invalid(ErrorKind::OverLimit, cause));
        }
        let is_as_wanted =
            |alias: &&str| aliases.row_of(alias).is_some_and(|row| row.alias == *alias && row.player == name);
        let changed = names.into_values().filter(|alias| !is_as_wanted(alias));
        let changed = changed.map(|alias| aliases.next_row(alias, name)).collect();
        if aliases.player_of(name).is_some() {
            let undone = aliases.next_row(name, "");
            self.write_aliases(vec![undone])?;
        }
        self.write_aliases(changed)
    }

    /// Takes on those rows of another store that prevail. Gives the number of aliases that this sets or undoes.
    pub fn take_aliases<'a>(
        &mut self,
        rows: impl IntoIterator<Item = &'a AliasRow>,
        conflicts: &mut Vec<Conflict>,
    ) -> Result<u64> {
        let mut changed = 0;
        for theirs in rows {
            let unknown = AliasRow { player: String::new(), history: History::default(), ..theirs.clone() };
            let ours = self.aliases()?.row_of(&theirs.alias).cloned().unwrap_or(unknown);
            let prevails = theirs.history.prevails_over(&ours.history);
            if theirs.history.rivals(&ours.history) {
                conflicts.extend(if prevails { conflict(theirs, &ours) } else { conflict(&ours, theirs) });
            }
            if prevails {
                changed += u64::from(theirs.player != ours.player);
                self.write_aliases(vec![AliasRow {
                    history: ours.history.joined(&theirs.history),
                    ..theirs.clone()
                }])?;
            }
        }
        if changed > 0 {
            self.untangle_aliases(conflicts)?;
            let respelt = self.aliases()?.respelt();
            self.write_aliases(respelt)?;
        }
        Ok(changed)
    }

    /// The name that a player goes by must be no alias, but the rows of two stores may lead on, or round in a circle.
    fn untangle_aliases(&mut self, conflicts: &mut Vec<Conflict>) -> Result<()> {
        let aliases = self.aliases()?;
        let tangled = aliases.rows().filter(|row| aliases.player_of(&row.player).is_some());
        for alias in tangled.map(|row| row.alias.clone()).collect::<Vec<_>>() {
            let aliases = self.aliases()?;
            let way = aliases.way_from(&alias);
            let end = way.last().map(|last| plain_name(&last.player));
            let circle = way.iter().skip_while(|row| Some(plain_name(&row.alias)) != end);
            if let Some(oldest) = circle.min_by_key(|row| row.history.newest()) {
                let undone = aliases.next_row(&oldest.alias, "");
                conflicts.extend(conflict(&undone, oldest));
                self.write_aliases(vec![undone])?;
            }
            let aliases = self.aliases()?;
            if let [_, .., last] = aliases.way_from(&alias)[..] {
                let row = aliases.next_row(&alias, &last.player);
                self.write_aliases(vec![row])?;
            }
        }
        Ok(())
    }

    /// Gives the number of rows.
    pub fn write_aliases(&mut self, rows: Vec<AliasRow>) -> Result<u64> {
        let count = rows.len() as u64;
        for row in rows {
            self.aliases()?.apply(row.clone());
            self.builder()?.add_alias(&row)?;
        }
        Ok(count)
    }

    fn aliases(&mut self) -> Result<&mut Aliases> {
        match self.aliases {
            Some(ref mut aliases) => Ok(aliases),
            None => Ok(self.aliases.insert(self.view.alias_table()?.clone())),
        }
    }
}

fn conflict(kept: &AliasRow, lost: &AliasRow) -> Option<Conflict> {
    let player = |row: &AliasRow| Some(row.player.clone()).filter(|player| !player.is_empty());
    Conflict::between(Disputed::Alias { name: kept.alias.clone() }, player(kept), player(lost))
}
