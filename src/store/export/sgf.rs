//! Games as SGF: one collection, or a file each.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use super::staged::StagedExport;
use super::{ExportReport, LeftOut};
use crate::go::{Game, NodeIndex};
use crate::sgf;
use crate::store::read::NodeFilter;
use crate::store::segment::StoredGame;
use crate::store::segment_filter::Scope;
use crate::store::{Error, Filter, Result, Store};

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
        for text in self.to_sgf(filter) {
            let text = text?;
            file.write_all(text.as_bytes()).map_err(fault)?;
            report.games += 1;
            report.bytes += text.len() as u64;
        }
        file.into_inner().map_err(|error| fault(error.into_error()))?;
        staged.publish().map(|()| report)
    }

    /// Writes each game of [`Store::to_sgf`] to a file of its own, such as `game-7.sgf`, in a new folder that appears
    /// only when it is whole. A path that exists is refused.
    pub fn export_sgf_files(&self, folder: impl AsRef<Path>, filter: &Filter) -> Result<ExportReport> {
        let staged = StagedExport::new(self.vfs(), folder.as_ref())?;
        let mut report = ExportReport { left_out: Some(self.left_out_of_sgf(filter)?), ..Default::default() };
        let fault = |error| staged.fault(error);
        fs::create_dir(staged.path()).map_err(fault)?;
        for game in self.kept_records(filter) {
            let game = game?;
            let text = sgf::to_string(&self.annotated(game, filter.main_line)?);
            fs::write(staged.path().join(format!("game-{}.sgf", game.id())), &text).map_err(fault)?;
            report.games += 1;
            report.bytes += text.len() as u64;
        }
        staged.publish().map(|()| report)
    }

    /// Each record of the games that a filter keeps as FF\[4\] text, in order of id. Joined, they are one collection.
    ///
    /// Text comments that were added to a node follow its own comment, each after an empty line. SGF has no
    /// place for ids, files, sources, the data of nodes, data comments, comments on positions or explored positions.
    pub fn to_sgf<'a>(&'a self, filter: &Filter) -> impl Iterator<Item = Result<String>> + use<'a> {
        let main_line = filter.main_line;
        self.kept_records(filter).map(move |game| Ok(sgf::to_string(&self.annotated(game?, main_line)?)))
    }

    /// What [`Store::to_sgf`] cannot carry, of all that [`Writer::merge`](crate::Writer::merge) would copy with the
    /// same filter.
    pub fn left_out_of_sgf(&self, filter: &Filter) -> Result<LeftOut> {
        let mut left_out = LeftOut::default();
        let mut games = NodeFilter::new(filter, Scope::Records);
        for placed in self.all_added() {
            let (_, added) = placed?;
            match added.place {
                _ if added.is_deleted() => {}
                None => left_out.position_comments += u64::from(self.keeps_added(filter, &added)?),
                Some(place) if !games.keeps(self, place)? => {}
                Some(_) if added.tag.is_empty() => {
                    left_out.comment_sources += u64::from(!added.source.is_empty())
                }
                Some(_) => left_out.data_comments += 1,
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

    fn annotated(&self, stored: StoredGame<'_>, main_line: bool) -> Result<Game> {
        let mut game = stored.decode_without_data(main_line)?;
        let root = stored.root_id();
        let mut comments: BTreeMap<NodeIndex, Vec<String>> = BTreeMap::new();
        for added in self.added_to(stored.id())?.iter().filter(|added| added.tag.is_empty()) {
            let offset = added.place.and_then(|(_, node)| node.0.checked_sub(root.0)?.try_into().ok());
            // The node is not there if it is in a variation that was left out.
            let Some(node) = offset.and_then(|offset| game.node(NodeIndex(offset))) else { continue };
            let texts = comments.entry(node.index()).or_insert_with(|| Vec::from_iter(node.comment()));
            texts.push(String::from_utf8_lossy(added.body).into_owned());
        }
        for (node, texts) in comments {
            game.set_property(node, "C", &texts.join("\n\n"))
                .map_err(|error| Error::Invalid(error.to_string()))?;
        }
        Ok(game)
    }
}
