//! One piece of work at a time, on a thread of its own.

use std::thread::{self, JoinHandle};

use crate::store::{Error, Result};

/// Dropping it waits for the work.
#[derive(Debug)]
pub(super) struct Background {
    /// If not, the work is done at once on the caller's thread.
    is_threaded: bool,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Background {
    pub fn new(is_threaded: bool) -> Self {
        Self { is_threaded, thread: None }
    }

    pub fn is_busy(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Waits for the last work, and starts the next.
    pub fn start(&mut self, work: impl FnOnce() -> Result<()> + Clone + Send + 'static) -> Result<()> {
        self.wait()?;
        if self.is_threaded {
            self.thread = thread::Builder::new().spawn(work.clone()).ok();
        }
        // Where a thread cannot be had, the caller's own does the work.
        if self.thread.is_none() { work() } else { Ok(()) }
    }

    /// Waits for the work, and says how it went.
    pub fn wait(&mut self) -> Result<()> {
        self.thread.take().map_or(Ok(()), |thread| thread.join().unwrap_or(Err(Error::WriterFailed)))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // Nothing that it wrote was committed, so a failure has lost nothing.
        let _ = self.wait();
    }
}
