//! Hands and decks. A benchmark with a throughput does `BATCH` operations an iteration.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use okonomi::cards::{Deck, Hand, Level, Order, Puzzle};

const BATCH: usize = 4096;

fn one_to_thirteen() -> Deck<'static> {
    Deck::build(Puzzle::default(), Order::Sorted, black_box(1..=13)).unwrap()
}

/// Any four cards of 1 to 13, in any order. About four in five are solvable.
fn random_hands() -> Vec<Hand> {
    let all = (0..=u16::MAX).map(Hand::from_code);
    let hands = all.filter(|hand| hand.cards().iter().all(|card| (1..=13).contains(card)));
    Deck::from_hands(Puzzle::default(), Order::Kept, hands).unwrap().deal(1).take(BATCH).collect()
}

/// Each input is opaque to the optimiser, so that nothing is worked out for several at once.
fn sum<T: Copy>(inputs: &[T], operation: impl Fn(T) -> u32) -> u32 {
    inputs.iter().fold(0, |sum, &input| sum.wrapping_add(operation(black_box(input))))
}

fn hands(c: &mut Criterion) {
    let hands = random_hands();
    let cards: Vec<_> = hands.iter().map(|hand| hand.cards()).collect();
    let mut group = c.benchmark_group("hand");
    group.throughput(Throughput::Elements(BATCH as u64));
    group.bench_function("encode", |b| {
        b.iter(|| sum(&cards, |cards| Hand::new(cards).unwrap().code().into()))
    });
    group.bench_function("decode", |b| b.iter(|| sum(&hands, |hand| u32::from_le_bytes(hand.cards()))));
}

fn reads(c: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("13.deck");
    one_to_thirteen().write(&path).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let (mapped, borrowed) = (Deck::open(&path).unwrap(), Deck::from_bytes(&bytes).unwrap());
    let codes: Vec<u16> = mapped.hands().map(Hand::code).collect();
    let indexes: Vec<_> = mapped.deal(2).take(BATCH).map(|hand| mapped.index_of(hand).unwrap()).collect();
    let hands = random_hands();

    c.bench_function("deck/open", |b| b.iter(|| Deck::open(&path).unwrap()));
    c.bench_function("deck/from_bytes", |b| b.iter(|| Deck::from_bytes(black_box(&bytes)).unwrap()));
    let mut group = c.benchmark_group("deck");
    group.throughput(Throughput::Elements(BATCH as u64));
    group.bench_function("get/vec", |b| b.iter(|| sum(&indexes, |index| codes[index].into())));
    for (name, deck) in [("get/mapped", &mapped), ("get/bytes", &borrowed)] {
        group.bench_function(name, |b| {
            b.iter(|| sum(&indexes, |index| deck.get(index).unwrap().code().into()))
        });
    }
    group.bench_function("contains", |b| b.iter(|| sum(&hands, |hand| mapped.contains(hand).into())));
    group.bench_function("deal", |b| b.iter(|| mapped.deal(black_box(3)).take(BATCH).max()));
    let hard = mapped.at_level(Level::Hard).unwrap();
    group.bench_function("deal/hard", |b| b.iter(|| hard.deal(black_box(3)).take(BATCH).max()));
}

fn solving(c: &mut Criterion) {
    let hand = Hand::new([3, 3, 8, 8]).unwrap();
    c.bench_function("solve/3 3 8 8", |b| b.iter(|| Puzzle::default().solve(black_box(hand))));
    c.bench_function("difficulty/3 3 8 8", |b| b.iter(|| Puzzle::default().difficulty(black_box(hand))));
    let deck = one_to_thirteen();
    c.bench_function("at_level/1 to 13", |b| b.iter(|| deck.at_level(black_box(Level::Hard)).unwrap()));
    c.bench_function("build/1 to 13", |b| b.iter(one_to_thirteen));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("13.deck");
    c.bench_function("build/1 to 13, written", |b| b.iter(|| one_to_thirteen().write(&path).unwrap()));
}

criterion_group!(benches, hands, reads, solving);
criterion_main!(benches);
