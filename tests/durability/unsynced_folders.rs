//! A file system that cannot sync a folder, as some network shares.

use std::any::Any;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use okonomi::cards::{Deck, Hand, Order, Puzzle};
use okonomi::internals::{Map, NewFile, OsVfs, Vfs};
use okonomi::{Filter, Options, Store, salvage};

use super::fixture::fill;

/// The real file system, except that syncing a folder fails in this way.
#[derive(Debug)]
struct Share(ErrorKind);

impl Vfs for Share {
    fn sync_folder(&self, _: &Path) -> io::Result<()> {
        Err(self.0.into())
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>> {
        OsVfs.create(path)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        OsVfs.read(path, limit)
    }

    fn map(&self, path: &Path) -> io::Result<Map> {
        OsVfs.map(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        OsVfs.rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        OsVfs.remove(path)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        OsVfs.create_folder(path)
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        OsVfs.remove_folder(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        OsVfs.list(path)
    }

    fn lock(&self, path: &Path) -> io::Result<Option<Box<dyn Any + Send + Sync>>> {
        OsVfs.lock(path)
    }
}

#[test]
fn everything_can_be_written_where_folders_cannot_be_synced() {
    for kind in [ErrorKind::InvalidInput, ErrorKind::Unsupported] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let vfs: Arc<dyn Vfs> = Arc::new(Share(kind));
        let options = Options::new().vfs(Arc::clone(&vfs));
        fill(&path("store"), options.clone(), 0);
        let store = Store::open_on(Arc::clone(&vfs), path("store")).unwrap();
        let games = store.info().records;
        assert_eq!(store.backup(path("backup")).unwrap().games, store.info().games);
        assert_eq!(salvage(path("store"), path("saved"), options).unwrap().copied.games, games);
        assert_eq!(store.export_sgf(path("all.sgf"), &Filter::new()).unwrap().games, games);
        let deck = Deck::from_hands(Puzzle::default(), Order::Kept, (0..9).map(Hand::from_code)).unwrap();
        deck.write_on(&vfs, &path("deck")).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 5);
    }
}

#[test]
fn a_backup_whose_folder_really_fails_to_sync_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fill(&folder.path().join("store"), Options::new(), 0);
    let store = Store::open_on(Arc::new(Share(ErrorKind::Other)), folder.path().join("store")).unwrap();
    assert!(store.backup(folder.path().join("copy")).is_err());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
