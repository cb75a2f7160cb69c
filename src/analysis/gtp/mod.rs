//! A store as an engine that speaks the Go Text Protocol.

mod book;
mod controller;
mod second;

use std::io::{Read, Write};
use std::process::Command;
use std::time::Duration;

use self::book::Book;
use self::controller::{Answer, Controller, Failure};
use self::second::Second;
use super::Situation;
use super::katago::vertex;
use crate::filter::Filter;
use crate::go::{Color, Move, Points, Position, Size, Symmetry, Violation};
use crate::store::{Result, Store};

/// Sabaki would take a plain `analyze` for Leela Zero's, so that is not among them.
const COMMANDS: &str = "protocol_version name version known_command list_commands quit boardsize rectangular_boardsize \
    clear_board komi fixed_handicap place_free_handicap set_free_handicap play undo genmove showboard kata-analyze \
    lz-analyze kata-genmove_analyze lz-genmove_analyze kata-set-rules time_settings time_left";
/// What a second engine answers by itself, if it can.
const HANDED_OVER: [&str; 3] = ["final_score", "final_status_list", "kgs-time_settings"];
/// Lizzie wants to find a version of Leela Zero's protocol here.
const VERSION: &str = concat!("0.17.okonomi-", env!("CARGO_PKG_VERSION"));
/// The most moves in a game.
const MAX_MOVES: usize = 10_000;

/// Plays and shows what a store has, for a GUI or a match program. `docs/analysis.md` lists the commands.
#[derive(Debug)]
pub struct GtpEngine {
    book: Book,
    /// It is told of every change to the board, so it can take over at any move.
    second: Option<Second>,
    /// The situations of the game so far, of which there is at least one.
    line: Vec<Situation>,
}

impl GtpEngine {
    /// An engine that plays the commonest move of the games that a filter keeps, and out of book passes.
    pub fn new(store: Store, filter: Filter) -> Self {
        let book = Book { store, filter, seed: None, komi: None, rules: None };
        Self { book, second: None, line: vec![start(Position::default())] }
    }

    /// Has it draw each move by how often that was played. The same seed gives the same series of games.
    pub fn seed(mut self, seed: u64) -> Self {
        self.book.seed = Some(seed);
        self
    }

    /// Starts another GTP engine to hand over to out of book, which has this long for any answer that takes no search.
    pub fn second_engine(mut self, command: Command, timeout: Duration) -> Result<Self> {
        self.second = Some(Second::start(command, timeout)?);
        // Engines differ in the board that they start with.
        match self.obey("boardsize", &["19"]) {
            Err(Failure::Fatal(error)) => Err(error),
            _ => Ok(self),
        }
    }

    /// Answers commands until `quit` or the end of the input. It fails if the store, the second engine or the output does.
    pub fn serve(mut self, input: impl Read + Send + 'static, mut output: impl Write) -> Result<()> {
        let mut controller = Controller::new(input, &mut output)?;
        while let Some(line) = controller.line() {
            let line =
                line.split('#').next().unwrap_or_default().replace(|c: char| c.is_control() && c != '\t', "");
            let words: Vec<&str> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
            let has_id = words.first().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
            let (id, words) = if has_id { (words[0], &words[1..]) } else { ("", &words[..]) };
            let Some((&name, arguments)) = words.split_first().or(has_id.then_some((&"", &[]))) else {
                continue;
            };
            let answer = if name.ends_with("analyze") && self.commands().contains(&name) {
                self.analyse(id, name, arguments, &mut controller).map(|()| String::new())
            } else {
                self.obey(name, arguments).map(|answer| format!("={id} {answer}\n"))
            };
            match answer {
                Ok(answer) => controller.say(&answer)?,
                Err(Failure::Refused(reason)) => controller.refuse(id, &reason)?,
                Err(Failure::Fatal(error)) => {
                    controller.refuse(id, &error.to_string().replace('\n', " "))?;
                    return Err(error);
                }
            }
            if name == "quit" {
                break;
            }
        }
        Ok(())
    }

    fn commands(&self) -> Vec<&'static str> {
        // A controller does without these if they are not listed.
        let is_optional = |name: &str| matches!(name, "undo" | "set_free_handicap" | "rectangular_boardsize");
        let own = COMMANDS
            .split(' ')
            .filter(|name| self.second.is_none() || !is_optional(name) || self.second_knows(name));
        own.chain(HANDED_OVER.into_iter().filter(|name| self.second_knows(name))).collect()
    }

    fn second_knows(&self, command: &str) -> bool {
        self.second.as_ref().is_some_and(|second| second.knows(command))
    }

    fn now(&self) -> Situation {
        self.line[self.line.len() - 1]
    }

    fn obey(&mut self, name: &str, arguments: &[&str]) -> Answer {
        let size = self.now().position.board.size();
        let whole = [&[name], arguments].concat().join(" ");
        match (name, arguments) {
            ("protocol_version", _) => return Ok("2".to_owned()),
            ("name", _) => return Ok("okonomi".to_owned()),
            ("version", _) => return Ok(VERSION.to_owned()),
            ("known_command", [name]) => return Ok(self.commands().contains(name).to_string()),
            ("list_commands", _) => return Ok(self.commands().join("\n")),
            ("showboard", _) => return Ok(format!("\n{}", self.now().position.board.to_string().trim_end())),
            ("quit", _) => drop(self.tell(name)),
            ("boardsize" | "rectangular_boardsize", [_] | [_, _]) => {
                let size: Size = arguments.join("x").parse().map_err(|_| "unacceptable size")?;
                let command = if size.columns() == size.rows() {
                    format!("boardsize {}", size.rows())
                } else {
                    format!("rectangular_boardsize {} {}", size.columns(), size.rows())
                };
                self.tell(&command)?;
                self.tell("clear_board")?;
                self.line = vec![start(Position::new(size))];
            }
            ("clear_board", _) => {
                self.tell(name)?;
                self.book.seed = self.book.seed.map(|seed| seed.wrapping_add(1));
                self.line = vec![start(Position::new(size))];
            }
            ("komi", [komi]) => {
                let komi = parse(komi)?;
                self.tell(&whole)?;
                self.book.komi = Some(komi);
            }
            ("kata-set-rules", [_, ..]) => {
                if self.second_knows(name) {
                    self.tell(&whole)?;
                }
                self.book.rules = arguments.join(" ").parse().ok();
            }
            ("fixed_handicap" | "place_free_handicap", [stones]) => {
                // The protocol lets an engine place fewer free stones than it is asked for.
                let most = if name == "fixed_handicap" { u8::MAX } else { 9 };
                let position = Position::with_handicap(size, most.min(parse(stones)?))
                    .ok_or("invalid number of stones")?;
                // The protocol has the third stone at the top left.
                let board = position.board.turned(Symmetry::ALL[3]);
                let names: Vec<String> = board.stones().map(|(point, _)| point.name(size)).collect();
                self.obey("set_free_handicap", &Vec::from_iter(names.iter().map(String::as_str)))?;
                return Ok(names.join(" "));
            }
            ("set_free_handicap", [_, _, ..]) => {
                if self.now().position.board.stones().next().is_some() {
                    return Err("board not empty".into());
                }
                let mut position = Position::new(size);
                for name in arguments {
                    let stone = vertex(name, size).flatten().map(|point| Move::new(Color::Black, point));
                    position =
                        stone.and_then(|stone| position.after_either(stone).ok()).ok_or("bad vertex list")?;
                }
                self.tell(&whole)?;
                let handicap = arguments.len().try_into().unwrap_or(u8::MAX);
                self.line = vec![Situation { handicap, ..start(position) }];
            }
            ("play", [color, point]) => {
                self.play(Move { color: parse(color)?, point: vertex(point, size).ok_or("illegal move")? })?;
            }
            ("undo", _) if self.line.len() < 2 => return Err("cannot undo".into()),
            ("undo", _) => {
                self.tell(name)?;
                self.line.pop();
            }
            ("genmove", [color]) => return self.generate(parse(color)?),
            _ if self.second_knows(name) && (HANDED_OVER.contains(&name) || name.starts_with("time_")) => {
                return self.tell(&whole);
            }
            ("time_settings" | "time_left", _) => {}
            _ if self.commands().contains(&name) => return Err("syntax error".into()),
            _ => return Err("unknown command".into()),
        }
        Ok(String::new())
    }

    fn play(&mut self, played: Move) -> Answer<()> {
        let mut board = self.now().position.on_turn_of(played.color).board;
        let effect = board.execute(played, |_, _| {});
        // Some rules allow the suicide of a group, though none that of one stone.
        if effect.violation.is_some_and(|violation| violation != Violation::Suicide || !effect.lost_group) {
            return Err("illegal move".into());
        }
        self.tell(&format!("play {} {}", played.color, played.name(board.size())))?;
        self.record(played)
    }

    fn record(&mut self, played: Move) -> Answer<()> {
        if self.line.len() > MAX_MOVES {
            return Err("the game is too long".into());
        }
        let mut next = self.now().after(played);
        // Some controllers send handicap stones as moves.
        let stones = next.position.board.stones().filter(|&(_, color)| color == Color::Black).count();
        if stones >= 2 && stones == self.line.len() && self.line[0].handicap == 0 {
            next.handicap = stones.try_into().unwrap_or(u8::MAX);
        }
        self.line.push(next);
        Ok(())
    }

    /// Plays a move, and gives its name.
    fn generate(&mut self, color: Color) -> Answer {
        let now = self.now().on_turn_of(color);
        let size = now.position.board.size();
        for played in self.book.moves(&now, &self.line)? {
            // The second engine may have rules that forbid it.
            match self.play(played) {
                Err(Failure::Refused(_)) => {}
                outcome => return outcome.map(|()| played.name(size)),
            }
        }
        let name =
            if self.second.is_some() { self.tell(&format!("genmove {color}"))? } else { "pass".to_owned() };
        self.follow(color, &name)?;
        Ok(name)
    }

    /// Takes note of what the second engine has played.
    fn follow(&mut self, color: Color, name: &str) -> Answer<()> {
        match vertex(name, self.now().position.board.size()) {
            Some(point) => self.record(Move { color, point }),
            None if name.eq_ignore_ascii_case("resign") => Ok(()),
            None => Err("the second engine's move is not on the board".into()),
        }
    }

    /// Answers one of the four commands that report on a search, but for the empty line at its end.
    fn analyse(
        &mut self,
        id: &str,
        name: &str,
        arguments: &[&str],
        controller: &mut Controller<'_>,
    ) -> Answer<()> {
        let named = arguments.first().and_then(|word| word.parse::<Color>().ok());
        let rest = &arguments[usize::from(named.is_some())..];
        let color = named.unwrap_or(self.now().position.to_play);
        let now = self.now().on_turn_of(color);
        let plays = name.contains("genmove");
        let report = self.book.report(&now, name.starts_with("kata"))?;
        let is_known = if plays { !self.book.moves(&now, &self.line)?.is_empty() } else { report.is_some() };
        if let Some(second) = self.second.as_mut().filter(|second| !is_known && second.knows(name)) {
            let played =
                second.relay(id, &format!("{name} {color} {}", rest.join(" ")), plays, controller)?;
            return played.map_or(Ok(()), |name| self.follow(color, &name));
        }
        let last = if plays { Some(format!("play {}", self.generate(color)?)) } else { None };
        controller.say(&format!("={id}"))?;
        let interval =
            rest.strip_prefix(&["interval"]).unwrap_or(rest).first().and_then(|word| word.parse().ok());
        let interval = Duration::from_millis(10) * interval.unwrap_or(100).max(10);
        loop {
            report.iter().chain(&last).try_for_each(|line| controller.say(line))?;
            if plays || controller.speaks_within(interval) {
                return Ok(());
            }
        }
    }

    /// Gives a command to the second engine, if there is one, and waits for its answer.
    fn tell(&mut self, command: &str) -> Answer {
        self.second.as_mut().map_or(Ok(String::new()), |second| second.ask(command))
    }
}

fn start(position: Position) -> Situation {
    Situation::new(position, Points::from_hundredths(0), None)
}

fn parse<T: std::str::FromStr>(word: &str) -> Answer<T> {
    word.parse().map_err(|_| "syntax error".into())
}
