//! What a missile has in its pool, as a save holds it: by name, with no trace of the pool.

use serde::{Deserialize, Serialize};

use super::leg::SavedLeg;
use super::overlays::SavedOverlays;
use crate::lanes::{At, Column, Frame, V3};
use crate::missile::flight::Missile;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{
    Clearance, Core, Deflection, Mark, Mix, Origin, Probe, check_numbers, open_ended,
};
use crate::missile::shard::Shard;
use crate::model::limits::{FAR_OFF, UNIT_VECTOR, check_number, check_vector};
use crate::model::{Result, ensure};
use crate::space::Targets;
use crate::store::Record;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedFlight {
    /// As in [`Core`].
    position: V3,
    previous: V3,
    aim: V3,
    flown: f32,
    ticks_left: f32,
    pace: f32,
    cue: Mark,
    reach: f32,
    depth: f32,
    /// Its forward and upward axes, after the latest tick and before it.
    frame: [V3; 2],
    frame_before: [V3; 2],
    /// Whether its aim still follows an entity.
    pub tracks: bool,
    leg: SavedLeg,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    blend: Option<Box<(Mix, SavedLeg)>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    overlays: Option<SavedOverlays>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clearance: Option<SavedClearance>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct SavedClearance {
    /// The slope of its latest step if the ground deflected that, and otherwise 0.
    climb: f32,
    /// Whether it was deflected to a slope of exactly 0.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_levelled: bool,
    held: f32,
}

impl From<Clearance> for SavedClearance {
    fn from(Clearance { deflection, held }: Clearance) -> Self {
        let climb = if deflection.is_present() { deflection.0 } else { 0.0 };
        Self { climb, is_levelled: deflection.0 == 0.0, held }
    }
}

impl SavedClearance {
    fn load(self) -> Result<Clearance> {
        let Self { climb, is_levelled, held } = self;
        check_numbers(&Clearance { deflection: Deflection(climb), held })?;
        Ok(Clearance { deflection: Deflection::new(is_levelled || climb != 0.0, climb), held })
    }
}

impl Shard {
    /// The context is that of the latest tick.
    pub fn save_flight(&self, slot: usize, context: &Context) -> SavedFlight {
        let (place, plans) = (self.pool_indices[slot], context.plans);
        let (block, lane, layout) =
            (self.pools.block(place), place.lane(), self.layout(place, plans));
        let (Missile { core, earlier_frame, leg, blend }, _) = self.read(slot, plans);
        let Core {
            frame,
            position,
            previous,
            aim,
            flown,
            ticks_left,
            target,
            cue,
            reach,
            depth,
            slot: _,
        } = core;
        let tracks = target != Targets::FIXED_POINT;
        debug_assert!(!tracks || target == self.origins[slot].target_row(context.targets));
        let axes = |frame: Frame| [frame.forward, frame.up];
        SavedFlight {
            position,
            previous,
            aim,
            flown,
            ticks_left,
            pace: layout.pace(&block[Layout::LEG..], At::<f32>::covering(lane)),
            cue,
            reach,
            depth,
            frame: axes(frame),
            frame_before: axes(earlier_frame),
            tracks,
            leg: leg.save(plans),
            blend: blend.map(|(mix, incoming)| Box::new((mix, incoming.save(plans)))),
            overlays: layout.key.has_overlays().then(|| SavedOverlays::read(block, lane, layout)),
            clearance: layout
                .clearance
                .map(|offset| Clearance::read_from(block, offset, lane).into()),
        }
    }

    /// Puts a missile in its pool. Its slot must have its origin and its payload.
    pub fn load_flight(
        &mut self,
        slot: usize,
        saved: &SavedFlight,
        context: &Context,
    ) -> Result<()> {
        let (origin, plans) = (self.origins[slot], context.plans);
        let missile = saved.missile(&origin, context)?;
        let pool = missile.pool(origin.has(Origin::PROBES), plans);
        let (layout, payload) = (&plans.layouts[pool], self.payload(slot));
        let has_the_same_parts = saved.overlays.is_some() == layout.key.has_overlays()
            && saved.clearance.is_some() == layout.clearance.is_some();
        ensure(
            has_the_same_parts,
            "its flight does not have the parts that its mover and its world call for",
        )?;

        let (block, lane) = (&mut vec![Column::default(); layout.width][..], 0);
        missile.write(block, lane, layout);
        if let Some(overlays) = &saved.overlays {
            overlays.write((block, lane), layout, (origin.plan, saved.pace), plans)?;
        }
        if let Some(offset) = layout.probe {
            Probe::new(&payload, context.munitions).write_to(block, offset, lane);
        }
        if let Some((clearance, offset)) = saved.clearance.zip(layout.clearance) {
            clearance.load()?.write_to(block, offset, lane);
        }
        self.insert(pool, block, lane);
        Ok(())
    }
}

impl SavedFlight {
    fn missile(&self, origin: &Origin, context: &Context) -> Result<Missile> {
        let &Self { position, previous, aim, flown, ticks_left, pace, cue, reach, depth, .. } =
            self;
        for place in [position, previous, aim] {
            check_vector("its position or its aim", place.into(), FAR_OFF)?;
        }
        for axis in [self.frame, self.frame_before].into_iter().flatten() {
            check_vector("an axis of its frame", axis.into(), UNIT_VECTOR)?;
        }
        check_vector("its length, its reach or its pace", [flown, reach, pace].into(), FAR_OFF)?;
        check_number("its ticks left", ticks_left, -FAR_OFF, context.plans.longest_flight as f32)?;
        check_number("its depth", depth, 0.0, 1.0)?;
        ensure(!cue.distance().is_nan(), "its cue is not a number")?;

        let [frame, earlier_frame] =
            [self.frame, self.frame_before].map(|[forward, up]| Frame { forward, up });
        let target =
            if self.tracks { origin.target_row(context.targets) } else { Targets::FIXED_POINT };
        let slot = origin.slot() as u32;
        let core = Core {
            frame,
            position,
            previous,
            aim,
            flown,
            ticks_left,
            target,
            cue,
            reach,
            depth,
            slot,
        };
        let leg = self.leg.load(origin.plan, context.plans)?;
        let blend = self.blend.as_deref().map(|(mix, incoming)| {
            check_numbers(&Mix { length: open_ended(mix.length), ..*mix })?;
            ensure(
                incoming.phase == self.leg.phase + 1,
                "it blends into a phase that is not the next",
            )?;
            incoming.load(origin.plan, context.plans).map(|incoming| (*mix, incoming))
        });
        Ok(Missile { core, earlier_frame, leg, blend: blend.transpose()? })
    }
}
