//! What is read in silence, what is repaired with a warning, and what is refused.

use okonomi::sgf::{Reader, Record, Warning, WarningKind, parse, to_string};

use super::{only, refusal};

/// Checks that each text reads as its well-formed twin, with or without a warning.
fn check(warns: bool, pairs: &[(&str, &str)]) {
    for (written, meant) in pairs {
        let found = only(written);
        let meant = only(meant);
        assert_eq!(found.game, meant.game, "{written}");
        assert_eq!(
            (!found.warnings.is_empty(), meant.warnings),
            (warns, vec![]),
            "{written}: {:?}",
            found.warnings
        );
    }
}

#[test]
fn other_layouts_need_no_warning() {
    let pairs = [
        ("( ; SZ [ 9 ]\r\n; B\t[e\r\ne] ;\nW[ ] )", "(;SZ[9];B[ee];W[])"),
        ("(;A\r\nB[aa]AB[cc:bb]AE[])", "(;AB[aa][bb][bc][cb][cc])"),
        ("(;B[e\\\ne])", "(;B[ee])"),
        ("(;C[a]PB[x]C[b])", "(;PB[x]C[a][b])"),
        ("((;B[aa]((;W[bb]))))", "(;B[aa];W[bb])"),
        ("(;SZ[21:9];B[tt])", "(;SZ[21:9];B[])"),
        ("for(;;) f(A[i]); (;-)\n(;B[aa]C[hi])\nbye :-]", "(;B[aa]C[hi])"),
        ("(;C[open [ only]) bye", "(;C[open [ only])"),
        ("(;)", "(;FF[4])"),
        ("(;GM[+1]FF[+4]SZ[+9])", "(;SZ[9])"),
        ("mail (; B [aa])", "(;B[aa])"),
        ("(;B[aa](;GM[1]SZ[19]W[bb])(;W[cc]))", "(;B[aa](;W[bb])(;W[cc]))"),
    ];
    check(false, &pairs);
}

#[test]
fn broken_structure_is_repaired_with_a_warning() {
    let pairs = [
        (";GM[1];B[aa])", "(;;B[aa])"),
        ("(;;B[aa]C[x]W[bb]C[y])", "(;;B[aa]C[x];W[bb]C[y])"),
        ("(;;B[aa]B[aa];W[bb][bb])", "(;;B[aa];W[bb])"),
        ("(;;B[aa](W[bb])(W[cc]))", "(;;B[aa](;W[bb])(;W[cc]))"),
        ("(;;B[aa]));W[bb])", "(;;B[aa];W[bb])"),
        ("(;;B[aa](;W[bb]);W[cc])", "(;;B[aa](;W[bb])(;W[cc]))"),
        ("(;;B[aa]) oops ;W[bb])", "(;;B[aa])"),
        ("(;PB[x]\\r\\nPW[y],\u{a0};B[aa]];W[bb]<br>\0)", "(;PB[x]PW[y];B[aa];W[bb])"),
        ("(;pb[x];b[aa])", "(;PB[x];B[aa])"),
        ("(;X_1[x][y];B[aa])", "(;;B[aa])"),
        ("(;;SZ[9];B[aa])", "(;SZ[9];;B[aa])"),
        ("(;SZ[])", "(;)"),
        ("(;;B[ot];W[aa];B[ot];W[cundefined];B[ot])", "(;;B[];W[aa];B[];W[];B[])"),
        ("(;(;B[aa])(;B[ut];W[uu];B[uv];AB[zy][bb]))", "(;(;B[aa])(;B[];W[];B[];AB[bb]))"),
        ("(;AB[aa][bb]AW[aa]AB[tt][CC])", "(;AB[bb][cc]AW[aa])"),
        ("(;SZ[9];B[PASS];W[jj];B[EE];W[A9];B[resign])", "(;SZ[9];B[];W[];B[ee];W[aa];)"),
    ];
    check(true, &pairs);
}

#[test]
fn an_unescaped_bracket_stays_in_its_text() {
    let texts = [
        "Ann [2d]: hi\nBob [3k]: hello",
        "Ann [2d] Bob [3d] agree",
        "(see [a]) and [b] (or not)",
        "a :] smile",
        "[x]; so",
    ];
    for text in texts {
        let record = only(format!("(;C[{text}];B[aa])"));
        assert_eq!((record.game.root().comment().unwrap().as_str(), record.game.node_count()), (text, 2));
        assert_eq!(record.warnings.len(), 1, "{text}");
    }
}

#[test]
fn a_cut_off_file_keeps_whole_values_and_part_of_a_comment() {
    let pairs = [
        ("(;PB[x]RE[B+1", "(;PB[x])"),
        ("(;;B[aa];W[b", "(;;B[aa])"),
        ("(;;B[aa](;W[bb])(;", "(;;B[aa];W[bb])"),
        ("(;;B[aa]C[so far\\", "(;;B[aa]C[so far])"),
    ];
    check(true, &pairs);
}

#[test]
fn a_bad_or_cut_off_game_does_not_take_the_next_with_it() {
    let text = "(;SZ[9];B[aa]\n(;GM[2](;B[a1]C[)])(;B[a2]))\n(;SZ[9]\n;B[pd];W[dp];B[pp])\n(;PB[x];B[bb]\n(;SZ[13];B[cc])";
    let read = Reader::new(text.as_bytes()).map(|read| {
        read.map(|record| (record.index, record.game.node_count(), record.warnings.len()))
            .map_err(|error| error.line())
    });
    assert_eq!(read.collect::<Vec<_>>(), [Ok((0, 2, 1)), Err(2), Err(4), Ok((3, 2, 1)), Ok((4, 2, 0))]);
    assert_eq!(parse(text).unwrap_err().line(), 2);
}

#[test]
fn what_cannot_be_trusted_is_refused_with_its_cause() {
    for (text, cause) in [
        (" \n", "the file is empty"),
        ("<html><script>for(;;){go(A[i]);}</script>", "the file is HTML or XML, not SGF"),
        ("PK\x03\x04\0\0", "the file holds binary data, not SGF; if it is UTF-16, --encoding can say so"),
        ("(;SZ[26])", "SZ[26] is not a board size from 1x1 to 25x25"),
        ("(;SZ[9]SZ[13])", "SZ[9] and SZ[13] disagree"),
        ("(;;B[aa];SZ[9])", "the board changes from 19x19 to 9x9"),
        ("(;SZ[9];B[pd];W[dp];B[pp])", "the move B[pp] is not on the 9x9 board, nor are others before it"),
        ("(;B[a(;GM[1];B[cc])", "the move B[a(;GM[1] has lost its closing bracket"),
        ("(;AB[aa:uu])", "the setup point [aa:uu] is not on the 19x19 board"),
        ("(;GM[\x1b[2J])", "GM[\\u{1b}[2J] is another game, not Go"),
    ] {
        assert_eq!(refusal(text), cause);
    }
}

#[test]
fn nodes_and_warnings_know_their_lines() {
    for line_break in ["\n", "\r\n", "\r"] {
        let text =
            "mail\n(;C[a\nb];B[aa];W[bb]\n;B[cc]\n\n;W[dd]?;B[]\n(;W[ee]\n;B[ff]))".replace('\n', line_break);
        let record = only(text);
        let lines: Vec<usize> = record.game.nodes().map(|node| record.line(node.index())).collect();
        assert_eq!((lines, record.warnings[0].line()), (vec![2, 3, 3, 4, 6, 6, 7, 8], 6));
    }
}

#[test]
fn the_writer_gives_plain_ff4() {
    let game = only("(;SZ[9:5]AB[aa:ba]C[a\\]\\\\];B[cc]LB[aa:1:0](;W[tt])(;W[dd];B[ee]))").game;
    let text =
        "(;GM[1]FF[4]CA[UTF-8]SZ[9:5]AB[aa][ba]C[a\\]\\\\]\n;B[cc]LB[aa:1\\:0]\n(;W[])\n(;W[dd];B[ee]))\n";
    assert_eq!(to_string(&game), text);
}

#[test]
fn escaped_colons_are_written_as_they_were_read_where_they_matter() {
    let properties = r"AP[a\:b:1]C[a:b]KT[a\:b:c\:d\\:e\\]XX[a:b:c]";
    let game = only(format!("(;{})", properties.replace("C[a:", r"C[a\:"))).game;
    assert_eq!(to_string(&game), format!("(;GM[1]FF[4]CA[UTF-8]SZ[19]{properties})\n"));
}

#[test]
fn an_escaped_bracket_closes_the_one_before_it() {
    let record = only(r"(;Comment [Ren [4k\]: hi];White [jj]Comment [a [b\] [c\]] Name [x];Black [dj])");
    assert_eq!((record.game.node_count(), record.warnings), (3, vec![]));
    assert_eq!(record.game.root().values("C"), ["Ren [4k]: hi"]);
}

#[test]
fn a_download_from_fox_has_its_line_breaks_and_one_setup() {
    let record = only(include_str!("../data/server-cases/sgf-fox-download.sgf"));
    let meant =
        "(;KM[0]HA[0]RU[Chinese]RE[W+3.5]AP[foxwq]AB[dd][pp];W[pd]C[One\ntwo C:\\\\new \\]](;B[dp])(;B[qf]))";
    assert_eq!(record.game, only(meant).game);
    assert_eq!(record.warnings.iter().map(Warning::kind).collect::<Vec<_>>(), [WarningKind::Handicap]);
    assert_eq!(record.game.info().handicap, Some(2));
    for (text, nodes, comment) in [
        (r"(;GM[1]\r\nC[a\nb];AB[dd];AB[pp])", 3, "a\nb"),
        (r"(;C[a\nb\]\r\n])", 1, "anb]rn"),
        (r"(;AP[YuanYu]C[a\nb];AB[dd];W[aa];AB[pp])", 3, "a\nb"),
        ("(;AP[foxwq]C[a]; AB[dd]; AB[pp])", 3, "a"),
    ] {
        let game = only(text).game;
        assert_eq!(
            (game.node_count(), game.root().values("C")),
            (nodes, &[comment.to_owned()][..]),
            "{text}"
        );
        assert_eq!(only(to_string(&game)).game, game);
    }
}

#[test]
fn handicap_stones_that_were_written_as_moves_are_counted() {
    for (text, handicap, warnings) in [
        ("(;HA[0];B[dd];B[pp];B[dp];W[pd];B[nc])", Some(3), 1),
        ("(;HA[0];B[dd];B[qp];W[pd])", Some(0), 0),
        ("(;AP[foxwq];B[dd];B[qp];W[pd])", Some(2), 1),
        ("(;HA[0];B[dd];W[pd];B[pp];B[dp])", Some(0), 0),
        ("(;HA[0]AW[aa];B[dd];B[pp])", Some(0), 0),
        ("(;HA[+0];B[dd];B[pp])", Some(0), 0),
        ("(;HA[+4];B[dd];B[pp])", Some(4), 0),
        ("(;;B[dd];B[pp])", None, 0),
    ] {
        let record = only(text);
        assert_eq!((record.game.info().handicap, record.warnings.len()), (handicap, warnings), "{text}");
    }
}

#[test]
fn the_player_to_move_is_the_one_that_the_record_names_or_implies() {
    for (text, turns) in [
        ("(;AB[cc]PL[W];C[a note])", "WW"),
        ("(;HA[2]AB[cg][gc];C[a note];W[ee])", "WWB"),
        ("(;HA[2]AB[cg][gc])", "W"),
        ("(;;B[aa];C[a note];B[bb]PL[1];AW[cc])", "BWBBB"),
        ("(;;B[aa];C[a note])", "BWW"),
    ] {
        assert_eq!(
            only(text).game.nodes().map(|node| node.to_play().to_string()).collect::<String>(),
            turns,
            "{text}"
        );
    }
}

#[test]
fn a_reader_can_be_used_on_another_thread() {
    let reader = Reader::new(b"(;B[aa])(;B[bb])");
    let records: Vec<Record> =
        std::thread::scope(|scope| scope.spawn(|| reader.flatten().collect()).join().unwrap());
    assert_eq!(records.len(), 2);
}
