//! The GUI or the match program, and what it is told when a command fails.

use std::io::{self, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::analysis::process::lines_of;
use crate::store::{Error, ErrorKind, Result};

pub(super) type Answer<T = String> = std::result::Result<T, Failure>;

/// Why a command has no answer: the reason for the controller, or a failure that ends the session.
pub(super) enum Failure {
    Refused(String),
    Fatal(Error),
}

impl From<&str> for Failure {
    fn from(reason: &str) -> Self {
        Self::Refused(reason.to_owned())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

pub(super) struct Controller<'a> {
    lines: Receiver<String>,
    /// A line that has ended an analysis, and has not been obeyed yet.
    next: Option<String>,
    output: &'a mut dyn Write,
    /// Whether a reply has begun and not ended.
    is_replying: bool,
}

impl<'a> Controller<'a> {
    pub fn new(input: impl Read + Send + 'static, output: &'a mut dyn Write) -> Result<Self> {
        Ok(Self { lines: lines_of(input).map_err(broken)?, next: None, output, is_replying: false })
    }

    /// Waits for its next line. `None` once it has left.
    pub fn line(&mut self) -> Option<String> {
        self.next.take().or_else(|| self.lines.recv().ok())
    }

    /// A reply that has begun can only be ended.
    pub fn refuse(&mut self, id: &str, reason: &str) -> Result<()> {
        if self.is_replying { self.say("") } else { self.say(&format!("?{id} {reason}\n")) }
    }

    pub fn say(&mut self, line: &str) -> Result<()> {
        self.is_replying = !line.is_empty() && !line.ends_with('\n');
        writeln!(self.output, "{line}").and_then(|()| self.output.flush()).map_err(broken)
    }

    /// Whether it sends a line or leaves.
    pub fn speaks_within(&mut self, wait: Duration) -> bool {
        let heard = self.lines.recv_timeout(wait);
        let is_silent = heard == Err(RecvTimeoutError::Timeout);
        self.next = heard.ok();
        !is_silent
    }
}

fn broken(error: io::Error) -> Error {
    Error::invalid(ErrorKind::Engine, format_args!("cannot speak to the controller: {error}"))
}
