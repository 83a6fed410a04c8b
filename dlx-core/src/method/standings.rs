//! The rules of the trial: when a bout is due, who gets it, and when the lead changes.

use std::time::Duration;

use super::candidate::FIXED;

// All times here are in seconds.

/// What bouts may take: a sum, and a share of the run that falls slowly from some age on.
struct Allowance {
    sum: f64,
    share: f64,
    falls_from: f64,
}

/// While the plain search leads, any bout may be a loss. Once another has won, tactics are known to
/// matter, and more has been saved than the bouts can cost.
const THRIFTY: Allowance = Allowance { sum: 0.010, share: 0.03, falls_from: 10.0 };
const AMPLE: Allowance = Allowance { sum: 0.030, share: 0.12, falls_from: 2.0 };
/// However young the run.
const LARGEST_SHARE: f64 = 0.4;
/// A slice grows with the run's age, within these bounds.
const SLICE_SHARE: f64 = 0.004;
const SHORTEST_SLICE: f64 = 0.0005;
const LONGEST_SLICE: f64 = 0.25;
/// A challenger must be this many times as fast, and more as long as it is timed only briefly.
const LEAST_GAIN: f64 = 1.15;
const BRIEF: f64 = 0.004;

/// How long two tactics took for the same work, and what it cost to find out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bout {
    pub challenger: Duration,
    pub leader: Duration,
    pub cost: Duration,
}

impl Bout {
    fn gain(self) -> f64 {
        self.leader.div_duration_f64(self.challenger.max(Duration::from_nanos(1)))
    }
}

/// How a candidate has fared against the present leader.
#[derive(Clone, Copy, Debug)]
struct Record {
    bouts: u32,
    /// A running mean of its gains, up to 1.
    promise: f64,
    /// The bouts that it has won running, and their sum.
    wins: u32,
    streak: Bout,
}

impl Default for Record {
    fn default() -> Self {
        Self { bouts: 0, promise: 1.0, wins: 0, streak: Bout::default() }
    }
}

#[derive(Debug)]
pub(super) struct Standings {
    records: Vec<Record>,
    began: Option<Duration>,
    spent: Duration,
    /// For tests: a bout is due at every other node, and every other challenger takes the lead.
    fickle_turns: Option<usize>,
}

impl Standings {
    pub fn new(candidates: usize, is_fickle: bool) -> Self {
        let (records, fickle_turns) = (vec![Record::default(); candidates], is_fickle.then_some(0));
        Self { records, began: None, spent: Duration::ZERO, fickle_turns }
    }

    /// The challenger and its slice, if a bout is due.
    pub fn next_bout(&mut self, leader: usize, now: Duration) -> Option<(usize, Duration)> {
        let age = now.saturating_sub(*self.began.get_or_insert(now)).as_secs_f64();
        let slice =
            (SHORTEST_SLICE + SLICE_SHARE * age.min((age * 10.0).sqrt())).min(LONGEST_SLICE);
        if let Some(turns) = &mut self.fickle_turns {
            *turns += 1;
            return (*turns % 2 == 1)
                .then_some((*turns / 6 % self.records.len(), Duration::from_secs_f64(slice)));
        }
        // A winner has a longer bout at once. Otherwise the promising have more of them.
        let wait = |record: &Record| f64::from(record.bouts) / record.promise.max(0.25).powi(2);
        let rivals = self.records.iter().enumerate().filter(|&(place, _)| place != leader);
        let (place, record) = rivals
            .clone()
            .min_by(|(_, a), (_, b)| b.wins.cmp(&a.wins).then(wait(a).total_cmp(&wait(b))))?;
        let promise = rivals.map(|(_, record)| record.promise).fold(1.0 / 3.0, f64::max);
        let Allowance { sum, share, falls_from } = if leader == FIXED { THRIFTY } else { AMPLE };
        let allowed = sum + share * promise * age.min((age * falls_from).sqrt());
        let allowed = (allowed * if record.wins > 0 { 2.0 } else { 1.0 }).min(LARGEST_SHARE * age);
        let slice = slice * f64::from(1 << record.wins.min(2));
        (self.spent.as_secs_f64() + slice <= allowed)
            .then(|| (place, Duration::from_secs_f64(slice)))
    }

    /// Returns whether the challenger takes the lead.
    pub fn record(&mut self, challenger: usize, bout: Bout) -> bool {
        if let Some(turns) = self.fickle_turns {
            return turns % 4 == 1;
        }
        self.spent += bout.cost;
        let Record { bouts, promise, wins, streak } = &mut self.records[challenger];
        *bouts += 1;
        *promise += (bout.gain().min(1.0) - *promise) / f64::from((*bouts).min(2));
        if bout.gain() < LEAST_GAIN {
            (*wins, *streak) = Default::default();
            return false;
        }
        *wins += 1;
        streak.challenger += bout.challenger;
        streak.leader += bout.leader;
        let takes_lead = *wins >= 2
            && streak.gain() >= LEAST_GAIN + (BRIEF / streak.leader.as_secs_f64()).sqrt();
        if takes_lead {
            // One gain makes another likely, and a mistake must soon be put right.
            self.records.fill(Record::default());
            self.spent /= 2;
        }
        takes_lead
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a minute, in which each candidate takes so long for the same work. Returns the leader
    /// and the share of the time that went to bouts.
    fn play(slowness: &[f64]) -> (usize, f64) {
        let mut standings = Standings::new(slowness.len(), false);
        let (mut leader, mut now, mut spent) = (FIXED, Duration::ZERO, Duration::ZERO);
        while now.as_secs() < 60 {
            now += Duration::from_micros(200);
            if let Some((challenger, slice)) = standings.next_bout(leader, now) {
                let replay = slice.mul_f64((slowness[leader] / slowness[challenger]).min(3.0));
                let bout = Bout { challenger: slice, leader: replay, cost: slice + replay };
                (now, spent) = (now + bout.cost, spent + bout.cost);
                if standings.record(challenger, bout) {
                    leader = challenger;
                }
            }
        }
        (leader, spent.div_duration_f64(now))
    }

    #[test]
    fn the_fastest_candidate_comes_to_lead() {
        assert_eq!(play(&[10.0, 30.0, 5.0, 1.0, 2.0]).0, 3);
    }

    #[test]
    fn a_leader_that_nothing_clearly_beats_stays_and_loses_little_time() {
        let (leader, share) = play(&[1.0, 0.95, 3.0, 8.0]);
        assert!(leader == FIXED && share < 0.02, "{share}");
    }
}
