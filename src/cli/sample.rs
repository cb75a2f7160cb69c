//! `okonomi sample`.

use std::path::PathBuf;

use serde::Serialize;

use crate::api::Given;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};
use crate::cli::shared::listing::tell_names;
use crate::cli::shared::seed::random_seed;
use crate::cli::shared::wording::count;
use crate::go::{Outcome, Points};
use crate::study::Figure;
use crate::{Color, Error, Filter, GameId, NodeId, Sample, Sampler, Size, Store, Winner};

const BATCH: u64 = 256;

/// Draw random positions with their next moves, for training
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi sample go.okonomi
  okonomi sample go.okonomi -n 1000 --seed 7 --winner W --json
  okonomi sample go.okonomi -n 1000000 --seed 7 --split train --random-symmetry --out train
  okonomi sample go.okonomi --epoch 0 --shard 0/4 --seed 7 --history 8 --liberties --legal --out part0")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// How many positions; without --epoch they may repeat [default: 1, or the whole epoch]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<u64>,
    /// Draw each position once, in the order of the epoch with this number
    #[arg(long, value_name = "N")]
    epoch: Option<u64>,
    /// Take one of several parts of the epoch, counted from 0: 0/4 to 3/4
    #[arg(long, value_name = "I/N", requires_all = ["epoch", "seed"], value_parser = shard)]
    shard: Option<(u64, u64)>,
    /// The same seed gives the same positions [default: a random one, shown on standard error]
    #[arg(long)]
    seed: Option<u64>,
    /// Pass over this many draws first
    #[arg(long, value_name = "N", default_value_t = 0, requires = "seed")]
    offset: u64,
    /// Turn each position and its move by a random symmetry
    #[arg(long)]
    random_symmetry: bool,
    /// Draw from one side of a split of the games, which does not depend on the seed
    #[arg(long, value_name = "SIDE")]
    split: Option<Side>,
    /// The share of games on the test side
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, requires = "split", value_parser = share)]
    test_share: f64,
    /// Write NumPy .npy arrays to this new folder; they hold one --size, by default 19
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Also write this many boards for each position, newest first
    #[arg(long, value_name = "N", requires = "out")]
    history: Option<usize>,
    /// Also write the liberties of each stone's group
    #[arg(long, requires = "out")]
    liberties: bool,
    /// Also write the legal moves
    #[arg(long, requires = "out")]
    legal: bool,
    /// Also write the policy behind each next move, turned with its board
    #[arg(long, requires = "out")]
    policy: bool,
    /// Also write what analysis has found: Black's win rate and lead, the visits, and the best moves
    #[arg(long, requires = "out")]
    evaluation: bool,
    /// Also write each game's ranks, rules and handicap, and how it ended
    #[arg(long, requires = "out")]
    facts: bool,
    /// Allow --data with --random-symmetry, which cannot turn it
    #[arg(long, requires = "data")]
    data_names_no_points: bool,
    /// Also write the data that was stored with each next move
    #[arg(long, requires = "out")]
    data: bool,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Side {
    Train,
    Test,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parts = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    parts.filter(|(index, count)| index < count).ok_or("expected a part from 0 and the number of parts: 0/4")
}

#[derive(Debug, Serialize)]
struct SampleLine {
    game: GameId,
    node: NodeId,
    symmetry: u8,
    size: [u8; 2],
    /// The rows of a diagram.
    board: Vec<String>,
    to_play: Color,
    next_move: String,
    winner: Option<Winner>,
    result: Option<Outcome>,
    komi: Option<f64>,
    move_number: u32,
}

#[derive(Debug, Serialize)]
struct Written {
    samples: u64,
    positions: u64,
    seed: u64,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        if self.out.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            return Err(Failure::usage(
                "arrays go to a folder; for standard output use --json without --out",
            ));
        }
        let seed = self.seed.unwrap_or_else(random_seed);
        let mut sampler = self.sampler(seed)?;
        if self.seed.is_none() {
            note("seed", seed);
        }
        let (index, shards) = self.shard.unwrap_or((0, 1));
        let epoch = self.epoch.map(|number| sampler.epoch(number).shard(index, shards)).transpose()?;
        let epoch = epoch.map(|epoch| epoch.starting_at(self.offset));
        let samples = match &epoch {
            Some(epoch) => epoch.remaining().min(self.count.unwrap_or(u64::MAX)),
            None => self.count.unwrap_or(1),
        };
        match (&self.out, epoch) {
            (None, Some(mut epoch)) => {
                return print_samples(out, samples, |buffer| epoch.fill(buffer).map(drop));
            }
            (None, None) => return print_samples(out, samples, |buffer| sampler.fill(buffer)),
            (Some(path), Some(mut epoch)) => epoch.write_npy(samples, path).map(drop)?,
            (Some(path), None) => sampler.write_npy(samples, path)?,
        }
        let written = Written { samples, positions: sampler.positions(), seed };
        out.print_with(&written, |out, written| {
            let samples = count(written.samples, "sample");
            out.text(format_args!("Wrote {samples}, drawn from {}", count(written.positions, "position")))
        })
    }

    fn sampler(&self, seed: u64) -> CommandResult<Sampler> {
        let implied = (self.out.is_some() && !self.filter.has_option("size")).then_some(Size::STANDARD);
        let filter = self.filter.clone().given(implied, Filter::size);
        let store = Store::open(&self.store)?;
        tell_names(&store, &self.filter)?;
        let sampler = store.sampler(&filter, seed).map_err(|error| match (error, implied) {
            (error @ Error::NothingToSample, Some(size)) => {
                Failure::Failed(format!("{error} (without --size, --out takes {size} games)"))
            }
            (error, _) => error.into(),
        })?;
        let sampler = match self.split {
            Some(Side::Train) => sampler.training_set(self.test_share)?,
            Some(Side::Test) => sampler.test_set(self.test_share)?,
            None => sampler,
        };
        Ok(sampler
            .random_symmetry(self.random_symmetry)
            .starting_at(self.offset)
            .given(self.history, Sampler::history)
            .liberties(self.liberties)
            .legal_moves(self.legal)
            .policy(self.policy)
            .evaluation(self.evaluation)
            .facts(self.facts)
            .data_names_no_points(self.data_names_no_points)
            .data(self.data))
    }
}

fn print_samples(
    out: &mut Output,
    count: u64,
    mut fill: impl FnMut(&mut [Sample]) -> crate::Result<()>,
) -> CommandResult {
    let mut buffer = vec![Sample::default(); BATCH as usize];
    for first in (0..count).step_by(buffer.len()) {
        let batch = &mut buffer[..(count - first).min(BATCH) as usize];
        fill(batch)?;
        for sample in batch {
            if out.is_json() { out.json(&SampleLine::of(sample)) } else { print(out, sample) }?;
        }
    }
    Ok(())
}

fn print(out: &mut Output, sample: &Sample) -> CommandResult {
    let Sample { position, next_move, game, node, .. } = sample;
    let mut facts = format!("{} to play; next {}", position.to_play, next_move.name(position.board.size()));
    if let Some(outcome) = sample.outcome {
        facts += &format!("; result {outcome}");
    }
    if let Some(komi) = sample.komi {
        facts += &format!("; komi {komi}");
    }
    out.text(Figure::new(&position.board))?;
    out.text(format_args!("{facts}; game {game}, node {node}\n"))
}

impl SampleLine {
    fn of(sample: &Sample) -> Self {
        let board = &sample.position.board;
        let size = board.size();
        Self {
            game: sample.game,
            node: sample.node,
            symmetry: sample.symmetry.number(),
            size: [size.columns(), size.rows()],
            board: board.to_string().lines().map(|row| row.replace(' ', "")).collect(),
            to_play: sample.position.to_play,
            next_move: sample.next_move.point.map_or("pass".to_owned(), |point| point.to_string()),
            winner: sample.outcome.map(|outcome| outcome.winner),
            result: sample.outcome,
            komi: sample.komi.map(Points::to_f64),
            move_number: sample.move_number,
        }
    }
}
