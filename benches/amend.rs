//! Reads before and after 10,000 amendments, and a sync beside an import.

mod support;

use std::path::Path;
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use okonomi::comments::CommentPlace;
use okonomi::edits::Edit;
use okonomi::lookup::Summary;
use okonomi::store::CommentId;
use okonomi::{Board, GameId, Import, Options, Query, Store, Writer};
use support::{Group, Rng, USUAL_GAMES, cycle, games_folder, import, random_nodes};

const QUERIES: usize = 1 << 20;
const TURNS: usize = 9;
/// Each round makes one amendment of each of five kinds.
const ROUNDS: u64 = 2_000;
const ROUNDS_PER_COMMIT: u64 = 20;

/// Gives the store two comments for each round, so that there are some to correct.
fn commented(games: &Path, folder: &Path) -> Store {
    let store = import(games, folder, 1);
    let writer = Writer::open(folder, Options::new()).unwrap();
    // On a common opening, a deletion would put another comment on the first page, and so change the work.
    let mut nodes = random_nodes(&store, 4 * ROUNDS as usize, 4);
    nodes.retain(|&node| store.node(node).unwrap().move_number > 20);
    for &node in &nodes[..2 * ROUNDS as usize] {
        writer.add_comment(CommentPlace::Node(node), "The other side was larger.", "").unwrap();
    }
    writer.compact().unwrap();
    store.refresh().unwrap()
}

/// A copy in which comments are edited and deleted, and games get a new winner, get a new name and are removed.
fn amended(store: &Store, folder: &Path) -> Store {
    store.backup(folder).unwrap();
    let writer = Writer::open(folder, Options::new()).unwrap();
    for round in 0..ROUNDS {
        writer.edit_comment(CommentId(2 * round), "This side was larger.", None).unwrap();
        writer.delete_comment(CommentId(2 * round + 1)).unwrap();
        if round % ROUNDS_PER_COMMIT == 0 {
            writer.commit().unwrap();
        }
    }
    let mut rng = Rng::new(5);
    let mut untouched: Vec<GameId> = (0..store.info().games).map(GameId).collect();
    let mut draw = || untouched.swap_remove(rng.below(untouched.len()));
    for round in 0..ROUNDS {
        writer.edit(&[draw()], &Edit::new().set("RE", "Draw")).unwrap();
        writer.edit(&[draw()], &Edit::new().set("PB", "Ada Stone")).unwrap();
        writer.remove(draw()).unwrap();
        if round % ROUNDS_PER_COMMIT == 0 {
            writer.commit().unwrap();
        }
    }
    writer.commit().unwrap();
    Store::open(folder).unwrap()
}

fn compacted(store: &Store, folder: &Path) -> Store {
    store.backup(folder).unwrap();
    Writer::open(folder, Options::new()).unwrap().compact().unwrap();
    Store::open(folder).unwrap()
}

/// The counts and the next moves.
fn summary(store: &Store, board: &Board) -> Summary {
    store.lookup(board, &Query::new()).unwrap().summary().unwrap()
}

/// Those, and the first page of comments.
fn look_up(store: &Store, board: &Board) -> (Summary, usize) {
    let matches = store.lookup(board, &Query::new()).unwrap();
    (matches.summary().unwrap(), matches.comments().take(20).count())
}

fn reads(c: &mut Criterion, games: &Path, scratch: &Path) {
    let before = commented(games, &scratch.join("before"));
    let after = amended(&before, &scratch.join("amended"));
    let last = compacted(&after, &scratch.join("compacted"));
    let mut nodes = random_nodes(&before, QUERIES, 1);
    nodes.retain(|&node| after.board(node).is_ok());
    let boards: Vec<Board> = nodes.iter().map(|&node| before.board(node).unwrap()).collect();
    let stores = [("before", before), ("amended", after), ("compacted", last)];
    let empty = vec![Board::default()];

    // The three stores take turns, so that a drift of the machine shows and can be averaged out.
    let mut compare = |read: &str, time: &dyn Fn(&mut Group<'_>, &str, &Store)| {
        for turn in 1..=TURNS {
            let mut group = c.benchmark_group(format!("{read}, turn {turn}"));
            group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
            stores.iter().for_each(|(name, store)| time(&mut group, name, store));
        }
    };
    compare("lookup", &|group, name, store| cycle(group, name, &&boards, 1, |it| look_up(store, &it[0])));
    compare("find", &|group, name, store| cycle(group, name, &&boards, 1, |it| store.find(&it[0]).unwrap()));
    compare("board by id", &|group, name, store| {
        cycle(group, name, &&nodes, 1, |it| store.board(it[0]).unwrap())
    });
    compare("empty board", &|group, name, store| cycle(group, name, &&empty, 1, |it| summary(store, &it[0])));
    compare("empty board, with opening", &|group, name, _| {
        let open = || Store::open(scratch.join(name)).unwrap();
        cycle(group, name, &&empty, 1, |it| summary(&open(), &it[0]));
    });
}

fn syncs(c: &mut Criterion, games: &Path) {
    let mut group = c.benchmark_group("a folder");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let read = |store: &Path, sync: bool| {
        let writer = Writer::open(store, Options::new()).unwrap();
        let report = writer.import_with(Import::new().path(games).sync(sync)).unwrap();
        writer.commit().unwrap();
        report
    };
    group.bench_function("import", |b| {
        b.iter_batched_ref(
            || tempfile::tempdir().unwrap(),
            |store| read(store.path(), false),
            BatchSize::PerIteration,
        );
    });
    let store = tempfile::tempdir().unwrap();
    let files = read(store.path(), false).files;
    group.bench_function("sync, unchanged", |b| {
        b.iter(|| assert_eq!(read(store.path(), true).unchanged, files));
    });
}

fn amendments(c: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let games = games_folder(scratch.path(), USUAL_GAMES);
    reads(c, &games, scratch.path());
    syncs(c, &games);
}

criterion_group!(benches, amendments);
criterion_main!(benches);
