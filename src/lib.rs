//! An embedded, append-only, memory-mapped store for game positions.
//!
//! It keeps every position of every Go game as a packed record, finds any of them in O(log n) under any
//! symmetry, and reads any by number in O(1). It answers "what was played here, by whom, and what was said about
//! it?". The same engine keeps decks for the 24 Game: see [`cards`].
//!
//! # Store a game and find a position
//!
//! A store is a folder. One [`Writer`] changes it, and any number of [`Store`]s, in any process, read its commits.
//!
//! ```
//! use okonomi::{Color, Game, Move, NodeIndex, Options, Position, Query, Size, Store, Writer};
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//!
//! let mut game = Game::new(Size::STANDARD);
//! game.add_property(NodeIndex::ROOT, "RE", "B+R")?;
//! let first = game.add_move(NodeIndex::ROOT, "B[pd]".parse()?)?;
//! game.add_property(first, "C", "The star point.")?;
//! game.add_move(first, "W[dp]".parse()?)?;
//!
//! let writer = Writer::open(folder, Options::new())?;
//! writer.add(&game)?;
//! writer.commit()?;
//!
//! // The game opened at Q16. Any other corner is the same position.
//! let mut position = Position::new(Size::STANDARD);
//! position.play(Move::parse(Color::Black, "D4", Size::STANDARD)?)?;
//!
//! let store = Store::open(folder)?;
//! let found = store.find(&position.board)?.expect("the position is stored");
//! assert_eq!(store.board(found.node)?.turned(found.symmetry), position.board);
//!
//! let matches = store.lookup(&position.board, &Query::new())?;
//! let next = matches.summary()?.moves[0];
//! assert_eq!((next.played.name(Size::STANDARD), next.black_wins), ("Q16".into(), 1));
//! assert_eq!(matches.comments().next().unwrap()?.body.text(), Some("The star point."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Import files, search for a shape, draw samples
//!
//! ```
//! # #[cfg(feature = "sgf")] {
//! use okonomi::{Filter, Options, Pattern, PatternQuery, Sample, Store, Winner, Writer};
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//!
//! let writer = Writer::open(folder, Options::new())?;
//! let report = writer.import("examples/games")?;
//! report.problems.iter().for_each(|problem| eprintln!("{problem}"));
//! writer.commit()?;
//! let store = Store::open(folder)?;
//!
//! let empty_triangle: Pattern = "XX\nX.".parse()?;
//! let query = PatternQuery::new().swap_colors(true).max_move(100);
//! let summary = store.search(&empty_triangle, &query)?.summary()?;
//! println!("{} hits in {} games", summary.hits, summary.games);
//!
//! let mut batch = vec![Sample::default(); 256];
//! store.sampler(&Filter::new().winner(Winner::White), 7)?.fill(&mut batch)?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Study a collection
//!
//! [`Store::players`] lists players, and [`Writer::alias`] joins their names. [`Query::sort`] and [`Query::by_year`] give
//! the newest games and the trends. [`Store::tree`] makes a tree of openings, and [`Store::review`] finds where a game
//! left known play.
//!
//! # Remember what an engine has explored
//!
//! ```
//! use okonomi::{Options, Position, Writer};
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//!
//! let memory = Writer::open(folder, Options::new())?;
//! memory.put(&Position::default(), &0.47_f32.to_le_bytes())?;
//! assert_eq!(*memory.get(&Position::default())?.unwrap().bytes, 0.47_f32.to_le_bytes());
//! memory.commit()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Context`] keeps the values of different networks or rules apart, and [`Writer::retain`] prunes them.
//! An [`Evaluation`](analysis::Evaluation) is a value in a form that lookups, reviews and batches understand.
//! [`Position::legal_moves`] and [`Store::lookup_position`] make an opening book. For self-play, [`Game::set_policy`] stores a
//! policy with each move, and an [`Epoch`] gives every position once, in a [`Batch`] with the planes that a network takes.
//!
//! # The examples on other pages
//!
//! Where an example opens a `folder` that it has not filled, the store there has these two games:
//!
//! | game | its nodes | Black | White | date | result | moves |
//! | --- | --- | --- | --- | --- | --- | --- |
//! | 0 | 0 to 2 | Ada | Bo | 2020 | B+R | Q16, with the comment "The star point.", and D4 |
//! | 1 | 3 to 5 | Cy | Ada | 2021 | W+R | Q16 and D16 |
//!
//! # What to know
//!
//! - **Crashes.** A commit is atomic and durable. A store needs no repair after a crash.
//! - **Damage.** Every read is checked against a checksum, so damage gives an error and never a wrong answer.
//!   [`Store::verify`] checks everything, and [`salvage`] copies what is intact.
//! - **Errors.** An error's text is for people, and its [kind](Error::kind) is for a program to match on.
//! - **Backups.** [`Store::backup`] copies a store that is in use. Copying its files one by one is not safe.
//! - **Mapped files.** Nothing but a [`Writer`] may change a store's files while it is open.
//! - **Copies.** An import keeps every record of a game, and [links](Writer::dedupe) them so that the game counts once.
//! - **Corrections.** [`Writer::edit`] and [`Writer::edit_comment`] append, and keep ids.
//!   [`Writer::compact`] takes the old text off the disk.
//! - **Memory.** A writer keeps to a [budget](Options::memory_budget). A reader holds a byte or two for each 4 KiB of the
//!   store, and four for each game while removals or edits await a compaction, and about 150 for each linked
//!   record. It leaves the rest to the operating system's cache.
//! - **Size.** By default each node has its own board, 91 bytes on 19x19. [`Options::small`] takes a tenth of that
//!   space, and gives the same answers.
//! - **Cold stores.** A lookup reads only the pages that it needs. [`Store::warm`] loads a store for bulk work.
//! - **Stability.** Ids, keys, packed boards and the draws for a seed never change, and a later release opens what
//!   an earlier one stored.
//!
//! # Where things are
//!
//! The names that most programs need are at the root. Every other is in the module of its subject.
//!
//! # Features
//!
//! | feature | adds |
//! | --- | --- |
//! | none | boards, games, the store, pattern search, sampling and cards, on memmap2, crc32fast and byteorder |
//! | `unicode` | names that match whatever their accents and encoding; without it only case is ignored |
//! | `sgf` | the `sgf` and `formats` modules, `Writer::import` and `Store::export_sgf`, with `unicode` |
//! | `archives` | import from zip and tar, and through gzip, xz, bzip2 and Zstandard |
//! | `serde` | the `api` module, with paging and the JSON of each query |
//! | `engines` | driving KataGo, reading saved analysis and speaking GTP, with `serde` |
//! | `parquet` | `Store::export_parquet` |
//! | `cli`, the default | the `okonomi` binary, with `sgf`, `archives` and `engines` |
//! | `server` | the binary's `open`, `serve` and `--peer` |
//! | `full` | all of these |

/// Has the examples of the 24 Game's page run with the other tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/cards.md")]
struct CardsPage;

/// Has the examples of the pages on engines and training compiled with the other tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/engines.md")]
#[doc = include_str!("../docs/training.md")]
struct EnginePages;

/// Has the README's example compiled with the other tests.
#[cfg(all(doctest, feature = "sgf"))]
#[doc = include_str!("../README.md")]
struct Readme;

pub mod analysis;
#[cfg(feature = "serde")]
pub mod api;
pub mod cards;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod comments;
pub mod copies;
pub mod edits;
mod engine;
pub mod export;
mod files;
pub mod filter;
#[cfg(feature = "sgf")]
pub mod formats;
pub mod games;
pub mod go;
mod identity;
#[cfg(feature = "sgf")]
pub mod import;
pub mod lookup;
pub mod maintain;
pub mod players;
pub mod positions;
pub mod search;
#[cfg(feature = "sgf")]
pub mod sgf;
pub mod store;
pub mod study;
pub mod training;
pub mod values;

pub use filter::Filter;
pub use go::{Board, Color, Game, Move, NodeIndex, Pattern, Position, Size, Winner};
#[cfg(feature = "sgf")]
pub use import::{Import, Problem};
pub use lookup::{Matches, Query};
pub use maintain::salvage;
pub use search::PatternQuery;
pub use store::{Cancel, Error, ErrorKind, GameId, NodeId, Options, Result, Store, Writer};
pub use training::{Batch, Epoch, Sample, Sampler};
pub use values::{Context, Value};

/// Hooks for this project's own tests and fuzzers. Not part of the stable API.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
