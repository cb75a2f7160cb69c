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
mod merge;
mod players;
mod questions;
mod run;
mod shapes;
mod study;
mod values;

pub use run::{Operation, Reached, Run, Setting};
