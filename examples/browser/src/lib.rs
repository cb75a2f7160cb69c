//! The 24 Game as a WebAssembly module that carries its deck. `game.js` is the other side of these functions.
//!
//! Numbers cross as arguments and results. Text and saved games cross in one buffer.

use std::cell::RefCell;

use okonomi::cards::{Deck, Error, Level, Play};

static DECK: &[u8] = include_bytes!("../../24.deck");

thread_local! {
    static PLAY: RefCell<Option<Play>> = const { RefCell::new(None) };
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// What a call gives when it has failed. The buffer then says why.
const FAILED: i32 = -1;

fn text() -> String {
    BUFFER.with_borrow(|bytes| String::from_utf8_lossy(bytes).into_owned())
}

fn fail(cause: impl ToString) -> i32 {
    BUFFER.set(cause.to_string().into_bytes());
    FAILED
}

fn begin(play: Result<Play, Error>) -> i32 {
    play.map_or_else(fail, |play| {
        PLAY.set(Some(play));
        0
    })
}

fn with_play(act: impl FnOnce(&mut Play) -> i32) -> i32 {
    PLAY.with_borrow_mut(|play| play.as_mut().map_or_else(|| fail("no game has started"), act))
}

// SAFETY, for each `no_mangle` below: the module links no other code, so no other symbol has these names.

/// Gives the buffer this length, and says where it lies.
#[unsafe(no_mangle)]
pub extern "C" fn buffer_resize(len: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|bytes| {
        bytes.resize(len, 0);
        bytes.as_mut_ptr()
    })
}

/// The buffer's length.
#[unsafe(no_mangle)]
pub extern "C" fn buffer_len() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Starts a game at the level that the buffer names.
#[unsafe(no_mangle)]
pub extern "C" fn game_start(seed: u64) -> i32 {
    let start = || Play::new(&Deck::from_bytes(DECK)?.at_level(text().parse::<Level>()?)?, seed);
    begin(start())
}

/// Goes on with the saved game in the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn game_restore() -> i32 {
    begin(BUFFER.with_borrow(|bytes| Play::restore(bytes)))
}

/// Puts the saved game in the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn game_save() -> i32 {
    with_play(|play| {
        BUFFER.set(play.save());
        0
    })
}

/// The code of the hand on the table.
#[unsafe(no_mangle)]
pub extern "C" fn game_hand() -> i32 {
    with_play(|play| play.hand().code().into())
}

/// The points for the answer in the buffer. A wrong one fails.
#[unsafe(no_mangle)]
pub extern "C" fn game_answer() -> i32 {
    with_play(|play| play.answer(&text()).map_or_else(fail, |points| points as i32))
}
