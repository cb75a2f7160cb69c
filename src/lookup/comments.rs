//! What was said about the position of a lookup.

use super::{Matches, Sought};
use crate::comments::{AddedFilter, Comment, recorded};
use crate::copies::Repeats;
use crate::engine::flatten_result;
use crate::filter::{Scope, SegmentFilter};
use crate::store::Result;

impl Matches<'_> {
    /// The comments on the matching nodes and on the position itself: those added to the store first, oldest
    /// first, then those from the games' records in order of node. Those that were written for exchanged colours
    /// follow, in the same order. What several records of one game say alike comes once.
    ///
    /// They have their own index, so the first ones cost the same however often the position occurs.
    pub fn comments(&self) -> impl Iterator<Item = Result<Comment>> {
        let swapped =
            self.swapped.iter().filter(|_| !self.is_own_swap).flat_map(|swapped| self.comments_on(swapped));
        let swapped = swapped.map(|comment| Ok(Comment { swapped: true, ..comment? }));
        self.comments_on(&self.sought).chain(swapped)
    }

    fn comments_on<'m>(&'m self, sought: &'m Sought) -> impl Iterator<Item = Result<Comment>> {
        let store = self.store;
        let key = sought.target().key();

        let mut filter = AddedFilter::new(&self.query.filter);
        let kept = store.added_with_key(key).filter_map(move |placed| {
            let comment = || {
                let (_, added) = placed?;
                let Some(symmetry) = sought.symmetry_from(&added.board, &self.query) else { return Ok(None) };
                Ok((self.query.takes(added.tag) && filter.keeps(store, &added)?)
                    .then(|| Comment::of_added(&added, symmetry)))
            };
            comment().transpose()
        });
        let segments = 0..if self.query.takes("") { store.segments().len() } else { 0 };
        let segments = segments.filter(|&number| store.segments()[number].meta.games > 0);
        let recorded =
            segments.flat_map(move |number| flatten_result(self.recorded_comments(sought, number)));
        let mut repeats = Repeats::new(store, &self.query.filter);
        kept.chain(
            recorded.filter_map(move |comment| comment.and_then(|it| repeats.first(it, 0)).transpose()),
        )
    }

    fn recorded_comments<'m>(
        &'m self,
        sought: &'m Sought,
        number: usize,
    ) -> Result<impl Iterator<Item = Result<Comment>>> {
        let key = sought.target().key();
        let segment = &self.store.segments()[number];
        let filter = &self.query.filter;
        let mut segment_filter = SegmentFilter::new(self.store, number, filter, Scope::Records)?;
        let gained = &segment_filter.amended.amendments.newly_commented;
        let gained = gained[gained.partition_point(|&(its_key, _)| its_key < key)..].iter();
        let mut gained =
            gained.take_while(move |&&(its_key, _)| its_key == key).map(|&(_, node)| node).peekable();
        let indexed = segment.commented.nominees(&segment.file, key);
        let mut indexed =
            indexed.map(|payload| segment.indexed_node(&segment.commented, payload?)).peekable();
        // Both lists are in order of node.
        let nominees = std::iter::from_fn(move || match indexed.peek() {
            Some(&Ok(next)) => gained.next_if(|&node| node < next).map(Ok).or_else(|| indexed.next()),
            Some(Err(_)) => indexed.next(),
            None => gained.next().map(Ok),
        });
        let mut comment = move |node: u32| {
            let Some(game) = segment_filter.kept(segment.game_of(node)?)? else { return Ok(None) };
            if filter.main_line && !game.row.main_line().contains(&node) {
                return Ok(None);
            }
            sought
                .symmetry_from(&segment.board(node)?, &self.query)
                .map_or(Ok(None), |symmetry| recorded(game, node, symmetry))
        };
        Ok(nominees.filter_map(move |node| node.map_err(Into::into).and_then(&mut comment).transpose()))
    }
}
