//! Looks for a [`Shortage`], by the first phase of the simplex method.
//!
//! Options may be chosen in any amounts, and a *filler* may make up for what an item lacks, at a cost of 1. If
//! fillers cannot be done without, the items' prices show why (Farkas's lemma). They are rounded to small whole
//! weights, and those are checked exactly.

use xxhash_rust::xxh3::xxh3_64;

use super::simplex::{SLOP, Simplex};
use crate::analysis::proof::{Proof, Prove, Verdict};
use crate::analysis::shortage::{Shortage, spans};
use crate::cpu::Backend;
use crate::effort::budget::Budget;
use crate::model::givens::Start;
use crate::model::matrix::Matrix;

/// Options cost up to this much, at random, which breaks the ties at which the simplex method stalls.
const SHAKE: f64 = 1e-4;
/// Prices this near to whole numbers, once they are scaled, are taken to be those.
const NEARLY_WHOLE: f64 = 1e-3;
/// The largest denominator that is cleared exactly. Beyond it, prices are scaled by powers of ten and rounded down.
const MOST_SCALING: u32 = 120;

pub(crate) struct Farkas {
    simplex: Simplex,
    /// The item of each row.
    items: Vec<usize>,
}

impl Farkas {
    pub fn new(matrix: &Matrix, start: &Start, backend: Backend) -> Self {
        let spans = Vec::from_iter(
            spans(matrix, start).into_iter().zip(0..).filter_map(|(s, k)| Some((s?, k))),
        );
        let (mut simplex, mut row_of) = (Simplex::new(backend), vec![None; matrix.item_count]);
        // The simplex method needs bounds. These are more than is of any use, so no price depends on them.
        let plenty = 1.0 + spans.iter().map(|(span, _)| f64::from(span.min)).fold(0.0, f64::max);
        let (endless, program) =
            (plenty * (1 + matrix.option_count()) as f64, &mut simplex.program);
        for (&(span, item), row) in spans.iter().zip(0..) {
            row_of[item] = Some(row);
            program.add_row([span.min.into(), f64::from(span.max).min(endless)], 0.0);
        }
        for ((span, _), row) in spans.iter().zip(0..) {
            program.add_variable([row], 1.0, [0.0, span.min.into()]);
        }
        for option in start.live_options() {
            let share = xxh3_64(&option.to_le_bytes()) as f64 / u64::MAX as f64;
            let rows = matrix.option(option).iter().filter_map(|cell| row_of[cell.item as usize]);
            program.add_variable(rows, SHAKE * (1.0 + share), [0.0, plenty]);
        }
        simplex.start(&[]);
        Self { simplex, items: spans.into_iter().map(|(_, item)| item).collect() }
    }

    fn shortage(
        &mut self,
        matrix: &Matrix,
        start: &Start,
        budget: &Budget<'_>,
    ) -> Option<Shortage> {
        let height = self.items.len();
        self.simplex.values()[height..2 * height].iter().find(|&&filler| filler > SLOP)?;
        // The basis is all that the shaken costs were for.
        self.simplex.program.costs[2 * height..].fill(0.0);
        let prices = self.simplex.prices();
        let is_whole = |&times: &f64| {
            prices.iter().all(|p| (p * times - (p * times).round()).abs() < NEARLY_WHOLE)
        };
        let exact = (1..=MOST_SCALING).map(f64::from).find(is_whole);
        exact.into_iter().chain([1e1, 1e2, 1e3, 1e4, 1e5]).find_map(|times| {
            let mut weights = vec![0; matrix.item_count];
            for (&item, price) in self.items.iter().zip(&prices) {
                weights[item] = (price * times + NEARLY_WHOLE).floor() as i64;
            }
            budget.charge(4 * matrix.cells.len());
            Some(Shortage::check(matrix, start, &weights)?.least_part(matrix, start, &weights))
        })
    }
}

impl Prove for Farkas {
    fn step(&mut self, matrix: &Matrix, start: &Start, budget: &Budget<'_>) -> Verdict {
        let goes_on = self.simplex.step();
        budget.charge(self.simplex.take_ticks());
        match goes_on {
            true => Verdict::NotYet,
            false => self
                .shortage(matrix, start, budget)
                .map_or(Verdict::GaveUp, |s| Verdict::Proved(Proof::Shortage(s))),
        }
    }
}
