//! Saying whom the names in a filter were taken to mean, and suggesting players for one that matches nobody.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::filter::{Filter, Fit, NameField};
use crate::go::plain_name;
use crate::players::Player;
use crate::store::{Result, Store};

/// The most names that are suggested for one.
const MAX_NEAR: usize = 5;
/// The least likeness, from 0 to 1, of a name that is suggested.
const NEAR: f64 = 0.6;
/// A name that is less alike than the best by more than this would only distract.
const SPREAD: f64 = 0.1;
/// Names are compared by their first characters.
const MAX_CHARS: usize = 64;

/// The most players that are listed for a part of a name.
const MAX_LISTED: usize = 20;

/// What a reply says about the players' names in its filters. In JSON these are fields of the reply itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Names {
    /// Those that mean nobody.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown_names: Vec<UnknownName>,
    /// Those that are only a part of a name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partial_names: Vec<PartialName>,
}

/// A name that is no player's whole name, and the players who have its words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PartialName {
    /// As it was asked for.
    pub name: String,
    /// Up to 20 of them, most games first.
    pub players: Vec<String>,
    /// Whether there are more.
    pub more: bool,
    /// Whether they are pairs or teams, since no single player has the words.
    pub teams: bool,
}

/// A name that no player of the store has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnknownName {
    /// As it was asked for.
    pub name: String,
    /// Up to five players whose names are like it, the likeliest first.
    pub near: Vec<String>,
}

impl UnknownName {
    fn new(store: &Store, name: &str) -> Result<Self> {
        let typed = Words::of(name);
        let score = |player: &Player| {
            let names = player.aliases.iter().chain([&player.name]);
            names.map(|name| typed.likeness(&Words::of(name))).fold(0.0, f64::max)
        };
        let players = store.players("", &Filter::new())?;
        let mut scored: Vec<(f64, Player)> =
            players.into_iter().map(|player| (score(&player), player)).collect();
        // Of equally likely players, the one with more games stays first.
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = scored.first().map_or(NEAR, |&(best, _)| NEAR.max(best - SPREAD));
        let near = scored.into_iter().take_while(|&(score, _)| score >= least).take(MAX_NEAR);
        Ok(Self { name: name.to_owned(), near: near.map(|(_, player)| player.name).collect() })
    }
}

/// Says whom the players' names in some filters mean, unless each is a whole name.
pub fn names(store: &Store, filters: &Filter) -> Result<Names> {
    store.check_filter(filters)?;
    let mut names = Names::default();
    let players = filters.names().filter(|(field, _)| field.is_person());
    for name in BTreeSet::from_iter(players.map(|(_, name)| name)) {
        let filter = Filter::new().player(name).exact(filters.exact);
        let fit = store.wanted(NameField::Player, name)?.best(store)?;
        if fit == Fit::Whole {
            continue;
        }
        if fit > Fit::Not && !filters.exact {
            let mut players = store.players_meant(name)?;
            let more = players.len() > MAX_LISTED;
            players.truncate(MAX_LISTED);
            let teams = fit == Fit::Team;
            names.partial_names.push(PartialName { name: name.to_owned(), players, more, teams });
        } else if store.kept_games(&filter).next().transpose()?.is_none() {
            names.unknown_names.push(UnknownName::new(store, name)?);
        }
    }
    Ok(names)
}

/// [`Store::players`], with whom the names in the filter mean, and suggestions for a part that no player has.
pub fn players(store: &Store, part: &str, filter: &Filter) -> Result<(Vec<Player>, Names)> {
    let found = store.players(part, filter)?;
    let mut names = names(store, filter)?;
    if found.is_empty()
        && !part.is_empty()
        && store.players(part, &Filter::new().exact(filter.exact))?.is_empty()
    {
        names.unknown_names.push(UnknownName::new(store, part)?);
    }
    Ok((found, names))
}

impl Names {
    fn fit(&self, name: &str) -> Fit {
        match self.partial_names.iter().find(|partial| partial.name == name) {
            Some(partial) if partial.teams => Fit::Team,
            Some(_) => Fit::Words,
            None if self.unknown_names.iter().any(|unknown| unknown.name == name) => Fit::Not,
            None => Fit::Whole,
        }
    }

    /// Whether another store has a player who fits one of these names better than those that were found.
    pub(super) fn yield_to(&self, other: &Self) -> bool {
        self.partial_names.iter().any(|partial| other.fit(&partial.name) > self.fit(&partial.name))
    }

    /// What one store would say that had the players of two.
    pub(super) fn joined(&self, other: &Self) -> Self {
        let mut joined = Self::default();
        for ours in &self.unknown_names {
            let Some(theirs) = other.unknown_names.iter().find(|theirs| theirs.name == ours.name) else {
                continue;
            };
            let mut unknown = ours.clone();
            add_names(&mut unknown.near, &theirs.near, MAX_NEAR);
            joined.unknown_names.push(unknown);
        }
        for (one, rival) in [(self, other), (other, self)] {
            for partial in one.partial_names.iter().filter(|it| one.fit(&it.name) >= rival.fit(&it.name)) {
                match joined.partial_names.iter_mut().find(|listed| listed.name == partial.name) {
                    Some(listed) => {
                        listed.more |=
                            add_names(&mut listed.players, &partial.players, MAX_LISTED) || partial.more
                    }
                    None => joined.partial_names.push(partial.clone()),
                }
            }
        }
        joined
    }
}

/// Adds those that a list lacks, and says whether that would have made it longer than `most`.
fn add_names(list: &mut Vec<String>, names: &[String], most: usize) -> bool {
    let new = names.iter().filter(|name| !list.iter().any(|listed| plain_name(listed) == plain_name(name)));
    list.extend(new.take(most + 1).cloned().collect::<Vec<_>>());
    let is_cut = list.len() > most;
    list.truncate(most);
    is_cut
}

/// A name's words, each as a plain name.
struct Words(Vec<String>);

impl Words {
    fn of(name: &str) -> Self {
        let start: String = name.chars().take(MAX_CHARS).collect();
        Self(start.split([' ', ',']).map(plain_name).filter(|word| !word.is_empty()).collect())
    }

    /// How like another name this one is: as a whole, or word for word in any order.
    fn likeness(&self, other: &Self) -> f64 {
        let like = strsim::normalized_damerau_levenshtein;
        let whole = like(&self.0.concat(), &other.0.concat());
        // A team's name has the words of each of its players.
        if other.0.len() > self.0.len() + 2 {
            return whole;
        }
        let letters = |word: &String| word.chars().count() as f64;
        let best = |word: &String| other.0.iter().map(|theirs| like(word, theirs)).fold(0.0, f64::max);
        let alike: f64 = self.0.iter().map(|word| best(word) * letters(word)).sum();
        whole.max(alike / self.0.iter().map(letters).sum::<f64>().max(1.0))
    }
}
