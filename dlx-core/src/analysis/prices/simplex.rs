//! The dual simplex method, with steepest edges and long steps.
//!
//! With all variables bounded, any basis is a place to start: each other variable goes to the bound that its surplus
//! favours. Nothing relies on its accuracy.

use super::factors::Factors;
use super::markowitz::NEGLIGIBLE;
use super::program::{Lists, Program};
use crate::cpu::{Backend, Instructions};

/// A value may lie this far outside its bounds, and a surplus be this far on the wrong side of 0.
pub(super) const SLOP: f64 = 1e-7;
pub(super) const SURPLUS_SLOP: f64 = 1e-9;
const SMALLEST_PIVOT: f64 = 1e-6;
/// The factors are made afresh when a pivot's two values differ by this share.
const MOST_DRIFT: f64 = 1e-7;
const LEAST_WEIGHT: f64 = 1e-4;

/// A variable of the basis.
#[derive(Clone, Copy)]
pub(super) struct Basic {
    pub variable: u32,
    /// About the square of the length of its row of the inverse.
    pub weight: f64,
}

/// All that a step changes, but for the factors.
#[derive(Default)]
struct Point {
    /// By row of the basis.
    basis: Vec<u32>,
    values: Vec<f64>,
    lowers: Vec<f64>,
    uppers: Vec<f64>,
    weights: Vec<f64>,
    /// By variable. The side is 1 at the lower bound and -1 at the upper, and 0 if it is basic or cannot move.
    surpluses: Vec<f64>,
    sides: Vec<f64>,
    cost: f64,
}

impl Point {
    fn copy(&mut self, other: &Self) {
        self.basis.clone_from(&other.basis);
        self.values.clone_from(&other.values);
        self.lowers.clone_from(&other.lowers);
        self.uppers.clone_from(&other.uppers);
        self.weights.clone_from(&other.weights);
        self.surpluses.clone_from(&other.surpluses);
        self.sides.clone_from(&other.sides);
        self.cost = other.cost;
    }
}

#[derive(Default)]
pub(super) struct Simplex {
    /// After a change it must be [started](Self::start) again.
    pub program: Program,
    /// The variables of each row that can move.
    rows: Lists,
    factors: Factors,
    point: Point,
    backend: Backend,
    scratch: Scratch,
}

/// Kept for its memory.
#[derive(Default)]
struct Scratch {
    saved: Point,
    /// The leaving row of the inverse, and how fast each variable brings the leaving one back as it rises.
    row: Vec<f64>,
    pulls: Vec<f64>,
    /// The lengths of the step at which surpluses change their signs, each with its variable.
    breakpoints: Vec<(f64, u32)>,
    /// Side by side and then solved: the entering column, the leaving row, and what the flips add to each row.
    columns: Vec<[f64; 4]>,
    solved: [Vec<f64>; 3],
}

enum Step {
    Taken,
    /// All values are within their bounds, or rounding has left no way to bring them there.
    Optimal,
    Drifted,
}

impl Simplex {
    pub fn new(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }

    /// The ticks since this was last asked.
    pub fn take_ticks(&mut self) -> usize {
        std::mem::take(&mut self.factors.effort)
    }

    /// Begins at as much of a basis as is not singular.
    pub fn start(&mut self, basis: &[Basic]) {
        let Program { height, columns, bounds, .. } = &self.program;
        let can_move =
            |&variable: &u32| bounds[variable as usize][0] < bounds[variable as usize][1];
        self.rows.transpose(columns, (0..columns.count() as u32).filter(can_move), *height);
        self.factors.effort += 2 * columns.size();
        // A slack that may be anywhere leaves its row as empty as it may be.
        self.point.sides =
            Vec::from_iter((0..bounds.len()).map(|it| if it < *height { -1.0 } else { 1.0 }));
        self.scratch.columns.resize(*height, [0.0; 4]);
        self.refactor(basis);
    }

    /// Makes the factors afresh, and from them all values and surpluses.
    fn refactor(&mut self, wanted: &[Basic]) {
        let Program { height, columns, bounds, .. } = &self.program;
        let mut weights = vec![1.0; bounds.len()];
        wanted.iter().for_each(|basic| weights[basic.variable as usize] = basic.weight);
        let wanted = Vec::from_iter(wanted.iter().map(|basic| basic.variable));
        let basis = self.factors.make(columns, *height, &wanted).to_vec();
        let of_basis =
            |of: &dyn Fn(usize) -> f64| Vec::from_iter(basis.iter().map(|&it| of(it as usize)));
        self.point.weights = of_basis(&|variable| weights[variable]);
        [self.point.lowers, self.point.uppers] = [0, 1].map(|end| of_basis(&|it| bounds[it][end]));
        self.point.basis = basis;

        let (prices, point) = (self.prices(), &mut self.point);
        let Program { columns, costs, bounds, .. } = &self.program;
        let surplus = |(variable, cost): (u32, &f64)| cost - columns.weigh(variable, &prices);
        point.surpluses = (0..).zip(costs).map(surplus).collect();
        for ((side, &surplus), [lower, upper]) in
            point.sides.iter_mut().zip(&point.surpluses).zip(bounds)
        {
            let is_content = *side != 0.0 && *side * surplus >= -SURPLUS_SLOP;
            *side = if lower == upper {
                0.0
            } else if is_content {
                *side
            } else {
                surplus.signum()
            };
        }
        point.values = vec![0.0; point.basis.len()];
        point.basis.iter().for_each(|&variable| point.sides[variable as usize] = 0.0);
        for (variable, value) in (0..).zip(self.values()).filter(|&(_, value)| value != 0.0) {
            columns
                .of(variable)
                .iter()
                .for_each(|&row| self.scratch.columns[row as usize][0] -= value);
        }
        self.factors.solve(&mut self.scratch.columns, [&mut self.point.values]);
        self.point.cost = self.values().iter().zip(costs).map(|(value, cost)| value * cost).sum();
        self.factors.effort += columns.size() + 10 * costs.len() + 500;
    }

    pub fn refresh(&mut self) {
        if self.factors.updates() > 0 {
            self.refactor(&self.basis());
        }
    }

    pub fn basis(&self) -> Vec<Basic> {
        let basics = self.point.basis.iter().zip(&self.point.weights);
        basics.map(|(&variable, &weight)| Basic { variable, weight }).collect()
    }

    /// One for each row.
    pub fn prices(&mut self) -> Vec<f64> {
        let mut prices =
            Vec::from_iter(self.point.basis.iter().map(|&it| self.program.costs[it as usize]));
        let places = (0..prices.len() as u32).collect();
        self.factors.solve_transposed(&mut prices, places);
        prices
    }

    /// One for each variable.
    pub fn values(&self) -> Vec<f64> {
        let at_bound = |(bounds, &side): (&[f64; 2], &f64)| bounds[usize::from(side < 0.0)];
        let mut values =
            Vec::from_iter(self.program.bounds.iter().zip(&self.point.sides).map(at_bound));
        let basics = self.point.basis.iter().zip(&self.point.values);
        basics.for_each(|(&variable, &value)| values[variable as usize] = value);
        values
    }

    /// What the values cost. It rises with each step, and no values within the bounds cost less.
    pub fn cost(&self) -> f64 {
        self.point.cost
    }

    /// Brings one basic variable into bounds. Returns false if all are, or if rounding has left no way.
    pub fn step(&mut self) -> bool {
        if self.factors.are_stale() {
            self.refresh();
        }
        match self.try_step() {
            Step::Taken => true,
            Step::Drifted if self.factors.updates() > 0 => {
                self.refresh();
                true
            }
            Step::Optimal | Step::Drifted => false,
        }
    }

    /// The cost after at most so many `steps` with some variables held at a value, or once it is over `cutoff`. All
    /// that is then forgotten.
    pub fn probe(
        &mut self,
        held: impl Iterator<Item = u32>,
        value: f64,
        steps: usize,
        cutoff: f64,
    ) -> f64 {
        self.scratch.saved.copy(&self.point);
        let (updates, point) = (self.factors.updates(), &mut self.point);
        for variable in held {
            // One that is at its other bound is left there, which only makes the guess worse.
            let side = std::mem::take(&mut point.sides[variable as usize]);
            if let Some(row) =
                (side == 0.0).then(|| point.basis.iter().position(|&it| it == variable)).flatten()
            {
                (point.lowers[row], point.uppers[row]) = (value, value);
            }
        }
        for _ in 0..steps {
            if self.point.cost > cutoff || !matches!(self.try_step(), Step::Taken) {
                break;
            }
        }
        self.factors.rewind(updates);
        self.factors.effort += self.point.sides.len();
        std::mem::swap(&mut self.point, &mut self.scratch.saved);
        self.scratch.saved.cost
    }

    fn try_step(&mut self) -> Step {
        crate::with_cpu!(self.backend, |cpu| cpu.run(
            #[inline(always)]
            || {
                self.factors.effort += 200 + 3 * self.point.basis.len() + self.point.sides.len();
                let Some((row, excess)) = self.steepest_row() else { return Step::Optimal };
                self.find_pulls(row, excess.signum());
                let Some(entering) = self.ratio_test(excess.abs()) else { return Step::Optimal };
                self.pivot(row, excess, entering)
            }
        ))
    }

    /// The row to leave the basis, and how far its value lies above its bounds, or below if that is negative.
    #[inline(always)]
    fn steepest_row(&self) -> Option<(usize, f64)> {
        let Point { values, lowers, uppers, weights, .. } = &self.point;
        let (mut best, mut steepest) = (None, 0.0);
        for (row, (((&value, &lower), &upper), &weight)) in
            values.iter().zip(lowers).zip(uppers).zip(weights).enumerate()
        {
            let (above, below) = (value - upper, lower - value);
            let excess = if above > below { above } else { below } - SLOP;
            if excess * excess.abs() > steepest * weight {
                (best, steepest) = (
                    Some((row, if above > below { above } else { -below })),
                    excess * excess / weight,
                );
            }
        }
        best
    }

    #[inline(always)]
    fn find_pulls(&mut self, leaving: usize, sign: f64) {
        let Scratch { row, pulls, columns, .. } = &mut self.scratch;
        for (vector, length) in [(&mut *row, columns.len()), (pulls, self.point.sides.len())] {
            vector.clear();
            vector.resize(length, 0.0);
        }
        row[leaving] = 1.0;
        self.factors.solve_transposed(row, vec![leaving as u32]);
        for (place, &entry) in (0..).zip(&*row).filter(|(_, entry)| entry.abs() > NEGLIGIBLE) {
            let variables = self.rows.of(place);
            variables.iter().for_each(|&variable| pulls[variable as usize] += sign * entry);
            self.factors.effort += 4 + variables.len() * 2 / 3;
        }
    }

    /// The variable to enter the basis. Those that go to their other bounds on the way are left as the breakpoints.
    #[inline(always)]
    fn ratio_test(&mut self, excess: f64) -> Option<u32> {
        let (Scratch { pulls, breakpoints, .. }, Point { surpluses, sides, .. }) =
            (&mut self.scratch, &self.point);
        let reach = |variable: u32| {
            let [lower, upper] = self.program.bounds[variable as usize];
            pulls[variable as usize].abs() * (upper - lower)
        };
        breakpoints.clear();
        // The step cannot pass a variable that takes up all the excess by itself.
        let mut longest = f64::MAX;
        for (variable, ((&pull, &side), &surplus)) in
            (0..).zip(pulls.iter().zip(sides).zip(surpluses))
        {
            let (pull, surplus) = (pull * side, surplus * side);
            if (pull > SMALLEST_PIVOT) & (surplus <= longest * pull) {
                let length = (surplus / pull).max(0.0);
                breakpoints.push((length, variable));
                if reach(variable) >= excess - SLOP {
                    longest = longest.min(length + SURPLUS_SLOP / pull);
                }
            }
        }
        self.factors.effort += 10 * breakpoints.len();
        breakpoints.retain(|&(length, _)| length <= longest);
        // The bits of floats that are not negative are in their order.
        breakpoints.sort_unstable_by_key(|&(length, variable)| (length.abs().to_bits(), variable));
        let mut left = excess;
        let flips = breakpoints.iter().position(|&(_, variable)| {
            left -= reach(variable);
            left <= SLOP
        })?;
        // Of those that tie, the largest pivot is the safest.
        let (length, mut entering) = breakpoints[flips];
        for &(_, other) in
            breakpoints[flips..].iter().take_while(|it| it.0 <= length + SURPLUS_SLOP)
        {
            entering = if pulls[other as usize].abs() > pulls[entering as usize].abs() {
                other
            } else {
                entering
            };
        }
        breakpoints.truncate(flips);
        Some(entering)
    }

    #[inline(always)]
    fn pivot(&mut self, row: usize, excess: f64, entering: u32) -> Step {
        let Self { program, factors, point, scratch, .. } = self;
        let Scratch { row: inverse_row, pulls, breakpoints, columns, solved, .. } = scratch;
        let rise_of = |variable: u32, sides: &[f64]| {
            let [lower, upper] = program.bounds[variable as usize];
            sides[variable as usize] * (upper - lower)
        };
        let mut weight = 0.0;
        for (values, &entry) in columns.iter_mut().zip(&*inverse_row) {
            (values[1], weight) = (entry, weight + entry * entry);
        }
        program.columns.of(entering).iter().for_each(|&row| columns[row as usize][0] = 1.0);
        for &(_, variable) in &*breakpoints {
            let rise = rise_of(variable, &point.sides);
            program.columns.of(variable).iter().for_each(|&row| columns[row as usize][2] += rise);
        }
        factors.solve(columns, solved.each_mut());
        let ([column, products, flips], pull) = (&*solved, pulls[entering as usize]);
        let pivot = column[row];
        if (pivot * excess.signum() / pull - 1.0).abs() > MOST_DRIFT {
            return Step::Drifted;
        }

        let length = (point.surpluses[entering as usize] / pull).max(0.0);
        point
            .surpluses
            .iter_mut()
            .zip(&*pulls)
            .for_each(|(surplus, pull)| *surplus -= length * pull);
        point.cost += length * excess.abs();
        for &(_, variable) in &*breakpoints {
            point.cost += point.surpluses[variable as usize] * rise_of(variable, &point.sides);
            point.sides[variable as usize] *= -1.0;
        }
        let rise = (excess - flips[row]) / pivot;
        for ((value, flip), entry) in point.values.iter_mut().zip(flips).zip(column) {
            *value -= flip + rise * entry;
        }
        // The recurrence of Forrest and Goldfarb (1992).
        for ((own, product), entry) in point.weights.iter_mut().zip(products).zip(column) {
            let ratio = entry * (1.0 / pivot);
            let new = *own + ratio * (ratio * weight - 2.0 * product);
            *own = if new > LEAST_WEIGHT { new } else { LEAST_WEIGHT };
        }
        let leaving = std::mem::replace(&mut point.basis[row], entering) as usize;
        point.surpluses[leaving] = -length * excess.signum();
        point.sides[leaving] =
            if point.lowers[row] < point.uppers[row] { -excess.signum() } else { 0.0 };
        let (bounds, side) = (
            program.bounds[entering as usize],
            std::mem::take(&mut point.sides[entering as usize]),
        );
        [point.lowers[row], point.uppers[row]] = bounds;
        point.values[row] = bounds[usize::from(side < 0.0)] + rise;
        point.weights[row] = (weight / (pivot * pivot)).max(LEAST_WEIGHT);
        factors.update(row, column);
        Step::Taken
    }
}
