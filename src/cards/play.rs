//! A game for one player: hands, hints and the score.

use super::error::{Error, Result};
use super::{Deal, Deck, Hand, Hint, Mistake, Puzzle, Solution};

/// What a hand is worth before any hint.
const POINTS: u64 = 3;
pub(super) const MAX_HINTS: u8 = 2;

/// A game in progress. There is always a hand on the table, and it always has a solution.
///
/// ```
/// use okonomi::cards::{Deck, Order, Play, Puzzle};
///
/// let deck = Deck::build(Puzzle::default(), Order::Sorted, 1..=9)?;
/// let mut play = Play::new(&deck, 7)?;
/// println!("{}: {}", play.hand(), play.hint());
/// let solution = &deck.puzzle().solve(play.hand())[0];
/// assert_eq!(play.answer(&solution.to_string()), Ok(2));
/// assert_eq!(play.score().solved, 1);
/// # Ok::<(), okonomi::cards::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Play {
    pub(super) puzzle: Puzzle,
    pub(super) seed: u64,
    pub(super) deal: Deal,
    pub(super) hand: Hand,
    /// How many have been given for this hand.
    pub(super) hints: u8,
    pub(super) score: Score,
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
    /// Wrong answers. They cost no points.
    pub mistakes: u64,
}

impl Play {
    /// Starts a game with the hands of [`Deck::deal`], each laid out by [`Puzzle::arrange`]. Hands with no
    /// solution are passed over, and a deck that has only those is an error. To play at a level, give it
    /// [`Deck::at_level`].
    pub fn new(deck: &Deck<'_>, seed: u64) -> Result<Self> {
        let puzzle = deck.puzzle();
        let mut deal = deck.deal(seed);
        let hand = deal.by_ref().take(deck.len()).find_map(|hand| puzzle.arrange(hand));
        Ok(Self {
            puzzle,
            seed,
            deal,
            hand: hand.ok_or(Error::EmptyDeck)?,
            hints: 0,
            score: Score::default(),
        })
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
        self.puzzle.check(self.hand, answer).inspect_err(|_| self.score.mistakes += 1)?;
        let points = POINTS - u64::from(self.hints);
        self.score.points += points;
        self.score.solved += 1;
        self.next_hand();
        Ok(points)
    }

    /// A hint: the last step of a solution and, when asked again, its first step too. Each of the two costs
    /// a point.
    ///
    /// ```
    /// use okonomi::cards::{Deck, Hand, Order, Play, Puzzle};
    ///
    /// let deck = Deck::from_hands(Puzzle::default(), Order::Sorted, [Hand::new([3, 3, 8, 8])?])?;
    /// let mut play = Play::new(&deck, 7)?;
    /// assert_eq!(play.take_hint().last.right.to_string(), "1/3");
    /// assert_eq!(play.take_hint().steps().count(), 2);
    /// # Ok::<(), okonomi::cards::Error>(())
    /// ```
    pub fn take_hint(&mut self) -> Hint {
        self.hints = (self.hints + 1).min(MAX_HINTS);
        let [first, _, last] = self.solution().steps();
        Hint { first: (self.hints == MAX_HINTS).then_some(first), last }
    }

    /// [Takes a hint](Play::take_hint), and gives it in English.
    pub fn hint(&mut self) -> String {
        self.take_hint().to_string()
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
}
