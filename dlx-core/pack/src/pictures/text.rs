//! A figure as lines of text.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::Figure;
use crate::grid::Grid;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/// The spaces between two layers.
const GAP: usize = 3;

pub(crate) fn draw(figure: &Figure<'_>, has_colour: bool) -> String {
    let Figure { board, regions, has_pieces, caption } = figure;
    let labels: Vec<String> = match has_pieces {
        true => letters(figure).into_iter().map(String::from).collect(),
        false => regions.iter().map(|region| region.label.clone()).collect(),
    };
    let longest = labels.iter().map(String::len).max().unwrap_or(1);
    // The characters of a cell, and those from one column of the drawing to the next.
    let (width, pitch) = match board.grid {
        Grid::Triangle if longest == 1 => (1, 1),
        Grid::Hex => (2 * (longest / 2 + 1), longest / 2 + 1),
        Grid::Square | Grid::Triangle => (longest + 1, longest + 1),
    };
    let columns = board.sites.iter().map(|site| site.cell.column as usize).max().unwrap_or(0);
    let rows = board.sites.iter().map(|site| site.cell.row as usize + 1).max().unwrap_or(0);
    // Each with the number of characters that show.
    let mut lines = vec![(String::new(), 0); rows];
    for (site, owner) in board.sites.iter().zip(figure.owners()) {
        let start = site.cell.layer as usize * (columns * pitch + width + GAP)
            + site.cell.column as usize * pitch;
        let (line, length) = &mut lines[site.cell.row as usize];
        line.extend(std::iter::repeat_n(' ', start - std::mem::replace(length, start + width)));
        let label = format!("{:>longest$}", owner.map_or(".", |owner| &labels[owner]));
        _ = match owner.filter(|_| has_colour) {
            Some(owner) => {
                write!(line, "\x1b[30;48;5;{}m{label:width$}\x1b[0m", regions[owner].paint().1)
            }
            None => write!(line, "{label:width$}"),
        };
    }
    let below = [key(figure, &labels), caption.clone()].into_iter().filter(|line| !line.is_empty());
    lines
        .into_iter()
        .map(|line| line.0)
        .chain(below)
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect()
}

/// A piece whose name is a letter shows as that. Others, and its further copies, take letters that are left. If
/// none is, pieces that do not touch share one.
fn letters(figure: &Figure<'_>) -> Vec<char> {
    let mut unused = Vec::from_iter(LETTERS.chars());
    let mut take = |name: &str| {
        unused
            .iter()
            .position(|letter| name.chars().eq([*letter]))
            .map(|place| unused.remove(place))
    };
    let mut letters = Vec::from_iter(figure.regions.iter().map(|region| take(&region.label)));
    let (named, mut unused) =
        (BTreeSet::from_iter(letters.iter().flatten().copied()), unused.into_iter());
    for (region, earlier) in figure.earlier_neighbours().into_iter().enumerate() {
        let is_apart = |letter: &char| {
            !named.contains(letter) && earlier.iter().all(|&other| letters[other] != Some(*letter))
        };
        let letter =
            letters[region].or_else(|| unused.next()).or_else(|| LETTERS.chars().find(is_apart));
        letters[region] = letter;
    }
    letters.into_iter().map(|letter| letter.unwrap_or('#')).collect()
}

/// Such as `A B = dot, C = big`, for the pieces that do not show as their names.
fn key(figure: &Figure<'_>, labels: &[String]) -> String {
    let renamed = Vec::from_iter(
        figure
            .regions
            .iter()
            .map(|region| &region.label)
            .zip(labels)
            .filter(|(name, label)| name != label),
    );
    let entry = |copies: &[(&String, &String)]| {
        format!(
            "{}= {}",
            String::from_iter(copies.iter().map(|copy| format!("{} ", copy.1))),
            copies[0].0.replace(char::is_control, " ")
        )
    };
    if labels.len() > LETTERS.len() {
        String::new()
    } else {
        Vec::from_iter(renamed.chunk_by(|a, b| a.0 == b.0).map(entry)).join(", ")
    }
}
