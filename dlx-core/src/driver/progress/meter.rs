//! The share of a search that is done: nodes visited, against probes of the pieces that are left.

use std::time::Duration;

use foldhash::HashMap;

use super::probe::{Prober, finite};
use crate::driver::tree::clock::Clock;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::Signals;
use crate::driver::tree::piece::Ticket;
use crate::driver::tree::walker::Walker;

/// Probes take this share of one thread's time.
const PROBING_SHARE: f64 = 0.015;
/// And this much more, so that the first reading has something to go by.
const FIRST_PROBING: Duration = Duration::from_millis(1);
/// With only this many probes, what is left is taken to be twice the guess.
const CAUTION: f64 = 3.0;
/// What the work done is worth, in probes, by the end.
const HISTORY: f64 = 25.0;
/// With this many probes, the work done may argue for twice their guess.
const DOUBT: f64 = 30.0;
/// What a presumed size is worth, in probes.
const UNPROBED: f64 = 0.25;
/// The longest that one reading may probe, so that output never waits long for it.
const LONGEST_READING: Duration = Duration::from_millis(10);
/// A probe is given up after this long, doubled each time, since reports and saves wait for it.
const FIRST_PATIENCE: Duration = Duration::from_millis(100);
/// Only a finished search shows 1.
const HIGHEST_UNFINISHED: f64 = 0.9999;

/// A guess at a number of nodes, and how many probes it is worth.
#[derive(Clone, Copy, Debug, Default)]
struct Guess {
    nodes: f64,
    probes: f64,
}

impl Guess {
    fn blend(self, other: Self) -> Self {
        let probes = self.probes + other.probes;
        let share = if probes > 0.0 { other.probes / probes } else { 0.0 };
        Self { nodes: self.nodes + (other.nodes - self.nodes) * share, probes }
    }
}

/// The probes of one piece.
#[derive(Clone, Copy, Debug, Default)]
struct Probes {
    /// Their mean, or a presumed size if there are none.
    guess: Guess,
    /// The square root of the sum of their squares.
    norm: f64,
    /// The piece's share of the tree if all moves were equally large. 0 until it has been probed.
    even_share: f64,
}

impl Probes {
    fn add(&mut self, nodes: f64) {
        self.guess = self.guess.blend(Guess { nodes, probes: 1.0 });
        self.norm = self.norm.hypot(nodes);
    }

    /// Kish's effective number: if one probe outweighs all others, they are worth just that one.
    fn worth(self) -> f64 {
        (self.guess.nodes * self.guess.probes / self.norm.max(1.0)).powi(2) + UNPROBED
    }
}

pub(crate) struct Meter<'f> {
    prober: Prober<'f>,
    clock: Clock,
    started: Duration,
    probing: Duration,
    patience: Duration,
    by_ticket: HashMap<u64, Probes>,
    left: Guess,
    done: f64,
    done_at_start: f64,
    is_whole_tree: bool,
    pub fraction: f64,
}

impl<'f> Meter<'f> {
    pub fn new(
        forest: &'f dyn Forest,
        clock: Clock,
        seed: u64,
        done: f64,
        fraction: f64,
        is_whole_tree: bool,
    ) -> Self {
        Self {
            prober: Prober::new(forest, seed),
            started: clock.now(),
            clock,
            probing: Duration::ZERO,
            patience: FIRST_PATIENCE,
            by_ticket: HashMap::default(),
            left: Guess::default(),
            done: finite(done),
            done_at_start: finite(done),
            is_whole_tree,
            fraction,
        }
    }

    /// Takes over a worker's walker, which for a large problem is slow to make.
    pub fn adopt(&mut self, walker: Option<Walker<'f>>) {
        self.prober.walker = self.prober.walker.take().or(walker);
    }

    /// Updates the fraction, given the nodes done and the pieces left.
    pub fn read(&mut self, done: f64, pending: &[Ticket], signals: &Signals<'_>) {
        let done = finite(done);
        // The last guess has the same error as before, which is now a larger share of what is left.
        let nodes = (self.left.nodes - (done - self.done)).max(0.0);
        let probes = self.left.probes * (nodes / self.left.nodes.max(1.0)).powi(2);
        let (fresh, new_share) = self.survey(pending, signals);
        // Probes that both guesses have used count once. The cap lets new evidence win in the end.
        let worth =
            (probes + fresh.probes * new_share).clamp(fresh.probes, 8.0 * fresh.probes + 16.0);
        self.left = Guess { probes: worth, ..Guess { nodes, probes }.blend(fresh) };
        self.done = done;
        if let Some(left) = self.nodes_left() {
            self.fraction =
                self.fraction.max((done / (done + left).max(1.0)).min(HIGHEST_UNFINISHED));
        }
    }

    fn nodes_left(&self) -> Option<f64> {
        let left = self.left.blend(self.extrapolate());
        // A few probes mostly guess too low, and the fraction can never take that back.
        (self.left.probes >= 1.0).then(|| left.nodes * (1.0 + (CAUTION / left.probes).powi(2)))
    }

    /// The work done is a sample too, though no random one: the moves left may be like those made.
    fn extrapolate(&self) -> Guess {
        let left: f64 = self.by_ticket.values().map(|probes| probes.even_share).sum();
        if !self.is_whole_tree || left == 0.0 || left > 0.99 {
            return Guess::default();
        }
        // In a lopsided tree this is wildly wrong, so it may stray only as far as the probes might,
        // and they seldom guess too high.
        let (probed, doubt) = (self.left.nodes, DOUBT / self.left.probes.max(1.0));
        let (least, most) = (0.7 * probed / (1.0 + doubt / 10.0), probed * (1.0 + doubt));
        let nodes = (self.done * left / (1.0 - left)).clamp(least, most);
        Guess { nodes, probes: HISTORY * (1.0 - left).sqrt() }
    }

    pub fn seconds_left(&self) -> Option<f64> {
        let done = Some(self.done - self.done_at_start).filter(|&done| done > 0.0)?;
        // Slow probes can grow stale before the next one, and the fraction is then all there is.
        let by_fraction =
            || (self.fraction > 0.0).then(|| self.done * (self.fraction.recip() - 1.0));
        let left = self.nodes_left().or_else(by_fraction)?;
        Some(finite(self.clock.since(self.started).as_secs_f64() * (left / done)))
    }

    /// Spends the time that probing has earned, on each piece in proportion to its size. Returns
    /// the guess for all pieces together, and how much of it is new.
    fn survey(&mut self, pending: &[Ticket], signals: &Signals<'_>) -> (Guess, f64) {
        let guess_of =
            |ticket: &Ticket| self.by_ticket.get(&ticket.id).copied().unwrap_or_default();
        let mut pieces: Vec<_> = pending.iter().map(|ticket| (ticket, guess_of(ticket))).collect();
        pieces.sort_by_key(|(ticket, _)| ticket.piece.steps.len());
        let count_probes = |pieces: &[(&Ticket, Probes)]| {
            pieces.iter().map(|piece| piece.1.guess.probes).sum::<f64>()
        };
        let (old_probes, began) = (count_probes(&pieces), self.clock.now());
        let earned = (FIRST_PROBING + self.clock.since(self.started).mul_f64(PROBING_SHARE))
            .saturating_sub(self.probing);
        // Deeper pieces are smaller, except in a shard, whose pieces were cut to one size.
        let shrinkage = if self.is_whole_tree { 8.0 } else { 1.0 };
        let (mut total, mut given_up) = (presume(&mut pieces, shrinkage), Duration::ZERO);
        while self.clock.since(began) < earned.min(LONGEST_READING) {
            // The floor gives a piece that looks small, rightly or not, its turn.
            let floor = total / (4 * pieces.len()) as f64;
            let need = |guess: &Guess| guess.nodes.max(floor).max(1.0) / (guess.probes + UNPROBED);
            let neediest = pieces
                .iter_mut()
                .rev()
                .max_by(|a, b| need(&a.1.guess).total_cmp(&need(&b.1.guess)));
            let Some((ticket, probes)) = neediest else { break };
            if probes.guess.probes == 0.0 {
                probes.even_share = self.prober.even_share(&ticket.piece);
            }
            let signals = signals.for_at_most(self.patience);
            let Some(sample) = self.prober.probe(&ticket.piece, &signals) else {
                // This is not charged, so that the next reading may try again at once.
                (given_up, self.patience) = (self.patience, 2 * self.patience);
                break;
            };
            probes.add(sample.nodes);
            total = presume(&mut pieces, shrinkage);
        }
        self.probing += self.clock.since(began).saturating_sub(given_up);
        self.by_ticket = pieces.iter().map(|(ticket, guess)| (ticket.id, *guess)).collect();
        if pieces.first().is_none_or(|(_, shallowest)| shallowest.guess.probes == 0.0) {
            return (Guess::default(), 0.0);
        }
        let variance_of = |probes: &Probes| (probes.guess.nodes / total).powi(2) / probes.worth();
        let variance: f64 = pieces.iter().map(|(_, probes)| variance_of(probes)).sum();
        let probes = count_probes(&pieces);
        (Guess { nodes: total, probes: variance.recip().min(probes) }, 1.0 - old_probes / probes)
    }
}

/// Gives each piece that has no probe yet a size, from the piece before it in order of depth, and
/// returns the sum of all sizes.
fn presume(pieces: &mut [(&Ticket, Probes)], shrinkage: f64) -> f64 {
    let (mut total, mut above) = (0.0, (0, 0.0));
    for (ticket, Probes { guess, .. }) in pieces {
        let depth = ticket.piece.steps.len();
        if guess.probes == 0.0 {
            guess.nodes = if depth == above.0 { above.1 } else { above.1 / shrinkage };
        }
        (total, above) = (total + guess.nodes, (depth, guess.nodes));
    }
    finite(total).max(1.0)
}
