//! The GTP engine that takes over out of book.

use std::process::Command;
use std::time::{Duration, Instant};

use super::{Answer, Controller, Failure};
use crate::analysis::process::{MOMENT, Process};
use crate::store::Result;

/// The most bytes that are kept of an answer.
const MAX_ANSWER: usize = 64 << 10;

#[derive(Debug)]
pub(super) struct Second {
    process: Process,
    commands: String,
    timeout: Duration,
    /// When it was asked what it has to answer now. A search may take any time, and has none.
    asked: Option<Instant>,
}

impl Second {
    pub fn start(command: Command, timeout: Duration) -> Result<Self> {
        let mut process = Process::start(command)?;
        let first =
            process.greet("list_commands", timeout, |line| Some(line.strip_prefix('=')?.to_owned()))?;
        let mut second = Self { process, commands: String::new(), timeout, asked: Some(Instant::now()) };
        second.commands = second.rest_of_answer(first)?;
        Ok(second)
    }

    pub fn knows(&self, command: &str) -> bool {
        self.commands.split_whitespace().any(|known| known == command)
    }

    pub fn ask(&mut self, command: &str) -> Answer {
        self.send(command);
        self.answer()
    }

    /// Passes on the reports of a search until it has played, or else until the controller speaks. Gives what it played.
    pub fn relay(
        &mut self,
        id: &str,
        command: &str,
        plays: bool,
        controller: &mut Controller<'_>,
    ) -> Answer<Option<String>> {
        self.send(command);
        let first = self.start_of_answer()?;
        controller.say(&format!("={id} {first}"))?;
        self.asked = None;
        let mut played = None;
        loop {
            match self.receive()? {
                Some(line) if line.is_empty() => break,
                Some(line) => {
                    played = line.strip_prefix("play ").map(str::to_owned).or(played);
                    controller.say(&line)?;
                }
                None => {}
            }
            if !plays && self.asked.is_none() && controller.speaks_within(Duration::ZERO) {
                // Any command ends an analysis.
                self.send("protocol_version");
            }
        }
        if self.asked.is_some() {
            self.answer()?;
        }
        Ok(played)
    }

    fn send(&mut self, command: &str) {
        let is_search = command.contains("genmove") || command.starts_with("final_");
        self.asked = (!is_search).then(Instant::now);
        self.process.send(command);
    }

    fn receive(&mut self) -> Result<Option<String>> {
        if self.asked.is_some_and(|asked| asked.elapsed() > self.timeout) {
            return Err(self.process.silence(self.timeout));
        }
        self.process.receive(MOMENT)
    }

    fn answer(&mut self) -> Answer {
        let first = self.start_of_answer()?;
        Ok(self.rest_of_answer(first)?)
    }

    /// The first line, without its sign. A refusal is read whole.
    fn start_of_answer(&mut self) -> Answer {
        loop {
            match self.receive()?.unwrap_or_default().split_at_checked(1) {
                Some(("=", first)) => return Ok(first.trim().to_owned()),
                Some(("?", first)) => {
                    return Err(Failure::Refused(self.rest_of_answer(first.trim().to_owned())?));
                }
                _ => {}
            }
        }
    }

    /// Adds the lines up to the empty one.
    fn rest_of_answer(&mut self, mut text: String) -> Result<String> {
        loop {
            match self.receive()? {
                Some(line) if line.is_empty() => return Ok(text),
                Some(line) if text.len() + line.len() < MAX_ANSWER => text = text + "\n" + &line,
                _ => {}
            }
        }
    }
}
