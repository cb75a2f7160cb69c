//! Choosing a game's lead, and the best of its records' facts.

use std::cmp::Reverse;

use super::{Line, is_nobody, is_within, known};
use crate::edits::EditLog;
use crate::games::{GameEntry, StoredGame};
use crate::go::{GameInfo, Outcome, fold};
use crate::store::{GameId, Result, Stamp, Store};

/// A record that is at most this many moves shorter than the longest has the whole game, but for neutral points.
const SLACK: u32 = 10;

/// A record, with what it says itself.
pub(super) struct Witness<'a> {
    pub record: StoredGame<'a>,
    pub info: GameInfo,
    log: Option<EditLog>,
    moves: u32,
    comments: usize,
    arrival: Stamp,
    print: u64,
}

impl Store {
    /// The facts in a record's own text. Those in a lead's row are its game's.
    pub(crate) fn own_info(&self, record: StoredGame<'_>) -> Result<GameInfo> {
        match self.part_of(record.id())? {
            Some(part) if !part.is_copy() => Ok(record.decode_without_data(true)?.info()),
            _ => Ok(GameEntry::of(record)?.info),
        }
    }

    pub(super) fn witnesses(&self, ids: impl IntoIterator<Item = GameId>) -> Result<Vec<Witness<'_>>> {
        let witness = |id: GameId| {
            let record = self.live_game(id)?;
            let moves = Line::stored(record)?.moves;
            let later_comments = record.tree()?.commented_nodes().filter(|&node| node > 0).count();
            let comments = later_comments + usize::from(record.has_comment(record.root())?);
            let print = record.print()?;
            let arrival = self.fates()?.arrival(print);
            Ok(Witness {
                record,
                info: self.own_info(record)?,
                log: record.log()?,
                moves,
                comments,
                arrival,
                print,
            })
        };
        ids.into_iter().map(witness).collect()
    }

    /// The records of one game in the order of their row: the lead, and then the copies by id.
    pub(super) fn ranked(&self, ids: impl IntoIterator<Item = GameId>) -> Result<Vec<Witness<'_>>> {
        let mut records = self.witnesses(ids)?;
        // Of records that are as good and say the same, the one that came first goes on leading.
        let order = by_merit(&records);
        let equals = order.iter().filter(|it| (it.merit(), &it.info) == (order[0].merit(), &order[0].info));
        let lead = equals.map(|witness| witness.record.id()).min();
        records.sort_by_key(|witness| (Some(witness.record.id()) != lead, witness.record.id()));
        Ok(records)
    }
}

impl Witness<'_> {
    fn merit(&self) -> (usize, Stamp, u32, usize, usize) {
        let info = &self.info;
        let facts = [
            known(&info.black).is_some(),
            known(&info.white).is_some(),
            info.event.is_some(),
            info.black_rank.is_some(),
            info.white_rank.is_some(),
            info.date.is_some(),
            info.date.is_some_and(|date| date.day().is_some()),
            info.outcome.is_some(),
            info.komi.is_some(),
        ];
        let facts = facts.into_iter().filter(|&is_known| is_known).count();
        (facts, self.arrival, self.moves, self.record.row.nodes().len(), self.comments)
    }

    /// When it last had a property edited.
    fn edited(&self, property: &str) -> Option<Stamp> {
        Some(self.log.as_ref()?.properties.get(property)?.history.newest())
    }

    fn has_edited(&self, property: &str) -> bool {
        self.edited(property).is_some()
    }
}

/// The best first. Ids decide only between records that were identical, so every store has the same order.
fn by_merit<'a, 'b>(records: &'b [Witness<'a>]) -> Vec<&'b Witness<'a>> {
    let longest = records.iter().map(|witness| witness.moves).max().unwrap_or(0);
    let mut order = Vec::from_iter(records);
    order.sort_by_cached_key(|witness| {
        Reverse((
            witness.moves + SLACK >= longest,
            witness.merit(),
            witness.print,
            Reverse(witness.record.id()),
        ))
    });
    order
}

/// The facts of a game, given its records with the lead first.
pub(super) fn best_facts(records: &[Witness<'_>]) -> GameInfo {
    let annotator = records[0].info.annotator.clone();
    let records = &by_merit(records)[..];
    let names_somebody = |old: &String, new: &String| is_nobody(old) && !is_nobody(new);
    GameInfo {
        black: best(records, "PB", |info| &info.black, names_somebody),
        white: best(records, "PW", |info| &info.white, names_somebody),
        event: best(
            records,
            "EV",
            |info| &info.event,
            |old, new| new.len() > old.len() && fold(new).contains(&fold(old)),
        ),
        annotator,
        black_rank: best(records, "BR", |info| &info.black_rank, |_, _| false),
        white_rank: best(records, "WR", |info| &info.white_rank, |_, _| false),
        date: best(records, "DT", |info| &info.date, |&old, &new| is_within(new, old)),
        outcome: best(records, "RE", |info| &info.outcome, says_more),
        komi: best(records, "KM", |info| &info.komi, |_, _| false),
        handicap: best(records, "HA", |info| &info.handicap, |_, _| false),
    }
}

/// Whether some copies have a player's name that their game has not, and no edit of theirs has overruled that.
pub(super) fn have_other_players(records: &[Witness<'_>], facts: &GameInfo) -> bool {
    let is_other = |name: &Option<String>, fact: &Option<String>| name.is_some() && name != fact;
    records.iter().any(|it| is_other(&it.info.black, &facts.black) || is_other(&it.info.white, &facts.white))
        && !records.iter().any(|witness| witness.has_edited("PB") || witness.has_edited("PW"))
}

/// Whether the records name different winners, and no edit has settled it.
pub(super) fn dispute_the_winner(records: &[Witness<'_>]) -> bool {
    let mut winners = records.iter().filter_map(|witness| Some(witness.info.outcome?.winner));
    let first = winners.next();
    winners.any(|winner| Some(winner) != first) && !records.iter().any(|witness| witness.has_edited("RE"))
}

/// One fact, which this property holds: as the newest edit has it, or else the first that is known, unless a later one
/// `refines` it.
fn best<T: Clone>(
    records: &[&Witness<'_>],
    property: &str,
    fact: impl Fn(&GameInfo) -> &Option<T>,
    refines: impl Fn(&T, &T) -> bool,
) -> Option<T> {
    let editors = records.iter().filter(|witness| witness.has_edited(property));
    if let Some(edited) = editors.max_by_key(|witness| witness.edited(property)) {
        return fact(&edited.info).clone();
    }
    let known = records.iter().filter_map(|witness| fact(&witness.info).as_ref());
    known.reduce(|old, new| if refines(old, new) { new } else { old }).cloned()
}

/// Whether a result is an older one with its reason or its margin.
fn says_more(old: &Outcome, new: &Outcome) -> bool {
    new.winner == old.winner
        && old.margin.is_none()
        && old.reason.is_none_or(|reason| new.reason == Some(reason))
}
