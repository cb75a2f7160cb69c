//! Ctrl-C, and the signal to end. A command that writes files cleans up first; a second signal ends it at once.

use std::io::{self, Cursor, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::Cancel;

/// The signal that has come, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, a signal only throws this switch.
pub fn catch() -> io::Result<Cancel> {
    let is_thrown = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&is_thrown))?;
        flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
        flag::register(signal, Arc::clone(&is_thrown))?;
    }
    Ok(is_thrown.into())
}

/// Fails once a signal has come.
pub fn require_none() -> io::Result<()> {
    if CAUGHT.load(Relaxed) == 0 { Ok(()) } else { Err(io::Error::other("interrupted")) }
}

/// Ends the process by the signal that has come, if any, so that a shell's loop stops too.
pub fn obey() {
    if let signal @ 1.. = CAUGHT.load(Relaxed) {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
}

/// Standard input, which another thread waits for, since no signal ends a read.
pub struct Stdin {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
}

pub fn stdin() -> io::Result<Stdin> {
    let (sender, chunks) = sync_channel(4);
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let read @ (Ok(1..) | Err(_)) = io::stdin().read(&mut buffer) {
            if sender.send(read.map(|len| buffer[..len].to_vec())).is_err() {
                break;
            }
        }
    })?;
    Ok(Stdin { chunks, chunk: Cursor::default() })
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            require_none()?;
            match self.chunks.recv_timeout(Duration::from_millis(50)) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.chunk.read(buffer)
    }
}
