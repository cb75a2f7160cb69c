//! Checking a whole store.

use std::convert::Infallible;
use std::sync::Arc;

use crate::comments::check_added;
use crate::copies::check_links;
use crate::edits::check_edits;
use crate::engine::{self, StorageError, StorageErrorKind, available_threads, pipeline, require_wanted};
use crate::games::{batches, check_data, check_game, check_names, check_removals};
use crate::positions::{BlockRow, Blocks, busy_count, check_block, check_busy};
use crate::store::{Error, IndexKind, IndexSums, Result, Segment, Store};
use crate::values::{check_segment_of_values, check_values};

/// The most faults that a report lists.
const MAX_LISTED: usize = 1000;
/// A smaller segment is checked on the caller's thread.
const SMALL: u64 = 1 << 18;
/// How many busy positions go to a thread at once.
const BUSY_BATCH: usize = 16;

/// What [`Store::verify`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
#[must_use = "damage is in the report, and is not an error"]
pub struct VerifyReport {
    /// The first 1,000 faults. Each names its file and its offset.
    pub faults: Vec<StorageError>,
    /// How many more were found.
    pub unlisted: u64,
}

impl VerifyReport {
    /// Whether nothing is wrong.
    pub fn is_sound(&self) -> bool {
        self.faults.is_empty()
    }

    fn add(&mut self, faults: impl IntoIterator<Item = StorageError>) {
        for fault in faults {
            // Several checks can stumble over the same bytes.
            let is_same =
                |known: &StorageError| (known.offset(), known.path()) == (fault.offset(), fault.path());
            if self.faults.len() == MAX_LISTED {
                self.unlisted += 1;
            } else if !self.faults.iter().any(is_same) {
                self.faults.push(fault);
            }
        }
    }
}

impl Store {
    /// Reads every byte of the store, on all cores, and lists what is wrong.
    ///
    /// It checks every checksum, even those that have passed before. Then it replays every game, and checks
    /// that boards, indexes, summaries, counts, comments, edits, removals, links, data and values agree with the moves.
    ///
    /// Damage goes in the report; an error means that the check could not be made. Damage that keeps a store
    /// from opening is an error of [`Store::open`].
    ///
    /// ```no_run
    /// let report = okonomi::Store::open("games")?.verify()?;
    /// for fault in &report.faults {
    ///     eprintln!("{fault}");
    /// }
    /// # Ok::<(), okonomi::Error>(())
    /// ```
    pub fn verify(&self) -> Result<VerifyReport> {
        let mut report = VerifyReport::default();
        // Opening checks the manifest, and each segment's length, header and directory.
        match self.reopen() {
            Ok(_) => {}
            Err(Error::Storage(fault)) if fault.kind() != StorageErrorKind::Io => report.add([fault]),
            Err(error) => return Err(error),
        }
        check_chain(self.segments(), &mut report, |number, report| self.check_contents(number, report));
        let of_values = self.value_layers().segments_of_values();
        check_chain(of_values, &mut report, |number, report| {
            report.add(check_segment_of_values(&of_values[number]).err());
        });
        report.add(check_removals(self).err());
        // Links are held to the boards and the amendments, and would only repeat their faults.
        if report.is_sound() {
            match check_links(self) {
                Err(Error::Storage(fault)) => report.add([fault]),
                other => other?,
            }
        }
        // After a cancel the checks end early, and their faults mean nothing.
        require_wanted()?;
        Ok(report)
    }

    fn check_contents(&self, number: usize, report: &mut VerifyReport) {
        let segment = &*self.segments()[number];
        let batches = match batches(segment) {
            Ok(batches) => batches,
            Err(fault) => return report.add([fault]),
        };
        let blocks = Blocks::read(segment).unwrap_or_else(|fault| {
            report.add([fault]);
            Blocks::default()
        });
        let mut audit = Audit { segment, sums: IndexSums::new(segment), is_sound: true, report };
        let records: [Check<'_>; 7] = [
            &|_| faults([check_names(segment)]),
            &|sums| faults([check_added(self, number, sums)]),
            &|sums| faults([check_edits(self, segment, sums)]),
            &|_| faults(segment.file_records(|_| None).map(|record| record.map(drop))),
            &|_| faults([segment.alias_rows().map(drop), segment.fates().map(drop)]),
            &|_| faults([check_data(segment)]),
            &|sums| faults([check_values(segment, sums)]),
        ];
        let tables = IndexKind::ALL.map(Job::Index).into_iter().chain(records.map(Job::Records));
        let games = blocks.rows().map(Job::Block).chain(batches.into_iter().map(Job::Games));
        audit.run(tables.chain(games), |job, sums| match job {
            Job::Index(kind) => faults([sums.read_index(kind)]),
            Job::Records(check) => check(sums),
            Job::Block(row) => check_block(segment, row, sums),
            Job::Games(games) => faults(games.map(|number| {
                let game = segment.game(number)?;
                if blocks.have(game) { Ok(()) } else { check_game(game, sums).map(drop) }
            })),
        });
        // What follows trusts the boards, and would only repeat their faults.
        if audit.is_sound {
            let count = busy_count(segment);
            audit.run((0..count).step_by(BUSY_BATCH), |first, sums| {
                faults((first..count.min(first + BUSY_BATCH)).map(|row| check_busy(segment, row, sums)))
            });
        }
        if audit.is_sound {
            audit.report.add(audit.sums.faults());
        }
    }
}

/// Checks the order and the checksums of segments that follow each other, and the contents of those that pass.
fn check_chain(
    segments: &[Arc<Segment>],
    report: &mut VerifyReport,
    check_contents: impl Fn(usize, &mut VerifyReport),
) {
    let mut covered = None;
    for (number, segment) in segments.iter().enumerate() {
        let [first, last] = segment.meta.covers;
        let is_later = segment.listed.is_some_and(|listed| listed.name < last);
        if covered.replace(last) >= Some(first) || first > last || is_later {
            report.add([segment.damaged("the segments that it was combined from are out of order")]);
        }
        let mut damaged = segment.file.damaged_blocks().peekable();
        if damaged.peek().is_some() {
            report.add(damaged);
        } else {
            check_contents(number, report);
        }
    }
}

/// The check of one subject's records.
type Check<'a> = &'a (dyn Fn(&mut IndexSums<'_>) -> Vec<StorageError> + Sync);

enum Job<'a> {
    Index(IndexKind),
    Records(Check<'a>),
    Block(BlockRow),
    /// Those that are in no block.
    Games(std::ops::Range<u32>),
}

fn faults(results: impl IntoIterator<Item = engine::Result<()>>) -> Vec<StorageError> {
    results.into_iter().filter_map(Result::err).collect()
}

/// The checks of one segment.
struct Audit<'a> {
    segment: &'a Segment,
    sums: IndexSums<'a>,
    is_sound: bool,
    report: &'a mut VerifyReport,
}

impl<'a> Audit<'a> {
    fn run<J: Send>(
        &mut self,
        jobs: impl Iterator<Item = J>,
        check: impl Fn(J, &mut IndexSums<'a>) -> Vec<StorageError> + Sync,
    ) {
        let segment = self.segment;
        let threads = if segment.file.file_len() < SMALL { 1 } else { available_threads() };
        let work = |job: J| {
            let mut sums = IndexSums::new(segment);
            (check(job, &mut sums), sums)
        };
        let mut gather = |(faults, sums): (Vec<StorageError>, IndexSums<'a>)| {
            self.is_sound &= faults.is_empty();
            self.report.add(faults);
            self.sums.add(&sums);
            Ok::<(), Infallible>(())
        };
        let mut jobs = jobs.take_while(|_| require_wanted().is_ok());
        let Ok(()) =
            pipeline(threads, work, &mut gather, |pool| jobs.try_for_each(|job| pool.submit(job, 1)));
    }
}
