//! Taking apart a tree that holds several games, each in a branch with its own players.

use std::collections::{HashMap, HashSet};
use std::iter::once;

use crate::go::{EditError, Game, GameNode, NodeIndex, Property, first_value, is_game_information};
use crate::sgf::{Error, Record};

/// How many times the size of a tree its games may have together, with the opening written out in each.
const MAX_GROWTH: usize = 100;
/// Each player's name, and what goes with it.
const PLAYERS: [[&str; 3]; 2] = [["PB", "BR", "BT"], ["PW", "WR", "WT"]];
/// What a game needs of the nodes before its branch, besides their stones and its information.
const NEEDED: [&str; 3] = ["AP", "KO", "PL"];

/// The games of one part of a file, not yet numbered.
pub(crate) type PartRecords = Box<dyn Iterator<Item = Result<Record, Error>> + Send>;

/// The games of a record: first that of its main line, and then that of each variation that names other players.
pub(super) fn games(record: Record) -> PartRecords {
    let has_variations = record.game.main_line().count() < record.game.node_count();
    // An export is read as it was stored.
    if !has_variations || !record.game.root().values("OKONOMI").is_empty() {
        return Box::new(once(Ok(record)));
    }
    match starts(&record) {
        Err(error) => Box::new(once(Err(error))),
        Ok(starts) if starts.len() == 1 => Box::new(once(Ok(record))),
        Ok(starts) => {
            let owners = owners(&record.game, &starts);
            Box::new(starts.into_iter().map(move |start| {
                let taken = take_out(&record, start, &owners);
                taken.map_err(|error| Error::new(record.line(start), error))
            }))
        }
    }
}

/// The root, and the node that names the players of each other game.
fn starts(tree: &Record) -> Result<Vec<NodeIndex>, Error> {
    /// What lies on the way from the root to a node.
    #[derive(Clone, Copy, Default)]
    struct Way<'a> {
        players: [Option<&'a str>; 2],
        size: usize,
    }

    let main_nodes = tree.game.main_line().count();
    let mut ways = vec![Way::default(); tree.game.index_end()];
    let mut starts = vec![NodeIndex::ROOT];
    let mut tree_size = 0;
    let mut repeated_size = 0;
    for (place, node) in tree.game.nodes().enumerate() {
        let before = node.parent().map_or(Way::default(), |parent| ways[parent.index().get()]);
        let players = [0, 1].map(|side| first_value(node.values(PLAYERS[side][0])).or(before.players[side]));
        if place >= main_nodes && players != before.players {
            starts.push(node.index());
            repeated_size += before.size;
        }
        let values = node.properties().iter().flat_map(Property::values);
        let size = 1 + node.setup().count() + values.map(|value| 1 + value.len() / 8).sum::<usize>();
        tree_size += size;
        ways[node.index().get()] = Way { players, size: before.size + size };
    }
    if repeated_size > MAX_GROWTH * tree_size {
        let cause = format!("the games in its branches are over the limit of {MAX_GROWTH} times its size");
        return Err(Error::new(tree.line(NodeIndex::ROOT), cause));
    }
    Ok(starts)
}

/// The start of each node's game. A node that only leads to other games, and says nothing, is left out.
fn owners(tree: &Game, starts: &[NodeIndex]) -> HashMap<NodeIndex, NodeIndex> {
    let mut owners: HashMap<_, _> = starts.iter().map(|&start| (start, start)).collect();
    let nodes: Vec<_> = tree.nodes().collect();
    for node in &nodes {
        let inherited = node.parent().map_or(NodeIndex::ROOT, |parent| owners[&parent.index()]);
        owners.entry(node.index()).or_insert(inherited);
    }
    for node in nodes.into_iter().rev() {
        let owner = owners[&node.index()];
        let leads_away = node.first_child().is_some()
            && node.children().all(|child| owners.get(&child.index()) != Some(&owner));
        if leads_away && owner != node.index() && node.properties().is_empty() {
            owners.remove(&node.index());
        }
    }
    owners
}

/// A game has the moves that lead to its branch. The comments on those stay with the game that they belong to.
fn take_out(
    tree: &Record,
    start: NodeIndex,
    owners: &HashMap<NodeIndex, NodeIndex>,
) -> Result<Record, EditError> {
    let warnings = if start == NodeIndex::ROOT { tree.warnings.clone() } else { Vec::new() };
    let mut record = Record { game: Game::new(tree.game.size()), warnings, lines: Vec::new(), ..*tree };
    let mut add = |parent: Option<NodeIndex>, node: GameNode<'_>, properties: Vec<&Property>| {
        let game = &mut record.game;
        let new = parent.map_or(Ok(NodeIndex::ROOT), |parent| game.add_node(parent))?;
        record.lines.push((new, tree.line(node.index())));
        game.set_move(new, node.played())?;
        if node.has_setup() || !properties.is_empty() {
            game.fill_node(new, node.setup().collect(), properties.into_iter().cloned().collect());
        }
        Ok::<_, EditError>(new)
    };
    let first = tree.game.node(start).ok_or(EditError::UnknownNode)?;
    let mut parent = None;
    for (node, properties) in way_to(first).into_iter().rev() {
        parent = Some(add(parent, node, properties)?);
    }
    let mut waiting = vec![(parent, first)];
    while let Some((parent, node)) = waiting.pop() {
        let new = add(parent, node, node.properties().iter().collect())?;
        let children = node.children().filter(|child| owners.get(&child.index()) == Some(&start));
        waiting.extend(children.collect::<Vec<_>>().into_iter().rev().map(|child| (Some(new), child)));
    }
    Ok(record)
}

/// The nodes before a branch, the last first, each with the properties that hold of the branch's game too.
fn way_to(start: GameNode<'_>) -> Vec<(GameNode<'_>, Vec<&Property>)> {
    let mut overruled = HashSet::from(["RE"]);
    let with_properties = start.ancestry().map(|node| {
        let holds =
            |name: &str| NEEDED.contains(&name) || (is_game_information(name) && !overruled.contains(name));
        let properties = node.properties().iter().filter(|property| holds(property.name())).collect();
        overruled.extend(node.properties().iter().map(Property::name));
        let named = PLAYERS.into_iter().filter(|side| first_value(node.values(side[0])).is_some());
        overruled.extend(named.flatten());
        (node, properties)
    });
    let mut way: Vec<_> = with_properties.collect();
    way.split_off(1)
}
