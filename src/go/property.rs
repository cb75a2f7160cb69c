//! The SGF properties of a node, other than its move and setup stones.

use super::EditError;

/// Names that describe the file, the move or the setup. A [`Game`](super::Game) holds these in other ways.
const STRUCTURAL: [&str; 9] = ["AB", "AE", "AW", "B", "CA", "FF", "GM", "SZ", "W"];

/// FF[4]'s properties of type SimpleText, whole or in part: a line break in them is a space.
const ONE_LINE: [&str; 24] = [
    "AN", "AP", "BR", "BT", "CP", "DT", "EV", "FG", "GN", "LB", "N", "ON", "OT", "PB", "PC", "PW", "RE",
    "RO", "RU", "SO", "US", "WR", "WT", "KM",
];

/// A property of a node, such as `C` or `PB`, with its values as plain text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Property {
    name: String,
    values: Vec<String>,
}

impl Property {
    /// The most letters in a name.
    pub const MAX_NAME: usize = 64;

    pub(crate) fn new(name: &str) -> Result<Self, EditError> {
        let capitals =
            (1..=Self::MAX_NAME).contains(&name.len()) && name.bytes().all(|b| b.is_ascii_uppercase());
        if !capitals || STRUCTURAL.contains(&name) {
            return Err(EditError::PropertyName(name.chars().take(Self::MAX_NAME).collect()));
        }
        Ok(Self { name: name.to_owned(), values: Vec::new() })
    }

    /// Adds a value, with white space as SGF reads it, so that every game survives writing and reading.
    pub(crate) fn push(&mut self, value: &str) {
        if !value.bytes().any(|byte| (b'\t'..=b'\r').contains(&byte)) {
            return self.values.push(value.to_owned());
        }
        let line_break = if ONE_LINE.contains(&self.name.as_str()) { ' ' } else { '\n' };
        let mut text = String::with_capacity(value.len());
        let mut chars = value.chars().peekable();
        while let Some(char) = chars.next() {
            text.push(match char {
                '\n' | '\r' => {
                    chars.next_if_eq(if char == '\n' { &'\r' } else { &'\n' });
                    line_break
                }
                '\t' | '\x0B' | '\x0C' => ' ',
                other => other,
            });
        }
        self.values.push(text);
    }

    /// Takes over the values of a property of the same name, and says whether it was one.
    #[cfg(feature = "sgf")]
    pub(crate) fn absorb(&mut self, other: &mut Self) -> bool {
        let same = self.name == other.name;
        if same {
            self.values.append(&mut other.values);
        }
        same
    }

    /// The name, in capitals.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values, at least one, without SGF's escapes.
    pub fn values(&self) -> &[String] {
        &self.values
    }
}
