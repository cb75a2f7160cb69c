//! Holding a store to its model after a commit.

use super::answers::Lookup;
use super::contents::Contents;
use super::counts::Match;
use super::questions::{Conditions, Question};
use super::run::Run;
use crate::common::{Layout, NaiveBoard, Rng};

/// A position with this many occurrences in a segment has a stored summary.
const BUSY: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Check {
    Verify,
    Records,
    Finds,
    Players,
    Searches,
    Trees,
    Review,
    Lookups,
}

impl Check {
    const ALL: [Self; 8] = [
        Self::Verify,
        Self::Records,
        Self::Finds,
        Self::Players,
        Self::Searches,
        Self::Trees,
        Self::Review,
        Self::Lookups,
    ];
}

impl Run {
    pub(super) fn check(&mut self, rng: &mut Rng) {
        let only = self.setting.spot_checks.then(|| rng.pick(&Check::ALL));
        let is_due = |check| only.is_none_or(|only| only == check);
        let (contents, layout) = &self.committed;
        let store = &self.store;
        let sizes = &self.setting.shape.sizes;
        assert_eq!(Layout::of(&store.info()), *layout);
        self.reached.layouts.push(*layout);
        if is_due(Check::Verify) {
            let report = store.verify().unwrap();
            assert!(report.is_sound(), "{report:?}");
        }
        if is_due(Check::Records) {
            contents.check_records(store, rng, sizes);
        }
        let mut boards = vec![NaiveBoard::new(sizes[0])];
        boards.extend((0..if only.is_some() { 1 } else { 20 }).map(|_| contents.random_board(rng, sizes)));
        if is_due(Check::Finds) {
            contents.check_finds(store, &boards);
        }
        if is_due(Check::Players) {
            contents.check_players(store, rng, sizes);
        }
        if is_due(Check::Searches) {
            for board in boards.iter().take(3) {
                let conditions = rng.maybe(2, |rng| Conditions::random(rng, sizes)).unwrap_or_default();
                self.reached.pattern_comments += contents.check_search(store, board, &conditions, rng);
            }
        }
        if is_due(Check::Trees) {
            let board = &boards[rng.below(2)];
            for in_corner in [false, true] {
                self.reached.tree_nodes[usize::from(in_corner)] +=
                    contents.check_tree(store, board, in_corner, rng);
            }
        }
        if is_due(Check::Review) {
            contents.check_review(store, &self.random_record(rng), rng);
        }
        if is_due(Check::Lookups) {
            boards.iter().for_each(|board| self.check_lookups(board, rng));
        }
    }

    fn check_lookups(&mut self, board: &NaiveBoard, rng: &mut Rng) {
        let contents = &self.committed.0;
        let plain = Question::default();
        contents.check_lookup(&self.store, board, &plain);
        for _ in 0..2 {
            contents.check_lookup(&self.store, board, &Question::random(rng, &self.setting.shape.sizes));
        }

        let Some((_, base)) = &self.base else { return };
        let in_base = Lookup::new(base, board, &plain).matches;
        let removed = base.live().filter(|(id, _)| contents.games[*id].removed).count();
        // With more removals than this, a lookup walks the occurrences.
        if in_base.len() >= BUSY && removed <= in_base.len() / 8 {
            self.reached.summaries += 1;
            let is_spread = |found: &Match| found.game != found.lead;
            self.reached.copies_under_summaries +=
                usize::from(Lookup::new(contents, board, &plain).matches.iter().any(is_spread));
            let has_removed = in_base.iter().any(|found| contents.games[found.game].removed);
            self.reached.removals_under_summaries += usize::from(has_removed);
            let outcome = |contents: &Contents, game: usize| contents.games[game].record.info.outcome;
            let has_edited = in_base.iter().any(|it| outcome(base, it.game) != outcome(contents, it.game));
            self.reached.edits_under_summaries += usize::from(has_edited);
        }
    }
}
