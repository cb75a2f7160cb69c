//! Any text as a board, a pattern and each of the small things that people type. What reads must print and
//! read back as the same.

#![no_main]

use std::fmt::{Debug, Display};
use std::str::FromStr;

use okonomi::go::{Date, Point, Points, Rank, plain_name};
use okonomi::{Board, Move, Pattern, Position, Size};

fn round_trip<T: FromStr<Err: Debug> + Display + Debug + PartialEq>(text: &str) -> Option<T> {
    let read: T = text.parse().ok()?;
    assert_eq!(read.to_string().parse::<T>().unwrap(), read, "{text:?}");
    Some(read)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = &*String::from_utf8_lossy(input);
    if let Some(board) = round_trip::<Board>(text) {
        assert_eq!(Board::unpack(board.size(), board.packed()).unwrap(), board);
        for &symmetry in board.size().symmetries() {
            assert_eq!(board.turned(symmetry).key(), board.key());
        }
    }
    round_trip::<Position>(text);
    round_trip::<Pattern>(text);
    for (_, player) in okonomi::players::read_aliases(text).unwrap_or_default() {
        assert!(!player.aliases.is_empty() && !plain_name(&player.name).is_empty());
    }
    round_trip::<Size>(text);
    round_trip::<Move>(text);
    round_trip::<Date>(text);
    round_trip::<Rank>(text);
    round_trip::<Points>(text);
    if let Ok(point) = Point::parse(text, Size::STANDARD) {
        assert_eq!(Point::parse(&point.name(Size::STANDARD), Size::STANDARD).unwrap(), point);
    }
});
