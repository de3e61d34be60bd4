use super::{Animator, Rig};
use crate::model::animation::{Activity, Agent, AgentInput, Clip, Pace};

const RATE: f32 = 100.0;

fn marine() -> Agent {
    Agent::new("Marine")
        .part("legs")
        .part("arms")
        .clip("stand", Clip::new(2.0))
        .clip("sprint", Clip::new(1.0))
        .clip("punch", Clip::new(1.0).fades(0.1, 0.2).part("arms"))
        .activity(Activity::Idle, "stand")
        .activity(Activity::Run, "sprint")
        .input("fight", AgentInput::new("punch", 1))
        .input("wave", AgentInput::new("stand", 1).alpha(0.5))
}

fn start() -> (Rig, Animator) {
    (Rig::new(&marine(), RATE).unwrap(), Animator::default())
}

/// The activity at a speed, and the seconds that its cycle lasts.
fn gait(rig: &Rig, activity: Activity, speed: f32) -> (Activity, f32) {
    let mut animator = Animator::default();
    animator.set_motion(rig, activity, speed, 0);
    let animation = animator.at(rig, 1);
    (animation.activity, (1000.0 / (animation.phase * RATE)).round() / 1000.0)
}

fn first_channel(rig: &Rig, animator: &Animator, tick: u64) -> Option<(String, f32)> {
    let playing = animator.at(rig, tick).channels[0]?;
    Some((rig.clips[usize::from(playing.clip)].name.clone(), playing.alpha))
}

#[test]
fn speed_picks_the_gait_and_the_length_of_its_cycle() {
    use Activity::{Idle, Run, Walk};
    let (rig, _) = start();
    for (speed, expected) in [
        (0.399, (Idle, 2.0)),
        (f32::NAN, (Idle, 2.0)),
        (0.4, (Walk, 3.6)),
        (2.899, (Walk, 1.101)),
        (2.9, (Run, 2.8)),
        (5.9, (Run, 1.3)),
        (f32::INFINITY, (Run, 0.8)),
    ] {
        assert_eq!(gait(&rig, Walk, speed), expected);
    }
    let pace = Pace::default().thresholds(1.0, 5.0).walk(6.0).run(0.5, 3.0, 4.0);
    let rig = Rig::new(&marine().pace(pace), RATE).unwrap();
    let gaits = [0.9, 4.0, 7.0].map(|speed| gait(&rig, Idle, speed));
    assert_eq!(gaits, [(Idle, 2.0), (Walk, 2.0), (Run, 1.5)]);
}

#[test]
fn each_activity_plays_its_own_clip_or_the_idle_one() {
    for (index, activity) in Activity::ALL.into_iter().enumerate() {
        assert_eq!(activity as usize, index);
        let agent = marine().clip("own", Clip::new(0.5)).activity(activity, "own");
        let (rig, mut animator) = (Rig::new(&agent, RATE).unwrap(), Animator::default());
        animator.set_motion(&rig, activity, index as f32 * 2.0, 0);
        let animation = animator.at(&rig, 60);
        assert_eq!((animation.activity, animation.clip), (activity, rig.clip("own")));
        assert_eq!(animation.phase == 1.0, matches!(activity, Activity::Jump | Activity::Land));
    }
    let (rig, mut animator) = start();
    animator.set_motion(&rig, Activity::Swim, 1.0, 0);
    assert_eq!(animator.at(&rig, 0).clip, rig.clip("stand"));
}

#[test]
fn the_phase_is_continuous_and_the_same_however_often_it_is_set() {
    let (rig, mut often) = start();
    let mut seldom = often;
    for (tick, speed) in (0..2000).map(|tick| (tick + (1 << 40), (1 + tick / 170) as f32)) {
        let before = often.at(&rig, tick).phase;
        often.set_motion(&rig, Activity::Walk, speed, tick);
        assert_eq!(often.at(&rig, tick).phase, before);
        if (tick - (1 << 40)) % 170 == 0 {
            seldom.set_motion(&rig, Activity::Walk, speed, tick);
        }
        assert_eq!(often.at(&rig, tick + 1), seldom.at(&rig, tick + 1));
    }
}

#[test]
fn a_pawn_punches_while_it_runs_and_higher_channels_cover_lower_ones() {
    let (rig, mut animator) = start();
    animator.set_motion(&rig, Activity::Run, 5.0, 0);
    animator.play(&rig, rig.clip("punch").unwrap(), 1, 1.0, 0);
    let weights = |animator: &Animator| {
        [0, 1].map(|part| Vec::from_iter(animator.at(&rig, 50).weights(part)))
    };
    assert_eq!(animator.at(&rig, 50).clip, rig.clip("sprint"));
    assert_eq!(weights(&animator), [[1.0, 0.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0, 0.0]]);
    animator.play(&rig, rig.clip("stand").unwrap(), 3, 0.25, 0);
    assert_eq!(weights(&animator), [[0.75, 0.0, 0.0, 0.25, 0.0], [0.0, 0.75, 0.0, 0.25, 0.0]]);
}

#[test]
fn a_clip_fades_in_and_out_and_ends_on_time() {
    let (rig, mut animator) = start();
    animator.play(&rig, rig.clip("punch").unwrap(), 2, 0.5, 1000);
    let playing = [1000, 1005, 1050, 1090, 1100].map(|tick| animator.at(&rig, tick).channels[1]);
    let expected =
        [Some((0.0, 0.0)), Some((0.05, 0.25)), Some((0.5, 0.5)), Some((0.9, 0.25)), None];
    assert_eq!(playing.map(|playing| playing.map(|clip| (clip.phase, clip.alpha))), expected);
    assert_eq!(
        [0, 1, 2, 9].map(|channel| animator.end_of(channel)),
        [None, None, Some(1100), None]
    );

    let before = animator;
    animator.play(&rig, 99, 2, 1.0, 0);
    animator.play(&rig, 0, 0, 1.0, 0);
    animator.set_input(&rig, 200, true, 0);
    assert_eq!(animator, before);
}

#[test]
fn an_input_holds_its_clip_and_returns_when_its_channel_is_free() {
    let (rig, mut animator) = start();
    let (fight, wave) = (rig.input("fight").unwrap(), rig.input("wave").unwrap());
    animator.set_input(&rig, wave, true, 0);
    animator.set_input(&rig, fight, true, 0);
    animator.set_input(&rig, fight, true, 499);
    assert_eq!(first_channel(&rig, &animator, 500), Some(("punch".into(), 1.0)));
    assert_eq!(animator.end_of(1), None);
    animator.set_input(&rig, fight, false, 500);
    assert_eq!(first_channel(&rig, &animator, 510), Some(("punch".into(), 0.5)));
    assert_eq!(first_channel(&rig, &animator, 520), Some(("stand".into(), 0.5)));
    animator.set_input(&rig, wave, false, 600);
    assert_eq!(first_channel(&rig, &animator, 600), None);
}

#[test]
fn a_reload_keeps_what_the_new_agent_still_names() {
    let (old, mut animator) = start();
    animator.set_motion(&old, Activity::Run, 3.0, 0);
    animator.set_input(&old, old.input("fight").unwrap(), true, 0);
    animator.play(&old, old.clip("sprint").unwrap(), 2, 1.0, 0);
    let before = animator.at(&old, 40);

    let grown = marine().clip("aim", Clip::new(1.0)).input("aim", AgentInput::new("aim", 1));
    let new = Rig::new(&grown.clip("sprint", Clip::new(3.0)), RATE).unwrap();
    animator.carry_over(&old, &new, 40);
    assert_eq!(animator.at(&new, 40).phase, before.phase);
    assert_eq!(first_channel(&new, &animator, 40), Some(("punch".into(), 1.0)));
    assert_eq!(animator.end_of(2), Some(300));
    animator.set_input(&new, new.input("fight").unwrap(), false, 40);
    assert_eq!(animator.end_of(1), Some(60));

    let bare = Rig::new(&Agent::new("Marine"), RATE).unwrap();
    animator.carry_over(&new, &bare, 50);
    assert_eq!((animator.at(&bare, 50).clip, animator.at(&bare, 50).channels), (None, [None; 4]));
}

#[test]
fn an_agent_is_data() {
    let text = r#"
        name = "Marine"
        parts = ["legs", "arms"]
        activities = { idle = "stand", run = "sprint" }
        [clips]
        stand.length = 2
        sprint.length = 1
        punch = { length = 1, fade_in = 0.1, fade_out = 0.2, parts = ["arms"] }
        [inputs]
        fight = { clip = "punch", channel = 1 }
        wave = { clip = "stand", channel = 1, alpha = 0.5 }"#;
    assert_eq!(toml::from_str(text), Ok(marine()));
    assert!(toml::from_str::<Agent>(&text.replace("fade_in", "fadein")).is_err());
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&marine()).unwrap()), Ok(marine()));
}

#[test]
fn a_faulty_agent_is_refused() {
    for (agent, expected) in [
        (marine().activity(Activity::Fly, "stnad"), "did you mean `stand`?"),
        (marine().clip("kick", Clip::new(1.0).part("leg")), "did you mean `legs`?"),
        (marine().clip("kick", Clip::new(f32::NAN)), "a clip's length is NaN"),
        (marine().input("duck", AgentInput::new("stand", 5)), "from 1 to 4"),
        (marine().part("legs"), "only once"),
        ((0..31).fold(marine(), |agent, part| agent.part(part.to_string())), "at most 32"),
        (marine().pace(Pace::default().walk(2.0)), "`walk_cycle`"),
        (marine().pace(Pace::default().thresholds(0.4, 1.9)), "`run_offset`"),
    ] {
        let error = Rig::new(&agent, RATE).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
