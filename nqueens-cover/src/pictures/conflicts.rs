//! Pictures of a placement's conflicts.

use super::chessboard::side;
use super::error::{MAX_PICTURES, PictureError, check_size};
use super::sheet::{FAINT, INK, Panel, colour, counted, sheet, sheet_with_key};
use crate::board::{Board, Square};
use crate::conflicts::{Conflicts, Shift, Slope};

/// How far a line runs on past the edge, in squares.
const OVERHANG: f64 = 0.6;

/// Draws a placement with a line for each torus diagonal that joins queens.
///
/// A line that leaves the board comes back opposite, in the same colour. Engaged queens stand on
/// discs. The board has at most [`MAX_SIZE`](super::MAX_SIZE) rows.
pub fn conflicts(board: &Board) -> Result<String, PictureError> {
    let n = check_size(board.size())?;
    let conflicts = Conflicts::of(board);
    let mut panel = Panel::board(n, OVERHANG);
    for (index, (slope, rows)) in conflicts.crowded_lines().enumerate() {
        join(&mut panel, board, slope, &rows, &colour(index));
    }
    for queen in board.queens() {
        match conflicts.neighbours(queen.row).next() {
            Some(_) => panel.marked_queen(queen, INK),
            None => panel.queen(queen, FAINT),
        }
    }
    let measures = conflicts.measures();
    let counts = [
        (measures.conflicts, "conflict"),
        (measures.engaged, "engaged queen"),
        (measures.components, "component"),
    ];
    let caption = counts.map(|(count, noun)| counted(count, noun)).join(", ");
    Ok(sheet("Conflicts on the torus", side(n, 40), &[(panel, caption)]))
}

/// Draws each conflict's separation area, and then the shifts that lie in all of them.
///
/// A shift is shown by shading the square that it moves to the top left corner.
pub fn separation_areas(board: &Board) -> Result<String, PictureError> {
    let n = check_size(board.size())?;
    let conflicts = Conflicts::of(board);
    let count = conflicts.measures().conflicts;
    if count >= MAX_PICTURES as u64 {
        return Err(PictureError::TooManyAreas { conflicts: count });
    }
    let mut panels = Vec::new();
    for (index, pair) in conflicts.pairs().enumerate() {
        let (area, [upper, lower]) = (pair.separation_area(), pair.queens());
        let mut panel = Panel::board(n, OVERHANG);
        panel.shade(&new_corners(n, |shift| area.contains(shift)), &colour(index));
        join(&mut panel, board, pair.slope(), &[upper.row, lower.row], &colour(index));
        for queen in board.queens() {
            if queen == upper || queen == lower {
                panel.marked_queen(queen, &colour(index));
            } else {
                panel.queen(queen, FAINT);
            }
        }
        panels.push((panel, format!("{upper} and {lower}: {}", counted(area.size(), "shift"))));
    }
    let shifts: Vec<Shift> = conflicts.resolving_shifts().collect();
    let mut panel = Panel::board(n, OVERHANG);
    panel.shade(&new_corners(n, |shift| shifts.binary_search(&shift).is_ok()), INK);
    board.queens().for_each(|queen| panel.queen(queen, INK));
    panels.push((panel, format!("in every area: {}", counted(shifts.len() as u64, "shift"))));
    Ok(sheet_with_key("Separation areas", side(n, 28), &panels, &key_to_areas()))
}

fn key_to_areas() -> [(Panel, &'static str); 3] {
    let (corner, mut marks) = (Square::new(0, 0), [(); 3].map(|()| Panel::board(1, 0.0)));
    marks[0].marked_queen(corner, &colour(0));
    marks[1].shade(&[corner], &colour(0));
    marks[2].shade(&[corner], INK);
    let [queens, area, common] = marks;
    [
        (queens, "the two queens of a conflict, joined along their diagonal"),
        (area, "shift this square to the top left, and they do not attack"),
        (common, "shift this square to the top left, and no queens attack"),
    ]
}

/// The squares that the chosen shifts move to the top left corner, row by row.
fn new_corners(n: usize, is_chosen: impl Fn(Shift) -> bool) -> Vec<Square> {
    let squares = (0..n * n).map(|index| Square::new(index / n, index % n));
    squares
        .filter(|square| is_chosen(Shift::new((n - square.row) % n, (n - square.column) % n)))
        .collect()
}

/// Draws the shortest stretch of a torus line that holds the queens of these ascending rows.
fn join(panel: &mut Panel, board: &Board, slope: Slope, rows: &[usize], colour: &str) {
    let n = board.size();
    let gap_above =
        |index: usize| (rows[index] + n - rows[(index + rows.len() - 1) % rows.len()]) % n;
    let first = (0..rows.len()).rev().max_by_key(|&index| gap_above(index)).unwrap_or(0);
    let (row, column) = (rows[first], board.columns()[rows[first]]);
    let (right, dx) = if slope == Slope::Diagonal { (1, 1.0) } else { (n - 1, -1.0) };
    let square = |steps: usize| Square::new((row + steps) % n, (column + steps * right) % n);
    let squares: Vec<Square> = (0..=n - gap_above(first)).map(square).collect();
    let runs: Vec<&[Square]> =
        squares.chunk_by(|a, b| b.row > a.row && b.column as f64 == a.column as f64 + dx).collect();

    // The point that far down the line from the centre of a square.
    let point = |square: Square, steps: f64| {
        format!(
            "{:.1} {:.1}",
            square.column as f64 + 0.5 + steps * dx,
            square.row as f64 + 0.5 + steps
        )
    };
    let (mut inside, mut outside) = (String::new(), String::new());
    for (index, run) in runs.iter().enumerate() {
        let ends = [(run[0], -1.0, index > 0), (run[run.len() - 1], 1.0, index + 1 < runs.len())];
        let [from, to] = ends.map(|(square, way, leaves)| {
            let end = point(square, if leaves { way * 0.5 } else { 0.0 });
            if leaves {
                outside += &format!("M{end}L{}", point(square, way * (0.5 + OVERHANG)));
            }
            end
        });
        inside += &format!("M{from}L{to}");
    }
    writeln!(
        panel,
        "<g fill=\"none\" stroke=\"{colour}\" stroke-width=\".12\" stroke-linecap=\"round\">\
         <path d=\"{inside}\"/><path d=\"{outside}\" stroke-dasharray=\"0 .22\"/></g>"
    );
}
