//! `okonomi._native`: the library's calls on Python's types. The package around it has the keywords and the docs.
//!
//! Requests arrive as named texts and replies leave as JSON, as they do over HTTP. All real work runs without the GIL.
//! The package calls users' functions, so that none runs under a lock, but for the one that a merge takes.

mod arrays;
mod board;
mod cards;
mod explored;
mod failure;
mod import;
mod request;
mod sampler;
mod store;
mod task;
mod writer;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        board::Board,
        cards::{Deal, Deck, Play, Puzzle},
        explored::ExploredPositions,
        sampler::Sampler,
        store::Store,
        task::Task,
        writer::{Writer, salvage},
    };

    /// The whole command line, for `okonomi.__main__`.
    #[pyfunction]
    fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| okonomi::cli::run(words))
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
