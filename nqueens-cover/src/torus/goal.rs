//! What the search by necklaces counts, and what it reports for each class.

use dlx_core::Backend;
use dlx_core::driver::Job;

use super::completion::{Geometry, Queens};
use super::leader::Stabiliser;
use super::open::Word;
use super::ring::Ring;
use crate::classes::{Classes, Equivalence};
use crate::rules::Rules;

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Solutions,
    CongruenceClasses,
    SimilarityClasses,
}

#[derive(Debug)]
pub(super) struct NecklaceSearch<W, const N: usize> {
    pub geometry: Geometry<W, N>,
    pub backend: Backend,
    pub goal: Goal,
    classes: Classes,
}

impl<W: Word, const N: usize> NecklaceSearch<W, N> {
    pub fn new(n: usize, goal: Goal, backend: Backend) -> Self {
        let equivalence = match goal {
            Goal::CongruenceClasses => Equivalence::Congruence,
            Goal::Solutions | Goal::SimilarityClasses => Equivalence::Similarity,
        };
        Self {
            geometry: Geometry::new(n),
            backend,
            goal,
            classes: Classes::new(&Rules { n, torus: true, ..Rules::default() }, equivalence),
        }
    }

    /// Accounts for a complete board's class, if the board leads it.
    pub fn report(&self, board: &Queens, job: &mut Job<'_>) {
        let ring = &self.geometry.ring;
        let Some(stabiliser) = Stabiliser::of_leader(ring, board) else { return };
        let (n, factors) = (ring.n, ring.scalings.len());
        let columns = &board.columns[..n];
        match (self.goal, job.lists_solutions()) {
            (Goal::Solutions, _) => job.add(0, stabiliser.class_size(n, factors) as u128),
            (Goal::CongruenceClasses, false) => {
                job.add(0, stabiliser.congruence_classes(factors) as u128)
            }
            (Goal::SimilarityClasses, false) => job.add(0, 1),
            (Goal::CongruenceClasses, true) => {
                self.congruence_classes(columns).iter().for_each(|least| job.found(least))
            }
            (Goal::SimilarityClasses, true) => job.found(&self.classes.least_on_torus(columns)),
        }
    }

    /// The least members of the congruence classes that a solution's similarity class falls into.
    pub fn congruence_classes(&self, columns: &[u32]) -> Vec<Vec<u32>> {
        let Ring { n, scalings, .. } = &self.geometry.ring;
        let mut classes = Vec::new();
        // The other half of the factors are these times -1, which is a congruence.
        for scaling in &scalings[..scalings.len() / 2] {
            let column = |&row: &u8| u32::from(scaling.times[columns[usize::from(row)] as usize]);
            let scaled: Vec<u32> = scaling.over[..*n].iter().map(column).collect();
            classes.push(self.classes.least_on_torus(&scaled));
        }
        classes.sort_unstable();
        classes.dedup();
        classes
    }
}
