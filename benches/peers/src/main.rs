//! okonomi beside general stores and beside the floors, in one run, on the same positions and queries.
//!
//! It takes the SGF files that `OKONOMI_GAMES` names, or else generates games. `OKONOMI_ALL_PEERS` adds redb and
//! SQLite. An argument keeps only the groups that it names, such as `stride 1|LMDB`, `commits` or `values`. Give
//! criterion's options as `--name=value`. It runs on Linux only.

mod floors;
mod groups;
mod positions;
mod report;
#[path = "../../support/mod.rs"]
mod support;
mod system;
mod tables;
mod values;
mod writes;

use std::time::Duration;

use criterion::Criterion;

use crate::groups::lazy;
use crate::report::Figures;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let results = scratch.path().join("criterion");
    let criterion = Criterion::default().warm_up_time(Duration::from_millis(500)).sample_size(20);
    let mut criterion =
        criterion.measurement_time(Duration::from_secs(2)).configure_from_args().output_directory(&results);
    let mut figures = Figures::new(results);
    let games = lazy(|| support::games_folder(scratch.path(), support::USUAL_GAMES));
    positions::run(&mut criterion, &games, &mut figures);
    writes::commits(&mut criterion);
    values::values(&mut criterion);
    report::print(&figures);
    println!("\nThis run wrote {:.1} GB.", system::counter("io", "write_bytes:") as f64 / 1e9);
}
