//! Boards and patterns as text: our own diagrams, and those of Sensei's Library.

use okonomi::{Board, Pattern, Size};

/// A diagram for Sensei's Library, from its lines with `/` between them.
fn senseis(lines: &str) -> String {
    lines.split('/').map(|line| format!("$${line}\n")).collect()
}

fn pattern(lines: &str) -> Pattern {
    lines.replace('/', "\n").parse().unwrap()
}

fn check(pairs: &[(&str, &str)]) {
    for (written, plain) in pairs {
        assert_eq!(senseis(written).parse(), Ok(pattern(plain)), "{written}");
    }
}

#[test]
fn a_title_is_never_a_row_and_a_first_row_is_no_title() {
    for title in [
        " Ko",
        " Dia. 3",
        " Dia.1",
        " 3-3",
        " W1",
        " 5 @ 1",
        " OK",
        "B",
        "Wc Two ways",
        "Bm31 X O",
        " 定石",
        "",
        " A [joseki|Page] line",
        "Ko",
    ] {
        check(&[(&format!("{title}/ X O/ O X"), "XO/OX")]);
    }
    check(&[
        (" X O/ O X", "XO/OX"),
        (" XO/ Ox", "XO/Ox"),
        (" | X O/ | O X", "|XO/|OX"),
        (" X O/ ---", "XO/--"),
        (" X O/ +----/ | X O", "+--/|XO"),
        (" 1/ ---/ X O", "--/XO"),
    ]);
}

#[test]
fn marks_letters_links_and_arrows_leave_the_stones() {
    check(&[
        ("B/ B # Y Z/ W @ Q P/ C S T M/ a z , ?/ [a|Some page]/ {AR a z}", "XXXX/OOOO/..../...*"),
        ("B/ a b c/ X O X/ a b c", ".../XOX/..."),
        ("B/ ---/ a b/ ---", "--/../--"),
        ("B/ _ X x _/ _ o * _", "Xx/o*"),
    ]);
}

#[test]
fn numbered_moves_are_played_in_turn() {
    check(&[
        ("B/ 1 2 3/ 0 9 .", "XOX/OX."),
        ("cW/ 1 2", "OX"),
        ("W/ 1 2 ./ . . 4", "OX./..X"),
        ("B/ 3 ./ 2 ./ 1 .", "X./O./X."),
        ("B/ 1 . 2 3", "X.OX"),
        ("B/ 12./ .34", "XO./.XO"),
        ("Wm52/ 1 2", "OX"),
        ("Wm52/ 52 53 .", "OX."),
    ]);
}

#[test]
fn numbered_moves_capture_only_where_no_liberty_can_be() {
    check(&[
        ("B/ +----/ | O 1/ | X .", "+--/|.X/|X."),
        ("B/ O 1/ X .", "OX/X."),
        ("B/ +------/ | O O 1/ | X * .", "+---/|OOX/|X*."),
        ("B/ +------/ | 2 1 ./ | 3 . .", "+---/|.X./|X.."),
    ]);
    let board: Board = senseis("B/ O 1 O/ X O ./ . . .").parse().unwrap();
    assert_eq!(board.to_string(), "K X O\nX O .\n. . .\n");
}

#[test]
fn coordinates_are_told_from_letters_and_moves() {
    let expected: Board = "X..\n.O.\n...".parse().unwrap();
    for text in [
        "  A B C\n3 X . . 3\n2 . O . 2\n1 . . . 1\n  A B C",
        "  a b c\n3 X . .\n2 . O .\n1 . . .\n  a b c",
        "$$\n$$ 19 X . .\n$$ 18 . O .\n$$ 17 . . .",
        "3X..\n2.O.\n1...",
        "$$B\n$$   A B C\n$$ 3 1 . .\n$$ 2 . 2 .\n$$ 1 . . .",
        "$$\n$$   a b c\n$$  +-----+\n$$ 3|X . .|3\n$$ 2|. O .|2\n$$ 1|. . .|1\n$$  +-----+",
    ] {
        assert_eq!(text.parse(), Ok(expected), "{text}");
    }
}

#[test]
fn the_header_gives_the_board_of_a_pattern_and_survives_printing() {
    let corner: Pattern = senseis("Wc13m5 A corner/ +---/ | X").parse().unwrap();
    assert_eq!(corner.board_size(), Size::square(13));
    assert_eq!(corner.to_string().parse(), Ok(corner));
    assert_eq!(pattern("+--/|X").board_size(), None);
    assert_eq!(pattern("--/|X.|/--").board_size(), Size::new(2, 1));
}

#[test]
fn what_could_be_misread_is_refused() {
    for (text, cause) in [
        ("X O X\na b c\n. . .", "line 2 of the diagram has the unknown symbol 'a' (known: X O . K); moves,"),
        ("1 X\n2 O", "unknown symbol '1'"),
        ("1 X O", "unknown symbol '1'"),
        ("5 X\n9 O", "unknown symbol '5'"),
        ("X 0\n. .", "unknown symbol '0'"),
        ("$$ X ? O\n$$ . . .", "unknown symbol '?'"),
        ("$$ X O\n$$ . . .", "has 3 points, but the first row has 2"),
        ("$$B\n$$ 1 1", "line 2 of the diagram has the move 1 a second time"),
        ("$$B\n$$ 1 O\n$$ O .", "move 1 of the diagram is suicide"),
        ("$$c9\n$$ X O", "part of a 9x9 board"),
        ("$$c99\n$$ X O", "line 1 of the diagram has a wrong size"),
    ] {
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
