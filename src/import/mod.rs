//! Importing SGF files: finding them, parsing and replaying on all cores, and appending in order.

mod appender;
#[cfg(feature = "archives")]
mod archive;
mod feed;
mod heirs;
mod parse;
mod replace;
mod request;
mod sink;
mod stored_file;
mod waiting;
mod walk;

use std::path::Path;

pub use request::{Import, ImportEvent, ImportReport, Problem};

use self::feed::Feed;
use self::sink::Sink;
use crate::engine::pipeline;
use crate::store::{Result, Writer};

impl Writer {
    /// Adds the games of an SGF file, a folder or an archive, leaving out those that the store has.
    ///
    /// A file or a game that cannot be read is no error: it is in the report, and the rest are added.
    /// [`Writer::import_with`] has more choices.
    pub fn import(&self, path: impl AsRef<Path>) -> Result<ImportReport> {
        self.import_with(Import::new().path(path))
    }

    /// Adds the games of files, folders, archives and streams, in order. Within a folder that is the order of
    /// names, so ids never depend on the number of threads.
    pub fn import_with(&self, import: Import<'_>) -> Result<ImportReport> {
        let Import { inputs, rules, observer } = import;
        self.change(|state| {
            let threads = state.settings.threads;
            let mut sink = Sink::new(state, &rules, observer)?;
            let work = |job| parse::run(job, rules.strict);
            let mut append = |(mut items, mut rest): (Vec<_>, Vec<_>)| loop {
                items.into_iter().try_for_each(|item| sink.take(item))?;
                if rest.is_empty() {
                    return Ok(());
                }
                (items, rest) = work(rest);
            };
            pipeline(threads, work, &mut append, |pipeline| Feed::new(pipeline, &rules).run(inputs))?;
            sink.finish()
        })
    }
}
