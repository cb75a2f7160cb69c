//! Files that say anything under good checksums, as the fuzzers make them.

use std::panic::catch_unwind;

use crate::common::Rng;
use crate::spoilt::{try_manifest, try_segment};

/// Lists every input that fails, each of which the fuzz target of the same name takes as a file.
fn assert_harmless(attempt: fn(&[u8]), cases: usize) {
    let mut rng = Rng::new(1);
    // Three bytes choose the file, and five make an edit.
    let inputs = (0..cases).map(|case| rng.bytes(3 + 5 * (1 + case % 3)));
    let failed: Vec<_> = inputs.filter(|input| catch_unwind(|| attempt(input)).is_err()).collect();
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn random_edits_to_a_segment_do_no_harm() {
    assert_harmless(try_segment, 1000);
}

#[test]
fn random_edits_to_a_manifest_do_no_harm() {
    assert_harmless(try_manifest, 200);
}
