//! Any bytes as an archive or a compressed file. Its faults must be reported, and never end the import.

#![no_main]

use okonomi::{Import, Options, Writer};
use okonomi_fuzz::simulated::Simulated;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let writer = Writer::open("store", Options::new().vfs(Simulated::default().vfs()).threads(1)).unwrap();
    let report = writer.import_with(Import::new().max_unpacked_bytes(1 << 16).reader("-", input)).unwrap();
    assert!(report.problems.iter().all(|problem| !problem.cause.is_empty()));
    assert_eq!(writer.snapshot().unwrap().info().records, report.games);
});
