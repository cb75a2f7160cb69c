//! The figures of replies, and asking for them as SVG.

use serde::Serialize;

use super::{Fields, MatchLine, Reply, ShowReply, area};
use crate::go::{Board, Pattern, Point, Size};
use crate::search::Continuation;
use crate::store::{Error, ErrorKind, Result, Store};
use crate::study::{Figure, SimilarGame, count, game_name, wins};

/// More letters than this would crowd a diagram.
const MAX_LETTERS: usize = 8;

/// [`Figure::svg`], with each figure cropped to a rectangle such as `A19:K10` if there is one.
pub fn svg(figures: Vec<Figure>, crop: Option<&str>) -> Result<String> {
    let cropped = |figure: Figure| match crop {
        Some(rect) => area(rect, figure.size()).map(|area| figure.crop(area)),
        None => Ok(figure),
    };
    Ok(Figure::svg(&figures.into_iter().map(cropped).collect::<Result<Vec<_>>>()?))
}

/// The parameters `svg` and `crop`.
#[derive(Clone)]
pub(super) struct Drawing {
    pub is_asked: bool,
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
        let drawing = Self { is_asked: fields.flag("svg")?, crop: fields.value("crop")? };
        if drawing.crop.is_some() && !drawing.is_asked {
            return Err(Error::invalid(ErrorKind::Conflict, "crop is only for svg"));
        }
        Ok(drawing)
    }

    pub fn add_to<R>(&self, reply: R, figures: impl FnOnce(&R) -> Result<Vec<Figure>>) -> Result<Drawn<R>> {
        let svg = self.is_asked.then(|| svg(figures(&reply)?, self.crop.as_deref())).transpose()?;
        Ok(Drawn { reply, svg })
    }
}

impl Reply {
    /// The board that was looked up, with letters for the eight most played moves. The caption has their games.
    pub fn figure(&self, board: &Board) -> Figure {
        let moves = self.summary.moves.iter().map(|it| (it.next.played.point, it.next.games));
        self.lettered(Figure::new(board), moves, "games")
    }
}

impl Reply<Continuation> {
    /// [`Figure::of_pattern`], with letters for the eight commonest continuations. The caption has their hits.
    pub fn figure(&self, pattern: &Pattern, size: Size, origin: Option<Point>) -> Figure {
        let figure = Figure::of_pattern(pattern, size, origin);
        let area = figure.area();
        self.lettered(
            figure,
            self.summary.moves.iter().map(|it| (area.point_at(it.next.point()), it.next.total)),
            "hits",
        )
    }
}

impl<N> Reply<N> {
    fn lettered(
        &self,
        mut figure: Figure,
        moves: impl Iterator<Item = (Option<Point>, u64)>,
        noun: &str,
    ) -> Figure {
        let named =
            |(point, times): (Option<Point>, u64)| Some(format!("{}\u{a0}{times}", figure.letter(point?)?));
        let next: Vec<String> = moves.take(MAX_LETTERS).filter_map(named).collect();
        let figure =
            figure.caption(format!("{}{}.", count(self.summary.games, "game"), wins(self.summary.results)));
        if next.is_empty() {
            figure
        } else {
            figure.caption(format!("Next, in {noun}: {}.", next.join(", ")))
        }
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
        let moves = match from {
            Some(first) if (1..=last).contains(&first) => format!("Moves {first} to {last}"),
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
