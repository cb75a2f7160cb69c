//! Narrowing a run of searches, such as those of a tree, from a pattern to those that add stones to it.
//!
//! Wherever a pattern matches, so do the stones of any pattern that it grew from. So one pass can note all that the
//! rectangle ever holds in those places, and a later search need only try the few that have held its own stones. Notes
//! only nominate: the search decides as it always does.

use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::{
    ChangesInside, Job, Nominee, PatternMatches, Placements, Portable, Possible, Scan, View, Worker, bits,
    each,
};
use crate::filter::Scope;
use crate::go::{Color, Point, Size, mix, with_vectors};
use crate::positions::{Change, GROUP, LATE, MAIN_LINE, NEVER, Plane};
use crate::store::Result;

/// The most notes that a run of searches keeps. They take 12 bytes each.
const MAX_NOTES: usize = 24 << 20;
/// The cost of taking notes is judged by one job in this many.
const SAMPLE: usize = 32;
const BUCKET_BITS: u32 = 12;
/// The bits of a note's key that say where the rectangle lies.
const PLACE: u32 = 0x3FF;

/// What the earlier searches of a run have noted. All have the same store and query, and no wildcards.
#[derive(Debug)]
pub(crate) struct Narrowing {
    /// About how many searches may follow from one pattern.
    searches: usize,
    /// No pattern of the run has more.
    most_stones: usize,
    /// Those of the first search, once they have been judged.
    jobs: Vec<Job>,
    bases: Vec<Base>,
    /// For this many more notes.
    room: usize,
}

/// A pattern, and all that stood in its rectangle together with its stones.
#[derive(Debug)]
struct Base {
    placements: Placements,
    /// Each thread's.
    notes: Vec<Notes>,
}

/// In buckets, by the top bits of their keys.
type Notes = Vec<Vec<Note>>;

#[derive(Clone, Copy, Debug)]
struct Note {
    /// The hash of what stood in the rectangle, above the index of its top left.
    key: u32,
    job: u32,
    game: u32,
}

impl Narrowing {
    pub fn new(searches: usize, most_stones: usize) -> Self {
        Self { searches, most_stones, jobs: Vec::new(), bases: Vec::new(), room: MAX_NOTES }
    }

    /// Drops the notes, for searches that have little to do with the earlier ones.
    pub fn forget(&mut self) {
        self.bases.clear();
        self.room = MAX_NOTES;
    }

    /// Leaves a search with the places that are worth trying. One that grew from no base becomes one, if that may pay.
    pub fn narrow(&mut self, search: &mut PatternMatches<'_>) -> Result<()> {
        if self.jobs.is_empty() {
            self.jobs = search.jobs.clone();
            let mut worker = Worker::new(search, Scope::Games);
            self.jobs.iter_mut().try_for_each(|job| worker.judge(job))?;
        }
        search.jobs.clone_from(&self.jobs);
        let mut base = self.bases.iter().position(|base| search.placements.grew_from(&base.placements));
        if base.is_none() && self.is_worth_notes(search)? {
            let (notes, count) = search.take_notes(self.most_stones, self.room)?;
            let overhead = (notes.len() + 1) * (size_of::<Vec<Note>>() << BUCKET_BITS) / size_of::<Note>();
            if count <= self.room {
                base = Some(self.bases.len());
                self.bases.push(Base { placements: search.placements.clone(), notes });
            }
            self.room = self.room.saturating_sub(count + overhead);
        }
        if let Some(base) = base {
            self.bases[base].nominate(search);
        }
        Ok(())
    }

    fn is_worth_notes(&self, search: &PatternMatches<'_>) -> Result<bool> {
        let mut worker = Worker::new(search, Scope::Games);
        let mut possible = Vec::new();
        let mut places = 0;
        for job in search.jobs.iter().step_by(SAMPLE) {
            worker.scan(job, None)?.find_possible(&mut possible);
            places += possible.iter().flat_map(|it| it.alive).map(u32::count_ones).sum::<u32>() as usize;
        }
        // About half of a rectangle gets filled, and a note costs about what a search spends on a placement in a block.
        let notes = places * search.jobs.len().min(SAMPLE) * search.drawn.area() / 2;
        let plain = search.placements.distinct().len() * search.jobs.len();
        Ok(notes <= plain * self.searches && notes < self.room)
    }
}

impl Base {
    fn nominate(&self, search: &mut PatternMatches<'_>) {
        let mut nominees = Vec::new();
        for variant in &search.placements.variants {
            let hash = variant
                .stone_kinds(search.query.board())
                .fold(start(variant.size), |hash, kind| hash ^ HASHES[kind]);
            for notes in &self.notes {
                for note in notes[bucket(hash)].iter().filter(|note| note.key & !PLACE == hash) {
                    if let Some(&Some(placement)) = variant.placements.get((note.key & PLACE) as usize) {
                        nominees.push(Nominee { job: note.job, placement, game: note.game });
                    }
                }
            }
        }
        nominees.sort_unstable_by_key(|it| u64::from(it.job) << 16 | u64::from(it.placement));
        let mut end = 0;
        let narrowed = |of_job: &[Nominee]| {
            end += of_job.len();
            Job { nominees: Some(end - of_job.len()..end), ..search.jobs[of_job[0].job as usize].clone() }
        };
        search.jobs = nominees.chunk_by(|a, b| a.job == b.job).map(narrowed).collect();
        search.placements.nominees = nominees;
    }
}

impl PatternMatches<'_> {
    /// The notes, and how many there should be. If that is more than there is room for, some are missing.
    fn take_notes(&self, most_stones: usize, room: usize) -> Result<(Vec<Notes>, usize)> {
        let taken = AtomicUsize::new(0);
        let note_job = |job: &Job, scan: &Scan<'_>, _: &mut _, notes: &mut Notes| {
            let job = self.job_of(job.segment, job.range().start) as u32;
            let left = room.saturating_sub(taken.load(Relaxed));
            let mut count = 0;
            let note = |key: u32, game: u32, stones: usize| {
                count += usize::from(stones <= most_stones);
                if stones <= most_stones && count <= left {
                    notes[bucket(key)].push(Note { key, job, game });
                }
            };
            with_vectors(
                #[inline(always)]
                || scan.take_notes(note),
            )?;
            taken.fetch_add(count, Relaxed);
            Ok(())
        };
        let mut notes = self.on_all_threads(|| vec![Vec::new(); 1 << BUCKET_BITS], note_job)?;
        notes.iter_mut().flatten().for_each(Vec::shrink_to_fit);
        Ok((notes, taken.into_inner()))
    }
}

impl Scan<'_> {
    /// Gives the key, the game and the number of stones of each note.
    #[inline(always)]
    fn take_notes(&self, mut note: impl FnMut(u32, u32, usize)) -> Result<()> {
        let mut possible = Vec::new();
        self.find_possible(&mut possible);
        let mut room = vec![Change(0); self.query.board().area()];
        for group in 0..self.block.len().div_ceil(GROUP) {
            for &Possible { placement, alive, .. } in possible.iter().filter(|it| it.alive[group] != 0) {
                let view = self.view(placement, group);
                for lane in each(alive[group]).map(|lane| group * GROUP + lane) {
                    let game = self.block.game(lane);
                    let times =
                        view.variant.stones.iter().map(|&(offset, _)| view.times[offset][lane % GROUP]);
                    let earliest = times.max().unwrap_or(0);
                    let fills = self.clean_fills(&view, lane, earliest, &mut room);
                    self.follow(&view, lane, earliest, fills, |hash, stones| {
                        note(hash | view.placement.base as u32, game, stones);
                    })?;
                }
            }
        }
        Ok(())
    }

    /// The moves on the clean points of a rectangle. Those before `earliest` come first, and the rest are in order.
    #[inline(always)]
    fn clean_fills<'r>(
        &self,
        view: &View<'_>,
        lane: usize,
        earliest: u8,
        room: &'r mut [Change],
    ) -> &'r [Change] {
        let has = |plane: &Plane| bits(plane, lane / GROUP) >> (lane % GROUP) & 1 != 0;
        let mut len = 0;
        for y in 0..view.variant.size.rows() {
            let start = self.query.board().index(Point::at(0, y));
            let row = start..start + usize::from(view.variant.size.columns());
            let planes = view.ever[row.clone()].iter().zip(&view.dirty[row.clone()]);
            for ((x, times), ([_, white], dirty)) in (0..).zip(&view.times[row]).zip(planes) {
                let time = times[lane % GROUP];
                let point = view.placement.origin.moved_by(Point::at(x, y));
                // Written always and kept only if needed, which spares a branch that cannot be predicted.
                room[len] = Change::new(time.into(), point, Color::white_if(has(white)), false);
                len += usize::from((time != NEVER) & !has(dirty));
            }
        }
        let mut early = 0;
        for at in 0..len {
            room.swap(early, at);
            early += usize::from(room[early].node() < earliest.into());
        }
        room[early..len].sort_unstable_by_key(|fill| fill.0);
        &room[..len]
    }

    /// Gives the hash of a rectangle and the number of its stones, each time that it changes and has the pattern's.
    #[inline(always)]
    fn follow(
        &self,
        view: &View<'_>,
        lane: usize,
        earliest: u8,
        mut fills: &[Change],
        mut note: impl FnMut(u32, usize),
    ) -> Result<()> {
        let mut changes = ChangesInside::new(Portable::default(), self, view, lane, earliest)?;
        let hashes = &*HASHES;
        let mut hash = start(view.variant.size);
        let mut stones = 0_isize;
        let mut missing = view.variant.stones.len() as isize;
        if missing == 0 {
            note(hash, 0);
        }
        let mut apply = |change: Change, is_new: bool| {
            let kind = change.kind_from(view.placement.origin);
            let coming = kind & !Change::GOES;
            let step = if kind == coming { 1 } else { -1 };
            hash ^= hashes[coming];
            stones += step;
            missing -= step * isize::from(view.variant.effects[coming] < 0);
            if missing == 0 && is_new {
                note(hash, stones as usize);
            }
        };
        let mut next = changes.next();
        // The time and the node of the last whole node.
        let mut last = (0, 0);
        while let Some((change, fork)) = next {
            let time = if fork == MAIN_LINE { change.node() } else { fork.into() };
            while let [fill, later @ ..] = fills
                && fill.node() <= time.max(earliest.saturating_sub(1).into())
            {
                apply(*fill, true);
                fills = later;
            }
            // What stands halfway through a node is on no board, and the way back from a variation has nothing new.
            next = changes.next();
            let is_last = next.is_none_or(|(next, _)| next.node() != change.node());
            let is_way_back = time == last.0 && time < LATE.into() && change.node() < last.1;
            apply(change, is_last && !is_way_back);
            if is_last {
                last = (time, change.node());
            }
        }
        for &fill in fills {
            apply(fill, true);
        }
        Ok(())
    }
}

fn bucket(hash: u32) -> usize {
    (hash >> (u32::BITS - BUCKET_BITS)) as usize
}

/// The hash of an empty rectangle.
fn start(size: Size) -> u32 {
    mix(size.columns().into()) as u32 & !PLACE
}

/// What a stone that comes, [as a rectangle sees it](Change::kind_from), does to the hash.
static HASHES: LazyLock<[u32; Change::KINDS]> =
    LazyLock::new(|| std::array::from_fn(|kind| mix(!kind as u64) as u32 & !PLACE));
