//! Any sequence of operations on a store, which must then answer as the naive model does.

#![no_main]

use okonomi_fuzz::common::Rng;
use okonomi_fuzz::model::{Operation, Run, Setting};
use okonomi_fuzz::simulated::Simulated;

/// The model takes quadratic time, so a long sequence would look like a hang.
const MAX_OPERATIONS: usize = 24;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rng = &mut Rng::from_bytes(input);
    let mut run = Run::new(Simulated::default().vfs(), "store".as_ref(), Setting::random(rng), rng);
    for _ in 0..MAX_OPERATIONS {
        if rng.is_steered() {
            run.apply(rng.pick(&Operation::MIX), rng);
        }
    }
    run.apply(Operation::Commit, rng);
});
