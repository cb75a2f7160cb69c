//! Difficulty, and dealing at a level.

use okonomi::cards::{Deck, Error, Hand, Level, Order, Puzzle, Rules, Target};

fn hand(cards: &str) -> Hand {
    cards.parse().unwrap()
}

fn difficulty(puzzle: Puzzle, cards: &str) -> f64 {
    puzzle.difficulty(hand(cards)).unwrap()
}

#[test]
fn a_difficulty_is_worked_out_from_the_appeals_of_the_steps() {
    // There is one way, with two fractions in it, and either 8 may be divided by either 3.
    let ease: f64 = 4.0 * (1.0 * 0.5) * (1.5 * 0.5) * 1.0;
    assert_eq!(difficulty(Puzzle::default(), "3 3 8 8"), (1.0 + 1000.0 / ease).log2());
    // 1 + 1 makes a factor, another 1 is added, and 3 * 8 is a plain product.
    let ease: f64 = (4.0 * 2.5) * 4.0 * 1.5;
    assert_eq!(difficulty(Puzzle::new(24, Rules::LeftToRight), "1 1 1 8"), (1.0 + 1000.0 / ease).log2());
}

#[test]
fn difficulty_follows_the_rules_and_the_target_and_not_the_order() {
    let standard = Puzzle::default();
    assert_eq!(difficulty(standard, "8 3 8 3"), difficulty(standard, "3 3 8 8"));
    assert_eq!(Puzzle::new(24, Rules::Whole).difficulty(hand("3 3 8 8")), None);
    assert!(difficulty(Puzzle::new(22, Rules::Standard), "3 3 8 8") < difficulty(standard, "3 3 8 8"));
    assert!(difficulty(standard, "1 2 3 4") < difficulty(Puzzle::new(24, Rules::Whole), "1 2 3 4"));
}

#[test]
fn every_solvable_hand_has_a_difficulty_whatever_the_target() {
    let targets = [0..=0, -7..=-7, 24..=24, i32::MIN..=i32::MAX, i32::MIN..=i32::MIN, i32::MAX..=i32::MAX];
    for target in targets.map(|range| Target::any_of(range).unwrap()) {
        for rules in [Rules::Standard, Rules::Whole, Rules::LeftToRight] {
            let puzzle = Puzzle::new(target, rules);
            for hand in (0..=u16::MAX).step_by(3855).map(|code| Hand::from_code(code.rotate_left(3))) {
                let difficulty = puzzle.difficulty(hand);
                assert_eq!(difficulty.is_some(), puzzle.arrange(hand).is_some(), "{puzzle:?} {hand}");
                assert!(difficulty.is_none_or(|it| it.is_finite() && it > 0.0), "{puzzle:?} {hand}");
            }
        }
    }
}

#[test]
fn the_levels_share_out_a_deck_in_order_of_difficulty() {
    for (rules, order) in
        [(Rules::Standard, Order::Kept), (Rules::LeftToRight, Order::Kept), (Rules::Whole, Order::Sorted)]
    {
        let puzzle = Puzzle::new(24, rules);
        let deck = Deck::build(puzzle, order, 3..=6).unwrap();
        let mut hands = Vec::new();
        let mut hardest_before = 0.0;
        for level in Level::ALL {
            let part = deck.at_level(level).unwrap();
            assert!(part.len().abs_diff(deck.len() / 3) <= 1);
            let difficulties: Vec<f64> = part.hands().map(|hand| puzzle.difficulty(hand).unwrap()).collect();
            assert!(difficulties.iter().all(|&difficulty| difficulty >= hardest_before));
            hardest_before = difficulties.into_iter().fold(0.0, f64::max);
            hands.extend(part.hands());
        }
        hands.sort();
        assert!(hands.into_iter().eq(deck.hands()));
    }
}

#[test]
fn a_level_has_only_solvable_hands_and_at_least_one() {
    let deck =
        |hands: &[&str]| Deck::from_hands(Puzzle::default(), Order::Sorted, hands.iter().copied().map(hand));
    for level in Level::ALL {
        let part = deck(&["1 1 1 1", "3 3 8 8"]).unwrap().at_level(level).unwrap();
        assert_eq!(Vec::from_iter(part.hands()), [hand("3 3 8 8")]);
        assert!(matches!(deck(&["1 1 1 1"]).unwrap().at_level(level), Err(Error::EmptyDeck)));
        assert_eq!(level.to_string().to_uppercase().parse::<Level>().unwrap(), level);
    }
}

/// These can never change, since users' daily puzzles rest on them.
#[test]
fn a_seed_deals_the_same_hands_at_a_level_in_every_release() {
    let deck = Deck::from_bytes(include_bytes!("../../examples/24.deck")).unwrap();
    let levels = Level::ALL.map(|level| deck.at_level(level).unwrap());
    let first = levels.each_ref().map(|part| part.deal(7).draw());
    assert_eq!(first, ["1 1 4 6", "3 5 6 6", "3 3 5 7"].map(hand));
    let sums = levels.map(|part| part.hands().map(|hand| u32::from(hand.code())).sum::<u32>());
    assert_eq!(sums, [4_015_015, 4_391_561, 4_515_608]);
}
