//! Games as Parquet tables, for SQL engines.

mod column;
mod exporter;
mod rows;
mod states;
mod table;

use std::path::Path;

use self::exporter::Exporter;
use super::{ExportReport, StagedExport};
use crate::store::{Filter, Result, Store};

impl Store {
    /// Writes the games and comments that a filter keeps to a new folder of Parquet tables, which appears only
    /// when it is whole. A path that exists is refused.
    ///
    /// The tables are `BoardState`, `Move`, `Node`, `Comment`, `TextComment`, `DataComment`, `GameTree` and
    /// `Game`, each a folder of parts; `docs/scaling-out.md` has their columns. `BoardState` has each distinct
    /// board once, as [`Board::packed`](crate::Board::packed) gives it, so a join on it answers as a lookup
    /// without symmetry and with ko marks does. Explored positions are left out.
    ///
    /// The memory that it takes does not grow with the number of games.
    ///
    /// ```
    /// use okonomi::{Filter, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    /// # let outside = tempfile::tempdir()?;
    /// # let path = outside.path().join("tables");
    ///
    /// assert_eq!(Store::open(&folder)?.export_parquet(&path, &Filter::new())?.games, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export_parquet(&self, path: impl AsRef<Path>, filter: &Filter) -> Result<ExportReport> {
        let staged = StagedExport::new(self.vfs(), path.as_ref())?;
        let report = Exporter::new(self, filter, &staged)?.run()?;
        staged.publish().map(|()| report)
    }
}
