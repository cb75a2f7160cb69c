//! Options and ways of printing that several commands have.

pub mod chart;
pub mod drawing;
pub mod engine;
pub mod evaluation;
#[cfg(feature = "server")]
pub mod http;
pub mod input;
pub mod listing;
pub mod new_file;
pub mod position;
pub mod seed;
pub mod wording;
pub mod writing;
