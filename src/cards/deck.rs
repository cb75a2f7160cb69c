//! A set of hands, two bytes each, and dealing them. Its file is one container with the sections `RULE` and `HAND`.

use std::collections::BTreeMap;
use std::fmt;
use std::io::ErrorKind;
use std::iter::FusedIterator;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

use super::error::{Error, Result};
use super::{Hand, Level, Order, Puzzle, Rules, Target};
use crate::engine::{
    self, Container, Kind, Map, Need, OsVfs, SectionName, StorageError, StorageErrorKind, Vfs,
    write_atomically,
};
use crate::go::mix;

const DECK: Kind = Kind { number: 3, version: 1, name: "deck" };
const RULE: SectionName = SectionName(*b"RULE", Need::ToRead);
const HAND: SectionName = SectionName(*b"HAND", Need::ToRead);

/// A hand's code, little-endian.
type Record = [u8; 2];

#[inline]
pub(super) fn hand_of(record: &Record) -> Hand {
    Hand::from_code(u16::from_le_bytes(*record))
}

/// From 1 to 65,536 different hands in order of code, and the puzzle that they were chosen for.
///
/// A deck never changes, and a clone shares its hands. The lifetime is that of the bytes given to
/// [`Deck::from_bytes`]; any other deck is a `Deck<'static>`.
///
/// ```
/// use okonomi::cards::{Deck, Hand, Level, Order, Puzzle};
///
/// let deck = Deck::build(Puzzle::default(), Order::Sorted, 1..=9)?;
/// assert_eq!((deck.len(), deck.record_bytes()), (404, 808));
/// assert!(deck.contains(Hand::new([8, 3, 8, 3])?));
/// assert_eq!(deck.deal(7).draw().to_string(), "1 3 3 5");
/// assert_eq!(deck.at_level(Level::Hard)?.len(), 135);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Deck<'a> {
    puzzle: Puzzle,
    order: Order,
    records: Records<'a>,
}

#[derive(Clone)]
enum Records<'a> {
    Built(Arc<[Record]>),
    Borrowed(&'a [Record]),
    Mapped(Arc<Map>, Range<usize>),
}

impl Deck<'static> {
    /// Finds all the solvable hands whose cards lie in a range. With [`Order::Sorted`], a hand is solvable if
    /// any order of it is.
    ///
    /// Fails if the range is empty or goes over 15, or if no hand is solvable.
    pub fn build(puzzle: Puzzle, order: Order, cards: RangeInclusive<u8>) -> Result<Self> {
        let low = *cards.start();
        let high = *cards.end();
        if low.max(high) > Hand::MAX_CARD {
            return Err(Error::CardTooHigh(low.max(high)));
        } else if low > high {
            return Err(Error::EmptyRange { low: low.into(), high: high.into() });
        }
        let solvable = (0..=u16::MAX)
            .map(Hand::from_code)
            .filter(|&hand| hand.cards().is_sorted() && hand.cards().iter().all(|card| cards.contains(card)))
            .filter(|&hand| puzzle.arrange(hand).is_some());
        if order == Order::Sorted {
            return Self::from_hands(puzzle, order, solvable);
        }
        let orders = solvable.flat_map(Hand::orders);
        let any_order = puzzle.rules != Rules::LeftToRight;
        Self::from_hands(puzzle, order, orders.filter(|&hand| any_order || puzzle.is_solvable(hand)))
    }

    /// A deck of your own hands, solvable or not, with duplicates dropped. Fails if there are none.
    pub fn from_hands(puzzle: Puzzle, order: Order, hands: impl IntoIterator<Item = Hand>) -> Result<Self> {
        let mut is_held = vec![false; 1 << u16::BITS];
        hands.into_iter().for_each(|hand| is_held[usize::from(order.apply(hand).code())] = true);
        let codes = (0..=u16::MAX).filter(|&code| is_held[usize::from(code)]);
        let records: Arc<[Record]> = codes.map(u16::to_le_bytes).collect();
        if records.is_empty() {
            return Err(Error::EmptyDeck);
        }
        Ok(Self { puzzle, order, records: Records::Built(records) })
    }

    /// Maps a deck's file, and checks all of it: a deck that opens has no damage left to find.
    ///
    /// While the deck is in use its file may be deleted, or replaced as [`Deck::write`] does, but it must not
    /// be changed in place.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::map(&OsVfs, path.as_ref())
    }

    /// [`Deck::open`] on another file system. Not part of the stable API.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    pub fn open_on(vfs: &Arc<dyn Vfs>, path: &Path) -> Result<Self> {
        Self::map(&**vfs, path)
    }

    fn map(vfs: &dyn Vfs, path: &Path) -> Result<Self> {
        let map = Arc::new(vfs.map(path).map_err(|error| match error.kind() {
            ErrorKind::IsADirectory => {
                wrong_kind(path, "not a deck: it is a folder, and a deck is a single file")
            }
            _ => StorageError::io(path, "open", error),
        })?);
        Self::read(&map, path, |range| Records::Mapped(Arc::clone(&map), range))
    }
}

impl<'a> Deck<'a> {
    /// Checks and borrows the contents of a deck's file, at any alignment. It needs no files, threads or
    /// system randomness, and neither does reading or dealing.
    ///
    /// ```
    /// static DECK: &[u8] = include_bytes!("../../examples/24.deck");
    ///
    /// let deck = okonomi::cards::Deck::from_bytes(DECK)?;
    /// assert_eq!(deck.len(), 404);
    /// # Ok::<(), okonomi::cards::Error>(())
    /// ```
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        Self::read(bytes, Path::new("<bytes>"), |range| Records::Borrowed(bytes[range].as_chunks().0))
    }

    /// Checks every byte of a deck. `records` is told where its hands lie.
    fn read(bytes: &[u8], path: &Path, records: impl FnOnce(Range<usize>) -> Records<'a>) -> Result<Self> {
        let file = Container::open(bytes, path.to_owned(), DECK)?;
        file.require_known(&[RULE, HAND], Need::ToRead)?;
        file.damaged_blocks().next().map_or(Ok(()), Err)?;
        let (puzzle, order) = read_rules(&file)?;
        let hands = check_hands(&file, bytes, order)?;
        Ok(Self { puzzle, order, records: records(hands) })
    }

    /// Writes the deck to a file and syncs it. Equal decks give equal bytes.
    ///
    /// A deck that is already there is replaced, and after a crash the path holds the old one or the whole
    /// new one. Anything else at the path is refused and left untouched.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let vfs: Arc<dyn Vfs> = Arc::new(OsVfs);
        Ok(self.replace(&vfs, path.as_ref())?)
    }

    /// [`Deck::write`] on another file system. Not part of the stable API.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    pub fn write_on(&self, vfs: &Arc<dyn Vfs>, path: &Path) -> Result<()> {
        Ok(self.replace(vfs, path)?)
    }

    /// Writes a deck where there is none, or over another, however damaged, whose header says that it is one.
    fn replace(&self, vfs: &Arc<dyn Vfs>, path: &Path) -> engine::Result<()> {
        let is_free = match vfs.read(path, Kind::CLAIM_LEN as u64) {
            Ok(start) => DECK.is_claimed_by(&start),
            Err(error) if error.kind() == ErrorKind::NotFound => true,
            Err(error) if error.kind() == ErrorKind::IsADirectory => false,
            Err(error) => return Err(StorageError::io(path, "read", error)),
        };
        if !is_free {
            return Err(wrong_kind(path, "it exists and is not a deck, so it was left untouched"));
        }
        let targets = self.puzzle.target.range();
        write_atomically(vfs, path, DECK, |out| {
            out.write(&targets.start().to_le_bytes())?;
            out.write(&targets.end().to_le_bytes())?;
            out.section(RULE, &[self.puzzle.rules as u8, self.order as u8])?;
            out.section(HAND, self.records().as_flattened())
        })
        .map_err(|error| error.naming(path))
    }

    /// The target and the rules.
    pub fn puzzle(&self) -> Puzzle {
        self.puzzle
    }

    /// Whether the order of the cards tells hands apart.
    pub fn order(&self) -> Order {
        self.order
    }

    /// The number of hands.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "a deck is never empty")]
    pub fn len(&self) -> usize {
        self.records().len()
    }

    /// The size of the hands: two bytes each. A deck's file is less than 256 bytes longer.
    pub fn record_bytes(&self) -> usize {
        size_of_val(self.records())
    }

    /// The hand at an index, counting from 0, in O(1). An index past the end is an error.
    #[inline]
    pub fn get(&self, index: usize) -> Result<Hand> {
        let records = self.records();
        match records.get(index) {
            Some(record) => Ok(hand_of(record)),
            None => Err(Error::NoSuchHand { index, len: records.len() }),
        }
    }

    /// The index of a hand, in O(log n). With [`Order::Sorted`], its cards may be in any order.
    #[inline]
    pub fn index_of(&self, hand: Hand) -> Option<usize> {
        self.records().binary_search_by_key(&self.order.apply(hand), hand_of).ok()
    }

    /// Whether [`Deck::index_of`] finds the hand.
    #[inline]
    pub fn contains(&self, hand: Hand) -> bool {
        self.index_of(hand).is_some()
    }

    /// All the hands, in order of code.
    pub fn hands(&self) -> impl ExactSizeIterator<Item = Hand> + DoubleEndedIterator + Clone {
        self.records().iter().map(hand_of)
    }

    /// Deals without end, repeating no hand until the deck is spent. Every order is equally likely, and a
    /// seed gives the same deal on every machine and in every release.
    ///
    /// Where the rules care for the order of the cards and the deck does not, each hand lies in one that [has a solution](Puzzle::arrange).
    pub fn deal(&self, seed: u64) -> Deal {
        Deal { arranger: self.arranger(), hands: self.hands().collect(), dealt: 0, state: seed }
    }

    /// A deck of the easiest, the middle or the hardest third of the solvable hands, by [`Puzzle::difficulty`]. It
    /// takes one pass over the hands to make, and then deals as fast as any deck. Fails if no hand is solvable.
    pub fn at_level(&self, level: Level) -> Result<Deck<'static>> {
        let Self { puzzle, order, .. } = *self;
        let mut known = BTreeMap::new();
        let mut ranked = Vec::new();
        for hand in self.hands() {
            let dealt = self.arranger().and_then(|puzzle| puzzle.arrange(hand)).unwrap_or(hand);
            let alike = if puzzle.rules == Rules::LeftToRight { dealt } else { hand.sorted() };
            let ease = *known.entry(alike).or_insert_with(|| puzzle.ease(alike));
            ranked.extend(ease.map(|ease| (ease, hand)));
        }
        // Equally easy hands stay in order of code.
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        Deck::from_hands(puzzle, order, level.part_of(&ranked).iter().map(|&(_, hand)| hand))
    }

    /// Its puzzle, if that cares for the order of the cards, which the deck does not keep.
    fn arranger(&self) -> Option<Puzzle> {
        (self.puzzle.rules == Rules::LeftToRight && self.order == Order::Sorted).then_some(self.puzzle)
    }

    #[inline]
    fn records(&self) -> &[Record] {
        match &self.records {
            Records::Built(records) => records,
            Records::Borrowed(records) => records,
            Records::Mapped(map, range) => map[range.clone()].as_chunks().0,
        }
    }
}

impl fmt::Debug for Deck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { puzzle, order, .. } = self;
        f.debug_struct("Deck")
            .field("puzzle", puzzle)
            .field("order", order)
            .field("len", &self.len())
            .finish()
    }
}

/// An endless run of hands, from [`Deck::deal`]. It has its own copy of the hands.
///
/// The generator is not cryptographic. It is part of the format: FORMAT.md gives it, and it never changes.
#[derive(Clone, Debug)]
#[must_use = "a deal does nothing until hands are taken from it"]
pub struct Deal {
    /// See [`Deck::arranger`].
    pub(super) arranger: Option<Puzzle>,
    /// Never empty. Those before `dealt` have been dealt since the deck was last spent.
    pub(super) hands: Vec<Hand>,
    pub(super) dealt: usize,
    pub(super) state: u64,
}

impl Deal {
    /// Deals one hand: [`Iterator::next`] without the `Option`.
    #[inline]
    pub fn draw(&mut self) -> Hand {
        let place = self.dealt;
        let chosen = place + self.below((self.hands.len() - place) as u64) as usize;
        self.hands.swap(place, chosen);
        self.dealt = (place + 1) % self.hands.len();
        let hand = self.hands[place];
        self.arranger.and_then(|puzzle| puzzle.arrange(hand)).unwrap_or(hand)
    }

    /// A uniform number under `bound`: the low bits of a random one, tried until they are small enough.
    fn below(&mut self, bound: u64) -> u64 {
        let mask = bound.next_power_of_two() - 1;
        loop {
            let number = self.random() & mask;
            if number < bound {
                return number;
            }
        }
    }

    /// SplitMix64.
    fn random(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        mix(self.state)
    }
}

impl Iterator for Deal {
    type Item = Hand;

    fn next(&mut self) -> Option<Hand> {
        Some(self.draw())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl FusedIterator for Deal {}

fn read_rules(file: &Container<&[u8]>) -> engine::Result<(Puzzle, Order)> {
    let section = file.section(RULE);
    let (&[low, high], &[rules, order]) = file.whole(section)?.as_chunks() else {
        return Err(file.damaged(section, 0, "the rules are missing, or have the wrong length"));
    };
    let target = Target::any_of(i32::from_le_bytes(low)..=i32::from_le_bytes(high))
        .map_err(|_| file.damaged(section, 0, "the range of targets is empty"))?;
    let Some((&rules, &order)) = Rules::ALL.get(usize::from(rules)).zip(Order::ALL.get(usize::from(order)))
    else {
        let cause = "the deck has rules that this release does not know; upgrade okonomi";
        return Err(StorageError::new(StorageErrorKind::NewerFormat, file.path(), cause));
    };
    Ok((Puzzle { target, rules }, order))
}

/// Says where the hands lie in the bytes of a file whose checksums have all passed.
fn check_hands(file: &Container<&[u8]>, bytes: &[u8], order: Order) -> engine::Result<Range<usize>> {
    let section = file.section(HAND);
    let (records @ [_, ..], []) = bytes[section.range()].as_chunks() else {
        return Err(file.damaged(section, 0, "the hands are missing, or the last is cut short"));
    };
    let mut previous = None;
    for (index, hand) in records.iter().map(hand_of).enumerate() {
        if previous >= Some(hand) || order.apply(hand) != hand {
            return Err(file.damaged(section, index * size_of::<Record>(), "a hand is out of order"));
        }
        previous = Some(hand);
    }
    Ok(section.range())
}

fn wrong_kind(path: &Path, cause: &str) -> StorageError {
    StorageError::new(StorageErrorKind::WrongKind, path, cause)
}
