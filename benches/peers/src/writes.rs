//! Small commits, beside LMDB. Both sync at every commit.

use criterion::Criterion;
use okonomi::*;

use crate::groups::{in_tenths, is_wanted, timed};
use crate::positions::key;
use crate::support::*;
use crate::tables::Lmdb;

pub const COMMITS: usize = 500;
pub const QUERIES: usize = 1 << 20;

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
