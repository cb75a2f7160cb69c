//! A game's branches, setup stones and properties. Nodes are numbered from 0 at the game's root.
//!
//! Equal games give equal bytes, which is how duplicates are told.
//!
//! A game that has details only at its root has a *short* record. Neighbouring games mostly share their event, ranks,
//! komi and rules, so a property that was written out a little earlier takes two bytes that say where. The reach is
//! short, so that damage to one block cannot spread far.

use std::borrow::Cow;
use std::collections::HashMap;

use byteorder::{ByteOrder, LittleEndian};

use super::{GameData, Link, MoveRecord};
use crate::engine::{Fields, Put};
use crate::go::{Color, Game, GameNode, NodeIndex, Point, Property, Size, is_blank, mix};

/// The most bytes of setup and properties in one game, and the most bytes of data.
pub(crate) const MAX_TREE: usize = 1 << 30;

/// A short record starts as one with no details does, and goes on.
const MARK: [u8; 2] = [0, 0];
/// How far before its own start a short record may point.
pub(crate) const REACH: usize = 4096;
/// Set in the first byte of a pointer. The length of a name, which starts a property that is written out, is less.
const POINTER: u8 = 0x80;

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

/// The root's details, if a record is short.
#[inline]
pub(crate) fn short_details(record: &[u8]) -> Option<&[u8]> {
    record.strip_prefix(&MARK).filter(|details| !details.is_empty())
}

/// Takes the records of a segment in order.
#[derive(Debug, Default)]
pub(crate) struct Shortener {
    /// Where each recent property was last written out.
    written: HashMap<Vec<u8>, usize>,
}

impl Shortener {
    /// The short form of a record that will lie at `offset`, if it has one.
    pub fn shorten(&mut self, record: &[u8], offset: usize) -> Option<Vec<u8>> {
        let (setup, properties) = Tree::decode(record).filter(|_| record.len() <= REACH)?.root_alone()?;
        if self.written.len() > REACH {
            self.written.retain(|_, &mut at| offset - at <= REACH);
        }
        let mut short = [&MARK, setup].concat();
        for property in properties {
            match self.written.get(property).and_then(|&at| offset.checked_sub(at)) {
                Some(distance @ 1..=REACH) => short.extend([POINTER | (distance >> 8) as u8, distance as u8]),
                _ => {
                    self.written.insert(property.to_vec(), offset + short.len());
                    short.extend(property);
                }
            }
        }
        Some(short)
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
    /// For a [short](short_details) record, the bytes before it.
    earlier: Option<&'a [u8]>,
}

/// A property as it is stored.
struct RawProperty<'a> {
    whole: &'a [u8],
    name: &'a [u8],
    /// Each is counted.
    values: Fields<'a>,
}

impl<'a> RawProperty<'a> {
    fn read(fields: &mut Fields<'a>) -> Option<Self> {
        let start = fields.0;
        let name = fields.counted()?;
        let count = fields.count().filter(|&count| count > 0)?;
        let values = fields.0;
        (0..count).try_for_each(|_| fields.counted().map(drop))?;
        let before_rest = |bytes: &'a [u8]| &bytes[..bytes.len() - fields.0.len()];
        Some(Self { whole: before_rest(start), name, values: Fields(before_rest(values)) })
    }

    fn values(mut self) -> impl Iterator<Item = Option<&'a str>> {
        std::iter::from_fn(move || (!self.values.is_empty()).then(|| self.values.text()))
    }
}

impl<'a> Tree<'a> {
    /// From the details of a short record, and the bytes before that record.
    pub fn short(details: &'a [u8], earlier: &'a [u8]) -> Self {
        Self { detailed: &[[0; 8]], details, earlier: Some(earlier), ..Self::default() }
    }

    /// Its record in the usual form, if it has details only at its root.
    pub fn written_out(&self) -> Option<Vec<u8>> {
        let (setup, properties) = self.root_alone()?;
        let details = [setup, &properties.concat()].concat();
        Some(TreeWriter { parents: Vec::new(), detailed: vec![(0, details.len() as u32)], details }.finish())
    }

    /// The bytes of the root's setup and of each of its properties, if there is nothing else.
    fn root_alone(&self) -> Option<(&'a [u8], Vec<&'a [u8]>)> {
        (self.parents.is_empty() && self.detailed_nodes().eq([0])).then_some(())?;
        let (_, fields) = self.raw_details(0)?;
        let properties =
            self.properties(fields).map(|property| Some(property?.whole)).collect::<Option<_>>()?;
        Some((&self.details[..self.details.len() - fields.0.len()], properties))
    }

    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let variations = fields.count()?;
        let detailed = fields.count()?;
        let mut table = |rows: usize| Some(fields.take(rows.checked_mul(8)?)?.as_chunks().0);
        let parents = table(variations)?;
        let children = table(variations)?;
        let detailed = table(detailed)?;
        Some(Self { parents, children, detailed, details: fields.0, earlier: None })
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
        let (setup, fields) = self.raw_details(node)?;
        let mut properties = Vec::new();
        for raw in self.properties(fields) {
            let raw = raw?;
            let mut property = Property::new(str::from_utf8(raw.name).ok()?).ok()?;
            for value in raw.values() {
                property.push(value?);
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
        for property in self.properties(self.raw_details(node)?.1) {
            let property = property?;
            // The names are in order.
            if property.name > b"C".as_slice() {
                break;
            }
            for value in (property.name == b"C").then(|| property.values()).into_iter().flatten() {
                if !is_blank(value?) {
                    return Some(true);
                }
            }
        }
        Some(false)
    }

    /// Appends the values that a node has of one property.
    pub fn append_values(&self, node: u32, name: &str, values: &mut Vec<&'a str>) -> Option<()> {
        for property in self.properties(self.raw_details(node)?.1) {
            let property = property?;
            if property.name == name.as_bytes() {
                for value in property.values() {
                    values.push(value?);
                }
            }
        }
        Some(())
    }

    /// The properties in a node's details. No item after a `None` should be asked for.
    fn properties(&self, mut fields: Fields<'a>) -> impl Iterator<Item = Option<RawProperty<'a>>> + use<'a> {
        let earlier = self.earlier;
        let next = move |fields: &mut Fields<'a>| match earlier {
            Some(earlier) if fields.0[0] >= POINTER => {
                let distance = usize::from(fields.u8()? - POINTER) << 8 | usize::from(fields.u8()?);
                RawProperty::read(&mut Fields(&earlier[earlier.len().checked_sub(distance)?..]))
            }
            _ => RawProperty::read(fields),
        };
        std::iter::from_fn(move || (!fields.is_empty()).then(|| next(&mut fields)))
    }

    /// A node's setup points and its properties, neither of them decoded.
    fn raw_details(&self, node: u32) -> Option<(&'a [[u8; 2]], Fields<'a>)> {
        let at = first_with(self.detailed, node);
        let Some((_, end)) = self.detailed.get(at).map(halves).filter(|pair| pair.0 == node) else {
            return Some((&[], Fields(&[])));
        };
        let start = at.checked_sub(1).map_or(0, |before| halves(&self.detailed[before]).1);
        let end = if self.earlier.is_some() { self.details.len() } else { end as usize };
        let mut fields = Fields(self.details.get(start as usize..end)?);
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
