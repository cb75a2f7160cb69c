//! Inputs large enough that quadratic time or recursion would never finish, and streams of many blocks.

use std::io::{self, Read};

use okonomi::Game;
use okonomi::formats::Records;
use okonomi::sgf::{MAX_BYTES, Reader, parse, to_string};

use super::{only, refusal};

#[test]
fn a_game_can_have_the_most_nodes_and_no_more() {
    let moves = ";B[aa]".repeat(Game::MAX_NODES - 1);
    assert_eq!(only(format!("(;{moves})")).game.node_count(), Game::MAX_NODES);
    let text = format!("(;{moves};W[bb])(;B[aa])");
    assert_eq!(refusal(&text), "the game has more than 1000000 nodes");
    assert_eq!(Reader::new(text.as_bytes()).nth(1).unwrap().unwrap().index, 1);
}

#[test]
fn deep_variations_are_read_and_written() {
    let game = only(format!("(;{}{})", "(;B[aa]".repeat(100_000), ")(;W[bb])".repeat(100_000))).game;
    assert_eq!(game.node_count(), 200_001);
    assert!(parse(to_string(&game)).unwrap() == [game]);
    assert_eq!(
        refusal(format!("(;B[aa]{}", "(".repeat(1_000_000))),
        "brackets are nested more than 1000000 deep"
    );
}

#[test]
fn a_node_can_have_very_many_properties() {
    let name = |number: u32| [1, 26, 676, 17_576].map(|unit| char::from(b'Z' - (number / unit % 26) as u8));
    let properties: String =
        (0..200_000).map(|number| format!("{}[]", String::from_iter(name(number)))).collect();
    assert_eq!(only(format!("(;{properties})")).game.root().properties().len(), 200_000);
    assert_eq!(
        refusal(format!("(;FF{})", "[]".repeat(4_000_001))),
        "the game has more than 4000000 property values"
    );
}

#[test]
fn compressed_point_lists_cannot_outgrow_their_game() {
    assert_eq!(only(format!("(;AB{})", "[aa:ss]".repeat(100_000))).game.root().setup().count(), 361);
    let text = format!("(;SZ[25]{})(;AB[aa])", ";AB[aa:yy]".repeat(10_000));
    assert_eq!(refusal(&text), "the point lists set too many stones for a game of this size");
    assert!(Reader::new(text.as_bytes()).nth(1).unwrap().is_ok());
}

#[test]
fn warnings_are_capped() {
    let warnings = only(format!("(;{})", ";B[aa]?".repeat(1000))).warnings;
    assert_eq!((warnings.len(), warnings[20].to_string().as_str()), (21, "980 more repairs are not listed"));
}

#[test]
fn long_runs_of_any_piece_are_read_to_the_end() {
    for piece in
        ["(", ")", "(;)", "( )", "]", "[", "\\", "(AB[", "(;GM[1]", "] a", ");C[]", "a ", "(; ", "\u{1b}"]
    {
        for start in ["", "(;", "(;C[é"] {
            let text = format!("{start}{}]", piece.repeat(50_000));
            assert!(Reader::new(text.as_bytes()).count() > 0);
        }
    }
}

#[test]
fn a_stream_with_no_game_in_sight_is_given_up() {
    let read: Vec<_> = Records::new("", io::repeat(0), None).unwrap().collect();
    let [Err(error)] = &read[..] else { panic!("{read:?}") };
    assert_eq!(error.to_string(), "the game is over the limit of 256 MiB; the rest of the file is not read");
}

#[test]
fn a_game_over_the_limit_is_refused_alone() {
    let comment = io::repeat(b'x').take(MAX_BYTES as u64 + (1 << 20));
    let stream = b"(;GM[1])\n(;GM[1]C[".chain(comment).chain(&b"])\n(;GM[1];B[aa])"[..]);
    let read = Records::new("", stream, None).unwrap();
    let read: Vec<_> =
        read.map(|read| read.map(|it| it.index).map_err(|it| (it.line(), it.to_string()))).collect();
    assert_eq!(read, [Ok(0), Err((2, "the game is over the limit of 256 MiB".into())), Ok(2)]);
}

#[test]
fn games_that_straddle_blocks_keep_their_numbers_and_lines() {
    let game = |number: usize| format!("(;GM[1]C[碁 {}\\]]\r\n;B[aa]?)\r\n", "x".repeat(number % 97));
    let text: String = (0..5000).map(game).collect();
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let mut count = 0;
        for record in Reader::new(bytes).map(Result::unwrap) {
            assert_eq!((record.index, record.warnings[0].line()), (count, 2 * count + 2));
            assert_eq!(record.game.root().comment().unwrap().len(), "碁 ]".len() + count % 97);
            count += 1;
        }
        assert_eq!(count, 5000);
    }
}

#[test]
fn a_stream_that_fails_keeps_its_whole_games_and_says_where() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the line is down"))
        }
    }
    let text = "(;GM[1];B[aa];W[bb])\n".repeat(10_000);
    let mut read: Vec<_> = Records::new("", text.as_bytes().chain(Failing), None).unwrap().collect();
    let error = read.pop().unwrap().unwrap_err();
    assert_eq!(
        (error.line(), error.to_string().as_str()),
        (read.len() + 1, "cannot read from here on: the line is down")
    );
    assert!(read.len() > 5000 && read.iter().all(|record| record.as_ref().unwrap().game.node_count() == 3));
}
