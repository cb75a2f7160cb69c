//! The nodes about which something has been said.

use std::collections::BTreeMap;

use crate::filter::Filter;
use crate::lookup::Query;
use crate::store::{CommentId, NodeId, Result, Store, cached};

/// Where the text comments of a snapshot are. Some of the nodes may have lost their comments since, or their games.
#[derive(Debug, Default)]
pub(crate) struct Spoken {
    /// In order.
    nodes: Vec<(NodeId, Said)>,
    /// For each segment, the games that have any of those nodes, in order.
    pub games: Vec<Vec<u32>>,
    /// For each position that has comments of its own, their ids.
    pub positions: Vec<Vec<CommentId>>,
}

/// Where to find what was said about a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Said {
    InRecord,
    Added(CommentId),
    /// By its place in [`Spoken::positions`].
    OnPosition(usize),
}

impl Spoken {
    pub fn about(&self, node: NodeId) -> impl Iterator<Item = Said> {
        let rest = &self.nodes[self.nodes.partition_point(|&(its_node, _)| its_node < node)..];
        rest.iter().take_while(move |&&(its_node, _)| its_node == node).map(|&(_, said)| said)
    }

    fn gather(store: &Store) -> Result<Self> {
        let mut spoken = Self::default();
        for (number, segment) in store.segments().iter().enumerate() {
            let mut push = |node: u32| spoken.nodes.push((segment.node_id(node), Said::InRecord));
            segment.commented.for_each(&segment.file, |_, payload| {
                segment.indexed_node(&segment.commented, payload).map(&mut push)
            })?;
            store.amended(number)?.amendments.newly_commented.iter().for_each(|&(_, root)| push(root));
        }
        spoken.gather_added(store)?;
        spoken.nodes.sort_unstable();

        spoken.games = vec![Vec::new(); store.segments().len()];
        for &(id, _) in &spoken.nodes {
            let Some(number) = store.segment_of_node(id) else { continue };
            let segment = &store.segments()[number];
            let Ok(node) = segment.node_number(id) else { continue };
            let game = segment.game_of(node)?.number;
            if spoken.games[number].last() != Some(&game) {
                spoken.games[number].push(game);
            }
        }
        Ok(spoken)
    }

    fn gather_added(&mut self, store: &Store) -> Result<()> {
        // A position is known by its first node, however its board is turned.
        let mut positions = BTreeMap::new();
        for placed in store.kept_added(&Filter::new()) {
            let (_, added) = placed?;
            if !added.tag.is_empty() {
                continue;
            }
            if let Some((_, node)) = added.place {
                self.nodes.push((node, Said::Added(added.id)));
            } else if let Some(first) = store.find(&added.board)? {
                positions.entry(first.node).or_insert_with(Vec::new).push(added.id);
            }
        }
        for (first, ids) in positions {
            for hit in
                store.lookup(&store.board(first)?, &Query::new().filter(Filter::new().records(true)))?.hits()
            {
                self.nodes.push((hit?.node, Said::OnPosition(self.positions.len())));
            }
            self.positions.push(ids);
        }
        Ok(())
    }
}

impl Store {
    /// It is gathered on first use.
    pub(crate) fn spoken(&self) -> Result<&Spoken> {
        cached(&self.0.spoken, || Spoken::gather(self))
    }
}
