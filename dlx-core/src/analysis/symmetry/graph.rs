//! A matrix as a graph whose automorphisms are its symmetries.
//!
//! There is a vertex for each item, for each colour of an item, and for each option. An option is joined
//! to its plain items and to the colours that it gives the others, and a colour to its item. The copies of
//! an option share a vertex, as do *twins*, items that no option tells apart. So different automorphisms
//! move the options differently.

use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::map::{Catalogue, Map};
use crate::model::matrix::{Cell, Matrix, NO_COLOUR};

/// What a symmetry may do with the colours of an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Colours {
    Kept,
    Renamed,
}

pub(super) struct Graph {
    /// Only vertices of a kind may change places. Items have the least kinds, and options the greatest.
    pub kinds: Vec<u32>,
    pub first_option: u32,
    starts: Vec<u32>,
    ends_of_edges: Vec<u32>,
    catalogue: Catalogue,
    /// The first vertices.
    twins: Vec<Vec<u32>>,
    vertex_of_item: Vec<u32>,
    /// The next vertices, each as an item's vertex and a colour.
    colours: IndexSet<(u32, u32), FixedState>,
}

impl Graph {
    /// An option may go only to one with the same `mark`.
    pub fn new<M: Hash + Eq>(matrix: &Matrix, mark: impl Fn(u32) -> M, rule: Colours) -> Self {
        let catalogue = Catalogue::new(matrix);
        let twins = twins(matrix, &catalogue);
        let mut vertex_of_item = vec![0; matrix.item_count];
        for (vertex, items) in (0..).zip(&twins) {
            items.iter().for_each(|&item| vertex_of_item[item as usize] = vertex);
        }

        let (mut colours, mut edges) = (IndexSet::default(), Vec::new());
        for (option, (cells, _)) in (0..).zip(catalogue.copies.keys()) {
            for &Cell { item, colour } in cells {
                let mut vertex = vertex_of_item[item as usize];
                if twins[vertex as usize][0] == item {
                    if colour != NO_COLOUR {
                        vertex = (twins.len() + colours.insert_full((vertex, colour)).0) as u32;
                    }
                    edges.push((option, vertex));
                }
            }
        }
        let first_option = (twins.len() + colours.len()) as u32;
        edges.iter_mut().for_each(|edge| edge.0 += first_option);
        edges.extend((twins.len() as u32..).zip(colours.iter().map(|&(vertex, _)| vertex)));

        let mut kinds = Vec::new();
        add_kinds(&mut kinds, twins.iter().map(|t| (matrix.bounds.get(t[0] as usize), t.len())));
        add_kinds(&mut kinds, colours.iter().map(|&(_, c)| (rule == Colours::Kept).then_some(c)));
        let marks = |copies: &Vec<u32>| Vec::from_iter(copies.iter().map(|&option| mark(option)));
        add_kinds(
            &mut kinds,
            catalogue.copies.iter().map(|((_, cost), copies)| (cost, marks(copies))),
        );
        let (starts, ends_of_edges) = adjacency(kinds.len(), &edges);
        Self {
            kinds,
            first_option,
            starts,
            ends_of_edges,
            catalogue,
            twins,
            vertex_of_item,
            colours,
        }
    }

    pub fn neighbours(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.ends_of_edges[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// Where the items end if `place` is among them, and otherwise where the colours do.
    pub fn end_of_sort(&self, place: u32) -> u32 {
        let items = self.twins.len() as u32;
        if place < items { items } else { self.first_option }
    }

    pub fn edge_count(&self) -> usize {
        self.ends_of_edges.len() / 2
    }

    /// The symmetry, if any, that takes the items and the colours to these vertices of their kinds.
    pub fn symmetry(&self, images: &[u32]) -> Option<Map> {
        let (of_items, of_colours) = images.split_at(self.twins.len());
        let mut items = vec![0; self.vertex_of_item.len()];
        for (twins, &image) in self.twins.iter().zip(of_items) {
            let pairs = twins.iter().zip(&self.twins[image as usize]);
            pairs.for_each(|(&item, &image)| items[item as usize] = image);
        }
        let colour_for = |(&(owner, _), &image): (&(u32, u32), &u32)| {
            let (new_owner, colour) = self.colours[image as usize - self.twins.len()];
            (new_owner == of_items[owner as usize]).then_some(colour)
        };
        let colours: Vec<u32> =
            self.colours.iter().zip(of_colours).map(colour_for).collect::<Option<_>>()?;
        let rename = |Cell { item, colour }| {
            let coloured = (self.vertex_of_item[item as usize], colour);
            let known = (colour != NO_COLOUR).then(|| self.colours.get_index_of(&coloured));
            Cell {
                item: items[item as usize],
                colour: known.flatten().map_or(colour, |number| colours[number]),
            }
        };
        let options = self.catalogue.images(rename).ok()?;
        let kind = |option| self.kinds[self.first_option as usize + option];
        // Each option must also keep its mark.
        let mut kind_of_option = vec![0; options.len()];
        for (number, copies) in self.catalogue.copies.values().enumerate() {
            copies.iter().for_each(|&option| kind_of_option[option as usize] = kind(number));
        }
        let keeps_kinds = (kind_of_option.iter().zip(&options))
            .all(|(&kind, &image)| kind_of_option[image as usize] == kind);
        keeps_kinds.then(|| Map { items: items.into(), options })
    }
}

fn twins(matrix: &Matrix, catalogue: &Catalogue) -> Vec<Vec<u32>> {
    let mut columns = vec![Vec::new(); matrix.item_count];
    for (option, (cells, _)) in (0_u32..).zip(catalogue.copies.keys()) {
        cells.iter().for_each(|cell| columns[cell.item as usize].push([option, cell.colour]));
    }
    let mut twins = IndexMap::<_, Vec<u32>, FixedState>::default();
    for (item, column) in (0..).zip(columns) {
        twins.entry((matrix.bounds.get(item as usize), column)).or_default().push(item);
    }
    twins.into_values().collect()
}

/// Appends a number for each key, above all earlier ones, and the same for equal keys.
fn add_kinds<K: Hash + Eq>(kinds: &mut Vec<u32>, keys: impl Iterator<Item = K>) {
    let (first, mut seen) = (kinds.len(), IndexSet::<K, FixedState>::default());
    kinds.extend(keys.map(|key| (first + seen.insert_full(key).0) as u32));
}

/// The neighbours of all vertices in one list, and where those of each begin.
fn adjacency(vertices: usize, edges: &[(u32, u32)]) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; vertices + 1];
    edges.iter().flat_map(|&(a, b)| [a, b]).for_each(|vertex| starts[vertex as usize] += 1);
    (0..vertices).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
    let mut neighbours = vec![0; 2 * edges.len()];
    for (from, to) in edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        starts[from as usize] -= 1;
        neighbours[starts[from as usize] as usize] = to;
    }
    (starts, neighbours)
}
