//! The memory of replies, which is counted from their first byte until their clients have read them.

use std::io;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The most bytes in all the replies that are under way. A larger reply must be the only one.
pub const ROOM: usize = 192 << 20;
/// A reply of up to this many bytes is not counted. The limit on connections bounds those.
const SMALL_REPLY: usize = 64 << 10;

/// Left to itself, glibc keeps freed blocks of up to 32 MiB, and does so for each thread.
pub fn give_back_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and the caller has started no thread that could allocate meanwhile.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

/// A reply that takes room as it is written. If there is none, it drops its bytes and only counts the rest.
#[derive(Debug)]
pub struct Draft {
    bytes: Vec<u8>,
    len: usize,
    /// A permit for each byte.
    room: Option<OwnedSemaphorePermit>,
}

impl Draft {
    /// With whatever room has been taken for it already.
    pub fn new(room: OwnedSemaphorePermit) -> Self {
        Self { bytes: Vec::with_capacity(room.num_permits()), len: 0, room: Some(room) }
    }

    /// With no room yet.
    pub fn empty(all: &Arc<Semaphore>) -> Self {
        Self { bytes: Vec::new(), len: 0, room: Arc::clone(all).try_acquire_many_owned(0).ok() }
    }

    /// The body, or else the room that it needs.
    pub fn finish(self) -> Result<Body, u32> {
        if self.room.is_some() { Ok(Bytes::from_owner(self).into()) } else { Err(self.needed() as u32) }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn needed(&self) -> usize {
        if self.len > SMALL_REPLY { self.len.min(ROOM) } else { 0 }
    }
}

impl io::Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.len += bytes.len();
        self.room = self.room.take().and_then(|mut room| {
            let lacking = self.needed().saturating_sub(room.num_permits());
            if lacking > 0 {
                room.merge(Arc::clone(room.semaphore()).try_acquire_many_owned(lacking as u32).ok()?);
            }
            Some(room)
        });
        match self.room {
            Some(_) => self.bytes.extend_from_slice(bytes),
            None => self.bytes = Vec::new(),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl AsRef<[u8]> for Draft {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
