//! Players: their names as people type them, their ranks, and the titles that records give in place of a rank.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::go::{ParseError, text};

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
        // From the start of a later word, spaces make no difference: "Sedol" is a part of "Lee Se Dol".
        let starts_at =
            |(at, _): (usize, &str)| self.0[at..].replace(' ', "").starts_with(&part.0.replace(' ', ""));
        self.0.contains(&part.0)
            || self.joined().starts_with(&part.joined())
            || self.0.match_indices(' ').any(starts_at)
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

/// A player's rank. Ranks sort by strength: 30k < 1k < 1d < 9d < 1p < 9p.
///
/// Prints as `3k`, `2d` or `9p`. Also reads `P9`, `8 dan`, `九段`, `5级`, `9단`, `2d*` and `9p, Honinbo`. A dan
/// rank is professional only if the text says so.
///
/// ```
/// use okonomi::go::Rank;
///
/// assert!("5k".parse::<Rank>()? < "3d".parse()?);
/// assert!("7d".parse::<Rank>()? < "1p".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rank {
    /// A student's rank; 1 is the strongest.
    Kyu(u8),
    /// A dan rank that is amateur, or not said to be professional.
    Dan(u8),
    /// A professional dan rank.
    Pro(u8),
}

impl Rank {
    /// The first rank in the text. A title alone is none, and so are the ranks of a team.
    fn read(text: &str) -> Option<Self> {
        if let [number @ b'1'..=b'9', b'p'] = *text.as_bytes() {
            return Some(Self::Pro(number - b'0'));
        }
        let text = text::fold(text).replace("초단", "1단");
        if text.contains('&') {
            return None;
        }
        let mut rest = text.as_str();
        loop {
            let (before, from) = rest.split_at(rest.find(|char: char| char.is_ascii_digit())?);
            // A rank deep in a sentence is more likely a remark than the player's.
            if text.len() - from.len() > 32 {
                return None;
            }
            let (number, after) = text::number(from)?;
            // Ratings such as `3.4k` belong to the rank before the point.
            rest = after.strip_prefix('.').map_or(after, |part| text::digits(part).1);
            if let Some(rank) = Self::between(before, number, rest) {
                return Some(rank);
            }
        }
    }

    fn between(before: &str, number: u32, after: &str) -> Option<Self> {
        let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|suffix| after.strip_prefix(suffix));
        let after = ordinal.unwrap_or(after).trim_start_matches([' ', '-']);
        let (unit, tail) = text::letters(after);
        let says_pro = |word: &str| {
            ["p", "pro", "professional", "职业", "職業", "专业", "プロ", "프로"]
                .contains(&word.trim_matches([' ', '(', ')', '.']))
        };
        let dan = matches!(unit, "d" | "dan") || after.starts_with(['段', '단']);
        let pro = says_pro(before) || says_pro(tail.trim_start_matches(['段', '단']));
        let kyu = matches!(unit, "k" | "kyu" | "gup" | "kup") || after.starts_with(['级', '級', '급']);
        match u8::try_from(number).ok()? {
            number @ 1..=50 if kyu => Some(Self::Kyu(number)),
            number @ 1..=9 if says_pro(unit) || unit == "dp" || pro && (dan || unit.is_empty()) => {
                Some(Self::Pro(number))
            }
            number @ 1..=9 if dan || unit == "a" => Some(Self::Dan(number)),
            // Some servers count on. "10段" is left out, since it is also a title.
            10..=20 if unit == "d" => Some(Self::Dan(9)),
            _ => None,
        }
    }

    /// What ranks sort by.
    pub(crate) fn strength(self) -> (u8, u8) {
        match self {
            Self::Kyu(number) => (0, u8::MAX - number),
            Self::Dan(number) => (1, number),
            Self::Pro(number) => (2, number),
        }
    }

    /// The rank that `BR` or `WR` stands for: the one that it names, or else that of its title.
    pub(crate) fn of_player(text: &str) -> Option<Self> {
        Self::read(text).or_else(|| Self::of_title(text))
    }

    fn of_title(text: &str) -> Option<Self> {
        let start: String = text.chars().take(MAX_CHARS).collect();
        let words = start.split([' ', ',', '(', ')', '-', '.', '\'', '’', '/']).map(plain_name);
        let words: Vec<String> = words.collect();
        // Chinese and Japanese leave no space between words.
        let is_in = |word: &str, name: &str| if name.is_ascii() { word == name } else { word.contains(name) };
        let has = |names: &[&str]| words.iter().any(|word| names.iter().any(|name| is_in(word, name)));
        if text.contains('&') || has(AMATEUR) {
            return None;
        }
        if has(GREAT) && !has(RESTRICTED) {
            return Some(Self::Pro(9));
        }
        (has(GREAT) || has(LESSER)).then_some(Self::Pro(1))
    }
}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        self.strength().cmp(&other.strength())
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Kyu(number) => format!("{number}k"),
            Self::Dan(number) => format!("{number}d"),
            Self::Pro(number) => format!("{number}p"),
        })
    }
}

impl FromStr for Rank {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text).ok_or_else(|| ParseError::expected("a rank such as 3k, 2d or 9p", text))
    }
}

/// The great open titles of Japan, China and Korea. Their holders count as 9 dan.
const GREAT: &[&str] = &[
    "kisei",
    "meijin",
    "honinbo",
    "judan",
    "tengen",
    "oza",
    "gosei",
    "qisheng",
    "mingren",
    "tianyuan",
    "kuksu",
    "guksu",
    "myungin",
    "myeongin",
    "kiseong",
    "giseong",
    "wangwi",
    "棋聖",
    "棋圣",
    "名人",
    "本因坊",
    "十段",
    "天元",
    "王座",
    "碁聖",
    "国手",
    "國手",
    "국수",
    "명인",
    "기성",
    "왕위",
];

/// Other titles that professionals play for. They say no more than that.
const LESSER: &[&str] = &[
    "agon",
    "aizu",
    "daiwa",
    "hiroshima",
    "kakusei",
    "kansai",
    "masters",
    "nec",
    "nhk",
    "okan",
    "ryusei",
    "saikyo",
    "senko",
    "shinjin",
    "tachiaoi",
    "竜星",
    "新人王",
    "王冠",
];

/// These make a great title's name that of a lesser one.
const RESTRICTED: &[&str] = &["women", "womens", "woman", "female", "ladies", "女流", "女子", "여류", "여자"];

/// Amateurs have titles of the same names.
const AMATEUR: &[&str] = &[
    "ama",
    "amateur",
    "student",
    "students",
    "school",
    "university",
    "akahata",
    "アマ",
    "学生",
    "高校",
    "业余",
    "業餘",
    "아마",
];

/// A title further into the text is more likely a remark.
const MAX_CHARS: usize = 48;
