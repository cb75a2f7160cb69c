//! Packing, keys, reads and import, on generated games from 10 thousand to 10 million positions.

mod support;

use std::cell::LazyCell;
use std::hint::black_box;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use okonomi::go::Symmetry;
use okonomi::store::Stride;
use okonomi::*;
use support::*;

const QUERIES: usize = 1 << 20;

fn boards(c: &mut Criterion) {
    let game = playout(1);
    let boards: Vec<Board> = game.nodes().map(|node| node.board()).collect();
    let (mut ring, mut group) = (Ring::new(&boards), c.benchmark_group("board"));
    let pack = |from: &Board| {
        let mut board = Board::new(from.size());
        from.stones().for_each(|(point, color)| board.set_stone(point, Some(color)).unwrap());
        black_box(board.packed());
    };
    group.bench_function("pack stone by stone", |b| b.iter(|| pack(ring.one())));
    group.bench_function("unpack", |b| b.iter(|| Board::unpack(Size::STANDARD, ring.one().packed())));
    group.bench_function("key", |b| b.iter(|| ring.one().key()));
    group.bench_function("turn", |b| b.iter(|| ring.one().turned(black_box(Symmetry::ALL[5]))));
}

fn stores(c: &mut Criterion) {
    for positions in [10_000, 100_000, 1_000_000, 10_000_000] {
        let scratch = tempfile::tempdir().unwrap();
        let games = LazyCell::new(|| {
            write_games(&scratch.path().join("games"), positions / NODES_PER_GAME, 1);
            scratch.path().join("games")
        });
        for stride in [1, 16] {
            let name = format!("{positions} positions, stride {stride}");
            let store = LazyCell::new(|| import(&games, &scratch.path().join(&name), stride));
            reads(c, &name, &store);
            let mut group = c.benchmark_group(&name);
            group
                .sample_size(10)
                .sampling_mode(SamplingMode::Flat)
                .throughput(Throughput::Elements(positions as u64));
            group.bench_function("import", |b| {
                let fresh = || (games.as_path(), tempfile::tempdir().unwrap());
                b.iter_batched(
                    fresh,
                    |(games, home)| (import(games, home.path(), stride), home),
                    BatchSize::PerIteration,
                );
            });
        }
    }
}

/// The same games as a file each, and as one stream.
fn inputs(c: &mut Criterion) {
    const GAMES: usize = 20_000;
    let scratch = tempfile::tempdir().unwrap();
    let [files, collection] = [1, GAMES].map(|per_file| {
        let folder = scratch.path().join(per_file.to_string());
        LazyCell::new(move || {
            write_games(&folder, GAMES, per_file);
            folder
        })
    });
    let import = |import: Import<'_>| {
        let home = tempfile::tempdir().unwrap();
        let writer = Writer::open(&home, Options::new().stride(Stride::new(16).unwrap())).unwrap();
        assert_eq!(writer.import_with(import).unwrap().games, GAMES as u64);
        writer.commit().unwrap();
    };
    let mut group = c.benchmark_group("import");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function("a file each", |b| b.iter(|| import(Import::new().path(&*files))));
    group.bench_function("one stream", |b| {
        let stream = || std::fs::File::open(collection.join("0000000.sgf")).unwrap();
        b.iter(|| import(Import::new().reader("-", stream())));
    });
}

fn reads(c: &mut Criterion, name: &str, store: &LazyCell<Store, impl FnOnce() -> Store>) {
    let nodes = LazyCell::new(|| random_nodes(store, QUERIES, 1));
    let (hits, misses) = (
        LazyCell::new(|| stored_boards(store, QUERIES, 2)),
        LazyCell::new(|| absent_boards(store, QUERIES, 3)),
    );
    let mut group = c.benchmark_group(name);
    cycle(&mut group, "board by id", &nodes, 1, |nodes| store.board(nodes[0]).unwrap());
    cycle(&mut group, "find, hit", &hits, 1, |boards| store.find(&boards[0]).unwrap().unwrap());
    cycle(&mut group, "find, miss", &misses, 1, |boards| store.find(&boards[0]).unwrap());
    cycle(&mut group, "find_many", &hits, 256, |boards| store.find_many(boards).unwrap());
    let lookup = |board: &Board| store.lookup(board, &Query::new()).unwrap().summary().unwrap();
    cycle(&mut group, "lookup", &hits, 1, |boards| lookup(&boards[0]));
    group.bench_function("lookup, empty board", |b| b.iter(|| lookup(black_box(&Board::default()))));
}

/// A game of 350 nodes with 50 comments, the first on its root, and 20 variations.
fn review(seed: u64) -> Game {
    let (mut game, mut rng) = (playout(seed), Rng::new(!seed));
    let main_line: Vec<_> = game.main_line().map(|node| node.index()).collect();
    for left in (1..=20).rev() {
        let mut node = rng.pick(&main_line[..main_line.len() - 1]);
        let mut position = Position { board: game.node(node).unwrap().board(), to_play: Color::Black };
        for _ in 0..(350 - game.node_count()) / left {
            node = game.add_move(node, play_at_random(&mut rng, &mut position)).unwrap();
        }
    }
    let commented: Vec<_> = game.nodes().step_by(7).map(|node| node.index()).collect();
    for node in commented {
        game.add_property(node, "C", &format!("Remark {seed}: the other side was larger.")).unwrap();
    }
    game
}

fn comments(c: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let store = LazyCell::new(|| {
        let writer = Writer::open(scratch.path(), Options::new()).unwrap();
        // The first review comes twenty times, so that a rare position fills a page too.
        for seed in std::iter::repeat_n(0, 19).chain(0..9_981) {
            writer.add(&review(seed)).unwrap();
        }
        writer.commit().unwrap();
        Store::open(scratch.path()).unwrap()
    });
    let mut group = c.benchmark_group("first page of comments in 10,000 reviews");
    for (name, node, comments) in
        [("empty board", 0, 20), ("rare position", 70, 20), ("unique position", 35_070, 1)]
    {
        group.bench_function(name, |b| {
            let board = store.board(NodeId(node)).unwrap();
            let page = || {
                store.lookup(&board, &Query::new()).unwrap().comments().take(20).collect::<Result<Vec<_>>>()
            };
            assert_eq!(page().unwrap().len(), comments);
            b.iter(page);
        });
    }
}

criterion_group!(benches, boards, stores, inputs, comments);
criterion_main!(benches);
