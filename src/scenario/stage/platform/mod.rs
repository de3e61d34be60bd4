//! Sets of like platforms: adding them, switching them, and seats for their riders.

mod table;

use glam::Vec3;

pub(in crate::scenario) use self::table::PlatformTable;
use super::Switch;
use super::spread::Spread;
use crate::model::{Path, Platform, PlatformId, PlatformKind, Result, VineId};
use crate::scenario::draw::Chance;
use crate::scenario::place::{Shape, within_limits};
use crate::world::World;

#[derive(Debug)]
pub(in crate::scenario) struct PlatformSet {
    pub name: String,
    pub template: Platform,
    course: Course,
    starts_at_random: bool,
}

#[derive(Debug)]
enum Course {
    /// The template's path, from each spot.
    Shared(Spread),
    Vines {
        set: usize,
        spline: bool,
    },
}

impl PlatformSet {
    /// The set of vines that it travels.
    pub fn vines(&self) -> Option<usize> {
        if let Course::Vines { set, .. } = self.course { Some(set) } else { None }
    }

    /// How many [`Self::add`] adds.
    pub fn count(&self) -> u32 {
        if let Course::Shared(spread) = &self.course { spread.count } else { 0 }
    }

    pub fn add(&self, members: &mut Vec<PlatformId>, world: &mut World) -> Result<()> {
        let Course::Shared(spread) = &self.course else { return Ok(()) };
        let mut chance = spread.chance(members.len(), world);
        for index in 0..spread.count {
            let mut platform = self.template.clone();
            platform.offset += spread.spot(index, &mut chance, world);
            if self.starts_at_random {
                platform.start = platform.path.length() * chance.draw().fraction(23);
            }
            members.push(world.add_platform(platform)?);
        }
        members.sort_unstable();
        Ok(())
    }

    /// Puts a platform on a vine that has stopped, unless it is too short to travel.
    pub fn mount(
        &self,
        vine: VineId,
        members: &mut Vec<PlatformId>,
        world: &mut World,
    ) -> Result<()> {
        let (Course::Vines { spline, .. }, Some(points @ [_, _, ..])) =
            (&self.course, world.vine_points(vine))
        else {
            return Ok(());
        };
        let Platform { offset, ref path, .. } = self.template;
        let points = points.iter().map(|&point| within_limits(point + offset));
        let path = Path::through(points).spline(*spline).closed(path.is_closed()).build()?;
        let id =
            world.add_platform(Platform { path, offset: Vec3::ZERO, ..self.template.clone() })?;
        members.insert(members.partition_point(|&other| other < id), id);
        Ok(())
    }

    pub fn switch(&self, switch: Switch, members: &[PlatformId], world: &mut World) -> Result<()> {
        for &id in members {
            let Some(status) = world.platform(id) else { continue };
            match (switch, self.template.kind) {
                (Switch::Active(active), _) => world.set_active(id, active),
                (Switch::Frozen(frozen), _) => world.set_frozen(id, frozen),
                (Switch::Toggle, PlatformKind::Moving) => world.set_active(id, !status.active),
                (Switch::Toggle, PlatformKind::Freezing) => world.set_frozen(id, !status.frozen),
            }?;
        }
        Ok(())
    }

    /// Points on the decks for the feet of `count` riders, or none if there is no deck. The decks
    /// take riders in turn, and each has its own in a grid.
    pub fn seats(&self, count: u32, members: &[PlatformId], world: &World) -> Vec<Vec3> {
        let mut decks = Vec::new();
        world.read_platform_poses(1.0, &mut decks);
        decks.retain(|(id, _)| members.binary_search(id).is_ok());
        let (grid, deck_count) =
            (Shape::Grid(Vec3::ZERO, self.template.size.truncate()), decks.len() as u32);
        let seat = |rider: u32| {
            let deck = rider.checked_rem(deck_count)?;
            let (id, pose) = decks[deck as usize];
            let aboard = (count - deck).div_ceil(deck_count);
            let spot = grid.spot((rider / deck_count).into(), aboard, &mut Chance::new(0, 0, 0));
            // The pose's own position shakes.
            let middle = world.platform(id)?.position;
            Some(middle + pose.forward * spot.x + pose.up.cross(pose.forward) * spot.y)
        };
        (0..count).map_while(seat).collect()
    }
}
