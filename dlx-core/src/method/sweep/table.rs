//! The last layer of a branch, ready to be joined to another.
//!
//! Its entries are in a binary trie. Each node knows what all entries below it clash with, and what any of them
//! supplies, so a key meets little more than the entries that fit it.

use std::array::from_fn;

use borsh::{BorshDeserialize, BorshSerialize};

use super::fields::Overlap;
use super::layer::{Bag, Layer};
use super::step::{Key, Step};

/// So few entries are tried one by one.
const LEAF: usize = 6;
/// What an entry costs at each level of the trie, as that is built.
const TICKS_A_LEVEL: usize = 8;

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(super) struct Table<const W: usize> {
    pub bag: Bag<W>,
    rows: Vec<Row<W>>,
    /// Each is followed by those below it.
    nodes: Vec<Node<W>>,
}

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
struct Row<const W: usize> {
    key: Key<W>,
    /// The flags and colours that it rules out.
    clash: Key<W>,
    /// Its place in the bag.
    entry: u32,
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
struct Node<const W: usize> {
    /// The bits that every row below clashes with, and the needed flags that none of them has.
    clash: Key<W>,
    lacking: Key<W>,
    /// The rows of a leaf. Other nodes have none.
    first: u32,
    end: u32,
    /// The next node that is not below it.
    after: u32,
}

impl<const W: usize> Table<W> {
    /// Also returns the ticks that it took.
    pub fn new(layer: Layer<W>, step: &Step<W>, overlaps: &[Overlap; W]) -> (Self, usize) {
        let row = |((key, _), entry): ((Key<W>, _), u32)| Row {
            key,
            clash: from_fn(|w| overlaps[w].clash(key[w])),
            entry,
        };
        let rows = Vec::from_iter(layer.bag.entries_from(0).zip(0..).map(row));
        let (count, needed) = (rows.len(), from_fn(|w| step.needed[w] & !overlaps[w].carries));
        let mut table = Self { bag: layer.bag, rows, nodes: Vec::new() };
        table.divide(0, count, needed);
        (table, TICKS_A_LEVEL * count * (count + 1).ilog2() as usize)
    }

    /// Makes the node of some rows, and those below it. Needed flags divide them first, since a key fits just one side.
    fn divide(&mut self, first: usize, end: usize, needed: Key<W>) {
        let (rows, place) = (&mut self.rows[first..end], self.nodes.len());
        let signs = |row: &Row<W>, w: usize| row.clash[w] | row.key[w] & needed[w];
        let (mut clash, mut lacking, mut differing) = ([!0; W], needed, [0; W]);
        for row in &*rows {
            clash = from_fn(|w| clash[w] & row.clash[w]);
            lacking = from_fn(|w| lacking[w] & !row.key[w]);
            differing = from_fn(|w| differing[w] | signs(row, w) ^ signs(&rows[0], w));
        }
        let first_among =
            |bits: Key<W>| (0..W).map(|w| (w, differing[w] & bits[w])).find(|&(_, bits)| bits != 0);
        let divider = first_among(needed).or(first_among([!0; W])).filter(|_| rows.len() > LEAF);
        let own_end = if divider.is_some() { first } else { end };
        self.nodes.push(Node {
            clash,
            lacking,
            first: first as u32,
            end: own_end as u32,
            after: 0,
        });
        if let Some((word, bits)) = divider {
            let mut low = 0;
            for next in 0..rows.len() {
                rows.swap(low, next);
                low += (signs(&rows[low], word) >> bits.trailing_zeros() & 1) as usize;
            }
            self.divide(first, first + low, needed);
            self.divide(first + low, end, needed);
        }
        self.nodes[place].after = self.nodes.len() as u32;
    }

    pub fn bytes(&self) -> usize {
        self.bag.bytes() + size_of_val(&self.rows[..]) + size_of_val(&self.nodes[..])
    }

    /// Shows each key that `key` makes with an entry, and the place of that. Returns the nodes and rows that it has tried.
    #[inline(always)]
    pub fn follow(
        &self,
        step: &Step<W>,
        overlaps: &[Overlap; W],
        key: Key<W>,
        mut show: impl FnMut(Key<W>, u32),
    ) -> usize {
        let (mut place, mut tried) = (0, 0);
        while let Some(node) = self.nodes.get(place) {
            let fits = (0..W).all(|w| key[w] & node.clash[w] | !key[w] & node.lacking[w] == 0);
            (place, tried) = (if fits { place + 1 } else { node.after as usize }, tried + 1);
            if !fits {
                continue;
            }
            for row in &self.rows[node.first as usize..node.end as usize] {
                tried += 1;
                if (0..W).all(|w| overlaps[w].fits(key[w], row.key[w], row.clash[w]))
                    && let Some(next) =
                        step.close(from_fn(|w| overlaps[w].merge(key[w], row.key[w])))
                {
                    show(next, row.entry);
                }
            }
        }
        tried
    }
}
