//! The Go store, through its public API.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/model/mod.rs"]
mod model;
#[path = "../common/simulated.rs"]
#[allow(dead_code, reason = "the crash tests share it")]
mod simulated;

mod against_model;
mod limits;
mod replace;
mod round_trip;
mod rules;
mod scratch;
mod values;
