//! The solutions that some symmetries leave unchanged.

use std::sync::Arc;

use crate::analysis::symmetry::error::SymmetryError;
use crate::analysis::symmetry::group::hash;
use crate::analysis::symmetry::map::Map;
use crate::analysis::symmetry::quotient::Quotient;
use crate::analysis::symmetry::renaming::Renaming;
use crate::driver::error::SearchError;
use crate::driver::search::Search;
use crate::driver::tree::forest::{Cursor, Forest, Identity, Listing, Shortcuts};
use crate::driver::watcher::Watcher;

use crate::method::cover::Cover;
use crate::method::exact_cover::ExactCover;
use crate::model::givens::{Givens, add_to};

/// The search tree of [`Search::invariant_under`], which has one option for each orbit.
#[derive(Debug)]
pub struct Invariant {
    whole: ExactCover,
    pub(in crate::method) orbits: ExactCover,
    members: Vec<Vec<u32>>,
    orbits_hash: u128,
}

impl<'a, W: Watcher> Search<'a, ExactCover, W> {
    /// Keeps only the solutions that each of these leaves unchanged. They are found without a look at the
    /// others, and have the problem's own option numbers. A given holds for its whole orbit. Set the givens
    /// and the method first.
    ///
    /// ```
    /// let ring = dlx_core::Problem::builder().primary(0..4)
    ///     .option([0, 1]).option([1, 2]).option([2, 3]).option([3, 0]).build()?;
    /// let turn = |by| ring.symmetry((0..4).map(|k| (k, (k + by) % 4)));
    /// assert_eq!(ring.search().invariant_under(&[turn(2)?])?.count()?.count, 2);
    /// assert_eq!(ring.search().invariant_under(&[turn(1)?])?.count()?.count, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn invariant_under(
        self,
        symmetries: &[Renaming],
    ) -> Result<Search<'a, Invariant, W>, SearchError> {
        self.forest.validate()?;
        let invariant = Invariant::new(&self.forest, &self.forest.maps_of(symmetries)?)?;
        Ok(self.map_forest(|_| invariant))
    }
}

impl Invariant {
    pub(super) fn new(whole: &ExactCover, maps: &[Map]) -> Result<Self, SymmetryError> {
        let Quotient { matrix, members, orbit_of, origins } = Quotient::new(&whole.matrix, maps)?;
        let orbits_of = |options: &[usize]| {
            let mut orbits = Vec::new();
            add_to(&mut orbits, options.iter().map(|&option| orbit_of[option] as usize));
            orbits
        };
        let givens = Givens {
            required: orbits_of(&whole.givens.required),
            forbidden: orbits_of(&whole.givens.forbidden),
        };
        let method = whole.method.for_items(&origins);
        Ok(Self {
            whole: whole.afresh_by(whole.method.clone()),
            orbits: ExactCover::new(Arc::new(matrix), givens, method),
            members,
            orbits_hash: hash(&orbit_of),
        })
    }
}

impl Forest for Invariant {
    fn identity(&self) -> Identity {
        let (whole, quotient) = (self.whole.identity(), self.orbits.matrix.fingerprint());
        let problem = format!("{} orbits={:032x}", whole.problem, self.orbits_hash ^ quotient);
        Identity::new(format!("orbits/1 {}", whole.split), problem)
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.orbits.cursor()
    }

    fn method(&self) -> &str {
        self.orbits.method()
    }

    fn adapts(&self) -> bool {
        self.orbits.adapts()
    }

    fn is_repeatable(&self) -> bool {
        self.orbits.is_repeatable()
    }

    fn shortcuts(&self) -> Shortcuts<'_> {
        self.orbits.shortcuts()
    }
}

impl Listing for Invariant {
    type Solution = Cover;

    fn decode(&self, words: &[u32], cover: &mut Cover) {
        let required = self.orbits.givens.required.iter().copied();
        let orbits = required.chain(words.iter().map(|&orbit| orbit as usize));
        // The options after the orbits are helpers, and stand for nothing.
        let options = orbits.filter_map(|orbit| self.members.get(orbit)).flatten();
        cover.fill(&[], &Vec::from_iter(options.copied()));
    }
}
