//! A filter at work on one segment.

use std::ops::Range;

use super::Filter;
use super::aliases::Aliases;
use super::filter::{NameField, first_day};
use super::records::NameId;
use super::segment::{Amended, StoredGame};
use crate::engine::Result;
use crate::go::{Winner, fold};

/// Decides on a segment's games one at a time, as later segments have left them.
#[derive(Debug)]
pub(crate) struct SegmentFilter<'a> {
    /// `None` if it has no conditions.
    judge: Option<Box<Judge<'a>>>,
    pub amended: Amended<'a>,
}

/// A filter, and what it has found of the names so far.
#[derive(Debug)]
struct Judge<'a> {
    filter: Filter,
    /// The numbers outside which it keeps no game.
    window: Range<u32>,
    /// Whether there are conditions on ids, ranks or properties, which take longer than the others.
    has_slow_conditions: bool,
    aliases: Option<&'a Aliases>,
    /// For each name and each condition on names, what was found. Empty until a name is tried.
    verdicts: Vec<u8>,
    /// The same for the names of edited games, by the segment that has them.
    edited_verdicts: Vec<Vec<u8>>,
}

// A verdict is a number, so that a table of untried names is zeroed memory and costs next to nothing.
const UNTRIED: u8 = 0;
const REFUSED: u8 = 1;
const ACCEPTED: u8 = 2;

impl<'a> SegmentFilter<'a> {
    /// `window` has the numbers of the games that may be kept. `aliases` may be `None` if the filter names no player.
    pub fn new(
        filter: &Filter,
        window: Range<u32>,
        amended: Amended<'a>,
        aliases: Option<&'a Aliases>,
    ) -> Self {
        let judge = (!filter.keeps_all_games()).then(|| {
            Box::new(Judge {
                filter: filter.clone(),
                window,
                has_slow_conditions: filter.games.is_some()
                    || !filter.except.is_empty()
                    || filter.min_rank.is_some()
                    || !filter.properties.is_empty(),
                aliases,
                verdicts: Vec::new(),
                edited_verdicts: Vec::new(),
            })
        });
        Self { judge, amended }
    }

    /// Whether it leaves out only dropped games.
    pub fn keeps_all(&self) -> bool {
        self.judge.is_none() && self.amended.amendments.removed == 0
    }

    /// The numbers that are worth asking about, among those of a segment with this many games.
    pub fn window(&self, games: u32) -> Range<u32> {
        self.judge.as_ref().map_or(0..games, |judge| judge.window.clone())
    }

    /// A game of the segment as it is now, if it is still there and meets the conditions.
    #[inline(always)]
    pub fn kept(&mut self, mut game: StoredGame<'a>) -> Result<Option<StoredGame<'a>>> {
        Ok(self.keeps(&mut game)?.then_some(game))
    }

    /// The same, with the game brought up to date where it lies.
    #[inline(always)]
    pub fn keeps(&mut self, game: &mut StoredGame<'a>) -> Result<bool> {
        if !self.amended.update(game)? {
            return Ok(false);
        }
        let Some(judge) = &mut self.judge else { return Ok(true) };
        Ok(judge.has_the_facts(game)
            && judge.has_the_names(self.amended, game)?
            && (!judge.has_slow_conditions || judge.meets_slow_conditions(game)?))
    }

    /// Whether the filter's player won a game that it has kept. `None` if nobody won, or if the player could be
    /// either side.
    pub fn player_won(&mut self, game: &StoredGame<'a>) -> Result<Option<bool>> {
        let Some(judge) = self.judge.as_mut().filter(|judge| judge.filter.has_player()) else {
            return Ok(None);
        };
        let names = game.row.names();
        let mut is_player = |own: NameId, other: NameId| -> Result<bool> {
            for condition in 0..judge.filter.names.len() {
                let name = match judge.filter.names[condition].0 {
                    NameField::Player => own,
                    NameField::Opponent => other,
                    _ => continue,
                };
                if !judge.accepts(self.amended, game, condition, name)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let is_black = is_player(names.black, names.white)?;
        if is_black == is_player(names.white, names.black)? {
            return Ok(None);
        }
        Ok(match game.row.winner() {
            Some(Winner::Black) => Some(is_black),
            Some(Winner::White) => Some(!is_black),
            _ => None,
        })
    }
}

impl Judge<'_> {
    #[inline(always)]
    fn has_the_facts(&self, game: &StoredGame<'_>) -> bool {
        let filter = &self.filter;
        let row = game.row;
        let date = row.date_code();
        !filter.is_contradictory
            && self.window.contains(&game.number)
            && filter.since.is_none_or(|since| first_day(date) >= since)
            && filter.until.is_none_or(|until| date != 0 && first_day(date) <= until)
            && filter.winner.is_none_or(|winner| row.winner() == Some(winner))
            && filter.handicap.is_none_or(|stones| row.handicap().unwrap_or(0) == stones)
            && filter.komi.is_none_or(|komi| row.komi() == Some(komi))
            && filter.size.is_none_or(|size| row.size() == Some(size))
    }

    #[inline(always)]
    fn has_the_names(&mut self, amended: Amended<'_>, game: &StoredGame<'_>) -> Result<bool> {
        // Whether each side plays against the opponent that is asked for.
        let mut may_be_black = true;
        let mut may_be_white = true;
        for condition in 0..self.filter.names.len() {
            let field = self.filter.names[condition].0;
            let names = game.row.names();
            let mut accepts = |name: NameId| self.accepts(amended, game, condition, name);
            let is_met = match field {
                NameField::Opponent => {
                    may_be_black &= accepts(names.white)?;
                    may_be_white &= accepts(names.black)?;
                    may_be_black || may_be_white
                }
                NameField::Player => {
                    (may_be_black && accepts(names.black)?) || (may_be_white && accepts(names.white)?)
                }
                NameField::Black => may_be_black && accepts(names.black)?,
                NameField::White => may_be_white && accepts(names.white)?,
                NameField::Event => accepts(names.event)?,
                NameField::Source => accepts(names.shown_source())?,
                NameField::File => accepts(names.file)?,
            };
            if !is_met {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn meets_slow_conditions(&self, game: &StoredGame<'_>) -> Result<bool> {
        let filter = &self.filter;
        if !filter.allows_id(game.id()) {
            return Ok(false);
        }
        if filter.min_rank.is_some() && game.ranks()?.iter().any(|&rank| rank < filter.min_rank) {
            return Ok(false);
        }
        for (name, part) in &filter.properties {
            if !game.game_values(name)?.iter().any(|value| fold(value).contains(part)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether one of a game's names meets the condition with this number.
    #[inline(always)]
    fn accepts(
        &mut self,
        amended: Amended<'_>,
        game: &StoredGame<'_>,
        condition: usize,
        id: NameId,
    ) -> Result<bool> {
        let verdicts = match amended.home_of(game.number) {
            None => &mut self.verdicts,
            Some(home) => {
                self.edited_verdicts.resize(amended.segments.len(), Vec::new());
                &mut self.edited_verdicts[home]
            }
        };
        let at = (id.0 as usize).saturating_mul(self.filter.names.len()).saturating_add(condition);
        match verdicts.get(at).copied().unwrap_or(UNTRIED) {
            UNTRIED => try_name(verdicts, &self.filter, self.aliases, condition, game, id),
            verdict => Ok(verdict == ACCEPTED),
        }
    }
}

#[inline(never)]
fn try_name(
    verdicts: &mut Vec<u8>,
    filter: &Filter,
    aliases: Option<&Aliases>,
    condition: usize,
    game: &StoredGame<'_>,
    id: NameId,
) -> Result<bool> {
    let (field, text) = &filter.names[condition];
    let accepts = |name: &str| field.accepts(name, text, filter.exact);
    let aliases = aliases.filter(|_| field.is_person());
    let is_accepted = game.home.name(id)?.is_some_and(|name| {
        accepts(name) || aliases.is_some_and(|aliases| aliases.names_of(name).any(accepts))
    });
    if verdicts.is_empty() {
        *verdicts = vec![UNTRIED; (game.home.name_count() + 1) * filter.names.len()];
    }
    verdicts[id.0 as usize * filter.names.len() + condition] = if is_accepted { ACCEPTED } else { REFUSED };
    Ok(is_accepted)
}
