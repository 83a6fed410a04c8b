//! A tree decomposition of the items, by the min-fill heuristic.
//!
//! To *eliminate* an item is to remove it, and to make all its neighbours neighbours of each other. Its *fill* is the
//! number of edges that this would add, and the item with the least goes next. Of its neighbours then, the one that
//! goes first is its parent. They are all that its subtree shares with the rest of the tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::Poll;

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::item_graph::ItemGraph;
use crate::effort::budget::Budget;

/// The ticks for looking up an edge, and for an item's way through the heap.
const TICKS_AN_EDGE: usize = 12;
const TICKS_A_RANK: usize = 120;

/// Some items as a tree. Each comes before its parent, and the last is the root.
pub(crate) struct ItemTree(pub Vec<Node>);

pub(crate) struct Node {
    pub item: u32,
    /// Its parent's place. The root has its own.
    pub parent: usize,
    /// How many items its subtree shares with the rest, or 0 if that is not known.
    pub width: usize,
}

impl ItemTree {
    pub fn path(items: &[u32]) -> Self {
        let node = |(&item, next): (&u32, usize)| Node {
            item,
            parent: next.min(items.len() - 1),
            width: 0,
        };
        Self(items.iter().zip(1..).map(node).collect())
    }
}

/// The fill, the number of neighbours, a random number, and the item.
type Rank = (usize, u32, u32, u32);

pub(crate) struct Elimination {
    vertices: Vec<Vertex>,
    edges: HashSet<(u32, u32)>,
    /// The edges to add before the next item is picked.
    missing: Vec<(u32, u32)>,
    /// The items whose entries in the heap are out of date.
    changed: Vec<u32>,
    heap: BinaryHeap<Reverse<Rank>>,
    order: Vec<u32>,
    seed: u64,
    widest: usize,
    /// All that it has charged.
    pub ticks: usize,
}

#[derive(Clone, Default)]
struct Vertex {
    /// Until it is eliminated, some of these may be gone.
    neighbours: Vec<u32>,
    degree: u32,
    /// The edges between its neighbours.
    triangles: usize,
    is_changed: bool,
    place: Option<usize>,
}

impl Elimination {
    /// Only the items that `matter` have edges. The `seed` breaks ties, and no node is to be wider than `widest`.
    pub fn new(graph: &ItemGraph, matters: impl Fn(u32) -> bool, seed: u64, widest: usize) -> Self {
        let items = 0..graph.neighbours.len() as u32;
        let pairs = items.clone().filter(|&item| matters(item)).flat_map(|item| {
            graph.neighbours[item as usize].iter().map(move |&other| (item, other))
        });
        let missing = Vec::from_iter(pairs.filter(|&(item, other)| item < other && matters(other)));
        Self {
            vertices: vec![Vertex { is_changed: true, ..Vertex::default() }; items.len()],
            edges: HashSet::default(),
            missing,
            changed: items.collect(),
            heap: BinaryHeap::new(),
            order: Vec::new(),
            seed,
            widest,
            ticks: 0,
        }
    }

    /// Goes on until the budget is spent. It ends with `None` if the tree would be too wide.
    pub fn go_on(&mut self, budget: &Budget<'_>) -> Poll<Option<ItemTree>> {
        // Each edge is at the one of its items that goes first, and on average that has room for half the width.
        if self.order.is_empty() && 2 * self.missing.len() > self.widest * self.vertices.len() {
            return Poll::Ready(None);
        }
        loop {
            let mut ticks = 0;
            while let Some((a, b)) = (ticks < 1 << 14).then(|| self.missing.pop()).flatten() {
                ticks += TICKS_AN_EDGE * self.connect(a, b);
            }
            if self.missing.is_empty() {
                ticks += TICKS_A_RANK * self.changed.len();
                let Some(item) = self.least() else { return Poll::Ready(Some(self.tree())) };
                if self.vertices[item as usize].degree as usize > self.widest {
                    return Poll::Ready(None);
                }
                ticks += TICKS_AN_EDGE * self.eliminate(item);
            }
            self.ticks += ticks;
            if !budget.lasts_after(ticks) {
                return Poll::Pending;
            }
        }
    }

    fn rank(&self, item: u32) -> Rank {
        let Vertex { degree, triangles, .. } = self.vertices[item as usize];
        let pairs = degree as usize * (degree as usize).saturating_sub(1) / 2;
        (pairs - triangles, degree, xxh3_64_with_seed(&item.to_le_bytes(), self.seed) as u32, item)
    }

    fn least(&mut self) -> Option<u32> {
        while let Some(item) = self.changed.pop() {
            self.vertices[item as usize].is_changed = false;
            self.heap.push(Reverse(self.rank(item)));
        }
        loop {
            let Reverse(rank @ (.., item)) = self.heap.pop()?;
            if self.vertices[item as usize].place.is_none() && rank == self.rank(item) {
                return Some(item);
            }
        }
    }

    fn change(&mut self, item: u32) -> &mut Vertex {
        let vertex = &mut self.vertices[item as usize];
        self.changed.extend((!std::mem::replace(&mut vertex.is_changed, true)).then_some(item));
        vertex
    }

    fn are_neighbours(&self, a: u32, b: u32) -> bool {
        self.edges.contains(&(a.min(b), a.max(b)))
    }

    fn take_neighbours(&mut self, item: u32) -> Vec<u32> {
        let mut neighbours = std::mem::take(&mut self.vertices[item as usize].neighbours);
        neighbours.retain(|&other| self.vertices[other as usize].place.is_none());
        neighbours
    }

    /// Adds an edge, and returns how many it has looked up.
    fn connect(&mut self, a: u32, b: u32) -> usize {
        let degree = |item: u32| self.vertices[item as usize].degree;
        let (fewer, more) = if degree(a) < degree(b) { (a, b) } else { (b, a) };
        let (near, mut common) = (self.take_neighbours(fewer), 0);
        for &other in &near {
            if self.are_neighbours(more, other) {
                self.change(other).triangles += 1;
                common += 1;
            }
        }
        let lookups = 4 + near.len();
        self.vertices[fewer as usize].neighbours = near;
        for (item, other) in [(a, b), (b, a)] {
            let vertex = self.change(item);
            vertex.neighbours.push(other);
            (vertex.degree, vertex.triangles) = (vertex.degree + 1, vertex.triangles + common);
        }
        self.edges.insert((a.min(b), a.max(b)));
        lookups
    }

    /// Removes an item, and returns how many edges it has looked up.
    fn eliminate(&mut self, item: u32) -> usize {
        let near = self.take_neighbours(item);
        for &other in &near {
            self.change(other).degree -= 1;
        }
        for (place, &a) in near.iter().enumerate() {
            for &b in &near[..place] {
                if self.are_neighbours(a, b) {
                    [a, b].into_iter().for_each(|end| self.change(end).triangles -= 1);
                } else {
                    self.missing.push((a, b));
                }
            }
        }
        let (vertex, lookups) = (&mut self.vertices[item as usize], near.len().pow(2) / 2);
        (vertex.place, vertex.neighbours) = (Some(self.order.len()), near);
        self.order.push(item);
        lookups
    }

    /// Parts that share nothing hang from the root.
    fn tree(&self) -> ItemTree {
        let node = |&item: &u32| {
            let near = &self.vertices[item as usize].neighbours;
            let first = near.iter().filter_map(|&other| self.vertices[other as usize].place).min();
            Node { item, parent: first.unwrap_or(self.order.len() - 1), width: near.len() }
        };
        ItemTree(self.order.iter().map(node).collect())
    }
}
