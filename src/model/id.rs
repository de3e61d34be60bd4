//! Generational ids.

use std::fmt;
use std::num::NonZeroU64;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A slot, and which of its occupants is meant. Handles order by slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle(NonZeroU64);

impl Handle {
    /// Generations start at 1, which leaves 0 to mean "no id" in foreign code.
    #[inline]
    pub(crate) fn new(slot: usize, generation: u32) -> Self {
        debug_assert_ne!(generation, 0);
        let bits = (slot as u64) << 32 | u64::from(generation);
        Self(NonZeroU64::new(bits).unwrap_or(NonZeroU64::MAX))
    }

    #[inline]
    pub(crate) fn slot(self) -> usize {
        (self.0.get() >> 32) as usize
    }

    #[inline]
    pub(crate) fn generation(self) -> u32 {
        self.0.get() as u32
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot(), self.generation())
    }
}

impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Serde claims to be human-readable whenever it buffers, so a number is taken there too.
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(HandleVisitor)
        } else {
            deserializer.deserialize_u64(HandleVisitor)
        }
    }
}

struct HandleVisitor;

impl de::Visitor<'_> for HandleVisitor {
    type Value = Handle;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id such as 12v3")
    }

    fn visit_u64<E: de::Error>(self, bits: u64) -> Result<Handle, E> {
        NonZeroU64::new(bits)
            .map(Handle)
            .ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(0), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Handle, E> {
        let half = |digits: &str| digits.parse::<u32>().ok().map(u64::from);
        let bits = text
            .split_once('v')
            .and_then(|(slot, generation)| Some(half(slot)? << 32 | half(generation)?));
        self.visit_u64(bits.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &Self))?)
    }
}

macro_rules! entity_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// An id outlives its entity safely: it never comes to mean another one. Each kind of entity
        /// in each world has ids of its own, so a unit and a missile can have the same bits. It
        /// serialises as it displays, such as `12v3`, or in a compact format as its bits.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub(crate) Handle);

        impl $name {
            /// The id as a number that is never 0. The numbers order as the ids do.
            #[inline]
            pub fn to_bits(self) -> u64 {
                self.0.0.get()
            }

            /// The id that [`Self::to_bits`] gave this number for, or `None` for 0.
            pub fn from_bits(bits: u64) -> Option<Self> {
                NonZeroU64::new(bits).map(|bits| Self(Handle(bits)))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    };
}

entity_id! {
    /// Names a missile.
    MissileId
}

impl MissileId {
    /// It names no missile.
    pub const NONE: Self = Self(Handle(NonZeroU64::MAX));
}

entity_id! {
    /// Names a unit.
    UnitId
}

impl UnitId {
    /// In a command that is one of a [`Trigger`](super::Trigger)'s actions, the unit that set the
    /// trigger off. Anywhere else it names no unit.
    pub const CAUSE: Self = Self(Handle(NonZeroU64::MAX));
}

entity_id! {
    /// Names a solid.
    SolidId
}

entity_id! {
    /// Names a platform.
    PlatformId
}

entity_id! {
    /// Names a vine.
    VineId
}

entity_id! {
    /// Names a trigger.
    TriggerId
}

/// Names one of a world's movers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MoverId(pub(crate) u32);

/// Names one of a world's munitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MunitionId(pub(crate) u16);

/// Names one of a world's weapons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WeaponId(pub(crate) u16);

/// Names a kind of controller in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ControllerId(pub(crate) u8);

macro_rules! numbered {
    ($($name:ident),*) => {$(
        impl $name {
            /// Its place among those of its world, from 0.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The id with this [index](Self::index), or `None` if no world has so many.
            pub fn from_index(index: usize) -> Option<Self> {
                index.try_into().ok().map(Self)
            }
        }
    )*};
}

numbered!(MoverId, MunitionId, WeaponId, ControllerId);

impl ControllerId {
    /// [`PlayerController`](crate::PlayerController), which every world has as `player`.
    pub const PLAYER: Self = Self(0);
    /// [`AiController`](crate::AiController), which every world has as `ai`.
    pub const AI: Self = Self(1);
    /// [`RemoteController`](crate::RemoteController), which every world has as `remote`.
    pub const REMOTE: Self = Self(2);
    /// [`ScriptedController`](crate::ScriptedController), which every world has as `scripted`.
    pub const SCRIPTED: Self = Self(3);
}
