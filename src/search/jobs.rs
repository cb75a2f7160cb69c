//! Cutting a search into blocks of games, stored or made on the spot.

use std::ops::Range;

use super::{GROUPS, Nominee, PatternMatches, Placement, Scan, each};
use crate::engine::require_wanted;
use crate::filter::{Scope, SegmentFilter};
use crate::go::Size;
use crate::positions::{Block, BlockRow, GROUP, LANES, MAX_CHANGES, timeline};
use crate::store::{Error, ErrorKind, GameId, Result, Segment, Store};

/// About the most nodes in a block that is made on the spot.
const MAX_NODES: usize = 1 << 17;

/// Games of one size in one segment. Jobs come in order of game.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub segment: usize,
    pub games: Games,
    /// If only some places are worth trying: where they are among the search's [nominees](super::Placements::nominees).
    pub nominees: Option<Range<usize>>,
    /// The lanes of a stored block that the filter keeps, if that has been [worked out](Worker::judge).
    pub kept: Option<[u32; GROUPS]>,
}

#[derive(Clone, Debug)]
pub(super) enum Games {
    Indexed(BlockRow),
    /// Those of the size within a range.
    Unindexed(Range<u32>),
}

impl Job {
    /// The numbers that its games lie among.
    pub fn range(&self) -> Range<u32> {
        match &self.games {
            Games::Indexed(row) => row.first_game..row.last_game.saturating_add(1),
            Games::Unindexed(range) => range.clone(),
        }
    }
}

pub(super) fn jobs(store: &Store, size: Size) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for (number, segment) in store.segments().iter().enumerate() {
        segment.file.expect_bulk_reads();
        jobs.reserve(segment.meta.games as usize / LANES + 8);
        let mut push = |games| jobs.push(Job { segment: number, games, nominees: None, kept: None });
        let mut next = 0;
        for row in segment.block_rows()? {
            let row = row?;
            if row.size != size {
                continue;
            }
            if row.first_game < next {
                return Err(segment.damaged_block(row.offset).into());
            }
            unindexed(segment, size, next..row.first_game, &mut push)?;
            push(Games::Indexed(row));
            next = row.last_game + 1;
        }
        unindexed(segment, size, next..segment.meta.games, &mut push)?;
    }
    Ok(jobs)
}

fn unindexed(segment: &Segment, size: Size, range: Range<u32>, push: &mut impl FnMut(Games)) -> Result<()> {
    let mut start = range.start;
    let mut games = 0;
    let mut nodes = 0;
    for number in range.clone() {
        let row = segment.game(number)?.row;
        if row.size() == Some(size) {
            games += 1;
            nodes += row.nodes().len();
        }
        if games == LANES || nodes >= MAX_NODES || (games > 0 && number + 1 == range.end) {
            push(Games::Unindexed(start..number + 1));
            start = number + 1;
            games = 0;
            nodes = 0;
        }
    }
    Ok(())
}

/// Runs jobs one after another.
pub(super) struct Worker<'a> {
    search: &'a PatternMatches<'a>,
    /// With [`Scope::Records`] copies are searched whole, and otherwise for what they add to their games.
    scope: Scope,
    /// For the segment of the last job.
    segment_filter: Option<(usize, SegmentFilter<'a>)>,
    /// The last block that was made on the spot.
    bytes: Vec<u8>,
}

impl<'a> Worker<'a> {
    pub fn new(search: &'a PatternMatches<'a>, scope: Scope) -> Self {
        Self { search, scope, segment_filter: None, bytes: Vec::new() }
    }

    fn nominees(&self, job: &Job) -> Option<&'a [Nominee]> {
        Some(&self.search.placements.nominees[job.nominees.clone()?])
    }

    /// Starts to bring into the cache the first planes that a job will read.
    pub fn prefetch(&self, job: &Job) {
        let Games::Indexed(row) = &job.games else { return };
        let PatternMatches { store, placements, .. } = self.search;
        let segment = &store.segments()[job.segment];
        let stones = |placement: &'a Placement| {
            let stones = placements.variants[placement.variant].stones.iter();
            stones.map(|&(offset, _)| placement.base + offset)
        };
        for &Nominee { placement, game, .. } in self.nominees(job).unwrap_or_default() {
            let placement = &placements.all[usize::from(placement)];
            let size = placements.variants[placement.variant].size;
            segment.prefetch_planes(row, stones(placement));
            segment.prefetch_rectangle(row, game, placement.origin, size);
        }
        if job.nominees.is_none() && placements.is_sparse() {
            segment.prefetch_planes(row, placements.distinct().iter().flat_map(stones));
        }
    }

    /// Asks the filter about a job's games once for many searches. Each search must still ask on which side a player was.
    pub fn judge(&mut self, job: &mut Job) -> Result<()> {
        let PatternMatches { store, query, .. } = self.search;
        let segment = &*store.segments()[job.segment];
        let segment_filter = Self::filter_for(&mut self.segment_filter, self.search, self.scope, job)?;
        if let Games::Indexed(row) = &job.games
            && !query.filter.has_player()
            && !segment_filter.keeps_all(job.range())
        {
            let block = segment.block(row)?;
            let kept = job.kept.insert([0; GROUPS]);
            for lane in 0..block.len() {
                let is_kept = segment_filter.kept(segment.game(block.game(lane))?)?.is_some();
                kept[lane / GROUP] |= u32::from(is_kept) << (lane % GROUP);
            }
        }
        Ok(())
    }

    fn filter_for<'f>(
        last: &'f mut Option<(usize, SegmentFilter<'a>)>,
        search: &PatternMatches<'a>,
        scope: Scope,
        job: &Job,
    ) -> Result<&'f mut SegmentFilter<'a>> {
        search.query.cancel.as_ref().map_or_else(require_wanted, |cancel| cancel.during(require_wanted))?;
        let segment_filter = match last.take().filter(|&(number, _)| number == job.segment) {
            Some((_, segment_filter)) => segment_filter,
            None => SegmentFilter::new(search.store, job.segment, &search.query.filter, scope)?,
        };
        Ok(&mut last.insert((job.segment, segment_filter)).1)
    }

    /// The search of a job's games, as far as the filter keeps them. `only` may list, in order, the numbers of the
    /// only games that are wanted.
    pub fn scan(&mut self, job: &Job, only: Option<&[u32]>) -> Result<Scan<'_>> {
        let nominees = self.nominees(job);
        let is_wanted = |number: u32| only.is_none_or(|only| only.binary_search(&number).is_ok());
        let is_nominated = |number: u32| nominees.is_none_or(|all| all.iter().any(|it| it.game == number));
        let PatternMatches { store, query, placements, .. } = self.search;
        let segment = &*store.segments()[job.segment];
        let segment_filter = Self::filter_for(&mut self.segment_filter, self.search, self.scope, job)?;
        let block = match &job.games {
            Games::Indexed(row) => segment.block(row)?,
            Games::Unindexed(range) => {
                let mut games = Vec::new();
                for number in range.clone().filter(|&number| is_wanted(number) && is_nominated(number)) {
                    let game = segment.game(number)?;
                    if game.row.size() == Some(query.board()) && segment_filter.kept(game)?.is_some() {
                        let Some(timeline) = timeline(&game.bytes_without_data()?) else {
                            return Err(too_large(game.id()));
                        };
                        games.push((number, timeline));
                    }
                }
                self.bytes = Block::encode(query.board(), &games);
                Block::decode(query.board(), games.len(), &self.bytes)
                    .ok_or_else(|| segment.damaged_block(0))?
            }
        };
        let filled = |group: usize| block.len().saturating_sub(group * GROUP).min(GROUP);
        let mut scan = Scan {
            segment,
            amended: segment_filter.amended,
            links: segment_filter.links,
            block,
            is_tour: segment.meta.is_current() || matches!(job.games, Games::Unindexed(_)),
            placements,
            query,
            lanes: job.kept.unwrap_or(std::array::from_fn(|group| ((1_u64 << filled(group)) - 1) as u32)),
            nominees,
            is_sparse: nominees.is_some() || placements.is_sparse(),
            copies: [0; GROUPS],
            player_won: vec![None; if query.filter.has_player() { block.len() } else { 0 }],
        };
        if only.is_some() || (job.kept.is_none() && !segment_filter.keeps_all(job.range())) {
            if only.is_none() && scan.is_sparse {
                scan.keep_possible_lanes();
            }
            for (group, lanes) in scan.lanes.iter_mut().enumerate() {
                for lane in each(*lanes).map(|lane| group * GROUP + lane) {
                    let number = block.game(lane);
                    let game =
                        if is_wanted(number) { segment_filter.kept(segment.game(number)?)? } else { None };
                    *lanes ^= u32::from(game.is_none()) << (lane % GROUP);
                    if let (Some(game), Some(won)) = (game, scan.player_won.get_mut(lane)) {
                        *won = segment_filter.player_won(&game)?;
                    }
                }
            }
        }
        let range = job.range();
        let linked = if self.scope == Scope::Records { &[] } else { &segment_filter.links.copies[..] };
        let linked = linked[linked.partition_point(|&(number, _)| number < range.start)..].iter();
        for &(number, has_own_nodes) in linked.take_while(|&&(number, _)| number < range.end) {
            // In most blocks no game of another size comes between, and the list of games need not be read.
            let lane = if range.len() == block.len() {
                Some((number - range.start) as usize)
            } else {
                block.lane_of(number)
            };
            let Some(lane) = lane else { continue };
            if has_own_nodes && !query.filter.main_line {
                scan.copies[lane / GROUP] |= 1 << (lane % GROUP);
            } else {
                scan.lanes[lane / GROUP] &= !(1 << (lane % GROUP));
            }
        }
        Ok(scan)
    }
}

fn too_large(game: GameId) -> Error {
    let cause = format!("game {game} is too large to search: over {MAX_CHANGES} stones come and go");
    Error::invalid(ErrorKind::OverLimit, cause)
}
