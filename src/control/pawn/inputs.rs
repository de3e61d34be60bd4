//! What a controller can have its pawn play.

use serde::{Deserialize, Serialize};

use super::handle::Pawn;
use super::outbox::Request;

/// Names an input of a pawn's [`Agent`](crate::Agent). It holds until the agent is next ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputId(u8);

/// Animation. These do nothing for a pawn with no agent.
impl Pawn<'_> {
    /// Binds an input of its agent, as [`agent_ready`](crate::Controller::agent_ready) should.
    pub fn input(&self, name: &str) -> Option<InputId> {
        self.snapshot.shared.animations.rig_of(self.slot)?.input(name).map(InputId)
    }

    /// Holds an input's clip on its channel, or lets it fade.
    pub fn set_input(&mut self, input: InputId, is_set: bool) {
        self.request(Request::Input(input.0, is_set));
    }

    /// Plays a clip once on a channel from 1 to 4, with a weight from 0 to 1. Gives whether its agent
    /// has the clip.
    pub fn play(&mut self, clip: &str, channel: u8, alpha: f32) -> bool {
        let clip = self.snapshot.shared.animations.rig_of(self.slot).and_then(|rig| rig.clip(clip));
        clip.map(|clip| self.request(Request::Play { clip, channel, alpha, delay: 0.0 })).is_some()
    }
}
