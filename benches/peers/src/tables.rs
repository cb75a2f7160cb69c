//! The peers, each as tables from a `u64` to bytes: bulk-loaded in order, and read in one held transaction.

use std::ops::Bound;
use std::path::Path;

use heed::byteorder::NativeEndian;
use heed::types::{Bytes, U64};
use heed::{CommitOrAbort, EnvOpenOptions, IntegerComparator, PutFlags};
use redb::{ReadableDatabase, TableDefinition};

/// Rows in rising order of key. Keys are below 2^63, so that SQLite sorts them as the others do.
#[derive(Default)]
pub struct Rows {
    keys: Vec<u64>,
    ends: Vec<usize>,
    bytes: Vec<u8>,
}

impl Rows {
    pub fn push(&mut self, key: u64, parts: &[&[u8]]) {
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        self.keys.push(key);
        self.ends.push(self.bytes.len());
    }

    fn iter(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let starts = [0].iter().chain(&self.ends);
        self.keys
            .iter()
            .zip(starts.zip(&self.ends))
            .map(|(&key, (&start, &end))| (key, &self.bytes[start..end]))
    }
}

/// Calls back with the value of a key in a table, if there is one.
pub trait Get {
    fn get<R>(&self, table: usize, key: u64, read: impl FnOnce(&[u8]) -> R) -> Option<R>;
}

/// Something to do with an open peer.
pub trait Visit {
    fn visit(self, peer: &impl Get);
}

pub trait Peer {
    const NAME: &str;
    /// Writes new tables, numbered from `first`, in one transaction, and syncs.
    fn load(folder: &Path, first: usize, tables: &[Rows]);
    fn read(folder: &Path, tables: usize, visitor: impl Visit);
}

pub type LmdbTable<'e> = heed::Database<'e, U64<NativeEndian>, Bytes, IntegerComparator>;

pub struct Lmdb;

impl Lmdb {
    pub fn open(folder: &Path) -> heed::Env {
        // SAFETY: the folder is this run's own, and nothing else changes its files.
        unsafe { EnvOpenOptions::new().map_size(64 << 30).max_dbs(4).open(folder) }.unwrap()
    }

    pub fn table(env: &heed::Env, number: usize) -> LmdbTable<'_> {
        let name = number.to_string();
        let made = env.create_databases_and_commit(env.write_txn().unwrap(), |opener, txn| {
            let mut options = opener.database_options().types().key_comparator::<IntegerComparator>();
            options.name(&name).create(txn).map(CommitOrAbort::<_, ()>::Commit)
        });
        made.unwrap().unwrap_commit()
    }
}

impl Get for (heed::RoTxn<'_, heed::WithTls>, Vec<LmdbTable<'_>>) {
    #[inline]
    fn get<R>(&self, table: usize, key: u64, read: impl FnOnce(&[u8]) -> R) -> Option<R> {
        self.1[table].get(&self.0, &key).unwrap().map(read)
    }
}

impl Peer for Lmdb {
    const NAME: &str = "LMDB";

    fn load(folder: &Path, first: usize, tables: &[Rows]) {
        let env = Self::open(folder);
        let opened: Vec<_> = (first..first + tables.len()).map(|number| Self::table(&env, number)).collect();
        let mut txn = env.write_txn().unwrap();
        for (table, rows) in opened.iter().zip(tables) {
            rows.iter().for_each(|(key, value)| {
                table.put_with_flags(&mut txn, PutFlags::APPEND, &key, value).unwrap()
            });
        }
        txn.commit().unwrap();
    }

    fn read(folder: &Path, tables: usize, visitor: impl Visit) {
        let env = Self::open(folder);
        let tables: Vec<_> = (0..tables).map(|number| Self::table(&env, number)).collect();
        visitor.visit(&(env.read_txn().unwrap(), tables));
    }
}

pub struct Redb;

impl Redb {
    const TABLES: [TableDefinition<'static, u64, &'static [u8]>; 3] =
        [TableDefinition::new("0"), TableDefinition::new("1"), TableDefinition::new("2")];

    fn open(folder: &Path, cache: usize) -> redb::Database {
        redb::Database::builder().set_cache_size(cache).create(folder.join("redb")).unwrap()
    }
}

impl Get for Vec<redb::ReadOnlyTable<u64, &'static [u8]>> {
    #[inline]
    fn get<R>(&self, table: usize, key: u64, read: impl FnOnce(&[u8]) -> R) -> Option<R> {
        redb::ReadableTable::get(&self[table], key).unwrap().map(|value| read(value.value()))
    }
}

impl Peer for Redb {
    const NAME: &str = "redb";

    fn load(folder: &Path, first: usize, tables: &[Rows]) {
        let database = Self::open(folder, 1 << 30);
        let txn = database.begin_write().unwrap();
        for (definition, rows) in Self::TABLES.into_iter().skip(first).zip(tables) {
            let mut table = txn.open_table(definition).unwrap();
            let mut end = table.upper_bound_mut(Bound::<u64>::Unbounded).unwrap();
            rows.iter().for_each(|(key, value)| end.insert_before(key, value).unwrap());
            end.close().unwrap();
        }
        txn.commit().unwrap();
    }

    fn read(folder: &Path, tables: usize, visitor: impl Visit) {
        // Room for all its pages.
        let database = Self::open(folder, 8 << 30);
        let txn = database.begin_read().unwrap();
        visitor.visit(
            &Self::TABLES[..tables].iter().map(|&table| txn.open_table(table).unwrap()).collect::<Vec<_>>(),
        );
    }
}

pub struct Sqlite;

impl Sqlite {
    /// A file for each table, since SQLite maps no more than 2 GiB of one.
    fn open(folder: &Path, table: usize) -> rusqlite::Connection {
        let connection = rusqlite::Connection::open(folder.join(table.to_string())).unwrap();
        let pragmas =
            "pragma journal_mode = off; pragma locking_mode = exclusive; pragma mmap_size = 8000000000;";
        connection.execute_batch(pragmas).unwrap();
        connection
            .execute_batch("begin; create table if not exists t (key integer primary key, value blob)")
            .unwrap();
        connection
    }
}

impl Get for Vec<std::cell::RefCell<rusqlite::Statement<'_>>> {
    #[inline]
    fn get<R>(&self, table: usize, key: u64, read: impl FnOnce(&[u8]) -> R) -> Option<R> {
        let mut statement = self[table].borrow_mut();
        let mut rows = statement.query([key as i64]).unwrap();
        rows.next().unwrap().map(|row| read(row.get_ref_unwrap(0).as_blob().unwrap()))
    }
}

impl Peer for Sqlite {
    const NAME: &str = "SQLite";

    fn load(folder: &Path, first: usize, tables: &[Rows]) {
        for (number, rows) in (first..).zip(tables) {
            let connection = Self::open(folder, number);
            let mut insert = connection.prepare("insert into t values (?, ?)").unwrap();
            rows.iter().for_each(|(key, value)| assert_eq!(insert.execute((key as i64, value)).unwrap(), 1));
            connection.execute_batch("commit").unwrap();
        }
    }

    fn read(folder: &Path, tables: usize, visitor: impl Visit) {
        let connections: Vec<_> = (0..tables).map(|table| Self::open(folder, table)).collect();
        let statements =
            connections.iter().map(|connection| connection.prepare("select value from t where key = ?"));
        visitor.visit(
            &statements.map(|statement| std::cell::RefCell::new(statement.unwrap())).collect::<Vec<_>>(),
        );
    }
}
