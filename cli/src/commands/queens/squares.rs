//! Squares, as a flag or a file gives them.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use nqueens_cover::Square;

use crate::exit::note;
use crate::input::for_each_line;

const EXPECTED: &str = "expected a row and a column from 0, such as 2,5";

pub fn parse(text: &str) -> Result<Square, &'static str> {
    let square = |(row, column): (&str, &str)| {
        Some(Square::new(row.trim().parse().ok()?, column.trim().parse().ok()?))
    };
    text.split_once(',').and_then(square).ok_or(EXPECTED)
}

/// Reads one square a line. A title and a header may stand above them, and comments anywhere.
pub fn read(path: &Path) -> Result<Vec<Square>> {
    let (mut squares, mut has_heading) = (Vec::new(), false);
    for_each_line(path, |line| {
        let cells = cells(line);
        let numbers: Vec<usize> = cells.iter().filter_map(|cell| number(cell)).collect();
        match (&cells[..], &numbers[..]) {
            _ if line == "#" || line.starts_with("# ") || cells.is_empty() => {}
            ([_, _], &[row, column]) => squares.push(Square::new(row, column)),
            _ if squares.is_empty() && is_heading(&cells, &numbers) => {
                let names =
                    |start| cells.iter().position(|cell| cell.to_lowercase().starts_with(start));
                let is_reversed =
                    cells.len() == 2 && names("c") == Some(0) && names("r") == Some(1);
                ensure!(
                    !is_reversed,
                    "the header puts the column first, but the row must come first"
                );
                has_heading = true;
            }
            _ => {
                let line: String = line.chars().take(80).collect();
                bail!("{EXPECTED}, not {line:?}; a comment begins with \"# \"")
            }
        }
        Ok(())
    })?;
    if has_heading {
        ensure!(!squares.is_empty(), "{}: {EXPECTED}, and found only text", path.display());
        note(format_args!(
            "took the text above the squares of {} as a heading, and each square as row, then column",
            path.display()
        ));
    }
    Ok(squares)
}

/// Beside a stronger separator a comma may be a decimal one, as in `2,0;5,0`.
fn cells(line: &str) -> Vec<&str> {
    let comma_divides = !line.contains([';', '\t', '|']) || line.contains(", ");
    let divides =
        |c: char| c.is_whitespace() || "\";|()[]".contains(c) || (c == ',' && comma_divides);
    line.split(divides).filter(|cell| !cell.is_empty()).collect()
}

/// Some writers turn 2 into 2.0 or 2.0e+00. `1.000` could be a thousand, so it is no number here.
fn number(cell: &str) -> Option<usize> {
    let value: f64 = cell.replacen(',', ".", 1).parse().ok()?;
    let could_be_grouped = value != 0.0 && (cell.ends_with(".000") || cell.ends_with(",000"));
    Some(value as usize).filter(|&whole| whole as f64 == value && !could_be_grouped)
}

/// Whether a line is words, as opposed to a square with a slip in it, such as `O,3` or `NaN,3`.
fn is_heading(cells: &[&str], numbers: &[usize]) -> bool {
    let is_missing = |cell: &&str| {
        cell.parse::<f64>().is_ok_and(|value| !value.is_finite())
            || ["NA", "N/A", "#N/A", "NULL", "NONE"].contains(&&*cell.to_uppercase())
    };
    let is_word = |cell: &&str| cell.chars().all(|c| !c.is_numeric());
    let is_prose = cells.len() > 2 && numbers.len() < 2 && is_word(&cells[0]);
    !cells.iter().any(is_missing) && (cells.iter().all(is_word) || is_prose)
}
