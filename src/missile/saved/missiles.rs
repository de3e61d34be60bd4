//! Missiles in a save. Shards, pools and places are made anew, in id order.

use serde::{Deserialize, Serialize};

use super::flight::SavedFlight;
use crate::lanes::V3;
use crate::missile::plan::Context;
use crate::missile::records::{LineOfFire, Origin, Payload, span_of};
use crate::missile::shard::Shard;
use crate::missile::system::Missiles;
use crate::model::limits::{
    COORDINATE, DAMAGE, ENTITIES, FAR_OFF, check_index, check_number, check_vector,
};
use crate::model::{
    Attachments, Event, Handle, Launch, MissileId, MoverId, MunitionId, Result, Shot, Target, Team,
    UnitId, WeaponId, ensure, in_record,
};
use crate::store::{PoolIndex, SavedSlots, Slots};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMissiles {
    #[serde(serialize_with = "SavedSlots::serialize_sparse")]
    missiles: SavedSlots<SavedMissile>,
    launches: u64,
    unreported: Vec<Event>,
}

#[derive(Serialize, Deserialize)]
struct SavedMissile {
    id: MissileId,
    /// It has none until its first tick.
    flight: Option<SavedFlight>,
    /// As in [`Origin`] and [`LineOfFire`].
    mover: MoverId,
    key: u64,
    tag: u64,
    launcher: Option<UnitId>,
    target: Target,
    from: V3,
    point: V3,
    target_radius: f32,
    facing: V3,
    impact_range: f32,
    /// In ticks.
    age: u32,
    odd_attack: bool,
    odd_missile: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attachments: Option<Box<Attachments>>,
    #[serde(rename = "brief", default, skip_serializing_if = "Option::is_none")]
    payload: Option<SavedPayload>,
}

#[derive(Serialize, Deserialize)]
struct SavedPayload {
    launcher_tag: u64,
    target_tag: u64,
    cargo: Option<UnitId>,
    damage: f32,
    munition: Option<MunitionId>,
    piercings: u16,
    /// In id order.
    pierced: Vec<UnitId>,
    team: Option<u8>,
    is_returning: bool,
    probes: bool,
    leads: bool,
    #[serde(default)]
    weapon: Option<WeaponId>,
    #[serde(default)]
    booked: f32,
    #[serde(default)]
    falls: bool,
    #[serde(default)]
    bounces: u8,
    #[serde(default)]
    is_reflected: bool,
}

impl SavedMissiles {
    /// The weapons that fired them.
    pub fn weapons(&self) -> impl Iterator<Item = WeaponId> {
        self.missiles.live.iter().filter_map(|missile| missile.payload.as_ref()?.weapon)
    }

    /// What each flies at.
    pub fn targets(&self) -> impl Iterator<Item = Target> {
        self.missiles.live.iter().map(|missile| missile.target)
    }
}

impl Missiles {
    /// The context is that of the latest tick, here and for loading.
    pub fn save(&self, context: &Context) -> SavedMissiles {
        let Self { shards, launches, unreported, .. } = self;
        let mut missiles = SavedSlots {
            live: Vec::with_capacity(self.len()),
            released: Vec::new(),
            free: Vec::new(),
        };
        for (span, shard) in (0..).map(span_of).zip(shards.iter()) {
            let mut queued_attachments = shard.queued_attachments.iter();
            let own = shard
                .slots
                .save(|id| shard.save_missile(id.slot(), &mut queued_attachments, context));
            let in_world = |id: Handle| Handle::new(span.start + id.slot(), id.generation());
            missiles.live.extend(own.live);
            missiles.released.extend(own.released.into_iter().map(in_world));
            missiles.free.extend(own.free.into_iter().map(in_world));
        }
        SavedMissiles { missiles, launches: *launches, unreported: unreported.to_vec() }
    }

    pub fn load(saved: &SavedMissiles, context: &Context) -> Result<Self> {
        let &SavedMissiles { ref missiles, launches, ref unreported } = saved;
        ensure(
            launches < 1 << 63 && missiles.live.len() <= ENTITIES,
            "there are too many missiles",
        )?;
        // A removed missile holds its slot for a tick, and does not count toward the limit.
        let slots = in_record(
            "missiles",
            Slots::load_sparse(missiles, 4 * ENTITIES, |missile| missile.id.0),
        )?;
        let mut live = missiles.live.iter().peekable();
        let used = slots.ever_used();
        let shards = (0..).map(span_of).take_while(|span| span.start < used).map(|span| {
            let mut shard = Shard::new(span.clone(), slots.part(span.clone()));
            while let Some(missile) = live.next_if(|missile| missile.id.0.slot() < span.end) {
                let loaded = shard.load_missile(missile, context);
                in_record(format_args!("missile {}", missile.id), loaded)?;
            }
            if 8 * shard.slots.len() < shard.slots.in_use() {
                shard.compact(context.plans);
            }
            Ok(shard)
        });
        Ok(Self::from_parts(shards.collect::<Result<_>>()?, launches, unreported.clone()))
    }
}

impl Shard {
    fn save_missile<'a>(
        &self,
        slot: usize,
        queued_attachments: &mut impl Iterator<Item = &'a Attachments>,
        context: &Context,
    ) -> SavedMissile {
        let (origin, is_queued) = (self.origin(slot), self.queue_index(slot).is_some());
        let &Origin { id, key, tag, launcher, facing, impact_range, plan, .. } = origin;
        let LineOfFire { from, point, target_radius } = match self.queue_index(slot) {
            Some(index) => self.queued_lines[index],
            None => self.line(slot, context.plans).unwrap_or_else(|| {
                let core = self.core(self.pool_indices[slot]);
                LineOfFire::between(core.previous, core.aim)
            }),
        };
        let attachments = match (origin.has(Origin::ATTACHED), is_queued) {
            (false, _) => None,
            (true, true) => queued_attachments.next().copied(),
            (true, false) => Some(self.attachments(slot)),
        };
        SavedMissile {
            id,
            flight: (!is_queued).then(|| self.save_flight(slot, context)),
            mover: plan.mover(),
            key,
            tag,
            launcher,
            target: self.target(slot),
            from,
            point,
            target_radius,
            facing,
            impact_range,
            age: origin.age(context.tick.wrapping_add(1)),
            odd_attack: origin.has(Origin::ODD_ATTACK),
            odd_missile: origin.has(Origin::ODD_MISSILE),
            attachments: attachments.map(Box::new),
            payload: origin.has(Origin::HAS_PAYLOAD).then(|| self.save_payload(origin)),
        }
    }

    fn save_payload(&self, origin: &Origin) -> SavedPayload {
        let Payload {
            launcher_tag,
            target_tag,
            cargo,
            damage,
            munition,
            piercings,
            team,
            is_returning,
            weapon,
            booked,
            falls,
            bounces,
            is_reflected,
        } = self.payload_of(origin);
        let slot = origin.slot() as u32;
        let later = &self.pierced[self.pierced.partition_point(|&(piercer, _)| piercer < slot)..];
        let pierced = later
            .iter()
            .take_while(|&&(piercer, _)| piercer == slot)
            .map(|&(_, unit)| unit)
            .collect();
        let (team, probes, leads) =
            (team.number(), origin.has(Origin::PROBES), origin.has(Origin::LEADS));
        SavedPayload {
            launcher_tag,
            target_tag,
            cargo,
            damage,
            munition,
            piercings,
            pierced,
            team,
            is_returning,
            weapon,
            booked,
            falls,
            bounces,
            is_reflected,
            probes,
            leads,
        }
    }

    /// Missiles must come in id order.
    fn load_missile(&mut self, saved: &SavedMissile, context: &Context) -> Result<()> {
        let (mut origin, &SavedMissile { from, point, target_radius, .. }) =
            (saved.origin(context)?, saved);
        let line = LineOfFire { from, point, target_radius };
        let (slot, attachments) = (origin.slot(), saved.attachments.as_deref().copied());
        if let Some(payload) = &saved.payload {
            self.load_payload(payload, &mut origin, context)?;
        }
        let Some(flight) = &saved.flight else {
            self.queued.push(origin);
            self.queued_lines.push(line);
            self.queued_attachments.extend(attachments);
            return Ok(());
        };
        self.prepare_pools(context.plans);
        self.origins.insert(slot, origin);
        if context.plans.keeps_line(&origin) {
            self.lines.insert(slot, line);
        }
        self.pool_indices.insert(slot, PoolIndex::default());
        attachments.into_iter().for_each(|attachments| self.attachments.insert(slot, attachments));
        self.load_flight(slot, flight, context)
    }

    fn load_payload(
        &mut self,
        saved: &SavedPayload,
        origin: &mut Origin,
        context: &Context,
    ) -> Result<()> {
        let &SavedPayload {
            launcher_tag,
            target_tag,
            cargo,
            damage,
            munition,
            piercings,
            ref pierced,
            team,
            is_returning,
            weapon,
            booked,
            falls,
            bounces,
            is_reflected,
            probes,
            leads,
        } = saved;
        check_number("its damage", damage, 0.0, DAMAGE)?;
        check_number("the damage that it has booked", booked, 0.0, 2.0 * DAMAGE)?;
        Team::check(team)?;
        munition.map_or(Ok(()), |id| {
            check_index("its munition", id.0.into(), context.munitions.len())
        })?;
        ensure(pierced.is_sorted(), "the units that it has pierced are out of order")?;

        let (slot, team) = (origin.slot(), Team::new(team));
        let payload = Payload {
            launcher_tag,
            target_tag,
            cargo,
            damage,
            munition,
            piercings,
            team,
            is_returning,
            weapon,
            booked,
            falls,
            bounces,
            is_reflected,
        };
        self.payloads.insert(slot, payload);
        self.pierced.extend(pierced.iter().map(|&unit| (slot as u32, unit)));
        self.set_carrier(slot, cargo.is_some());
        origin.flags |= Origin::HAS_PAYLOAD
            | (Origin::PROBES * u8::from(probes))
            | (Origin::LEADS * u8::from(leads));
        Ok(())
    }
}

impl SavedMissile {
    /// It has yet to get the flags of any payload.
    fn origin(&self, context: &Context) -> Result<Origin> {
        let &Self {
            id,
            mover,
            key,
            tag,
            launcher,
            target,
            from,
            point,
            target_radius,
            facing,
            impact_range,
            age,
            ..
        } = self;
        check_index("its mover", mover.index(), context.plans.mover_count())?;
        let unit_slots = context.targets.moves()[0].len();
        // One that has lost its target still names it, and that slot may have no row by now.
        target
            .unit()
            .filter(|_| self.flight.as_ref().is_none_or(|flight| flight.tracks))
            .map_or(Ok(()), |unit| check_index("its target's slot", unit.0.slot(), unit_slots))?;
        for vector in [from, point, facing] {
            check_vector("a vector of its launch", vector.into(), FAR_OFF)?;
        }
        check_number("its target's radius", target_radius, 0.0, COORDINATE)?;
        check_number("its impact range", impact_range, 0.0, 2.0 * COORDINATE)?;
        ensure(age <= context.plans.longest_flight, "it has flown for too long")?;
        self.attachments.as_deref().map_or(Ok(()), Attachments::check)?;

        let attachments = self.attachments.as_deref().copied();
        let shot =
            Shot { falls: self.payload.as_ref().is_some_and(|it| it.falls), ..Shot::default() };
        let launch =
            Launch { launcher, attachments, shot, ..Launch::new(mover, from.into(), target) };
        let launch = launch
            .tag(tag)
            .impact_range(impact_range)
            .attack(self.odd_attack.into(), self.odd_missile.into());
        let mut origin =
            Origin::new(id, &launch, key, context.tick.wrapping_add(1).wrapping_sub(age.into()));
        origin.facing = facing;
        Ok(origin)
    }
}
