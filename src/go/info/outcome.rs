//! Results of games, and the amounts of points that margins and komi are counted in.

use std::fmt;
use std::str::FromStr;

use crate::go::{Color, ParseError, text};

/// Who won. Reads and prints as `B`, `W` or `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Winner {
    /// Black won.
    Black,
    /// White won.
    White,
    /// The game was drawn.
    Draw,
}

impl From<Color> for Winner {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Self::Black,
            Color::White => Self::White,
        }
    }
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "B",
            Self::White => "W",
            Self::Draw => "draw",
        })
    }
}

impl FromStr for Winner {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.eq_ignore_ascii_case("draw") || text.eq_ignore_ascii_case("jigo") {
            return Ok(Self::Draw);
        }
        text.parse::<Color>().map(Self::from).map_err(|_| ParseError::expected("B, W or draw", text))
    }
}

/// How a game ended. Reads and prints as `score`, `resign`, `time` or `forfeit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// By counting.
    Score = 1,
    /// The loser resigned.
    Resignation,
    /// The loser ran out of time.
    Time,
    /// The loser broke a rule or did not play.
    Forfeit,
}

impl Reason {
    const NAMES: [(Self, &str); 5] = [
        (Self::Score, "score"),
        (Self::Resignation, "resign"),
        (Self::Time, "time"),
        (Self::Forfeit, "forfeit"),
        (Self::Resignation, "resignation"),
    ];
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize - 1].1)
    }
}

impl FromStr for Reason {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let named = Self::NAMES.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        named
            .map(|(reason, _)| reason)
            .ok_or_else(|| ParseError::expected("score, resign, time or forfeit", text))
    }
}

/// The result of a game. Prints as in SGF: `B+3.5`, `W+R`, `Draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// Who won.
    pub winner: Winner,
    /// By how much, if the game was counted and won.
    pub margin: Option<Points>,
    /// How, if the record says.
    pub reason: Option<Reason>,
}

/// What a word in a result means.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    Player(Color),
    Wins,
    Loses,
    Drawn,
    /// What happened to the loser.
    Because(Reason),
    /// A verb that says both that its subject lost, and how.
    LosesBy(Reason),
    Amount(Points),
    Filler,
    Unknown,
}

/// Where one word starts another, the longer comes first.
const VOCABULARY: [(Word, &str); 11] = [
    (Word::Player(Color::Black), "b black 黑 黒 흑"),
    (Word::Player(Color::White), "w white 白 백"),
    (Word::Drawn, "draw drawn jigo tie tied 和棋 和局 平局 持碁 ジゴ 引き分け 引分 무승부 빅"),
    (Word::Because(Reason::Resignation), "r res resign resignation 中盘 中盤 中押し 中押 불계"),
    (Word::LosesBy(Reason::Resignation), "resigns resigned 投了 认输 認輸"),
    (Word::LosesBy(Reason::Forfeit), "forfeits forfeited"),
    (Word::Because(Reason::Time), "t time timeout 超时 超時 时间 時間切れ 時間 시간"),
    (
        Word::Because(Reason::Forfeit),
        "f forfeit default bye 不戦 不战 不戰 弃权 棄権 棄權 犯规 反則 기권 부전 반칙",
    ),
    (Word::Wins, "+ win wins won winner beats 胜 勝ち 勝 赢 贏 승"),
    (Word::Loses, "lose loses lost 负 負け 負 败 敗 输 패"),
    (
        Word::Filler,
        "by on a the game is in after points point pts moku 方 棋 番 共 の で 不计点 不計點 计点 計點 数子 數子",
    ),
];

/// The meaning of the word that folded text starts with, and the rest.
fn next_word(text: &str) -> (Word, &str) {
    if let Some((amount, rest)) = Points::leading(text) {
        let moves = ["手", "수", "moves"].iter().find_map(|unit| rest.trim_start().strip_prefix(unit));
        return moves.map_or((Word::Amount(amount), rest), |rest| (Word::Filler, rest));
    }
    let (letters, after) = text::letters(text);
    for (word, spellings) in VOCABULARY {
        let is_next = |spelling: &&str| {
            if letters.is_empty() { text.starts_with(spelling) } else { *spelling == letters }
        };
        if let Some(spelling) = spellings.split(' ').find(is_next) {
            return (word, &text[spelling.len()..]);
        }
    }
    match letters {
        "" if matches!(text.as_bytes(), [b'-', b'0'..=b'9', ..]) => (Word::Unknown, &text[1..]),
        "" if !text.starts_with(char::is_alphanumeric) => (Word::Filler, text::skip_char(text)),
        "" => (Word::Unknown, text::skip_char(text)),
        _ => (Word::Unknown, after),
    }
}

impl Outcome {
    const DRAW: Self = Self { winner: Winner::Draw, margin: None, reason: None };

    /// How the game ended, if the record says. A draw was counted.
    pub fn ended(self) -> Option<Reason> {
        self.reason.or((self.winner == Winner::Draw).then_some(Reason::Score))
    }

    /// Reads `RE`. A void, unfinished or unclear result is none.
    pub(crate) fn read(text: &str) -> Option<Self> {
        Self::read_standard(text).or_else(|| {
            let text = text::fold(text);
            match next_word(&text) {
                (Word::Player(color), "") => Some(Self { winner: color.into(), margin: None, reason: None }),
                _ => Self::read_words(&text),
            }
        })
    }

    pub(super) fn read_standard(text: &str) -> Option<Self> {
        let (winner, how) = match text.split_at_checked(2) {
            Some(("B+", how)) => (Winner::Black, how),
            Some(("W+", how)) => (Winner::White, how),
            _ => return matches!(text, "0" | "=" | "和").then_some(Self::DRAW),
        };
        if how == "R" {
            return Some(Self { winner, margin: None, reason: Some(Reason::Resignation) });
        }
        let margin = how.parse().ok().filter(|margin: &Points| margin.hundredths() >= 0)?;
        Some(Self { winner, margin: Some(margin), reason: Some(Reason::Score) })
    }

    /// Reads up to the first word that it does not know, since that may be a name or change the sense.
    fn read_words(mut text: &str) -> Option<Self> {
        let mut player = None;
        let mut wins = None;
        let mut margin = None;
        let mut reason = None;
        let mut drawn = false;
        let mut understood = true;
        while !text.is_empty() && understood {
            let word;
            (word, text) = next_word(text);
            match word {
                // In "White time, Black wins" the verb belongs to the second player.
                Word::Player(color) if wins.is_none() && (player.is_none() || reason.is_some()) => {
                    player = Some(color)
                }
                Word::Player(_) if wins.is_none() => return None,
                Word::Player(color) => player = player.or(Some(color)),
                Word::Wins | Word::Loses => wins = wins.or(Some(word == Word::Wins)),
                Word::Because(cause) => reason = reason.or(Some(cause)),
                Word::LosesBy(cause) => {
                    wins = wins.or(Some(false));
                    reason = reason.or(Some(cause));
                }
                Word::Amount(amount) => margin = margin.or(Some(amount)),
                Word::Drawn => drawn = true,
                Word::Filler => {}
                Word::Unknown => understood = false,
            }
        }
        // Some matches gave a drawn game to one side: "W+Jigo".
        if drawn && wins.is_none() {
            return player.is_none().then_some(Self::DRAW);
        }
        let wins = match (wins, margin, reason) {
            (Some(wins), ..) => wins,
            (None, Some(_), None) if understood => true,
            _ => return None,
        };
        let winner = if wins { player? } else { player?.opponent() };
        let margin = margin.filter(|_| reason.is_none());
        Some(Self { winner: winner.into(), margin, reason: reason.or(margin.map(|_| Reason::Score)) })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.winner, self.margin, self.reason) {
            (Winner::Draw, ..) => "Draw".to_owned(),
            (winner, Some(margin), _) => format!("{winner}+{margin}"),
            (winner, None, Some(Reason::Resignation)) => format!("{winner}+R"),
            (winner, None, Some(Reason::Time)) => format!("{winner}+T"),
            (winner, None, Some(Reason::Forfeit)) => format!("{winner}+F"),
            (winner, None, Some(Reason::Score) | None) => format!("{winner}+"),
        })
    }
}

/// An amount of points, to the nearest hundredth: a komi or a margin. Reads and prints as `6.5`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i32);

impl Points {
    /// So many hundredths of a point: 650 is 6.5.
    pub const fn from_hundredths(hundredths: i32) -> Self {
        Self(hundredths)
    }

    /// The amount in hundredths of a point.
    pub const fn hundredths(self) -> i32 {
        self.0
    }

    /// The amount as a float.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// Reads a komi as people write it: `6.5`, `6,5`, `5 1/2`, `6目半`, `3又3/4子`.
    pub(super) fn read(text: &str) -> Option<Self> {
        text.parse().ok().or_else(|| {
            let text = text::fold(text);
            let text = text.trim_start_matches(['黑', '贴', '貼', 'コ', 'ミ', '덤', ' ']);
            let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
            let (points, rest) = Self::leading(text)?;
            ["", "point", "points", "pts", "moku"].contains(&rest.trim()).then_some(Self(sign * points.0))
        })
    }

    /// The amount that folded text starts with, and the rest. A stone, as Chinese rules count, is two points.
    fn leading(text: &str) -> Option<(Self, &str)> {
        let (mut amount, mut rest) = half(text).or_else(|| fraction(text)).or_else(|| decimal(text))?;
        let mut scale = 1;
        // The unit and a fraction follow in either order: `2目半`, `2又1/2目`.
        for _ in 0..2 {
            let next = rest.trim_start_matches([' ', '又']);
            if let Some((part, after)) = half(next).or_else(|| fraction(next)) {
                amount += part;
                rest = after;
            } else if let Some(after) = next.strip_prefix(['目', '点', '點', '집']) {
                rest = after;
            } else if let Some(after) = ["子", "zi"].iter().find_map(|unit| next.strip_prefix(unit)) {
                scale = 2;
                rest = after;
            }
        }
        Some((Self((amount * scale).try_into().ok()?), rest))
    }
}

fn half(text: &str) -> Option<(i64, &str)> {
    let halves = ["半", "반", "½", "half", "and a half"];
    halves.iter().find_map(|half| text.strip_prefix(half)).map(|rest| (50, rest))
}

/// A half or some quarters, in hundredths.
fn fraction(text: &str) -> Option<(i64, &str)> {
    let fractions =
        [("1/2", 50), ("1/4", 25), ("3/4", 75), ("4分之1", 25), ("4分之3", 75), ("¼", 25), ("¾", 75)];
    fractions.iter().find_map(|&(name, value)| Some((value, text.strip_prefix(name)?)))
}

/// An unsigned decimal number in hundredths, rounded.
fn decimal(text: &str) -> Option<(i64, &str)> {
    let (whole, rest) = text::digits(text);
    let (part, rest) = rest.strip_prefix(['.', ',']).map_or(("", rest), text::digits);
    if whole.is_empty() && part.is_empty() || whole.len() > 9 {
        return None;
    }
    let digits = whole.bytes().chain(part.bytes().chain([b'0'; 3]).take(3));
    let thousandths = digits.fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
    Some(((thousandths + 5) / 10, rest))
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_f64().to_string())
    }
}

impl FromStr for Points {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let trimmed = text.trim();
        let sign = if trimmed.starts_with('-') { -1 } else { 1 };
        decimal(trimmed.strip_prefix(['-', '+']).unwrap_or(trimmed))
            .filter(|(_, rest)| rest.is_empty())
            .and_then(|(amount, _)| (sign * amount).try_into().ok())
            .map(Self)
            .ok_or_else(|| ParseError::expected("a number of points such as 6.5", text))
    }
}
