//! A store with its manifest spoilt, and checksums to match.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| okonomi_fuzz::spoilt::Victim::Manifest.try_one(input));
