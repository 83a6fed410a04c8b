//! One thread's share of a round. It can be put down at any moment, and taken up by another thread.

use borsh::{BorshDeserialize, BorshSerialize};

use super::layer::{Bag, Layer, Transition};
use super::rounds::{Round, Sorting};
use super::step::Step;
use super::table::Table;

/// The ticks that a hand works before it looks up.
const STINT: usize = 1 << 17;
/// A tape ends once its first step has taken so many ticks. The rest of its bucket goes on another.
const LONGEST_TAPE: usize = 1 << 21;
/// What it costs to begin a step, and to send a key on to the next round.
const TICKS_A_STEP: usize = 300;
const TICKS_TO_SEND: usize = 30;

/// A round as it is being played.
pub(super) struct Play<'p, const W: usize> {
    pub round: &'p Round<W>,
    /// Its own.
    pub steps: &'p [Step<W>],
    pub table: Option<&'p Table<W>>,
}

#[derive(Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Hand<const W: usize> {
    source: Layer<W>,
    target: Layer<W>,
    /// The round's step in progress, and how many of the source's entries have taken it.
    place: Option<(usize, usize)>,
    outbox: Vec<Bag<W>>,
    /// What the outbox has grown by, since it was emptied or restored.
    #[borsh(skip)]
    outbox_bytes: usize,
    /// Kept for its memory.
    #[borsh(skip)]
    tracks: Vec<Track<W>>,
}

/// All that one step made of some entries.
#[derive(Default)]
pub(super) struct Track<const W: usize> {
    pub layer: Layer<W>,
    pub transitions: Vec<Transition>,
}

/// The way of some entries through a round, for going back along.
pub(super) struct Tape<'t, const W: usize> {
    pub source: &'t Bag<W>,
    /// One for each step.
    pub tracks: &'t [Track<W>],
}

impl<const W: usize> Tape<'_, W> {
    /// The layer that a step begins with. One past the last step gives the layer that they end with.
    pub fn before(&self, step: usize) -> &Bag<W> {
        step.checked_sub(1).map_or(self.source, |earlier| &self.tracks[earlier].layer.bag)
    }
}

impl<const W: usize> Hand<W> {
    pub fn is_busy(&self) -> bool {
        self.place.is_some()
    }

    /// `usize::MAX` if a layer is as long as it can be.
    pub fn bytes(&self) -> usize {
        let tape = self.tracks.iter().map(|it| it.layer.bytes() + size_of_val(&it.transitions[..]));
        let bytes = self.source.bytes() + self.target.bytes() + self.outbox_bytes;
        let mut layers = self.tracks.iter().map(|track| &track.layer).chain([&self.target]);
        let is_full = layers.any(|layer| layer.bytes() / 8 >= Layer::<W>::LONGEST);
        if is_full { usize::MAX } else { bytes + tape.sum::<usize>() }
    }

    /// The keys that a merged round has not yet sent on.
    pub fn held(&self) -> usize {
        self.target.bag.len()
    }

    pub fn load(&mut self, bucket: &[Bag<W>]) {
        self.source.gather(bucket.iter());
        if self.held() == 0 {
            self.target.clear(self.source.bag.len());
        }
        self.place = Some((0, 0));
    }

    /// Goes on with its bucket for a moment, and returns the ticks that that took.
    pub fn work(&mut self, play: &Play<'_, W>, sorting: Sorting<W>) -> usize {
        let mut ticks = 0;
        while let Some((step, done)) = self.place.take_if(|_| ticks < STINT) {
            let (taking, from) = ((&play.steps[step], play.table), (&self.source.bag, done));
            let (done, taken) = self.target.take_step(taking, from, STINT - ticks, drop);
            ticks += TICKS_A_STEP + taken;
            if done < self.source.bag.len() {
                self.place = Some((step, done));
            } else if step + 1 < play.steps.len() {
                std::mem::swap(&mut self.source, &mut self.target);
                self.target.clear(self.source.bag.len());
                self.place = Some((step + 1, 0));
            } else if !play.round.is_merged {
                ticks += TICKS_TO_SEND * self.held();
                self.send_on(sorting);
            }
        }
        ticks
    }

    /// Takes the next entries of its bucket through the whole round. `goes_on` hears of its ticks and bytes now and
    /// then. If that says no, the hand is as it was.
    pub fn record(
        &mut self,
        play: &Play<'_, W>,
        mut goes_on: impl FnMut(usize, usize) -> bool,
    ) -> Option<Tape<'_, W>> {
        let (_, first) = self.place?;
        self.tracks.resize_with(self.tracks.len().max(play.steps.len()), Track::default);
        let (mut end, mut bytes) = (first, self.source.bytes());
        for (number, step) in play.steps.iter().enumerate() {
            let (earlier, [Track { layer, transitions }, ..]) = self.tracks.split_at_mut(number)
            else {
                return None;
            };
            let before = earlier.last().map_or(&self.source.bag, |track| &track.layer.bag);
            layer.clear(before.len());
            transitions.clear();
            let mut done = if number == 0 { first } else { 0 };
            while done < before.len() && (number > 0 || done == first) {
                let (record, ticks) = (|transition| transitions.push(transition), LONGEST_TAPE);
                let (now, ticks) =
                    layer.take_step((step, play.table), (before, done), ticks, record);
                let own = layer.bytes() + size_of_val(&transitions[..]);
                goes_on(TICKS_A_STEP + ticks, bytes + own).then_some(())?;
                done = now;
            }
            bytes += layer.bytes() + size_of_val(&transitions[..]);
            end = if number == 0 { done } else { end };
        }
        self.place = (end < self.source.bag.len()).then_some((0, end));
        Some(Tape { source: &self.source.bag, tracks: &self.tracks[..play.steps.len()] })
    }

    pub fn send_on(&mut self, sorting: Sorting<W>) {
        self.outbox.resize_with(self.outbox.len().max(sorting.buckets), Bag::default);
        for (key, count) in self.target.bag.entries_from(0) {
            let bag = &mut self.outbox[sorting.bucket(key)];
            let before = bag.bytes();
            bag.push(key, count);
            self.outbox_bytes = (self.outbox_bytes + bag.bytes()).saturating_sub(before);
        }
        self.target.clear(0);
    }

    pub fn empty_outbox(&mut self) -> Vec<Bag<W>> {
        self.outbox_bytes = 0;
        std::mem::take(&mut self.outbox)
    }
}
