//! `okonomi cards play`.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::DealArgs;
use crate::cards::{Deck, Hand, Mistake, MistakeKind, Order, Play, Puzzle, Rules, Score, Step};
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, write_stderr};
use crate::export::Staged;

/// How much of a line is kept: enough that what is cut here is still too long for an answer.
const LINE_BYTES: u64 = 1 << 16;

const HELP: &str = "Type an answer, or: hint, solution or skip, score, help, quit.";

/// Play in the terminal
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Type an answer such as (A + 2) x 8 / 1, or: hint, solution or skip, score, help, quit.
A hand is worth 3 points, less 1 for each of its two hints.

Examples:
  okonomi cards play
  okonomi cards play court.deck -n 10 --seed 7
  okonomi cards play --level hard --save game.24")]
pub struct Args {
    /// A file from `cards build` [default: cards 1 to 9, making 24 by the standard rules]
    deck: Option<PathBuf>,
    /// Stop after this many hands [default: play until `quit`]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<u64>,
    #[command(flatten)]
    deal: DealArgs,
    /// Keep the game in this file. If the file has one, that game goes on, whatever the deck, level and seed
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

/// What the game says.
#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Start {
        target: [i32; 2],
        rules: String,
        seed: u64,
        #[serde(skip)]
        puzzle: Puzzle,
    },
    Hand {
        number: u64,
        cards: [u8; 4],
        #[serde(skip)]
        hand: Hand,
    },
    Right {
        points: u64,
        total: u64,
    },
    Wrong {
        mistake: Mistake,
    },
    Hint {
        hint: String,
        steps: Vec<Step>,
    },
    Solution {
        solution: String,
        value: i32,
        steps: Vec<Step>,
    },
    Help {
        help: &'static str,
    },
    Score {
        points: u64,
        solved: u64,
        played: u64,
        mistakes: u64,
    },
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let saved = self.save.as_deref().map(read_saved).transpose()?.flatten();
        let mut play = saved.map_or_else(|| self.new_game(), Ok)?;
        let keep = |play: &Play| self.save.as_deref().map_or(Ok(()), |path| save(path, play));
        keep(&play)?;
        let puzzle = play.puzzle();
        let target = puzzle.target.range().into_inner().into();
        out.print(&Event::Start { target, rules: puzzle.rules.to_string(), seed: play.seed(), puzzle })?;

        let mut shown = play.score().played;
        let last = self.count.map(|count| shown.saturating_add(count));
        while Some(play.score().played) != last {
            if shown == play.score().played {
                shown += 1;
                out.print(&Event::Hand { number: shown, cards: play.hand().cards(), hand: play.hand() })?;
            }
            out.flush()?;
            let Some(line) = read_line()? else { break };
            let event = match line.trim().to_lowercase().as_str() {
                "" => continue,
                "quit" | "q" | "exit" => break,
                "hint" | "h" => {
                    let hint = play.take_hint();
                    Event::Hint { hint: hint.to_string(), steps: hint.steps().collect() }
                }
                "solution" | "s" | "skip" | "next" | "pass" => {
                    let solution = play.give_up();
                    let steps = solution.steps().to_vec();
                    Event::Solution { solution: solution.to_string(), value: solution.value(), steps }
                }
                "score" => play.score().into(),
                "help" | "?" => Event::Help { help: HELP },
                _ => match play.answer(line.trim_end_matches(['\r', '\n'])) {
                    Ok(points) => Event::Right { points, total: play.score().points },
                    Err(mistake) => Event::Wrong { mistake },
                },
            };
            keep(&play)?;
            out.print(&event)?;
        }
        out.print(&Event::from(play.score()))
    }

    fn new_game(&self) -> CommandResult<Play> {
        let deck = match &self.deck {
            Some(path) => Deck::open(path)?,
            None => Deck::build(Puzzle::default(), Order::Sorted, 1..=9)?,
        };
        let play = self.deal.hands_of(&deck).and_then(|hands| Play::new(&hands, self.deal.seed()));
        play.map_err(|error| Failure::in_file(&self.deck.clone().unwrap_or_default(), error))
    }
}

/// Prompts for a line. `None` at the end of the input.
fn read_line() -> CommandResult<Option<String>> {
    let mut input = io::stdin().lock();
    if input.is_terminal() {
        write_stderr("> ");
    }
    let unreadable = |error| Failure::Failed(format!("cannot read standard input: {error}"));
    let mut line = Vec::new();
    let len = input.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).map_err(unreadable)?;
    if len as u64 == LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(unreadable)?;
    }
    Ok((len > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}

impl From<Score> for Event {
    fn from(Score { points, solved, played, mistakes, .. }: Score) -> Self {
        Self::Score { points, solved, played, mistakes }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start { puzzle, seed, .. } => {
                let manner = match puzzle.rules {
                    Rules::Whole => " and brackets. Divisions must be exact",
                    Rules::LeftToRight => ", left to right. Divisions must be exact, and no step negative",
                    _ => " and brackets",
                };
                write!(
                    f,
                    "Make {} from all four cards with + - * /{manner}. (Seed {seed}.)\n{HELP}",
                    puzzle.target
                )
            }
            Self::Hand { number, hand, .. } => write!(f, "\nHand {number}: {hand}"),
            Self::Right { points, total } => write!(f, "Right! +{points}, for a score of {total}."),
            Self::Wrong { mistake } if mistake.kind() == MistakeKind::Unfinished => {
                write!(f, "That is unfinished: {mistake}.")
            }
            Self::Wrong { mistake } => write!(f, "No: {mistake}."),
            Self::Hint { hint, .. } => write!(f, "Hint: {hint}."),
            Self::Solution { solution, value, .. } => write!(f, "Solution: {solution} = {value}"),
            Self::Help { help } => f.write_str(help),
            Self::Score { points, solved, played, mistakes } => {
                write!(f, "Score: {points}. Hands solved: {solved} of {played}. Wrong answers: {mistakes}.")
            }
        }
    }
}

/// `None` if there is no such file. Any other file than a saved game is an error, so it is never replaced.
fn read_saved(path: &Path) -> CommandResult<Option<Play>> {
    let mut bytes = Vec::new();
    match File::open(path)
        .and_then(|file| file.take(Play::MAX_SAVED_BYTES as u64 + 1).read_to_end(&mut bytes))
    {
        Ok(_) => Play::restore(&bytes).map(Some).map_err(|error| Failure::in_file(path, error)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Failure::in_file(path, format!("cannot read: {error}"))),
    }
}

/// After a crash the file has the old game or the new one, whole.
fn save(path: &Path, play: &Play) -> CommandResult {
    Ok(Staged::replacing(path).write(&play.save())?)
}
