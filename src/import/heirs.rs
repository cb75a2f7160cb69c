//! Saving the comments that were added to a game that is replaced.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::go::Board;
use crate::store::State;
use crate::store::build::Prepared;
use crate::store::records::{AddedComment, GameBytes};
use crate::store::segment::StoredGame;
use crate::store::{GameId, NodeId, Result, Skip, Store};

/// The games that are new in a file, among which each of its outdated games has its *heirs*.
pub(super) struct Newcomers<'a> {
    store: &'a Store,
    by_place: HashMap<u32, GameId>,
    /// The games that were stored before and have only moved, by their new places.
    moved: HashMap<u32, GameId>,
    /// In order of their moves, so that the one that starts most like a game is next to where that game would be.
    by_moves: Vec<(GameBytes<'a>, GameId)>,
}

/// Where a game's added comments went.
#[derive(Default)]
pub(super) struct HandedOver {
    pub to_nodes: u64,
    pub to_positions: u64,
}

impl<'a> Newcomers<'a> {
    /// Takes games of `store`, each with its place in the file.
    pub fn new(
        store: &'a Store,
        games: &[(u32, GameId)],
        moved: impl Iterator<Item = &'a (u32, GameId)>,
    ) -> Result<Self> {
        let mut by_moves = Vec::new();
        for &(_, id) in games {
            by_moves.push((store.any_game(id)?.bytes()?, id));
        }
        by_moves.sort_by(|(a, _), (b, _)| a.moves().cmp(b.moves()));
        Ok(Self {
            store,
            by_place: games.iter().copied().collect(),
            moved: moved.copied().collect(),
            by_moves,
        })
    }

    /// The games that may stand for one that has been removed, the likeliest first.
    ///
    /// Those are the newcomer in its place and the two that start most like it, ranked by the moves that they share
    /// with it. An identical game in another file ranks as if it shared half: it may be the same game moved, or only
    /// a copy that was made before an edit.
    pub fn heirs_of(&self, old: StoredGame<'_>, state: &mut State) -> Result<Vec<GameId>> {
        let bytes = old.bytes()?;
        let mut heirs = Vec::new();
        if let Some(identical) = state.duplicate_of(&Prepared::new(&old.decode(false)?), Skip::Identical)? {
            heirs.push((old.row.main_line().len().div_ceil(2), identical));
        }
        if let Some(&id) = self.by_place.get(&old.row.index()) {
            heirs.push((self.store.any_game(id)?.bytes()?.common_moves(&bytes), id));
        }
        // An edit that first came in a cut-off file was stored in another place, so now it seems only to have moved.
        if let Some(&id) = self.moved.get(&old.row.index())
            && self.store.any_game(id)?.bytes()?.common_moves(&bytes) == bytes.move_records().len()
        {
            heirs.push((bytes.move_records().len(), id));
        }
        let at = self.by_moves.partition_point(|(game, _)| game.moves().lt(bytes.moves()));
        for (game, id) in self.by_moves.iter().take(at + 1).skip(at.saturating_sub(1)) {
            let common = game.common_moves(&bytes);
            // Nearly all games share their root.
            if common > 1 && heirs.iter().all(|(_, heir)| heir != id) {
                heirs.push((common, *id));
            }
        }
        heirs.sort_by_key(|&(common, _)| Reverse(common));
        Ok(heirs.into_iter().map(|(_, id)| id).collect())
    }
}

/// Adds a removed game's comments anew: each on the first heir that has its board, or else on its position.
pub(super) fn hand_over(
    added_comments: Vec<AddedComment<'_>>,
    old: StoredGame<'_>,
    heirs: &[GameId],
    state: &mut State,
) -> Result<HandedOver> {
    let heirs = heirs.iter().map(|&id| Heir::new(&state.view, id)).collect::<Result<Vec<_>>>()?;
    let old_root = old.segment.node_id(old.root());
    let mut handed_over = HandedOver::default();
    for added in added_comments {
        let offset = added.place.map_or(0, |(_, node)| node.0.wrapping_sub(old_root.0) as u32);
        match heirs.iter().find_map(|heir| Some((heir.id, heir.node_with(&added.board, offset)?))) {
            Some((game, (node, board))) => {
                state.add_comment(&AddedComment { place: Some((game, node)), board, ..added })?;
                handed_over.to_nodes += 1;
            }
            None => {
                state.add_comment(&AddedComment { place: None, ..added })?;
                handed_over.to_positions += 1;
            }
        }
    }
    Ok(handed_over)
}

struct Heir {
    id: GameId,
    root: NodeId,
    game: Prepared,
    /// The key of each node's board, and the node counted from the root. Sorted.
    nodes: Vec<(u64, u32)>,
}

impl Heir {
    fn new(store: &Store, id: GameId) -> Result<Self> {
        let stored = store.any_game(id)?;
        let game = Prepared::new(&stored.decode(false)?);
        let mut nodes: Vec<_> = game.keys.iter().copied().zip(0..).collect();
        nodes.sort_unstable();
        Ok(Self { id, root: stored.segment.node_id(stored.root()), game, nodes })
    }

    /// A node with these stones, and its board. Of several it is the first from `offset` on, or else the last.
    ///
    /// A turned board will not do, since the points that a comment names would then lie elsewhere.
    fn node_with(&self, stones: &Board, offset: u32) -> Option<(NodeId, Board)> {
        let key = stones.key();
        let (earlier, later) = self.nodes.split_at(self.nodes.partition_point(|&node| node < (key, offset)));
        let has_key = |node: &&(u64, u32)| node.0 == key;
        let nominees = later.iter().take_while(has_key).chain(earlier.iter().rev().take_while(has_key));
        nominees
            .map(|&(_, node)| (node, Board::from_record(self.game.bytes.size, self.game.packed(node))))
            .find(|(_, board)| board.size() == stones.size() && board.same_stones(stones))
            .map(|(node, board)| (NodeId(self.root.0 + u64::from(node)), board))
    }
}
