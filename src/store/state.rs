//! Declaring state once, for both its copy and its hash.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};
use serde::Serialize;

use super::codec::encode;
use super::digest::Digest;
use super::workers::Workers;
use crate::lanes::{Frame, V2, V3};
use crate::model::{
    Barrier, Classes, ControllerId, Handle, Jammer, MissileId, MoverId, MunitionId, PlatformId,
    Shield, SolidId, Stance, Team, TriggerId, UnitId, VineId, WeaponId,
};

/// A value that is a part of the state hash.
pub(crate) trait Hashed {
    /// `workers` are for values that are large enough to be hashed in parallel.
    fn digest(&self, digest: &mut Digest, workers: &Workers);

    #[cfg(test)]
    fn hash_alone(&self) -> u64 {
        let mut digest = Digest::new(b"alone   ");
        self.digest(&mut digest, &Workers::new(1));
        digest.finish()
    }
}

/// Declares a struct of state, with its `Clone` and its [`Hashed`].
///
/// `clone_from` keeps each field's buffer, which the derived one does not, so a checkpoint allocates
/// nothing. Every field is copied, and is hashed by its own [`Hashed`] unless it says otherwise:
///
/// | After the type | The field is hashed |
/// |---|---|
/// | `=> serialised` | as serde writes it |
/// | `=> by(method)` | by `self.method(digest, workers)`, for one whose order or dead rows must not show |
/// | `=> derived` | not at all, since the other fields decide it, or it never shows in a result |
///
/// A struct that starts with `copy` derives `Clone` and `Copy` instead.
macro_rules! state {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {$(
            $(#[$field_meta:meta])*
            $field_vis:vis $field:ident: $type:ty $(=> $how:ident $(($method:ident))?)?,
        )*}
    ) => {
        $(#[$meta])*
        $vis struct $name { $($(#[$field_meta])* $field_vis $field: $type,)* }

        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }

        $crate::store::state!(@hashed $name { $($field [$($how $($method)?)?])* });
    };
    (
        copy
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {$(
            $(#[$field_meta:meta])*
            $field_vis:vis $field:ident: $type:ty $(=> $how:ident $(($method:ident))?)?,
        )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        $vis struct $name { $($(#[$field_meta])* $field_vis $field: $type,)* }

        $crate::store::state!(@hashed $name { $($field [$($how $($method)?)?])* });
    };
    (@hashed $name:ident { $($field:ident $how:tt)* }) => {
        impl $crate::store::Hashed for $name {
            #[inline]
            fn digest(&self, digest: &mut $crate::store::Digest, _workers: &$crate::store::Workers) {
                $($crate::store::state!(@field self.$field $how digest _workers);)*
            }
        }
    };
    (@field $this:ident.$field:ident [] $digest:ident $workers:ident) => {
        $crate::store::Hashed::digest(&$this.$field, $digest, $workers)
    };
    (@field $this:ident.$field:ident [serialised] $digest:ident $workers:ident) => {
        $digest.add_serialised(&$this.$field)
    };
    (@field $this:ident.$field:ident [by $method:ident] $digest:ident $workers:ident) => {
        $this.$method($digest, $workers)
    };
    (@field $this:ident.$field:ident [derived] $digest:ident $workers:ident) => {
        _ = &$digest
    };
}
pub(crate) use state;

/// A definition that never changes, and is therefore digested at most once and shared by checkpoints.
#[derive(Debug)]
pub(crate) struct Definition<T>(Arc<(OnceLock<u64>, T)>);

impl<T> Definition<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new((OnceLock::new(), value)))
    }
}

impl<T> Clone for Definition<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Definition<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0.1
    }
}

/// Implements [`Hashed`] for types whose values are each one of another such type.
macro_rules! hashed_as {
    ($($($type:ty),+: |$value:ident| $plain:expr;)*) => {$($(
        impl Hashed for $type {
            #[inline(always)]
            fn digest(&self, digest: &mut Digest, workers: &Workers) {
                let $value = *self;
                $plain.digest(digest, workers);
            }
        }
    )+)*};
}

hashed_as! {
    bool, u8, u16, u32, usize: |number| number as u64;
    i32: |number| number as u32;
    f32, f64: |number| number.to_bits();
    V2, Vec2: |vector| [vector.x, vector.y];
    V3, Vec3: |vector| [vector.x, vector.y, vector.z];
    Frame: |frame| [frame.forward, frame.up];
    Handle: |handle| (handle.slot(), handle.generation());
    MissileId, UnitId, SolidId, PlatformId, VineId, TriggerId: |id| id.to_bits();
    MoverId, MunitionId, WeaponId, ControllerId: |id| id.index();
    Classes: |classes| classes.to_bits();
    Team: |team| team.index() << 8 | usize::from(team.number().unwrap_or(0));
    Stance: |stance| stance as u8;
    Shield: |it| [it.points, it.armour, it.recharge, it.delay];
    Barrier: |it| ([it.radius, it.points, it.recharge], it.reflects);
    Jammer: |it| it.range;
}

impl Hashed for u64 {
    #[inline(always)]
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add(*self);
    }
}

impl Hashed for str {
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add_bytes(self.as_bytes());
    }
}

impl<T: Serialize> Hashed for Definition<T> {
    #[inline]
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add(*self.0.0.get_or_init(|| {
            let mut digest = Digest::new(b"defined ");
            // With the names of its fields, since those that are left out would be ambiguous.
            digest.add_bytes(&encode(&**self).expect("a definition is plain data"));
            digest.finish()
        }));
    }
}

impl<T: Hashed + ?Sized> Hashed for Arc<T> {
    #[inline]
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        T::digest(self, digest, workers);
    }
}

impl<T: Hashed> Hashed for Option<T> {
    #[inline]
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        digest.add(self.is_some());
        self.iter().for_each(|value| value.digest(digest, workers));
    }
}

impl<A: Hashed, B: Hashed> Hashed for (A, B) {
    #[inline(always)]
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        self.0.digest(digest, workers);
        self.1.digest(digest, workers);
    }
}

impl<T: Hashed, const N: usize> Hashed for [T; N] {
    #[inline(always)]
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        self.iter().for_each(|item| item.digest(digest, workers));
    }
}

macro_rules! hashed_in_order {
    ($($list:ty),*) => {$(
        impl<T: Hashed> Hashed for $list {
            fn digest(&self, digest: &mut Digest, workers: &Workers) {
                digest.add(self.len() as u64);
                self.iter().for_each(|item| item.digest(digest, workers));
            }
        }
    )*};
}

hashed_in_order!([T], Vec<T>, VecDeque<T>);

impl<K: Hashed, V: Hashed> Hashed for BTreeMap<K, V> {
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        digest.add(self.len() as u64);
        for (key, value) in self {
            key.digest(digest, workers);
            value.digest(digest, workers);
        }
    }
}
