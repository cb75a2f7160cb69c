//! Drawing positions on one thread, from generated games or from the store or SGF folder in `OKONOMI_GAMES`.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;
use std::path::Path;

use common::{Rng, Shape, random_game};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use okonomi::games::Sort;
use okonomi::{Batch, Epoch, Filter, Options, Sample, Size, Store, Writer};

/// About two million positions, whose boards are too many for a processor's caches.
const GENERATED_GAMES: usize = 10_000;

fn games(scratch: &Path) -> Store {
    let named = std::env::var_os("OKONOMI_GAMES");
    if let Some(store) = named.as_ref().and_then(|path| Store::open(path).ok()) {
        return store;
    }
    let writer = Writer::open(scratch, Options::new()).unwrap();
    if let Some(path) = named {
        writer.import(path).unwrap();
    } else {
        let (mut rng, shape) = (Rng::new(1), Shape { sizes: vec![Size::STANDARD], length: 400 });
        for _ in 0..GENERATED_GAMES {
            writer.add(&random_game(&mut rng, &shape)).unwrap();
        }
    }
    writer.commit().unwrap();
    Store::open(scratch).unwrap()
}

fn sample(c: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let store = games(scratch.path());
    let new_sampler = || store.sampler(&Filter::new(), black_box(1)).unwrap();
    let mut sampler = new_sampler();
    // The first read of a block maps it and checks its checksum. A training run soon has that behind it.
    let mut buffer = vec![Sample::default(); 256];
    (0..sampler.positions() / 1024).for_each(|_| sampler.fill(&mut buffer).unwrap());

    let mut group = c.benchmark_group("sample");
    group.bench_function("new sampler", |b| b.iter(new_sampler));
    for (name, len, turns) in
        [("256 at a time", 256, false), ("256 turned", 256, true), ("one by one", 1, false)]
    {
        // Every iteration makes new draws, so none finds its boards in the cache.
        sampler = sampler.random_symmetry(turns);
        group.throughput(Throughput::Elements(len as u64));
        group.bench_function(name, |b| b.iter(|| sampler.fill(black_box(&mut buffer[..len])).unwrap()));
    }
    let sampler = store.sampler(&Filter::new().size(Size::STANDARD), 1).unwrap();
    group.throughput(Throughput::Elements(256));
    let mut epoch = sampler.epoch(0);
    group.bench_function("an epoch", |b| {
        b.iter(|| rewound(&mut epoch).fill(black_box(&mut buffer)).unwrap());
    });
    let sampler = sampler.history(8).liberties(true).legal_moves(true);
    let mut batch = Batch::default();
    for (name, turns) in [("8 boards, liberties and legal moves", false), ("the same, turned", true)] {
        let mut epoch = sampler.clone().random_symmetry(turns).epoch(1);
        group.bench_function(name, |b| {
            b.iter(|| rewound(&mut epoch).fill_batch(black_box(&mut batch), 256).unwrap());
        });
    }
    group.finish();
}

/// Batches with the policies of the first games, beside batches with their legal moves.
fn policies(c: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let source = games(scratch.path());
    let mut group = c.benchmark_group("policies");
    group.throughput(Throughput::Elements(256));
    for (kind, rarity) in [("every point", 1), ("a tenth of the points", 10)] {
        let folder = tempfile::tempdir().unwrap();
        let (writer, mut rng) = (Writer::open(&folder, Options::new()).unwrap(), Rng::new(1));
        for entry in source.games(&Filter::new().size(Size::STANDARD), Sort::Id).take(5000) {
            let mut game = source.game(entry.unwrap().id).unwrap();
            for node in game.main_line().map(|node| node.index()).collect::<Vec<_>>() {
                let policy =
                    [(); 362].map(|()| rng.maybe(rarity, |rng| rng.between(1, 999) as f32).unwrap_or(0.0));
                game.set_policy(node, &policy).unwrap();
            }
            writer.add(&game).unwrap();
        }
        let store = writer.snapshot().unwrap();
        store.warm().unwrap();
        let mut batch = Batch::default();
        for (way, turns) in [("as stored", false), ("turned", true)] {
            let sampler = store.sampler(&Filter::new(), 1).unwrap().random_symmetry(turns);
            for (feature, mut sampler) in
                [("legal", sampler.clone().legal_moves(true)), ("policy", sampler.policy(true))]
            {
                group.bench_function(format!("{kind}, {way}: {feature}"), |b| {
                    b.iter(|| sampler.fill_batch(black_box(&mut batch), 256).unwrap());
                });
            }
        }
    }
    group.finish();
}

/// An epoch that has a whole batch left.
fn rewound(epoch: &mut Epoch) -> &mut Epoch {
    if epoch.remaining() < 256 {
        *epoch = epoch.clone().starting_at(0);
    }
    epoch
}

criterion_group!(benches, sample, policies);
criterion_main!(benches);
