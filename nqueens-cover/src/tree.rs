//! The search tree of a queens problem: an encoding or a dedicated search, and its decoding.

use dlx_core::driver::{Cursor, Forest, Identity, Listing};
use dlx_core::{Branching, Memo, OwnedSearch, Problem, Search, SearchError};

use crate::board::{Board, Square, Symmetry};
use crate::classes::{Classes, Equivalence};
use crate::encoding::Encoding;
use crate::error::QueensError;
use crate::obstacle::Obstacle;
use crate::queens::Queens;
use crate::{counters, torus};

impl Queens {
    /// A search for the solutions, to be set up further and run.
    pub fn search<'a>(&self) -> Result<Search<'a, BoardTree>, QueensError> {
        self.validate()?;
        BoardTree::new(self).map(Search::new)
    }

    /// The same, as a search that can be sent to another thread.
    pub fn owned_search(&self) -> Result<OwnedSearch<BoardTree>, QueensError> {
        Ok(self.search()?.watched_by(()))
    }
}

/// The forest behind [`Queens::search`]. Its solutions are [`Board`]s.
pub struct BoardTree {
    n: usize,
    symmetry: Symmetry,
    description: String,
    source: Source,
    counter: Option<Box<dyn Forest>>,
    classes: Option<Classes>,
    obstacle: Option<Obstacle>,
}

/// What lists the solutions.
struct Source {
    forest: Box<dyn Forest>,
    /// The first square of each option's orbit. `None` if the forest reports the columns of least
    /// members itself.
    squares: Option<Vec<Square>>,
}

impl BoardTree {
    /// `queens` must be valid.
    fn new(queens: &Queens) -> Result<Self, QueensError> {
        let rules = &queens.rules;
        let mut obstacle = queens.obstacle()?;
        let is_free = queens.engine.is_none()
            && queens.branching == Branching::Fewest
            && queens.memo != Memo::On;
        let may_be_dedicated = is_free && obstacle.is_none() && !rules.has_givens();
        let source = if obstacle.is_some() {
            let impossible = Problem::builder().primary([()]).build()?;
            Source {
                forest: Box::new(impossible.search().into_forest()),
                squares: Some(Vec::new()),
            }
        } else if let Some(forest) = may_be_dedicated.then(|| dedicated_listing(queens)).flatten() {
            Source { forest, squares: None }
        } else {
            let (source, no_square) = exact_cover(queens)?;
            obstacle = no_square.filter(|_| rules.has_givens());
            source
        };
        Ok(Self {
            n: rules.n,
            symmetry: rules.symmetry,
            description: describe(queens),
            source,
            counter: may_be_dedicated.then(|| dedicated_counter(queens)).flatten(),
            classes: queens
                .unique
                .filter(|_| obstacle.is_none())
                .map(|unique| Classes::new(rules, unique)),
            obstacle,
        })
    }

    /// A plain reason why there is no solution, if there is one. `None` promises nothing.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle
    }

    #[inline]
    fn for_each_queen(&self, words: &[u32], mut place: impl FnMut(Square)) {
        let Some(squares) = &self.source.squares else {
            return (0..)
                .zip(words)
                .for_each(|(row, &column)| place(Square::new(row, column as usize)));
        };
        let firsts = words.iter().map(|&option| squares[option as usize]);
        match self.symmetry {
            Symmetry::Any => firsts.for_each(place),
            turn => firsts.flat_map(|first| turn.orbit(self.n, first)).for_each(place),
        }
    }
}

fn exact_cover(queens: &Queens) -> Result<(Source, Option<Obstacle>), QueensError> {
    let Encoding { problem, squares } = Encoding::reduced(&queens.rules)?;
    let search = problem.search().engine(queens.engine.unwrap_or_default()).backend(queens.backend);
    let mut search = search.branching(queens.branching.clone()).memo(queens.memo);
    if let Some(bytes) = queens.memory {
        search = search.memory(bytes);
    }
    let obstacle = match search.obstacle()? {
        Some(dlx_core::Obstacle::TooFewOptions { item, .. }) => problem.primary_items().get(item),
        _ => None,
    };
    let source = Source { forest: Box::new(search.into_forest()), squares: Some(squares) };
    Ok((source, obstacle.copied().map(Obstacle::NoSquare)))
}

/// A search that meets each class once, where the exact cover would meet every member.
fn dedicated_listing(
    &Queens { ref rules, unique, backend, .. }: &Queens,
) -> Option<Box<dyn Forest>> {
    match (rules.torus, rules.symmetry, unique) {
        (true, Symmetry::Any, Some(Equivalence::Similarity)) => {
            torus::similarity_classes(rules.n, backend)
        }
        (true, Symmetry::Any, Some(Equivalence::Congruence)) => {
            torus::congruence_classes(rules.n, backend)
        }
        _ => None,
    }
}

fn dedicated_counter(
    &Queens { ref rules, unique, backend, .. }: &Queens,
) -> Option<Box<dyn Forest>> {
    match (rules.torus, rules.symmetry, unique) {
        (false, turn, None) => counters::solutions(rules.n, turn, backend),
        (false, turn, Some(Equivalence::Dihedral)) => counters::classes(rules.n, turn, backend),
        (true, Symmetry::Any, None) => torus::solutions(rules.n, backend),
        _ => None,
    }
}

/// Checkpoints store this, so it must never change.
fn describe(queens: &Queens) -> String {
    let turn = match queens.rules.symmetry {
        Symmetry::Any => "",
        Symmetry::Half => " symmetry=180",
        Symmetry::Quarter => " symmetry=90",
    };
    let unique = match queens.unique {
        None => "",
        Some(Equivalence::Dihedral) => " unique=dihedral",
        Some(Equivalence::Congruence) => " unique=congruence",
        Some(Equivalence::Similarity) => " unique=similarity",
    };
    format!(
        "queens n={}{turn}{}{unique}",
        queens.rules.n,
        if queens.rules.torus { " torus" } else { "" }
    )
}

impl Forest for BoardTree {
    fn identity(&self) -> Identity {
        let inner = self.source.forest.identity();
        Identity::new(inner.split, format!("{} {}", self.description, inner.problem))
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.source.forest.cursor()
    }

    fn validate(&self) -> Result<(), SearchError> {
        self.source.forest.validate()
    }

    fn counter(&self) -> Option<&dyn Forest> {
        self.counter.as_deref()
    }

    fn is_selective(&self) -> bool {
        self.classes.is_some() && self.source.squares.is_some()
    }

    fn keeps(&self, words: &[u32]) -> bool {
        let Some(classes) = self.classes.as_ref().filter(|_| self.is_selective()) else {
            return true;
        };
        // This sees every solution, so the boards that can be searched in full take no allocation.
        let (mut narrow, mut wide) = ([0; 64], Vec::new());
        let columns = narrow.get_mut(..self.n).unwrap_or_else(|| {
            wide.resize(self.n, 0);
            &mut wide
        });
        self.for_each_queen(words, |queen| columns[queen.row] = queen.column as u32);
        classes.is_least(columns)
    }
}

impl Listing for BoardTree {
    type Solution = Board;

    #[inline]
    fn decode(&self, words: &[u32], board: &mut Board) {
        board.columns.resize(self.n, 0);
        let columns = &mut board.columns[..];
        self.for_each_queen(words, |queen| columns[queen.row] = queen.column);
    }
}
