//! The integration tests. They are one program, so that what they share is compiled and linked once.
//!
//! A test that takes over about five seconds without optimisation is marked `#[ignore = "long"]`, and the README's second
//! test command runs it. A module's name runs its tests alone, as in `cargo test --features full --test main cards::`.

// What the tests share with the fuzzers, which expect these names at the root.
mod common;
#[path = "common/frame.rs"]
mod frame;
#[path = "common/model/mod.rs"]
mod model;
#[path = "common/simulated.rs"]
mod simulated;
#[path = "common/spoilt/mod.rs"]
mod spoilt;

#[cfg(feature = "serde")]
mod api;
mod cards;
#[cfg(feature = "cli")]
mod cli;
mod durability;
mod go;
mod search;
#[cfg(feature = "server")]
mod serve;
#[cfg(feature = "sgf")]
mod sgf;
mod store;
mod training;
