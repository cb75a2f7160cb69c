//! Listing and reading games.

use super::Store;
use crate::engine::flatten_result;
use crate::go::{Game, GameInfo, NodeIndex, Size};
use crate::store::segment::StoredGame;
use crate::store::{Filter, GameId, GameIds, NodeId, Result};

/// What a store knows of a game without reading its tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameEntry {
    /// Its id.
    pub id: GameId,
    /// The size of its board.
    pub size: Size,
    /// Its players, date, result and so on.
    pub info: GameInfo,
    /// Its path below the folder or archive that was imported, or the name of a single file.
    pub file: Option<String>,
    /// Its place in that file, from 0.
    pub index: u32,
    /// The source that was given for it, else its annotator, else its file.
    pub source: Option<String>,
    /// Its first node.
    pub root: NodeId,
    /// The last node of its main line, which is every node from the root to this one.
    pub end: NodeId,
    /// Its nodes, the root and variations included.
    pub nodes: u32,
    /// The moves on its main line, passes included.
    pub moves: u32,
}

impl GameEntry {
    /// The id of a node of the [`Game`] that [`Store::game`] gives.
    ///
    /// The indexes of a game that you built yourself may be in another order. Use [`GameEntry::ids_of`] for those.
    pub fn node_id(&self, node: NodeIndex) -> NodeId {
        NodeId(self.root.0 + node.get() as u64)
    }

    /// The ids of the nodes of this game as you built it. `game` must be equal to the stored one.
    pub fn ids_of(&self, game: &Game) -> GameIds {
        GameIds::new(game, self.id, self.root)
    }

    pub(crate) fn of(game: StoredGame<'_>) -> Result<Self> {
        let segment = game.segment;
        let row = game.row;
        let names = game.row.names();
        let name = |id| game.home.name(id).map(|name| name.map(str::to_owned));
        let nodes = game.nodes()?;
        Ok(Self {
            id: game.id(),
            size: game.size()?,
            info: GameInfo {
                black: name(names.black)?,
                white: name(names.white)?,
                event: name(names.event)?,
                annotator: name(names.annotator)?,
                ..row.info()
            },
            file: name(names.file)?,
            index: row.index(),
            source: name(names.shown_source())?,
            root: segment.node_id(nodes.start),
            end: segment.node_id(row.main_line().last().unwrap_or(nodes.start)),
            nodes: nodes.len() as u32,
            moves: row.moves(),
        })
    }
}

impl Store {
    /// A game's whole tree, equal to the one that was added but for any edits.
    pub fn game(&self, id: GameId) -> Result<Game> {
        Ok(self.live_game(id)?.decode(false)?)
    }

    /// A game's facts, in O(1).
    pub fn entry(&self, id: GameId) -> Result<GameEntry> {
        GameEntry::of(self.live_game(id)?)
    }

    /// The names of a game's properties that an edit has set or unset, in order.
    pub fn edited_properties(&self, id: GameId) -> Result<Vec<String>> {
        Ok(self.live_game(id)?.log()?.into_iter().flat_map(|log| log.properties.into_keys()).collect())
    }

    /// The games that a filter keeps, in order of id.
    pub fn games<'a>(&'a self, filter: &Filter) -> impl Iterator<Item = Result<GameEntry>> + use<'a> {
        self.kept_games(filter).map(|game| GameEntry::of(game?))
    }

    pub(crate) fn kept_games<'a>(
        &'a self,
        filter: &Filter,
    ) -> impl Iterator<Item = Result<StoredGame<'a>>> + use<'a> {
        let filter = filter.clone();
        self.segments().iter().enumerate().flat_map(move |(number, segment)| {
            flatten_result(self.segment_filter(number, &filter).map(|mut segment_filter| {
                segment.games().filter_map(move |game| {
                    game.and_then(|game| segment_filter.kept(game)).map_err(Into::into).transpose()
                })
            }))
        })
    }
}
