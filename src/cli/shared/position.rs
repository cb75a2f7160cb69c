//! The ways to name a position.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::input;
use crate::analysis::Situation;
use crate::api::{PositionRequest, moves_for, play_for, situation_for};
use crate::cli::failure::{CommandResult, Failure};
use crate::go::{GameNode, Points, RuleSet};
use crate::sgf::Encoding;
use crate::{Color, Filter, Game, Move, NodeId, Position, Size, Store};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Position (one of --moves, --board, --sgf, --node)")]
#[command(group = clap::ArgGroup::new("position").args(["moves", "board", "sgf", "node"]).required(true))]
pub struct PositionArgs {
    /// Moves in turn from Black: "Q16 D4 pass"; "W:D4" names the colour; "" is the empty board
    #[arg(long)]
    moves: Option<String>,
    /// The board for --moves: 19, 9, 9x5 [default: 19]
    #[arg(long, value_name = "N", conflicts_with_all = ["board", "sgf", "node"])]
    pub size: Option<Size>,
    /// A diagram: rows of X, O and . from the top; - is standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The main line of the first game in an SGF, GIB, NGF or UGF file; - is standard input
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// The encoding of --sgf, whatever it declares: utf-8, gbk, shift_jis, euc-kr, ...
    #[arg(long, value_name = "LABEL", requires = "sgf")]
    encoding: Option<Encoding>,
    /// The move of --sgf; 0 is the board before the first [default: the end]
    #[arg(long = "move", value_name = "N", conflicts_with_all = ["moves", "board", "node"])]
    pub move_number: Option<usize>,
    /// A node of the store
    #[arg(long, value_name = "ID")]
    node: Option<NodeId>,
    #[arg(skip)]
    record: OnceLock<Game>,
}

impl PositionArgs {
    /// The request for what the options name among the games of a filter: a node, or else a board.
    pub fn request(&self, filter: &Filter) -> CommandResult<PositionRequest> {
        let mut request = PositionRequest { node: self.node, ..PositionRequest::default() };
        let start = match (self.node, &self.board, &self.sgf) {
            (Some(_), ..) => return Ok(request),
            (_, Some(path), _) => input::read_diagram(path)?,
            (.., Some(path)) => place_in_file(self.game(path)?, path, self.move_number)?.1,
            _ => Position::new(self.size.unwrap_or_default()),
        };
        request.board = Some(play_for(filter, start, self.moves.as_deref().unwrap_or_default())?);
        Ok(request)
    }

    /// The position itself, which peers can be asked about.
    pub fn resolve(&self, store: Option<&Store>, filter: &Filter) -> CommandResult<Position> {
        let request = self.request(filter)?;
        match store {
            Some(store) => Ok(request.resolve(store, filter)?),
            None => request.board.ok_or_else(|| Failure::usage("--node needs a local store")),
        }
    }

    /// The moves that lead to the position.
    pub fn line(&self, store: Option<&Store>, filter: &Filter) -> CommandResult<Vec<Move>> {
        if let Some(moves) = &self.moves {
            return Ok(moves_for(filter, Position::new(self.size.unwrap_or_default()), moves)?);
        }
        if let Some(path) = &self.sgf {
            let moves = self.game(path)?.main_line().filter_map(GameNode::played);
            return Ok(moves.take(self.move_number.unwrap_or(usize::MAX)).collect());
        }
        let store = store.filter(|_| self.node.is_some());
        let store = store.ok_or_else(|| Failure::usage("--in-order needs --moves, --sgf or --node"))?;
        Ok(self.request(filter)?.line(store, filter)?)
    }

    /// The game of `--sgf`, which is read only once, since it may come from standard input.
    fn game(&self, path: &Path) -> CommandResult<&Game> {
        if let Some(game) = self.record.get() {
            return Ok(game);
        }
        let game = input::read_game(path, self.encoding)?;
        Ok(self.record.get_or_init(|| game))
    }

    /// The position with its prisoners, on the terms of its game as far as none are given.
    pub fn situation(
        &self,
        store: &Store,
        filter: &Filter,
        komi: Option<Points>,
        rules: Option<RuleSet>,
    ) -> CommandResult<Situation> {
        let situation = if let Some(node) = self.node {
            store.situation(node)?
        } else if let Some(path) = &self.sgf {
            let (node, position) = place_in_file(self.game(path)?, path, self.move_number)?;
            Situation { position, ..Situation::at(node) }
        } else {
            let start = self.board.as_deref().map(input::read_diagram).transpose()?;
            let start = start.unwrap_or(Position::new(self.size.unwrap_or_default()));
            let moves = self.moves.as_deref().unwrap_or_default();
            situation_for(filter, start, moves, komi, rules)?
        };
        Ok(Situation {
            komi: komi.unwrap_or(situation.komi),
            rules: rules.unwrap_or(situation.rules),
            ..situation
        })
    }

    /// The game of `--sgf`, if no move of it is named.
    pub fn whole_game(&self) -> CommandResult<Option<Game>> {
        let path = self.sgf.as_ref().filter(|_| self.move_number.is_none());
        path.map(|path| self.game(path).cloned()).transpose()
    }

    pub fn is_given(&self) -> bool {
        self.moves.is_some() || self.board.is_some() || self.sgf.is_some() || self.node.is_some()
    }

    pub fn reads_stdin(&self) -> bool {
        self.board.iter().chain(&self.sgf).any(|path| input::is_stdin(path))
    }
}

fn place_in_file<'a>(
    game: &'a Game,
    path: &Path,
    number: Option<usize>,
) -> CommandResult<(GameNode<'a>, Position)> {
    let Some(number) = number else {
        let end = game.main_line().last().unwrap_or(game.root());
        return Ok((end, Position { board: end.board(), to_play: end.to_play() }));
    };
    let board = game.board_at_move(number).ok_or_else(|| {
        let last = game.main_line().filter(|node| node.played().is_some()).count();
        let cause = format!("there is no move {number}: the main line ends at move {last}");
        Failure::in_file(input::shown(path), cause)
    })?;
    // No node has the board before a move that the root holds.
    let first_player = game.root().played().map_or(Color::Black, |played| played.color);
    let node = game.node_at_move(number);
    Ok((
        node.unwrap_or(game.root()),
        Position { board, to_play: node.map_or(first_player, GameNode::to_play) },
    ))
}
