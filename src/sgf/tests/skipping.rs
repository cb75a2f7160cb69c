//! Reading each game from a place that was reached by skipping gives what reading straight through does.

use super::super::{Cursor, Reader, Source};
use crate::go::mix;

#[rustfmt::skip]
const PIECES: [&[u8]; 30] = [
    b"(;GM[1]PB[Ann];B[aa];W[bb]\n;B[cc])\n", b"(;SZ[9]C[x];B[aa];W[bb](;B[cc])(;B[dd]C[a [b] c]))\r\n",
    b"(;CA[Shift_JIS]C[\x8d\x95];B[aa])", b"(;PB[caf\xe9];B[aa])", b"(;SZ[25]AB[aa:yy])", b"(;GM[2];B[aa])",
    b"(", b"(", b")", b")", b"(;", b"(;", b";", b";B[aa]", b";W[zz]", b";B[aa];W[bb]", b"C[x]", b"C[", b"]", b"[x]", b" [a]b]",
    b"\\", b"\n", b"\r", b" ", b"text", b"(;FF[4]", b"AddBlack[aa:cc]", b"SZ[30]", b"B[aa][bb]",
];

#[test]
fn skipping_leaves_a_cursor_where_reading_does() {
    let mut games = 0;
    for seed in 0..20_000_u64 {
        let piece = |number: u64| PIECES[mix(seed << 8 | number) as usize % PIECES.len()];
        let bytes = (0..seed % 16).map(piece).collect::<Vec<_>>().concat();
        let source = Source::new(&bytes);
        let mut cursor = Cursor::new(&source);
        for expected in Reader::new(&bytes) {
            let read = cursor.clone().read(&source).unwrap();
            assert_eq!(format!("{read:?}"), format!("{expected:?}"), "{}", bytes.escape_ascii());
            assert!(cursor.skip(&source).is_some());
            games += usize::from(read.is_ok());
        }
        assert_eq!(cursor.skip(&source), None, "{}", bytes.escape_ascii());
    }
    assert!(games > 10_000);
}
