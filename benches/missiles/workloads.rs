//! The scenes that are benchmarked. The determinism tests run the same ones at a small size.

use enfilade::{Hills, Mover, Overlay, Phase, Stress, TurnType, builtin_movers};

/// Long enough that flying outweighs launching and retiring.
const FAR: f32 = 100.0;

/// Each keeps `missiles` in the air and stresses one part of a tick. The last is the whole mix.
pub fn workloads(missiles: usize) -> enfilade::Result<Vec<(&'static str, Stress)>> {
    let of = |phases: &[Phase], overlays: &[Overlay], range: f32| {
        let mover = phases.iter().cloned().fold(Mover::builder("Tested"), |m, p| m.phase(p));
        let mover = overlays.iter().fold(mover, |mover, &overlay| mover.overlay(overlay));
        mover.build().map(|mover| Stress::new(missiles).movers([mover]).range(range))
    };
    let guided = || Phase::guidance().speed(20.0);
    let thrown = || Phase::throw().speed(20.0).throw_yaw(30.0).throw_pitch(10.0);
    let swaying = || [guided().overlay_scales([0.5, 0.3])];
    let (wave, orbit) = (Overlay::wave(6.0), Overlay::orbit((4.0, 2.0)).wavelength_change(0.2));
    let revolver = Overlay::revolver(180.0).acceleration(360.0);
    // Too slow a turn for the speed keeps a missile turning as hard as it can until it times out.
    let circling = || guided().turn_rate(60.0).arrival(enfilade::Arrival::Never).timeout(5.0);
    let hugging = guided().clearance(0.5).clearance_lookahead(3.0).clearance_acceleration(75.0);
    let hills = Hills::new(512.0).generate()?;
    Ok(vec![
        ("guidance", of(&[guided()], &[], FAR)?),
        ("guidance-turning", of(&[circling()], &[], 10.0)?),
        ("guidance-optimal", of(&[circling().turn_type(TurnType::Optimal)], &[], 10.0)?),
        (
            "powerslide",
            of(&[circling().powerslide_angle(20.0).powerslide_deceleration(30.0)], &[], 10.0)?,
        ),
        ("ballistic", of(&[Phase::ballistic().speed(20.0)], &[], FAR)?),
        ("parabola", of(&[Phase::parabola().speed(20.0).arc_height((4.0, 2.0))], &[], FAR)?),
        ("throw", of(&[thrown().gravity(2.0).timeout(5.0)], &[], FAR)?),
        ("blend", of(&[thrown().outro(enfilade::Outro::blend(0.0, -1.0)), guided()], &[], FAR)?),
        ("wave", of(&swaying(), &[wave], FAR)?),
        ("orbit", of(&swaying(), &[orbit], FAR)?),
        ("revolver", of(&swaying(), &[revolver], FAR)?),
        ("two-overlays", of(&swaying(), &[wave, revolver], FAR)?),
        ("terrain", of(&[hugging], &[], FAR)?.terrain(hills)),
        // At range 0 a missile arrives in its first tick.
        ("launch-and-retire", of(&[guided()], &[], 0.0)?),
        ("mix", Stress::new(missiles).movers(builtin_movers())),
    ])
}
