//! Small commits and explored positions, beside LMDB and the LSM store fjall. All sync at every commit.

use std::time::{Duration, Instant};

use criterion::Criterion;
use fjall::{Database, KeyspaceCreateOptions, PersistMode};
use okonomi::*;

use crate::groups::{is_wanted, slow};
use crate::positions::key;
use crate::support::*;
use crate::tables::Lmdb;

pub const COMMITS: usize = 500;
pub const VALUES: usize = 1_000_000;
const PUTS_PER_COMMIT: usize = 100_000;
const QUERIES: usize = 1 << 20;

/// Times one long run as criterion's ten samples, a tenth each, so that their mean has every merge in it.
/// `tenth` does one part and says how long its timed work took.
fn in_tenths(c: &mut Criterion, group: &str, name: &str, mut tenth: impl FnMut(usize) -> Duration) {
    // The first call is criterion's warm-up, which it does not record. Waiting it out keeps it to one call.
    let mut parts = [None].into_iter().chain((0..10).map(Some));
    slow(c, group).bench_function(name, |b| {
        b.iter_custom(|iterations| {
            assert_eq!(iterations, 1);
            let warm_up = || timed(|| std::thread::sleep(Duration::from_millis(10)));
            parts.next().unwrap().map_or_else(warm_up, &mut tenth)
        });
    });
    parts.flatten().for_each(|part| _ = tenth(part));
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub fn commits(c: &mut Criterion) {
    if !is_wanted("commits") {
        return;
    }
    let (ours, theirs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let games: Vec<_> = (0..COMMITS as u64).map(playout).collect();
    let (writer, tenths) =
        (Writer::open(ours.path(), Options::new()).unwrap(), games.chunks(COMMITS / 10).collect::<Vec<_>>());
    let mut most_segments = 0;
    in_tenths(c, "commits", "okonomi", |part| {
        let commit = |game: &Game| {
            let time = timed(|| writer.add(game).and_then(|_| writer.commit()).unwrap());
            most_segments = most_segments.max(std::fs::read_dir(ours.path()).unwrap().count() - 2);
            time
        };
        tenths[part].iter().map(commit).sum()
    });
    let store = Store::open(ours.path()).unwrap();
    println!(
        "segments after {COMMITS} commits: {}, at most {most_segments} on the way\n",
        store.info().segments
    );

    let env = Lmdb::open(theirs.path());
    let [boards, ids] = [0, 1].map(|number| Lmdb::table(&env, number));
    in_tenths(c, "commits", "LMDB", |part| {
        let commit = |game: usize| {
            let entry = store.entry(GameId(game as u64)).unwrap();
            let ready = (entry.root.0..=entry.end.0).map(|id| (id, store.board(NodeId(id)).unwrap()));
            let ready: Vec<_> = ready.map(|(id, board)| (id, key(&board), board)).collect();
            timed(|| {
                let mut txn = env.write_txn().unwrap();
                for (id, key, board) in &ready {
                    boards.put_with_flags(&mut txn, heed::PutFlags::APPEND, id, board.packed()).unwrap();
                    ids.get_or_put(&mut txn, key, &(*id as u32).to_le_bytes()).unwrap();
                }
                txn.commit().unwrap();
            })
        };
        (part * COMMITS / 10..(part + 1) * COMMITS / 10).map(commit).sum()
    });

    let hits = Box::new(stored_boards(&store, QUERIES, 1));
    let mut group = c.benchmark_group("commits");
    cycle(&mut group, "hit", &hits, 1, |boards| store.find(&boards[0]).unwrap().unwrap());
    writer.compact().unwrap();
    let store = store.refresh().unwrap();
    cycle(&mut group, "hit, compacted", &hits, 1, |boards| store.find(&boards[0]).unwrap().unwrap());
}

/// The positions of random playouts from an empty board.
fn explored(seed: u64, count: usize) -> Vec<Position> {
    let (mut rng, mut position) = (Rng::new(seed), Position::default());
    let next = |number: usize| {
        if number.is_multiple_of(250) {
            position = Position::default();
        }
        play_at_random(&mut rng, &mut position);
        position
    };
    (0..count).map(next).collect()
}

fn value_key(position: &Position) -> u64 {
    position.board.key() ^ position.to_play as u64
}

/// A peer keeps the board beside the value and checks it, as okonomi does. It is spared the handling of keys
/// that collide.
fn row(position: &Position, value: [u8; 16]) -> [u8; 16 + 91] {
    let mut row = [0; 16 + 91];
    row[..16].copy_from_slice(&value);
    row[16..].copy_from_slice(position.board.packed());
    row
}

fn checked(row: &[u8], position: &Position) -> Option<([u8; 16], Symmetry)> {
    let (&value, packed) = row.split_first_chunk()?;
    Some((value, Board::unpack(Size::STANDARD, packed).unwrap().symmetry_to(&position.board)?))
}

pub fn values(c: &mut Criterion) {
    if !is_wanted("values") {
        return;
    }
    let (ours, theirs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let positions = explored(1, VALUES);
    let numbered = |part: usize| (part * VALUES / 10..(part + 1) * VALUES / 10).step_by(PUTS_PER_COMMIT);
    let batch = |first: usize| {
        (first..first + PUTS_PER_COMMIT).map(|at| (&positions[at], (at as u128).to_le_bytes()))
    };

    let writer = Writer::open(ours.path(), Options::new()).unwrap();
    in_tenths(c, "values", "okonomi put", |part| {
        timed(|| {
            for first in numbered(part) {
                batch(first).for_each(|(position, value)| writer.put(position, &value).unwrap());
                writer.commit().unwrap();
            }
        })
    });
    let env = Lmdb::open(theirs.path());
    let table = Lmdb::table(&env, 0);
    in_tenths(c, "values", "LMDB put", |part| {
        timed(|| {
            for first in numbered(part) {
                let mut txn = env.write_txn().unwrap();
                for (position, value) in batch(first) {
                    table.put(&mut txn, &value_key(position), &row(position, value)).unwrap();
                }
                txn.commit().unwrap();
            }
        })
    });
    let lsm_home = tempfile::tempdir().unwrap();
    let lsm = Database::builder(&lsm_home).cache_size(1 << 30).manual_journal_persist(true).open().unwrap();
    let keyspace =
        lsm.keyspace("values", || KeyspaceCreateOptions::default().manual_journal_persist(true)).unwrap();
    in_tenths(c, "values", "fjall put", |part| {
        timed(|| {
            for first in numbered(part) {
                for (position, value) in batch(first) {
                    keyspace.insert(value_key(position).to_be_bytes(), row(position, value)).unwrap();
                }
                lsm.persist(PersistMode::SyncData).unwrap();
            }
        })
    });
    let fjall_get =
        |position: &Position| checked(&keyspace.get(value_key(position).to_be_bytes()).unwrap()?, position);
    let txn = env.read_txn().unwrap();
    let lmdb_get = |position: &Position| checked(table.get(&txn, &value_key(position)).unwrap()?, position);

    let store = Store::open(ours.path()).unwrap();
    let mut rng = Rng::new(2);
    println!("explored positions lie in {} segments\n", store.info().segments);
    let hits = Box::new(
        (0..QUERIES)
            .map(|_| positions[rng.below(VALUES)].turned(rng.pick(&Symmetry::ALL)))
            .collect::<Vec<_>>(),
    );
    let mut misses = Box::new(explored(3, QUERIES));
    misses.retain(|position| store.get(position).unwrap().is_none());
    for position in hits.iter().chain(misses.iter()).step_by(16) {
        let found =
            store.get(position).unwrap().map(|value| (value.bytes[..].try_into().unwrap(), value.symmetry));
        assert_eq!([lmdb_get(position), fjall_get(position)], [found; 2]);
    }
    let mut group = c.benchmark_group("values");
    for (name, queries) in [("get", &hits), ("miss", &misses)] {
        cycle(&mut group, &format!("okonomi {name}"), queries, 1, |queries| store.get(&queries[0]).unwrap());
        cycle(&mut group, &format!("LMDB {name}"), queries, 1, |queries| lmdb_get(&queries[0]));
        cycle(&mut group, &format!("fjall {name}"), queries, 1, |queries| fjall_get(&queries[0]));
    }
}
