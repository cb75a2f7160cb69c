//! The sentences of the comments that trees and reviews have.

use crate::games::GameEntry;
use crate::go::{Color, GameInfo, Move, Size};
use crate::lookup::Results;

/// The most characters of a player's name in a comment.
const MAX_NAME: usize = 80;

/// `1 game`, `2 games`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn side(color: Color) -> &'static str {
    match color {
        Color::Black => "Black",
        Color::White => "White",
    }
}

/// `B Q16`.
pub(super) fn move_name(played: Move, size: Size) -> String {
    format!("{} {}", played.color, played.name(size))
}

/// The end of a sentence that counts games; nothing if none had a winner.
pub(crate) fn wins(Results { black_wins: black, white_wins: white, .. }: Results) -> String {
    if black + white == 0 {
        return String::new();
    }
    format!("; Black won {black} ({}), White {white} ({})", rate(black, white), rate(white, black))
}

/// A side's share of the games that had a winner.
pub(super) fn rate(wins: u64, losses: u64) -> String {
    format!("{:.1}%", 100.0 * wins as f64 / (wins + losses) as f64)
}

/// A game's id, players, date and result.
pub(crate) fn game_name(game: &GameEntry) -> String {
    format!("game {}, {}", game.id, title(&game.info))
}

/// A game's players, date and result.
pub(super) fn title(info: &GameInfo) -> String {
    let name =
        |name: &Option<String>| name.as_deref().unwrap_or("?").chars().take(MAX_NAME).collect::<String>();
    let date = info.date.map(|date| format!(", {date}")).unwrap_or_default();
    let result = info.outcome.map(|outcome| format!(", {outcome}")).unwrap_or_default();
    format!("{} - {}{date}{result}", name(&info.black), name(&info.white))
}

/// Why a node or a comment can always be added to a game of our own making.
pub(super) const OWN_NODE: &str = "the node is the game's, the move is on its board, and there is room";
