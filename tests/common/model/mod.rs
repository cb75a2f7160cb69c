//! A naive model of a store, and random operations that hold the real one to it.
//!
//! The model test and the `operations` fuzzer include this beside `common`.

mod answers;
mod check;
mod contents;
mod import;
mod questions;
mod run;

pub use run::{Operation, Reached, Run, Setting};
