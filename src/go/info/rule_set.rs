//! The rules that a game was played under.

use std::fmt;
use std::str::FromStr;

use crate::go::{ParseError, text};

/// The rules that a record names in `RU`. They print as KataGo names them, such as `new-zealand`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum RuleSet {
    Japanese = 1,
    Korean,
    Chinese,
    /// Those of the American Go Association, and the British and French ones that follow them.
    Aga,
    NewZealand,
    Ing,
    TrompTaylor,
}

/// The words that name each, in lower case. Those of several come first: "Chinese (Ing)" means Ing's.
const WORDS: [(RuleSet, &str); 7] = [
    (RuleSet::TrompTaylor, "tromp tromptaylor tt"),
    (RuleSet::NewZealand, "zealand newzealand nz"),
    (RuleSet::Ing, "ing goe 应氏 應氏"),
    (RuleSet::Aga, "aga american bga british french"),
    (RuleSet::Korean, "korean korea kr 한국 韩国 韓国"),
    (RuleSet::Japanese, "japanese japan jp 日本 일본"),
    (RuleSet::Chinese, "chinese china cn 中国 中國 중국"),
];

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            ["japanese", "korean", "chinese", "aga", "new-zealand", "ing", "tromp-taylor"]
                [*self as usize - 1],
        )
    }
}

impl FromStr for RuleSet {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text).ok_or_else(|| ParseError::expected("rules such as japanese, chinese or aga", text))
    }
}

impl RuleSet {
    pub(crate) fn from_number(number: u8) -> Option<Self> {
        WORDS.into_iter().map(|(rules, _)| rules).find(|&rules| rules as u8 == number)
    }

    /// Reads a value of `RU`. KataGo's spelled-out rules count as the named ones that score and ban kos as they do.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let text = text::fold(text);
        if text.starts_with("ko") && text.contains("score") {
            let is_like = |parts: [&str; 2]| parts.iter().all(|part| text.contains(part));
            let likenesses = [
                (Self::Japanese, ["kosimplescoreterritorytaxseki", "sui0"]),
                (Self::Chinese, ["kosimplescoreareataxnone", "sui0"]),
                (Self::Aga, ["kosituationalscoreareataxnone", "sui0"]),
                (Self::NewZealand, ["kosituationalscoreareataxnone", "sui1"]),
                (Self::TrompTaylor, ["kopositionalscoreareataxnone", "sui1"]),
            ];
            return likenesses.into_iter().find(|&(_, parts)| is_like(parts)).map(|(rules, _)| rules);
        }
        let is_named = |name: &str| {
            let mut words = text.split(|letter: char| !letter.is_ascii_alphabetic());
            if name.is_ascii() { words.any(|word| word == name) } else { text.contains(name) }
        };
        WORDS.into_iter().find(|(_, names)| names.split(' ').any(is_named)).map(|(rules, _)| rules)
    }
}
