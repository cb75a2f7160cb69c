//! The Go store, through its public API.

#[path = "../common/mod.rs"]
mod common;
mod rules;
