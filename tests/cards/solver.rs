//! Hands, the solver and the checker.

use std::collections::BTreeSet;

use okonomi::cards::{Deck, Error, Hand, MistakeKind, Operator, Order, Puzzle, Rules, Target};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const RULES: [Rules; 3] = [Rules::Standard, Rules::Whole, Rules::LeftToRight];

fn hand(cards: &str) -> Hand {
    cards.parse().unwrap()
}

fn all_hands() -> impl Iterator<Item = Hand> {
    (0..=u16::MAX).map(Hand::from_code)
}

/// One hand for each that the rules tell apart.
fn distinct_hands(rules: Rules) -> impl Iterator<Item = Hand> {
    all_hands().filter(move |hand| rules == Rules::LeftToRight || hand.cards().is_sorted())
}

fn solutions(puzzle: Puzzle, cards: &str) -> Vec<String> {
    puzzle.solve(hand(cards)).iter().map(ToString::to_string).collect()
}

#[test]
fn every_code_decodes_and_encodes() {
    for code in 0..=u16::MAX {
        let mut cards = [1, 16, 256, 4096].map(|place| (code / place % 16) as u8);
        let hand = Hand::from_code(code);
        assert_eq!(hand.cards(), cards);
        assert_eq!(Hand::ordered(cards).unwrap().code(), code);
        assert_eq!(hand.to_string().parse::<Hand>().unwrap(), hand);
        assert_eq!(Hand::new(cards).unwrap(), hand.sorted());
        cards.sort();
        assert_eq!(hand.sorted().cards(), cards);
    }
}

#[test]
fn short_hands_leave_the_high_nibbles_empty() {
    let code = |cards: &[u8]| Hand::new(cards).unwrap().code();
    assert_eq!([&[][..], &[15], &[3, 1], &[8, 0, 3], &[3, 1, 8, 1]].map(code), [0, 0xF, 0x31, 0x830, 0x8311]);
    assert_eq!(Hand::ordered([3, 1]).unwrap().code(), 0x13);
}

#[test]
fn bad_cards_targets_and_rules_are_explained() {
    assert!(matches!(Hand::new([1, 2, 3, 16]), Err(Error::CardTooHigh(16))));
    assert!(matches!(Hand::ordered([1, 2, 3, 4, 5]), Err(Error::CardCount(5))));
    let refusal = |text: &str| text.parse::<Hand>().unwrap_err().to_string();
    assert_eq!(refusal("1 2 3"), "a hand has four cards, not 3");
    assert_eq!(refusal("1 2 3 16"), r#""16" is not a card (0 to 15, A, J, Q or K)"#);
    assert_eq!(refusal("1 2 3 \x1b"), r#""\u{1b}" is not a card (0 to 15, A, J, Q or K)"#);
    assert_eq!(hand(" a,J, q\tK ").cards(), [1, 11, 12, 13]);

    assert_eq!("-5..=5".parse::<Target>().unwrap().to_string(), "-5..5");
    assert_eq!("30..20".parse::<Target>().unwrap_err().to_string(), "the range from 30 to 20 is empty");
    for text in ["", "2.5", "1..", "2147483648"] {
        assert!(matches!(text.parse::<Target>(), Err(Error::Parse { .. })), "{text}");
    }
    assert_eq!(RULES.map(|rules| rules.to_string().parse::<Rules>().unwrap()), RULES);
    assert!(matches!("loose".parse::<Rules>(), Err(Error::Parse { .. })));
}

#[test]
fn the_solver_finds_the_known_counts() {
    let count = |rules, order, high| Deck::build(Puzzle::new(24, rules), order, 1..=high).unwrap().len();
    assert_eq!(count(Rules::Standard, Order::Sorted, 9), 404);
    assert_eq!(count(Rules::Standard, Order::Sorted, 13), 1362);
    assert_eq!(count(Rules::Whole, Order::Sorted, 9), 397);
    assert_eq!(count(Rules::Standard, Order::Kept, 9), 5804);
    assert_eq!(count(Rules::Whole, Order::Kept, 9), 5722);
    assert_eq!(count(Rules::LeftToRight, Order::Sorted, 9), 363);
    assert_eq!(count(Rules::LeftToRight, Order::Kept, 9), 2133);
}

#[test]
fn an_ordered_deck_holds_just_the_hands_that_are_solvable_as_they_lie() {
    for puzzle in RULES.map(|rules| Puzzle::new(24, rules)) {
        let in_range = all_hands().filter(|hand| hand.cards().iter().all(|card| (2..=7).contains(card)));
        let deck = Deck::build(puzzle, Order::Kept, 2..=7).unwrap();
        assert!(deck.hands().eq(in_range.filter(|&hand| puzzle.is_solvable(hand))), "{puzzle:?}");
    }
}

/// A second, plainer solver in floats: every value that some cards can make.
fn reachable(values: &[f64], rules: Rules, found: &mut BTreeSet<i32>) {
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-9;
    if let [value] = *values {
        return found.extend(is_whole(value).then_some(value.round() as i32));
    }
    for (i, j) in (0..values.len()).flat_map(|i| (0..values.len()).map(move |j| (i, j))) {
        if i == j || rules == Rules::LeftToRight && (i, j) != (0, 1) {
            continue;
        }
        let a = values[i];
        let b = values[j];
        for value in [a + b, a - b, a * b].into_iter().chain((b.abs() > 1e-9).then(|| a / b)) {
            if (rules == Rules::Standard || is_whole(value)) && (rules != Rules::LeftToRight || value >= 0.) {
                let rest = (0..values.len()).filter(|&k| k != i && k != j).map(|k| values[k]);
                reachable(&[value].into_iter().chain(rest).collect::<Vec<_>>(), rules, found);
            }
        }
    }
}

#[test]
#[ignore = "long"]
fn every_solution_of_every_hand_passes_the_check() {
    for rules in RULES {
        let puzzle = Puzzle::new(24, rules);
        for hand in distinct_hands(rules) {
            let solutions = puzzle.solve(hand);
            assert_eq!(puzzle.is_solvable(hand), !solutions.is_empty(), "{rules}: {hand}");
            for solution in solutions {
                assert_eq!(puzzle.check(hand, &solution.to_string()), Ok(24), "{rules}: {solution}");
            }
        }
    }
}

#[test]
fn solutions_are_exact_and_differ_by_more_than_reordering() {
    let standard = Puzzle::default();
    assert_eq!(solutions(standard, "8 3 8 3"), ["8 / (3 - 8 / 3)"]);
    assert_eq!(solutions(standard, "1 3 4 6"), ["6 / (1 - 3 / 4)"]);
    assert_eq!(solutions(standard, "1 5 5 5"), ["(5 - 1 / 5) * 5"]);
    assert_eq!(solutions(standard, "6 6 6 6"), ["6 * 6 - 6 - 6", "6 + 6 + 6 + 6"]);
    assert_eq!(solutions(standard, "1 1 1 1"), [""; 0]);
    assert_eq!(solutions(Puzzle::new(24, Rules::Whole), "3 3 8 8"), [""; 0]);
    assert_eq!(solutions(Puzzle::new(50625, Rules::Whole), "15 15 15 15"), ["15 * 15 * 15 * 15"]);
}

#[test]
fn left_to_right_takes_the_cards_as_they_lie() {
    let puzzle = Puzzle::new(24, Rules::LeftToRight);
    assert_eq!(solutions(puzzle, "1 1 1 8"), ["1 + 1 + 1 * 8"]);
    assert_eq!(solutions(puzzle, "8 1 1 1"), [""; 0]);
    assert_eq!(puzzle.arrange(hand("8 1 1 1")), Some(hand("1 1 1 8")));
    assert_eq!(puzzle.arrange(hand("3 3 8 8")), None);
}

#[test]
fn answers_may_be_written_in_many_ways() {
    for answer in [
        "(A+2)x8x1",
        " ( 1\t+ 2 ) × 8 ÷ a\n",
        "[1+2]·8:1 = 24",
        "8X((2+1))/1",
        " 24 = (1+2)*8*1",
        "（１＋２）＊８／１",
    ] {
        assert_eq!(Puzzle::default().check(hand("1 1 2 8"), answer), Ok(24), "{answer}");
    }
    assert_eq!(Puzzle::new(-11, Rules::Whole).check(hand("1 11 12 13"), "A − J+q–K = -11"), Ok(-11));
}

#[test]
fn wrong_answers_are_explained() {
    use MistakeKind::*;
    use Rules::*;
    let long = format!("3{}", "+3".repeat(500_000));
    let deep = "(".repeat(900);
    for (rules, answer, kind, explanation) in [
        (Standard, "", Unfinished, "column 1: expected a card, found the end"),
        (Standard, "3 × 3 + * 8", Syntax, "column 9: expected a card, found '*'"),
        (Standard, "-3 + 3 + 8 + 8", Syntax, "column 1: expected a card, found '-'"),
        (Standard, "8(3 + 3) - 8", WrongValue, "that makes 40, not 24"),
        (Standard, "3 3 + 8 + 8", Syntax, "column 3: expected +, -, * or /, found '3'"),
        (Standard, "(3 + 3] * 8", Syntax, "column 7: expected +, -, *, / or ')', found ']'"),
        (Standard, "3+3+8+8\x1b", Syntax, r"column 8: expected +, -, * or /, found '\u{1b}'"),
        (Standard, "3+3+8+8 =", WrongValue, "that makes 22, not 24"),
        (Standard, "8 / (3 - 8 / 3", Unfinished, "column 15: expected +, -, *, / or ')', found the end"),
        (Standard, &long, TooLong, "the answer has more than 1000 characters"),
        (Standard, &deep, TooLong, "column 33: brackets are over 32 deep"),
        (Standard, "3 * 8", WrongCards, "use each of 3 3 8 8 once (left out: 3 8)"),
        (Standard, "8 + 8 + 8 + 0", WrongCards, "use each of 3 3 8 8 once (left out: 3 3; extra: 8 0)"),
        (Standard, "3*8*3/3*8/8", WrongCards, "use each of 3 3 8 8 once (extra: 3 8)"),
        (Standard, "8 + 99999999999999999999", WrongCards, "column 5: no card is that high"),
        (Standard, "8 * 8 / (3 - 3)", DivisionByZero, "the step 64 / 0 divides by zero"),
        (Standard, "3 + 3 + 8 + 8 = 24", WrongValue, "that makes 22, not 24"),
        (Standard, "8 / (3 - 8 / 3) = 25", WrongValue, "that makes 24, not 25"),
        (Standard, "25=8/(3-8/3)", WrongValue, "that makes 24, not 25"),
        (Standard, "24 =", Unfinished, "column 5: expected a card, found the end"),
        (Standard, "8 / (3 - 8 * 3)", WrongValue, "that makes -8/21, not 24"),
        (Whole, "8/(3-8/3)", InexactDivision, "the step 8 / 3 leaves a remainder, which these rules forbid"),
        (LeftToRight, "(3 + 3) * 8 - 8", Syntax, "column 1: left to right, there are no brackets"),
        (LeftToRight, "3 + 8 + 3 + 8", WrongOrder, "take the cards as they lie: 3 3 8 8"),
        (LeftToRight, "3+3-8+8", NegativeStep, "the step 6 - 8 goes below zero, which these rules forbid"),
        (LeftToRight, "3 + 3 * 8 - 8", WrongValue, "left to right, that makes 40, not 24"),
    ] {
        let mistake = Puzzle::new(24, rules).check(hand("3 3 8 8"), answer).unwrap_err();
        assert_eq!((mistake.kind(), mistake.to_string().as_str()), (kind, explanation));
    }
}

#[test]
fn a_hand_of_fewer_than_four_cards_is_told_so() {
    let check = |cards: &[u8], answer| Puzzle::default().check(Hand::new(cards).unwrap(), answer);
    let told = "the hand has 2 of its four cards; if the zeros in 4 6 0 0 are cards, use them too";
    assert_eq!(check(&[6, 4], "4 * 6").unwrap_err().to_string(), told);
    assert!(check(&[0, 4, 6], "4 * 6 + 0").unwrap_err().to_string().starts_with("the hand has 3 of"));
    assert_eq!(
        check(&[0, 0, 4, 6], "4 * 6").unwrap_err().to_string(),
        "use each of 0 0 4 6 once (left out: 0 0)"
    );
}

#[test]
fn the_steps_of_a_solution_use_up_the_cards_and_make_its_value() {
    for rules in RULES {
        let puzzle = Puzzle::new(Target::any_of(-2..=3).unwrap(), rules);
        for hand in all_hands().step_by(4099) {
            for solution in puzzle.solve(hand) {
                let mut table: Vec<[i32; 2]> = hand.cards().map(|card| [card.into(), 1]).to_vec();
                for step in solution.steps() {
                    let [[a, b], [c, d], [e, f]] =
                        [step.left, step.right, step.result].map(|it| [it.numerator(), it.denominator()]);
                    let [over, under] = match step.operator {
                        Operator::Add => [a * d + c * b, b * d],
                        Operator::Subtract => [a * d - c * b, b * d],
                        Operator::Multiply => [a * c, b * d],
                        Operator::Divide => [a * d, b * c],
                    };
                    assert_eq!(over * f, e * under, "{solution}: {step}");
                    for operand in [[a, b], [c, d]] {
                        table.remove(table.iter().position(|&lying| lying == operand).unwrap());
                    }
                    table.push([e, f]);
                }
                assert_eq!(table, [[solution.value(), 1]], "{solution}");
            }
        }
    }
}

/// The text without each of its pairs of brackets in turn.
fn without_a_pair(text: &str) -> Vec<String> {
    let mut open = Vec::new();
    let mut texts = Vec::new();
    for (at, c) in text.char_indices() {
        if c == '(' {
            open.push(at);
        } else if c == ')' {
            let start = open.pop().unwrap();
            texts.push([&text[..start], &text[start + 1..at], &text[at + 1..]].concat());
        }
    }
    texts
}

fn any_target(rules: Rules) -> Puzzle {
    Puzzle::new(Target::any_of(i32::MIN..=i32::MAX).unwrap(), rules)
}

#[test]
fn every_bracket_is_needed() {
    let puzzle = any_target(Rules::Standard);
    // Different formulas may agree on one hand by chance, so each is tried with three high cards.
    let values = |text: &str| {
        ["11", "13", "14"].map(|high| puzzle.check(hand(&format!("2 5 7 {high}")), &text.replace("13", high)))
    };
    let mut tried = 0;
    for solution in solutions(puzzle, "2 5 7 13") {
        for text in without_a_pair(&solution) {
            assert_ne!(values(&text), values(&solution), "{solution}");
            tried += 1;
        }
    }
    assert!(tried > 100, "{tried}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(24), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_second_solver_reaches_the_same_targets(code: u16, rules in prop::sample::select(&RULES[..])) {
        let puzzle = any_target(rules);
        let hand = Hand::from_code(code);
        let mut expected = BTreeSet::new();
        let mut found = BTreeSet::new();
        reachable(&hand.cards().map(f64::from), rules, &mut expected);
        for solution in puzzle.solve(hand) {
            prop_assert_eq!(puzzle.check(hand, &solution.to_string()), Ok(solution.value()));
            found.insert(solution.value());
        }
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn a_mistake_points_into_the_text(answers in prop::collection::vec("[-+*/()=0-9AK×÷ \\[\\]（]{0,16}|\\PC*", 50)) {
        for answer in answers {
            let column = Puzzle::default().check(hand("0 1 8 15"), &answer).err().and_then(|m| m.column());
            prop_assert!(column.is_none_or(|column| (1..=answer.chars().count() + 1).contains(&column)));
        }
    }
}

#[test]
fn answers_are_read_as_people_type_them() {
    let answers = "4(1+2+3)|(1+3)(2+4)|(1+2+3)4|(A+3) [2+4] =|{1+2+3}✕4=?|【1+3】・〔2+4〕＝24|4✖️(3➕2➕1)|4⋅3∗2∕1|24=2(3)(4)÷1";
    for answer in answers.split('|') {
        assert_eq!(Puzzle::default().check(hand("1 2 3 4"), answer), Ok(24), "{answer}");
    }
    for minus in "−–—ー－‐".chars() {
        assert_eq!(Puzzle::default().check(hand("3 3 8 8"), &format!("8/(3{minus}8/3)")), Ok(24), "{minus}");
    }
}
