//! The Go store, through its public API.

mod against_model;
mod amend;
mod building;
mod cancel;
#[cfg(target_os = "linux")]
mod cold;
mod computers;
mod converge;
mod copies;
#[cfg(debug_assertions)]
mod costs;
mod crafted;
mod errors;
mod evaluations;
mod filters;
mod identity;
mod layouts;
mod limits;
mod lived_in_folder;
mod merged_values;
#[cfg(feature = "unicode")]
mod names;
mod node_data;
mod replace;
mod round_trip;
mod rules;
mod same_game;
mod scratch;
mod snapshots;
mod space;
mod sync;
mod values;
