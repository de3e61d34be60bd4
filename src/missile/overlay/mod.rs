//! Overlays: waves, orbits and revolvers that displace a missile from its core path.
//!
//! All three are a point on an ellipse, at an angle that a [`motion`] moves and a size that an
//! [`envelope`] sets. The sway kernel follows that point and paces the core to make up for it.

mod envelope;
mod forecast;
mod layer;
mod motion;
mod plan;

pub(crate) use envelope::{Envelope, EnvelopeColumns, Progress, SLOWEST_PACE};
pub(crate) use forecast::Flight;
pub(crate) use layer::{Layer, Sway, SwayColumns, layer_width, overlays_width};
pub(crate) use motion::{Cycle, CycleColumns, Motion, SwingColumns};
pub(crate) use plan::{OverlayKinds, OverlayPlan, OverlayRow};
