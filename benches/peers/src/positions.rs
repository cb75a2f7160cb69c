//! The positions of a collection in okonomi and in each peer: loading, boards by id, and finding.
//!
//! A peer gets three tables: boards by id, ids by key, and boards by key. Only the first two count towards its
//! load time and size, while it may answer a find from either layout. It holds each distinct position once,
//! and no moves, names or counts.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use criterion::Criterion;
use okonomi::games::{Skip, Sort};
use okonomi::store::Stride;
use okonomi::*;

use crate::groups::{Lazy, is_wanted, lazy};
use crate::report::Figures;
use crate::support::*;
use crate::tables::{Get, Lmdb, Peer, Redb, Rows, Sqlite, Visit};
use crate::{floors, system};

pub const OURS: [&str; 3] = ["stride 1", "stride 16", "small"];
pub const BATCH: usize = 256;

const BOARDS: usize = 0;
const IDS_BY_KEY: usize = 1;
const BOARDS_BY_KEY: usize = 2;
const QUERIES: usize = 1 << 20;

pub struct Workload {
    positions: f64,
    pub nodes: Vec<NodeId>,
    pub hits: Vec<Board>,
    pub misses: Vec<Board>,
}

pub fn run(c: &mut Criterion, games: &Lazy<'_, PathBuf>, figures: &mut Figures) {
    if !OURS.iter().chain(&[floors::NAME, Lmdb::NAME, Redb::NAME, Sqlite::NAME]).any(|name| is_wanted(name)) {
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let folders = OURS.map(|name| scratch.path().join(name));
    let layouts = [Options::new(), Options::new().stride(Stride::new(16).unwrap()), Options::new().small()];
    // Generating the games, or reading them from disk, is no part of any import.
    drop(Writer::open(scratch.path().join("dry"), Options::new()).unwrap().import(&**games).unwrap());
    for ((name, folder), options) in OURS.iter().zip(&folders).zip(layouts) {
        figures.time(name, "load", || import_as(games, folder, options, Skip::default()));
    }

    let store = Store::open(&folders[0]).unwrap();
    let work = Workload {
        positions: store.info().nodes as f64,
        nodes: random_nodes(&store, 4 * QUERIES, 1),
        hits: stored_boards(&store, QUERIES, 2),
        misses: absent_boards(&store, QUERIES, 3),
    };
    if is_wanted(floors::NAME) {
        floors::run(c, &work, &store, &folders[0]);
    }
    drop(store);
    for (name, folder) in OURS.into_iter().zip(&folders).filter(|(name, _)| is_wanted(name)) {
        figures.note(name, "bytes", folder_bytes(folder) / work.positions);
        freshly_written(c, name, &work, &Store::open(folder).unwrap(), figures);
        after_eviction(c, name, &work, folder);
    }

    let store = Store::open(&folders[0]).unwrap();
    let tables = lazy(|| tables(&store));
    theirs::<Lmdb>(c, &work, &store, &tables, figures);
    if std::env::var_os("OKONOMI_ALL_PEERS").is_some() {
        theirs::<Redb>(c, &work, &store, &tables, figures);
        theirs::<Sqlite>(c, &work, &store, &tables, figures);
    }
}

fn freshly_written(c: &mut Criterion, name: &str, work: &Workload, store: &Store, figures: &mut Figures) {
    let mut group = c.benchmark_group(name);
    boards_and_hits(&mut group, "", work, store);
    cycle(&mut group, "miss", &&work.misses, 1, |boards| assert!(store.find(&boards[0]).unwrap().is_none()));
    cycle(&mut group, "batch", &&work.hits, BATCH, |boards| store.find_many(boards).unwrap());
    figures.note(name, "slow hit", slowest_percent(&work.hits, |board| store.find(board).unwrap()));
    // Each iteration is a sixteenth of the queries on every thread.
    for threads in [1, 2] {
        cycle(&mut group, &format!("readers {threads}"), &&work.hits, threads * QUERIES / 16, |boards| {
            std::thread::scope(|scope| {
                for boards in boards.chunks(QUERIES / 16) {
                    scope.spawn(move || {
                        boards.iter().for_each(|board| assert!(store.find(board).unwrap().is_some()))
                    });
                }
            });
        });
    }
    let player =
        store.games(&Filter::new(), Sort::Id).find_map(|game| game.unwrap().info.black).unwrap_or_default();
    for (what, filter) in [
        ("empty board", Filter::new()),
        ("empty board by player", Filter::new().player(&player)),
        ("empty board by date", Filter::new().since("1990".parse().unwrap())),
    ] {
        let query = Query::new().filter(filter);
        group.bench_function(what, |b| {
            b.iter(|| store.lookup(black_box(&Board::default()), &query).unwrap().summary().unwrap());
        });
    }
}

/// The store as the queries themselves read it back from disk, and then after [`Store::warm`].
fn after_eviction(c: &mut Criterion, name: &str, work: &Workload, folder: &Path) {
    let mut group = c.benchmark_group(name);
    system::evict(folder);
    let store = Store::open(folder).unwrap();
    boards_and_hits(&mut group, ", read back", work, &store);
    store.warm().unwrap();
    boards_and_hits(&mut group, ", warmed", work, &store);
}

fn boards_and_hits(group: &mut Group<'_>, state: &str, work: &Workload, store: &Store) {
    // The board is handed to `black_box` by reference on every side, which spares all a copy.
    cycle(group, &format!("board{state}"), &&work.nodes, 1, |nodes| {
        black_box(&store.board(nodes[0])).is_ok()
    });
    cycle(group, &format!("hit{state}"), &&work.hits, 1, |boards| store.find(&boards[0]).unwrap().unwrap());
}

/// The 99th percentile in nanoseconds, of queries that are timed one by one.
fn slowest_percent<R>(queries: &[Board], ask: impl Fn(&Board) -> R) -> f64 {
    let time = |query| {
        let start = Instant::now();
        black_box(ask(query));
        start.elapsed()
    };
    let mut times: Vec<_> = queries.iter().map(time).collect();
    times.select_nth_unstable(queries.len() * 99 / 100).1.as_nanos() as f64
}

fn theirs<P: Peer>(
    c: &mut Criterion,
    work: &Workload,
    store: &Store,
    tables: &Lazy<'_, [Rows; 3]>,
    figures: &mut Figures,
) {
    if !is_wanted(P::NAME) {
        return;
    }
    let home = tempfile::tempdir().unwrap();
    let tables = &**tables;
    figures.time(P::NAME, "load", || P::load(home.path(), 0, &tables[..BOARDS_BY_KEY]));
    figures.note(P::NAME, "bytes", folder_bytes(home.path()) / work.positions);
    P::load(home.path(), BOARDS_BY_KEY, &tables[BOARDS_BY_KEY..]);
    P::read(home.path(), tables.len(), Reads { name: P::NAME, c, work, store, figures });
}

fn folder_bytes(folder: &Path) -> f64 {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() as f64
}

fn tables(store: &Store) -> [Rows; 3] {
    let (mut tables, mut keys) = (<[Rows; 3]>::default(), Vec::new());
    let sides = |board: &Board| [board.size().columns(), board.size().rows()];
    for id in 0..store.info().next_node.0 {
        let board = store.board(NodeId(id)).unwrap();
        tables[BOARDS].push(id, &[&sides(&board), board.packed()]);
        keys.push((key(&board), id as u32));
    }
    keys.sort_unstable();
    keys.dedup_by_key(|&mut (key, _)| key);
    for (key, id) in keys {
        let board = store.board(NodeId(id.into())).unwrap();
        tables[IDS_BY_KEY].push(key, &[&id.to_le_bytes()]);
        tables[BOARDS_BY_KEY].push(key, &[&id.to_le_bytes(), &sides(&board), board.packed()]);
    }
    tables
}

pub fn key(board: &Board) -> u64 {
    board.key() >> 1
}

fn unpack(bytes: &[u8]) -> Board {
    Board::unpack(Size::new(bytes[0], bytes[1]).unwrap(), &bytes[2..]).unwrap()
}

fn id(bytes: &[u8]) -> NodeId {
    NodeId(u32::from_le_bytes(*bytes.first_chunk().unwrap()).into())
}

struct Reads<'a> {
    name: &'a str,
    c: &'a mut Criterion,
    work: &'a Workload,
    store: &'a Store,
    figures: &'a mut Figures,
}

impl Visit for Reads<'_> {
    fn visit(self, peer: &impl Get) {
        let Self { name, store, .. } = self;
        let Workload { nodes, hits, misses, .. } = self.work;
        let board = |node: NodeId| peer.get(BOARDS, node.0, unpack).unwrap();
        let direct = |query: &Board| {
            peer.get(BOARDS_BY_KEY, key(query), |bytes| {
                Some((id(bytes), unpack(&bytes[4..]).symmetry_to(query)?))
            })?
        };
        let indirect = |query: &Board| {
            let node = peer.get(IDS_BY_KEY, key(query), id)?;
            Some((node, board(node).symmetry_to(query)?))
        };
        for (&node, query) in
            nodes.iter().zip(hits.iter().zip(misses.iter()).flat_map(<[_; 2]>::from)).take(200_000)
        {
            assert_eq!(board(node), store.board(node).unwrap());
            let found = store.find(query).unwrap().map(|found| (found.node, found.symmetry));
            assert_eq!([direct(query), indirect(query)], [found; 2]);
        }

        let group = &mut self.c.benchmark_group(name);
        cycle(group, "board", &&nodes[..QUERIES].to_vec(), 1, |nodes| black_box(&board(nodes[0])).size());
        cycle(group, "hit", &hits, 1, |boards| direct(&boards[0]).unwrap());
        cycle(group, "hit through ids", &hits, 1, |boards| indirect(&boards[0]).unwrap());
        cycle(group, "miss", &misses, 1, |boards| assert!(indirect(&boards[0]).is_none()));
        cycle(group, "batch", &hits, BATCH, |boards| boards.iter().map(direct).collect::<Vec<_>>());
        self.figures.note(name, "slow hit", slowest_percent(hits, direct));
    }
}
