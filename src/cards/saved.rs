//! A game under way, as bytes. FORMAT.md gives them.

use super::error::{Error, Result};
use super::format::{hand_of, rules_number};
use super::play::MAX_HINTS;
use super::{Deal, Hand, Play, Puzzle, Rules, Score, Target};
use crate::engine::Fields;

const MAGIC: &[u8] = b"okonomi24";
const VERSION: u8 = 1;
/// No game gets near it, and counting on from it cannot overflow.
const MAX_COUNT: u64 = 1 << 53;

impl Play {
    /// The most bytes in a saved game. It takes 76, and two for each hand of its deck.
    pub const MAX_SAVED_BYTES: usize = 76 + 2 * (1 << 16);

    /// The whole game as bytes, which [`Play::restore`] reads on any machine and in any later release. They hold the
    /// hands too, so the game goes on even if its deck has changed.
    ///
    /// ```
    /// use okonomi::cards::{Deck, Order, Play, Puzzle};
    ///
    /// let mut play = Play::new(&Deck::build(Puzzle::default(), Order::Sorted, 1..=9)?, 7)?;
    /// play.give_up();
    /// let mut restored = Play::restore(&play.save())?;
    /// assert_eq!(restored.score().played, 1);
    /// assert_eq!(restored.give_up(), play.give_up());
    /// assert_eq!(restored.hand(), play.hand());
    /// # Ok::<(), okonomi::cards::Error>(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        let Self { puzzle, seed, deal, hand, hints, score } = self;
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, rules_number(puzzle.rules), *hints]);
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
    let number = fields.u8()?;
    let rules = Rules::ALL.into_iter().find(|&rules| rules_number(rules) == number)?;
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
    let deal = Deal { hands: hands.iter().map(hand_of).collect(), dealt, state };
    Some(Play { puzzle: Puzzle { target, rules }, seed, deal, hand, hints, score })
}
