//! Pandanet's UGF and UGI: a `[Header]` of `Key=value`, the moves in `[Data]`, and sections for a review.

use std::collections::HashMap;

use super::draft::{Draft, Line, MAX_LINES, decode_lines, lines, unreadable};
use crate::go::{Color, EditError, GameNode, Move, NodeIndex, Point, Points, Size};
use crate::sgf::{Error, Part, Record, Repairs, WarningKind};

/// The sections that are read.
const SECTIONS: [&str; 5] = ["[Header]", "[Data]", "[Figure]", "[ReviewNode]", "[ReviewComment]"];
/// Stands for all the others, such as `[Files]`.
const OTHER_SECTIONS: &str = "other";
const PASSES: [&str; 5] = ["YA", "YS", "YR", "YZ", "ZZ"];
/// The most figures in a file. Each repeats the game's handicap, in order to take it off.
const MAX_FIGURES: usize = 10_000;

pub(super) fn is_start(head: &[u8]) -> bool {
    let mut written = lines(head).filter(|line| !matches!(line.bytes, [] | [b'#', ..]));
    written.next().is_some_and(|line| line.bytes.eq_ignore_ascii_case(b"[Header]"))
}

pub(super) fn read(part: &Part) -> Result<Record, Error> {
    let sections = sections(&part.bytes)?;
    let section = |name: &str| sections.get(name).map_or(&[][..], Vec::as_slice);
    if !sections.contains_key("[Header]") || !sections.contains_key("[Data]") {
        return Err(Error::new(1, "the file holds no UGF game; one has a [Header] and its [Data]"));
    }
    let header_lines = section("[Header]");
    let mut labels = header_lines.iter().filter_map(|line| line.bytes.strip_prefix(b"Lang="));
    let label = labels.find(|label| !label.is_empty()).unwrap_or(b"SJIS");
    let mut repairs = Repairs::default();
    let text_lines = [header_lines, section("[Figure]"), section("[ReviewComment]")].concat();
    let texts = decode_lines(part, &text_lines, label, &mut repairs);
    let mut texts = text_lines.iter().map(|line| line.number).zip(&texts);
    let header = Header::new(texts.by_ref().take(header_lines.len()));

    let mut reader = Reader::new(&header, repairs)?;
    read_facts(&mut reader.draft, &header);
    section("[Data]").iter().try_for_each(|&line| reader.read_move(line))?;
    // Many files say 0, and it is not known whether any counts the handicap stones.
    let stones = reader.draft.game.node_count() - 1 + reader.draft.game.root().setup().count();
    if header.value("Moves").parse().is_ok_and(|moves: usize| stones < moves) {
        reader.draft.cut_off(section("[Data]").last().map_or(1, |line| line.number));
    }
    let nodes = reader.read_variations(section("[ReviewNode]"))?;
    reader.read_figures(texts.by_ref().take(section("[Figure]").len()))?;
    reader.read_comments(texts, &nodes);
    if let Some(line) = section(OTHER_SECTIONS).iter().find(|line| !line.bytes.is_empty()) {
        let cause = "skipped a section, such as one with pictures";
        reader.draft.repairs.note(line.number, WarningKind::Skipped, cause);
    }
    Ok(reader.draft.finish())
}

fn sections(bytes: &[u8]) -> Result<HashMap<&'static str, Vec<Line<'_>>>, Error> {
    let mut sections: HashMap<_, Vec<_>> = HashMap::new();
    let mut current = "";
    for line in lines(bytes) {
        if line.number > MAX_LINES {
            return Err(Error::new(line.number, format!("the file has more than {MAX_LINES} lines")));
        }
        match SECTIONS.iter().find(|name| line.bytes.eq_ignore_ascii_case(name.as_bytes())) {
            Some(name) if sections.insert(*name, Vec::new()).is_some() => {
                return Err(Error::new(line.number, format!("the file has a second {name}")));
            }
            Some(name) => current = name,
            None if starts_other_section(line, current) => current = OTHER_SECTIONS,
            None => sections.entry(current).or_default().push(line),
        }
    }
    Ok(sections)
}

/// In a comment, a line in brackets is text unless it is known for a section.
fn starts_other_section(line: Line<'_>, current: &str) -> bool {
    let is_known = ["[Files]", "[Remote]", "[Comment]", "[MessageLine]", "[End]"].contains(&line.ascii());
    is_known || !["[Figure]", "[ReviewComment]"].contains(&current) && matches!(line.bytes, [b'[', .., b']'])
}

/// The line and the value of each key.
struct Header<'a>(HashMap<&'a str, (usize, &'a str)>);

impl<'a> Header<'a> {
    fn new(lines: impl Iterator<Item = (usize, &'a String)>) -> Self {
        let entry = |(number, text): (usize, &'a String)| {
            text.split_once('=').map(|(key, value)| (key.trim(), (number, value.trim())))
        };
        Self(lines.filter_map(entry).collect())
    }

    fn line(&self, key: &str) -> usize {
        self.0.get(key).map_or(1, |entry| entry.0)
    }

    fn value(&self, key: &str) -> &'a str {
        self.0.get(key).map_or("", |entry| entry.1)
    }

    /// Most values are lists with commas.
    fn item(&self, key: &str, place: usize) -> &'a str {
        self.value(key).split(',').nth(place).map_or("", str::trim)
    }
}

fn read_facts(draft: &mut Draft, header: &Header<'_>) {
    for color in [Color::Black, Color::White] {
        let keys = |number: usize| {
            let player =
                if number == 1 { format!("Player{color}") } else { format!("Player{color}{number}") };
            [player, format!("{color}Memb{number}")].into_iter().find(|key| !header.item(key, 0).is_empty())
        };
        let team: Vec<String> = (1..).map_while(keys).collect();
        let [names, ranks] = [0, 1].map(|place| {
            team.iter()
                .map(|key| header.item(key, place))
                .filter(|item| !item.is_empty())
                .collect::<Vec<_>>()
                .join(" & ")
        });
        draft.set_player(color, &names, &ranks);
    }
    let title: Vec<&str> = header.value("Title").split(',').filter(|item| !item.trim().is_empty()).collect();
    draft.set("EV", &title.join(" "));
    for (property, key) in [("PC", "Place"), ("GC", "Comment"), ("CP", "Copyright"), ("AN", "Commentator")] {
        draft.set(property, header.value(key));
    }
    let rules = match header.value("Rule") {
        "JPN" => "Japanese",
        "CH" | "CHN" => "Chinese",
        rules => rules,
    };
    draft.set("RU", rules);
    draft.set_date(header.item("Date", 0));
    if header.item("Hdcp", 0) != "0" {
        draft.set("HA", header.item("Hdcp", 0));
    }
    if let Ok(komi) = header.item("Hdcp", 1).parse() {
        draft.game.set_komi(komi);
    }
    let margin = header.item("Winner", 1).parse::<Points>().ok().filter(|margin| margin.hundredths() > 0);
    let how = match header.item("Winner", 1) {
        "C" => "R".to_owned(),
        "F" | "F2" => "F".to_owned(),
        "T" => "T".to_owned(),
        _ => margin.map_or(String::new(), |margin| margin.to_string()),
    };
    match header.item("Winner", 0) {
        winner @ ("B" | "W") => draft.set("RE", &format!("{winner}+{how}")),
        "D" => draft.set("RE", "Draw"),
        "N" | "N1" => draft.set("RE", "Void"),
        "O" => draft.set("RE", "Both lost"),
        _ => {}
    }
}

struct Reader {
    draft: Draft,
    /// Whether rows count from the bottom.
    counts_up: bool,
}

impl Reader {
    fn new(header: &Header<'_>, repairs: Repairs) -> Result<Self, Error> {
        let crypt = header.value("Crypt");
        if !["", "0"].contains(&header.item("Crypt", 0)) && !crypt.contains("PLAIN_UGF_FILE") {
            return Err(Error::new(header.line("Crypt"), "the file is enciphered"));
        }
        let size = match header.value("Size") {
            "" => Size::STANDARD,
            size => size.parse().map_err(|_| unreadable(header.line("Size"), size, "a size from 1 to 25"))?,
        };
        let counts_up = header.value("CoordinateType").eq_ignore_ascii_case("IGS");
        Ok(Self { draft: Draft::new(size, repairs), counts_up })
    }

    /// Takes a column and a row from 0.
    fn point(&self, x: i32, row: i32) -> Option<Point> {
        let rows = i32::from(self.draft.game.size().rows());
        self.draft.point(x, if self.counts_up { rows - 1 - row } else { row })
    }

    /// `QP,B1,1,0` is the point, the colour and the player, the move's number, and its seconds. This gives the first
    /// as it is written, the move, and whether it is a stone that is set up.
    fn written_move<'a>(&self, text: &'a str) -> Option<(&'a str, Move, bool)> {
        let items: Vec<&str> = text.split(',').take(4).map(str::trim).collect();
        let [written, player, number, ..] = items[..] else { return None };
        let letters: [u8; 2] = written.as_bytes().try_into().ok().filter(|_| !number.is_empty())?;
        let [x, row] = letters.map(|letter| i32::from(letter.to_ascii_uppercase()) - i32::from(b'A'));
        // A pass may have `MK` for its player.
        let color = if player == "MK" { self.draft.to_play() } else { player.get(..1)?.parse().ok()? };
        Some((written, Move { color, point: self.point(x, row) }, number == "0"))
    }

    fn read_move(&mut self, line: Line<'_>) -> Result<(), Error> {
        match self.written_move(line.ascii()) {
            Some((_, Move { color, point: Some(point) }, true)) => {
                self.draft.place(line.number, point, color)?
            }
            Some((written, played, _)) if played.point.is_none() && PASSES.contains(&written) => {
                self.draft.play(line.number, played)?;
            }
            Some((written, Move { color, point }, _)) => {
                self.draft.play_stone(line.number, color, point, written.escape_debug())?;
            }
            None if matches!(line.bytes, [] | [b'#', ..] | b".EndFig") => {}
            None if line.bytes.starts_with(b".") => self.draft.skip(line.number, line.ascii()),
            None if line.is_whole => return Err(unreadable(line.number, line.ascii(), "a move")),
            None => self.draft.cut_off(line.number),
        }
        Ok(())
    }

    /// A review lists the game again as `NODE,id,colour,column,row`, with each variation after the node that it
    /// leaves. Gives the game's node for each id.
    fn read_variations(&mut self, lines: &[Line<'_>]) -> Result<HashMap<u32, NodeIndex>, Error> {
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
    fn read_comments<'a>(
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
                    let cause = "skipped a comment on no known move";
                    self.draft.repairs.note(number, WarningKind::Skipped, cause);
                }
            } else if let Some((_, comment)) = comments.last_mut().filter(|_| is_placed) {
                comment.extend([text, "\n"]);
            }
        }
        comments.iter().for_each(|(node, comment)| self.draft.comment(*node, comment));
    }

    /// `.Text,N` starts a comment on move N, and `.EndText` ends it. A diagram lies between `.Fig` and `.EndFig`, with
    /// its stones, its moves and its own `.Text`. It becomes a variation of the root that sets those stones up.
    fn read_figures<'a>(
        &mut self,
        mut lines: impl Iterator<Item = (usize, &'a String)>,
    ) -> Result<(), Error> {
        let main_line: Vec<_> = self.draft.game.main_line().map(GameNode::index).collect();
        let handicap: Vec<_> = self.draft.game.root().setup().map(|(point, _)| point).collect();
        let mut figures = 0;
        let mut figure = None;
        while let Some((number, text)) = lines.next() {
            let wrong = |error: EditError| Error::new(number, error);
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
