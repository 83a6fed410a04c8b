//! An ordered partition of a graph's vertices, and its refinement (McKay, 1981).
//!
//! Refining splits cells until the vertices of each have equally many neighbours in every cell. Nothing
//! that it does depends on the numbers of the vertices, so it does the same after an automorphism.

use std::collections::VecDeque;

use super::graph::Graph;

/// A cell is named by its first place.
pub(super) struct Partition<'g> {
    graph: &'g Graph,
    /// By place.
    pub vertices: Vec<u32>,
    cells: Vec<CellState>,
    /// By vertex.
    states: Vec<VertexState>,
    /// Each cell that has been split off, and the one that it came from.
    splits: Vec<(u32, u32)>,
    splitters: VecDeque<u32>,
    touched_cells: Vec<u32>,
    /// How many more times the cells of items and colours can be split.
    splits_left: usize,
    /// The edges and vertices that have been looked at.
    pub effort: usize,
}

#[derive(Clone, Copy, Default)]
struct CellState {
    size: u32,
    /// So many of its vertices, gathered at its end, have a neighbour in the splitter.
    touched: u32,
    is_splitter: bool,
}

#[derive(Clone, Copy, Default)]
struct VertexState {
    place: u32,
    cell: u32,
    /// Its neighbours in the splitter.
    hits: u32,
}

impl<'g> Partition<'g> {
    /// One cell for each kind of vertex, ready to be refined.
    pub fn new(graph: &'g Graph) -> Self {
        let count = graph.kinds.len();
        let mut vertices = Vec::from_iter(0..count as u32);
        vertices.sort_by_key(|&vertex| graph.kinds[vertex as usize]);
        let (mut cells, mut states) =
            (vec![CellState::default(); count], vec![VertexState::default(); count]);
        let (mut splitters, mut cell) = (VecDeque::new(), 0);
        for alike in vertices.chunk_by(|&a, &b| graph.kinds[a as usize] == graph.kinds[b as usize])
        {
            let size = alike.len() as u32;
            for (place, &vertex) in (cell..).zip(alike) {
                states[vertex as usize] = VertexState { place, cell, hits: 0 };
            }
            cells[cell as usize] = CellState { size, touched: 0, is_splitter: true };
            splitters.push_back(cell);
            cell += size;
        }
        let (splits, touched_cells) = Default::default();
        let splits_left = graph.first_option as usize
            - splitters.iter().filter(|&&cell| cell < graph.first_option).count();
        Self {
            graph,
            vertices,
            cells,
            states,
            splits,
            splitters,
            touched_cells,
            splits_left,
            effort: 0,
        }
    }

    pub fn members(&self, cell: u32) -> &[u32] {
        &self.vertices[cell as usize..][..self.cells[cell as usize].size as usize]
    }

    pub fn cell_of(&self, vertex: u32) -> u32 {
        self.states[vertex as usize].cell
    }

    /// The first of the largest cells of items, or if those are all single, of colours.
    pub fn largest_cell(&mut self) -> Option<u32> {
        let (mut largest, mut most, mut cell) = (None, 1, 0);
        while cell
            < largest.map_or(self.graph.first_option, |largest| self.graph.end_of_sort(largest))
        {
            let size = self.cells[cell as usize].size;
            if size > most {
                (largest, most) = (Some(cell), size);
            }
            cell += size;
            self.effort += 1;
        }
        largest
    }

    /// Gives a vertex a cell of its own, at the end of the one that it shares.
    pub fn single_out(&mut self, vertex: u32) {
        let cell = self.cell_of(vertex);
        let last = cell + self.cells[cell as usize].size - 1;
        self.put(vertex, last);
        self.split_off(cell, last);
        self.enqueue(last);
    }

    /// Refines for as long as `goes_on` likes the digest of each step and the effort so far.
    pub fn refine(&mut self, mut goes_on: impl FnMut(u64, usize) -> bool) -> bool {
        let mut is_going = true;
        while let Some(splitter) = self.splitters.pop_front() {
            self.cells[splitter as usize].is_splitter = false;
            // Once every item and colour is single, so would the options be.
            if is_going && self.splits_left > 0 {
                is_going = goes_on(self.split_by(splitter), self.effort);
            }
        }
        is_going
    }

    /// A state to [go back](Self::undo_to) to.
    pub fn mark(&self) -> usize {
        self.splits.len()
    }

    pub fn undo_to(&mut self, mark: usize) {
        for (part, cell) in self.splits.drain(mark..).rev() {
            let size = self.cells[part as usize].size;
            for &vertex in &self.vertices[part as usize..][..size as usize] {
                self.states[vertex as usize].cell = cell;
            }
            self.cells[cell as usize].size += size;
            self.splits_left += usize::from(cell < self.graph.first_option);
        }
    }

    fn split_by(&mut self, splitter: u32) -> u64 {
        let mut digest = 0_u64;
        // No edge joins two vertices of a kind, so the splitter itself stays as it is.
        for place in splitter..splitter + self.cells[splitter as usize].size {
            let neighbours = self.graph.neighbours(self.vertices[place as usize]);
            self.effort += 1 + neighbours.len();
            for &vertex in neighbours {
                let state = &mut self.states[vertex as usize];
                let (name, cell) = (state.cell, &mut self.cells[state.cell as usize]);
                if cell.size == 1 {
                    digest = digest.wrapping_add(mix(0, name));
                    continue;
                }
                state.hits += 1;
                if state.hits == 1 {
                    cell.touched += 1;
                    if cell.touched == 1 {
                        self.touched_cells.push(name);
                    }
                    let place = name + cell.size - cell.touched;
                    self.put(vertex, place);
                }
            }
        }
        self.touched_cells.sort_unstable();
        while let Some(cell) = self.touched_cells.pop() {
            digest = self.split_by_hits(cell, digest);
        }
        digest
    }

    fn split_by_hits(&mut self, cell: u32, mut digest: u64) -> u64 {
        let CellState { size, touched, is_splitter } = self.cells[cell as usize];
        let (first, end, mark) = (cell + size - touched, cell + size, self.mark());
        self.cells[cell as usize].touched = 0;
        self.effort += 2 * touched as usize;
        self.vertices[first as usize..end as usize]
            .sort_unstable_by_key(|&vertex| self.states[vertex as usize].hits);
        for place in (first..end).rev() {
            let state = &mut self.states[self.vertices[place as usize] as usize];
            let hits = std::mem::take(&mut state.hits);
            state.place = place;
            if place == first || self.states[self.vertices[place as usize - 1] as usize].hits < hits
            {
                digest = mix(mix(digest, place), hits);
                if place > cell {
                    self.split_off(cell, place);
                }
            }
        }
        // Hopcroft's saving: what one part would tell follows from the others and the whole.
        let parts = self.splits[mark..].iter().map(|&(part, _)| part).chain([cell]);
        let largest = parts.max_by_key(|&part| self.cells[part as usize].size);
        for split in mark..=self.mark() {
            let part = self.splits.get(split).map_or(cell, |&(part, _)| part);
            if is_splitter || Some(part) != largest {
                self.enqueue(part);
            }
        }
        digest
    }

    /// Makes a cell of the vertices of `cell` from the place `part` on.
    fn split_off(&mut self, cell: u32, part: u32) {
        let end = cell + self.cells[cell as usize].size;
        (self.cells[cell as usize].size, self.cells[part as usize].size) =
            (part - cell, end - part);
        for &vertex in &self.vertices[part as usize..end as usize] {
            self.states[vertex as usize].cell = part;
        }
        self.splits.push((part, cell));
        self.splits_left -= usize::from(cell < self.graph.first_option);
    }

    fn enqueue(&mut self, cell: u32) {
        if !std::mem::replace(&mut self.cells[cell as usize].is_splitter, true) {
            self.splitters.push_back(cell);
        }
    }

    /// Swaps a vertex with the one at `place`.
    fn put(&mut self, vertex: u32, place: u32) {
        let other = std::mem::replace(&mut self.vertices[place as usize], vertex);
        let old = std::mem::replace(&mut self.states[vertex as usize].place, place);
        self.vertices[old as usize] = other;
        self.states[other as usize].place = old;
    }
}

fn mix(digest: u64, word: u32) -> u64 {
    let product = (digest ^ u64::from(word)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}
