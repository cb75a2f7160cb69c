//! What was said at the hits of a pattern, and just after them.

use std::collections::HashSet;

use super::{Job, PatternMatches, Worker, raw_hits};
use crate::comments::{Comment, FoundComment, Said, Spoken, recorded};
use crate::copies::Repeats;
use crate::engine::flatten_result;
use crate::filter::Scope;
use crate::games::{MoveNumbers, StoredGame};
use crate::lookup::Hit;
use crate::store::{CommentId, NodeId, Result};

/// A comment that has yet to be read.
struct Mention<'a> {
    game: StoredGame<'a>,
    node: u32,
    /// `None` for the one in the node's record.
    id: Option<CommentId>,
    hit: Hit,
    move_number: u32,
}

/// What has been listed so far.
#[derive(Default)]
struct Listed {
    nodes: HashSet<NodeId>,
    positions: HashSet<usize>,
}

impl<'a> PatternMatches<'a> {
    /// The text comments on the hits' nodes and on the nodes that follow those at once, in the order of the hits' ids.
    /// A comment on the position of such a node counts too. Each comes once. Its marks are turned so that the pattern lies as it
    /// was drawn.
    ///
    /// Only games with comments are searched. A snapshot's first call draws up a list of those.
    ///
    /// ```
    /// use okonomi::{PatternQuery, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let store = Store::open(&folder)?;
    /// let found = store.search(&"X".parse()?, &PatternQuery::new())?;
    /// assert_eq!(found.comments().next().unwrap()?.comment.body.text(), Some("The star point."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn comments(&self) -> impl Iterator<Item = Result<FoundComment>> {
        flatten_result(self.store.spoken().map(|spoken| {
            let mut worker = Worker::new(self, Scope::Records);
            let mut listed = Listed::default();
            let mentions = self.jobs.iter().flat_map(move |job| {
                let mentions = self.mentions(&mut worker, job, spoken, &mut listed);
                flatten_result(mentions.map(|mentions| mentions.into_iter().map(Ok)))
            });
            let mut repeats = Repeats::new(self.store, &self.query.filter);
            mentions.filter_map(move |mention| mention.and_then(|it| self.read(it, &mut repeats)).transpose())
        }))
    }

    fn mentions(
        &self,
        worker: &mut Worker<'_>,
        job: &Job,
        spoken: &Spoken,
        listed: &mut Listed,
    ) -> Result<Vec<Mention<'a>>> {
        let games = &spoken.games[job.segment];
        let games = &games[games.partition_point(|&game| game < job.range().start)..];
        let games = &games[..games.partition_point(|&game| game < job.range().end)];
        let mut mentions = Vec::new();
        if games.is_empty() {
            return Ok(mentions);
        }
        listed.nodes.clear();
        let segment = &*self.store.segments()[job.segment];
        let amended = self.store.amended(job.segment)?;
        let mut move_numbers = MoveNumbers::default();
        for (number, hit) in raw_hits(&worker.scan(job, Some(games))?)? {
            let Some(game) = amended.current(segment.game(number)?)? else { continue };
            let hit = self.hit(game, hit, &mut move_numbers)?;
            for node in self.at_and_after(game, game.node_number(hit.node)?)? {
                let id = segment.node_id(node);
                if spoken.about(id).next().is_none() || !listed.nodes.insert(id) {
                    continue;
                }
                let move_number = move_numbers.of(game, node)?;
                let mut mention = |id| mentions.push(Mention { game, node, id, hit, move_number });
                for said in spoken.about(id) {
                    match said {
                        Said::InRecord => mention(None),
                        Said::Added(id) => mention(Some(id)),
                        Said::OnPosition(place) if listed.positions.insert(place) => {
                            spoken.positions[place].iter().for_each(|&id| mention(Some(id)));
                        }
                        Said::OnPosition(_) => {}
                    }
                }
            }
        }
        Ok(mentions)
    }

    /// A node and its children, as far as the filter keeps them.
    fn at_and_after(&self, game: StoredGame<'_>, node: u32) -> Result<Vec<u32>> {
        let mut nodes = vec![node];
        nodes.extend(game.first_child(node)?);
        if !self.query.filter.main_line && game.segment.move_record(node)?.branches() {
            nodes.extend(game.later_children(node)?);
        }
        Ok(nodes)
    }

    /// `None` if an edit has taken the comment off, or another record of the game has said the same.
    fn read(&self, mention: Mention<'_>, repeats: &mut Repeats<'_>) -> Result<Option<FoundComment>> {
        let Mention { game, node, id, hit, move_number } = mention;
        let comment = match id {
            None => match recorded(game, node, hit.symmetry)? {
                Some(comment) => repeats.first(comment, move_number)?,
                None => None,
            },
            Some(id) => {
                let added = self.store.live_comment(id)?;
                let to_node = added.board.symmetry_to(&game.segment.board(node)?).unwrap_or_default();
                Some(Comment::of_added(&added, to_node.then(hit.symmetry)))
            }
        };
        let comment = comment.map(|comment| Comment { swapped: hit.swapped, ..comment });
        Ok(comment.map(|comment| FoundComment {
            hit: Some(hit.node),
            ..FoundComment::new(comment, Some(move_number))
        }))
    }
}
