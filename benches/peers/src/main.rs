//! okonomi beside LMDB, redb and SQLite, in one run, on the same positions and queries.
//!
//! It takes the SGF files that `OKONOMI_GAMES` names, or else generates games. An argument keeps only the
//! benchmarks that match it, such as `stride|LMDB`, `commits` or `values`. Give criterion's options as
//! `--name=value`.

mod groups;
mod positions;
mod report;
#[path = "../../support/mod.rs"]
mod support;
mod tables;
mod writes;

use std::time::Duration;

use criterion::Criterion;

use crate::groups::lazy;

fn main() {
    let (scratch, sizes) = (tempfile::tempdir().unwrap(), positions::Sizes::default());
    let results = scratch.path().join("criterion");
    let criterion = Criterion::default().warm_up_time(Duration::from_millis(500)).sample_size(20);
    let mut criterion =
        criterion.measurement_time(Duration::from_secs(2)).configure_from_args().output_directory(&results);
    positions::run(
        &mut criterion,
        &lazy(|| support::games_folder(scratch.path(), support::USUAL_GAMES)),
        &sizes,
    );
    writes::commits(&mut criterion);
    writes::values(&mut criterion);
    report::print(&results, &sizes);
}
