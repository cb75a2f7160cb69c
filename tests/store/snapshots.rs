//! A writer's snapshot of its uncommitted work.

use okonomi::{Options, Position, Store, Writer};

use crate::common::random_games;

#[test]
fn a_snapshot_outlives_its_writer_and_can_be_backed_up_but_commits_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [live, copy] = ["live", "copy"].map(|name| folder.path().join(name));
    let (writer, games) = (Writer::open(&live, Options::new()).unwrap(), random_games(1, 2));
    writer.add(&games[0]).unwrap();
    writer.commit().unwrap();
    let id = writer.add(&games[1]).unwrap();
    writer.put(&Position::default(), b"unsure").unwrap();
    let snapshot = writer.snapshot().unwrap();
    writer.remove(id).unwrap();
    drop(writer);

    let report = snapshot.backup(&copy).unwrap();
    let copy = Store::open(&copy).unwrap();
    assert_eq!((report.games, report.bytes), (2, copy.info().bytes));
    for store in [&snapshot, &copy] {
        assert!(store.verify().unwrap().is_sound());
        assert_eq!((store.game(id).unwrap(), store.value_count().unwrap()), (games[1].clone(), 1));
    }
    let committed = snapshot.refresh().unwrap();
    assert_eq!((committed.info().games, committed.value_count().unwrap()), (1, 0));
}
