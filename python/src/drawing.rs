//! A board as a picture. One unit is the distance between two lines.

use okonomi::{Board, Color};

const PIXELS_PER_LINE: u32 = 20;

pub fn svg(board: &Board) -> String {
    let size = board.size();
    let [width, height] = [size.columns(), size.rows()].map(|lines| u32::from(lines) + 2);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" viewBox="-1.7 -0.8 {width} {height}">"#,
            width * PIXELS_PER_LINE
        ),
        format!(r##"<rect x="-1.7" y="-0.8" width="{width}" height="{height}" fill="#dcb35c"/>"##),
        r#"<g stroke="black" stroke-width="0.04" font-size="0.55" font-family="sans-serif" text-anchor="middle">"#.into(),
    ];
    let [right, bottom] = [size.columns() - 1, size.rows() - 1];
    let label =
        |x: f32, y: f32, text: &str| format!(r#"<text x="{x}" y="{y}" dy="0.2" stroke="none">{text}</text>"#);
    for point in size.points() {
        let [x, y] = [point.x(), point.y()];
        let name = point.name(size);
        let (letter, number) = name.split_at(1);
        if y == 0 {
            parts.push(format!(r#"<path d="M{x} 0V{bottom}"/>"#));
            parts.push(label(x.into(), f32::from(bottom) + 1.0, letter));
        }
        if x == 0 {
            parts.push(format!(r#"<path d="M0 {y}H{right}"/>"#));
            parts.push(label(-1.0, y.into(), number));
        }
    }
    for (point, color) in board.stones() {
        let fill = if color == Color::Black { "black" } else { "white" };
        parts.push(format!(r#"<circle cx="{}" cy="{}" r="0.47" fill="{fill}"/>"#, point.x(), point.y()));
    }
    if let Some(ko) = board.ko() {
        parts.push(format!(r#"<path d="M{} {}m-.25 -.25h.5v.5h-.5z" fill="none"/>"#, ko.x(), ko.y()));
    }
    parts.push("</g></svg>".into());
    parts.concat()
}
