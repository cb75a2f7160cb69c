//! The Go store, through its public API.

#[path = "../common/mod.rs"]
mod common;
#[path = "../durability/frame.rs"]
#[allow(dead_code, reason = "the damage tests share it")]
mod frame;
#[path = "../common/model/mod.rs"]
mod model;
#[path = "../common/simulated.rs"]
#[allow(dead_code, reason = "the crash tests share it")]
mod simulated;
#[path = "../common/spoilt/mod.rs"]
mod spoilt;

mod against_model;
mod crafted;
mod duplicates;
mod limits;
mod replace;
mod round_trip;
mod rules;
mod scratch;
mod values;
