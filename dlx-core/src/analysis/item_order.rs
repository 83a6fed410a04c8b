//! Orders of the primary items that keep a sweep's frontier narrow.
//!
//! The *frontier* is the neighbours of the items passed
//! so far. Sloan's heuristic (1986) next takes the item that adds the fewest to it, and leans towards
//! those that are far from the end. No one balance of the two suits every shape, so there are several.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use indexmap::IndexSet;

use super::item_graph::ItemGraph;

/// How many neighbours one step of height is worth.
const LEANINGS: [f32; 4] = [0.0, 0.5, 3.0, 1000.0];
const SMOOTHINGS: usize = 24;

impl ItemGraph {
    /// Some promising orders.
    pub fn orders(&self) -> IndexSet<Vec<u32>> {
        let heights = self.heights();
        LEANINGS.into_iter().map(|leaning| self.sloan(&heights, leaning)).collect()
    }

    /// About what that takes.
    pub fn ticks_to_order(&self) -> usize {
        self.neighbours.iter().map(|neighbours| 400 + 120 * neighbours.len()).sum()
    }

    /// A height for each item, which rises from one end of the problem to the other.
    fn heights(&self) -> Vec<f32> {
        // A hub, such as the name of a piece, is next to everything and so says nothing of distance.
        let mut degrees = Vec::from_iter(self.neighbours.iter().map(Vec::len));
        degrees.sort_unstable();
        let most = degrees.get(degrees.len() / 2).map_or(0, |median| 3 * median);
        let is_plain = |&&other: &&u32| self.neighbours[other as usize].len() <= most;
        let plain = |all: &Vec<u32>| Vec::from_iter(all.iter().filter(is_plain).copied());
        let plain_neighbours = Vec::from_iter(self.neighbours.iter().map(plain));
        let near = |item: usize| plain_neighbours[item].iter().map(|&other| other as usize);
        let count = self.neighbours.len();
        let mut heights = vec![0.0; count];
        let Some(mut start) = (0..count).min_by_key(|&item| self.neighbours[item].len()) else {
            return heights;
        };
        for sign in [0.0, 0.5, -0.5] {
            let (mut distances, mut queue) = (vec![None; count], VecDeque::from([(start, 0)]));
            distances[start] = Some(0);
            let mut farthest = (0, Reverse(usize::MAX), start);
            while let Some((item, distance)) = queue.pop_front() {
                heights[item] += sign * distance as f32;
                farthest = farthest.max((distance, Reverse(self.neighbours[item].len()), item));
                for other in near(item) {
                    if distances[other].is_none() {
                        distances[other] = Some(distance + 1);
                        queue.push_back((other, distance + 1));
                    }
                }
            }
            start = farthest.2;
        }
        // Distances run from corner to corner. Averaging turns the slope along the longest side.
        for _ in 0..SMOOTHINGS {
            let mean = |item| {
                near(item).map(|other| heights[other]).sum::<f32>() / near(item).len().max(1) as f32
            };
            heights = (0..count).map(mean).collect();
        }
        heights
    }

    fn sloan(&self, heights: &[f32], leaning: f32) -> Vec<u32> {
        let mut unmet = Vec::from_iter(self.neighbours.iter().map(Vec::len));
        let rank = |item: usize, unmet: &[usize]| {
            (64.0 * (unmet[item] as f32 + leaning * heights[item])) as i64
        };
        let mut starts = Vec::from_iter(0..self.primaries);
        starts.sort_by_key(|&item| rank(item, &unmet));
        let (mut is_met, mut is_passed) = (vec![false; unmet.len()], vec![false; self.primaries]);
        // Of equals, the one that has waited longest goes first.
        let (mut since, mut heap) = (vec![None; self.primaries], BinaryHeap::new());
        let (mut order, mut starts, mut moved) = (Vec::new(), starts.into_iter(), Vec::new());
        while let Some(item) =
            heap.pop().map(|Reverse((_, _, item))| item).or_else(|| starts.next())
        {
            if std::mem::replace(&mut is_passed[item], true) {
                continue;
            }
            order.push(item as u32);
            for &met in &self.neighbours[item] {
                if !std::mem::replace(&mut is_met[met as usize], true) {
                    for other in self.neighbours[met as usize].iter().map(|&k| k as usize) {
                        unmet[other] -= 1;
                        moved.extend((is_passed.get(other) == Some(&false)).then_some(other));
                    }
                }
            }
            moved.sort_unstable();
            moved.dedup();
            for other in moved.drain(..) {
                heap.push(Reverse((
                    rank(other, &unmet),
                    *since[other].get_or_insert(order.len()),
                    other,
                )));
            }
        }
        order
    }
}
