//! The games and the queries that the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part of this module")]

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use okonomi::games::Skip;
use okonomi::go::{Point, Symmetry};
use okonomi::store::Stride;
use okonomi::*;

#[path = "../../tests/common/rng.rs"]
mod rng;

pub use rng::Rng;

/// About how many nodes a generated game has, which is as many as a professional one.
pub const NODES_PER_GAME: usize = 208;
/// As many games as the collection behind the published figures.
pub const USUAL_GAMES: usize = 70_000;

/// Plays a random legal move, or passes if none is soon found.
pub fn play_at_random(rng: &mut Rng, position: &mut Position) -> Move {
    let color = position.to_play;
    for _ in 0..50 {
        let played = Move { color, point: Point::new(rng.below(19) as u8, rng.below(19) as u8) };
        if position.play(played).is_ok() {
            return played;
        }
    }
    position.play(Move::pass(color)).unwrap();
    Move::pass(color)
}

/// A legal 19x19 game. It starts in the corners, so that early positions repeat as they do in real games.
pub fn playout(seed: u64) -> Game {
    let (mut rng, mut game) = (Rng::new(seed), Game::new(Size::STANDARD));
    let (mut position, mut node) = (Position::default(), NodeIndex::ROOT);
    for (name, value) in [
        ("PB", format!("Player {}", rng.below(1000))),
        ("PW", format!("Player {}", rng.below(1000))),
        ("DT", format!("{}-{:02}", rng.between(1950, 2020), rng.between(1, 12))),
        ("RE", rng.pick(&["B+R", "W+R", "B+2.5", "W+0.5"]).to_owned()),
        ("KM", "6.5".to_owned()),
    ] {
        game.add_property(node, name, &value).unwrap();
    }
    for number in 0..rng.between(NODES_PER_GAME - 101, NODES_PER_GAME + 99) {
        let played = if number < 4 {
            let point = rng.pick(&["dd", "dd", "cd", "dc"]).parse().unwrap();
            let played = Symmetry::ALL[number].turn_move(Move::new(position.to_play, point), Size::STANDARD);
            position.play(played).map(|()| played).unwrap()
        } else {
            play_at_random(&mut rng, &mut position)
        };
        node = game.add_move(node, played).unwrap();
    }
    game
}

/// Writes generated games into a new folder, this many to a file.
pub fn write_games(folder: &Path, games: usize, per_file: usize) {
    std::fs::create_dir_all(folder).unwrap();
    let write = |first: usize| {
        let mut out = BufWriter::new(File::create(folder.join(format!("{first:07}.sgf"))).unwrap());
        (first..games.min(first + per_file))
            .for_each(|seed| sgf::write(&playout(seed as u64), &mut out).unwrap());
        out.flush().unwrap();
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for thread in 0..threads {
            scope.spawn(move || (thread * per_file..games).step_by(threads * per_file).for_each(write));
        }
    });
}

/// The SGF files that `OKONOMI_GAMES` names, or else this many generated games in `scratch`.
pub fn games_folder(scratch: &Path, generated: usize) -> PathBuf {
    std::env::var_os("OKONOMI_GAMES").map(PathBuf::from).unwrap_or_else(|| {
        write_games(&scratch.join("games"), generated, 1);
        scratch.join("games")
    })
}

/// Imports every game into a new store, and commits.
pub fn import(games: &Path, store: &Path, stride: u8) -> Store {
    import_as(games, store, Options::new().stride(Stride::new(stride).unwrap()), Skip::None)
}

pub fn import_as(games: &Path, store: &Path, options: Options, skip: Skip) -> Store {
    let writer = Writer::open(store, options).unwrap();
    assert!(writer.import_with(Import::new().path(games).skip(skip)).unwrap().games > 0);
    writer.commit().unwrap();
    Store::open(store).unwrap()
}

pub fn random_nodes(store: &Store, count: usize, seed: u64) -> Vec<NodeId> {
    let (mut rng, nodes) = (Rng::new(seed), store.info().next_node.0);
    (0..count).map(|_| NodeId(rng.next_u64() % nodes)).collect()
}

/// The boards of random nodes, each under a random symmetry.
pub fn stored_boards(store: &Store, count: usize, seed: u64) -> Vec<Board> {
    let mut rng = Rng::new(!seed);
    let turn = |board: Board| board.turned(rng.pick(board.size().symmetries()));
    random_nodes(store, count, seed).into_iter().map(|node| store.board(node).unwrap()).map(turn).collect()
}

/// Boards that the store does not have: stored ones with another stone or two.
pub fn absent_boards(store: &Store, count: usize, seed: u64) -> Vec<Board> {
    let (mut rng, mut boards) = (Rng::new(seed), stored_boards(store, count, seed));
    for board in &mut boards {
        while store.find(board).unwrap().is_some() {
            let [x, y] =
                [board.size().columns(), board.size().rows()].map(|side| rng.below(side.into()) as u8);
            board
                .set_stone(Point::new(x, y).unwrap(), Some(rng.pick(&[Color::Black, Color::White])))
                .unwrap();
        }
    }
    boards
}

/// Hands out queries in turn, round and round, so that no sample repeats what the one before left in cache.
pub struct Ring<'a, T> {
    queries: &'a [T],
    next: usize,
}

impl<'a, T> Ring<'a, T> {
    pub fn new(queries: &'a [T]) -> Self {
        Self { queries, next: 0 }
    }

    #[inline(always)]
    pub fn one(&mut self) -> &'a T {
        &self.many(1)[0]
    }

    #[inline(always)]
    pub fn many(&mut self, count: usize) -> &'a [T] {
        self.next = if self.next + count > self.queries.len() { count } else { self.next + count };
        &self.queries[self.next - count..self.next]
    }
}

pub type Group<'a> = criterion::BenchmarkGroup<'a, criterion::measurement::WallTime>;

/// Times `ask` on the next `batch` queries of a list, after one pass over them all has mapped their pages.
pub fn cycle<T, R>(
    group: &mut Group<'_>,
    name: &str,
    queries: &impl std::ops::Deref<Target = Vec<T>>,
    batch: usize,
    ask: impl Fn(&[T]) -> R,
) {
    let mut ring = None;
    group.throughput(criterion::Throughput::Elements(batch as u64)).bench_function(name, |b| {
        let ring = ring.get_or_insert_with(|| {
            queries.chunks_exact(batch).for_each(|queries| drop(std::hint::black_box(ask(queries))));
            Ring::new(queries)
        });
        b.iter(|| ask(ring.many(batch)));
    });
}
