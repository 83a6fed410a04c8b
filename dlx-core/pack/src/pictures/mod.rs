//! Boards with regions on them, as text and as SVG.

mod outline;
pub(crate) mod svg;
pub(crate) mod text;

use std::collections::BTreeMap;

use dlx_core::Count;

use crate::board::Board;

/// Light enough for black letters. Each is for SVG, and then one of a terminal's 256.
const PALETTE: [(&str, u8); 12] = [
    ("#f2a19a", 217),
    ("#9cc7ea", 117),
    ("#f6dc82", 222),
    ("#a6d8a0", 150),
    ("#c9aee5", 183),
    ("#f7bd85", 215),
    ("#8fd8d2", 116),
    ("#f3b4d6", 218),
    ("#d3dd85", 186),
    ("#aab3ef", 147),
    ("#d8b99b", 180),
    ("#c5ced6", 251),
];

/// A terminal's colours from cold to hot.
const WARMING: [u8; 5] = [230, 223, 216, 209, 202];

pub(crate) struct Region {
    pub label: String,
    /// A place in the palette, which repeats.
    pub colour: usize,
    /// From 0 to 1. If it has this, that takes the place of the colour.
    pub heat: Option<f64>,
    pub sites: Vec<u32>,
}

impl Region {
    /// Its colour for SVG, and for a terminal.
    fn paint(&self) -> (String, u8) {
        let Some(heat) = self.heat else {
            return (PALETTE[self.colour].0.to_owned(), PALETTE[self.colour].1);
        };
        let [red, green, blue] = [(255.0, 232.0), (246.0, 85.0), (232.0, 45.0)]
            .map(|(cold, hot): (f64, f64)| (cold + heat * (hot - cold)) as u8);
        (format!("#{red:02x}{green:02x}{blue:02x}"), WARMING[(heat * 4.0).round() as usize])
    }
}

pub(crate) struct Figure<'b> {
    board: &'b Board,
    regions: Vec<Region>,
    /// Whether the regions are pieces. If not, each of their cells shows their label.
    has_pieces: bool,
    caption: String,
}

impl<'b> Figure<'b> {
    /// A piece keeps its colour unless it touches an earlier one that has that.
    pub fn of_pieces(board: &'b Board, regions: Vec<Region>, caption: String) -> Self {
        let mut figure = Self { board, regions, has_pieces: true, caption };
        for (region, earlier) in figure.earlier_neighbours().into_iter().enumerate() {
            let mut colours = (0..PALETTE.len())
                .map(|step| (figure.regions[region].colour + step) % PALETTE.len());
            let free = colours.find(|&colour| {
                earlier.iter().all(|&other| figure.regions[other].colour != colour)
            });
            figure.regions[region].colour = free.unwrap_or_default();
        }
        figure
    }

    /// Sites with the same label have the same colour.
    pub fn of_labels(board: &'b Board, labels: impl Iterator<Item = (u32, String)>) -> Self {
        let mut sites = BTreeMap::<String, Vec<u32>>::new();
        labels.for_each(|(site, label)| sites.entry(label).or_default().push(site));
        let regions = sites.into_iter().zip((0..PALETTE.len()).cycle());
        let regions = regions
            .map(|((label, sites), colour)| Region { label, colour, heat: None, sites })
            .collect();
        Self { board, regions, has_pieces: false, caption: String::new() }
    }

    /// Each site shows its count as a percentage of `total`, and is the hotter the larger that is.
    pub fn of_shares(board: &'b Board, counts: &[Count], total: &Count, caption: String) -> Self {
        let hottest = counts.iter().max().unwrap_or(total);
        let region = |(site, count): (u32, &Count)| Region {
            label: count.percent_of(total),
            colour: 0,
            heat: Some(count.share_of(hottest)),
            sites: vec![site],
        };
        let regions = (0..).zip(counts).filter(|(_, count)| **count != 0).map(region).collect();
        Self { board, regions, has_pieces: false, caption }
    }

    pub fn is_bare(&self) -> bool {
        self.regions.is_empty()
    }

    /// The region of each site.
    fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.board.sites.len()];
        for (number, region) in self.regions.iter().enumerate() {
            region.sites.iter().for_each(|&site| owners[site as usize] = Some(number));
        }
        owners
    }

    /// For each region, those before it that it touches.
    fn earlier_neighbours(&self) -> Vec<Vec<usize>> {
        let (board, owners) = (self.board, self.owners());
        let touched = |(number, region): (usize, &Region)| {
            let beside =
                region.sites.iter().flat_map(|&site| board.grid.neighbours(board.site(site).point));
            beside
                .filter_map(|point| owners[board.at(point)? as usize])
                .filter(|&other| other < number)
                .collect()
        };
        self.regions.iter().enumerate().map(touched).collect()
    }
}
