//! Importing game records: finding them, parsing and replaying on all cores, and appending in order.

mod appender;
mod feed;
mod found;
mod heirs;
mod names;
mod open;
mod parse;
mod recorder;
mod replace;
mod request;
mod sink;
mod stored_file;
mod sync;
#[cfg(feature = "archives")]
mod unpack;
mod waiting;
mod walk;

use std::path::Path;

pub use request::{Import, ImportEvent, ImportReport, Problem};

use self::appender::Appender;
use self::feed::Feed;
use self::parse::{Items, Parsing};
use self::recorder::Recorder;
use self::replace::Replacing;
use self::sink::{Mode, Sink};
use self::sync::{Survey, Syncing};
use crate::engine::pipeline;
use crate::store::{Result, Writer};

impl Writer {
    /// Adds the games of a file, a folder or an archive, leaving out those that the store has. Another record of a
    /// game that it has is added, and [linked](Writer::dedupe) to that game.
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
        let Import { mut inputs, mut rules, observer } = import;
        self.change(|state| {
            let threads = state.settings.threads;
            if rules.sync || rules.replace { state.finish_segment() } else { state.catch_up_with_edits() }?;
            let before = state.view.clone();
            let survey = rules.sync.then(|| Survey::new(&before, &inputs, &rules, threads)).transpose()?;
            if let Some(survey) = &survey {
                rules.source = rules.source.or(survey.source.clone());
            }
            let recorder = Recorder::new(&before);
            let mut appender = Appender::new(state, &rules, observer, recorder);
            let mode = match survey {
                Some(survey) => {
                    let (syncing, chosen) = Syncing::new(&mut appender, survey)?;
                    inputs = vec![chosen];
                    Mode::Syncing(Box::new(syncing))
                }
                None if rules.replace => Mode::Replacing(Box::new(Replacing::new(&appender)?)),
                None => Mode::Adding,
            };
            let mut sink = Sink { appender, mode, place: 0 };
            let work = |job| parse::run(job, Parsing { strict: rules.strict, encoding: rules.encoding });
            let mut append = |mut items: Items| items.try_for_each(|item| sink.take(item));
            pipeline(threads, work, &mut append, |pipeline| Feed::new(pipeline, &rules).run(inputs))?;
            sink.finish()
        })
    }
}
