//! Builds the tree of one game from its tokens.

use super::boundary::is_root;
use super::lexer::{Ending, Lexer, Token, is_space, name_length, plain_name, run};
use super::node::{Contents, Role};
use super::report::{Fault, Lines, Repairs, Shown, WarningKind};
use crate::go::{Color, Game, Move, NodeIndex, Point, Size};

/// The most brackets that can be open at once: one for each node of the largest game.
const MAX_DEPTH: usize = Game::MAX_NODES;
/// The most values in a game, moves aside. Each costs far more memory than its two brackets.
const MAX_VALUES: usize = 4_000_000;
/// A game can set this many points, and [`SETUP_PER_BYTE`] more for each byte: `AB[aa:yy]` sets 625.
const SETUP_ALLOWANCE: usize = 1_000_000;
const SETUP_PER_BYTE: usize = 8;

/// What carries over from one game of a text to the next.
pub(super) struct Progress {
    /// Where the last game ended.
    pub at: usize,
    pub lines: Lines,
    last_bracket: usize,
    /// Whether the text ends its file.
    is_last: bool,
    setup_points: usize,
}

impl Progress {
    /// For a text that starts on this line.
    pub fn new(text: &str, line: usize, is_last: bool) -> Self {
        let last_bracket = text.rfind(']').unwrap_or(0);
        Self { at: 0, lines: Lines { offset: 0, line }, last_bracket, is_last, setup_points: 0 }
    }
}

/// A game being read.
pub(super) struct Tree<'a, 'r> {
    lexer: Lexer<'a>,
    progress: &'r mut Progress,
    repairs: &'r mut Repairs,
    game: Game,
    lines: Vec<(NodeIndex, usize)>,
    /// The node that the next one follows; none before the root.
    current: Option<NodeIndex>,
    /// Whether properties still go to `current`: no bracket has come since it started, so it is the last
    /// node added.
    in_node: bool,
    /// For each open bracket, the node that it branches from.
    branches: Vec<Option<NodeIndex>>,
    depth: usize,
    contents: Contents<'a>,
    values: usize,
}

impl<'a, 'r> Tree<'a, 'r> {
    /// Reads the game at `start`, and the lines of its nodes. Good or bad, `progress` ends up after it.
    pub fn read(
        text: &'a str,
        start: usize,
        progress: &'r mut Progress,
        repairs: &'r mut Repairs,
    ) -> Result<(Game, Vec<(NodeIndex, usize)>), Fault> {
        let mut tree = Self {
            lexer: Lexer::new(text, start, progress.last_bracket),
            progress,
            repairs,
            game: Game::new(Size::STANDARD),
            lines: Vec::with_capacity(40),
            current: None,
            in_node: false,
            branches: Vec::new(),
            depth: 1,
            contents: Contents::default(),
            values: 0,
        };
        // A move takes six bytes, and few games have more than 400.
        tree.game.reserve((tree.lexer.rest().len() / 6).min(400));
        match tree.lexer.rest().first() {
            Some(b'(') => tree.lexer.at += 1,
            _ => tree.repairs.note(start, WarningKind::Syntax, "the game has no opening bracket"),
        }
        let built = tree.build();
        if built.is_err() {
            tree.skip_rest();
        }
        tree.progress.at = tree.lexer.at;
        built?;
        tree.contents.finish_game(&tree.game, start, tree.repairs);
        tree.game.release_spare_room();
        Ok((tree.game, tree.lines))
    }

    fn build(&mut self) -> Result<(), Fault> {
        while self.depth > 0 {
            match self.lexer.next() {
                (at, Token::Node) => self.node(at)?,
                (at, Token::Name(name)) => self.property(at, name)?,
                (at, Token::Open) => self.open(at)?,
                (at, Token::Close) => self.close(at)?,
                (at, Token::Value(value, _)) => {
                    let shown = Shown(value);
                    let cause = format_args!("skipped [{shown}], which belongs to no property");
                    self.repairs.note(at, WarningKind::Skipped, cause);
                }
                (at, Token::Stray(text)) => {
                    let shown = Shown(text);
                    let cause = format_args!("skipped the stray text \"{shown}\"");
                    self.repairs.note(at, WarningKind::Skipped, cause);
                }
                (_, Token::End) => {
                    let cause = if self.progress.is_last {
                        "the file is cut off before the game's end"
                    } else {
                        "the game is cut off by the start of the next"
                    };
                    self.repairs.note(self.lexer.text.trim_end().len(), WarningKind::CutOff, cause);
                    self.depth = 0;
                }
            }
        }
        self.finish_node()
    }

    fn open(&mut self, at: usize) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Fault::new(at, format_args!("brackets are nested more than {MAX_DEPTH} deep")));
        }
        self.branches.push(self.current);
        self.in_node = false;
        self.finish_node()
    }

    fn close(&mut self, at: usize) -> Result<(), Fault> {
        self.in_node = false;
        if self.depth == 1
            && let Some(gap) = early_close(self.lexer.rest())
        {
            self.lexer.at += gap;
            let cause = "skipped a closing bracket that has more nodes after it";
            self.repairs.note(at, WarningKind::Syntax, cause);
            return self.finish_node();
        }
        self.depth -= 1;
        self.finish_node()?;
        self.contents.is_past_main_line = true;
        // A bracket that opened before the root has no node to go back to but the root.
        if let Some(branch) = self.branches.pop() {
            self.current = branch.or(self.current.map(|_| NodeIndex::ROOT));
        }
        Ok(())
    }

    /// Passes over the rest of a game that cannot be read.
    fn skip_rest(&mut self) {
        while self.depth > 0 {
            match self.lexer.next() {
                (_, Token::Open) => self.depth += 1,
                (_, Token::Close) => self.depth -= 1,
                (_, Token::End) => self.depth = 0,
                _ => {}
            }
        }
    }

    #[inline]
    fn node(&mut self, at: usize) -> Result<(), Fault> {
        // Half a handicap is no position of the game, so those stones join the root.
        if self.in_node && is_handicap_stone(self.lexer.rest()) && self.contents.is_bare_root_from_fox() {
            return Ok(());
        }
        self.finish_node()?;
        if self.in_node && self.plain_moves(at) {
            return Ok(());
        }
        // The start of a node at the end of a cut-off file is not a node, unless it has part of a comment.
        let rest = self.lexer.rest();
        if self.current.is_some() && self.lexer.is_past_values() && is_cut_property(rest) {
            self.lexer.at += rest.len();
            return Ok(());
        }
        self.start_node(at)
    }

    /// Reads a run of nodes like `;B[pd]`, which is nearly all of a game. Says whether there was one.
    #[inline(never)] // Its loop needs every register.
    fn plain_moves(&mut self, start: usize) -> bool {
        let first = self.game.node_count();
        let size = self.game.size();
        let mut line = self.progress.lines.seek(self.lexer.text, start);
        let mut rest = &self.lexer.text.as_bytes()[start..];
        let mut node = first as u32;
        let mut is_noted = false;
        let last = self.game.extend_line(|| {
            let (breaks, from) = match rest {
                [b'\n', from @ ..] | [b'\r', b'\n', from @ ..] => (true, from),
                _ => (false, rest),
            };
            let [b';', color @ (b'B' | b'W'), b'[', x, y, b']', after @ ..] = from else { return None };
            let point = Point::at(x.wrapping_sub(b'a'), y.wrapping_sub(b'a'));
            if !size.contains(point) || after.first() == Some(&b'[') {
                return None;
            }
            if breaks || !is_noted {
                line += usize::from(breaks);
                self.lines.push((NodeIndex(node), line));
            }
            rest = after;
            node += 1;
            is_noted = true;
            Some(Move::new(Color::white_if(*color == b'W'), point))
        });
        if self.game.node_count() == first {
            return false;
        }
        self.lexer.at = self.lexer.text.len() - rest.len();
        self.progress.lines = Lines { offset: self.lexer.at, line };
        self.current = Some(last);
        self.contents.after_plain_move();
        true
    }

    fn start_node(&mut self, at: usize) -> Result<(), Fault> {
        let node = match self.current {
            Some(parent) => self.game.add_node(parent).map_err(|error| Fault::new(at, error))?,
            None => NodeIndex::ROOT,
        };
        let follows_variation = || self.lexer.text[..at].trim_end().ends_with(')');
        if !self.in_node && self.current.is_some() && follows_variation() {
            let cause = "a node follows a closing bracket; it continues from before the bracket";
            self.repairs.note(at, WarningKind::Syntax, cause);
        }
        self.lines.push((node, self.progress.lines.seek(self.lexer.text, at)));
        self.current = Some(node);
        self.in_node = true;
        self.contents.has_move = false;
        Ok(())
    }

    #[inline]
    fn finish_node(&mut self) -> Result<(), Fault> {
        let Some(node) = self.current.filter(|_| !self.contents.is_empty()) else { return Ok(()) };
        self.progress.setup_points += self.contents.finish_node(&mut self.game, node, self.repairs)?;
        let allowed = SETUP_ALLOWANCE + SETUP_PER_BYTE.saturating_mul(self.lexer.at).min(usize::MAX / 2);
        if self.progress.setup_points > allowed {
            self.progress.setup_points = allowed;
            let cause = "the point lists set too many stones for a game of this size";
            return Err(Fault::new(self.lexer.at, cause));
        }
        Ok(())
    }

    fn property(&mut self, at: usize, written: &'a str) -> Result<(), Fault> {
        if !self.in_node {
            self.repairs.note(at, WarningKind::Syntax, "a node does not start with \";\"");
            self.start_node(at)?;
        }
        let name = plain_name(written);
        if !written.bytes().any(|byte| byte.is_ascii_uppercase()) {
            let cause = format_args!("read the property name {} as {}", Shown(written), Shown(&name));
            self.repairs.note(at, WarningKind::Syntax, cause);
        }
        let role = self.contents.start_property(&name);
        if role == Role::Unusable {
            let shown = Shown(written);
            let cause = format_args!("skipped {shown}, which is not a property name");
            self.repairs.note(at, WarningKind::Skipped, cause);
        }
        while let Some((at, value, ending)) = self.lexer.next_value() {
            match ending {
                Ending::Plain => {}
                Ending::Later => self.repairs.note(
                    at,
                    WarningKind::Syntax,
                    format_args!("took a \"]\" in {} as text", Shown(&name)),
                ),
                // Half a comment is worth having. Half a number or a name would be a wrong one.
                Ending::CutOff if name == "C" => {}
                Ending::CutOff => break,
            }
            self.value(at, role, value)?;
        }
        self.contents.end_property();
        Ok(())
    }

    fn value(&mut self, at: usize, role: Role, value: &'a str) -> Result<(), Fault> {
        if let Role::Move(color) = role {
            if self.contents.repeats_move(color, value, &self.game, self.current) {
                self.repairs.note(at, WarningKind::Syntax, "a node has the same move twice");
                return Ok(());
            }
            if self.contents.has_move {
                let cause = "a node has a second move, which was given a node of its own";
                self.repairs.note(at, WarningKind::Syntax, cause);
                self.finish_node()?;
                self.start_node(at)?;
            }
        } else {
            self.values += 1;
            if self.values > MAX_VALUES {
                let cause = format_args!("the game has more than {MAX_VALUES} property values");
                return Err(Fault::new(at, cause));
            }
        }
        self.contents.add_value(at, role, value)
    }
}

/// Given the text after the bracket that seems to close a game: the distance to the game's next node, if it goes on.
fn early_close(rest: &[u8]) -> Option<usize> {
    let gap = run(rest, |byte| byte == b')' || is_space(byte));
    let next = &rest[gap..];
    let is_node =
        matches!(next, [b';', name @ ..] if name_length(name).is_some() && name[0].is_ascii_uppercase());
    (is_node && !is_root(next)).then_some(gap)
}

/// Whether the bytes, after which no value ends, are nothing or the start of a property other than a comment.
fn is_cut_property(bytes: &[u8]) -> bool {
    let bytes = bytes.trim_ascii_start();
    let (name, rest) = bytes.split_at(run(bytes, |byte| byte.is_ascii_alphabetic()));
    rest.trim_ascii_start().is_empty() || rest[0] == b'[' && name != b"C"
}

/// Whether the bytes after a `;` are a node with one black stone and nothing else, as Fox writes a handicap.
fn is_handicap_stone(node: &[u8]) -> bool {
    let [b'A', b'B', b'[', _, _, b']', rest @ ..] = node else { return false };
    rest.get(run(rest, is_space)).is_none_or(|byte| b";()".contains(byte))
}
