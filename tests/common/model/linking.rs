//! Linking, joining and splitting on a real store and on the model, side by side.
//!
//! Which of several like games a record goes to is the store's to judge. But no link may come undone, each new one
//! needs a reason, and two records that are plainly one game must not both be left alone.

use std::collections::BTreeSet;

use okonomi::copies::{Copies, DedupeReport};
use okonomi::{ErrorKind, Filter, GameId, Store};

use super::check::unless;
use super::contents::{Contents, Record};
use super::copies::is_same_play;
use super::questions::Conditions;
use super::run::Run;
use crate::common::Rng;

/// What an operation has let the store link.
#[derive(Default)]
pub struct Occasion {
    /// The records that were put to the rule.
    pub tried: BTreeSet<usize>,
    /// Whether they were compared only with each other, and not with all.
    pub among_themselves: bool,
    /// Whether the store has knowledge that the model lacks: of versions, of the links of records that come back, or
    /// of another store's links. It may then link any records, and have edited them since it chose their lead.
    pub is_open: bool,
}

fn numbers(game: &Copies) -> Vec<usize> {
    [game.lead].iter().chain(&game.copies).map(|id| id.0 as usize).collect()
}

impl Contents {
    fn are_like(&self, a: usize, b: usize) -> bool {
        let [ours, theirs] = [a, b].map(|id| &self.games[id]);
        is_same_play((&ours.record, ours.info()), (&theirs.record, theirs.info()))
    }

    fn may_be_apart(&self, a: usize, b: usize) -> bool {
        let [ours, theirs] = [a, b].map(|id| &self.games[id].link);
        ours.is_heir || theirs.is_heir || !ours.splits.is_disjoint(&theirs.splits)
    }

    /// Holds the games that have gained records, each with its lead first, to the occasion.
    fn check_links(&self, games: &[Vec<usize>], occasion: &Occasion) {
        let has_reason = |a: usize, b: usize| {
            let were_tried = [a, b].map(|id| occasion.tried.contains(&id));
            self.lead_of(a) == self.lead_of(b) || (were_tried.contains(&true) && self.are_like(a, b))
        };
        for records in games {
            let mut reached = vec![records[0]];
            while let Some(&next) = records
                .iter()
                .find(|id| !reached.contains(id) && reached.iter().any(|&a| has_reason(a, **id)))
            {
                reached.push(next);
            }
            assert_eq!(reached.len(), records.len(), "{records:?} have no reason to be one game");
            assert!(records[0] == self.best_lead(records), "the lead of {records:?}");
            let leads = BTreeSet::from_iter(records.iter().map(|&id| self.lead_of(id)));
            let parts = leads.iter().flat_map(|&lead| self.records_of(lead));
            assert_eq!(
                BTreeSet::from_iter(parts),
                records.iter().copied().collect(),
                "a link has come undone"
            );
            let splits: Vec<_> = leads.iter().flat_map(|&lead| &self.games[lead].link.splits).collect();
            assert!(BTreeSet::from_iter(&splits).len() == splits.len(), "{records:?} were split");
            let were_kept_apart = leads.iter().filter(|lead| !occasion.tried.contains(lead)).count() > 1;
            assert!(!were_kept_apart, "{records:?} were different games");
        }

        let is_alone =
            |id: usize| self.records_of(id).len() == 1 && !games.iter().flatten().any(|&it| it == id);
        let alone: Vec<usize> = self.live().map(|(id, _)| id).filter(|&id| is_alone(id)).collect();
        for &a in alone.iter().filter(|id| occasion.tried.contains(id)) {
            let others = alone
                .iter()
                .filter(|&&b| b != a && (!occasion.among_themselves || occasion.tried.contains(&b)));
            for &b in others.filter(|&&b| !self.may_be_apart(a, b)) {
                assert!(!self.is_plainly(&self.games[a].record, b), "{a} and {b} are one game");
            }
        }
    }

    /// Whether a record is of a lead's game in a way that the search for copies cannot miss.
    fn is_plainly(&self, record: &Record, lead: usize) -> bool {
        let other = &self.games[lead];
        is_same_play((record, &record.info), (&other.record, other.info()))
            && (record.game == other.record.game
                || (record.play().len() <= other.record.play().len() && record.meets(&other.record)))
    }

    /// Takes the links that a store has gained, and gives how many of the tried records add no game.
    pub fn follow_links(&mut self, store: &Store, occasion: &Occasion) -> u64 {
        self.settle();
        let all = store.duplicates(&Filter::new()).unwrap().into_iter();
        let mut games: Vec<Vec<usize>> =
            all.map(|ids| ids.iter().map(|id| id.0 as usize).collect()).collect();
        games.retain(|records| *records != self.records_of(records[0]));
        if occasion.is_open {
            return self.take_links(store, occasion);
        }
        self.check_links(&games, occasion);
        let mut copies = 0;
        for records in games {
            copies += records.iter().filter(|id| occasion.tried.contains(id)).count().min(records.len() - 1);
            self.link(records.clone(), records[0]);
        }
        assert_eq!(store.duplicates(&Filter::new()).unwrap(), self.duplicates(&Conditions::default()));
        copies as u64
    }

    /// Takes the links as a store has them. None may have come undone, unless some record has been split.
    fn take_links(&mut self, store: &Store, occasion: &Occasion) -> u64 {
        let live: Vec<_> = self.live().map(|(id, _)| (id, store.entry(GameId(id as u64)).unwrap())).collect();
        let lead =
            |id: usize| store.entry(GameId(id as u64)).unwrap().copy_of.map_or(id, |lead| lead.0 as usize);
        for &(id, _) in &live {
            assert!(
                self.games[id].link.is_heir || lead(id) == lead(self.lead_of(id)),
                "a link has come undone"
            );
        }
        let mut copies = 0;
        for (id, entry) in live.into_iter().filter(|(_, entry)| entry.copy_of.is_none()) {
            let records: Vec<_> =
                [id].into_iter().chain(entry.copies.iter().map(|id| id.0 as usize)).collect();
            copies += records.iter().filter(|id| occasion.tried.contains(id)).count().min(records.len() - 1);
            if records != self.records_of(id) {
                self.link(records, id);
            }
        }
        self.check_links(&[], occasion);
        copies as u64
    }

    pub fn has_splits(&self) -> bool {
        self.games.iter().any(|entry| entry.link.is_heir || !entry.link.splits.is_empty())
    }

    /// Holds what a dedupe has done, or would do, to the games as they were before.
    pub fn check_dedupe(&self, report: &DedupeReport, conditions: &Conditions) {
        let conditions = Conditions { records: false, ..conditions.clone() };
        let tried: BTreeSet<usize> = self.kept(&conditions).map(|(id, _)| id).collect();
        let games: Vec<_> = report.groups.iter().map(numbers).collect();
        let leads = |records: &Vec<usize>| BTreeSet::from_iter(records.iter().map(|&id| self.lead_of(id)));
        assert!(games.iter().all(|records| leads(records).is_subset(&tried)), "{games:?}");
        assert_eq!(report.linked, games.iter().map(|records| leads(records).len() as u64 - 1).sum::<u64>());

        let untouched = tried.iter().filter(|id| !games.iter().flatten().any(|it| it == *id));
        let mut disputed: Vec<_> = untouched.map(|&id| self.records_of(id)).chain(games.clone()).collect();
        disputed.retain(|records| self.dispute_the_winner(records));
        disputed.sort();
        assert_eq!(report.disputed.iter().map(numbers).collect::<Vec<_>>(), disputed);
        self.check_links(&games, &Occasion { tried, among_themselves: true, ..Occasion::default() });
    }

    /// Holds the games that a review takes for a record's own to the rule.
    pub fn check_games_with(&self, record: &std::rc::Rc<Record>, found: &[GameId]) {
        let everything = Conditions::default();
        for (lead, entry) in self.kept(&everything) {
            let is_stored = self.records_of(lead).iter().any(|&id| self.games[id].is_or_was(record));
            if found.contains(&GameId(lead as u64)) {
                assert!(is_stored || is_same_play((record, &record.info), (&entry.record, entry.info())));
            } else if !entry.link.is_heir && entry.link.splits.is_empty() {
                assert!(!is_stored && !self.is_plainly(record, lead), "game {lead} is the reviewed one");
            }
        }
        assert!(found.iter().all(|id| self.lead_of(id.0 as usize) == id.0 as usize));
    }

    fn add_split(&mut self, id: usize, split: u64) {
        for record in self.records_of(id) {
            self.games[record].link.splits.insert(split);
        }
    }
}

impl Run {
    pub(super) fn dedupe(&mut self, rng: &mut Rng) {
        let conditions =
            rng.maybe(3, |rng| Conditions::random(rng, &self.setting.shape.sizes)).unwrap_or_default();
        let report = self.writer().dedupe(&conditions.filter()).unwrap();
        let contents = &mut self.working.0;
        contents.check_dedupe(&report, &conditions);
        report.groups.iter().map(numbers).for_each(|records| contents.link(records.clone(), records[0]));
        self.reached.deduped += report.linked;
    }

    /// Joins any two records, which makes games whose copies have much of their own.
    pub(super) fn join(&mut self, rng: &mut Rng) {
        let contents = &self.working.0;
        let ids = [(); 2].map(|()| rng.below(contents.games.len() + 1));
        let joined = self.writer().join(&ids.map(|id| GameId(id as u64)));
        let refusal = ids.iter().find_map(|&id| contents.game_error(id));
        let size = |id: usize| contents.games[id].record.game.size();
        if refusal.is_none() && size(ids[0]) != size(ids[1]) {
            return assert_eq!(joined.unwrap_err().kind(), ErrorKind::Invalid);
        }
        let Some(lead) = unless(joined, refusal) else { return };
        let contents = &mut self.working.0;
        if contents.lead_of(ids[0]) != contents.lead_of(ids[1]) {
            let records = ids.map(|id| contents.records_of(id)).concat();
            contents.link(records.clone(), contents.best_lead(&records));
        }
        assert_eq!(lead.0 as usize, contents.lead_of(ids[0]));
    }

    /// Most often splits a record that is linked.
    pub(super) fn split(&mut self, rng: &mut Rng) {
        let contents = &self.working.0;
        let linked: Vec<usize> =
            contents.live().map(|(id, _)| id).filter(|&id| contents.records_of(id).len() > 1).collect();
        let id = if linked.is_empty() || rng.one_in(4) {
            rng.below(contents.games.len() + 1)
        } else {
            rng.pick(&linked)
        };
        let Some(left) = unless(self.writer().split(GameId(id as u64)), contents.game_error(id)) else {
            return;
        };
        let before = contents.clone();
        let contents = &mut self.working.0;
        let mut rest = contents.records_of(id);
        rest.retain(|&other| other != id);
        if !left.is_empty() {
            contents.link(vec![id], id);
        }
        if let Some(&other) = rest.first() {
            contents.link(rest.clone(), contents.best_lead(&rest));
            assert!(left.contains(&GameId(contents.lead_of(other) as u64)));
            self.reached.splits += 1;
        }
        for lead in left.iter().map(|lead| lead.0 as usize) {
            let records = before.records_of(lead);
            assert!(rest.contains(&lead) || records.iter().any(|&other| before.are_like(id, other)));
            contents.link(contents.records_of(lead), contents.lead_of(lead));
            let split = rng.next_u64();
            [id, lead].into_iter().for_each(|id| contents.add_split(id, split));
        }
    }
}
