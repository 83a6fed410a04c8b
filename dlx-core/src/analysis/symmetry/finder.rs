//! Finds the automorphisms of a graph, by singling out vertices and refining, as nauty and bliss do.
//!
//! The *first path* singles out one vertex after another until no two share a cell. Any other path with
//! the same digests ends in a likely automorphism. From the deepest level up, each vertex that could have
//! stood in for the first path's is tried, unless the automorphisms found so far settle it.

use std::hash::Hash;

use super::graph::{Colours, Graph};
use super::map::{Map, orbits};
use super::partition::Partition;
use crate::analysis::disjoint_sets::DisjointSets;
use crate::count::Count;
use crate::model::matrix::Matrix;

/// The effort between two questions whether to go on: about a tenth of a millisecond.
const POLL_EFFORT: usize = 30_000;
/// The generators may hold this many numbers together.
const MOST_STORED: usize = 1 << 26;

/// Some symmetries of a matrix.
#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    pub generators: Vec<Map>,
    /// The order of the whole group, if they generate it.
    pub order: Option<Count>,
    /// The order of some part of it.
    pub least_order: Count,
    /// Whether some items look alike, which is a sign of symmetry if the search was cut short.
    pub has_lookalikes: bool,
}

/// The symmetries that keep each option's `mark`, as far as they are found while `goes_on` holds. That
/// hears how many there are at least.
pub(crate) fn find<M: Hash + Eq>(
    matrix: &Matrix,
    mark: impl Fn(u32) -> M,
    colours: Colours,
    goes_on: &dyn Fn(&Count) -> bool,
) -> Found {
    let graph = Graph::new(matrix, mark, colours);
    let mut finder = Finder {
        graph: &graph,
        partition: Partition::new(&graph),
        path: Vec::new(),
        leaf: Vec::new(),
        orbits: DisjointSets::new(graph.first_option as usize),
        automorphisms: Vec::new(),
        generators: Vec::new(),
        has_lookalikes: false,
        patience: Patience { goes_on, order: 1_u64.into(), next_poll: 0, has_run_out: false },
    };
    let is_whole = finder.run().is_some();
    let Finder { generators, has_lookalikes, patience: Patience { order, .. }, .. } = finder;
    Found { generators, order: is_whole.then(|| order.clone()), least_order: order, has_lookalikes }
}

/// One level of the first path.
struct Level {
    /// The partition before it.
    mark: usize,
    cell: u32,
    vertex: u32,
    digests: Vec<u64>,
}

/// One level of another path.
struct Attempt {
    /// The partition before it.
    mark: usize,
    untried: Vec<u32>,
    /// The latest that has been tried, and how many have.
    vertex: u32,
    tries: usize,
}

impl Attempt {
    fn new(mark: usize, untried: Vec<u32>) -> Self {
        Self { mark, untried, vertex: 0, tries: 0 }
    }
}

struct Patience<'p> {
    goes_on: &'p dyn Fn(&Count) -> bool,
    /// Of the symmetries that fix the levels which are not done.
    order: Count,
    next_poll: usize,
    has_run_out: bool,
}

impl Patience<'_> {
    fn lasts(&mut self, effort: usize) -> bool {
        if effort >= self.next_poll {
            self.next_poll = effort + POLL_EFFORT;
            self.has_run_out |= !(self.goes_on)(&self.order);
        }
        !self.has_run_out
    }
}

struct Finder<'f> {
    graph: &'f Graph,
    partition: Partition<'f>,
    path: Vec<Level>,
    /// The items and colours at the end of the first path, by place.
    leaf: Vec<u32>,
    orbits: DisjointSets,
    /// Each as it moves the items and colours, and as a symmetry.
    automorphisms: Vec<Vec<u32>>,
    generators: Vec<Map>,
    has_lookalikes: bool,
    patience: Patience<'f>,
}

/// Each step returns `None` once patience has run out.
impl Finder<'_> {
    fn run(&mut self) -> Option<()> {
        self.refine_freely()?;
        while let Some(cell) = self.partition.largest_cell() {
            self.has_lookalikes = true;
            let (mark, vertex) = (self.partition.mark(), self.partition.members(cell)[0]);
            self.partition.single_out(vertex);
            let digests = self.refine_freely()?;
            self.path.push(Level { mark, cell, vertex, digests });
        }
        self.leaf = self.partition.vertices[..self.graph.first_option as usize].to_vec();

        for depth in (0..self.path.len()).rev() {
            let orbit = self.complete_orbit(depth)? as u64;
            self.patience.order *= &orbit.into();
        }
        Some(())
    }

    fn refine_freely(&mut self) -> Option<Vec<u64>> {
        let mut digests = Vec::new();
        let note = |digest, effort| {
            digests.push(digest);
            self.patience.lasts(effort)
        };
        self.partition.refine(note).then_some(digests)
    }

    /// Finds all that the first path's vertex can go to while those above it stay, and counts them.
    fn complete_orbit(&mut self, depth: usize) -> Option<usize> {
        let Level { mark, cell, vertex, .. } = self.path[depth];
        self.partition.undo_to(mark);
        let (rivals, mut settled) = (self.partition.members(cell).to_vec(), vec![vertex]);
        for &rival in &rivals {
            let orbit = self.orbits.leader(rival);
            self.partition.effort += settled.len();
            if settled.iter().all(|&other| self.orbits.leader(other) != orbit) {
                let is_found = self.search_below(depth, rival)?;
                settled.extend((!is_found).then_some(rival));
                self.partition.undo_to(mark);
            }
        }
        let orbit = self.orbits.leader(vertex);
        Some(rivals.iter().filter(|&&rival| self.orbits.leader(rival) == orbit).count())
    }

    /// Looks for an automorphism that puts `rival` in the place of the first path's vertex.
    fn search_below(&mut self, depth: usize, rival: u32) -> Option<bool> {
        let mut stack = vec![Attempt::new(self.partition.mark(), vec![rival])];
        while let Some((attempt, above)) = stack.split_last_mut() {
            if attempt.tries == 1 {
                self.drop_alike(attempt, above);
            }
            let Some(vertex) = attempt.untried.pop() else {
                stack.pop();
                continue;
            };
            (attempt.vertex, attempt.tries) = (vertex, attempt.tries + 1);
            self.partition.undo_to(attempt.mark);
            if !self.follows(depth + stack.len() - 1, vertex)? {
                continue;
            }
            if let Some(&Level { cell, vertex, .. }) = self.path.get(depth + stack.len()) {
                let mut untried = self.partition.members(cell).to_vec();
                self.partition.effort += untried.len() / 8;
                // Trying the same vertex first gives maps that move little.
                untried.sort_by_key(|&other| other == vertex);
                stack.push(Attempt::new(self.partition.mark(), untried));
            } else if self.keep_leaf() {
                return Some(true);
            }
        }
        Some(false)
    }

    /// After a first failure, keeps one vertex of each other orbit of the automorphisms that fix those above.
    fn drop_alike(&mut self, attempt: &mut Attempt, above: &[Attempt]) {
        if attempt.untried.is_empty() {
            return;
        }
        let fixes = |images: &&[u32]| above.iter().all(|a| images[a.vertex as usize] == a.vertex);
        let leaders =
            orbits(self.leaf.len(), self.automorphisms.iter().map(|a| &a[..]).filter(fixes));
        self.partition.effort += (1 + self.automorphisms.len()) * self.leaf.len();
        let failed = leaders[attempt.vertex as usize];
        attempt.untried.retain(|&vertex| leaders[vertex as usize] == vertex && vertex != failed);
    }

    /// Singles out a vertex, and says whether refining then goes as on the first path.
    fn follows(&mut self, depth: usize, vertex: u32) -> Option<bool> {
        self.partition.single_out(vertex);
        let mut expected = self.path[depth].digests.iter();
        let is_alike =
            |digest, effort| self.patience.lasts(effort) && expected.next() == Some(&digest);
        let follows = self.partition.refine(is_alike) && expected.next().is_none();
        (!self.patience.has_run_out).then_some(follows)
    }

    /// Keeps the map from the first path's leaf to this one, if it is a symmetry.
    fn keep_leaf(&mut self) -> bool {
        let mut images = vec![0; self.leaf.len()];
        for (&vertex, &image) in self.leaf.iter().zip(&self.partition.vertices) {
            images[vertex as usize] = image;
        }
        self.partition.effort += 2 * self.graph.edge_count();
        let Some(map) = self.graph.symmetry(&images) else { return false };
        self.orbits.join_along(&images);
        let stored = self.generators.len() * (images.len() + map.items.len() + map.options.len());
        self.patience.has_run_out |= stored > MOST_STORED;
        self.automorphisms.push(images);
        self.generators.push(map);
        true
    }
}
