//! The games in one part of a file.

use super::charset::{decode_game, misplaced_escape};
use super::encoding::{Decoded, has_ascii_second_bytes};
use super::parts::Part;
use super::reader::{Extent, Record};
use super::report::{Error, Lines, Repairs, WarningKind};
use super::tree::{Progress, Tree};
use super::{fox, outside};

/// Gives at least one game or error. Whoever knows the parts before this one has to number the games.
pub(crate) struct Games {
    decoded: Decoded,
    is_first: bool,
    next_game: Option<usize>,
    progress: Progress,
}

impl Games {
    pub fn new(part: Part) -> Self {
        let mut decoded = decode_game(part.bytes, part.known).of_part(part.is_damaged);
        if let Some(text) = fox::with_line_breaks(&decoded.text) {
            decoded.text = text;
        }
        let next_game = outside::next_game(decoded.text.as_bytes(), 0);
        let progress = Progress::new(&decoded.text, Lines::from(part.line), part.is_last);
        Self { decoded, is_first: true, next_game, progress }
    }

    fn read_game(&mut self, start: usize, is_first: bool) -> Result<Record, Error> {
        let Decoded { text, encoding, doubt, damage } = &self.decoded;
        let mut repairs = Repairs::default();
        let read = Tree::read(text, start, &mut self.progress, &mut repairs);
        let end = self.progress.at;
        self.next_game = outside::next_game(text.as_bytes(), end);
        let before = if is_first { 0..start } else { 0..0 };
        let mut has_remains = self.next_game.is_none() && outside::is_cut_off(&text[end..]);
        for outside in [before, end..self.next_game.unwrap_or(text.len())] {
            if let Some(at) = outside::stray_move(&text[outside.clone()]) {
                repairs.note(
                    outside.start + at,
                    WarningKind::Skipped,
                    "skipped moves that are outside any game",
                );
                has_remains = true;
            }
        }
        let extent = match (self.progress.is_cut_off, has_remains) {
            (true, _) => Extent::CutOff,
            (false, true) => Extent::BesideRemains,
            (false, false) => Extent::Whole,
        };
        let lines = &mut self.progress.lines;
        let (game, node_lines) = read.map_err(|fault| Error::new(lines.seek(text, fault.at), fault.cause))?;
        if let Some(doubt) = doubt
            && let Some(at) = text[start..end].find(|char: char| !char.is_ascii())
        {
            repairs.note(start + at, WarningKind::Encoding, doubt);
        }
        if let Some(damage) = damage
            && let Some(at) = text[start..end].find('\u{FFFD}')
        {
            repairs.note(start + at, WarningKind::BrokenText, damage);
        }
        if has_ascii_second_bytes(encoding)
            && let Some(at) = misplaced_escape(&text[start..end])
        {
            let cause =
                "a backslash keeps a value from ending here, so it takes in the property or move after it";
            repairs.note(start + at, WarningKind::Syntax, cause);
        }
        let warnings = repairs.into_warnings(|at| lines.seek(text, at));
        Ok(Record { game, index: 0, warnings, extent, lines: node_lines })
    }
}

impl Iterator for Games {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_first = std::mem::take(&mut self.is_first);
        match self.next_game {
            Some(start) => Some(self.read_game(start, is_first)),
            None if is_first => {
                let text = &self.decoded.text;
                Some(Err(Error::new(self.progress.lines.seek(text, 0), outside::why_no_game(text))))
            }
            None => None,
        }
    }
}
