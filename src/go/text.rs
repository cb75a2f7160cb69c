//! Small steps for reading free text, and the error for text that cannot be read.

use std::fmt;
use std::num::{IntErrorKind, ParseIntError};

/// Text that does not describe what was asked for: a point, a size, a diagram, a date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl ParseError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// `text` is not `expected`. The text is quoted, with control characters escaped, and cut short.
    pub(crate) fn expected(expected: &str, text: &str) -> Self {
        let shown: String = text.chars().take(40).collect();
        Self(format!("{shown:?} is not {expected}"))
    }

    /// The cause for which some text could not be parsed, with plain words in the place of Rust's own for a number.
    pub fn reworded(text: &str, cause: impl fmt::Display) -> Self {
        // Serde and clap pass the cause on as text, so it is known by what the same failure says here.
        let cause = cause.to_string();
        let as_integer = text.parse::<u8>().err().filter(|error| error.to_string() == cause);
        match as_integer.as_ref().map(ParseIntError::kind) {
            Some(IntErrorKind::PosOverflow) => Self::expected("a small enough number", text),
            Some(_) if text.parse::<i128>().is_ok_and(i128::is_negative) => Self::expected("0 or more", text),
            Some(_) => Self::expected("a whole number", text),
            None if text.parse::<f64>().is_err_and(|error| error.to_string() == cause) => {
                Self::expected("a number", text)
            }
            None => Self(cause),
        }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

/// Longer text than this is prose, and only its start is read.
const MAX_CHARS: usize = 200;

/// The text in lower case, with full-width forms as ASCII and Chinese numerals as digits.
pub(super) fn fold(text: &str) -> String {
    let text = text.trim();
    if text.is_ascii() && text.len() <= MAX_CHARS {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::new();
    let mut chars = text.chars().take(MAX_CHARS).peekable();
    let mut after_numeral = false;
    while let Some(char) = chars.next() {
        if char == '十' {
            // Ten is written without the digits that are 1 before it and 0 after it.
            if !after_numeral {
                folded.push('1');
            }
            if chars.peek().copied().and_then(numeral).is_none() {
                folded.push('0');
            }
        } else {
            folded.push(numeral(char).unwrap_or_else(|| narrow(char).to_ascii_lowercase()));
        }
        after_numeral = numeral(char).is_some();
    }
    folded
}

fn numeral(char: char) -> Option<char> {
    match char {
        '零' => Some('0'),
        '初' | '元' => Some('1'),
        '两' | '兩' => Some('2'),
        _ => "〇一二三四五六七八九".chars().zip('0'..='9').find(|pair| pair.0 == char).map(|pair| pair.1),
    }
}

fn narrow(char: char) -> char {
    match char {
        '！'..='～' => char::from((u32::from(char) - 0xFEE0) as u8),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ if char.is_whitespace() => ' ',
        _ => char,
    }
}

/// Splits the text after its leading digits.
pub(super) fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Splits the text after its leading ASCII letters.
pub(super) fn letters(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count())
}

/// The whole number that the text starts with, and the rest.
pub(super) fn number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = digits(text);
    Some((digits.parse().ok()?, rest))
}

/// The text without its first character.
pub(super) fn skip_char(text: &str) -> &str {
    let mut chars = text.chars();
    chars.next();
    chars.as_str()
}
