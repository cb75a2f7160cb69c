//! How the Fox server departs from SGF's syntax.

use super::lexer::{is_space, run};
use crate::go::FOX;

/// Whether the text of a game comes from Fox.
fn is_fox(text: &str) -> bool {
    FOX.iter().any(|fox| text.match_indices(fox).any(|(at, _)| text[..at].ends_with('[')))
}

/// The text with its line breaks, if it has them as Fox's download service writes them: a backslash and a letter.
pub(super) fn with_line_breaks(text: &str) -> Option<String> {
    memchr::memchr(b'\\', text.as_bytes())?;
    let follows_value = |(at, _): (usize, &str)| !text[..at].ends_with('\\');
    (text.match_indices("]\\r\\n").any(follows_value) || is_fox(text)).then_some(())?;
    let mended = |stretch: &str| stretch.replace("\\r", "\r").replace("\\n", "\n").replace("\\t", "\t");
    Some(text.split("\\\\").map(mended).collect::<Vec<_>>().join("\\\\"))
}

/// Whether the bytes after a `;` are a node with one black stone and nothing else, as Fox writes a handicap.
pub(super) fn is_handicap_stone(node: &[u8]) -> bool {
    let [b'A', b'B', b'[', _, _, b']', rest @ ..] = node else { return false };
    rest.get(run(rest, is_space)).is_none_or(|byte| b";()".contains(byte))
}
