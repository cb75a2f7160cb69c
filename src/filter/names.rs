//! Whom or what a name in a filter means.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Condition, Filter, NameField};
use crate::games::NameId;
use crate::go::{Words, is_defined, is_team};
use crate::store::{Error, ErrorKind, Result, Segment, Store, cached};

/// How many names a snapshot remembers. Each takes a byte for every name in the segments that it has been tried on.
const MAX_REMEMBERED: usize = 16;

/// How well a stored name fits one that is asked for. A filter keeps the players who fit best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Not = 1,
    /// It is the name of a pair or a team, and has the words.
    Team,
    /// It has the words.
    Words,
    /// It is that name, or an alias of it.
    Whole,
}

/// A name that is asked for, and what has been found out about it.
#[derive(Debug)]
pub(crate) struct Wanted {
    field: NameField,
    text: String,
    words: Words,
    /// The players who fit by any of their aliases, by plain name.
    aliased: BTreeMap<String, Fit>,
    /// By segment and name, its fit, or 0 if it has not been tried.
    fits: Vec<OnceLock<Box<[AtomicU8]>>>,
    /// That of the players who fit best.
    best: OnceLock<Fit>,
}

/// What a snapshot has found out about the names in filters.
#[derive(Debug, Default)]
pub(crate) struct NameMemory {
    /// The latest is last.
    wanted: Mutex<Vec<Arc<Wanted>>>,
    /// Properties that SGF does not define, but some record has.
    properties: Mutex<BTreeSet<String>>,
}

impl Wanted {
    fn new(store: &Store, field: NameField, text: &str) -> Result<Self> {
        let words = if field == NameField::Event { Words::of_event(text) } else { Words::of_player(text) };
        let fits = store.segments().iter().map(|_| OnceLock::new()).collect();
        let (aliased, best) = Default::default();
        let mut wanted = Self { field, text: text.to_owned(), words, aliased, fits, best };
        if field == NameField::Player {
            for (key, names) in store.alias_table()?.names_by_player() {
                let fit = names.map(|name| wanted.fit_of_player(name)).max().filter(|&fit| fit > Fit::Not);
                wanted.aliased.extend(fit.map(|fit| (key.clone(), fit)));
            }
        }
        Ok(wanted)
    }

    /// The fit of a name of the segment with this place in the store.
    #[inline(always)]
    pub fn fit(&self, store: &Store, segment: usize, id: NameId) -> Result<Fit> {
        let known = self.fits[segment].get().and_then(|fits| fits.get(id.0 as usize));
        Ok(match known.map(|fit| fit.load(Ordering::Relaxed)) {
            Some(1) => Fit::Not,
            Some(2) => Fit::Team,
            Some(3) => Fit::Words,
            Some(4) => Fit::Whole,
            _ => self.try_name(store, segment, id)?,
        })
    }

    #[inline(never)]
    fn try_name(&self, store: &Store, number: usize, id: NameId) -> Result<Fit> {
        let segment: &Segment = &store.segments()[number];
        let whole_if = |is_met| if is_met { Fit::Whole } else { Fit::Not };
        let fit = match (segment.name(id)?, self.field) {
            (None, _) => Fit::Not,
            (Some(name), NameField::Source | NameField::File) => whole_if(name == self.text),
            (Some(name), NameField::Event) => {
                whole_if(self.words.may_be_in(name) && Words::of_event(name).have(&self.words))
            }
            (Some(name), _) if self.aliased.is_empty() => self.fit_of_player(name),
            (Some(name), _) => {
                let by_alias = self.aliased.get(&store.alias_table()?.player_key(name));
                self.fit_of_player(name).max(by_alias.copied().unwrap_or(Fit::Not))
            }
        };
        let untried = || (0..=segment.name_count()).map(|_| AtomicU8::new(0)).collect();
        self.fits[number].get_or_init(untried)[id.0 as usize].store(fit as u8, Ordering::Relaxed);
        Ok(fit)
    }

    /// The fit of a player's name by itself, without its aliases.
    pub fn fit_of_player(&self, name: &str) -> Fit {
        if !self.words.may_be_in(name) {
            return Fit::Not;
        }
        let words = Words::of_player(name);
        let plain = words.joined();
        if plain == self.words.joined() {
            Fit::Whole
        } else if !words.have(&self.words) && !Words::of_player(&plain).have(&self.words) {
            Fit::Not
        } else if is_team(name) {
            Fit::Team
        } else {
            Fit::Words
        }
    }

    /// The best fit among the players of a store's games. It reads their rows until it finds a whole name.
    #[inline]
    pub fn best(&self, store: &Store) -> Result<Fit> {
        cached(&self.best, || self.find_best(store)).copied()
    }

    #[cold]
    fn find_best(&self, store: &Store) -> Result<Fit> {
        let mut best = Fit::Not;
        store.visit_kept(&Filter::new(), |game, home| {
            let names = game.row.names();
            best = best.max(self.fit(store, home, names.black)?).max(self.fit(store, home, names.white)?);
            Ok(best < Fit::Whole)
        })?;
        Ok(best)
    }
}

impl Store {
    pub(crate) fn wanted(&self, field: NameField, text: &str) -> Result<Arc<Wanted>> {
        let field = if field.is_person() { NameField::Player } else { field };
        let mut remembered = self.0.names.wanted.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted = match remembered.iter().position(|wanted| wanted.field == field && wanted.text == text) {
            Some(at) => remembered.remove(at),
            None => Arc::new(Wanted::new(self, field, text)?),
        };
        if remembered.len() == MAX_REMEMBERED {
            remembered.remove(0);
        }
        remembered.push(Arc::clone(&wanted));
        Ok(wanted)
    }

    /// Refuses a filter that would keep all games or none only because of a slip.
    #[inline]
    pub(crate) fn check_filter(&self, filter: &Filter) -> Result<()> {
        if let Some((field, _)) = filter.names().find(|(_, text)| text.trim().is_empty()) {
            let field = format!("{field:?}").to_lowercase();
            return Err(Error::invalid(ErrorKind::Blank, format!("{field}: the name is empty")));
        }
        filter.conditions.iter().try_for_each(|condition| match condition {
            Condition::Property(wanted) => self.check_property(&wanted.name),
            _ => Ok(()),
        })
    }

    /// Refuses a filter whose option `game` or `except` has a single id that is no game's. A change or an export must
    /// not pass over a mistyped id.
    pub fn check_named_games(&self, filter: &Filter) -> Result<()> {
        filter.conditions.iter().try_for_each(|condition| match condition {
            Condition::Game(ids) | Condition::Except(ids) => {
                ids.singles().try_for_each(|id| self.live_game(id).map(drop))
            }
            _ => Ok(()),
        })
    }

    fn check_property(&self, name: &str) -> Result<()> {
        let known = || self.0.names.properties.lock().unwrap_or_else(PoisonError::into_inner);
        if is_defined(name) || known().contains(name) {
            return Ok(());
        }
        for record in self.kept_records(&Filter::new()) {
            if !record?.game_values(name)?.is_empty() {
                known().insert(name.to_owned());
                return Ok(());
            }
        }
        let advice = match name {
            "SZ" => "the board has the filter `size`",
            "B" | "W" | "AB" | "AW" | "AE" => "stones are found by `lookup` and `search`",
            _ => "SGF has names such as PC for the place, RO for the round and RU for the rules",
        };
        let cause = format!("where: no game has the property {name}; {advice}");
        Err(Error::invalid(ErrorKind::WrongProperty, cause))
    }
}
