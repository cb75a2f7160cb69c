//! Keeping one record of each played game.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::state::State;
use super::{Heir, Writer};
use crate::go::{Board, comment_of};
use crate::store::records::{AddedComment, Borrowed, FileRecord, History, Place};
use crate::store::segment::StoredGame;
use crate::store::{CommentId, Copies, Filter, GameId, Result, Store};

/// What [`Writer::dedupe`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DedupeReport {
    /// The played games that had several records. The fullest of each has stayed, and the others are removed.
    pub groups: Vec<Copies>,
    /// The comments of removed records that are now on the nodes of the fullest.
    pub comments_on_nodes: u64,
    /// Those that are now on their positions, since the fullest has no such node.
    pub comments_on_positions: u64,
}

impl Writer {
    /// Removes all but the fullest record of each played game, among those that a filter keeps. [`Store::copies`]
    /// says which records those are, and changes nothing.
    ///
    /// The comments of a removed record, its own and added ones, become added comments of the fullest, unless that
    /// says the same there. Its edits are made to the fullest too. Its variations, marks and other properties go.
    /// An import does not bring it back from a file that is unchanged.
    ///
    /// ```
    /// use okonomi::{Color, Filter, Game, Move, NodeIndex, Options, Size, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// // Only games of 20 moves or more are told to be copies.
    /// let mut game = Game::new(Size::STANDARD);
    /// let mut node = NodeIndex::ROOT;
    /// for (point, color) in Size::STANDARD.points().take(30).zip([Color::Black, Color::White].into_iter().cycle()) {
    ///     node = game.add_move(node, Move::new(color, point))?;
    /// }
    /// let writer = Writer::open(&folder, Options::new())?;
    /// writer.add(&game)?;
    /// game.add_property(node, "C", "Black resigns.")?;
    /// let fuller = writer.add(&game)?;
    /// writer.commit()?;
    /// assert_eq!(writer.dedupe(&Filter::new())?.groups[0].fullest, fuller);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dedupe(&self, filter: &Filter) -> Result<DedupeReport> {
        self.change(|state| {
            state.finish_segment()?;
            let before = state.view.clone();
            let groups = before.copies(filter)?;
            let mut report = DedupeReport::default();
            for group in &groups {
                state.fold_into_fullest(&before, group, &mut report)?;
            }
            state.lend_fullest_to_files(&before, &groups)?;
            Ok(DedupeReport { groups, ..report })
        })
    }
}

/// The record that stays, and what has been said on it.
struct Fullest {
    heir: Heir,
    /// Each text with the key of its board.
    said: HashSet<(u64, String)>,
    /// The added comments alone, for which another source makes another comment.
    added: HashSet<Saying>,
}

/// The key of a comment's board, its tag, its source and its body.
type Saying = (u64, String, String, Vec<u8>);

fn saying(added: &AddedComment<'_>) -> Saying {
    (added.board.key(), added.tag.to_owned(), added.source.to_owned(), added.body.to_vec())
}

impl Fullest {
    fn new(store: &Store, id: GameId) -> Result<Self> {
        let mut said = HashSet::new();
        for comment in store.comments(id)? {
            if let Some((node, text)) = comment.node.zip(comment.body.text()) {
                said.insert((store.board(node)?.key(), text.trim().to_owned()));
            }
        }
        Ok(Self {
            heir: Heir::new(store, id)?,
            said,
            added: store.added_to(id)?.iter().map(saying).collect(),
        })
    }

    /// Where a comment goes that was written for a board, this many nodes after its game's root.
    fn place_for(&self, board: &Board, offset: u32, report: &mut DedupeReport) -> Place {
        let place = self.heir.nodes_with(board, offset).next().map(|(place, _)| place);
        let count =
            if place.is_some() { &mut report.comments_on_nodes } else { &mut report.comments_on_positions };
        *count += 1;
        place
    }
}

impl State {
    fn fold_into_fullest(&mut self, before: &Store, group: &Copies, report: &mut DedupeReport) -> Result<()> {
        let mut fullest = Fullest::new(before, group.fullest)?;
        for &id in &group.others {
            let game = before.live_game(id)?;
            let mut comments = before.added_to(id)?;
            comments.retain(|added| !fullest.added.contains(&saying(added)));
            fullest.added.extend(comments.iter().map(saying));
            for added in comments {
                let offset = added.place.map_or(Ok(0), |(_, node)| game.offset_of(node))?;
                let place = fullest.place_for(&added.board, offset, report);
                self.revise_comment(&AddedComment { place, ..added })?;
            }
            self.add_recorded_comments(game, &mut fullest, report)?;
            // An edited root comment has come with the others, and must not take the place of the fullest's own.
            self.carry_edits(game, group.fullest, |name, own, _| name != "C" && own.versions().is_empty())?;
            self.remove(id)?;
        }
        Ok(())
    }

    fn add_recorded_comments(
        &mut self,
        game: StoredGame<'_>,
        fullest: &mut Fullest,
        report: &mut DedupeReport,
    ) -> Result<()> {
        for node in game.detailed_nodes()? {
            let Some(text) = comment_of(&game.details(node)?.properties) else { continue };
            let board = game.segment.board(node)?;
            if !fullest.said.insert((board.key(), text.trim().to_owned())) {
                continue;
            }
            self.add_comment(AddedComment {
                id: CommentId(0),
                versions: History::default().continued().versions(),
                place: fullest.place_for(&board, node - game.root(), report),
                board,
                tag: "",
                source: game.source()?.unwrap_or_default(),
                body: text.as_bytes(),
            })?;
        }
        Ok(())
    }

    /// Records that the files of the removed games are now stood for by the fullest.
    fn lend_fullest_to_files(&mut self, before: &Store, groups: &[Copies]) -> Result<()> {
        if groups.is_empty() {
            return Ok(());
        }
        let mut fullest_of = HashMap::new();
        let mut by_file: BTreeMap<(&str, u64), (&str, Vec<Borrowed>)> = BTreeMap::new();
        for group in groups {
            for &id in &group.others {
                fullest_of.insert(id, group.fullest);
                let origin = before.live_game(id)?.origin()?;
                if let Some((folder, path)) = origin.folder.zip(origin.file) {
                    let (_, places) =
                        by_file.entry((folder, FileRecord::key_of(path))).or_insert((path, Vec::new()));
                    places.push(Borrowed { place: origin.index, game: group.fullest, is_fuller: true });
                }
            }
        }
        for (folder, records) in before.file_records(|_| true)? {
            for (key, old) in records {
                let mut record = old.clone();
                for borrowed in &mut record.borrowed {
                    if let Some(&game) = fullest_of.get(&borrowed.game) {
                        *borrowed = Borrowed { game, is_fuller: true, ..*borrowed };
                    }
                }
                if let Some((path, places)) = by_file.remove(&(folder, key)) {
                    record.own_games = record.own_games.saturating_sub(places.len() as u32);
                    record.path = path.to_owned();
                    record.borrowed.extend(places);
                    record.borrowed.sort_unstable();
                }
                if record != old {
                    self.add_file(folder, &record)?;
                }
            }
        }
        Ok(())
    }
}
