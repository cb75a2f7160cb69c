//! Taking the games of the files that a sync reads.
//!
//! The stored games of those files, and of the files that have gone, are *loose*. A loose game stays if some file
//! turns out to have it, and otherwise goes at the end. A game that the store seems to have already waits until
//! then, since the stored one may be loose.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Survey;
use super::plan::Plan;
use crate::import::appender::Appender;
use crate::import::heirs::{Newcomers, corrected_among, hand_over, other_records, retire};
use crate::import::names::FileName;
use crate::import::request::Input;
use crate::import::stored_file::StoredFile;
use crate::import::waiting::{WaitingGame, WaitingGames};
use crate::import::{ImportEvent, Problem};
use crate::sgf::Extent;
use crate::store::build::Prepared;
use crate::store::copies::is_version_of;
use crate::store::records::{FileRecord, FileState};
use crate::store::{GameId, Origin, Result, Skip, Store};

pub(in crate::import) struct Syncing {
    /// The store as it was before the sync.
    before: Store,
    survey: Survey,
    plan: Plan,
    /// Whether any game was loose at the start.
    may_remove: bool,
    reading: Option<Reading>,
    /// Each game that its file has turned out not to have, with the name of that file.
    dropped: BTreeMap<GameId, String>,
    /// What the files that have been read have now, by name.
    files: BTreeMap<String, Contents>,
    waiting: WaitingGames,
    undecided: Vec<(Arc<FileName>, u32, WaitingGame)>,
}

struct Reading {
    file: Arc<FileName>,
    /// Its stored games that it has not yet been found to have.
    missing: StoredFile,
    is_whole: bool,
}

/// The games of a file, each with its place.
#[derive(Default)]
struct Contents {
    /// Those that it had before.
    kept: Vec<(u32, GameId)>,
    /// Those that stand for its new ones.
    newcomers: Vec<(u32, GameId)>,
    /// How many of those have been added for it.
    added: u64,
}

impl Syncing {
    /// Also gives the files to read.
    pub fn new(appender: &mut Appender<'_>, mut survey: Survey) -> Result<(Self, Input<'static>)> {
        let before = appender.state.view.clone();
        let mut plan = Plan::new(appender, &before, &mut survey)?;
        let chosen = Input::Chosen(survey.path.clone(), std::mem::take(&mut plan.visits));
        let syncing = Self {
            before,
            survey,
            may_remove: !plan.orphans.is_empty() || plan.stored.values().any(|games| !games.is_empty()),
            plan,
            reading: None,
            dropped: BTreeMap::new(),
            files: BTreeMap::new(),
            waiting: WaitingGames(appender.state.settings.spool()),
            undecided: Vec::new(),
        };
        Ok((syncing, chosen))
    }

    pub fn take_game(
        &mut self,
        appender: &mut Appender<'_>,
        file: &Arc<FileName>,
        place: u32,
        game: &Prepared,
        extent: Extent,
    ) -> Result<()> {
        let mut reading = self.resume(file)?;
        reading.is_whole &= extent == Extent::Whole;
        // Even where duplicates are wanted, a loose game that has only moved must be known again.
        let may_have_moved = self.may_remove && appender.rules.skip == Skip::None;
        if let Some(id) = reading.missing.take_identical(&game.bytes, place)? {
            self.keep(appender, file, place, id)?;
            self.contents(file).kept.push((place, id));
        } else if extent == Extent::CutOff && reading.missing.continues(&game.bytes, place)? {
            appender.report.duplicates += 1;
        } else if self.may_remove
            && (appender.duplicate_of(game)?.is_some()
                || (may_have_moved && appender.state.duplicate_of(game, Skip::Identical)?.is_some()))
        {
            self.undecided.push((Arc::clone(file), place, self.waiting.put(&game.bytes)?));
        } else {
            self.add(appender, file, place, game)?;
        }
        self.reading = Some(reading);
        Ok(())
    }

    pub fn take_rejection(&mut self, file: &Arc<FileName>) -> Result<()> {
        self.reading = Some(Reading { is_whole: false, ..self.resume(file)? });
        Ok(())
    }

    pub fn end_file(&mut self, appender: &mut Appender<'_>) -> Result<()> {
        let Some(Reading { file, missing, is_whole }) = self.reading.take() else { return Ok(()) };
        if is_whole {
            self.dropped.extend(missing.games().map(|id| (id, file.label.clone())));
        } else if missing.games().next().is_some() {
            // The file may have been renamed, or its games may have no folder yet.
            for id in missing.games() {
                appender.state.relabel(id, file.origin(self.before.live_game(id)?.row.index(), None))?;
            }
            let cause = "the file was not read whole, so none of its stored games is removed".to_owned();
            appender.tell(Problem::warning(file.shown(), cause));
        }
        Ok(())
    }

    pub fn finish(mut self, appender: &mut Appender<'_>) -> Result<()> {
        let left_their_files: BTreeSet<_> = self.dropped.keys().chain(&self.plan.orphans).copied().collect();
        let mut going = self.keep_moved(appender, &left_their_files)?;
        self.leave_to_other_folders(appender, &mut going)?;
        retire(appender.state, &self.before, &going)?;
        for (file, place, game) in std::mem::take(&mut self.undecided) {
            let game = self.waiting.get(game)?;
            self.add(appender, &file, place, &game)?;
        }
        self.forget_files(appender)?;
        for (file, contents) in self.files.iter().filter(|(_, contents)| contents.added > 0) {
            (appender.observer)(ImportEvent::Added { file, games: contents.added });
        }
        self.hand_over_corrections(appender, &left_their_files, &going)
    }

    /// The file being read, which starts here if it has given nothing yet.
    fn resume(&mut self, file: &Arc<FileName>) -> Result<Reading> {
        if let Some(reading) = self.reading.take() {
            return Ok(reading);
        }
        let missing =
            StoredFile::new(&self.before, self.plan.stored.remove(&file.label).unwrap_or_default())?;
        Ok(Reading { file: Arc::clone(file), missing, is_whole: true })
    }

    fn contents(&mut self, file: &FileName) -> &mut Contents {
        self.files.entry(file.label.clone()).or_default()
    }

    /// Keeps a loose game as the one in a place of a file.
    fn keep(&self, appender: &mut Appender<'_>, file: &FileName, place: u32, id: GameId) -> Result<()> {
        let old = self.before.live_game(id)?.origin()?;
        // A game without a folder is known for the file's by its name, which spares a row for each of them.
        if old.folder.is_none() && (old.file, old.index) == (Some(&file.label), place) {
            return appender.skip(file, place, id);
        }
        appender.state.relabel(id, file.origin(place, None))?;
        appender.recorder.own(file);
        appender.report.duplicates += 1;
        Ok(())
    }

    fn add(
        &mut self,
        appender: &mut Appender<'_>,
        file: &FileName,
        place: u32,
        game: &Prepared,
    ) -> Result<()> {
        let next = appender.state.next_game();
        let id = appender.add_unless_duplicate(file, place, game)?;
        let contents = self.contents(file);
        contents.newcomers.push((place, id));
        contents.added += u64::from(id == next);
        Ok(())
    }

    /// Keeps the loose games that are now in another file, and gives the rest.
    fn keep_moved(
        &mut self,
        appender: &mut Appender<'_>,
        loose: &BTreeSet<GameId>,
    ) -> Result<BTreeSet<GameId>> {
        if self.undecided.is_empty() {
            return Ok(loose.clone());
        }
        let mut loose = StoredFile::new(&self.before, loose.iter().copied())?;
        for (file, place, game) in std::mem::take(&mut self.undecided) {
            match loose.take_identical(&self.waiting.get(game)?.bytes, place)? {
                Some(id) => self.keep(appender, &file, place, id)?,
                None => self.undecided.push((file, place, game)),
            }
        }
        Ok(loose.games().collect())
    }

    /// Lets a game stay as that of a file in another folder, if that file was imported and relies on it.
    fn leave_to_other_folders(
        &self,
        appender: &mut Appender<'_>,
        going: &mut BTreeSet<GameId>,
    ) -> Result<()> {
        if going.is_empty() {
            return Ok(());
        }
        for (folder, records) in self.before.file_records(|folder| !self.survey.is_its(folder))? {
            let mut records: Vec<_> =
                records.into_values().filter(|record| !record.borrowed.is_empty()).collect();
            records.sort_by(|a, b| a.path.cmp(&b.path));
            for mut record in records {
                let taken: Vec<_> =
                    record.borrowed.extract_if(.., |borrowed| going.remove(&borrowed.game)).collect();
                for borrowed in &taken {
                    let origin = Origin {
                        folder: Some(folder),
                        file: Some(&record.path),
                        index: borrowed.place,
                        source: None,
                    };
                    appender.state.relabel(borrowed.game, origin)?;
                }
                if !taken.is_empty() {
                    // The file may have only a copy of the game, which its own sync will put right.
                    record.state = FileState::Unread;
                    appender.state.add_file(folder, &record)?;
                }
            }
        }
        Ok(())
    }

    fn forget_files(&self, appender: &mut Appender<'_>) -> Result<()> {
        for &key in &self.plan.gone {
            appender.state.add_file(&self.survey.folder, &FileRecord::gone(key))?;
        }
        let Some((folder, keys)) = &self.survey.moved_from else { return Ok(()) };
        keys.iter().try_for_each(|&key| appender.state.add_file(folder, &FileRecord::gone(key)))
    }

    /// Reports the games that have gone, and finds heirs for all that have left their files.
    fn hand_over_corrections(
        &self,
        appender: &mut Appender<'_>,
        left_their_files: &BTreeSet<GameId>,
        gone: &BTreeSet<GameId>,
    ) -> Result<()> {
        let corrected = corrected_among(appender.state, &self.before, left_their_files)?;
        let after = appender.state.view.clone();
        let mut newcomers = BTreeMap::new();
        for &id in left_their_files {
            if gone.contains(&id) {
                self.report_gone(appender, id)?;
            }
            if !corrected.contains(&id) {
                continue;
            }
            let old = self.before.live_game(id)?;
            let mut heirs = Vec::new();
            if let Some((label, contents)) =
                self.dropped.get(&id).and_then(|label| self.files.get_key_value(label))
            {
                if !newcomers.contains_key(label) {
                    newcomers
                        .insert(label, Newcomers::new(&after, &contents.newcomers, contents.kept.iter())?);
                }
                for heir in newcomers[label].heirs_of(old, appender.state)? {
                    // If a copy of the file has kept the game, its corrections follow only its next version.
                    let new = after.live_game(heir)?;
                    if gone.contains(&id) || (new.origin()?.file == Some(label) && is_version_of(new, old)?) {
                        heirs.push(heir);
                    }
                }
            }
            if gone.contains(&id) {
                heirs.extend(other_records(&self.before, &after, id)?);
            }
            hand_over(appender, &self.before, id, &heirs)?;
        }
        Ok(())
    }

    fn report_gone(&self, appender: &mut Appender<'_>, id: GameId) -> Result<()> {
        let entry = self.before.entry(id)?;
        let its_file = self.dropped.get(&id).and_then(|label| self.files.get(label));
        if its_file.is_some_and(|contents| !contents.newcomers.is_empty()) {
            appender.report.replaced += 1;
            (appender.observer)(ImportEvent::Replaced(&entry));
        } else {
            appender.report.removed += 1;
            (appender.observer)(ImportEvent::Removed(&entry));
        }
        Ok(())
    }
}
