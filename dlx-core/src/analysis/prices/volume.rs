//! Nearly the best prices, by the volume algorithm of Barahona and Anbil (2000).
//!
//! It is a subgradient method that steers by a running mean. With many rows it gets close far sooner than the
//! simplex method, which from there has little left to do.

use super::simplex::Columns;

/// The newest subgradient's share of the direction.
const NEWEST: f64 = 0.05;
/// A step aims at a bound that is higher by this share, times a factor that grows with each gain and shrinks
/// after so many steps with none.
const AIM: f64 = 0.05;
const PATIENCE: usize = 10;

/// Improves `prices`, for the columns of `options` with their costs, and rows that must lie within `spans`.
pub(super) fn improve(
    prices: &mut Vec<f64>,
    columns: &Columns,
    options: &[(u32, f64)],
    spans: &[[f64; 2]],
    steps: usize,
) {
    let (mut trial, mut direction) = (prices.clone(), vec![0.0; prices.len()]);
    let (mut best, mut factor, mut failures) = (f64::NEG_INFINITY, 0.1, 0);
    for step in 0..steps {
        let wanted = |(span, &price): (&[f64; 2], &f64)| span[usize::from(price < 0.0)];
        let mut shortfalls = Vec::from_iter(spans.iter().zip(&trial).map(wanted));
        let mut bound: f64 =
            shortfalls.iter().zip(&trial).map(|(times, price)| times * price).sum();
        for &(column, cost) in options {
            let surplus = cost - columns.times(column, &trial);
            if surplus < 0.0 {
                bound += surplus;
                columns.of(column).iter().for_each(|&row| shortfalls[row as usize] -= 1.0);
            }
        }
        let share = if step == 0 { 1.0 } else { NEWEST };
        direction.iter_mut().zip(shortfalls).for_each(|(mean, new)| *mean += share * (new - *mean));
        failures += 1;
        if bound > best {
            (best, factor, failures) = (bound, f64::min(1.1 * factor, 2.0), 0);
            prices.clone_from(&trial);
        } else if failures == PATIENCE {
            (factor, failures) = (0.66 * factor, 0);
        }
        let length =
            factor * AIM * (best.abs() + 1.0) / direction.iter().fold(1e-9, |sum, x| sum + x * x);
        trial = prices.iter().zip(&direction).map(|(price, rise)| price + length * rise).collect();
    }
}
