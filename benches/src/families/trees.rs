//! Problems that are narrow along a tree, and not along any path.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::{grid, write_by_initials};

/// A random graph of treewidth `k`, less some of its edges.
fn partial_tree(n: usize, k: usize, percent_kept: usize, seed: usize) -> Vec<(usize, usize)> {
    let (mut dice, mut bags) = (Rng::with_seed(seed as u64), vec![Vec::from_iter(0..=k)]);
    let mut edges = Vec::from_iter((0..=k).tuple_combinations());
    for new in k + 1..n {
        let mut bag = bags[dice.usize(..bags.len())].clone();
        bag.swap_remove(dice.usize(..=k));
        edges.extend(bag.iter().map(|&old| (old, new)));
        bag.push(new);
        bags.push(bag);
    }
    dice.shuffle(&mut edges);
    edges.truncate(edges.len() * percent_kept / 100);
    edges
}

/// All matchings of such a graph.
pub fn tree_dimers(n: usize, k: usize, percent_kept: usize, seed: usize) -> String {
    let edges =
        partial_tree(n, k, percent_kept, seed).into_iter().map(|(a, b)| format!("v{a} v{b}"));
    write_by_initials(&Vec::from_iter(edges.chain((0..n).map(|v| format!("v{v}")))), &[])
}

/// Its independent sets. A vertex that is in the set takes all its edges, so some options are very long.
pub fn tree_independent(n: usize, k: usize, percent_kept: usize, seed: usize) -> String {
    let edges = partial_tree(n, k, percent_kept, seed);
    let options = (0..n).flat_map(|v| {
        let own =
            edges.iter().positions(|&(a, b)| a == v || b == v).map(|edge| format!(" e{edge}"));
        [format!("v{v}"), format!("v{v}{}", String::from_iter(own))]
    });
    write_by_initials(&Vec::from_iter(options), &['e'])
}

/// The perfect matchings of a random cubic graph.
pub fn cubic_matchings(n: usize, seed: usize) -> String {
    let (mut dice, mut ends) = (Rng::with_seed(seed as u64), Vec::from_iter(0..n).repeat(3));
    loop {
        dice.shuffle(&mut ends);
        let edges = ends.iter().tuples().filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b)));
        let options = Vec::from_iter(edges.unique().map(|(a, b)| format!("v{a} v{b}")));
        if options.len() == ends.len() / 2 {
            return write_by_initials(&options, &[]);
        }
    }
}

/// Dominoes in square rooms, which doors of 2 by 2 join in a random tree. The side must be at least 2.
pub fn floor_plan(rooms: usize, side: usize, seed: usize) -> String {
    let (mut dice, pitch) = (Rng::with_seed(seed as u64), side as isize + 2);
    let block = |(top, left): (isize, isize), side: usize| {
        grid(side, side).map(move |(r, c)| (top + r as isize, left + c as isize))
    };
    let (mut built, mut cells) = (vec![(0, 0)], BTreeSet::from_iter(block((0, 0), side)));
    while built.len() < rooms {
        let old = built[dice.usize(..built.len())];
        let (down, right) = [(pitch, 0), (-pitch, 0), (0, pitch), (0, -pitch)][dice.usize(..4)];
        let new = (old.0 + down, old.1 + right);
        if !built.contains(&new) {
            built.push(new);
            let ((top, left), along, across) = (old.min(new), dice.isize(0..pitch - 3), pitch - 2);
            let door =
                if down == 0 { (top + along, left + across) } else { (top + across, left + along) };
            cells.extend(block(new, side).chain(block(door, 2)));
        }
    }
    let pairs =
        cells.iter().flat_map(|&(r, c)| [(r, c + 1), (r + 1, c)].map(|next| ((r, c), next)));
    let options = pairs.filter(|(_, next)| cells.contains(next));
    write_by_initials(
        &Vec::from_iter(options.map(|((r, c), (s, t))| format!("p{r}_{c} p{s}_{t}"))),
        &[],
    )
}
