//! A naive model of a store, and random operations that hold the real one to it.
//!
//! The model test and the `operations` fuzzer include this beside `common`.

mod aliases;
mod amend;
mod answers;
mod check;
mod committed;
mod contents;
mod copies;
mod corrections;
mod counts;
mod folder;
mod follow;
mod import;
mod linking;
mod merge;
mod players;
mod questions;
mod run;
mod setting;
mod shapes;
mod study;
mod values;

pub use run::Run;
pub use setting::{Operation, Reached, Setting};
