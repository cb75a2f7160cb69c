//! A filter at work on one segment.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use super::{Filter, Fit, NameField, Wanted, first_day};
use crate::copies::{Concern, Links, Part};
use crate::engine::partition_point;
use crate::games::{NameId, StoredGame};
use crate::go::{Winner, fold};
use crate::store::{Amended, GameId, NodeId, Result, Store};

/// Which records of the games that meet a filter's conditions it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The lead of each.
    Leads,
    /// All of them.
    Games,
    /// Those that meet any conditions on files and sources themselves.
    Records,
}

/// Decides on a segment's records one at a time, as later segments have left them.
#[derive(Debug)]
pub(crate) struct SegmentFilter<'a> {
    /// `None` if it has no conditions.
    judge: Option<Box<Judge<'a>>>,
    scope: Scope,
    concern: Concern,
    pub amended: Amended<'a>,
    pub links: &'a Links,
}

/// A filter with conditions.
#[derive(Debug)]
struct Judge<'a> {
    store: &'a Store,
    /// The place of its segment in the store.
    segment: usize,
    filter: Filter,
    window: Window,
    /// How many of the conditions on names are on players. They come first.
    players: usize,
    /// Whether there are conditions on ids, ranks or properties, which take longer than the others.
    has_slow_conditions: bool,
    /// For each condition on names.
    wanted: Vec<Arc<Wanted>>,
}

/// A record, with the place in the store of the segment that has its names, unless that is the judge's.
#[derive(Clone, Copy)]
struct Named<'a, 'b> {
    record: &'b StoredGame<'a>,
    home: Option<usize>,
}

impl<'a> SegmentFilter<'a> {
    #[inline]
    pub fn new(store: &'a Store, segment: usize, filter: &Filter, scope: Scope) -> Result<Self> {
        let judge = if filter.keeps_all_games() { None } else { Some(Judge::new(store, segment, filter)?) };
        let concern = judge.as_ref().map_or(Concern::Counts, |judge| judge.concern());
        Ok(Self {
            judge,
            scope,
            concern,
            amended: store.amended(segment)?,
            links: store.links_for(segment, filter)?,
        })
    }

    /// Whether it leaves out no game but dropped ones.
    pub fn keeps_all(&self) -> bool {
        self.judge.is_none() && self.amended.amendments.removed == 0
    }

    /// The numbers that are worth asking about, among those of a segment with this many records.
    pub fn window(&self, records: u32) -> Range<u32> {
        self.judge.as_ref().map_or(0..records, |judge| judge.window.numbers.clone())
    }

    /// The part of a record, unless it can be judged and counted as if it had none.
    #[inline(always)]
    pub fn part(&self, record: u32) -> Option<&'a Part> {
        self.amended.amendments.is_marked(record).then(|| self.links.part(record, self.concern))?
    }

    /// A record of the segment as it is now, if it is still there and meets the conditions.
    #[inline(always)]
    pub fn kept(&mut self, mut record: StoredGame<'a>) -> Result<Option<StoredGame<'a>>> {
        Ok(self.keeps(&mut record)?.then_some(record))
    }

    /// The same, with the record brought up to date where it lies.
    #[inline(always)]
    pub fn keeps(&mut self, record: &mut StoredGame<'a>) -> Result<bool> {
        self.keeps_as(record, self.part(record.number))
    }

    /// The same, for a caller that has the record's part at hand.
    #[inline(always)]
    pub fn keeps_as(&mut self, record: &mut StoredGame<'a>, part: Option<&Part>) -> Result<bool> {
        if !self.amended.update(record)? || (self.scope == Scope::Leads && part.is_some_and(Part::is_copy)) {
            return Ok(false);
        }
        let Some(judge) = &self.judge else { return Ok(true) };
        if !judge.window.numbers.contains(&record.number) {
            return Ok(false);
        }
        if let Some(part) = part {
            return judge.keeps_linked(record, part, self.scope);
        }
        Ok(judge.has_the_facts(record)
            && (judge.filter.names.is_empty()
                || judge.has_the_names(Named { record, home: self.amended.home_of(record.number) })?)
            && (!judge.has_slow_conditions || judge.meets_slow_conditions(std::slice::from_ref(record))?))
    }

    /// Whether the filter's player won a game that it has kept. `None` if nobody won, or if the player could be
    /// either side.
    pub fn player_won(&mut self, game: &StoredGame<'a>) -> Result<Option<bool>> {
        let part = self.part(game.number);
        let Some(judge) = self.judge.as_ref().filter(|judge| judge.filter.has_player()) else {
            return Ok(None);
        };
        let mut sides =
            judge.sides_of_player(Named { record: game, home: self.amended.home_of(game.number) })?;
        if let Some(part) = part {
            for record in namers(&judge.records_of(part)?, &["PB", "PW"])? {
                if sides == [false; 2] {
                    sides = judge.sides_of_player(judge.named(record)?)?;
                }
            }
        }
        let [is_black, is_white] = sides;
        Ok(match game.row.winner().filter(|_| is_black != is_white) {
            Some(Winner::Black) => Some(is_black),
            Some(Winner::White) => Some(is_white),
            _ => None,
        })
    }
}

impl<'a> Judge<'a> {
    fn new(store: &'a Store, segment: usize, filter: &Filter) -> Result<Box<Self>> {
        store.check_filter(filter)?;
        let players = filter.names.partition_point(|(field, _)| field.is_person());
        let wanted =
            filter.names.iter().map(|(field, text)| store.wanted(*field, text)).collect::<Result<_>>()?;
        let window = store.window(segment, filter)?;
        Ok(Box::new(Self {
            store,
            segment,
            filter: filter.clone(),
            players,
            has_slow_conditions: filter.games.is_some()
                || window.leads.is_some()
                || !filter.except.is_empty()
                || filter.min_rank.is_some()
                || !filter.properties.is_empty(),
            window,
            wanted,
        }))
    }

    fn concern(&self) -> Concern {
        if self.has_slow_conditions || self.players < self.filter.names.len() {
            Concern::All
        } else if self.players > 0 {
            Concern::Players
        } else {
            Concern::Counts
        }
    }

    #[inline(always)]
    fn has_the_facts(&self, game: &StoredGame<'_>) -> bool {
        let filter = &self.filter;
        let row = game.row;
        let date = row.date_code();
        !filter.is_contradictory
            && filter.since.is_none_or(|since| first_day(date) >= since)
            && filter.until.is_none_or(|until| date != 0 && first_day(date) <= until)
            && filter.winner.is_none_or(|winner| row.winner() == Some(winner))
            && filter.handicap.is_none_or(|stones| row.handicap().unwrap_or(0) == stones)
            && filter.komi.is_none_or(|komi| row.komi() == Some(komi))
            && filter.size.is_none_or(|size| row.size() == Some(size))
    }

    #[inline(always)]
    fn has_the_names(&self, named: Named<'_, '_>) -> Result<bool> {
        for condition in self.players..self.filter.names.len() {
            if !self.has_the_name(named, condition)? {
                return Ok(false);
            }
        }
        self.has_the_players(named)
    }

    #[inline(always)]
    fn has_the_players(&self, named: Named<'_, '_>) -> Result<bool> {
        let names = named.record.row.names();
        // Whether each side plays against the opponent that is asked for.
        let mut may_be_black = true;
        let mut may_be_white = true;
        for condition in 0..self.players {
            let field = self.filter.names[condition].0;
            let accepts = |name: NameId| self.accepts(named, condition, name);
            let is_met = match field {
                NameField::Opponent => {
                    may_be_black &= accepts(names.white)?;
                    may_be_white &= accepts(names.black)?;
                    may_be_black || may_be_white
                }
                NameField::Black => may_be_black && accepts(names.black)?,
                NameField::White => may_be_white && accepts(names.white)?,
                _ => (may_be_black && accepts(names.black)?) || (may_be_white && accepts(names.white)?),
            };
            if !is_met {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For a condition that is not on a player.
    #[inline(always)]
    fn has_the_name(&self, named: Named<'_, '_>, condition: usize) -> Result<bool> {
        let names = named.record.row.names();
        let name = match self.filter.names[condition].0 {
            NameField::Event => names.event,
            NameField::Source => names.shown_source(),
            _ => names.file,
        };
        self.accepts(named, condition, name)
    }

    /// Whether Black may be the filter's player, and whether White may.
    fn sides_of_player(&self, named: Named<'_, '_>) -> Result<[bool; 2]> {
        let names = named.record.row.names();
        let is_player = |own: NameId, other: NameId| -> Result<bool> {
            for condition in 0..self.players {
                let name = match self.filter.names[condition].0 {
                    NameField::Player => own,
                    NameField::Opponent => other,
                    _ => continue,
                };
                if !self.accepts(named, condition, name)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        Ok([is_player(names.black, names.white)?, is_player(names.white, names.black)?])
    }

    /// For the records of one game, the lead first.
    fn meets_slow_conditions(&self, records: &[StoredGame<'_>]) -> Result<bool> {
        let filter = &self.filter;
        let lead = records[0];
        if !filter.allows_ids(records.iter().map(|record| record.id()))
            || self.window.leads.as_ref().is_some_and(|leads| !leads.contains(&lead.id()))
            || (filter.min_rank.is_some() && lead.ranks()?.iter().any(|&rank| rank < filter.min_rank))
        {
            return Ok(false);
        }
        for (name, part) in &filter.properties {
            let has_it = |record: &StoredGame<'_>| {
                Ok(record.game_values(name)?.iter().any(|value| fold(value).contains(part)))
            };
            if !any(editor(records, &[name])?.map_or(records, std::slice::from_ref), has_it)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn keeps_linked(&self, record: &StoredGame<'a>, part: &Part, scope: Scope) -> Result<bool> {
        if !self.has_the_facts(&self.store.with_facts(*record, Some(part))?) {
            return Ok(false);
        }
        if self.filter.names.is_empty() && !self.has_slow_conditions {
            return Ok(true);
        }
        let records = self.records_of(part)?;
        for condition in self.players..self.filter.names.len() {
            let asked = match self.filter.names[condition].0 {
                NameField::Event => namers(&records, &["EV"])?,
                _ if scope == Scope::Records => std::slice::from_ref(record),
                _ => &records,
            };
            if !any(asked, |record| self.has_the_name(self.named(record)?, condition))? {
                return Ok(false);
            }
        }
        Ok(any(namers(&records, &["PB", "PW"])?, |record| self.has_the_players(self.named(record)?))?
            && self.meets_slow_conditions(&records)?)
    }

    fn records_of(&self, part: &Part) -> Result<Vec<StoredGame<'a>>> {
        part.game.row.ids().map(|id| self.store.live_game(id)).collect()
    }

    fn named<'b>(&self, record: &'b StoredGame<'a>) -> Result<Named<'a, 'b>> {
        let segment = self.store.segment_of(record.id())?;
        let home = self.store.amended(segment)?.home_of(record.number).unwrap_or(segment);
        Ok(Named { record, home: Some(home).filter(|&home| home != self.segment) })
    }

    /// Whether one of a record's names meets the condition with this number.
    #[inline(always)]
    fn accepts(&self, named: Named<'_, '_>, condition: usize, id: NameId) -> Result<bool> {
        let wanted = &self.wanted[condition];
        Ok(match wanted.fit(self.store, named.home.unwrap_or(self.segment), id)? {
            Fit::Not => false,
            Fit::Whole => true,
            fit => !self.filter.exact && fit >= wanted.best(self.store)?,
        })
    }
}

/// The record of a game that last had one of some properties edited, and so overrules the others.
fn editor<'a, 'b>(records: &'b [StoredGame<'a>], properties: &[&str]) -> Result<Option<&'b StoredGame<'a>>> {
    let mut edits = Vec::new();
    for record in records.iter().filter(|_| records.len() > 1) {
        let Some(log) = record.log()? else { continue };
        let edited = properties.iter().filter_map(|&name| log.properties.get(name));
        edits.extend(edited.map(|edited| (edited.history.newest(), record)));
    }
    Ok(edits.into_iter().max_by_key(|&(stamp, _)| stamp).map(|(_, record)| record))
}

/// The records of a game whose names from these properties count. What an edit says is in the lead's row.
fn namers<'a, 'b>(records: &'b [StoredGame<'a>], properties: &[&str]) -> Result<&'b [StoredGame<'a>]> {
    Ok(if editor(records, properties)?.is_some() { &records[..1] } else { records })
}

fn any<'a>(
    records: &[StoredGame<'a>],
    mut meets: impl FnMut(&StoredGame<'a>) -> Result<bool>,
) -> Result<bool> {
    records.iter().try_fold(false, |is_met, record| Ok(is_met || meets(record)?))
}

/// A filter at work on nodes that come in any order, such as those that comments name.
pub(crate) struct NodeFilter<'a> {
    pub(crate) filter: Filter,
    scope: Scope,
    /// By segment, from first use.
    segment_filters: BTreeMap<usize, SegmentFilter<'a>>,
}

impl<'a> NodeFilter<'a> {
    pub fn new(filter: &Filter, scope: Scope) -> Self {
        Self { filter: filter.clone(), scope, segment_filters: BTreeMap::new() }
    }

    pub fn keeps(&mut self, store: &'a Store, (id, node): (GameId, NodeId)) -> Result<bool> {
        let Some(game) = store.unamended_game(id)? else { return Ok(false) };
        self.keeps_node_of(store, game, node)
    }

    /// The same, for a caller that has the node's game at hand.
    pub fn keeps_node_of(&mut self, store: &'a Store, game: StoredGame<'a>, node: NodeId) -> Result<bool> {
        let number = store.segment_of(game.id())?;
        let segment_filter = match self.segment_filters.entry(number) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                place.insert(SegmentFilter::new(store, number, &self.filter, self.scope)?)
            }
        };
        Ok((!self.filter.main_line || game.is_on_main_line(node)) && segment_filter.kept(game)?.is_some())
    }
}

const ALL: Range<GameId> = GameId(0)..GameId(u64::MAX);

#[derive(Debug)]
pub(crate) struct Window {
    /// The numbers outside which the filter keeps no record of the segment.
    pub numbers: Range<u32>,
    /// The ids among which a game's lead must be, if `numbers` does not see to that.
    pub leads: Option<Range<GameId>>,
}

impl Store {
    #[inline]
    pub(crate) fn window(&self, number: usize, filter: &Filter) -> Result<Window> {
        let mut leads = ALL;
        if let Some(count) = filter.last {
            leads.start = self.first_of_last(count, filter)?;
        }
        if filter.except_last > 0 {
            leads.end = self.first_of_last(filter.except_last, filter)?;
        }
        let named = self.with_their_games(filter.games.as_ref().map_or(ALL, |games| games.span()), filter)?;
        let newest = self.with_their_games(leads.clone(), filter)?;
        let numbers = self.numbers_of(number, named.start.max(newest.start)..named.end.min(newest.end))?;
        Ok(Window { numbers, leads: (leads != ALL && self.link_counts().copies > 0).then_some(leads) })
    }

    /// The links of a segment, unless the filter ignores them.
    pub(crate) fn links_for(&self, number: usize, filter: &Filter) -> Result<&Links> {
        Ok(if filter.records { Links::NONE } else { &self.amended(number)?.amendments.links })
    }

    /// The numbers of the records of a segment that have these ids.
    fn numbers_of(&self, number: usize, ids: Range<GameId>) -> Result<Range<u32>> {
        let segment = &self.segments()[number];
        let records = segment.meta.games;
        if ids == ALL {
            return Ok(0..records);
        }
        let first_from =
            |id: GameId| partition_point(0..records as usize, |game| Ok(segment.game_id(game as u32) < id));
        Ok(first_from(ids.start)? as u32..first_from(ids.end)? as u32)
    }

    /// The least range that has these ids, and the other records of their games.
    fn with_their_games(&self, ids: Range<GameId>, filter: &Filter) -> Result<Range<GameId>> {
        let mut wider = ids.clone();
        if ids != ALL && self.link_counts().copies > 0 {
            for number in 0..self.segments().len() {
                for part in self.links_for(number, filter)?.within(self.numbers_of(number, ids.clone())?) {
                    wider = wider.start.min(part.game.span.start)..wider.end.max(part.game.span.end);
                }
            }
        }
        Ok(wider)
    }

    /// The id from which games are among the store's last `count`.
    fn first_of_last(&self, count: u64, filter: &Filter) -> Result<GameId> {
        let mut left = count;
        for (number, segment) in self.segments().iter().enumerate().rev() {
            let amendments = self.amended(number)?.amendments;
            let links = self.links_for(number, filter)?;
            let uncounted =
                segment.meta.dropped_games + amendments.removed as u32 + links.copies.len() as u32;
            if let Some(rest) = left.checked_sub(segment.meta.games.saturating_sub(uncounted).into()) {
                left = rest;
                continue;
            }
            let mut first = segment.meta.games;
            if uncounted == 0 {
                first -= std::mem::take(&mut left) as u32;
            }
            while left > 0 && first > 0 {
                first -= 1;
                let is_dropped = segment.meta.dropped_games > 0 && segment.game(first)?.is_dropped();
                let is_copy = links.part(first, Concern::Counts).is_some_and(Part::is_copy);
                left -= u64::from(!is_dropped && !is_copy && !amendments.is_removed(first));
            }
            return Ok(if first < segment.meta.games {
                segment.game_id(first)
            } else {
                segment.meta.end_game()
            });
        }
        Ok(ALL.start)
    }
}
