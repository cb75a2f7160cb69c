//! A tree narrows its searches from node to node, and still counts as `search` does.

use okonomi::go::Area;
use okonomi::study::{TreeQuery, pattern_in};
use okonomi::*;

use super::{plain_game, reviewed_game};
use crate::common::{Rng, Shape, random_game};

fn check_tree(rng: &mut Rng, games: &[Game], rect: &str) {
    let size = games[0].size();
    let home = tempfile::tempdir().unwrap();
    let writer = Writer::open(&home, Options::new().pattern_index(!rng.one_in(4))).unwrap();
    for game in games {
        writer.add(game).unwrap();
    }
    let store = writer.snapshot().unwrap();
    let area = Area::parse(rect, size).unwrap();
    let filter = if rng.one_in(3) { Filter::new().winner(Winner::Black) } else { Filter::new() };
    let swap_colors = !rng.one_in(3);
    let query = TreeQuery::new().area(area).swap_colors(swap_colors).filter(filter.clone()).max_nodes(150);
    let start = api::play_moves(Position::new(size), &area.top_left().name(size)).unwrap();
    let tree = store.tree(&start, &query).unwrap().game;
    assert!(tree.node_count() > 10, "{rect}");

    let query = PatternQuery::new().size(size).swap_colors(swap_colors).filter(filter);
    let search =
        |board: &Board| store.search(&pattern_in(board, area).unwrap(), &query).unwrap().summary().unwrap();
    for node in tree.nodes() {
        let comment = node.comment().unwrap();
        let games = search(&node.board()).games;
        assert!(comment.starts_with(&format!("{games} game")), "{rect}: {games}, but {comment}");
        let Some((_, times)) = comment.split_once("Reached by this move: ") else { continue };
        let moves = search(&node.parent().unwrap().board()).moves;
        let mut counts = moves.iter().flat_map(|next| [next.black, next.white]);
        assert!(counts.any(|hits| times.starts_with(&format!("{hits} time"))), "{rect}: {comment}");
    }
}

#[test]
fn every_node_of_a_tree_has_the_games_and_the_moves_of_a_search() {
    let rng = &mut Rng::new(1);
    let sizes = [Size::new(7, 6).unwrap(), Size::square(5).unwrap()];
    let kinds = [plain_game, reviewed_game];
    let game = |number: usize| rng.pick(&kinds)(rng, sizes[number % 9 / 8], 40);
    let games: Vec<_> = (0..300).map(game).collect();
    for rect in ["C4:E3", "A6:C4", "B6:C5"] {
        check_tree(rng, &games, rect);
    }
}

#[test]
#[ignore = "long"]
fn so_it_has_with_setup_stones_and_with_variations_that_fork_late() {
    for seed in 0..12 {
        let rng = &mut Rng::new(seed);
        let size = Size::square(rng.pick(&[6, 13])).unwrap();
        let shape = Shape { sizes: vec![size], length: 60 };
        let game = |number| {
            if number % 3 == 0 { random_game(rng, &shape) } else { reviewed_game(rng, size, 2 * size.area()) }
        };
        let games: Vec<_> = (0..90).map(game).collect();
        check_tree(rng, &games, ["C4:E3", "C5:E3", "B6:C4"][seed as usize % 3]);
    }
}
