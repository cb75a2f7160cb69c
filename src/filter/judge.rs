//! A filter at work on one segment.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use super::{
    Condition, Filter, Fit, IdRanges, NameField, PropertyPart, Wanted, Window, common, days_of, first_day,
};
use crate::copies::{Concern, Links, Part};
use crate::games::{NameId, StoredGame};
use crate::go::{Outcome, Winner, fold};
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
    exact: bool,
    has_player: bool,
    window: Window,
    /// The codes of the days that its conditions on the date leave, if it has any.
    days: Option<Range<u32>>,
    /// The other conditions that the row of a game's lead decides.
    on_facts: Vec<Condition>,
    /// Those on ids and properties, which need all the records of a game.
    on_records: Vec<Condition>,
    /// Those on names, in order of field.
    names: Vec<(NameField, Arc<Wanted>)>,
    /// How many of those are on players. They come first.
    players: usize,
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

    /// Whether it is sure to leave out none of the games with these numbers.
    pub fn keeps_all(&self, numbers: Range<u32>) -> bool {
        let is_beside = |judge: &Judge<'_>| common(judge.window.doubted.clone(), numbers.clone()).is_empty();
        self.judge.as_deref().is_none_or(is_beside) && self.amended.amendments.removed == 0
    }

    /// The numbers that are worth asking about, among those of a segment with this many records.
    pub fn window(&self, records: u32) -> Range<u32> {
        self.judge.as_ref().map_or(0..records, |judge| judge.window.numbers.clone())
    }

    /// The part of a record, unless it can be judged and counted as if it had none.
    #[inline(always)]
    pub fn part(&self, record: u32) -> Option<&'a Part> {
        self.links.part(record, self.concern)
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
        Ok(judge.has_the_facts(record)?
            && (judge.names.is_empty()
                || judge.has_the_names(Named { record, home: self.amended.home_of(record.number) })?)
            && (judge.on_records.is_empty() || judge.has_the_records(std::slice::from_ref(record))?))
    }

    /// Whether the filter's player won a game that it has kept. `None` if nobody won, or if the player could be
    /// either side.
    pub fn player_won(&mut self, game: &StoredGame<'a>) -> Result<Option<bool>> {
        let [is_black, is_white] = self.player_sides(game)?;
        Ok(match game.row.winner().filter(|_| is_black != is_white) {
            Some(Winner::Black) => Some(is_black),
            Some(Winner::White) => Some(is_white),
            _ => None,
        })
    }

    /// Whether the filter's player may be Black in a game that it has kept, and whether White.
    #[inline]
    pub fn player_sides(&mut self, game: &StoredGame<'a>) -> Result<[bool; 2]> {
        let part = self.part(game.number);
        let Some(judge) = self.judge.as_ref().filter(|judge| judge.has_player) else {
            return Ok([false; 2]);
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
        Ok(sides)
    }
}

impl<'a> Judge<'a> {
    fn new(store: &'a Store, segment: usize, filter: &Filter) -> Result<Box<Self>> {
        use Condition::{Except, ExceptLast, Game, Ids, Last, Property};
        store.check_filter(filter)?;
        let wanted = |(field, text)| Ok((field, store.wanted(field, text)?));
        let mut names = filter.names().map(wanted).collect::<Result<Vec<_>>>()?;
        names.sort_by_key(|&(field, _)| field);
        let others = filter.conditions.iter().filter(|it| it.name().is_none() && days_of(it).is_none());
        let (on_records, on_facts) = others.cloned().partition(|it| {
            matches!(it, Property(_) | Game(_) | Ids(_) | Except(_) | Last(_) | ExceptLast(_))
        });
        Ok(Box::new(Self {
            store,
            segment,
            exact: filter.exact,
            has_player: filter.has_player(),
            window: store.window(segment, filter)?,
            days: filter.conditions.iter().filter_map(days_of).reduce(common),
            on_facts,
            on_records,
            players: names.partition_point(|(field, _)| field.is_person()),
            names,
        }))
    }

    fn concern(&self) -> Concern {
        if !self.on_records.is_empty() || self.players < self.names.len() {
            Concern::All
        } else if self.players > 0 {
            Concern::Players
        } else {
            Concern::Counts
        }
    }

    #[inline(always)]
    fn has_the_facts(&self, game: &StoredGame<'_>) -> Result<bool> {
        let row = game.row;
        if self.days.as_ref().is_some_and(|days| !days.contains(&first_day(row.date_code()))) {
            return Ok(false);
        }
        for condition in &self.on_facts {
            let is_met = match *condition {
                Condition::Winner(winner) => row.winner() == Some(winner),
                Condition::MinRank(rank) => game.ranks()?.iter().all(|&own| own >= Some(rank)),
                Condition::MaxRank(rank) => {
                    game.ranks()?.iter().all(|own| own.is_some_and(|own| own <= rank))
                }
                Condition::Ended(ref ways) => {
                    row.outcome().and_then(Outcome::ended).is_some_and(|way| ways.0.contains(&way))
                }
                Condition::MinKomi(komi) => row.komi() >= Some(komi),
                Condition::MaxKomi(komi) => row.komi().is_some_and(|own| own <= komi),
                Condition::Handicap(stones) => row.handicap().unwrap_or(0) == stones,
                Condition::Komi(komi) => row.komi() == Some(komi),
                Condition::Size(size) => row.size() == Some(size),
                _ => unreachable!("a condition that is on no name and no id needs its test here"),
            };
            if !is_met {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn has_the_names(&self, named: Named<'_, '_>) -> Result<bool> {
        for condition in self.players..self.names.len() {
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
            let is_met = match self.names[condition].0 {
                NameField::Opponent => {
                    may_be_black &= self.accepts(named, condition, names.white)?;
                    may_be_white &= self.accepts(named, condition, names.black)?;
                    may_be_black || may_be_white
                }
                NameField::Black => may_be_black && self.accepts(named, condition, names.black)?,
                NameField::White => may_be_white && self.accepts(named, condition, names.white)?,
                _ => {
                    (may_be_black && self.accepts(named, condition, names.black)?)
                        || (may_be_white && self.accepts(named, condition, names.white)?)
                }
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
        let name = match self.names[condition].0 {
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
                let name = match self.names[condition].0 {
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
    fn has_the_records(&self, records: &[StoredGame<'_>]) -> Result<bool> {
        let is_among = |ids: &IdRanges| records.iter().any(|record| ids.contains(record.id()));
        for condition in &self.on_records {
            let is_met = match condition {
                Condition::Game(ids) | Condition::Ids(ids) => is_among(ids),
                Condition::Except(ids) => !is_among(ids),
                Condition::Property(PropertyPart { name, part }) => {
                    let has_it = |record: &StoredGame<'_>| {
                        Ok(record.game_values(name)?.iter().any(|value| fold(value).contains(part)))
                    };
                    any(editor(records, &[name])?.map_or(records, std::slice::from_ref), has_it)?
                }
                _ => self.window.leads.contains(&records[0].id()),
            };
            if !is_met {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn keeps_linked(&self, record: &StoredGame<'a>, part: &Part, scope: Scope) -> Result<bool> {
        if !self.has_the_facts(&self.store.with_facts(*record, Some(part))?)? {
            return Ok(false);
        }
        if self.names.is_empty() && self.on_records.is_empty() {
            return Ok(true);
        }
        let records = self.records_of(part)?;
        for condition in self.players..self.names.len() {
            let asked = match self.names[condition].0 {
                NameField::Event => namers(&records, &["EV"])?,
                _ if scope == Scope::Records => std::slice::from_ref(record),
                _ => &records,
            };
            if !any(asked, |record| self.has_the_name(self.named(record)?, condition))? {
                return Ok(false);
            }
        }
        let has_the_players = |record: &StoredGame<'a>| self.has_the_players(self.named(record)?);
        Ok((self.players == 0 || any(namers(&records, &["PB", "PW"])?, has_the_players)?)
            && self.has_the_records(&records)?)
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
        let wanted = &self.names[condition].1;
        Ok(match wanted.fit(self.store, named.home.unwrap_or(self.segment), id)? {
            Fit::Not => false,
            Fit::Whole => true,
            fit => !self.exact && fit >= wanted.best(self.store)?,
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
