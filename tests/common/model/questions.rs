//! Random filters and queries, each in the library's form and in one that the model can read.

use okonomi::{Color, CommentKind, Date, Filter, Points, Query, Rank, Size, Winner};

use super::contents::Entry;
use crate::common::Rng;

pub const FILES: [&str; 3] = ["a.sgf", "b.sgf", "old/a.sgf"];
pub const SOURCES: [&str; 3] = ["club", "A reviewer", "a.sgf"];
pub const TAGS: [&str; 2] = ["score", "policy"];

#[derive(Clone, Copy, Debug)]
enum Condition {
    Player(&'static str),
    Black(&'static str),
    White(&'static str),
    Event(&'static str),
    Source(&'static str),
    File(&'static str),
    Since(Date),
    Until(Date),
    Winner(Winner),
    MinRank(Rank),
    Handicap(u8),
    Komi(Points),
    Size(Size),
}

impl Condition {
    /// One of each kind.
    pub fn each(rng: &mut Rng, sizes: &[Size]) -> [Self; 13] {
        let [player, black, white] = [(); 3].map(|()| rng.pick(&["ADA", "stone", "öST", "花", "", "nobody"]));
        let dates =
            ["1853", "1853-01", "1853-06", "1853-07-01", "1999", "1999-12-30", "2000-01", "2000-01-02"];
        let [since, until] = [(); 2].map(|()| rng.pick(&dates).parse().unwrap());
        [
            Self::Player(player),
            Self::Black(black),
            Self::White(white),
            Self::Event(rng.pick(&["CUP", "spring c", "e"])),
            Self::Source(rng.pick(&SOURCES)),
            Self::File(rng.pick(&FILES)),
            Self::Since(since),
            Self::Until(until),
            Self::Winner(rng.pick(&[Winner::Black, Winner::White, Winner::Draw])),
            Self::MinRank(rng.pick(&[Rank::Kyu(3), Rank::Kyu(2), Rank::Dan(5), Rank::Pro(1)])),
            Self::Handicap(rng.pick(&[0, 2, 3])),
            Self::Komi(Points::from_hundredths(rng.pick(&[650, 0, -300]))),
            Self::Size(rng.pick(sizes)),
        ]
    }

    fn holds(self, entry: &Entry) -> bool {
        let info = &entry.record.info;
        let has = |name: &Option<String>, part: &str| {
            name.as_ref().is_some_and(|name| name.to_lowercase().contains(&part.to_lowercase()))
        };
        let day =
            |date: Date, month, day| (date.year(), date.month().unwrap_or(month), date.day().unwrap_or(day));
        match self {
            Self::Player(part) => has(&info.black, part) || has(&info.white, part),
            Self::Black(part) => has(&info.black, part),
            Self::White(part) => has(&info.white, part),
            Self::Event(part) => has(&info.event, part),
            Self::Source(source) => entry.source() == Some(source),
            Self::File(file) => entry.from.file == Some(file),
            Self::Since(since) => info.date.is_some_and(|date| day(date, 1, 1) >= day(since, 1, 1)),
            Self::Until(until) => info.date.is_some_and(|date| day(date, 1, 1) <= day(until, 12, 31)),
            Self::Winner(winner) => info.outcome.is_some_and(|outcome| outcome.winner == winner),
            Self::MinRank(least) => {
                [info.black_rank, info.white_rank].iter().all(|rank| rank.is_some_and(|rank| rank >= least))
            }
            Self::Handicap(stones) => info.handicap.unwrap_or(0) == stones,
            Self::Komi(komi) => info.komi == Some(komi),
            Self::Size(size) => entry.record.game.size() == size,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Conditions {
    on_games: Vec<Condition>,
    pub main_line: bool,
}

impl Conditions {
    /// None, one or a few, and now and then two of one kind.
    pub fn random(rng: &mut Rng, sizes: &[Size]) -> Self {
        let mut on_games: Vec<_> =
            Condition::each(rng, sizes).into_iter().filter(|_| rng.one_in(14)).collect();
        if rng.one_in(4) {
            let kind = rng.below(13);
            on_games.extend([(); 2].map(|()| Condition::each(rng, sizes)[kind]));
        }
        Self { on_games, main_line: rng.one_in(3) }
    }

    /// Each kind of condition on its own.
    pub fn singles(rng: &mut Rng, sizes: &[Size]) -> [Self; 13] {
        Condition::each(rng, sizes).map(|condition| Self { on_games: vec![condition], main_line: false })
    }

    pub fn filter(&self) -> Filter {
        self.on_games.iter().fold(Filter::new().main_line(self.main_line), |filter, condition| {
            match *condition {
                Condition::Player(part) => filter.player(part),
                Condition::Black(part) => filter.black(part),
                Condition::White(part) => filter.white(part),
                Condition::Event(part) => filter.event(part),
                Condition::Source(source) => filter.source(source),
                Condition::File(file) => filter.file(file),
                Condition::Since(date) => filter.since(date),
                Condition::Until(date) => filter.until(date),
                Condition::Winner(winner) => filter.winner(winner),
                Condition::MinRank(rank) => filter.min_rank(rank),
                Condition::Handicap(stones) => filter.handicap(stones),
                Condition::Komi(komi) => filter.komi(komi),
                Condition::Size(size) => filter.size(size),
            }
        })
    }

    /// Whether there is no condition on games.
    pub fn is_empty(&self) -> bool {
        self.on_games.is_empty()
    }

    pub fn keeps(&self, entry: &Entry) -> bool {
        self.on_games.iter().all(|condition| condition.holds(entry))
    }

    pub fn keeps_node(&self, entry: &Entry, node: usize) -> bool {
        !self.main_line || node < entry.record.main_line
    }

    /// The sources that are asked for, and the other conditions.
    pub fn split_sources(&self) -> (Vec<&'static str>, Self) {
        let (mut sources, mut rest) = (Vec::new(), Self { main_line: self.main_line, ..Self::default() });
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
    pub kind: CommentKind,
}

impl Question {
    pub fn random(rng: &mut Rng, sizes: &[Size]) -> Self {
        let data = CommentKind::Data(rng.pick(&TAGS).into());
        Self {
            conditions: rng.maybe(2, |rng| Conditions::random(rng, sizes)).unwrap_or_default(),
            as_drawn: rng.one_in(3),
            match_ko: rng.one_in(3),
            to_play: rng.maybe(4, |rng| rng.pick(&[Color::Black, Color::White])),
            kind: rng.pick(&[CommentKind::All, CommentKind::All, CommentKind::Text, data]),
        }
    }

    pub fn query(&self) -> Query {
        let query = Query::new().filter(self.conditions.filter()).comments(self.kind.clone());
        self.to_play.into_iter().fold(query.symmetry(!self.as_drawn).match_ko(self.match_ko), Query::to_play)
    }
}
