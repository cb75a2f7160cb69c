//! Pattern search against a plain replay-and-compare search.

mod narrowing;
mod order;
mod refusals;
mod similar;

use std::collections::BTreeMap;

use okonomi::games::{GameEntry, Sort};
use okonomi::go::{Point, Symmetry};
use okonomi::lookup::Rectangle;
use okonomi::search::Sequel;
use okonomi::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{Layout, NaiveBoard, PlainPattern, Rng, Shape, naive_boards, random_game, turn};

/// A game of nothing but moves, some illegal, which is the kind that the index decides by itself.
fn plain_game(rng: &mut Rng, size: Size, moves: usize) -> Game {
    let (mut game, mut board, mut node) = (Game::new(size), NaiveBoard::new(size), NodeIndex::ROOT);
    let points: Vec<_> = size.points().collect();
    game.add_property(node, "RE", rng.pick(&["B+R", "W+R", "0"])).unwrap();
    game.add_property(node, "DT", &rng.between(1790, 1830).to_string()).unwrap();
    for number in 0..moves {
        let point = (0..4).map(|_| rng.pick(&points)).find(|&point| board.stone(point).is_none());
        let point = if rng.one_in(60) { Some(rng.pick(&points)) } else { point };
        let played = Move { color: [Color::Black, Color::White][number % 2], point };
        board.play(played);
        node = game.add_move(node, played).unwrap();
    }
    game
}

/// A plain game with variations, which may have their own.
fn reviewed_game(rng: &mut Rng, size: Size, moves: usize) -> Game {
    let mut game = plain_game(rng, size, moves);
    let points: Vec<_> = size.points().collect();
    for _ in 0..moves / 6 {
        let mut node = game.nodes().nth(rng.below(game.node_count())).unwrap().index();
        for _ in 0..rng.between(1, 5) {
            let point = Some(rng.pick(&points)).filter(|_| !rng.one_in(12));
            node =
                game.add_move(node, Move { color: rng.pick(&[Color::Black, Color::White]), point }).unwrap();
        }
    }
    game
}

/// Part of a board that occurs, with some points turned into wildcards.
fn random_pattern(rng: &mut Rng, board: &NaiveBoard) -> PlainPattern {
    let size = board.size;
    let longest = rng.pick(&[2, 3, 3, 4, 9]);
    let mut axis = |side: u8| {
        let len = rng.between(1, usize::from(side).min(longest)) as u8;
        let at = rng.below(usize::from(side - len) + 1) as u8;
        (at..at + len, rng.pick(&[at..=at, 0..=side - len, at..=side - len]))
    };
    let ((xs, columns_at), (ys, rows_at)) = (axis(size.columns()), axis(size.rows()));
    let mut symbol = |x: u8, y: u8| {
        let choices = match board.stone(Point::new(x, y).unwrap()) {
            Some(Color::Black) => "XXXXXXx*",
            Some(Color::White) => "OOOOOOo*",
            None => "......xo*",
        };
        rng.pick(if (x, y) == (xs.start, ys.start) { &choices.as_bytes()[..1] } else { choices.as_bytes() })
            as char
    };
    PlainPattern {
        rows: ys.clone().map(|y| xs.clone().map(|x| symbol(x, y)).collect()).collect(),
        size,
        columns_at,
        rows_at,
        swap_colors: rng.one_in(3),
        next: rng.maybe(4, |rng| rng.pick(&[Color::Black, Color::White])),
        max_move: rng.maybe(4, |rng| rng.pick(&[0, 3, 20, 100, 254, 270])),
    }
}

/// Games of every kind, and then shorter and turned records of some, which are their copies.
fn mixed_games(rng: &mut Rng, size: Size, count: usize) -> Vec<Game> {
    let shape = Shape { sizes: vec![size], length: size.area() };
    let mut games: Vec<Game> = (0..count)
        .map(|_| match (rng.below(6), rng.between(1, 2 * size.area())) {
            (0, _) => random_game(rng, &shape),
            (1, moves) => reviewed_game(rng, size, moves),
            (_, moves) => plain_game(rng, size, moves),
        })
        .collect();
    for _ in 0..count / 5 {
        let game = plain_game(rng, size, 20);
        let symmetry = rng.pick(size.symmetries());
        for (symmetry, moves) in [(Symmetry::IDENTITY, 20), (symmetry, 15)] {
            let mut record = Game::new(size);
            let mut node = NodeIndex::ROOT;
            record.add_property(node, "GC", "One game.").unwrap();
            for played in game.main_line().filter_map(|node| node.played()).take(moves) {
                node = record.add_move(node, symmetry.turn_move(played, size)).unwrap();
            }
            games.push(record);
        }
    }
    games
}

/// A store of the games in two segments, with its copies linked and its first game removed.
fn linked_store(games: &[Game], layout: Layout) -> (tempfile::TempDir, Store) {
    let home = tempfile::tempdir().unwrap();
    let writer = Writer::open(home.path(), layout.apply(Options::new())).unwrap();
    for part in games.chunks(games.len() - 3) {
        for game in part {
            writer.add(game).unwrap();
        }
        writer.commit().unwrap();
    }
    for (id, pair) in (0..).zip(games.windows(2)) {
        if pair.iter().all(|game| game.root().values("GC") == ["One game."])
            && pair[0].node_count() > pair[1].node_count()
        {
            writer.join(&[GameId(id), GameId(id + 1)]).unwrap();
        }
    }
    writer.remove(GameId(0)).unwrap();
    writer.commit().unwrap();
    let store = Store::open(home.path()).unwrap();
    assert!(store.info().games < store.info().records);
    (home, store)
}

type Kept<'a> = (GameEntry, &'a Game, &'a [NaiveBoard]);

/// Holds the hits and the summary to the reference, and gives the number of hits.
fn compare(
    store: &Store,
    games: &[Kept<'_>],
    plain: &PlainPattern,
    filter: &Filter,
    main_line: bool,
) -> usize {
    let placements = plain.placements();
    let own = plain.own_symmetries();
    let drawn = plain.drawn();

    let (mut hits, mut totals) = (Vec::new(), [0; 3]);
    let (mut continuations, mut years) = (BTreeMap::<_, [u64; 4]>::new(), BTreeMap::<u16, u64>::new());
    for (entry, game, boards) in games {
        let on_main_line = |node: usize| entry.root.0 + node as u64 <= entry.end.0;
        let mut found = plain.hits(&placements, game, *boards);
        found.retain(|hit| !main_line || on_main_line(hit.node));
        for (number, hit) in found.iter().enumerate() {
            let placement = &placements[hit.placement];
            let winner = entry.info.outcome.filter(|_| on_main_line(hit.node)).map(|outcome| outcome.winner);
            let wins = [Color::Black, Color::White]
                .map(|color| u64::from(winner == Some(placement.drawn_color(color).into())));
            if number == 0 {
                totals = [totals[0] + 1, totals[1] + wins[0], totals[2] + wins[1]];
                entry.info.date.inspect(|date| *years.entry(date.year()).or_default() += 1);
            }
            if let Some((played, elsewhere)) = hit.next {
                let point = own.iter().map(|&s| turn(placement.drawn(played.point).unwrap(), s, drawn)).min();
                let counts =
                    continuations.entry((point.unwrap(), placement.drawn_color(played.color))).or_default();
                *counts = [
                    counts[0] + 1,
                    counts[1] + u64::from(elsewhere),
                    counts[2] + wins[0],
                    counts[3] + wins[1],
                ];
            }
            let corners = (placement.points[0].0, placement.points.last().unwrap().0);
            let (node, next) = (NodeId(entry.root.0 + hit.node as u64), hit.next.map(|next| next.0));
            hits.push((
                entry.id,
                node,
                hit.move_number,
                placement.symmetry.inverse(),
                corners,
                placement.swapped,
                next,
            ));
        }
    }

    let (pattern, query) = plain.query();
    let query = query.filter(filter.clone().main_line(main_line)).by_year(true);
    for query in [query.clone().threads(2), query.threads(1).portable()] {
        let matches = store.search(&pattern, &query).unwrap();
        let found = matches.hits().map(Result::unwrap).map(|hit| {
            let Rectangle { top_left, bottom_right, continuation, .. } = hit.place.unwrap();
            (
                hit.game,
                hit.node,
                hit.move_number,
                hit.symmetry,
                (top_left, bottom_right),
                hit.swapped,
                continuation,
            )
        });
        let found: Vec<_> = found.collect();
        assert_eq!(found.iter().zip(&hits).find(|(found, expected)| found != expected), None, "{plain:?}");
        let summary = matches.summary().unwrap();
        assert_eq!([found.len(), summary.hits as usize], [hits.len(); 2], "{plain:?}");
        assert_eq!(
            [summary.games, summary.results.black_wins, summary.results.white_wins],
            totals,
            "{plain:?}"
        );
        assert!(summary.moves.is_sorted_by(|a, b| a.total >= b.total));
        let listed = summary.moves.iter().flat_map(|next| {
            next.by_color().map(|(color, hits, Sequel { after_elsewhere, results, .. })| {
                ((next.point(), color), [hits, after_elsewhere, results.black_wins, results.white_wins])
            })
        });
        assert_eq!(listed.collect::<BTreeMap<_, _>>(), continuations, "{plain:?}");
        assert_eq!(
            summary
                .years
                .unwrap()
                .iter()
                .filter(|it| it.games > 0)
                .map(|it| (it.year, it.games))
                .collect::<BTreeMap<_, _>>(),
            years
        );
    }
    hits.len()
}

/// Stores the games over two commits, removes some, and compares random searches. Says whether the store has
/// a pattern index.
fn search_at_random(rng: &mut Rng, games: &[Game], searches: usize) -> bool {
    let home = tempfile::tempdir().unwrap();
    let writer = Writer::open(
        home.path(),
        Layout { pattern_index: !rng.one_in(5), ..Layout::random(rng) }.apply(Options::new()),
    )
    .unwrap();
    for (number, game) in games.iter().enumerate() {
        writer.add(game).unwrap();
        if number == games.len() * 9 / 10 {
            writer.commit().unwrap();
        }
    }
    for id in (0..games.len() as u64).step_by(rng.pick(&[7, 1000])) {
        writer.remove(GameId(id)).unwrap();
    }
    if rng.one_in(3) { writer.compact() } else { writer.commit() }.unwrap();

    let (store, boards) =
        (Store::open(home.path()).unwrap(), games.iter().map(naive_boards).collect::<Vec<_>>());
    let mut hits = 0;
    for _ in 0..searches {
        let filter = if rng.one_in(4) { Filter::new().winner(Winner::Black) } else { Filter::new() };
        let kept =
            store.games(&filter, Sort::Id).map(Result::unwrap).map(|entry| (entry.id.0 as usize, entry));
        let kept: Vec<_> = kept.map(|(id, entry)| (entry, &games[id], &boards[id][..])).collect();
        let game = &boards[rng.below(boards.len())];
        let node = rng.below(game.len());
        let (pattern, main_line) = (random_pattern(rng, &game[node]), rng.one_in(4));
        hits += compare(&store, &kept, &pattern, &filter, main_line);
    }
    assert!(hits > 0);
    let files =
        std::fs::read_dir(home.path()).unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    files
        .into_iter()
        .any(|bytes| bytes[bytes.len().saturating_sub(600)..].windows(4).any(|tag| tag == b"PATB"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    #[ignore = "long"]
    fn trees_with_setup_and_variations_agree_with_the_reference(seed: u64) {
        let rng = &mut Rng::new(seed);
        let shape = Shape::random(rng);
        let games: Vec<_> = (0..rng.pick(&[5, 40, 100])).map(|_| random_game(rng, &shape)).collect();
        search_at_random(rng, &games, 10);
    }
}

#[test]
#[ignore = "long"]
fn stored_blocks_of_mixed_games_agree_with_the_reference() {
    let rng = &mut Rng::new(1);
    let sizes = [Size::square(7).unwrap(), Size::new(8, 5).unwrap()];
    let shape = Shape { sizes: sizes.into(), length: 40 };
    let game = |_| match (rng.pick(&sizes), rng.between(10, 70), rng.one_in(10)) {
        (.., true) => random_game(rng, &shape),
        (size, moves, _) => plain_game(rng, size, moves),
    };
    let games: Vec<_> = (0..1500).map(game).collect();
    assert!(search_at_random(rng, &games, 60));
}

#[test]
#[ignore = "long"]
fn games_longer_than_the_index_can_time_agree_with_the_reference() {
    let rng = &mut Rng::new(2);
    let games: Vec<_> =
        (0..50).map(|number| plain_game(rng, Size::square(13).unwrap(), 240 + 2 * number)).collect();
    assert!(search_at_random(rng, &games, 25));
}

#[test]
fn reviewed_games_agree_with_the_reference() {
    let rng = &mut Rng::new(3);
    let games: Vec<_> = (0..40).map(|_| reviewed_game(rng, Size::square(6).unwrap(), 24)).collect();
    assert!(search_at_random(rng, &games, 25));
}

#[test]
#[ignore = "long"]
fn variations_that_fork_later_than_the_index_can_time_agree_with_the_reference() {
    let rng = &mut Rng::new(4);
    let games: Vec<_> =
        (0..40).map(|number| reviewed_game(rng, Size::square(13).unwrap(), 250 + 2 * number)).collect();
    assert!(search_at_random(rng, &games, 25));
}

#[test]
#[ignore = "long"]
fn a_large_tree_and_many_short_games_on_small_boards_get_an_index() {
    let rng = &mut Rng::new(5);
    let size = Size::square(7).unwrap();
    let mut tree = Game::new(size);
    let mut nodes = vec![NodeIndex::ROOT];
    let points: Vec<_> = size.points().collect();
    for _ in 0..5000 {
        let played = Move::new(rng.pick(&[Color::Black, Color::White]), rng.pick(&points));
        nodes.push(tree.add_move(rng.pick(&nodes), played).unwrap());
    }
    assert!(search_at_random(rng, &[Game::new(size), tree], 20));
    let short: Vec<_> = (0..300).map(|_| plain_game(rng, size, 4)).collect();
    assert!(search_at_random(rng, &short, 20));
}
