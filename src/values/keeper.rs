//! When values go to segments, and which thread takes them there.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::{Stack, Subject, ValueLayers};
use crate::store::{Error, Result, Settings, SharedFolder};

/// With this many layers, a spill waits for them to be combined, so that reads stay quick.
const MAX_LAYERS: usize = 24;

/// Keeps a writer's values within its budget.
///
/// Locks are taken in this order: a turn at the memtable, the writer's state, the workers, and then any one other.
#[derive(Debug)]
pub(crate) struct Keeper {
    workers: Mutex<Workers>,
    pub(super) stack: Arc<Stack>,
}

#[derive(Debug)]
struct Workers {
    spiller: Background,
    combiner: Background,
    /// Whether some work has failed, after which the memtable may have frozen values that no layer has.
    has_failed: bool,
}

impl Keeper {
    pub fn new(layers: ValueLayers, settings: &Settings, folder: SharedFolder, is_threaded: bool) -> Self {
        let idle = || Background { is_threaded, thread: None };
        Self {
            workers: Mutex::new(Workers { spiller: idle(), combiner: idle(), has_failed: false }),
            stack: Arc::new(Stack::new(layers, settings.clone(), folder)),
        }
    }

    /// Starts to spill the memtable, which a write of this subject has filled. It waits only if the last spill is
    /// still under way.
    pub(super) fn make_room(&self, subject: &Subject<'_>) -> Result<()> {
        self.with_workers(|workers| {
            // Another thread may have made room while this one waited.
            if !self.stack.memtable.is_full_at(subject) {
                return Ok(());
            }
            workers.spiller.wait()?;
            if !workers.combiner.is_busy() || self.stack.layers().0.len() >= MAX_LAYERS {
                let stack = Arc::clone(&self.stack);
                workers.combiner.start(move || stack.combine())?;
            }
            self.stack.memtable.freeze();
            let stack = Arc::clone(&self.stack);
            workers.spiller.start(move || stack.spill())
        })
    }

    /// Brings every value so far into the layers, lets `tidy` rewrite those, and gives them to `work`. They do not
    /// change while that runs.
    pub fn settled<T>(
        &self,
        tidy: impl FnOnce(&Stack) -> Result<()>,
        work: impl FnOnce(ValueLayers) -> Result<T>,
    ) -> Result<T> {
        self.with_workers(|workers| {
            workers.spiller.wait()?;
            self.stack.memtable.freeze();
            self.stack.spill()?;
            workers.combiner.wait()?;
            tidy(&self.stack)?;
            work(self.stack.layers())
        })
    }

    /// The layers, unless some values are in none yet.
    pub fn all_layers(&self) -> Option<ValueLayers> {
        self.stack.memtable.is_empty().then(|| self.stack.layers())
    }

    fn with_workers<T>(&self, work: impl FnOnce(&mut Workers) -> Result<T>) -> Result<T> {
        let mut workers = self.workers.lock().map_err(|_| Error::WriterFailed)?;
        if workers.has_failed {
            return Err(Error::WriterFailed);
        }
        let result = work(&mut workers);
        workers.has_failed = result.is_err();
        result
    }
}

/// Dropping it waits for the work.
#[derive(Debug)]
struct Background {
    /// If not, the work is done at once on the caller's thread.
    is_threaded: bool,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Background {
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
