//! The purposes of a missile's random draws.

/// What a random draw is for. The numbers are part of the rules: changing one changes flights.
///
/// A draw for a field that phases inherit has the counter 0, so that the value is drawn once for
/// the whole flight. Other draws count the phase or the overlay.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    Speed = 0,
    Acceleration = 1,
    TurnRate = 2,
    TurnAcceleration = 3,
    FlightTime = 4,
    ArcHeight = 5,
    ThrowYaw = 6,
    ThrowPitch = 7,
    ThrowSide = 8,
    Outro = 9,
    OutroAltitude = 10,
    Scale = 11,
    Polarity = 12,
    Wavelength = 13,
    WavelengthChange = 14,
    SwingGoal = 15,
    SwingSpeed = 16,
    SwingTopSpeed = 17,
    SwingAcceleration = 18,
}

impl From<Draw> for u32 {
    #[inline(always)]
    fn from(draw: Draw) -> Self {
        draw as Self
    }
}
