//! Looks for the tree along which a sweep is cheapest.
//!
//! It tries the problem's own order, min-fill, Sloan's paths, min-fill with relays, and then the better min-fill with
//! ties broken in other ways. It stops when planning would no longer be little beside the sweep itself. What it finds
//! depends on nothing but the matrix.

use std::sync::Arc;
use std::task::{Poll, ready};

use super::fields::Fields;
use super::outline::Outline;
use super::relay::with_relays;
use crate::analysis::elimination::{Elimination, ItemTree};
use crate::analysis::item_graph::ItemGraph;
use crate::effort::budget::{Budget, Ticks};
use crate::model::matrix::Matrix;
use crate::tree::method::Forecast;

/// The most items that a subtree may share with the rest. A path may have more, since it is cheap to try.
const WIDEST: usize = 64;
/// Trees are tried until they have taken this share of the cheapest sweep, or so many in a row were no better.
const PLANNING_SHARE: f64 = 0.06;
const MOST_VAIN_TRIES: u64 = 64;
/// Other ties are not expected to gain more than this factor, so they are not tried on a sweep far out of reach.
const MOST_GAIN: f64 = 8.0;
const REACH: Ticks = Ticks::seconds(3600.0);
/// For outlining a sweep.
const TICKS_A_CELL: usize = 25;
const TICKS_AN_ITEM: usize = 200;

/// One form of the problem.
pub(super) struct Model {
    pub matrix: Matrix,
    /// For each option: the word that it adds to a solution.
    pub words: Vec<Option<u32>>,
    pub fields: Fields,
    graph: Option<ItemGraph>,
}

impl Model {
    pub fn new(matrix: Matrix, words: Vec<Option<u32>>) -> Arc<Self> {
        let (fields, graph) = (Fields::of(&matrix), ItemGraph::of(&matrix));
        Arc::new(Self { matrix, words, fields, graph })
    }

    /// `None` if no option is worth cutting.
    pub fn with_relays(&self) -> Option<Arc<Self>> {
        let (matrix, origins) = with_relays(&self.matrix)?;
        let word = |origin: Option<u32>| self.words[origin? as usize];
        Some(Self::new(matrix, origins.into_iter().map(word).collect()))
    }

    /// `None` if it is far too dense.
    pub fn elimination(&self, seed: u64) -> Option<Elimination> {
        let matters = |item| self.fields.width(item) > 0;
        Some(Elimination::new(self.graph.as_ref()?, matters, seed, WIDEST))
    }

    pub fn ticks_to_outline(&self) -> usize {
        TICKS_A_CELL * self.matrix.cells.len() + TICKS_AN_ITEM * self.matrix.item_count
    }
}

pub(super) struct Planner {
    plain: Arc<Model>,
    pub best: Option<(Arc<Model>, Outline)>,
    /// The cheapest by min-fill, and the number of its try.
    best_tree: Option<(Arc<Model>, Ticks, u64)>,
    current: Option<(Arc<Model>, Elimination)>,
    tries: u64,
    /// As its formulas have it, whatever the run charges for them.
    spent: usize,
}

/// It goes a few times through the cells, and once through each pair of them in an option.
pub(super) fn ticks_to_begin(matrix: &Matrix) -> Ticks {
    let pairs = matrix.cells.len().pow(2) / matrix.option_count().max(1);
    Ticks::from(3 * TICKS_A_CELL * matrix.cells.len() + pairs)
}

impl Planner {
    pub fn new(matrix: Matrix, words: Vec<u32>) -> Self {
        let own = ItemTree::path(&Vec::from_iter(0..matrix.primary_count() as u32));
        let plain = Model::new(matrix, words.into_iter().map(Some).collect());
        let (best, best_tree, current, tries, spent) = Default::default();
        let mut planner = Self { plain: plain.clone(), best, best_tree, current, tries, spent };
        planner.consider(&plain, &own);
        planner
    }

    /// The cost of the best so far says little until each kind has been tried.
    pub fn forecast(&self) -> Forecast {
        match self.cost() {
            Some(cost) if self.tries > 3 => Forecast::Guess(cost),
            _ if self.plain.graph.as_ref().is_some_and(ItemGraph::is_sparse) => Forecast::Promising,
            _ => Forecast::LongShot,
        }
    }

    fn cost(&self) -> Option<Ticks> {
        self.best.as_ref().map(|(_, outline)| outline.cost)
    }

    /// Tries trees until it has tried enough, or the budget is spent.
    pub fn go_on(&mut self, budget: &Budget<'_>) -> Poll<()> {
        loop {
            if let Some((model, elimination)) = &mut self.current {
                let (tree, model) = (ready!(elimination.go_on(budget)), model.clone());
                self.spent += elimination.ticks;
                self.current = None;
                self.spend(model.ticks_to_outline(), budget);
                let cost = tree.and_then(|tree| self.consider(&model, &tree));
                let least = self.best_tree.as_ref().map_or(Ticks::ENDLESS, |best| best.1);
                if let Some(cost) = cost.filter(|&cost| cost < least) {
                    self.best_tree = Some((model, cost, self.tries));
                }
            } else if self.try_next(budget).is_none() {
                return Poll::Ready(());
            }
            if budget.is_spent() && self.is_worth_it() {
                return Poll::Pending;
            }
        }
    }

    /// The ticks of what it does next without a pause.
    pub fn next_ticks(&self) -> usize {
        let outline = self.plain.ticks_to_outline();
        match (self.tries, &self.plain.graph) {
            _ if self.current.is_some() => 0,
            (1, Some(graph)) => graph.ticks_to_order() + 4 * outline,
            (2, _) => 2 * outline,
            _ => outline / 2,
        }
    }

    fn is_worth_it(&self) -> bool {
        let planning = Ticks::from(self.spent + self.next_ticks());
        self.cost().is_none_or(|cost| planning < cost * PLANNING_SHARE)
    }

    fn spend(&mut self, ticks: usize, budget: &Budget<'_>) {
        self.spent += ticks;
        budget.charge(ticks);
    }

    /// `None` if enough has been tried.
    fn try_next(&mut self, budget: &Budget<'_>) -> Option<()> {
        let (cost, plain) = (self.cost().unwrap_or(Ticks::ENDLESS), self.plain.clone());
        self.is_worth_it().then_some(())?;
        self.spend(self.next_ticks(), budget);
        let model = match self.tries {
            0 => Some(plain),
            1 => {
                for order in plain.graph.iter().flat_map(ItemGraph::orders) {
                    self.consider(&plain, &ItemTree::path(&order));
                }
                None
            }
            2 => plain.with_relays(),
            _ => {
                let (model, least, found) = self.best_tree.clone()?;
                let may_pay = least < cost.min(REACH) * MOST_GAIN;
                (may_pay && self.tries < found + MOST_VAIN_TRIES).then_some(())?;
                Some(model)
            }
        };
        self.current =
            model.and_then(|model| Some((model.clone(), model.elimination(self.tries)?)));
        self.tries += 1;
        Some(())
    }

    fn consider(&mut self, model: &Arc<Model>, tree: &ItemTree) -> Option<Ticks> {
        let outline = Outline::new(&model.matrix, &model.fields, tree)?;
        let cost = outline.cost;
        if self.cost().is_none_or(|least| cost < least) {
            self.best = Some((model.clone(), outline));
        }
        Some(cost)
    }
}
