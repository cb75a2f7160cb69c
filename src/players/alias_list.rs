//! A list of aliases, as people keep one.

use super::PlayerNames;
use crate::go::plain_name;
use crate::store::{Error, ErrorKind, Result};

/// Reads a list with a line for each player: first the name to go by and then the others, with `=` or a tab between
/// them. Names may be in quotes. Blank lines and those that start with `#` are passed over. Each player comes with the number of its line.
///
/// ```
/// let players = okonomi::players::read_aliases("# Japan\nFujisawa Hideyuki = Fujisawa Shuko = 藤沢秀行")?;
/// assert_eq!(players[0].1.aliases, ["Fujisawa Shuko", "藤沢秀行"]);
/// # Ok::<(), okonomi::Error>(())
/// ```
pub fn read_aliases(list: &str) -> Result<Vec<(usize, PlayerNames)>> {
    let mut players = Vec::new();
    for (number, line) in (1..).zip(list.replace("\r\n", "\n").split(['\n', '\r'])) {
        // A list that was copied from a page has spaces that do not break, and old editors end one with a control code.
        let line = line.replace('\u{a0}', " ");
        let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
        let cells: Vec<String> = line.split('\t').map(unquoted).collect();
        let names = cells.iter().flat_map(|cell| cell.split(['=', '＝'])).map(unquoted);
        let mut aliases: Vec<String> = names.filter(|name| !plain_name(name).is_empty()).collect();
        if aliases.is_empty() || cells[0].starts_with('#') {
            continue;
        }
        if aliases.len() < 2 {
            return Err(Error::invalid(
                ErrorKind::Invalid,
                format!("line {number}: expected two or more names with = or a tab between them"),
            ));
        }
        players.push((number, PlayerNames { name: aliases.remove(0), aliases }));
    }
    Ok(players)
}

/// A text without the quotes around all of it. A spreadsheet doubles those within.
fn unquoted(text: &str) -> String {
    let inner = text.trim().strip_prefix(['"', '“']).and_then(|rest| rest.strip_suffix(['"', '”']));
    match inner.filter(|inner| !inner.replace("\"\"", "").contains(['"', '“', '”'])) {
        Some(inner) => inner.trim().replace("\"\"", "\""),
        None => text.trim().to_owned(),
    }
}
