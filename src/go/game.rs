//! A game record: a tree of nodes with moves, setup stones and properties.

use std::fmt;

use super::{Color, EditError, Mark, Move, Point, Policy, Property, Size, as_given, comment_of, marks_of};

/// Stands for "no node" and "no extras" in a [`Slot`].
const NONE: u32 = u32::MAX;
/// The parent of a node that has been removed. Its slot stays, so that the other nodes keep their indexes.
const REMOVED: u32 = u32::MAX - 1;

/// Names a node within one [`Game`], by the order in which nodes were added.
///
/// A store numbers nodes in the order of [`Game::nodes`] instead, so adding an index to the root's id may name
/// another node. [`Writer::add_with_ids`](crate::Writer::add_with_ids) gives the right ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeIndex(pub(crate) u32);

impl NodeIndex {
    /// The root of every game.
    pub const ROOT: Self = Self(0);

    /// How many nodes were added to the game before this one.
    pub const fn get(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    parent: u32,
    first_child: u32,
    last_child: u32,
    next_sibling: u32,
    extras: u32,
    played: Option<Move>,
}

impl Slot {
    const fn new(parent: u32, played: Option<Move>) -> Self {
        Self { parent, first_child: NONE, last_child: NONE, next_sibling: NONE, extras: NONE, played }
    }
}

/// What few nodes have. Both are sorted, so equal nodes are equal whatever order they were written in.
#[derive(Clone, Debug, Default)]
struct Extras {
    setup: Vec<(Point, Option<Color>)>,
    properties: Vec<Property>,
}

/// A game record: a tree of nodes, as in SGF.
///
/// A node's board is the one after its setup stones and its move. A move is always executed, legal or
/// not. Two games are equal if their trees, properties, policies and data are.
///
/// ```
/// use okonomi::{Game, NodeIndex, Size};
///
/// let mut game = Game::new(Size::STANDARD);
/// game.add_property(NodeIndex::ROOT, "RE", "B+R")?;
/// let first = game.add_move(NodeIndex::ROOT, "B[pd]".parse()?)?;
/// game.add_move(first, "W[dp]".parse()?)?;
/// let variation = game.add_move(first, "W[dd]".parse()?)?;
/// game.add_property(variation, "C", "Also common.")?;
/// assert_eq!((game.node_count(), game.main_line().count()), (4, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Game {
    size: Size,
    slots: Vec<Slot>,
    extras: Vec<Extras>,
    /// By node index, as far as the last node that has been given either: its encoded policy, and its data.
    data: Vec<[Box<[u8]>; 2]>,
    /// How many slots are those of removed nodes.
    removed: usize,
}

impl Game {
    /// The most nodes that a game can have.
    pub const MAX_NODES: usize = 1_000_000;
    /// The most bytes of [data](Game::set_data) that a node can have.
    pub const MAX_DATA: usize = 1 << 20;

    /// A game of one empty root node.
    pub fn new(size: Size) -> Self {
        Self { size, slots: vec![Slot::new(NONE, None)], extras: Vec::new(), data: Vec::new(), removed: 0 }
    }

    /// Makes room for this many more nodes.
    pub(crate) fn reserve(&mut self, nodes: usize) {
        self.slots.reserve(nodes.min(Self::MAX_NODES));
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of nodes, the root and variations included.
    pub fn node_count(&self) -> usize {
        self.slots.len() - self.removed
    }

    /// One more than the highest index that a node has had.
    pub(crate) fn index_end(&self) -> usize {
        self.slots.len()
    }

    /// The root node.
    pub fn root(&self) -> GameNode<'_> {
        GameNode { game: self, index: 0 }
    }

    /// The node with this index, if the game has one.
    #[inline]
    pub fn node(&self, index: NodeIndex) -> Option<GameNode<'_>> {
        self.linked(index.0).filter(|node| node.slot().parent != REMOVED)
    }

    /// The node that a slot names as its parent, child or sibling, which is never a removed one.
    #[inline]
    fn linked(&self, index: u32) -> Option<GameNode<'_>> {
        ((index as usize) < self.slots.len()).then_some(GameNode { game: self, index })
    }

    /// Every node, each before its children: the main line first, then the variations from the deepest
    /// branch back to the root. A store numbers a game's nodes in this order.
    pub fn nodes(&self) -> impl Iterator<Item = GameNode<'_>> {
        std::iter::successors(Some(self.root()), |node| {
            node.first_child().or_else(|| node.ancestry().find_map(GameNode::next_sibling))
        })
    }

    /// The properties along the main line. Most games have them on the root alone, and need no walk.
    pub(crate) fn main_line_properties(&self) -> impl Iterator<Item = &Property> {
        self.main_line()
            .filter_map(GameNode::extras)
            .take(self.extras.len())
            .flat_map(|extras| &extras.properties)
    }

    /// The root and its line of first children.
    pub fn main_line(&self) -> impl Iterator<Item = GameNode<'_>> {
        std::iter::successors(Some(self.root()), |node| node.first_child())
    }

    /// Adds a node without a move as the last child of `parent`.
    #[inline]
    pub fn add_node(&mut self, parent: NodeIndex) -> Result<NodeIndex, EditError> {
        self.append(parent, None)
    }

    /// Adds a node with a move as the last child of `parent`.
    #[inline]
    pub fn add_move(&mut self, parent: NodeIndex, played: Move) -> Result<NodeIndex, EditError> {
        self.size.require(played.point)?;
        self.append(parent, Some(played))
    }

    /// Sets or removes the move of a node.
    #[inline]
    pub fn set_move(&mut self, node: NodeIndex, played: Option<Move>) -> Result<(), EditError> {
        self.size.require(played.and_then(|played| played.point))?;
        self.slot_mut(node)?.played = played;
        Ok(())
    }

    /// Has a node put a stone on a point, or clear it, before its move: SGF's `AB`, `AW` and `AE`.
    pub fn set_stone(
        &mut self,
        node: NodeIndex,
        point: Point,
        stone: Option<Color>,
    ) -> Result<(), EditError> {
        self.size.require(Some(point))?;
        let setup = &mut self.extras_mut(node)?.setup;
        match setup.binary_search_by_key(&point, |&(point, _)| point) {
            Ok(at) => setup[at].1 = stone,
            Err(at) => setup.insert(at, (point, stone)),
        }
        Ok(())
    }

    /// Adds a value, as plain text, to a property of a node.
    ///
    /// Moves, setup and the size have their own methods, and `CA`, `FF` and `GM` describe a file and not a
    /// game, so those names are refused. White space is stored as SGF reads it: a tab is a space, every
    /// kind of line break is `\n`, and a line break in a one-line property such as a name is a space.
    ///
    /// A komi or a margin is in points. In a file `KM[3.75]` counts stones and stands for 7.5, so such a number is
    /// written with its sign or its unit: `+3.75`, `B+2.25 points`.
    pub fn add_property(&mut self, node: NodeIndex, name: &str, value: &str) -> Result<(), EditError> {
        self.add_as_written(node, name, &as_given(name, value, || self.is_from_fox()))
    }

    /// The same for the text of a file, which may be in other units.
    pub(crate) fn add_as_written(
        &mut self,
        node: NodeIndex,
        name: &str,
        value: &str,
    ) -> Result<(), EditError> {
        let properties = &mut self.extras_mut(node)?.properties;
        let at = match properties.binary_search_by(|property| property.name().cmp(name)) {
            Ok(at) => at,
            Err(at) => {
                properties.insert(at, Property::new(name)?);
                at
            }
        };
        properties[at].push(value);
        Ok(())
    }

    /// Gives a property of a node this one value, in place of any that it had. Names and text are taken as
    /// [`Game::add_property`] takes them.
    pub fn set_property(&mut self, node: NodeIndex, name: &str, value: &str) -> Result<(), EditError> {
        self.remove_property(node, name);
        self.add_property(node, name, value)
    }

    /// Gives a node up to 1 MiB of your own, in place of any that it had: the value of the search that chose its
    /// move, for example. No bytes are the same as no data.
    ///
    /// A store keeps them with the game, and gives them [by node](crate::Store::data) and
    /// [in samples](crate::Sampler::data). SGF has no place for them.
    pub fn set_data(&mut self, node: NodeIndex, data: &[u8]) -> Result<(), EditError> {
        if data.len() > Self::MAX_DATA {
            return Err(EditError::TooMuchData(data.len()));
        }
        self.attached_mut(node)?[1] = data.into();
        Ok(())
    }

    /// Gives a node the policy behind its move: a number for each point, in the order of [`Size::points`], and last one for
    /// the pass. A [batch](crate::Sampler::policy) has it turned with its board.
    ///
    /// A number takes two bytes and 0 next to none. It is rounded to 11 significant bits, which keeps a count up to 2,048
    /// exact and any other number to 0.05%. One that is under 2^-32 of the greatest may become 0.
    pub fn set_policy(&mut self, node: NodeIndex, policy: &[f32]) -> Result<(), EditError> {
        self.attached_mut(node)?[0] = Policy::encode(policy, self.size)?;
        Ok(())
    }

    /// A node's encoded policy and its data.
    pub(crate) fn attached_mut(&mut self, node: NodeIndex) -> Result<&mut [Box<[u8]>; 2], EditError> {
        self.slot_mut(node)?;
        if self.data.len() <= node.get() {
            self.data.resize_with(node.get() + 1, Default::default);
        }
        Ok(&mut self.data[node.get()])
    }

    /// False only if no node has data or a policy.
    pub(crate) fn may_have_data(&self) -> bool {
        !self.data.is_empty()
    }

    /// Gives a node all its properties, if they are in order of name.
    pub(crate) fn set_properties(&mut self, node: NodeIndex, properties: Vec<Property>) -> Option<()> {
        let extras = self.extras_mut(node).ok()?;
        properties.is_sorted_by(|a, b| a.name() < b.name()).then(|| extras.properties = properties)
    }

    /// Takes a property off a node, if it is there.
    pub fn remove_property(&mut self, node: NodeIndex, name: &str) -> Option<Property> {
        let properties = &mut self.extras_mut(node).ok()?.properties;
        properties.iter().position(|property| property.name() == name).map(|at| properties.remove(at))
    }

    /// Takes a node and all that follows it out of the game. The other nodes keep their indexes, and those of
    /// the removed ones are not used again. The root cannot be removed.
    ///
    /// ```
    /// use okonomi::{Game, NodeIndex, Size};
    ///
    /// let mut game = Game::new(Size::STANDARD);
    /// let mistake = game.add_move(NodeIndex::ROOT, "B[aa]".parse()?)?;
    /// game.add_move(mistake, "W[dp]".parse()?)?;
    /// let better = game.add_move(NodeIndex::ROOT, "B[pd]".parse()?)?;
    ///
    /// game.remove_subtree(mistake)?;
    /// assert_eq!(game.main_line().last().map(|node| node.index()), Some(better));
    /// assert_eq!(game.node_count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove_subtree(&mut self, node: NodeIndex) -> Result<(), EditError> {
        let top = self.node(node).ok_or(EditError::UnknownNode)?;
        let parent = top.parent().ok_or(EditError::Root)?;
        let elder = parent.children().take_while(|child| child.index != top.index).last();
        let elder = elder.map_or(NONE, |elder| elder.index);
        let younger = top.slot().next_sibling;
        let parent = parent.index as usize;
        match elder {
            NONE => self.slots[parent].first_child = younger,
            _ => self.slots[elder as usize].next_sibling = younger,
        }
        if younger == NONE {
            self.slots[parent].last_child = elder;
        }
        let mut going = vec![node.0];
        while let Some(index) = going.pop() {
            going.extend(GameNode { game: self, index }.children().map(|child| child.index));
            self.slots[index as usize].parent = REMOVED;
            self.removed += 1;
        }
        Ok(())
    }

    #[inline]
    fn append(&mut self, parent: NodeIndex, played: Option<Move>) -> Result<NodeIndex, EditError> {
        if self.node_count() >= Self::MAX_NODES || self.slots.len() >= REMOVED as usize {
            return Err(EditError::TooManyNodes);
        }
        let index = self.slots.len() as u32;
        let slot = self.slot_mut(parent)?;
        match std::mem::replace(&mut slot.last_child, index) {
            NONE => slot.first_child = index,
            elder => self.slots[elder as usize].next_sibling = index,
        }
        self.slots.push(Slot::new(parent.0, played));
        Ok(NodeIndex(index))
    }

    #[inline]
    fn slot_mut(&mut self, node: NodeIndex) -> Result<&mut Slot, EditError> {
        self.slots.get_mut(node.get()).filter(|slot| slot.parent != REMOVED).ok_or(EditError::UnknownNode)
    }

    fn extras_mut(&mut self, node: NodeIndex) -> Result<&mut Extras, EditError> {
        if self.slot_mut(node)?.extras == NONE {
            self.slots[node.get()].extras = self.extras.len() as u32;
            self.extras.push(Extras::default());
        }
        Ok(&mut self.extras[self.slots[node.get()].extras as usize])
    }
}

/// Shortcuts for the SGF reader, which keeps the conditions that they state.
#[cfg(feature = "sgf")]
impl Game {
    /// Changes the size of a game that has no moves or setup yet.
    pub(crate) fn resize_empty(&mut self, size: Size) {
        self.size = size;
    }

    /// Gives a node its setup, sorted and on the board, and its properties in any order, repeats included.
    pub(crate) fn fill_node(
        &mut self,
        node: NodeIndex,
        setup: Vec<(Point, Option<Color>)>,
        mut properties: Vec<Property>,
    ) {
        properties.sort_by(|a, b| a.name().bytes().cmp(b.name().bytes()));
        properties.dedup_by(|later, first| first.absorb(later));
        if properties.len() < 4 {
            properties.shrink_to_fit();
        }
        if let Ok(extras) = self.extras_mut(node) {
            *extras = Extras { setup, properties };
        }
    }

    /// Adds a line of moves on the board after the last node added, as far as the limit on nodes.
    /// Returns the node that is then the last.
    #[inline]
    pub(crate) fn extend_line(&mut self, mut next_move: impl FnMut() -> Option<Move>) -> NodeIndex {
        let first = self.slots.len();
        while self.slots.len() < Self::MAX_NODES
            && let Some(played) = next_move()
        {
            let index = self.slots.len() as u32;
            self.slots.push(Slot {
                first_child: index + 1,
                last_child: index + 1,
                ..Slot::new(index - 1, Some(played))
            });
        }
        let last = self.slots.len() - 1;
        for (slot, child) in [(first - 1, first as u32), (last, NONE)] {
            self.slots[slot].first_child = child;
            self.slots[slot].last_child = child;
        }
        NodeIndex(last as u32)
    }

    /// Gives back what [`Game::reserve`] took, if most of it went unused.
    pub(crate) fn release_spare_room(&mut self) {
        if self.slots.capacity() > 4 * self.slots.len() {
            self.slots.shrink_to_fit();
        }
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        // In this order of nodes, these two facts about each one fix the shape of the tree.
        let shape = |node: GameNode<'_>| (node.first_child().is_some(), node.next_sibling().is_some());
        self.size == other.size
            && self.node_count() == other.node_count()
            && self.nodes().zip(other.nodes()).all(|(a, b)| {
                shape(a) == shape(b)
                    && a.played() == b.played()
                    && a.setup().eq(b.setup())
                    && a.properties() == b.properties()
                    && a.attached() == b.attached()
            })
    }
}

impl Eq for Game {}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game {} ", self.size)?;
        f.debug_list().entries(self.nodes()).finish()
    }
}

/// A node of a [`Game`].
#[derive(Clone, Copy)]
pub struct GameNode<'a> {
    pub(crate) game: &'a Game,
    index: u32,
}

impl<'a> GameNode<'a> {
    /// Its name within the game.
    pub fn index(self) -> NodeIndex {
        NodeIndex(self.index)
    }

    /// Its move, if it has one.
    #[inline]
    pub fn played(self) -> Option<Move> {
        self.slot().played
    }

    /// The points that it sets before its move, row by row; `None` clears a point.
    #[inline]
    pub fn setup(self) -> impl Iterator<Item = (Point, Option<Color>)> + 'a {
        self.extras().into_iter().flat_map(|extras| extras.setup.iter().copied())
    }

    /// Its other properties, by name.
    #[inline]
    pub fn properties(self) -> &'a [Property] {
        self.extras().map_or(&[], |extras| &extras.properties)
    }

    /// The values of one property; none if the node does not have it.
    pub fn values(self, name: &str) -> &'a [String] {
        self.properties().iter().find(|property| property.name() == name).map_or(&[], Property::values)
    }

    /// The text of its comment, `C`. Several values are joined by line breaks; a blank one is no comment.
    pub fn comment(self) -> Option<String> {
        comment_of(self.properties())
    }

    /// Its markup. A value that names no point of the board is left out here, and stays among the properties.
    pub fn marks(self) -> Vec<Mark> {
        marks_of(self.properties(), self.game.size)
    }

    /// The bytes that [`Game::set_data`] gave it; none if it has not.
    #[inline]
    pub fn data(self) -> &'a [u8] {
        self.attached()[1]
    }

    /// The policy that [`Game::set_policy`] gave it, as that was rounded.
    pub fn policy(self) -> Option<Vec<f32>> {
        Policy::decode(self.attached()[0])?.0.to_vec(self.game.size)
    }

    /// Its encoded policy and its data.
    #[inline]
    pub(crate) fn attached(self) -> [&'a [u8]; 2] {
        self.game.data.get(self.index as usize).map_or([&[], &[]], |[policy, data]| [policy, data])
    }

    /// The node before it.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        self.game.linked(self.slot().parent)
    }

    /// The nodes after it, the one that continues its line first.
    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.first_child(), |child| child.next_sibling())
    }

    #[inline]
    pub(crate) fn first_child(self) -> Option<Self> {
        self.game.linked(self.slot().first_child)
    }

    #[inline]
    pub(crate) fn next_sibling(self) -> Option<Self> {
        self.game.linked(self.slot().next_sibling)
    }

    #[inline]
    pub(crate) fn has_setup(self) -> bool {
        self.extras().is_some_and(|extras| !extras.setup.is_empty())
    }

    /// This node, its parent, and so on to the root.
    pub(crate) fn ancestry(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    #[inline]
    fn slot(self) -> &'a Slot {
        &self.game.slots[self.index as usize]
    }

    #[inline]
    fn extras(self) -> Option<&'a Extras> {
        self.game.extras.get(self.slot().extras as usize)
    }
}

impl fmt::Debug for GameNode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.index)?;
        self.parent().map_or(Ok(()), |parent| write!(f, " after #{}", parent.index))?;
        self.played().map_or(Ok(()), |played| write!(f, " {played}"))?;
        self.setup().try_for_each(|(point, stone)| write!(f, " {point}={stone:?}"))?;
        self.properties().iter().try_for_each(|property| write!(f, " {property:?}"))?;
        if self.data().is_empty() { Ok(()) } else { write!(f, " and {} bytes", self.data().len()) }
    }
}
