//! Boards and patterns as text.

use std::fmt;
use std::str::FromStr;

use super::board::KO;
use super::point::COLUMN_LETTERS;
use super::{Board, ParseError, Size};

/// The longest text that is read as a diagram, in bytes.
const MAX_TEXT: usize = 64 * 1024;

/// Which sides of a diagram have a border drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Borders {
    pub left: bool,
    pub right: bool,
    pub top: bool,
    pub bottom: bool,
}

/// A rectangle of symbols, row by row.
pub(super) struct Diagram<T> {
    pub size: Size,
    pub symbols: Vec<T>,
    pub borders: Borders,
}

impl<T> Diagram<T> {
    /// Reads a diagram whose symbols `read` knows; `known` lists them for the error message.
    pub fn parse(text: &str, known: &str, read: impl Fn(char) -> Option<T>) -> Result<Self, ParseError> {
        if text.len() > MAX_TEXT {
            return Err(ParseError::new(format!("the diagram is longer than {MAX_TEXT} bytes")));
        }
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let mut symbols = Vec::new();
        let mut borders = Borders::default();
        let mut width = None;
        let mut first = true;
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            let fault = |what: String| ParseError::new(format!("line {number} of the diagram {what}"));
            let body = line.trim_matches(is_blank);
            if body.is_empty() {
                continue;
            }
            let may_be_title = std::mem::take(&mut first) && body.starts_with("$$");
            let body: String = body.trim_start_matches('$').chars().filter(|&c| !is_blank(c)).collect();
            if body.is_empty() || is_column_header(&body) {
                continue;
            }
            if body.contains('-') && body.chars().all(|c| matches!(c, '-' | '+' | '|')) {
                *if width.is_none() { &mut borders.top } else { &mut borders.bottom } = true;
                continue;
            }
            let body = without_row_numbers(&body);
            let left = body.starts_with('|');
            let right = body.len() > 1 && body.ends_with('|');
            let row: Result<Vec<T>, char> =
                body.trim_matches('|').chars().map(|c| read(c).ok_or(c)).collect();
            let row = match row {
                Ok(row) => row,
                Err(_) if may_be_title && !left && !right && is_title(line) => continue,
                Err(symbol) => {
                    return Err(fault(format!("has the unknown symbol {symbol:?} (known: {known})")));
                }
            };
            if borders.bottom {
                return Err(fault("lies below the bottom border".into()));
            }
            match width {
                None => {
                    width = Some(row.len());
                    borders.left = left;
                    borders.right = right;
                }
                Some(width) if width != row.len() => {
                    return Err(fault(format!("has {} points, but the first row has {width}", row.len())));
                }
                Some(_) if (left, right) != (borders.left, borders.right) => {
                    return Err(fault("has other side borders than the first row".into()));
                }
                Some(_) => {}
            }
            symbols.extend(row);
        }
        let columns =
            width.filter(|&width| width > 0).ok_or_else(|| ParseError::new("the diagram has no rows"))?;
        let rows = symbols.len() / columns;
        let size = u8::try_from(columns).ok().zip(u8::try_from(rows).ok()).and_then(|(x, y)| Size::new(x, y));
        let size =
            size.ok_or_else(|| ParseError::new(format!("the diagram is {columns}x{rows}, over 25x25")))?;
        Ok(Self { size, symbols, borders })
    }
}

/// White space, and the end-of-file mark of old editors.
fn is_blank(char: char) -> bool {
    char.is_whitespace() || char == '\x1A'
}

/// `ABCDEFGHJ`, as many as the board is wide. No row of points starts with an A.
fn is_column_header(body: &str) -> bool {
    COLUMN_LETTERS.starts_with(body.to_ascii_uppercase().as_bytes())
}

/// Coordinates stand at the left of a row, or the same number at both ends. Any other digit is a numbered
/// move, which must not pass for a coordinate.
fn without_row_numbers(body: &str) -> &str {
    let points = body.trim_start_matches(|c: char| c.is_ascii_digit());
    points.strip_suffix(&body[..body.len() - points.len()]).unwrap_or(points)
}

/// Sensei's Library starts with options and a caption: `$$Wc13 A joseki`. A row of spaced points with one
/// wrong symbol is not that.
fn is_title(line: &str) -> bool {
    let rest = line.trim().trim_start_matches('$');
    let has_word =
        rest.split_whitespace().any(|word| word.chars().filter(|c| c.is_alphanumeric()).count() > 1);
    rest.starts_with(['B', 'W', 'c', 'm']) || (has_word && !rest.trim_start().starts_with(['.', ',', '*']))
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let diagram = Diagram::parse(text, "X O . K", |symbol| match symbol {
            '.' | ',' | '+' => Some(0),
            'X' => Some(1),
            'O' => Some(2),
            'K' => Some(KO),
            _ => None,
        })?;
        let Borders { left, right, top, bottom } = diagram.borders;
        if left != right || top != bottom {
            return Err(ParseError::new("the diagram's borders show part of a board, which is a pattern"));
        }
        let mut board = Self::new(diagram.size);
        diagram.size.points().zip(diagram.symbols).for_each(|(point, cell)| board.set_cell(point, cell));
        Self::unpack(board.size(), board.packed())
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.size().points().try_for_each(|point| {
            let end = if point.x() + 1 == self.size().columns() { '\n' } else { ' ' };
            write!(f, "{}{end}", ['.', 'X', 'O', 'K'][usize::from(self.cell(point))])
        })
    }
}
