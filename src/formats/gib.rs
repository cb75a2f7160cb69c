//! Tygem's GIB: `\HS`, lines of `\[KEY=value\]`, `\HE`, and then the moves between `\GS` and `\GE`.
//! Each remark of a commentary follows between `\RS` and `\RE`.

use std::collections::HashMap;

use super::draft::{Draft, Line, MAX_LINES, decode_lines, lines, unreadable};
use crate::go::{Color, GameNode, Move, NodeIndex, Points, Rank, Size};
use crate::sgf::{Error, Part, Record, Repairs, WarningKind};

/// The fields that are read as text. Any other may hold garbage in a sound file, which would mislead the guess of the
/// encoding.
const TEXT_FIELDS: [&str; 8] = [
    "GAMEBLACKNAME",
    "GAMEWHITENAME",
    "GAMENAME",
    "GAMEPLACE",
    "GAMEDATE",
    "GAMERESULT",
    "GAMECONDITION",
    "GAMECOMMENT",
];

/// Lists that newer files have in place of some of those fields.
const SUBSTITUTES: [(&str, &str); 3] =
    [("GAMEBLACKNAME", "BUSERINFO"), ("GAMEWHITENAME", "WUSERINFO"), ("GAMENAME", "GAMEINFOSUB")];

/// Each field's value, on its line.
type Fields<'a> = HashMap<&'a str, Line<'a>>;

pub(super) fn is_start(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"\\HS")
}

pub(super) fn read(part: &Part) -> Result<Record, Error> {
    let is_before_moves = |line: &Line<'_>| line.bytes != b"\\GS";
    let fields: Fields<'_> = lines(&part.bytes).take_while(is_before_moves).filter_map(field).collect();
    let mut moves = lines(&part.bytes).skip_while(is_before_moves);
    let start =
        moves.next().ok_or_else(|| Error::new(1, "the file holds no GIB game; its moves follow \\GS"))?;
    let (keys, mut text_lines): (Vec<&str>, Vec<Line<'_>>) = text_fields(&fields).unzip();
    let commentary = moves.clone().skip_while(|line| line.bytes != b"\\GE").skip(1);
    text_lines.extend(commentary.take(MAX_LINES + 1));
    if let Some(line) = text_lines.get(keys.len() + MAX_LINES) {
        return Err(Error::new(line.number, format!("the commentary has more than {MAX_LINES} lines")));
    }
    let mut repairs = Repairs::default();
    let texts = decode_lines(part, &text_lines, b"", &mut repairs);
    let mut texts = text_lines.iter().map(|line| line.number).zip(texts.iter().map(String::as_str));
    let header = keys.into_iter().zip(texts.by_ref().map(|(_, text)| text)).collect();
    let mut draft = read_header(&fields, &header, repairs)?;
    let mut last_line = start.number;
    for line in moves {
        last_line = line.number;
        if line.bytes == b"\\GE" {
            read_commentary(&mut draft, texts)?;
            return Ok(draft.finish());
        }
        // A number may have lost a digit.
        if line.is_whole {
            read_move(&mut draft, line)?;
        }
    }
    draft.cut_off(last_line);
    Ok(draft.finish())
}

fn field(line: Line<'_>) -> Option<(&str, Line<'_>)> {
    let (key, _) = line.ascii().strip_prefix("\\[")?.split_once('=')?;
    let value = &line.bytes["\\[".len() + key.len() + "=".len()..];
    let is_used = TEXT_FIELDS.contains(&key)
        || SUBSTITUTES.iter().any(|&(_, list)| list == key)
        || ["GAMEBLACKLEVEL", "GAMEWHITELEVEL", "GAMETAG", "GAMEINFOMAIN"].contains(&key);
    is_used.then_some((key, Line { bytes: value.strip_suffix(b"\\]").unwrap_or(value), ..line }))
}

fn text_fields<'a>(fields: &Fields<'a>) -> impl Iterator<Item = (&'static str, Line<'a>)> {
    let is_missing = |key: &str| fields.get(key).is_none_or(|value| value.bytes.is_empty());
    let lists = SUBSTITUTES.into_iter().filter(move |(key, _)| is_missing(key)).map(|(_, list)| list);
    TEXT_FIELDS.into_iter().chain(lists).filter_map(|key| Some((key, *fields.get(key)?)))
}

/// What follows a name in a list with commas, unless that is blank.
fn item<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    list.split(',').find_map(|item| item.trim().strip_prefix(name)).filter(|value| !value.is_empty())
}

fn read_header(fields: &Fields<'_>, texts: &HashMap<&str, &str>, repairs: Repairs) -> Result<Draft, Error> {
    let text = |key: &str| texts.get(key).map_or("", |text| text.trim());
    let ascii = |key: &str| fields.get(key).map_or("", |value| value.ascii());
    // The second list repeats the first under shorter names.
    let number = |long: &str, short: &str| -> Option<i16> {
        item(ascii("GAMEINFOMAIN"), long).or_else(|| item(ascii("GAMETAG"), short))?.trim().parse().ok()
    };
    let tenths = |number: i32| Points::from_hundredths(10 * number);
    let detail = |key: &str, name: &str| {
        item(text("GAMEINFOSUB"), name).filter(|_| text(key).is_empty()).unwrap_or(text(key))
    };

    let size = match item(ascii("GAMEINFOMAIN"), "LINE:").filter(|&size| size != "0") {
        None => Size::STANDARD,
        Some(size) => size
            .parse()
            .map_err(|_| unreadable(fields["GAMEINFOMAIN"].number, size, "a size from 1 to 25"))?,
    };
    let mut draft = Draft::new(size, repairs);
    for (color, side) in [(Color::Black, "BLACK"), (Color::White, "WHITE")] {
        let user = |name: &str| item(text(&format!("{color}USERINFO")), &format!("{color}{name}:"));
        let player = user("ID").or(user("NICK")).unwrap_or(text(&format!("GAME{side}NAME")));
        let level = user("LV").unwrap_or(ascii(&format!("GAME{side}LEVEL")));
        match player.strip_suffix(')').and_then(|player| player.rsplit_once('(')) {
            Some((name, rank)) if rank.parse::<Rank>().is_ok() => draft.set_player(color, name, rank),
            _ => draft.set_player(color, player, &rank_of_level(level)),
        }
    }
    draft.set("EV", detail("GAMENAME", "GNAME:"));
    draft.set("PC", detail("GAMEPLACE", "GPLC:"));
    draft.set("GC", &format!("{}\n{}", text("GAMECONDITION"), detail("GAMECOMMENT", "GCMT:")));
    match item(ascii("GAMETAG"), "C").or(item(text("GAMEINFOSUB"), "GDATE:")) {
        Some(stamp) => {
            draft.set_date(&stamp.split([':', '-']).take(3).map(str::trim).collect::<Vec<_>>().join("-"))
        }
        None => draft.set_date(text("GAMEDATE")),
    }
    if let Some(komi) = number("GONGJE:", "G") {
        // `DUM` is the points that White gives.
        draft.game.set_komi(tenths(i32::from(komi) - 10 * i32::from(number("DUM:", "D").unwrap_or(0))));
    }
    let margin = number("ZIPSU:", "Z").filter(|&margin| margin > 0).map(|margin| tenths(margin.into()));
    let margin = margin.map_or(String::new(), |margin| margin.to_string());
    match number("GRLT:", "W") {
        Some(0) => draft.set("RE", &format!("B+{margin}")),
        Some(1) => draft.set("RE", &format!("W+{margin}")),
        Some(3) => draft.set("RE", "B+R"),
        Some(4) => draft.set("RE", "W+R"),
        Some(7) => draft.set("RE", "B+T"),
        Some(8) => draft.set("RE", "W+T"),
        Some(255) => {}
        _ => draft.set_result(text("GAMERESULT")),
    }
    Ok(draft)
}

/// The field holds a number, a rank or junk.
fn rank_of_level(level: &str) -> String {
    match level.trim().parse::<u8>() {
        Ok(level @ 0..=17) => format!("{}k", 18 - level),
        Ok(level @ 18..=26) => format!("{}d", level - 17),
        Ok(level @ 27..=35) => format!("{}p", level - 26),
        _ => level.parse::<Rank>().map_or(String::new(), |rank| rank.to_string()),
    }
}

/// A remark has the number of moves played in `REFSUSUN`, its text in `REFEXPLAIN`, and perhaps in `REFGIBO` the moves
/// of a variation, from the game's first.
fn read_commentary<'a>(
    draft: &mut Draft,
    mut lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<(), Error> {
    let main_line: Vec<_> = draft.game.main_line().map(GameNode::index).collect();
    while let Some((start, text)) = lines.find(|(_, text)| !text.is_empty()) {
        if text != "\\RS" {
            draft.repairs.note(start, WarningKind::Skipped, "skipped what follows the game's end");
            break;
        }
        let mut remark = String::new();
        let is_whole = lines.by_ref().any(|(_, text)| {
            remark.extend([text, "\n"]);
            text == "\\RE"
        });
        let value = |key: &str| {
            remark.split_once(key).map(|(_, rest)| rest.split_once("\\]").map_or(rest, |(value, _)| value))
        };
        let moves: usize = value("\\[REFSUSUN=").and_then(|moves| moves.trim().parse().ok()).unwrap_or(0);
        let mut node = main_line[moves.min(main_line.len() - 1)];
        if let Some(variation) = value("\\[REFGIBO=").filter(|_| is_whole) {
            node = NodeIndex::ROOT;
            for line in variation.lines().filter(|line| line.starts_with("STO") || line.starts_with("SKI")) {
                let played = stone(line).map(|(color, x, y)| Move { color, point: draft.point(x, y) });
                node = draft.follow(start, node, played.unwrap_or(Move::pass(draft.to_play_at(node))))?;
            }
        }
        draft.comment(node, value("\\[REFEXPLAIN=").unwrap_or_default());
        if !is_whole {
            draft.cut_off(start);
        }
    }
    Ok(())
}

/// The colour, the column and the row in `STO 0 number colour column row`.
fn stone(text: &str) -> Option<(Color, i32, i32)> {
    let words: Vec<&str> = text.split_whitespace().take(6).collect();
    let ["STO", _, _, color @ ("1" | "2"), x, y] = words[..] else { return None };
    Some((Color::white_if(color == "2"), x.parse().ok()?, y.parse().ok()?))
}

fn read_move(draft: &mut Draft, line: Line<'_>) -> Result<(), Error> {
    let text = line.ascii();
    let words: Vec<&str> = text.split_whitespace().take(4).collect();
    let not_a = |expected: &str| unreadable(line.number, text, expected);
    match words[..] {
        ["STO", ..] => {
            let (color, x, y) = stone(text).ok_or_else(|| not_a("a move"))?;
            draft.play_stone(line.number, color, draft.point(x, y), format_args!("{x} {y}"))
        }
        // It marks a dead stone.
        ["REM", ..] => Ok(()),
        ["SKI", ..] => draft.play(line.number, Move::pass(draft.to_play())),
        ["INI", _, _, stones, ..] => {
            draft.place_handicap(line.number, stones.parse().map_err(|_| not_a("a handicap"))?)
        }
        // Two lines of counts come first.
        _ if line.bytes.first().is_none_or(u8::is_ascii_digit) => Ok(()),
        _ => {
            draft.skip(line.number, text);
            Ok(())
        }
    }
}
