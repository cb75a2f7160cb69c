//! Turning the bytes of a record into text, given what its format says: the encoding's name, and where values end.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, GB18030, GBK, SHIFT_JIS, UTF_8};

use super::boundary::next_game;
use super::lexer::{ends_in_text, follows_value, is_structure, name_length, run};
use super::report::{Repairs, Shown, WarningKind};
use crate::go::ParseError;

/// Names that programs write and web browsers do not know, each with one that they do. The numbers are those of
/// Windows code pages, and may follow any letters.
const ALIASES: [(&str, &str); 10] = [
    ("932", "shift_jis"),
    ("936", "gbk"),
    ("949", "euc-kr"),
    ("950", "big5"),
    ("65001", "utf-8"),
    ("shiftjis", "shift_jis"),
    ("euc-cn", "gbk"),
    ("eucjp", "euc-jp"),
    ("euckr", "euc-kr"),
    ("uhc", "euc-kr"),
];
/// Starts each change of character set in ISO-2022-JP, whose bytes are all ASCII.
const ESCAPE: u8 = 0x1B;

/// A text encoding. It reads from any label that web browsers know, and from `cp932`, `cp936`, `cp949` and `cp950`.
///
/// ```
/// use okonomi::sgf::Encoding;
///
/// assert_eq!("cp949".parse::<Encoding>()?.to_string(), "EUC-KR");
/// # Ok::<(), okonomi::go::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = ParseError;

    fn from_str(label: &str) -> Result<Self, ParseError> {
        let number = label.trim().trim_start_matches(|char: char| !char.is_ascii_digit());
        let alias =
            ALIASES.iter().find(|alias| alias.0 == number || alias.0.eq_ignore_ascii_case(label.trim()));
        let known = alias.map_or(label.trim(), |alias| alias.1);
        // Programs write `utf_8` and `Shift JIS`.
        [known, &known.replace(['_', ' '], "-")]
            .iter()
            .find_map(|known| encoding_rs::Encoding::for_label_no_replacement(known.as_bytes()))
            .map(Self)
            .ok_or_else(|| {
                ParseError::expected("a supported encoding, such as utf-8, gbk or shift_jis", label)
            })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

/// What is known of a file's encoding from outside its games.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Known {
    Nothing,
    /// The file starts with UTF-8's byte order mark.
    Marked,
    /// The caller has named it.
    Given(Encoding),
    /// It has been turned into UTF-8 from UTF-16, of which some could not be decoded.
    DamagedUtf16,
}

/// The text of a record, and what its reader has to warn of.
pub(crate) struct Decoded {
    pub text: String,
    pub encoding: &'static encoding_rs::Encoding,
    /// Why the encoding may be the wrong one.
    doubt: Option<String>,
    /// The name of the encoding, if some bytes were no characters in it.
    damaged: Option<&'static str>,
}

impl Decoded {
    /// Warns of the doubt and the damage, each where a range of the text first shows it.
    /// `place` gives the place of an offset in the text.
    pub fn warn(&self, range: Range<usize>, place: impl Fn(usize) -> usize, repairs: &mut Repairs) {
        let text = &self.text[range.clone()];
        if let Some(doubt) = &self.doubt
            && let Some(at) = text.find(|char: char| !char.is_ascii())
        {
            repairs.note(place(range.start + at), WarningKind::Encoding, doubt);
        }
        if let Some(name) = self.damaged
            && let Some(at) = text.find('\u{FFFD}')
        {
            let cause = format_args!("bytes that are no {name} character became U+FFFD");
            repairs.note(place(range.start + at), WarningKind::BrokenText, cause);
        }
    }
}

/// Decodes a record, which may name its encoding with a `label`, in pieces that end where its values do.
///
/// Servers cut values at a number of bytes, even within a character. What is left of that character must neither count
/// against the encoding nor take the next byte with it. The `likely` pieces end wherever a value seems to, and the
/// `sure` ones only where the byte that ends the value is not the second of a character.
pub(crate) fn decode(likely: &[&[u8]], sure: &[&[u8]], known: Known, label: &[u8]) -> Decoded {
    let read =
        |encoding| Reading::new(if has_ascii_second_bytes(encoding) { sure } else { likely }, encoding);
    let utf8 = read(UTF_8);
    match known {
        Known::Given(encoding) => return read(encoding.0).with_doubt(None),
        Known::DamagedUtf16 => return Decoded { damaged: Some("UTF-16"), ..utf8.with_doubt(None) },
        Known::Marked if utf8.is_evident() => return utf8.with_doubt(None),
        _ => {}
    }
    let is_ascii = sure.iter().all(|piece| piece.is_ascii());
    let label = String::from_utf8_lossy(label.trim_ascii());
    // A label that could be read byte by byte was not written in UTF-16.
    let declared = label.parse::<Encoding>().ok().map(|it| it.0.output_encoding());
    if let Some(reading) = declared.map(read).filter(|reading| reading.fits(&utf8)) {
        // Any bytes pass for such an encoding, and many programs name Latin-1 whatever they write.
        let is_suspect = reading.encoding.is_single_byte() && !is_ascii && utf8.is_clean();
        let name = reading.encoding.name();
        let doubt = format!("read the text as the {name} that it declares, but it may be UTF-8");
        return reading.with_doubt(is_suspect.then_some(doubt));
    }
    let reading = if utf8.is_evident() && !is_ascii { utf8 } else { read(guess(sure, is_ascii)) };
    if reading.encoding == UTF_8 && (is_ascii || label.is_empty()) {
        return reading.with_doubt(None);
    }
    let problem = match declared {
        Some(_) => format!("the text is not in the \"{}\" that it declares", Shown(&label)),
        None if label.is_empty() => "the game declares no encoding".to_owned(),
        None => format!("the encoding \"{}\" is not supported", Shown(&label)),
    };
    let doubt = format!("{problem}; guessed {}", reading.encoding.name());
    reading.with_doubt(Some(doubt))
}

/// Whether a character can end with the byte of a bracket or a backslash.
pub(super) fn has_ascii_second_bytes(encoding: &'static encoding_rs::Encoding) -> bool {
    [SHIFT_JIS, GBK, GB18030, BIG5].contains(&encoding)
}

fn guess(pieces: &[&[u8]], is_ascii: bool) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    for piece in pieces.iter().filter(|piece| is_ascii || !piece.is_ascii()) {
        // GBK pairs its bytes as the other Asian encodings do, so it shows a cut in any of them.
        let is_cut = Reading::new(&[piece], GBK).is_cut;
        detector.feed(&piece[..piece.len() - usize::from(is_cut)], false);
    }
    detector.guess(None, if is_ascii { Utf8Detection::Allow } else { Utf8Detection::Deny })
}

/// The pieces of a record, read in one encoding.
struct Reading {
    encoding: &'static encoding_rs::Encoding,
    text: String,
    is_malformed: bool,
    /// Whether a piece ends within a character.
    is_cut: bool,
}

impl Reading {
    fn new(pieces: &[&[u8]], encoding: &'static encoding_rs::Encoding) -> Self {
        let mut reading = Self { encoding, text: String::new(), is_malformed: false, is_cut: false };
        for piece in pieces {
            let mut decoder = encoding.new_decoder_without_bom_handling();
            // The decoder touches all the spare room in a string, so each piece has its own.
            let mut text =
                String::with_capacity(decoder.max_utf8_buffer_length(piece.len() + 1).unwrap_or(0));
            reading.is_malformed |= decoder.decode_to_string(piece, &mut text, false).2;
            reading.is_cut |= decoder.decode_to_string(&[], &mut text, true).2;
            reading.text.push_str(&text);
        }
        reading
    }

    fn is_clean(&self) -> bool {
        !self.is_malformed && !self.is_cut
    }

    /// Whether the bytes leave this declared encoding uncontradicted.
    ///
    /// An editor that saves a file as UTF-8 leaves its declaration as it was. Other encodings can match UTF-8's
    /// characters of two bytes by chance, but not the longer ones of Asian scripts.
    fn fits(&self, utf8: &Self) -> bool {
        if self.encoding == UTF_8 {
            self.is_evident()
        } else if utf8.is_clean() {
            self.is_clean() && utf8.text.chars().all(|char| char.len_utf8() <= 2)
        } else {
            !self.is_malformed
        }
    }

    /// Whether nothing speaks against this encoding. The last letter of `José` in Latin-1 is no cut character.
    fn is_evident(&self) -> bool {
        let has_whole_character = || self.text.contains(|char: char| !char.is_ascii() && char != '\u{FFFD}');
        self.is_clean() || !self.is_malformed && has_whole_character()
    }

    fn with_doubt(self, doubt: Option<String>) -> Decoded {
        let damaged = (!self.is_clean()).then(|| self.encoding.name());
        let doubt = doubt.map(|doubt| format!("{doubt}; --encoding names the right one"));
        Decoded { text: self.text, encoding: self.encoding, doubt, damaged }
    }
}

/// The text of one game.
pub(super) fn decode_game(mut bytes: Vec<u8>, known: Known) -> Decoded {
    // With no early exit, this is one pass of vector instructions.
    let is_plain = bytes.iter().fold(true, |plain, &byte| plain & byte.is_ascii() & (byte != ESCAPE));
    if is_plain {
        let text = String::from_utf8(bytes).unwrap_or_default();
        return Decoded { text, encoding: encoding_rs::UTF_8, doubt: None, damaged: None };
    }
    blank_outside(&mut bytes);
    let likely = pieces(&bytes, |_| true);
    let sure = pieces(&bytes, |at| follows_value(&bytes[at + 1..]) || ends_name(&bytes, at));
    decode(&likely, &sure, known, declared(&bytes).unwrap_or_default())
}

/// The offset of a backslash that seems to have escaped the second byte of a character, as programs that work byte by
/// byte do, and now escapes the end of the value. That is valid SGF too, so it is not repaired.
pub(super) fn misplaced_escape(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    text.match_indices("\\]")
        .map(|(at, _)| at)
        .find(|&at| ends_in_text(&bytes[..at]) && follows_value(&bytes[at + 2..]))
}

/// Takes what is not ASCII out of the text around the game, such as a mail's, since `CA` says nothing of that.
fn blank_outside(bytes: &mut [u8]) {
    let Some(start) = next_game(bytes, 0) else { return };
    let after_values = memchr::memrchr(b']', bytes).map_or(start, |last| last + 1).max(start);
    let closing = &bytes[after_values..][..run(&bytes[after_values..], is_structure)];
    let end = if closing.contains(&b')') { after_values } else { bytes.len() };
    for outside in [0..start, end..bytes.len()] {
        bytes[outside].iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
    }
}

/// The value of the first `CA`. In a comment that speaks of one, the closing bracket has a backslash.
fn declared(bytes: &[u8]) -> Option<&[u8]> {
    let starts_name = |&at: &usize| !bytes[..at].last().is_some_and(u8::is_ascii_uppercase);
    memchr::memmem::find_iter(bytes, "CA").filter(starts_name).find_map(|at| {
        let value = bytes[at + 2..].trim_ascii_start().strip_prefix(b"[")?;
        let (label, after) = value.split_at(run(value, |byte| !b"[]\\".contains(&byte)));
        after.starts_with(b"]").then_some(label)
    })
}

/// Divides a game before each `]` that follows text outside ASCII, if its offset passes the test.
fn pieces(bytes: &[u8], ends_value: impl Fn(usize) -> bool) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for at in memchr::memchr_iter(b']', bytes) {
        if ends_in_text(&bytes[..at]) && ends_value(at) {
            pieces.push(&bytes[start..at]);
            start = at;
        }
    }
    pieces.push(&bytes[start..]);
    pieces
}

/// Whether the `]` at `at` ends one of the names that servers cut. Those do not speak of properties, as a comment
/// may, so any property after the bracket shows it.
fn ends_name(bytes: &[u8], at: usize) -> bool {
    let after = &bytes[at + 1..];
    if name_length(&after[run(after, is_structure)..]).is_none_or(|length| length > 2) {
        return false;
    }
    let opening = memchr::memrchr2(b'[', b']', &bytes[..at]).filter(|&opening| bytes[opening] == b'[');
    let before_value = &bytes[..opening.unwrap_or(0)];
    ["PB", "PW", "BR", "WR", "EV", "GN", "PC"]
        .iter()
        .any(|name| before_value.trim_ascii_end().ends_with(name.as_bytes()))
}
