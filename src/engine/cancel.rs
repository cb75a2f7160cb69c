//! Stopping work from another thread.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Result, StorageError, StorageErrorKind};

thread_local! {
    /// The switch that stops this thread's work.
    static CURRENT: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

/// A switch that stops long calls, which then fail with [`Error::Cancelled`](crate::Error::Cancelled). Its clones are the
/// same switch.
///
/// A call that is stopped leaves no file behind. Half a change must not be committed, so a writer whose work was stopped
/// refuses all further work, and the store keeps its last commit.
///
/// ```
/// use okonomi::{Cancel, ErrorKind, Store};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let store = Store::open(&folder)?;
/// let cancel = Cancel::new();
/// cancel.cancel();
/// assert_eq!(cancel.during(|| store.verify()).unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Throws the switch, for good.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Runs `work`, and lets this switch stop every call that it makes on this thread.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        inheriting(Some(self.clone()), work)
    }
}

/// A switch that a signal handler can throw through this flag.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// Fails if this thread's work has been cancelled. Every loop that can run for long calls it.
#[inline]
pub(crate) fn require_wanted() -> Result<()> {
    match CURRENT.try_with(|current| current.borrow().as_ref().is_some_and(|cancel| cancel.0.load(Relaxed))) {
        Ok(true) => Err(StorageError::new(StorageErrorKind::Cancelled, Path::new(""), "cancelled")),
        _ => Ok(()),
    }
}

/// Work for another thread, which this thread's switch then stops too.
pub(super) fn for_helper<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let cancel = CURRENT.try_with(|current| current.borrow().clone()).ok().flatten();
    move || inheriting(cancel, work)
}

fn inheriting<T>(cancel: Option<Cancel>, work: impl FnOnce() -> T) -> T {
    struct Outer(Option<Cancel>);
    impl Drop for Outer {
        fn drop(&mut self) {
            CURRENT.set(self.0.take());
        }
    }
    let _outer = Outer(CURRENT.replace(cancel));
    work()
}
