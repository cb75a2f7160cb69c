//! The patterns that the benchmarks search for.

use okonomi::Color;

/// A name, Kombilo's time in milliseconds on the games of docs/performance.md, the anchor, whether colours are
/// swapped, the next player, the move limit, and the rows.
pub type Case = (&'static str, f64, [u8; 4], bool, Option<Color>, Option<u32>, &'static str);

#[rustfmt::skip]
pub const CASES: [Case; 14] = [
    ("hoshi 7x7", 55.9, [0, 0, 0, 0], false, None, None,
        "....... ....... ....... ...X... ....... ....... ......."),
    ("sansan 2 7x7", 27.6, [0, 0, 0, 0], false, None, None,
        "....... ....... ..O.... ...X... ....... ....... ......."),
    ("sansan 6 9x9", 1.95, [0, 0, 0, 0], false, None, None,
        "......... ......... ..OX..... ..OX..... ...X..... .O....... ......... ......... ........."),
    ("taisha 10x10", 1.17, [0, 0, 0, 0], false, None, None,
        ".......... .......... ...XX..... ..OXO..... ..XOO..... ...X...... .......... .......... .......... .........."),
    ("approach wild 9x9", 53.2, [0, 0, 0, 0], false, None, None,
        ".......** .......** .....O.xx ...X...xx .......** .......** .......** **oo***** **oo*****"),
    ("sansan 2 7x7 swap", 46.2, [0, 0, 0, 0], true, None, None,
        "....... ....... ..O.... ...X... ....... ....... ......."),
    ("hoshi 7x7 nextW", 53.0, [0, 0, 0, 0], false, Some(Color::White), None,
        "....... ....... ....... ...X... ....... ....... ......."),
    ("sansan 2 7x7 limit20", 25.8, [0, 0, 0, 0], false, None, Some(20),
        "....... ....... ..O.... ...X... ....... ....... ......."),
    ("low chinese 19x6", 24.1, [0, 0, 0, 0], false, None, None,
        "................... ................... ..........X........ ...X............X.. ................... ..................."),
    ("two space ext 6x5", 162.0, [1, 12, 0, 0], false, None, None,
        "...... ...... .X..X. ...... ......"),
    ("ponnuki 3x3", 234.0, [1, 15, 1, 15], false, None, None,
        ".X. X.X .X."),
    ("ponnuki wild 3x3 anywhere", 493.0, [0, 16, 0, 16], false, None, None,
        "*X* X.X *X*"),
    ("table 3x3", 1422.0, [1, 15, 1, 15], false, None, None,
        "XX. ... X.X"),
    ("empty triangle 2x2 anywhere", 2531.0, [0, 17, 0, 17], false, None, None,
        "XX X."),
];
