//! Everything that is printed. No control character in stored or typed text reaches a terminal.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::cli::failure::{CommandResult, Failure};

/// Buffered standard output, for people or as JSON.
#[derive(Debug)]
pub struct Output {
    json: bool,
    stdout: BufWriter<Stdout>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, stdout: BufWriter::with_capacity(1 << 16, io::stdout()) }
    }

    pub fn end_of_dry_run(&mut self, is_dry_run: bool) -> CommandResult {
        if is_dry_run && !self.is_json() {
            self.text("This was a dry run, so nothing has changed")
        } else {
            Ok(())
        }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Prints a result: a line of JSON with `--json`, and otherwise its text.
    pub fn print(&mut self, result: &(impl Serialize + Display)) -> CommandResult {
        self.print_with(result, |out, result| out.text(result))
    }

    /// As [`Output::print`], with the text printed by `for_people`.
    pub fn print_with<T: Serialize>(
        &mut self,
        result: &T,
        for_people: impl FnOnce(&mut Self, &T) -> CommandResult,
    ) -> CommandResult {
        if self.json { self.json(result) } else { for_people(self, result) }
    }

    /// Prints a line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> CommandResult {
        let written = value.serialize(&mut Serializer::with_formatter(&mut self.stdout, InertJson));
        written.map_err(io::Error::from).and_then(|()| self.stdout.write_all(b"\n")).map_err(unwritable)
    }

    /// Prints lines of text, and ends the last. Pass a field that must stay on one line through [`escape`].
    pub fn text(&mut self, text: impl Display) -> CommandResult {
        writeln!(self.stdout, "{}", escape_lines(&text.to_string())).map_err(unwritable)
    }

    /// Prints the contents of a file: exactly, unless they go to a terminal.
    pub fn verbatim(&mut self, text: &str) -> CommandResult {
        let text = if self.stdout.get_ref().is_terminal() { escape_lines(text) } else { text.into() };
        self.stdout.write_all(text.as_bytes()).map_err(unwritable)
    }

    pub fn flush(&mut self) -> CommandResult {
        self.stdout.flush().map_err(unwritable)
    }
}

fn unwritable(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Failed(format!("cannot write to standard output: {error}")),
    }
}

/// Prints one line such as `warning: ...` on standard error.
pub fn note(label: &str, message: impl Display) {
    write_stderr(&format!("{label}: {}\n", escape(&message.to_string())));
}

/// Unlike `eprint!`, this does not panic when standard error is closed. The text must be escaped already.
pub fn write_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// The text on one line, with each character that a terminal would obey written as `\n` or `\u{1b}`.
pub fn escape(text: &str) -> Cow<'_, str> {
    escape_where(text, is_active)
}

/// Like [`escape`], but line feeds and tabs stay.
pub fn escape_lines(text: &str) -> Cow<'_, str> {
    escape_where(text, |c| is_active(c) && !matches!(c, '\n' | '\t'))
}

fn escape_where(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if needs_escape(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    Cow::Owned(escaped)
}

/// Control characters, the line and paragraph separators, and the marks that change the direction of text.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Compact JSON that also escapes the active characters which JSON itself allows in a string.
struct InertJson;

impl Formatter for InertJson {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        let mut start = 0;
        for (at, c) in fragment.char_indices().filter(|&(_, c)| is_active(c)) {
            write!(writer, "{}\\u{:04x}", &fragment[start..at], u32::from(c))?;
            start = at + c.len_utf8();
        }
        writer.write_all(&fragment.as_bytes()[start..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}[2J\r\n\t\u{7f}\u{9b}\u{202e}\u{2066}本因坊";

    #[test]
    fn active_characters_are_spelled_out() {
        assert_eq!(escape(HOSTILE), r"a\u{1b}[2J\r\n\t\u{7f}\u{9b}\u{202e}\u{2066}本因坊");
        assert_eq!(escape_lines("a\r\n\tb\u{7}"), "a\\r\n\tb\\u{7}");
    }

    #[test]
    fn json_holds_no_active_character_and_reads_back_the_same() {
        let mut json = Vec::new();
        HOSTILE.serialize(&mut Serializer::with_formatter(&mut json, InertJson)).unwrap();
        let json = String::from_utf8(json).unwrap();
        assert!(!json.contains(is_active), "{json:?}");
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), HOSTILE);
    }
}
