//! Which newcomers each `Skip` leaves out.

use okonomi::{Filter, Import, Options, Skip};

use super::scratch::{Scratch, game};

/// Moves on the second and fourth lines of a 19x19 board, as they are or mirrored across the diagonal.
fn line(moves: u8, transposed: bool) -> String {
    let played = |number: u8| {
        let (color, row) = if number.is_multiple_of(2) { ('B', 'b') } else { ('W', 'd') };
        let column = char::from(b'a' + number / 2);
        if transposed { format!(";{color}[{row}{column}]") } else { format!(";{color}[{column}{row}]") }
    };
    (0..moves).map(played).collect()
}

/// Whether `Identical` and `SameMoves` skip the new game, and whether `duplicates` groups the two. The old
/// game is tried both committed and not.
fn verdicts(old: &str, new: &str) -> [bool; 3] {
    let import = |skip: Skip, is_committed: bool| {
        let (scratch, text) = (Scratch::new(Options::new()), format!("({new})"));
        scratch.writer.add(&game(old)).unwrap();
        is_committed.then(|| scratch.commit());
        scratch.writer.import_with(Import::new().reader("new.sgf", text.as_bytes()).skip(skip)).unwrap();
        scratch.commit()
    };
    let [identical, same_moves] = [Skip::Identical, Skip::SameMoves].map(|skip| {
        let games = [false, true].map(|is_committed| import(skip, is_committed).info().games);
        assert_eq!(games[0], games[1]);
        games[0] == 1
    });
    [identical, same_moves, !import(Skip::None, true).duplicates(&Filter::new()).unwrap().is_empty()]
}

#[test]
fn the_layout_of_a_file_makes_no_difference() {
    assert_eq!(verdicts(";PB[Ada]AB[aa][ba];W[cc]", "; AB[aa:ba]\nPB[Ada] (;W[cc])"), [true; 3]);
    assert_eq!(verdicts(";PB[Ada];B[cc]", ";PB[Eve];B[cc]"), [false; 3]);
}

#[test]
fn the_same_moves_count_from_twenty_on_under_any_symmetry() {
    let turned =
        |moves| verdicts(&format!(";PB[Ada]{}", line(moves, false)), &format!(";{}", line(moves, true)));
    assert_eq!([turned(19), turned(20)], [[false; 3], [false, true, true]]);
    assert_eq!(verdicts(&format!(";{}", line(21, false)), &format!(";{}", line(20, false))), [false; 3]);
}

#[test]
fn a_newcomer_with_comments_or_variations_is_kept() {
    let moves = line(20, false);
    for rich in [format!(";{moves}C[Even.]"), format!(";({moves})(;B[ss])")] {
        assert_eq!(verdicts(&format!(";{moves}"), &rich), [false, false, true]);
        assert_eq!(verdicts(&rich, &format!(";{moves}")), [false, true, true]);
    }
}

#[test]
fn setup_must_agree_however_it_is_spread_over_nodes() {
    let old = format!(";AB[rs][ss]{}", line(20, false));
    assert_eq!(verdicts(&old, &format!(";AB[ss];AB[sr]{}", line(20, true))), [false, true, true]);
    assert_eq!(verdicts(&old, &format!(";AB[ss][rs]{}", line(20, true))), [false; 3]);
}
