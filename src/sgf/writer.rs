//! Writes games as SGF.

use std::fmt::{self, Write as _};
use std::io;

use super::lexer::split_at_colons;
use crate::go::{Color, Game, GameNode, Property, keeps_escaped_colons};

/// Nodes with nothing but a move are written this many to a line.
const NODES_PER_LINE: usize = 12;

/// Writes a game as FF\[4\] in UTF-8, with a line break at the end. Games written in a row make a collection.
///
/// Reading the result gives an equal game.
pub fn write(game: &Game, out: &mut impl io::Write) -> io::Result<()> {
    out.write_all(to_string(game).as_bytes())
}

/// The text that [`write()`] writes.
pub fn to_string(game: &Game) -> String {
    let mut text = String::with_capacity(game.node_count() * 7 + 256);
    push_game(&mut text, game).expect("writing to a string cannot fail");
    text
}

fn push_game(text: &mut String, game: &Game) -> fmt::Result {
    let columns = game.size().columns();
    let rows = game.size().rows();
    write!(text, "(;GM[1]FF[4]CA[UTF-8]SZ[{columns}")?;
    if columns != rows {
        write!(text, ":{rows}")?;
    }
    text.push(']');
    push_contents(text, game.root())?;
    // For each open variation, the one that comes after it.
    let mut open: Vec<Option<GameNode<'_>>> = Vec::new();
    let mut node = game.root();
    let mut on_line = NODES_PER_LINE;
    loop {
        let mut next = node.first_child();
        let mut branches = next.is_some_and(|child| child.next_sibling().is_some());
        while next.is_none() {
            text.push(')');
            let Some(sibling) = open.pop() else { return text.write_char('\n') };
            next = sibling;
            branches = true;
        }
        node = next.unwrap_or(node);
        if branches || on_line >= NODES_PER_LINE {
            text.push('\n');
            on_line = 0;
        }
        if branches {
            text.push('(');
            open.push(node.next_sibling());
        }
        text.push(';');
        // Written as Fox writes a handicap, its stone would be read into the root.
        if node.has_setup() && game.is_from_fox() {
            text.push(' ');
        }
        push_contents(text, node)?;
        on_line += if node.properties().is_empty() { 1 } else { NODES_PER_LINE };
    }
}

fn push_contents(text: &mut String, node: GameNode<'_>) -> fmt::Result {
    if node.has_setup() {
        for (mut name, kind) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
            for (point, _) in node.setup().filter(|&(_, stone)| stone == kind) {
                write!(text, "{}[{point}]", std::mem::take(&mut name))?;
            }
        }
    }
    if let Some(played) = node.played() {
        write!(text, "{played}")?;
    }
    node.properties().iter().for_each(|property| push_property(text, property));
    Ok(())
}

fn push_property(text: &mut String, property: &Property) {
    text.push_str(property.name());
    for value in property.values() {
        text.push('[');
        for (number, (stretch, colon)) in split_at_colons(value).enumerate() {
            push_escaped(text, stretch);
            if keeps_escaped_colons(property.name()) {
                text.push_str(colon);
            } else if number > 0 && matches!(property.name(), "FG" | "LB") {
                // In a value of two parts, the first colon divides them and any other is text.
                text.push_str(&colon.replace('\\', "\\\\").replace(':', "\\:"));
            } else {
                push_escaped(text, colon);
            }
        }
        text.push(']');
    }
}

fn push_escaped(text: &mut String, value: &str) {
    for char in value.chars() {
        if char == ']' || char == '\\' {
            text.push('\\');
        }
        text.push(char);
    }
}
