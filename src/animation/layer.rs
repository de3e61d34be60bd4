//! One clip on one channel.

use serde::{Deserialize, Serialize};

use super::rig::Rig;
use crate::lanes::Lanes;
use crate::model::animation::ChannelClip;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Layer {
    pub clip: u16,
    /// The input that started it, if one did. Such a clip loops.
    pub input: Option<u8>,
    pub alpha: f32,
    pub start: u64,
    /// The first tick at which it no longer shows.
    pub end: u64,
    /// The ticks from that to its exact end, up to half a tick either way.
    #[serde(default)]
    pub remainder: f32,
}

impl Layer {
    /// The end of a clip whose input is still set.
    pub const HELD: u64 = u64::MAX;

    pub fn once(rig: &Rig, clip: u16, alpha: f32, (start, delay): (u64, f32)) -> Option<Self> {
        let exact = rig.clips.get(usize::from(clip))?.length + delay;
        let ticks = exact.round().at_least(1.0);
        let (end, remainder) = (start.saturating_add(ticks as u64), (exact - ticks).at_least(-0.5));
        Some(Self { clip, input: None, alpha, start, end, remainder })
    }

    pub fn held(rig: &Rig, input: u8, start: u64) -> Option<Self> {
        let bound = rig.inputs.get(usize::from(input))?;
        Some(Self {
            clip: bound.clip,
            input: Some(input),
            alpha: bound.alpha,
            start,
            end: Self::HELD,
            remainder: 0.0,
        })
    }

    /// The same clip, fading out from this tick.
    pub fn released(self, rig: &Rig, tick: u64) -> Option<Self> {
        let ticks = rig.clips.get(usize::from(self.clip))?.fade_out.round() as u64;
        Some(Self { end: self.end.min(tick.saturating_add(ticks)), ..self })
    }

    pub fn at(self, rig: &Rig, tick: u64) -> Option<ChannelClip> {
        let clip = rig.clips.get(usize::from(self.clip)).filter(|_| tick < self.end)?;
        let played = tick.saturating_sub(self.start);
        let ramp =
            |ticks: u64, fade: f32| if ticks as f32 >= fade { 1.0 } else { ticks as f32 / fade };
        let faded = ramp(played, clip.fade_in).at_most(ramp(self.end - tick, clip.fade_out));
        let phase = (played as f64 / f64::from(clip.length)).fract() as f32;
        Some(ChannelClip { clip: self.clip, phase, alpha: self.alpha * faded, mask: clip.mask })
    }
}
