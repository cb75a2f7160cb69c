//! A segment under construction.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use super::{CommentId, GameId, Gap, LinkCounts, Meta, NodeId, PositionIndex, Settings, sections};
use crate::comments::CommentsWriter;
use crate::edits::{EditLog, EditRow, EditsWriter};
use crate::engine::{
    IntervalsWriter, NewSegment, Result, Sorter, Spool, StorageError, pipeline, require_wanted,
};
use crate::files::FileRecord;
use crate::games::{
    DataWriter, GameBytes, GameFields, GameRow, Names, NamesWriter, Origin, Prepared, REACH, Shortener,
    StoredGame, Tree, short_details,
};
use crate::go::{GameInfo, Size};
use crate::positions::write_positions;

/// It keeps the moves, text and facts of the games that it is given. Boards and indexes of positions are worked out
/// from those when it is finished.
#[derive(Debug)]
pub(crate) struct Builder {
    pub meta: Meta,
    settings: Settings,
    new: NewSegment,
    move_records: Spool,
    games: IntervalsWriter<{ GameRow::LEN }, { GameRow::STEP }>,
    trees: Spool,
    shortener: Shortener,
    data: DataWriter,
    names: NamesWriter,
    identical: Sorter,
    pub comments: CommentsWriter,
    edits: EditsWriter,
    files: Spool,
    pub aliases: Spool,
    /// No two of them may name one record.
    pub link_rows: Spool,
    pub fates: Spool,
    pub merged: Spool,
    /// As they will be for the whole store.
    pub links: LinkCounts,
    gaps: Vec<Gap>,
    removals: BTreeSet<GameId>,
}

impl Builder {
    pub fn new(
        first_ids: (GameId, NodeId, CommentId),
        links: LinkCounts,
        settings: &Settings,
    ) -> Result<Self> {
        let (first_game, first_node, first_comment) = first_ids;
        let new = NewSegment::new(&settings.file_maker)?;
        Ok(Self {
            meta: Meta { first_game, first_node, ..Meta::empty(new.name, settings.layout) },
            settings: settings.clone(),
            new,
            move_records: settings.spool(),
            games: IntervalsWriter::new(settings.spool()),
            trees: settings.spool(),
            shortener: Shortener::default(),
            data: DataWriter::new(settings),
            names: NamesWriter::new(settings),
            identical: settings.sorter(128),
            comments: CommentsWriter::new(first_comment, settings),
            edits: EditsWriter::new(settings),
            files: settings.spool(),
            aliases: settings.spool(),
            link_rows: settings.spool(),
            fates: settings.spool(),
            merged: settings.spool(),
            links,
            gaps: Vec::new(),
            removals: BTreeSet::new(),
        })
    }

    /// Adds a game, with the log of its edits if it has had any.
    pub fn add_game(&mut self, game: &Prepared, origin: Origin<'_>, log: Option<&EditLog>) -> Result<GameId> {
        let id = self.meta.end_game();
        let number = self.meta.games;
        let root = self.meta.nodes;
        let nodes = root..root + game.node_count();
        self.move_records.write(&game.bytes.move_records)?;
        self.data.add(&mut self.new.out, root, &game.bytes.data)?;
        self.identical.push(game.identity_hash, number)?;
        if let Some(log) = log {
            self.edits.originals.push(log.original, number)?;
            self.edits.add_log(id, log)?;
        }
        let line = (game.main_nodes, game.moves, game.line_hash);
        let row = self.row(nodes.clone(), line, (game.bytes.size, &game.bytes.tree), &game.info, origin)?;
        self.games.push(&row)?;
        self.meta.games = number + 1;
        self.meta.nodes = nodes.end;
        Ok(id)
    }

    /// Gives a game of an earlier segment new facts, a new origin and a new log. `fingerprint` is what that log
    /// leaves it with.
    pub fn add_edit(
        &mut self,
        game: StoredGame<'_>,
        fingerprint: u64,
        info: &GameInfo,
        origin: Origin<'_>,
        log: Option<&EditLog>,
    ) -> Result<()> {
        let unedited = game.segment.game(game.number)?;
        let line = (game.row.main_line().len() as u32, game.row.moves(), game.row.line_hash());
        let row = self.row(game.row.nodes(), line, (game.size()?, &[]), info, origin)?;
        let sets_comment = log.is_some_and(|log| log.properties.contains_key("C"));
        let edit = EditRow {
            game: game.id(),
            changes_winner: GameRow(&row).winner() != unedited.row.winner(),
            adds_comment: sets_comment && !unedited.has_comment(game.root())?,
        };
        self.edits.add(edit, fingerprint, &row)?;
        log.map_or(Ok(()), |log| self.edits.add_log(game.id(), log))
    }

    /// The same for a game whose log stays as it is.
    pub fn restate(&mut self, game: StoredGame<'_>, info: &GameInfo, origin: Origin<'_>) -> Result<()> {
        self.add_edit(game, game.bytes()?.fingerprint(), info, origin, game.log()?.as_ref())
    }

    /// Writes a game's names and tree, and gives its row. `line` is its main line's nodes, moves and hash.
    fn row(
        &mut self,
        nodes: Range<u32>,
        (main_nodes, moves, line_hash): (u32, u32, u64),
        (size, tree): (Size, &[u8]),
        info: &GameInfo,
        origin: Origin<'_>,
    ) -> Result<[u8; GameRow::LEN]> {
        let is_small = self.meta.layout.index == PositionIndex::Thin;
        let short = if is_small { self.shortener.shorten(tree, self.trees.len()) } else { None };
        let tree = short.as_deref().unwrap_or(tree);
        let fields = GameFields {
            nodes,
            main_nodes,
            moves,
            size,
            info,
            names: Names {
                black: self.names.id(info.black.as_deref())?,
                white: self.names.id(info.white.as_deref())?,
                event: self.names.id(info.event.as_deref())?,
                annotator: self.names.id(info.annotator.as_deref())?,
                file: self.names.id(origin.file)?,
                source: self.names.id(origin.source)?,
            },
            folder: self.names.folder(origin.folder)?,
            index: origin.index,
            tree: self.trees.len()..self.trees.len() + tree.len(),
            line_hash,
        };
        self.trees.write(tree)?;
        Ok(fields.encode())
    }

    /// Whether it has an edit of a game already. It must not get a second.
    pub fn edits(&self, game: GameId) -> bool {
        self.edits.edits.contains_key(&game)
    }

    pub fn edit_count(&self) -> usize {
        self.edits.edits.len()
    }

    /// The bytes of its added comments and its logs, whose offsets must stay below 2^32.
    pub fn added_len(&self) -> usize {
        self.comments.len() + self.edits.logs.len()
    }

    /// Passes over the ids before these, whose games are left out. False if they cannot follow those so far.
    pub fn skip_to(&mut self, game: GameId, node: NodeId) -> bool {
        let meta = &mut self.meta;
        match (game.0.checked_sub(meta.end_game().0), node.0.checked_sub(meta.end_node().0)) {
            (Some(0), Some(0)) => true,
            (Some(games @ 1..), Some(nodes @ 1..)) => {
                meta.skipped = [meta.skipped[0] + games, meta.skipped[1] + nodes];
                self.gaps.push(Gap { stored: [meta.games, meta.nodes], skipped: meta.skipped });
                true
            }
            _ => false,
        }
    }

    pub fn add_file(&mut self, folder: &str, record: &FileRecord) -> Result<()> {
        let folder = self.names.id(Some(folder))?;
        self.files.write(&record.encode(folder))
    }

    /// Reads back a game that was added to a segment without gaps.
    pub fn game_bytes(&mut self, id: GameId) -> Result<Option<GameBytes<'static>>> {
        let row =
            self.games.rows.read((id.0 - self.meta.first_game.0) as usize * GameRow::LEN, GameRow::LEN)?;
        let row = GameRow(&row.as_chunks().0[0]);
        let (offset, len) = row.tree();
        let Some(size) = row.size() else { return Ok(None) };
        let move_records =
            Cow::Owned(self.move_records.read(2 * row.nodes().start as usize, 2 * row.nodes().len())?);
        let mut tree = self.trees.read(offset, len)?;
        if let Some(details) = short_details(&tree) {
            let earlier = self.trees.read(offset.saturating_sub(REACH), offset.min(REACH))?;
            tree = Tree::short(details, &earlier).written_out().unwrap_or_default();
        }
        Ok(Some(GameBytes {
            size,
            move_records,
            tree: Cow::Owned(tree),
            data: self.data.read(&mut self.new.out, row.nodes())?,
        }))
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

    /// Writes everything that was waiting.
    pub fn finish(self) -> Result<NewSegment> {
        let Self { mut meta, settings, mut new, .. } = self;
        let out = &mut new.out;
        let threads = settings.threads;
        self.data.finish(out, meta.nodes)?;
        // These lie far from the description, so that a salvage seldom loses both.
        self.gaps.iter().try_for_each(|gap| out.write(&gap.encode()))?;
        out.end_section(sections::GAPS);
        // A file's start is the part that is most often overwritten, and a salvage can do without this.
        // Only the data of nodes comes before it.
        self.identical.finish(out, sections::IDENTICAL, meta.games.into(), threads)?;
        self.move_records.finish(out, sections::MOVES)?;
        self.games.finish(out, sections::GAMES, meta.nodes)?;
        self.trees.finish(out, sections::TREES)?;
        self.names.finish(out)?;
        if meta.nodes > 0 {
            write_positions(out, meta, &settings)?;
        }
        meta.comments = Some(self.comments.finish(out, threads)?);
        self.edits.finish(out, meta.games, threads)?;
        self.files.finish(out, sections::FILES)?;
        self.aliases.finish(out, sections::ALIASES)?;
        self.link_rows.finish(out, sections::LINKS)?;
        self.fates.finish(out, sections::FATES)?;
        self.merged.finish(out, sections::MERGED)?;
        meta.links = Some(self.links);
        self.removals.iter().try_for_each(|game| out.write(&game.0.to_le_bytes()))?;
        out.end_section(sections::REMOVALS);
        out.section(sections::META, &meta.encode())?;
        Ok(new)
    }
}

/// About how many nodes go to a thread at once.
const BATCH: usize = 8192;

/// Runs `work` for each game, and hands the results to `sink` in order.
pub(crate) fn for_each_game<'a, T: Send, E: From<StorageError>>(
    mut games: impl Iterator<Item = std::result::Result<StoredGame<'a>, E>>,
    threads: usize,
    work: impl Fn(StoredGame<'a>) -> T + Sync,
    mut sink: impl FnMut(StoredGame<'a>, T) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let work = |batch: Vec<StoredGame<'a>>| Vec::from_iter(batch.into_iter().map(|game| (game, work(game))));
    let mut sink = |done: Vec<_>| done.into_iter().try_for_each(|(game, result)| sink(game, result));
    let (mut batch, mut weight) = next_batch(&mut games)?;
    // Less than one batch is not worth starting threads for.
    let threads = if weight < BATCH { 1 } else { threads };
    pipeline(threads, work, &mut sink, |pipeline| {
        while !batch.is_empty() {
            require_wanted()?;
            pipeline.submit(batch, weight / BATCH)?;
            (batch, weight) = next_batch(&mut games)?;
        }
        Ok(())
    })
}

/// The next games, and what they weigh in nodes.
fn next_batch<'a, E>(
    games: &mut impl Iterator<Item = std::result::Result<StoredGame<'a>, E>>,
) -> std::result::Result<(Vec<StoredGame<'a>>, usize), E> {
    let mut batch = Vec::new();
    let mut weight = 0;
    while weight < BATCH
        && let Some(game) = games.next().transpose()?
    {
        // Text weighs too, and so does a game of next to no nodes, which has a time for each point of its board.
        weight += game.row.nodes().len() + game.row.tree().1 / 64 + 64;
        batch.push(game);
    }
    Ok((batch, weight))
}
