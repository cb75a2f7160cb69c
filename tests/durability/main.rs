//! The promises of docs/durability.md: crashes, failing disks, damage, and other processes.
//!
//! `cargo test --test durability -- --nocapture` prints how many cases each test tried.

#[path = "../common/mod.rs"]
mod common;
mod copies;
mod crashes;
mod damage;
mod failures;
mod fixture;
mod forgery;
mod frame;
mod golden;
mod processes;
mod quiz;
mod salvage;
#[path = "../common/simulated.rs"]
#[allow(dead_code, reason = "the fuzzers share it")]
mod simulated;
mod torn;
mod unsynced_folders;
mod versions;
mod workload;
