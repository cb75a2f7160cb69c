//! The command line: arguments and printing, over the library's public calls. It is a module so that the binary and
//! the Python package can both run it.

mod alias;
mod analyse;
mod backup;
mod cards;
mod comment;
mod comments;
mod compact;
mod completions;
mod dedupe;
mod edit;
mod explored;
mod export;
mod failure;
mod games;
mod gtp;
mod import;
mod info;
mod interrupt;
mod lookup;
mod merge;
mod open;
mod output;
mod peers;
mod players;
mod remove;
mod report;
mod review;
mod salvage;
mod sample;
mod search;
mod serve;
mod shared;
mod show;
mod similar;
mod tree;
mod verify;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::Cancel;
use failure::{CommandResult, Failure};
use output::{Output, escape_lines, note, write_stderr};

/// An embedded store for game positions: Go games and 24 Game decks
#[derive(Debug, Parser)]
#[command(name = "okonomi", bin_name = "okonomi", version, after_help = EXAMPLES)]
struct Cli {
    /// Print results as JSON, one object a line
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  okonomi open examples/games
  okonomi import go.okonomi examples/games
  okonomi lookup go.okonomi --moves \"Q16 D4\"
  okonomi cards solve 3 3 8 8";

#[derive(Debug, Subcommand)]
enum Command {
    Open(open::Args),
    Import(import::Args),
    Lookup(lookup::Args),
    Search(search::Args),
    Similar(similar::Args),
    Tree(tree::Args),
    Review(review::Args),
    Report(report::Args),
    Analyse(analyse::Args),
    Gtp(gtp::Args),
    Games(games::Args),
    Players(players::Args),
    Show(show::Args),
    Info(info::Args),
    Comment(comment::Args),
    Comments(comments::Args),
    Explored(explored::Args),
    Edit(edit::Args),
    Alias(alias::Args),
    Dedupe(dedupe::Args),
    Remove(remove::Args),
    Compact(compact::Args),
    Merge(merge::Args),
    Backup(backup::Args),
    Verify(verify::Args),
    Salvage(salvage::Args),
    Export(export::Args),
    Sample(sample::Args),
    Serve(serve::Args),
    Cards(cards::Args),
    Completions(completions::Args),
}

impl Command {
    /// Whether it may have temporary files to delete before it ends.
    fn may_write(&self) -> bool {
        use Command::*;
        match self {
            Lookup(lookup::Args { svg, .. }) | Search(search::Args { svg, .. }) => svg.svg.is_some(),
            // It catches signals itself, for as long as it writes.
            Open(_) => false,
            Games(_) | Players(_) | Comments(_) | Explored(_) | Verify(_) | Gtp(_) | Serve(_) | Cards(_) => {
                false
            }
            _ => true,
        }
    }

    fn run(self, out: &mut Output) -> CommandResult {
        match self {
            Self::Open(args) => args.run(out),
            Self::Import(args) => args.run(out),
            Self::Lookup(args) => args.run(out),
            Self::Search(args) => args.run(out),
            Self::Similar(args) => args.run(out),
            Self::Tree(args) => args.run(out),
            Self::Review(args) => args.run(out),
            Self::Report(args) => args.run(out),
            Self::Analyse(args) => args.run(out),
            Self::Gtp(args) => args.run(),
            Self::Games(args) => args.run(out),
            Self::Players(args) => args.run(out),
            Self::Show(args) => args.run(out),
            Self::Info(args) => args.run(out),
            Self::Comment(args) => args.run(out),
            Self::Comments(args) => args.run(out),
            Self::Explored(args) => args.run(out),
            Self::Edit(args) => args.run(out),
            Self::Alias(args) => args.run(out),
            Self::Dedupe(args) => args.run(out),
            Self::Remove(args) => args.run(out),
            Self::Compact(args) => args.run(out),
            Self::Merge(args) => args.run(out),
            Self::Backup(args) => args.run(out),
            Self::Verify(args) => args.run(out),
            Self::Salvage(args) => args.run(out),
            Self::Export(args) => args.run(out),
            Self::Sample(args) => args.run(out),
            Self::Serve(args) => args.run(out),
            Self::Cards(args) => args.run(out),
            Self::Completions(args) => args.run(out),
        }
    }
}

/// Runs a command line, whose first word is the program, and gives its exit status. It takes over the process's signals.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = parse_and_run(words);
    interrupt::obey();
    match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => 0,
        Err(Failure::Failed(cause)) => {
            note("error", cause);
            1
        }
        Err(Failure::Usage(cause)) => {
            note("error", cause);
            2
        }
        Err(Failure::Arguments(error)) if error.use_stderr() => {
            // The message quotes what was typed.
            write_stderr(&escape_lines(&failure::in_plain_words(&error)));
            2
        }
        Err(Failure::Arguments(help)) => {
            let _ = help.print();
            0
        }
    }
}

fn parse_and_run(words: impl IntoIterator<Item = OsString>) -> CommandResult {
    let cli = Cli::try_parse_from(words).map_err(Failure::Arguments)?;
    let mut out = Output::new(cli.json);
    let cancel = if cli.command.may_write() { interrupt::catch()? } else { Cancel::new() };
    let outcome = cancel.during(|| cli.command.run(&mut out));
    // What was printed before a failure still counts, and comes before the message.
    outcome.and(out.flush())
}
