//! Taking the results of the jobs in order.

use super::appender::Appender;
use super::parse::Item;
use super::replace::Replacing;
use super::sync::Syncing;
use super::{ImportEvent, ImportReport};
use crate::sgf::Extent;
use crate::store::Result;

pub(super) struct Sink<'a> {
    pub appender: Appender<'a>,
    pub mode: Mode,
    /// The place in its file of the next game. Games that cannot be read have places too.
    pub place: u32,
}

/// What becomes of the games that the store has from the files that are read.
pub(super) enum Mode {
    /// They stay.
    Adding,
    Replacing(Box<Replacing>),
    Syncing(Box<Syncing>),
}

impl Sink<'_> {
    pub fn take(&mut self, item: Item) -> Result<()> {
        let appender = &mut self.appender;
        appender.rules.require_wanted()?;
        match item {
            Item::Listed(files) => (appender.observer)(ImportEvent::Found(files)),
            Item::PassedOver(path) => {
                appender.report.passed_over += 1;
                (appender.observer)(ImportEvent::PassedOver(&path));
            }
            Item::Opened { file, hash } => appender.recorder.open(&file, hash)?,
            Item::Game { file, game, extent, warnings } => {
                let index = self.place;
                self.place = index.saturating_add(1);
                if extent != Extent::Whole {
                    appender.recorder.spoil(&file);
                }
                match &mut self.mode {
                    Mode::Adding => drop(appender.add_unless_duplicate(&file, index, &game)?),
                    Mode::Replacing(replacing) => {
                        replacing.take_game(appender, &file, index, &game, extent)?
                    }
                    Mode::Syncing(syncing) => syncing.take_game(appender, &file, index, &game, extent)?,
                }
                warnings.into_iter().for_each(|warning| appender.tell(warning));
            }
            Item::Rejected { file, problem } => {
                self.place = self.place.saturating_add(1);
                appender.recorder.spoil(&file);
                match &mut self.mode {
                    Mode::Adding => {}
                    Mode::Replacing(replacing) => replacing.take_rejection(&file)?,
                    Mode::Syncing(syncing) => syncing.take_rejection(&file)?,
                }
                appender.tell(problem);
            }
            Item::EndOfFile => {
                self.place = 0;
                match &mut self.mode {
                    Mode::Adding => appender.recorder.flush(appender.state)?,
                    Mode::Replacing(replacing) => replacing.end_file(appender)?,
                    Mode::Syncing(syncing) => syncing.end_file(appender)?,
                }
                appender.report.files += 1;
                (appender.observer)(ImportEvent::Progress(&appender.report));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<ImportReport> {
        let appender = &mut self.appender;
        match self.mode {
            Mode::Adding => {}
            Mode::Replacing(replacing) => replacing.finish(appender)?,
            Mode::Syncing(syncing) => syncing.finish(appender)?,
        }
        appender.recorder.flush(appender.state)?;
        appender.link()?;
        Ok(self.appender.report)
    }
}
