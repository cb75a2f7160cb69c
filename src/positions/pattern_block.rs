//! The pattern index: for up to 256 games of one size at a time, when each point was first filled.
//!
//! A game is taken as a *tour*: along its main line, and at each node into its variations and back. Time is counted in
//! nodes of the main line, and stands still in a variation. A point is *clean* if it stays empty, or is filled by a plain
//! move of the main line before node 254 and never changes again. First-fill times say all about clean points; the others
//! have their changes listed.

use std::ops::Range;

use byteorder::{ByteOrder, LittleEndian};

use crate::engine::{Put, prefetch};
use crate::go::{Color, Point, Size};

/// The most games in a block. Each has a *lane*.
pub(crate) const LANES: usize = 256;
/// The lanes whose times lie together.
pub(crate) const GROUP: usize = 32;
/// The time of a point that is never filled.
pub(crate) const NEVER: u8 = 255;
/// The time of a point that is first filled at this node or later.
pub(crate) const LATE: u8 = 254;

/// Stands in place of a fork for a change of the main line.
pub(crate) const MAIN_LINE: u8 = 255;

/// A bit for each lane.
pub(crate) type Plane = [u8; LANES / 8];

/// A stone that comes or goes: the node, then y and x in five bits each, then "goes", then "white".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Change(pub u32);

impl Change {
    /// The values that the bits below the node can take.
    pub const KINDS: usize = 1 << 12;
    /// The bit that is set for a stone that goes.
    pub const GOES: usize = 2;

    #[inline]
    pub fn new(node: u32, point: Point, color: Color, goes: bool) -> Self {
        Self(
            node << 12
                | u32::from(point.y()) << 7
                | u32::from(point.x()) << 2
                | u32::from(goes) << 1
                | color as u32,
        )
    }

    /// The opposite change, made on the way back to a node.
    pub fn taken_back(self, node: u32) -> Self {
        Self(node << 12 | ((self.0 as usize % Self::KINDS) ^ Self::GOES) as u32)
    }

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 >> 12
    }

    #[inline]
    pub fn point(self) -> Point {
        Point::at((self.0 >> 2 & 31) as u8, (self.0 >> 7 & 31) as u8)
    }

    /// Its point as seen from `origin`, with its colour and direction. A point above or left of the origin
    /// wraps round to beyond any rectangle that starts there.
    #[inline(always)]
    pub fn kind_from(self, origin: Point) -> usize {
        self.0.wrapping_sub(Self::new(0, origin, Color::Black, false).0) as usize % Self::KINDS
    }
}

/// One game's part of a block.
#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    /// By point: the time of the first fill, and [`Timeline::BLACK`] and the other flags.
    pub points: Vec<[u8; 2]>,
    /// Every change to a point that is not clean, in the order of the tour.
    pub changes: Vec<Change>,
    /// By change: the time at which its line left the main one. It is empty if no variation changes anything.
    pub forks: Vec<u8>,
    /// Whether node N of the main line holds move N.
    pub is_plain: bool,
}

impl Timeline {
    /// A black stone stands here at some node.
    pub const BLACK: u8 = 1;
    pub const WHITE: u8 = 2;
    /// The point is not clean.
    pub const DIRTY: u8 = 4;

    pub fn bytes(&self) -> usize {
        2 * self.points.len() + 4 * self.changes.capacity() + self.forks.capacity()
    }
}

/// Says where a block lies. It has all the games of its size from the first to the last, but for dropped ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockRow {
    pub first_game: u32,
    pub last_game: u32,
    pub size: Size,
    pub games: usize,
    pub len: usize,
    pub offset: usize,
}

impl BlockRow {
    pub const LEN: usize = 24;

    pub fn encode(&self) -> Vec<u8> {
        let mut row = Vec::new();
        row.put_u32(self.first_game);
        row.put_u32(self.last_game);
        row.extend([self.size.columns(), self.size.rows()]);
        row.put_u16(self.games as u16);
        row.put_u32(self.len as u32);
        row.put_u64(self.offset as u64);
        row
    }

    pub fn decode(row: &[u8; Self::LEN]) -> Option<Self> {
        let [first_game, last_game, len] = [0, 4, 12].map(|at| LittleEndian::read_u32(&row[at..]));
        let games = LittleEndian::read_u16(&row[10..]).into();
        let offset = LittleEndian::read_u64(&row[16..]) as usize;
        let size = Size::new(row[8], row[9])?;
        let row = Self { first_game, last_game, size, games, len: len as usize, offset };
        (first_game <= last_game && (1..=LANES).contains(&games)).then_some(row)
    }
}

/// A block's bytes, cut into their parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block<'a> {
    /// By point: the lanes that ever have a black stone there, and a white one.
    pub ever: &'a [[Plane; 2]],
    /// By point: the lanes in which it is not clean.
    pub dirty: &'a [Plane],
    pub plain: &'a Plane,
    /// By group, then point.
    times: &'a [[u8; GROUP]],
    games: &'a [[u8; 4]],
    /// By lane: where its changes end.
    ends: &'a [[u8; 4]],
    pub changes: &'a [[u8; 4]],
    /// By change. It is empty if no game has any.
    pub forks: &'a [u8],
}

impl<'a> Block<'a> {
    /// The bytes of a block with this many games, but for their changes.
    pub fn least_len(size: Size, games: usize) -> usize {
        (3 * size.area() + 1) * size_of::<Plane>() + games.next_multiple_of(GROUP) * size.area() + 8 * games
    }

    /// From games in order, each with its number in the segment.
    pub fn encode(size: Size, games: &[(u32, Timeline)]) -> Vec<u8> {
        let area = size.area();
        let changes: usize = games.iter().map(|(_, game)| game.changes.len()).sum();
        let mut planes = vec![[0_u32; LANES / GROUP]; 3 * area + 1];
        let mut times = vec![[NEVER; GROUP]; games.len().div_ceil(GROUP) * area];
        for (group, (games, times)) in games.chunks(GROUP).zip(times.chunks_mut(area)).enumerate() {
            let mut flags = vec![[0; GROUP]; area];
            for (lane, (_, game)) in games.iter().enumerate() {
                for ((time, flag), point) in times.iter_mut().zip(&mut flags).zip(&game.points) {
                    [time[lane], flag[lane]] = *point;
                }
                planes[3 * area][group] |= u32::from(game.is_plain) << lane;
            }
            for (point, flags) in flags.iter().enumerate() {
                planes[2 * point][group] = lanes_with(flags, Timeline::BLACK);
                planes[2 * point + 1][group] = lanes_with(flags, Timeline::WHITE);
                planes[2 * area + point][group] = lanes_with(flags, Timeline::DIRTY);
            }
        }
        let mut bytes = Vec::with_capacity(Self::least_len(size, games.len()) + 5 * changes);
        bytes.extend(planes.as_flattened().iter().flat_map(|word| word.to_le_bytes()));
        bytes.extend_from_slice(times.as_flattened());
        games.iter().for_each(|&(number, _)| bytes.put_u32(number));
        games.iter().fold(0, |end, (_, game)| {
            bytes.put_u32(end + game.changes.len() as u32);
            end + game.changes.len() as u32
        });
        for (_, game) in games {
            bytes.extend(game.changes.iter().flat_map(|change| change.0.to_le_bytes()));
        }
        if games.iter().any(|(_, game)| !game.forks.is_empty()) {
            for (_, game) in games {
                let end = bytes.len() + game.changes.len();
                bytes.extend(&game.forks);
                bytes.resize(end, MAIN_LINE);
            }
        }
        bytes
    }

    pub fn decode(size: Size, games: usize, bytes: &'a [u8]) -> Option<Self> {
        let mut rest = bytes;
        let area = size.area();
        let ever = rest.split_off(..2 * area * size_of::<Plane>())?.as_chunks().0.as_chunks().0;
        let dirty = rest.split_off(..area * size_of::<Plane>())?.as_chunks().0;
        let plain = rest.split_off(..size_of::<Plane>())?.first_chunk()?;
        let times = rest.split_off(..games.next_multiple_of(GROUP) * area)?.as_chunks().0;
        let (games, ends) = rest.split_off(..8 * games)?.as_chunks().0.split_at(games);
        let count = ends.last().map_or(0, |&end| u32::from_le_bytes(end) as usize);
        let changes = rest.split_off(..count.checked_mul(4)?)?.as_chunks().0;
        let block = Self { ever, dirty, plain, times, games, ends, changes, forks: rest };
        (rest.is_empty() || rest.len() == count).then_some(block)
    }

    /// The number of games.
    #[inline]
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// The number in the segment of a lane's game.
    #[inline]
    pub fn game(&self, lane: usize) -> u32 {
        u32::from_le_bytes(self.games[lane])
    }

    /// The lane of the game with this number, if the block has it.
    #[inline]
    pub fn lane_of(&self, game: u32) -> Option<usize> {
        // In most blocks no game of another size comes between.
        let guess = game.wrapping_sub(u32::from_le_bytes(*self.games.first()?)) as usize;
        if self.games.get(guess) == Some(&game.to_le_bytes()) {
            return Some(guess);
        }
        self.games.binary_search_by_key(&game, |&bytes| u32::from_le_bytes(bytes)).ok()
    }

    /// Starts to bring into the cache where a group's games and changes are.
    #[inline(always)]
    pub fn prefetch_group(&self, group: usize) {
        for lane in [0, GROUP / 2, GROUP - 1].map(|lane| group * GROUP + lane) {
            prefetch(self.games, lane);
            prefetch(self.ends, lane);
        }
    }

    /// Starts to bring a lane's first changes into the cache.
    #[inline(always)]
    pub fn prefetch_changes(&self, lane: usize) {
        let start = self.ends.get(lane.wrapping_sub(1)).map_or(0, |&end| u32::from_le_bytes(end) as usize);
        for line in 0..3 {
            prefetch(self.changes, start.wrapping_add(16 * line));
        }
    }

    /// By point: the times of one group's lanes.
    #[inline]
    pub fn times(&self, group: usize) -> &'a [[u8; GROUP]] {
        &self.times[group * self.dirty.len()..][..self.dirty.len()]
    }

    /// Where a lane's changes lie among the block's.
    #[inline]
    pub fn changes_of(&self, lane: usize) -> Option<Range<usize>> {
        let end = |lane: usize| u32::from_le_bytes(self.ends[lane]) as usize;
        let range = lane.checked_sub(1).map_or(0, end)..end(lane);
        self.changes.get(range.clone()).map(|_| range)
    }
}

/// A bit for each of the bytes that has a flag.
#[inline]
pub(crate) fn lanes_with(flags: &[u8; GROUP], flag: u8) -> u32 {
    // The product gathers the lowest bit of each byte in the top byte.
    let gather = |bytes: [u8; 8]| {
        (u64::from_le_bytes(bytes) >> flag.trailing_zeros() & 0x0101_0101_0101_0101)
            .wrapping_mul(0x0102_0408_1020_4080)
            >> 56
    };
    u32::from_le_bytes(std::array::from_fn(|part| gather(flags.as_chunks().0[part]) as u8))
}
