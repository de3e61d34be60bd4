//! Groups that follow the movement packets of others, as if over a network.

use std::collections::VecDeque;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::group::Group;
use super::place::within_limits;
use super::site::{Names, Site};
use crate::model::{Packet, Result, UnitId};
use crate::store::clone_reusing_buffers;
use crate::world::World;

/// Every packet on its way is held in memory.
const LONGEST_DELAY: u32 = 1024;

/// Gives a group a unit for each of another's, which starts beside it and gets its packets.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Mirror"))]
#[serde(deny_unknown_fields)]
pub(super) struct MirrorTable {
    /// The name of an earlier group, whose body has a `packet_interval`.
    group: String,
    /// The ticks for which each packet is held back.
    #[serde(default)]
    #[cfg_attr(test, schemars(range(max = LONGEST_DELAY)))]
    delay: u32,
    /// What is added to each position, along X and Y.
    #[serde(default)]
    offset: [f32; 2],
}

#[derive(Debug)]
pub(super) struct Mirror {
    /// The senders' group.
    pub source: usize,
    delay: u64,
    offset: Vec2,
}

/// All that changes about a mirror.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Relay {
    /// Each sender with a unit that follows it, in order.
    links: Vec<(UnitId, UnitId)>,
    /// Packets with their receivers, the oldest first.
    on_the_way: VecDeque<(UnitId, Packet)>,
}

clone_reusing_buffers!(Relay { links, on_the_way });

impl Relay {
    pub fn packets(&self) -> impl Iterator<Item = &Packet> {
        self.on_the_way.iter().map(|(_, packet)| packet)
    }
}

impl MirrorTable {
    pub fn compile(&self, names: &Names<'_>, earlier: &[Group], site: Site<'_>) -> Result<Mirror> {
        let source = names.find(&self.group, site.key("group"))?;
        let Some(senders) = earlier.get(source) else {
            return Err(site.key("group").fault("a mirror must be written after its group"));
        };
        if senders.template.body.is_none_or(|body| body.packet_interval == 0.0) {
            let problem = "that group sends no packets; give its body a `packet_interval`";
            return Err(site.key("group").fault(problem));
        }
        Ok(Mirror {
            source,
            delay: site.key("delay").whole(self.delay, 0..=LONGEST_DELAY)?.into(),
            offset: site.key("offset").level_point(self.offset)?,
        })
    }
}

impl Mirror {
    /// Spawns a unit of `group` for each sender, and gives them.
    pub fn spawn(
        &self,
        group: &Group,
        senders: &[UnitId],
        relay: &mut Relay,
        world: &mut World,
    ) -> Result<Vec<UnitId>> {
        let exists = |unit| world.position(unit).is_some();
        relay.links.retain(|&(sender, receiver)| exists(sender) && exists(receiver));
        let mut receivers = Vec::with_capacity(senders.len());
        for &id in senders {
            let Some(sender) = world.unit(id) else { continue };
            let mut unit = group.template.facing(sender.facing);
            unit.position = self.image(sender.position, world);
            let receiver = world.spawn(unit)?;
            receivers.push(receiver);
            relay.links.push((id, receiver));
        }
        relay.links.sort_unstable();
        Ok(receivers)
    }

    /// Takes in the packets of the tick that has just been run.
    pub fn collect(&self, relay: &mut Relay, world: &World) {
        for &sent in world.packets() {
            let first = relay.links.partition_point(|&(sender, _)| sender < sent.unit);
            let links = relay.links[first..].iter().take_while(|&&(sender, _)| sender == sent.unit);
            relay.on_the_way.extend(links.map(|&(_, receiver)| {
                (receiver, Packet { position: self.image(sent.position, world), ..sent })
            }));
        }
    }

    /// Hands over the packets that are due. One whose receiver is no longer a pawn is lost.
    pub fn deliver(&self, relay: &mut Relay, world: &mut World) -> Result<()> {
        while let Some(&(receiver, packet)) = relay.on_the_way.front()
            && packet.tick + self.delay <= world.tick()
        {
            relay.on_the_way.pop_front();
            if world.unit(receiver).is_some_and(|unit| unit.controller.is_some()) {
                world.deliver(receiver, &packet)?;
            }
        }
        Ok(())
    }

    /// A position moved by the offset, at the same height above the ground.
    fn image(&self, position: Vec3, world: &World) -> Vec3 {
        let from = position.truncate();
        let rise = world
            .terrain()
            .map_or(0.0, |ground| ground.height_at(from + self.offset) - ground.height_at(from));
        within_limits(position + self.offset.extend(rise))
    }
}
