//! How often each piece fills each cell.

use std::collections::BTreeMap;

use dlx_core::{Count, Summary};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::board::Board;
use crate::error::PuzzleError;
use crate::grid::Cell;
use crate::kinds::Kind;
use crate::pictures::{Figure, svg, text};
use crate::placements::Placement;

/// The [marginals](dlx_core::Search::marginals) of a puzzle, by cells and pieces. Copies of a shape go by one name.
///
/// ```
/// let model = "board 2x3 \n pieces dominoes any".parse::<dlx_pack::Puzzle>()?.model()?;
/// let map = model.heat_map(&model.search()?.marginals()?).unwrap();
/// assert!(map.cells().all(|cell| cell.count() == 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct HeatMap<'m> {
    board: &'m Board,
    kinds: &'m [Kind],
    total: Count,
    /// For each site: the kinds that ever fill it, and how often.
    sites: Vec<BTreeMap<u32, Count>>,
}

/// What fills one cell. It serialises as `{"cell":[0,0],"count":"3","pieces":{"L":"1","T":"2"}}`.
#[derive(Clone, Copy)]
pub struct Candidates<'m> {
    map: &'m HeatMap<'m>,
    site: u32,
}

impl<'m> Candidates<'m> {
    /// Which cell it is.
    pub fn cell(self) -> Cell {
        self.map.board.site(self.site).cell
    }

    /// The packings that fill it.
    pub fn count(self) -> Count {
        self.map.sites[self.site as usize].values().sum()
    }

    /// Each piece that fills it in some packings, and the number of those.
    pub fn pieces(self) -> impl Iterator<Item = (&'m str, &'m Count)> {
        let kinds = self.map.sites[self.site as usize].iter();
        kinds.map(|(&kind, count)| (&*self.map.kinds[kind as usize].name, count))
    }
}

impl<'m> HeatMap<'m> {
    pub(crate) fn new(
        board: &'m Board,
        kinds: &'m [Kind],
        placements: &[Placement],
        summary: &Summary,
    ) -> Option<Self> {
        let mut sites = vec![BTreeMap::<u32, Count>::new(); board.sites.len()];
        let used = placements.iter().zip(summary.marginals.as_ref()?).filter(|(_, it)| **it != 0);
        for (placement, count) in used {
            for &(site, _) in &placement.sites {
                *sites[site as usize].entry(placement.kind).or_default() += count;
            }
        }
        Some(Self { board, kinds, total: summary.count.clone(), sites })
    }

    /// In the order of the board.
    pub fn cells(&self) -> impl Iterator<Item = Candidates<'_>> {
        (0..self.sites.len() as u32).map(|site| Candidates { map: self, site })
    }

    /// A board for each piece, with the percentage of the packings in which it fills each cell. If that says more, one
    /// for all pieces together comes first.
    pub fn text(&self, has_colour: bool) -> Result<String, PuzzleError> {
        Ok(self.figures()?.iter().map(|figure| text::draw(figure, has_colour) + "\n").collect())
    }

    /// The same as one SVG document.
    pub fn svg(&self) -> Result<String, PuzzleError> {
        Ok(svg::draw(&self.figures()?))
    }

    fn figures(&self) -> Result<Vec<Figure<'m>>, PuzzleError> {
        let filled = Vec::from_iter(self.cells().map(Candidates::count));
        let has_holes = filled.iter().any(|count| *count != self.total);
        let together = (has_holes && self.kinds.len() > 1).then_some(("any piece", filled));
        svg::check_sheet(self.kinds.len() + 1, (self.kinds.len() + 1) * self.sites.len())?;
        let each = self.kinds.iter().zip(0..).map(|(Kind { name, .. }, kind)| {
            let counts = self.sites.iter().map(|site| site.get(&kind).cloned().unwrap_or_default());
            (&**name, counts.collect())
        });
        let figure = |(name, counts): (&str, Vec<Count>)| {
            let caption = format!("{}, in percent", name.replace(char::is_control, " "));
            Figure::of_shares(self.board, &counts, &self.total, caption)
        };
        Ok(together.into_iter().chain(each).map(figure).collect())
    }
}

impl Serialize for Candidates<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Cell { layer, row, column }, first) = (self.cell(), self.map.board.is_flat.into());
        let pieces = self.pieces().map(|(name, count)| (name, count.to_string()));
        let mut record = serializer.serialize_map(None)?;
        record.serialize_entry("cell", &[layer, row, column][first..])?;
        record.serialize_entry("count", &self.count().to_string())?;
        record.serialize_entry("pieces", &BTreeMap::from_iter(pieces))?;
        record.end()
    }
}
