//! What a self-play engine does: legal moves, data on moves, and reads during a spill. It takes generated games, or
//! the SGF files that `OKONOMI_GAMES` names.

mod support;

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use okonomi::games::Sort;
use okonomi::{Filter, Game, Move, NodeId, Options, Position, Store, Writer};
use support::{Rng, cycle, games_folder, import, play_at_random, random_nodes};

const GAMES: usize = 10_000;
const POLICY_BYTES: usize = 128;
const VALUE_BYTES: usize = 1500;

fn games() -> Vec<Game> {
    let scratch = tempfile::tempdir().unwrap();
    let store = import(&games_folder(scratch.path(), GAMES), &scratch.path().join("store"), 64);
    let entries = store.games(&Filter::new().size(okonomi::Size::STANDARD), Sort::Id);
    entries.take(GAMES).map(|entry| store.game(entry.unwrap().id).unwrap()).collect()
}

fn legal_moves(c: &mut Criterion, games: &[Game]) {
    let middle_games = games.iter().take(2000).filter_map(|game| game.main_line().nth(120));
    let positions = middle_games.map(|node| Position { board: node.board(), to_play: node.to_play() });
    let positions = Box::new(positions.collect::<Vec<_>>());
    let by_trying = |position: &Position| {
        let is_legal = |&point: &_| { *position }.play(Move::new(position.to_play, point)).is_ok();
        position.board.size().points().filter(is_legal).count()
    };
    assert!(positions.iter().all(|position| position.legal_moves().len() == by_trying(position)));
    let mut group = c.benchmark_group("legal moves");
    cycle(&mut group, "at once", &positions, 1, |positions| positions[0].legal_moves());
    cycle(&mut group, "trying each point", &positions, 1, |positions| by_trying(&positions[0]));
}

fn add_all(games: &[Game], folder: &Path) -> Store {
    let writer = Writer::open(folder, Options::new()).unwrap();
    for game in games {
        writer.add(game).unwrap();
    }
    writer.commit().unwrap();
    Store::open(folder).unwrap()
}

fn data_on_moves(c: &mut Criterion, bare: &[Game]) {
    let mut rng = Rng::new(1);
    let mut with_data = bare.to_vec();
    let mut moves = 0;
    for game in &mut with_data {
        let nodes: Vec<_> =
            game.nodes().filter(|node| node.played().is_some()).map(|node| node.index()).collect();
        moves += nodes.len();
        nodes.into_iter().for_each(|node| game.set_data(node, &rng.bytes(POLICY_BYTES)).unwrap());
    }
    let mut group = c.benchmark_group("data import");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).measurement_time(Duration::from_secs(10));
    for (name, games) in [("without", bare), ("with", &with_data)] {
        let import = |folder: &mut tempfile::TempDir| add_all(games, folder.path());
        group.bench_function(name, |b| {
            b.iter_batched_ref(|| tempfile::tempdir().unwrap(), import, criterion::BatchSize::PerIteration);
        });
    }
    group.finish();

    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let store = add_all(&with_data, folders[0].path());
    let more = store.info().bytes - add_all(bare, folders[1].path()).info().bytes;
    println!(
        "{POLICY_BYTES} bytes on each of {moves} moves take {:.2} bytes a move\n",
        more as f64 / moves as f64
    );
    let nodes = Box::new(random_nodes(&store, 1 << 20, 1));
    // The bytes are borrowed, so they are only read when they are copied.
    let copy = |node: NodeId| <[u8; POLICY_BYTES]>::try_from(store.data(node).unwrap()).ok();
    let mut group = c.benchmark_group("data read");
    cycle(&mut group, "board by id", &nodes, 1, |nodes| store.board(nodes[0]).unwrap());
    cycle(&mut group, "data by id", &nodes, 1, |nodes| copy(nodes[0]));
}

/// Fills a writer almost to its budget, and reads while another thread's puts make it spill. Gives the time from the
/// put that starts the spill until the segment is written, and the slowest read.
///
/// With `reads_another`, the reads go to a second writer that is idle. What they lose is the doing of the machine.
fn read_during_a_spill(positions: &[Position], budget: usize, reads_another: bool) -> [Duration; 2] {
    let [folder, other_folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [writer, other] = [&folder, &other_folder]
        .map(|folder| Writer::open(folder, Options::new().memory_budget(budget)).unwrap());
    let value = [7; VALUE_BYTES];
    // A sixth of the budget is spilled at a time, and the fullest shard decides when.
    let (early, late) = positions.split_at(budget / 8 / (VALUE_BYTES + 100));
    let read = if reads_another { &other } else { &writer };
    early.iter().for_each(|position| read.put(position, &value).unwrap());
    early.iter().for_each(|position| writer.put(position, &value).unwrap());
    let has_segment = || folder.path().read_dir().unwrap().count() > 2;
    assert!(!has_segment());
    std::thread::scope(|scope| {
        let spill = scope.spawn(|| {
            let mut start = Instant::now();
            for position in late {
                if has_segment() {
                    break;
                }
                start = Instant::now();
                writer.put(position, &value).unwrap();
            }
            assert!(has_segment());
            // This waits for the spill.
            writer.snapshot().unwrap();
            start.elapsed()
        });
        let mut slowest = Duration::ZERO;
        for position in early.iter().cycle().take_while(|_| !spill.is_finished()) {
            let start = Instant::now();
            black_box(read.get(position).unwrap().unwrap());
            slowest = slowest.max(start.elapsed());
        }
        [spill.join().unwrap(), slowest]
    })
}

fn spill(c: &mut Criterion) {
    let mut rng = Rng::new(1);
    let mut position = Position::default();
    let next = |number: usize| {
        if number.is_multiple_of(250) {
            position = Position::default();
        }
        play_at_random(&mut rng, &mut position);
        position
    };
    let positions: Vec<_> = (0..500_000).map(next).collect();
    for mebibytes in [512, 4096] {
        let mut group = c.benchmark_group(format!("spill from {mebibytes} MiB"));
        // Each sample is one spill.
        let instant = Duration::from_nanos(1);
        group
            .sample_size(10)
            .sampling_mode(SamplingMode::Flat)
            .warm_up_time(instant)
            .measurement_time(instant);
        for (name, figure, reads_another) in [
            ("the spill", 0, false),
            ("the slowest get", 1, false),
            ("the same from an idle writer", 1, true),
        ] {
            let once = |_| read_during_a_spill(&positions, mebibytes << 20, reads_another)[figure];
            group.bench_function(name, |b| b.iter_custom(|iterations| (0..iterations).map(once).sum()));
        }
    }
}

fn engine(c: &mut Criterion) {
    spill(c);
    let games = games();
    legal_moves(c, &games);
    data_on_moves(c, &games);
}

criterion_group!(benches, engine);
criterion_main!(benches);
