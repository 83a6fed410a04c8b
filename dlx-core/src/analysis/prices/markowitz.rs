//! Sparse Gaussian elimination of a basis, with the pivots that Markowitz's rule (1957) expects to fill in least.

use super::program::Lists;

/// A pivot is at least this share of the largest entry of its column, and no smaller than the other.
const THRESHOLD: f64 = 0.1;
const SMALLEST_PIVOT: f64 = 1e-7;
/// Anything smaller is taken for a rounding error.
pub(super) const NEGLIGIBLE: f64 = 1e-11;
/// So many of the shortest columns are searched for a pivot.
const SEARCHED: usize = 3;

/// Solving takes `factor` times the value in row `from` off that in row `to`.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub from: u32,
    pub to: u32,
    pub factor: f64,
}

/// Each column of the basis goes by the row of its pivot. It keeps its memory from one basis to the next.
#[derive(Clone, Default)]
pub(super) struct Markowitz {
    /// The variable of each row, the rows in the order of their pivots, and the inverse of each row's pivot.
    pub basis: Vec<u32>,
    pub order: Vec<u32>,
    pub scales: Vec<f64>,
    /// The two triangular factors, without their diagonals.
    pub lower: Vec<Entry>,
    pub upper: Vec<Entry>,
    /// What is left to eliminate: each column's entries, and each row's columns.
    columns: Vec<Vec<(u32, f64)>>,
    rows: Vec<Vec<u32>>,
    /// The columns by their lengths, with some that have since changed, and the rows that may have one entry.
    by_length: Vec<Vec<u32>>,
    shortest: usize,
    short_rows: Vec<u32>,
    /// By row: the pivot column's entry over the pivot, and the last column that was seen to have the row.
    multiples: Vec<(f64, usize)>,
    effort: usize,
}

const NONE: u32 = u32::MAX;

impl Markowitz {
    /// Factors as many of the `wanted` variables as are independent, with slacks for the rows that are left. Returns
    /// the entries that it has touched.
    pub fn factor(&mut self, all: &Lists, height: usize, wanted: &[u32]) -> usize {
        let variables = self.load(all, height, wanted);
        let mut pivot_rows = vec![NONE; variables.len()];
        while let Some((row, column)) = self.next_pivot() {
            (self.basis[row as usize], pivot_rows[column as usize]) =
                (variables[column as usize], row);
            self.eliminate(row, column);
        }
        for (row, variable) in (0..).zip(&mut self.basis).filter(|(_, variable)| **variable == NONE)
        {
            *variable = row;
            self.order.push(row);
        }
        self.upper.iter_mut().for_each(|entry| entry.from = pivot_rows[entry.from as usize]);
        self.upper.retain(|entry| entry.from != NONE);
        self.effort
    }

    /// A column with one entry is its own pivot. Returns the variables of the others.
    fn load(&mut self, all: &Lists, height: usize, wanted: &[u32]) -> Vec<u32> {
        (self.basis, self.scales) = (vec![NONE; height], vec![1.0; height]);
        (self.multiples, self.shortest, self.effort) = (vec![(0.0, 0); height], 0, 2 * height);
        [&mut self.lower, &mut self.upper].into_iter().for_each(Vec::clear);
        [&mut self.order, &mut self.short_rows].into_iter().for_each(Vec::clear);
        let mut others = Vec::new();
        for &variable in wanted {
            match *all.of(variable) {
                [row] if self.basis[row as usize] == NONE => {
                    self.basis[row as usize] = variable;
                    self.order.push(row);
                }
                [] | [_] => {}
                _ => others.push(variable),
            }
        }
        self.rows.resize_with(self.rows.len().max(height), Vec::new);
        self.rows.iter_mut().chain(&mut self.by_length).for_each(Vec::clear);
        self.columns.resize_with(self.columns.len().max(others.len()), Vec::new);
        for (column, &variable) in (0..).zip(&others) {
            self.columns[column as usize].clear();
            for &row in all.of(variable) {
                if self.basis[row as usize] == NONE {
                    self.columns[column as usize].push((row, 1.0));
                    self.rows[row as usize].push(column);
                } else {
                    self.upper.push(Entry { from: column, to: row, factor: 1.0 });
                }
            }
            self.effort += all.of(variable).len();
            self.file(column);
        }
        self.short_rows
            .extend((0..height as u32).filter(|&row| self.rows[row as usize].len() == 1));
        others
    }

    fn file(&mut self, column: u32) {
        let length = self.columns[column as usize].len();
        self.by_length.resize_with(self.by_length.len().max(length + 1), Vec::new);
        self.by_length[length].push(column);
        self.shortest = self.shortest.min(length);
    }

    /// The shortest of the rows that may have a column's pivot.
    fn best_row(&self, column: u32) -> Option<(usize, u32)> {
        let entries = &self.columns[column as usize];
        let largest = entries.iter().fold(0.0, |largest: f64, entry| largest.max(entry.1.abs()));
        let safe =
            entries.iter().filter(|entry| entry.1.abs() >= SMALLEST_PIVOT.max(THRESHOLD * largest));
        safe.map(|&(row, _)| (self.rows[row as usize].len(), row)).min()
    }

    fn next_pivot(&mut self) -> Option<(u32, u32)> {
        while let Some(row) = self.short_rows.pop() {
            if let [column] = self.rows[row as usize][..]
                && let Some((1, row)) = self.best_row(column)
            {
                return Some((row, column));
            }
        }
        let (mut best, mut searched) = (None::<(usize, u32, u32)>, [NONE; SEARCHED]);
        for slot in 0..SEARCHED {
            while searched[slot] == NONE && self.shortest < self.by_length.len() {
                let Some(column) = self.by_length[self.shortest].pop() else {
                    self.shortest += 1;
                    continue;
                };
                if self.columns[column as usize].len() == self.shortest
                    && !searched.contains(&column)
                    && let Some((length, row)) = self.best_row(column)
                {
                    let pivot = ((length - 1) * (self.shortest - 1), row, column);
                    (best, searched[slot]) =
                        (Some(best.map_or(pivot, |best| best.min(pivot))), column);
                    self.effort += 2 * self.shortest;
                }
            }
            if best.is_none_or(|(fill, ..)| fill == 0) {
                break;
            }
        }
        searched.into_iter().filter(|&column| column != NONE).for_each(|column| self.file(column));
        best.map(|(_, row, column)| (row, column))
    }

    fn eliminate(&mut self, row: u32, column: u32) {
        let mut own = std::mem::take(&mut self.columns[column as usize]);
        let scale = 1.0 / take_entry(&mut own, row);
        self.scales[row as usize] = scale;
        self.order.push(row);
        let first = self.lower.len();
        for &(other, entry) in &own {
            let columns = &mut self.rows[other as usize];
            columns.iter().position(|&it| it == column).map(|place| columns.swap_remove(place));
            self.short_rows.extend((columns.len() == 1).then_some(other));
            if entry.abs() > NEGLIGIBLE {
                self.multiples[other as usize].0 = entry * scale;
                self.lower.push(Entry { from: row, to: other, factor: entry * scale });
            }
        }
        let mut later = std::mem::take(&mut self.rows[row as usize]);
        for other in later.drain(..).filter(|&other| other != column) {
            let entries = &mut self.columns[other as usize];
            let factor = take_entry(entries, row);
            self.effort += 4 + entries.len();
            if factor.abs() > NEGLIGIBLE {
                self.upper.push(Entry { from: other, to: row, factor });
                self.subtract(other, factor, first);
            }
            self.file(other);
        }
        own.drain(..).for_each(|(other, _)| self.multiples[other as usize].0 = 0.0);
        (self.columns[column as usize], self.rows[row as usize]) = (own, later);
    }

    /// Takes a multiple of the pivot's column, whose entries are those of `lower` from `first` on, off another.
    fn subtract(&mut self, column: u32, factor: f64, first: usize) {
        let (entries, pivots) = (&mut self.columns[column as usize], &self.lower[first..]);
        if pivots.is_empty() {
            return;
        }
        // No two subtractions have the same number of entries in `upper`.
        let stamp = self.upper.len();
        for (row, entry) in entries.iter_mut() {
            let (multiple, seen) = &mut self.multiples[*row as usize];
            (*entry, *seen) = (*entry - factor * *multiple, stamp);
        }
        for pivot in pivots.iter().filter(|pivot| self.multiples[pivot.to as usize].1 != stamp) {
            entries.push((pivot.to, -factor * pivot.factor));
            self.rows[pivot.to as usize].push(column);
        }
        self.effort += entries.len() + pivots.len();
    }
}

fn take_entry(entries: &mut Vec<(u32, f64)>, row: u32) -> f64 {
    entries
        .iter()
        .position(|entry| entry.0 == row)
        .map_or(0.0, |place| entries.swap_remove(place).1)
}
