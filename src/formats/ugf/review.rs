//! The variations and comments of a UGF file.

use std::collections::HashMap;

use super::Reader;
use crate::formats::lines::Line;
use crate::go::{Color, EditError, GameNode, Move, NodeIndex};
use crate::sgf::Error;
use crate::sgf::report::WarningKind;

/// The most figures in a file. Each repeats the game's handicap, in order to take it off.
const MAX_FIGURES: usize = 10_000;

impl Reader {
    /// A review lists the game again as `NODE,id,colour,column,row`, with each variation after the node that it
    /// leaves. Gives the game's node for each id.
    pub fn read_variations(&mut self, lines: &[Line<'_>]) -> Result<HashMap<u32, NodeIndex>, Error> {
        // Without a review, the nodes count from 1 at the root.
        let mut nodes: HashMap<_, _> = (1..).zip(self.draft.game.main_line().map(GameNode::index)).collect();
        let mut current = NodeIndex::ROOT;
        let mut branches = Vec::new();
        for &line in lines.iter().filter(|line| !line.bytes.is_empty()) {
            let items: Vec<&str> = line.ascii().split(',').take(6).map(str::trim).collect();
            match (items[0], self.review_node(&items[1..])) {
                ("VARIATION", _) => branches.push(current),
                ("VARIATIONEND", _) => current = branches.pop().unwrap_or(current),
                ("NODE", Some((id, played))) => {
                    if let Some(played) = played {
                        current = self.draft.follow(line.number, current, played)?;
                    }
                    nodes.insert(id, current);
                }
                _ => self.draft.skip(line.number, line.ascii()),
            }
        }
        Ok(nodes)
    }

    fn review_node(&self, items: &[&str]) -> Option<(u32, Option<Move>)> {
        let [id, color, column, row, ..] = *items else { return None };
        let point =
            self.point(i32::from(column.parse::<u8>().ok()?) - 1, i32::from(row.parse::<u8>().ok()?) - 1);
        let played =
            ["1", "2"].contains(&color).then_some(Move { color: Color::white_if(color == "2"), point });
        Some((id.parse().ok()?, played))
    }

    /// `.Comment,id` comes before the lines of each.
    pub fn read_comments<'a>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'a String)>,
        nodes: &HashMap<u32, NodeIndex>,
    ) {
        let mut comments: Vec<(NodeIndex, String)> = Vec::new();
        let mut is_placed = false;
        for (number, text) in lines {
            if let Some(id) = text.strip_prefix(".Comment,") {
                let node = id.trim().parse().ok().and_then(|id| nodes.get(&id));
                comments.extend(node.map(|&node| (node, String::new())));
                is_placed = node.is_some();
                if !is_placed {
                    self.draft.repairs.note(
                        number,
                        WarningKind::Skipped,
                        "skipped a comment on no known move",
                    );
                }
            } else if let Some((_, comment)) = comments.last_mut().filter(|_| is_placed) {
                comment.extend([text, "\n"]);
            }
        }
        comments.iter().for_each(|(node, comment)| self.draft.comment(*node, comment));
    }

    /// `.Text,N` starts a comment on move N, and `.EndText` ends it. A diagram lies between `.Fig` and `.EndFig`, with
    /// its stones, its moves and its own `.Text`. It becomes a variation of the root that sets those stones up.
    pub fn read_figures<'a>(
        &mut self,
        mut lines: impl Iterator<Item = (usize, &'a String)>,
    ) -> Result<(), Error> {
        let main_line: Vec<_> = self.draft.game.main_line().map(GameNode::index).collect();
        let handicap: Vec<_> = self.draft.game.root().setup().map(|(point, _)| point).collect();
        let mut figures = 0;
        let mut figure = None;
        while let Some((number, text)) = lines.next() {
            let wrong = |error: EditError| Error::new(number, error.to_string());
            let mut items = text.split(',');
            match (items.next().unwrap_or_default(), figure, self.written_move(text)) {
                (".Fig", ..) if figures == MAX_FIGURES => {
                    return Err(Error::new(number, format!("the file has more than {MAX_FIGURES} figures")));
                }
                (".Fig", ..) => {
                    let game = &mut self.draft.game;
                    let node = game.add_node(NodeIndex::ROOT).map_err(wrong)?;
                    handicap
                        .iter()
                        .try_for_each(|&point| game.set_stone(node, point, None))
                        .map_err(wrong)?;
                    figures += 1;
                    figure = Some(node);
                }
                (".EndFig", ..) => figure = None,
                (".Text", ..) => {
                    let on_move =
                        items.next().and_then(|number| main_line.get(number.trim().parse::<usize>().ok()?));
                    // A line that starts with `.#` is a label.
                    let comment =
                        lines.by_ref().map(|(_, text)| text.as_str()).take_while(|&text| text != ".EndText");
                    let comment: Vec<_> = comment.filter(|text| !text.starts_with(".#,")).collect();
                    self.draft
                        .comment(figure.or(on_move.copied()).unwrap_or(NodeIndex::ROOT), &comment.join("\n"));
                }
                (_, Some(node), Some((_, Move { color, point: Some(point) }, true))) => {
                    self.draft.game.set_stone(node, point, Some(color)).map_err(wrong)?;
                }
                (_, Some(node), Some((_, played, _))) => {
                    figure = Some(self.draft.add_move(number, node, played)?)
                }
                _ if text.is_empty() => {}
                _ => self.draft.skip(number, text),
            }
        }
        Ok(())
    }
}
