//! Finding out where the notes and edits of replaced games have gone.
//!
//! Which new game is an old one's heir is the store's to judge. But each note must still be there, on the stones that
//! it was written for, and each edit must be one that an old game had.

use okonomi::{CommentId, GameId, Store};

use super::contents::Contents;

impl Contents {
    /// Takes the games that have left their files, and gives the number of notes and of edits that were handed over.
    pub fn follow_heirs(&mut self, old_games: &[usize], store: &Store) -> [usize; 2] {
        let notes = old_games.iter().flat_map(|&game| self.notes_on(game)).collect::<Vec<_>>();
        notes.iter().for_each(|&id| self.follow_note(id, store));
        [notes.len(), self.follow_edits(old_games, store)]
    }

    fn follow_note(&mut self, id: usize, store: &Store) {
        let comment = store.comment(CommentId(id as u64)).expect("a comment is lost");
        let place = comment.node.map(|node| self.locate(node.0 as usize).unwrap());
        let note = &self.notes[id];
        if place == note.place {
            return;
        }
        let (old_game, old_node) = note.place.unwrap();
        let old = &self.games[old_game].record;
        match place {
            Some((game, node)) => {
                let board = self.games[game].record.nodes[node].board.clone();
                assert_eq!((board.size, &board.cells), (note.board.size, &note.board.cells));
                self.notes[id].board = board;
            }
            None if old.nodes[old_node].board.cells == note.board.cells => {
                let twin = self.first(|_, entry| entry.record.game == old.game);
                assert!(
                    twin.is_none() || self.games[old_game].is_synced(),
                    "a comment has left a game that only moved"
                );
            }
            None => {}
        }
        self.notes[id].place = place;
    }

    fn follow_edits(&mut self, old_games: &[usize], store: &Store) -> usize {
        let old_games: Vec<_> = old_games.iter().map(|&id| self.games[id].clone()).collect();
        let mut count = 0;
        for (id, heir) in (0..).map(GameId).zip(&mut self.games).filter(|(_, entry)| !entry.removed) {
            for name in store.edited_properties(id).unwrap() {
                if heir.edits.contains_key(name.as_str()) {
                    continue;
                }
                let game = store.game(id).unwrap();
                let giver = old_games.iter().find_map(|old| {
                    let (&name, _) = old.edits.get_key_value(name.as_str())?;
                    (old.record.game.root().values(name) == game.root().values(name)).then_some((name, old))
                });
                let (name, old) = giver.expect("an edit has come from nowhere");
                heir.take_edit(name, old);
                count += 1;
            }
        }
        count
    }
}
