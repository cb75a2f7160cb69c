//! `serve` and `lookup --peer`, through the binary and on loopback.

mod api;
mod guards;
mod peers;
mod rig;
