//! The positions of a collection in okonomi and in each peer: loading, boards by id, and finding.
//!
//! A peer gets three tables: boards by id, ids by key, and boards by key. Only the first two count towards its
//! load time and size, while it may answer a find from either layout. It holds each distinct position once,
//! and no moves, names or counts.

use std::cell::{LazyCell, RefCell};
use std::collections::BTreeMap;
use std::fs::File;
use std::hint::black_box;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use criterion::{BatchSize, Criterion};
use okonomi::*;

use crate::groups::{Lazy, is_wanted, lazy, slow};
use crate::support::*;
use crate::tables::{Get, Lmdb, Peer, Redb, Rows, Sqlite, Visit};

/// Bytes per position without a pattern index and in one, by the name of a group.
pub type Sizes = RefCell<BTreeMap<String, [f64; 2]>>;

const BOARDS: usize = 0;
const IDS_BY_KEY: usize = 1;
const BOARDS_BY_KEY: usize = 2;
const QUERIES: usize = 1 << 20;
pub const BATCH: usize = 256;

struct Workload<'a> {
    store: &'a (dyn Deref<Target = Store> + 'a),
    nodes: Lazy<'a, Vec<NodeId>>,
    hits: Lazy<'a, Vec<Board>>,
    /// Hits that need no turning.
    as_stored: Lazy<'a, Vec<Board>>,
    misses: Lazy<'a, Vec<Board>>,
}

pub fn run(c: &mut Criterion, games: &Lazy<'_, PathBuf>, sizes: &Sizes) {
    let scratch = tempfile::tempdir().unwrap();
    let store = lazy(|| import(games, &scratch.path().join("1"), 1));
    let work = Workload {
        store: &store,
        nodes: lazy(|| random_nodes(&store, 4 * QUERIES, 1)),
        hits: lazy(|| stored_boards(&store, QUERIES, 2)),
        as_stored: lazy(|| {
            random_nodes(&store, QUERIES, 4).into_iter().map(|node| store.board(node).unwrap()).collect()
        }),
        misses: lazy(|| absent_boards(&store, QUERIES, 3)),
    };
    ours(c, &work, &store, games, 1, sizes);
    ours(c, &work, &lazy(|| import(games, &scratch.path().join("16"), 16)), games, 16, sizes);
    let tables = lazy(|| tables(&store));
    theirs::<Lmdb>(c, &work, &tables, sizes);
    theirs::<Redb>(c, &work, &tables, sizes);
    theirs::<Sqlite>(c, &work, &tables, sizes);
}

fn ours(
    c: &mut Criterion,
    work: &Workload<'_>,
    store: &Lazy<'_, Store>,
    games: &Lazy<'_, PathBuf>,
    stride: u8,
    sizes: &Sizes,
) {
    let name = format!("stride {stride}");
    let mut group = c.benchmark_group(&name);
    // The board is handed to `black_box` by reference on both sides, which spares both a copy.
    cycle(&mut group, "board", &work.nodes, 1, |nodes| black_box(&store.board(nodes[0])).is_ok());
    cycle(&mut group, "hit", &work.hits, 1, |boards| store.find(&boards[0]).unwrap().unwrap());
    cycle(&mut group, "miss", &work.misses, 1, |boards| assert!(store.find(&boards[0]).unwrap().is_none()));
    cycle(&mut group, "batch", &work.hits, BATCH, |boards| store.find_many(boards).unwrap());
    cycle(&mut group, "hit as stored", &work.as_stored, 1, |boards| store.find(&boards[0]).unwrap().unwrap());
    cycle(&mut group, "batch as stored", &work.as_stored, BATCH, |boards| store.find_many(boards).unwrap());
    // Each iteration is a sixteenth of the queries on every thread.
    for threads in [1, 2] {
        cycle(&mut group, &format!("readers {threads}"), &work.hits, threads * QUERIES / 16, |boards| {
            let store: &Store = store;
            std::thread::scope(|scope| {
                for boards in boards.chunks(QUERIES / 16) {
                    scope.spawn(move || {
                        boards.iter().for_each(|board| assert!(store.find(board).unwrap().is_some()))
                    });
                }
            });
        });
    }
    let name_of_a_player =
        lazy(|| store.games(&Filter::new()).find_map(|game| game.unwrap().info.black).unwrap_or_default());
    for (what, filter) in [
        ("empty board", lazy(Filter::new)),
        ("empty board by player", lazy(|| Filter::new().player(&name_of_a_player))),
        ("empty board by date", lazy(|| Filter::new().since("1990".parse().unwrap()))),
    ] {
        group.bench_function(what, |b| {
            let (store, query): (&Store, _) = (store, Query::new().filter(filter.clone()));
            b.iter(|| store.lookup(black_box(&Board::default()), &query).unwrap().summary().unwrap());
        });
    }
    group.finish();
    time_load(c, &name, games, work, sizes, |games, folder| drop(import(games, folder, stride)));
}

fn theirs<P: Peer>(c: &mut Criterion, work: &Workload<'_>, tables: &Lazy<'_, [Rows; 3]>, sizes: &Sizes) {
    time_load(c, P::NAME, tables, work, sizes, |tables, folder| P::load(folder, &tables[..2]));
    if is_wanted(P::NAME) {
        let home = tempfile::tempdir().unwrap();
        P::load(home.path(), &**tables);
        P::read(home.path(), 3, Reads { group: c.benchmark_group(P::NAME), work });
    }
}

fn time_load<T>(
    c: &mut Criterion,
    name: &str,
    input: &Lazy<'_, T>,
    work: &Workload<'_>,
    sizes: &Sizes,
    load: impl Fn(&T, &Path),
) {
    slow(c, name).bench_function("load", |b| {
        let (input, nodes) = (LazyCell::force(input), work.store.info().nodes);
        let load = |home: tempfile::TempDir| {
            load(input, home.path());
            let files = std::fs::read_dir(home.path()).unwrap();
            let parts = files
                .map(|file| file.unwrap().path())
                .map(|path| [path.metadata().unwrap().len(), pattern_bytes(&path)]);
            let bytes = parts.fold([0, 0], |sums, parts| [sums[0] + parts[0] - parts[1], sums[1] + parts[1]]);
            sizes.borrow_mut().insert(name.to_owned(), bytes.map(|bytes| bytes as f64 / nodes as f64));
            home
        };
        b.iter_batched(|| tempfile::tempdir().unwrap(), load, BatchSize::PerIteration);
    });
}

/// The length of a segment's pattern index, from the directory at its end.
fn pattern_bytes(path: &Path) -> u64 {
    let (mut file, mut tail) = (File::open(path).unwrap(), [0; 512]);
    if path.extension().is_none_or(|extension| extension != "seg") {
        return 0;
    }
    file.seek(SeekFrom::End(-512)).and_then(|_| file.read_exact(&mut tail)).unwrap();
    let rows =
        tail.as_chunks::<16>().0.iter().filter(|row| row.starts_with(b"PATB") || row.starts_with(b"PATT"));
    rows.map(|row| u64::from_le_bytes(*row.last_chunk().unwrap())).sum()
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

struct Reads<'a, 'w> {
    group: Group<'a>,
    work: &'a Workload<'w>,
}

impl Visit for Reads<'_, '_> {
    fn visit(mut self, peer: &impl Get) {
        let Workload { store, nodes, hits, as_stored, misses } = self.work;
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

        let group = &mut self.group;
        let nodes = Box::new(nodes[..QUERIES].to_vec());
        cycle(group, "board", &nodes, 1, |nodes| black_box(&board(nodes[0])).size());
        cycle(group, "hit", hits, 1, |boards| direct(&boards[0]).unwrap());
        cycle(group, "hit through ids", hits, 1, |boards| indirect(&boards[0]).unwrap());
        cycle(group, "miss", misses, 1, |boards| assert!(indirect(&boards[0]).is_none()));
        cycle(group, "hit as stored", as_stored, 1, |boards| direct(&boards[0]).unwrap());
        cycle(group, "batch as stored", as_stored, BATCH, |boards| {
            boards.iter().map(direct).collect::<Vec<_>>()
        });
        cycle(group, "batch", hits, BATCH, |boards| boards.iter().map(direct).collect::<Vec<_>>());
    }
}
