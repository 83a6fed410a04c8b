//! A problem while it is being read: a builder whose errors speak of files.

use super::Fault;
use super::error::{excerpt, nearest};
use crate::model::builder::{BuildError, Builder};
use crate::model::cost::{Cost, ParseCostError};
use crate::model::limits::MAX_ITEMS;
use crate::model::matrix::Bounds;
use crate::model::problem::Problem;

#[derive(Clone, Default)]
pub(super) struct Draft {
    builder: Builder<String>,
    /// How many items are named by their numbers.
    numbered: usize,
}

pub(super) fn whole_number(word: &str, what: &'static str) -> Result<usize, Fault> {
    word.parse().map_err(|_| Fault::expected(what, word))
}

impl Draft {
    /// Declares a primary item with its bounds, or a secondary one with `None`.
    pub fn declare(&mut self, name: &str, bounds: Option<Bounds>) -> Result<(), Fault> {
        if name.is_empty() {
            return Err(Fault::BadName { item: String::new(), rule: "give every item a name" });
        }
        self.builder.declare(name.to_owned(), bounds).map_err(|error| self.explain(error, name))
    }

    /// Declares so many primary and secondary items, named by their numbers from 1.
    pub fn declare_numbered(&mut self, primary: usize, secondary: usize) -> Result<(), Fault> {
        self.numbered = primary.saturating_add(secondary);
        if self.numbered > MAX_ITEMS {
            return Err(Fault::TooLarge { what: "items", limit: MAX_ITEMS });
        }
        let bounds = |item| (item <= primary).then_some(Bounds::ONCE);
        (1..=self.numbered).try_for_each(|item| self.declare(&item.to_string(), bounds(item)))
    }

    pub fn start_option(&mut self) -> Result<(), Fault> {
        self.builder.start_option().map_err(|error| self.explain(error, ""))
    }

    /// Adds an item to the latest option.
    pub fn add(&mut self, name: &str, colour: Option<&str>) -> Result<(), Fault> {
        self.builder.add_entry(name, colour).map_err(|error| self.explain(error, name))
    }

    /// Adds `item` or `item:colour` to the latest option.
    pub fn add_entry(&mut self, entry: &str) -> Result<(), Fault> {
        match entry.split_once(':') {
            None => self.add(entry, None),
            Some((name, "")) => Err(Fault::EmptyColour { item: excerpt(name) }),
            Some((name, colour)) => self.add(name, Some(colour)),
        }
    }

    /// Adds the item with this number to the latest option.
    pub fn add_numbered(&mut self, word: &str, colour: Option<&str>) -> Result<(), Fault> {
        let (item, count) = (whole_number(word, "an item's number")?, self.numbered);
        if !(1..=count).contains(&item) {
            return Err(Fault::NoSuchItem { item, count });
        }
        self.add(word.trim_start_matches(['+', '0']), colour)
    }

    /// Makes `word` the cost of the latest option.
    pub fn set_cost(&mut self, word: &str) -> Result<(), Fault> {
        self.set_cost_above(Cost::default(), word).map(drop)
    }

    /// Makes the sum of `base` and `word` the cost of the latest option, and returns it.
    pub fn set_cost_above(&mut self, base: Cost, word: &str) -> Result<Cost, Fault> {
        let cost = match word.parse() {
            Err(ParseCostError::NotANumber) => return Err(Fault::Cost { word: excerpt(word) }),
            cost => cost.ok().and_then(|cost| base.checked_add(cost)).ok_or(BuildError::LONG_COST),
        };
        let cost = cost.and_then(|cost| self.builder.set_cost(cost).map(|()| cost));
        cost.map_err(|error| self.explain(error, ""))
    }

    /// Labels the latest option.
    #[cfg(any(feature = "matrix", feature = "json"))]
    pub fn label(&mut self, label: &str) {
        self.builder.label(label);
    }

    pub fn finish(&mut self) -> Result<Problem, Fault> {
        self.builder.build().map_err(|error| self.explain(error, ""))
    }

    /// Words an error about the item `name`. It may use up the draft.
    #[cold]
    fn explain(&mut self, error: BuildError, name: &str) -> Fault {
        let item = excerpt(name);
        match error {
            BuildError::DuplicateItem { .. } => Fault::DuplicateItem { item },
            BuildError::RepeatedItem { .. } => Fault::RepeatedItem { item },
            BuildError::ColouredPrimary { .. } => Fault::ColouredPrimary { item },
            BuildError::TooLarge { what, limit } => Fault::TooLarge { what, limit },
            BuildError::BadMultiplicity { .. } => Fault::BadMultiplicity {
                item,
                rule: "the upper bound must be at least 1, and at least the lower bound",
            },
            BuildError::UnknownItem { .. } => {
                let items = self.builder.build().map(|problem| problem.items).unwrap_or_default();
                Fault::UnknownItem {
                    item,
                    nearest: nearest(name, items.iter().map(String::as_str)),
                }
            }
            BuildError::NoOption => unreachable!("readers start an option before they fill it"),
        }
    }
}
