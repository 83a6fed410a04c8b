//! Packing puzzles. Their searches are those of any problem.

use std::sync::Arc;

use dlx_pack::{Cell, PuzzleError, Symmetry, Unique};
use pyo3::prelude::*;

use crate::problem::Problem;
use crate::value::bad_input;

#[pyclass(frozen, module = "dlx_cover._engine")]
pub struct Puzzle(dlx_pack::Puzzle);

#[pymethods]
impl Puzzle {
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| text.parse()).map(Self).map_err(bad_input)
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: std::path::PathBuf, problem: usize) -> PyResult<Self> {
        let read =
            py.detach(|| dlx_pack::Puzzle::read_problem(std::fs::File::open(&path)?, problem));
        read.map(Self).map_err(|error: PuzzleError| {
            let message = format!("{}: {error}", path.display());
            match error.io() {
                Some(cause) => std::io::Error::new(cause.kind(), message).into(),
                None => bad_input(message),
            }
        })
    }

    #[staticmethod]
    fn named(board: &str, sets: Vec<String>) -> PyResult<Self> {
        dlx_pack::Puzzle::named(board, sets).map(Self).map_err(bad_input)
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes().to_vec()
    }

    fn is_flat(&self) -> bool {
        self.0.is_flat()
    }

    fn no_flips(&self) -> Self {
        Self(self.0.clone().no_flips())
    }

    fn block(&self, cells: Vec<[u32; 3]>) -> PyResult<Self> {
        let cells = cells.into_iter().map(|[layer, row, column]| Cell { layer, row, column });
        self.0.clone().block(cells).map(Self).map_err(bad_input)
    }

    fn model(
        &self,
        py: Python<'_>,
        unique: Option<&str>,
        symmetry: Option<&str>,
        wants_most: bool,
    ) -> PyResult<Model> {
        let model = py.detach(|| {
            let puzzle = if wants_most { self.0.clone().most() } else { self.0.clone() };
            let puzzle = puzzle.unique(unique.map(str::parse::<Unique>).transpose()?);
            puzzle.symmetry(symmetry.map(str::parse::<Symmetry>).transpose()?).model()
        });
        Ok(Model(model.map_err(bad_input)?.into()))
    }
}

#[pyclass(frozen, module = "dlx_cover._engine")]
pub struct Model(Arc<dlx_pack::Model>);

#[pymethods]
impl Model {
    fn problem(&self, py: Python<'_>) -> PyResult<Problem> {
        let mut problem = Problem::of_names(py, self.0.problem().clone(), Vec::new())?;
        problem.model = Some(Arc::clone(&self.0));
        Ok(problem)
    }

    fn pieces(&self, options: Vec<usize>) -> Vec<(&str, Vec<Vec<u32>>)> {
        let numbers = |cell| numbers_of(cell, &self.0);
        let packing = self.0.packing_of(&options, None);
        packing
            .pieces()
            .iter()
            .map(|piece| (piece.name(), piece.cells().map(numbers).collect()))
            .collect()
    }

    fn text(&self, options: Vec<usize>, class_size: Option<u64>) -> String {
        self.0.packing_of(&options, class_size).text(false)
    }
}

/// A cell as users write it.
pub fn numbers_of(cell: Cell, model: &dlx_pack::Model) -> Vec<u32> {
    [cell.layer, cell.row, cell.column][usize::from(model.puzzle().is_flat())..].to_vec()
}

/// Each packing is its model, its options and the size of its class.
#[pyfunction]
pub fn sheet(packings: Vec<(Py<Model>, Vec<usize>, Option<u64>)>) -> PyResult<String> {
    let packings =
        packings.iter().map(|(model, options, size)| model.get().0.packing_of(options, *size));
    dlx_pack::sheet(&Vec::from_iter(packings)).map_err(bad_input)
}
