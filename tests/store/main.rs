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
mod building;
mod costs;
mod crafted;
mod duplicates;
mod filters;
mod limits;
mod lived_in_folder;
mod replace;
mod round_trip;
mod rules;
mod scratch;
mod values;
