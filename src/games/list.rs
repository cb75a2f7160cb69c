//! Listing and reading games.

use std::collections::BTreeMap;

use super::{Sort, StoredGame, in_order};
use crate::engine::flatten_result;
use crate::filter::{Filter, Scope, SegmentFilter};
use crate::go::{Game, GameInfo, NodeIndex, Property, Size, is_game_information, is_markup};
use crate::lookup::YearCounts;
use crate::store::{GameId, GameIds, NodeId, Result, Store};

/// What a store knows of a game without reading its tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameEntry {
    /// Its id.
    pub id: GameId,
    /// The size of its board.
    pub size: Size,
    /// Its players, date, result and so on. A lead has the best that the records of its game give, and a copy its own.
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
    /// If it leads a played game, the other records of that game, in order.
    pub copies: Vec<GameId>,
    /// If it is a copy, the lead of its game.
    pub copy_of: Option<GameId>,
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

    /// What its row says, which is nothing of links.
    pub(crate) fn of(game: StoredGame<'_>) -> Result<Self> {
        let segment = game.segment;
        let row = game.row;
        let names = game.row.names();
        let name = |id| game.home.name(id).map(|name| name.map(str::to_owned));
        let nodes = game.nodes()?;
        let [black_rank, white_rank] = game.ranks()?;
        Ok(Self {
            id: game.id(),
            size: game.size()?,
            info: GameInfo {
                black: name(names.black)?,
                white: name(names.white)?,
                event: name(names.event)?,
                annotator: name(names.annotator)?,
                black_rank,
                white_rank,
                ..row.info()
            },
            file: name(names.file)?,
            index: row.index(),
            source: name(names.shown_source())?,
            root: segment.node_id(nodes.start),
            end: segment.node_id(row.main_line().last().unwrap_or(nodes.start)),
            nodes: nodes.len() as u32,
            moves: row.moves(),
            copies: Vec::new(),
            copy_of: None,
        })
    }
}

impl Store {
    /// A game's whole tree, equal to the one that was added but for any edits.
    ///
    /// ```
    /// use okonomi::{GameId, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let game = Store::open(&folder)?.game(GameId(0))?;
    /// let moves: Vec<_> = game.main_line().filter_map(|node| node.played()).collect();
    /// assert_eq!(moves[1].name(game.size()), "D4");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn game(&self, id: GameId) -> Result<Game> {
        Ok(self.live_game(id)?.decode(false)?)
    }

    /// A game's facts, in O(1).
    pub fn entry(&self, id: GameId) -> Result<GameEntry> {
        self.entry_of(self.live_game(id)?)
    }

    fn entry_of(&self, record: StoredGame<'_>) -> Result<GameEntry> {
        let mut entry = GameEntry::of(record)?;
        match self.part_of(entry.id)? {
            Some(part) if part.is_copy() => entry.copy_of = Some(part.game.lead()),
            Some(part) => entry.copies = part.game.copies().collect(),
            None => {}
        }
        Ok(entry)
    }

    /// What a game's record says about it, as written and in order of name: the properties of its root other than
    /// comments and marks, and the information about the whole game that comes later on its main line.
    pub fn information(&self, id: GameId) -> Result<Vec<Property>> {
        let game = self.live_game(id)?;
        let mut information = BTreeMap::new();
        for node in game.detailed_nodes()?.take_while(|node| game.row.main_line().contains(node)) {
            for property in game.details(node)?.properties {
                let name = property.name();
                if is_game_information(name) || (node == game.root() && name != "C" && !is_markup(name)) {
                    information.entry(name.to_owned()).or_insert(property);
                }
            }
        }
        Ok(information.into_values().collect())
    }

    /// The names of a game's properties that an edit has set or unset, in order.
    pub fn edited_properties(&self, id: GameId) -> Result<Vec<String>> {
        Ok(self.live_game(id)?.log()?.into_iter().flat_map(|log| log.properties.into_keys()).collect())
    }

    /// The games that a filter keeps, each as its lead. Unless the order is by id, it first reads the row of each.
    ///
    /// ```
    /// use okonomi::games::Sort;
    /// use okonomi::{Filter, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let store = Store::open(&folder)?;
    /// let entry = store.games(&Filter::new().player("ada"), Sort::Newest).next().unwrap()?;
    /// assert_eq!(entry.info.black.as_deref(), Some("Cy"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn games<'a>(
        &'a self,
        filter: &Filter,
        sort: Sort,
    ) -> impl Iterator<Item = Result<GameEntry>> + use<'a> {
        let by_id = (sort == Sort::Id).then(|| self.kept_games(filter).map(|game| self.entry_of(game?)));
        let sorted = by_id.is_none().then(|| {
            let mut keys = Vec::new();
            let gathered = self.for_each_kept(filter, |game, _| {
                keys.push((sort.key(game)?, game.id()));
                Ok(())
            });
            flatten_result(gathered.map(|()| in_order(keys).map(|(_, id)| self.entry(id))))
        });
        by_id.into_iter().flatten().chain(sorted.into_iter().flatten())
    }

    /// How many games a filter keeps.
    pub fn count_games(&self, filter: &Filter) -> Result<u64> {
        if filter.keeps_all_games() {
            return Ok(if filter.records { self.info().records } else { self.info().games });
        }
        let mut games = 0;
        self.for_each_kept(filter, |_, _| {
            games += 1;
            Ok(())
        })?;
        Ok(games)
    }

    /// How many games of one size a filter keeps in each year.
    pub(crate) fn games_by_year(&self, filter: &Filter, size: Size) -> Result<YearCounts> {
        let mut years = YearCounts::default();
        self.for_each_kept(filter, |game, _| {
            years.count(game.row.year().filter(|_| game.row.size() == Some(size)));
            Ok(())
        })?;
        Ok(years)
    }

    /// Visits each game that a filter keeps, with the place in the store of the segment that has its names.
    #[inline]
    pub(crate) fn for_each_kept<'a>(
        &'a self,
        filter: &Filter,
        mut visit: impl FnMut(&StoredGame<'a>, usize) -> Result<()>,
    ) -> Result<()> {
        self.visit_kept(filter, |game, home| visit(game, home).map(|()| true))
    }

    /// The same, for as long as `visit` says to go on.
    #[inline]
    pub(crate) fn visit_kept<'a>(
        &'a self,
        filter: &Filter,
        mut visit: impl FnMut(&StoredGame<'a>, usize) -> Result<bool>,
    ) -> Result<()> {
        for (number, segment) in self.segments().iter().enumerate() {
            let mut segment_filter = SegmentFilter::new(self, number, filter, Scope::Leads)?;
            for game in segment_filter.window(segment.meta.games) {
                let mut game = segment.game_in_turn(game)?;
                if segment_filter.keeps(&mut game)?
                    && !visit(&game, segment_filter.amended.home_of(game.number).unwrap_or(number))?
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The lead of each game that a filter keeps.
    pub(crate) fn kept_games<'a>(
        &'a self,
        filter: &Filter,
    ) -> impl Iterator<Item = Result<StoredGame<'a>>> + use<'a> {
        self.kept(filter, Scope::Leads)
    }

    /// The records of the games that a filter keeps, as far as they have any file or source that it asks for.
    pub(crate) fn kept_records<'a>(
        &'a self,
        filter: &Filter,
    ) -> impl Iterator<Item = Result<StoredGame<'a>>> + use<'a> {
        self.kept(filter, Scope::Records)
    }

    pub(crate) fn kept<'a>(
        &'a self,
        filter: &Filter,
        scope: Scope,
    ) -> impl Iterator<Item = Result<StoredGame<'a>>> + use<'a> {
        let filter = filter.clone();
        self.segments().iter().enumerate().flat_map(move |(number, segment)| {
            flatten_result(SegmentFilter::new(self, number, &filter, scope).map(|mut segment_filter| {
                let numbers = segment_filter.window(segment.meta.games);
                let mut kept = move |number: u32| segment_filter.kept(segment.game_in_turn(number)?);
                numbers.filter_map(move |number| kept(number).transpose())
            }))
        })
    }
}

/// Where a game came from, for [`Writer::add_with_ids`](crate::Writer::add_with_ids).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin<'a> {
    /// The real path of the folder that `file` lies below, if it was imported from one.
    pub(crate) folder: Option<&'a str>,
    pub(crate) file: Option<&'a str>,
    pub(crate) index: u32,
    pub(crate) source: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// No file and no source.
    pub fn new() -> Self {
        Self::default()
    }

    /// The file that held the game, and its place there from 0.
    #[must_use]
    pub fn file(self, file: &'a str, index: u32) -> Self {
        Self { file: Some(file), index, ..self }
    }

    /// Who is credited with the game's comments. Without it that is the annotator, else the file.
    #[must_use]
    pub fn source(self, source: &'a str) -> Self {
        Self { source: Some(source), ..self }
    }
}
