//! okonomi beside LMDB, redb and SQLite, in one run, on the same positions and queries.
//!
//! It takes the SGF files that `OKONOMI_GAMES` names, or else generates games. An argument keeps only the
//! benchmarks that match it, such as `stride|LMDB`, `commits` or `values`. Give criterion's options as
//! `--name=value`.

mod positions;
mod report;
#[path = "../../support/mod.rs"]
mod support;
mod tables;
mod writes;

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

/// Made when a benchmark first needs it, so that those that are filtered out cost nothing.
type Lazy<'a, T> = LazyCell<T, Box<dyn FnOnce() -> T + 'a>>;

fn lazy<'a, T>(make: impl FnOnce() -> T + 'a) -> Lazy<'a, T> {
    LazyCell::new(Box::new(make))
}

/// A group for work that takes seconds: ten samples of one iteration each.
fn slow<'a>(c: &'a mut Criterion, name: &str) -> support::Group<'a> {
    let (mut group, instant) = (c.benchmark_group(name), Duration::from_millis(1));
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(instant).measurement_time(instant);
    group
}

/// Whether the command line has no filter, or one that names this group.
fn is_wanted(group: &str) -> bool {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    filter.is_none_or(|filter| filter.contains(group))
}

fn main() {
    let (scratch, sizes) = (tempfile::tempdir().unwrap(), report::Sizes::default());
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
