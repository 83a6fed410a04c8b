//! The symmetries of a search: those that the caller gives, or those that are found.

use std::sync::Arc;
use std::time::Duration;

use crate::analysis::symmetry::error::SymmetryError;
use crate::analysis::symmetry::finder::{Found, find};
use crate::analysis::symmetry::graph::Colours;
use crate::analysis::symmetry::map::Map;
use crate::analysis::symmetry::renaming::{Renaming, Symmetries};
use crate::count::Count;
use crate::driver::error::SearchError;
use crate::driver::search::Search;
use crate::driver::tree::forest::Forest;
use crate::driver::watcher::Watcher;
use crate::method::exact_cover::ExactCover;

/// With no time limit, symmetries are sought for this long.
const PATIENCE: Duration = Duration::from_secs(10);

impl<W: Watcher> Search<'_, ExactCover, W> {
    /// Finds the symmetries of the problem that keep the givens. It runs on the caller's thread, and gives up
    /// at the time limit, or after ten seconds if there is none.
    ///
    /// ```
    /// let triangle: dlx_core::Problem = "a b c\na b\nb c\na c".parse()?;
    /// assert_eq!(triangle.search().symmetries()?.order.unwrap(), 6);
    /// assert_eq!(triangle.search().forbid([0]).symmetries()?.order.unwrap(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn symmetries(&self) -> Result<Symmetries, SearchError> {
        let Found { generators, order, .. } = self.find_symmetries(|_| true)?;
        let symmetry = |map| Renaming { matrix: Arc::clone(&self.forest.matrix), map };
        Ok(Symmetries { generators: generators.into_iter().map(symmetry).collect(), order })
    }

    /// Uses the group that these generate, instead of looking for one. They must keep the givens. With none
    /// at all, a count makes no use of symmetry.
    pub fn with_symmetries(mut self, symmetries: &[Renaming]) -> Result<Self, SearchError> {
        self.forest.method.symmetries = Some(self.forest.maps_of(symmetries)?.into());
        self.forest.forget();
        Ok(self)
    }

    /// `wants_more` hears how many there are at least.
    pub(super) fn find_symmetries(
        &self,
        wants_more: impl Fn(&Count) -> bool,
    ) -> Result<Found, SearchError> {
        self.forest.validate()?;
        let (ExactCover { matrix, givens, .. }, signals) = (&self.forest, self.settings.signals());
        let signals = signals.for_at_most(self.settings.time_limit.unwrap_or(PATIENCE));
        let mark = |option: u32| {
            [&givens.required, &givens.forbidden]
                .map(|list| list.binary_search(&(option as usize)).is_ok())
        };
        Ok(find(matrix, mark, Colours::Kept, &|order| wants_more(order) && !signals.should_stop()))
    }
}

impl ExactCover {
    pub(super) fn maps_of(&self, symmetries: &[Renaming]) -> Result<Vec<Map>, SymmetryError> {
        let own = |symmetry: &Renaming| {
            (symmetry.matrix == self.matrix)
                .then(|| symmetry.map.clone())
                .ok_or(SymmetryError::Foreign)
        };
        symmetries.iter().map(own).collect()
    }
}
