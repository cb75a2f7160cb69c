//! A game for one player: hands, hints, the score, and saving it as the bytes that FORMAT.md gives.

use super::deck::hand_of;
use super::error::{Error, Result};
use super::{Deal, Deck, Hand, Hint, Mistake, MistakeKind, Puzzle, Rules, Solution, Target};
use crate::engine::Fields;

/// What a hand is worth before any hint.
const POINTS: u64 = 3;
const MAX_HINTS: u8 = 2;

const MAGIC: &[u8] = b"okonomi24";
const VERSION: u8 = 1;
/// No game gets near it, and counting on from it cannot overflow.
const MAX_COUNT: u64 = 1 << 53;

/// A game in progress. There is always a hand on the table, and it always has a solution.
///
/// ```
/// use okonomi::cards::{Deck, Order, Play, Puzzle};
///
/// let deck = Deck::build(Puzzle::default(), Order::Sorted, 1..=9)?;
/// let mut play = Play::new(&deck, 7)?;
/// println!("{}: {}", play.hand(), play.take_hint());
/// let solution = &deck.puzzle().solve(play.hand())[0];
/// assert_eq!(play.answer(&solution.to_string()), Ok(2));
/// assert_eq!(Play::restore(&play.save())?.score().solved, 1);
/// # Ok::<(), okonomi::cards::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Play {
    puzzle: Puzzle,
    seed: u64,
    deal: Deal,
    hand: Hand,
    /// How many have been given for this hand.
    hints: u8,
    score: Score,
}

/// How a game stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// Three for each hand solved, less one for each hint that it took.
    pub points: u64,
    /// Hands answered rightly.
    pub solved: u64,
    /// Hands solved or given up.
    pub played: u64,
    /// Wrong answers, but not unfinished ones. They cost no points.
    pub mistakes: u64,
}

impl Play {
    /// The most bytes in a saved game. It takes 76, and two for each hand of its deck.
    pub const MAX_SAVED_BYTES: usize = 76 + 2 * (1 << 16);

    /// Starts a game with the hands of [`Deck::deal`], each laid out by [`Puzzle::arrange`]. Hands with no
    /// solution are passed over, and a deck that has only those is an error. To play at a level, give it
    /// [`Deck::at_level`].
    pub fn new(deck: &Deck<'_>, seed: u64) -> Result<Self> {
        let puzzle = deck.puzzle();
        let mut deal = deck.deal(seed);
        let hand = deal.by_ref().take(deck.len()).find_map(|hand| puzzle.arrange(hand));
        let hand = hand.ok_or(Error::EmptyDeck)?;
        Ok(Self { puzzle, seed, deal, hand, hints: 0, score: Score::default() })
    }

    /// The target and the rules.
    pub fn puzzle(&self) -> Puzzle {
        self.puzzle
    }

    /// The seed that it was started with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The hand on the table.
    pub fn hand(&self) -> Hand {
        self.hand
    }

    /// The score so far.
    pub fn score(&self) -> Score {
        self.score
    }

    /// Judges an answer as [`Puzzle::check`] does. A right one gives its points, and the next hand is dealt.
    pub fn answer(&mut self, answer: &str) -> std::result::Result<u64, Mistake> {
        let count =
            |mistake: &Mistake| self.score.mistakes += u64::from(mistake.kind() != MistakeKind::Unfinished);
        self.puzzle.check(self.hand, answer).inspect_err(count)?;
        let points = POINTS - u64::from(self.hints);
        self.score.points += points;
        self.score.solved += 1;
        self.next_hand();
        Ok(points)
    }

    /// A hint: the last step of a solution and, when asked again, its first step too. Each of the two costs
    /// a point.
    pub fn take_hint(&mut self) -> Hint {
        self.hints = (self.hints + 1).min(MAX_HINTS);
        let [first, _, last] = self.solution().steps();
        Hint { first: (self.hints == MAX_HINTS).then_some(first), last }
    }

    /// Gives the solution for no points, and deals the next hand.
    pub fn give_up(&mut self) -> Solution {
        let solution = self.solution();
        self.next_hand();
        solution
    }

    fn solution(&self) -> Solution {
        self.puzzle.solve(self.hand).swap_remove(0)
    }

    fn next_hand(&mut self) {
        self.score.played += 1;
        self.hints = 0;
        // The deal has no end, and at worst comes back to the hand on the table.
        self.hand = self.deal.find_map(|hand| self.puzzle.arrange(hand)).unwrap_or(self.hand);
    }

    /// The whole game as bytes, which [`Play::restore`] reads on any machine and in any later release. They hold the
    /// hands too, so the game goes on even if its deck has changed.
    pub fn save(&self) -> Vec<u8> {
        let Self { puzzle, seed, deal, hand, hints, score } = self;
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, puzzle.rules as u8, *hints]);
        bytes.extend(puzzle.target.range().start().to_le_bytes());
        bytes.extend(puzzle.target.range().end().to_le_bytes());
        for number in [*seed, deal.state, score.points, score.solved, score.played, score.mistakes] {
            bytes.extend(number.to_le_bytes());
        }
        // Fewer hands have been dealt than the deck has, and so fewer than 65,536.
        bytes.extend((deal.dealt as u16).to_le_bytes());
        for hand in [hand].into_iter().chain(&deal.hands) {
            bytes.extend(hand.code().to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The game that [`Play::save`] wrote. Bytes that are damaged, or are something else, are an error.
    pub fn restore(saved: &[u8]) -> Result<Self> {
        let Some(&[version, ..]) = saved.strip_prefix(MAGIC) else {
            return Err(Error::SavedGame("it is not a saved game"));
        };
        let is_intact =
            |&(checked, sum): &(&[u8], &[u8; 4])| crc32fast::hash(checked) == u32::from_le_bytes(*sum);
        let Some((checked, _)) = saved.split_last_chunk().filter(is_intact) else {
            return Err(Error::SavedGame("it is damaged or cut short: its checksum is wrong"));
        };
        if version != VERSION {
            return Err(Error::SavedGame("a later release saved it; upgrade okonomi"));
        }
        let play = read(Fields(checked)).filter(Self::is_possible);
        play.ok_or(Error::SavedGame("it describes no game that can be played"))
    }

    fn is_possible(&self) -> bool {
        let Self { puzzle, deal, hand, hints, score, .. } = self;
        let counts = [score.points, score.solved, score.played, score.mistakes];
        // Without a solvable hand among its own, the deal would look for the next one for ever.
        let is_dealt = deal.hands.iter().any(|held| held.sorted() == hand.sorted());
        is_dealt
            && puzzle.is_solvable(*hand)
            && deal.dealt < deal.hands.len()
            && deal.hands.len() <= 1 << u16::BITS
            && *hints <= MAX_HINTS
            && counts.into_iter().all(|count| count <= MAX_COUNT)
    }
}

fn read(mut fields: Fields<'_>) -> Option<Play> {
    fields.take(MAGIC.len() + 1)?;
    let rules = *Rules::ALL.get(usize::from(fields.u8()?))?;
    let hints = fields.u8()?;
    let target = Target::any_of(fields.u32()?.cast_signed()..=fields.u32()?.cast_signed()).ok()?;
    let seed = fields.u64()?;
    let state = fields.u64()?;
    let score = Score {
        points: fields.u64()?,
        solved: fields.u64()?,
        played: fields.u64()?,
        mistakes: fields.u64()?,
    };
    let dealt = fields.u16()?.into();
    let hand = Hand::from_code(fields.u16()?);
    let (hands, []) = fields.0.as_chunks() else { return None };
    let deal = Deal { arranger: None, hands: hands.iter().map(hand_of).collect(), dealt, state };
    Some(Play { puzzle: Puzzle { target, rules }, seed, deal, hand, hints, score })
}
