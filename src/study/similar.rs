//! The games that came nearest to a board.
//!
//! A move changes the distance by at most one, in a way that depends only on its point and colour, and so does each stone
//! that leaves the board. A game's last board says how many have left. So adding up its moves bounds all its distances,
//! and a game is replayed only as far as that bound leaves hope.

use std::collections::BinaryHeap;
use std::ops::Range;

use crate::engine::{available_threads, share_out};
use crate::filter::{Filter, Scope, SegmentFilter};
use crate::games::{Difference, Link, MoveNumbers, MoveRecord, Replay, StoredGame};
use crate::go::{Board, Color, Move, Point, Symmetry, with_vectors};
use crate::store::{GameId, NodeId, Result, Store};

/// The games that a thread takes at a time.
const GAMES_A_JOB: u32 = 1024;
/// The nodes that share a bound.
const NODES_A_BOUND: usize = 8;

/// A game at the first node of its main line that is nearest to a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SimilarGame {
    /// The game's lead.
    pub game: GameId,
    /// The node.
    pub node: NodeId,
    /// The number of moves from the root, its own included.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub move_number: u32,
    /// How many points differ.
    pub distance: u32,
    /// Turns the node's board so that it lies as the one that was asked for.
    pub symmetry: Symmetry,
    /// Those points on the board that was asked for, each with what the game has there.
    pub differences: Vec<(Point, Option<Color>)>,
    /// The game's next move, turned likewise.
    pub next: Option<Move>,
}

/// These sort as the answer does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nearest {
    distance: i16,
    game: GameId,
    /// From 0 at the root.
    node: u32,
    symmetry: Symmetry,
}

/// A number for each symmetry.
type Distances = [i16; 8];

/// The board that is asked about.
struct Sought {
    /// By symmetry: the board that this turns into the one that is asked about. An oblong board has its four twice.
    boards: [Board; 8],
    stones: usize,
    /// By [`MoveRecord::move_code`]: what that stone adds on an empty point.
    steps: Box<[Distances; MoveRecord::MOVE_CODES]>,
}

impl Store {
    /// The `limit` games whose main lines came nearest to a board, the nearest first and then by id.
    ///
    /// The distance between two boards is the number of points at which they differ, under the best symmetry.
    ///
    /// ```
    /// use okonomi::{Filter, Position, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let mut position = Position::default();
    /// position.play("B[pd]".parse()?)?;
    /// position.play("W[jj]".parse()?)?;
    /// let store = Store::open(&folder)?;
    /// let nearest = store.similar(&position.board, &Filter::new(), 1)?.next().unwrap()?;
    /// assert_eq!((nearest.move_number, nearest.differences), (1, vec![("jj".parse()?, None)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn similar(
        &self,
        board: &Board,
        filter: &Filter,
        limit: usize,
    ) -> Result<impl Iterator<Item = Result<SimilarGame>> + use<'_>> {
        self.check_filter(filter)?;
        let board = filter.start_for(board).map_or(*board, |start| start.board);
        let sought = Sought::new(&board);
        let mut jobs = Vec::new();
        for (number, segment) in self.segments().iter().enumerate() {
            segment.file.expect_bulk_reads();
            let games = SegmentFilter::new(self, number, filter, Scope::Leads)?.window(segment.meta.games);
            let starts = games.clone().step_by(GAMES_A_JOB as usize);
            jobs.extend(
                starts.map(|start| (number, start..games.end.min(start.saturating_add(GAMES_A_JOB)))),
            );
        }
        let found =
            share_out(available_threads(), &jobs, |jobs| sought.nearest_games(self, filter, jobs, limit));
        let mut found = found.into_iter().collect::<Result<Vec<_>>>()?.concat();
        found.sort_unstable();
        Ok(found.into_iter().take(limit).map(move |nearest| self.similar_game(&board, nearest)))
    }

    fn similar_game(&self, board: &Board, nearest: Nearest) -> Result<SimilarGame> {
        let Nearest { distance, game, node, symmetry } = nearest;
        let stored = self.live_game(game)?;
        let node = stored.root() + node;
        let size = board.size();
        let theirs = stored.segment.board(node)?.turned(symmetry);
        let stones = size.points().map(|point| (point, theirs.stone(point)));
        let later = stored.segment.move_records(node + 1..stored.row.main_line().end)?;
        let next = later.iter().find_map(|&bytes| MoveRecord::from_bytes(bytes).played(size));
        Ok(SimilarGame {
            game,
            node: stored.segment.node_id(node),
            move_number: MoveNumbers::default().of(stored, node)?,
            distance: distance as u32,
            symmetry,
            differences: stones.filter(|&(point, stone)| stone != board.stone(point)).collect(),
            next: next.map(|next| symmetry.turn_move(next, size)),
        })
    }
}

impl Sought {
    fn new(board: &Board) -> Self {
        let symmetries = board.size().symmetries();
        let boards = std::array::from_fn(|at| board.turned(symmetries[at % symmetries.len()].inverse()));
        let mut steps = Box::new([[0; 8]; MoveRecord::MOVE_CODES]);
        for point in board.size().points() {
            for color in [Color::Black, Color::White] {
                let step = |board: &Board| board.stone(point).map_or(1, |stone| -i16::from(stone == color));
                let record = MoveRecord::new(Some(Move::new(color, point)), Link::Follows);
                steps[record.move_code()] = boards.each_ref().map(step);
            }
        }
        Self { boards, stones: board.stone_count(), steps }
    }

    /// Each job is the place of a segment and the numbers of some games. They come in order of id.
    fn nearest_games(
        &self,
        store: &Store,
        filter: &Filter,
        jobs: &mut dyn Iterator<Item = &(usize, Range<u32>)>,
        limit: usize,
    ) -> Result<Vec<Nearest>> {
        let mut found = BinaryHeap::<Nearest>::new();
        for (number, games) in jobs {
            let segment = &store.segments()[*number];
            let mut segment_filter = SegmentFilter::new(store, *number, filter, Scope::Leads)?;
            for game in games.clone() {
                let game = segment_filter.kept(segment.game_in_turn(game)?)?;
                let Some(game) = game.filter(|game| game.row.size() == Some(self.boards[0].size())) else {
                    continue;
                };
                let to_beat =
                    found.peek().filter(|_| found.len() == limit).map_or(i16::MAX, |last| last.distance);
                let nearest = with_vectors(
                    #[inline(always)]
                    || self.nearest_node(game, to_beat),
                );
                found.extend(nearest?);
                if found.len() > limit {
                    found.pop();
                }
            }
        }
        Ok(found.into_vec())
    }

    /// A number of nodes past which none of the game's main line is nearer than a distance.
    #[inline(always)]
    fn reach(&self, game: StoredGame<'_>, to_beat: i16) -> Result<usize> {
        let nodes = game.row.main_line();
        let records = game.segment.move_records(nodes.clone())?;
        let read = |&bytes: &[u8; 2]| MoveRecord::from_bytes(bytes);
        let Some((_, records)) = records.split_first() else { return Ok(0) };
        if records.iter().fold(false, |any, bytes| any | read(bytes).has_setup()) {
            return Ok(nodes.len());
        }
        let first = game.segment.board(nodes.start)?;
        let moves = records.iter().filter(|it| read(it).has_move()).count();
        let lost =
            (first.stone_count() + moves).saturating_sub(game.segment.board(nodes.end - 1)?.stone_count());
        // After this many nodes the game has too many stones, whatever it has lost.
        let too_late = self.stones + to_beat.max(0) as usize + lost + records.len() - moves;
        let lost = i16::try_from(lost).unwrap_or(i16::MAX);

        let mut sums = self.distances(&first);
        let mut reach = usize::from(least(sums) < to_beat);
        let mut is_exact = true;
        for (number, run) in records[..too_late.min(records.len())].chunks(NODES_A_BOUND).enumerate() {
            let mut lowest = [i16::MAX; 8];
            for bytes in run {
                is_exact &= read(bytes).is_simple();
                sums = self.after(sums, read(bytes));
                lowest = std::array::from_fn(|at| lowest[at].min(sums[at]));
            }
            if least(lowest).saturating_sub(if is_exact { 0 } else { lost }) < to_beat {
                reach = 1 + number * NODES_A_BOUND + run.len();
            }
        }
        Ok(reach)
    }

    /// `None` unless it is nearer than a distance.
    #[inline(always)]
    fn nearest_node(&self, game: StoredGame<'_>, to_beat: i16) -> Result<Option<Nearest>> {
        let reach = self.reach(game, to_beat)?;
        if reach == 0 {
            return Ok(None);
        }
        let bytes = game.bytes_without_data()?;
        let mut replay = Replay::new(&bytes);
        let mut distances = self.distances(replay.board());
        let mut nearest =
            Nearest { distance: to_beat, game: game.id(), node: 0, symmetry: Symmetry::IDENTITY };
        for _ in 0..reach {
            let Some(step) = replay.advance() else { break };
            distances = match step.change {
                Difference::Other => self.distances(replay.board()),
                _ => self.after(distances, step.move_record),
            };
            let distance = least(distances);
            if distance < nearest.distance {
                let symmetry = Symmetry::ALL[distances.iter().position(|&it| it == distance).unwrap_or(0)];
                nearest = Nearest { distance, node: step.node, symmetry, ..nearest };
            }
        }
        Ok(Some(nearest).filter(|it| it.distance < to_beat))
    }

    /// The distances after a move, if it takes nothing off the board.
    #[inline(always)]
    fn after(&self, distances: Distances, record: MoveRecord) -> Distances {
        let step = &self.steps[record.move_code()];
        std::array::from_fn(|at| distances[at].saturating_add(step[at]))
    }

    #[inline(always)]
    fn distances(&self, board: &Board) -> Distances {
        std::array::from_fn(|at| self.boards[at].distance(board) as i16)
    }
}

#[inline(always)]
fn least(distances: Distances) -> i16 {
    distances.into_iter().fold(i16::MAX, i16::min)
}
