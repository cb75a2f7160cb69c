//! Comparing names as people type them.

use super::Rank;

/// A player's name in the form in which whole names are compared.
///
/// It has no case, accents, hyphens or apostrophes, and no rating or rank in brackets at its end. Only the space after
/// the first word is kept, since given names are written both apart and together. Without the feature `unicode`, letters
/// that differ by more than case stay different.
///
/// ```
/// use okonomi::go::plain_name;
///
/// assert_eq!(plain_name("Lee Se-dol"), "lee sedol");
/// assert_eq!(plain_name("LEE Se Dol (9p)"), "lee sedol");
/// assert_ne!(plain_name("Cho U"), plain_name("Chou"));
/// ```
pub fn plain_name(name: &str) -> String {
    Words::of_player(name).joined()
}

/// A name, [folded](fold) and with one space between its words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Words(String);

impl Words {
    /// "Se-dol" and "Ch'ang" are one word each.
    pub fn of_player(name: &str) -> Self {
        Self::split(&fold(&without_rating(name).replace(is_joiner, "")), |letter| letter == ',')
    }

    /// "China-Japan" and "Women's" are two words each.
    pub fn of_event(name: &str) -> Self {
        Self::split(&fold(name), |letter| letter == ',' || is_joiner(letter))
    }

    fn split(text: &str, is_gap: impl Fn(char) -> bool) -> Self {
        let mut words = String::with_capacity(text.len());
        for word in text.split(|letter: char| letter.is_whitespace() || is_gap(letter)) {
            if !(word.is_empty()
                || words.is_empty()
                || words.ends_with(is_unspaced) && word.starts_with(is_unspaced))
            {
                words.push(' ');
            }
            words.push_str(word);
        }
        Self(words)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The first word, and all the others as one.
    pub fn joined(&self) -> String {
        match self.0.split_once(' ') {
            Some((first, rest)) => format!("{first} {}", rest.replace(' ', "")),
            None => self.0.clone(),
        }
    }

    /// Whether it has these words in a row. In a script without spaces, any part counts as a word.
    pub fn have(&self, words: &Self) -> bool {
        let is_inner = |letter: char| letter.is_alphanumeric() && !is_unspaced(letter);
        let is_edge = |at: usize| !(self.0[..at].ends_with(is_inner) && self.0[at..].starts_with(is_inner));
        let mut starts = self.0.char_indices().map(|(at, _)| at).filter(|&at| is_edge(at));
        !words.0.is_empty()
            && starts.any(|at| self.0[at..].starts_with(&words.0) && is_edge(at + words.0.len()))
    }

    /// Whether it has this part anywhere. "Iyama" is a part of "Akiyama", but not of "Takemiya Masaki".
    pub fn have_part(&self, part: &Self) -> bool {
        self.0.contains(&part.0) || self.joined().contains(&part.0) || self.joined().contains(&part.joined())
    }

    /// False only if a name lacks some of these letters, which is quick to tell for most names.
    pub fn may_be_in(&self, name: &str) -> bool {
        let mut letters = name.chars().map(|letter| letter.to_ascii_lowercase());
        !is_folded_by_case(name)
            || self.0.chars().all(|wanted| wanted == ' ' || letters.any(|letter| letter == wanted))
    }
}

/// A name without the rating or the rank that some servers write after it: `wren (1620)`, `wren [3k]`.
pub(crate) fn without_rating(name: &str) -> &str {
    let split = name.trim_end().strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    let Some((name_alone, note)) = split.filter(|(before, _)| !before.trim().is_empty()) else { return name };
    // One or two digits tell namesakes apart.
    let is_rating = (3..=4).contains(&note.len()) && note.bytes().all(|byte| byte.is_ascii_digit());
    let is_rank = note.chars().count() <= 5 && Rank::read(note).is_some();
    if is_rating || is_rank { name_alone.trim_end() } else { name }
}

/// Whether a name lists several players. "Reed, Ada" is one player, and "Ada Reed, Bo Lund" are two.
pub(crate) fn is_team(name: &str) -> bool {
    let before_comma = name.split_once(',').map_or("", |(before, _)| before.trim());
    ["&", "＆", "、", " and ", " + ", " / "].iter().any(|and| name.contains(and))
        || before_comma.contains(|letter| letter == ' ' || is_unspaced(letter))
        || name.matches(',').count() > 1
}

/// Text without what makes no difference to a reader: its case, its accents and the way that Unicode encodes it.
pub(crate) fn fold(text: &str) -> String {
    if is_folded_by_case(text) { text.to_ascii_lowercase() } else { fold_letters(text) }
}

/// Whether it has only ASCII, the usual Han characters and whole Hangul syllables.
fn is_folded_by_case(text: &str) -> bool {
    text.is_ascii()
        || text.chars().all(|letter| matches!(letter, '\0'..='\x7f' | '一'..='\u{9fff}' | '가'..='힣'))
}

#[cfg(feature = "unicode")]
fn fold_letters(text: &str) -> String {
    use caseless::Caseless;
    use unicode_normalization::UnicodeNormalization;

    // The marks of other scripts, such as those that voice a kana, are no accents.
    let is_accent = |letter: &char| matches!(letter, '\u{300}'..='\u{36f}');
    let mut folded = String::with_capacity(text.len());
    for letter in text.nfkd().default_case_fold().nfkd().filter(|letter| !is_accent(letter)).nfc() {
        // Unicode does not take the Latin letters with a stroke apart.
        match deunicode::deunicode_char(letter).filter(|_| matches!(letter, 'ß'..='ɏ')) {
            Some(plain) => folded.push_str(&plain.to_ascii_lowercase()),
            None => folded.push(letter),
        }
    }
    folded
}

/// Letter by letter, so that a part folds as it does within the whole.
#[cfg(not(feature = "unicode"))]
fn fold_letters(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).map(|letter| if letter == 'ς' { 'σ' } else { letter }).collect()
}

/// Whether it is a hyphen or an apostrophe.
fn is_joiner(letter: char) -> bool {
    matches!(
        letter,
        '-' | '\u{ad}' | '\u{2010}'..='\u{2015}' | '－' | '\'' | '`' | '´' | 'ʻ' | 'ʼ' | '‘' | '’'
    )
}

/// Whether it is of a script that leaves no space between words, or within a name: those of East and Southeast Asia.
fn is_unspaced(letter: char) -> bool {
    matches!(u32::from(letter), 0xE00..=0x109F | 0x1100..=0x11FF | 0x1780..=0x17FF | 0x2E80..=0xD7FF | 0x20000..=0x3FFFF)
}
