use std::collections::{BTreeMap, BTreeSet};

use okonomi::go::Symmetry;
use okonomi::store::Stride;
use okonomi::{
    Color, Error, Filter, Game, GameId, Move, NodeId, NodeIndex, Options, Sample, Sampler, Size, Store,
    Winner, Writer,
};

use super::{line, store_of};
use crate::common::{NaiveBoard, naive_boards, random_games, turn};

fn draw(sampler: &Sampler, count: usize) -> Vec<Sample> {
    let mut samples = vec![Sample::default(); count];
    sampler.clone().fill(&mut samples).unwrap();
    samples
}

/// Each node that may be drawn, with its game, its board and the move after it.
fn drawable(games: &[Game]) -> BTreeMap<NodeId, (usize, NaiveBoard, Move)> {
    let (mut nodes, mut root) = (BTreeMap::new(), 0);
    for (number, game) in games.iter().enumerate() {
        for ((next, board), id) in game.main_line().skip(1).zip(naive_boards(game)).zip(root..) {
            if let Some(played) = next.played().filter(|_| next.setup().next().is_none()) {
                nodes.insert(NodeId(id), (number, board, played));
            }
        }
        root += game.node_count() as u64;
    }
    nodes
}

/// Fails if the counts are too uneven for chance, or too even: over four deviations from the mean of chi-squared.
fn assert_uniform(counts: &[u64]) {
    let expected = counts.iter().sum::<u64>() as f64 / counts.len() as f64;
    let statistic: f64 = counts.iter().map(|&count| (count as f64 - expected).powi(2) / expected).sum();
    let freedom = (counts.len() - 1) as f64;
    assert!((statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{statistic} for {freedom} degrees");
}

#[test]
fn a_sample_has_its_nodes_board_the_next_move_and_its_games_facts() {
    let games = random_games(1, 120);
    let (expected, (_folder, store)) = (drawable(&games), store_of(&games));
    let sampler = store.sampler(&Filter::new(), 1).unwrap();
    let (plain, turned) = (draw(&sampler, 5000), draw(&sampler.random_symmetry(true), 5000));
    assert!(plain.iter().all(|sample| sample.symmetry == Symmetry::IDENTITY));
    assert!(plain.iter().map(|sample| sample.node).eq(turned.iter().map(|sample| sample.node)));
    for sample in plain.iter().chain(&turned) {
        let (game, board, played) = &expected[&sample.node];
        let (info, point) =
            (games[*game].info(), played.point.map(|at| turn(at, sample.symmetry, board.size)));
        assert!(board.size.symmetries().contains(&sample.symmetry));
        assert_eq!(NaiveBoard::of(&sample.position.board), board.turned(sample.symmetry));
        assert_eq!((sample.position.to_play, sample.next_move), (played.color, Move { point, ..*played }));
        assert_eq!((sample.game.0, sample.outcome, sample.komi), (*game as u64, info.outcome, info.komi));
    }
}

#[test]
fn every_position_is_equally_likely_however_long_its_game() {
    let mut games = random_games(2, 60);
    games.insert(30, line("9", &"B[] W[] ".repeat(500)));
    games.extend((0..200).map(|_| line("9", "B[aa]")));
    let (expected, (_folder, store)) = (drawable(&games), store_of(&games));
    let sampler = store.sampler(&Filter::new(), 2).unwrap();
    assert_eq!(sampler.positions(), expected.len() as u64);
    let mut counts = BTreeMap::new();
    for sample in draw(&sampler, 60 * expected.len()) {
        *counts.entry(sample.node).or_insert(0) += 1;
    }
    assert!(counts.keys().eq(expected.keys()));
    assert_uniform(&counts.into_values().collect::<Vec<_>>());
}

#[test]
fn symmetries_are_equally_likely_for_every_position() {
    let (_folder, store) = store_of(&[line("9", &"B[] W[] ".repeat(8))]);
    let mut counts = [0; 16 * 8];
    for sample in draw(&store.sampler(&Filter::new(), 3).unwrap().random_symmetry(true), 20_000) {
        counts[sample.node.0 as usize * 8 + usize::from(sample.symmetry.number())] += 1;
    }
    assert_uniform(&counts);
}

#[test]
fn draws_do_not_depend_on_segments_stride_or_compaction() {
    let (folder, games) = (tempfile::tempdir().unwrap(), random_games(4, 80));
    let draws = || {
        let sampler = Store::open(&folder).unwrap().sampler(&Filter::new(), 4).unwrap();
        draw(&sampler.training_set(0.2).unwrap().random_symmetry(true), 2000)
    };
    let writer = Writer::open(&folder, Options::new().max_segment_nodes(300)).unwrap();
    games.iter().for_each(|game| assert!(writer.add(game).is_ok()));
    writer.commit().unwrap();
    (0..80).step_by(7).for_each(|game| writer.remove(GameId(game)).unwrap());
    writer.commit().unwrap();
    drop(writer);
    assert!(Store::open(&folder).unwrap().info().segments > 3);
    let before = draws();
    assert!(before.iter().all(|sample| !sample.game.0.is_multiple_of(7)));
    for stride in [1, 5, 64] {
        Writer::open(&folder, Options::new().stride(Stride::new(stride).unwrap()))
            .unwrap()
            .compact()
            .unwrap();
        assert_eq!(Store::open(&folder).unwrap().info().segments, 1);
        assert!(draws() == before, "stride {stride}");
    }
}

#[test]
fn draws_do_not_depend_on_how_the_buffer_is_cut() {
    let (_folder, store) = store_of(&random_games(5, 30));
    let sampler = store.sampler(&Filter::new(), 5).unwrap().random_symmetry(true);
    let whole = draw(&sampler, 500);
    for len in [1, 7, 32, 33, 499] {
        let (mut sampler, mut pieces) = (sampler.clone(), vec![Sample::default(); 500]);
        sampler.fill(&mut []).unwrap();
        pieces.chunks_mut(len).for_each(|piece| sampler.fill(piece).unwrap());
        assert!(pieces == whole, "pieces of {len}");
    }
    assert!(draw(&sampler.clone().starting_at(123), 377) == whole[123..]);
    assert!(draw(&sampler.starting_at(u64::MAX), 40)[1..] == whole[..39]);
    assert!(draw(&store.sampler(&Filter::new(), 6).unwrap().random_symmetry(true), 500) != whole);
}

#[test]
fn draws_and_splits_are_the_same_in_every_release() {
    let games: Vec<_> = ('a'..='j').map(|x| line("19", &format!("B[{x}c] W[pd] B[dp] W[] B[qq]"))).collect();
    let sampler = store_of(&games).1.sampler(&Filter::new(), 2026).unwrap().random_symmetry(true);
    let draws: Vec<_> =
        draw(&sampler, 8).iter().map(|drawn| (drawn.node.0, drawn.symmetry.number())).collect();
    assert_eq!(draws, [(51, 2), (38, 7), (12, 1), (6, 0), (3, 0), (26, 4), (49, 6), (51, 4)]);
    assert_eq!(games_of(&sampler.test_set(0.5).unwrap()), BTreeSet::from([0, 2, 6, 8, 9]));
}

fn games_of(sampler: &Sampler) -> BTreeSet<u64> {
    draw(sampler, 20 * sampler.positions() as usize).iter().map(|sample| sample.game.0).collect()
}

#[test]
fn a_split_keeps_a_game_and_its_turned_copies_on_one_side() {
    let mut games = Vec::new();
    for point in Size::STANDARD.points() {
        let played = Move::new(Color::Black, point);
        let moves = [played, "W[cd]".parse().unwrap(), "B[]".parse().unwrap()];
        for symmetry in [0, 3, 6].map(|number| Symmetry::ALL[number]) {
            let turned = moves.map(|played| symmetry.turn_move(played, Size::STANDARD).to_string());
            let mut game = line("19", &turned.join(" "));
            game.add_property(NodeIndex::ROOT, "C", &format!("copy {symmetry}")).unwrap();
            games.push(game);
        }
    }
    let (_folder, store) = store_of(&games);
    let all = store.sampler(&Filter::new(), 7).unwrap();
    let (training, test) =
        (games_of(&all.training_set(0.25).unwrap()), games_of(&all.test_set(0.25).unwrap()));
    assert!(training.is_disjoint(&test));
    assert_eq!(training.len() + test.len(), games.len());
    assert!((0..games.len() as u64).all(|game| test.contains(&game) == test.contains(&(game / 3 * 3))));
    assert!((65..=115).contains(&(test.len() / 3)), "{} of 361", test.len() / 3);
    let other_seed = store.sampler(&Filter::new(), 8).unwrap();
    assert_eq!(games_of(&other_seed.test_set(0.25).unwrap()), test);
    assert!(games_of(&all.test_set(0.5).unwrap()).is_superset(&test));
}

#[test]
fn a_filter_chooses_the_games() {
    let games = random_games(9, 60);
    let filter = Filter::new().winner(Winner::White).size("5".parse().unwrap());
    let is_kept = |game: &Game| {
        game.size().area() == 25 && game.info().outcome.is_some_and(|outcome| outcome.winner == Winner::White)
    };
    let kept = drawable(&games).into_values().map(|(game, ..)| game).filter(|&game| is_kept(&games[game]));
    let sampler = store_of(&games).1.sampler(&filter, 9).unwrap();
    assert_eq!(games_of(&sampler), kept.map(|game| game as u64).collect());
}

#[test]
fn nothing_to_draw_and_a_bad_share_are_errors() {
    let is_nothing = |result: okonomi::Result<Sampler>| matches!(result, Err(Error::NothingToSample));
    assert!(is_nothing(store_of(&[]).1.sampler(&Filter::new(), 0)));
    assert!(is_nothing(store_of(&[line("9", "")]).1.sampler(&Filter::new(), 0)));
    let (_folder, store) = store_of(&[line("9", "B[aa]")]);
    assert!(is_nothing(store.sampler(&Filter::new().player("nobody"), 0)));
    let sampler = store.sampler(&Filter::new(), 0).unwrap();
    assert!(is_nothing(sampler.test_set(0.0)) && is_nothing(sampler.training_set(1.0)));
    assert_eq!(sampler.test_set(1.0).unwrap().positions(), 1);
    for share in [-0.1, 1.5, f64::NAN] {
        assert!(sampler.test_set(share).unwrap_err().to_string().contains("not from 0 to 1"));
    }
}
