//! Comments and edits on a real store and on the model, side by side.

use okonomi::comments::{CommentBody, CommentPlace};
use okonomi::edits::Edit;
use okonomi::store::CommentId;
use okonomi::{GameId, NodeId};

use super::check::unless;
use super::contents::Note;
use super::questions::{Conditions, SOURCES, TAGS};
use super::run::Run;
use crate::common::{Rng, random_text};

/// Properties that filters, win counts, sources and lookups depend on, and one that nothing does.
const PROPERTIES: [(&str, &[&str]); 10] = [
    ("PB", &["Ada Stone", "Kim Dol", "kim do-l"]),
    ("WR", &["9p", "3k", "Meijin"]),
    ("EV", &["Winter Cup", "League"]),
    ("AN", &["A reviewer", "club"]),
    ("DT", &["1853-07", "2000-01-01"]),
    ("RE", &["B+R", "W+T", "0", "Void"]),
    ("RE", &["B+1.5", "W+1.5"]),
    ("KM", &["6.5", "0"]),
    ("C", &["Again.", "A good game.", " "]),
    ("XY", &["]\\ 黒"]),
];

fn random_body(rng: &mut Rng) -> CommentBody {
    match rng.below(4) {
        0 => CommentBody::Text("Again.".into()),
        1 => CommentBody::Text(random_text(rng) + "."),
        len => CommentBody::Data { tag: rng.pick(&TAGS).into(), bytes: rng.bytes(len - 2) },
    }
}

impl Run {
    pub(super) fn comment(&mut self, rng: &mut Rng) {
        let contents = &self.working.0;
        let source = rng.maybe(2, |rng| rng.pick(&SOURCES)).unwrap_or_default();
        let body = random_body(rng);
        let add = |place| self.writer().add_comment(place, body.clone(), source);
        let (id, place, board) = if rng.one_in(3) {
            let board = self.random_board(rng);
            let real = board.to_board();
            (
                self.writer().add_comment(CommentPlace::Board(&real), body.clone(), source).unwrap(),
                None,
                board,
            )
        } else {
            let root = contents.games.get(rng.below(contents.games.len() + 1)).map_or(0, |entry| entry.root);
            let node = if rng.one_in(2) { root + rng.below(3) } else { rng.below(contents.next_node() + 1) };
            let Some(id) = contents.at_node(node, add(CommentPlace::Node(NodeId(node as u64)))) else {
                return;
            };
            let (game, at) = contents.locate(node).unwrap();
            (id, Some((game, at)), contents.games[game].record.nodes[at].board.clone())
        };
        assert_eq!(id.0, contents.notes.len() as u64);
        self.working.0.notes.push(Note { place, board, body, source: source.to_owned(), deleted: false });
    }

    pub(super) fn edit_comment(&mut self, rng: &mut Rng) {
        let id = rng.below(self.working.0.notes.len() + 1);
        let body = random_body(rng);
        let source = rng.maybe(3, |rng| rng.pick(&SOURCES));
        let edited = self.writer().edit_comment(CommentId(id as u64), body.clone(), source);
        let Some(()) = unless(edited, self.working.0.note_error(id)) else { return };
        let old = &mut self.working.0.notes[id];
        *old = Note { body, source: source.unwrap_or(&old.source).to_owned(), ..old.clone() };
    }

    pub(super) fn delete_comment(&mut self, rng: &mut Rng) {
        let id = rng.below(self.working.0.notes.len() + 1);
        let deleted = self.writer().delete_comment(CommentId(id as u64));
        let Some(()) = unless(deleted, self.working.0.note_error(id)) else { return };
        self.working.0.notes[id].deleted = true;
    }

    /// Edits a few games by id, one of which may be refused, or all that a filter keeps.
    pub(super) fn edit(&mut self, rng: &mut Rng, by_filter: bool) {
        let mut changes = std::collections::BTreeMap::new();
        let mut edit = Edit::new();
        for _ in 0..rng.between(1, 3) {
            let (name, values) = rng.pick(&PROPERTIES);
            let value = Some(rng.pick(values)).filter(|_| !rng.one_in(4));
            changes.insert(name, value);
            edit = match value {
                Some(value) => edit.set(name, value),
                None => edit.unset(name),
            };
        }
        let contents = &self.working.0;
        let (ids, changed) = if by_filter {
            let conditions = Conditions::singles(rng, &self.setting.shape.sizes);
            let conditions = rng.pick(&conditions);
            let (ids, changed) = self.writer().edit_matching(&conditions.filter(), &edit).unwrap();
            let first_of = |lead: GameId| {
                let records = conditions.records_of(contents, lead.0 as usize).into_iter();
                records
                    .map(|id| GameId(id as u64))
                    .find(|id| conditions.keeps_record(contents, id.0 as usize))
            };
            assert_eq!(
                ids,
                contents.matching(&conditions).into_iter().filter_map(first_of).collect::<Vec<_>>()
            );
            (ids, changed)
        } else {
            let ids: Vec<_> =
                (0..rng.between(1, 3)).map(|_| GameId(rng.below(contents.games.len() + 1) as u64)).collect();
            let refusal = ids.iter().find_map(|id| contents.game_error(id.0 as usize));
            let Some(changed) = unless(self.writer().edit(&ids, &edit), refusal) else { return };
            (ids, changed)
        };
        let mut expected = 0;
        for id in ids {
            let changed =
                changes.iter().filter(|&(name, &value)| self.working.0.edit(id.0 as usize, name, value));
            expected += u64::from(changed.count() > 0);
        }
        assert_eq!(changed, expected);
    }
}
