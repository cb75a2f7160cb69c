//! What the tests, benchmarks and fuzzers share. It uses nothing but okonomi's public API and `std`.

#![allow(dead_code, unused_imports, reason = "each program that includes this module uses a part of it")]

mod games;
mod layout;
mod naive;
mod reference;
mod rng;

pub use games::{Shape, crowding_game, random_game, random_games, random_size, random_text};
pub use layout::{INDEXES, Layout, STRIDES, has_values};
pub use naive::{NaiveBoard, naive_boards, turn};
pub use reference::{PlainHit, PlainPattern, PlainPlacement};
pub use rng::Rng;
