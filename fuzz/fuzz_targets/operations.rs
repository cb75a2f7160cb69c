//! Any sequence of operations on a store, which must then answer as the naive model does.

#![no_main]

use okonomi_fuzz::common::Rng;
use okonomi_fuzz::model::{Operation, Run, Setting};
use okonomi_fuzz::simulated::Simulated;

/// The model takes quadratic time, so a long sequence would look like a hang.
const MAX_OPERATIONS: usize = 12;
/// In all the boards of a game's main line.
const MAX_POINTS: usize = 400;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rng = &mut Rng::from_bytes(input);
    let mut setting = Setting { spot_checks: true, ..Setting::random(rng) };
    // The model's work grows with the points of all the boards, and the store's paths hardly depend on them.
    let area = setting.shape.sizes.iter().map(|size| size.area()).max().unwrap_or(1);
    setting.shape.length = setting.shape.length.min(MAX_POINTS / area);
    let mut run = Run::new(Simulated::default().vfs(), "store".as_ref(), setting, rng);
    let mut has_many = false;
    for _ in 0..MAX_OPERATIONS {
        if !rng.is_steered() {
            break;
        }
        // Once is enough to make a position busy, and the model's time grows with the square of the games.
        let operation = rng.pick(&Operation::MIX);
        if operation != Operation::AddMany || !std::mem::replace(&mut has_many, true) {
            run.apply(operation, rng);
        }
    }
    run.apply(Operation::Commit, rng);
});
