//! The search tree of a queens problem: an encoding or a dedicated search, and its decoding.

use dlx_core::driver::{Cursor, Factor, Forest, Identity, Listing, Tools};
use dlx_core::{Branching, Count, Goal, OwnedSearch, Problem, Search, SearchError, Term};
use xxhash_rust::xxh3::Xxh3;

use crate::board::{Board, Square, Symmetry};
use crate::classes::{Classes, Equivalence};
use crate::counters::Counters;
use crate::encoding::{Encoding, Order};
use crate::error::{MAX_ENCODED, QueensError};
use crate::obstacle::Obstacle;
use crate::queens::Queens;
use crate::torus::Multipliers;
use crate::{Piece, one, torus};

impl Queens {
    /// A search for the solutions, to be set up further and run. Its [marginals](Search::marginals) are those of the
    /// squares, row by row.
    pub fn search<'a>(&self) -> Result<Search<'a, BoardTree>, QueensError> {
        self.validate()?;
        let search = Search::new(BoardTree::new(self, Purpose::Any)?);
        let search = self.threads.into_iter().fold(search, Search::threads);
        Ok(self.memory.into_iter().fold(search, Search::memory))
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
    barred_turn: Option<Symmetry>,
    queens: Queens,
    /// Whether its search follows a guide, and so is not the tree that shards are cut from.
    is_guided: bool,
    description: String,
    source: Source,
    counter: Option<Box<dyn Forest>>,
    /// The counter without the parity split, for the checkpoints that name it.
    unsplit_counter: Option<Box<dyn Forest>>,
    /// What takes the place of the source if only some solutions are wanted.
    multipliers: Option<Multipliers>,
    classes: Option<Classes>,
    obstacle: Option<Obstacle>,
}

/// What a tree is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Any,
    Shards,
    Marginals,
}

/// What lists the solutions.
struct Source {
    forest: Box<dyn Forest>,
    /// The first square of each option's orbit. `None` if the forest reports the columns of least
    /// members itself.
    squares: Option<Vec<Square>>,
    /// The queens that it never reports, since every solution has them.
    fixed: Vec<Square>,
}

impl BoardTree {
    /// `queens` must be valid.
    fn new(queens: &Queens, purpose: Purpose) -> Result<Self, QueensError> {
        let rules = &queens.rules;
        let mut obstacle = queens.obstacle()?;
        let may_be_dedicated = queens.leaves_the_method_open()
            && obstacle.is_none()
            && !rules.has_givens()
            && rules.n > 0;
        let follows_fewest = queens.branching == Branching::Fewest && !queens.is_sorted;
        let guide = if purpose == Purpose::Any && follows_fewest && obstacle.is_none() {
            one::guide(rules, queens.unique.is_some())
        } else {
            None
        };
        let source = if obstacle.is_some() {
            let impossible = Problem::builder().primary([()]).build()?;
            Source {
                forest: Box::new(impossible.search().into_forest()),
                squares: Some(Vec::new()),
                fixed: Vec::new(),
            }
        } else if let Some(forest) = may_be_dedicated.then(|| dedicated_listing(queens)).flatten() {
            Source { forest, squares: None, fixed: Vec::new() }
        } else {
            let (source, no_square) = exact_cover(queens, guide.as_ref(), purpose)?;
            obstacle = no_square.filter(|_| rules.has_givens());
            source
        };
        let counter = |splits_by_parity| {
            may_be_dedicated.then(|| dedicated_counter(queens, splits_by_parity))?
        };
        Ok(Self {
            n: rules.n,
            symmetry: rules.symmetry,
            barred_turn: rules.barred_turn(),
            queens: queens.clone(),
            is_guided: guide.is_some(),
            description: describe(queens),
            source,
            counter: counter(true),
            unsplit_counter: counter(false),
            multipliers: Multipliers::new(rules)
                .filter(|_| may_be_dedicated && queens.unique.is_none()),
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
        self.source.fixed.iter().copied().for_each(&mut place);
        let firsts = words.iter().map(|&option| squares[option as usize]);
        match self.symmetry {
            Symmetry::Any => firsts.for_each(place),
            turn => firsts.flat_map(|first| turn.orbit(self.n, first)).for_each(place),
        }
    }
}

fn exact_cover(
    queens: &Queens,
    guide: Option<&Board>,
    purpose: Purpose,
) -> Result<(Source, Option<Obstacle>), QueensError> {
    let (order, branching) = match guide {
        _ if queens.is_sorted => (Order::ByRows, Branching::InOrder),
        Some(guide) => (Order::Guided(guide), Branching::Fewest),
        None => (Order::CentreFirst, queens.branching.clone()),
    };
    let Encoding { problem, squares, fixed } = Encoding::reduced(&queens.rules, order)?;
    let mut search = problem.search().backend(queens.backend).memo(queens.memo);
    // On an empty flat board nothing lists faster than the plain search, so no time is spent on other methods there.
    let has_rivals = purpose == Purpose::Marginals
        || queens.rules.has_givens()
        || queens.rules.torus
        || queens.rules.piece != Piece::QUEEN;
    if !has_rivals || queens.is_sorted || !queens.leaves_the_method_open() {
        search = search.engine(queens.engine.unwrap_or_default()).branching(branching);
    }
    let obstacle = match search.obstacle()? {
        Some(dlx_core::Obstacle::TooFewOptions { item, .. }) => problem.primary_items().get(item),
        _ => None,
    };
    let source = Source { forest: Box::new(search.into_forest()), squares: Some(squares), fixed };
    Ok((source, obstacle.copied().map(Obstacle::NoSquare)))
}

/// A search that meets each class once, where the exact cover would meet every member.
fn dedicated_listing(
    &Queens { ref rules, unique, backend, is_sorted, .. }: &Queens,
) -> Option<Box<dyn Forest>> {
    match (rules.torus, rules.symmetry, unique) {
        _ if is_sorted || rules.is_exact => None,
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
    splits_by_parity: bool,
) -> Option<Box<dyn Forest>> {
    let counters = Counters { n: rules.n, piece: rules.piece, backend, splits_by_parity };
    match (rules.torus, rules.symmetry, unique) {
        (false, turn, None | Some(Equivalence::Dihedral))
            if let Some(barred) = rules.barred_turn() =>
        {
            counters.without(turn, barred, unique.is_some())
        }
        _ if rules.barred_turn().is_some() => None,
        (false, turn, None) => counters.solutions(turn),
        (false, turn, Some(Equivalence::Dihedral)) => counters.classes(turn),
        (true, Symmetry::Any, None) => torus::solutions(rules.n, backend),
        _ => None,
    }
}

/// Checkpoints store this, so it must never change.
fn describe(queens: &Queens) -> String {
    let turn = match queens.rules.symmetry {
        Symmetry::Any if queens.rules.is_exact => " symmetry=none",
        Symmetry::Half if queens.rules.is_exact => " symmetry=180-only",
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
    let piece = Some(queens.rules.piece)
        .filter(|&piece| piece != Piece::QUEEN)
        .map_or(String::new(), |piece| format!(" piece={piece}"));
    format!(
        "queens n={}{piece}{turn}{}{unique}",
        queens.rules.n,
        if queens.rules.torus { " torus" } else { "" }
    )
}

impl Forest for BoardTree {
    fn identity(&self) -> Identity {
        let inner = self.source.forest.identity();
        let guided = if self.is_guided { "guided/1 " } else { "" };
        let mut problem = format!("{} {}", self.description, inner.problem);
        // The matrix of a board that is cut down does not say where it lies.
        if !self.source.fixed.is_empty()
            && let Some(squares) = &self.source.squares
        {
            let mut fixed = self.source.fixed.clone();
            fixed.sort_unstable();
            fixed.dedup();
            let mut hasher = Xxh3::new();
            for square in fixed.iter().chain(squares) {
                hasher.update(&((square.row as u64) << 32 | square.column as u64).to_le_bytes());
            }
            problem += &format!(" squares={:016x}", hasher.digest());
        }
        Identity::new(format!("{guided}{}", inner.split), problem)
    }

    fn fit_goal(&mut self, goal: Goal) -> Result<(), SearchError> {
        if goal == Goal::Marginals {
            let unique = self.queens.unique.map(|_| Term::Unique);
            Term::check(&Vec::from_iter([Term::Marginals].into_iter().chain(unique)))?;
            let tree = (self.n <= MAX_ENCODED).then(|| Self::new(&self.queens, Purpose::Marginals));
            let refusal = SearchError::Settings("marginals are for boards of up to 1000 rows");
            *self = tree.and_then(Result::ok).ok_or(refusal)?;
        }
        if let Some(forest) =
            self.multipliers.take_if(|_| matches!(goal, Goal::One | Goal::Random(_)))
        {
            self.source = Source { forest: Box::new(forest), squares: None, fixed: Vec::new() };
        }
        Ok(())
    }

    fn marginals(&self, of_words: Vec<Count>, _: &Count) -> Vec<Count> {
        let mut squares = vec![Count::default(); self.n * self.n];
        for (word, count) in (0..).zip(&of_words) {
            self.for_each_queen(&[word], |queen| {
                squares[queen.row * self.n + queen.column].clone_from(count);
            });
        }
        squares
    }

    fn fit_stored_work(&mut self, saved_split: Option<&str>) {
        let is_saved = |forest: &dyn Forest| saved_split == Some(&forest.identity().split);
        if let Some(counter) = self.unsplit_counter.take_if(|counter| is_saved(counter)) {
            self.counter = Some(counter);
        }
        if is_saved(self) {
            return;
        }
        // It is as large as the guided one, which could be built.
        if let Some(Ok(tree)) = self.is_guided.then(|| Self::new(&self.queens, Purpose::Shards)) {
            *self = tree;
        }
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.source.forest.cursor()
    }

    fn validate(&self) -> Result<(), SearchError> {
        self.source.forest.validate()
    }

    fn method(&self) -> &str {
        self.source.forest.method()
    }

    fn is_repeatable(&self) -> bool {
        self.source.forest.is_repeatable()
    }

    fn tools(&self) -> Tools<'_> {
        self.source.forest.tools()
    }

    fn factors(&self) -> Vec<Factor> {
        if self.is_selective() { Vec::new() } else { self.source.forest.factors() }
    }

    fn counter(&self) -> Option<&dyn Forest> {
        self.counter.as_deref()
    }

    fn is_selective(&self) -> bool {
        (self.classes.is_some() || self.barred_turn.is_some()) && self.source.squares.is_some()
    }

    fn keeps(&self, words: &[u32]) -> bool {
        if !self.is_selective() {
            return true;
        }
        // This sees every solution, so the boards that can be searched in full take no allocation.
        let (mut narrow, mut wide) = ([0; 64], Vec::new());
        let columns = narrow.get_mut(..self.n).unwrap_or_else(|| {
            wide.resize(self.n, 0);
            &mut wide
        });
        self.for_each_queen(words, |queen| columns[queen.row] = queen.column as u32);
        let is_unchanged_by = |turn: Symmetry| {
            let turned = |(row, &column): (usize, &u32)| {
                turn.turn(self.n, Square::new(row, column as usize))
            };
            columns
                .iter()
                .enumerate()
                .map(turned)
                .all(|square| columns[square.row] as usize == square.column)
        };
        !self.barred_turn.is_some_and(is_unchanged_by)
            && self.classes.as_ref().is_none_or(|classes| classes.is_least(columns))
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
