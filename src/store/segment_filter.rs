//! A filter at work on one segment.

use super::Filter;
use super::filter::{NameField, first_day};
use super::records::NameId;
use super::segment::{Amended, StoredGame};
use crate::engine::Result;

/// Decides on a segment's games one at a time, as later segments have left them.
#[derive(Debug)]
pub(crate) struct SegmentFilter<'a> {
    /// `None` if it has no conditions.
    filter: Option<Box<Filter>>,
    pub amended: Amended<'a>,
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
    pub fn new(filter: &Filter, amended: Amended<'a>) -> Self {
        let filter = (!filter.keeps_all_games()).then(|| Box::new(filter.clone()));
        Self { filter, amended, verdicts: Vec::new(), edited_verdicts: Vec::new() }
    }

    /// Whether it leaves out only dropped games.
    pub fn keeps_all(&self) -> bool {
        self.filter.is_none() && self.amended.amendments.removed == 0
    }

    /// A game of the segment as it is now, if it is still there and meets the conditions.
    #[inline(always)]
    pub fn kept(&mut self, game: StoredGame<'a>) -> Result<Option<StoredGame<'a>>> {
        let Some(game) = self.amended.current(game)? else { return Ok(None) };
        Ok(self.is_met_by(game)?.then_some(game))
    }

    #[inline(always)]
    fn is_met_by(&mut self, game: StoredGame<'_>) -> Result<bool> {
        let Some(filter) = &self.filter else { return Ok(true) };
        let row = game.row;
        let date = row.date_code();
        let has_the_facts = !filter.is_contradictory
            && filter.since.is_none_or(|since| first_day(date) >= since)
            && filter.until.is_none_or(|until| date != 0 && first_day(date) <= until)
            && filter.winner.is_none_or(|winner| row.winner() == Some(winner))
            && filter.min_rank.is_none_or(|least| row.ranks().iter().all(|&rank| rank >= Some(least)))
            && filter.handicap.is_none_or(|stones| row.handicap().unwrap_or(0) == stones)
            && filter.komi.is_none_or(|komi| row.komi() == Some(komi))
            && filter.size.is_none_or(|size| row.size() == Some(size))
            && filter.game.is_none_or(|id| game.id() == id);
        if !has_the_facts {
            return Ok(false);
        }
        let verdicts = match self.amended.home_of(game.number) {
            None => &mut self.verdicts,
            Some(home) => {
                self.edited_verdicts.resize(self.amended.segments.len(), Vec::new());
                &mut self.edited_verdicts[home]
            }
        };
        for (condition, (field, _)) in filter.names.iter().enumerate() {
            let mut accepts = |name: NameId| {
                let at = (name.0 as usize).saturating_mul(filter.names.len()).saturating_add(condition);
                match verdicts.get(at).copied().unwrap_or(UNTRIED) {
                    UNTRIED => try_name(verdicts, filter, condition, game, name),
                    verdict => Ok(verdict == ACCEPTED),
                }
            };
            let names = row.names();
            let is_met = match field {
                NameField::Player => accepts(names.black)? || accepts(names.white)?,
                NameField::Black => accepts(names.black)?,
                NameField::White => accepts(names.white)?,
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
}

#[inline(never)]
fn try_name(
    verdicts: &mut Vec<u8>,
    filter: &Filter,
    condition: usize,
    game: StoredGame<'_>,
    id: NameId,
) -> Result<bool> {
    let (field, text) = &filter.names[condition];
    let is_accepted = game.home.name(id)?.is_some_and(|name| field.accepts(name, text));
    if verdicts.is_empty() {
        *verdicts = vec![UNTRIED; (game.home.name_count() + 1) * filter.names.len()];
    }
    verdicts[id.0 as usize * filter.names.len() + condition] = if is_accepted { ACCEPTED } else { REFUSED };
    Ok(is_accepted)
}
