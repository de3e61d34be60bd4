//! One pawn's animation: its base cycle, its inputs and its channels.

use serde::{Deserialize, Serialize};

use super::cycle::Cycle;
use super::layer::Layer;
use super::rig::Rig;
use crate::lanes::Lanes;
use crate::model::Result;
use crate::model::animation::{Activity, Animation, CHANNELS};
use crate::model::limits::{MAGNITUDE, check_number};
use crate::store::set_bits;

/// A channel, a clip or an input that the rig does not have is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Animator {
    cycle: Cycle,
    /// A bit for each input that is set.
    inputs: u64,
    layers: [Option<Layer>; CHANNELS as usize],
}

impl Animator {
    /// Notes the pawn's motion, at first and when it changes. Idle, walk and run all mean that it
    /// is on foot, and the speed decides among them.
    pub fn set_motion(&mut self, rig: &Rig, activity: Activity, speed: f32, tick: u64) {
        self.cycle = self.cycle.changed(rig, activity, speed, tick);
    }

    /// Plays a clip once, in place of whatever is on the channel.
    pub fn play(&mut self, rig: &Rig, clip: u16, channel: u8, alpha: f32, tick: u64) {
        self.play_late(rig, clip, channel, alpha, (tick, 0.0));
    }

    /// As [`Self::play`], but it ends as if it had started some share of a tick later, or earlier. So
    /// a chain of clips can carry its remainders.
    pub fn play_late(&mut self, rig: &Rig, clip: u16, channel: u8, alpha: f32, start: (u64, f32)) {
        if let Some(layer) = Layer::once(rig, clip, alpha.within(0.0, 1.0), start) {
            self.put(channel, Some(layer));
        }
    }

    /// Setting an input takes over its channel, and clearing it fades its clip out.
    pub fn set_input(&mut self, rig: &Rig, input: u8, is_set: bool, tick: u64) {
        let Some(bound) = rig.inputs.get(usize::from(input)) else { return };
        if is_set == (self.inputs >> input & 1 == 1) {
            return;
        }
        let layer = match self.layer(rig, bound.channel, tick) {
            _ if is_set => Layer::held(rig, input, tick),
            Some(layer) if layer.input == Some(input) => layer.released(rig, tick),
            other => other,
        };
        self.put(bound.channel, layer);
        self.inputs ^= 1 << input;
    }

    /// The tick at which the channel's clip ends, unless it has none or an input holds it.
    pub fn end_of(&self, channel: u8) -> Option<u64> {
        self.stored(channel).map(|layer| layer.end).filter(|&end| end != Layer::HELD)
    }

    /// The ticks from [`Self::end_of`] to the clip's exact end.
    pub fn remainder_of(&self, channel: u8) -> f32 {
        self.stored(channel).map_or(0.0, |layer| layer.remainder)
    }

    /// What to play at a tick that is no earlier than the last change.
    pub fn at(&self, rig: &Rig, tick: u64) -> Animation {
        let channel = |index: usize| self.layer(rig, index as u8 + 1, tick)?.at(rig, tick);
        Animation {
            activity: self.cycle.activity,
            clip: rig.activities[self.cycle.activity as usize],
            phase: self.cycle.phase(tick),
            channels: std::array::from_fn(channel),
        }
    }

    /// Moves to a reloaded agent. Inputs and clips go on if it has their names, and the base keeps
    /// its phase.
    pub fn carry_over(&mut self, old: &Rig, new: &Rig, tick: u64) {
        let before = std::mem::take(self);
        self.cycle = before.cycle.changed(new, before.cycle.activity, before.cycle.speed, tick);
        let rebound = |input: usize| new.input(&old.inputs.get(input)?.name);
        for input in set_bits(&[before.inputs]).filter_map(rebound) {
            self.set_input(new, input, true, tick);
        }
        let carried = |channel: u8| {
            let layer = before.layer(old, channel, tick).filter(|layer| tick < layer.end)?;
            let Some(input) = layer.input else {
                let clip = new.clip(&old.clips.get(usize::from(layer.clip))?.name)?;
                return Layer::once(new, clip, layer.alpha, (layer.start, 0.0));
            };
            let input = rebound(input.into())
                .filter(|&input| new.inputs[usize::from(input)].channel == channel)?;
            Some(Layer { end: layer.end, ..Layer::held(new, input, layer.start)? })
        };
        for channel in 1..=CHANNELS {
            self.put(channel, carried(channel).or(self.stored(channel)));
        }
    }

    /// Refuses one from a save that would show a number out of range.
    pub fn check(&self) -> Result<()> {
        check_number("its animation's speed", self.cycle.speed, 0.0, MAGNITUDE)?;
        let mut layers = self.layers.iter().flatten();
        layers.try_for_each(|layer| {
            check_number("a clip's alpha", layer.alpha, 0.0, 1.0)?;
            check_number("a clip's remainder", layer.remainder, -0.5, 0.5)
        })
    }

    /// When a clip ends, the first input that is still set for its channel takes over.
    fn layer(&self, rig: &Rig, channel: u8, tick: u64) -> Option<Layer> {
        let layer = self.stored(channel)?;
        let is_for_channel =
            |&input: &usize| rig.inputs.get(input).is_some_and(|input| input.channel == channel);
        match set_bits(&[self.inputs]).find(is_for_channel) {
            Some(input) if tick >= layer.end => Layer::held(rig, input as u8, layer.end),
            _ => Some(layer),
        }
    }

    fn stored(&self, channel: u8) -> Option<Layer> {
        *self.layers.get(usize::from(channel).checked_sub(1)?)?
    }

    fn put(&mut self, channel: u8, layer: Option<Layer>) {
        if (1..=CHANNELS).contains(&channel) {
            self.layers[usize::from(channel) - 1] = layer;
        }
    }
}
