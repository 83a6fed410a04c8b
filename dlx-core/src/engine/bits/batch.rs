//! Searches a small subtree one whole level at a time.
//!
//! Depth first, most of a node's time goes to mispredicted branches: is it dead, is it solved, has
//! it another child? Here each answer is one bit of a mask, and the nodes of a level do not wait for
//! each other. It is for plain items under the fewest-options rule.

use std::ops::Range;

use super::history::{Arrival, History};
use super::measure::{Least, Measure};
use super::set::bits;
use super::table::{SATURATED, Table};

/// The widest table that a batch takes, in words of options and in items.
pub(super) const MOST_WORDS: usize = 6;
pub(super) const MOST_OPEN: usize = 64;
const _: () = assert!(64 * MOST_WORDS <= Arrival::OPTIONS, "an arrival holds any option");

/// A level is worked through so many nodes at a time, each with its bit in one word.
const GROUP: usize = 64;

/// The nodes of one level, in the tree's order. Sets of options take `W` words each.
#[derive(Debug, Default)]
struct Level {
    live: Vec<u64>,
    open: Vec<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Batch {
    parents: Level,
    children: Level,
    /// For each node of a group, the options that it has yet to try.
    untried: Vec<u64>,
    /// Kept only for listing.
    pub history: History,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub nodes: usize,
    pub solutions: usize,
    /// The solutions below nodes with one item left. A count makes no nodes of them.
    pub leaves: usize,
}

fn grow<T: Clone + Default>(vector: &mut Vec<T>, length: usize) -> &mut [T] {
    if vector.len() < length {
        vector.resize(2 * length, T::default());
    }
    &mut vector[..length]
}

impl Level {
    #[inline(always)]
    fn arrays<const W: usize>(&mut self, length: usize) -> (&mut [[u64; W]], &mut [u64]) {
        (
            &mut grow(&mut self.live, W * length).as_chunks_mut().0[..length],
            grow(&mut self.open, length),
        )
    }
}

impl Batch {
    /// Searches all of a table whose effects are made. `None` if that takes over `most_nodes`.
    pub fn search<const LIST: bool, C: Measure>(
        &mut self,
        cpu: C,
        table: &Table<C::Index>,
        most_nodes: usize,
    ) -> Option<Totals> {
        macro_rules! by_shape {
            ($($words:literal)*) => {
                match (table.words(), table.blocks()) {
                    $(
                        ($words, 1) => self.search_shape::<$words, 1, LIST, C>(cpu, table, most_nodes),
                        ($words, 2) => self.search_shape::<$words, 2, LIST, C>(cpu, table, most_nodes),
                        ($words, 3) => self.search_shape::<$words, 3, LIST, C>(cpu, table, most_nodes),
                        ($words, 4) => self.search_shape::<$words, 4, LIST, C>(cpu, table, most_nodes),
                    )*
                    _ => None,
                }
            };
        }
        by_shape!(1 2 3 4 5 6)
    }

    fn search_shape<const W: usize, const B: usize, const LIST: bool, C: Measure>(
        &mut self,
        cpu: C,
        table: &Table<C::Index>,
        most_nodes: usize,
    ) -> Option<Totals> {
        debug_assert!(most_nodes + GROUP * Arrival::OPTIONS <= Arrival::PLACES);
        let mut root = [[0; 4]; 3];
        table.fill(&mut root[..table.state_quads]);
        let (live, open) = self.parents.arrays::<W>(1);
        live[0].copy_from_slice(&root.as_flattened()[..W]);
        open[0] = root[table.option_quads][0];
        self.untried.resize(GROUP * MOST_WORDS, 0);
        self.history.solved.clear();
        cpu.run(
            #[inline(always)]
            || {
                // The root has the place 0, and each level's nodes follow those of the one before.
                let (mut totals, mut level, mut depth) = (Totals::default(), 0..1, 0);
                while !level.is_empty() {
                    let mut children = 0;
                    for first in (0..level.len()).step_by(GROUP) {
                        let group = first..level.len().min(first + GROUP);
                        let solved;
                        (solved, children) = self.expand::<W, B, LIST, C>(
                            cpu,
                            table,
                            &level,
                            group,
                            (children, &mut totals.leaves),
                        )?;
                        totals.solutions += solved.count_ones() as usize;
                        if LIST {
                            self.history.solved.extend(
                                bits(solved).map(|node| (level.start + first + node, depth)),
                            );
                        }
                        if totals.nodes + children > most_nodes {
                            return None;
                        }
                    }
                    std::mem::swap(&mut self.parents, &mut self.children);
                    totals.nodes += children;
                    (level, depth) = (level.end..level.end + children, depth + 1);
                }
                Some(totals)
            },
        )
    }

    /// Appends the children of a group of a level's nodes to the `children` that there are. Returns
    /// which of the group are solutions, and the new number of children.
    #[inline(always)]
    fn expand<const W: usize, const B: usize, const LIST: bool, C: Measure>(
        &mut self,
        cpu: C,
        table: &Table<C::Index>,
        level: &Range<usize>,
        group: Range<usize>,
        (mut children, leaves): (usize, &mut usize),
    ) -> Option<(u64, usize)> {
        let live = &self.parents.live.as_chunks::<W>().0[group.clone()];
        let open = &self.parents.open[group.clone()];
        let (mut solved, mut has_options, mut is_last) = (0, 0, 0);
        for (live, &open) in live.iter().zip(open).rev() {
            solved = solved << 1 | u64::from(open == 0);
            has_options = has_options << 1 | u64::from(*live != [0; W]);
            is_last = is_last << 1 | u64::from(!LIST && open & open.wrapping_sub(1) == 0);
        }
        for node in bits(has_options & is_last) {
            *leaves += live[node].iter().map(|word| word.count_ones() as usize).sum::<usize>();
        }

        let (mut picks, mut branching) = ([Least::NONE; GROUP], 0);
        let least = cpu.least_in_small::<W, B>(table);
        for node in bits(has_options & !is_last) {
            picks[node] = least(&live[node], open[node]);
            branching |= u64::from(picks[node].size() > 0) << node;
        }

        let (rows, closes) = (table.rows.as_flattened(), W.next_multiple_of(4));
        let untried = &mut self.untried.as_chunks_mut::<W>().0[..GROUP];
        let mut slots = [0; GROUP];
        for node in bits(branching) {
            if W >= 4 && picks[node].size() == SATURATED {
                return None;
            }
            let row = &rows[picks[node].item() * closes..][..W];
            untried[node] = std::array::from_fn(|word| row[word] & live[node][word]);
            slots[node] = children as u32;
            children += usize::from(picks[node].size());
        }

        // Each round makes the next move of every node that has one.
        let (child_live, child_open) = self.children.arrays::<W>(children);
        let history = if LIST {
            &mut grow(&mut self.history.arrivals, level.end + children)[level.end..]
        } else {
            &mut []
        };
        let (effects, mut round) = (table.effects.as_flattened(), 0);
        while branching != 0 {
            for node in bits(branching) {
                let (option, is_last) = take_first(&mut untried[node]);
                let (effect, slot) =
                    (&effects[option * (closes + 4)..][..=closes], slots[node] as usize + round);
                child_live[slot] = std::array::from_fn(|word| live[node][word] & !effect[word]);
                child_open[slot] = open[node] & !effect[closes];
                if LIST {
                    history[slot] = Arrival::new(level.start + group.start + node, option);
                }
                branching ^= u64::from(is_last) << node;
            }
            round += 1;
        }
        Some((solved, children))
    }
}

/// Removes the first member of a set that has one, without a branch. Also says if it was the last.
#[inline(always)]
fn take_first<const W: usize>(set: &mut [u64; W]) -> (usize, bool) {
    let (mut first, mut borrow, mut rest) = (0, 1, 0);
    for word in set {
        first += word.trailing_zeros() as usize * borrow as usize;
        (*word, borrow) = (*word & word.wrapping_sub(borrow), borrow & u64::from(*word == 0));
        rest |= *word;
    }
    (first, rest == 0)
}
