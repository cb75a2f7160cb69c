//! The ways to name a position.

use std::path::{Path, PathBuf};

use okonomi::{Board, Color, Move, NodeId, Position, Size, Store, sgf};

use super::input;
use crate::failure::{Failure, Outcome};
use crate::output::note;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Position (one of --moves, --board, --sgf, --node)")]
#[command(group = clap::ArgGroup::new("position").args(["moves", "board", "sgf", "node"]).required(true))]
pub struct PositionArgs {
    /// Moves in turn from Black: "Q16 D4 pass"; "W:D4" names the colour; "" is the empty board
    #[arg(long)]
    moves: Option<String>,
    /// The board for --moves: 19, 9, 9x5 [default: 19]
    #[arg(long, value_name = "N", conflicts_with_all = ["board", "sgf", "node"])]
    size: Option<Size>,
    /// A diagram: rows of X, O and . from the top; - is standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The main line of the first game in an SGF file; - is standard input
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// The move of --sgf; 0 is the board before the first [default: the end]
    #[arg(long = "move", value_name = "N", conflicts_with_all = ["moves", "board", "node"])]
    move_number: Option<usize>,
    /// A node of the store
    #[arg(long, value_name = "ID")]
    node: Option<NodeId>,
}

/// What the options name.
#[derive(Debug)]
pub enum Place {
    Node(NodeId),
    Board(Board),
}

impl PositionArgs {
    pub fn place(&self) -> Outcome<Place> {
        let board = match (self.node, &self.board, &self.sgf) {
            (Some(node), ..) => return Ok(Place::Node(node)),
            (_, Some(path), _) => input::read_diagram(path)?,
            (.., Some(path)) => board_in_sgf(path, self.move_number)?,
            _ => {
                position_after(Position::new(self.size()), self.moves.as_deref().unwrap_or_default())
                    .map_err(Failure::Failed)?
                    .board
            }
        };
        Ok(Place::Board(board))
    }

    pub fn reads_stdin(&self) -> bool {
        self.board.iter().chain(&self.sgf).any(|path| input::is_stdin(path))
    }

    /// The size that `--size` gives.
    pub fn size(&self) -> Size {
        self.size.unwrap_or_default()
    }

    pub fn board(&self, store: &Store) -> Outcome<Board> {
        match self.place()? {
            Place::Node(node) => Ok(store.board(node)?),
            Place::Board(board) => Ok(board),
        }
    }
}

/// The position after moves such as `Q16 D4`, `B Q16, B:D4` or `;B[pd];W[]`. The error says which move is wrong.
pub fn position_after(mut position: Position, moves: &str) -> Result<Position, String> {
    let size = position.board.size();
    let mut words = moves.split(|c: char| c.is_whitespace() || ",;:".contains(c)).filter(|w| !w.is_empty());
    for number in 1_usize.. {
        let Some(word) = words.next() else { break };
        let played = match word.parse::<Color>() {
            Ok(color) => {
                let point = words.next().ok_or_else(|| format!("move {number}: {word} has no point"))?;
                Move::parse(color, point, size)
            }
            Err(_) if word.contains('[') => word.parse(),
            Err(_) => Move::parse(position.to_play, word, size),
        };
        let played = played.map_err(|error| format!("move {number}: {error}"))?;
        if played.color != position.to_play && position.board.ko().is_some() {
            // The ko binds only the player whose turn it was.
            position.board.set_ko(None).map_err(|error| error.to_string())?;
        }
        position.to_play = played.color;
        position.play(played).map_err(|error| format!("move {number}: {error}"))?;
    }
    Ok(position)
}

fn board_in_sgf(path: &Path, number: Option<usize>) -> Outcome<Board> {
    let (bytes, shown) = (input::read(path, sgf::MAX_BYTES)?, input::shown(path));
    let record = sgf::Reader::new(&bytes).next().ok_or_else(|| Failure::in_file(shown, "it has no game"))?;
    let sgf::Record { game, warnings, .. } =
        record.map_err(|error| Failure::Failed(format!("{}:{}: {error}", shown.display(), error.line())))?;
    for warning in warnings {
        note("warning", format!("{}:{}: {warning}", shown.display(), warning.line()));
    }
    let Some(number) = number else { return Ok(game.main_line().last().unwrap_or(game.root()).board()) };
    game.board_at_move(number).ok_or_else(|| {
        let last = game.main_line().filter(|node| node.played().is_some()).count();
        Failure::in_file(shown, format!("there is no move {number}: the main line ends at move {last}"))
    })
}
