//! Movement packets, by which a pawn follows one in another world.

use bytemuck::{Pod, Zeroable};
use engine::Packet;

use crate::bodies::{FOOTINGS, GAITS};
use crate::error::{EnfiladeStatus, Result};
use crate::ids::{self, EnfiladeId};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

/// How a pawn is moving.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladePacket {
    /// The sender, its tag and its tick, in its own world.
    pub unit: EnfiladeId,
    pub tag: u64,
    pub tick: u64,
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    pub facing: f32,
    /// An `ENFILADE_GAIT_`, and an `ENFILADE_FOOTING_`.
    pub gait: u32,
    pub footing: u32,
    pub reserved: u32,
}

impl EnfiladePacket {
    fn resolve(self) -> Result<Packet> {
        let mut packet = Packet::new(ids::unit(self.unit)?, self.tick, self.position.into());
        (packet.tag, packet.velocity, packet.facing) =
            (self.tag, self.velocity.into(), self.facing);
        packet.gait = GAITS.decode("`gait`", self.gait)?;
        packet.footing = FOOTINGS.decode("`footing`", self.footing)?;
        Ok(packet)
    }
}

/// What pawns with a `packet_interval` sent in the latest tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_packets(
    world: *const EnfiladeWorld,
    out: *mut EnfiladePacket,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        memory::report((out, size, capacity), count, world.packets(), |packet| EnfiladePacket {
            unit: packet.unit.to_bits(),
            tag: packet.tag,
            tick: packet.tick,
            position: packet.position.into(),
            velocity: packet.velocity.into(),
            facing: packet.facing,
            gait: GAITS.encode(packet.gait),
            footing: FOOTINGS.encode(packet.footing),
            reserved: 0,
        })
    })
}

/// Hands each pawn the packet at its index in the list. The `remote` controller follows them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_deliver(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    packets: *const EnfiladePacket,
    size: usize,
    count: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        let packets = memory::structs("packets", (packets, size, count), EnfiladePacket::resolve)?;
        Ok(world.deliver_all(&Vec::from_iter(ids::units(ids, count)?.into_iter().zip(packets)))?)
    })
}
