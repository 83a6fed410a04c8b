//! The inverse of a basis, as a product: sparse triangular factors, and then one *update* for each later pivot.
//!
//! Every sum is taken in one fixed order, so the results are the same on every CPU.

use super::markowitz::{Entry, Markowitz, NEGLIGIBLE};
use super::program::Lists;

/// Solves with a triangular matrix. Each head scales the value in its row, and takes multiples of that off others.
#[derive(Clone, Default)]
struct Triangle {
    /// A row, the end of its entries, and its scale.
    heads: Vec<(u32, u32, f64)>,
    entries: Vec<(u32, f64)>,
    /// By row. It is kept for its memory.
    places: Vec<u32>,
}

impl Triangle {
    fn build(
        &mut self,
        order: impl ExactSizeIterator<Item = u32>,
        entries: impl ExactSizeIterator<Item = Entry> + Clone,
        scale: impl Fn(u32) -> f64,
    ) {
        self.places.clear();
        self.places.resize(order.len(), 0);
        entries.clone().for_each(|entry| self.places[entry.from as usize] += 1);
        self.heads.clear();
        let mut end = 0;
        for row in order {
            let length = std::mem::replace(&mut self.places[row as usize], end);
            end += length;
            self.heads.extend((length > 0 || scale(row) != 1.0).then(|| (row, end, scale(row))));
        }
        self.entries.resize(entries.len(), (0, 0.0));
        for Entry { from, to, factor } in entries {
            self.entries[self.places[from as usize] as usize] = (to, factor);
            self.places[from as usize] += 1;
        }
    }

    /// For `N` vectors side by side. Returns the entries that it has touched.
    #[inline(always)]
    fn solve<const N: usize>(&self, vectors: &mut [[f64; N]]) -> usize {
        let (mut start, mut touched) = (0, self.heads.len());
        for &(row, end, scale) in &self.heads {
            let (values, own) = (vectors[row as usize], start as usize..end as usize);
            start = end;
            if values.iter().fold(false, |is_any, value| is_any | (value.abs() > NEGLIGIBLE)) {
                let values = values.map(|value| value * scale);
                vectors[row as usize] = values;
                touched += own.len();
                for &(other, factor) in &self.entries[own] {
                    let sums = &mut vectors[other as usize];
                    *sums = std::array::from_fn(|lane| sums[lane] - factor * values[lane]);
                }
            }
        }
        touched
    }
}

#[derive(Clone, Default)]
pub(super) struct Factors {
    markowitz: Markowitz,
    /// For solving with the basis, and with its transpose.
    forward: [Triangle; 2],
    backward: [Triangle; 2],
    /// The row of each update, and their columns, whole and end to end.
    updated: Vec<u32>,
    updates: Vec<f64>,
    /// What it took to make the factors, and what updates have added to the solves since.
    making: usize,
    drag: usize,
    /// In ticks. The caller takes them.
    pub effort: usize,
}

/// The updates hold at most so many numbers.
const MOST_UPDATED: usize = 1 << 21;
const MOST_UPDATES: usize = 100;

impl Factors {
    /// Returns the variable of each row: as many of the `wanted` as are independent, and slacks.
    pub fn make(&mut self, columns: &Lists, height: usize, wanted: &[u32]) -> &[u32] {
        let touched = self.markowitz.factor(columns, height, wanted);
        let Markowitz { basis, order, scales, lower, upper, .. } = &self.markowitz;
        let (order, scale) = (order.iter().copied(), |row: u32| scales[row as usize]);
        let transposed = |entry: &Entry| Entry { from: entry.to, to: entry.from, ..*entry };
        self.forward[0].build(order.clone(), lower.iter().copied(), |_| 1.0);
        self.forward[1].build(order.clone().rev(), upper.iter().copied(), scale);
        self.backward[0].build(order.clone(), upper.iter().map(transposed), scale);
        self.backward[1].build(order.rev(), lower.iter().map(transposed), |_| 1.0);
        (self.making, self.drag) = (2 * touched + 8 * (height + lower.len() + upper.len()), 0);
        self.effort += self.making;
        self.updated.clear();
        self.updates.clear();
        basis
    }

    pub fn updates(&self) -> usize {
        self.updated.len()
    }

    /// Whether making them afresh would pay.
    pub fn are_stale(&self) -> bool {
        self.drag > self.making
            || self.updates() >= MOST_UPDATES
            || self.updates.len() > MOST_UPDATED
    }

    /// Puts a column in the basis. `column` is what [`solve`](Self::solve) has made of it.
    #[inline(always)]
    pub fn update(&mut self, row: usize, column: &[f64]) {
        let first = self.updates.len();
        self.updates.extend(column.iter().map(|entry| entry / column[row]));
        self.updates[first + row] = 1.0 - 1.0 / column[row];
        self.updated.push(row as u32);
    }

    /// Takes back all updates but so many.
    pub fn rewind(&mut self, updates: usize) {
        self.updated.truncate(updates);
        self.updates.truncate(updates * self.markowitz.basis.len());
    }

    /// Multiplies up to four columns by the inverse at once. They come side by side, and are left apart in `results`.
    #[inline(always)]
    pub fn solve<const N: usize>(&mut self, columns: &mut [[f64; 4]], results: [&mut Vec<f64>; N]) {
        self.effort += self.forward[0].solve(columns) + self.forward[1].solve(columns);
        for (lane, result) in results.into_iter().enumerate() {
            result.clear();
            result.extend(columns.iter().map(|values| values[lane]));
            let updates = self.updates.chunks_exact(columns.len().max(1));
            for (&row, update) in self.updated.iter().zip(updates) {
                let value = result[row as usize];
                if value.abs() > NEGLIGIBLE {
                    result.iter_mut().zip(update).for_each(|(sum, entry)| *sum -= value * entry);
                    (self.drag, self.effort) =
                        (self.drag + update.len() / 6, self.effort + update.len() / 6);
                }
            }
        }
        columns.fill([0.0; 4]);
    }

    /// Multiplies a row by the inverse. Its entries other than 0 must be among those in `places`.
    #[inline(always)]
    pub fn solve_transposed(&mut self, row: &mut [f64], mut places: Vec<u32>) {
        let updates = self.updates.chunks_exact(row.len().max(1));
        for (&place, update) in self.updated.iter().zip(updates).rev() {
            let sum: f64 = places.iter().map(|&it| update[it as usize] * row[it as usize]).sum();
            if sum != 0.0 && !places.contains(&place) {
                places.push(place);
            }
            row[place as usize] -= sum;
            (self.drag, self.effort) = (self.drag + places.len(), self.effort + places.len());
        }
        let row = row.as_chunks_mut::<1>().0;
        self.effort += self.backward[0].solve(row) + self.backward[1].solve(row);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::dice::Dice;

    fn solved(factors: &mut Factors, column: &[u32], height: usize) -> Vec<f64> {
        let (mut lanes, mut result) = (vec![[0.0; 4]; height], Vec::new());
        column.iter().for_each(|&row| lanes[row as usize][0] = 1.0);
        factors.solve(&mut lanes, [&mut result]);
        result
    }

    /// The wanted columns are random, so many sets of them are not independent.
    #[test]
    fn the_factors_times_their_basis_are_the_identity() {
        let mut dice = Dice::new(1);
        for height in (1..40).cycle().take(200) {
            let mut columns = Lists::default();
            columns.clear();
            (0..height as u32).for_each(|row| columns.push([row]));
            for _ in 0..2 * height {
                columns.push((0..height as u32).filter(|_| dice.below(height) < 3));
            }
            let (mut factors, wanted) =
                (Factors::default(), Vec::from_iter(height as u32..2 * height as u32));
            let mut basis = factors.make(&columns, height, &wanted).to_vec();
            for entering in 2 * height as u32..(2 * height + height.min(5)) as u32 {
                let column = solved(&mut factors, columns.of(entering), height);
                if let Some(row) = column.iter().position(|entry| entry.abs() > 0.1) {
                    factors.update(row, &column);
                    basis[row] = entering;
                }
            }
            for (row, &variable) in basis.iter().enumerate() {
                let column = solved(&mut factors, columns.of(variable), height);
                let mut prices = Vec::from_iter((0..height).map(|it| f64::from(it == row)));
                factors.solve_transposed(&mut prices, vec![row as u32]);
                for (place, &other) in basis.iter().enumerate() {
                    let is_right = |entry: f64| (entry - f64::from(place == row)).abs() < 1e-6;
                    assert!(is_right(column[place]) && is_right(columns.weigh(other, &prices)));
                }
            }
        }
    }
}
