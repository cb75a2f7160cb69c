//! A game's branches, setup stones and properties. Nodes are numbered from 0 at the game's root.
//!
//! Equal games give equal bytes, which is how duplicates are told.

use std::borrow::Cow;

use byteorder::{ByteOrder, LittleEndian};

use super::{GameData, Link, MoveRecord};
use crate::engine::{Fields, Put};
use crate::go::{Color, Game, GameNode, NodeIndex, Point, Property, Size, is_blank, mix};

/// The most bytes of setup and properties in one game, and the most bytes of data.
pub(crate) const MAX_TREE: usize = 1 << 30;

/// Two `u32`s. Tables of them are sorted.
type Pair = [u8; 8];

fn halves(pair: &Pair) -> (u32, u32) {
    (LittleEndian::read_u32(pair), LittleEndian::read_u32(&pair[4..]))
}

fn first_with(table: &[Pair], first: u32) -> usize {
    table.partition_point(|pair| halves(pair).0 < first)
}

/// The second halves of the pairs that start with `first`.
fn paired_with(table: &[Pair], first: u32) -> impl Iterator<Item = u32> {
    table[first_with(table, first)..]
        .iter()
        .map(halves)
        .take_while(move |pair| pair.0 == first)
        .map(|pair| pair.1)
}

/// Takes a game's nodes in order.
#[derive(Debug, Default)]
pub(crate) struct TreeWriter {
    /// Each variation's first node, and its parent.
    parents: Vec<(u32, u32)>,
    /// Each node that has details, and where they end.
    detailed: Vec<(u32, u32)>,
    details: Vec<u8>,
}

impl TreeWriter {
    pub fn variation(&mut self, node: u32, parent: u32) {
        self.parents.push((node, parent));
    }

    /// Adds a node that has setup stones or properties.
    pub fn details(&mut self, number: u32, node: GameNode<'_>) {
        let out = &mut self.details;
        out.reserve(256);
        out.put_count(node.setup().count());
        for (point, stone) in node.setup() {
            out.put_u16(
                u16::from(point.x())
                    | u16::from(point.y()) << 5
                    | u16::from(stone.map_or(0, Color::cell)) << 10,
            );
        }
        for property in node.properties() {
            out.put_counted(property.name().as_bytes());
            out.put_count(property.values().len());
            property.values().iter().for_each(|value| out.put_counted(value.as_bytes()));
        }
        self.detailed.push((number, out.len() as u32));
    }

    pub fn finish(self) -> Vec<u8> {
        let mut children: Vec<_> = self.parents.iter().map(|&(node, parent)| (parent, node)).collect();
        children.sort_unstable();
        let mut bytes =
            Vec::with_capacity(10 + 16 * children.len() + 8 * self.detailed.len() + self.details.len());
        bytes.put_count(children.len());
        bytes.put_count(self.detailed.len());
        for &(first, second) in self.parents.iter().chain(&children).chain(&self.detailed) {
            bytes.put_u32(first);
            bytes.put_u32(second);
        }
        bytes.extend(self.details);
        bytes
    }
}

/// What a node has besides its move.
#[derive(Debug, Default)]
pub(crate) struct Details {
    pub setup: Vec<(Point, Option<Color>)>,
    pub properties: Vec<Property>,
}

/// A stored tree record. `None` from any call means that it makes no sense.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tree<'a> {
    parents: &'a [Pair],
    children: &'a [Pair],
    detailed: &'a [Pair],
    details: &'a [u8],
}

impl<'a> Tree<'a> {
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let variations = fields.count()?;
        let detailed = fields.count()?;
        let mut table = |rows: usize| Some(fields.take(rows.checked_mul(8)?)?.as_chunks().0);
        let parents = table(variations)?;
        let children = table(variations)?;
        let detailed = table(detailed)?;
        Some(Self { parents, children, detailed, details: fields.0 })
    }

    /// The parent of a node that starts a variation.
    pub fn parent(&self, node: u32) -> Option<u32> {
        paired_with(self.parents, node).next().filter(|&parent| parent < node)
    }

    /// The children of a node, other than its first.
    pub fn later_children(&self, node: u32) -> impl Iterator<Item = u32> + use<'a> {
        paired_with(self.children, node)
    }

    /// The first node after a node's descendants, if there is one.
    pub fn after_descendants(&self, node: u32) -> Option<u32> {
        let mut later = self.parents[first_with(self.parents, node + 1)..].iter().map(halves);
        later.find(|&(start, parent)| parent < node && node < start).map(|(start, _)| start)
    }

    /// The nodes that have details.
    pub fn detailed_nodes(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.detailed.iter().map(|pair| halves(pair).0)
    }

    pub fn details(&self, node: u32) -> Option<Details> {
        let (setup, mut fields) = self.raw_details(node)?;
        let mut properties = Vec::new();
        while !fields.is_empty() {
            let mut property = Property::new(fields.text()?).ok()?;
            for _ in 0..fields.count().filter(|&values| values > 0)? {
                property.push(fields.text()?);
            }
            properties.push(property);
        }
        Some(Details { setup: setup.iter().map(setup_point).collect::<Option<_>>()?, properties })
    }

    /// The points that a node sets, as far as they make sense.
    pub fn setup(&self, node: u32) -> impl Iterator<Item = (Point, Option<Color>)> + use<'a> {
        self.raw_details(node).into_iter().flat_map(|(setup, _)| setup).filter_map(setup_point)
    }

    /// The nodes that have a comment.
    pub fn commented_nodes(self) -> impl Iterator<Item = u32> + use<'a> {
        self.detailed_nodes().filter(move |&node| self.has_comment(node) == Some(true))
    }

    pub fn has_comment(&self, node: u32) -> Option<bool> {
        let (_, mut fields) = self.raw_details(node)?;
        while !fields.is_empty() {
            let name = fields.counted()?;
            // The names are in order.
            if name > b"C".as_slice() {
                break;
            }
            for _ in 0..fields.count()? {
                if !is_blank(fields.text()?) && name == b"C" {
                    return Some(true);
                }
            }
        }
        Some(false)
    }

    /// Appends the values that a node has of one property.
    pub fn append_values(&self, node: u32, name: &str, values: &mut Vec<&'a str>) -> Option<()> {
        let (_, mut fields) = self.raw_details(node)?;
        while !fields.is_empty() {
            let its_name = fields.counted()?;
            for _ in 0..fields.count()? {
                let value = fields.counted()?;
                if its_name == name.as_bytes() {
                    values.push(str::from_utf8(value).ok()?);
                }
            }
        }
        Some(())
    }

    /// A node's setup points and its properties, neither of them decoded.
    fn raw_details(&self, node: u32) -> Option<(&'a [[u8; 2]], Fields<'a>)> {
        let at = first_with(self.detailed, node);
        let Some((_, end)) = self.detailed.get(at).map(halves).filter(|pair| pair.0 == node) else {
            return Some((&[], Fields(&[])));
        };
        let start = at.checked_sub(1).map_or(0, |before| halves(&self.detailed[before]).1);
        let mut fields = Fields(self.details.get(start as usize..end as usize)?);
        Some((fields.rows()?, fields))
    }

    /// Whether the details are in order and their ends never go back, so that no bytes belong to two nodes.
    pub fn is_ordered(&self) -> bool {
        self.detailed.iter().map(halves).is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1)
    }
}

fn setup_point(bytes: &[u8; 2]) -> Option<(Point, Option<Color>)> {
    let bits = u16::from_le_bytes(*bytes);
    Some((Point::new((bits & 31) as u8, (bits >> 5 & 31) as u8)?, Color::from_cell((bits >> 10) as u8)))
}

/// The stored bytes that make up a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameBytes<'a> {
    pub size: Size,
    pub move_records: Cow<'a, [u8]>,
    pub tree: Cow<'a, [u8]>,
    pub data: GameData<'a>,
}

impl GameBytes<'_> {
    #[inline]
    pub fn move_records(&self) -> impl ExactSizeIterator<Item = MoveRecord> {
        self.move_records.as_chunks().0.iter().copied().map(MoveRecord::from_bytes)
    }

    /// Its tree record, or an empty one in place of one that makes no sense.
    pub fn tree(&self) -> Tree<'_> {
        Tree::decode(&self.tree).unwrap_or_default()
    }

    pub fn into_owned(self) -> GameBytes<'static> {
        let move_records = Cow::Owned(self.move_records.into_owned());
        let tree = Cow::Owned(self.tree.into_owned());
        GameBytes { size: self.size, move_records, tree, data: self.data.into_owned() }
    }

    /// The same for identical games.
    pub fn fingerprint(&self) -> u64 {
        let size = u64::from(self.size.columns()) << 8 | u64::from(self.size.rows());
        let sums =
            u64::from(crc32fast::hash(&self.move_records)) << 32 | u64::from(crc32fast::hash(&self.tree));
        mix(mix(sums) ^ size) ^ self.data.fingerprint()
    }

    /// Its tree with the properties of `game`, which is what [`GameBytes::decode`] gave but for those.
    pub fn tree_with_properties_of(&self, game: &Game) -> Vec<u8> {
        let mut tree = TreeWriter::default();
        for ((number, node), move_record) in (0..).zip(game.nodes()).zip(self.move_records()) {
            if let Some(parent) = node.parent().filter(|_| move_record.link() == Link::Variation) {
                tree.variation(number, parent.index().0);
            }
            if node.has_setup() || !node.properties().is_empty() {
                tree.details(number, node);
            }
        }
        tree.finish()
    }

    /// The game, whose node indexes are the numbers of its nodes; with `main_line`, without its variations.
    pub fn decode(&self, main_line: bool) -> Option<Game> {
        let tree = Tree::decode(&self.tree)?;
        let mut game = Game::new(self.size);
        let mut move_records = self.move_records();
        game.reserve(move_records.len());
        game.set_move(NodeIndex::ROOT, move_records.next()?.played(self.size)).ok()?;
        for (node, move_record) in (1..).zip(move_records) {
            let parent = match move_record.link() {
                Link::Follows => node - 1,
                Link::Variation if main_line => break,
                Link::Variation => tree.parent(node)?,
                Link::Root => return None,
            };
            let added = game.add_node(NodeIndex(parent)).ok()?;
            game.set_move(added, move_record.played(self.size)).ok()?;
        }
        tree.is_ordered().then_some(())?;
        let count = game.node_count() as u32;
        for node in tree.detailed_nodes().take_while(|&node| !main_line || node < count) {
            let Details { setup, properties } = tree.details(node)?;
            for (point, stone) in setup {
                game.set_stone(NodeIndex(node), point, stone).ok()?;
            }
            game.set_properties(NodeIndex(node), properties)?;
        }
        for (node, data) in (0..count).zip(self.data.pieces()) {
            *game.attached_mut(NodeIndex(node)).ok()? = data?.map(Box::from);
        }
        Some(game)
    }
}
