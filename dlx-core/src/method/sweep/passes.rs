//! A sweep under way: any number of threads play its rounds, one round after another.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use borsh::{BorshDeserialize, BorshSerialize};

use super::agenda::{Agenda, Buckets, Pass};
use super::backward::Backward;
use super::forecast::Forecaster;
use super::hand::{Hand, Play};
use super::layer::{Bag, Layer};
use super::rounds::{Round, Sorting, rounds};
use super::step::Step;
use super::table::Table;
use crate::count::Count;
use crate::effort::budget::{Budget, Ticks};
use crate::tree::method::{Outcome, lock};

/// A thread with no bucket waits this long for the next round, and then does something else.
const WAIT: Duration = Duration::from_millis(2);
/// What it costs to begin and to end a round.
const TICKS_A_ROUND: usize = 500;

pub(super) struct Sweep<const W: usize, B> {
    pub steps: Arc<[Step<W>]>,
    rounds: Vec<Round<W>>,
    state: Mutex<State<W>>,
    /// `None` if it only counts.
    pub backward: Option<Mutex<B>>,
    new_round: Condvar,
    bytes: AtomicUsize,
    /// It has one of so many shares of the run's memory.
    pub sharers: usize,
}

#[derive(BorshSerialize, BorshDeserialize)]
struct State<const W: usize> {
    agenda: Agenda<W>,
    /// `None` before the first round and after the last.
    pass: Option<Pass>,
    /// The keys that the round began with, and those that no hand has taken.
    keys: usize,
    buckets: Buckets<W>,
    table: Option<Arc<Table<W>>>,
    /// The hands that no thread holds, and the number of the others.
    hands: Vec<Hand<W>>,
    held: usize,
    #[borsh(skip)]
    idle_threads: usize,
    forecast: Forecaster,
    total: Option<Count>,
    has_given_up: bool,
}

impl<const W: usize> State<W> {
    fn new(steps: &[Step<W>], rounds: usize, goes_back: bool) -> Self {
        let (pass, keys, buckets, table, hands, held, idle_threads, total) = Default::default();
        let (agenda, forecast) =
            (Agenda::new(rounds, goes_back), Forecaster::new(steps.iter().map(|step| step.load)));
        let has_given_up = false;
        Self {
            agenda,
            pass,
            keys,
            buckets,
            table,
            hands,
            held,
            idle_threads,
            forecast,
            total,
            has_given_up,
        }
    }

    fn bytes(&self) -> usize {
        let table = self.table.as_ref().map_or(0, |table| table.bytes());
        let hands = self.hands.iter().map(Hand::bytes).fold(0, usize::saturating_add);
        hands.saturating_add(self.agenda.bytes + self.buckets.bytes() + table)
    }

    fn is_round_over(&self) -> bool {
        self.held == 0 && self.buckets.0.is_empty() && !self.hands.iter().any(Hand::is_busy)
    }

    fn outcome(&self) -> Option<Outcome> {
        let counted = || self.total.clone().filter(|_| self.pass.is_none()).map(Outcome::Counted);
        if self.has_given_up { Some(Outcome::ShortOfMemory) } else { counted() }
    }
}

impl<const W: usize, B: Backward<W>> Sweep<W, B> {
    pub fn new(steps: Arc<[Step<W>]>, backward: Option<B>, sharers: usize) -> Self {
        let rounds = rounds(&steps);
        let state = Mutex::new(State::new(&steps, rounds.len(), backward.is_some()));
        let (backward, new_round, bytes) = (backward.map(Mutex::new), Condvar::new(), 0.into());
        Self { steps, rounds, state, backward, new_round, bytes, sharers }
    }

    pub fn has_counted(&self) -> bool {
        lock(&self.state).total.is_some()
    }

    pub fn left(&self) -> Ticks {
        let state = lock(&self.state);
        let ends = state.agenda.unwound_from.checked_sub(1).map(|last| self.rounds[last].steps.end);
        state.forecast.left(ends.unwrap_or(0))
    }

    /// Whether so many bytes of its own fit. A vector that grows takes its old room and twice that. Layers that are
    /// kept for going back do not grow, and have the room of the memo.
    fn fits(&self, bytes: usize, budget: &Budget<'_>) -> bool {
        let more = self.backward.as_ref().map(|backward| lock(backward).bytes());
        let sharers = self.sharers.saturating_mul(if more.is_some() { 1 } else { 2 });
        budget.signals.memory.allows(bytes.saturating_add(more.unwrap_or(0)), sharers)
    }

    /// Works on buckets until there is none left or the budget is spent. Returns false if memory runs out.
    fn play(&self, hand: &mut Hand<W>, budget: &Budget<'_>) -> bool {
        let state = lock(&self.state);
        let (Some(pass), keys, table) = (state.pass, state.keys, state.table.clone()) else {
            return true;
        };
        drop(state);
        let round = &self.rounds[pass.round()];
        let play = Play { round, steps: &self.steps[round.steps.clone()], table: table.as_deref() };
        loop {
            let mut before = hand.bytes();
            if !hand.is_busy() {
                let Some(bucket) = lock(&self.state).buckets.0.pop() else { return true };
                hand.load(&bucket);
                before += bucket.iter().map(Bag::bytes).sum::<usize>();
            }
            let ticks = if let Some((Pass::Back(number), backward)) =
                Some(pass).zip(self.backward.as_ref())
            {
                let (others, mut fits) = (self.bytes.load(Relaxed).saturating_sub(before), true);
                let goes_on = |ticks, bytes| {
                    budget.charge(ticks);
                    fits = budget.signals.memory.allows(others + bytes, self.sharers);
                    fits && !budget.signals.should_stop()
                };
                let Some(tape) = hand.record(&play, goes_on) else { return fits };
                lock(backward).unwind(number, &play, &tape)
            } else {
                hand.work(&play, self.sorting(round, keys))
            };
            let growth = hand.bytes().wrapping_sub(before);
            let bytes = self.bytes.fetch_add(growth, Relaxed).wrapping_add(growth);
            if !self.fits(bytes.max(hand.bytes()), budget) {
                return false;
            }
            // Fresh memory costs about a tick a byte, in page faults.
            if !budget.lasts_after(ticks + hand.bytes().saturating_sub(before)) {
                return true;
            }
        }
    }

    fn sorting(&self, round: &Round<W>, keys: usize) -> Sorting<W> {
        Sorting::new(round.next.map(|next| &self.rounds[next]), keys)
    }

    /// Gathers what the hands have made of a round.
    fn gather(&self, hands: &mut [Hand<W>], round: &Round<W>) -> Buckets<W> {
        let (sorting, mut buckets) =
            (self.sorting(round, hands.iter().map(Hand::held).sum()), Vec::new());
        for hand in hands {
            hand.send_on(sorting);
            let outbox = hand.empty_outbox();
            buckets.resize_with(buckets.len().max(outbox.len()), Vec::new);
            for (bucket, mut bag) in buckets.iter_mut().zip(outbox).filter(|(_, bag)| bag.len() > 0)
            {
                self.backward.iter().for_each(|_| bag.shrink());
                bucket.push(bag);
            }
        }
        Buckets(buckets.into_iter().filter(|bucket| !bucket.is_empty()).map(Arc::new).collect())
    }

    fn end_round(&self, state: &mut State<W>, pass: Pass, budget: &Budget<'_>) {
        let (number, round) = (pass.round(), &self.rounds[pass.round()]);
        if let Pass::Back(_) = pass {
            return self.backward.iter().for_each(|backward| lock(backward).end(number));
        }
        let layer = self.gather(&mut state.hands, round);
        let (keys, steps) = (layer.keys(), &self.steps[round.steps.clone()]);
        if let Pass::Forward(_) = pass {
            state.forecast.see_layer(steps[steps.len() - 1].load.width_after, keys);
            for step in steps {
                let mean = if step.join.is_some() { state.keys } else { state.keys.midpoint(keys) };
                state.forecast.pass(step.load, mean);
            }
        }
        let fit = |bytes| budget.signals.memory.allows(bytes, self.sharers.saturating_mul(2));
        if keys == 0 {
            state.total = Some(Count::default());
        } else if number + 1 == self.rounds.len() {
            let total = state.total.insert(Count(layer.bags().map(Bag::total).sum()));
            let begin = |backward: &Mutex<B>| lock(backward).begin(number, total, &fit);
            state.has_given_up |= !self.backward.as_ref().is_none_or(begin);
        } else {
            state.agenda.put(number, layer);
            let more = self.backward.as_ref().map_or(0, |backward| lock(backward).bytes());
            state.agenda.thin_out(number, |bytes| fit(bytes + more / 2));
        }
    }

    /// Ends the round, if there is one, and begins the next.
    fn next_round(&self, state: &mut State<W>, budget: &Budget<'_>) {
        state.pass.inspect(|&pass| self.end_round(state, pass, budget));
        let has_none = state.total.as_ref().is_some_and(|total| *total == 0);
        (state.pass, state.table) = (state.agenda.next(&self.rounds).filter(|_| !has_none), None);
        if let Some(pass) = state.pass {
            let round = &self.rounds[pass.round()];
            let (agenda, step) = (&mut state.agenda, &self.steps[round.steps.start]);
            state.buckets = round.source.map_or_else(Buckets::first, |it| agenda.take(it, pass));
            state.keys = state.buckets.keys();
            if let Some((joined, overlaps)) = round.joined.zip(step.join.as_deref()) {
                let mut layer = Layer::default();
                layer.gather(agenda.take(joined, pass).bags());
                let (table, ticks) = Table::new(layer, step, overlaps);
                budget.charge(ticks);
                state.table = Some(table.into());
            }
        }
        budget.charge(TICKS_A_ROUND);
        self.bytes.store(state.bytes(), Relaxed);
        if state.idle_threads > 0 {
            self.new_round.notify_all();
        }
    }

    fn wait<'s>(&self, mut state: MutexGuard<'s, State<W>>) -> Option<MutexGuard<'s, State<W>>> {
        state.idle_threads += 1;
        let woken = self.new_round.wait_timeout(state, WAIT);
        let (mut state, wait) = woken.unwrap_or_else(PoisonError::into_inner);
        state.idle_threads -= 1;
        (!wait.timed_out()).then_some(state)
    }

    /// Takes a turn. It has gone all the way back, if it goes back, by the time that it has the count.
    pub fn work(&self, budget: &Budget<'_>) -> Outcome {
        let (mut state, mut has_worked) = (lock(&self.state), false);
        loop {
            if let Some(outcome) = state.outcome() {
                return outcome;
            }
            if has_worked && budget.is_spent() {
                return Outcome::Going;
            }
            let (began, is_first_pass) = (budget.spent(), state.total.is_none());
            let hand = match state.hands.iter().position(Hand::is_busy) {
                Some(busy) => Some(state.hands.swap_remove(busy)),
                None if state.buckets.0.is_empty() => None,
                None => Some(state.hands.pop().unwrap_or_default()),
            };
            if let Some(mut hand) = hand {
                state.held += 1;
                drop(state);
                let fits = self.play(&mut hand, budget);
                (state, has_worked) = (lock(&self.state), true);
                state.held -= 1;
                state.hands.push(hand);
                state.has_given_up |= !fits;
            } else if !state.is_round_over() {
                let Some(woken) = self.wait(state) else {
                    return if has_worked { Outcome::Going } else { Outcome::Idle };
                };
                state = woken;
                continue;
            }
            if state.is_round_over() && !state.has_given_up {
                self.next_round(&mut state, budget);
            }
            if state.has_given_up {
                // The memory is of more use to other methods.
                (state.buckets, state.hands, state.table) = Default::default();
                state.agenda = Agenda::new(0, false);
            } else if is_first_pass {
                state.forecast.spent += budget.spent() - began;
            }
        }
    }
}

impl<const W: usize, B: BorshSerialize + BorshDeserialize> Sweep<W, B> {
    pub fn save(&self, bytes: &mut Vec<u8>) -> std::io::Result<()> {
        let (state, backward) = (lock(&self.state), self.backward.as_ref().map(lock));
        (&*state, backward.as_deref()).serialize(bytes)
    }

    pub fn restore(&self, saved: &[u8]) -> Option<()> {
        let (state, backward) = borsh::from_slice::<(State<W>, Option<B>)>(saved).ok()?;
        self.bytes.store(state.bytes(), Relaxed);
        *lock(&self.state) = state;
        self.backward.iter().zip(backward).for_each(|(own, saved)| *lock(own) = saved);
        Some(())
    }
}
