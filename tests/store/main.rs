//! The Go store, through its public API.

mod against_model;
#[path = "../common/mod.rs"]
mod common;
#[path = "../common/model/mod.rs"]
mod model;
mod rules;
