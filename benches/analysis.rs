//! What evaluations cost: their bytes, their share of a lookup, and the time that `analyse` adds to KataGo's own.
//!
//! It asks about the SGF files that `OKONOMI_GAMES` names, or else about generated games. The part with KataGo runs if
//! `OKONOMI_ENGINE` has its command line.

mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use okonomi::analysis::{Analyser, Candidate, Evaluation};
use okonomi::api::{self, Page};
use okonomi::go::RuleSet;
use okonomi::*;
use serde_json::json;
use support::*;

const VISITS: u32 = 16;
const MOVES: usize = 80;

/// As large as `analyse` makes one, with the long name of a network of today.
fn evaluation() -> Evaluation {
    let line: Vec<_> = (0..6).map(|index| Size::STANDARD.point_at(index * 50)).collect();
    let best =
        Candidate { point: line[0], visits: 1000, black_winrate: 0.4321, black_lead: Some(-1.23), line };
    Evaluation {
        engine: "kata1-b28c512nbt-s8209287936-d4596492266".to_owned(),
        rules: RuleSet::Japanese,
        komi: 6.5,
        white_bonus: 0,
        to_play: Color::Black,
        visits: 5000,
        black_winrate: 0.4321,
        black_lead: Some(-1.23),
        moves: vec![best; 5],
    }
}

fn lookups(c: &mut Criterion, folder: &Path, plain: &Store) {
    let mut boards = stored_boards(plain, 100_000, 1);
    boards.retain(|board| board.size() == Size::STANDARD);
    let writer = Writer::open(folder, Options::new()).unwrap();
    let stored = boards.iter().filter(|board| writer.put_evaluation(board, &evaluation()).unwrap()).count();
    writer.commit().unwrap();
    let analysed = plain.refresh().unwrap();
    println!("an evaluation takes {} bytes", (analysed.info().bytes - plain.info().bytes) / stored as u64);

    let mut group = c.benchmark_group("lookup");
    for (name, store) in [("without", plain), ("with an evaluation", &analysed)] {
        let ask = |board: &Board| api::lookup(store, board, &Query::new(), Page::default(), None).unwrap();
        cycle(&mut group, name, &&boards, 1, |boards| ask(&boards[0]));
        cycle(&mut group, &format!("{name}, as JSON"), &&boards, 1, |boards| {
            serde_json::to_string(&ask(&boards[0]))
        });
    }
    let read = |boards: &[Board]| {
        analysed.evaluations(&Position { board: boards[0], to_play: Color::Black }).unwrap()
    };
    cycle(&mut group, "the evaluation alone", &&boards, 1, read);
}

fn katago(c: &mut Criterion, scratch: &Path, engine: &str, moves: &[Move]) {
    let mut game = Game::new(Size::STANDARD);
    game.set_komi("6.5".parse().unwrap());
    moves.iter().fold(NodeIndex::ROOT, |node, &played| game.add_move(node, played).unwrap());
    let new_store = || {
        let folder = tempfile::tempdir_in(scratch).unwrap();
        let writer = Writer::open(&folder, Options::new()).unwrap();
        writer.add(&game).and_then(|_| writer.commit()).unwrap();
        (Store::open(&folder).unwrap(), folder)
    };
    let shell = |script: String| {
        let mut command = Command::new("sh");
        command.args(["-c", &script]).current_dir(scratch).stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    let analyse = |store: &Store, script: String| {
        let mut analyser = Analyser::start(shell(script), Duration::from_secs(60)).unwrap();
        analyser.analyse_games(store, &Filter::new(), VISITS, |_| {}).unwrap().analysed
    };
    let (store, _folder) = new_store();
    let positions = analyse(&store, format!("tee same | {engine}"));
    analyse(&store, format!("tee again | {engine}"));
    let again = fs::read_to_string(scratch.join("again")).unwrap();
    println!("a second run asks about {} positions", again.matches("maxVisits").count());
    let named = Vec::from_iter(moves.iter().map(|played| json!([played.color, played.name(Size::STANDARD)])));
    let whole = json!({
        "id": "game", "boardXSize": 19, "boardYSize": 19, "rules": "japanese", "komi": 6.5, "maxVisits": VISITS,
        "moves": named, "analyzeTurns": Vec::from_iter(0..=moves.len()),
    });
    fs::write(scratch.join("whole"), format!("{whole}\n")).unwrap();

    let mut group = c.benchmark_group("KataGo");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(positions));
    for (name, file) in [("the same queries", "same"), ("one query for the game", "whole")] {
        let feed = || assert!(shell(format!("exec {engine} < {file}")).status().unwrap().success());
        group.bench_function(name, |b| b.iter(feed));
    }
    let run = |(store, _): &mut (Store, _)| analyse(store, format!("exec {engine}"));
    group.bench_function("analyse", |b| b.iter_batched_ref(new_store, run, BatchSize::PerIteration));
}

fn analysis(c: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("store");
    let store = import(&games_folder(scratch.path(), USUAL_GAMES), &folder, 1);
    lookups(c, &folder, &store);
    if let Ok(engine) = std::env::var("OKONOMI_ENGINE") {
        let even = Filter::new().size(Size::STANDARD).handicap(0);
        let mut entries = store.games(&even, games::Sort::Newest).map(Result::unwrap);
        let game = store.game(entries.find(|entry| entry.moves as usize >= MOVES).unwrap().id).unwrap();
        katago(
            c,
            scratch.path(),
            &engine,
            &Vec::from_iter(game.main_line().filter_map(|node| node.played()).take(MOVES)),
        );
    }
}

criterion_group!(benches, analysis);
criterion_main!(benches);
