//! The orders of moves, against reading the line to each hit.

use std::collections::BTreeMap;

use okonomi::games::Sort;
use okonomi::go::Point;
use okonomi::search::Order;
use okonomi::*;

use super::{linked_store, mixed_games, plain_game, random_pattern};
use crate::common::{Layout, PlainPattern, PlainPlacement, Rng, naive_boards};

/// The moves of a line as a placement's diagram has them, with a pass for play elsewhere between two.
fn as_drawn(line: &[Move], placement: &PlainPlacement) -> Vec<Move> {
    let mut moves: Vec<Move> = Vec::new();
    for played in line {
        match (placement.drawn(played.point), moves.last()) {
            (Some(point), _) => moves.push(Move::new(placement.drawn_color(played.color), point)),
            (None, Some(last)) if last.point.is_some() => moves.push(Move::pass(last.color.opponent())),
            (None, _) => {}
        }
    }
    moves.pop_if(|last| last.point.is_none());
    moves
}

fn without_passes(moves: &[Move]) -> Vec<Move> {
    moves.iter().copied().filter(|played| played.point.is_some()).collect()
}

/// A hit's node and top left, and its order in each of the ways that the diagram can lie there.
type Told = (NodeId, Point, Vec<Vec<Move>>);

fn plain_scan(store: &Store, games: &[Game], plain: &PlainPattern, filter: &Filter) -> Vec<Told> {
    let placements = plain.placements();
    let colorings = [false, true].into_iter().filter(|&swapped| plain.swap_colors || !swapped);
    let laid: Vec<PlainPlacement> = colorings
        .flat_map(|swapped| plain.size.symmetries().iter().flat_map(move |&it| plain.laid(it, swapped)))
        .collect();
    let twins =
        |placement: &PlainPlacement| laid.iter().filter(|it| it.demands() == placement.demands()).collect();
    let twins: Vec<Vec<&PlainPlacement>> = placements.iter().map(twins).collect();
    let mut told = Vec::new();
    for entry in store.games(filter, Sort::Id).map(Result::unwrap) {
        let game = &games[entry.id.0 as usize];
        for hit in plain.hits(&placements, game, &naive_boards(game)) {
            let ancestry = std::iter::successors(game.nodes().nth(hit.node), |node| node.parent());
            let mut line: Vec<Move> = ancestry.filter_map(|node| node.played()).collect();
            line.reverse();
            let forms = twins[hit.placement].iter().map(|twin| as_drawn(&line, twin)).collect();
            told.push((NodeId(entry.root.0 + hit.node as u64), placements[hit.placement].points[0].0, forms));
        }
    }
    told
}

fn counted(orders: impl Iterator<Item = Vec<Move>>) -> BTreeMap<Vec<Move>, u64> {
    let mut counts = BTreeMap::new();
    orders.for_each(|moves| *counts.entry(moves).or_default() += 1);
    counts
}

fn listed(orders: Vec<Order>) -> BTreeMap<Vec<Move>, u64> {
    assert!(orders.is_sorted_by(|a, b| a.hits >= b.hits));
    orders.into_iter().map(|order| (order.moves, order.hits)).collect()
}

/// Gives the number of hits that an order kept, and of those that it left out.
fn compare(rng: &mut Rng, games: &[Game], layout: Layout, searches: usize) -> [usize; 2] {
    let (_home, store) = linked_store(games, layout);
    let mut counts = [0, 0];
    for _ in 0..searches {
        let boards = naive_boards(&games[rng.below(games.len())]);
        let board = &boards[rng.below(boards.len())];
        let mut plain = PlainPattern { next: None, ..random_pattern(rng, board) };
        if rng.one_in(2) {
            plain.rows.iter_mut().for_each(|row| *row = row.replace(['x', 'o', '*'], "."));
        }
        let (pattern, query) = plain.query();
        let query = if rng.one_in(2) { query.portable() } else { query };
        let mut told = plain_scan(&store, games, &plain, &Filter::new().records(true));
        let all = query.clone().filter(Filter::new().records(true));
        let least = told.iter().map(|(.., forms)| forms.iter().min().unwrap().clone());
        assert_eq!(
            listed(store.search(&pattern, &all).unwrap().orders().unwrap()),
            counted(least),
            "{plain:?}"
        );
        if told.is_empty() {
            continue;
        }

        let (.., forms) = rng.pick(&told);
        let order = rng.pick(&forms);
        let fits = |form: &&Vec<Move>| without_passes(form) == without_passes(&order);
        let before = told.len();
        told.retain(|(.., forms)| forms.iter().any(|form| fits(&form)));
        counts = [counts[0] + told.len(), counts[1] + before - told.len()];
        let hits = |query: &PatternQuery| {
            let matches = store.search(&pattern, query).unwrap();
            let hits = matches.hits().map(Result::unwrap);
            let mut hits: Vec<_> = hits.map(|hit| (hit.node, hit.place.unwrap().top_left)).collect();
            assert_eq!(matches.summary().unwrap().hits, hits.len() as u64);
            hits.sort();
            hits
        };
        told.sort();
        let expected: Vec<_> = told.iter().map(|&(node, top_left, _)| (node, top_left)).collect();
        let all = all.in_order(order.clone());
        assert_eq!(hits(&all), expected, "{plain:?} {order:?}");
        let asked = told.iter().map(|(.., forms)| forms.iter().find(fits).unwrap().clone());
        assert_eq!(
            listed(store.search(&pattern, &all).unwrap().orders().unwrap()),
            counted(asked),
            "{plain:?}"
        );

        // With copies linked, an order keeps those of the search's own hits.
        let mut linked = hits(&query);
        let orders = store.search(&pattern, &query).unwrap().orders().unwrap();
        assert_eq!(orders.iter().map(|order| order.hits).sum::<u64>(), linked.len() as u64);
        let found = hits(&query.in_order(order.clone()));
        linked.dedup();
        assert!(found.iter().all(|hit| linked.contains(hit) && expected.contains(hit)), "{plain:?}");
        assert!(linked.iter().all(|hit| found.contains(hit) || !expected.contains(hit)), "{plain:?}");
    }
    counts
}

#[test]
fn orders_are_those_of_a_plain_scan_in_every_layout() {
    let mut counts = [0, 0];
    for (seed, layout) in (0..).zip(Layout::all(&[1, 7, 64])) {
        let rng = &mut Rng::new(seed);
        let games = mixed_games(rng, Size::new(6, [6, 5, 4][seed as usize % 3]).unwrap(), 30);
        let [kept, left] = compare(rng, &games, layout, 2);
        counts = [counts[0] + kept, counts[1] + left];
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
#[ignore = "long"]
fn so_are_those_of_many_games_and_of_games_longer_than_the_index_can_time() {
    let rng = &mut Rng::new(1);
    for (columns, rows, count) in [(5, 5, 400), (7, 7, 300), (9, 6, 300), (13, 13, 40)] {
        let size = Size::new(columns, rows).unwrap();
        let mut games = mixed_games(rng, size, count);
        games.extend((0..count).map(|_| plain_game(rng, size, size.area() / 3)));
        let layout = Layout { pattern_index: true, ..Layout::random(rng) };
        assert!(compare(rng, &games, layout, 12).iter().all(|&count| count > 0));
    }
}
