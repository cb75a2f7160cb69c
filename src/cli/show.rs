//! `okonomi show`.

use std::path::PathBuf;

use crate::Store;
use crate::api::{self, Page, PlaceRequest, ShowReply};
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::drawing::SvgArgs;
use crate::cli::shared::listing::print_comment;
use crate::cli::shared::wording::{move_name, name, ranked_name};
use crate::go::Rank;
use crate::study::Figure;

/// Show a game at one move, or any node
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("place").args(["game", "node"]).required(true))]
#[command(after_help = "\
Examples:
  okonomi show go.okonomi --game 7
  okonomi show go.okonomi --game 7 --move 50
  okonomi show go.okonomi --game 7 --from 31 --move 50 --svg figure.svg
  okonomi show go.okonomi --node 1234 --json")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    #[command(flatten)]
    request: PlaceRequest,
    /// In the diagram, number the moves from this one on
    #[arg(long, value_name = "N", requires = "svg", help_heading = "Diagram")]
    from: Option<u32>,
    #[command(flatten)]
    svg: SvgArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let sheet = self.svg.open(out)?;
        let store = Store::open(&self.store)?;
        let shown = api::show(&store, &self.request, Page::default())?;
        sheet.finish(out, || Ok(vec![shown.figure(&store, self.from)?]), |out| out.print_with(&shown, print))
    }
}

fn print(out: &mut Output, shown: &ShowReply) -> CommandResult {
    let size = shown.board.size();
    print_facts(out, shown)?;
    let last_move = shown.played.and_then(|played| played.point);
    out.text(format_args!("\n{}\n", Figure::new(&shown.board).last_move(last_move)))?;
    let mut place = format!("Move {}", shown.move_number);
    place +=
        &if shown.main_line { format!(" of {}", shown.game.moves) } else { " of a variation".to_owned() };
    if let Some(played) = &shown.played {
        place += &format!(": {}", move_name(*played, size));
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
    shown.node_comments.iter().try_for_each(|comment| print_comment(out, comment, None, None, size))
}

/// The words for SGF's information about a game. A property that is not here is shown under its own name.
const LABELS: [(&str, &str); 23] = [
    ("AN", "Annotator"),
    ("AP", "Program"),
    ("BR", "Black rank"),
    ("BT", "Black team"),
    ("CP", "Copyright"),
    ("DT", "Date text"),
    ("GC", "About"),
    ("GN", "Name"),
    ("HA", "Handicap"),
    ("KM", "Komi"),
    ("ON", "Opening"),
    ("OT", "Overtime"),
    ("PC", "Place"),
    ("PL", "To play"),
    ("RD", "Date text"),
    ("RE", "Result"),
    ("RO", "Round"),
    ("RU", "Rules"),
    ("SO", "Source"),
    ("TM", "Time"),
    ("US", "Entered by"),
    ("WR", "White rank"),
    ("WT", "White team"),
];

/// The facts as the store has read them, and then whatever else the record says.
fn print_facts(out: &mut Output, shown: &ShowReply) -> CommandResult {
    let game = &shown.game;
    let date = game.date.map(|date| date.to_string());
    let rank = |rank: Option<Rank>| rank.map(|rank| rank.to_string());
    let says_more = |property: &str, written: &str| match property {
        "PB" | "PW" | "EV" => false,
        "BR" => rank(game.black_rank).as_deref() != Some(written),
        "WR" => rank(game.white_rank).as_deref() != Some(written),
        "DT" | "RD" => date.as_deref() != Some(written),
        "HA" => game.handicap.is_none(),
        "KM" => game.komi.is_none(),
        "RE" => game.result.is_none(),
        _ => true,
    };
    let mut facts = vec![
        ("Game", Some(game.id.to_string())),
        ("Black", Some(ranked_name(game.black.as_deref(), game.black_rank))),
        ("White", Some(ranked_name(game.white.as_deref(), game.white_rank))),
        ("Event", game.event.clone()),
        ("Date", date.clone()),
        ("Handicap", game.handicap.map(|stones| stones.to_string())),
        ("Komi", game.komi.map(|komi| komi.to_string())),
        ("Result", game.result.map(|result| result.to_string())),
    ];
    for (property, written) in &shown.information {
        let label =
            LABELS.iter().find(|(known, _)| known == property).map_or(property.as_str(), |(_, label)| label);
        if !written.trim().is_empty() && says_more(property, written.trim()) {
            facts.push((label, Some(written.split_whitespace().collect::<Vec<_>>().join(" "))));
        }
    }
    facts.push(("File", game.file.clone()));
    let copies: Vec<_> = game.copies.iter().map(ToString::to_string).collect();
    facts.push(("Copies", (!copies.is_empty()).then(|| copies.join(", "))));
    facts.push(("Copy of", game.copy_of.map(|lead| lead.to_string())));
    for (label, fact) in facts.iter().filter(|(_, fact)| fact.is_some()) {
        out.text(format_args!("{label:<10} {}", name(fact.as_deref())))?;
    }
    Ok(())
}
