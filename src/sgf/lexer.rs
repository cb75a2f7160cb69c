//! Cuts text into brackets, nodes, names and values.

use std::borrow::Cow;

/// A piece of SGF.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Open,
    Close,
    Node,
    /// A property's name as written. A value follows.
    Name(&'a str),
    /// A value with its escapes, and how its end was found.
    Value(&'a str, Ending),
    /// Text that is none of these.
    Stray(&'a str),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    /// At the first `]` that is not escaped.
    Plain,
    /// At a later one: the first was taken as text.
    Later,
    /// At the end of the file.
    CutOff,
}

pub(super) struct Lexer<'a> {
    pub text: &'a str,
    pub at: usize,
    /// The offset of the text's last `]`.
    last_bracket: usize,
    /// Whether the values now being read can hold no `]`, being points or numbers.
    plain_values: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize, last_bracket: usize) -> Self {
        Self { text, at, last_bracket, plain_values: true }
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Whether no whole value is left.
    pub fn is_past_values(&self) -> bool {
        self.at > self.last_bracket
    }

    /// The next token and its offset.
    #[inline]
    pub fn next(&mut self) -> (usize, Token<'a>) {
        self.at += run(self.rest(), is_space);
        let start = self.at;
        let token = match self.rest().first() {
            None => return (start, Token::End),
            Some(b'(') => Token::Open,
            Some(b')') => Token::Close,
            Some(b';') => Token::Node,
            Some(b'[') => return (start, self.value()),
            Some(_) => return (start, self.word()),
        };
        self.at += 1;
        (start, token)
    }

    /// The next token and its offset, if it is a value.
    #[inline]
    pub fn next_value(&mut self) -> Option<(usize, &'a str, Ending)> {
        self.rest().trim_ascii_start().first().filter(|&&byte| byte == b'[')?;
        let (at, Token::Value(value, ending)) = self.next() else { return None };
        Some((at, value, ending))
    }

    fn word(&mut self) -> Token<'a> {
        let start = self.at;
        let rest = self.rest();
        if let Some(length) = name_length(rest) {
            self.at += length;
            self.plain_values =
                matches!(&rest[..length], b"B" | b"W" | b"AB" | b"AW" | b"AE" | b"SZ" | b"GM");
            return Token::Name(&self.text[start..self.at]);
        }
        self.at += if rest[0].is_ascii_alphabetic() {
            run(rest, is_in_name)
        } else {
            run(rest, |byte| !byte.is_ascii_alphabetic() && !b"();[\r\n".contains(&byte))
        };
        self.plain_values = true;
        Token::Stray(&self.text[start..self.at])
    }

    fn value(&mut self) -> Token<'a> {
        let bytes = self.text.as_bytes();
        let start = self.at + 1;
        let mut at = start;
        let mut open = 0_usize;
        let mut ending = Ending::Plain;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'\\' => {
                    at += 1;
                    open = open.saturating_sub(usize::from(bytes.get(at) == Some(&b']')));
                }
                b'[' => open += 1,
                b']' if self.plain_values
                    || at >= self.last_bracket
                    || ends_value(&bytes[at + 1..], open > 0) =>
                {
                    self.at = at + 1;
                    return Token::Value(&self.text[start..at], ending);
                }
                b']' => {
                    open = open.saturating_sub(1);
                    ending = Ending::Later;
                }
                _ => {}
            }
            at += 1;
        }
        self.at = bytes.len();
        Token::Value(&self.text[start..], Ending::CutOff)
    }
}

/// Whether a `]` with this text after it ends its value. In well-formed SGF it always does.
///
/// `open` says that the value holds a `[` which this bracket would match. Nothing past the next square
/// bracket is looked at, which keeps reading linear.
fn ends_value(after: &[u8], open: bool) -> bool {
    let (gap, next) = after.split_at(run(after, is_structure));
    if let Some(length) = name_length(next) {
        // In a chat such as "Ann [2d] Bob [3d]" a word before a bracket is not a name.
        let is_word = next[..length].iter().any(u8::is_ascii_lowercase) && next[length] != b'[';
        if !is_word {
            return true;
        }
    }
    let another_value = next.first() == Some(&b'[') && gap.iter().all(|&byte| is_space(byte));
    let closes_game = gap.windows(2).any(|pair| matches!(pair, b")\n" | b")\r"));
    if next.is_empty() || another_value || closes_game {
        return true;
    }
    let (between, from_bracket) = after.split_at(run(after, |byte| byte != b'[' && byte != b']'));
    let move_follows = between.ends_with(b";B") || between.ends_with(b";W");
    from_bracket.first() != Some(&b']') && (!open || move_follows)
}

/// Whether the bytes, which follow a `]`, show that it ends a value: they are the end of the game, or another
/// property. In a comment that only speaks of a property, the closing bracket has a backslash.
pub(super) fn follows_value(bytes: &[u8]) -> bool {
    let (gap, next) = bytes.split_at(run(bytes, is_structure));
    let (name, rest) = next.split_at(run(next, |byte| byte.is_ascii_uppercase()));
    match rest.trim_ascii_start() {
        [b'[', value @ ..] if (1..=2).contains(&name.len()) => {
            !value[..run(value, |byte| byte != b']')].ends_with(b"\\")
        }
        _ => next.is_empty() && gap.contains(&b')'),
    }
}

/// Whether the last byte is outside ASCII.
pub(super) fn ends_in_text(bytes: &[u8]) -> bool {
    bytes.last().is_some_and(|byte| !byte.is_ascii())
}

/// After a `;`, the length of the moves like `B[pd];` that the bytes start with, which are nearly all of a game.
pub(super) fn plain_moves(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let [b'B' | b'W', b'[', b'a'..=b'z', b'a'..=b'z', b']', after @ ..] = rest
        && let [b';', next @ ..] | [b'\n', b';', next @ ..] | [b'\r', b'\n', b';', next @ ..] = after
    {
        rest = next;
    }
    bytes.len() - rest.len()
}

/// The length of the property name that the bytes start with, if a `[` follows it.
#[inline]
pub(super) fn name_length(bytes: &[u8]) -> Option<usize> {
    bytes.first().filter(|first| first.is_ascii_alphabetic())?;
    let length = run(bytes, is_in_name);
    let gap = run(&bytes[length..], is_space);
    match bytes[length + gap..] {
        [b'[', ..] => Some(length),
        // A line was wrapped between the two letters of a name.
        [b'A'..=b'Z', b'[', ..]
            if length == 1 && bytes[0].is_ascii_uppercase() && matches!(bytes[1], b'\r' | b'\n') =>
        {
            Some(gap + 2)
        }
        _ => None,
    }
}

/// How many bytes at the start pass the test.
#[inline]
pub(super) fn run(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !test(byte)).unwrap_or(bytes.len())
}

#[inline]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Whether the byte can stand between one property and the next.
#[inline]
pub(super) fn is_structure(byte: u8) -> bool {
    is_space(byte) || matches!(byte, b';' | b'(' | b')')
}

#[inline]
fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The name that SGF means by a written one: its capitals, as in `PlayerBlack`, or else all its letters.
pub(super) fn plain_name(written: &str) -> Cow<'_, str> {
    if written.bytes().all(|byte| byte.is_ascii_uppercase()) {
        Cow::Borrowed(written)
    } else if written.bytes().any(|byte| byte.is_ascii_uppercase()) {
        written.chars().filter(|&char| !char.is_ascii_lowercase() && !is_space(char as u8)).collect()
    } else {
        Cow::Owned(written.to_ascii_uppercase())
    }
}

/// A value without its escapes and soft line breaks.
pub(super) fn unescape(value: &str) -> Cow<'_, str> {
    if value.bytes().all(|byte| byte != b'\\') {
        return Cow::Borrowed(value);
    }
    let mut text = String::with_capacity(value.len());
    let mut chars = value.chars().peekable();
    while let Some(char) = chars.next() {
        match if char == '\\' { chars.next() } else { Some(char) } {
            Some(end @ ('\n' | '\r')) if char == '\\' => {
                chars.next_if_eq(if end == '\n' { &'\r' } else { &'\n' });
            }
            kept => text.extend(kept),
        }
    }
    Cow::Owned(text)
}

/// As [`unescape`], but the backslashes before a colon stay: they say whether it divides the value in two.
pub(super) fn unescape_but_colons(value: &str) -> Cow<'_, str> {
    if !value.contains("\\:") {
        return unescape(value);
    }
    split_at_colons(value).map(|(text, colon)| unescape(text).into_owned() + colon).collect()
}

/// The stretches of a value between its colons, each with the colon after it and that colon's backslashes.
pub(super) fn split_at_colons(value: &str) -> impl Iterator<Item = (&str, &str)> {
    value.split_inclusive(':').map(|stretch| {
        let text = stretch.strip_suffix(':').map_or(stretch, |text| text.trim_end_matches('\\'));
        stretch.split_at(text.len())
    })
}
