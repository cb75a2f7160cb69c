//! Running only the benchmarks that are asked for, and those that are slow only a few times.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

use crate::support::Group;

/// Made when a benchmark first needs it, so that those that are filtered out cost nothing.
pub type Lazy<'a, T> = LazyCell<T, Box<dyn FnOnce() -> T + 'a>>;

pub fn lazy<'a, T>(make: impl FnOnce() -> T + 'a) -> Lazy<'a, T> {
    LazyCell::new(Box::new(make))
}

/// A group for work that takes seconds: ten samples of one iteration each.
pub fn slow<'a>(c: &'a mut Criterion, name: &str) -> Group<'a> {
    let (mut group, instant) = (c.benchmark_group(name), Duration::from_millis(1));
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(instant).measurement_time(instant);
    group
}

/// Whether the command line has no filter, or one that names this group.
pub fn is_wanted(group: &str) -> bool {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    filter.is_none_or(|filter| filter.contains(group))
}

/// Times one long run as criterion's ten samples, a tenth each, so that their mean has every merge in it.
/// `tenth` does one part and says how long its timed work took.
pub fn in_tenths(c: &mut Criterion, group: &str, name: &str, mut tenth: impl FnMut(usize) -> Duration) {
    // The first call is criterion's warm-up, which it does not record. Waiting it out keeps it to one call.
    let mut parts = [None].into_iter().chain((0..10).map(Some));
    slow(c, group).bench_function(name, |b| {
        b.iter_custom(|iterations| {
            assert_eq!(iterations, 1);
            let warm_up = || timed(|| std::thread::sleep(Duration::from_millis(10)));
            parts.next().unwrap().map_or_else(warm_up, &mut tenth)
        });
    });
    parts.flatten().for_each(|part| _ = tenth(part));
}

pub fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
