//! A store with one segment spoilt, and checksums and a manifest to match.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| okonomi_fuzz::spoilt::Victim::Segment.try_one(input));
