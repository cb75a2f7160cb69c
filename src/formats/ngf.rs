//! WBaduk's NGF: header lines that are known by their order, and then a line for each move.

use super::draft::{Draft, Line, decode_lines, lines, unreadable};
use crate::go::{Color, Move, Points, Rank, Size};
use crate::sgf::{Error, Part, Record, Repairs, WarningKind};

/// Which line of the header, from 0, has each fact.
struct Layout {
    /// Starts each line of the header.
    prefix: &'static [u8],
    size: usize,
    white: usize,
    black: usize,
    place: Option<usize>,
    handicap: Option<usize>,
    komi: usize,
    date: usize,
    /// Without it, the result is in a comment after the moves.
    result: Option<usize>,
    /// The number of moves, which ends the header.
    count: usize,
}

const USUAL: Layout = Layout {
    prefix: b"",
    size: 1,
    white: 2,
    black: 3,
    place: Some(4),
    handicap: Some(5),
    komi: 7,
    date: 8,
    result: Some(10),
    count: 11,
};

const OLDER: Layout = Layout {
    prefix: b"GI",
    size: 6,
    white: 1,
    black: 2,
    place: None,
    handicap: None,
    komi: 9,
    date: 5,
    result: None,
    count: 10,
};

/// The format has no signature, so it is known by its first move.
pub(super) fn is_start(head: &[u8]) -> bool {
    lines(head).filter(|line| !line.bytes.is_empty()).take(32).any(|line| written_move(line).is_some())
}

pub(super) fn read(part: &Part) -> Result<Record, Error> {
    let written = lines(&part.bytes).filter(|line| !line.bytes.is_empty());
    let is_older = written.take(OLDER.count).all(|line| line.bytes.starts_with(OLDER.prefix));
    let layout = if is_older { OLDER } else { USUAL };
    let mut header = header_lines(&part.bytes, &layout);
    let mut last_line = header.last().map_or(0, |line| line.number);
    let rest = lines(&part.bytes).skip(last_line);
    if header.len() <= layout.count {
        return Err(Error::new(header.len().max(1), "the file holds no NGF game; it ends within the header"));
    }
    let count: usize = number(header[layout.count], "a number of moves")?;
    header.extend(rest.clone().filter(|line| line.bytes.starts_with(b"ID")).last());

    let mut draft = read_header(part, &layout, &header)?;
    for line in rest {
        last_line = line.number;
        match written_move(line) {
            Some(_) if line.bytes.starts_with(b"PMAB") && (2..26 * 26).contains(&draft.game.node_count()) => {
                return Err(Error::new(line.number, "the file has a second game, which NGF does not allow"));
            }
            Some((color, [b'A', b'A'])) => draft.play(line.number, Move::pass(color))?,
            Some((color, letters)) => {
                let [x, y] = letters.map(|letter| i32::from(letter) - i32::from(b'B'));
                draft.play_stone(line.number, color, draft.point(x, y), letters.escape_ascii())?;
            }
            None if line.bytes.is_empty() || !line.is_whole || is_older && !line.bytes.starts_with(b"PM") => {
            }
            None if line.bytes.starts_with(b"PM") => {
                return Err(unreadable(line.number, line.ascii(), "a move"));
            }
            None => draft.skip(line.number, line.ascii()),
        }
    }
    // The count may leave passes out, so more moves than that are no fault.
    if draft.game.node_count() <= count {
        draft.cut_off(last_line);
    }
    Ok(draft.finish())
}

/// A blank line may be a fact that is not known, or may have been added by an editor. The numbers tell which.
fn header_lines<'a>(bytes: &'a [u8], layout: &Layout) -> Vec<Line<'a>> {
    let header = |lines: &mut dyn Iterator<Item = Line<'a>>| -> Vec<Line<'a>> {
        let bare = |line: Line<'a>| Line {
            bytes: line.bytes.strip_prefix(layout.prefix).unwrap_or(line.bytes),
            ..line
        };
        lines.take(layout.count + 1).map(bare).collect()
    };
    let is_blank = |line: &Line<'_>| line.bytes.is_empty();
    let has_numbers = |header: &Vec<Line<'_>>| {
        let mut places = [layout.size, layout.komi, layout.count].into_iter().chain(layout.handicap);
        places.all(|at| header.get(at).is_some_and(|line| line.ascii().parse::<Points>().is_ok()))
    };
    let as_it_is = header(&mut lines(bytes));
    let mended = [
        header(&mut lines(bytes).skip_while(is_blank)),
        header(&mut lines(bytes).filter(|line| !is_blank(line))),
    ];
    if has_numbers(&as_it_is) { as_it_is } else { mended.into_iter().find(has_numbers).unwrap_or(as_it_is) }
}

fn read_header(part: &Part, layout: &Layout, header: &[Line<'_>]) -> Result<Draft, Error> {
    let size: Size = number(header[layout.size], "a board size from 1 to 25")?;
    let mut repairs = Repairs::default();
    let texts = decode_lines(part, header, b"", &mut repairs);
    let text = |at: usize| texts.get(at).map_or("", |text| text.trim());
    let mut draft = Draft::new(size, repairs);
    draft.set("EV", text(0));
    draft.set("PC", layout.place.map_or("", text));
    draft.set_date(text(layout.date));
    for (color, player) in [(Color::Black, text(layout.black)), (Color::White, text(layout.white))] {
        match player.rsplit_once(char::is_whitespace) {
            Some((name, rank)) if rank.parse::<Rank>().is_ok() => draft.set_player(color, name, rank),
            _ => draft.set_player(color, player, ""),
        }
    }
    match layout.result {
        Some(at) => draft.set_result(text(at)),
        None => {
            // The comment is `IDB[211] text[EndTxt]`.
            let comment = text(layout.count + 1).split_once(']').map_or("", |(_, comment)| comment);
            draft.set_result(comment.trim_end_matches("[EndTxt]"));
            let cause = "this older layout does not say who played Black; took White to be named first";
            draft.repairs.note(header[layout.white].number, WarningKind::Players, cause);
        }
    }
    let mut stones = 0;
    if let Some(at) = layout.handicap {
        stones = number(header[at], "a handicap")?;
        draft.place_handicap(header[at].number, stones)?;
    }
    if let Ok(komi) = text(layout.komi).parse::<Points>() {
        // The half point of an even game is not written.
        let half = if stones == 0 && komi.hundredths() % 100 == 0 { 50 } else { 0 };
        draft.game.set_komi(Points::from_hundredths(komi.hundredths().saturating_add(half)));
    }
    Ok(draft)
}

fn number<T: std::str::FromStr>(line: Line<'_>, expected: &str) -> Result<T, Error> {
    line.ascii()
        .parse()
        .map_err(|_| unreadable(line.number, line.ascii(), &format!("{expected}, as NGF has here")))
}

/// The colour and the two letters of a move. `PMABBREER` is move `AB`, by `B`, at `RE`, which it repeats backwards.
fn written_move(line: Line<'_>) -> Option<(Color, [u8; 2])> {
    match *line.bytes {
        [b'P', b'M', _, _, color @ (b'B' | b'W'), x @ b'A'..=b'Z', y @ b'A'..=b'Z', ..] => {
            Some((Color::white_if(color == b'W'), [x, y]))
        }
        _ => None,
    }
}
