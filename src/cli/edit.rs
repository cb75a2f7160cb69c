//! `okonomi edit`.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;

use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};
use crate::cli::shared::listing::tell_names;
use crate::cli::shared::wording::count;
use crate::edits::Edit;
use crate::{Filter, Options, Writer};

/// Set and unset the properties of games, such as a name or a result; ids stay as they are
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("change").args(["set", "unset"]).required(true).multiple(true))]
#[command(after_help = "\
`games` with the same filters lists what would change. --game edits exactly the records that it names, or none if one is
unknown. `compact` takes the old text off the disk.

Examples:
  okonomi edit go.okonomi --game 7 --set RE=W+2.5 --unset GC
  okonomi edit go.okonomi --black \"Cho Chihun\" --set \"PB=Cho Chikun\"
  okonomi edit go.okonomi --all --unset US")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Every game
    #[arg(long)]
    all: bool,
    /// Give an SGF property this value: PB and PW are the players, DT the date, RE the result, EV the event
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Take this property off
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    unset: Vec<String>,
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Debug, Serialize)]
struct Edited {
    games: u64,
    changed: u64,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name, = and a value, such as RE=B+R")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let edit = self.edit()?;
        if self.all != self.filter.keeps_all_games() {
            return Err(Failure::usage(
                "choose the games in one way: with --game or other filters, or with --all",
            ));
        }
        let filter =
            self.filter.clone().main_line(false).and(Filter::new().records(self.filter.has_option("game")));
        let writer = Writer::open(&self.store, Options::new().create(false))?;
        let store = writer.snapshot()?;
        store.check_named_games(&filter)?;
        tell_names(&store, &filter)?;
        let (games, changed) = writer.edit_matching(&filter, &edit)?;
        if !self.dry_run {
            writer.commit()?;
        }
        for name in edit.not_understood() {
            note(
                "warning",
                format_args!("the value of {name} is stored as written, but filters cannot read it"),
            );
        }
        if games.is_empty() {
            note("warning", "no game meets the filters");
        }
        out.print_with(&Edited { games: games.len() as u64, changed }, |out, edited| {
            let same = edited.games - changed;
            let same =
                if same > 0 { format!("; {} needed no change", count(same, "game")) } else { String::new() };
            let verb = if self.dry_run { "Would edit" } else { "Edited" };
            out.text(format_args!("{verb} {}{same}", count(changed, "game")))?;
            out.end_of_dry_run(self.dry_run)
        })
    }

    fn edit(&self) -> CommandResult<Edit> {
        let unset = self.unset.iter().map(|name| name.trim());
        let mut named = HashSet::new();
        let mut names = self.set.iter().map(|(name, _)| name.as_str()).chain(unset.clone());
        if let Some(name) = names.find(|&name| !named.insert(name)) {
            return Err(Failure::usage(format_args!("{name} is given twice")));
        }
        let edit = self.set.iter().fold(Edit::new(), |edit, (name, value)| edit.set(name, value));
        Ok(unset.fold(edit, Edit::unset))
    }
}
