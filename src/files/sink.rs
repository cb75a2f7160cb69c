//! Taking the results of the jobs in order, and keeping the report.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{
    Carried, ChangedFile, Extras, FileName, ImportEvent, ImportReport, Known, Observer, Problem, Reach,
    Reading, Recognised, Rules,
};
use crate::engine::require_wanted;
use crate::games::{Prepared, Skip};
use crate::identity::Arrivals;
use crate::sgf::{Extent, WarningKind};
use crate::store::{GameId, Result, State, Writer};

/// The most warnings of one kind, and the most rejections, that a report lists.
const MAX_LISTED: u64 = 1000;

impl Writer {
    /// Takes in files, all in one change. `roots` are the real paths of the inputs. `feed` is given what the store knows
    /// of them, how many threads it may use, and where to put what it reads.
    pub(crate) fn take_files(
        &self,
        roots: &[PathBuf],
        moved_from: Option<&Path>,
        rules: &Rules,
        observer: Observer<'_>,
        feed: impl FnOnce(&Known<'_>, usize, &mut dyn FnMut(Item) -> Result<()>) -> Result<()>,
    ) -> Result<ImportReport> {
        self.change(|state| {
            state.finish_segment()?;
            let before = state.view.clone();
            let known = Known::new(&before, roots, moved_from, rules)?;
            let threads = state.settings.threads;
            let mut sink = Sink {
                first_new: state.next_game(),
                state,
                rules,
                known: &known,
                observer,
                report: ImportReport::default(),
                folder_source: if rules.reach == Reach::Folders { known.last_source()? } else { None },
                seen: vec![false; known.files.len()],
                closed: BTreeSet::new(),
                kept: BTreeSet::new(),
                in_streams: BTreeMap::new(),
                changes: Vec::new(),
                carried: Carried::default(),
                reading: None,
                warnings: HashMap::new(),
            };
            feed(&known, threads, &mut |item| sink.take(item))?;
            sink.finish(roots)
        })
    }
}

pub(super) struct Sink<'a> {
    pub state: &'a mut State,
    pub rules: &'a Rules,
    pub known: &'a Known<'a>,
    pub observer: Observer<'a>,
    pub report: ImportReport,
    /// The id of the first record that the import adds.
    pub first_new: GameId,
    /// The source of a sync's new games, if it has been given none.
    pub folder_source: Option<&'a str>,
    /// For each known file, whether it has been met.
    pub seen: Vec<bool>,
    /// The files, folders and archives that could not be read.
    pub closed: BTreeSet<PathBuf>,
    /// The stored games that have been found in the files that they came from.
    pub kept: BTreeSet<GameId>,
    /// The stored games that streams have borrowed. For files, that is in their records.
    pub in_streams: BTreeMap<GameId, (Arc<FileName>, u32)>,
    pub changes: Vec<ChangedFile>,
    carried: Carried,
    /// The file being read, and the place in it of the next game. Games that cannot be read have places too.
    reading: Option<(Reading, u32)>,
    /// How many warnings of each kind there have been.
    warnings: HashMap<Option<WarningKind>, u64>,
}

impl Sink<'_> {
    fn take(&mut self, item: Item) -> Result<()> {
        require_wanted()?;
        match (item, self.reading.take()) {
            (Item::Listed(files), _) => (self.observer)(ImportEvent::Found(files)),
            (Item::PassedOver(path), _) => {
                self.report.passed_over += 1;
                (self.observer)(ImportEvent::PassedOver(&path));
            }
            (Item::Doubtful(archive, cause), _) => {
                self.closed.extend(archive.path());
                self.tell(Problem::warning(archive.shown(), format!("{cause}, so it may lack some files")));
            }
            (Item::Familiar { file, known }, _) => {
                self.settle(&file, &known)?;
                (self.observer)(ImportEvent::Progress(&self.report));
            }
            (Item::Opened { file, hash, known }, _) => {
                self.reading = Some((self.open(file, hash, known)?, 0))
            }
            (Item::Game { game, extent, extras, warnings }, Some((mut reading, place))) => {
                let extras = extras.map(|extras| *extras).unwrap_or_default();
                let mut id = None;
                if !extras.is_no_game {
                    id = self.take_game(&mut reading, place, &game, extent, extras.source.as_deref())?;
                }
                self.carried.add(extras, id);
                self.reading = Some((reading, place.saturating_add(1)));
                warnings.into_iter().for_each(|warning| self.tell(warning));
            }
            (Item::Game { .. }, None) => unreachable!("a file is opened before its games come"),
            (Item::Rejected { file, problem }, reading) => {
                self.reading = reading.map(|(reading, place)| (reading.spoilt(), place.saturating_add(1)));
                self.closed.extend(file.path());
                self.tell(problem);
            }
            (Item::EndOfFile, reading) => {
                reading.map_or(Ok(()), |(reading, _)| self.close(reading))?;
                self.report.files += 1;
                (self.observer)(ImportEvent::Progress(&self.report));
            }
        }
        Ok(())
    }

    pub fn tell(&mut self, problem: Problem) {
        (self.observer)(ImportEvent::Problem(&problem));
        self.report.warnings += u64::from(!problem.rejected);
        let count = if problem.rejected {
            &mut self.report.rejected
        } else {
            self.warnings.entry(problem.kind).or_default()
        };
        *count += 1;
        if *count <= MAX_LISTED {
            self.report.problems.push(problem);
        }
    }

    fn finish(mut self, roots: &[PathBuf]) -> Result<ImportReport> {
        if self.rules.reach == Reach::Folders {
            self.miss_deleted_files(roots)?;
        }
        let first = Some(self.first_new).filter(|_| self.rules.skip != Skip::None);
        let mut arrivals = Arrivals { first, games: Vec::new() };
        let exits = self.see_off(&mut arrivals)?;
        self.report.comments = self.state.take_carried(std::mem::take(&mut self.carried), &mut arrivals)?;
        self.report.copies = self.state.welcome(arrivals, &mut Vec::new())?;
        for &game in exits.keys() {
            let comments = self.known.store.added_to(game)?;
            if !comments.is_empty() {
                self.state.finish_builder()?;
                let is_seated = |id| self.state.view.added(id).is_ok_and(|added| added.place.is_some());
                let on_nodes = comments.iter().filter(|added| is_seated(added.id)).count() as u64;
                let on_positions = comments.len() as u64 - on_nodes;
                (self.observer)(ImportEvent::CommentsKept { game, on_nodes, on_positions });
            }
        }
        Ok(self.report)
    }
}

/// Part of a job's result.
pub(crate) enum Item {
    /// This many files have been found.
    Listed(u64),
    PassedOver(String),
    /// An archive, and why it may lack some of its files.
    #[cfg_attr(not(feature = "archives"), expect(dead_code))]
    Doubtful(FileName, &'static str),
    /// The start of a file that could be read, with a hash of its bytes if that is known.
    Opened {
        file: Arc<FileName>,
        hash: Option<u64>,
        known: Recognised,
    },
    /// A file that a sync need not parse. Nothing more comes of it.
    Familiar {
        file: FileName,
        known: Recognised,
    },
    Game {
        game: Box<Prepared>,
        extent: Extent,
        /// What an export has added to it.
        extras: Option<Box<Extras>>,
        warnings: Vec<Problem>,
    },
    /// A game, or the whole file if it has no other.
    Rejected {
        file: Arc<FileName>,
        problem: Problem,
    },
    EndOfFile,
}
