//! A problem in numbers: all that the engines see of it.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use super::cost::Costs;

/// The colour of an entry that has none. Real colours count from 1.
pub(crate) const NO_COLOUR: u32 = 0;

/// One item of one option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub item: u32,
    pub colour: u32,
}

impl Cell {
    /// Whether two options that name the same secondary item can both be chosen.
    pub fn agrees_with(self, colour: u32) -> bool {
        self.colour != NO_COLOUR && self.colour == colour
    }
}

/// How many times a primary item must be covered, at least and at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub min: u32,
    pub max: u32,
}

impl Bounds {
    pub const ONCE: Self = Self { min: 1, max: 1 };

    /// No problem has as many options as this upper bound, so it is as good as none.
    pub const fn at_least(min: u32) -> Self {
        Self { min, max: u32::MAX }
    }

    pub fn is_open(self) -> bool {
        self.max == u32::MAX
    }
}

/// The options as rows of cells. Primary items have the lowest numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Matrix {
    pub item_count: usize,
    /// One for each primary item.
    pub bounds: Vec<Bounds>,
    /// Option `k` is `cells[starts[k]..starts[k + 1]]`.
    pub starts: Vec<u32>,
    pub cells: Vec<Cell>,
    pub costs: Costs,
}

impl Matrix {
    pub fn primary_count(&self) -> usize {
        self.bounds.len()
    }

    pub fn option_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn option(&self, option: u32) -> &[Cell] {
        &self.cells[self.places_of(option)]
    }

    #[inline]
    pub fn has_item(&self, option: u32, item: u32) -> bool {
        self.option(option).iter().any(|cell| cell.item == item)
    }

    /// Where an option lies in `cells`.
    #[inline]
    pub fn places_of(&self, option: u32) -> Range<usize> {
        self.starts[option as usize] as usize..self.starts[option as usize + 1] as usize
    }

    #[inline]
    pub fn is_primary(&self, item: u32) -> bool {
        (item as usize) < self.bounds.len()
    }

    /// The options of each item, ascending.
    pub fn options_by_item(&self) -> Vec<Vec<u32>> {
        let mut options = vec![Vec::new(); self.item_count];
        for option in 0..self.option_count() as u32 {
            self.option(option).iter().for_each(|cell| options[cell.item as usize].push(option));
        }
        options
    }

    /// An option with no primary item is never chosen.
    pub fn is_usable(&self, option: u32) -> bool {
        self.option(option).iter().any(|cell| self.is_primary(cell.item))
    }

    /// A hash of everything but the names and the costs. Checkpoints store it, so it must never change.
    pub fn fingerprint(&self) -> u128 {
        let sizes = [self.item_count, self.primary_count(), self.option_count()];
        let words = (sizes.into_iter().map(|size| size as u32))
            .chain(self.bounds.iter().flat_map(|bounds| [bounds.min, bounds.max]))
            .chain(self.starts.iter().copied())
            .chain(self.cells.iter().flat_map(|cell| [cell.item, cell.colour]));
        let mut hasher = Xxh3::new();
        words.for_each(|word| hasher.update(&word.to_le_bytes()));
        hasher.digest128()
    }
}
