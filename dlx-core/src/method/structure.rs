//! Counts and samples that go by the structure of a problem: its independent parts, the sweep,
//! and the sum over signs.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::choose::{Engine, Method};
use super::exact_cover::ExactCover;
use super::memo::Memo;
use super::product::{MOST_AT_ONCE, Product};
use super::signs::Signs;
use super::solver::Solver;
use super::sweep::{draw, sweep};
use super::sweep_or_signs::SweepOrSigns;
use super::symmetry::repeater::Repeater;
use crate::analysis::parts::parts;
use crate::count::Count;
use crate::driver::tree::census::{Census, Order, Turn, lock};
use crate::driver::tree::folds::Folds;
use crate::driver::tree::forest::{Counting, Cursor, Factor, Forest, Structure};
use crate::driver::tree::job::Signals;
use crate::driver::tree::piece::Piece;
use crate::driver::tree::stack::Stack;
use crate::model::givens::Givens;
use crate::model::matrix::Matrix;
use crate::model::subproblem::Subproblem;

/// Planning cannot pause, so it waits until this much time is due for each cell, and for each pair of
/// cells in one option.
const SECONDS_A_CELL: f64 = 100e-9;
const SECONDS_A_PAIR: f64 = 2e-9;
/// With more cells than this, it would keep a run from stopping for too long.
const MOST_CELLS: usize = 1 << 21;

/// A part with fewer options has too few solutions to make the product much quicker than the search.
const FEWEST_OPTIONS: usize = 8;

impl Counting for ExactCover {
    fn census(&self, pieces: Vec<Piece>) -> Box<dyn Census> {
        let forest = self.plain();
        let state = State { pieces, walker: None, current: None, total: Count::default() };
        Box::new(Sum {
            forest,
            method: self.method.clone(),
            state: Mutex::new(state),
            name: Mutex::new("search"),
            has_parts: OnceLock::new(),
        })
    }

    fn folds(&self, pieces: &[Piece], signals: &Signals<'_>) -> Folds {
        self.fold(pieces, signals)
    }
}

impl Structure for ExactCover {
    fn factors(&self) -> Option<Vec<Factor>> {
        let start = self.valid_start()?;
        let parts = self.parts();
        let factor = |part: Subproblem| {
            let forest = part_of(part.extract(&self.matrix, &start.taken), &self.method, 1);
            (Box::new(forest) as Box<dyn Forest>, part.options)
        };
        (parts.len() > 1).then(|| parts.into_iter().map(factor).collect())
    }

    fn twin(&self) -> Box<dyn Forest> {
        Box::new(self.afresh_by(self.method.clone()))
    }

    fn fixed_cursor(&self) -> Box<dyn Cursor> {
        self.plain().owned_cursor()
    }

    fn probing_cursor(&self) -> Option<Box<dyn Cursor>> {
        is_sparse(&self.matrix).then(|| {
            let mut forest = self.plain();
            // A scan of the items would cost more than such a move.
            (forest.method.engine, forest.method.tuning.most_scanned) = (Engine::Links, 0);
            forest.owned_cursor()
        })
    }

    fn draw(&self, order: &mut Order<'_>) -> Option<Vec<Vec<u32>>> {
        let start = self.valid_start().filter(|_| self.matrix.cells.len() <= MOST_CELLS)?;
        let whole = Subproblem::at_start(&self.matrix, start);
        let mut drawn =
            draw(&whole.extract(&self.matrix, &start.taken), 2 * self.method.memory_each(), order)?;
        drawn.iter_mut().flatten().for_each(|option| *option = whole.options[*option as usize]);
        Some(drawn)
    }
}

impl ExactCover {
    fn parts(&self) -> Vec<Subproblem> {
        let whole = self.valid_start().map(|start| Subproblem::at_start(&self.matrix, start));
        whole.map(|whole| parts(&self.matrix, &whole)).unwrap_or_default()
    }

    /// The same tree, with nothing but the plain search.
    fn plain(&self) -> Self {
        self.afresh_by(Method { is_explicit: true, memo: Memo::Off, ..self.method.clone() })
    }

    /// The same problem and givens, with nothing worked out yet.
    pub(super) fn afresh_by(&self, method: Method) -> Self {
        Self::new(Arc::clone(&self.matrix), self.givens.clone(), method)
    }
}

/// Whether a move on the links, which touches only its neighbours, beats measuring a whole bit matrix.
fn is_sparse(matrix: &Matrix) -> bool {
    let [cells, options, items] =
        [matrix.cells.len(), matrix.option_count(), matrix.item_count].map(|n| n.max(1) as f64);
    let updates = cells / items * (cells / options).powi(2);
    items * options / 256.0 > 8.0 * updates + items
}

/// A part as a forest, which shares the memory with so many others.
fn part_of(matrix: Matrix, method: &Method, sharers: usize) -> ExactCover {
    let memory = Some(method.memory_each() / sharers);
    let method = Method { memory, ..method.for_another_matrix() };
    ExactCover::new(Arc::new(matrix), Givens::default(), method)
}

/// A census of pieces: that of each subtree in turn, added up.
struct Sum {
    forest: ExactCover,
    method: Method,
    state: Mutex<State>,
    name: Mutex<&'static str>,
    has_parts: OnceLock<bool>,
}

struct State {
    pieces: Vec<Piece>,
    walker: Option<Stack<Box<Repeater<Solver>>>>,
    current: Option<Arc<dyn Census>>,
    total: Count,
}

impl Sum {
    /// The census that is under way, or else what to report.
    fn current(&self, state: &mut State, time: Duration) -> Result<Arc<dyn Census>, Turn> {
        if let Some(current) = &state.current {
            return Ok(Arc::clone(current));
        }
        let matrix = &self.forest.matrix;
        if matrix.cells.len() > MOST_CELLS {
            return Err(Turn::GaveUp);
        }
        let (cells, options) = (matrix.cells.len() as f64, matrix.option_count().max(1) as f64);
        let planning = cells * (SECONDS_A_CELL + SECONDS_A_PAIR * cells / options);
        if state.walker.is_none() && time.as_secs_f64() < planning {
            return Err(Turn::Idle);
        }
        let (start, shared) = self.forest.begin().ok_or(Turn::GaveUp)?;
        let solver = || Repeater::new(self.forest.method.solver(matrix, start, shared));
        let walker = state.walker.get_or_insert_with(|| Stack::new(solver()));
        if !walker.take_subtree(&mut state.pieces).map_err(|_| Turn::GaveUp)? {
            return Err(Turn::Counted(state.total.clone()));
        }
        let (position, mut rest) = (walker.walk.inner.position(), Subproblem::default());
        position.describe(&mut rest);
        let (parts, taken) = (parts(matrix, &rest), position.choices().taken.clone());
        let census = if parts.len() > 1 {
            let (matrix, method) = (Arc::clone(matrix), self.method.clone());
            let forest = move |part: Subproblem| {
                part_of(part.extract(&matrix, &taken), &method, MOST_AT_ONCE)
            };
            Some(Box::new(Product::new(parts.into_iter().map(forest))) as Box<dyn Census>)
        } else {
            let rest = rest.extract(matrix, &taken);
            let sweep = sweep(&rest, self.method.memory_each());
            match Signs::new(&rest, self.method.backend) {
                Some(signs) => Some(Box::new(SweepOrSigns::new(sweep, signs)) as Box<dyn Census>),
                None => sweep,
            }
        };
        // A subtree that cannot be counted stays the current one, so that no thread goes on without it.
        let census = state.current.insert(census.unwrap_or_else(|| Box::new(Hopeless)).into());
        Ok(Arc::clone(census))
    }
}

impl Census for Sum {
    fn work(&self, time: Duration, signals: &Signals<'_>) -> Turn {
        let current = self.current(&mut lock(&self.state), time);
        let census = match current {
            Ok(census) => census,
            Err(turn) => return turn,
        };
        let (turn, mut state) = (census.work(time, signals), lock(&self.state));
        *lock(&self.name) = census.method();
        match turn {
            Turn::Counted(count) => {
                if state.current.take_if(|current| Arc::ptr_eq(current, &census)).is_some() {
                    let times = state.walker.as_ref().and_then(|walker| walker.walk.times());
                    let count = times.map_or(count.clone(), |times| times * &count);
                    state.total += &count;
                }
                let is_last = state.current.is_none() && state.pieces.is_empty();
                if is_last {
                    Turn::Counted(state.total.clone())
                } else {
                    Turn::Going { seconds_left: 0.0 }
                }
            }
            Turn::Going { seconds_left } => {
                Turn::Going { seconds_left: seconds_left * (1 + 2 * state.pieces.len()) as f64 }
            }
            Turn::GaveUp => {
                state.current = Some(Arc::new(Hopeless));
                Turn::GaveUp
            }
            Turn::Idle => Turn::Idle,
        }
    }

    fn most_seconds_left(&self) -> Option<f64> {
        let state = lock(&self.state);
        state.current.as_ref().filter(|_| state.pieces.is_empty())?.most_seconds_left()
    }

    fn is_favourite(&self) -> bool {
        *self.has_parts.get_or_init(|| {
            let is_large = |part: &&Subproblem| part.options.len() >= FEWEST_OPTIONS;
            self.forest.parts().iter().filter(is_large).count() > 1
        })
    }

    fn method(&self) -> &'static str {
        *lock(&self.name)
    }
}

struct Hopeless;

impl Census for Hopeless {
    fn work(&self, _: Duration, _: &Signals<'_>) -> Turn {
        Turn::GaveUp
    }

    fn method(&self) -> &'static str {
        "search"
    }
}
