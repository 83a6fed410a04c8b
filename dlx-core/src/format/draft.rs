//! A problem while it is being read: a builder whose errors speak of files.

use super::Fault;
use super::error::{excerpt, nearest};
use crate::model::builder::{BuildError, Builder};
use crate::model::matrix::Bounds;
use crate::model::problem::Problem;

#[derive(Clone, Default)]
pub(super) struct Draft(Builder<String>);

impl Draft {
    /// Declares a primary item with its bounds, or a secondary one with `None`.
    pub fn declare(&mut self, name: &str, bounds: Option<Bounds>) -> Result<(), Fault> {
        if name.is_empty() {
            return Err(Fault::BadName { item: String::new(), rule: "give every item a name" });
        }
        self.0.declare(name.to_owned(), bounds).map_err(|error| self.explain(error, name))
    }

    pub fn start_option(&mut self) -> Result<(), Fault> {
        self.0.start_option().map_err(|error| self.explain(error, ""))
    }

    /// Adds an item to the latest option.
    pub fn add(&mut self, name: &str, colour: Option<&str>) -> Result<(), Fault> {
        self.0.add_entry(name, colour).map_err(|error| self.explain(error, name))
    }

    /// Adds `item` or `item:colour` to the latest option.
    pub fn add_entry(&mut self, entry: &str) -> Result<(), Fault> {
        match entry.split_once(':') {
            None => self.add(entry, None),
            Some((name, "")) => Err(Fault::EmptyColour { item: excerpt(name) }),
            Some((name, colour)) => self.add(name, Some(colour)),
        }
    }

    /// Labels the latest option.
    #[cfg(any(feature = "matrix", feature = "json"))]
    pub fn label(&mut self, label: &str) {
        self.0.label(label);
    }

    pub fn finish(&mut self) -> Result<Problem, Fault> {
        self.0.build().map_err(|error| self.explain(error, ""))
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
                let items = self.0.build().map(|problem| problem.items).unwrap_or_default();
                Fault::UnknownItem {
                    item,
                    nearest: nearest(name, items.iter().map(String::as_str)),
                }
            }
            BuildError::NoOption => unreachable!("readers start an option before they fill it"),
        }
    }
}
