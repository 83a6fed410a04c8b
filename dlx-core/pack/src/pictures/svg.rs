//! Figures side by side, as one SVG document.

use std::fmt::Write;

use quick_xml::escape::escape;

use super::Figure;
use super::outline::{Corner, boundary, corners, units};
use crate::board::Board;
use crate::error::Fault;
use crate::limits::{MAX_DRAWN_CELLS, MAX_PICTURES};

/// In pixels: about the width of a cell, the space around a figure, and the line below it.
const CELL: f64 = 28.0;
const MARGIN: f64 = 14.0;
const CAPTION: f64 = 18.0;
/// Figures, and the layers of one, go on in a new row past this width.
const PAGE: f64 = 960.0;
const INK: &str = "#263238";
const EMPTY: &str = "#f4f4f1";

pub(crate) fn check_sheet(figures: usize, cells: usize) -> Result<(), Fault> {
    if figures > MAX_PICTURES || cells > MAX_DRAWN_CELLS { Err(Fault::SheetFull) } else { Ok(()) }
}

pub(crate) fn draw(figures: &[Figure<'_>]) -> String {
    let layouts = Vec::from_iter(figures.iter().map(|figure| Layout::new(figure.board)));
    let has_captions = figures.iter().any(|figure| !figure.caption.is_empty());
    let largest = |size: fn(&Layout<'_>) -> f64| layouts.iter().map(size).fold(0.0, f64::max);
    let width = largest(|layout| layout.size().0) + 2.0 * MARGIN;
    let height =
        largest(|layout| layout.size().1) + 2.0 * MARGIN + CAPTION * f64::from(has_captions);
    // A solid has its row to itself, so that its layers do not run into those of the next.
    let is_flat = layouts.iter().all(|layout| layout.layers == 1);
    let across = if is_flat { ((PAGE / width) as usize).clamp(1, figures.len().max(1)) } else { 1 };
    let (right, bottom) = (
        (across as f64 * width).ceil(),
        (figures.len().div_ceil(across).max(1) as f64 * height).ceil(),
    );
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{right}\" height=\"{bottom}\" viewBox=\"0 0 {right} {bottom}\" \
         font-family=\"sans-serif\" font-size=\"12\" text-anchor=\"middle\" stroke-linejoin=\"round\" fill=\"{INK}\">\n\
         <title>Packings</title>\n<rect width=\"{right}\" height=\"{bottom}\" fill=\"white\"/>\n"
    );
    for (place, (figure, layout)) in figures.iter().zip(&layouts).enumerate() {
        let (x, y) =
            ((place % across) as f64 * width + MARGIN, (place / across) as f64 * height + MARGIN);
        _ = writeln!(svg, "<g transform=\"translate({x:.1} {y:.1})\">");
        layout.figure(figure, &mut svg);
        svg += "</g>\n";
    }
    svg + "</svg>\n"
}

/// Where the layers of a board go.
struct Layout<'b> {
    board: &'b Board,
    /// The top left of a layer, and the size of one in pixels.
    least: Corner,
    extent: (f64, f64),
    layers: u32,
    across: u32,
}

impl<'b> Layout<'b> {
    fn new(board: &'b Board) -> Self {
        let all = || board.sites.iter().flat_map(|site| corners(board.grid, site.point));
        let [least, most] = [i32::min, i32::max]
            .map(|pick| all().reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))).unwrap_or_default());
        let layers = board.sites.last().map_or(1, |site| site.cell.layer + 1);
        let mut layout = Self { board, least, extent: (0.0, 0.0), layers, across: 1 };
        layout.extent = layout.place(0, most);
        layout.across = ((PAGE / (layout.extent.0 + MARGIN)) as u32).clamp(1, layers);
        layout
    }

    /// The room for the name of a layer.
    fn below_a_layer(&self) -> f64 {
        CAPTION * f64::from(self.layers > 1)
    }

    fn size(&self) -> (f64, f64) {
        let (x, y) = self.place((self.layers.div_ceil(self.across) * self.across) - 1, self.least);
        (x + self.extent.0, y + self.extent.1 + self.below_a_layer())
    }

    fn place(&self, layer: u32, (x, y): Corner) -> (f64, f64) {
        let (right, down) = units(self.board.grid);
        (
            f64::from(layer % self.across) * (self.extent.0 + MARGIN)
                + f64::from(x - self.least.0) * right * CELL,
            f64::from(layer / self.across) * (self.extent.1 + MARGIN + CAPTION)
                + f64::from(y - self.least.1) * down * CELL,
        )
    }

    fn corners(&self, site: u32) -> Vec<Corner> {
        corners(self.board.grid, self.board.site(site).point)
    }

    fn layer(&self, site: u32) -> u32 {
        self.board.site(site).cell.layer
    }

    fn centre(&self, site: u32) -> (f64, f64) {
        mean(self.corners(site).into_iter().map(|corner| self.place(self.layer(site), corner)))
    }

    /// A closed path, in the form of the attribute `d`.
    fn path(&self, layer: u32, corners: &[Corner]) -> String {
        let points = corners.iter().map(|&corner| self.place(layer, corner));
        String::from_iter(
            points
                .enumerate()
                .map(|(k, (x, y))| format!("{}{x:.1} {y:.1}", if k == 0 { 'M' } else { 'L' })),
        ) + "Z"
    }

    /// The sites must ascend, so that those of a layer are together.
    fn outline(&self, sites: &[u32]) -> String {
        let of_layer = |sites: &[u32]| {
            let paths = boundary(sites.iter().map(|&site| self.corners(site)));
            String::from_iter(paths.iter().map(|path| self.path(self.layer(sites[0]), path)))
        };
        sites.chunk_by(|&a, &b| self.layer(a) == self.layer(b)).map(of_layer).collect()
    }

    fn figure(&self, figure: &Figure<'_>, svg: &mut String) {
        let all = Vec::from_iter(0..self.board.sites.len() as u32);
        _ = writeln!(svg, "<path d=\"{}\" fill=\"{EMPTY}\" stroke=\"{INK}\"/>", self.outline(&all));
        let width = if figure.has_pieces { 2 } else { 0 };
        for region in &figure.regions {
            let (outline, fill, name) =
                (self.outline(&region.sites), region.paint().0, as_text(&region.label));
            _ = writeln!(
                svg,
                "<path d=\"{outline}\" fill=\"{fill}\" stroke=\"{INK}\" stroke-width=\"{width}\"><title>{name}</title></path>"
            );
        }
        let lines = String::from_iter(
            all.iter().map(|&site| self.path(self.layer(site), &self.corners(site))),
        );
        _ = writeln!(
            svg,
            "<path d=\"{lines}\" fill=\"none\" stroke=\"{INK}\" stroke-opacity=\"0.18\" stroke-width=\"0.6\"/>"
        );
        for region in &figure.regions {
            let is_one_label =
                |&a: &u32, &b: &u32| figure.has_pieces && self.layer(a) == self.layer(b);
            region
                .sites
                .chunk_by(is_one_label)
                .for_each(|sites| self.label(&region.label, sites, svg));
        }
        for layer in (0..self.layers).filter(|_| self.layers > 1) {
            let (x, y) = self.place(layer, self.least);
            write_at(
                (x + self.extent.0 / 2.0, y + self.extent.1 + CAPTION - 3.0),
                11.0,
                &format!("layer {layer}"),
                svg,
            );
        }
        if !figure.caption.is_empty() {
            write_at((self.size().0 / 2.0, self.size().1 + CAPTION), 12.0, &figure.caption, svg);
        }
    }

    /// In the cell that is nearest the middle of these. A long one is made smaller, and at last cut short.
    fn label(&self, label: &str, sites: &[u32], svg: &mut String) {
        const LONGEST: usize = 6;
        let centres = sites.iter().map(|&site| self.centre(site));
        let middle = mean(centres.clone());
        let distance = |(x, y): &(f64, f64)| (x - middle.0).hypot(y - middle.1);
        let (x, y) = centres.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
        let label = String::from_iter(label.chars().take(LONGEST));
        let size = (1.5 * CELL / label.chars().count() as f64).min(13.0);
        write_at((x, y + 0.35 * size), size, &label, svg);
    }
}

fn mean(points: impl ExactSizeIterator<Item = (f64, f64)>) -> (f64, f64) {
    let count = points.len() as f64;
    points.fold((0.0, 0.0), |(x, y), point| (x + point.0 / count, y + point.1 / count))
}

fn write_at((x, y): (f64, f64), size: f64, text: &str, svg: &mut String) {
    _ = writeln!(
        svg,
        "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.0}\">{}</text>",
        as_text(text)
    );
}

/// XML has no way to write some characters at all.
fn as_text(name: &str) -> String {
    escape(
        name.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}"),
    )
    .into_owned()
}
