//! Turning the bytes of a record into text.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, GB18030, GBK, SHIFT_JIS, UTF_8};

use super::report::Shown;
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
}

/// The text of a record, and what its reader has to warn of.
pub(crate) struct Decoded {
    pub text: String,
    pub encoding: &'static encoding_rs::Encoding,
    /// Why the encoding may be the wrong one.
    pub doubt: Option<String>,
    /// Says that some bytes were no characters.
    pub damage: Option<String>,
}

impl Decoded {
    /// Takes in whether the bytes came from UTF-16 that was damaged.
    pub fn of_part(self, is_damaged: bool) -> Self {
        if is_damaged { Self { damage: Some(damage_in("UTF-16")), ..self } } else { self }
    }
}

/// A record, divided where its values end.
///
/// Servers cut values at a number of bytes, even within a character. What is left of that character must neither count
/// against the encoding nor take the next byte with it.
pub(crate) struct Pieces<'a> {
    /// Divided wherever a value seems to end.
    pub likely: &'a [&'a [u8]],
    /// Divided only where the byte that ends the value is not the second of a character.
    pub sure: &'a [&'a [u8]],
}

/// Decodes a record that may name its encoding with a `label`.
pub(crate) fn decode(pieces: &Pieces<'_>, known: Known, label: Option<&str>) -> Decoded {
    let read = |encoding| {
        Reading::new(if has_ascii_second_bytes(encoding) { pieces.sure } else { pieces.likely }, encoding)
    };
    let utf8 = read(UTF_8);
    match known {
        Known::Given(encoding) => return read(encoding.0).with_doubt(None),
        Known::Marked if utf8.is_evident() => return utf8.with_doubt(None),
        _ => {}
    }
    let is_ascii = pieces.sure.iter().all(|piece| piece.is_ascii());
    // A label that could be read byte by byte was not written in UTF-16.
    let declared = label.and_then(|label| label.parse::<Encoding>().ok()).map(|it| it.0.output_encoding());
    if let Some(reading) = declared.map(read).filter(|reading| reading.fits(&utf8)) {
        // Any bytes pass for such an encoding, and many programs name Latin-1 whatever they write.
        let is_suspect = reading.encoding.is_single_byte() && !is_ascii && utf8.is_clean();
        let doubt = format!("read the text as the {} that it declares, but it may be UTF-8", reading.name());
        return reading.with_doubt(is_suspect.then_some(doubt));
    }
    let reading = if utf8.is_evident() && !is_ascii { utf8 } else { read(guess(pieces.sure, is_ascii)) };
    let problem = match (label, declared) {
        _ if reading.encoding == UTF_8 && (is_ascii || label.is_none()) => None,
        (None, _) => Some("the game declares no encoding".to_owned()),
        (Some(label), None) => Some(format!("the encoding \"{}\" is not supported", Shown(label))),
        (Some(label), Some(_)) => {
            Some(format!("the text is not in the \"{}\" that it declares", Shown(label)))
        }
    };
    let doubt = problem.map(|problem| format!("{problem}; guessed {}", reading.name()));
    reading.with_doubt(doubt)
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

    fn name(&self) -> &'static str {
        self.encoding.name()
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
        let damage = (!self.is_clean()).then(|| damage_in(self.name()));
        let doubt = doubt.map(|doubt| format!("{doubt}; --encoding names the right one"));
        Decoded { text: self.text, encoding: self.encoding, doubt, damage }
    }
}

fn damage_in(encoding: &str) -> String {
    format!("bytes that are no {encoding} character became U+FFFD")
}

/// A label as text. One that is not ASCII names nothing, and is only shown.
pub(crate) fn label_text(label: &[u8]) -> Option<Cow<'_, str>> {
    Some(label.trim_ascii()).filter(|label| !label.is_empty()).map(String::from_utf8_lossy)
}
