//! Nearly the best prices, by the volume algorithm of Barahona and Anbil (2000).
//!
//! It is a subgradient method that steers by a running mean. With many rows it gets close far sooner than the
//! simplex method, which from there has little left to do.

use super::program::Lists;
use super::remainder::Remainder;
use crate::model::matrix::Bounds;

/// The newest subgradient's share of the direction.
const NEWEST: f64 = 0.05;
/// A step aims at a bound that is higher by this share, times a factor that grows with each gain and shrinks
/// after so many steps with none.
const AIM: f64 = 0.05;
const PATIENCE: usize = 10;

/// It is of use only with at least so many exact items, if those are most of all. It takes so many steps for each,
/// within so many cells in all.
const FEWEST_ITEMS: usize = 200;
const STEPS_AN_ITEM: f64 = 2.0;
const MOST_CELLS: usize = 100_000_000;

/// Improves the `prices` of the items under the `costs` of the options, and returns the ticks that that took.
pub(super) fn improve(prices: &mut Vec<f64>, rest: &Remainder, costs: &[f64]) -> usize {
    let spans = Vec::from_iter((0..prices.len() as u32).map(|item| rest.span(item)));
    let exact = spans.iter().filter(|span| **span == Some(Bounds::ONCE)).count();
    if exact < FEWEST_ITEMS.max(spans.iter().flatten().count() / 2) {
        return 0;
    }
    // A pass over the options is far quicker if they are in the order of their lengths.
    let items = |option| {
        rest.matrix
            .option(option)
            .iter()
            .map(|cell| cell.item)
            .filter(|&item| spans[item as usize].is_some())
    };
    let (mut live, mut columns) = (rest.live.clone(), Lists::default());
    live.sort_by_cached_key(|&option| items(option).count());
    live.iter().for_each(|&option| columns.push(items(option)));
    let options = Vec::from_iter((0..).zip(live.iter().map(|&option| costs[option as usize])));
    let spans = Vec::from_iter(
        spans.iter().map(|span| span.map_or([0.0; 2], |it| [it.min, it.max].map(f64::from))),
    );
    let steps = ((STEPS_AN_ITEM * exact as f64) as usize).min(MOST_CELLS / columns.size().max(1));
    ascend(prices, &columns, &options, &spans, steps);
    steps * columns.size() / 2
}

/// The columns of `options` have these costs, and the rows must lie within `spans`.
fn ascend(
    prices: &mut Vec<f64>,
    columns: &Lists,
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
            let surplus = cost - columns.weigh(column, &trial);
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
