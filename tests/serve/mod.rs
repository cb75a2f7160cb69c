//! `serve` and `lookup --peer`, through the binary and on loopback.

mod api;
mod bounds;
mod guards;
mod peers;
mod rig;
