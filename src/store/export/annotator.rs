//! Giving the trees of an export all that the store has to say about them.

use std::collections::{BTreeMap, HashMap};

use super::extras::Extra;
use crate::go::{Game, NodeIndex, Size};
use crate::store::records::{AddedComment, AliasRow};
use crate::store::segment::StoredGame;
use crate::store::{CommentId, Error, Filter, Result, Store};

pub(super) struct Annotator<'a> {
    store: &'a Store,
    filter: Filter,
    /// The text comments on positions, by key.
    positions: HashMap<u64, Vec<AddedComment<'a>>>,
    /// Those of them that no tree has carried yet.
    unsent: BTreeMap<CommentId, AddedComment<'a>>,
    /// They go with the first tree.
    aliases: Vec<&'a AliasRow>,
}

impl<'a> Annotator<'a> {
    pub fn new(store: &'a Store, filter: &Filter) -> Result<Self> {
        let (positions, unsent, aliases) = Default::default();
        let mut annotator = Self { store, filter: filter.clone(), positions, unsent, aliases };
        for placed in store.all_added() {
            let (_, added) = placed?;
            if added.place.is_none() && added.tag.is_empty() && !added.is_deleted() {
                annotator.positions.entry(added.board.key()).or_default().push(added);
                annotator.unsent.insert(added.id, added);
            }
        }
        if filter.keeps_all_games() {
            annotator.aliases.extend(store.alias_table()?.rows().filter(|row| !row.player.is_empty()));
        }
        Ok(annotator)
    }

    pub fn game(&mut self, record: StoredGame<'_>) -> Result<Game> {
        let mut game = record.decode_without_data(self.filter.main_line)?;
        let origin = record.origin()?;
        // Without a source of its own, a record's comments would be credited to the file of the export.
        let is_credited_to_file =
            game.info().annotator.is_none() && game.nodes().any(|node| node.comment().is_some());
        if let Some(source) = origin.source.or(origin.file.filter(|_| is_credited_to_file)) {
            add(&mut game, 0, Extra::Source(source))?;
        }
        if let Some(part) = self.store.part_of(record.id())? {
            add(
                &mut game,
                0,
                Extra::Link(self.store.live_game(part.game.lead())?.print()?, &part.game.row.splits),
            )?;
        }
        // A node is not there if it is in a variation that was left out.
        let nodes = game.node_count() as u32;
        for added in self.store.added_to(record.id())?.iter().filter(|added| added.tag.is_empty()) {
            let offset = added.place.map_or(Ok(0), |(_, node)| record.offset_of(node))?;
            if offset < nodes {
                add(&mut game, offset, Extra::Comment(added, true))?;
            }
        }
        let keys = if self.positions.is_empty() { Vec::new() } else { record.position_keys()? };
        for (offset, key) in (0..nodes).zip(keys) {
            for added in self.positions.get(&key).into_iter().flatten() {
                if added.board.symmetry_to(&record.segment.board(record.root() + offset)?).is_some() {
                    add(&mut game, offset, Extra::Comment(added, self.unsent.remove(&added.id).is_some()))?;
                }
            }
        }
        self.with_aliases(game)
    }

    /// The next tree that is no game, once there are no more games.
    pub fn next_other(&mut self) -> Result<Option<Game>> {
        while let Some((_, added)) = self.unsent.pop_first() {
            if self.store.keeps_added(&self.filter, &added)? {
                let size = added.board.size();
                let mut game = Game::new(size);
                for (point, stone) in
                    size.points().filter_map(|point| Some((point, added.board.stone(point)?)))
                {
                    game.set_stone(NodeIndex::ROOT, point, Some(stone))
                        .map_err(|error| Error::Invalid(error.to_string()))?;
                }
                add(&mut game, 0, Extra::NoGame)?;
                add(&mut game, 0, Extra::Comment(&added, true))?;
                return self.with_aliases(game).map(Some);
            }
        }
        if self.aliases.is_empty() {
            return Ok(None);
        }
        let mut game = Game::new(Size::STANDARD);
        add(&mut game, 0, Extra::NoGame)?;
        self.with_aliases(game).map(Some)
    }

    fn with_aliases(&mut self, mut game: Game) -> Result<Game> {
        self.aliases.drain(..).try_for_each(|row| add(&mut game, 0, Extra::Alias(row)))?;
        Ok(game)
    }
}

fn add(game: &mut Game, node: u32, extra: Extra<'_>) -> Result<()> {
    extra
        .add_to(game, NodeIndex(node))
        .ok_or_else(|| Error::Invalid("a comment cannot be written as SGF".to_owned()))
}
