//! An SVG document: square panels in a grid, each with a caption.

use std::fmt::{self, Write};

pub(super) const PAPER: &str = "#fffdf8";
pub(super) const INK: &str = "#2b2d33";
pub(super) const FAINT: &str = "#8d887d";

/// Colours that the eye tells apart from each other and from the board.
pub(super) const PALETTE: [&str; 12] = [
    "#d1402f", "#1f6fb5", "#1b8a5a", "#8a4bb0", "#e08600", "#0e9aa7", "#d1478c", "#7a5230",
    "#6f8f12", "#27357e", "#8c1c3a", "#55606b",
];

/// The palette's colours, and after them hues a golden angle apart, in three dark shades.
pub(super) fn colour(index: usize) -> String {
    if let Some(&colour) = PALETTE.get(index) {
        return colour.to_owned();
    }
    let (hue, middle) = (index as f64 * 137.508, [70.0, 95.0, 120.0][index % 3]);
    let channel = |phase: f64| (middle + 70.0 * (hue - phase).to_radians().cos()).round() as u8;
    format!("#{:02x}{:02x}{:02x}", channel(0.0), channel(120.0), channel(240.0))
}

/// A queen on the unit square.
const DEFINITIONS: &str = r##"<defs>
<g id="queen" transform="scale(.01)"><path d="M27 72 16 33 33 55 32 24 44 52 50 19 56 52 68 24 67 55 84 33 73 72Z"/><circle cx="16" cy="31" r="5.5"/><circle cx="32" cy="22" r="5.5"/><circle cx="50" cy="17" r="5.5"/><circle cx="68" cy="22" r="5.5"/><circle cx="84" cy="31" r="5.5"/><rect x="24" y="76" width="52" height="10" rx="4"/></g>
</defs>"##;

/// The parts of one panel. Elements are added with `write!`, which cannot fail here.
#[derive(Debug)]
pub(super) struct Panel {
    /// The panel shows the square from `-margin` to `extent + margin`.
    extent: f64,
    margin: f64,
    elements: String,
}

impl Panel {
    pub fn new(extent: f64, margin: f64) -> Self {
        Self { extent, margin, elements: String::new() }
    }

    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        self.elements.write_fmt(text).expect("a string takes any text");
    }
}

/// Lays out captioned panels, each `side` pixels wide.
pub(super) fn sheet(title: &str, side: usize, panels: &[(Panel, String)]) -> String {
    sheet_with_key(title, side, panels, &[])
}

/// The same, above a key: each line of it has a mark, drawn on the unit square, and its meaning.
pub(super) fn sheet_with_key(
    title: &str,
    side: usize,
    panels: &[(Panel, String)],
    key: &[(Panel, &str)],
) -> String {
    const KEY_LINE: usize = 26;
    const GAP: usize = 20;
    const CAPTION: usize = 22;
    const USUAL_WIDTH: usize = 1100;

    let count = panels.len().max(1);
    let rows = count.div_ceil((USUAL_WIDTH / side).max(count.isqrt()));
    let columns = count.div_ceil(rows);
    let (step_x, step_y) = (side + GAP, side + CAPTION + GAP);
    let key_top = GAP / 2 + rows * step_y;
    let key_width = key.iter().map(|(_, meaning)| 4 * GAP + 7 * meaning.len()).max().unwrap_or(0);
    let key_height = if key.is_empty() { 0 } else { GAP / 2 + key.len() * KEY_LINE };
    let (width, height) = ((GAP + columns * step_x).max(key_width), key_top + key_height);
    let mut page = Panel::new(0.0, 0.0);
    writeln!(
        page,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\">\n\
         <title>{title}</title>\n{DEFINITIONS}\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{PAPER}\"/>"
    );
    let nothing = [(Panel::new(1.0, 0.0), "none".to_owned())];
    for (index, (panel, caption)) in
        if panels.is_empty() { &nothing } else { panels }.iter().enumerate()
    {
        let (x, y) = (GAP + index % columns * step_x, GAP + index / columns * step_y);
        let Panel { extent, margin, elements } = panel;
        let scale = side as f64 / (extent + 2.0 * margin);
        // A character is about 0.55 of the font's size wide.
        let font = (side as f64 / (0.55 * caption.len() as f64)).min(13.0);
        writeln!(
            page,
            "<g transform=\"translate({x} {y}) scale({scale:.4}) translate({margin} {margin})\">\n{elements}</g>\n\
             <text x=\"{}\" y=\"{}\" font-size=\"{font:.1}\" fill=\"{INK}\">{caption}</text>",
            x + side / 2,
            y + side + CAPTION - 4,
        );
    }
    for (line, (mark, meaning)) in key.iter().enumerate() {
        let y = key_top + line * KEY_LINE;
        writeln!(
            page,
            "<g transform=\"translate({GAP} {y}) scale(20)\">\n{}</g>\n\
             <text x=\"{}\" y=\"{}\" font-size=\"13\" text-anchor=\"start\" fill=\"{INK}\">{meaning}</text>",
            mark.elements,
            GAP + 30,
            y + 15,
        );
    }
    page.elements + "</svg>\n"
}

/// A number with its noun: `1 conflict`, `2 conflicts`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
