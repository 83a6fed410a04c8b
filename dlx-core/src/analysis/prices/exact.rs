//! Prices in integers, and the bound that they prove.

use super::remainder::{MOST_BITS, Remainder};
use crate::model::matrix::Bounds;

/// Every figure is in fine units. A cover costs `floor`, plus
///
/// - the positive surpluses of its options, and the size of each negative one that it leaves out;
/// - for each item with a positive price, that for each time over its least; for each with a negative
///   price, the size of that for each time short of its most.
pub(crate) struct Prices {
    pub of_items: Vec<i128>,
    /// One for each live option.
    pub surpluses: Vec<i128>,
    pub scale: Scale,
}

/// Turns costs into what a cover has above the floor, and back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    pub floor: i128,
    extra_bits: u32,
}

impl Scale {
    /// The cost must be one that some set of options might have.
    pub fn above_floor(self, cost: i128) -> i128 {
        (cost << self.extra_bits) - self.floor
    }

    /// The least cost that is at least so far above the floor.
    pub fn least_cost(self, above_floor: i128) -> i128 {
        -(-(self.floor + above_floor) >> self.extra_bits)
    }
}

impl Prices {
    /// `suggested` has a price for each item, in the units of the costs. Any at all will do.
    pub fn new(rest: &Remainder, suggested: &[f64]) -> Self {
        let (matrix, extra_bits) = (&*rest.matrix, rest.extra_bits);
        let spans = Vec::from_iter((0..matrix.item_count as u32).map(|item| rest.span(item)));
        let price = |(span, &price): (&Option<Bounds>, &f64)| {
            let highest = if span.is_some_and(|span| span.min > 0) { 1 << MOST_BITS } else { 0 };
            let lowest = if span.is_some() { -1 << MOST_BITS } else { 0 };
            ((price * f64::from(1 << extra_bits)).floor() as i128).clamp(lowest, highest)
        };
        let mut of_items = Vec::from_iter(spans.iter().zip(suggested).map(price));
        let surplus = |option: u32, prices: &[i128]| {
            let prices = matrix.option(option).iter().map(|cell| prices[cell.item as usize]);
            (matrix.costs.of(option) << extra_bits) - prices.sum::<i128>()
        };
        // An item with room for one option can take on a negative surplus at no loss.
        for &option in &rest.live {
            let shortfall = surplus(option, &of_items);
            let mut items = matrix.option(option).iter().map(|cell| cell.item as usize);
            if shortfall < 0
                && let Some(item) =
                    items.find(|&item| spans[item].is_some_and(|span| span.max == 1))
            {
                of_items[item] = (of_items[item] + shortfall).max(-1 << MOST_BITS);
            }
        }
        let surpluses = Vec::from_iter(rest.live.iter().map(|&option| surplus(option, &of_items)));
        let least_worth = |(span, &price): (&Option<Bounds>, &i128)| {
            span.map_or(0, |span| price * i128::from(if price > 0 { span.min } else { span.max }))
        };
        let floor = (rest.spent << extra_bits)
            + spans.iter().zip(&of_items).map(least_worth).sum::<i128>()
            + surpluses.iter().map(|&surplus| surplus.min(0)).sum::<i128>();
        Self { of_items, surpluses, scale: Scale { floor, extra_bits } }
    }
}

/// Prices that take no time to find: each item's is the least that any option pays for each of its items.
pub(crate) fn guess(rest: &Remainder) -> Vec<f64> {
    let matrix = &*rest.matrix;
    let mut prices = vec![f64::INFINITY; matrix.item_count];
    let needs = Vec::from_iter(
        (0..matrix.item_count as u32).map(|item| rest.span(item).map(|span| span.min > 0)),
    );
    for &option in &rest.live {
        let cost = matrix.costs.of(option) as f64;
        // Only an item that must be covered can be charged for, but any can be paid for.
        let bears = |&item: &usize| needs[item].is_some_and(|is_needed| is_needed || cost < 0.0);
        let items = || matrix.option(option).iter().map(|cell| cell.item as usize).filter(bears);
        let share = cost / items().count() as f64;
        items().for_each(|item| prices[item] = prices[item].min(share));
    }
    prices.iter_mut().filter(|price| price.is_infinite()).for_each(|price| *price = 0.0);
    prices
}
