//! Decks: their files, their deals and the game on them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::Arc;

use okonomi::cards::{Deal, Deck, Error, Hand, Order, Play, Puzzle, Rules, Target};
use okonomi::internals::{OsVfs, Vfs, mend_checksums};
use okonomi::store::StorageErrorKind::{self, Damaged, Io, NewerFormat, WrongKind};
use tempfile::tempdir;

static EMBEDDED: &[u8] = include_bytes!("../../examples/24.deck");
/// Where the sections of a deck start.
const RULE: usize = 24;
const HAND: usize = 34;

fn standard() -> Deck<'static> {
    Deck::from_bytes(EMBEDDED).unwrap()
}

fn of_codes(order: Order, codes: impl IntoIterator<Item = u16>) -> Deck<'static> {
    Deck::from_hands(Puzzle::default(), order, codes.into_iter().map(Hand::from_code)).unwrap()
}

fn bytes_of(deck: &Deck) -> Vec<u8> {
    let folder = tempdir().unwrap();
    deck.write(folder.path().join("deck")).unwrap();
    fs::read(folder.path().join("deck")).unwrap()
}

fn kind<T>(result: Result<T, Error>) -> Option<StorageErrorKind> {
    match result {
        Err(Error::Storage(error)) => Some(error.kind()),
        _ => None,
    }
}

#[test]
fn the_example_deck_is_what_build_gives() {
    assert_eq!(bytes_of(&Deck::build(Puzzle::default(), Order::Sorted, 1..=9).unwrap()), EMBEDDED);
}

#[test]
fn a_deck_reads_the_same_built_mapped_and_borrowed_at_any_alignment() {
    let puzzle = Puzzle::new(Target::any_of(-3..=300).unwrap(), Rules::LeftToRight);
    let built = Deck::build(puzzle, Order::Kept, 12..=15).unwrap();
    let folder = tempdir().unwrap();
    let path = folder.path().join("deck");
    let vfs: Arc<dyn Vfs> = Arc::new(OsVfs);
    built.write_on(&vfs, &path).unwrap();
    let padded = [0, 1].map(|padding| [vec![0; padding], fs::read(&path).unwrap()].concat());
    let [even, odd] = [0, 1].map(|padding| Deck::from_bytes(&padded[padding][padding..]));
    let hands: Vec<_> = built.hands().collect();
    for deck in [Ok(built), Deck::open(&path), Deck::open_on(&vfs, &path), even, odd].map(Result::unwrap) {
        assert_eq!((deck.puzzle(), deck.order(), deck.len()), (puzzle, Order::Kept, hands.len()));
        for (index, &hand) in hands.iter().enumerate() {
            assert_eq!((deck.get(index).unwrap(), deck.index_of(hand)), (hand, Some(index)));
        }
        assert_eq!((0..=u16::MAX).filter(|&code| deck.contains(Hand::from_code(code))).count(), hands.len());
    }
}

#[test]
fn the_sections_hold_what_the_format_says() {
    let puzzle = Puzzle::new(Target::any_of(-2..=258).unwrap(), Rules::LeftToRight);
    let bytes =
        bytes_of(&Deck::from_hands(puzzle, Order::Kept, [0xF001, 0x1318].map(Hand::from_code)).unwrap());
    assert_eq!(bytes[RULE..HAND + 4], [0xFE, 0xFF, 0xFF, 0xFF, 2, 1, 0, 0, 2, 1, 0x18, 0x13, 0x01, 0xF0]);
    let whole = Deck::build(Puzzle::new(24, Rules::Whole), Order::Sorted, 6..=6).unwrap();
    assert_eq!(bytes_of(&whole)[RULE..HAND + 2], [24, 0, 0, 0, 24, 0, 0, 0, 1, 0, 0x66, 0x66]);
}

#[test]
fn the_largest_deck_takes_two_bytes_a_hand_and_under_256_more() {
    let bytes = bytes_of(&of_codes(Order::Kept, 0..=u16::MAX));
    let deck = Deck::from_bytes(&bytes).unwrap();
    assert_eq!((deck.record_bytes(), bytes.len() - deck.record_bytes()), (2 * 65_536, 214));
    assert_eq!(deck.get(65_535).unwrap().cards(), [15; 4]);
    assert_eq!(deck.deal(1).take(65_536).collect::<BTreeSet<_>>().len(), 65_536);
}

#[test]
fn own_hands_lose_their_duplicates() {
    let codes = |deck: Deck| deck.hands().map(Hand::code).collect::<Vec<_>>();
    let given = [0x8311, 0x1111, 0x1318, 0x8311];
    assert_eq!(codes(of_codes(Order::Sorted, given)), [0x1111, 0x8311]);
    assert_eq!(codes(of_codes(Order::Kept, given)), [0x1111, 0x1318, 0x8311]);
    assert!(of_codes(Order::Sorted, given).contains(Hand::from_code(0x3811)));
    assert!(!of_codes(Order::Kept, given).contains(Hand::from_code(0x3811)));
}

#[test]
fn impossible_decks_and_indexes_are_refused() {
    let build = |low, high| Deck::build(Puzzle::default(), Order::Sorted, low..=high);
    assert!(matches!(build(1, 16), Err(Error::CardTooHigh(16))));
    assert!(matches!(build(5, 4), Err(Error::EmptyRange { low: 5, high: 4, .. })));
    assert!(matches!(build(1, 1), Err(Error::EmptyDeck)));
    assert!(matches!(Deck::from_hands(Puzzle::default(), Order::Kept, []), Err(Error::EmptyDeck)));
    assert_eq!(
        standard().get(404).unwrap_err().to_string(),
        "there is no hand 404: the deck has hands 0 to 403"
    );
    assert!(matches!(standard().get(usize::MAX), Err(Error::NoSuchHand { len: 404, .. })));
}

#[test]
fn any_flipped_bit_or_wrong_length_is_an_error() {
    let mut bytes = EMBEDDED.to_vec();
    for at in 0..bytes.len() {
        for bit in 0..8 {
            bytes[at] ^= 1 << bit;
            assert_eq!(kind(Deck::from_bytes(&bytes)), Some(Damaged), "bit {bit} of byte {at}");
            bytes[at] ^= 1 << bit;
        }
        assert_eq!(kind(Deck::from_bytes(&bytes[..at])), Some(Damaged), "cut to {at}");
    }
    bytes.push(0);
    assert_eq!(kind(Deck::from_bytes(&bytes)), Some(Damaged));
}

#[test]
fn nonsense_under_good_checksums_is_an_error() {
    let directory = EMBEDDED.len() - 16 - 2 * 16;
    let rule_row = directory;
    let hand_row = directory + 16;
    type Edits<'a> = &'a [(usize, &'a [u8])];
    let changes: [(&str, Edits, _); 10] = [
        ("another kind of file", &[(10, &[2])], WrongKind),
        ("an empty range of targets", &[(RULE, &[25])], Damaged),
        ("unknown rules", &[(RULE + 8, &[3])], NewerFormat),
        ("an unknown order", &[(RULE + 9, &[2])], NewerFormat),
        ("a hand twice", &[(HAND + 2, &EMBEDDED[HAND..HAND + 2])], Damaged),
        ("unsorted cards", &[(HAND, &[0x01, 0x00])], Damaged),
        ("an unknown section that is needed", &[(hand_row, b"NEXT")], NewerFormat),
        ("no hands", &[(hand_row, b"NEXT\x02")], Damaged),
        ("no rules", &[(rule_row, b"NEXT\x02")], Damaged),
        ("sections of odd length", &[(rule_row + 8, &[11]), (hand_row + 8, &807_u16.to_le_bytes())], Damaged),
    ];
    for (what, edits, expected) in changes {
        let mut bytes = EMBEDDED.to_vec();
        edits.iter().for_each(|&(at, new)| bytes[at..at + new.len()].copy_from_slice(new));
        assert!(mend_checksums(&mut bytes));
        assert_eq!(kind(Deck::from_bytes(&bytes)), Some(expected), "{what}");
    }
}

#[test]
fn what_is_not_a_deck_is_neither_opened_nor_replaced() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("file");
    assert_eq!(kind(Deck::open(&path)), Some(Io));
    assert_eq!(kind(Deck::open(folder.path())), Some(WrongKind));
    assert_eq!(kind(standard().write(folder.path())), Some(WrongKind));
    let segment = [&EMBEDDED[..10], &[2], &EMBEDDED[11..]].concat();
    for contents in [&b""[..], b"okonomi", b"my notes on the 24 Game", &segment] {
        fs::write(&path, contents).unwrap();
        assert!(Deck::open(&path).unwrap_err().to_string().starts_with(path.to_str().unwrap()));
        assert_eq!(kind(standard().write(&path)), Some(WrongKind));
        assert_eq!(fs::read(&path).unwrap(), contents);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_damaged_deck_is_replaced() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("deck");
    fs::write(&path, &EMBEDDED[..100]).unwrap();
    standard().write(&path).unwrap();
    assert_eq!(fs::read(&path).unwrap(), EMBEDDED);
}

#[cfg(unix)]
#[test]
fn an_open_deck_outlives_its_replacement() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("deck");
    standard().write(&path).unwrap();
    let old = Deck::open(&path).unwrap();
    of_codes(Order::Sorted, [0x6666]).write(&path).unwrap();
    assert!(old.hands().eq(standard().hands()));
    assert_eq!(Deck::open(&path).unwrap().len(), 1);
}

#[test]
fn a_seed_gives_the_deal_that_the_format_describes() {
    let indexes = |deck: &Deck, seed, count| -> Vec<_> {
        deck.deal(seed).take(count).map(|hand| deck.index_of(hand).unwrap()).collect()
    };
    assert_eq!(indexes(&standard(), 0, 6), [335, 156, 236, 228, 320, 200]);
    assert_eq!(indexes(&standard(), u64::MAX, 6), [32, 202, 212, 310, 104, 137]);
    assert_eq!(indexes(&of_codes(Order::Kept, 0..5), 7, 15), [4, 3, 0, 2, 1, 3, 0, 4, 2, 1, 3, 1, 2, 4, 0]);
    assert_eq!(indexes(&of_codes(Order::Kept, [9]), 7, 3), [0; 3]);
}

#[test]
fn no_hand_repeats_until_the_deck_is_spent() {
    let dealt: Vec<_> = standard().deal(5).take(3 * 404).collect();
    for pass in dealt.chunks(404) {
        assert!(pass.iter().copied().collect::<BTreeSet<_>>().into_iter().eq(standard().hands()));
    }
    assert_ne!(dealt[..404], dealt[404..808]);
}

/// Whether a chi-squared test accepts the outcomes as uniform over `cells`, at 0.1% in each tail.
fn looks_uniform<T: Ord>(cells: usize, outcomes: impl Iterator<Item = T>) -> bool {
    let mut counts = BTreeMap::new();
    outcomes.for_each(|outcome| *counts.entry(outcome).or_insert(0.) += 1.);
    let total: f64 = counts.values().sum();
    let statistic = counts.values().map(|count| count * count * cells as f64 / total).sum::<f64>() - total;
    // The cube root of the statistic over its degrees of freedom is close to normal.
    let freedom = (cells - 1) as f64;
    let variance = 2. / (9. * (cells - 1) as f64);
    (((statistic / freedom).cbrt() - (1. - variance)) / variance.sqrt()).abs() < 3.09
}

#[test]
fn deals_are_uniform() {
    let deck = standard();
    let small = of_codes(Order::Kept, 0..5);
    for place in [0, 1, 201, 403] {
        assert!(looks_uniform(404, (0..20_200).map(|seed| deck.deal(seed).nth(place))), "place {place}");
    }
    let pass = |deal: &mut Deal| [(); 5].map(|()| deal.draw());
    assert!(looks_uniform(120, (0..24_000).map(|seed| pass(&mut small.deal(seed)))));
    let mut deal = small.deal(24);
    assert!(looks_uniform(120, (0..24_000).map(|_| pass(&mut deal))));

    // The test does notice a bias: nine random bits, taken modulo the size of the deck.
    let nine_bits = of_codes(Order::Kept, 0..512);
    assert!(!looks_uniform(404, (0..20_200).map(|seed| nine_bits.deal(seed).draw().code() % 404)));
}

#[test]
fn every_hand_in_play_can_be_solved_as_it_lies() {
    let puzzle = Puzzle::new(24, Rules::LeftToRight);
    let mut play = Play::new(&Deck::build(puzzle, Order::Sorted, 1..=9).unwrap(), 1).unwrap();
    for _ in 0..363 {
        let hand = play.hand();
        assert!(play.take_hint().to_string().starts_with("end with "));
        assert_eq!(puzzle.check(hand, &play.give_up().to_string()), Ok(24));
    }
    assert_eq!((play.score().played, play.score().points), (363, 0));
}

#[test]
fn play_passes_over_hands_with_no_solution() {
    let mut play = Play::new(&of_codes(Order::Sorted, [0x1111, 0x2111, 0x6666]), 0).unwrap();
    assert_eq!([(); 4].map(|()| play.answer("6+6+6+6").unwrap()), [3; 4]);
    assert!(matches!(Play::new(&of_codes(Order::Sorted, [0x1111]), 0), Err(Error::EmptyDeck)));
}

#[test]
fn decks_deals_and_games_can_be_shared_between_threads() {
    let deck = standard();
    let mut deal = standard().deal(3);
    let play = Play::new(&standard(), 3).unwrap();
    let seen = std::thread::scope(|scope| scope.spawn(|| (deck.len(), deal.draw())).join().unwrap());
    assert_eq!(seen, (404, std::thread::spawn(move || play.hand()).join().unwrap()));
}

#[test]
fn a_deck_and_its_levels_deal_each_hand_in_an_order_that_its_rules_can_solve() {
    let puzzle = Puzzle::new(24, Rules::LeftToRight);
    let deck = Deck::build(puzzle, Order::Sorted, 1..=9).unwrap();
    let levels = ["easy", "medium", "hard"].map(|level| deck.at_level(level.parse().unwrap()).unwrap());
    assert_eq!((deck.len(), levels.iter().map(Deck::len).sum()), (363, 363));
    for deck in levels.iter().chain([&deck]) {
        assert!(deck.deal(1).take(deck.len()).all(|hand| puzzle.is_solvable(hand) && deck.contains(hand)));
    }
}
