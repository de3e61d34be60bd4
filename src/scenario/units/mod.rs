//! The tables of groups, their orders and their tiers of detail.

mod group;
mod kind;
mod lod;
mod mirror;
mod order;
mod policy;
mod waves;

pub(super) use group::{Group, GroupTable, Layout, Spots};
pub(super) use kind::UnitTypeTable;
pub(super) use lod::{LodTable, ObserverTable, Observers};
pub(super) use mirror::PacketQueue;
pub(super) use order::{GroupOrder, OrderTable, subject_for};
pub(super) use policy::{PolicyTable, policy_name};
