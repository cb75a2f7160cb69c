//! Taking the results of the jobs in order.

use super::appender::Appender;
use super::parse::Item;
use super::replace::Replacing;
use super::request::{Observer, Rules};
use super::{ImportEvent, ImportReport};
use crate::store::Result;
use crate::store::State;

pub(super) struct Sink<'a> {
    appender: Appender<'a>,
    replacing: Option<Replacing>,
}

impl<'a> Sink<'a> {
    pub fn new(state: &'a mut State, rules: &'a Rules, observer: Observer<'a>) -> Result<Self> {
        let mut appender = Appender { state, rules, observer, report: ImportReport::default() };
        let replacing = rules.replace.then(|| Replacing::new(&mut appender)).transpose()?;
        Ok(Self { appender, replacing })
    }

    pub fn take(&mut self, item: Item) -> Result<()> {
        let appender = &mut self.appender;
        match item {
            Item::Listed { found, passed_over } => {
                appender.report.passed_over += passed_over;
                (appender.observer)(ImportEvent::Found(found));
            }
            Item::Game { file, index, game, extent, warnings } => {
                if let Some(replacing) = &mut self.replacing {
                    replacing.take_game(appender, &file, index, &game, extent)?;
                } else {
                    appender.add_unless_duplicate(&file, index, &game)?;
                }
                warnings.into_iter().for_each(|warning| appender.tell(warning));
            }
            Item::Rejected { file, problem } => {
                if let Some(replacing) = &mut self.replacing {
                    replacing.take_rejection(&file)?;
                }
                appender.tell(problem);
            }
            Item::EndOfFile => {
                if let Some(replacing) = &mut self.replacing {
                    replacing.end_file(appender)?;
                }
                appender.report.files += 1;
                (appender.observer)(ImportEvent::Progress(&appender.report));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<ImportReport> {
        if let Some(replacing) = self.replacing {
            replacing.finish(&mut self.appender)?;
        }
        Ok(self.appender.report)
    }
}
