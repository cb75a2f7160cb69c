//! Importing game records: finding them, parsing and replaying on all cores, and appending in order.
//!
//! Every import follows its files in one way. It holds each file's games against those that the store [has](known) from
//! that file, and when all are read it decides which of the old ones [go](leaving). Its [`Reach`] only says which may.

mod feed;
mod found;
mod known;
mod leaving;
mod names;
mod open;
mod parse;
mod reading;
mod request;
mod roots;
mod sink;
#[cfg(feature = "archives")]
mod unpack;
mod walk;

use std::path::Path;

pub use request::{Import, ImportEvent, ImportReport, Problem};

use self::feed::Feed;
use self::known::Known;
use self::parse::{Items, Parsing};
use self::request::{Input, Reach};
use self::roots::{check_sync, root_of};
use self::sink::Sink;
use crate::engine::pipeline;
use crate::store::{Error, ErrorKind, Result, Writer};

impl Writer {
    /// Adds the games of a file, a folder or an archive, leaving out those that the store has. Another record of a
    /// game that it has is added, and [linked](Writer::dedupe) to that game. If a file has changed since it was
    /// imported, the new version of a game takes the place of the old one, with its added comments and edits.
    ///
    /// A file or a game that cannot be read is no error: it is in the report, and the rest are added.
    /// [`Writer::import_with`] has more choices.
    ///
    /// ```
    /// use okonomi::{Options, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// let report = writer.import("examples/games")?;
    /// writer.commit()?;
    /// assert_eq!(report.games, 36);
    /// report.problems.iter().for_each(|problem| eprintln!("{problem}"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn import(&self, path: impl AsRef<Path>) -> Result<ImportReport> {
        self.import_with(Import::new().path(path))
    }

    /// Adds the games of files, folders, archives and streams, in order. Within a folder that is the order of
    /// names, so ids never depend on the number of threads.
    pub fn import_with(&self, import: Import<'_>) -> Result<ImportReport> {
        let Import { mut inputs, rules, observer } = import;
        let path_of = |input: &Input<'_>| if let Input::Path(path) = input { root_of(path) } else { None };
        let roots: Vec<_> = inputs.iter().filter_map(path_of).collect();
        let moved_from =
            rules.moved_from.as_deref().filter(|_| rules.reach == Reach::Folders).and_then(root_of);
        if moved_from.is_some() && inputs.len() != 1 {
            return Err(Error::invalid(
                ErrorKind::Conflict,
                "give either one folder, or no place that it has moved from",
            ));
        }
        self.change(|state| {
            state.finish_segment()?;
            let before = state.view.clone();
            let known = Known::new(&before, &roots, moved_from.as_deref(), &rules)?;
            if rules.reach == Reach::Folders {
                check_sync(&mut inputs, &known, &rules)?;
            }
            let threads = state.settings.threads;
            let parsing = Parsing { rules: &rules, known: &known };
            let mut sink = Sink::new(state, &rules, &known, observer)?;
            let mut append = |mut items: Items<'_>| items.try_for_each(|item| sink.take(item));
            let work = |job| parse::run(job, parsing);
            pipeline(threads, work, &mut append, |pipeline| {
                Feed::new(pipeline, parsing, threads).run(inputs)
            })?;
            sink.finish(&roots)
        })
    }
}
