//! Which names are one player: the lists and the rows that say so, and setting and undoing them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::engine::{self, Fields, Put};
use crate::go::plain_name;
use crate::store::{Conflict, Disputed, Error, ErrorKind, History, Result, Segment, State, Writer, sections};

/// The most bytes in a name that is given to [`Writer::alias`](crate::Writer::alias).
const MAX_NAME: usize = 1024;

/// Refuses a name that cannot be an alias, or have one.
pub(crate) fn check_name(name: &str) -> crate::Result<()> {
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

/// Reads a list with a line for each player: first the name to go by and then the others, with `=` or a tab between
/// them. Names may be in quotes. Blank lines and those that start with `#` are passed over. Each player comes with the number of its line.
///
/// ```
/// let players = okonomi::players::read_aliases("# Japan\nFujisawa Hideyuki = Fujisawa Shuko = 藤沢秀行")?;
/// assert_eq!(players[0].1.aliases, ["Fujisawa Shuko", "藤沢秀行"]);
/// # Ok::<(), okonomi::Error>(())
/// ```
pub fn read_aliases(list: &str) -> Result<Vec<(usize, PlayerNames)>> {
    let mut players = Vec::new();
    for (number, line) in (1..).zip(list.replace("\r\n", "\n").split(['\n', '\r'])) {
        // A list that was copied from a page has spaces that do not break, and old editors end one with a control code.
        let line = line.replace('\u{a0}', " ");
        let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
        let cells: Vec<String> = line.split('\t').map(unquoted).collect();
        let names = cells.iter().flat_map(|cell| cell.split(['=', '＝'])).map(unquoted);
        let mut aliases: Vec<String> = names.filter(|name| !plain_name(name).is_empty()).collect();
        if aliases.is_empty() || cells[0].starts_with('#') {
            continue;
        }
        if aliases.len() < 2 {
            return Err(Error::invalid(
                ErrorKind::Invalid,
                format!("line {number}: expected two or more names with = or a tab between them"),
            ));
        }
        players.push((number, PlayerNames { name: aliases.remove(0), aliases }));
    }
    Ok(players)
}

/// A text without the quotes around all of it. A spreadsheet doubles those within.
fn unquoted(text: &str) -> String {
    let inner = text.trim().strip_prefix(['"', '“']).and_then(|rest| rest.strip_suffix(['"', '”']));
    match inner.filter(|inner| !inner.replace("\"\"", "").contains(['"', '“', '”'])) {
        Some(inner) => inner.trim().replace("\"\"", "\""),
        None => text.trim().to_owned(),
    }
}

/// The newest row of each alias. All its keys are [plain names](plain_name).
#[derive(Clone, Debug, Default)]
pub(crate) struct Aliases {
    rows: BTreeMap<String, AliasRow>,
    /// For each player who has aliases, their keys.
    by_player: BTreeMap<String, BTreeSet<String>>,
}

impl Aliases {
    pub fn read(segments: &[Arc<Segment>]) -> engine::Result<Self> {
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AliasRow {
    pub alias: String,
    /// The name that its player goes by. It is empty if the alias has been undone.
    pub player: String,
    pub history: History,
}

impl AliasRow {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = vec![0];
        self.history.encode(&mut bytes);
        bytes.put_counted(self.alias.as_bytes());
        bytes.put_counted(self.player.as_bytes());
        bytes
    }

    pub fn decode(fields: &mut Fields<'_>) -> Option<Self> {
        let history = if fields.skip_zero() { Some(History::decode(fields)?) } else { None };
        let alias = fields.text()?.to_owned();
        let player = fields.text()?.to_owned();
        // Version 2 has no history. Copies of a row must get the same one, and to undo an alias comes after making it.
        let stamp = u64::from(player.is_empty()) << 32 | u64::from(crc32fast::hash(player.as_bytes()));
        Some(Self { alias, player, history: history.unwrap_or_else(|| History::default().then(stamp)) })
    }
}

impl Segment {
    /// Its rows of aliases, oldest first.
    pub fn alias_rows(&self) -> engine::Result<Vec<AliasRow>> {
        self.all_rows(sections::ALIASES, "an alias makes no sense", AliasRow::decode)
    }
}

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
    /// use okonomi::{Filter, Options, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// writer.alias("Robert Stone", &["Bo"])?;
    /// assert_eq!(writer.snapshot()?.count_games(&Filter::new().player("robert"))?, 1);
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
            self.builder()?.aliases.write(&row.encode())?;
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
