//! The engine on its own.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use super::*;

const NAME: SectionName = SectionName(*b"TEST", Need::ToRead);

fn hash(number: u32) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(number)
}

/// A segment with whatever `fill` writes.
fn segment(fill: impl FnOnce(&Arc<FileMaker>, &mut ContainerWriter) -> Result<()>) -> Container {
    let home = tempfile::tempdir().unwrap();
    let mut folder = Folder::open(Arc::new(OsVfs), home.path(), Some(&[])).unwrap();
    let mut new = NewSegment::new(folder.file_maker()).unwrap();
    fill(folder.file_maker(), &mut new.out).unwrap();
    folder.add(new).unwrap().1
}

/// An index from `key(n)` to `n`, sorted in too little memory.
fn indexed(count: u32, key: impl Fn(u32) -> u64) -> (Container, Index) {
    let file = segment(|file_maker, out| {
        let mut sorter = Sorter::new(file_maker, 2 * count as usize, KeyBits::FULL);
        (0..count).try_for_each(|number| sorter.push(key(number), number))?;
        sorter.finish(out, NAME, count.into(), 2)
    });
    let index = Index::open(&file, NAME).unwrap();
    (file, index)
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "probes are not counted")]
fn index_probes_stay_logarithmic_however_the_keys_lie() {
    let uniform: fn(u32) -> u64 = hash;
    let in_one_bucket: fn(u32) -> u64 = |number| u64::from(number) << 24;
    for count in [10_u32, 1_000, 30_000, 1_000_000] {
        for (key, mean_limit) in [(uniform, 7.0), (in_one_bucket, f64::MAX)] {
            let (file, index) = indexed(count, key);
            let mut total = 0;
            let mut queries = 0;
            for number in (0..2 * count).step_by(1 + count as usize / 5_000) {
                let before = probes_on_this_thread();
                let mut candidates = index.candidates(&file, key(number)).unwrap();
                let found = candidates.any(|payload| payload.unwrap() == u64::from(number));
                assert_eq!(found, number < count);
                let probes = (probes_on_this_thread() - before) as u32;
                assert!(probes <= count.ilog2() + 8, "{probes} probes among {count}");
                total += probes;
                queries += 1;
            }
            assert!(total > queries && f64::from(total) / f64::from(queries) <= mean_limit);
        }
    }
}

#[test]
fn equal_keys_give_all_their_payloads_in_order() {
    let (file, index) = indexed(50_000, |number| hash(number % 7));
    for class in 0..7 {
        let found: Result<Vec<u64>> = index.candidates(&file, hash(class)).unwrap().collect();
        assert_eq!(found.unwrap(), (u64::from(class)..50_000).step_by(7).collect::<Vec<_>>());
    }
    let mut visited = 0;
    let visit = |key: u64, payload: u64| {
        assert_eq!(key, KeyBits::new(40).cut(hash(payload as u32 % 7)));
        visited += 1;
        Ok(())
    };
    index.for_each(&file, visit).unwrap();
    assert_eq!(visited, 50_000);
}

#[test]
fn a_bucket_too_large_for_memory_is_sorted_with_its_neighbours() {
    // Most entries share a first byte, and a third of them a whole key.
    let key = |number: u32| match number % 6 {
        0 => hash(number),
        1 | 2 => 7 << 56 | 1 << 40,
        _ => 7 << 56 | hash(number / 12) >> 8,
    };
    let (file, index) = indexed(60_000, key);
    let mut expected: Vec<_> =
        (0..60_000).map(|number| (KeyBits::FULL.cut(key(number)), number.into())).collect();
    expected.sort_unstable();
    let mut found = Vec::new();
    let visit = |key: u64, payload: u64| {
        found.push((key, payload));
        Ok(())
    };
    index.for_each(&file, visit).unwrap();
    assert!(found == expected);
}

#[test]
fn intervals_find_the_row_that_covers_each_number() {
    let starts: Vec<u32> =
        (0..5_000).filter(|&n| n == 0 || hash(n).is_multiple_of(1 + u64::from(n) / 20)).collect();
    let names = [NAME, SectionName(*b"HINT", Need::ToRead)];
    let file = segment(|file_maker, out| {
        let mut writer = IntervalsWriter::<4, 64>::new(Spool::new(file_maker, 50));
        starts.iter().try_for_each(|start| writer.push(&start.to_le_bytes()))?;
        writer.finish(out, names, 5_000)
    });
    let intervals = Intervals::<4, 64>::open(&file, names);
    for value in 0..5_000 {
        assert_eq!(
            intervals.locate(&file, value).unwrap().0,
            starts.partition_point(|&start| start <= value) - 1
        );
    }
}

#[test]
fn combining_keeps_each_segment_over_twice_the_next() {
    let mut sizes = Vec::new();
    for number in 0..10_000 {
        sizes.push(1 + hash(number) % 100);
        if let Some(range) = next_to_combine(&sizes, |_| true) {
            let combined = sizes.drain(range).sum();
            sizes.push(combined);
        }
        assert!(sizes.windows(2).all(|pair| pair[0] > 2 * pair[1]), "{sizes:?}");
    }
    assert_eq!(next_to_combine(&[5, 5, 5], |range| range.len() < 3), Some(1..3));
}

#[test]
fn an_unknown_section_is_refused_only_as_far_as_it_is_needed() {
    let file = segment(|_, out| out.section(SectionName(*b"NEWS", Need::ToWrite), b"x"));
    assert!(file.require_known(&[], Need::ToRead).is_ok());
    assert_eq!(file.require_known(&[], Need::ToWrite).unwrap_err().kind(), StorageErrorKind::NewerFormat);
}

/// Bytes that remember what they were last told about reading ahead.
struct Advised<'a>(&'a [u8], &'a std::cell::Cell<bool>);

impl std::ops::Deref for Advised<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0
    }
}

impl FileBytes for Advised<'_> {
    fn read_ahead(&self, wanted: bool) {
        self.1.set(wanted);
    }
}

#[test]
fn a_file_is_read_ahead_only_after_a_scan_or_many_scattered_reads() {
    let file = segment(|_, out| out.section(NAME, &vec![7; 1000 * layout::BLOCK]));
    let bytes = file.checked_chunks(layout::BLOCK).collect::<Result<Vec<_>>>().unwrap().concat();
    // The number of reads, each this many blocks after the last, at which it starts.
    let starts_after = |step: usize| {
        let is_on = std::cell::Cell::new(true);
        let file = Container::open(Advised(&bytes, &is_on), "file".into(), Kind::SEGMENT).unwrap();
        (0..1000 / step).position(|number| {
            file.read(file.section(NAME), number * step * layout::BLOCK, 1).unwrap();
            is_on.get()
        })
    };
    assert_eq!([1, 2, 10].map(starts_after), [Some(32), Some(256), None]);
}
