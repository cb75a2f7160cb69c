//! Suggesting players for a name that matches nobody.

use serde::{Deserialize, Serialize};

use super::Filters;
use crate::{Filter, Player, Result, Store, plain_name};

/// The most names that are suggested for one.
const MAX_NEAR: usize = 5;
/// The least likeness, from 0 to 1, of a name that is suggested.
const NEAR: f64 = 0.6;
/// A name that is less alike than the best by more than this would only distract.
const SPREAD: f64 = 0.1;
/// Names are compared by their first characters.
const MAX_CHARS: usize = 64;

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
    pub(super) fn new(store: &Store, name: &str) -> Result<Self> {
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

/// The players' names in these filters that no game of the store has, each with those that are near it.
///
/// `found` is how much a query with the filters found. Unless that is 0, every name is known.
pub fn unknown_names(store: &Store, filters: &Filters, found: u64) -> Result<Vec<UnknownName>> {
    let mut unknown: Vec<UnknownName> = Vec::new();
    if found > 0 {
        return Ok(unknown);
    }
    for name in [&filters.player, &filters.black, &filters.white, &filters.opponent].into_iter().flatten() {
        let is_listed = unknown.iter().any(|listed| listed.name == *name);
        if !is_listed
            && store.games(&Filter::new().player(name).exact(filters.exact)).next().transpose()?.is_none()
        {
            unknown.push(UnknownName::new(store, name)?);
        }
    }
    Ok(unknown)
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
