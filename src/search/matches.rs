//! A search that is ready to run, and its hits one by one.

use super::{Job, PatternQuery, Placements, Queues, RawHit, Scan, Worker, jobs};
use crate::copies::Concern;
use crate::engine::{available_threads, flatten_result, share_out};
use crate::filter::Scope;
use crate::games::{MoveNumbers, Sort, StoredGame, in_order};
use crate::go::{Move, Pattern, Point, Size};
use crate::lookup::{Hit, Rectangle};
use crate::positions::LANES;
use crate::store::{GameId, Result, Store};

/// Fewer are not worth starting a thread for.
const NOMINEES_A_THREAD: usize = 200;

/// The hits of a pattern. Each part of the answer is worked out when it is asked for. The summary, and the
/// hits in order of node, take bounded memory.
///
/// A *hit* is a node and a placement at which the pattern matches, and matched at none of the node's ancestors.
/// The placements are each allowed anchor under all the board's symmetries; identical ones count once.
#[derive(Debug)]
pub struct PatternMatches<'a> {
    pub(super) store: &'a Store,
    pub(super) query: PatternQuery,
    pub(super) placements: Placements,
    pub(super) jobs: Vec<Job>,
    /// The size of the pattern as drawn.
    pub(super) drawn: Size,
}

impl Store {
    /// Prepares a search for a pattern. It fails if the pattern has no place on the board.
    ///
    /// ```
    /// use okonomi::{Pattern, PatternQuery, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// // A black stone on the star point of an otherwise empty corner.
    /// let corner: Pattern = "+--------\n| . . . .\n| . . . .\n| . . . .\n| . . . X".parse()?;
    /// let store = Store::open(&folder)?;
    /// let matches = store.search(&corner, &PatternQuery::new())?;
    /// assert_eq!(matches.summary()?.games, 2);
    /// assert_eq!(matches.hits().next().unwrap()?.move_number, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&self, pattern: &Pattern, query: &PatternQuery) -> Result<PatternMatches<'_>> {
        self.check_filter(&query.filter)?;
        let query = PatternQuery { size: query.size.or(pattern.board_size()), ..query.clone() };
        let placements = Placements::new(pattern, &query)?;
        let jobs = jobs(self, query.board())?;
        Ok(PatternMatches { store: self, query, placements, jobs, drawn: pattern.size() })
    }
}

/// A record with a hit. These sort in the query's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FoundGame {
    key: u32,
    segment: usize,
    number: u32,
}

impl PatternMatches<'_> {
    /// The hits, in order of node. The search goes only as far as they are taken, on this thread.
    ///
    /// If the query has another [order](PatternQuery::sort), the first hit takes a whole search, and 16 bytes for each
    /// game that it finds.
    pub fn hits(&self) -> impl Iterator<Item = Result<Hit>> {
        let by_id = (self.query.sort == Sort::Id).then(|| {
            let mut worker = Worker::new(self, Scope::Games);
            self.jobs.iter().flat_map(move |job| flatten_result(self.hits_of(&mut worker, job, None)))
        });
        let sorted = by_id.is_none().then(|| flatten_result(self.sorted_hits()));
        by_id.into_iter().flatten().chain(sorted.into_iter().flatten())
    }

    /// The leads of the games that have a hit, in order of id.
    pub fn games(&self) -> Result<Vec<GameId>> {
        let lead = |FoundGame { segment, number, .. }| {
            let part = self.store.links_for(segment, &self.query.filter)?.part(number, Concern::Counts);
            Ok(part.map_or(self.store.segments()[segment].game_id(number), |part| part.game.lead()))
        };
        let mut games = self.found_games()?.into_iter().map(lead).collect::<Result<Vec<_>>>()?;
        games.sort_unstable();
        games.dedup();
        Ok(games)
    }

    fn sorted_hits(&self) -> Result<impl Iterator<Item = Result<Hit>>> {
        let mut worker = Worker::new(self, Scope::Games);
        Ok(in_order(self.found_games()?).flat_map(move |FoundGame { segment, number, .. }| {
            let hits = match self.jobs.get(self.job_of(segment, number)) {
                Some(job) => self.hits_of(&mut worker, job, Some(&[number])),
                None => Err(self.store.segments()[segment].damaged_block(0).into()),
            };
            flatten_result(hits)
        }))
    }

    /// The place of the job that has a game, if any has.
    pub(super) fn job_of(&self, segment: usize, game: u32) -> usize {
        self.jobs.partition_point(|job| (job.segment, job.range().end) <= (segment, game))
    }

    /// In no useful order.
    fn found_games(&self) -> Result<Vec<FoundGame>> {
        let found = self.on_all_threads(Vec::new, |job, scan, queues, found| {
            let mut has_hit = [false; LANES];
            scan.run(queues, &mut |hits| {
                hits.iter().for_each(|hit| has_hit[usize::from(hit.lane)] = true);
                Ok(())
            })?;
            for lane in (0..LANES).filter(|&lane| has_hit[lane]) {
                let game = scan.current_game(lane)?;
                found.push(FoundGame {
                    key: self.query.sort.key(&self.store.with_facts(game, scan.spread_part(lane))?)?,
                    segment: job.segment,
                    number: game.number,
                });
            }
            Ok(())
        })?;
        Ok(found.concat())
    }

    /// Gives the scan of every job to `work`, with a state of its thread's own. Gives those states.
    pub(super) fn on_all_threads<S: Send>(
        &self,
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&Job, &Scan<'_>, &mut Queues, &mut S) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let threads = if self.query.threads == 0 { available_threads() } else { self.query.threads };
        let weight = |job: &Job| job.nominees.as_ref().map_or(NOMINEES_A_THREAD, ExactSizeIterator::len);
        let threads = threads.min(self.jobs.iter().map(weight).sum::<usize>() / NOMINEES_A_THREAD);
        let states = share_out(threads, &self.jobs, |jobs| {
            let mut state = new_state();
            let mut worker = Worker::new(self, Scope::Games);
            let mut queues = Queues::default();
            let mut jobs = jobs.peekable();
            while let Some(job) = jobs.next() {
                if let Some(next) = jobs.peek() {
                    worker.prefetch(next);
                }
                work(job, &worker.scan(job, None)?, &mut queues, &mut state)?;
            }
            Ok(state)
        });
        states.into_iter().collect()
    }

    fn hits_of<'m>(
        &'m self,
        worker: &mut Worker<'_>,
        job: &Job,
        only: Option<&[u32]>,
    ) -> Result<impl Iterator<Item = Result<Hit>> + use<'m>> {
        let segment = &*self.store.segments()[job.segment];
        let mut move_numbers = MoveNumbers::default();
        let hits = raw_hits(&worker.scan(job, only)?)?.into_iter();
        Ok(hits.map(move |(number, hit)| self.hit(segment.game(number)?, hit, &mut move_numbers)))
    }

    pub(super) fn hit(
        &self,
        game: StoredGame<'_>,
        hit: RawHit,
        move_numbers: &mut MoveNumbers,
    ) -> Result<Hit> {
        let placement = &self.placements.all[usize::from(hit.placement)];
        let node = game.nodes()?.nth(hit.node as usize).ok_or_else(|| game.segment.damaged_block(0))?;
        let origin = placement.origin;
        let size = self.placements.variants[placement.variant].size;
        let place = Rectangle {
            top_left: origin,
            bottom_right: origin.moved_by(Point::at(size.columns() - 1, size.rows() - 1)),
            continuation: hit.next.map(|next| Move::new(next.color, origin.moved_by(next.offset))),
        };
        Ok(Hit {
            game: game.id(),
            node: game.segment.node_id(node),
            move_number: move_numbers.of(game, node)?,
            symmetry: placement.symmetry.inverse(),
            swapped: placement.swapped,
            place: Some(place),
        })
    }
}

/// The hits of one block in order, each with the number of its game.
pub(super) fn raw_hits(scan: &Scan<'_>) -> Result<Vec<(u32, RawHit)>> {
    let mut hits = Vec::new();
    scan.run(&mut Queues::default(), &mut |found| {
        hits.extend(found.iter().map(|&hit| (scan.block.game(hit.lane.into()), hit)));
        Ok(())
    })?;
    hits.sort_unstable();
    Ok(hits)
}
