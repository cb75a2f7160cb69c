//! The nearest games, against a comparison with every board.

use okonomi::games::Sort;
use okonomi::go::{Point, Symmetry};
use okonomi::*;

use super::{linked_store, mixed_games};
use crate::common::{Layout, NaiveBoard, Rng, naive_boards};

type Differences = Vec<(Point, Option<Color>)>;
/// The distance, the game, its node, the move's number, the symmetry, the differences and the next move.
type Near = (u32, GameId, NodeId, u32, Symmetry, Differences, Option<Move>);

fn plain_scan(store: &Store, games: &[Game], board: &NaiveBoard, filter: &Filter) -> Vec<Near> {
    let size = board.size;
    let mut all = Vec::new();
    for entry in store.games(&filter.clone().size(size), Sort::Id).map(Result::unwrap) {
        let game = &games[entry.id.0 as usize];
        let moves: Vec<Option<Move>> = game.main_line().map(|node| node.played()).collect();
        let mut near = Vec::new();
        for (node, theirs) in naive_boards(game).iter().enumerate().take(moves.len()) {
            for &symmetry in size.symmetries() {
                let theirs = theirs.turned(symmetry);
                let stones = size.points().map(|point| (point, theirs.stone(point)));
                let differences: Differences =
                    stones.filter(|&(point, stone)| stone != board.stone(point)).collect();
                near.push((differences.len() as u32, node, symmetry, differences));
            }
        }
        let (distance, node, symmetry, differences) = near.into_iter().min().unwrap();
        let number = moves[..=node].iter().flatten().count() as u32;
        let next = moves[node + 1..].iter().flatten().next().map(|&it| symmetry.turn_move(it, size));
        all.push((
            distance,
            entry.id,
            NodeId(entry.root.0 + node as u64),
            number,
            symmetry,
            differences,
            next,
        ));
    }
    all.sort();
    all
}

fn compare(seed: u64, layout: Layout, size: Size, count: usize) {
    let rng = &mut Rng::new(seed);
    let mut games = mixed_games(rng, size, count);
    games.push(Game::new(Size::STANDARD));
    let (_home, store) = linked_store(&games, layout);
    let points: Vec<Point> = size.points().collect();
    for _ in 0..6 {
        let boards = naive_boards(&games[rng.below(games.len() - 1)]);
        let mut board = rng.pick(&boards).turned(rng.pick(size.symmetries()));
        for _ in 0..rng.pick(&[0, 1, 3, 12]) {
            board.set(rng.pick(&points), rng.pick(&[None, Some(Color::Black), Some(Color::White)]));
        }
        let filter =
            rng.pick(&[Filter::new(), Filter::new().winner(Winner::Black), Filter::new().records(true)]);
        let expected = plain_scan(&store, &games, &board, &filter);
        for limit in [0, 1, 3, usize::MAX] {
            let found = store.similar(&board.to_board(), &filter, limit).unwrap().map(Result::unwrap);
            let found: Vec<Near> = found
                .map(|it| {
                    (it.distance, it.game, it.node, it.move_number, it.symmetry, it.differences, it.next)
                })
                .collect();
            assert_eq!(found, expected[..limit.min(expected.len())], "seed {seed}, {layout:?}");
        }
    }
}

#[test]
fn the_nearest_games_are_those_of_a_plain_scan_in_every_layout() {
    for (seed, layout) in (0..).zip(Layout::all(&[1, 7, 64])) {
        compare(seed, layout, Size::new(6, [6, 5, 4][seed as usize % 3]).unwrap(), 15);
    }
}

#[test]
#[ignore = "long"]
fn so_are_those_of_many_games_and_of_large_boards() {
    let rng = &mut Rng::new(1);
    for (seed, (columns, rows, count)) in (100..).zip([(5, 5, 2500), (9, 9, 200), (19, 19, 20), (25, 13, 20)])
    {
        compare(seed, Layout::random(rng), Size::new(columns, rows).unwrap(), count);
    }
}

#[test]
fn a_capture_can_bring_a_game_many_points_nearer_at_once() {
    let home = tempfile::tempdir().unwrap();
    let writer = Writer::open(home.path(), Options::new()).unwrap();
    let size = Size::new(5, 2).unwrap();
    for moves in ["B[ab] B[bb] B[cb]", "W[aa] W[ba] W[ca] B[ab] B[bb] B[cb] B[da] W[eb]"] {
        let mut game = Game::new(size);
        moves.split(' ').fold(NodeIndex::ROOT, |node, it| game.add_move(node, it.parse().unwrap()).unwrap());
        writer.add(&game).unwrap();
    }
    writer.commit().unwrap();
    let store = Store::open(home.path()).unwrap();
    let nearest =
        store.similar(&"...X.\nXXX..".parse().unwrap(), &Filter::new(), 1).unwrap().next().unwrap().unwrap();
    assert_eq!((nearest.game, nearest.move_number, nearest.distance), (GameId(1), 7, 0));
}
