//! `okonomi players`.

use std::path::PathBuf;

use crate::cli::failure::CommandResult;
use crate::cli::output::{Output, escape};
use crate::cli::shared::listing::warn_of_names;
use crate::cli::shared::wording::{count, win_rate};
use crate::go::Date;
use crate::players::Player;
use crate::{Filter, Store, api};

/// List players with their games, wins and dates, most games first
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Spellings that differ only in case, accents, spaces, hyphens and apostrophes are one player, and so are aliases.

Examples:
  okonomi players go.okonomi --limit 10
  okonomi players go.okonomi iyama
  okonomi players go.okonomi --player \"Iyama Yuta\" --exact --since 2020")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Only the players who have this in one of their names
    part: Option<String>,
    /// List this many players [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    filter: Filter,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let part = self.part.unwrap_or_default();
        let (players, names) = api::players(&Store::open(&self.store)?, &part, &self.filter)?;
        warn_of_names(&names);
        let listed = &players[..players.len().min(self.limit.unwrap_or(usize::MAX))];
        if out.is_json() {
            return listed.iter().try_for_each(|player| out.json(player));
        }
        out.text("  games    wins  losses     won  first       last        name")?;
        listed.iter().try_for_each(|player| print(out, player))?;
        let part = if listed.len() < players.len() { format!("{} of ", listed.len()) } else { String::new() };
        out.text(format_args!("{part}{}", count(players.len() as u64, "player")))
    }
}

fn print(out: &mut Output, player: &Player) -> CommandResult {
    let Player { games, wins, losses, .. } = *player;
    let date = |date: Option<Date>| date.map_or("?".to_owned(), |date| date.to_string());
    let is_new = |spelling: &&String| **spelling != player.name && !player.aliases.contains(spelling);
    let others = player.aliases.iter().chain(player.spellings.iter().filter(is_new));
    let others: String = others.map(|name| format!(" = {}", escape(name))).collect();
    out.text(format_args!(
        "{games:>7} {wins:>7} {losses:>7} {:>7}  {:<10}  {:<10}  {}{others}",
        win_rate(wins, losses),
        date(player.first),
        date(player.last),
        escape(&player.name),
    ))
}
