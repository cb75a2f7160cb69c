//! The least that a board by id and a find can cost: no checksums, no file format and no bound on the worst case.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{BuildHasherDefault, Hasher};
use std::hint::black_box;
use std::path::Path;

use criterion::Criterion;
use okonomi::*;

use crate::positions::{BATCH, Workload};
use crate::support::cycle;

pub const NAME: &str = "floor";
const RECORD: usize = 91;

/// A key is a hash already.
#[derive(Default)]
struct AsItIs(u64);

impl Hasher for AsItIs {
    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are written as numbers");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// `folder` holds `store`, which has a board for every node.
pub fn run(c: &mut Criterion, work: &Workload, store: &Store, folder: &Path) {
    let mut group = c.benchmark_group(NAME);

    // The store's own file stands in for an array of records, so both lie in the same kind of pages.
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let file = File::open(files.max_by_key(|path| path.metadata().unwrap().len()).unwrap()).unwrap();
    // SAFETY: the folder is this run's own, and nothing changes its files.
    let array = unsafe { memmap2::Mmap::map(&file) }.unwrap();
    let records = array.as_chunks::<RECORD>().0;
    cycle(&mut group, "board", &&work.nodes, 1, |nodes| {
        let record = records.get(nodes[0].0 as usize).copied();
        black_box(&record).is_some()
    });

    let mut nodes = HashMap::<u64, u32, BuildHasherDefault<AsItIs>>::default();
    for id in 0..store.info().next_node.0 {
        nodes.entry(store.board(NodeId(id)).unwrap().key()).or_insert(id as u32);
    }
    let find = |query: &Board| {
        let node = NodeId((*nodes.get(&query.key())?).into());
        Some((node, store.board(node).unwrap().symmetry_to(query)?))
    };
    cycle(&mut group, "hit", &&work.hits, 1, |boards| find(&boards[0]).unwrap());
    cycle(&mut group, "miss", &&work.misses, 1, |boards| assert!(find(&boards[0]).is_none()));
    cycle(&mut group, "batch", &&work.hits, BATCH, |boards| boards.iter().map(find).collect::<Vec<_>>());
}
