//! Tiles a board with polyominoes, or fills a box with polycubes, all drawn in text.
//!
//! `cargo run --example polyominoes -- Oct 6` solves the calendar puzzle for that date, `-- soma` prints
//! the 240 Soma cubes, and `-- FILE` solves a puzzle drawn like [`CALENDAR`] or [`SOMA`]. Add `--all` for
//! every tiling that is not another one turned or mirrored, and `--no-flips` if the pieces may be turned
//! but not turned over.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::ops::ControlFlow;

use dlx_core::{BuildError, Problem, SearchError};

/// The board, where `.` or a space is a hole; an empty line; then the pieces, each in a letter of
/// its own. A last line such as `copies L=2 P=3` would give more than one of some.
const CALENDAR: &str = "\
######.
######.
#######
#######
#######
#######
###....

OOO PP  U U V   ZZ  L  N  Y
OOO PPP UUU V    Z  L  N  YY
            VVV  ZZ L  NN Y
                    LL  N Y";

/// A `|` begins the next layer up, of the board or of the pieces.
const SOMA: &str = "\
###|###|###
###|###|###
###|###|###

AA BB PP VV LLL TTT ZZ | A    P
A  B  P  V  L    T   ZZ|   B";

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// A layer, a row and a column.
type Cell = [i32; 3];
type Shape = BTreeSet<Cell>;

#[derive(Debug, PartialEq, Eq, Hash)]
enum Item {
    Cell(Cell),
    /// Covered once for each copy. As copies have no names, swapping two is not a new tiling.
    Piece(char),
}

struct Puzzle {
    board: Shape,
    /// Each piece's shape, and its number of copies.
    pieces: BTreeMap<char, (Shape, u32)>,
}

/// The cells of a drawing that are not holes, and the character in each.
fn cells(drawing: &str) -> impl Iterator<Item = (Cell, char)> {
    let mut cells = Vec::new();
    for (line, row) in drawing.lines().zip(0..) {
        for (marks, layer) in line.split('|').zip(0..) {
            cells.extend(marks.chars().zip(0..).map(|(c, column)| ([layer, row, column], c)));
        }
    }
    cells.into_iter().filter(|&(_, c)| c != '.' && !c.is_whitespace())
}

fn parse(text: &str) -> Result<Puzzle, Box<dyn Error>> {
    let text = text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let (board, rest) = text.split_once("\n\n").ok_or("put an empty line after the board")?;
    let (drawings, copies) = rest.split_once("copies").unwrap_or((rest, ""));
    let mut pieces = BTreeMap::new();
    for (cell, letter) in cells(drawings) {
        pieces.entry(letter).or_insert((Shape::new(), 1)).0.insert(cell);
    }
    for word in copies.split_whitespace() {
        let (letter, count) = word.split_once('=').ok_or("give copies as in L=2")?;
        pieces.get_mut(&letter.parse()?).ok_or(format!("no piece {letter}"))?.1 = count.parse()?;
    }
    Ok(Puzzle { board: cells(board).map(|(cell, _)| cell).collect(), pieces })
}

/// The calendar, with the cells of one date left open.
fn calendar(month: &str, day: &str) -> Result<Puzzle, Box<dyn Error>> {
    let month =
        MONTHS.iter().position(|&name| name == month).ok_or("months are Jan to Dec")? as i32;
    let day = (0..31).find(|k| (k + 1).to_string() == day).ok_or("days are 1 to 31")?;
    let mut puzzle = parse(CALENDAR)?;
    puzzle.board.remove(&[0, month / 6, month % 6]);
    puzzle.board.remove(&[0, 2 + day / 7, day % 7]);
    Ok(puzzle)
}

/// Every way to lay a piece on the board. The set drops the repeats that a symmetric piece makes,
/// each of which would count every tiling again.
fn placements(piece: &Shape, board: &Shape, may_flip: bool) -> BTreeSet<Shape> {
    let quarter_turns: [fn(&Cell) -> Cell; 2] = [|&[l, r, c]| [l, c, -r], |&[l, r, c]| [r, -l, c]];
    let mut shapes = vec![piece.clone()];
    let mut placements = BTreeSet::new();
    let mut turned = BTreeSet::new();
    while let Some(shape) = shapes.pop() {
        let Some(&first) = shape.first().filter(|_| turned.insert(shape.clone())) else { continue };
        for place in board {
            let shift = |cell: &Cell| [0, 1, 2].map(|axis| cell[axis] - first[axis] + place[axis]);
            placements.insert(shape.iter().map(shift).collect::<Shape>());
        }
        let turns = &quarter_turns[..if may_flip { 2 } else { 1 }];
        shapes.extend(turns.iter().map(|turn| shape.iter().map(turn).collect()));
    }
    placements.retain(|placement| placement.is_subset(board));
    placements
}

fn model(puzzle: &Puzzle, may_flip: bool) -> Result<Problem<Item>, BuildError> {
    let mut builder = Problem::builder();
    builder.primary(puzzle.board.iter().copied().map(Item::Cell));
    for (&letter, &(ref shape, copies)) in &puzzle.pieces {
        builder.primary_within([Item::Piece(letter)], copies..=copies);
        for placement in placements(shape, &puzzle.board, may_flip) {
            builder.option(placement.into_iter().map(Item::Cell).chain([Item::Piece(letter)]));
        }
    }
    builder.build()
}

/// Draws the layers side by side, each piece in its letter, and a wall between any two.
fn draw(problem: &Problem<Item>, chosen: &[usize]) -> String {
    let mut owners = BTreeMap::new();
    for &option in chosen {
        let (mut cells, mut letter) = (Vec::new(), ' ');
        for entry in problem.option(option) {
            match *entry.item {
                Item::Cell(cell) => cells.push(cell),
                Item::Piece(piece) => letter = piece,
            }
        }
        owners.extend(cells.into_iter().map(|cell| (cell, (option, letter))));
    }
    let size = |axis: usize| owners.keys().map(|cell| cell[axis] + 1).max().unwrap_or(0);
    let [layers, height, width] = [0, 1, 2].map(size);
    let mut picture = String::new();
    for r in 0..=height {
        let (mut edges, mut insides) = (String::new(), String::new());
        for (layer, c) in (0..layers).flat_map(|layer| (0..=width).map(move |c| (layer, c))) {
            let owner = owners.get(&[layer, r, c]);
            let is_wall = |r, c| owners.get(&[layer, r, c]) != owner;
            let (above, left) = (is_wall(r - 1, c), is_wall(r, c - 1));
            let hole = if r < height && c < width { '.' } else { ' ' };
            edges += if above || left || is_wall(r - 1, c - 1) { "+" } else { " " };
            edges += if above { "---" } else { "   " };
            insides += if left { "|" } else { " " };
            insides += &format!(" {} ", owner.map_or(hole, |&(_, letter)| letter));
        }
        picture += &format!("{}\n{}\n", edges.trim_end(), insides.trim_end());
    }
    picture
}

/// One picture for each class of tilings. The engine finds the symmetries itself, even a mirror that swaps
/// two pieces.
fn different_tilings(problem: &Problem<Item>) -> Result<Vec<String>, SearchError> {
    let mut pictures = Vec::new();
    problem.search().unique()?.for_each(|class| {
        pictures.push(draw(problem, class.cover.options()));
        ControlFlow::Continue(())
    })?;
    Ok(pictures)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|a| a == "--no-flips" || a == "--all");
    let has = |flag| flags.iter().any(|given| given == flag);
    let puzzle = match &words[..] {
        [] => calendar("Jan", "1")?,
        [name] if name == "soma" => parse(SOMA)?,
        [file] => parse(&std::fs::read_to_string(file)?)?,
        [month, day] => calendar(month, day)?,
        _ => return Err("give a file, or a month and a day".into()),
    };
    let problem = model(&puzzle, !has("--no-flips"))?;
    if has("--all") || words == ["soma"] {
        print!("{}", different_tilings(&problem)?.concat());
    } else if let Some(cover) = problem.covers().next() {
        print!("{}", draw(&problem, cover.options()));
    }
    let (all, different) = (problem.search().count()?, problem.search().unique()?.count()?);
    println!("{} tilings, {} of them different", all.count, different.count);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tilings(text: &str, may_flip: bool) -> Vec<String> {
        let problem = model(&parse(text).unwrap(), may_flip).unwrap();
        problem.covers().map(|cover| draw(&problem, cover.options())).collect()
    }

    #[test]
    fn the_calendar_has_seven_tilings_for_the_sixth_of_october() {
        assert_eq!(model(&calendar("Oct", "6").unwrap(), true).unwrap().covers().count(), 7);
    }

    #[test]
    fn the_soma_cube_can_be_built_in_240_ways() {
        let problem = model(&parse(SOMA).unwrap(), true).unwrap();
        assert_eq!(BTreeSet::from_iter(different_tilings(&problem).unwrap()).len(), 240);
    }

    #[test]
    fn copies_of_a_piece_are_alike() {
        assert_eq!(tilings("####\n####\n####\n####\n\nDD\ncopies D=8", true).len(), 36);
        assert_eq!(tilings("###\n#.#\n###\n\nDD\ncopies D=4", true).len(), 2);
    }

    #[test]
    fn a_piece_fits_its_mirror_image_only_if_it_may_flip() {
        let puzzle = "###\n#..\n\nLLL\n..L";
        let picture = "+---+---+---+\n| L   L   L |\n+   +---+---+\n| L | .   .\n+---+\n\n";
        assert_eq!(tilings(puzzle, true), [picture]);
        assert!(tilings(puzzle, false).is_empty());
    }
}
