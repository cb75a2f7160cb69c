//! Evaluations: what is stored, what is read back, and what reviews, merges and batches make of them.

use okonomi::analysis::{Candidate, Evaluation, Situation};
use okonomi::games::Skip;
use okonomi::go::{Point, RuleSet, Symmetry};
use okonomi::study::{ReportQuery, ReviewQuery};
use okonomi::{
    Batch, Color, Context, ErrorKind, Filter, Game, Move, NodeId, NodeIndex, Options, Position, Size, Writer,
};
use tempfile::{TempDir, tempdir};

use crate::common::Rng;

fn writer() -> (Writer, TempDir) {
    let folder = tempdir().unwrap();
    (Writer::open(&folder, Options::new()).unwrap(), folder)
}

fn evaluation(situation: &Situation, visits: u32, black_lead: f64, line: &[&str]) -> Evaluation {
    let line: Vec<Option<Point>> = line.iter().map(|name| name.parse().ok()).collect();
    let black_lead = Some(black_lead);
    let best = line.first().map(|&point| Candidate {
        point,
        visits,
        black_winrate: 0.25,
        black_lead,
        line: line.clone(),
    });
    Evaluation {
        engine: "net".to_owned(),
        rules: situation.rules,
        komi: situation.komi.to_f64(),
        white_bonus: situation.white_bonus(),
        to_play: situation.position.to_play,
        visits,
        black_winrate: 0.1234,
        black_lead,
        moves: best.into_iter().collect(),
    }
}

/// A game on 9x9, and the situation at each of its nodes.
fn game(properties: &[(&str, &str)], moves: &str) -> (Game, Vec<Situation>) {
    let mut game = Game::new(Size::square(9).unwrap());
    properties.iter().for_each(|(name, value)| game.add_property(NodeIndex::ROOT, name, value).unwrap());
    moves
        .split(' ')
        .fold(NodeIndex::ROOT, |node, played| game.add_move(node, played.parse().unwrap()).unwrap());
    let situations = game.main_line().map(Situation::at).collect();
    (game, situations)
}

#[test]
fn an_evaluation_comes_back_turned_with_its_board() {
    let mut rng = Rng::new(37);
    for (columns, rows) in [(19, 19), (9, 5), (25, 25)] {
        let size = Size::new(columns, rows).unwrap();
        let (writer, _folder) = writer();
        let mut now =
            Situation::new(Position::new(size), "-3.75".parse().unwrap(), Some(RuleSet::NewZealand));
        let mut put = Vec::new();
        for number in 0..30 {
            let mut point = || size.point_at(rng.below(size.area() + 1));
            now = now.after(Move { color: now.position.to_play, point: point() });
            let line = vec![point(), point(), None];
            let best =
                Candidate { point: line[0], visits: u32::MAX, black_winrate: 1.0, black_lead: None, line };
            let found = Evaluation { moves: vec![best], ..evaluation(&now, number, -612.34, &[]) };
            let is_asymmetric =
                size.symmetries()[1..].iter().all(|&turn| now.position.turned(turn) != now.position);
            if is_asymmetric && put.iter().all(|(position, _)| *position != now.position) {
                assert!(writer.put_evaluation(&now.position.board, &found).unwrap());
                put.push((now.position, found));
            }
        }
        assert!(put.len() > 20);
        let store = writer.snapshot().unwrap();
        for ((position, mut expected), &turn) in put.into_iter().zip(size.symmetries().iter().cycle()) {
            let best = &mut expected.moves[0];
            best.line.iter_mut().flatten().for_each(|point| *point = turn.turn_point(*point, size));
            best.point = best.line[0];
            assert_eq!(store.evaluations(&position.turned(turn)).unwrap(), [expected]);
        }
    }
}

#[test]
fn of_two_on_the_same_terms_the_one_with_more_visits_stays_in_every_merge() {
    let situation = game(&[], "B[cd]").1[1];
    let board = situation.position.board;
    let mirrored = board.turned(Symmetry::ALL[1]);
    for way in ["keep", "replace", "combine"] {
        for (ours, theirs, point) in [(10, 20, "ha"), (20, 10, "aa"), (10, 10, "aa")] {
            let [(here, _a), (there, _b)] = [writer(), writer()];
            assert!(here.put_evaluation(&board, &evaluation(&situation, ours, 1.0, &["aa"])).unwrap());
            assert!(!here.put_evaluation(&mirrored, &evaluation(&situation, ours, 9.0, &["bb"])).unwrap());
            let other = evaluation(&situation, theirs, 2.0, &["ba"]);
            there.put_evaluation(&mirrored, &other).unwrap();
            there.put_evaluation(&mirrored, &Evaluation { komi: 7.0, visits: 1, ..other }).unwrap();

            let (source, all) = (there.snapshot().unwrap(), Filter::new());
            let report = match way {
                "keep" => here.merge(&source, &all, Skip::Identical),
                "replace" => here.merge_replacing(&source, &all, Skip::Identical),
                _ => here.merge_with(&source, &all, Skip::Identical, |_, _| [0]),
            };
            let report = report.unwrap();
            assert_eq!(
                (report.values, report.values_changed, report.value_conflicts),
                (1, (theirs > ours).into(), 0)
            );
            let found = here.snapshot().unwrap().evaluations(&situation.position).unwrap();
            assert_eq!(Vec::from_iter(found.iter().map(|it| it.visits)), [ours.max(theirs), 1]);
            assert_eq!(found[0].moves[0].point, point.parse().ok());
        }
    }
}

#[test]
fn nonsense_is_refused_and_other_values_are_no_evaluations() {
    let (writer, _folder) = writer();
    let situation = game(&[], "B[cd]").1[1];
    let sound = evaluation(&situation, 5, 0.0, &["aa"]);
    for wrong in [
        Evaluation { black_winrate: 50.0, ..sound.clone() },
        Evaluation { black_winrate: f64::NAN, ..sound.clone() },
        Evaluation { black_lead: Some(f64::INFINITY), ..sound.clone() },
        Evaluation { komi: f64::NAN, ..sound.clone() },
        Evaluation { white_bonus: i32::MIN, ..sound.clone() },
        Evaluation { engine: "x".repeat(201), ..sound.clone() },
        evaluation(&situation, 5, 0.0, &["aa", "jj"]),
    ] {
        assert_eq!(
            writer.put_evaluation(&situation.position.board, &wrong).unwrap_err().kind(),
            ErrorKind::OutOfRange
        );
    }
    writer.put(&situation.position, b"mine").unwrap();
    writer.put_in(&situation.position, &Context::new(b"\xffEV\x01\0\0\0\0\0\0net"), b"mine").unwrap();
    assert_eq!(writer.snapshot().unwrap().evaluations(&situation.position).unwrap(), []);
}

#[test]
fn the_bytes_are_those_of_the_format() {
    let (context, value) = include_bytes!("../data/analysis-cases/value.bin").split_at(12);
    let situation = game(&[("KM", "6.5")], "B[cd]").1[1];
    let mut found = Evaluation {
        engine: "ab".to_owned(),
        black_winrate: 0.5,
        ..evaluation(&situation, 100, 0.5, &["dd", ""])
    };
    (found.moves[0].visits, found.moves[0].black_winrate) = (32, 0.5);
    let (writer, _folder) = writer();
    writer.put_evaluation(&situation.position.board, &found).unwrap();
    assert_eq!(writer.get_in(&situation.position, &Context::new(context)).unwrap().unwrap().bytes, value);
}

/// Black takes a stone with move 5.
const CAPTURE: &str = "B[ba] W[aa] B[ee] W[gg] B[ab] W[]";

#[test]
fn the_terms_of_a_game_are_its_rules_its_komi_and_what_the_board_does_not_show() {
    for (properties, rules, komi, bonus) in [
        (&[][..], RuleSet::Japanese, 0.0, -1),
        (&[("KM", "7.5")], RuleSet::Chinese, 7.5, 0),
        (&[("KM", "7.5"), ("RU", "Korean")], RuleSet::Korean, 7.5, -1),
        (&[("HA", "3"), ("RU", "Chinese")], RuleSet::Chinese, 0.0, 3),
        (&[("HA", "3"), ("RU", "AGA")], RuleSet::Aga, 0.0, 2),
        (&[("HA", "1"), ("RU", "Chinese")], RuleSet::Chinese, 0.0, 0),
    ] {
        let end = game(properties, CAPTURE).1[6];
        assert_eq!((end.rules, end.komi.to_f64(), end.white_bonus()), (rules, komi, bonus), "{properties:?}");
    }

    let (mut game, _) = game(&[], CAPTURE);
    let fork = game.node_at_move(4).unwrap().index();
    game.add_move(fork, "B[cc]".parse().unwrap()).unwrap();
    let (writer, _folder) = writer();
    writer.add(&game).unwrap();
    let store = writer.snapshot().unwrap();
    for (id, prisoners) in [(4, 0), (5, -1), (7, 0)] {
        let situation = store.situation(NodeId(id)).unwrap();
        assert_eq!(
            (situation.position.board, situation.prisoners),
            (store.board(NodeId(id)).unwrap(), prisoners)
        );
    }
}

#[test]
fn a_review_and_a_batch_go_by_the_evaluations_on_the_terms_of_the_game() {
    let (game, line) = game(&[("KM", "6.5")], CAPTURE);
    let (writer, _folder) = writer();
    writer.add(&game).unwrap();
    let put = |at: usize, found: Evaluation| {
        assert!(writer.put_evaluation(&line[at].position.board, &found).unwrap())
    };
    for (at, lead, best) in
        [(0, 0.0, "ee"), (1, -5.0, "ee"), (2, 2.1, "ee"), (3, -1.0, "cc"), (4, -1.5, "ab")]
    {
        put(at, evaluation(&line[at], 10, lead, &[best, "dd"]));
    }
    // These have more visits, but other prisoners, another komi, or an engine that has not seen the move before.
    put(5, Evaluation { white_bonus: 0, ..evaluation(&line[5], 99, 30.0, &[]) });
    put(2, Evaluation { komi: 0.5, ..evaluation(&line[2], 99, 30.0, &[]) });
    put(1, Evaluation { engine: "other".to_owned(), ..evaluation(&line[1], 99, 30.0, &[]) });

    let store = writer.snapshot().unwrap();
    let review = store.review(&game, &ReviewQuery::new()).unwrap();
    let lost: Vec<_> = review.moves.iter().map(|it| it.verdict.points_lost).collect();
    assert_eq!(lost, [Some(5.0), Some(7.1), Some(3.1), Some(-0.5), None, None]);
    // Move 3 was the engine's own choice.
    assert_eq!((review.games, review.novelty, &review.mistakes[..]), (0, None, &[2, 1][..]));

    let annotated = review.annotate(&game);
    let second = annotated.node_at_move(2).unwrap();
    assert_eq!(
        (second.values("SBKV"), second.values("SBKS")),
        (&["12.34".to_owned()][..], &["2.10".to_owned()][..])
    );
    assert_eq!(second.comment().unwrap(), "This lost 7.1 points. The engine prefers E5.");
    let better = second.parent().unwrap().children().nth(1).unwrap();
    assert_eq!(
        better.children().next().unwrap().played(),
        Some(Move::new(Color::Black, "dd".parse().unwrap()))
    );

    let mut batch = Batch::default();
    let sampler = store.sampler(&Filter::new(), 1).unwrap().evaluation(true).random_symmetry(true);
    sampler.fill_batch_at(&mut batch, &[2, 4, 5]).unwrap();
    let leads = batch.evaluations.iter().map(|it| it.as_ref()?.black_lead);
    assert_eq!(Vec::from_iter(leads), [Some(2.1), Some(-1.5), None]);
    assert_ne!(batch.samples[1].symmetry, Symmetry::IDENTITY);
    assert_eq!(batch.evaluations[1].as_ref().unwrap().moves[0].point, batch.samples[1].next_move.point);
}

#[test]
fn a_move_off_the_board_leaves_its_stones_alone() {
    let situation = game(&[], "B[cd]").1[1];
    for played in ["W[ja]", "W[yy]"] {
        assert_eq!(situation.after(played.parse().unwrap()), situation.after(Move::pass(Color::White)));
    }
}

#[test]
fn a_report_has_the_players_own_losses_by_stage_and_a_problem_for_each_mistake() {
    let moves = "B[aa] W[ia] B[ba] W[ib] B[ca] W[ic] B[da] W[id] B[ea] W[ie] B[fa] W[if] B[ab] W[ig]";
    let (game, situations) = game(&[("PW", "Pupil")], moves);
    let (writer, _folder) = writer();
    writer.add(&game).unwrap();
    // Black gives five points away with move 3. White loses 0.5, 2 and 7 with moves 2, 4 and 12.
    let leads = [0.0, 0.0, 0.5, -4.5, -2.5, -2.5, -2.5, -2.5, -2.5, -2.5, -2.5, -2.5, 4.5];
    for (situation, lead) in situations.iter().zip(leads) {
        writer.put_evaluation(&situation.position.board, &evaluation(situation, 10, lead, &["ee"])).unwrap();
    }
    let report = writer.snapshot().unwrap().report(&ReportQuery::new("Pupil")).unwrap();
    let stages: Vec<_> = report.stages.iter().map(|it| (it.name, it.moves, it.points_lost)).collect();
    assert_eq!(stages, [("opening", 5, 2.5), ("middle game", 1, 7.0)]);
    let mistakes: Vec<_> = report.mistakes.iter().map(|it| (it.move_number, it.points_lost)).collect();
    assert_eq!(mistakes, [(12, 7.0), (4, 2.0)]);
    let problems: Vec<Game> = report.problems().collect();
    let answers = problems[0].root().children().map(|node| node.played().unwrap().to_string());
    assert_eq!((problems.len(), answers.collect::<Vec<_>>().join(" ")), (2, "W[ee] W[if]".to_owned()));
    assert_eq!(problems[0].board_at_move(0), Some(situations[11].position.board));
}
