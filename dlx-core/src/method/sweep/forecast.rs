//! The work left of a sweep, taking a layer's size to be exponential in its width.

use borsh::{BorshDeserialize, BorshSerialize};

use super::outline::{IDLE_WEIGHT, Load};
use crate::effort::budget::Ticks;

/// Going back through a round takes so many times as long as playing it.
const BACK: f64 = 2.0;
/// Widths are guesses at a layer's logarithm to base 2, and are taken to be at most a third too low.
const STEEPEST: f64 = 1.5 * std::f64::consts::LN_2;
/// A layer says nothing of the widest ones if it has less than this share of their width.
const TELLING_SHARE: f64 = 0.7;

#[derive(Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Forecaster {
    /// The weight of the steps to come, by their width.
    weights: Vec<f64>,
    /// The logarithm of a layer's size over its width, as of the widest so far, and after each step.
    slope: f64,
    slopes: Vec<f64>,
    widest: usize,
    steps: usize,
    /// The keys times the weight of all steps before each one so far, and the ticks of them all.
    efforts: Vec<f64>,
    pub spent: Ticks,
}

impl Forecaster {
    pub fn new(loads: impl Iterator<Item = Load>) -> Self {
        let mut all = Self { slopes: vec![0.0], efforts: vec![0.0], ..Self::default() };
        for load in loads {
            all.weights.resize(all.weights.len().max(load.width + 1), 0.0);
            all.weights[load.width] += load.weight as f64;
            all.weights[0] += IDLE_WEIGHT;
            all.steps += 1;
        }
        all
    }

    fn effort(&self) -> f64 {
        self.efforts[self.efforts.len() - 1]
    }

    /// Notes the next step, which has been taken by about so many keys.
    pub fn pass(&mut self, load: Load, keys: usize) {
        self.weights[load.width] -= load.weight as f64;
        self.weights[0] -= IDLE_WEIGHT;
        self.efforts.push(self.effort() + IDLE_WEIGHT + load.weight_a_key as f64 * keys as f64);
        self.slopes.push(self.slope);
    }

    pub fn see_layer(&mut self, width: usize, keys: usize) {
        let slope = (keys.max(1) as f64).ln() / width.max(1) as f64;
        if width as f64 >= TELLING_SHARE * self.widest as f64 {
            // Layers of about one width differ a little from round to round.
            self.slope += (slope - self.slope) * if width > self.widest { 1.0 } else { 0.3 };
        }
        self.widest = self.widest.max(width);
    }

    /// With going back through so many of the first steps.
    pub fn left(&self, steps_back: usize) -> Ticks {
        // Layers that are still filling up are taken to grow by as much again as they lately have.
        let done = self.slopes.len();
        let ahead = (self.steps as f64 / done as f64 - 1.0).clamp(0.0, 1.0);
        let slope = self.slope + ahead * (self.slope - self.slopes[done / 2]).max(0.0);
        let slope = slope.min(STEEPEST);
        let widths = (0..).zip(&self.weights);
        let forward: f64 =
            widths.map(|(width, weight)| weight * (slope * f64::from(width)).exp()).sum();
        let back = self.efforts.get(steps_back).copied().unwrap_or(self.effort() + forward);
        self.spent * ((forward + BACK * back) / self.effort().max(1.0))
    }
}
