//! Games as SGF: one collection, or a file each.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use super::{ExportReport, LeftOut};
use crate::comments::AddedComment;
use crate::engine::{Staged, flatten_result};
use crate::files::Extra;
use crate::filter::{Filter, NodeFilter, Scope};
use crate::games::StoredGame;
use crate::go::{Color, Game, NodeIndex, Position, Size};
use crate::players::AliasRow;
use crate::sgf;
use crate::store::{CommentId, Error, ErrorKind, GameId, Result, Store};

impl Store {
    /// Writes the games of [`Store::to_sgf`] to a new file, which appears only when it is whole. A path that
    /// exists is refused.
    ///
    /// ```
    /// use okonomi::{Filter, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    /// # let outside = tempfile::tempdir()?;
    /// # let path = outside.path().join("cy.sgf");
    ///
    /// let report = Store::open(&folder)?.export_sgf(&path, &Filter::new().black("cy"))?;
    /// assert_eq!(report.games, 1);
    /// assert!(std::fs::read_to_string(&path)?.contains("PB[Cy]"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export_sgf(&self, path: impl AsRef<Path>, filter: &Filter) -> Result<ExportReport> {
        let staged = Staged::new(path.as_ref())?;
        let mut report = ExportReport { left_out: Some(self.left_out_of_sgf(filter)?), ..Default::default() };
        let fault = |error| staged.fault(error);
        let mut file = BufWriter::with_capacity(1 << 16, File::create_new(staged.path()).map_err(fault)?);
        for tree in self.trees(filter) {
            let (id, text) = tree?;
            file.write_all(text.as_bytes()).map_err(fault)?;
            report.games += u64::from(id.is_some());
            report.bytes += text.len() as u64;
        }
        file.into_inner().map_err(|error| fault(error.into_error()))?;
        staged.publish()?;
        Ok(report)
    }

    /// Writes each game of [`Store::to_sgf`] to a file of its own, such as `game-7.sgf`, in a new folder that appears
    /// only when it is whole. A path that exists is refused. Trees that are no games go to `positions.sgf`.
    pub fn export_sgf_files(&self, folder: impl AsRef<Path>, filter: &Filter) -> Result<ExportReport> {
        let staged = Staged::new(folder.as_ref())?;
        let mut report = ExportReport { left_out: Some(self.left_out_of_sgf(filter)?), ..Default::default() };
        let fault = |error| staged.fault(error);
        fs::create_dir(staged.path()).map_err(fault)?;
        let mut others = String::new();
        for tree in self.trees(filter) {
            let (id, text) = tree?;
            report.games += u64::from(id.is_some());
            report.bytes += text.len() as u64;
            match id {
                Some(id) => fs::write(staged.path().join(format!("game-{id}.sgf")), text).map_err(fault)?,
                None => others += &text,
            }
        }
        if !others.is_empty() {
            fs::write(staged.path().join("positions.sgf"), others).map_err(fault)?;
        }
        staged.publish()?;
        Ok(report)
    }

    /// Each record of the games that a filter keeps as FF\[4\] text, in order of id. Joined, they are one collection.
    ///
    /// Text comments that were added to a node, or to its position, follow its own comment, each after an empty line.
    /// After the games comes a tree for each commented position that none of them has, if the filter keeps that comment.
    /// A private property lets an import give back the comments with their sources, the links, and for a whole store
    /// the aliases. SGF has no place for ids, files, the data of nodes, data comments or explored positions.
    pub fn to_sgf<'a>(&'a self, filter: &Filter) -> impl Iterator<Item = Result<String>> + use<'a> {
        self.trees(filter).map(|tree| Ok(tree?.1))
    }

    /// The same, each with its id if it is a game.
    fn trees<'a>(
        &'a self,
        filter: &Filter,
    ) -> impl Iterator<Item = Result<(Option<GameId>, String)>> + use<'a> {
        let mut records = self.kept_records(filter);
        flatten_result(Annotator::new(self, filter).map(|mut annotator| {
            std::iter::from_fn(move || {
                let tree = match records.next() {
                    Some(record) => {
                        record.and_then(|record| Ok((Some(record.id()), annotator.game(record)?)))
                    }
                    None => annotator.next_other().transpose()?.map(|game| (None, game)),
                };
                Some(tree.map(|(id, game)| (id, sgf::to_string(&game))))
            })
        }))
    }

    /// What [`Store::to_sgf`] cannot carry, of all that [`Writer::merge`](crate::Writer::merge) would copy with the
    /// same filter.
    pub fn left_out_of_sgf(&self, filter: &Filter) -> Result<LeftOut> {
        let mut left_out = LeftOut::default();
        let mut games = NodeFilter::new(filter, Scope::Records);
        for placed in self.all_added() {
            let (_, added) = placed?;
            match added.place {
                _ if added.tag.is_empty() => {}
                None => left_out.position_comments += u64::from(self.keeps_added(filter, &added)?),
                Some(place) => left_out.data_comments += u64::from(games.keeps(self, place)?),
            }
        }
        if self.segments().iter().any(|segment| segment.has_data()) {
            for game in self.kept_records(filter) {
                left_out.games_with_data += u64::from(game?.has_data(filter.main_line)?);
            }
        }
        if filter.keeps_all_games() {
            left_out.explored_positions = self.explored_count()?;
        } else {
            left_out.explored_positions =
                self.kept_explored(filter).try_fold(0, |count, it| it.map(|_| count + 1))?;
        }
        Ok(left_out)
    }
}

struct Annotator<'a> {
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
                let mut game = Game::starting_at(&Position { board: added.board, to_play: Color::Black });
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
        .ok_or_else(|| Error::invalid(ErrorKind::Invalid, "a comment cannot be written as SGF"))
}
