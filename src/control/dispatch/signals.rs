//! Handing a tick's signals to the pawns that listen, at a cost of their sum and not their product.

use std::sync::Arc;

use super::controllers::{Context, Controllers, Scratch};
use crate::control::kinds::ScriptState;
use crate::model::{ControllerId, Order, UnitId};
use crate::space::meter::count_steps;
use crate::store::{Bits, SHARD};

impl Controllers {
    /// Each signal is an event's name, and any unit behind it.
    pub fn broadcast(
        &mut self,
        signals: &[(Arc<str>, Option<UnitId>)],
        context: &mut Context,
        scratch: &mut Scratch,
    ) {
        let mut orders = std::mem::take(&mut scratch.signals);
        let named = signals.iter().enumerate();
        let named = named.filter(|(_, (name, _))| self.shared.library.has_listener(name));
        orders.extend(named.map(|(index, (name, by))| {
            (index, Order { unit: *by, ..Order::signal(Arc::clone(name)) })
        }));
        coalesce(&mut orders);
        for shard in 0..if orders.is_empty() { 0 } else { self.shards.len() } {
            for slot in { self.shards[shard].listeners }.iter() {
                self.signal(shard * SHARD + slot, &orders, context, scratch);
            }
        }
        orders.clear();
        scratch.signals = orders;
    }

    fn signal(
        &mut self,
        slot: usize,
        orders: &[(usize, Order)],
        context: &mut Context,
        scratch: &mut Scratch,
    ) {
        let mut heard = std::mem::take(&mut scratch.heard);
        heard.clear();
        let is_built_in =
            self.shards[slot / SHARD].rows[slot % SHARD].kind == ControllerId::SCRIPTED.0;
        match self.state(slot).downcast_ref().filter(|_| is_built_in) {
            Some(state) => {
                for event in ScriptState::events(state, &self.shared.library) {
                    let first =
                        orders.partition_point(|(_, order)| order.text.as_deref() < Some(event));
                    let is_same = |&at: &usize| orders[at].1.text.as_deref() == Some(event);
                    heard.extend((first..orders.len()).take_while(is_same));
                }
                self.wake(slot);
            }
            // A kind that wraps the scripted one may act on any signal, or turn it down.
            None => heard.extend(0..orders.len()),
        }
        heard.sort_unstable_by_key(|&at| orders[at].0);
        heard.dedup();
        for &at in &heard {
            if self.shards[slot / SHARD].listeners.contains(slot) {
                count_steps(1);
                _ = self.call(slot, false, context, scratch, |states, rank, pawn| {
                    states.behave(rank, pawn, &orders[at].1, false)
                });
            }
        }
        scratch.heard = heard;
    }
}

/// Sorts signals by name, and keeps of each name only its last, and its last that has a unit. No
/// script runs between two signals, so the others could not change its label or its intruder.
fn coalesce(orders: &mut Vec<(usize, Order)>) {
    orders.sort_unstable_by(|one, other| one.1.text.cmp(&other.1.text).then(other.0.cmp(&one.0)));
    orders.dedup_by(|(_, earlier), (_, kept)| {
        earlier.text == kept.text && (kept.unit.is_some() || earlier.unit.is_none())
    });
}
