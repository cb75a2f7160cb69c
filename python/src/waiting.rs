//! Long work that Ctrl-C can stop.

use std::panic::resume_unwind;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use okonomi::Cancel;
use pyo3::prelude::*;

use crate::failure::Result;

const TICK: Duration = Duration::from_millis(100);

/// Does the work on a thread of its own. The caller's thread, which holds none of the library's locks, runs Python's
/// signal handlers and `tick` now and then. If one of them raises an exception, the work is cancelled.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Cancel) -> Result<T> + Send,
    mut tick: impl FnMut(Python<'_>) -> Result<()> + Send,
) -> Result<T> {
    let cancel = &Cancel::new();
    py.detach(|| {
        thread::scope(|scope| {
            // Nothing is sent. The channel closes when the work ends, in whatever way.
            let (working, ended) = channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _working = working;
                work(cancel)
            });
            let worker = worker.map_err(PyErr::from)?;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let ticked = Python::attach(|py| {
                    py.check_signals()?;
                    tick(py)
                });
                ticked.inspect_err(|_| cancel.cancel())?;
            }
            worker.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    })
}
