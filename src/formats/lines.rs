//! The lines of a record in one of the servers' formats.

use crate::go::Game;
use crate::sgf::Part;
use crate::sgf::encoding::{Pieces, decode};
use crate::sgf::report::{Repairs, WarningKind};

/// The most lines that are kept in memory.
pub(super) const MAX_LINES: usize = 4 * Game::MAX_NODES;
/// The end-of-file mark of old editors.
const END_OF_FILE: u8 = 0x1A;

/// A line without the white space around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub bytes: &'a [u8],
    /// Whether a line break ends it. The last line of a file that is cut off has none.
    pub is_whole: bool,
}

impl<'a> Line<'a> {
    /// The line as text, if it needs no decoding, as moves and keywords do not.
    pub fn ascii(self) -> &'a str {
        self.bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }
}

/// The lines of some bytes. They end with LF, CR LF or CR, or with CR CR LF after two conversions.
pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut rest = bytes.strip_suffix(&[END_OF_FILE]).unwrap_or(bytes);
    (1..).map_while(move |number| {
        rest.first()?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let (line, end) = rest.split_at(length);
        rest = end.strip_prefix(b"\r\n").or(end.strip_prefix(b"\r\r\n")).or(end.get(1..)).unwrap_or_default();
        Some(Line { number, bytes: line.trim_ascii(), is_whole: !end.is_empty() })
    })
}

/// Decodes some lines, or the values in them, as one text. No other part of the file bears on the encoding.
pub(super) fn decode_lines(
    part: &Part,
    lines: &[Line<'_>],
    label: Option<&str>,
    repairs: &mut Repairs,
) -> Vec<String> {
    let pieces: Vec<&[u8]> = lines.iter().flat_map(|line| [line.bytes, b"\n"]).collect();
    let decoded =
        decode(&Pieces { likely: &pieces, sure: &pieces }, part.known, label).of_part(part.is_damaged);
    let texts: Vec<String> = decoded.text.split('\n').take(lines.len()).map(str::to_owned).collect();
    let first_with = |test: fn(char) -> bool| {
        lines.iter().zip(&texts).find(|(_, text)| text.contains(test)).map(|(line, _)| line.number)
    };
    if let Some((doubt, line)) = decoded.doubt.zip(first_with(|char| !char.is_ascii())) {
        repairs.note(line, WarningKind::Encoding, doubt);
    }
    if let Some((damage, line)) = decoded.damage.zip(first_with(|char| char == '\u{FFFD}')) {
        repairs.note(line, WarningKind::BrokenText, damage);
    }
    texts
}
