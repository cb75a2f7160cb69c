//! A build without the `server` feature says how to get it.
#![cfg(all(feature = "cli", not(feature = "server")))]

use std::process::Command;

#[test]
fn serve_and_peers_name_the_missing_feature() {
    for args in ["open games", "serve store", "lookup --moves Q16 --peer unused"] {
        let done = Command::new(env!("CARGO_BIN_EXE_okonomi")).args(args.split(' ')).output().unwrap();
        assert_eq!(done.status.code(), Some(1), "{args}");
        assert!(String::from_utf8_lossy(&done.stderr).contains("--features server"), "{args}");
    }
}
