//! The figures of replies, and asking for them as SVG.

use std::cmp::Reverse;
use std::fmt::Display;
use std::str::FromStr;

use serde::Serialize;

use super::{Fields, MatchLine, Reply, ShowReply, area, conflict_if};
use crate::go::{Board, Move, Pattern, Point, Size};
use crate::search::Continuation;
use crate::store::{Error, ErrorKind, Result, Store};
use crate::study::{Figure, SimilarGame, count, game_name, wins};

/// More letters than this would crowd a diagram.
const MAX_LETTERS: usize = 8;

/// [`Figure::svg`], unless there is no figure. With a rectangle such as `A19:K10` it draws that part of those that have it.
pub fn svg(mut figures: Vec<Figure>, crop: Option<&str>) -> Result<Option<String>> {
    let Some(size) = figures.first().map(Figure::size) else { return Ok(None) };
    if let Some(rect) = crop {
        let cropped = |figure: Figure| area(rect, figure.size()).ok().and_then(|area| figure.crop(area));
        figures = figures.into_iter().filter_map(cropped).collect();
        if figures.is_empty() {
            area(rect, size)?;
            let cause = format!("nothing that is drawn lies in {rect}");
            return Err(Error::invalid(ErrorKind::WrongRectangle, cause));
        }
    }
    Ok(Some(Figure::svg(&figures)))
}

/// The parameters `svg` and `crop`.
pub(super) struct Drawing {
    is_asked: bool,
    crop: Option<String>,
}

/// A reply, with its figures if they were asked for.
#[derive(Serialize)]
pub(super) struct Drawn<R> {
    #[serde(flatten)]
    reply: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    svg: Option<String>,
}

impl Drawing {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let drawing = Self { is_asked: fields.flag("svg")?, crop: None };
        Ok(Self { crop: drawing.option(fields, "crop")?, ..drawing })
    }

    /// Takes a parameter that says how to draw.
    pub fn option<T: FromStr<Err: Display>>(&self, fields: &mut Fields, name: &str) -> Result<Option<T>> {
        let value = fields.value(name)?;
        conflict_if(value.is_some() && !self.is_asked, format_args!("{name} is only for svg"))?;
        Ok(value)
    }

    pub fn add_to<R>(&self, reply: R, figures: impl FnOnce(&R) -> Result<Vec<Figure>>) -> Result<Drawn<R>> {
        let svg = self.is_asked.then(|| svg(figures(&reply)?, self.crop.as_deref())).transpose()?.flatten();
        Ok(Drawn { reply, svg })
    }
}

impl Reply {
    /// The board that was looked up, with letters for the eight most played moves. The caption has their games.
    pub fn figure(&self, board: &Board) -> Figure {
        let moves = self.summary.moves.iter().map(|it| (it.next.played, it.next.games));
        self.lettered(Figure::new(board), moves.collect(), "game")
    }
}

impl Reply<Continuation> {
    /// [`Figure::of_pattern`], with letters for the eight commonest continuations. The caption has their hits.
    pub fn figure(&self, pattern: &Pattern, size: Size, origin: Option<Point>) -> Figure {
        let figure = Figure::of_pattern(pattern, size, origin);
        let area = figure.area();
        let moves = self.summary.moves.iter().flat_map(|it| {
            let point = area.point_at(it.next.point());
            it.next.by_color().map(move |(color, hits, _)| (Move { color, point }, hits))
        });
        self.lettered(figure, moves.collect(), "hit")
    }
}

impl<N> Reply<N> {
    fn lettered(&self, figure: Figure, mut moves: Vec<(Move, u64)>, noun: &str) -> Figure {
        moves.sort_by_key(|&(_, times)| Reverse(times));
        moves.truncate(MAX_LETTERS);
        let figure =
            figure.caption(format!("{}{}.", count(self.summary.games, "game"), wins(self.summary.results)));
        moves.into_iter().fold(figure, |figure, (played, times)| figure.choice(played, &count(times, noun)))
    }
}

impl MatchLine<SimilarGame> {
    /// [`Figure::of_similar`], with the game in its caption.
    pub fn figure(&self, store: &Store, board: &Board) -> Result<Figure> {
        let SimilarGame { game, move_number, distance, .. } = self.hit;
        let name = game_name(&store.entry(game)?);
        let key = if distance > 0 {
            " Only that game has the stones with squares, and it lacks the small ones."
        } else {
            ""
        };
        Ok(Figure::of_similar(board, &self.hit)
            .caption(format!("Move {move_number} of {name}: distance {distance}.{key}")))
    }
}

impl ShowReply {
    /// Its board with its marks, and the game in the caption. The moves are numbered if there is one to start `from`.
    pub fn figure(&self, store: &Store, from: Option<u32>) -> Result<Figure> {
        let last = self.move_number;
        let moves = match from.map(|first| first.max(1)) {
            Some(first) if first <= last => format!("Moves {first} to {last}"),
            Some(first) => {
                let cause = format!(
                    "the numbers cannot start at move {first}, since the board is that of move {last}"
                );
                return Err(Error::invalid(ErrorKind::OutOfRange, cause));
            }
            None => format!("Move {last}"),
        };
        let game = store.game(self.game.id)?;
        let node = self.node.and_then(|node| game.nodes().nth((node.0 - self.game.root.0) as usize));
        let figure =
            node.map_or(Figure::new(&self.board), |node| Figure::of_moves(node, from.unwrap_or(u32::MAX)));
        Ok(figure.caption(format!("{moves} of {}.", game_name(&store.entry(self.game.id)?))))
    }
}
