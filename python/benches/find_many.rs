//! What `speed.py` compares `find` with: `find_many STORE BOARDS`, where the file has dense 19x19 boards.
//!
//! For each line on standard input it looks for all the boards, and prints the seconds and how many were found.

use std::error::Error;
use std::time::Instant;
use std::{env, fs, io};

use okonomi::{Board, Size, Store};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, store, boards] =
        <[String; 3]>::try_from(Vec::from_iter(env::args())).or(Err("give two paths"))?;
    let store = Store::open(store)?;
    store.warm()?;
    let cells = fs::read(boards)?;
    let boards = cells.chunks(Size::STANDARD.area()).map(|cells| Board::from_dense(Size::STANDARD, cells));
    let boards = boards.collect::<Result<Vec<_>, _>>()?;
    for _ in io::stdin().lines() {
        let start = Instant::now();
        let mut found = 0;
        for boards in boards.chunks(256) {
            found += store.find_many(boards)?.iter().flatten().count();
        }
        println!("{} {found}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
