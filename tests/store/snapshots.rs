//! Uncommitted work, and commits that are no longer the last.

use okonomi::{ErrorKind, Options, Position, Store, Writer};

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
        assert_eq!((store.game(id).unwrap(), store.explored_count().unwrap()), (games[1].clone(), 1));
    }
    let committed = snapshot.refresh().unwrap();
    assert_eq!((committed.info().games, committed.explored_count().unwrap()), (1, 0));
}

#[test]
fn a_token_opens_its_commit_until_the_segments_are_gone() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::open(&folder, Options::new()).unwrap();
    let ids: Vec<_> = random_games(1, 30).iter().map(|game| writer.add(game).unwrap()).collect();
    assert_eq!(writer.snapshot().unwrap().commit_token(), None);
    writer.commit().unwrap();
    let token = Store::open(&folder).unwrap().commit_token().unwrap().to_vec();
    writer.remove(ids[0]).unwrap();
    writer.commit().unwrap();
    let older = Store::open_at(&folder, &token).unwrap();
    assert_eq!((older.info().games, older.refresh().unwrap().info().games), (30, 29));
    assert!(Store::open_at(&folder, &token[1..]).is_err());
    // Windows may keep a file for as long as it is mapped.
    drop(older);
    writer.compact().unwrap();
    assert_eq!(Store::open_at(&folder, &token).unwrap_err().kind(), ErrorKind::CommitGone);
}

#[test]
#[cfg(feature = "sgf")]
fn a_cancelled_import_can_never_be_committed() {
    for sync in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let writer = Writer::open(&folder, Options::new()).unwrap();
        let cancel = okonomi::Cancel::new();
        let import = okonomi::Import::new().path("examples/games").sync(sync);
        let import = import.observer(|event| {
            if let okonomi::import::ImportEvent::Progress(_) = event {
                cancel.cancel();
            }
        });
        assert_eq!(cancel.during(|| writer.import_with(import)).unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(writer.commit().unwrap_err().kind(), ErrorKind::WriterFailed);
        assert_eq!(Store::open(&folder).unwrap().info().games, 0);
    }
}
