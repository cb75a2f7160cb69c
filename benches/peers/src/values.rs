//! Explored positions, beside LMDB and the LSM store fjall. All sync at every commit.

use std::time::Duration;

use criterion::Criterion;
use fjall::{Database, KeyspaceCreateOptions, PersistMode};
use okonomi::go::Symmetry;
use okonomi::*;

use crate::groups::{in_tenths, is_wanted, timed};
use crate::support::*;
use crate::tables::Lmdb;
use crate::writes::QUERIES;

pub const VALUES: usize = 1_000_000;
const PUTS_PER_COMMIT: usize = 100_000;

type Found = Option<([u8; 16], Symmetry)>;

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

fn checked(row: &[u8], position: &Position) -> Found {
    let (&value, packed) = row.split_first_chunk()?;
    Some((value, Board::unpack(Size::STANDARD, packed).unwrap().symmetry_to(&position.board)?))
}

/// Times the commits of one tenth of the positions, which are made ready first.
fn put_tenth(positions: &[Position], part: usize, commit: impl Fn(&[(Position, [u8; 16])])) -> Duration {
    let numbered = |at: usize| (positions[at], (at as u128).to_le_bytes());
    let tenth: Vec<_> = (part * VALUES / 10..(part + 1) * VALUES / 10).map(numbered).collect();
    timed(|| tenth.chunks(PUTS_PER_COMMIT).for_each(commit))
}

pub fn values(c: &mut Criterion) {
    if !is_wanted("values") {
        return;
    }
    let [ours, theirs, lsm_home] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let positions = explored(1, VALUES);

    let writer = Writer::open(ours.path(), Options::new()).unwrap();
    let env = Lmdb::open(theirs.path());
    let table = Lmdb::table(&env, 0);
    // These two take turns, so that they meet the machine in the same mood.
    let mut lmdb_times = [Duration::ZERO; 10];
    in_tenths(c, "values", "okonomi put", |part| {
        lmdb_times[part] = put_tenth(&positions, part, |batch| {
            let mut txn = env.write_txn().unwrap();
            for (position, value) in batch {
                table.put(&mut txn, &value_key(position), &row(position, *value)).unwrap();
            }
            txn.commit().unwrap();
        });
        put_tenth(&positions, part, |batch| {
            batch.iter().for_each(|(position, value)| writer.put(position, value).unwrap());
            writer.commit().unwrap();
        })
    });
    in_tenths(c, "values", "LMDB put", |part| lmdb_times[part]);

    let lsm = Database::builder(&lsm_home).cache_size(2 << 30).manual_journal_persist(true).open().unwrap();
    let keyspace =
        lsm.keyspace("values", || KeyspaceCreateOptions::default().manual_journal_persist(true)).unwrap();
    in_tenths(c, "values", "fjall put", |part| {
        put_tenth(&positions, part, |batch| {
            for (position, value) in batch {
                keyspace.insert(value_key(position).to_be_bytes(), row(position, *value)).unwrap();
            }
            lsm.persist(PersistMode::SyncData).unwrap();
        })
    });

    let store = Store::open(ours.path()).unwrap();
    println!("explored positions lie in {} segments\n", store.info().segments);
    let get = |position: &Position| -> Found {
        store.get(position).unwrap().map(|value| (value.bytes[..].try_into().unwrap(), value.symmetry))
    };
    let fjall_get =
        |position: &Position| checked(&keyspace.get(value_key(position).to_be_bytes()).unwrap()?, position);
    let txn = env.read_txn().unwrap();
    let lmdb_get = |position: &Position| checked(table.get(&txn, &value_key(position)).unwrap()?, position);
    let mut rng = Rng::new(2);
    let hit = |_| positions[rng.below(VALUES)].turned(rng.pick(&Symmetry::ALL));
    let hits = Box::new((0..QUERIES).map(hit).collect::<Vec<_>>());
    let mut misses = Box::new(explored(3, QUERIES));
    misses.retain(|position| get(position).is_none());
    for position in hits.iter().chain(misses.iter()).step_by(16) {
        assert_eq!([lmdb_get(position), fjall_get(position)], [get(position); 2]);
    }
    let mut group = c.benchmark_group("values");
    for (name, queries) in [("get", &hits), ("miss", &misses)] {
        // Each gets its own fresh copy of the queries.
        let own = Box::new(queries.to_vec());
        let lmdbs = Box::new(queries.to_vec());
        cycle(&mut group, &format!("fjall {name}"), queries, 1, |queries| fjall_get(&queries[0]));
        cycle(&mut group, &format!("okonomi {name}"), &own, 1, |queries| get(&queries[0]));
        cycle(&mut group, &format!("LMDB {name}"), &lmdbs, 1, |queries| lmdb_get(&queries[0]));
    }
}
