//! Shares the time of a count between the search and a [`Census`] of the same pieces.
//!
//! Whichever ends first has the answer. The census gets a small share of what the search is going to
//! take, so that little is lost where it fails and it is not kept waiting where the search is hopeless.
//! It gets more while it promises to be far quicker, and nearly all once that promise has held for a while.
//! The [`Refolder`] has its turns here too.

use std::sync::Mutex;
use std::time::Duration;

use super::refold::{Fold, Refolder, Rival};
use super::survey::survey;
use crate::count::Count;
use crate::driver::tree::census::{Census, Turn, lock};
use crate::driver::tree::dice::Dice;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::{Signals, Work};
use crate::driver::tree::piece::Piece;
use crate::driver::tree::walker::Walker;

// All times here are in seconds of one thread.

/// The share of the search's whole time that may be lost on the census.
const STAKE: f64 = 0.005;
/// Its first turn may take more, since nothing is known of it before that.
const FIRST_STAKE: f64 = 0.015;
/// The census is promising if it expects to be this many times as quick as the search, and gets as much
/// time as the search at the second figure.
const PROMISING: f64 = 16.0;
const EVEN_ODDS: f64 = 64.0;
/// So long a favourite leads without having to show anything.
const HEAD_START: f64 = 1.0;
/// The census has this many times as long as the search: when it is going to win, when it may, and
/// when only a count of 0 is of any use.
const ODDS_IN_THE_LEAD: f64 = 32.0;
const ODDS_IN_DOUBT: f64 = 1.0;
const ODDS_FOR_NONE: f64 = 0.125;
/// A guess has settled if it has stayed within this factor while the time spent grew by the other.
const SETTLED_WITHIN: f64 = 2.0;
const SETTLED_AFTER: f64 = 2.5;
/// The first survey of the search comes after this long, and the later ones take at most this share of it.
const FIRST_SURVEY: f64 = 0.004;
const SURVEY_SHARE: f64 = 0.03;
const SURVEY_WIDTH: usize = 16;
const SHORTEST_TURN: f64 = 0.0002;

/// What is known of the census's end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Prospect {
    /// It is not likely to end first.
    #[default]
    Behind,
    /// It may end at any time.
    InDoubt,
    InTheLead {
        seconds_left: f64,
    },
}

impl Prospect {
    pub fn on_threads(mut self, threads: usize) -> Self {
        if let Self::InTheLead { seconds_left } = &mut self {
            *seconds_left /= threads as f64;
        }
        self
    }
}

/// What takes the place of all that a run has found and has left.
pub(crate) enum Upset {
    /// The census has ended.
    Counted(Count),
    /// The run is to begin again, with these pieces.
    Folded(Fold),
}

pub(crate) struct Contest {
    census: Box<dyn Census>,
    refolder: Option<Mutex<Refolder>>,
    books: Mutex<Books>,
    /// Whether the run wants the solutions themselves.
    only_none_helps: bool,
    /// For tests: the census has a turn after each job.
    is_eager: bool,
}

#[derive(Default)]
struct Books {
    searched: f64,
    spent: f64,
    search: SearchSize,
    /// The time spent when the census first guessed about as it does now, and that guess at its whole time.
    guess: (f64, f64),
    seconds_left: f64,
    most_left: Option<f64>,
    is_over: bool,
}

/// What is known of the search under its present method.
#[derive(Default)]
struct SearchSize {
    method: String,
    done: Work,
    /// The sum of the surveys' totals, and their number.
    totals: f64,
    surveys: f64,
    /// When the next is due, in the time of `done`.
    due: f64,
}

impl SearchSize {
    /// The time left, if each node of the tree takes as long as each of `nodes` has.
    fn seconds_left(&self, nodes: f64) -> f64 {
        let left = self.totals / self.surveys.max(1.0) - self.done.tree_size();
        self.done.seconds * (left.max(0.0) / nodes.max(1.0))
    }
}

impl Contest {
    /// The search has `pending` to do. The census counts `whole`, which may have more.
    pub fn new(
        forest: &dyn Forest,
        whole: Vec<Piece>,
        pending: &[Piece],
        only_none_helps: bool,
        is_eager: bool,
    ) -> Option<Self> {
        let census = forest.shortcuts().counting?.census(whole);
        let refolder = (!only_none_helps).then(|| Refolder::new(pending.to_vec(), is_eager).into());
        Some(Self { census, refolder, books: Mutex::default(), only_none_helps, is_eager })
    }

    /// That of the census.
    pub fn method(&self) -> &'static str {
        self.census.method()
    }

    pub fn prospect(&self) -> Prospect {
        self.prospect_of(&lock(&self.books))
    }

    /// The time until one of the two ends. 0 if that is not known.
    pub fn seconds_left(&self) -> f64 {
        let books = lock(&self.books);
        match self.prospect_of(&books) {
            Prospect::InTheLead { seconds_left } => seconds_left,
            Prospect::InDoubt => 0.0,
            Prospect::Behind => books.search.seconds_left(books.search.done.tree_size()),
        }
    }

    fn prospect_of(&self, books: &Books) -> Prospect {
        let Books { spent, seconds_left, ref search, .. } = *books;
        let has_settled = spent > SETTLED_AFTER * books.guess.0;
        let beats_search = |seconds| 2.0 * seconds < search.seconds_left(search.done.tree_size());
        let is_sooner = beats_search(seconds_left);
        if books.is_over || self.only_none_helps || spent == 0.0 {
            Prospect::Behind
        } else if has_settled && is_sooner {
            Prospect::InTheLead { seconds_left }
        } else if let Some(seconds_left) = books.most_left.filter(|&most| beats_search(most)) {
            Prospect::InTheLead { seconds_left }
        } else if books.is_promising() || (is_sooner && spent < 0.9 * books.stake()) {
            Prospect::InDoubt
        } else {
            Prospect::Behind
        }
    }

    /// The longest that the search's next job should take, so that the census is not kept waiting.
    pub fn longest_job(&self) -> Duration {
        let books = lock(&self.books);
        let is_behind = books.spent > 0.0 && self.prospect_of(&books) == Prospect::Behind;
        if books.is_over || is_behind {
            Duration::MAX
        } else {
            Duration::from_secs_f64(books.searched / 8.0)
        }
    }

    /// Notes a job of the search, and gives the census the time that it is due. `pending` is all that the
    /// search has left.
    pub fn follow_job(
        &self,
        job: &Work,
        forest: &dyn Forest,
        walker: &mut Walker<'_>,
        pending: impl Fn() -> Vec<Piece>,
        signals: &Signals<'_>,
    ) -> Option<Upset> {
        let is_survey_due = self.note(job, forest.method());
        if let Some(folded) = self.refold(forest, walker, &pending, signals) {
            return Some(folded);
        }
        if is_survey_due {
            self.survey(forest, walker, &pending(), signals);
        }
        while let Some(time) = self.time_due().filter(|_| !signals.should_stop()) {
            let began = signals.clock.now();
            let turn = self.census.work(time, signals);
            let (most_left, mut books) = (self.census.most_seconds_left(), lock(&self.books));
            books.most_left = most_left;
            books.is_over |= matches!(turn, Turn::Counted(_) | Turn::GaveUp);
            match turn {
                Turn::Counted(count) => {
                    return (!self.only_none_helps || count == 0).then_some(Upset::Counted(count));
                }
                Turn::GaveUp | Turn::Idle => break,
                Turn::Going { seconds_left } => {
                    books.note_turn(signals.clock.since(began), seconds_left)
                }
            }
            if self.is_eager {
                break;
            }
        }
        None
    }

    fn refold(
        &self,
        forest: &dyn Forest,
        walker: &mut Walker<'_>,
        pending: &dyn Fn() -> Vec<Piece>,
        signals: &Signals<'_>,
    ) -> Option<Upset> {
        let mut refolder = self.refolder.as_ref()?.try_lock().ok()?;
        let books = Some(lock(&self.books)).filter(|books| refolder.is_due(books.searched))?;
        let rival = Rival { age: books.searched, done: books.search.done.clone(), pending };
        drop(books);
        let fold = refolder.attempt(&rival, forest, walker, signals)?;
        // The census must now beat another tree.
        lock(&self.books).search = SearchSize::default();
        Some(Upset::Folded(fold))
    }

    /// Returns whether a survey is due.
    fn note(&self, job: &Work, method: &str) -> bool {
        let mut books = lock(&self.books);
        books.searched += job.seconds;
        if books.search.method != method {
            books.search = SearchSize {
                method: method.to_owned(),
                due: FIRST_SURVEY,
                ..SearchSize::default()
            };
        }
        let Books { search, is_over, .. } = &mut *books;
        *is_over |= self.only_none_helps && job.tally.get(0) != 0;
        search.done.merge(job);
        let is_due = search.done.seconds >= search.due && !*is_over;
        if is_due {
            search.due = 2.0 * search.done.seconds;
        }
        is_due
    }

    fn survey(
        &self,
        forest: &dyn Forest,
        walker: &mut Walker<'_>,
        pending: &[Piece],
        signals: &Signals<'_>,
    ) {
        let (began, done) = (signals.clock.now(), lock(&self.books).search.done.clone());
        let briefly = signals.for_at_most(Duration::from_secs_f64(done.seconds / 2.0));
        let left =
            survey(forest, walker, pending, SURVEY_WIDTH, &mut Dice::new(done.nodes), &briefly);
        let search = &mut lock(&self.books).search;
        search.totals += left.nodes + done.tree_size();
        search.surveys += 1.0;
        // One that is cut short has seen the top of a large tree, and is worth another soon.
        if left.is_finished {
            search.due = search.due.max(signals.clock.since(began).as_secs_f64() / SURVEY_SHARE);
        }
    }

    fn time_due(&self) -> Option<Duration> {
        let books = lock(&self.books);
        let [least_odds, most_odds] = self.census.odds();
        let allowed = match self.prospect_of(&books) {
            _ if books.is_over => return None,
            _ if self.is_eager => return Some(Duration::MAX),
            _ if self.only_none_helps => books.stake().min(ODDS_FOR_NONE * books.searched),
            _ if books.spent < HEAD_START && self.census.is_favourite() => HEAD_START,
            Prospect::InTheLead { .. } => ODDS_IN_THE_LEAD * books.searched,
            _ if books.is_promising() => {
                (books.promise() / EVEN_ODDS).min(most_odds) * books.searched
            }
            _ => books.stake().min(ODDS_IN_DOUBT * books.searched),
        };
        let due = allowed.max(least_odds * books.searched) - books.spent;
        Some(due).filter(|&due| due >= SHORTEST_TURN).map(Duration::from_secs_f64)
    }
}

impl Books {
    /// A memo that saves work is a sign of structure, so its savings are left out here.
    fn whole_search(&self) -> f64 {
        self.searched + self.search.seconds_left(self.search.done.nodes as f64)
    }

    fn stake(&self) -> f64 {
        self.whole_search() * if self.spent == 0.0 { FIRST_STAKE } else { STAKE }
    }

    /// How many times as quick as the search the census expects to be.
    fn promise(&self) -> f64 {
        self.whole_search() / (self.spent + self.seconds_left)
    }

    fn is_promising(&self) -> bool {
        self.spent > 0.0 && self.promise() > PROMISING
    }

    fn note_turn(&mut self, time: Duration, seconds_left: f64) {
        // A coarse clock must not make turns free.
        self.spent += time.as_secs_f64().max(1e-6);
        self.seconds_left = seconds_left;
        let (whole, guessed) = (self.spent + seconds_left, self.guess.1);
        if seconds_left == 0.0 || whole > SETTLED_WITHIN * guessed {
            self.guess = (self.spent, whole);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Absent;

    impl Census for Absent {
        fn work(&self, _: Duration, _: &Signals<'_>) -> Turn {
            Turn::Idle
        }

        fn method(&self) -> &'static str {
            "absent"
        }
    }

    /// Plays a search of 100 s against a census that makes a guess after each time that it has spent.
    /// Returns when one of them ends, and the prospect just before.
    fn play(seconds_left: impl Fn(f64) -> f64) -> (f64, Prospect) {
        let (census, books) = (Box::new(Absent), Mutex::default());
        let contest =
            Contest { census, refolder: None, books, only_none_helps: false, is_eager: false };
        let job = Work { nodes: 1000, seconds: 0.001, ..Work::default() };
        for _ in 0..100_000 {
            contest.note(&job, "search");
            lock(&contest.books).search.surveys = 1.0;
            lock(&contest.books).search.totals = 1e8;
            while let Some(due) = contest.time_due() {
                let (turn, prospect) = (due.min(Turn::LONGEST), contest.prospect());
                let mut books = lock(&contest.books);
                let left = seconds_left(books.spent + turn.as_secs_f64());
                if left <= 0.0 {
                    return (books.searched + books.spent, prospect);
                }
                books.note_turn(turn, left);
            }
        }
        let spent = lock(&contest.books).spent;
        (100.0 + spent, contest.prospect())
    }

    #[test]
    fn a_quick_census_takes_the_lead_and_is_hardly_kept_waiting() {
        for whole in [0.5, 20.0] {
            let (seconds, prospect) = play(|spent| whole - spent);
            assert!(seconds < 1.1 * whole, "{seconds} for {whole}");
            assert!(matches!(prospect, Prospect::InTheLead { .. }));
        }
    }

    #[test]
    fn little_is_lost_on_a_slow_census_or_on_one_that_is_always_about_to_end() {
        assert!(play(|_| 1e4).0 < 101.0);
        assert!(play(|spent| 0.01 + spent).0 < 105.0);
    }
}
