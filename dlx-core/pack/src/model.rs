//! A puzzle that is ready to be searched.

use dlx_core::{
    Class, ExactCover, Explanation, Goal, Problem, Proof, Question, Renaming, Search, SearchError,
    Summary, Watcher,
};

use crate::encoding::{Item, encode, items, option_images, renaming};
use crate::error::{Fault, PuzzleError};
use crate::heat_map::HeatMap;
use crate::kinds::{Kind, keep_to_pairs, kinds, twins};
use crate::packing::Packing;
use crate::placements::{Placement, placements};
use crate::puzzle::{Puzzle, Symmetry, Unique};
use crate::reason::{Reason, Reasoner};
use crate::symmetry::Action;

/// A puzzle as an exact-cover problem, with the symmetries that its question needs.
pub struct Model {
    puzzle: Puzzle,
    kinds: Vec<Kind>,
    placements: Vec<Placement>,
    items: Vec<Item>,
    problem: Problem,
    /// What makes the classes. A mirror that takes only some packings to packings stands apart, as a map of options.
    group: Vec<Renaming>,
    partial_mirror: Option<Vec<Option<u32>>>,
    invariant_under: Option<Renaming>,
    /// A piece whose mirror twin is missing, where the packings must be their own mirror images.
    unpaired: Option<String>,
}

impl Puzzle {
    /// Works out every placement of every piece.
    pub fn model(self) -> Result<Model, PuzzleError> {
        if !self.may_flip && !self.is_flat() {
            return Err(Fault::OnlyFlat("a rule against flips").into());
        }
        let mut kinds = kinds(&self);
        let in_pairs = self.symmetry == Some(Symmetry::Mirror);
        let unpaired = in_pairs.then(|| keep_to_pairs(&self, &mut kinds).err()).flatten();
        let twins = twins(&self, &kinds, self.grid().mirror());
        let placements = placements(&self, &kinds, |kind| twins[kind as usize] == Some(kind))?;
        let problem = encode(&self, &kinds, &placements)?;

        let mut actions = self.unique.map(|_| Action::turns(&self, &kinds)).unwrap_or_default();
        let mut mirror =
            (self.unique == Some(Unique::Mirrors)).then(|| Action::mirror(&self, &kinds)).flatten();
        actions.extend(mirror.take_if(|mirror| mirror.is_total(&kinds)));
        let named = self.symmetry.map(|symmetry| Action::named(&self, &kinds, symmetry));
        let named = named.transpose()?.filter(|_| unpaired.is_none());
        Ok(Model {
            group: actions
                .iter()
                .map(|action| renaming(&problem, action))
                .collect::<Result<_, _>>()?,
            partial_mirror: mirror
                .map(|mirror| option_images(&self, &problem, &placements, &mirror)),
            invariant_under: named.map(|action| renaming(&problem, &action)).transpose()?,
            unpaired,
            items: items(&problem).collect(),
            problem: problem.map_items(|item| item.name(&self, &kinds)),
            puzzle: self,
            kinds,
            placements,
        })
    }
}

impl Model {
    /// The search for the packings that the puzzle asks for. [`packing`](Self::packing) reads its solutions.
    pub fn search<'a>(&self) -> Result<Search<'a, ExactCover<Class>>, SearchError> {
        Ok(self.prepare(self.problem.search())?.ask(self.narrow(Question::default())).as_classes())
    }

    /// A solution of that search, as pieces on the board.
    pub fn packing(&self, class: &Class) -> Packing<'_> {
        self.packing_of(class.cover.options(), self.puzzle.unique.map(|_| class.size))
    }

    /// The same for any options of the [`problem`](Self::problem).
    pub fn packing_of(&self, options: &[usize], class_size: Option<u64>) -> Packing<'_> {
        let placements = options.iter().filter_map(|&option| self.placements.get(option));
        Packing::new(&self.puzzle, &self.kinds, placements, class_size)
    }

    /// The result of a search for [marginals](Search::marginals), by cells. `None` unless that was complete.
    pub fn heat_map(&self, summary: &Summary) -> Option<HeatMap<'_>> {
        HeatMap::new(&self.puzzle.board, &self.kinds, &self.placements, summary)
    }

    /// The puzzle that it is of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// An item for each cell, such as `2,3`, and one such as `#L` for each piece whose copies must be counted.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Gives a search of that problem the puzzle's symmetries, for a program that asks [questions](Self::narrow) of its own.
    pub fn prepare<'a, W: Watcher>(
        &self,
        search: Search<'a, ExactCover, W>,
    ) -> Result<Search<'a, ExactCover, W>, SearchError> {
        let mut search = search;
        if self.obstacle().is_some() {
            search = search.forbid(0..self.problem.option_count());
        }
        if self.puzzle.unique.is_some() {
            search = search.with_symmetries(&self.group)?;
        }
        let search = search.also_try_sharp(&self.problem, |name| name.starts_with('#'));
        Ok(self
            .partial_mirror
            .iter()
            .fold(search, |search, images| search.with_partial_symmetry(images)))
    }

    /// A question, about only those packings that the puzzle asks for.
    pub fn narrow(&self, mut question: Question) -> Question {
        question.unique = self.puzzle.unique.is_some();
        question.invariant_under = self.invariant_under.clone().map(|symmetry| vec![symmetry]);
        if self.puzzle.wants_most {
            question.goal = Goal::Cheapest(1);
        }
        question
    }

    /// Why there is no packing, if that is plain without a search. `None` promises nothing.
    pub fn obstacle(&self) -> Option<Reason<'_>> {
        let words = |name| format!("with no flips, `{name}` needs a mirror twin for each copy");
        let unpaired = self.unpaired.as_ref().map(|name| self.reasoner().plain(words(name)));
        unpaired.or_else(|| self.reasoner().obstacle(&self.placements))
    }

    /// The proof that has ended a search, in terms of pieces and cells.
    pub fn proof(&self, proof: &Proof) -> Reason<'_> {
        let reason = self.obstacle().or_else(|| self.reasoner().proof(proof));
        reason.unwrap_or_else(|| self.reasoner().plain(proof.explain(&self.problem)))
    }

    /// The same for a search's [explanation](Search::explanation), if that shows that there is no packing.
    pub fn reason(&self, explanation: &Explanation) -> Option<Reason<'_>> {
        match explanation {
            Explanation::Weights(weights) => Some(self.proof(&Proof::Weights(weights.clone()))),
            Explanation::Shortage(shortage) => Some(self.proof(&Proof::Shortage(shortage.clone()))),
            Explanation::Conflict { items, .. } => {
                self.obstacle().or_else(|| Some(self.reasoner().conflict(items)))
            }
            _ => self.obstacle(),
        }
    }

    fn reasoner(&self) -> Reasoner<'_> {
        Reasoner { board: &self.puzzle.board, kinds: &self.kinds, items: &self.items }
    }
}
