//! Trees and reviews, held to the model's lookups and searches.

use okonomi::games::Sort;
use okonomi::go::{Area, GameNode, Point};
use okonomi::study::{ReviewQuery, ReviewedMove, TreeQuery};
use okonomi::{Color, Move, Position, Store};

use super::answers::Lookup;
use super::check::plain_move;
use super::contents::{Contents, Record, turn_move};
use super::counts::{Counts, Match};
use super::questions::{Conditions, Question};
use super::shapes::{Search, pattern_of, random_corner};
use crate::common::{NaiveBoard, Rng, naive_boards, turn};

/// What is asked about each board of a tree or a review.
struct Asker<'a> {
    contents: &'a Contents,
    conditions: &'a Conditions,
    area: Option<Area>,
    swap_colors: bool,
}

/// The nodes that match a board, and the moves from there, most played first.
struct Answer {
    matches: Vec<Match>,
    moves: Vec<(Move, Counts)>,
}

impl Asker<'_> {
    fn ask(&self, board: &NaiveBoard) -> Answer {
        let Self { contents, conditions, swap_colors, .. } = *self;
        let Some(area) = self.area else {
            let question = Question { conditions: conditions.clone(), swap_colors, ..Question::default() };
            let lookup = Lookup::new(contents, board, &question);
            let moves = lookup.next_moves().into_iter();
            let moves = moves.map(|(played, nodes)| (played, contents.count_games(conditions, &nodes)));
            return Answer { moves: moves.collect(), matches: lookup.matches };
        };
        let search = Search::new(contents, &pattern_of(board, area, swap_colors), conditions);
        let moves = search.continuations.iter().map(|((point, color), hits)| {
            (Move { color: *color, point: area.point_at(*point) }, contents.count_hits(conditions, hits))
        });
        Answer { moves: moves.collect(), matches: search.hits }
    }

    fn games(&self, board: &NaiveBoard) -> u64 {
        Match::games(&self.ask(board).matches).len() as u64
    }

    /// Holds a tree's comment to the games that have its node.
    fn check_comment(&self, comment: &str, matches: &[Match]) {
        let Counts { count, wins, player } = self.contents.count_games(self.conditions, matches);
        // The numbers on the line that starts so, without the shares in brackets.
        let numbers = |start: &str| -> Vec<u64> {
            let line = comment.lines().find(|line| line.starts_with(start)).unwrap_or_default();
            line.split([' ', ';']).filter_map(|word| word.trim_end_matches([',', '.']).parse().ok()).collect()
        };
        let if_any = |pair: [u64; 2]| if pair == [0; 2] { Vec::new() } else { pair.to_vec() };
        assert_eq!(numbers(""), [vec![count], if_any(wins)].concat(), "{comment}");
        assert_eq!(numbers("The player won"), if_any(player.map(Option::unwrap_or_default)), "{comment}");
        let games = Match::games(matches);
        let years = || games.iter().filter_map(|&id| self.contents.games[id].year()).map(u64::from);
        assert_eq!(
            numbers("First played"),
            years().min().into_iter().chain(years().max()).collect::<Vec<_>>()
        );
        let newest = games.iter().min_by(|&&one, &&other| self.contents.order(Sort::Newest, one, other));
        assert_eq!(numbers("Example").first().copied(), newest.map(|&id| id as u64), "{comment}");
    }
}

/// Whether a move may be played. A ko binds only the player whose turn it is.
fn is_legal(board: &NaiveBoard, to_play: Color, played: Move) -> bool {
    let Some(point) = played.point else { return true };
    let mut after = board.clone();
    after.play(played);
    let retakes = board.ko == Some(point) && played.color == to_play;
    board.stone(point).is_none() && after.stone(point).is_some() && !retakes
}

impl Contents {
    /// Gives the number of nodes below the root.
    pub fn check_tree(&self, store: &Store, board: &NaiveBoard, in_corner: bool, rng: &mut Rng) -> u64 {
        let board = NaiveBoard { ko: None, ..board.clone() };
        let conditions = rng.maybe(2, |rng| Conditions::random(rng, &[board.size])).unwrap_or_default();
        let area = in_corner.then(|| random_corner(rng, board.size));
        let asker = Asker { contents: self, conditions: &conditions, area, swap_colors: rng.one_in(3) };
        let [depth, min_games, branches, max_nodes] =
            [(1, 5), (1, 2), (1, 4), (1, 12)].map(|(low, high)| rng.between(low, high));
        let query = TreeQuery::new().filter(conditions.filter()).swap_colors(asker.swap_colors);
        let query = query.depth(depth as u32).min_games(min_games as u64).branches(branches);
        let query = area.into_iter().fold(query.max_nodes(max_nodes), TreeQuery::area);
        let first = rng.pick(&[Color::Black, Color::White]);
        let tree = store.tree(&Position { board: board.to_board(), to_play: first }, &query).unwrap();
        assert!(tree.game.node_count() <= max_nodes);

        let boards = naive_boards(&tree.game);
        let start = conditions.start_for(&board);
        let first = if start.is_some() { Color::White } else { first };
        assert_eq!(boards[0], start.unwrap_or(board));
        for (node, board) in tree.game.nodes().zip(&boards) {
            let comment = node.comment().unwrap();
            let answer = asker.ask(board);
            asker.check_comment(&comment, &answer.matches);
            let moves: Vec<Move> = node.children().map(|child| child.played().unwrap()).collect();
            let to_play = node.played().map_or(first, |played| played.color.opponent());
            let keeps_turn = answer.moves.iter().any(|(played, _)| played.color == to_play);
            let known = answer.moves.iter().filter(|(played, _)| played.color == to_play || !keeps_turn);
            let known = known.filter(|(_, counts)| counts.count >= min_games as u64);
            let known = known.map(|&(played, _)| played).filter(|&played| is_legal(board, to_play, played));
            let is_end = comment.contains("Transposes") || ancestors(node) == depth;
            let known: Vec<Move> = known.filter(|_| !is_end).collect();
            if in_corner {
                assert!(moves.len() <= branches && moves.iter().all(|played| played.color == to_play));
                // With exchanged colours, either player's first move in an empty corner is a move of both.
                let is_empty = |area: Area| {
                    board.size.points().all(|it| !area.contains(it) || board.stone(it).is_none())
                };
                let is_shared = asker.swap_colors && area.is_some_and(is_empty);
                let is_known = |played: &Move| match played.point {
                    Some(_) if is_shared => answer.moves.iter().any(|(it, _)| it.point == played.point),
                    Some(_) => known.contains(played),
                    None => true,
                };
                assert!(moves.iter().all(is_known), "{query:?}");
                assert!(node.played().is_none_or(|played| played.point.is_some()) || !moves.is_empty());
            } else {
                // A game that sets up stones along with the move does not have the position after it.
                let leads_to_games = |&played: &Move| {
                    let mut after = board.clone();
                    after.play(played);
                    asker.games(&after) >= min_games as u64
                };
                let known: Vec<Move> = known.into_iter().take(branches).filter(leads_to_games).collect();
                assert!(known.starts_with(&moves) && (known == moves || !tree.is_complete), "{query:?}");
            }
        }
        tree.game.node_count() as u64 - 1
    }

    pub fn check_review(&self, store: &Store, record: &Record, rng: &mut Rng) {
        let size = record.game.size();
        // A long game would take the model too long.
        let game = record.line(30, rng.pick(size.symmetries()), false);
        let steps = steps(&game);
        let mut conditions = rng.maybe(3, |rng| Conditions::random(rng, &[size])).unwrap_or_default();
        let review = store.review(&game, &ReviewQuery::new().filter(conditions.filter())).unwrap();

        self.check_games_with(&Record::new(game), &review.copies);
        conditions.except = review.copies.clone();
        conditions.records = false;
        let others = self.kept(&conditions).filter(|(_, entry)| entry.record.game.size() == size).count();
        assert_eq!(review.games, others as u64);
        if others == 0 {
            return assert_eq!((review.novelty, review.moves.len(), review.corners.len()), (None, 0, 0));
        }
        let asker = Asker { contents: self, conditions: &conditions, area: None, swap_colors: false };
        assert_eq!(review.moves.len(), steps.len());
        for (reviewed, step) in review.moves.iter().zip(&steps) {
            assert_eq!(place(reviewed), (step.number, step.played, asker.games(&step.after)));
            assert_eq!(
                reviewed.known.iter().map(plain_move).collect::<Vec<_>>(),
                asker.ask(&step.before).moves
            );
        }
        assert_eq!(review.novelty, review.moves.iter().find(|it| it.games == 0).map(|it| it.move_number));

        assert_eq!(review.corners.len(), if size.columns().min(size.rows()) > 1 { 4 } else { 0 });
        let Some(top_left) = review.corners.first().map(|corner| corner.area) else { return };
        assert_eq!(Some(top_left.bottom_right()), Point::new(size.columns() / 2 - 1, size.rows() / 2 - 1));
        let asker = Asker { area: Some(top_left), swap_colors: true, ..asker };
        for (corner, &mirror) in review.corners.iter().zip(size.symmetries()) {
            let is_inside = |point: Point| top_left.contains(turn(point, mirror, size));
            assert!(size.points().all(|point| corner.area.contains(point) == is_inside(point)));
            let mut inside = steps.iter().filter(|step| step.played.point.is_some_and(is_inside));
            for reviewed in &corner.moves {
                let step = inside.next().unwrap();
                assert_eq!(
                    place(reviewed),
                    (step.number, step.played, asker.games(&step.after.turned(mirror)))
                );
                let known = reviewed
                    .known
                    .iter()
                    .map(|it| (it.played, it.hits, [it.results.black_wins, it.results.white_wins]));
                let expected = asker.ask(&step.before.turned(mirror)).moves.into_iter();
                let expected =
                    expected.map(|(played, it)| (turn_move(played, mirror, size), it.count, it.wins));
                assert_eq!(known.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
            }
            let novelty = corner.moves.iter().find(|it| it.games == 0);
            assert_eq!(corner.novelty, novelty.map(|it| it.move_number));
            assert!(if novelty.is_some() { novelty == corner.moves.last() } else { inside.next().is_none() });
        }
    }
}

fn ancestors(node: GameNode<'_>) -> usize {
    std::iter::successors(node.parent(), |node| node.parent()).count()
}

fn place<Known>(reviewed: &ReviewedMove<Known>) -> (u32, Move, u64) {
    (reviewed.move_number, reviewed.played, reviewed.games)
}

/// A move of a main line, between its boards.
struct Step {
    number: u32,
    played: Move,
    before: NaiveBoard,
    after: NaiveBoard,
}

fn steps(game: &okonomi::Game) -> Vec<Step> {
    let mut board = NaiveBoard::new(game.size());
    let mut steps = Vec::new();
    for node in game.main_line() {
        node.setup().for_each(|(point, stone)| board.set(point, stone));
        let Some(played) = node.played() else { continue };
        let before = board.clone();
        board.play(played);
        steps.push(Step { number: steps.len() as u32 + 1, played, before, after: board.clone() });
    }
    steps
}
