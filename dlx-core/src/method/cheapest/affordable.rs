//! The solutions that cost at most so much.

use std::sync::Arc;

use super::budgeted::Budgeted;
use super::costed::Costed;
use crate::analysis::prices::exact::{Prices, guess};
use crate::analysis::prices::relaxation::Relaxation;
use crate::analysis::prices::remainder::Remainder;
use crate::driver::error::SearchError;
use crate::driver::search::Search;
use crate::driver::tree::forest::{Cursor, Forest, Identity, Listing};
use crate::driver::tree::job::Signals;
use crate::driver::watcher::Watcher;
use crate::method::choose::Method;
use crate::method::cover::Cover;
use crate::method::exact_cover::ExactCover;
use crate::model::cost::Cost;
use crate::model::matrix::Matrix;

/// Pricing stops after this many multiplications, or about a second. It does not go by the clock, since the
/// prices set the order of the solutions.
const MOST_EFFORT: usize = 3_000_000_000;

/// The search tree of [`Search::max_cost`].
pub struct Affordable<F> {
    whole: F,
    searched: ExactCover,
    /// `None` if there is plainly no solution.
    judge: Option<Arc<Judge>>,
    /// The same search, in any order.
    counter: Option<Box<Affordable<()>>>,
}

struct Judge {
    matrix: Arc<Matrix>,
    budgeted: Budgeted,
    /// The most that the options may cost which the givens do not require.
    budget: i128,
}

impl<'a, F: Costed, W: Watcher> Search<'a, F, W> {
    /// Keeps only the solutions that cost at most this much. In a problem with no costs each option costs 1.
    /// Set the givens and the method first. It takes no shard or checkpoint.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b c\na b |3\nc |4\na |1\nb c |2".parse()?;
    /// assert_eq!(problem.search().max_cost(3)?.count()?.count, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn max_cost(
        self,
        cost: impl Into<Cost>,
    ) -> Result<Search<'a, Affordable<F>, W>, SearchError> {
        self.forest.validate()?;
        let problem = self.forest.exact_cover();
        let judge = problem.remainder().map(|root| {
            let matrix = Arc::clone(&problem.matrix);
            let ceiling = root.ceiling(&matrix, Some(cost.into()));
            let prices = best_prices(problem, &root, ceiling, &self.settings.signals());
            let budgeted = Budgeted::new(
                &matrix,
                &root,
                &prices,
                prices.scale.above_floor(ceiling),
                &problem.method,
            );
            Arc::new(Judge { matrix, budgeted, budget: ceiling - root.spent })
        });
        let model = judge.as_ref().map_or(problem, |judge| &judge.budgeted.forest);
        let [searched, unordered] = [false, true]
            .map(|is_unordered| model.afresh_by(Method { is_unordered, ..model.method.clone() }));
        let counter =
            Affordable { whole: (), searched: unordered, judge: judge.clone(), counter: None };
        Ok(self.map_forest(|whole| Affordable {
            whole,
            searched,
            judge,
            counter: Some(counter.into()),
        }))
    }
}

fn best_prices(
    problem: &ExactCover,
    root: &Remainder,
    ceiling: i128,
    signals: &Signals<'_>,
) -> Prices {
    let (matrix, guess) = (&problem.matrix, guess(&problem.matrix, root));
    let guessed = Prices::new(matrix, root, &guess);
    let Some(mut relaxation) = Relaxation::new(matrix, root, &guess, problem.method.backend) else {
        return guessed;
    };
    relaxation
        .solve(root, &[], ceiling, &mut |effort| effort < MOST_EFFORT && !signals.should_stop());
    guessed.or(Prices::new(matrix, root, &relaxation.prices(matrix.item_count)))
}

impl<F: Send + Sync> Forest for Affordable<F> {
    fn identity(&self) -> Identity {
        self.searched.identity()
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.searched.cursor()
    }

    fn refusal_to_store(&self) -> Option<&'static str> {
        Some(
            "a search within a cost takes no shard or checkpoint, since its tree depends on rounded prices",
        )
    }

    fn method(&self) -> &str {
        self.searched.method()
    }

    fn adapts(&self) -> bool {
        self.searched.adapts()
    }

    fn is_repeatable(&self) -> bool {
        self.searched.is_repeatable()
    }

    fn counter(&self) -> Option<&dyn Forest> {
        self.counter.as_deref().map(|counter| counter as &dyn Forest)
    }

    fn is_selective(&self) -> bool {
        true
    }

    fn keeps(&self, solution: &[u32]) -> bool {
        self.judge.as_ref().is_some_and(|judge| {
            judge.matrix.costs.sum(judge.budgeted.options(solution)) <= judge.budget
        })
    }
}

impl<F: Costed> Listing for Affordable<F> {
    type Solution = Cover;

    fn decode(&self, words: &[u32], cover: &mut Cover) {
        let options = self.judge.iter().flat_map(|judge| judge.budgeted.options(words));
        self.whole.decode(&Vec::from_iter(options), cover);
    }
}
