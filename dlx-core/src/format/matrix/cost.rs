//! The column of a table that holds the costs. It is taken out of each row before anything else sees that.

use super::row::Row;
use crate::format::Fault;
use crate::format::error::excerpt;

#[derive(Clone, Copy)]
pub(super) struct CostColumn {
    place: usize,
    /// The line that names it, and its place there, which is one less if the labels have no heading.
    heading: Option<(usize, usize)>,
}

impl CostColumn {
    /// The column that has this number, or else this name.
    pub fn find(name: &str, rows: &[Row]) -> Option<Self> {
        let last = rows.iter().rfind(|row| !row.is_blank() && !row.is_comment())?;
        let named = |row: &Row| {
            let place = row.cells.iter().position(|cell| cell == name).filter(|_| row.len() > 1)?;
            let lacks_corner = row.len() + 1 == last.filled_len();
            Some(Self {
                place: place + usize::from(lacks_corner),
                heading: Some((row.line, place)),
            })
        };
        match name.parse() {
            Ok(place) => (place < last.len()).then_some(Self { place, heading: None }),
            Err(_) => rows.iter().find_map(named),
        }
    }

    pub fn take_out(self, row: &mut Row) {
        let place = self.heading.filter(|&(line, _)| line == row.line).map_or(self.place, |h| h.1);
        if row.len() > 1 {
            row.cost = row.cell(place).to_owned();
            let others = row.cells.iter().enumerate().filter(|&(column, _)| column != place);
            row.cells = others.map(|(_, cell)| cell).collect();
        }
    }
}

/// The marks that the costs so far have had between their digits.
#[derive(Default)]
pub(super) struct DecimalMarks {
    has_point: bool,
    has_comma: bool,
}

impl DecimalMarks {
    /// A cell with a point for its decimal comma, unless either may stand between thousands.
    pub fn with_point(&mut self, cell: &str, separator: char) -> Result<String, Fault> {
        self.has_point |= cell.contains('.');
        self.has_comma |= cell.contains(',');
        let has_thousands = cell.split_once(',').is_some_and(|(before, after)| {
            separator == ','
                && after.len() == 3
                && !before.trim_start_matches(['-', '0']).is_empty()
        });
        if has_thousands || (self.has_point && self.has_comma) {
            return Err(Fault::Thousands { cell: excerpt(cell) });
        }
        Ok(cell.replacen(',', ".", 1))
    }
}
