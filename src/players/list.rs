//! The players of a store, with their records and their other names.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::{Aliases, PlayerNames};
use crate::filter::Filter;
use crate::games::{NameId, date_of};
use crate::go::{Date, Winner, Words, without_rating};
use crate::store::{Result, Segment, Store, cached};

/// A player, and the games that [`Store::players`] counted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Player {
    /// The name that an alias leads to, or else the spelling in the most games.
    pub name: String,
    /// The player's [aliases](crate::Writer::alias).
    pub aliases: Vec<String>,
    /// The name as those games have it, but for a rating after it, most used first.
    pub spellings: Vec<String>,
    /// Games, on either side.
    pub games: u64,
    /// Those that the player won. A game with the player on both sides is neither won nor lost.
    pub wins: u64,
    /// Those that the player lost.
    pub losses: u64,
    /// The earliest of their dates.
    pub first: Option<Date>,
    /// The latest.
    pub last: Option<Date>,
}

impl Player {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.spellings.iter().chain(&self.aliases).chain([&self.name]).map(String::as_str)
    }
}

impl Store {
    /// The players of the games that a filter keeps, most games first.
    ///
    /// Spellings with the same [plain name](crate::go::plain_name) are one player, and so are aliases. A player is listed if
    /// any of those names has `part` in it, or is `part` if the filter is [exact](Filter::exact). Letters are compared as in a plain name.
    ///
    /// ```
    /// use okonomi::{Filter, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let players = Store::open(&folder)?.players("ada", &Filter::new())?;
    /// assert_eq!((players[0].name.as_str(), players[0].wins), ("Ada", 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn players(&self, part: &str, filter: &Filter) -> Result<Vec<Player>> {
        let mut roll = Roll {
            aliases: self.alias_table()?,
            places: self.segments().iter().map(|_| Vec::new()).collect(),
            spellings: Vec::new(),
            by_key: HashMap::new(),
            records: Vec::new(),
        };
        self.for_each_kept(filter, |game, home| {
            let names = game.row.names();
            let black = roll.meet(home, game.home, names.black)?;
            let white = roll.meet(home, game.home, names.white)?;
            let date = game.row.date_code();
            let winner = game.row.winner().filter(|_| black != white);
            if let Some(black) = black {
                roll.records[black].count(date, winner, Winner::Black, Winner::White);
            }
            if let Some(white) = white.filter(|_| black != white) {
                roll.records[white].count(date, winner, Winner::White, Winner::Black);
            }
            Ok(())
        })?;
        let mut players = roll.finish();
        let part = Words::of_player(part);
        let fits = |name: &str| {
            let words = Words::of_player(name);
            if filter.exact { words.joined() == part.joined() } else { words.have_part(&part) }
        };
        players.retain(|player| {
            part.as_str().is_empty() || player.names().any(|name| part.may_be_in(name) && fits(name))
        });
        Ok(players)
    }

    /// The names of the players whom a name in a filter means, most games first.
    #[cfg(feature = "serde")]
    pub(crate) fn players_meant(&self, name: &str) -> Result<Vec<String>> {
        let wanted = self.wanted(crate::filter::NameField::Player, name)?;
        let best = wanted.best(self)?;
        let mut players = self.players("", &Filter::new().player(name))?;
        players.retain(|player| player.names().any(|name| wanted.fit_of_player(name) == best));
        Ok(players.into_iter().map(|player| player.name).collect())
    }

    /// The players who have aliases, in alphabetical order.
    pub fn aliases(&self) -> Result<Vec<PlayerNames>> {
        Ok(self.alias_table()?.players().collect())
    }

    /// It is read on first use.
    pub(crate) fn alias_table(&self) -> Result<&Aliases> {
        Ok(cached(&self.0.aliases, || Aliases::read(self.segments()))?)
    }
}

/// The players that have been met so far.
struct Roll<'a> {
    aliases: &'a Aliases,
    /// By segment and name: its place in `spellings`, from 1, or 0 if it has not been met.
    places: Vec<Vec<u32>>,
    spellings: Vec<Spelling<'a>>,
    /// Each player's place in `records`.
    by_key: HashMap<String, usize>,
    records: Vec<Record>,
}

struct Spelling<'a> {
    text: &'a str,
    /// `None` for a game that names nobody.
    record: Option<usize>,
    uses: u64,
}

#[derive(Clone, Copy, Default)]
struct Record {
    games: u64,
    wins: u64,
    losses: u64,
    /// The codes of the first and the last date.
    dates: Option<[u32; 2]>,
}

impl Record {
    fn count(&mut self, date: u32, winner: Option<Winner>, own_side: Winner, other_side: Winner) {
        self.games += 1;
        self.wins += u64::from(winner == Some(own_side));
        self.losses += u64::from(winner == Some(other_side));
        if date != 0 {
            let [first, last] = self.dates.unwrap_or([date; 2]);
            self.dates = Some([first.min(date), last.max(date)]);
        }
    }
}

impl<'a> Roll<'a> {
    /// Counts a use of a name of the segment with this number, and gives its player's record.
    #[inline]
    fn meet(&mut self, number: usize, segment: &'a Segment, id: NameId) -> Result<Option<usize>> {
        let place = match self.places[number].get(id.0 as usize) {
            None | Some(0) => self.meet_first(number, segment, id)?,
            Some(&place) => place,
        };
        let spelling = &mut self.spellings[place as usize - 1];
        spelling.uses += 1;
        Ok(spelling.record)
    }

    #[cold]
    fn meet_first(&mut self, number: usize, segment: &'a Segment, id: NameId) -> Result<u32> {
        let name = segment.name(id)?.map(without_rating);
        let key = name.map(|name| self.aliases.player_key(name));
        let record = key.map(|key| {
            *self.by_key.entry(key).or_insert_with(|| {
                self.records.push(Record::default());
                self.records.len() - 1
            })
        });
        self.spellings.push(Spelling { text: name.unwrap_or_default(), record, uses: 0 });
        let places = &mut self.places[number];
        if places.is_empty() {
            *places = vec![0; segment.name_count() + 1];
        }
        places[id.0 as usize] = self.spellings.len() as u32;
        Ok(self.spellings.len() as u32)
    }

    fn finish(self) -> Vec<Player> {
        let mut uses = vec![BTreeMap::<&str, u64>::new(); self.records.len()];
        for spelling in &self.spellings {
            if let Some(record) = spelling.record {
                *uses[record].entry(spelling.text).or_default() += spelling.uses;
            }
        }
        let player = |(key, &place): (&String, &usize)| {
            let mut spellings: Vec<String> = uses[place].keys().map(|&text| text.to_owned()).collect();
            spellings.sort_by_key(|text| Reverse(uses[place][text.as_str()]));
            let mut names = self.aliases.names_by_key(key).map(str::to_owned);
            let Record { games, wins, losses, dates } = self.records[place];
            Player {
                name: names.next().unwrap_or_else(|| spellings[0].clone()),
                aliases: names.collect(),
                spellings,
                games,
                wins,
                losses,
                first: dates.and_then(|[first, _]| date_of(first)),
                last: dates.and_then(|[_, last]| date_of(last)),
            }
        };
        let mut players: Vec<Player> = self.by_key.iter().map(player).collect();
        players.sort_unstable_by(|a, b| b.games.cmp(&a.games).then_with(|| a.name.cmp(&b.name)));
        players
    }
}
