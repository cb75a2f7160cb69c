//! Samples with the planes that a network takes.

use super::{RandomWord, Sample, Sampler};
use crate::analysis::{Evaluation, Situation};
use crate::games::Link;
use crate::go::{Board, Policy, Rank, RuleSet, Size, Symmetry};
use crate::store::{Error, ErrorKind, Result, Segment};

/// How many samples ahead the boards before them are asked for, and the most boards of each.
const AHEAD: usize = 2;
const PREFETCHED: usize = 8;

/// What a batch has besides its samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Features {
    /// `None` unless it was asked for.
    pub history: Option<usize>,
    pub liberties: bool,
    pub legal_moves: bool,
    pub policy: bool,
    pub evaluation: bool,
    pub facts: bool,
    pub data: bool,
    pub data_names_no_points: bool,
}

/// What a [`Batch`] can say of a sample's game, besides the outcome and the komi that the sample has itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameFacts {
    /// Black's rank and White's, where they are known.
    pub ranks: [Option<Rank>; 2],
    /// Its rules, if they are known.
    pub rules: Option<RuleSet>,
    /// Its handicap, which is 0 if it names none.
    pub handicap: u8,
}

/// Samples of one board size, with arrays that have the same place for each. All but the data is turned as the
/// sample is. Fill one batch again and again, and it allocates nothing but evaluations.
///
/// Points are in the order of [`Size::points`]. An array that the sampler was not asked for is empty.
///
/// ```
/// use okonomi::{Batch, Filter, Size, Store};
///
/// fn train(store: &Store) -> okonomi::Result<()> {
///     let sampler = store.sampler(&Filter::new().size(Size::STANDARD), 7)?;
///     let mut epoch = sampler.history(8).liberties(true).legal_moves(true).epoch(0);
///     let mut batch = Batch::default();
///     while epoch.fill_batch(&mut batch, 256)? > 0 {
///         assert_eq!(batch.boards.len(), batch.samples.len() * 8 * 361);
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    /// The samples.
    pub samples: Vec<Sample>,
    /// The size of their boards.
    pub size: Size,
    /// For each sample, [`Sampler::history`] boards in [dense](Board::to_dense) form: its own, and then those before
    /// it, newest first. The boards before the game's start are empty.
    pub boards: Vec<u8>,
    /// For each sample, its [`Board::liberty_counts`].
    pub liberties: Vec<u8>,
    /// For each sample, whether the [move](crate::Position::legal_moves) on each point is legal, and last the pass.
    /// The recorded move counts as legal, whatever rule it broke, so that no target is masked out.
    pub legal: Vec<bool>,
    /// For each sample, the [policy](crate::Game::set_policy) of the node that has its next move, or as many NaNs.
    pub policy: Vec<f32>,
    /// For each sample, the evaluation with the most visits on the terms of its game, if it has one.
    pub evaluations: Vec<Option<Evaluation>>,
    /// For each sample, the facts of its game.
    pub facts: Vec<GameFacts>,
    /// For each sample, the [data](crate::Game::set_data) of the node that has its next move, end to end.
    pub data: Vec<u8>,
    /// The length of each sample's data.
    pub data_lens: Vec<u32>,
    pub(super) features: Features,
}

impl Batch {
    /// The data of each sample in turn.
    pub fn data_by_sample(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.data[..];
        self.data_lens.iter().map_while(move |&len| rest.split_off(..len as usize))
    }
}

impl Sampler {
    /// The most boards for one sample.
    pub const MAX_HISTORY: usize = 512;
    /// The most samples in one batch.
    pub const MAX_BATCH: usize = 1 << 20;

    /// How many boards a [`Batch`] has for each sample, its own included. The default is 1.
    ///
    /// Each move, pass or setup makes a new board. A node with none of these, such as a comment, does not.
    pub fn history(self, boards: usize) -> Self {
        Self { features: Features { history: Some(boards), ..self.features }, ..self }
    }

    /// Whether a [`Batch`] has the liberties of every group.
    pub fn liberties(self, wanted: bool) -> Self {
        Self { features: Features { liberties: wanted, ..self.features }, ..self }
    }

    /// Whether a [`Batch`] has the legal moves.
    pub fn legal_moves(self, wanted: bool) -> Self {
        Self { features: Features { legal_moves: wanted, ..self.features }, ..self }
    }

    /// Whether a [`Batch`] has the policy behind each next move.
    pub fn policy(self, wanted: bool) -> Self {
        Self { features: Features { policy: wanted, ..self.features }, ..self }
    }

    /// Whether a [`Batch`] has the stored evaluation of each position.
    pub fn evaluation(self, wanted: bool) -> Self {
        Self { features: Features { evaluation: wanted, ..self.features }, ..self }
    }

    /// Whether a [`Batch`] has the ranks, the rules and the handicap of each game.
    pub fn facts(self, wanted: bool) -> Self {
        Self { features: Features { facts: wanted, ..self.features }, ..self }
    }

    /// Says that the data holds for a board however that is turned. A store cannot turn bytes, so without this a batch
    /// with both data and a random symmetry is refused.
    pub fn data_names_no_points(self, is_so: bool) -> Self {
        Self { features: Features { data_names_no_points: is_so, ..self.features }, ..self }
    }

    /// Whether a [`Batch`] has the data that was stored with each next move.
    pub fn data(self, wanted: bool) -> Self {
        Self { features: Features { data: wanted, ..self.features }, ..self }
    }

    /// Overwrites a batch with the next `count` draws, which are those of [`Sampler::fill`]. Games of several sizes
    /// are refused: see [`Filter::size`](crate::Filter::size). After an error the sampler has not moved on.
    pub fn fill_batch(&mut self, batch: &mut Batch, count: usize) -> Result<()> {
        self.build(batch, count, |samples| self.draw(samples, |offset| self.choice(offset)))?;
        self.next_draw = self.next_draw.wrapping_add(count as u64);
        Ok(())
    }

    /// Overwrites a batch with the positions that have these numbers. They are numbered from 0 in order of node, up to
    /// [`Sampler::positions`]. A random symmetry depends on the seed and the number.
    pub fn fill_batch_at(&self, batch: &mut Batch, numbers: &[u64]) -> Result<()> {
        if let Some(number) = numbers.iter().find(|&&number| number >= self.positions()) {
            let cause = format!("there is no position {number} among {}", self.positions());
            return Err(Error::invalid(ErrorKind::OutOfRange, cause));
        }
        let choose = |place: u64| {
            let number = numbers[place as usize];
            (number, RandomWord::new(self.seed, number))
        };
        self.build(batch, numbers.len(), |samples| self.draw(samples, choose))
    }

    /// Overwrites a batch with the `count` samples that `draw` gives, and their features.
    pub(super) fn build(
        &self,
        batch: &mut Batch,
        count: usize,
        draw: impl FnOnce(&mut [Sample]) -> Result<()>,
    ) -> Result<()> {
        let features = self.features;
        let history = features.history.unwrap_or(1);
        require_within("a history", history, "boards", Self::MAX_HISTORY)?;
        require_within("a batch", count, "samples", Self::MAX_BATCH)?;
        if self.turns && features.data && !features.data_names_no_points {
            let cause = "data cannot be turned by a random symmetry: store a policy as one, or say that the data names no points";
            return Err(Error::invalid(ErrorKind::Conflict, cause));
        }
        let size = self.population.only_size()?;
        let area = size.area();
        batch.size = size;
        batch.features = features;
        batch.samples.resize(count, Sample::default());
        draw(&mut batch.samples)?;
        if let Some(odd) = batch.samples.iter().find(|sample| sample.position.board.size() != size) {
            let (segment, _) = self.store.locate(odd.node)?;
            return Err(segment.damaged("a board does not have its game's size").into());
        }
        batch.boards.clear();
        let room = count.saturating_mul(history * area).saturating_add(Board::SLACK);
        if batch.boards.try_reserve(room).is_err() {
            let cause = format!("a batch of {count} with {history} boards each is too large for the memory");
            return Err(Error::invalid(ErrorKind::OverLimit, cause));
        }
        batch.liberties.resize(if features.liberties { count * area } else { 0 }, 0);
        batch.legal.resize(if features.legal_moves { count * (area + 1) } else { 0 }, false);
        batch.policy.resize(if features.policy { count * (area + 1) } else { 0 }, 0.0);
        batch.evaluations.clear();
        batch.facts.clear();
        batch.data.clear();
        batch.data_lens.clear();
        for (place, sample) in batch.samples.iter().enumerate() {
            if let Some(later) = batch.samples.get(place + AHEAD) {
                let (segment, node) = self.store.locate(later.node)?;
                let earliest = node.saturating_sub(history.saturating_sub(1).min(PREFETCHED) as u32);
                (earliest..node).try_for_each(|node| segment.prefetch_board(node))?;
            }
            let (segment, node) = self.store.locate(sample.node)?;
            append_history(segment, node, sample, history, &mut batch.boards)?;
            if features.policy || features.data {
                segment.prefetch_data_span(node + 1)?;
            }
            if features.evaluation {
                let mut evaluations = self.store.evaluations(&sample.position)?;
                if !evaluations.is_empty() {
                    let situation =
                        Situation { position: sample.position, ..self.store.situation(sample.node)? };
                    evaluations.retain(|evaluation| evaluation.suits(&situation));
                }
                batch.evaluations.push(evaluations.into_iter().next());
            }
            if features.facts {
                let game = self.store.live_game(sample.game)?;
                let rules = game.game_values("RU")?.iter().find_map(|text| RuleSet::read(text));
                let handicap = game.row.handicap().unwrap_or(0);
                batch.facts.push(GameFacts { ranks: game.ranks()?, rules, handicap });
            }
        }
        if features.policy || features.data {
            self.read_data(batch)?;
        }
        for (sample, counts) in batch.samples.iter().zip(batch.liberties.chunks_exact_mut(area)) {
            sample.position.board.write_liberty_counts(counts);
        }
        for (sample, legal) in batch.samples.iter().zip(batch.legal.chunks_exact_mut(area + 1)) {
            sample.position.legal_moves().write_flags(size, legal);
            legal[area] = true;
            legal[sample.next_index()] = true;
        }
        Ok(())
    }

    /// Gives a batch the policies and the data of its samples, as far as it is to have them.
    fn read_data(&self, batch: &mut Batch) -> Result<()> {
        let mut policies = batch.policy.chunks_exact_mut(batch.size.area() + 1);
        for (place, sample) in batch.samples.iter().enumerate() {
            if let Some(later) = batch.samples.get(place + AHEAD) {
                let (segment, node) = self.store.locate(later.node)?;
                segment.prefetch_data(node + 1)?;
            }
            let (segment, node) = self.store.locate(sample.node)?;
            let [policy, data] = segment.data(node + 1)?;
            match (policies.next(), Policy::decode(policy)) {
                (Some(out), Some((policy, _))) => policy
                    .write_turned(batch.size, sample.symmetry, out)
                    .ok_or_else(|| segment.damaged("a policy does not fit its board"))?,
                (Some(out), None) => out.fill(f32::NAN),
                (None, _) => {}
            }
            if self.features.data {
                batch.data.extend_from_slice(data);
                batch.data_lens.push(data.len() as u32);
            }
        }
        Ok(())
    }
}

fn require_within(what: &str, count: usize, unit: &str, limit: usize) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let cause = format!("{what} of {count} {unit} is over the limit of {limit}");
    Err(Error::invalid(ErrorKind::OverLimit, cause))
}

/// Appends the board of a sample from this node, and those before it.
fn append_history(
    segment: &Segment,
    node: u32,
    sample: &Sample,
    len: usize,
    boards: &mut Vec<u8>,
) -> Result<()> {
    let size = sample.position.board.size();
    let end = boards.len() + len * size.area();
    if len > 0 {
        sample.position.board.append_dense(boards);
    }
    let mut board = Board::new(size);
    let mut node = node;
    while boards.len() < end {
        let move_record = segment.move_record(node)?;
        let Some(parent) = node.checked_sub(1).filter(|_| move_record.link() == Link::Follows) else { break };
        node = parent;
        if move_record.has_move() || move_record.has_setup() {
            segment.read_board(node, &mut board)?;
            if sample.symmetry != Symmetry::IDENTITY {
                board = board.turned(sample.symmetry);
            }
            board.append_dense(boards);
        }
    }
    boards.resize(end, 0);
    Ok(())
}
