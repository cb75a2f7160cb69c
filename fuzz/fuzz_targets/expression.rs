//! Any text as a player's answer. One that is accepted must be for a hand that the solver can solve.

#![no_main]

use okonomi::cards::{Hand, Puzzle, Rules, Target};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = &*String::from_utf8_lossy(input);
    if let Ok(hand) = text.parse::<Hand>() {
        assert_eq!(hand.to_string().parse::<Hand>().unwrap(), hand);
    }
    // The hand is the text's own first numbers, so that answers get past the check of their cards.
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    let cards: Vec<u8> = numbers.filter(|&card| card <= Hand::MAX_CARD).chain([1; 4]).take(4).collect();
    let hand = Hand::ordered(cards).unwrap();
    for rules in [Rules::Standard, Rules::Whole, Rules::LeftToRight] {
        match Puzzle::new(Target::any_of(-100..=1000).unwrap(), rules).check(hand, text) {
            Ok(value) => assert!(Puzzle::new(value, rules).is_solvable(hand), "{rules}: {text:?}"),
            Err(mistake) => assert!(!mistake.to_string().contains(char::is_control), "{mistake:?}"),
        }
    }
});
