//! Which games of the model are records of one played game, and what a dedupe does to them.

use std::collections::BTreeSet;

use okonomi::{CommentBody, Copies, GameId};

use super::amend::History;
use super::contents::{Contents, Note, Record, least};
use super::questions::Conditions;
use crate::common::NaiveBoard;

/// The stones of a board, however it is turned.
pub fn position(board: &NaiveBoard) -> NaiveBoard {
    least(&NaiveBoard { ko: None, ..board.clone() })
}

impl Record {
    fn shares_position(&self, other: &Self, move_number: u32) -> bool {
        let after = |record: &Self| {
            let line = &record.nodes[..record.main_line];
            line.iter().find(|node| node.move_number == move_number).map(|node| position(&node.board))
        };
        self.game.size() == other.game.size() && after(self) == after(other)
    }

    /// The rule of `Store::copies`.
    fn is_copy_of(&self, other: &Self) -> bool {
        if self.has_data() || other.has_data() {
            return self.game == other.game;
        }
        let shorter = self.moves().min(other.moves());
        let longer = self.moves().max(other.moves());
        let is_late = |&at: &u32| shorter - at <= 10 && 8 * (shorter - at) <= shorter && 3 * at >= 2 * longer;
        let Some(shared) = (20..=shorter).rev().filter(is_late).find(|&at| self.shares_position(other, at))
        else {
            return self.game == other.game;
        };
        let winners = self.info.outcome.zip(other.info.outcome);
        let winners_differ = winners.is_some_and(|(a, b)| a.winner != b.winner);
        !(shared < shorter && winners_differ) && (shared >= 50 || self.facts_agree(other))
    }

    fn facts_agree(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|record| record.info.date.map_or(String::new(), |it| it.to_string()));
        // The names of random games are alike only if their first words are.
        let are_alike = |a: &Option<String>, b: &Option<String>| {
            let start = |name: &String| name.to_lowercase().chars().take(3).collect::<String>();
            a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| start(a) == start(b))
        };
        let names_agree =
            are_alike(&self.info.black, &other.info.black) && are_alike(&self.info.white, &other.info.white);
        let both_name_the_day = ours.len().min(theirs.len()) == "2000-01-01".len();
        (ours.starts_with(&theirs) || theirs.starts_with(&ours)) && (both_name_the_day || names_agree)
    }
}

impl Contents {
    /// Every record in a group is a copy of the fullest, and no two copies are both left out.
    pub fn check_copies(&self, groups: &[Copies], conditions: &Conditions) {
        let record = |id: GameId| &self.games[id.0 as usize].record;
        let mut left: BTreeSet<GameId> = self.matching(conditions).into_iter().collect();
        for group in groups {
            assert!(left.remove(&group.fullest) && !group.others.is_empty(), "{group:?}");
            for &other in &group.others {
                assert!(left.remove(&other), "{group:?}");
                assert!(record(other).is_copy_of(record(group.fullest)), "{group:?}");
                assert!(record(other).nodes.len() <= record(group.fullest).nodes.len(), "{group:?}");
            }
        }
        for &a in &left {
            for &b in left.range(..a).filter(|&&b| record(a).is_copy_of(record(b))) {
                // Two games that come to one position by different ways need not be found.
                let two_thirds = |id| record(id).moves() - record(id).moves() / 3;
                let go_one_way =
                    [a, b].iter().all(|&id| record(a).shares_position(record(b), two_thirds(id)));
                assert!(!go_one_way, "games {a} and {b} are copies");
            }
        }
    }

    /// Gives how many comments are now on nodes, and how many on positions.
    pub fn dedupe(&mut self, groups: &[Copies]) -> [u64; 2] {
        let mut counts = [0; 2];
        for group in groups {
            let fullest = group.fullest.0 as usize;
            let mut said = self.texts_on(fullest);
            let saying = |note: &Note| (position(&note.board), note.body.clone(), note.source.clone());
            let mut added: Vec<_> =
                self.notes_on(fullest).into_iter().map(|id| saying(&self.notes[id])).collect();
            for id in group.others.iter().map(|id| id.0 as usize) {
                let mut moving = self.notes_on(id);
                moving.retain(|&id| !added.contains(&saying(&self.notes[id])));
                added.extend(moving.iter().map(|&id| saying(&self.notes[id])));
                let old = self.games[id].clone();
                for (node, facts) in old.record.nodes.iter().enumerate() {
                    let Some(text) = old.record.node(node).comment() else { continue };
                    if said.insert((position(&facts.board), text.trim().to_owned())) {
                        moving.push(self.notes.len());
                        self.notes.push(Note {
                            place: Some((id, node)),
                            board: facts.board.clone(),
                            body: CommentBody::from(text),
                            source: old.source().unwrap_or_default().to_owned(),
                            deleted: false,
                            history: History::default().continued(),
                        });
                    }
                }
                for note in moving {
                    self.move_note(note, fullest);
                    counts[usize::from(self.notes[note].place.is_none())] += 1;
                }
                for &name in old.edits.keys().filter(|&&name| name != "C") {
                    if !self.games[fullest].edits.contains_key(name) {
                        self.games[fullest].take_edit(name, &old);
                    }
                }
                self.games[id].removed = true;
            }
        }
        counts
    }

    fn texts_on(&self, game: usize) -> BTreeSet<(NaiveBoard, String)> {
        let entry = &self.games[game];
        let texts = self.comments(game).into_iter().filter_map(|said| {
            let node = &entry.record.nodes[said.node?.0 as usize - entry.root];
            Some((position(&node.board), said.body.text()?.trim().to_owned()))
        });
        texts.collect()
    }

    /// Puts a note on a game's first node with its position from its old place on, or else on the last before it.
    fn move_note(&mut self, id: usize, game: usize) {
        let nodes = &self.games[game].record.nodes;
        let note = &mut self.notes[id];
        let old = note.place.unwrap().1.min(nodes.len());
        let wanted = position(&note.board);
        let found = (old..nodes.len()).chain((0..old).rev()).find(|&at| position(&nodes[at].board) == wanted);
        note.place = found.map(|node| (game, node));
    }
}
