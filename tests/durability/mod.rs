//! The promises of docs/durability.md: crashes, failing disks, damage, and other processes.
//!
//! With `--nocapture`, each test prints how many cases it tried.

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
mod upgrade;
mod version_1;
mod versions;
mod workload;
