//! `okonomi alias`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, escape, note};
use crate::cli::shared::input;
use crate::cli::shared::wording::count;
use crate::players::{PlayerNames, read_aliases};
use crate::{Options, Store, Writer};

/// The most bytes in a list.
const MAX_LIST: usize = 16 << 20;

/// Say that several names are one player, undo that, or list the aliases
#[derive(Debug, clap::Args)]
#[command(after_help = "\
A filter on any of a player's names finds the games under all of them. The games stay as they were written.
A list has a line for each player, with = or a tab between the names. Without arguments, `alias` prints one.

Examples:
  okonomi alias go.okonomi \"Fujisawa Hideyuki\" \"Fujisawa Shuko\"
  okonomi alias go.okonomi --remove \"Fujisawa Shuko\"
  okonomi alias go.okonomi --from aliases.txt
  okonomi alias go.okonomi")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// The name that the player is to go by
    #[arg(requires = "others", conflicts_with_all = ["remove", "from"])]
    name: Option<String>,
    /// The player's other names
    #[arg(value_name = "OTHER")]
    others: Vec<String>,
    /// Undo this alias, or all the aliases of the player who goes by this name; repeatable
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    remove: Vec<String>,
    /// Add the aliases of a list in UTF-8; - is standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
struct Changed {
    aliases: u64,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        if self.name.is_none() && self.from.is_none() && self.remove.is_empty() {
            let players = Store::open(&self.store)?.aliases()?;
            return players.iter().try_for_each(|player| out.print_with(player, print));
        }
        let writer = Writer::open(&self.store, Options::new().create(false))?;
        let mut aliases = 0;
        if let Some(name) = &self.name {
            aliases += writer.alias(name, &self.others)?;
        }
        if let Some(path) = &self.from {
            aliases += load(&writer, path)?;
        }
        for name in &self.remove {
            let undone = writer.unalias(name)?;
            if undone == 0 {
                note("warning", format_args!("\"{name}\" is no alias, and has none"));
            }
            aliases += undone;
        }
        writer.commit()?;
        let verb = if self.remove.is_empty() { "Set" } else { "Removed" };
        out.print_with(&Changed { aliases }, |out, _| {
            out.text(format_args!("{verb} {}", count(aliases, "alias")))
        })
    }
}

fn load(writer: &Writer, path: &Path) -> CommandResult<u64> {
    let shown = input::shown(path);
    let bytes = input::read(path, MAX_LIST)?;
    // A byte order mark is taken off, and may name UTF-16.
    let (list, _, false) = encoding_rs::UTF_8.decode(&bytes) else {
        return Err(Failure::in_file(shown, "it is not UTF-8"));
    };
    let mut aliases = 0;
    for (line, player) in read_aliases(&list).map_err(|error| Failure::in_file(shown, error))? {
        let added = writer.alias(&player.name, &player.aliases);
        aliases += added.map_err(|error| Failure::in_file(shown, format_args!("line {line}: {error}")))?;
    }
    Ok(aliases)
}

fn print(out: &mut Output, player: &PlayerNames) -> CommandResult {
    let line = escape(&format!("{} = {}", player.name, player.aliases.join(" = "))).to_string();
    if !read_aliases(&line).is_ok_and(|read| read.iter().map(|(_, names)| names).eq([player])) {
        note("warning", "--from would read the next line as other names; --json gives them exactly");
    }
    out.text(line)
}
