//! Necklaces as rings of beads, and the knight line that makes one.

use std::f64::consts::{PI, TAU};

use super::chessboard::side;
use super::error::{PictureError, check_sheet, check_size};
use super::sheet::{FAINT, INK, Panel, colour, counted, sheet};
use crate::board::{Board, Square};
use crate::necklaces::{Direction, Necklace, largest_knight_line};

/// Draws necklaces as rings of beads, read clockwise from the top.
///
/// A sheet holds up to [`MAX_PICTURES`](super::MAX_PICTURES) rings of up to
/// [`MAX_SIZE`](super::MAX_SIZE) beads.
pub fn necklaces(necklaces: &[Necklace]) -> Result<String, PictureError> {
    let longest = check_sheet(necklaces.iter().map(Necklace::length))?;
    let panel =
        |necklace: &Necklace| (ring(&Vec::from_iter(necklace.beads())), necklace.to_string());
    Ok(sheet("Necklaces", 100 + 3 * longest, &Vec::from_iter(necklaces.iter().map(panel))))
}

/// Draws the knight line that has a board's largest necklace, with its squares numbered in order.
///
/// Beside it are the line as a ring, and that ring's canonical form.
pub fn knight_line(board: &Board) -> Result<String, PictureError> {
    let n = check_size(board.size())?;
    let (necklace, line) =
        largest_knight_line(board).map_err(|_| PictureError::Size { size: n })?;
    let has_queen = |square: &Square| board.columns()[square.row] == square.column;
    let mut squares: Vec<Square> = line.squares().collect();
    let first_queen = squares.iter().position(has_queen).unwrap_or(0);
    squares.rotate_left(first_queen);

    let mut panel = Panel::board(n, 0.0);
    panel.shade(&squares, &colour(1));
    for (step, Square { row, column }) in
        squares.iter().enumerate().filter(|(_, at)| !has_queen(at))
    {
        writeln!(
            panel,
            r#"<text x="{column}.5" y="{row}.67" font-size=".48" fill="{INK}">{step}</text>"#
        );
    }
    for queen in board.queens() {
        if squares.contains(&queen) {
            panel.marked_queen(queen, INK);
        } else {
            panel.queen(queen, FAINT);
        }
    }
    let Direction { down, right } = line.direction();
    let way = if right < 0 { "left" } else { "right" };
    let queens = counted(necklace.black() as u64, "queen");
    let panels = [
        (panel, format!("{down} down, {} {way}: {queens}", right.abs())),
        (ring(&Vec::from_iter(squares.iter().map(has_queen))), "the line as a ring".to_owned()),
        (ring(&Vec::from_iter(necklace.beads())), format!("its affine class, {necklace}")),
    ];
    Ok(sheet("Queens on a knight line", side(n, 26), &panels))
}

fn ring(beads: &[bool]) -> Panel {
    let count = beads.len() as f64;
    let radius = 0.72 * (PI / count.max(12.0)).sin();
    let mut panel = Panel::new(2.0, radius + 0.1);
    writeln!(
        panel,
        r#"<g transform="translate(1 1)" stroke="{INK}" stroke-width="{:.4}">"#,
        radius / 8.0
    );
    writeln!(panel, r#"<circle r="1" fill="none" stroke="{FAINT}"/>"#);
    for (place, &is_black) in beads.iter().enumerate() {
        let (sin, cos) = (TAU * place as f64 / count).sin_cos();
        let fill = if is_black { INK } else { "#fff" };
        writeln!(
            panel,
            r#"<circle cx="{sin:.3}" cy="{:.3}" r="{radius:.4}" fill="{fill}"/>"#,
            -cos
        );
    }
    writeln!(panel, "</g>");
    panel
}
