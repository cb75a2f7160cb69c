//! Dates, as exact as a record gives them.

use std::fmt;
use std::str::FromStr;

use crate::go::{ParseError, text};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Eras by which years are counted in Japan and Taiwan, each with the year before its first.
const ERAS: [(&str, u32); 7] = [
    ("明治", 1867),
    ("大正", 1911),
    ("昭和", 1925),
    ("平成", 1988),
    ("令和", 2018),
    ("民国", 1911),
    ("民國", 1911),
];

/// A year, a month or a day. Reads and prints in ISO form: `1853`, `1853-07`, `1853-07-21`. Also reads `1853/7/21`.
///
/// A year or a month sorts before the days within it.
///
/// ```
/// use okonomi::go::Date;
///
/// let date: Date = "1980-07".parse()?;
/// assert_eq!((date.year(), date.month(), date.day()), (1980, Some(7), None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    year: u16,
    month: Option<u8>,
    day: Option<u8>,
}

impl Date {
    /// A date, if the Gregorian calendar has it in the years 1 to 9999. A day needs a month.
    pub const fn new(year: u16, month: Option<u8>, day: Option<u8>) -> Option<Self> {
        let leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let days = match month {
            None => 0,
            Some(2) => 28 + leap as u8,
            Some(4 | 6 | 9 | 11) => 30,
            Some(1..=12) => 31,
            Some(_) => return None,
        };
        match (year, day) {
            (0 | 10_000.., _) => None,
            (_, Some(day)) if day == 0 || day > days => None,
            _ => Some(Self { year, month, day }),
        }
    }

    /// The year.
    pub const fn year(self) -> u16 {
        self.year
    }

    /// The month, from 1, if it is known.
    pub const fn month(self) -> Option<u8> {
        self.month
    }

    /// The day of the month, from 1, if it is known.
    pub const fn day(self) -> Option<u8> {
        self.day
    }

    /// The first day that `DT` names, leaving out any part that is unclear.
    pub(crate) fn read(text: &str) -> Option<Self> {
        Self::read_iso(text).or_else(|| Self::read_words(&text::fold(text)))
    }

    fn read_iso(text: &str) -> Option<Self> {
        let part = |at: usize, digits: usize| {
            let part = text.as_bytes().get(at..at + digits)?;
            let joined = at == 0 || text.as_bytes()[at - 1] == b'-';
            (joined && part.iter().all(u8::is_ascii_digit))
                .then(|| part.iter().fold(0, |value, digit| value * 10 + u16::from(digit - b'0')))
        };
        match text.len() {
            4 => Self::new(part(0, 4)?, None, None),
            7 => Self::new(part(0, 4)?, Some(part(5, 2)? as u8), None),
            10 => Self::new(part(0, 4)?, Some(part(5, 2)? as u8), Some(part(8, 2)? as u8)),
            _ => None,
        }
    }

    /// A date that starts with its year, and so cannot be mistaken: `1980/7/21`, `1980年7月`, `19800721`.
    fn read_typed(text: &str) -> Option<Self> {
        let text = text.trim_end_matches(['.', '年', '月', '日', '년', '월', '일']);
        let fields: Vec<&str> = match text.split_at_checked(4) {
            Some((year, rest)) if rest.len() == 4 && text::digits(rest).1.is_empty() => {
                vec![year, &rest[..2], &rest[2..]]
            }
            _ => text.split(['-', '/', '.', '年', '月', '년', '월']).map(str::trim).collect(),
        };
        let is_number = |field: &&str| text::digits(field).1.is_empty();
        if fields.len() > 3 || fields[0].len() != 4 || !fields.iter().all(is_number) {
            return None;
        }
        let small = |at: usize| fields.get(at).map(|field| field.parse()).transpose().ok();
        Self::new(fields[0].parse().ok()?, small(1)?, small(2)?)
    }

    fn read_words(text: &str) -> Option<Self> {
        if ["bc", "b.c", "century", "世纪", "世紀", "세기"].iter().any(|word| text.contains(word)) {
            return None;
        }
        let parts = parts(text);
        let era = |part: &Part<'_>| {
            ERAS.iter().find(|era| part.before.trim_end().ends_with(era.0)).map(|era| era.1)
        };
        let is_year = |part: &Part<'_>| {
            matches!(part.digits, 4 | 8 | 12 | 14)
                || era(part).is_some()
                || part.digits == 3 && parts.len() == 1 && is_bare_year(text)
        };
        let at = parts.iter().position(is_year)?;
        let before = &parts[..at];
        let year = &parts[at];
        let after = &parts[at + 1..];
        if year.digits >= 8 {
            let run = year.value / 10_u64.pow(year.digits as u32 - 8);
            return Self::new((run / 10_000) as u16, Some((run / 100 % 100) as u8), Some((run % 100) as u8));
        }
        let mut number = u16::try_from(year.value + u64::from(era(year).unwrap_or(0))).ok()?;
        let (month, day) = match before.iter().position(Part::is_month_name) {
            Some(name) => {
                // In "Dec 30 - Jan 2, 1989" the year is that of the last day.
                let wraps = |part: &Part<'_>| part.is_month_name() && part.value < before[name].value;
                number = number.checked_sub(before.iter().any(wraps).into())?;
                (before[name].small(), day_by_name(before, name))
            }
            None if !before.is_empty() && matches!(year.before, "-" | "/" | "." | ". ") => {
                before_year(before, year.before)
            }
            None => after_year(after),
        };
        Self::new(number, month, day).or(Self::new(number, month, None)).or(Self::new(number, None, None))
    }
}

/// A number or the name of a month, with the text since the part before it.
struct Part<'a> {
    before: &'a str,
    value: u64,
    /// 0 for the name of a month.
    digits: usize,
}

impl Part<'_> {
    fn is_month_name(&self) -> bool {
        self.digits == 0
    }

    /// Its value, if it is short enough for a month or a day.
    fn small(&self) -> Option<u8> {
        (self.digits <= 2).then_some(self.value as u8)
    }

    /// Whether only punctuation and the words of a date come before it.
    fn follows_plainly(&self) -> bool {
        self.before.split(|char: char| !char.is_alphabetic()).all(|word| {
            ["", "st", "nd", "rd", "th", "of", "on", "the", "and", "to", "played"].contains(&word)
                || abbreviated(word, &WEEKDAYS).is_some()
        })
    }
}

/// Which of the names the word is, or is short for.
fn abbreviated(word: &str, names: &[&str]) -> Option<usize> {
    names.iter().position(|name| word.len() >= 3 && name.starts_with(word))
}

/// The parts of folded text, without times of day.
fn parts(text: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut rest = text;
    let mut last_end = 0;
    while !rest.is_empty() {
        let before = &text[last_end..text.len() - rest.len()];
        let (digits, after_digits) = text::digits(rest);
        let (letters, after_letters) = text::letters(rest);
        let part = if !digits.is_empty() {
            rest = after_digits;
            let is_time =
                digits.len() <= 2 && (rest.starts_with(':') || before.ends_with(':') && before.len() == 1);
            if is_time {
                last_end = text.len() - rest.len();
                continue;
            }
            digits.parse().ok().map(|value| Part { before, value, digits: digits.len() })
        } else if !letters.is_empty() {
            rest = after_letters;
            abbreviated(letters, &MONTHS).map(|month| Part { before, value: month as u64 + 1, digits: 0 })
        } else {
            rest = text::skip_char(rest);
            None
        };
        if let Some(part) = part {
            parts.push(part);
            last_end = text.len() - rest.len();
        }
    }
    parts
}

/// Whether the text is a number with nothing around it but ways to say "about" and "AD".
fn is_bare_year(text: &str) -> bool {
    text.split(|char: char| !char.is_alphabetic())
        .all(|word| ["", "c", "ca", "circa", "about", "ad", "ce", "s"].contains(&word))
}

/// The day that goes with the month name at `name`: `14-15 Oct`, `Oct 14/15`.
fn day_by_name(parts: &[Part<'_>], name: usize) -> Option<u8> {
    let (day, run) = if name > 0 { (&parts[0], &parts[..=name]) } else { (parts.get(1)?, &parts[1..2]) };
    day.small().filter(|_| !day.is_month_name() && run.iter().all(Part::follows_plainly))
}

/// The month and day of `7/1853` or `21.7.1853`. Without dots, the order must be plain from the numbers.
fn before_year(parts: &[Part<'_>], separator: &str) -> (Option<u8>, Option<u8>) {
    match parts {
        [month] => (month.small(), None),
        [first, second] if second.before == separator => {
            if second.value > 12 {
                (first.small(), second.small())
            } else if first.value > 12 || first.value == second.value || separator.starts_with('.') {
                (second.small(), first.small())
            } else {
                (None, None)
            }
        }
        _ => (None, None),
    }
}

/// The month and day of `1853/7/21`, `1853年7月21日` or `1853 July 21`.
fn after_year(parts: &[Part<'_>]) -> (Option<u8>, Option<u8>) {
    let joined = |at: usize, units: [&str; 2]| {
        let part = parts.get(at)?;
        let separator = part.before.trim();
        let plain = ["", "-", "/", ".", "_"].contains(&separator) || part.is_month_name() && separator == ",";
        part.small().filter(|_| (plain || units.contains(&separator)) && (at == 0 || !part.is_month_name()))
    };
    let month = joined(0, ["年", "년"]);
    match parts {
        // "1977 14 Oct"
        [_, name, ..] if name.is_month_name() && !parts[0].is_month_name() && name.follows_plainly() => {
            (name.small(), month)
        }
        _ => (month, month.and(joined(1, ["月", "월"]))),
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.year, self.month, self.day) {
            (year, Some(month), Some(day)) => format!("{year:04}-{month:02}-{day:02}"),
            (year, Some(month), None) => format!("{year:04}-{month:02}"),
            (year, None, _) => format!("{year:04}"),
        })
    }
}

impl FromStr for Date {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read_typed(&text::fold(text))
            .ok_or_else(|| ParseError::expected("a date such as 1998, 1998-07 or 1998-07-21", text))
    }
}
