//! Counts, rates and names as people read them.

use std::borrow::Cow;

use okonomi::GameEntry;

use crate::output::escape;

/// `1 game`, `2 games`.
pub fn count(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// A side's share of the games that had a winner.
pub fn win_rate(wins: u64, losses: u64) -> String {
    match wins as f64 + losses as f64 {
        0.0 => "-".to_owned(),
        decided => format!("{:.1}%", 100.0 * wins as f64 / decided),
    }
}

/// The end of a sentence that counts games; nothing if none had a winner.
pub fn wins(black: u64, white: u64) -> String {
    match (black, white) {
        (0, 0) => String::new(),
        _ => format!(
            "; Black won {black} ({}), White {white} ({})",
            win_rate(black, white),
            win_rate(white, black)
        ),
    }
}

/// A stored name on one line, or `?`.
pub fn name(name: Option<&str>) -> Cow<'_, str> {
    escape(name.unwrap_or("?"))
}

/// A game's id, players and file, on one line.
pub fn game_name(game: &GameEntry) -> String {
    let [black, white, file] =
        [&game.info.black, &game.info.white, &game.file].map(|text| name(text.as_deref()));
    format!("game {}, {black} - {white} ({file})", game.id)
}
