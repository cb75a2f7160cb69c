//! The promises of docs/durability.md: crashes, failing disks, damage, and other processes.
//!
//! `cargo test --test main durability -- --nocapture` prints how many cases each test tried.

mod copies;
mod crashes;
mod damage;
mod failures;
mod fixture;
mod forgery;
mod golden;
mod processes;
mod quiz;
mod salvage;
mod torn;
mod unsynced_folders;
mod versions;
mod workload;
