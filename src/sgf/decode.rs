//! Turns the bytes of a file into text. Each game of a collection can have its own encoding.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::charset::{Chooser, ESCAPE, declared, is_utf8_label};
use super::{outside, second_bytes};

/// A guess or a repair made in decoding, and the part of the text that it bears on.
pub(super) struct Guess {
    pub span: Range<usize>,
    pub cause: String,
}

/// The text of a file, borrowed if it is UTF-8, and the guesses made, in order.
pub(super) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Vec<Guess>) {
    let (marked, mark_length) = Encoding::for_bom(bytes).unzip();
    let bytes = &bytes[mark_length.unwrap_or(0)..];
    if let Some(encoding) = marked.or_else(|| unmarked_utf16(bytes)).filter(|&encoding| encoding != UTF_8) {
        return decode_utf16(bytes, encoding, marked.is_some());
    }
    let valid = std::str::from_utf8(bytes).ok();
    if let Some(text) = valid
        && (marked.is_some() || is_plain(bytes) || declared(bytes).is_some_and(is_utf8_label))
    {
        return (Cow::Borrowed(text), Vec::new());
    }
    let mut chooser = Chooser::new(bytes, marked.is_some());
    // Stays `None` while the text is the same as the bytes.
    let mut converted: Option<String> = valid.is_none().then(String::new);
    let mut guesses = Vec::new();
    let mut done = 0;
    for part in games(bytes) {
        let (text, cause) = decode_game(part, &mut chooser);
        let start = converted.as_ref().map_or(done, String::len);
        if let Some(cause) = cause {
            let first = text.find(|char: char| !char.is_ascii()).unwrap_or(0);
            let last = text.rfind(|char: char| !char.is_ascii()).unwrap_or(text.len());
            guesses.push(Guess { span: start + first..start + last + 1, cause });
        }
        if converted.is_some() || text.as_bytes() != part {
            converted
                .get_or_insert_with(|| String::from_utf8_lossy(&bytes[..done]).into_owned())
                .push_str(&text);
        }
        done += part.len();
    }
    (converted.map_or(Cow::Borrowed(valid.unwrap_or_default()), Cow::Owned), guesses)
}

/// Whether the bytes mean the same in every encoding.
fn is_plain(bytes: &[u8]) -> bool {
    // With no early exit, this is one pass of vector instructions.
    bytes.iter().fold(true, |plain, &byte| plain & byte.is_ascii() & (byte != ESCAPE))
}

fn decode_game<'a>(bytes: &'a [u8], chooser: &mut Chooser<'_>) -> (Cow<'a, str>, Option<String>) {
    if is_plain(bytes) {
        return (String::from_utf8_lossy(bytes), None);
    }
    let (encoding, doubt) = chooser.choose(bytes);
    let mended = second_bytes::mend(bytes, encoding);
    let (text, damaged) = match &mended {
        Some(mended) => {
            let (text, damaged) = encoding.decode_without_bom_handling(mended);
            (Cow::Owned(text.into_owned()), damaged)
        }
        None => encoding.decode_without_bom_handling(bytes),
    };
    let repair = if damaged {
        Some(replaced(encoding))
    } else {
        mended.map(|_| format!("removed backslashes from inside {} characters", encoding.name()))
    };
    (text, doubt.into_iter().chain(repair).reduce(|doubt, repair| format!("{doubt}; {repair}")))
}

fn replaced(encoding: &'static Encoding) -> String {
    format!("bytes that are not {} became U+FFFD", encoding.name())
}

fn decode_utf16<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
    marked: bool,
) -> (Cow<'a, str>, Vec<Guess>) {
    let (text, damaged) = encoding.decode_without_bom_handling(bytes);
    let mut guesses = Vec::new();
    if !marked {
        guesses
            .push(Guess { span: 0..text.len(), cause: format!("guessed the encoding {}", encoding.name()) });
    }
    if let Some((first, last)) = text.find('\u{FFFD}').zip(text.rfind('\u{FFFD}')).filter(|_| damaged) {
        guesses.push(Guess { span: first..last + 1, cause: replaced(encoding) });
    }
    (text, guesses)
}

/// UTF-16 without a byte order mark, known by the zero in each of its first characters.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=127, 0, 1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Cuts the bytes before each `(` that seems to open a game. The pieces are joined again once decoded, so a
/// wrong cut cannot change the tree.
fn games(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let opens_game = |&at: &usize| bytes[at] == b'(' && outside::is_root(&bytes[at + 1..]);
        let first = (0..bytes.len()).find(opens_game);
        let second = first.and_then(|first| (first + 1..bytes.len()).find(opens_game));
        bytes.split_off(..second.unwrap_or(bytes.len())).filter(|part| !part.is_empty())
    })
}
