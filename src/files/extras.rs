//! What an export says beside its games, in a private property, and what an import makes of that.
//!
//! Added comments also follow their node's own in `C`, where any program shows them. An import takes them off again,
//! unless another program has changed that text.

use std::collections::{BTreeMap, HashSet};

use crate::comments::{AddedComment, CommentBody, Owner};
use crate::engine::{Fields, Put};
use crate::go::{Game, GameNode, NodeIndex, Property};
use crate::identity::Arrivals;
use crate::players::{AliasRow, check_name};
use crate::store::{CommentId, GameId, MergeReport, Result, State};

const PROPERTY: &str = "OKONOMI";
const SEPARATOR: &str = "\n\n";

// The first byte of each value.
const NO_GAME: u8 = 0;
const SOURCE: u8 = 1;
const LINK: u8 = 2;
const ALIAS: u8 = 3;
const COMMENT: u8 = 4;

/// One value of the property.
pub(crate) enum Extra<'a> {
    /// The tree is there only for its other extras.
    NoGame,
    /// Who is credited with the record's own comments.
    Source(&'a str),
    /// A number that the records of one game share, and its splits.
    Link(u64, &'a [u64]),
    Alias(&'a AliasRow),
    /// A text comment. It is only shown, unless it is to be carried.
    Comment(&'a AddedComment<'a>, bool),
}

impl Extra<'_> {
    pub fn add_to(self, game: &mut Game, node: NodeIndex) -> Option<()> {
        let mut bytes = Vec::new();
        match self {
            Self::NoGame => bytes.push(NO_GAME),
            Self::Source(source) => bytes = [&[SOURCE], source.as_bytes()].concat(),
            Self::Link(key, splits) => {
                bytes.push(LINK);
                [key].iter().chain(splits).for_each(|&number| bytes.put_u64(number));
            }
            Self::Alias(row) => bytes = [&[ALIAS][..], &row.encode()].concat(),
            Self::Comment(added, is_carried) => {
                // A property has neither tabs nor carriage returns, so the text may not be shown quite as it is.
                let mut shown = Property::new("C").ok()?;
                shown.push(str::from_utf8(added.body).ok()?);
                let text = shown.values().first()?;
                let mut values = game.node(node)?.values("C").to_vec();
                match values.last_mut() {
                    Some(last) => last.extend([SEPARATOR, text]),
                    None => values.push(text.clone()),
                }
                set_comment(game, node, &values)?;
                bytes.push(COMMENT);
                bytes.put_count(text.len());
                bytes.put_u32(crc32fast::hash(text.as_bytes()));
                if is_carried {
                    // A row without its ids, its print and the text that is shown. An owner says only that it is on this node.
                    let owner = added.place.map(|_| Owner { print: 0, offset: 0 });
                    let body = if added.body == text.as_bytes() { &[] } else { added.body };
                    let history = added.history();
                    let versions = history.versions();
                    let row = AddedComment { id: CommentId(0), versions, place: None, owner, body, ..*added };
                    bytes.extend(&row.encode()[4..]);
                }
            }
        }
        game.add_property(node, PROPERTY, &hex::encode(bytes)).ok()
    }
}

/// Whether it is a comment that [`Writer::add_comment`](crate::Writer::add_comment) would have taken.
fn is_sound(added: &AddedComment<'_>) -> bool {
    let text = CommentBody::from(&*String::from_utf8_lossy(added.body));
    added.place.is_none() && added.tag.is_empty() && text.checked(Some(added.source)).is_ok()
}

fn set_comment(game: &mut Game, node: NodeIndex, values: &[String]) -> Option<()> {
    game.remove_property(node, "C");
    values.iter().try_for_each(|value| game.add_property(node, "C", value).ok())
}

/// What has been taken off one tree.
#[derive(Debug, Default)]
pub(crate) struct Extras {
    pub is_no_game: bool,
    pub source: Option<String>,
    link: Option<(u64, Vec<u64>)>,
    aliases: Vec<AliasRow>,
    /// Each as the number of its node, and its row.
    comments: Vec<(u32, Vec<u8>)>,
}

impl Extras {
    /// Leaves a game as it was before an export. A value that makes no sense is dropped.
    pub fn take_from(game: &mut Game) -> Option<Box<Self>> {
        let has_some = |node: &GameNode<'_>| !node.values(PROPERTY).is_empty();
        game.nodes().find(has_some)?;
        let nodes = game.nodes().zip(0..).filter(|(node, _)| has_some(node));
        let mut extras = Box::<Self>::default();
        for (node, number) in nodes.map(|(node, number)| (node.index(), number)).collect::<Vec<_>>() {
            let first = extras.comments.len();
            for value in game.remove_property(node, PROPERTY)?.values().iter().rev() {
                extras.take(game, (node, number), &hex::decode(value).unwrap_or_default());
            }
            extras.comments[first..].reverse();
        }
        Some(extras)
    }

    fn take(&mut self, game: &mut Game, (node, number): (NodeIndex, u32), bytes: &[u8]) -> Option<()> {
        let mut fields = Fields(bytes);
        match fields.u8()? {
            NO_GAME => self.is_no_game = game.node_count() == 1,
            SOURCE => self.source = Some(str::from_utf8(fields.0).ok()?.to_owned()),
            LINK => self.link = Some((fields.u64()?, std::iter::from_fn(|| fields.u64()).collect())),
            ALIAS => self.aliases.push(AliasRow::decode(&mut fields)?),
            COMMENT => {
                let mut values = game.node(node)?.values("C").to_vec();
                let last = values.pop()?;
                let (rest, text) = last.split_at_checked(last.len().checked_sub(fields.count()?)?)?;
                (crc32fast::hash(text.as_bytes()) == fields.u32()?).then_some(())?;
                if !rest.is_empty() {
                    values.push(rest.strip_suffix(SEPARATOR)?.to_owned());
                }
                if !fields.is_empty() {
                    let has_text = !AddedComment::decode(fields.0, true)?.body.is_empty();
                    let row = [fields.0, if has_text { &[] } else { text.as_bytes() }].concat();
                    AddedComment::decode(&row, true).filter(is_sound)?;
                    self.comments.push((number, row));
                }
                set_comment(game, node, &values)?;
            }
            _ => {}
        }
        Some(())
    }
}

/// What the trees of an import have carried.
#[derive(Debug, Default)]
pub(crate) struct Carried {
    games: BTreeMap<(u64, Vec<u64>), Vec<GameId>>,
    aliases: Vec<AliasRow>,
    /// Each row after its record, unless that was left out, and its node.
    comments: Vec<(Option<GameId>, u32, Vec<u8>)>,
    /// The comments so far, since two files may have the same.
    seen: HashSet<(Option<GameId>, Vec<u8>)>,
}

impl Carried {
    /// `id` is the stored record that the tree is.
    pub fn add(&mut self, extras: Extras, id: Option<GameId>) {
        if let Some((link, id)) = extras.link.zip(id) {
            self.games.entry(link).or_default().push(id);
        }
        self.aliases.extend(extras.aliases);
        for (node, row) in extras.comments {
            if self.seen.insert((id, row.clone())) {
                self.comments.push((id, node, row));
            }
        }
    }
}

impl State {
    /// Takes it all on as a merge would. Gives the number of comments that this adds.
    pub fn take_carried(&mut self, carried: Carried, arrivals: &mut Arrivals) -> Result<u64> {
        arrivals.games.extend(carried.games.into_iter().map(|((_, splits), records)| (records, splits)));
        let mut report = MergeReport::default();
        let is_sound =
            |row: &&AliasRow| [&row.alias, &row.player].iter().all(|name| check_name(name).is_ok());
        self.take_aliases(carried.aliases.iter().filter(is_sound), &mut report.conflicts)?;
        self.finish_builder()?;
        let store = self.view.clone();
        let mut comments = Vec::new();
        for &(id, offset, ref row) in &carried.comments {
            let Some(mut added) = AddedComment::decode(row, true) else { continue };
            if added.owner.is_some() {
                let Some(id) = id else { continue };
                let Some(record) = store.current_game(id)? else { continue };
                let place = store.place_in(id, offset)?;
                let board = store.board(place.1)?;
                added.owner = Some(Owner { print: record.print()?, offset });
                added.place = Some(place).filter(|_| board.symmetry_to(&added.board).is_some());
            }
            comments.push(added);
        }
        self.take_comments(|| comments.iter().copied().map(Ok), &mut report)?;
        Ok(report.comments)
    }
}
