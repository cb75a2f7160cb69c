//! Where one player's games left known play, and where they lost points.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::{KnownMove, ReviewQuery, Reviewer, Step, steps};
use crate::analysis::Candidate;
use crate::filter::{Condition, Filter, Scope, SegmentFilter};
use crate::games::Sort;
use crate::go::{Area, Board, Color, Move, Size, Symmetry};
use crate::store::{GameId, Result, Store};

/// The most mistakes in a report.
const MAX_MISTAKES: usize = 10;
/// Each stage of a game, and its last move on a 19x19 board.
const STAGES: [(&str, usize); 3] = [("opening", 50), ("middle game", 150), ("endgame", usize::MAX)];

/// Whose games [`Store::report`] reads, and what it compares them with.
#[derive(Clone, Debug)]
#[must_use]
pub struct ReportQuery {
    player: String,
    filter: Filter,
    latest: Option<usize>,
}

impl ReportQuery {
    /// All the games of a [player](Filter::player), against all the others.
    pub fn new(player: &str) -> Self {
        Self { player: player.to_owned(), filter: Filter::new(), latest: None }
    }

    /// Only against the games that this filter keeps, and any earlier one. An [opponent](Filter::opponent) chooses the
    /// player's own games instead, and a size chooses both.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: self.filter.and(filter), ..self }
    }

    /// Only this many of the player's games, the newest first.
    pub fn latest(self, games: usize) -> Self {
        Self { latest: Some(games), ..self }
    }

    /// A filter with all the names that it has.
    pub fn names(&self) -> Filter {
        self.filter.clone().player(&self.player)
    }
}

/// What [`Store::report`] gives.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// The player's games that were read.
    pub games: u64,
    /// How many of them the player won. If the name fits both sides, a game is neither won nor lost.
    pub wins: u64,
    /// How many the player lost.
    pub losses: u64,
    /// The games that they were compared with.
    pub others: u64,
    /// The most repeated first, and then those in which the others have most often played on.
    pub departures: Vec<Departure>,
    /// The opening, the middle game and the endgame, as far as they have analysed moves.
    pub stages: Vec<StageLoss>,
    /// The ten moves that lost the most, the worst first. Each is a [mistake](super::Review::mistakes).
    pub mistakes: Vec<Mistake>,
}

/// A move of the player's with which a game left known play, on the whole board or in a corner.
///
/// It stands for the same move under any symmetry, and for a corner with either colour. It lies as in the first of its games.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Departure {
    /// The board before the move. For a corner it has only the stones there.
    pub board: Board,
    /// The [corner](super::CornerReview), or `None` for the whole board.
    #[cfg_attr(feature = "serde", serde(rename = "rect"))]
    pub area: Option<Area>,
    /// The move.
    pub played: Move,
    /// Its number in the first of its games.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub move_number: u32,
    /// The games in which it was played, in order.
    pub games: Vec<GameId>,
    /// How many of them the player won.
    pub wins: u64,
    /// How many the player lost.
    pub losses: u64,
    /// What the others play there, most played first. There is at least one move.
    pub known: Vec<KnownMove>,
}

/// What the player's analysed moves lost in one stage of the games.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct StageLoss {
    /// `opening` up to move 50, `middle game` up to move 150, and `endgame`. On other boards than 19x19 those numbers go
    /// with the area.
    pub name: &'static str,
    /// The moves.
    pub moves: u64,
    /// What they lost together.
    pub points_lost: f64,
}

/// One of the player's worst moves.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Mistake {
    /// Its game.
    pub game: GameId,
    /// Its number.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub move_number: u32,
    /// The board before it.
    pub board: Board,
    /// The move.
    pub played: Move,
    /// How far the player's lead fell.
    pub points_lost: f64,
    /// The engine's first choice.
    pub best: Option<Candidate>,
}

/// One of the player's games.
#[derive(Clone, Copy)]
struct OwnGame {
    id: GameId,
    size: Size,
    /// By colour: whether the name fits that side.
    sides: [bool; 2],
    /// Whether the player won. `None` for a game that was neither won nor lost.
    won: Option<bool>,
}

/// What the games so far have brought.
#[derive(Default)]
struct Findings {
    /// By [`Departure::key`].
    departures: HashMap<(bool, Size, Vec<u8>, Move), Departure>,
    /// By stage: the moves, and the hundredths of a point that they lost.
    stages: [(u64, i64); 3],
    mistakes: Vec<Mistake>,
}

impl Store {
    /// Reviews each of a player's games against the games of others, and gathers the player's own novelties and losses.
    /// It reads main lines, up to [`ReviewQuery::MAX_MOVES`] moves of each. [`Report::problems`] makes exercises of it.
    ///
    /// ```
    /// use okonomi::Store;
    /// use okonomi::study::ReportQuery;
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let report = Store::open(&folder)?.report(&ReportQuery::new("Cy"))?;
    /// assert_eq!((report.games, report.others), (1, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn report(&self, query: &ReportQuery) -> Result<Report> {
        let mut mine = Filter::new().exact(query.filter.exact);
        let mut others = query.filter.clone().records(false);
        mine.conditions.extend(others.conditions.extract_if(.., |it| matches!(it, Condition::Opponent(_))));
        mine.conditions
            .extend(others.conditions.iter().filter(|it| matches!(it, Condition::Size(_))).cloned());
        let all_mine = self.own_games(&Filter::new().player(&query.player).exact(mine.exact))?;
        let others = others.except(all_mine.iter().map(|(_, game)| game.id));
        let mut own = self.own_games(&mine.player(&query.player))?;
        own.sort_by_key(|&(newest, game)| (newest, Reverse(game.id)));
        own.truncate(query.latest.unwrap_or(usize::MAX));
        own.sort_by_key(|(_, game)| game.id);
        let mut by_size = BTreeMap::<Size, Vec<OwnGame>>::new();
        own.iter().for_each(|&(_, game)| by_size.entry(game.size).or_default().push(game));

        let others_count = self.count_games(&others)?;
        let mut findings = Findings::default();
        for (size, games) in by_size {
            let mut reviewer = Reviewer::new(self, &others, size);
            for game in games {
                let record = self.live_game(game.id)?.decode_without_data(true)?;
                let mut steps: Vec<Step> = steps(&record).take(ReviewQuery::MAX_MOVES).collect();
                findings.add_departures(&mut reviewer, game, &steps)?;
                for step in steps.iter_mut().filter(|step| game.sides[step.played.color as usize]) {
                    step.verdict = self.verdict(&step.before, step.played, &step.after)?;
                    findings.add_verdict(game, step);
                }
            }
        }
        let mut departures: Vec<_> = findings.departures.into_values().collect();
        departures.sort_by_cached_key(|it| {
            let known: u64 = it.known.iter().map(|known| known.hits).sum();
            (Reverse(it.games.len()), Reverse(known), it.games[0], it.move_number, it.area.is_some())
        });
        let stages = STAGES.iter().zip(findings.stages).filter(|&(_, (moves, _))| moves > 0);
        let loss = |(&(name, _), (moves, lost))| StageLoss { name, moves, points_lost: lost as f64 / 100.0 };
        Ok(Report {
            games: own.len() as u64,
            wins: own.iter().filter(|(_, game)| game.won == Some(true)).count() as u64,
            losses: own.iter().filter(|(_, game)| game.won == Some(false)).count() as u64,
            others: others_count,
            departures,
            stages: stages.map(loss).collect(),
            mistakes: findings.mistakes,
        })
    }

    /// Each with its key for sorting the newest first.
    fn own_games(&self, filter: &Filter) -> Result<Vec<(u32, OwnGame)>> {
        let mut games = Vec::new();
        for (number, segment) in self.segments().iter().enumerate() {
            let mut segment_filter = SegmentFilter::new(self, number, filter, Scope::Leads)?;
            for game in segment_filter.window(segment.meta.games) {
                let Some(game) = segment_filter.kept(segment.game_in_turn(game)?)? else { continue };
                let own = OwnGame {
                    id: game.id(),
                    size: game.size()?,
                    sides: segment_filter.player_sides(&game)?,
                    won: segment_filter.player_won(&game)?,
                };
                games.push((Sort::Newest.key(&game)?, own));
            }
        }
        Ok(games)
    }
}

impl Findings {
    fn add_departures(&mut self, reviewer: &mut Reviewer<'_>, game: OwnGame, steps: &[Step]) -> Result<()> {
        for step in steps {
            let reviewed = reviewer.on_whole_board(step)?;
            if reviewed.games == 0 {
                self.add_novelty(game, step, None, reviewed.known.iter().map(KnownMove::of_games).collect());
                break;
            }
        }
        for mut corner in reviewer.corners(steps)? {
            if let Some(novelty) = corner.moves.pop().filter(|last| last.games == 0) {
                let step = &steps[novelty.move_number as usize - 1];
                self.add_novelty(game, step, Some(corner.area), novelty.known);
            }
        }
        Ok(())
    }

    fn add_novelty(&mut self, game: OwnGame, step: &Step, area: Option<Area>, known: Vec<KnownMove>) {
        let &Step { move_number, played, before, .. } = step;
        if !game.sides[played.color as usize] || known.is_empty() {
            return;
        }
        let board = area.map_or(before.position.board, |area| area.cut(&before.position.board));
        let new =
            Departure { board, area, played, move_number, games: Vec::new(), wins: 0, losses: 0, known };
        let departure = self.departures.entry(new.key()).or_insert(new);
        // A game can have it in several corners.
        if departure.games.last() != Some(&game.id) {
            departure.games.push(game.id);
            departure.wins += u64::from(game.won == Some(true));
            departure.losses += u64::from(game.won == Some(false));
        }
    }

    fn add_verdict(&mut self, game: OwnGame, step: &Step) {
        let Some(lost) = step.verdict.points_lost else { return };
        let scaled = (step.move_number as usize * Size::STANDARD.area()).div_ceil(game.size.area());
        let (moves, hundredths) = &mut self.stages[STAGES.partition_point(|&(_, last)| last < scaled)];
        *moves += 1;
        *hundredths += (100.0 * lost).round() as i64;
        if let Some(points_lost) = step.mistake() {
            let &Step { move_number, played, before, .. } = step;
            let best = step.verdict.best.clone();
            let board = before.position.board;
            let mistake = Mistake { game: game.id, move_number, board, played, points_lost, best };
            self.mistakes.insert(self.mistakes.partition_point(|it| it.points_lost >= points_lost), mistake);
            self.mistakes.truncate(MAX_MISTAKES);
        }
    }
}

impl Departure {
    /// The same for all that it stands for: whether it is in a corner, and the least form of its stones and its move.
    fn key(&self) -> (bool, Size, Vec<u8>, Move) {
        let size = self.board.size();
        let mut board = self.board;
        board.clear_ko();
        let mut played = self.played;
        if self.area.is_some() && played.color == Color::White {
            board = board.swapped();
            played.color = Color::Black;
        }
        let form = |&it: &Symmetry| (board.turned(it).packed().to_vec(), it.turn_move(played, size));
        let (stones, played) = size.symmetries().iter().map(form).min().unwrap_or((Vec::new(), played));
        (self.area.is_some(), size, stones, played)
    }
}
