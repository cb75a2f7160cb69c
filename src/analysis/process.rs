//! Another program, which is spoken to in lines.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::engine::require_wanted;
use crate::store::{Error, ErrorKind, Result};

/// A longer line comes in pieces. KataGo's longest have about a megabyte.
const MAX_LINE: u64 = 4 << 20;
/// How long a wait may go without a look at anything else.
pub(super) const MOMENT: Duration = Duration::from_millis(20);

/// Threads do its reading and writing, so that a program which hangs holds nothing up. Dropping it ends the program.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    name: String,
    input: Sender<String>,
    output: Receiver<String>,
    log: Receiver<String>,
    /// The last line of its log or its output.
    last_words: String,
    /// When it last wrote to its log.
    logged: Instant,
}

impl Process {
    pub fn start(mut command: Command) -> Result<Self> {
        let name = command.get_program().to_string_lossy().into_owned();
        let unstarted = |error| {
            let advice = "KataGo is at https://github.com/lightvector/KataGo, and docs/analysis.md says how to set it up";
            Error::invalid(
                ErrorKind::Engine,
                format_args!("cannot start the engine {name}: {error}. {advice}"),
            )
        };
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(unstarted)?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three are piped");
        let (input, lines) = channel::<String>();
        let write = move || lines.iter().try_for_each(|line| stdin.write_all((line + "\n").as_bytes()));
        thread::Builder::new().spawn(write).map_err(unstarted)?;
        let output = lines_of(stdout).map_err(unstarted)?;
        let log = lines_of(stderr).map_err(unstarted)?;
        Ok(Self { child, name, input, output, log, last_words: String::new(), logged: Instant::now() })
    }

    /// If the program has ended, the next [`Process::receive`] says so.
    pub fn send(&self, line: impl Display) {
        let _ = self.input.send(line.to_string());
    }

    /// The next line of its output, if one comes in this time.
    pub fn receive(&mut self, wait: Duration) -> Result<Option<String>> {
        let received = self.output.recv_timeout(wait);
        let has_ended = received == Err(RecvTimeoutError::Disconnected);
        // A log without end must not keep the caller from its other work.
        for _ in 0..1000 {
            let Ok(line) = self.log.recv_timeout(if has_ended { 10 * MOMENT } else { Duration::ZERO }) else {
                break;
            };
            self.logged = Instant::now();
            self.remember(&line);
        }
        // Ctrl-C ends the program too, which is no failure of its own.
        require_wanted()?;
        if has_ended {
            let status = self.child.try_wait().ok().flatten().map(|status| format!(" ({status})"));
            return Err(self.failure(format_args!("has ended{}", status.unwrap_or_default())));
        }
        Ok(received.ok())
    }

    /// Sends a first question, and waits for the line that `read` accepts. Loading a network may take longer than `timeout`
    /// if the program logs meanwhile, up to 30 times that.
    pub fn greet<T>(
        &mut self,
        question: &str,
        timeout: Duration,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        self.send(question);
        let start = Instant::now();
        while self.logged.elapsed() < timeout && start.elapsed() < timeout.saturating_mul(30) {
            if let Some(line) = self.receive(MOMENT)? {
                match read(&line) {
                    Some(answer) => return Ok(answer),
                    None => self.remember(&line),
                }
            }
        }
        Err(self.silence(timeout))
    }

    pub fn silence(&self, timeout: Duration) -> Error {
        self.failure(format_args!("has not answered for {timeout:?}"))
    }

    pub fn failure(&self, what: impl Display) -> Error {
        let words = Some(&self.last_words).filter(|words| !words.is_empty());
        let words = words.map(|words| format!(", and last said {words:?}")).unwrap_or_default();
        let advice = "docs/analysis.md says how to get KataGo and how to start it";
        Error::invalid(ErrorKind::Engine, format_args!("the engine {} {what}{words}; {advice}", self.name))
    }

    fn remember(&mut self, line: &str) {
        if !line.trim().is_empty() {
            self.last_words = line.trim().chars().take(300).collect();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The lines of a stream, without the white space at their ends. A thread reads a few of them ahead.
pub(super) fn lines_of(stream: impl Read + Send + 'static) -> io::Result<Receiver<String>> {
    let (sender, lines) = sync_channel(8);
    let mut stream = BufReader::new(stream);
    thread::Builder::new().spawn(move || {
        let mut line = Vec::new();
        while let Ok(1..) = stream.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)
            && sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok()
        {
            line.clear();
        }
    })?;
    Ok(lines)
}
