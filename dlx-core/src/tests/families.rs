//! Well-known problems of any size.

use crate::Problem;
use crate::tree::dice::Dice;

/// The problem with these options, in which the items below `primaries` are primary and the others secondary.
fn plain(primaries: usize, options: impl IntoIterator<Item = Vec<usize>>) -> Problem<usize> {
    let (mut builder, options) = (Problem::builder(), Vec::from_iter(options));
    builder
        .primary(0..primaries)
        .secondary(primaries..=options.iter().flatten().copied().max().unwrap_or(0));
    options.into_iter().for_each(|option| _ = builder.option(option));
    builder.build().unwrap()
}

fn pairs(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..rows * columns).map(move |k| (k / columns, k % columns))
}

/// Dominoes on a board, with its squares in no useful order.
pub fn dominoes(rows: usize, columns: usize) -> Problem<usize> {
    let (mut builder, squares) = (Problem::builder(), rows * columns);
    let mut names = Vec::from_iter(0..squares);
    names.sort_by_key(|square| square * 7919 % 1009);
    builder.primary(names);
    for square in 0..squares {
        let right = Some(square + 1).filter(|right| right % columns > 0);
        for other in right.into_iter().chain(Some(square + columns).filter(|&k| k < squares)) {
            builder.option([square, other]);
        }
    }
    builder.build().unwrap()
}

pub fn latin_squares(n: usize) -> Problem<usize> {
    let option =
        |(cell, digit)| vec![cell, n * (n + cell / n) + digit, n * (2 * n + cell % n) + digit];
    plain(3 * n * n, pairs(n * n, n).map(option))
}

pub fn queens(n: usize) -> Problem<usize> {
    plain(
        2 * n,
        pairs(n, n)
            .map(|(row, column)| vec![row, n + column, 2 * n + row + column, 5 * n + row - column]),
    )
}

pub fn langford_pairs(n: usize) -> Problem<usize> {
    let options = pairs(n, 2 * n).filter(|(k, place)| place + k + 2 < 2 * n);
    plain(3 * n, options.map(|(k, place)| vec![2 * n + k, place, place + k + 2]))
}

/// Each of `n` guests takes a seat, but one guest too many will have only one of the first half.
pub fn crowded_table(n: usize) -> Problem<usize> {
    plain(
        2 * n,
        pairs(n, n)
            .filter(|&(guest, seat)| guest > n / 2 || seat < n / 2)
            .map(|(guest, seat)| vec![guest, n + seat]),
    )
}

/// So many boards of queens side by side.
pub fn many_boards(boards: usize, n: usize) -> Problem<usize> {
    let option = |(board, square): (usize, usize)| {
        let (row, column, lines, diagonals) =
            (square / n, square % n, 2 * n * board, 2 * n * boards + 4 * n * board);
        vec![
            lines + row,
            lines + n + column,
            diagonals + row + column,
            diagonals + 3 * n + row - column,
        ]
    };
    plain(2 * n * boards, pairs(boards, n * n).map(option))
}

/// Queens that attack or occupy every square, at most `most` of them.
pub fn dominating_queens(n: usize, most: u32) -> Problem<usize> {
    let mut builder = Problem::builder();
    builder.primary_within(0..n * n, 1..=u32::MAX).primary_within([n * n], 0..=most);
    for (row, column) in pairs(n, n) {
        let attacked = pairs(n, n)
            .filter(|&(r, c)| r == row || c == column || r.abs_diff(row) == c.abs_diff(column));
        builder.option(attacked.map(|(r, c)| r * n + c).chain([n * n]));
    }
    builder.build().unwrap()
}

/// Colours for the corners of a prism, which differ along each edge. The colours are those of secondary items.
pub fn prism_colourings(sides: usize, colours: usize) -> Problem<usize> {
    let edges = (0..sides)
        .flat_map(|k| [(k, sides + k), (k, (k + 1) % sides), (sides + k, sides + (k + 1) % sides)]);
    let mut builder = Problem::builder();
    builder.primary(0..3 * sides).secondary(3 * sides..5 * sides);
    for (edge, (a, b)) in edges.enumerate() {
        for (first, second) in pairs(colours, colours).filter(|(first, second)| first != second) {
            builder.option([edge]).colour(3 * sides + a, first).colour(3 * sides + b, second);
        }
    }
    builder.build().unwrap()
}

/// Each of `n` guests takes any seat but their own, and each of some `courses` has a hundred dishes.
pub fn dinners(n: usize, courses: usize) -> Problem<usize> {
    let mut builder = Problem::builder();
    builder.primary(0..2 * n + courses);
    for (guest, seat) in (0..n * n).map(|k| (k / n, k % n)).filter(|(guest, seat)| guest != seat) {
        builder.option([guest, n + seat]);
    }
    (0..100 * courses).for_each(|dish| _ = builder.option([2 * n + dish / 100]));
    builder.build().unwrap()
}

/// The edges of a random graph of at most this treewidth.
pub fn partial_tree(vertices: usize, width: usize) -> Vec<[usize; 2]> {
    let (mut dice, mut bags) = (Dice::new(1), vec![Vec::from_iter(0..=width)]);
    let mut edges = Vec::new();
    for new in width + 1..vertices {
        let mut bag = bags[dice.below(bags.len())].clone();
        bag.swap_remove(dice.below(bag.len()));
        edges.extend(bag.iter().filter(|_| dice.below(4) > 0).map(|&old| [old, new]));
        bag.push(new);
        bags.push(bag);
    }
    edges
}

fn vertex_count(edges: &[[usize; 2]]) -> usize {
    edges.iter().flatten().max().map_or(0, |last| last + 1)
}

pub fn matchings(edges: &[[usize; 2]]) -> Problem<usize> {
    let alone = (0..vertex_count(edges)).map(|vertex| vec![vertex]);
    plain(vertex_count(edges), alone.chain(edges.iter().map(|edge| edge.to_vec())))
}

/// A vertex that is in the set takes all its edges.
pub fn independent_sets(edges: &[[usize; 2]]) -> Problem<usize> {
    let vertices = vertex_count(edges);
    let options = (0..vertices).flat_map(|vertex| {
        let own = (vertices..).zip(edges).filter(|(_, ends)| ends.contains(&vertex));
        [vec![vertex], own.map(|(edge, _)| edge).chain([vertex]).collect()]
    });
    plain(vertices, options)
}
