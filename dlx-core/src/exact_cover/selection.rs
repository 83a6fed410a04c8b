//! The solutions that a question is about, as a tree to search.
//!
//! Each part of the question makes the tree smaller as far as it can, and the rest is left to [`Forest::keeps`]:
//!
//! 1. `invariant_under` makes one option of each orbit.
//! 2. A budget on equal costs becomes one more item.
//! 3. `unique` forbids some options that no class's least solution has.
//! 4. Any other question about costs sorts the options by their prices, and gives the search an allowance.

use std::borrow::Cow;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::classes::Classes;
use super::costs::{Pricing, with_budget_as_item};
use super::cover::Cover;
use super::invariant::Invariant;
use super::symmetries::maps_of;
use super::trim::trim;
use crate::count::Count;
use crate::effort::budget::Budget;
use crate::error::SearchError;
use crate::findings::Findings;
use crate::method::cheapest::bounder::Bounder;
use crate::method::cheapest::shortlist::Representative;
use crate::method::list::methods;
use crate::method::subject::Subject;
use crate::model::cost::Cost;
use crate::question::{Goal, Question};
use crate::solver::instance::Instance;
use crate::tree::cursor::Cursor;
use crate::tree::forest::{Factor, Forest, Identity, Preparation};
use crate::tree::method::{Listed, Task};
use crate::tree::piece::Piece;
use crate::tree::toolkit::{Orbit, Toolkit, Tools};

#[derive(Clone)]
pub(crate) struct Selection {
    pub whole: Instance,
    /// After the first two steps. It has a solution if any is selected.
    refutable: Instance,
    searched: Instance,
    goal: Goal,
    max_cost: Option<Cost>,
    invariant: Option<Arc<Invariant>>,
    classes: Option<Arc<Classes>>,
    pricing: Option<Arc<Pricing>>,
}

impl Selection {
    pub fn all(whole: Instance) -> Self {
        let (refutable, searched, goal) = (whole.clone(), whole.clone(), Goal::List);
        Self {
            whole,
            refutable,
            searched,
            goal,
            max_cost: None,
            invariant: None,
            classes: None,
            pricing: None,
        }
    }

    /// Goes from all solutions to those of a question.
    pub fn narrow(&mut self, preparation: &Preparation<'_>) -> Result<(), SearchError> {
        let Question { goal, unique, ref invariant_under, mut max_cost, .. } =
            *preparation.question;
        (self.goal, self.max_cost) = (goal, max_cost);
        if let Some(symmetries) = invariant_under {
            let invariant = Invariant::new(&self.whole, maps_of(&self.whole, symmetries)?)?;
            (self.refutable, self.invariant) = (invariant.orbits.clone(), Some(invariant.into()));
        }
        let wants_cheapest = matches!(goal, Goal::Cheapest(_));
        if let Some(bounded) = max_cost
            .filter(|_| !wants_cheapest)
            .and_then(|most| with_budget_as_item(&self.refutable, most))
        {
            (self.refutable, max_cost) = (bounded, None);
        }
        self.searched = self.refutable.clone();
        if unique {
            self.classes =
                Classes::find(&self.whole, &self.refutable, self.invariant.clone(), preparation)?
                    .map(Arc::new);
        }
        // Any solution will do for one, since it can be turned into the least of its class.
        if let Some(classes) = self.classes.as_ref().filter(|_| goal != Goal::One) {
            self.searched = classes.without_hopeless_options(&self.whole, &self.searched);
        }
        if wants_cheapest || max_cost.is_some() {
            self.pricing =
                Pricing::new(&self.searched, max_cost, self.representative(), preparation)
                    .map(Arc::new);
            self.pricing
                .iter()
                .for_each(|pricing| self.searched = pricing.budgeted.instance.clone());
        }
        Ok(())
    }

    /// The classes, if the question is about nothing else.
    pub fn plain_classes(&self) -> Option<&Classes> {
        self.classes.as_deref().filter(|classes| {
            classes.partial.is_none() && self.refutes_the_whole() && self.pricing.is_none()
        })
    }

    pub fn searched(&self) -> &Instance {
        &self.searched
    }

    fn bounder(&self) -> Option<&Arc<Bounder>> {
        self.pricing.as_ref()?.bounder.as_ref()
    }

    fn refutes_the_whole(&self) -> bool {
        Arc::ptr_eq(&self.refutable.matrix, &self.whole.matrix)
    }

    /// Takes a solution to the least of its class. Both are as they would be without prices.
    fn representative(&self) -> Option<Representative> {
        let (classes, invariant) = (self.classes.clone()?, self.invariant.clone());
        Some(Box::new(move |solution| match &invariant {
            Some(invariant) => invariant.words(&classes.least(&invariant.options(solution)).0),
            None => classes.least(solution).0,
        }))
    }

    /// The problem's own options in a solution of the searched tree, but for the [required](Self::required) ones.
    fn options<'w>(&self, words: &'w [u32]) -> Cow<'w, [u32]> {
        let words = match self.pricing.as_ref().filter(|pricing| pricing.bounder.is_none()) {
            Some(pricing) => Cow::from_iter(pricing.budgeted.options(words)),
            None => Cow::Borrowed(words),
        };
        match &self.invariant {
            Some(invariant) => invariant.options(&words).into(),
            None => words,
        }
    }

    /// A given holds for its whole orbit, so an invariant solution lists its required options itself.
    fn required(&self) -> &[usize] {
        if self.invariant.is_some() { &[] } else { &self.whole.givens.required }
    }

    /// Reads a solution that was kept or held back, and if need be the size of its class.
    pub fn decode(&self, words: &[u32], cover: &mut Cover, class_size: Option<&mut u64>) {
        let mut options = self.options(words);
        if self.goal == Goal::One {
            options = trim(&self.whole, self.invariant.as_deref(), &options).into();
        }
        let mut size = 1;
        if let Some(classes) =
            self.classes.as_ref().filter(|_| class_size.is_some() || self.goal == Goal::One)
        {
            let least = classes.least(&options);
            (options, size) = (least.0.into(), least.1);
        }
        class_size.into_iter().for_each(|class_size| *class_size = size);
        cover.fill(self.required(), &options);
    }
}

impl Forest for Selection {
    fn identity(&self) -> Identity {
        let Identity { mut split, mut problem } = self.whole.identity();
        if let Some(invariant) = &self.invariant {
            (split, problem) = (
                format!("orbits/1 {split}"),
                format!("{problem} orbits={:032x}", invariant.fingerprint()),
            );
        }
        if let Some(classes) = &self.classes {
            (split, problem) = (
                format!("classes/1 {split}"),
                format!("{problem} group={:032x}", classes.group().fingerprint()),
            );
            problem.extend(classes.partial.as_ref().map(|_| " and a partial symmetry"));
        }
        if self.max_cost.is_some() || matches!(self.goal, Goal::Cheapest(_)) {
            let costs = xxh3_64(
                &borsh::to_vec(&(&self.whole.matrix.costs.units, self.whole.matrix.costs.decimals))
                    .unwrap_or_default(),
            );
            let most = self.max_cost.map_or("any".to_owned(), |cost| cost.to_string());
            problem += &format!(
                " costs={costs:016x} max={most} tree={:032x}",
                self.searched.matrix.fingerprint()
            );
            split = format!("costs/1 {split}");
        }
        Identity { split, problem }
    }

    fn marginals(&self, of_words: Vec<Count>, total: &Count) -> Vec<Count> {
        let mut of_options = vec![Count::default(); self.whole.matrix.option_count()];
        for (word, solutions) in (0..).zip(of_words).filter(|(_, solutions)| *solutions != 0) {
            self.options(&[word])
                .iter()
                .for_each(|&it| of_options[it as usize].clone_from(&solutions));
        }
        let in_all = self.options(&[]).into_owned().into_iter().map(|option| option as usize);
        in_all
            .chain(self.required().iter().copied())
            .for_each(|it| of_options[it].clone_from(total));
        of_options
    }

    fn recipe(&self) -> String {
        self.pricing.as_ref().map(|pricing| pricing.recipe.clone()).unwrap_or_default()
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.searched.cursor()
    }

    fn method(&self) -> &str {
        self.searched.method()
    }

    fn is_repeatable(&self) -> bool {
        self.searched.is_repeatable()
    }

    fn tools(&self) -> Tools<'_> {
        Tools(Some(self))
    }

    fn factors(&self) -> Vec<Factor> {
        if self.is_selective() { Vec::new() } else { self.searched.factors() }
    }

    fn is_selective(&self) -> bool {
        self.pricing.is_some() || self.classes.is_some() && self.goal != Goal::One
    }

    fn keeps(&self, solution: &[u32]) -> bool {
        let is_least = |classes: &Arc<Classes>| {
            self.goal == Goal::One || classes.is_least(&self.options(solution))
        };
        self.pricing.as_ref().is_none_or(|pricing| pricing.keeps(solution))
            && self.classes.as_ref().is_none_or(is_least)
    }
}

impl Toolkit for Selection {
    fn is_automatic(&self) -> bool {
        self.whole.is_automatic()
    }

    fn methods(&self, task: &Task) -> Vec<Listed<'static>> {
        let bounder = self.bounder();
        methods(&Subject {
            searched: Some(&self.searched),
            bounder,
            ..Subject::new(task, &self.refutable)
        })
    }

    fn findings(&self, is_complete: bool) -> Findings {
        let bounder = self.bounder();
        let standing = || bounder.map(|bounder| bounder.standing(is_complete)).unwrap_or_default();
        let (held, costs) = matches!(self.goal, Goal::Cheapest(_)).then(standing).unzip();
        let group_order = self.classes.as_ref().map(|classes| Count::from(classes.order as u64));
        Findings { held, costs, group_order, ..self.whole.findings(is_complete) }
    }

    fn save(&self, is_remembered: bool) -> Option<Vec<u8>> {
        let (lessons, held) = (
            self.searched.save(is_remembered),
            self.bounder().map(|bounder| bounder.shortlist().save()),
        );
        (lessons.is_some() || held.is_some())
            .then(|| borsh::to_vec(&(lessons, held.unwrap_or_default())).ok())?
    }

    fn restore(&self, saved: &[u8], budget: &Budget<'_>) -> Option<()> {
        let (lessons, held) = borsh::from_slice::<(Option<Vec<u8>>, Vec<Vec<u32>>)>(saved).ok()?;
        for solution in held {
            self.bounder()?.shortlist().offer(solution.into_iter());
        }
        self.searched.restore(&lessons?, budget)
    }

    fn longest_solution(&self) -> usize {
        self.searched.longest_solution()
    }

    fn take_held(&self) -> Vec<Vec<u32>> {
        self.bounder().map(|bounder| bounder.shortlist().take()).unwrap_or_default()
    }

    fn probing_cursor(&self) -> Option<Box<dyn Cursor>> {
        self.searched.probing_cursor()
    }

    fn orbits(&self, path: &Piece, budget: &Budget<'_>) -> Option<Vec<Orbit>> {
        (!self.is_selective()).then(|| self.searched.orbits(path, budget))?
    }
}
