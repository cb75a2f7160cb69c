//! Asking several stores one question, and counting each game once.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::thread;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::reply::MAX_EVALUATIONS;
use super::{MAX_ROSTER, Next, Reply, repeats};
use crate::analysis::Evaluation;
use crate::comments::FoundComment;
use crate::filter::Filter;
use crate::store::GameId;

/// The lists of a reply, whose items stay with their stores.
const LISTS: [&str; 4] = ["evaluations", "values", "comments", "matches"];

/// The reply of [`add_up`]. Its JSON has the fields of `sum`, the lists of all stores, `added_up` and `peers`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PeersReply<N> {
    /// The counts of all the stores, with nothing in its lists. There are none if it could not be told which games
    /// they share.
    pub sum: Option<Reply<N>>,
    /// The evaluations of all the stores, those with the most visits first. Of two [rivals](Evaluation::rivals), only the
    /// one with more visits is here and in its store's answer.
    pub evaluations: Vec<Evaluation>,
    /// Each store's address, which is `None` for the local one, and its answer.
    pub stores: Vec<(Option<String>, Answer<N>)>,
}

/// A store's share, or why it gave none.
pub type Answer<N> = Result<Share<N>, String>;

/// What one store has answered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Share<N> {
    /// Its whole answer, but for the comments that an earlier store has listed.
    pub own: Reply<N>,
    /// Its answer without the games that an earlier store has counted.
    pub rest: Reply<N>,
}

/// What [`add_up`] adds to the question.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sharing {
    /// More conditions, such as that the games which another store counts are left out.
    pub filter: Filter,
    /// Asks for a roster of the matching games, if they are at most this many.
    pub roster: Option<u64>,
}

/// Adds up the answers of stores, given their addresses. `ask` puts the question to the store with a number, and
/// is called for all of them side by side.
///
/// If several have games, each is then asked for its roster, and again without the games that an earlier one has.
pub fn add_up<N: Next>(
    addresses: Vec<Option<String>>,
    ask: impl Fn(usize, Sharing) -> Result<Reply<N>, String> + Sync,
) -> PeersReply<N> {
    let mut answers = ask_each((0..addresses.len()).map(|store| (store, Sharing::default())), &ask);
    // A name means the same players in all stores. One that has only namesakes then has no game.
    let yields = |ours: &Reply<N>| answers.iter().flatten().any(|theirs| ours.names.yield_to(&theirs.names));
    let again: Vec<_> =
        (0..answers.len()).filter(|&store| answers[store].as_ref().is_ok_and(yields)).collect();
    let exact = Sharing { filter: Filter::new().exact(true), roster: None };
    for (&store, answer) in
        again.iter().zip(ask_each(again.iter().map(|&store| (store, exact.clone())), &ask))
    {
        answers[store] = answer;
    }
    let ask = |store, sharing: Sharing| {
        ask(store, Sharing { filter: sharing.filter.exact(again.contains(&store)), ..sharing })
    };
    let shares = answers.into_iter().map(|answer| answer.map(|own| Share { rest: own.clone(), own }));
    let mut shares: Vec<_> = shares.collect();
    let repeated = leave_out_repeats(&mut shares, &ask);
    let mut sum: Option<Reply<N>> = None;
    let mut listed = HashSet::new();
    for (store, share) in shares.iter_mut().enumerate() {
        let Ok(share) = share else { continue };
        match &mut sum {
            Some(sum) => sum.add(&share.rest),
            None => {
                let counts = Reply::of_counts(share.rest.summary.clone(), share.rest.names.clone());
                sum = Some(Reply { orders: share.rest.orders.clone(), ..counts });
            }
        }
        // Ids differ from store to store, and so do the names of the files that one game came from.
        let mut sayings = Vec::new();
        share.own.comments.retain(|FoundComment { comment, .. }| {
            let words = json!([comment.body, comment.swapped, comment.marks]).to_string();
            let credited = json!([words, comment.source, comment.symmetry]).to_string();
            let is_in_repeat =
                comment.game.zip(repeated.as_ref()).is_some_and(|(id, all)| all.contains(&(store, id)));
            let is_new = !listed.contains(if is_in_repeat { &words } else { &credited });
            sayings.extend([words, credited]);
            is_new
        });
        listed.extend(sayings);
    }
    PeersReply {
        evaluations: keep_best_evaluations(&mut shares),
        sum: sum.filter(|_| repeated.is_some()),
        stores: addresses.into_iter().zip(shares).collect(),
    }
}

fn keep_best_evaluations<N>(shares: &mut [Answer<N>]) -> Vec<Evaluation> {
    let mut boards: Vec<_> =
        shares.iter_mut().flatten().filter_map(|share| share.own.board.as_mut()).collect();
    let mut all = Vec::new();
    for (store, board) in boards.iter_mut().enumerate() {
        all.extend(board.evaluations.drain(..).take(MAX_EVALUATIONS).map(|evaluation| (store, evaluation)));
    }
    all.sort_by_key(|(_, evaluation)| Reverse(evaluation.visits));
    let mut best: Vec<Evaluation> = Vec::new();
    for (store, evaluation) in all {
        if !best.iter().any(|better| better.rivals(&evaluation)) {
            boards[store].evaluations.push(evaluation.clone());
            best.push(evaluation);
        }
    }
    best
}

/// Gives each record, with its store, whose game an earlier store has. `None` if that cannot be told.
fn leave_out_repeats<N: Next>(
    shares: &mut [Answer<N>],
    ask: &(impl Fn(usize, Sharing) -> Result<Reply<N>, String> + Sync),
) -> Option<HashSet<(usize, GameId)>> {
    let games = |store: usize| shares[store].as_ref().map_or(0, |share| share.own.summary.games);
    let stores: Vec<_> = (0..shares.len()).filter(|&store| games(store) > 0).collect();
    if stores.len() < 2 {
        return Some(HashSet::new());
    }
    stores.iter().all(|&store| games(store) <= MAX_ROSTER).then_some(())?;
    let wish = Sharing { roster: Some(MAX_ROSTER), ..Sharing::default() };
    let rosters = ask_each(stores.iter().map(|&store| (store, wish.clone())), ask);
    let rosters = rosters.into_iter().map(|answer| answer.ok()?.roster).collect::<Option<Vec<_>>>()?;
    let mut repeated = HashSet::new();
    let mut again = Vec::new();
    for ((&store, roster), lines) in stores.iter().zip(&rosters).zip(repeats(&rosters)?) {
        (roster.len() as u64 == games(store)).then_some(())?;
        repeated.extend(lines.iter().flat_map(|line| &line.records).map(|&id| (store, id)));
        let filter = Filter::new().except(lines.iter().filter_map(|line| line.records.first().copied()));
        if !filter.keeps_all_games() {
            again.push((store, roster.len() - lines.len(), Sharing { filter, roster: None }));
        }
    }
    let answers = ask_each(again.iter().map(|(store, _, sharing)| (*store, sharing.clone())), ask);
    // A store that has changed meanwhile has another count.
    let rests = again.iter().zip(answers).map(|(&(store, games, _), rest)| {
        Some((store, rest.ok().filter(|rest| rest.summary.games == games as u64)?))
    });
    for (store, rest) in rests.collect::<Option<Vec<_>>>()? {
        shares[store].as_mut().ok()?.rest = rest;
    }
    Some(repeated)
}

fn ask_each<N: Next>(
    questions: impl Iterator<Item = (usize, Sharing)>,
    ask: &(impl Fn(usize, Sharing) -> Result<Reply<N>, String> + Sync),
) -> Vec<Result<Reply<N>, String>> {
    thread::scope(|scope| {
        let asking: Vec<_> =
            questions.map(|(store, sharing)| scope.spawn(move || ask(store, sharing))).collect();
        let unread = |_| Err("its reply could not be read".to_owned());
        asking.into_iter().map(|thread| thread.join().unwrap_or_else(unread)).collect()
    })
}

impl<N: Next> Serialize for PeersReply<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields =
            |reply: &Reply<N>| if let Value::Object(fields) = json!(reply) { fields } else { Map::new() };
        let mut all = self.sum.as_ref().map(fields).unwrap_or_default();
        let mut lists = LISTS.map(|_| None::<Vec<Value>>);
        let mut peers = Vec::new();
        let mut next_offsets = Vec::new();
        let mut more_comments = false;
        for (peer, share) in &self.stores {
            let mut entry = share.as_ref().map(|share| fields(&share.own)).unwrap_or_default();
            if let Ok(share) = share {
                let mut rest = fields(&share.rest);
                entry.extend(rest.remove_entry("matches"));
                entry.insert("shared".to_owned(), json!(share.own.summary.games - share.rest.summary.games));
                let offsets = [entry.remove("next_offset"), rest.remove("next_offset")];
                next_offsets.extend(offsets.into_iter().filter_map(|offset| offset?.as_u64()));
                more_comments |= entry.remove("more_comments") == Some(json!(true));
                all.extend(entry.remove_entry("packed"));
            }
            for (name, list) in LISTS.iter().zip(&mut lists) {
                let Some(Value::Array(mut items)) = entry.remove(*name) else { continue };
                items.iter_mut().for_each(|item| item["peer"] = json!(peer));
                list.get_or_insert_default().append(&mut items);
            }
            entry.insert("peer".to_owned(), json!(peer));
            entry.insert("error".to_owned(), json!(share.as_ref().err()));
            peers.push(entry);
        }
        lists[0]
            .iter_mut()
            .for_each(|list| list.sort_by_key(|evaluation| Reverse(evaluation["visits"].as_u64())));
        all.extend(LISTS.iter().zip(lists).filter_map(|(&name, list)| Some((name.to_owned(), json!(list?)))));
        all.extend(next_offsets.into_iter().min().map(|offset| ("next_offset".to_owned(), json!(offset))));
        all.insert("more_comments".to_owned(), json!(more_comments));
        all.insert("added_up".to_owned(), json!(self.sum.is_some()));
        all.insert("peers".to_owned(), json!(peers));
        all.serialize(serializer)
    }
}
