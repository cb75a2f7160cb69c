//! The sampler, and what it draws.

use std::sync::Arc;

use super::{Features, Population, RandomWord};
use crate::engine::require_wanted;
use crate::filter::Filter;
use crate::go::{Color, Move, Outcome, Points, Position, Symmetry};
use crate::store::{Error, ErrorKind, GameId, NodeId, Result, Store};

/// How many draws go side by side, so that their waits for memory overlap.
const TOGETHER: usize = 32;

/// A position from a game, with the move that was played from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The board of `node` turned by `symmetry`, and who plays `next_move`.
    pub position: Position,
    /// The move that followed, turned as the board is. It may be a pass.
    pub next_move: Move,
    /// How the game ended, if its record says.
    pub outcome: Option<Outcome>,
    /// The game's komi, if its record says.
    pub komi: Option<Points>,
    /// The game.
    pub game: GameId,
    /// The node that has the board. The move is in the node with the next id.
    pub node: NodeId,
    /// How the node's board was turned: not at all, unless [`Sampler::random_symmetry`] is on.
    pub symmetry: Symmetry,
    /// The number of moves that were played before `next_move`.
    pub move_number: u32,
}

impl Sample {
    /// The index of the next move in a policy or among the legal moves: `y * columns + x`, and the pass last.
    pub fn next_index(&self) -> usize {
        let size = self.position.board.size();
        self.next_move.point.map_or(size.area(), |point| size.index(point))
    }
}

impl Default for Sample {
    /// A blank to fill buffers with.
    fn default() -> Self {
        Self {
            position: Position::default(),
            next_move: Move::pass(Color::Black),
            outcome: None,
            komi: None,
            game: GameId(0),
            node: NodeId(0),
            symmetry: Symmetry::IDENTITY,
            move_number: 0,
        }
    }
}

/// An endless series of random positions, from [`Store::sampler`].
///
/// Each draw is uniform over the positions and independent of the others, so positions repeat; in an
/// [`Epoch`](crate::Epoch) they do not. Draw number
/// `n` depends only on `n`, the seed and the games that are kept: not on the stride, on compaction, on the
/// lengths of the buffers or on the release. The generator is not cryptographic.
///
/// A sampler owns its snapshot. Cloning it is cheap, and a clone makes the same draws unless it is moved
/// elsewhere in the series by [`Sampler::starting_at`].
#[derive(Clone, Debug)]
#[must_use = "a sampler does nothing until it fills a buffer"]
pub struct Sampler {
    pub(super) store: Store,
    pub(super) population: Arc<Population>,
    pub(super) seed: u64,
    pub(super) next_draw: u64,
    pub(super) turns: bool,
    pub(super) features: Features,
}

impl Store {
    /// A sampler of the positions in the games that a filter keeps, after one pass over those games.
    ///
    /// A position is a main-line node whose next node has a move, or a pass, and no setup stones. So a plain
    /// game of 200 moves has 200 positions: the board before the first move is one, and the final board is
    /// not. If there are none the error is [`Error::NothingToSample`].
    ///
    /// The sampler takes about 80 bytes a game, and a draw costs O(1).
    ///
    /// ```
    /// use okonomi::{Filter, GameId, Sample, Store, Winner};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let mut sampler = Store::open(&folder)?.sampler(&Filter::new().winner(Winner::White), 7)?;
    /// let mut samples = [Sample::default(); 16];
    /// sampler.fill(&mut samples)?;
    /// assert!(samples.iter().all(|sample| sample.game == GameId(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sampler(&self, filter: &Filter, seed: u64) -> Result<Sampler> {
        let population = Arc::new(Population::gather(self, filter)?);
        Ok(Sampler {
            store: self.clone(),
            population,
            seed,
            next_draw: 0,
            turns: false,
            features: Features::default(),
        })
    }
}

impl Sampler {
    /// The number of positions that it draws from.
    pub fn positions(&self) -> u64 {
        self.population.len()
    }

    /// The same positions with another seed, without another pass over the games.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether each sample is turned by a random symmetry of its board. The nodes drawn are the same.
    pub fn random_symmetry(self, turns: bool) -> Self {
        Self { turns, ..self }
    }

    /// Goes on from this draw, counted from 0: to resume a run, or to give each thread its own part.
    pub fn starting_at(self, draw: u64) -> Self {
        Self { next_draw: draw, ..self }
    }

    /// A sampler of the games that are held out for testing: about this share of them, from 0 to 1.
    ///
    /// A hash of the main line of its first record decides a game's side, whatever the seed, the filter or the
    /// store. So a game stays on its side as it gains copies, and a larger share holds out every game that a
    /// smaller one does.
    pub fn test_set(&self, test_share: f64) -> Result<Self> {
        self.side(test_share, true)
    }

    /// A sampler of the games that [`Sampler::test_set`] leaves, given the same share.
    pub fn training_set(&self, test_share: f64) -> Result<Self> {
        self.side(test_share, false)
    }

    /// Overwrites the buffer with the next draws. From a few dozen at a time, it is several times faster
    /// than one by one. After an error the buffer is partly filled, and the sampler has not moved on.
    pub fn fill(&mut self, buffer: &mut [Sample]) -> Result<()> {
        self.draw(buffer, |offset| self.choice(offset))?;
        self.next_draw = self.next_draw.wrapping_add(buffer.len() as u64);
        Ok(())
    }

    /// The position of the draw that is this far ahead, and the word that turns it.
    #[inline]
    pub(super) fn choice(&self, offset: u64) -> (u64, RandomWord) {
        let word = RandomWord::new(self.seed, self.next_draw.wrapping_add(offset));
        (word.below(self.population.len()), word)
    }

    /// Fills each place of a buffer with the position that `choose` gives for it.
    #[inline]
    pub(super) fn draw(
        &self,
        buffer: &mut [Sample],
        choose: impl Fn(u64) -> (u64, RandomWord),
    ) -> Result<()> {
        let mut choices = [(0, RandomWord::default()); TOGETHER];
        for (samples, first) in buffer.chunks_mut(TOGETHER).zip((0..).step_by(TOGETHER)) {
            if samples.len() == TOGETHER {
                require_wanted()?;
            }
            let choices = &mut choices[..samples.len()];
            choices.iter_mut().zip(first..).for_each(|(choice, offset)| *choice = choose(offset));
            self.read_together(choices, samples)?;
        }
        Ok(())
    }

    fn side(&self, test_share: f64, held_out: bool) -> Result<Self> {
        if !(0.0..=1.0).contains(&test_share) {
            let cause = format!("the test share is {test_share}, not from 0 to 1");
            return Err(Error::invalid(ErrorKind::OutOfRange, cause));
        }
        let bound = (test_share * (1_u64 << 32) as f64) as u64;
        let population = self.population.retaining(|stretch| (u64::from(stretch.lot) < bound) == held_out)?;
        Ok(Self { population: Arc::new(population), ..self.clone() })
    }

    fn read_together(&self, choices: &[(u64, RandomWord)], samples: &mut [Sample]) -> Result<()> {
        let population = &*self.population;
        let segments = self.store.segments();
        let mut near = [0; TOGETHER];
        for (near, &(position, _)) in near.iter_mut().zip(choices) {
            *near = population.approach(position);
        }
        let mut found = [None; TOGETHER];
        for ((found, &(position, word)), &near) in found.iter_mut().zip(choices).zip(&near) {
            let (stretch, node) = population.locate(position, near);
            let segment = &*segments[stretch.segment as usize];
            segment.prefetch_board(node)?;
            segment.prefetch_move(node + 1);
            *found = Some((word, stretch, segment, node));
        }
        for (sample, &(word, stretch, segment, node)) in samples.iter_mut().zip(found.iter().flatten()) {
            let move_record = segment.move_record(node + 1)?;
            let board = &mut sample.position.board;
            segment.read_board(node, board)?;
            let size = board.size();
            sample.next_move = Move { color: move_record.color(), point: move_record.point(size) };
            sample.symmetry = if self.turns { word.symmetry(size) } else { Symmetry::IDENTITY };
            if sample.symmetry != Symmetry::IDENTITY {
                *board = board.turned(sample.symmetry);
                sample.next_move = sample.symmetry.turn_move(sample.next_move, size);
            }
            sample.position.to_play = move_record.color();
            sample.outcome = stretch.outcome;
            sample.komi = stretch.komi;
            sample.game = segment.game_id(stretch.game);
            sample.node = segment.node_id(node);
            sample.move_number = stretch.move_number(node);
        }
        Ok(())
    }
}
