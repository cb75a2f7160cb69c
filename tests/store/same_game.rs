//! The rule for whether two records are of one played game.

use okonomi::games::Skip;
use okonomi::study::ReviewQuery;
use okonomi::{Filter, Import, Options};

use super::scratch::{Scratch, game};

pub const FACTS: &str = "PB[Ada Stone]PW[Bo Lund]DT[2001-05-06]RE[B+R]";

/// Moves that capture nothing, as SGF nodes. Black fills the top rows and White the bottom ones.
pub fn moves(numbers: impl IntoIterator<Item = usize>, is_mirrored: bool) -> String {
    let letter = |at: usize| char::from(b'a' + at as u8);
    let node = |number: usize| {
        let column = number / 2 % 17;
        let row = number / 34;
        let (color, row) = if number.is_multiple_of(2) { ('B', row) } else { ('W', 18 - row) };
        format!(";{color}[{}{}]", letter(if is_mirrored { 18 - column } else { column }), letter(row))
    };
    numbers.into_iter().map(node).collect()
}

/// A record that has the first `shared` moves of one game, and then goes its own way up to `length`.
pub fn record(root: &str, shared: usize, length: usize) -> String {
    format!(";{root}{}", moves((0..shared).chain(shared + 170..length + 170), false))
}

/// The verdict, which an import, a merge, a dedupe and a review must share, whichever record comes first.
#[track_caller]
fn are_one_game(a: &str, b: &str) -> bool {
    let mut verdicts = Vec::new();
    for (old, new) in [(a, b), (b, a)] {
        let [imported, merged, deduped, source] = [old, old, old, new].map(|text| {
            let scratch = Scratch::new(Options::new());
            scratch.writer.add(&game(text)).unwrap();
            scratch
        });
        let review = imported.commit().review(&game(new), &ReviewQuery::new()).unwrap();
        verdicts.push(!review.copies.is_empty());
        imported.writer.import_with(Import::new().reader("new.sgf", format!("({new})").as_bytes())).unwrap();
        merged.writer.merge(&source.commit(), &Filter::new(), Skip::Identical).unwrap();
        deduped.writer.add(&game(new)).unwrap();
        deduped.writer.dedupe(&Filter::new()).unwrap();
        verdicts.extend([imported, merged, deduped].map(|scratch| scratch.commit().info().games == 1));
    }
    assert!(verdicts.iter().all(|&verdict| verdict == verdicts[0]), "{verdicts:?}");
    verdicts[0]
}

#[test]
fn the_layout_of_a_file_makes_no_difference() {
    assert!(are_one_game(";PB[Ada]AB[aa][ba];W[cc]", "; AB[aa:ba]\nPB[Ada] (;W[cc])"));
    assert!(!are_one_game(";PB[Ada];B[cc]", ";PB[Eve];B[cc]"));
}

#[test]
fn the_same_moves_count_from_twenty_on_under_any_symmetry() {
    let turned =
        |count| are_one_game(&record(FACTS, count, count), &format!(";{}C[Fine.]", moves(0..count, true)));
    assert_eq!([turned(19), turned(20)], [false, true]);
}

#[test]
fn passes_and_the_way_that_a_handicap_is_written_make_no_difference() {
    let rest = moves(1..31, false);
    assert!(are_one_game(&format!(";AB[dj][pj]{rest}"), &format!(";;B[dj];W[];B[pj]{rest};W[];B[]")));
    assert!(!are_one_game(&format!(";AB[dj][pj]{rest}"), &format!(";AB[dj][jj]{rest}")));
}

#[test]
fn each_doubt_takes_fifty_shared_moves_to_outweigh() {
    let others = [
        ("PB[Cy Reed]", 50),
        ("DT[2001-05-07]", 50),
        ("RE[W+R]", 50),
        ("PW[Di]RE[W+R]", 100),
        ("PW[Di]DT[2020]RE[W+R]", 150),
    ];
    for (root, needed) in others {
        let verdict = |count| are_one_game(&record(FACTS, count, count), &record(root, count, count));
        assert_eq!([verdict(needed - 1), verdict(needed)], [false, true], "{root}");
    }
    let stops_at = |count| are_one_game(&record(FACTS, 120, 120), &record("", count, count));
    assert_eq!([stops_at(49), stops_at(50)], [false, true]);
    assert!(!are_one_game(&record(FACTS, 50, 50), &record("PB[Cy]PW[Di]DT[2020]RE[W+R]", 75, 75)));
}

#[test]
fn other_spellings_other_scripts_and_vaguer_facts_are_no_doubt() {
    for root in ["PB[Stone, A.]DT[2001]RE[B+2.5]", "PB[石田]PW[盧]", "PB[Black]PW[?]"] {
        assert!(are_one_game(&record(FACTS, 30, 30), &record(root, 30, 30)), "{root}");
    }
}

#[test]
fn records_with_the_same_players_and_date_may_have_slips_or_stop_early() {
    let whole = record(FACTS, 120, 120);
    assert!(are_one_game(&whole, &record(FACTS, 25, 25)));
    assert!(are_one_game(&whole, &record(FACTS, 110, 120)));
    assert!(are_one_game(&whole, &whole.replace("B[db]", "B[jj]")));
    assert!(!are_one_game(&whole, &record(FACTS, 109, 120)));
}

#[test]
fn lines_that_end_differently_are_two_games_unless_their_facts_vouch() {
    for root in ["GN[A study]", "PB[Engine]PW[Engine]DT[2024-01-01]RE[B+R]"] {
        assert!(!are_one_game(&record(root, 120, 120), &record(root, 119, 120)), "{root}");
    }
}

#[test]
fn lines_that_come_to_one_end_by_different_ways_are_two_games() {
    assert!(!are_one_game(&record("", 60, 60), &format!(";{}", moves((30..60).chain(0..30), false))));
}
