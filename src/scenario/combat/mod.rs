//! The tables of launchers, munitions and weapons.

mod aim;
mod launcher;
mod munition;
mod weapon;

pub(super) use aim::Aim;
pub(super) use launcher::{Launcher, LauncherState, LauncherTable};
pub(super) use munition::MunitionTable;
pub(super) use weapon::WeaponTable;
