//! A data loader for a policy network: `cargo run --example training_loader [STORE]`.
//!
//! A thread turns samples into tensors while the main thread trains. The model here only counts how often
//! each point is played; it is tested on games that it has not seen. Without a store it uses examples/games.

use std::error::Error;
use std::sync::mpsc::{Receiver, sync_channel};

use okonomi::go::Point;
use okonomi::{Filter, Options, Sample, Sampler, Size, Store, Writer};

const SIZE: Size = Size::STANDARD;
const AREA: usize = SIZE.area();
const BATCH: usize = 256;
const TEST_SHARE: f64 = 0.2;

/// The input and the label for one position.
struct Example {
    /// The stones of the player to move, then the opponent's.
    planes: [[f32; AREA]; 2],
    /// The point that was played, row by row, or `AREA` for a pass.
    label: usize,
}

impl Example {
    fn of(sample: &Sample) -> Self {
        let index =
            |point: Point| usize::from(point.y()) * usize::from(SIZE.columns()) + usize::from(point.x());
        let mut planes = [[0.0; AREA]; 2];
        for (point, color) in sample.position.board.stones() {
            planes[usize::from(color != sample.position.to_play)][index(point)] = 1.0;
        }
        Self { planes, label: sample.next_move.point.map_or(AREA, index) }
    }

    fn is_open(&self, point: usize) -> bool {
        point == AREA || self.planes.iter().all(|plane| plane[point] == 0.0)
    }
}

/// Makes batches on another thread, a few ahead, until the receiver is dropped.
fn loader(mut sampler: Sampler) -> Receiver<okonomi::Result<Vec<Example>>> {
    let (sender, receiver) = sync_channel(4);
    std::thread::spawn(move || {
        let mut samples = vec![Sample::default(); BATCH];
        let mut next = || sampler.fill(&mut samples).map(|()| samples.iter().map(Example::of).collect());
        while sender.send(next()).is_ok() {}
    });
    receiver
}

/// The mean cross-entropy, in bits, of choosing among open points in proportion to their weights.
fn loss(weights: &[f64], test: &Sampler) -> okonomi::Result<f64> {
    let mut bits = 0.0;
    for batch in loader(test.clone()).iter().take(20) {
        for example in batch? {
            let open: f64 =
                (0..=AREA).filter(|&point| example.is_open(point)).map(|point| weights[point]).sum();
            bits -= (weights[example.label] / open).log2();
        }
    }
    Ok(bits / (20 * BATCH) as f64)
}

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let store = match std::env::args_os().nth(1) {
        Some(path) => Store::open(path)?,
        None => {
            let writer = Writer::open(&scratch, Options::new())?;
            writer.import(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/games"))?;
            writer.commit()?;
            Store::open(&scratch)?
        }
    };
    let all = store.sampler(&Filter::new().size(SIZE), 7)?;
    let (training, test) = (all.training_set(TEST_SHARE)?.random_symmetry(true), all.test_set(TEST_SHARE)?);
    println!("{} positions to train on, {} held out", training.positions(), test.positions());

    let mut weights = vec![1.0; AREA + 1];
    println!("test loss before: {:.2} bits", loss(&weights, &test)?);
    for batch in loader(training).iter().take(200) {
        batch?.iter().for_each(|example| weights[example.label] += 1.0);
    }
    println!("test loss after:  {:.2} bits", loss(&weights, &test)?);
    Ok(())
}
