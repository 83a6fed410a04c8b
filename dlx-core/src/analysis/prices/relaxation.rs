//! The linear relaxation of a problem, in which an option may be chosen in part. Its dual has the best prices.
//!
//! Each node gets a program of its own, with only the items that can still bind. Most options are far too dear to
//! matter, so it has only a *core* of them. That grows by those whose surplus turns out to be negative.

use std::sync::{Arc, OnceLock};

use borsh::{BorshDeserialize, BorshSerialize};

use super::remainder::Remainder;
use super::simplex::{Basic, SLOP, SURPLUS_SLOP, Simplex};
use super::volume;
use crate::cpu::Backend;
use crate::model::matrix::Bounds;

/// The core grows by so many options an item at a time.
const OPTIONS_AN_ITEM: usize = 3;
/// Costs are in units of their median. Any that is larger than this is taken to be this.
const LARGEST_COST: f64 = 1e6;
/// A row can be filled with no option at all, at a penalty, so that there is always an optimum. That caps its
/// price while the core is poor. It grows by this factor, up to the other times the largest cost.
const PENALTY_GROWTH: f64 = 4.0;
const LARGEST_PENALTY: f64 = 1e3;
/// Costs are shaken by up to this share, which breaks the ties at which the simplex method stalls.
const SHAKE: f64 = 2e-7;
const NO_ROW: u32 = u32::MAX;

/// The costs as floats.
pub(crate) struct Costs {
    of_options: Vec<f64>,
    /// What a cost of 1 here stands for.
    unit: f64,
    largest: f64,
    guessed_prices: Vec<f64>,
    /// Those, improved when they are first needed. A slack with no room costs the same whatever is chosen, so it can
    /// start its row at any price.
    first_prices: OnceLock<Vec<f64>>,
}

/// Where the simplex method stood, in terms that hold for any node below.
#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub(crate) struct Basis {
    /// With the bits of their weights.
    members: Vec<(Variable, u32)>,
    /// The items whose slacks are not among those.
    tight: Vec<u32>,
    /// The cost of a filler, by its bits. It is 0 before the first step.
    penalty: u64,
    /// The options that the program had, ascending.
    core: Vec<u32>,
}

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
enum Variable {
    Slack(u32),
    Filler(u32),
    Option(u32),
}

pub(crate) struct Relaxation {
    costs: Arc<Costs>,
    simplex: Simplex,
    /// What each variable of the program stands for, and the row of each item.
    variables: Vec<Variable>,
    row_of: Vec<u32>,
    /// The live options that it has, ascending. They are its last variables.
    core: Vec<u32>,
    penalty: f64,
    /// What to add to the program's cost, in the units of the costs.
    offset: f64,
    ticks: usize,
}

impl Costs {
    /// The relaxation starts from the `guessed` price of each item.
    pub fn new(root: &Remainder, guessed: &[f64]) -> Self {
        let costs = &root.matrix.costs;
        let sizes = root.live.iter().map(|&option| costs.of(option).abs() as f64);
        let mut sizes = Vec::from_iter(sizes.filter(|&size| size > 0.0).chain([1.0]));
        let middle = sizes.len() / 2;
        let unit = *sizes.select_nth_unstable_by(middle, f64::total_cmp).1;
        let largest =
            sizes.iter().fold(1.0, |largest, &size| (size / unit).clamp(largest, LARGEST_COST));
        let shaken = |option: u32| {
            let cost = (costs.of(option) as f64 / unit).clamp(-LARGEST_COST, LARGEST_COST);
            let share = f64::from(option.wrapping_mul(0x9e37_79b9)) / f64::from(u32::MAX);
            cost + SHAKE * share * share * (1.0 + cost.abs())
        };
        let of_options = (0..root.matrix.option_count() as u32).map(shaken).collect();
        let guessed_prices = guessed.iter().map(|price| price / unit).collect();
        Self { of_options, unit, largest, guessed_prices, first_prices: OnceLock::new() }
    }

    pub fn first_prices(&self) -> &[f64] {
        self.first_prices.get().map_or(&[], Vec::as_slice)
    }

    /// For a run that resumes, whose bases go with these prices.
    pub fn restore_first_prices(&self, prices: Vec<f64>) {
        (!prices.is_empty()).then(|| self.first_prices.set(prices));
    }
}

impl Basis {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.members[..]) + 4 * (self.tight.len() + self.core.len())
    }
}

impl Relaxation {
    pub fn new(costs: Arc<Costs>, backend: Backend) -> Self {
        let (variables, row_of, core, penalty, offset, ticks) = Default::default();
        Self {
            costs,
            simplex: Simplex::new(backend),
            variables,
            row_of,
            core,
            penalty,
            offset,
            ticks,
        }
    }

    /// The ticks since this was last asked.
    pub fn take_ticks(&mut self) -> usize {
        std::mem::take(&mut self.ticks) + self.simplex.take_ticks()
    }

    pub fn basis(&self) -> Basis {
        let basis = self.simplex.basis();
        let mut is_tight = vec![true; self.variables.len()];
        basis.iter().for_each(|basic| is_tight[basic.variable as usize] = false);
        let member = |basic: &Basic| {
            (self.variables[basic.variable as usize], (basic.weight as f32).to_bits())
        };
        let tight =
            (0..).zip(&self.row_of).filter(|&(_, &row)| row != NO_ROW && is_tight[row as usize]);
        let (members, tight) =
            (basis.iter().map(member).collect(), tight.map(|(item, _)| item).collect());
        Basis { members, tight, penalty: self.penalty.to_bits(), core: self.core.clone() }
    }

    /// Goes from `basis` towards the optimum, or until that is seen to cost more than `ceiling`. Returns false
    /// if `goes_on`, which hears of the ticks, stops it first. That is asked only once it has got somewhere.
    pub fn solve(
        &mut self,
        rest: &Remainder,
        basis: &Basis,
        ceiling: i128,
        goes_on: &mut dyn FnMut(usize) -> bool,
    ) -> bool {
        self.core.clone_from(&basis.core);
        retain_common(&mut self.core, &rest.live);
        self.penalty = f64::from_bits(basis.penalty);
        if self.penalty == 0.0 {
            let costs = Arc::clone(&self.costs);
            let prices = costs.first_prices.get_or_init(|| {
                let mut prices = costs.guessed_prices.clone();
                self.ticks += volume::improve(&mut prices, rest, &costs.of_options);
                prices
            });
            self.widen_core(rest, prices, f64::INFINITY);
            self.penalty = PENALTY_GROWTH * prices.iter().copied().fold(1.0, f64::max);
        }
        self.load(rest, basis);
        for steps in 0_usize.. {
            if !self.is_over(rest, ceiling) && self.simplex.step() {
                if steps % 16 == 15 && !goes_on(self.take_ticks()) {
                    return false;
                }
                continue;
            }
            let (basis, prices) = (self.basis(), self.own_prices());
            if !self.widen_core(rest, &prices, -SURPLUS_SLOP) {
                let mut values = self.variables.iter().zip(self.simplex.values());
                let is_filled =
                    values.any(|(it, value)| matches!(it, Variable::Filler(_)) && value > SLOP);
                if !is_filled
                    || self.penalty > LARGEST_PENALTY * self.costs.largest
                    || self.is_over(rest, ceiling)
                {
                    break;
                }
                self.penalty *= PENALTY_GROWTH;
            }
            self.load(rest, &basis);
        }
        true
    }

    /// What the values so far cost.
    pub fn cost(&self) -> f64 {
        self.offset + self.simplex.cost() * self.costs.unit
    }

    fn is_over(&self, rest: &Remainder, ceiling: i128) -> bool {
        let height = self.simplex.program.height as f64;
        self.cost()
            > ceiling as f64
                + 4.0 * SHAKE * ((ceiling - rest.spent).abs() as f64 + height * self.costs.unit)
    }

    /// The live options that it has, ascending.
    pub fn core(&self) -> &[u32] {
        &self.core
    }

    /// Makes the [probes](Self::probe) that follow quicker.
    pub fn refresh(&mut self) {
        self.simplex.refresh();
    }

    /// The cost after a few `steps` with some options all chosen, or all ruled out. They are then forgotten.
    pub fn probe(&mut self, options: &[u32], are_chosen: bool, steps: usize, ceiling: i128) -> f64 {
        let first = self.variables.len() - self.core.len();
        let places = options.iter().filter_map(|option| self.core.binary_search(option).ok());
        let cutoff = (ceiling as f64 - self.offset) / self.costs.unit;
        let cost = self.simplex.probe(
            places.map(|place| (first + place) as u32),
            are_chosen.into(),
            steps,
            cutoff,
        );
        self.offset + cost * self.costs.unit
    }

    fn own_prices(&mut self) -> Vec<f64> {
        let prices = self.simplex.prices();
        self.row_of.iter().map(|&row| prices.get(row as usize).copied().unwrap_or(0.0)).collect()
    }

    /// A price for each item, in the units of the costs.
    pub fn prices(&mut self) -> Vec<f64> {
        self.own_prices().into_iter().map(|price| price * self.costs.unit).collect()
    }

    /// The options that are chosen at least in part, ascending, each with its share.
    pub fn shares(&self) -> Vec<(u32, f64)> {
        let values = self.simplex.values().split_off(self.variables.len() - self.core.len());
        self.core.iter().copied().zip(values).filter(|&(_, share)| share > SLOP).collect()
    }

    /// Gives a row to each item that the core can leave short or overfill, or whose row was tight.
    fn add_rows(&mut self, rest: &Remainder, tight: &[u32]) {
        let mut supplies = vec![0; rest.matrix.item_count];
        for &option in &self.core {
            rest.matrix.option(option).iter().for_each(|cell| supplies[cell.item as usize] += 1);
        }
        tight.iter().for_each(|&item| supplies[item as usize] = u32::MAX);
        self.row_of.clear();
        self.offset = rest.spent as f64;
        let program = &mut self.simplex.program;
        for (item, supply) in (0..).zip(supplies) {
            let span = rest.span(item).filter(|span| span.min > 0 || supply > span.max);
            self.row_of.push(span.map_or(NO_ROW, |_| program.height as u32));
            if let Some(Bounds { min, max }) = span {
                let price = self.costs.first_prices().get(item as usize).filter(|_| min == max);
                let price = price.copied().unwrap_or(0.0);
                program.add_row([min, max].map(f64::from), price);
                self.variables.push(Variable::Slack(item));
                self.offset += price * f64::from(max) * self.costs.unit;
            }
        }
    }

    fn load(&mut self, rest: &Remainder, basis: &Basis) {
        self.simplex.program.clear();
        self.variables.clear();
        self.add_rows(rest, &basis.tight);
        let Self { costs, simplex: Simplex { program, .. }, variables, row_of, core, .. } = self;
        let mut weights = vec![(1.0, None); row_of.len()];
        let mut options = Vec::new();
        for &(variable, weight) in &basis.members {
            let weight = f64::from(f32::from_bits(weight));
            match variable {
                Variable::Slack(item) => weights[item as usize].0 = weight,
                Variable::Filler(item) => weights[item as usize].1 = Some(weight),
                Variable::Option(option) => options.push((option, weight)),
            }
        }
        let mut wanted = Vec::new();
        for (item, &row) in (0..).zip(&*row_of).filter(|(_, row)| **row != NO_ROW) {
            let ((slack, filler), least) =
                (weights[item as usize], -program.bounds[row as usize][1]);
            let is_tight = basis.tight.binary_search(&item).is_ok();
            wanted.extend((!is_tight).then_some(Basic { variable: row, weight: slack }));
            if least > 0.0 || filler.is_some() {
                wanted.extend(
                    filler.map(|weight| Basic { variable: variables.len() as u32, weight }),
                );
                program.add_variable([row], self.penalty, [0.0, least]);
                variables.push(Variable::Filler(item));
            }
        }
        // An option that is no longer live stays in the basis until a step takes it out.
        let (alive, dead): (Vec<_>, Vec<_>) =
            options.into_iter().partition(|it| core.binary_search(&it.0).is_ok());
        let (first_dead, first_alive) = (variables.len(), variables.len() + dead.len());
        let dead = (first_dead..)
            .zip(dead)
            .inspect(|&(place, (_, weight))| wanted.push(Basic { variable: place as u32, weight }));
        for (option, most) in dead
            .map(|(_, (option, _))| (option, 0.0))
            .chain(core.iter().map(|&option| (option, 1.0)))
        {
            let rows = rest.matrix.option(option).iter().map(|cell| row_of[cell.item as usize]);
            program.add_variable(
                rows.filter(|&row| row != NO_ROW),
                costs.of_options[option as usize],
                [0.0, most],
            );
            variables.push(Variable::Option(option));
        }
        let place = |option| (first_alive + core.partition_point(|&it| it < option)) as u32;
        wanted.extend(
            alive.into_iter().map(|(option, weight)| Basic { variable: place(option), weight }),
        );
        self.ticks += 3 * rest.cells_of(self.core.len()) + 20 * (self.row_of.len() + wanted.len());
        self.simplex.start(&wanted);
    }

    /// Adds the options with the least surpluses below `limit`, of all and of each item. Returns whether there were any.
    fn widen_core(&mut self, rest: &Remainder, prices: &[f64], limit: f64) -> bool {
        let (mut wanted, mut best) = (Vec::new(), vec![(limit, None); prices.len()]);
        let mut core = self.core.iter().peekable();
        for &option in rest.live.iter().filter(|option| core.next_if_eq(option).is_none()) {
            let items = rest.matrix.option(option).iter().map(|cell| cell.item as usize);
            let surplus = self.costs.of_options[option as usize]
                - items.clone().map(|item| prices[item]).sum::<f64>();
            if surplus < limit {
                wanted.push((surplus, Some(option)));
                for item in items {
                    if surplus < best[item].0 {
                        best[item] = (surplus, Some(option));
                    }
                }
            }
        }
        self.ticks += 2 * rest.cells_of(rest.live.len() - self.core.len());
        let count = wanted.len().min(OPTIONS_AN_ITEM * prices.len() + 1);
        if count < wanted.len() {
            wanted.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
        self.core.extend(wanted[..count].iter().chain(&best).filter_map(|&(_, option)| option));
        self.core.sort();
        self.core.dedup();
        count > 0
    }
}

/// Both are ascending.
fn retain_common(own: &mut Vec<u32>, others: &[u32]) {
    let mut others = others.iter().peekable();
    own.retain(|member| {
        while others.next_if(|other| *other < member).is_some() {}
        others.peek() == Some(&member)
    });
}
