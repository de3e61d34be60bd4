//! Finding each body's contacts through the grids, and keeping the deepest.

use std::ops::{ControlFlow, Range};

use super::snapshot::{FREE_TESTS, Snapshot, is_peer};
use super::task::{Nudge, Task};
use super::touch::{Contact, test_pairs};
use crate::lanes::{BLOCK, Lanes, kernel};
use crate::space::{Circle, Overlaps};
use crate::unit::index::{ASLEEP, INTANGIBLE, SLOT, circle_of};

/// The most pushes that a body keeps.
const KEPT: usize = 8;
/// A body with more neighbours than this that are not far smaller is in a heap. It has no contacts,
/// and only steps outward. That keeps a heap's cost from growing with its square.
const HEAP: usize = 192;
/// How many bodies' neighbours are listed before they are tested.
const BATCH: usize = 512;

pub(super) enum Seekers<'a> {
    /// A run of the moving grid.
    Awake(Range<usize>),
    Asleep(&'a [u32]),
}

kernel! {
    pub(super) fn find_contacts(task: &mut Task, seekers: Seekers, snapshot: &Snapshot) = find
}

#[inline(always)]
fn find<L: Lanes>(task: &mut Task, seekers: Seekers, snapshot: &Snapshot) {
    task.seeds.clear();
    task.contacts.clear();
    task.sleepers.clear();
    task.nudges.clear();
    let grids = snapshot.grids;
    let all = match &seekers {
        Seekers::Awake(run) => run.clone(),
        Seekers::Asleep(slots) => 0..slots.len(),
    };
    for first in all.clone().step_by(BATCH) {
        let batch = first..all.end.min(first + BATCH);
        task.pairs.clear();
        let mut search = Search { task, snapshot, seeker: u32::MAX, first_pair: 0, peers: 0 };
        let (allowance, mut tested) = (FREE_TESTS * batch.len(), 0);
        match (&seekers, snapshot.tree.get()) {
            (Seekers::Awake(_), None) => {
                tested = grids.moving.overlaps_of::<L>(batch, &grids.resting, &mut search);
            }
            (Seekers::Awake(_), Some(_)) => {
                for &own in &grids.moving.circles()[batch] {
                    if search.seeks(own.id) {
                        search.around::<L>(own);
                    }
                }
            }
            (Seekers::Asleep(slots), _) => {
                for &slot in &slots[batch] {
                    let own =
                        Circle { id: slot | ASLEEP, ..circle_of(snapshot.table, slot as usize) };
                    search.around::<L>(own);
                }
            }
        }
        if tested > allowance {
            snapshot.count_waste(tested - allowance);
        }
        let first_contact = task.contacts.len();
        for pairs in task.pairs.chunks(BLOCK) {
            test_pairs::<L>(pairs, snapshot, &mut task.seeds, &mut task.contacts);
        }
        task.keep_the_deepest(first_contact, snapshot);
    }
}

struct Search<'a> {
    task: &'a mut Task,
    snapshot: &'a Snapshot<'a>,
    seeker: u32,
    first_pair: usize,
    peers: usize,
}

impl Search<'_> {
    #[inline(always)]
    fn around<L: Lanes>(&mut self, own: Circle) {
        let snapshot = self.snapshot;
        _ = snapshot.around::<L>(
            own,
            own.radius,
            #[inline(always)]
            |other| self.found(own, other),
        );
    }

    #[cold]
    fn give_up(&mut self, slot: u32) {
        self.task.pairs.truncate(self.first_pair);
        self.snapshot.post_cutoff(slot, 0);
        self.task.nudges.push(Nudge::escape(slot, self.snapshot));
    }
}

impl Overlaps for Search<'_> {
    #[inline(always)]
    fn seeks(&self, id: u32) -> bool {
        id & (ASLEEP | INTANGIBLE) == 0
    }

    #[inline(always)]
    fn found(&mut self, own: Circle, other: Circle) -> ControlFlow<()> {
        if !self.snapshot.is_tangible(other.id) {
            return ControlFlow::Continue(());
        }
        let (slot, is_new) = (own.id & SLOT, own.id != self.seeker);
        self.first_pair = if is_new { self.task.pairs.len() } else { self.first_pair };
        self.peers =
            if is_new { 0 } else { self.peers } + usize::from(is_peer(own.radius, other.radius));
        self.seeker = own.id;
        if self.peers > HEAP {
            self.give_up(slot);
            return ControlFlow::Break(());
        }
        if own.id & other.id & ASLEEP == 0 {
            self.task.pairs.push([slot, other.id]);
            self.snapshot.table.prefetch(slot as usize);
        }
        ControlFlow::Continue(())
    }
}

impl Task {
    /// Caps and orders the contacts from `first` on, and posts each body's cutoff.
    #[inline(always)]
    fn keep_the_deepest(&mut self, first: usize, snapshot: &Snapshot) {
        let (mut start, mut kept) = (first, first);
        while let Some(&Contact { own, .. }) = self.contacts.get(start) {
            let len =
                self.contacts[start..].iter().take_while(|contact| contact.own == own).count();
            let (mut contacts, mut cutoff) = (&mut self.contacts[start..start + len], u32::MAX);
            if len > KEPT {
                cutoff =
                    contacts.select_nth_unstable_by_key(KEPT - 1, |contact| contact.rank).1.rank;
                contacts = &mut contacts[..KEPT];
            }
            contacts.sort_unstable_by_key(|contact| contact.other & SLOT);
            snapshot.post_cutoff(own, cutoff);
            let sleepers = contacts.iter().filter(|contact| contact.other & ASLEEP != 0);
            self.sleepers.extend(sleepers.map(|contact| contact.other & SLOT));
            if kept != start {
                self.contacts.copy_within(start..start + len.min(KEPT), kept);
            }
            (start, kept) = (start + len, kept + len.min(KEPT));
        }
        self.contacts.truncate(kept);
    }
}
