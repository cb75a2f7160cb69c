//! A self-play loop that runs in a constant amount of disk: `cargo run --release --example self_play [STORE]`.
//!
//! Each generation plays games on a 7x7 board and stores each with the policy behind every move. It keeps a window of
//! the last games, trains on one epoch of them, and prunes what older networks had worked out. The network is a toy:
//! a weight for each point.

use std::array::from_fn;
use std::error::Error;
use std::path::PathBuf;

use okonomi::go::Point;
use okonomi::{Batch, Context, Filter, Game, Move, NodeIndex, Options, Position, Size, Store, Writer};

const SIZE: Size = Size::square(7).unwrap();
const GENERATIONS: u8 = 30;
const GAMES_PER_GENERATION: usize = 50;
const WINDOW: u64 = 200;
const MAX_MOVES: usize = 40;

/// A weight for each point, and last for the pass.
type Weights = [u8; SIZE.area() + 1];

struct Network {
    generation: u8,
    weights: Weights,
}

impl Network {
    /// The policy for a position, from the memory if this network has met the position before.
    fn evaluate(&self, memory: &Writer, position: &Position) -> okonomi::Result<Weights> {
        let name = [self.generation];
        let context = Context::new(&name);
        if let Some(known) = memory.get_in(position, &context)? {
            // It may have been worked out for a turned copy of this position.
            let back = |point| SIZE.index_of(known.symmetry.inverse().turn_point(point, SIZE));
            return Ok(from_fn(|index| known.bytes[SIZE.point_at(index).and_then(back).unwrap_or(index)]));
        }
        let mut policy = [0; SIZE.area() + 1];
        for index in position.legal_moves().iter().filter_map(|point| SIZE.index_of(point)) {
            policy[index] = self.weights[index];
        }
        memory.put_in(position, &context, &policy)?;
        Ok(policy)
    }

    /// The next generation, from one pass over the window. It favours the points that the winners' policies did.
    fn train(&self, games: &Store) -> okonomi::Result<Self> {
        let sampler = games.sampler(&Filter::new(), 1)?.random_symmetry(true).policy(true);
        let mut epoch = sampler.epoch(self.generation.into());
        let mut batch = Batch::default();
        let mut sums = [0.0; SIZE.area() + 1];
        while epoch.fill_batch(&mut batch, 256)? > 0 {
            for (sample, policy) in batch.samples.iter().zip(batch.policy.chunks(sums.len())) {
                if sample.outcome.is_some_and(|outcome| outcome.winner == sample.position.to_play.into()) {
                    sums.iter_mut().zip(policy).for_each(|(sum, weight)| *sum += weight);
                }
            }
        }
        let most = sums.into_iter().fold(1.0, f32::max);
        Ok(Self {
            generation: self.generation + 1,
            weights: sums.map(|sum| (55.0 + 200.0 * sum / most) as u8),
        })
    }
}

/// A point, drawn in proportion to its weight. `None` is a pass.
fn choose(policy: &Weights, random: &mut u64) -> Option<Point> {
    *random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    let total: u64 = policy.iter().map(|&weight| u64::from(weight)).sum();
    let mut left = (*random >> 33).checked_rem(total)?;
    for (point, &weight) in SIZE.points().zip(policy) {
        match left.checked_sub(weight.into()) {
            Some(rest) => left = rest,
            None => return Some(point),
        }
    }
    None
}

/// Whoever ends with more stones wins.
fn play(network: &Network, memory: &Writer, random: &mut u64) -> Result<Game, Box<dyn Error>> {
    let mut game = Game::new(SIZE);
    let mut node = NodeIndex::ROOT;
    let mut position = Position::new(SIZE);
    for _ in 0..MAX_MOVES {
        let policy = network.evaluate(memory, &position)?;
        let played = Move { color: position.to_play, point: choose(&policy, random) };
        position.play(played)?;
        node = game.add_move(node, played)?;
        game.set_policy(node, &policy.map(f32::from))?;
    }
    let black = position.board.stones().filter(|&(_, stone)| stone == okonomi::Color::Black).count();
    let result = if 2 * black > position.board.stones().count() { "B+" } else { "W+" };
    game.set_property(NodeIndex::ROOT, "RE", result)?;
    Ok(game)
}

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let path = std::env::args_os().nth(1).map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    let writer = Writer::open(&path, Options::new())?;
    let mut network = Network { generation: 0, weights: [100; SIZE.area() + 1] };
    let mut random = 1;
    let mut sizes = Vec::new();
    while network.generation < GENERATIONS {
        for _ in 0..GAMES_PER_GENERATION {
            writer.add(&play(&network, &writer, &mut random)?)?;
        }
        writer.remove_matching(&Filter::new().except_last(WINDOW))?;
        let pruned = writer.retain(|explored| explored.context.bytes() == [network.generation])?;
        // The snapshot has the new games, though nothing has been committed.
        network = network.train(&writer.snapshot()?)?;
        // A commit takes back the room of removed games and of deleted values as it goes.
        writer.commit()?;

        let store = Store::open(&path)?;
        let info = store.info();
        println!(
            "generation {:2}: {} games, {} positions in memory, {pruned:4} pruned, {} bytes",
            network.generation,
            info.games,
            store.explored_count()?,
            info.bytes
        );
        sizes.push(info.bytes);
    }
    let (early, late) = sizes.split_at(sizes.len() / 2);
    let largest = |sizes: &[u64]| sizes.iter().copied().fold(0, u64::max);
    assert!(largest(late) < largest(early) + largest(early) / 10, "the store has grown");
    Ok(())
}
