//! Groups that follow the movement packets of others, as if over a network.

use std::collections::VecDeque;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::scenario::layout::within_limits;
use crate::scenario::members::{clone_into_buffers, fitting_capacity, release_spare};
use crate::scenario::read::{Location, Names};
use crate::{Packet, Result, Unit, UnitId, World};

/// Every packet on its way is held in memory.
const LONGEST_DELAY: u32 = 1024;

/// Gives a group a unit for each of another's, which starts beside it and gets its packets.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Mirror"))]
#[serde(deny_unknown_fields)]
pub(crate) struct MirrorTable {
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

pub(crate) struct Mirror {
    /// The senders' group.
    pub source: usize,
    delay: u64,
    offset: Vec2,
}

/// The state of a mirror.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PacketQueue {
    /// Each sender with a unit that follows it, in order.
    links: Vec<(UnitId, UnitId)>,
    /// Packets with their receivers, the oldest first.
    #[serde(rename = "on_the_way")]
    in_transit: VecDeque<(UnitId, Packet)>,
}

clone_into_buffers!(PacketQueue { links, in_transit });

impl PacketQueue {
    pub fn forget_removed(&mut self, world: &World) {
        self.links.retain(|&(sender, receiver)| world.has_unit(sender) && world.has_unit(receiver));
        release_spare(&mut self.links);
    }

    pub fn packets(&self) -> impl Iterator<Item = &Packet> {
        self.in_transit.iter().map(|(_, packet)| packet)
    }
}

impl MirrorTable {
    /// `earlier` gives the template of a group that is written before this one.
    pub fn compile(
        &self,
        names: &Names<'_>,
        earlier: impl FnOnce(usize) -> Option<Unit>,
        loc: Location<'_>,
    ) -> Result<Mirror> {
        let source = names.find(&self.group, loc.key("group"))?;
        let Some(senders) = earlier(source) else {
            return Err(loc.key("group").fault("a mirror must be written after its group"));
        };
        if senders.body.is_none_or(|body| body.packet_interval == 0.0) {
            let problem = "that group sends no packets; give its body a `packet_interval`";
            return Err(loc.key("group").fault(problem));
        }
        Ok(Mirror {
            source,
            delay: loc.key("delay").whole(self.delay, 0..=LONGEST_DELAY)?.into(),
            offset: loc.key("offset").level_point(self.offset)?,
        })
    }
}

impl Mirror {
    /// Spawns a unit like `template` for each sender, and gives them.
    pub fn spawn(
        &self,
        template: &Unit,
        senders: &[UnitId],
        queue: &mut PacketQueue,
        world: &mut World,
    ) -> Result<Vec<UnitId>> {
        queue.forget_removed(world);
        let mut receivers = Vec::with_capacity(senders.len());
        for &id in senders {
            let Some(sender) = world.unit(id) else { continue };
            let mut unit = template.facing(sender.facing);
            unit.position = self.image(sender.position, world);
            let receiver = world.spawn(unit)?;
            receivers.push(receiver);
            queue.links.push((id, receiver));
        }
        queue.links.sort_unstable();
        Ok(receivers)
    }

    /// Takes in the packets of the tick that has just been run.
    pub fn collect(&self, queue: &mut PacketQueue, world: &World) {
        for &sent in world.packets() {
            let first = queue.links.partition_point(|&(sender, _)| sender < sent.unit);
            let links = queue.links[first..].iter().take_while(|&&(sender, _)| sender == sent.unit);
            queue.in_transit.extend(links.map(|&(_, receiver)| {
                (receiver, Packet { position: self.image(sent.position, world), ..sent })
            }));
        }
    }

    /// Hands over the packets that are due. One whose receiver is no longer a pawn is lost.
    pub fn deliver(&self, queue: &mut PacketQueue, world: &mut World) -> Result<()> {
        while let Some(&(receiver, packet)) = queue.in_transit.front()
            && packet.tick + self.delay <= world.tick()
        {
            queue.in_transit.pop_front();
            if world.unit(receiver).is_some_and(|unit| unit.controller.is_some()) {
                world.deliver(receiver, &packet)?;
            }
        }
        queue
            .in_transit
            .shrink_to(fitting_capacity(queue.in_transit.len(), queue.in_transit.capacity()));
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
