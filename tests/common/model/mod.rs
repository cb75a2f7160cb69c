//! A naive model of a store, and random operations that hold the real one to it.
//!
//! The model test and the `operations` fuzzer include this beside `common`.

mod aliases;
mod answers;
mod check;
mod committed;
mod contents;
mod copies;
mod corrections;
mod counts;
mod folder;
mod follow;
mod linking;
mod players;
mod questions;
mod run;
mod setting;
mod shapes;
mod study;
mod values;

pub use run::Run;
pub use setting::{Operation, Reached, Setting};
