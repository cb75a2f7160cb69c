//! Where a collection is cut into its games.

use crate::go::mix;
use crate::sgf::{Games, Parts, Reader};

fn parts_of(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut parts = Parts::new(Vec::new(), bytes, None).unwrap();
    std::iter::from_fn(|| parts.next_game()).map(|part| part.unwrap().bytes).collect()
}

#[test]
fn each_game_is_a_part_with_the_text_after_it() {
    let collections: [&[&[u8]]; 8] = [
        &[b"(;PB[Jos\xE9])", b"(;AB[aa])"],
        &[b"(;B[aa])", b"(;B[bb](;W[cc])(;W[dd]))\n", b"(;)"],
        &[b"From: a (b\n(;GM[1]C[:(]) bye :(\n", b"( ; FF [4])"],
        &[b"(;GM[1]C[)(;GM[1\\]])", b"(;GM[1])"],
        &[b"(;GM[1]C[Ann [2d]: hi :)](;B[aa])(;B[bb]))", b"(;GM[1])"],
        &[b"(;GM[1]C[\x94\\](;B[aa])(;B[bb]C[\x83]:)\x94\\]))", b"(;GM[1])"],
        &[b"(;SZ[9];B[aa](;SZ[9]W[bb])(;W[cc]PB[x]))", b"(;SZ[9])"],
        &[b"(;GM[1];B[aa]", b"(;GM[1](;B[aa]PB[x])(;B[bb]PB[y]))", b"(;GM[1]"],
    ];
    for parts in collections {
        assert_eq!(parts_of(&parts.concat()), parts, "{}", parts.concat().escape_ascii());
    }
}

#[rustfmt::skip]
const PIECES: [&str; 16] = [
    "(;GM[1]PB[Ann];B[aa];W[bb]\n;B[cc])\n", "(;SZ[9]C[x];B[aa];W[bb](;B[cc])(;B[dd]C[a [b] c :)]))\r\n", "(;B[aa])",
    "(;PB[café];B[aa])", "(;GM[2];B[aa])", "(;C[(;GM[1\\]) \\\\](;B[aa])(;B[bb]))", "(;FF[4];B[aa]));W[bb])", "\n", "\r", " ",
    "text", ":( sad", ":)", "[note]", "x;B[aa]", "(so to speak)",
];

#[test]
fn reading_in_parts_gives_what_reading_the_whole_does() {
    let mut games = 0;
    for seed in 0..5_000_u64 {
        let piece = |number: u64| PIECES[mix(seed << 8 | number) as usize % PIECES.len()];
        let text: String = (0..seed % 12).map(piece).collect();
        let whole = Parts::new(Vec::new(), text.as_bytes(), None).unwrap().whole().unwrap().unwrap();
        let seen =
            |read: Result<crate::sgf::Record, _>| read.map(|it| (it.game, it.warnings, it.lines, it.extent));
        let expected: Vec<_> = Games::new(whole).map(seen).collect();
        assert_eq!(Reader::new(text.as_bytes()).map(seen).collect::<Vec<_>>(), expected, "{text}");
        games += expected.len();
    }
    assert!(games > 10_000);
}
