//! `okonomi analyse`.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::analysis::{Analyser, AnalysisReport, Progress, Refusal};
use crate::api::Given;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};
use crate::cli::shared::engine::EngineArgs;
use crate::cli::shared::listing::tell_names;
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::wording::count;
use crate::go::{Points, RuleSet};
use crate::{Filter, NodeIndex, Store};

/// Have KataGo evaluate games or a position, and store what it finds
#[derive(Debug, clap::Args)]
#[command(mut_group("position", |group| group.required(false).conflicts_with_all(["all", "from_records"])))]
#[command(mut_arg("engine", |arg| arg.env("OKONOMI_ENGINE").help("The whole command line of KataGo's analysis engine")))]
#[command(mut_arg("size", |arg| arg.help("The board for --moves, or of the games: 19, 9, 9x5")))]
#[command(mut_arg("move_number", |arg| arg.help("The move of --sgf; 0 is the board before the first [default: every move]")))]
#[command(after_help = "\
It asks only for what the store lacks, and commits as it goes, so the same command goes on after a stop.
A game is scored by its own rules and komi. For a position, --komi and --rules set those.

Examples:
  okonomi analyse go.okonomi --player \"Ada Reed\" --engine \"katago analysis -config a.cfg -model b.bin.gz\"
  okonomi analyse go.okonomi --moves \"Q16 D4\" --komi 7.5 --visits 1000
  okonomi analyse go.okonomi --from-records")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Every game
    #[arg(long)]
    all: bool,
    /// Ask no engine, and take what KaTrain, Lizzie and Sabaki saved in the records
    #[arg(long)]
    from_records: bool,
    /// How far the engine searches in each position
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    visits: u32,
    /// The rules for a position: japanese, chinese, aga, ... [default: its game's, else by its komi]
    #[arg(long, requires = "position")]
    rules: Option<RuleSet>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    filter: Filter,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = Store::open(&self.store)?;
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} positions, {eta} left")?;
        let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        let observe = move |progress| match progress {
            Progress::Analysed(done, left) => {
                bar.set_length(done + left);
                bar.set_position(done);
            }
            _ => bar.suspend(|| note("note", "waiting for another command that writes to the store")),
        };
        let report = if self.position.is_given() {
            self.of_position(&store, observe)?
        } else {
            self.of_games(&store, observe)?
        };
        for Refusal { game, moves, cause, .. } in &report.refused {
            let runs = moves.chunk_by(|a, b| b - a <= 1).map(|run| match run {
                [first, .., last] if first != last => format!("{first} to {last}"),
                _ => run[0].to_string(),
            });
            let game = game.map(|game| format!("game {game}, ")).unwrap_or_default();
            let is_one = game.is_empty() && report.positions == 1;
            let place = if is_one {
                String::new()
            } else {
                format!("{game}at move {}: ", Vec::from_iter(runs).join(", "))
            };
            note("refused", format_args!("{place}{cause}"));
        }
        out.print_with(&report, |out, AnalysisReport { positions, analysed, known, .. }| {
            out.text(format_args!(
                "Analysed {analysed} of {}; the store had {known}",
                count(*positions, "position")
            ))
        })?;
        match report.positions - report.analysed - report.known {
            0 => Ok(()),
            refused => Err(Failure::Failed(format!("{refused} refused; everything else is stored"))),
        }
    }

    fn start(&self) -> CommandResult<Analyser> {
        let advice = "name the engine, as in --engine \"katago analysis -config a.cfg -model b.bin.gz\"; \
                      KataGo is at https://github.com/lightvector/KataGo";
        Ok(Analyser::start(
            self.engine.command()?.ok_or_else(|| Failure::usage(advice))?,
            self.engine.timeout,
        )?)
    }

    fn of_position(&self, store: &Store, observe: impl FnMut(Progress)) -> CommandResult<AnalysisReport> {
        let mut komi: Option<Points> = None;
        for (name, value) in self.filter.options() {
            match name {
                "komi" => komi = Some(value.parse()?),
                "handicap" => {}
                _ => return Err(Failure::usage("give a position or filters for games, not both")),
            }
        }
        if let Some(mut game) = self.position.whole_game()? {
            if let Some(komi) = komi {
                game.set_komi(komi);
            }
            if let Some(rules) = self.rules {
                game.set_property(NodeIndex::ROOT, "RU", &rules.to_string())?;
            }
            return Ok(self.start()?.analyse_game(store, &game, self.visits, observe)?);
        }
        let situation = self.position.situation(store, &self.filter, komi, self.rules)?;
        Ok(self.start()?.analyse(store, &situation, self.visits, observe)?)
    }

    fn of_games(&self, store: &Store, observe: impl FnMut(Progress)) -> CommandResult<AnalysisReport> {
        let filter = self.filter.clone().given(self.position.size, Filter::size);
        if filter.keeps_all_games() && !self.all && !self.from_records {
            return Err(Failure::usage(
                "choose games with --player, --game or other filters, or give --all or a position",
            ));
        }
        store.check_named_games(&filter)?;
        tell_names(store, &filter)?;
        if store.count_games(&filter)? == 0 {
            note("warning", "no game meets the filters");
        }
        if self.from_records {
            return Ok(store.take_saved_analysis(&filter, observe)?);
        }
        Ok(self.start()?.analyse_games(store, &filter, self.visits, observe)?)
    }
}
