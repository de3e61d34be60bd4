//! Both are right-handed. Enfilade has +Z up, and Bevy +Y.

use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

/// A point or a direction of Enfilade's, in Bevy's axes.
pub fn to_y_up(vector: enfilade::Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.z, -vector.y)
}

/// The reverse of [`to_y_up`].
pub fn from_y_up(vector: Vec3) -> enfilade::Vec3 {
    enfilade::vec3(vector.x, -vector.z, vector.y)
}

pub fn facing(position: enfilade::Vec3, forward: enfilade::Vec3, up: enfilade::Vec3) -> Transform {
    Transform::from_translation(to_y_up(position)).looking_to(to_y_up(forward), to_y_up(up))
}

/// A yaw counts from +X, which is a quarter turn to the right of Bevy's forward.
pub fn standing(pose: &enfilade::UnitPose) -> Transform {
    let yaw = Quat::from_rotation_y((pose.yaw - 90.0).to_radians());
    let bank = Quat::from_rotation_z(pose.bank.to_radians());
    Transform::from_translation(to_y_up(pose.position)).with_rotation(yaw * bank)
}
