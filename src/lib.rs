//! An embedded store for game positions.

mod go;

pub use go::*;
