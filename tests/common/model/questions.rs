//! Random filters and queries, each in the library's form and in one that the model can read.

use std::collections::BTreeSet;

use okonomi::comments::CommentKind;
use okonomi::games::Sort;
use okonomi::go::{Date, Points, Rank, Reason};
use okonomi::{Color, Filter, GameId, Position, Query, Size, Winner};

use super::aliases::plain;
use super::contents::{Contents, Entry};
use crate::common::{NaiveBoard, Rng};

pub const FILES: [&str; 3] = ["a.sgf", "b.sgf", "old/a.sgf"];
pub const SOURCES: [&str; 3] = ["club", "A reviewer", "a.sgf"];
pub const TAGS: [&str; 2] = ["score", "policy"];
pub const SORTS: [Sort; 4] = [Sort::Id, Sort::Newest, Sort::Oldest, Sort::Strongest];
/// Parts of names, and whole ones.
pub const PARTS: [&str; 9] =
    ["ADA", "stone", "öST", "花", "ton", "nobody", "Kim Dol", "ada sto-ne", "Bjorn Ost"];
const KINDS: usize = 23;

#[derive(Clone, Copy, Debug)]
pub(super) enum Condition {
    Player(&'static str),
    Black(&'static str),
    White(&'static str),
    Opponent(&'static str),
    Event(&'static str),
    Property(&'static str, &'static str),
    Source(&'static str),
    File(&'static str),
    Since(Date),
    Until(Date),
    Winner(Winner),
    MinRank(Rank),
    MaxRank(Rank),
    Ended([Reason; 2]),
    KomiBetween(Points, Points),
    Handicap(u8),
    Komi(Points),
    Size(Size),
    /// The ids below 64 whose bits are set.
    Games(u64),
    Except(u64),
    /// The first id, and the one after the last.
    Range(u64, u64),
    Last(u64),
    ExceptLast(u64),
}

impl Condition {
    /// One of each kind.
    pub fn each(rng: &mut Rng, sizes: &[Size]) -> [Self; KINDS] {
        let [player, black, white, opponent] = [(); 4].map(|()| rng.pick(&PARTS));
        let (name, part) = rng.pick(&[("EV", "CUP"), ("RE", "+"), ("N", ""), ("C", "GOOD"), ("HA", "2")]);
        let dates =
            ["1853", "1853-01", "1853-06", "1853-07-01", "1999", "1999-12-30", "2000-01", "2000-01-02"];
        let [since, until] = [(); 2].map(|()| rng.pick(&dates).parse().unwrap());
        [
            Self::Player(player),
            Self::Black(black),
            Self::White(white),
            Self::Opponent(opponent),
            Self::Property(name, part),
            Self::Event(rng.pick(&["CUP", "spring cup", "spring c"])),
            Self::Source(rng.pick(&SOURCES)),
            Self::File(rng.pick(&FILES)),
            Self::Since(since),
            Self::Until(until),
            Self::Winner(rng.pick(&[Winner::Black, Winner::White, Winner::Draw])),
            Self::MinRank(rng.pick(&[Rank::Kyu(3), Rank::Kyu(2), Rank::Dan(5), Rank::Pro(1)])),
            Self::MaxRank(rng.pick(&[Rank::Kyu(2), Rank::Dan(5), Rank::Pro(9)])),
            Self::Ended([rng.pick(&[Reason::Score, Reason::Resignation]), Reason::Time]),
            Self::KomiBetween(
                Points::from_hundredths(rng.pick(&[-300, 0, 650])),
                Points::from_hundredths(rng.pick(&[0, 650])),
            ),
            Self::Handicap(rng.pick(&[0, 2, 3])),
            Self::Komi(Points::from_hundredths(rng.pick(&[650, 0, -300]))),
            Self::Size(rng.pick(sizes)),
            Self::Games(rng.next_u64()),
            Self::Except(rng.next_u64() | 1),
            Self::Range(rng.below(12) as u64, rng.below(80) as u64),
            Self::Last(rng.pick(&[0, 1, 3, 10, 40])),
            Self::ExceptLast(rng.pick(&[1, 3, 10, 40])),
        ]
    }

    fn is_on_players(self) -> bool {
        matches!(self, Self::Player(_) | Self::Black(_) | Self::White(_) | Self::Opponent(_))
    }

    /// Whether it holds of a game with these records. `origins` are those whose files and sources count.
    fn holds_of_game(self, judge: Judge<'_>, records: &[usize], origins: &[usize]) -> bool {
        let holds_of = |&id: &usize| self.holds(Judge { id, ..judge });
        let editor = |name| judge.contents.editor(records, &[name]);
        match self {
            Self::Event(_) if editor("EV").is_none() => records.iter().any(holds_of),
            Self::Property(name, _) => {
                editor(name).map_or_else(|| records.iter().any(holds_of), |id| holds_of(&id))
            }
            Self::Games(_) | Self::Range(..) => records.iter().any(holds_of),
            Self::Except(_) => records.iter().all(holds_of),
            Self::Source(_) | Self::File(_) => origins.iter().any(holds_of),
            _ => holds_of(&records[0]),
        }
    }

    fn holds(self, judge: Judge<'_>) -> bool {
        let entry = judge.entry();
        let info = entry.info();
        let plays = |side, part| judge.is_named(side, part) && judge.faces_the_opponent(side);
        let day =
            |date: Date, month, day| (date.year(), date.month().unwrap_or(month), date.day().unwrap_or(day));
        match self {
            Self::Player(part) => SIDES.iter().any(|&side| plays(side, part)),
            Self::Black(part) => plays(Color::Black, part),
            Self::White(part) => plays(Color::White, part),
            Self::Opponent(_) => SIDES.iter().any(|&side| judge.faces_the_opponent(side)),
            Self::Event(part) => info.event.iter().any(|event| has_words(event, part)),
            Self::Property(name, part) => {
                entry.record.game.root().values(name).iter().any(|it| has(it, part))
            }
            Self::Games(bits) => ids(bits).contains(&GameId(judge.id as u64)),
            Self::Except(bits) => !ids(bits).contains(&GameId(judge.id as u64)),
            Self::Range(start, end) => (start..end).contains(&(judge.id as u64)),
            Self::Last(count) => judge.later_games() < count,
            Self::ExceptLast(count) => judge.later_games() >= count,
            Self::Source(source) => entry.source() == Some(source),
            Self::File(file) => entry.from.file == Some(file),
            Self::Since(since) => info.date.is_some_and(|date| day(date, 1, 1) >= day(since, 1, 1)),
            Self::Until(until) => info.date.is_some_and(|date| day(date, 1, 1) <= day(until, 12, 31)),
            Self::Winner(winner) => info.outcome.is_some_and(|outcome| outcome.winner == winner),
            Self::MinRank(least) => {
                [info.black_rank, info.white_rank].iter().all(|rank| rank.is_some_and(|rank| rank >= least))
            }
            Self::MaxRank(most) => {
                [info.black_rank, info.white_rank].iter().all(|rank| rank.is_some_and(|rank| rank <= most))
            }
            Self::Ended(ways) => info.outcome.is_some_and(|outcome| {
                ways.iter().any(|&way| {
                    outcome.reason == Some(way) || (way == Reason::Score && outcome.winner == Winner::Draw)
                })
            }),
            Self::KomiBetween(low, high) => info.komi.is_some_and(|komi| (low..=high).contains(&komi)),
            Self::Handicap(stones) => info.handicap.unwrap_or(0) == stones,
            Self::Komi(komi) => info.komi == Some(komi),
            Self::Size(size) => entry.record.game.size() == size,
        }
    }
}

fn has(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.to_lowercase())
}

fn has_words(name: &str, words: &str) -> bool {
    let space = if words.starts_with('花') { "" } else { " " };
    format!(" {} ", plain(name)).contains(&format!("{space}{}{space}", plain(words)))
}

fn ids(bits: u64) -> Vec<GameId> {
    (0..64).filter(|id| bits >> id & 1 == 1).map(GameId).collect()
}

const SIDES: [Color; 2] = [Color::Black, Color::White];

/// Conditions at work on one record.
#[derive(Clone, Copy)]
struct Judge<'a> {
    conditions: &'a Conditions,
    contents: &'a Contents,
    id: usize,
}

impl<'a> Judge<'a> {
    fn entry(self) -> &'a Entry {
        &self.contents.games[self.id]
    }

    fn later_games(self) -> u64 {
        self.contents
            .live()
            .filter(|&(id, _)| id > self.id && self.conditions.records_of(self.contents, id)[0] == id)
            .count() as u64
    }

    fn is_named(self, side: Color, part: &str) -> bool {
        let names = |name: &str| self.contents.aliases.all_names(name);
        let is_whole = |name: &String| plain(name) == plain(part);
        let is_somebodys = || {
            let leads = self.contents.live().filter(|&(id, _)| self.contents.records_of(id)[0] == id);
            let players: BTreeSet<_> =
                leads.flat_map(|(_, lead)| SIDES.map(|side| lead.player(side))).flatten().collect();
            players.into_iter().flat_map(names).any(|name| is_whole(&name))
        };
        let own = self.entry().player(side).map(names).unwrap_or_default();
        own.iter().any(is_whole)
            || (!self.conditions.exact && own.iter().any(|name| has_words(name, part)) && !is_somebodys())
    }

    fn faces_the_opponent(self, side: Color) -> bool {
        self.conditions.on_games.iter().all(|condition| match *condition {
            Condition::Opponent(part) => self.is_named(side.opponent(), part),
            _ => true,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub(super) on_games: Vec<Condition>,
    /// Games that are left out besides.
    pub except: Vec<GameId>,
    pub exact: bool,
    pub main_line: bool,
    pub records: bool,
}

impl Conditions {
    /// None, one or a few, and now and then two of one kind.
    pub fn random(rng: &mut Rng, sizes: &[Size]) -> Self {
        let mut on_games: Vec<_> =
            Condition::each(rng, sizes).into_iter().filter(|_| rng.one_in(20)).collect();
        on_games.extend(rng.maybe(4, |rng| Condition::Player(rng.pick(&PARTS))));
        if rng.one_in(4) {
            let kind = rng.below(KINDS);
            on_games.extend([(); 2].map(|()| Condition::each(rng, sizes)[kind]));
        }
        Self {
            on_games,
            except: Vec::new(),
            exact: rng.one_in(4),
            main_line: rng.one_in(3),
            records: rng.one_in(8),
        }
    }

    /// Each kind of condition on its own.
    pub fn singles(rng: &mut Rng, sizes: &[Size]) -> [Self; KINDS] {
        let exact = rng.one_in(3);
        Condition::each(rng, sizes).map(|condition| Self {
            on_games: vec![condition],
            exact,
            ..Self::default()
        })
    }

    pub fn filter(&self) -> Filter {
        let filter = Filter::new()
            .main_line(self.main_line)
            .records(self.records)
            .exact(self.exact)
            .except(self.except.clone());
        self.on_games.iter().fold(filter, |filter, condition| match *condition {
            Condition::Player(part) => filter.player(part),
            Condition::Black(part) => filter.black(part),
            Condition::White(part) => filter.white(part),
            Condition::Opponent(part) => filter.opponent(part),
            Condition::Event(part) => filter.event(part),
            Condition::Property(name, part) => filter.property(name, part),
            Condition::Games(bits) => filter.games(ids(bits)),
            Condition::Except(bits) => filter.except(ids(bits)),
            Condition::Range(start, end) => filter.game_range(GameId(start)..GameId(end)),
            Condition::Last(count) => filter.last(count),
            Condition::ExceptLast(count) => filter.except_last(count),
            Condition::Source(source) => filter.source(source),
            Condition::File(file) => filter.file(file),
            Condition::Since(date) => filter.since(date),
            Condition::Until(date) => filter.until(date),
            Condition::Winner(winner) => filter.winner(winner),
            Condition::MinRank(rank) => filter.min_rank(rank),
            Condition::MaxRank(rank) => filter.max_rank(rank),
            Condition::Ended(ways) => filter.ended(&ways),
            Condition::KomiBetween(low, high) => filter.min_komi(low).max_komi(high),
            Condition::Handicap(stones) => filter.handicap(stones),
            Condition::Komi(komi) => filter.komi(komi),
            Condition::Size(size) => filter.size(size),
        })
    }

    /// The handicap stones that an empty board stands for, with White to play.
    pub fn start_for(&self, board: &NaiveBoard) -> Option<NaiveBoard> {
        let stones = self
            .on_games
            .iter()
            .find_map(|it| if let Condition::Handicap(stones) = *it { Some(stones) } else { None })?;
        let start =
            Position::with_handicap(board.size, stones).filter(|_| board.to_board().stones().count() == 0)?;
        Some(NaiveBoard::of(&start.board))
    }

    /// Whether there is no other condition on games than this size.
    pub fn keeps_positions_of(&self, size: Size) -> bool {
        self.on_games.iter().all(|condition| matches!(condition, Condition::Size(own) if *own == size))
    }

    /// The records of a record's game, the lead first, unless links are to be ignored.
    pub fn records_of(&self, contents: &Contents, id: usize) -> Vec<usize> {
        if self.records { vec![id] } else { contents.records_of(id) }
    }

    pub fn keeps_game(&self, contents: &Contents, id: usize) -> bool {
        self.keeps(contents, id, &self.records_of(contents, id))
    }

    pub fn keeps_record(&self, contents: &Contents, id: usize) -> bool {
        self.keeps(contents, id, &[id])
    }

    fn keeps(&self, contents: &Contents, id: usize, origins: &[usize]) -> bool {
        let judge = Judge { conditions: self, contents, id };
        let records = self.records_of(contents, id);
        let of_kind =
            |is_on_players| self.on_games.iter().filter(move |it| it.is_on_players() == is_on_players);
        records.iter().all(|&id| !self.except.contains(&GameId(id as u64)))
            && of_kind(false).all(|condition| condition.holds_of_game(judge, &records, origins))
            && self
                .namers(contents, id)
                .into_iter()
                .any(|id| of_kind(true).all(|it| it.holds(Judge { id, ..judge })))
    }

    /// The records of a game by whose players it is found.
    fn namers(&self, contents: &Contents, id: usize) -> Vec<usize> {
        let records = self.records_of(contents, id);
        if contents.editor(&records, &["PB", "PW"]).is_some() { vec![records[0]] } else { records }
    }

    pub fn has_player(&self) -> bool {
        self.on_games.iter().any(|condition| matches!(condition, Condition::Player(_)))
    }

    /// The side that the conditions' player had in a game, unless that could be either.
    pub fn side_of_player(&self, contents: &Contents, id: usize) -> Option<Color> {
        let namers = self.namers(contents, id).into_iter();
        let sides = namers.map(|id| self.sides_in_record(contents, id)).find(|sides| !sides.is_empty())?;
        (self.has_player() && sides.len() == 1).then(|| sides[0])
    }

    fn sides_in_record(&self, contents: &Contents, id: usize) -> Vec<Color> {
        let judge = Judge { conditions: self, contents, id };
        let is_the_player = |side: Color| {
            self.on_games.iter().all(|condition| match *condition {
                Condition::Player(part) => judge.is_named(side, part),
                _ => true,
            })
        };
        SIDES.into_iter().filter(|&side| is_the_player(side) && judge.faces_the_opponent(side)).collect()
    }

    pub fn keeps_node(&self, entry: &Entry, node: usize) -> bool {
        !self.main_line || node < entry.record.main_line
    }

    /// The sources that are asked for, and the other conditions.
    pub fn split_sources(&self) -> (Vec<&'static str>, Self) {
        let (mut sources, mut rest) = (Vec::new(), Self { on_games: Vec::new(), ..self.clone() });
        for &condition in &self.on_games {
            match condition {
                Condition::Source(wanted) => sources.push(wanted),
                other => rest.on_games.push(other),
            }
        }
        (sources, rest)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub conditions: Conditions,
    pub as_drawn: bool,
    pub match_ko: bool,
    pub to_play: Option<Color>,
    /// Whose turn it is, if the question is about a position.
    pub turn: Option<Color>,
    pub kind: CommentKind,
    pub swap_colors: bool,
    pub sort: Sort,
    pub by_year: bool,
}

impl Question {
    pub fn random(rng: &mut Rng, sizes: &[Size]) -> Self {
        let data = CommentKind::Data(rng.pick(&TAGS).into());
        Self {
            conditions: rng.maybe(2, |rng| Conditions::random(rng, sizes)).unwrap_or_default(),
            as_drawn: rng.one_in(3),
            match_ko: rng.one_in(3),
            to_play: rng.maybe(4, |rng| rng.pick(&[Color::Black, Color::White])),
            turn: rng.maybe(3, |rng| rng.pick(&[Color::Black, Color::White])),
            kind: rng.pick(&[CommentKind::All, CommentKind::All, CommentKind::Text, data]),
            swap_colors: rng.one_in(3),
            sort: rng.pick(&SORTS),
            by_year: rng.one_in(3),
        }
    }

    pub fn query(&self) -> Query {
        let query = Query::new().filter(self.conditions.filter()).comments(self.kind.clone());
        let query = query.swap_colors(self.swap_colors).sort(self.sort).by_year(self.by_year);
        self.to_play.into_iter().fold(query.symmetry(!self.as_drawn).match_ko(self.match_ko), Query::to_play)
    }
}
