//! What a thread that waits shares with the one that works for it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use okonomi::Cancel;
use okonomi::import::ImportEvent;
use pyo3::prelude::*;

#[pyclass(frozen, module = "okonomi._native")]
#[derive(Default)]
pub struct Task {
    cancel: Cancel,
    files: AtomicU64,
    found: AtomicU64,
    games: AtomicU64,
}

#[pymethods]
impl Task {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn cancel(&self) {
        self.cancel.cancel();
    }

    /// Calls `work`, whose calls into the library this task can stop.
    fn run<'py>(&self, work: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.cancel.during(|| work.call0())
    }

    /// The files that an import has done and has found, and the games that it has added.
    fn progress(&self) -> (u64, u64, u64) {
        (self.files.load(Relaxed), self.found.load(Relaxed), self.games.load(Relaxed))
    }
}

impl Task {
    pub fn observe(&self, event: ImportEvent<'_>) {
        match event {
            ImportEvent::Found(files) => {
                self.found.fetch_add(files, Relaxed);
            }
            ImportEvent::Progress(report) => {
                self.files.store(report.files, Relaxed);
                self.games.store(report.games, Relaxed);
            }
            _ => {}
        }
    }
}
