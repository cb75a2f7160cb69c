//! Games as SGF: one collection, or a file each.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use super::annotator::Annotator;
use super::staged::StagedExport;
use super::{ExportReport, LeftOut};
use crate::engine::flatten_result;
use crate::sgf;
use crate::store::read::NodeFilter;
use crate::store::segment_filter::Scope;
use crate::store::{Filter, GameId, Result, Store};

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
        let staged = StagedExport::new(self.vfs(), path.as_ref())?;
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
        staged.publish().map(|()| report)
    }

    /// Writes each game of [`Store::to_sgf`] to a file of its own, such as `game-7.sgf`, in a new folder that appears
    /// only when it is whole. A path that exists is refused. Trees that are no games go to `positions.sgf`.
    pub fn export_sgf_files(&self, folder: impl AsRef<Path>, filter: &Filter) -> Result<ExportReport> {
        let staged = StagedExport::new(self.vfs(), folder.as_ref())?;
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
        staged.publish().map(|()| report)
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
        }
        Ok(left_out)
    }
}
