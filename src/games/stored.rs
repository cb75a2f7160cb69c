//! A segment's games: their rows, names and trees.

use std::borrow::Cow;

use byteorder::{ByteOrder, LittleEndian};

use super::{Details, GameBytes, GameData, GameRow, Link, NameId, Origin, REACH, Tree, short_details};
use crate::edits::EditLog;
use crate::engine::{Result, StorageError, require_wanted};
use crate::go::{Game, Property, Rank, Size, is_blank, is_game_information};
use crate::store::{GameId, NodeId, Segment};

const NONSENSE: &str = "a game's record makes no sense";

impl Segment {
    #[inline(always)]
    pub fn game(&self, number: u32) -> Result<StoredGame<'_>> {
        let row = GameRow(self.file.row(self.games.rows, number as usize)?);
        Ok(StoredGame { segment: self, home: self, number, row })
    }

    /// The same, for a walk over many games, which can be cancelled.
    #[inline(always)]
    pub fn game_in_turn(&self, number: u32) -> Result<StoredGame<'_>> {
        if number.is_multiple_of(256) {
            require_wanted()?;
        }
        self.game(number)
    }

    /// Starts to bring the first columns of a game's row into the cache.
    #[inline(always)]
    pub fn prefetch_game(&self, number: u32) {
        let start = (number as usize).wrapping_mul(GameRow::LEN);
        self.file.prefetch(self.games.rows, start);
        self.file.prefetch(self.games.rows, start.wrapping_add(23));
    }

    /// Starts to bring into the cache the rows that [`Segment::game_of`] will read.
    #[inline(always)]
    pub fn prefetch_game_of(&self, node: u32) -> Result<()> {
        self.games.prefetch(&self.file, node)
    }

    /// Every game that has a row, as it was before any later segment.
    pub fn games(&self) -> impl Iterator<Item = Result<StoredGame<'_>>> {
        (0..self.meta.games).map(|number| self.game(number))
    }

    /// The game that has a node.
    #[inline]
    pub fn game_of(&self, node: u32) -> Result<StoredGame<'_>> {
        let (number, row) = self.games.locate(&self.file, node)?;
        let game = StoredGame { segment: self, home: self, number: number as u32, row: GameRow(row) };
        if game.row.nodes().contains(&node) { Ok(game) } else { Err(game.damaged("a node lies in no game")) }
    }

    pub fn name_count(&self) -> usize {
        (self.name_bounds.len() / 8).saturating_sub(1)
    }

    pub fn name(&self, id: NameId) -> Result<Option<&str>> {
        let Some(number) = (id.0 as usize).checked_sub(1) else { return Ok(None) };
        let bounds = self.file.rows::<8>(self.name_bounds, number, 2)?;
        let [start, end] = [0, 1].map(|bound| LittleEndian::read_u64(&bounds[bound]) as usize);
        let text = str::from_utf8(self.file.read(self.name_text, start, end.wrapping_sub(start))?);
        text.map(Some).map_err(|_| self.file.damaged(self.name_text, start, "a name is not UTF-8"))
    }
}

/// A game in a segment. Its nodes are named by their numbers in the segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredGame<'a> {
    pub segment: &'a Segment,
    /// The segment that has its row, names and log: its own, or a later one that has edited it.
    pub home: &'a Segment,
    pub number: u32,
    pub row: GameRow<'a>,
}

impl<'a> StoredGame<'a> {
    #[inline]
    pub fn id(self) -> GameId {
        self.segment.game_id(self.number)
    }

    /// The game as an edit in a later segment has it.
    #[inline]
    pub fn edited_by(self, home: &'a Segment, edit: usize) -> Result<Self> {
        let row = home.edited_row(edit)?;
        if row.has_shape_of(self.row) {
            Ok(Self { home, row, ..self })
        } else {
            Err(home.damaged_edit(edit, "an edit does not fit its game"))
        }
    }

    /// The log of its edits, if it has had any.
    pub fn log(self) -> Result<Option<EditLog>> {
        if self.home.logs_by_game.is_empty() {
            return Ok(None);
        }
        self.home.log_of(self.id())?.map(|log| self.with_values(log)).transpose()
    }

    /// Completes a log of version 2, from the tree that its row names.
    pub fn with_values(self, mut log: EditLog) -> Result<EditLog> {
        if std::mem::take(&mut log.lacks_values) {
            let (offset, len) = self.row.tree();
            let tree = Tree::decode(self.home.file.read(self.home.trees, offset, len)?);
            let root = tree.and_then(|tree| tree.details(0));
            let root = root.ok_or_else(|| self.home.file.damaged(self.home.trees, offset, NONSENSE))?;
            for property in root.properties {
                if let Some(edited) = log.properties.get_mut(property.name()) {
                    edited.values = property.values().to_vec();
                }
            }
        }
        Ok(log)
    }

    /// The log, if its tree still lacks the edits.
    #[inline]
    fn unfolded_log(self) -> Result<Option<EditLog>> {
        if self.is_amended() { self.log() } else { Ok(None) }
    }

    #[inline]
    fn is_amended(self) -> bool {
        !std::ptr::eq(self.home, self.segment)
    }

    /// Its fingerprint before any edit, by which every store knows it.
    pub fn print(self) -> Result<u64> {
        Ok(self.log_or_new()?.original)
    }

    /// The log of its edits, or an empty one to start from.
    pub fn log_or_new(self) -> Result<EditLog> {
        match self.log()? {
            Some(log) => Ok(log),
            None => Ok(EditLog::new(self.bytes()?.fingerprint())),
        }
    }

    /// Whether it is this game, or was before it was edited.
    pub fn is_or_was(self, other: &GameBytes<'_>) -> Result<bool> {
        if self.bytes()? == *other {
            return Ok(true);
        }
        match self.log()? {
            Some(_) => self.shares_original(other, &EditLog::new(other.fingerprint())),
            None => Ok(false),
        }
    }

    /// Whether it and another game, which has this log, were identical before the edits to either.
    pub fn shares_original(self, other: &GameBytes<'_>, other_log: &EditLog) -> Result<bool> {
        let log = self.log_or_new()?;
        if log.original != other_log.original {
            return Ok(false);
        }
        let Some(mut theirs) = other.decode(false) else { return Ok(false) };
        let mut ours = self.decode(false)?;
        for log in [&log, other_log] {
            log.strip(&mut ours);
            log.strip(&mut theirs);
        }
        Ok(ours == theirs)
    }

    #[inline]
    pub fn size(self) -> Result<Size> {
        self.row.size().ok_or_else(|| self.damaged("a game that has been dropped is still in use"))
    }

    /// Its nodes, which are sure to be in the segment.
    pub fn nodes(self) -> Result<std::ops::Range<u32>> {
        let nodes = self.row.nodes();
        let sound = (1..=Game::MAX_NODES).contains(&nodes.len()) && nodes.end <= self.segment.meta.nodes;
        if sound { Ok(nodes) } else { Err(self.damaged("a game's nodes are not in the segment")) }
    }

    pub fn bytes(self) -> Result<GameBytes<'a>> {
        let unedited = GameBytes { data: self.data()?, ..self.bytes_without_data()? };
        if self.unfolded_log()?.is_none() {
            return Ok(unedited);
        }
        let tree = unedited.tree_with_properties_of(&self.decode_without_data(false)?);
        Ok(GameBytes { tree: Cow::Owned(tree), ..unedited })
    }

    /// All that a replay needs. Its properties may lack the edits.
    pub fn bytes_without_data(self) -> Result<GameBytes<'a>> {
        let move_records = Cow::Borrowed(self.segment.move_records(self.nodes()?)?.as_flattened());
        let tree = match self.tree_record()? {
            (_, Some(short)) => Cow::Owned(short.written_out().ok_or_else(|| self.damaged_tree())?),
            (record, None) => Cow::Borrowed(record),
        };
        Ok(GameBytes { size: self.size()?, move_records, tree, data: GameData::default() })
    }

    /// The whole game, or only its main line.
    pub fn decode(self, main_line: bool) -> Result<Game> {
        self.decode_edited(&GameBytes { data: self.data()?, ..self.bytes_without_data()? }, main_line)
    }

    pub fn decode_without_data(self, main_line: bool) -> Result<Game> {
        self.decode_edited(&self.bytes_without_data()?, main_line)
    }

    fn decode_edited(self, bytes: &GameBytes<'_>, main_line: bool) -> Result<Game> {
        let mut game = bytes.decode(main_line).ok_or_else(|| self.damaged_tree())?;
        if let Some(log) = self.unfolded_log()? {
            log.apply(&mut game).ok_or_else(|| self.home.damaged_edit(0, "an edit makes no sense"))?;
        }
        Ok(game)
    }

    pub fn origin(self) -> Result<Origin<'a>> {
        let names = self.row.names();
        Ok(Origin {
            folder: self.home.folder(self.row.folder())?,
            file: self.home.name(names.file)?,
            index: self.row.index(),
            source: self.home.name(names.source)?,
        })
    }

    /// The source that was given, else the annotator, else the file.
    pub fn source(self) -> Result<Option<&'a str>> {
        self.home.name(self.row.names().shown_source())
    }

    /// Black's rank and White's.
    #[inline]
    pub fn ranks(self) -> Result<[Option<Rank>; 2]> {
        let ranks = self.row.ranks();
        if ranks.contains(&None) && self.home.meta.is_version_1() {
            self.with_titles(ranks)
        } else {
            Ok(ranks)
        }
    }

    /// The values of a property of the root, or of the whole main line if it is information about the game.
    pub fn game_values(self, name: &str) -> Result<Vec<Cow<'a, str>>> {
        if let Some(edited) = self.unfolded_log()?.and_then(|mut log| log.properties.remove(name)) {
            return Ok(edited.values.into_iter().map(Cow::Owned).collect());
        }
        let reach = if is_game_information(name) { self.row.main_line().len() as u32 } else { 1 };
        let tree = self.tree()?;
        let mut values = Vec::new();
        for node in tree.detailed_nodes().take_while(|&node| node < reach) {
            tree.append_values(node, name, &mut values).ok_or_else(|| self.damaged_tree())?;
        }
        Ok(values.into_iter().map(Cow::Borrowed).collect())
    }

    /// The nodes that may have setup stones or properties.
    pub fn detailed_nodes(self) -> Result<impl Iterator<Item = u32>> {
        let root = self.root();
        let others = self.tree()?.detailed_nodes().filter(|&node| node > 0);
        Ok([root].into_iter().chain(others.map(move |node| root.saturating_add(node))))
    }

    pub fn details(self, node: u32) -> Result<Details> {
        let mut details = self.tree()?.details(node - self.root()).ok_or_else(|| self.damaged_tree())?;
        let is_root = node == self.root();
        let properties = &mut details.properties;
        let may_be_edited = is_root
            || (self.row.main_line().contains(&node)
                && properties.iter().any(|it| is_game_information(it.name())));
        if may_be_edited && let Some(log) = self.unfolded_log()? {
            let is_edited =
                |name: &str| log.properties.contains_key(name) && (is_root || is_game_information(name));
            properties.retain(|property| !is_edited(property.name()));
            for (name, edited) in
                log.properties.iter().filter(|(_, edited)| is_root && !edited.values.is_empty())
            {
                let mut property = Property::new(name).map_err(|_| self.damaged_tree())?;
                edited.values.iter().for_each(|value| property.push(value));
                properties.push(property);
            }
            properties.sort_by(|a, b| a.name().cmp(b.name()));
        }
        Ok(details)
    }

    pub fn has_comment(self, node: u32) -> Result<bool> {
        if node == self.root() && self.is_amended() {
            return Ok(self.game_values("C")?.iter().any(|text| !is_blank(text)));
        }
        self.tree()?.has_comment(node - self.root()).ok_or_else(|| self.damaged_tree())
    }

    pub fn parent(self, node: u32) -> Result<Option<u32>> {
        match self.segment.move_record(node)?.link() {
            _ if node == self.root() => Ok(None),
            Link::Follows => Ok(Some(node - 1)),
            _ => {
                let parent = self.tree()?.parent(node - self.root()).ok_or_else(|| self.damaged_tree())?;
                Ok(Some(self.root() + parent))
            }
        }
    }

    pub fn first_child(self, node: u32) -> Result<Option<u32>> {
        let follows =
            node + 1 < self.row.nodes().end && self.segment.move_record(node + 1)?.link() == Link::Follows;
        Ok(follows.then_some(node + 1))
    }

    /// The children of a node, other than its first.
    pub fn later_children(self, node: u32) -> Result<impl Iterator<Item = u32> + use<'a>> {
        let root = self.root();
        Ok(self.tree()?.later_children(node - root).map(move |child| root.saturating_add(child)))
    }

    /// The first node after a node's descendants, which may be the one after the game.
    pub fn after_descendants(self, node: u32) -> Result<u32> {
        let after = self.tree()?.after_descendants(node - self.root());
        let end = self.row.nodes().end;
        Ok(after.map_or(end, |after| self.root().saturating_add(after).min(end)))
    }

    #[inline]
    pub fn root(self) -> u32 {
        self.row.nodes().start
    }

    #[inline]
    pub fn root_id(self) -> NodeId {
        self.segment.node_id(self.root())
    }

    /// For the id of one of its nodes.
    pub fn is_on_main_line(self, node: NodeId) -> bool {
        node.0.wrapping_sub(self.root_id().0) < self.row.main_line().len() as u64
    }

    /// The number of one of its nodes. An id that is not the game's is damage.
    pub fn node_number(self, node: NodeId) -> Result<u32> {
        let offset = usize::try_from(node.0.wrapping_sub(self.root_id().0)).unwrap_or(usize::MAX);
        self.nodes()?.nth(offset).ok_or_else(|| self.damaged("a node lies outside its game"))
    }

    /// How many of its nodes come before this one.
    pub fn offset_of(self, node: NodeId) -> Result<u32> {
        Ok(self.node_number(node)? - self.root())
    }

    #[cold]
    pub fn damaged(self, cause: &str) -> StorageError {
        self.segment.file.damaged(self.segment.games.rows, self.number as usize * GameRow::LEN, cause)
    }

    /// The offset and the length of its tree, which stays in its own segment.
    #[inline]
    fn tree_place(self) -> Result<(usize, usize)> {
        Ok(if self.is_amended() { self.segment.game(self.number)?.row } else { self.row }.tree())
    }

    /// Its tree's record, and the tree if that is short.
    fn tree_record(self) -> Result<(&'a [u8], Option<Tree<'a>>)> {
        let read = |offset: usize, len: usize| self.segment.file.read(self.segment.trees, offset, len);
        let (offset, len) = self.tree_place()?;
        let record = read(offset, len)?;
        let Some(details) = short_details(record) else { return Ok((record, None)) };
        Ok((record, Some(Tree::short(details, read(offset.saturating_sub(REACH), offset.min(REACH))?))))
    }

    /// Its branches and setup. Its properties may lack the edits.
    pub fn tree(self) -> Result<Tree<'a>> {
        let (record, short) = self.tree_record()?;
        short.or_else(|| Tree::decode(record)).ok_or_else(|| self.damaged_tree())
    }

    #[cold]
    pub fn damaged_tree(self) -> StorageError {
        self.segment.file.damaged(self.segment.trees, self.tree_place().unwrap_or_default().0, NONSENSE)
    }
}

/// Finds the games of nodes that come in rising order, most often without a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameCursor<'a> {
    segment: &'a Segment,
    /// The number and the row of the last game.
    last: Option<(u32, GameRow<'a>)>,
}

impl<'a> GameCursor<'a> {
    pub fn new(segment: &'a Segment) -> Self {
        Self { segment, last: None }
    }

    #[inline(always)]
    pub fn game_of(&mut self, node: u32) -> Result<StoredGame<'a>> {
        let segment = self.segment;
        let search = || segment.game_of(node).map(|game| (game.number, game.row));
        let (number, row) = match self.last {
            Some((number, row)) if row.nodes().contains(&node) => (number, row),
            // The first nodes after one game are the next game's, if it is long enough.
            Some((number, row)) if node.wrapping_sub(row.nodes().end) < 16 => {
                match segment.game(number + 1)?.row {
                    next if next.nodes().contains(&node) => (number + 1, next),
                    _ => search()?,
                }
            }
            _ => search()?,
        };
        self.last = Some((number, row));
        Ok(StoredGame { segment, home: segment, number, row })
    }
}
