//! `serve` and `lookup --peer`, through the binary and on loopback.

mod api;
mod bounds;
mod guards;
// Elsewhere the folder for data and the browser cannot be chosen through the environment.
#[cfg(target_os = "linux")]
mod open;
mod peers;
mod rig;
