//! Where a game left known play.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::{KnownMove, Surveyor};
use crate::analysis::{Situation, Stage, Verdict, main_stages};
use crate::engine::require_wanted;
use crate::filter::Filter;
use crate::go::{Area, Board, Game, GameNode, Move, Point, Size, Symmetry};
use crate::lookup::{NextMove, Query};
use crate::search::Narrowing;
use crate::store::{Error, ErrorKind, GameId, Result, Store};

/// In the order of the symmetries that take each to the top left, and back.
const CORNERS: [&str; 4] = ["top left", "top right", "bottom left", "bottom right"];

/// About how many more moves of a corner are known, once a shape has become rare.
const MOVES_AFTER_A_BASE: usize = 4;

/// The most answers that a reviewer remembers.
const MAX_ANSWERS: usize = 10_000;

/// The games that [`Store::review`] compares a game with. By default that is all but the game itself.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReviewQuery {
    pub(crate) filter: Filter,
}

impl ReviewQuery {
    /// The most moves in a game that is reviewed.
    pub const MAX_MOVES: usize = 2000;

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only the games that this filter keeps, and any earlier one.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: self.filter.and(filter) }
    }
}

/// How a game's main line compares with the games of a store.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Review {
    /// How many games it has been compared with: those of its size that the filter keeps. With none, nothing is new,
    /// and the list of corners is empty. So is that of moves, unless some have been analysed.
    pub games: u64,
    /// The number of the first move after which no game has the position.
    pub novelty: Option<u32>,
    /// Every move. A game can come back to known play after its novelty.
    pub moves: Vec<ReviewedMove>,
    /// The numbers of the five moves that lost the most, the worst first. Each lost at least a point, and was not the
    /// engine's first choice.
    pub mistakes: Vec<u32>,
    /// The four corners, in reading order. A board with a single row or column has none.
    pub corners: Vec<CornerReview>,
    /// The stored games that it is a record of, by their leads. It has not been compared with them.
    pub copies: Vec<GameId>,
}

/// A move of the reviewed game.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ReviewedMove<Known = NextMove> {
    /// Its number, from 1.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub move_number: u32,
    /// The move.
    pub played: Move,
    /// The games that have the position after it.
    pub games: u64,
    /// What was played from the position before it, most played first.
    pub known: Vec<Known>,
    /// What the stored evaluations say of it.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub verdict: Verdict,
}

/// How the play in one corner compares with that in any corner of the games, with either colour first.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CornerReview {
    /// `top left`, `top right`, `bottom left` or `bottom right`.
    pub name: &'static str,
    /// A quarter of the board, without any middle lines.
    #[cfg_attr(feature = "serde", serde(rename = "rect"))]
    pub area: Area,
    /// The number of the first move after which no game has these stones in a corner.
    pub novelty: Option<u32>,
    /// The moves in the corner, up to its novelty.
    pub moves: Vec<ReviewedMove<KnownMove>>,
}

/// A move of the main line, between its boards.
pub(crate) struct Step {
    pub move_number: u32,
    pub played: Move,
    pub before: Situation,
    pub after: Situation,
    pub verdict: Verdict,
}

impl Store {
    /// Finds where a game's main line left known play, on the whole board and in each corner, and what was played
    /// there instead. [`Review::annotate`] writes that into the game.
    ///
    /// ```
    /// use okonomi::{Game, NodeIndex, Size, Store};
    /// use okonomi::study::ReviewQuery;
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let mut mine = Game::new(Size::STANDARD);
    /// let first = mine.add_move(NodeIndex::ROOT, "B[pd]".parse()?)?;
    /// mine.add_move(first, "W[jj]".parse()?)?;
    /// let review = Store::open(&folder)?.review(&mine, &ReviewQuery::new())?;
    /// assert_eq!(review.novelty, Some(2));
    /// assert!(review.moves[1].known.iter().any(|known| known.played.name(Size::STANDARD) == "D4"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&self, game: &Game, query: &ReviewQuery) -> Result<Review> {
        if game.main_line().filter_map(GameNode::played).nth(ReviewQuery::MAX_MOVES).is_some() {
            let cause = format!("the game's main line is over the limit of {} moves", ReviewQuery::MAX_MOVES);
            return Err(Error::invalid(ErrorKind::OverLimit, cause));
        }
        let mut steps = self.judged_steps(game)?;
        let copies = self.games_with(game)?;
        let filter = query.filter.clone().records(false).except(copies.iter().copied());
        let games = self.count_games(&filter.clone().size(game.size()))?;
        if games == 0 && !steps.iter().any(Step::is_judged) {
            steps.clear();
        }
        let mut reviewer = Reviewer::new(self, &filter, game.size());
        let moves = steps.iter().map(|step| reviewer.on_whole_board(step)).collect::<Result<Vec<_>>>()?;
        let corners = if games == 0 { Vec::new() } else { reviewer.corners(&steps)? };
        let novelty = novelty(&moves).filter(|_| games > 0);
        Ok(Review { games, novelty, mistakes: mistakes(&steps), moves, corners, copies })
    }

    /// As many steps as a review takes, with their verdicts.
    pub(crate) fn judged_steps(&self, game: &Game) -> Result<Vec<Step>> {
        let judge =
            |step: Step| Ok(Step { verdict: self.verdict(&step.before, step.played, &step.after)?, ..step });
        steps(game).take(ReviewQuery::MAX_MOVES).map(judge).collect()
    }
}

/// The steps have no verdicts yet.
pub(super) fn steps(game: &Game) -> impl Iterator<Item = Step> {
    main_stages(game).filter_map(|Stage { node, move_number, before, after }| {
        let played = node.played()?;
        Some(Step { move_number, played, before: before?, after, verdict: Verdict::default() })
    })
}

impl Step {
    /// Whether an engine has seen either of its boards.
    pub fn is_judged(&self) -> bool {
        self.verdict != Verdict::default()
    }

    /// What it lost, if that was at least a point.
    pub fn mistake(&self) -> Option<f64> {
        // If the lead falls after the engine's own choice, the engine was wrong and not the player.
        let is_unforced = self.verdict.best.as_ref().is_none_or(|best| best.point != self.played.point);
        self.verdict.points_lost.filter(|&lost| lost >= 1.0 && is_unforced)
    }
}

/// [`Review::mistakes`].
pub(crate) fn mistakes(steps: &[Step]) -> Vec<u32> {
    let mut losses: Vec<_> =
        steps.iter().filter_map(|step| Some((step.mistake()?, step.move_number))).collect();
    losses.sort_by(|a, b| b.0.total_cmp(&a.0));
    losses.into_iter().take(5).map(|(_, number)| number).collect()
}

fn novelty<Known>(moves: &[ReviewedMove<Known>]) -> Option<u32> {
    moves.iter().find(|reviewed| reviewed.games == 0).map(|reviewed| reviewed.move_number)
}

/// For the boards that have been asked about: the games that have each, and what was played next.
struct Answers<Known>(HashMap<Board, (u64, Vec<Known>)>);

impl<Known: Clone> Answers<Known> {
    /// Reviews a step, whose boards `view` turns into those to ask about.
    fn review(
        &mut self,
        step: &Step,
        view: impl Fn(&Board) -> Board,
        mut ask: impl FnMut(&Board) -> Result<(u64, Vec<Known>)>,
    ) -> Result<ReviewedMove<Known>> {
        if self.0.len() > MAX_ANSWERS {
            // The boards with the fewest stones are the likeliest to come again, and cost the most to ask about.
            let mut stones: Vec<usize> = self.0.keys().map(Board::stone_count).collect();
            let (_, &mut median, _) = stones.select_nth_unstable(MAX_ANSWERS / 2);
            self.0.retain(|board, _| board.stone_count() < median);
        }
        let before = view(&step.before.position.board);
        let after = view(&step.after.position.board);
        for board in [before, after] {
            if let Entry::Vacant(place) = self.0.entry(board) {
                place.insert(ask(&board)?);
            }
        }
        Ok(ReviewedMove {
            move_number: step.move_number,
            played: step.played,
            games: self.0[&after].0,
            known: self.0[&before].1.clone(),
            verdict: step.verdict.clone(),
        })
    }
}

/// Compares games of one size with those that a filter keeps.
pub(super) struct Reviewer<'a> {
    surveyor: Surveyor<'a>,
    size: Size,
    boards: Answers<NextMove>,
    corners: Answers<KnownMove>,
}

impl<'a> Reviewer<'a> {
    pub fn new(store: &'a Store, filter: &'a Filter, size: Size) -> Self {
        let narrowing = Narrowing::new(MOVES_AFTER_A_BASE, size.area());
        let surveyor = Surveyor { store, filter, anchor: None, swap_colors: true, narrowing };
        Self { surveyor, size, boards: Answers(HashMap::new()), corners: Answers(HashMap::new()) }
    }

    pub fn on_whole_board(&mut self, step: &Step) -> Result<ReviewedMove> {
        let Surveyor { store, filter, .. } = self.surveyor;
        let ask = |board: &Board| {
            require_wanted()?;
            let summary = store.lookup_as_it_is(board, &Query::new().filter(filter.clone()))?.summary()?;
            Ok((summary.games, summary.moves))
        };
        self.boards.review(step, |&board| board, ask)
    }

    /// Each corner is turned to the top left, so that corners which start alike share their searches.
    pub fn corners(&mut self, steps: &[Step]) -> Result<Vec<CornerReview>> {
        let size = self.size;
        if size.columns() == 1 || size.rows() == 1 {
            return Ok(Vec::new());
        }
        self.surveyor.narrowing.forget();
        let top_left = Area::new(Point::at(0, 0), Point::at(size.columns() / 2 - 1, size.rows() / 2 - 1));
        let mut ask = |board: &Board| {
            self.surveyor.survey(board, Some(top_left)).map(|survey| (survey.games, survey.moves))
        };
        let mut corners = Vec::new();
        for (name, symmetry) in CORNERS.into_iter().zip(Symmetry::ALL) {
            let area = top_left.turned(symmetry, size);
            let mut moves = Vec::new();
            for step in
                steps.iter().filter(|step| step.played.point.is_some_and(|point| area.contains(point)))
            {
                let mut reviewed =
                    self.corners.review(step, |board| top_left.cut(&board.turned(symmetry)), &mut ask)?;
                for known in &mut reviewed.known {
                    known.played = symmetry.turn_move(known.played, size);
                }
                let is_novelty = reviewed.games == 0;
                moves.push(reviewed);
                if is_novelty {
                    break;
                }
            }
            corners.push(CornerReview { name, area, novelty: novelty(&moves), moves });
        }
        Ok(corners)
    }
}
