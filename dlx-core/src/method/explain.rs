//! Says why a problem has no solution, or shows that it has one.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::cover::Cover;
use super::exact_cover::ExactCover;
use crate::analysis::prover::{Prover, Verdict};
use crate::analysis::weights::{Weights, in_a_sentence, name_items};
use crate::driver::error::SearchError;
use crate::driver::search::Search;
use crate::driver::settings::Settings;
use crate::driver::summary::Status;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::Signals;
use crate::driver::watcher::Watcher;
use crate::model::givens::{Givens, Start};
use crate::model::matrix::Matrix;
use crate::model::problem::Problem;

/// With no time limit, a reason is sought and made smaller for this long each.
const PATIENCE: Duration = Duration::from_secs(10);
/// The time for one test of a part of a conflict, at first. Each round allows four times as long.
const FIRST_SLICE: Duration = Duration::from_millis(20);

/// The outcome of [`Search::explanation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Explanation {
    /// There is a solution, such as this one.
    Solvable(Cover),
    /// There is none, with any givens or without.
    Weights(Weights),
    /// These primary items cannot be covered together with these required options, even if every
    /// other primary item is optional.
    #[non_exhaustive]
    Conflict {
        /// By their position, ascending.
        items: Vec<usize>,
        /// Ascending.
        required: Vec<usize>,
        /// Whether that is false of any part of them. If not, the time ran out first.
        minimal: bool,
    },
    /// The search was stopped, with this status, before it knew whether there is a solution.
    Unknown(Status),
}

impl Explanation {
    /// The outcome in words, with the names that `problem` gives its items.
    pub fn explain<I: Display>(&self, problem: &Problem<I>) -> String {
        let (items, required, minimal) = match self {
            Self::Solvable(_) => return "there is a solution".to_owned(),
            Self::Unknown(_) => {
                return "stopped before it was known whether there is a solution".to_owned();
            }
            Self::Weights(weights) => return format!("no solution: {}", weights.explain(problem)),
            Self::Conflict { items, required, minimal } => (items, required, minimal),
        };
        let options = format!(
            "the required {} {}",
            if required.len() == 1 { "option" } else { "options" },
            in_a_sentence(required.iter().map(usize::to_string))
        );
        let conflict = match (items.len(), required.len()) {
            (0, 1) => format!("{options} can never be chosen"),
            (0, _) => format!("{options} cannot all be chosen"),
            (1, 0) => format!("{} has too few options that fit", name_items(problem, items)),
            (_, 0) => format!("{} cannot all be covered", name_items(problem, items)),
            _ => format!("{} cannot be covered beside {options}", name_items(problem, items)),
        };
        let doubt =
            if *minimal { "" } else { "; there was no time to see if fewer of them would do" };
        format!("no solution: {conflict}, even if all other items may be left out{doubt}")
    }
}

/// Something that a solution must have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demand {
    Item(usize),
    Option(usize),
}

impl<W: Watcher> Search<'_, ExactCover, W> {
    /// Weights that prove that the givens leave no solution. `None` promises nothing.
    ///
    /// A search looks for them by itself in a small share of its time, and then its summary
    /// [says so](crate::Summary::is_by_proof). This spends all of its time on them.
    ///
    /// ```
    /// let triangle: dlx_core::Problem = "a b c\na b\nb c\na c".parse()?;
    /// assert_eq!(triangle.search().proof()?.unwrap().modulus, Some(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn proof(&self) -> Result<Option<Weights>, SearchError> {
        self.forest.validate()?;
        let signals = self.settings.signals();
        Ok(self.forest.valid_start().and_then(|start| prove(&self.forest.matrix, start, &signals)))
    }

    /// Finds a solution, or the reason why there is none. It runs on the caller's thread, and obeys
    /// the givens, the method, the seed, the time limit and the cancel flag.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b c | x\na x\nb x\nc".parse()?;
    /// let words = problem.search().explanation()?.explain(&problem);
    /// assert!(words.starts_with("no solution: `a` and `b` cannot all be covered"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explanation(self) -> Result<Explanation, SearchError> {
        self.forest.validate()?;
        let (ExactCover { matrix, givens, .. }, signals) = (&self.forest, self.settings.signals());
        let items = (0..matrix.primary_count()).filter(|&item| matrix.bounds[item].min > 0);
        let options = givens.required.iter().copied().map(Demand::Option);
        let demands: Vec<Demand> = options.chain(items.map(Demand::Item)).collect();
        match self.meet(&demands, self.settings.time_limit)? {
            (Some(cover), _) => return Ok(Explanation::Solvable(cover)),
            (None, Status::Complete) => {}
            (None, status) => return Ok(Explanation::Unknown(status)),
        }
        let patience = if self.settings.time_limit.is_some() { Duration::MAX } else { PATIENCE };
        // An item with too few options is a plainer reason than any weights.
        if let Ok(start) = Givens::default().apply(matrix)
            && let Some(weights) = prove(matrix, &start, &signals.for_at_most(patience))
        {
            return Ok(Explanation::Weights(weights));
        }
        self.narrow(demands, &signals.for_at_most(patience))
    }

    /// Drops as many as it can of some demands that cannot be met: first many at once, then fewer.
    fn narrow(
        &self,
        mut doubtful: Vec<Demand>,
        signals: &Signals<'_>,
    ) -> Result<Explanation, SearchError> {
        let (mut needed, mut slice) = (Vec::new(), FIRST_SLICE);
        let mut run = doubtful.len().div_ceil(2);
        while !doubtful.is_empty() && !signals.should_stop() {
            let mut end = doubtful.len();
            while end > 0 && !signals.should_stop() {
                let dropped = end.saturating_sub(run)..end;
                end = dropped.start;
                let rest = [&needed, &doubtful[..dropped.start], &doubtful[dropped.end..]].concat();
                match self.meet(&rest, Some(slice.min(signals.time_left())))? {
                    (None, Status::Complete) => _ = doubtful.drain(dropped),
                    (Some(_), _) if dropped.len() == 1 => needed.extend(doubtful.drain(dropped)),
                    _ => {}
                }
            }
            if run == 1 {
                slice *= 4;
            }
            run = run.div_ceil(2);
        }
        let (minimal, mut items, mut required) = (doubtful.is_empty(), Vec::new(), Vec::new());
        for demand in needed.into_iter().chain(doubtful) {
            match demand {
                Demand::Item(item) => items.push(item),
                Demand::Option(option) => required.push(option),
            }
        }
        items.sort_unstable();
        required.sort_unstable();
        Ok(Explanation::Conflict { items, required, minimal })
    }

    /// Looks for options that meet just these demands.
    fn meet(
        &self,
        demands: &[Demand],
        time: Option<Duration>,
    ) -> Result<(Option<Cover>, Status), SearchError> {
        let ExactCover { matrix: whole, givens, method, .. } = &self.forest;
        let (mut matrix, mut required) = (Matrix::clone(whole), Vec::new());
        matrix.bounds.iter_mut().for_each(|bounds| bounds.min = 0);
        for &demand in demands {
            match demand {
                Demand::Item(item) => matrix.bounds[item] = whole.bounds[item],
                Demand::Option(option) => required.push(option),
            }
        }
        required.sort_unstable();
        let givens = Givens { required, forbidden: givens.forbidden.clone() };
        let mut search =
            Search::new(ExactCover::new(Arc::new(matrix), givens, method.clone())).random(1);
        let Settings { cancel, seed, ref clock, .. } = self.settings;
        search.settings =
            Settings { time_limit: time, cancel, seed, clock: clock.clone(), ..search.settings };
        let mut found = None;
        let summary = search.for_each(|cover| {
            found = Some(cover.clone());
            ControlFlow::Break(())
        })?;
        Ok((found, summary.status))
    }
}

fn prove(matrix: &Matrix, start: &Start, signals: &Signals<'_>) -> Option<Weights> {
    let mut prover = Prover::default();
    while !signals.should_stop() {
        match prover.step(matrix, start) {
            Verdict::Proved(weights) => return Some(weights),
            Verdict::NotYet => {}
            Verdict::GaveUp => break,
        }
    }
    None
}
