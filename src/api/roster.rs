//! Telling which games several stores share.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::copies::{Line, Lines};
use crate::games::Prepared;
use crate::identity::Outline;
use crate::store::{GameId, Result, Store};

/// The most games in a roster.
pub const MAX_ROSTER: u64 = 2000;
/// The most bytes of outlines in a roster.
const MAX_BYTES: usize = 8 << 20;

/// A game of a roster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RosterLine {
    /// The ids of its records, the lead first.
    pub records: Vec<GameId>,
    /// Its main line, players, date and result, as the file format has them.
    #[serde(with = "hex")]
    pub outline: Vec<u8>,
}

/// The roster of an answer that has `count` games, if one of at `most` that many is asked for and it is not too long.
pub(super) fn roster_of(
    store: &Store,
    most: Option<u64>,
    count: u64,
    games: impl FnOnce() -> Result<Vec<GameId>>,
) -> Result<Option<Vec<RosterLine>>> {
    if most.is_none_or(|most| count > most.min(MAX_ROSTER)) {
        return Ok(None);
    }
    let mut roster = Vec::new();
    let mut bytes = 0;
    for id in games()? {
        let outline = Outline::of(store.live_game(id)?)?.0;
        bytes += outline.len();
        if bytes > MAX_BYTES {
            return Ok(None);
        }
        let copies = store.entry(id)?.copies;
        roster.push(RosterLine { records: [vec![id], copies].concat(), outline });
    }
    Ok(Some(roster))
}

/// For each roster, the games that an earlier one has too. `None` if one of them makes no sense.
pub(super) fn repeats(rosters: &[Vec<RosterLine>]) -> Option<Vec<Vec<&RosterLine>>> {
    let prepare = |line: &RosterLine| Outline(line.outline.clone()).game().map(|game| Prepared::new(&game));
    let games = rosters.iter().map(|roster| roster.iter().map(prepare).collect::<Option<Vec<_>>>());
    let games = games.collect::<Option<Vec<_>>>()?;
    let mut earlier = Lines::default();
    let mut all = Vec::new();
    for (roster, games) in rosters.iter().zip(&games) {
        // What one store holds as two games stays two, so each earlier game stands for only one of them.
        let mut taken = HashSet::new();
        let mut repeated = Vec::new();
        let mut new = Vec::new();
        for (entry, line) in roster.iter().zip(games.iter().map(Line::given)) {
            match earlier.find(&line, |at| !taken.contains(&at), |other| line.is_same_play(other)).ok()? {
                Some(at) => repeated.extend(taken.insert(at).then_some(entry)),
                None => new.push(line),
            }
        }
        new.into_iter().try_for_each(|line| earlier.push(line)).ok()?;
        all.push(repeated);
    }
    Some(all)
}
