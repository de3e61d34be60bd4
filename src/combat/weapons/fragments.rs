//! The missiles of a cluster.

use crate::combat::field::Field;
use crate::lanes::{Lanes, V2, V3};
use crate::missile::Impact;
use crate::model::{Launch, Shot};
use crate::store::{KeyedRng, mix};

/// The purposes of the draws for a fragment's point.
const BEARING_DRAW: u32 = u32::MAX - 3;
const DISTANCE_DRAW: u32 = u32::MAX - 4;

/// Appends the launches of any cluster that an impact lets loose. They fly at points that are spread evenly over a disc.
pub(super) fn scatter_fragments(impact: &Impact, field: &Field, launches: &mut Vec<Launch>) {
    let (&Impact { payload, position, launcher, tag, .. }, setting) = (impact, field.setting);
    let munition = field.combat.definitions.munition(payload.munition);
    let Some(cluster) = munition.and_then(|it| it.cluster).filter(|_| impact.scatters) else {
        return;
    };
    let key = mix(impact.missile.to_bits()) ^ launcher.map_or(0, |unit| unit.to_bits());
    let (random, bounds) =
        (KeyedRng::new(setting.seed.wrapping_add(setting.tick), key), setting.physics.bounds);
    let from = bounds.confine(impact.approach);
    launches.extend((0..u32::from(cluster.count)).map(|index| {
        let offset = V2::from_angle(random.unit(BEARING_DRAW, index))
            * (cluster.spread * random.unit(DISTANCE_DRAW, index).sqrt());
        let point = position.plane() + offset;
        let height =
            if setting.terrain.is_some() { setting.ground(point) } else { position.z.at_most(0.0) };
        let launch = Launch::new(
            cluster.mover,
            from.into(),
            glam::Vec3::from(bounds.confine(V3::new(point.x, point.y, height))),
        );
        Launch {
            launcher,
            munition: cluster.munition,
            team: payload.team.number(),
            shot: Shot { weapon: payload.weapon, ..Shot::default() },
            ..launch
                .tag(tag)
                .attack(0, index)
                .damage(cluster.damage.unwrap_or(payload.damage) * impact.part.at_most(1.0))
        }
    }));
}
