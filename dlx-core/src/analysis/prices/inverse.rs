//! The inverse of a basis, kept whole. For the few hundred items of most problems with costs that is as
//! quick as any factors, and it gives the exact norms that the choice of a row needs.

use crate::cpu::{Backend, Instructions};

/// A row is a whole number of these, so that it is summed in the same order on every CPU.
type Lanes = [f64; 8];

/// Anything smaller is taken for a rounding error.
const NEGLIGIBLE: f64 = 1e-11;

#[derive(Clone)]
pub(super) struct Inverse {
    rows: Vec<Lanes>,
    width: usize,
    /// The square of each row's length.
    pub norms: Vec<f64>,
    backend: Backend,
}

impl Inverse {
    pub fn identity(size: usize, backend: Backend) -> Self {
        let width = size.div_ceil(8).max(1);
        let mut rows = vec![[0.0; 8]; size * width];
        (0..size).for_each(|row| rows[row * width + row / 8][row % 8] = 1.0);
        Self { rows, width, norms: vec![1.0; size], backend }
    }

    pub fn row(&self, row: usize) -> &[f64] {
        self.rows[row * self.width..][..self.width].as_flattened()
    }

    /// Its product with a column that has these entries.
    pub fn times(&self, entries: impl Iterator<Item = (u32, f64)> + Clone) -> Vec<f64> {
        let product = |row: &[Lanes]| {
            entries.clone().map(|(place, entry)| row.as_flattened()[place as usize] * entry).sum()
        };
        self.rows.chunks_exact(self.width).map(product).collect()
    }

    /// Puts a column in the place `row` of the basis. `column` is its [product](Self::times) with the inverse.
    /// Returns the number of entries that it changed.
    pub fn pivot(&mut self, row: usize, column: &[f64]) -> usize {
        let scaled = |lanes: &Lanes| {
            lanes.map(|entry| if entry.abs() < NEGLIGIBLE { 0.0 } else { entry / column[row] })
        };
        let pivot = Vec::from_iter(self.rows[row * self.width..][..self.width].iter().map(scaled));
        self.rows[row * self.width..][..self.width].fill([0.0; 8]);
        let mut changed = 0;
        let rows = self.rows.chunks_exact_mut(self.width).zip(&mut self.norms).zip(column);
        crate::with_cpu!(self.backend, |cpu| cpu.run(
            #[inline(always)]
            || {
                for (place, ((entries, norm), &factor)) in rows.enumerate() {
                    if place == row || factor.abs() > NEGLIGIBLE {
                        *norm = subtract(entries, &pivot, if place == row { -1.0 } else { factor });
                        changed += 8 * pivot.len();
                    }
                }
            }
        ));
        changed
    }
}

/// Takes a multiple of `other` from `row`, and returns the square of its new length.
#[inline(always)]
fn subtract(row: &mut [Lanes], other: &[Lanes], factor: f64) -> f64 {
    let mut squares = [0.0; 8];
    for (lanes, other) in row.iter_mut().zip(other) {
        *lanes = std::array::from_fn(|lane| lanes[lane] - factor * other[lane]);
        squares = std::array::from_fn(|lane| squares[lane] + lanes[lane] * lanes[lane]);
    }
    squares.iter().sum()
}
