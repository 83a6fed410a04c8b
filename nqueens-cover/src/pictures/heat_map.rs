//! How often each square has a queen.

use dlx_core::Count;

use super::chessboard::side;
use super::error::{PictureError, check_sheet};
use super::marks::Marks;
use super::sheet::{FAINT, INK, Panel, sheet};

const HOT: &str = "#e8552d";
/// On a larger board there is no room for the percentages.
const MOST_LABELLED: usize = 30;

/// Draws boards side by side, each from its number of solutions and the [marginals](dlx_core::Search::marginals) of
/// its squares, row by row. A square is the redder the more solutions have a queen there, and shows their percentage.
///
/// ```
/// use nqueens_cover::{Queens, pictures};
///
/// let summary = Queens::new(5).search()?.marginals()?;
/// let board = (summary.count, summary.marginals.unwrap());
/// assert!(pictures::heat_maps(&[board], Default::default())?.contains("2 of 10"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn heat_maps(boards: &[(Count, Vec<Count>)], marks: Marks<'_>) -> Result<String, PictureError> {
    let largest = check_sheet(boards.iter().map(|(_, squares)| squares.len().isqrt().max(1)))?;
    let captioned = |(total, squares): &(Count, Vec<Count>)| {
        let noun = if *total == 1 { "solution" } else { "solutions" };
        (panel(total, squares, marks), format!("percent of {total} {noun}"))
    };
    let square = if largest <= MOST_LABELLED { 36 } else { 20 };
    Ok(sheet(
        "Where queens stand",
        side(largest, square),
        &Vec::from_iter(boards.iter().map(captioned)),
    ))
}

fn panel(total: &Count, squares: &[Count], marks: Marks<'_>) -> Panel {
    let n = squares.len().isqrt();
    let mut panel = Panel::new(n.max(1) as f64, 0.0);
    // A queen that is always there would make all other squares pale.
    let hottest = squares.iter().filter(|&count| count != total).max().filter(|count| **count != 0);
    for (place, count) in squares.iter().enumerate().take(n * n) {
        let (row, column) = (place / n, place % n);
        writeln!(
            panel,
            "<rect x=\"{column}\" y=\"{row}\" width=\"1\" height=\"1\" fill=\"{HOT}\" fill-opacity=\"{:.2}\" \
             stroke=\"{FAINT}\" stroke-width=\".02\"><title>{row},{column}: {count} of {total}</title></rect>",
            count.share_of(hottest.unwrap_or(total)).min(1.0)
        );
        if *count != 0 && n <= MOST_LABELLED {
            // Drawn large and scaled down, since some programs round a font's size.
            writeln!(
                panel,
                "<text transform=\"scale(.01)\" x=\"{column}50\" y=\"{row}62\" font-size=\"34\" fill=\"{INK}\" \
                 pointer-events=\"none\">{}</text>",
                count.percent_of(total)
            );
        }
    }
    marks.blocked.iter().for_each(|&square| panel.cross(square));
    panel
}
