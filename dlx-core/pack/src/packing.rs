//! A solution: pieces on a board.

use std::iter::repeat_n;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::board::Board;
use crate::error::PuzzleError;
use crate::grid::Cell;
use crate::kinds::Kind;
use crate::pictures::{Figure, Region, svg, text};
use crate::placements::Placement;
use crate::puzzle::Puzzle;

/// Pieces on a board. It serialises as `{"pieces":[{"name":"L","cells":[[0,0],[1,0]]}]}`.
#[derive(Clone)]
pub struct Packing<'m> {
    board: &'m Board,
    pieces: Vec<Placed<'m>>,
    class_size: Option<u64>,
}

/// One piece of a packing.
#[derive(Clone)]
pub struct Placed<'m> {
    board: &'m Board,
    /// Among the puzzle's pieces.
    number: usize,
    name: &'m str,
    placement: &'m Placement,
}

impl<'m> Placed<'m> {
    /// Its name in the puzzle.
    pub fn name(&self) -> &'m str {
        self.name
    }

    /// The cells that it fills, in order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.placement.sites.iter().map(|&(site, _)| self.board.site(site).cell)
    }
}

impl<'m> Packing<'m> {
    /// Copies take the names of their kind's pieces: first as often as each must be used, and then as it may.
    pub(crate) fn new(
        Puzzle { board, pieces: all, .. }: &'m Puzzle,
        kinds: &[Kind],
        placements: impl Iterator<Item = &'m Placement>,
        class_size: Option<u64>,
    ) -> Self {
        let (mut placements, mut pieces) = (Vec::from_iter(placements), Vec::new());
        placements.sort_unstable_by_key(|placement| (placement.kind, placement.sites[0]));
        for copies in placements.chunk_by(|a, b| a.kind == b.kind) {
            let members = kinds[copies[0].kind as usize]
                .members
                .iter()
                .map(|&number| (number, all[number].copies));
            let needed =
                members.clone().flat_map(|(number, copies)| repeat_n(number, copies.min as usize));
            let spare = members
                .flat_map(|(number, copies)| repeat_n(number, (copies.max - copies.min) as usize));
            let placed = |(number, placement): (usize, &&'m Placement)| Placed {
                board,
                number,
                name: &all[number].name,
                placement,
            };
            pieces.extend(needed.chain(spare).zip(copies).map(placed));
        }
        pieces.sort_by_key(|placed| placed.number);
        Self { board, pieces, class_size }
    }

    /// In the order of the puzzle.
    pub fn pieces(&self) -> &[Placed<'m>] {
        &self.pieces
    }

    /// How many packings it stands for, if the puzzle asks for classes.
    pub fn class_size(&self) -> Option<u64> {
        self.class_size
    }

    /// The board with a letter for each piece, and its layers side by side. With `has_colour` it is for a terminal.
    pub fn text(&self, has_colour: bool) -> String {
        text::draw(&self.figure(), has_colour)
    }

    /// A whole SVG document. Several packings go on one [`sheet`].
    pub fn svg(&self) -> String {
        svg::draw(&[self.figure()])
    }

    fn figure(&self) -> Figure<'m> {
        let region = |placed: &Placed<'_>| Region {
            label: placed.name.to_owned(),
            colour: placed.number,
            heat: None,
            sites: placed.placement.sites.iter().map(|&(site, _)| site).collect(),
        };
        let caption = self.class_size.map(|size| format!("class of {size}")).unwrap_or_default();
        Figure::of_pieces(self.board, self.pieces.iter().map(region).collect(), caption)
    }
}

/// One SVG document with all of these side by side.
pub fn sheet(packings: &[Packing<'_>]) -> Result<String, PuzzleError> {
    let cells: usize = packings.iter().map(|packing| packing.board.sites.len()).sum();
    svg::check_sheet(packings.len(), cells)?;
    Ok(svg::draw(&Vec::from_iter(packings.iter().map(Packing::figure))))
}

impl Serialize for Packing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_map(None)?;
        record.serialize_entry("pieces", &self.pieces)?;
        if let Some(size) = self.class_size {
            record.serialize_entry("class_size", &size.to_string())?;
        }
        record.end()
    }
}

impl Serialize for Placed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_map(None)?;
        record.serialize_entry("name", self.name)?;
        if self.board.is_flat {
            record.serialize_entry(
                "cells",
                &Vec::from_iter(self.cells().map(|cell| [cell.row, cell.column])),
            )?;
        } else {
            record.serialize_entry(
                "cells",
                &Vec::from_iter(self.cells().map(|cell| [cell.layer, cell.row, cell.column])),
            )?;
        }
        record.end()
    }
}
