//! What must hold of any world, whatever it has been told.

use std::collections::BTreeSet;

use enfilade::*;

use crate::ground::{Shorthand, assert_sound};

/// The missiles that a world has reported.
#[derive(Clone, Default)]
pub struct Ledger {
    launched: BTreeSet<MissileId>,
    flying: BTreeSet<MissileId>,
}

impl Ledger {
    /// Runs a tick, and checks its reports against the world before and after it.
    pub fn step(&mut self, world: &mut World) {
        let before: BTreeSet<_> = missiles(world).iter().map(|missile| missile.id).collect();
        world.reset_stats();
        world.step();
        let (mut launches, mut endings) = (0, 0);
        for event in world.events() {
            let is_in_turn = match event.kind {
                EventKind::Launched => {
                    launches += 1;
                    self.launched.insert(event.missile) && self.flying.insert(event.missile)
                }
                EventKind::Ended(_) => {
                    endings += 1;
                    self.flying.remove(&event.missile) && world.missile(event.missile).is_none()
                }
                _ => self.flying.contains(&event.missile),
            };
            let is_sound = event.position.is_finite() && event.seconds.is_finite();
            assert!(is_in_turn && is_sound && (0.0..=1.0).contains(&event.fraction), "{event:?}");
        }
        // So each missile that is gone is reported by the next tick at the latest.
        assert!(before.is_subset(&self.launched) && self.flying.is_subset(&before));
        assert!(missiles(world).iter().all(|it| self.flying.contains(&it.id) || it.seconds == 0.0));

        let stats @ Stats { arrived, landed, expired, hit, intercepted, docked, removed, .. } =
            world.stats();
        assert_eq!(stats.launched, launches);
        assert_eq!(arrived + landed + expired + hit + intercepted + docked + removed, endings);
        let killed: Vec<_> =
            world.damage().iter().filter(|it| it.fatal).map(|it| it.unit).collect();
        let deaths = world.unit_events().iter().filter(|event| event.kind == UnitEventKind::Died);
        assert_eq!(deaths.map(|death| death.unit).collect::<Vec<_>>(), killed);
        assert_eq!(stats.deaths, killed.len() as u64);
        assert!(killed.iter().all(|&unit| world.unit(unit).is_none()));
        for damage in world.damage() {
            assert!(damage.amount.is_finite() && damage.push.is_finite(), "{damage:?}");
        }
        check_state(world);
    }
}

pub fn missiles(world: &World) -> Vec<MissileStatus> {
    let mut missiles = Vec::new();
    world.read_missiles(&mut missiles);
    missiles
}

/// A missile's tag must be the id of its cargo, or 0.
pub fn check_state(world: &World) {
    let (units, missiles) = (world.all(), missiles(world));
    assert_eq!((units.len(), missiles.len()), (world.unit_count(), world.missile_count()));
    assert_sound(world);
    for unit in &units {
        assert!(unit.health.is_none_or(|health| health > 0.0), "{unit:?}");
        assert!(unit.target.is_none_or(|target| world.unit(target).is_some()), "{unit:?}");
    }
    for it in &missiles {
        assert!((it.position + it.velocity + it.forward + it.up + it.flown).is_finite(), "{it:?}");
    }
    let cargoes = missiles.iter().filter_map(|missile| UnitId::from_bits(missile.tag));
    let mut cargoes: Vec<_> = cargoes.filter(|&unit| world.unit(unit).is_some()).collect();
    cargoes.sort();
    assert_eq!(
        Vec::from_iter(units.iter().filter(|unit| unit.carried).map(|unit| unit.id)),
        cargoes
    );

    let (mut poses, mut platforms) = (Vec::new(), Vec::new());
    world.read_missile_poses(0.5, &mut poses);
    world.read_platform_poses(0.5, &mut platforms);
    assert!(poses.is_sorted_by(|one, next| one.id < next.id));
    assert!(poses.iter().all(|pose| (pose.position + pose.forward + pose.up).is_finite()));
    assert!(platforms.iter().all(|(_, pose)| (pose.position + pose.forward + pose.up).is_finite()));
    assert_eq!(platforms.len(), world.platform_count());
}
