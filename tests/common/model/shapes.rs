//! Searches for a corner of a board, answered by laying it on every node.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use okonomi::comments::CommentBody;
use okonomi::go::{Area, Point};
use okonomi::search::Sequel;
use okonomi::store::CommentId;
use okonomi::{Color, NodeId, Result, Size, Store};

use super::answers::Said;
use super::contents::{Contents, Entry, Note};
use super::copies::position;
use super::counts::{Counts, Match, plain_years, years_of_move};
use super::questions::{Conditions, SORTS};
use crate::common::{NaiveBoard, PlainPattern, Rng, turn};

/// Up to four lines each way from one of the corners.
pub fn random_corner(rng: &mut Rng, size: Size) -> Area {
    let mut span = |side: u8| {
        let lines = rng.between(1, usize::from(side).min(4)) as u8;
        rng.pick(&[(0, lines - 1), (side - lines, side - 1)])
    };
    let (left, right) = span(size.columns());
    let (top, bottom) = span(size.rows());
    Area::new(Point::new(left, top).unwrap(), Point::new(right, bottom).unwrap())
}

pub fn pattern_of(board: &NaiveBoard, area: Area, swap_colors: bool) -> PlainPattern {
    PlainPattern { swap_colors, ..PlainPattern::of_rectangle(board, area.top_left(), area.bottom_right()) }
}

/// One search.
pub struct Search {
    pub hits: Vec<Match>,
    /// Each point of the diagram and colour, with the hits that went on there. The most played come first.
    pub continuations: Vec<((Point, Color), Vec<Match>)>,
}

impl Search {
    pub fn new(contents: &Contents, pattern: &PlainPattern, conditions: &Conditions) -> Self {
        let counts = |entry: &Entry, node: usize| entry.owns(node, conditions);
        Self::among(contents, contents.counted(conditions), counts, pattern, conditions)
    }

    /// The search of those nodes of some records that count.
    fn among<'a>(
        contents: &Contents,
        records: impl Iterator<Item = (usize, &'a Entry)>,
        counts: impl Fn(&Entry, usize) -> bool,
        pattern: &PlainPattern,
        conditions: &Conditions,
    ) -> Self {
        let placements = pattern.placements();
        let own = pattern.own_symmetries();
        let mut hits = Vec::new();
        let mut continuations = BTreeMap::<(Point, Color), Vec<Match>>::new();
        for (game, entry) in records {
            let lead = conditions.records_of(contents, game)[0];
            let boards = entry.record.nodes.iter().map(|node| &node.board);
            let mut found = pattern.hits(&placements, &entry.record.game, boards);
            found.retain(|hit| conditions.keeps_node(entry, hit.node) && counts(entry, hit.node));
            for hit in found {
                let laid = &placements[hit.placement];
                let found = Match {
                    game,
                    lead,
                    node: hit.node,
                    symmetry: laid.symmetry.inverse(),
                    swapped: laid.swapped,
                };
                hits.push(found);
                let Some((played, _)) = hit.next else { continue };
                let equal =
                    own.iter().map(|&it| turn(laid.drawn(played.point).unwrap(), it, pattern.drawn()));
                continuations
                    .entry((equal.min().unwrap(), found.color(played.color)))
                    .or_default()
                    .push(found);
            }
        }
        let mut continuations: Vec<_> = continuations.into_iter().collect();
        continuations.sort_by_key(|(_, hits)| Reverse(hits.len()));
        Self { hits, continuations }
    }
}

/// An added comment's id, or else the node whose record has the comment.
type Mention = std::result::Result<CommentId, NodeId>;

impl Contents {
    /// Searches for a corner of the board, and gives the number of comments that were listed.
    pub fn check_search(
        &self,
        store: &Store,
        board: &NaiveBoard,
        conditions: &Conditions,
        rng: &mut Rng,
    ) -> u64 {
        let plain = pattern_of(board, random_corner(rng, board.size), rng.one_in(2));
        let expected = Search::new(self, &plain, conditions);
        let sort = rng.pick(&SORTS);
        let (pattern, query) = plain.query();
        let query = query.filter(conditions.filter()).sort(sort).by_year(true).threads(rng.between(1, 2));
        let found = store.search(&pattern, &query).unwrap();

        let mut sorted = expected.hits.clone();
        sorted.sort_by(|one, other| self.order_of(sort, one, other));
        let sorted = sorted.iter().map(|hit| (self.node_id(hit.game, hit.node), hit.symmetry, hit.swapped));
        let hits = found.hits().map(Result::unwrap).map(|hit| (hit.node, hit.symmetry, hit.swapped));
        assert_eq!(hits.collect::<Vec<_>>(), sorted.collect::<Vec<_>>(), "{plain:?} {query:?}");
        assert!(found.games().unwrap().iter().map(|id| id.0 as usize).eq(Match::games(&expected.hits)));

        let summary = found.summary().unwrap();
        let player = [summary.results.player_wins, summary.results.player_losses];
        let total = Counts {
            count: summary.games,
            wins: [summary.results.black_wins, summary.results.white_wins],
            player,
        };
        assert_eq!(total, self.count_games(conditions, &expected.hits), "{plain:?} {query:?}");
        let years = summary.years.unwrap();
        assert_eq!(plain_years(&years), self.every_year(conditions, plain.size, &expected.hits));
        assert!(summary.moves.is_sorted_by(|one, other| one.total >= other.total));
        let mut compared = 0;
        for (place, next) in summary.moves.iter().enumerate() {
            let mut there = Vec::new();
            for (color, count, Sequel { results, .. }) in next.by_color() {
                let (_, hits) =
                    expected.continuations.iter().find(|it| it.0 == (next.point(), color)).unwrap();
                let player = [results.player_wins, results.player_losses];
                let counts = Counts { count, wins: [results.black_wins, results.white_wins], player };
                assert_eq!(counts, self.count_hits(conditions, hits));
                there.extend(hits.iter().copied());
                compared += 1;
            }
            assert_eq!(years_of_move(&years, place), self.played_years(conditions, plain.size, &there));
        }
        assert_eq!(compared, expected.continuations.len());

        let comments = found.comments().map(|said| said.unwrap().comment);
        let comments: Vec<_> = comments.map(|it| (it.id.ok_or_else(|| it.node.unwrap()), it.body)).collect();
        let in_any_record =
            Search::among(self, self.kept_records(conditions), |_, _| true, &plain, conditions);
        assert_eq!(comments, self.said_near(&in_any_record.hits, conditions), "{plain:?} {query:?}");
        comments.len() as u64
    }

    /// The texts at the hits and at their children, each once.
    fn said_near(&self, hits: &[Match], conditions: &Conditions) -> Vec<(Mention, CommentBody)> {
        let mut said = Vec::new();
        let mut seen = BTreeSet::new();
        let mut sayings = Vec::new();
        for hit in hits {
            let entry = &self.games[hit.game];
            let children = entry.record.nodes[hit.node].children.iter().copied();
            let children = children.take(if conditions.main_line { 1 } else { usize::MAX });
            for node in [hit.node].into_iter().chain(children) {
                let recorded =
                    self.recorded(Match { node, ..*hit }).filter(|_| seen.insert((hit.game, node)));
                if let Some(Said { body, marks, .. }) = recorded {
                    let saying = (hit.lead, entry.record.nodes[node].move_number, body.clone(), marks);
                    if sayings.iter().find(|(it, _)| *it == saying).is_none_or(|&(_, game)| game == hit.game)
                    {
                        said.push((Err(self.node_id(hit.game, node)), body));
                    }
                    sayings.push((saying, hit.game));
                }
                let is_here = |note: &Note| match note.place {
                    Some(place) => place == (hit.game, node),
                    None => position(&note.board) == position(&entry.record.nodes[node].board),
                };
                let mut notes: Vec<_> = self
                    .live_notes()
                    .filter(|(_, note)| note.body.text().is_some() && is_here(note))
                    .collect();
                notes.sort_by_key(|(_, note)| note.place.is_none());
                said.extend(notes.iter().map(|(id, note)| (Ok(CommentId(*id as u64)), note.body.clone())));
            }
        }
        let mut listed = BTreeSet::new();
        said.retain(|(mention, _)| listed.insert(*mention));
        said
    }
}
