//! Counts, rates and names as people read them.

use std::borrow::Cow;

use crate::cli::output::escape;
use crate::games::GameEntry;
use crate::go::Rank;
use crate::lookup::Results;
use crate::{Move, Size};

/// `1 game`, `2 games`.
pub fn count(number: u64, noun: &str) -> String {
    if noun == "copy" && number != 1 {
        return format!("{number} copies");
    }
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") || noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// `B Q16`.
pub fn move_name(played: Move, size: Size) -> String {
    format!("{} {}", played.color, played.name(size))
}

/// A side's share of the games that had a winner.
pub fn win_rate(wins: u64, losses: u64) -> String {
    percent(wins, wins.saturating_add(losses))
}

/// `52.5%`, or `-` for a part of nothing.
pub fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}

/// The end of a sentence that counts games, and a line on the player whom the filters name, as far as anyone won.
pub fn wins(results: Results) -> String {
    let Results { black_wins: black, white_wins: white, player_wins, player_losses, .. } = results;
    let mut text = String::new();
    if (black, white) != (0, 0) {
        text = format!(
            "; Black won {black} ({}), White {white} ({})",
            win_rate(black, white),
            win_rate(white, black)
        );
    }
    if let Some((wins, losses)) = player_wins.zip(player_losses).filter(|&both| both != (0, 0)) {
        text += &format!("\nThe player won {wins} ({}) and lost {losses}", win_rate(wins, losses));
    }
    text
}

/// The columns of Black's and White's rates, and that of the player's if there is one.
pub fn result_columns(results: Results) -> [String; 2] {
    let Results { black_wins: black, white_wins: white, player_wins, player_losses, .. } = results;
    let player =
        player_wins.zip(player_losses).map(|(wins, losses)| format!(" {:>12}", win_rate(wins, losses)));
    [format!("{:>11} {:>11}", win_rate(black, white), win_rate(white, black)), player.unwrap_or_default()]
}

/// The heading of that last column.
pub fn player_heading(results: Results) -> &'static str {
    if results.player_wins.is_some() { "  player wins" } else { "" }
}

/// A player's name on one line, and the rank if it is known.
pub fn ranked_name(player: Option<&str>, rank: Option<Rank>) -> String {
    format!("{}{}", name(player), rank.map(|rank| format!(" ({rank})")).unwrap_or_default())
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
