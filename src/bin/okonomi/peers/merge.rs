//! Several stores' answers as one.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use super::ask::Answer;
use crate::json::{CommentLine, Lookup, MatchLine, MoveLine, ValueLine};

/// Has the keys of a [`Lookup`], and `peers`.
#[derive(Debug, Default, Serialize)]
pub struct Merged {
    #[serde(flatten)]
    pub sum: Counts,
    pub moves: Vec<MoveLine>,
    pub values: Vec<FromPeer<ValueLine>>,
    pub comments: Vec<FromPeer<CommentLine>>,
    pub more_comments: bool,
    pub matches: Vec<FromPeer<MatchLine>>,
    pub packed: String,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    pub peers: Vec<FromPeer<Share>>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pub games: u64,
    pub occurrences: u64,
    pub black_wins: u64,
    pub white_wins: u64,
}

#[derive(Debug, Serialize)]
pub struct FromPeer<T> {
    /// `None` for the local store.
    pub peer: Option<String>,
    #[serde(flatten)]
    pub item: T,
}

/// What one store added to the sum.
#[derive(Debug, Serialize)]
pub struct Share {
    #[serde(flatten)]
    pub counts: Option<Counts>,
    pub error: Option<String>,
}

impl Merged {
    pub fn of(answers: Vec<Answer>) -> Self {
        let mut merged = Self::default();
        for Answer { peer, found } in answers {
            let item = match found {
                Ok(found) => Share { counts: Some(merged.add(&peer, found)), error: None },
                Err(cause) => Share { counts: None, error: Some(cause) },
            };
            merged.peers.push(FromPeer { peer, item });
        }
        merged.moves.sort_by_key(|next| (Reverse(next.games), next.color, next.point));
        // Ids differ from store to store, so they are no part of what a comment says.
        let mut seen = HashSet::new();
        merged.comments.retain(|FromPeer { item, .. }| {
            seen.insert(serde_json::json!([item.body, item.source, item.symmetry, item.marks]).to_string())
        });
        merged
    }

    fn add(&mut self, peer: &Option<String>, found: Lookup) -> Counts {
        let Lookup { games, occurrences, black_wins, white_wins, .. } = found;
        let sum = &mut self.sum;
        add([
            (&mut sum.games, games),
            (&mut sum.occurrences, occurrences),
            (&mut sum.black_wins, black_wins),
            (&mut sum.white_wins, white_wins),
        ]);
        for next in found.moves {
            // Every store lists equal points under the same one of them.
            match self.moves.iter_mut().find(|known| (known.color, known.point) == (next.color, next.point)) {
                Some(known) => add([
                    (&mut known.games, next.games),
                    (&mut known.black_wins, next.black_wins),
                    (&mut known.white_wins, next.white_wins),
                ]),
                None => self.moves.push(next),
            }
        }
        self.values.extend(credit(peer, found.values));
        self.comments.extend(credit(peer, found.comments));
        self.matches.extend(credit(peer, found.matches));
        self.more_comments |= found.more_comments;
        self.packed = found.packed;
        self.next_offset = self.next_offset.into_iter().chain(found.next_offset).min();
        Counts { games, occurrences, black_wins, white_wins }
    }
}

fn add<const N: usize>(pairs: [(&mut u64, u64); N]) {
    pairs.into_iter().for_each(|(sum, count)| *sum = sum.saturating_add(count));
}

fn credit<T>(peer: &Option<String>, items: Vec<T>) -> impl Iterator<Item = FromPeer<T>> {
    items.into_iter().map(|item| FromPeer { peer: peer.clone(), item })
}
