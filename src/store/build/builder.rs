//! A segment under construction.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::boards::BoardsWriter;
use super::busy::write_positions;
use super::names::NamesWriter;
use super::patterns::PatternsWriter;
use super::{Prepared, Settings, ValueSupply};
use crate::engine::{IntervalsWriter, NewSegment, Result, Sorter, Spool};
use crate::store::records::{
    AddedComment, Fingerprint, GameBytes, GameFields, GameRow, Meta, MoveRecord, Names, ValueEntry, sections,
};
use crate::store::segment::Segment;
use crate::store::{GameId, NodeId, Origin};

#[derive(Debug)]
pub(crate) struct Builder {
    pub meta: Meta,
    settings: Settings,
    new: NewSegment,
    boards: BoardsWriter,
    move_records: Spool,
    games: IntervalsWriter<{ GameRow::LEN }, { GameRow::STEP }>,
    trees: Spool,
    names: NamesWriter,
    patterns: PatternsWriter,
    positions: Sorter,
    commented: Sorter,
    identical: Sorter,
    same_moves: Sorter,
    added_comments: Spool,
    added_by_key: Sorter,
    added_by_game: Sorter,
    removals: BTreeSet<GameId>,
}

impl Builder {
    pub fn new(new: NewSegment, first_game: GameId, first_node: NodeId, settings: &Settings) -> Self {
        Self {
            meta: Meta {
                first_game,
                first_node,
                games: 0,
                nodes: 0,
                dropped_games: 0,
                dropped_nodes: 0,
                removed_nodes: 0,
                covers: [new.name; 2],
                stride: settings.stride,
            },
            settings: settings.clone(),
            new,
            boards: BoardsWriter::new(settings),
            move_records: settings.spool(),
            games: IntervalsWriter::new(settings.spool()),
            trees: settings.spool(),
            names: NamesWriter::new(settings),
            patterns: PatternsWriter::new(settings),
            positions: settings.sorter(4),
            commented: settings.sorter(128),
            identical: settings.sorter(128),
            same_moves: settings.sorter(128),
            added_comments: settings.spool(),
            added_by_key: settings.sorter(256),
            added_by_game: settings.sorter(256),
            removals: BTreeSet::new(),
        }
    }

    pub fn add_game(&mut self, game: &Prepared, origin: Origin<'_>) -> Result<GameId> {
        let id = self.meta.end_game();
        let number = self.meta.games;
        let root = self.meta.nodes;
        let nodes = root..root + game.node_count();
        self.boards.add(&mut self.new.out, game, root)?;
        self.move_records.write(&game.bytes.move_records)?;
        self.patterns.add(number, game)?;
        self.positions.extend(&game.keys, root)?;
        for &node in &game.commented {
            self.commented.push(game.keys[node as usize], root + node)?;
        }
        self.identical.push(game.identity_hash, number)?;
        if let Some(hash) = game.fingerprint(Fingerprint::SameMoves) {
            self.same_moves.push(hash, number)?;
        }
        let Prepared { info, main_nodes, moves, line_hash, bytes, .. } = game;
        let fields = GameFields {
            nodes: nodes.clone(),
            main_nodes: *main_nodes,
            moves: *moves,
            size: bytes.size,
            info,
            names: Names {
                black: self.names.id(info.black.as_deref())?,
                white: self.names.id(info.white.as_deref())?,
                event: self.names.id(info.event.as_deref())?,
                annotator: self.names.id(info.annotator.as_deref())?,
                file: self.names.id(origin.file)?,
                source: self.names.id(origin.source)?,
            },
            index: origin.index,
            tree: self.trees.len()..self.trees.len() + bytes.tree.len(),
            line_hash: *line_hash,
        };
        self.games.push(&fields.encode())?;
        self.trees.write(&bytes.tree)?;
        self.meta.games = number + 1;
        self.meta.nodes = nodes.end;
        Ok(id)
    }

    /// Takes up the ids of a game that is left out.
    pub fn add_dropped(&mut self, nodes: u32) -> Result<()> {
        self.games.push(&GameFields::dropped(self.meta.nodes..self.meta.nodes + nodes))?;
        self.move_records.write(&MoveRecord::BLANK.to_bytes().repeat(nodes as usize))?;
        let meta = &mut self.meta;
        meta.games += 1;
        meta.dropped_games += 1;
        meta.nodes += nodes;
        meta.dropped_nodes += nodes;
        Ok(())
    }

    /// Reads back a game that was added.
    pub fn game_bytes(&mut self, id: GameId) -> Result<Option<GameBytes<'static>>> {
        let row =
            self.games.rows.read((id.0 - self.meta.first_game.0) as usize * GameRow::LEN, GameRow::LEN)?;
        let row = GameRow(&row.as_chunks().0[0]);
        let (offset, len) = row.tree();
        let Some(size) = row.size() else { return Ok(None) };
        let move_records =
            Cow::Owned(self.move_records.read(2 * row.nodes().start as usize, 2 * row.nodes().len())?);
        Ok(Some(GameBytes { size, move_records, tree: Cow::Owned(self.trees.read(offset, len)?) }))
    }

    /// The bytes that its added comments take, which must stay below 2^32.
    pub fn added_len(&self) -> usize {
        self.added_comments.len()
    }

    pub fn add_comment(&mut self, added: &AddedComment<'_>) -> Result<()> {
        let offset = self.added_comments.len() as u32;
        self.added_by_key.push(added.board.key(), offset)?;
        if let Some((game, _)) = added.place {
            self.added_by_game.push(AddedComment::game_key(game), offset)?;
        }
        self.added_comments.write(&added.encode())
    }

    /// Removes a game of an earlier segment, which has this many nodes.
    pub fn add_removal(&mut self, game: GameId, nodes: usize) {
        if self.removals.insert(game) {
            self.meta.removed_nodes += nodes as u64;
        }
    }

    pub fn removes(&self, game: GameId) -> bool {
        self.removals.contains(&game)
    }

    /// Writes everything that was waiting, and these values.
    pub fn finish<'a>(
        self,
        values: ValueSupply<impl Iterator<Item = Result<ValueEntry<'a>>>>,
    ) -> Result<NewSegment> {
        let Self { meta, settings, mut new, .. } = self;
        let out = &mut new.out;
        let threads = settings.threads;
        self.boards.finish(out, meta.nodes)?;
        self.move_records.finish(out, sections::MOVES)?;
        self.games.finish(out, sections::GAMES, meta.nodes)?;
        self.trees.finish(out, sections::TREES)?;
        self.names.finish(out)?;
        self.patterns.finish(out)?;
        if meta.nodes > 0 {
            let written = Segment::with_meta(out.preview()?, meta)?;
            write_positions(out, self.positions, &written, &settings)?;
        }
        self.commented.finish(out, sections::COMMENTED, meta.nodes.into(), threads)?;
        self.identical.finish(out, sections::IDENTICAL, meta.games.into(), threads)?;
        self.same_moves.finish(out, sections::SAME_MOVES, meta.games.into(), threads)?;
        let added_len = self.added_comments.len() as u64;
        self.added_comments.finish(out, sections::ADDED)?;
        self.added_by_key.finish(out, sections::ADDED_BY_KEY, added_len, threads)?;
        self.added_by_game.finish(out, sections::ADDED_BY_GAME, added_len, threads)?;
        values.write(out, &settings)?;
        self.removals.iter().try_for_each(|game| out.write(&game.0.to_le_bytes()))?;
        out.end_section(sections::REMOVALS);
        out.section(sections::META, &meta.encode())?;
        Ok(new)
    }
}
