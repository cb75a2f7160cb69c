//! Chooses the encoding of a game from what it declares and what its bytes look like.

use std::ops::RangeInclusive;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GB18030, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1252,
};

use super::lexer::run;
use super::report::Shown;
use super::second_bytes;

/// Starts each change of character set in ISO-2022-JP.
pub(super) const ESCAPE: u8 = 0x1B;
/// With this many bytes outside ASCII, detection is sure enough to need no help from other games or `CA`.
const AMPLE: usize = 100;
/// The detector is slow, and more text than this does not change its mind.
const MAX_SAMPLE: usize = 4096;

/// Chooses encodings for the games of one file.
pub(super) struct Chooser<'a> {
    file: &'a [u8],
    /// Whether the file starts with UTF-8's byte order mark.
    marked: bool,
    /// The last encoding that a game declared and kept to.
    last_declared: Option<&'static Encoding>,
    /// What the file as a whole looks like, once that was needed.
    overall: Option<&'static Encoding>,
}

impl<'a> Chooser<'a> {
    pub fn new(file: &'a [u8], marked: bool) -> Self {
        Self { file, marked, last_declared: None, overall: None }
    }

    /// The encoding of one game, and a warning if it is a guess.
    pub fn choose(&mut self, game: &[u8]) -> (&'static Encoding, Option<String>) {
        let label = declared(game);
        let named = label.and_then(for_label);
        let chosen = self.best(game, named.or(self.marked.then_some(UTF_8)));
        if named == Some(chosen) {
            self.last_declared = named;
            return (chosen, None);
        }
        let name = chosen.name();
        let doubt = match label {
            // UTF-8 proves itself, and Latin-1 is SGF's default.
            None if chosen == UTF_8 || chosen == WINDOWS_1252 => None,
            None => Some(format!("the game declares no encoding; guessed {name}")),
            Some(_) if game.is_ascii() && chosen == UTF_8 => None,
            Some(label) => Some(format!(
                "CA[{}] is not the encoding of the text; guessed {name}",
                Shown(&String::from_utf8_lossy(label))
            )),
        };
        (chosen, doubt)
    }

    fn best(&mut self, game: &[u8], named: Option<&'static Encoding>) -> &'static Encoding {
        if game.is_ascii() {
            let shifts = game.windows(3).any(|bytes| matches!(bytes, [ESCAPE, b'$', b'B' | b'@']));
            return if named != Some(UTF_8) && shifts && errors(game, ISO_2022_JP) == 0 {
                ISO_2022_JP
            } else {
                UTF_8
            };
        }
        if is_utf8(game, named) {
            return UTF_8;
        }
        let high = game.iter().filter(|byte| !byte.is_ascii()).count();
        match named.filter(|&named| named != UTF_8) {
            // Programs write the default whatever the text is, and any bytes pass for it.
            Some(named) if named == WINDOWS_1252 => {
                let is_foreign = game.windows(4).any(|bytes| bytes.iter().all(|byte| !byte.is_ascii()));
                if is_foreign { detect(game) } else { named }
            }
            Some(named) if named.is_single_byte() && errors(game, named) == 0 => named,
            Some(named) => overrule(game, named, high),
            None if high >= AMPLE => detect(game),
            None => {
                let file = self.file;
                let neighbours = self.last_declared.filter(|&last| last != UTF_8 && !last.is_single_byte());
                let likely = neighbours.unwrap_or_else(|| self.overall.get_or_insert_with(|| detect(file)));
                let fits = !likely.is_single_byte() && !looks_latin(game) && errors(game, likely) == 0;
                if fits { likely } else { detect(game) }
            }
        }
    }
}

/// The declared encoding, unless the bytes speak clearly for another.
fn overrule(game: &[u8], named: &'static Encoding, high: usize) -> &'static Encoding {
    let faults = errors(game, named);
    let text = named.decode_without_bom_handling(game).0;
    let count = |range: RangeInclusive<char>| text.chars().filter(|char| range.contains(char)).count();
    // The detector does not expect Cyrillic in a Chinese or Japanese encoding, and no other text turns into it.
    let is_cyrillic = 4 * count('А'..='я') > high;
    // Text in another encoding often lands on the codes that are left for private use.
    let is_private = count('\u{E000}'..='\u{F8FF}') > 2;
    if faults == 0 && !is_private && (high < AMPLE || is_cyrillic) {
        return named;
    }
    let detected = detect(game);
    let same = detected == named || detected == GBK && named == GB18030;
    // Japanese written in GBK has the same kana as EUC-JP. A single-byte encoding fits any damaged text.
    let is_weak = faults == 0 && detected == EUC_JP || detected.is_single_byte() && faults * 10 <= high;
    if same || is_weak { named } else { detected }
}

/// The value of the first `CA`.
pub(super) fn declared(bytes: &[u8]) -> Option<&[u8]> {
    let is_name = |bytes: &[u8]| matches!(bytes, [before, b'C', b'A', b'['] if !before.is_ascii_uppercase());
    let value = &bytes[bytes.windows(4).position(is_name)? + 4..];
    Some(value[..run(value, |byte| byte != b']')].trim_ascii()).filter(|label| !label.is_empty())
}

pub(super) fn is_utf8_label(label: &[u8]) -> bool {
    for_label(label) == Some(UTF_8)
}

/// The encoding with this name, or with this number among the code pages of Windows.
fn for_label(label: &[u8]) -> Option<&'static Encoding> {
    let known = Encoding::for_label_no_replacement(label).or_else(|| {
        let name: Vec<u8> = label
            .iter()
            .take(40)
            .filter(|byte| byte.is_ascii_alphanumeric())
            .map(u8::to_ascii_lowercase)
            .collect();
        let prefixes: [&[u8]; 4] = [b"cp", b"ms", b"windows", b""];
        match prefixes.iter().find_map(|prefix| name.strip_prefix(*prefix))? {
            b"932" | b"shiftjis" => Some(SHIFT_JIS),
            b"936" | b"euccn" => Some(GBK),
            b"949" | b"euckr" | b"uhc" => Some(EUC_KR),
            b"950" => Some(BIG5),
            b"eucjp" => Some(EUC_JP),
            b"65001" => Some(UTF_8),
            _ => Encoding::for_label_no_replacement(&name),
        }
    });
    // A label that could be read byte by byte was not written in UTF-16.
    known.filter(|encoding| encoding.output_encoding() == *encoding)
}

/// Whether the bytes are UTF-8, but for a little damage.
fn is_utf8(bytes: &[u8], named: Option<&'static Encoding>) -> bool {
    let mut good = 0;
    let mut bad = 0;
    let mut cut = 0;
    let mut wide = false;
    let mut at = 0;
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        wide |= chunk.valid().bytes().any(|byte| byte >= 0xE0);
        at += chunk.valid().len() + chunk.invalid().len();
        // Servers cut names at a number of bytes, even within a character.
        let is_cut = bytes.get(at).is_none_or(|&next| next == b']') && chunk.invalid().first() >= Some(&0xC2);
        *(if is_cut { &mut cut } else { &mut bad }) += chunk.invalid().len();
    }
    // A few characters of a two-byte encoding can pass for two-byte UTF-8 by chance.
    let in_words = bytes
        .windows(2)
        .any(|pair| matches!(pair, [b'A'..=b'Z' | b'a'..=b'z', 0xC2..=0xC8] | [0x80..=0xBF, b'a'..=b'z']));
    let convincing = wide || in_words || good >= 16;
    match named {
        Some(named) if bad + cut == 0 && named != UTF_8 && !named.is_single_byte() => {
            convincing || errors(bytes, named) > 0
        }
        _ if bad + cut == 0 => true,
        Some(named) if named == UTF_8 => good > 0 && good >= 2 * bad && (convincing || bad == 0),
        _ => convincing && good >= 4 * bad + cut,
    }
}

/// How many times the bytes break the encoding. A character cut off at the end of a value does not count.
fn errors(bytes: &[u8], encoding: &'static Encoding) -> usize {
    let mended = second_bytes::mend(bytes, encoding);
    let text = encoding.decode_without_bom_handling(mended.as_deref().unwrap_or(bytes)).0;
    text.match_indices('\u{FFFD}')
        .filter(|(at, mark)| !matches!(text.as_bytes().get(at + mark.len()), None | Some(b']')))
        .count()
}

/// Whether the bytes outside ASCII are a few accented letters within words.
fn looks_latin(bytes: &[u8]) -> bool {
    let is_letter = |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_alphabetic);
    let mut at = 0;
    loop {
        at += run(&bytes[at..], |byte| byte.is_ascii());
        let length = run(&bytes[at..], |byte| !byte.is_ascii());
        let accented = length <= 2 && bytes[at..at + length].iter().all(|&byte| byte >= 0xC0);
        if length == 0 || !accented || !is_letter(at.checked_sub(1)) && !is_letter(Some(at + length)) {
            return length == 0;
        }
        at += length;
    }
}

/// The encoding, other than UTF-8, that the values with bytes outside ASCII look most like.
fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut sample = Vec::new();
    // Splitting at `[` and `]` would cut characters that end with those bytes; `;` and line breaks end none.
    for piece in bytes.split(|byte| b";\n".contains(byte)).filter(|piece| !piece.is_ascii()) {
        let first = run(piece, |byte| byte.is_ascii());
        let start = piece[..first].iter().rposition(|&byte| byte == b'[').map_or(0, |bracket| bracket + 1);
        let piece = &piece[start.max(first.saturating_sub(40))..];
        sample.push(b'\n');
        sample.extend(piece.iter().take(MAX_SAMPLE - sample.len()));
        if sample.len() >= MAX_SAMPLE {
            break;
        }
    }
    let high = sample.iter().filter(|byte| !byte.is_ascii()).count();
    if looks_latin(&sample) && high < 16 {
        return WINDOWS_1252;
    }
    // One broken character rules an encoding out, so leave out those that were cut or escaped.
    if let Some(mended) = second_bytes::mend(&sample, GBK).filter(|_| !looks_latin(&sample)) {
        sample = mended.into_iter().filter(|&byte| byte != second_bytes::BROKEN).collect();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // Names without kana fit both, and far more Go records are in GBK.
    let has_kana =
        || EUC_JP.decode_without_bom_handling(&sample).0.contains(|char| ('ぁ'..='ヶ').contains(&char));
    if guess == EUC_JP && high < AMPLE && !has_kana() { GBK } else { guess }
}
