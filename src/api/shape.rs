//! Naming a pattern, and the games that have a pattern or a position.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Fields, Given, PositionRequest, area, conflict_if, invalid};
use crate::filter::Filter;
use crate::go::{Color, Move, Pattern, Point};
use crate::lookup::Query;
use crate::search::{Anchor, PatternQuery};
use crate::store::{Error, ErrorKind, Result, Store};
use crate::study::pattern_in;

/// A pattern for boards of the position's size, or else a rectangle of the position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Shape {
    /// What to look for.
    pub pattern: Option<Pattern>,
    /// Two corners, such as `A19:G13` or `aa:gg`. The rectangle is pinned to the edges that it touches.
    pub rect: Option<String>,
    /// Only the hits that came about [in the order](PatternQuery::in_order) of the position's moves.
    pub in_order: bool,
    /// The same for other moves, such as `B[dd];W[cc]`.
    pub order: Option<String>,
    /// For a pattern, its [origin](PatternQuery::origin). That of a rectangle is its top left.
    pub origin: Option<Point>,
}

impl Shape {
    pub(super) fn check(&self, position: &PositionRequest) -> Result<()> {
        let has_pattern = self.pattern.is_some();
        let has_moves = position.moves.is_some() || position.node.is_some();
        let is_unclear = has_pattern == self.rect.is_some() || (has_pattern && position.is_given());
        conflict_if(is_unclear, "give either pattern, or rect and a position")?;
        let is_order_unclear = self.in_order && (!has_moves || self.order.is_some());
        conflict_if(is_order_unclear, "in_order needs moves or a node, and takes the place of order")?;
        conflict_if(self.origin.is_some() && !has_pattern, "an origin is only for a pattern")
    }

    /// The pattern that it names, and a query with the size of the boards to search, the origin and the order.
    pub(super) fn resolve(
        &self,
        store: &Store,
        position: &PositionRequest,
        query: PatternQuery,
    ) -> Result<(Pattern, PatternQuery)> {
        self.check(position)?;
        let order = match &self.order {
            Some(order) => Some(read_order(order)?),
            None => self.in_order.then(|| position.line(store, &query.filter)).transpose()?,
        };
        let query = query.given(order, PatternQuery::in_order);
        if let Some(pattern) = &self.pattern {
            let size = position.size.or(pattern.board_size()).unwrap_or_default();
            return Ok((pattern.clone(), query.size(size).given(self.origin, PatternQuery::origin)));
        }
        let board = position.resolve(store, &query.filter)?.board;
        let area = area(self.rect.as_deref().unwrap_or_default(), board.size())?;
        Ok((pattern_in(&board, area)?, query.size(board.size()).origin(area.top_left())))
    }

    /// Asks for an order of moves.
    pub fn set_order(&mut self, moves: &[Move]) {
        self.order = Some(Vec::from_iter(moves.iter().map(Move::to_string)).join(";"));
    }
}

/// These moves are not played, since what they capture may depend on others that are left out.
fn read_order(text: &str) -> Result<Vec<Move>> {
    let moves = text.split([';', ' ']).filter(|word| !word.is_empty()).map(str::parse);
    moves
        .collect::<Result<_, _>>()
        .map_err(|error| Error::invalid(ErrorKind::WrongMove, format!("order: {error}")))
}

/// The games to export: those that have a position or a shape, or all, as far as a filter keeps them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Matching", about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct Selection {
    /// Also match with the colours exchanged
    #[cfg_attr(feature = "cli", arg(long))]
    pub swap_colors: bool,
    /// For a whole position, as in `lookup`: match this orientation alone
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_symmetry: bool,
    /// For a whole position: ko marks must agree too
    #[cfg_attr(feature = "cli", arg(long))]
    pub match_ko: bool,
    /// For a pattern, as in `search`: where its top-left point may lie
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEFT,RIGHT,TOP,BOTTOM"))]
    pub anchor: Option<Anchor>,
    /// For a pattern: this colour is the next to play inside it
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W"))]
    pub next: Option<Color>,
    /// For a pattern: it appears at or before this move
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub max_move: Option<u32>,
}

impl Selection {
    /// Reads the parameters of an export. Gives what works out its filter for a store.
    pub fn read(mut fields: Fields) -> Result<impl Fn(&Store) -> Result<Filter> + Send + Sync> {
        let position = fields.take()?;
        let shape = fields.take()?;
        let selection: Self = fields.take()?;
        let query = PatternQuery::new().filter(fields.filter()?);
        fields.finish()?;
        Ok(move |store: &Store| selection.to_filter(store, &position, &shape, query.clone()))
    }

    /// A filter that keeps just those games. The query has the other conditions. A position with nothing but a size
    /// stands for all games on that board.
    pub fn to_filter(
        &self,
        store: &Store,
        position: &PositionRequest,
        shape: &Shape,
        mut query: PatternQuery,
    ) -> Result<Filter> {
        let Self { swap_colors, no_symmetry, match_ko, ref anchor, next, max_move } = *self;
        let is_search = *shape != Shape::default();
        let is_lookup = !is_search && position.is_given();
        let narrows_pattern = anchor.is_some() || next.is_some() || max_move.is_some();
        let is_either = is_search || is_lookup;
        conflict_if(swap_colors && !is_either, "exchanging colours is only for a position or a pattern")?;
        let narrows_lookup = no_symmetry || match_ko;
        conflict_if(narrows_lookup && !is_lookup, "an orientation or a ko is only for a whole position")?;
        conflict_if(
            narrows_pattern && !is_search,
            "an anchor, a next player or a last move is only for a pattern or a rectangle",
        )?;
        let filter = query.filter.clone();
        store.check_named_games(&filter)?;
        if is_search {
            query.anchor.clone_from(anchor);
            query.next = next;
            query.max_move = max_move;
            let (pattern, query) = shape.resolve(store, position, query.swap_colors(swap_colors))?;
            Ok(filter.games(store.search(&pattern, &query)?.games()?))
        } else if is_lookup {
            let query = Query::new()
                .filter(filter.clone())
                .symmetry(!no_symmetry)
                .match_ko(match_ko)
                .swap_colors(swap_colors);
            let games = store.lookup(&position.resolve(store, &filter)?.board, &query)?.games()?;
            Ok(filter.games(games))
        } else {
            Ok(filter.given(position.size, Filter::size))
        }
    }
}

/// A diagram in one plain form, however it was drawn, for a client that shows it on a board.
pub(super) fn diagram(text: &str) -> Result<Value> {
    let (pattern, to_play) = Pattern::read(text).map_err(invalid)?;
    let symbols: Vec<char> = pattern.size().points().filter_map(|point| pattern.symbol(point)).collect();
    let rows: Vec<_> = symbols.chunks(pattern.size().columns().into()).map(String::from_iter).collect();
    let drawn = pattern.borders;
    let sides = [("left", drawn.left), ("right", drawn.right), ("top", drawn.top), ("bottom", drawn.bottom)];
    let borders: Vec<_> = sides.into_iter().filter_map(|(side, is_drawn)| is_drawn.then_some(side)).collect();
    let size = pattern.board_size().map(|size| [size.columns(), size.rows()]);
    Ok(json!({ "rows": rows, "borders": borders, "size": size, "to_play": to_play }))
}
