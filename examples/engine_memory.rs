//! A small engine that remembers the positions it has explored: `cargo run --example engine_memory [STORE]`.
//!
//! Two threads play random games on a 5x5 board and count, for each position, its visits, Black's wins and a
//! move that won. Given a folder, each run adds to what the last one learnt.

use std::error::Error;
use std::path::PathBuf;

use okonomi::go::Point;
use okonomi::{Color, Move, Options, Position, Size, Store, Value, Writer};

const SIZE: Size = Size::square(5).unwrap();
const PLAYOUTS: u64 = 2000;
const MAX_MOVES: usize = 20;

/// What the engine knows of a position.
#[derive(Clone, Copy, Debug, Default)]
struct Knowledge {
    visits: u32,
    black_wins: u32,
    /// The last move from here by a player who went on to win.
    good_move: Option<Point>,
}

impl Knowledge {
    fn encode(self) -> Vec<u8> {
        let mut bytes = [self.visits, self.black_wins].map(u32::to_le_bytes).concat();
        bytes.extend(self.good_move.iter().flat_map(|point| [point.x(), point.y()]));
        bytes
    }

    fn decode(value: Value<'_>) -> Option<Self> {
        let (visits, rest) = value.bytes.split_first_chunk()?;
        let (black_wins, rest) = rest.split_first_chunk()?;
        let stored = rest.first_chunk().and_then(|&[x, y]| Point::new(x, y));
        Some(Self {
            visits: u32::from_le_bytes(*visits),
            black_wins: u32::from_le_bytes(*black_wins),
            // The value may have been put for a turned copy of this position.
            good_move: stored.map(|point| value.symmetry.turn_point(point, SIZE)),
        })
    }
}

/// Plays at random, and gives each position with its move. Whoever ends with more stones wins.
fn playout(random: &mut u64) -> (Vec<(Position, Point)>, Color) {
    let (mut position, mut line) = (Position::new(SIZE), Vec::new());
    for _ in 0..MAX_MOVES {
        *random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let legal = position.legal_moves();
        let Some(point) = legal.iter().nth((*random >> 33) as usize % legal.len().max(1)) else { break };
        line.push((position, point));
        position.play(Move::new(position.to_play, point)).expect("it is a legal move");
    }
    let stones = |color: Color| position.board.stones().filter(|&(_, stone)| stone == color).count();
    (line, if stones(Color::Black) > stones(Color::White) { Color::Black } else { Color::White })
}

fn search(memory: &Writer, mut random: u64) -> okonomi::Result<()> {
    for _ in 0..PLAYOUTS {
        let (line, winner) = playout(&mut random);
        for (position, point) in line {
            // No other thread writes this position between the read and the write, so no visit is lost.
            memory.update(&position, |value| {
                let mut known = value.and_then(Knowledge::decode).unwrap_or_default();
                known.visits += 1;
                known.black_wins += u32::from(winner == Color::Black);
                known.good_move = if winner == position.to_play { Some(point) } else { known.good_move };
                Some(known.encode())
            })?;
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let path = std::env::args_os().nth(1).map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    let (memory, start) = (Writer::open(&path, Options::new())?, Position::new(SIZE));
    let earlier = memory.get(&start)?.and_then(Knowledge::decode).unwrap_or_default().visits;
    std::thread::scope(|scope| {
        let (memory, seed) = (&memory, u64::from(earlier));
        let threads = [1, 2].map(|thread| scope.spawn(move || search(memory, seed + thread)));
        threads.into_iter().try_for_each(|thread| thread.join().expect("a search panicked"))
    })?;
    memory.commit()?;

    let store = Store::open(&path)?;
    println!("{} positions explored", store.value_count()?);
    for name in ["C3", "A1", "E5"] {
        let mut position = start;
        position.play(Move::parse(Color::Black, name, SIZE)?)?;
        let known = store.get(&position)?.and_then(Knowledge::decode).unwrap_or_default();
        let reply = known.good_move.map_or_else(|| "none".to_owned(), |point| point.name(SIZE));
        println!(
            "after {name}: Black won {} of {}; a reply that won: {reply}",
            known.black_wins, known.visits
        );
    }
    Ok(())
}
