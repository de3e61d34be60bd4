//! A platform's definition apart from its path, which many platforms may share.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::model::{OnCrush, Path, Platform, PlatformKind, PlatformRotation, Surface};

/// Declares a [`Platform`] that has its path's index in place of the path.
macro_rules! definition {
    ($($(#[$meta:meta])* $field:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        pub(super) struct Definition {
            pub path: usize,
            $($(#[$meta])* $field: $type,)*
        }

        impl Definition {
            pub fn of(platform: &Platform, path: usize) -> Self {
                Self { path, $($field: platform.$field,)* }
            }

            pub fn on(&self, path: Path) -> Platform {
                Platform { path, $($field: self.$field,)* }
            }
        }
    };
}

definition! {
    offset: Vec3,
    size: Vec3,
    speed: f32,
    start: f32,
    kind: PlatformKind,
    switched: bool,
    active: bool,
    frozen: bool,
    delay: f32,
    shake: f32,
    pause: f32,
    rotation: PlatformRotation,
    on_missile: bool,
    on_use: bool,
    #[serde(default)]
    on_crush: OnCrush,
    surface: Surface,
    tag: u64,
}
