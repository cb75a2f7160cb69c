//! Which writers a thread is updating. A write from within an update could wait for ever for its own turn.

use std::cell::RefCell;

use crate::store::{Error, Result, Writer};

thread_local! {
    static WRITERS: RefCell<Vec<*const Writer>> = const { RefCell::new(Vec::new()) };
}

/// Marks a writer on this thread until it is dropped.
///
/// A thread that is ending may have lost its list. Nothing is then marked or refused.
pub(super) struct Updating(());

impl Updating {
    #[inline]
    pub fn start(writer: &Writer) -> Self {
        let _ = WRITERS.try_with(|writers| writers.borrow_mut().push(writer));
        Self(())
    }

    #[inline]
    pub fn refuse(writer: &Writer) -> Result<()> {
        match WRITERS.try_with(|writers| writers.borrow().contains(&std::ptr::from_ref(writer))) {
            Ok(true) => Err(Error::WriteInUpdate),
            _ => Ok(()),
        }
    }
}

impl Drop for Updating {
    #[inline]
    fn drop(&mut self) {
        let _ = WRITERS.try_with(|writers| writers.borrow_mut().pop());
    }
}
