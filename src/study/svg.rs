//! Drawing figures as SVG, with no reference to any font or file.

use super::Figure;
use crate::go::{Color, Mark, Point};

/// The distance between lines, in pixels.
const STEP: usize = 30;
/// From the edge of a figure to the first line of its board.
const MARGIN: usize = 46;
/// The least width of a figure that has a caption.
const CAPTION_WIDTH: usize = 300;
const LINE_HEIGHT: usize = 19;
/// What a caption allows for a Latin letter. Others may take twice as much.
const LETTER_WIDTH: usize = 8;
/// A sheet starts a new row of figures past this.
const SHEET_WIDTH: usize = 1300;
/// The most characters of a label that fit on a point.
const MAX_LABEL: usize = 6;
const PAPER: &str = "#fff";
const INK: &str = "#111";

impl Figure {
    /// One SVG document with some figures in rows, in black and white. Its text is in the reader's own sans-serif font.
    pub fn svg(figures: &[Self]) -> String {
        let mut body = String::new();
        let mut sheet = [0, 0];
        let mut corner = [0, 0];
        for figure in figures {
            let (drawing, [width, height]) = figure.drawing();
            if corner[0] + width > SHEET_WIDTH {
                corner = [0, sheet[1]];
            }
            body += &format!("<g transform=\"translate({} {})\">\n{drawing}</g>\n", corner[0], corner[1]);
            corner[0] += width;
            sheet = [sheet[0].max(corner[0]), sheet[1].max(corner[1] + height)];
        }
        let [width, height] = sheet.map(|side| side.max(1));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"sans-serif\" text-anchor=\"middle\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{PAPER}\"/>\n{body}</svg>\n"
        )
    }

    /// Its elements, and its width and height.
    fn drawing(&self) -> (String, [usize; 2]) {
        let [right, bottom] = self.centre(self.area.bottom_right());
        let mut elements = self.grid();
        elements.extend(self.points().filter_map(|point| self.stone(point)));
        elements.extend(self.marks.iter().filter_map(|mark| self.mark(mark)));
        elements.extend(self.points().flat_map(|point| self.overlay(point)));
        let paragraphs = self.paragraphs();
        let width = (right + MARGIN).max(if paragraphs.is_empty() { 0 } else { CAPTION_WIDTH });
        let mut height = bottom + STEP;
        let left = MARGIN - STEP / 2;
        for line in paragraphs.iter().flat_map(|text| wrap(text, (width - left - STEP / 2) / LETTER_WIDTH)) {
            height += LINE_HEIGHT;
            let style = format!("font-size=\"14\" text-anchor=\"start\" fill=\"{INK}\"");
            elements.push(format!("<text x=\"{left}\" y=\"{height}\" {style}>{}</text>", escape(&line)));
        }
        (elements.join("\n") + "\n", [width, height + STEP / 2])
    }

    fn centre(&self, point: Point) -> [usize; 2] {
        let origin = self.area.top_left();
        [point.x() - origin.x(), point.y() - origin.y()].map(|lines| MARGIN + STEP * usize::from(lines))
    }

    /// The lines and the coordinates. Where the board goes on, lines run half a step further.
    fn grid(&self) -> Vec<String> {
        let size = self.size();
        let first = self.area.top_left();
        let last = self.area.bottom_right();
        let overhang = |is_edge: bool| if is_edge { 0 } else { STEP / 2 };
        let [right, bottom] = self.centre(last);
        let left = MARGIN - overhang(first.x() == 0);
        let top = MARGIN - overhang(first.y() == 0);
        let right = right + overhang(last.x() + 1 == size.columns());
        let bottom = bottom + overhang(last.y() + 1 == size.rows());
        let line = |path: String, at: u8, lines: u8| {
            let width = if at == 0 || at + 1 == lines { 2.5 } else { 1.0 };
            format!(
                "<path d=\"{path}\" stroke=\"{INK}\" stroke-width=\"{width}\" stroke-linecap=\"square\"/>"
            )
        };
        let mut elements = Vec::new();
        for point in self.points() {
            let [x, y] = self.centre(point);
            let name = point.name(size);
            let (column, row) = name.split_at(1);
            if point.y() == first.y() {
                elements.push(line(format!("M{x} {top}V{bottom}"), point.x(), size.columns()));
                elements.extend(self.has_place.then(|| text([x, MARGIN - STEP + 2], column, 12, "#666")));
            }
            if point.x() == first.x() {
                elements.push(line(format!("M{left} {y}H{right}"), point.y(), size.rows()));
                elements.extend(self.has_place.then(|| text([MARGIN - STEP, y], row, 12, "#666")));
            }
        }
        elements
    }

    /// A point's stone, or what stands there instead.
    fn stone(&self, point: Point) -> Option<String> {
        let centre = self.centre(point);
        match self.board.stone(point) {
            Some(color) => Some(circle(centre, 14.0, fill(color), INK)),
            _ if self.ghost(point) == Some(None) => {
                Some(square(centre, STEP / 2, "fill=\"#888\" opacity=\"0.35\""))
            }
            _ if self.board.ko() == Some(point) => Some(square(centre, 6, &outline(INK))),
            _ => (self.has_place && self.is_star(point)).then(|| circle(centre, 2.5, INK, INK)),
        }
    }

    /// A point's number or letter, and the signs that the figure adds.
    fn overlay(&self, point: Point) -> Vec<String> {
        let centre = self.centre(point);
        let label = self.number_at(point).map(|number| number.to_string());
        let label = label.or(self.letter_at(point).map(String::from));
        let mut elements = Vec::from_iter(label.as_ref().map(|label| self.label(point, label)));
        if let Some(Some(color)) = self.ghost(point) {
            // It makes way for a letter.
            let (centre, radius) =
                if label.is_some() { (centre.map(|at| at + 10), 4.0) } else { (centre, 7.5) };
            elements.push(circle(centre, radius, fill(color), INK));
        }
        if self.extra.contains(point) {
            elements.extend(self.mark(&Mark::Square(point)));
        }
        if self.last_move == Some(point)
            && self.board.stone(point).is_some()
            && self.marks.iter().all(|mark| mark.point() != point)
        {
            elements.extend(self.mark(&Mark::Circle(point)));
        }
        elements
    }

    /// What shows on a point.
    fn ink(&self, point: Point) -> &'static str {
        if self.board.stone(point) == Some(Color::Black) { PAPER } else { INK }
    }

    fn label(&self, point: Point, label: &str) -> String {
        let centre = self.centre(point);
        let mut shown: String = label.chars().take(MAX_LABEL).collect();
        if shown.len() < label.len() {
            shown.push('…');
        }
        let height = (40 / width_of(&shown).max(1)).clamp(7, 17);
        let clearing = self.board.stone(point).is_none().then(|| circle(centre, 10.0, PAPER, "none"));
        clearing.unwrap_or_default() + &text(centre, &shown, height, self.ink(point))
    }

    fn mark(&self, mark: &Mark) -> Option<String> {
        let point = Some(mark.point()).filter(|&point| self.area.contains(point))?;
        let centre @ [x, y] = self.centre(point);
        let has_text = self.number_at(point).is_some() || self.letter_at(point).is_some();
        // A shape leaves a number readable.
        let style = outline(if has_text { "#888" } else { self.ink(point) });
        let path = |path: &str| format!("<path d=\"M{x} {y}{path}\" {style}/>");
        Some(match mark {
            Mark::Label(..) if has_text => return None,
            Mark::Label(_, label) => self.label(point, label),
            Mark::Circle(_) => format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"7\" {style}/>"),
            Mark::Square(_) => square(centre, 7, &style),
            Mark::Triangle(_) => path("m0 -10l8.5 15h-17z"),
            Mark::Cross(_) => path("m-6 -6l12 12m0 -12l-12 12"),
            Mark::Selected(_) => square(centre, 9, "fill=\"#888\" opacity=\"0.6\""),
            Mark::Territory(_, color) => circle(centre, 5.0, fill(*color), INK),
            Mark::Arrow(_, end) | Mark::Line(_, end) => {
                let [end_x, end_y] = self.centre(Some(*end).filter(|&end| self.area.contains(end))?);
                let right = end_x as f64 - x as f64;
                let down = end_y as f64 - y as f64;
                let head = if matches!(mark, Mark::Arrow(..)) { "m-10 -6l10 6l-10 6" } else { "" };
                let turn = format!("rotate({:.1} {x} {y})", down.atan2(right).to_degrees());
                let style = outline("#777");
                format!("<path d=\"M{x} {y}h{:.1}{head}\" transform=\"{turn}\" {style}/>", right.hypot(down))
            }
        })
    }
}

fn fill(color: Color) -> &'static str {
    if color == Color::Black { INK } else { PAPER }
}

fn outline(color: &str) -> String {
    format!("fill=\"none\" stroke=\"{color}\" stroke-width=\"2\"")
}

fn circle([x, y]: [usize; 2], radius: f64, fill: &str, stroke: &str) -> String {
    format!(
        "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"1.3\"/>"
    )
}

fn square([x, y]: [usize; 2], half: usize, style: &str) -> String {
    format!(
        "<rect x=\"{}\" y=\"{}\" width=\"{side}\" height=\"{side}\" {style}/>",
        x - half,
        y - half,
        side = 2 * half
    )
}

/// Centred by its baseline, since many programs ignore `dominant-baseline`.
fn text([x, y]: [usize; 2], text: &str, height: usize, color: &str) -> String {
    let baseline = y as f64 + 0.35 * height as f64;
    format!(
        "<text x=\"{x}\" y=\"{baseline:.1}\" font-size=\"{height}\" fill=\"{color}\">{}</text>",
        escape(text)
    )
}

/// Text as XML content. What XML cannot hold, or would turn the text around it, becomes U+FFFD.
fn escape(text: &str) -> String {
    let is_unfit = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_unfit, "\u{fffd}")
}

/// About how many Latin letters wide a text is.
fn width_of(text: &str) -> usize {
    text.chars().map(|c| if c < '\u{1100}' { 1 } else { 2 }).sum()
}

/// Breaks a paragraph at spaces, and inside any word that is longer than a line.
fn wrap(paragraph: &str, width: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in paragraph.split_ascii_whitespace() {
        let mut gap = " ";
        let pieces =
            if width_of(word) > width { word.split_inclusive(|_| true).collect() } else { vec![word] };
        for piece in pieces {
            match lines.last_mut() {
                Some(line) if line.is_empty() => *line += piece,
                Some(line) if width_of(line) + gap.len() + width_of(piece) <= width => {
                    line.extend([gap, piece])
                }
                _ => lines.push(piece.to_owned()),
            }
            gap = "";
        }
    }
    lines
}
