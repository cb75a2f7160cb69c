//! Stopping a search from another thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Error, Result};

/// A switch that stops the searches that were given it. Its clones are the same switch.
///
/// A search looks at it before each block of up to 256 games, and then fails with
/// [`Error::Cancelled`](crate::Error::Cancelled).
///
/// ```
/// use okonomi::{Cancel, ErrorKind, Game, Options, PatternQuery, Size, Store, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let writer = Writer::open(&folder, Options::new())?;
/// # writer.add(&Game::new(Size::STANDARD))?;
/// # writer.commit()?;
/// # let store = Store::open(&folder)?;
///
/// let cancel = Cancel::new();
/// let matches = store.search(&"X O".parse()?, &PatternQuery::new().cancelled_by(&cancel))?;
/// cancel.cancel();
/// assert_eq!(matches.summary().unwrap_err().kind(), ErrorKind::Cancelled);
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

    /// Whether the switch has been thrown.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    #[inline]
    pub(crate) fn require_wanted(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
