//! Lists the ways to match some rows with any of several sets of columns.

use std::collections::HashMap;

use crate::counters::bits::members;
use crate::counters::simd::LANES;

/// The most rows on a side. More would leave the two sides no room on the diagonals.
pub(super) const MAX_ROWS: usize = 9;
/// The most diagonals of one parity.
pub(super) const MAX_VERTICES: usize = super::MAX_N / 2;
/// The most sets of columns on a side.
pub(super) const MAX_SETS: usize = 128;
/// The most matchings on a side, which leaves a [`Word`] room for their index.
pub(super) const MAX_MATCHINGS: usize = 1 << 22;

/// A diagonal, as the offset of its vector in a table of words.
pub(super) type Vertex = u8;

/// The edges of one matching, which form paths and cycles.
#[derive(Clone, Copy, Default)]
pub(super) struct Graph {
    /// The two ends of each path, and then the vertices with two edges: `paths + rows` in all.
    pub vertices: [Vertex; 2 * MAX_ROWS],
    pub paths: u8,
}

/// What the sieve knows of a matching. From the lowest bit: which of the 16 innermost diagonals have
/// an edge, which have two, its set of columns in 8 bits, and its graph.
#[derive(Clone, Copy)]
pub(super) struct Word(pub u64);

impl Word {
    pub const DIAGONALS: u64 = u32::MAX as u64;

    /// The word that is disjoint from those whose diagonals leave room for this one's.
    #[inline(always)]
    pub fn crossed(self) -> Self {
        Self(self.0 & !Self::DIAGONALS | u64::from((self.0 as u32).rotate_left(16)))
    }

    #[inline(always)]
    pub fn set(self) -> usize {
        usize::from((self.0 >> 32) as u8)
    }

    #[inline(always)]
    pub fn graph(self) -> usize {
        (self.0 >> 40) as usize
    }
}

/// The matchings of some rows, which are kept until other ones are asked for.
#[derive(Default)]
pub(super) struct Side {
    rows: u64,
    column_sets: Vec<u64>,
    pub graphs: Vec<Graph>,
    /// By the number of paths. A cycle can be directed in two ways, so it doubles the word.
    words: [Vec<Word>; MAX_ROWS + 1],
}

/// Sides with the same sets of columns, by their rows, which come round again for each deal of the
/// other parity.
#[derive(Default)]
pub(super) struct Shelf(HashMap<u64, Side>);

impl Shelf {
    /// The most matchings on it, which take about 16 MB.
    const ROOM: usize = 1 << 19;

    /// Puts `side` away if there is room, and takes out the one for these rows if it is there.
    pub fn exchange(&mut self, side: &mut Side, rows: u64, column_sets: &[u64]) {
        if side.column_sets != column_sets {
            self.0.clear();
        } else if side.rows != rows {
            let has_room = (self.0.len() + 1) * side.graphs.len() <= Self::ROOM;
            if let Some(next) = self.0.remove(&rows).or_else(|| has_room.then(Side::default)) {
                self.0.insert(side.rows, std::mem::replace(side, next));
            }
        }
    }
}

/// A matching of the first rows.
#[derive(Clone, Copy, Default)]
struct Partial {
    /// The vertices with an edge, and those with two.
    some: u32,
    full: u32,
    cycles: u8,
    set: u8,
}

/// For the end of a path, its other end. A vertex without an edge is its own mate.
type Mates = [u8; 32];

impl Side {
    /// Lists the matchings in which no diagonal has three edges.
    pub fn list(&mut self, rows: u64, column_sets: &[u64]) {
        if self.rows == rows && self.column_sets == column_sets {
            return;
        }
        self.rows = rows;
        column_sets.clone_into(&mut self.column_sets);
        self.graphs.clear();
        self.words.iter_mut().for_each(Vec::clear);
        let mut mates = std::array::from_fn(|vertex| vertex as u8);
        for (&columns, set) in column_sets.iter().zip(0..) {
            self.extend(rows, columns, Partial { set, ..Partial::default() }, &mut mates);
        }
    }

    pub fn rows(&self) -> usize {
        self.rows.count_ones() as usize
    }

    pub fn sets(&self) -> usize {
        self.column_sets.len()
    }

    /// The words in runs, by their number of paths.
    pub fn words(&self) -> &[Vec<Word>] {
        &self.words
    }

    fn extend(&mut self, rows: u64, columns: u64, partial: Partial, mates: &mut Mates) {
        let Some(row) = rows.checked_ilog2() else { return self.record(partial, mates) };
        for column in members(columns & !(1 << row)) {
            let ends = [row.abs_diff(column), row + column].map(|line| (line as u8 - 1) / 2 % 32);
            let edge = 1 << ends[0] | 1 << ends[1];
            if edge & partial.full != 0 {
                continue;
            }
            // The edge joins two paths, so that their far ends become mates, or it closes one.
            let far = ends.map(|end| mates[usize::from(end)] % 32);
            let longer = Partial {
                some: partial.some | edge,
                full: partial.full | partial.some & edge,
                cycles: partial.cycles + u8::from(far[0] == ends[1]),
                ..partial
            };
            let [first, second] = far.map(usize::from);
            (mates[first], mates[second]) = (far[1], far[0]);
            self.extend(rows ^ 1 << row, columns ^ 1 << column, longer, mates);
            (mates[first], mates[second]) = (ends[0], ends[1]);
        }
    }

    #[inline(always)]
    fn record(&mut self, Partial { some, full, cycles, set }: Partial, mates: &Mates) {
        let offset = |vertex: u32| vertex as Vertex * LANES as Vertex;
        let word = u64::from(some & 0xffff | full << 16)
            | u64::from(set) << 32
            | (self.graphs.len() as u64) << 40;
        let graph = self.graphs.push_mut(Graph::default());
        let (mut ends, mut len) = (some ^ full, 0);
        while ends != 0 {
            let end = ends.trailing_zeros();
            let mate = u32::from(mates[end as usize]);
            graph.vertices[len..][..2].copy_from_slice(&[offset(end), offset(mate)]);
            ends ^= 1 << end | 1 << mate;
            len += 2;
        }
        graph.paths = len as u8 / 2;
        for (place, vertex) in graph.vertices[len..].iter_mut().zip(members(full.into())) {
            *place = offset(vertex);
        }
        for _ in 0..1 << cycles {
            self.words[len / 2].push(Word(word));
        }
    }
}
