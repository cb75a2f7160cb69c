//! Finding where one game of a collection ends and the next starts, in bytes whose encoding is not yet known, and what
//! the text outside games is.
//!
//! Counting brackets is exact for well-formed SGF in UTF-8. Other text can mislead the count: a character of
//! Shift_JIS may end with the byte of `]` or `\`, and a comment may have lost a backslash. After such text the next
//! game must also look like one. A boundary that is missed does little harm, since the reader of the decoded text
//! finds it too.

use super::lexer::{
    ends_in_text, follows_value, is_space, is_structure, name_length, plain_moves, plain_name, run,
};

/// How far past a byte the search may look.
const LOOKAHEAD: usize = 1024;
/// Room for `(;`, with white space.
const EMPTY_GAME: usize = 16;
/// How long the search waits for a doubt to be settled.
const PATIENCE: usize = 32 << 20;

/// A search for the end of one game. Offsets count from the game's start.
#[derive(Debug, Default)]
pub(super) struct Boundary {
    /// How far it has come.
    pub at: usize,
    /// Whether the bytes so far have the start of a game, and are not just the text before one.
    has_game: bool,
    /// How far they have been searched for that.
    searched: usize,
    depth: usize,
    in_value: bool,
    /// Whether a bracket or a backslash in that value may be part of a character. Then only what follows a `]` can
    /// tell whether it ends the value.
    is_foreign: bool,
    /// Whether the count of brackets may be wrong.
    is_in_doubt: bool,
    /// The first variation that starts as a game does. Some editors write those, so it is the next game only if
    /// the brackets turn out not to close.
    inner_root: Option<usize>,
    /// Whether that has happened in this file. From there on, whatever starts as a game does is one.
    is_unbalanced: bool,
}

impl Boundary {
    /// Searches on, and gives the offset of the next game if it is there. The search then starts anew from it.
    ///
    /// `bytes` has what the last call had, and more. `is_all` says that nothing follows.
    pub fn find(&mut self, bytes: &[u8], is_all: bool) -> Option<usize> {
        let end = if is_all { bytes.len() } else { bytes.len().saturating_sub(LOOKAHEAD) };
        let mut found = self.search(bytes, end);
        if found.is_none() && self.inner_root.is_some() && (is_all || self.at > PATIENCE) {
            self.is_unbalanced = true;
            found = self.inner_root;
        }
        if found.is_some() {
            *self = Self { is_unbalanced: self.is_unbalanced, ..Self::default() };
        }
        found
    }

    /// Lets go of the bytes that have been searched, which are too many to keep, and says if they held a game.
    pub fn forget(&mut self, bytes: &[u8]) -> bool {
        self.look_for_game(&bytes[..self.at]);
        self.at = 0;
        self.has_game
    }

    fn search(&mut self, bytes: &[u8], end: usize) -> Option<usize> {
        while self.at < end {
            if self.in_value {
                self.pass_value(bytes, end);
                continue;
            }
            let at = self.at;
            self.at += 1;
            match bytes[at] {
                b'(' if self.open(bytes, at) => return Some(at),
                b'(' => {}
                byte if is_space(byte) => {}
                _ if self.depth == 0 => {
                    self.is_in_doubt = true;
                    self.at = memchr::memchr(b'(', &bytes[at..end]).map_or(end, |gap| at + gap);
                }
                b')' => {
                    self.depth -= 1;
                    self.inner_root = self.inner_root.filter(|_| self.depth > 0);
                }
                b';' => self.at += plain_moves(&bytes[self.at..end]),
                b'[' => self.in_value = true,
                byte => self.is_in_doubt |= !byte.is_ascii_alphabetic(),
            }
        }
        None
    }

    /// Takes the `(` at `at`, and says whether it starts the next game.
    fn open(&mut self, bytes: &[u8], at: usize) -> bool {
        let ahead = &bytes[at..bytes.len().min(at + LOOKAHEAD)];
        if self.depth == 0 {
            let is_sure = !self.is_in_doubt || at > PATIENCE;
            if (is_sure && opens_with_node(ahead) || is_root(&ahead[1..])) && self.look_for_game(&bytes[..at])
            {
                return true;
            }
            if !opens_sgf(ahead) {
                self.is_in_doubt = true;
                // The brackets that come next lead to the same text, unless the last of them are an empty game.
                self.at += run(ahead, |byte| is_structure(byte) && byte != b')').saturating_sub(EMPTY_GAME);
                return false;
            }
        } else if self.inner_root.is_none() && is_root(&ahead[1..]) && self.look_for_game(&bytes[..at]) {
            if self.is_unbalanced {
                return true;
            }
            self.inner_root = Some(at);
        }
        self.depth += 1;
        false
    }

    fn look_for_game(&mut self, before: &[u8]) -> bool {
        self.has_game = self.has_game || next_game(before, self.searched).is_some();
        self.searched = before.len();
        self.has_game
    }

    /// Moves past the next byte of a value that has a meaning.
    fn pass_value(&mut self, bytes: &[u8], end: usize) {
        let Some(gap) = memchr::memchr3(b'[', b'\\', b']', &bytes[self.at..end]) else {
            self.at = end;
            return;
        };
        let at = self.at + gap;
        self.is_foreign |= ends_in_text(&bytes[..at]) && !ends_in_utf8(&bytes[..at]);
        self.at = at + 1;
        match &bytes[at..bytes.len().min(at + LOOKAHEAD)] {
            [b']', after @ ..] if !self.is_foreign || follows_value(after) => {
                self.in_value = false;
                self.is_foreign = false;
            }
            [b'\\', _, ..] if !self.is_foreign => self.at += 1,
            [b'\\', ..] => {}
            // This may be a value's end after all, or be matched by a `]` that has lost its backslash.
            _ => self.is_in_doubt = true,
        }
    }
}

/// Whether the `(` that the bytes start with is SGF's, and not one in the text around it.
fn opens_sgf(bytes: &[u8]) -> bool {
    opens_with_node(bytes)
        || name_length(&bytes[run(bytes, |byte| is_structure(byte) && byte != b')')..]).is_some()
}

fn ends_in_utf8(bytes: &[u8]) -> bool {
    let last = &bytes[bytes.len().saturating_sub(4)..];
    last.utf8_chunks().last().is_some_and(|chunk| chunk.invalid().is_empty())
}

/// Properties that mark the first node of a game.
const ROOT_NAMES: [&str; 7] = ["CA", "EV", "FF", "GM", "PB", "PW", "SZ"];

/// The offset of the `(` that opens the next game, or of its `;` if it has lost the bracket.
///
/// Mail, web pages and scripts have brackets too, so after other text a game must look more like one.
pub(crate) fn next_game(bytes: &[u8], from: usize) -> Option<usize> {
    let first = from + run(&bytes[from..], is_space);
    if is_root(&bytes[first..]) || opens_with_node(&bytes[first..]) {
        return Some(first);
    }
    let mut at = first;
    loop {
        at += memchr::memchr(b'(', &bytes[at..])?;
        let lead = &bytes[at..at + run(&bytes[at..], is_structure)];
        let after = &bytes[at + lead.len()..];
        let name =
            name_length(after).and_then(|length| str::from_utf8(&after[..length]).ok()).map(plain_name);
        // What was opened and closed again, as in "(;)", belongs to the other text.
        let closed = lead.iter().rposition(|&byte| byte == b')').unwrap_or(0);
        let open = closed + run(&lead[closed..], |byte| byte != b'(');
        if let Some(name) = name.filter(|_| open < lead.len()) {
            let has_node = lead[open..].contains(&b';');
            if has_node && looks_like_sgf(&name, after) || name.len() == 2 && has_second_property(after) {
                return Some(at + open);
            }
        }
        at += lead.len();
    }
}

/// Whether the bytes start with `(;` and go on as SGF does.
fn opens_with_node(bytes: &[u8]) -> bool {
    let (opening, rest) = bytes.split_at(run(bytes, |byte| byte == b'(' || is_space(byte)));
    let Some(node) = rest.strip_prefix(b";").filter(|_| !opening.is_empty()) else { return false };
    let next = &node[run(node, |byte| is_structure(byte) && byte != b')')..];
    let is_empty_game =
        |after: &[u8]| after.trim_ascii_start().first().is_none_or(|&byte| is_structure(byte));
    name_length(next).is_some() || next.strip_prefix(b")").is_some_and(is_empty_game)
}

fn looks_like_sgf(name: &str, property: &[u8]) -> bool {
    is_move(property) || name.len() > 1 && property[0].is_ascii_uppercase() || has_second_property(property)
}

/// Whether the bytes start with a move such as `B[pd]`.
fn is_move(bytes: &[u8]) -> bool {
    let [b'B' | b'W', value @ ..] = bytes else { return false };
    matches!(value.trim_ascii_start(), [b'[', b'a'..=b'z', b'a'..=b'z', b']', ..])
}

/// Whether another property comes after the one that the bytes start with.
fn has_second_property(bytes: &[u8]) -> bool {
    // Stopping at any square bracket keeps the search linear.
    let Some([b']', after @ ..]) = bytes
        .splitn(2, |&byte| byte == b'[')
        .nth(1)
        .map(|value| &value[run(value, |byte| byte != b'[' && byte != b']')..])
    else {
        return false;
    };
    let next = &after[run(after, is_structure)..];
    next.first().is_some_and(u8::is_ascii_uppercase) && name_length(next).is_some()
}

/// Whether the bytes, which follow a `(`, start with a node like a game's first.
pub(super) fn is_root(bytes: &[u8]) -> bool {
    /// Bounds the search, which is made at every variation.
    const REACH: usize = 400;
    let Some(node) = bytes.trim_ascii_start().strip_prefix(b";") else { return false };
    let node = &node[..run(&node[..node.len().min(REACH)], |byte| byte != b';')];
    let is_root_property = |property: &[u8]| {
        let Some((name, value)) = property.trim_ascii_start().split_at_checked(2) else { return false };
        ROOT_NAMES.iter().any(|root| root.as_bytes() == name) && value.trim_ascii_start().starts_with(b"[")
    };
    // A variation that names its own players starts with its move.
    !is_move(node.trim_ascii_start()) && node.split(|&byte| byte == b']').any(is_root_property)
}

/// The offset of the first thing like a move in text that belongs to no game.
pub(super) fn stray_move(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    // So the moves of GIB, NGF and UGF start, if files of several formats have been joined.
    let in_other_format =
        || ["\nSTO 0 ", "\nPMAB", "\n[Data]"].iter().find_map(|start| text.find(start)).map(|at| at + 1);
    memchr::memchr_iter(b';', bytes)
        .find(|&at| is_move(bytes[at + 1..].trim_ascii_start()))
        .or_else(in_other_format)
}

/// Whether the text after a file's last game is the start of another, or the zeros of a download that stopped.
pub(super) fn is_cut_off(rest: &str) -> bool {
    rest.trim_start().starts_with('(') && !rest.contains(')') || rest.contains("\0\0")
}

/// Why a text without a game has none.
pub(super) fn why_no_game(text: &str) -> &'static str {
    let start = text.trim_start().chars().take(200).collect::<String>().to_ascii_lowercase();
    if start.is_empty() {
        "the file is empty"
    } else if start.starts_with('<') {
        "the file is HTML or XML, not SGF"
    } else if start.starts_with("\\hs") {
        "the file is in Tygem's GIB format, not SGF"
    } else if start.starts_with("[header]") {
        "the file is in the UGF format, not SGF"
    } else if start.contains('\0') {
        "the file holds binary data, not SGF; if it is UTF-16, --encoding can say so"
    } else {
        "the file holds no SGF game; one starts with \"(;\""
    }
}
