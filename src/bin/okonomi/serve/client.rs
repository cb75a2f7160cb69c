//! A client's socket, and telling whether the client has left.
//!
//! A client may close its side after the request, as `nc` does, and still wait for the reply. That looks just like
//! leaving until something is sent to it. Every reply starts with the same letter, so that letter is sent early: a
//! client that waits reads the same bytes as ever, and the system of one that has left answers with a reset.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// Of `HTTP/1.1`.
const FIRST_LETTER: &[u8] = b"H";

#[derive(Debug)]
pub struct Client(Mutex<Line>);

#[derive(Debug)]
struct Line {
    stream: TcpStream,
    reply: Reply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reply {
    NotAwaited,
    Awaited,
    FirstLetterSent,
}

impl Client {
    pub fn new(stream: TcpStream) -> Self {
        Self(Mutex::new(Line { stream, reply: Reply::NotAwaited }))
    }

    /// Says that a request has come, so that the next bytes to be written start its reply.
    pub fn awaits_reply(&self) {
        self.line().reply = Reply::Awaited;
    }

    /// Whether it has gone while it was waiting for a reply. It takes two calls, some time apart, to find out.
    pub fn has_left(&self, context: &mut Context<'_>) -> bool {
        let mut line = self.line();
        match line.reply {
            Reply::NotAwaited => false,
            Reply::FirstLetterSent => !matches!(line.stream.take_error(), Ok(None)),
            Reply::Awaited => {
                let peeked = line.stream.poll_peek(context, &mut ReadBuf::new(&mut [0]));
                if matches!(peeked, Poll::Ready(Ok(0))) {
                    match line.stream.try_write(FIRST_LETTER) {
                        Ok(_) => line.reply = Reply::FirstLetterSent,
                        Err(error) => return error.kind() != io::ErrorKind::WouldBlock,
                    }
                }
                matches!(peeked, Poll::Ready(Err(_)))
            }
        }
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl AsyncRead for &Client {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.line().stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for &Client {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let mut line = self.line();
        if std::mem::replace(&mut line.reply, Reply::NotAwaited) == Reply::FirstLetterSent {
            return Poll::Ready(Ok(FIRST_LETTER.len()));
        }
        Pin::new(&mut line.stream).poll_write_vectored(context, parts)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.line().stream).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.line().stream).poll_shutdown(context)
    }
}
