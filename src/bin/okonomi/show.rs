//! `okonomi show`.

use std::path::PathBuf;

use okonomi::Store;
use okonomi::api::{self, GameLine, ShowReply, ShowRequest};

use crate::failure::CommandResult;
use crate::output::Output;
use crate::shared::drawing::{Lettering, draw};
use crate::shared::listing::print_comment;
use crate::shared::wording::name;

/// Show a game at one move, or any node
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("place").args(["game", "node"]).required(true))]
#[command(after_help = "\
Examples:
  okonomi show go.okonomi --game 7
  okonomi show go.okonomi --game 7 --move 50
  okonomi show go.okonomi --node 1234 --json")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    #[command(flatten)]
    request: ShowRequest,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        out.print_with(&api::show(&Store::open(&self.store)?, &self.request)?, print)
    }
}

fn print(out: &mut Output, shown: &ShowReply) -> CommandResult {
    let size = shown.board.size();
    print_facts(out, &shown.game)?;
    out.text(format_args!("\n{}\n", draw(&shown.board, &Lettering::default())))?;
    let mut place = format!("Move {}", shown.move_number);
    place +=
        &if shown.main_line { format!(" of {}", shown.game.moves) } else { " of a variation".to_owned() };
    if let Some(played) = &shown.played {
        place += &format!(": {} {}", played.color, played.name(size));
    }
    if let Some(node) = shown.node {
        place += &format!("; node {node}");
    }
    if let Some(parent) = shown.parent {
        place += &format!("; parent {parent}");
    }
    if !shown.children.is_empty() {
        let children: Vec<_> = shown.children.iter().map(ToString::to_string).collect();
        place += &format!("; next {}", children.join(", "));
    }
    out.text(place)?;
    shown.node_comments.iter().try_for_each(|comment| print_comment(out, comment, size))
}

fn print_facts(out: &mut Output, game: &GameLine) -> CommandResult {
    let player = |player: &Option<String>, rank: Option<_>| {
        let rank = rank.map(|rank| format!(" ({rank})")).unwrap_or_default();
        Some(format!("{}{rank}", name(player.as_deref())))
    };
    let facts = [
        ("Game", Some(game.id.to_string())),
        ("Black", player(&game.black, game.black_rank)),
        ("White", player(&game.white, game.white_rank)),
        ("Event", game.event.clone()),
        ("Date", game.date.map(|date| date.to_string())),
        ("Handicap", game.handicap.map(|stones| stones.to_string())),
        ("Komi", game.komi.map(|komi| komi.to_string())),
        ("Result", game.result.map(|result| result.to_string())),
        ("File", game.file.clone()),
    ];
    for (label, fact) in facts.iter().filter(|(_, fact)| fact.is_some()) {
        out.text(format_args!("{label:<9} {}", name(fact.as_deref())))?;
    }
    Ok(())
}
