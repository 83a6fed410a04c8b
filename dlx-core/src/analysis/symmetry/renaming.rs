//! Symmetries as callers see them.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;

use super::error::SymmetryError;
use super::map::{Catalogue, Map};
use crate::count::Count;
use crate::model::matrix::{Cell, Matrix};
use crate::model::problem::Problem;

/// A renaming of a problem's items that keeps their kinds and bounds, leaves colours as they are, and maps
/// the options onto options of equal cost. Copies of one option go to copies in their order.
///
/// [`Problem::symmetry`] checks one of yours, and [`Search::symmetries`](crate::Search::symmetries) finds them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renaming {
    pub(crate) matrix: Arc<Matrix>,
    pub(crate) map: Map,
}

/// The outcome of [`Search::symmetries`](crate::Search::symmetries).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symmetries {
    /// Every symmetry is a product of these, if the order is known.
    pub generators: Vec<Renaming>,
    /// The number of different ways in which symmetries permute the options. `None` if the search gave up.
    pub order: Option<Count>,
}

impl Renaming {
    /// The items of `problem` that it moves, each with its image.
    pub fn moves<'p, I>(&self, problem: &'p Problem<I>) -> impl Iterator<Item = (&'p I, &'p I)> {
        let moved = self.map.items.iter().enumerate().filter(|&(item, &to)| item != to as usize);
        moved.filter_map(|(item, &to)| problem.items.get(item).zip(problem.items.get(to as usize)))
    }

    /// The option that it takes `option` to, if there is such an option.
    pub fn image_of(&self, option: usize) -> Option<usize> {
        self.map.options.get(option).map(|&image| image as usize)
    }
}

impl<I: Eq + Hash + Debug> Problem<I> {
    /// The symmetry that takes the first item of each pair to the second. Other items stay put.
    ///
    /// ```
    /// let problem = dlx_core::Problem::builder().primary(['a', 'b', 'c'])
    ///     .option(['a', 'c']).option(['b', 'c']).build()?;
    /// assert_eq!(problem.symmetry([('a', 'b'), ('b', 'a')])?.image_of(0), Some(1));
    /// assert!(problem.symmetry([('a', 'c'), ('c', 'a')]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn symmetry(
        &self,
        moves: impl IntoIterator<Item = (I, I)>,
    ) -> Result<Renaming, SymmetryError> {
        let items = self.renaming(moves)?;
        let rename = |cell: Cell| Cell { item: items[cell.item as usize], ..cell };
        let catalogue = Catalogue::new(&self.matrix);
        let options = catalogue.images(rename).map_err(|option| {
            let mut cells = Vec::from_iter(self.matrix.option(option).iter().copied().map(rename));
            let entries = cells.iter().zip(self.option(option as usize)).map(|(cell, entry)| {
                let colour = entry.colour.map_or(String::new(), |colour| format!(":{colour}"));
                self.name(cell.item) + &colour
            });
            let image = Vec::from_iter(entries).join(" ");
            cells.sort_unstable();
            let key = (cells, self.matrix.costs.of(option));
            let lack = if catalogue.copies.contains_key(&key) {
                "fewer copies of that"
            } else if catalogue.copies.keys().any(|(cells, _)| *cells == key.0) {
                "that only at another cost"
            } else {
                "no such option"
            };
            SymmetryError::NoImage { option: option as usize, image, lack }
        })?;
        Ok(Renaming { matrix: Arc::clone(&self.matrix), map: Map { items, options } })
    }

    /// The image of each item, if that is a permutation which keeps kinds and bounds.
    fn renaming(
        &self,
        moves: impl IntoIterator<Item = (I, I)>,
    ) -> Result<Box<[u32]>, SymmetryError> {
        let numbers: HashMap<&I, u32> = self.items.iter().zip(0..).collect();
        let number = |item: &I| {
            let unknown = || SymmetryError::UnknownItem { item: format!("{item:?}") };
            numbers.get(item).copied().ok_or_else(unknown)
        };
        let mut named = vec![None; self.items.len()];
        for (item, image) in moves {
            let (item, image) = (number(&item)?, number(&image)?);
            if named[item as usize].replace(image).is_some_and(|earlier| earlier != image) {
                return Err(SymmetryError::TwoImages { item: self.name(item) });
            }
        }
        let images = Box::from_iter((0..).zip(named).map(|(item, image)| image.unwrap_or(item)));
        let mut sources = vec![None; self.items.len()];
        for (item, &image) in (0..).zip(&images) {
            if self.matrix.bounds.get(item as usize) != self.matrix.bounds.get(image as usize) {
                return Err(SymmetryError::Unlike {
                    item: self.name(item),
                    image: self.name(image),
                });
            }
            if let Some(other) = sources[image as usize].replace(item) {
                let items = [other, item].map(|item| self.name(item));
                return Err(SymmetryError::SharedImage { items, image: self.name(image) });
            }
        }
        Ok(images)
    }

    fn name(&self, item: u32) -> String {
        format!("{:?}", self.items[item as usize])
    }
}
