//! The steps of a sweep, as operations on the bits of a key.
//!
//! An open item has a field in the key, at the same place in every branch. The step that closes it checks that it has
//! had enough options, and frees its bits for other items.

use std::array::from_fn;

use super::fields::{Change, Overlap};
use super::outline::{Action, Load, Outline, Stage};
use super::planner::Model;

pub(super) type Key<const W: usize> = [u64; W];

#[derive(Debug)]
pub(super) struct Step<const W: usize> {
    pub begins_branch: bool,
    /// The word of each option, if it has one, and what the option does.
    pub moves: Vec<(Option<u32>, [Change; W])>,
    /// For a join, which has no moves: the fields of the branch that is joined on.
    pub join: Option<Box<[Overlap; W]>>,
    /// The bits that every move clashes with.
    blocking: Key<W>,
    /// A new key is kept if `key + probe` has all of `needed`.
    probe: Key<W>,
    pub needed: Key<W>,
    /// The bits that are in use after it, and those that it reads or writes.
    pub kept: Key<W>,
    pub touched: Key<W>,
    pub load: Load,
}

impl<const W: usize> Step<W> {
    /// Shows each key that can follow `key`, with the word that leads there, if any. Returns the number of
    /// moves that it has tried.
    #[inline(always)]
    pub fn follow(&self, key: Key<W>, mut show: impl FnMut(Key<W>, Option<u32>)) -> usize {
        if let Some(next) = self.close(key) {
            show(next, None);
        }
        if (0..W).any(|w| key[w] & self.blocking[w] != 0) {
            return 0;
        }
        for (word, change) in &self.moves {
            if (0..W).all(|w| (key[w] + change[w].probe) & change[w].clash == 0)
                && let Some(next) =
                    self.close(from_fn(|w| (key[w] | change[w].set) + change[w].add))
            {
                show(next, *word);
            }
        }
        self.moves.len()
    }

    /// The key without the items that this step closes. `None` if one of those is short of options.
    #[inline(always)]
    pub fn close(&self, key: Key<W>) -> Option<Key<W>> {
        let has_enough =
            (0..W).all(|w| (key[w] + self.probe[w]) & self.needed[w] == self.needed[w]);
        has_enough.then(|| from_fn(|w| key[w] & self.kept[w]))
    }
}

/// Gives each field its bits. `None` if they run out.
///
/// It goes from the last step to the first, so that an item has its place before any branch that it is open in.
pub(super) fn lay_out<const W: usize>(model: &Model, outline: &Outline) -> Option<Vec<Step<W>>> {
    let Model { matrix, words, fields, .. } = model;
    // The bits in use in this branch, and in those that it interrupts.
    let (mut used, mut waiting) = ([0; W], Vec::new());
    let (mut homes, mut steps) = (vec![(0, 0); matrix.item_count], Vec::new());
    for Stage { action, opened, shared, closed, load } in outline.stages.iter().rev() {
        let (kept, [mut probe, mut needed, mut touched]) = (used, [[0; W]; 3]);
        for &item in closed {
            let (word, shift) = free_place(&used, fields.mask(item))?;
            homes[item as usize] = (word, shift);
            used[word] |= fields.mask(item) << shift;
            probe[word] |= fields.enough(item).0 << shift;
            needed[word] |= fields.enough(item).1 << shift;
        }
        for &item in opened {
            let (word, shift) = homes[item as usize];
            used[word] &= !(fields.mask(item) << shift);
        }
        let mut touch = |item: u32| {
            let (word, shift) = homes[item as usize];
            touched[word] |= fields.mask(item) << shift;
            (word, shift)
        };
        let (mut moves, mut join) = (Vec::new(), None);
        if let Action::Take { options, .. } = action {
            for &option in options {
                let mut change = [Change::default(); W];
                for &cell in matrix.option(option).iter().filter(|c| fields.width(c.item) > 0) {
                    let (word, shift) = touch(cell.item);
                    change[word].include(fields.change(cell), shift);
                }
                moves.push((words[option as usize], change));
            }
        } else {
            let overlaps: &mut Box<[Overlap; W]> =
                join.insert(Box::new(from_fn(|_| Overlap::default())));
            for &item in opened {
                touch(item);
            }
            for &item in shared {
                let (word, shift) = touch(item);
                fields.add_to_overlap(item, shift, &mut overlaps[word]);
            }
            waiting.push(std::mem::replace(&mut used, touched));
        }
        let begins_branch = matches!(action, Action::Take { begins_branch: true, .. });
        if begins_branch {
            used = waiting.pop().unwrap_or([0; W]);
        }
        let blocking = from_fn(|w| moves.iter().fold(!0, |all, (_, change)| all & change[w].clash));
        let load = *load;
        steps.push(Step {
            begins_branch,
            moves,
            join,
            blocking,
            probe,
            needed,
            kept,
            touched,
            load,
        });
    }
    steps.reverse();
    if fields.is_short {
        // The first step then asks for a bit that no key has.
        steps.truncate(1);
        (steps[0].moves, steps[0].probe, steps[0].needed) = (Vec::new(), [0; W], [1; W]);
    }
    Some(steps)
}

/// The first word and shift at which `mask` meets no bit that is used.
fn free_place<const W: usize>(used: &Key<W>, mask: u64) -> Option<(usize, u32)> {
    let places = (0..W).flat_map(|word| (0..=mask.leading_zeros()).map(move |k| (word, k)));
    places.into_iter().find(|&(word, shift)| used[word] & mask << shift == 0)
}
