//! A sheet of solutions.

use super::chessboard::side;
use super::error::{PictureError, check_sheet};
use super::orbits::orbits;
use super::sheet::{INK, PALETTE, Panel, colour, sheet};
use crate::board::Board;

/// Draws boards side by side. On a board with a symmetry, the queens of each orbit share a colour,
/// and a cross marks the centre of the turn. With more than twelve orbits they share a number too.
///
/// A sheet holds up to [`MAX_PICTURES`](super::MAX_PICTURES) boards of up to
/// [`MAX_SIZE`](super::MAX_SIZE) rows.
pub fn solutions(boards: &[Board]) -> Result<String, PictureError> {
    let largest = check_sheet(boards.iter().map(Board::size))?;
    let panels: Vec<_> = boards.iter().map(|board| (panel(board), caption(board))).collect();
    Ok(sheet("Placements of queens", side(largest, 20), &panels))
}

fn panel(board: &Board) -> Panel {
    let mut panel = Panel::board(board.size(), 0.0);
    let Some(orbits) = orbits(board) else {
        board.queens().for_each(|queen| panel.queen(queen, INK));
        return panel;
    };
    panel.centre(board.size());
    let has_numbers = orbits.iter().any(|&orbit| orbit >= PALETTE.len());
    for (queen, orbit) in board.queens().zip(orbits) {
        if has_numbers {
            panel.numbered_queen(queen, &colour(orbit), orbit);
        } else {
            panel.marked_queen(queen, &colour(orbit));
        }
    }
    panel
}

fn caption(board: &Board) -> String {
    board.columns().iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}
