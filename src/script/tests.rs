use super::cursor::BUDGET;
use super::{Argument, Cursor, Host, NameKind, Node, Script, Wait};
use crate::model::{Error, UnitId};
use crate::store::KeyedRng;

const GUARD: &str = "\
ontrigger Alarm gotolabel Chase
:Inner
ontrigger Swap gotolabel Outer
gotoactor Gate
gotolabel Inner
:Outer
ontrigger Swap gotolabel Inner
gotoactor \"North tower\"
gotolabel Outer
:Chase
offtrigger Swap
gotoactor intruder run
attack Dart
if sees intruder gotolabel Chase
gotolabel Inner";

#[derive(Default)]
struct Pawn {
    tick: u64,
    is_walking: bool,
    distance: Option<f32>,
    clip_ends: [Option<u64>; 5],
    log: Vec<String>,
}

impl Host for Pawn {
    fn tick(&self) -> u64 {
        self.tick
    }
    fn tick_rate(&self) -> f32 {
        32.0
    }
    fn draw(&self, counter: u32) -> f32 {
        KeyedRng::new(1, 1).unit(0_u32, counter)
    }
    fn distance_to(&self, _: Node) -> Option<f32> {
        self.distance
    }
    fn sees(&self, _: Node) -> bool {
        self.distance.is_some()
    }
    fn is_occupied(&self, trigger: usize) -> bool {
        trigger == 0
    }
    fn is_walking(&self) -> bool {
        self.is_walking
    }
    fn animation_end(&self, channel: u8) -> Option<(u64, f64)> {
        self.clip_ends[usize::from(channel)].map(|end| (end, 0.0))
    }
    fn arrival(&self) -> f64 {
        0.0
    }
    fn walk(&mut self, node: Node, run: bool, _: f64) {
        self.log.push(format!("{} {node:?}", if run { "run" } else { "walk" }));
    }
    fn play(&mut self, _: usize, channel: u8, _: f64) {
        self.clip_ends[usize::from(channel)] = Some(self.tick + 10 * u64::from(channel));
    }
    fn fire(&mut self, trigger: usize) {
        self.log.push(format!("fire {trigger}"));
    }
    fn behave(&mut self, behaviour: usize, argument: Argument) {
        self.log.push(format!("behave {behaviour} {argument:?}"));
    }
    fn attack(&mut self, mover: usize, node: Node) {
        self.log.push(format!("attack {mover} {node:?}"));
    }
}

fn script(text: &str) -> Script {
    Script::compile("s", text).unwrap()
}

fn start(text: &str) -> (Script, Cursor, Pawn) {
    (script(text), Cursor::default(), Pawn::default())
}

fn errors(text: &str) -> Vec<String> {
    Script::compile("s", text).unwrap_err().to_string().lines().map(Into::into).collect()
}

#[test]
fn a_guard_changes_route_and_chases_the_intruder() {
    let (script, mut cursor, mut pawn) = start(GUARD);
    let (alarm, swap) = (0, 1);
    assert!(!cursor.signal(&script, alarm, None));
    pawn.is_walking = true;
    for event in [swap, swap, alarm] {
        assert_eq!([(); 2].map(|()| cursor.run(&script, &mut pawn)), [Wait::Walking; 2]);
        assert!(cursor.signal(&script, event, UnitId::from_bits(event as u64 + 7)));
    }
    cursor.run(&script, &mut pawn);
    assert!(!cursor.signal(&script, swap, None));
    pawn.is_walking = false;
    cursor.run(&script, &mut pawn);
    let patrol = ["walk Named(0)", "walk Named(1)", "walk Named(0)"];
    let chase = ["run Unit(UnitId(0v7))", "attack 0 Unit(UnitId(0v7))", "walk Named(0)"];
    assert_eq!(pawn.log, [patrol, chase].concat());
}

#[test]
fn with_no_intruder_its_commands_are_skipped() {
    let (script, mut cursor, mut pawn) =
        start("gotoactor intruder\nattack A\nbehave B intruder\nbehave B -2.5\nbehave C \"7\"");
    assert_eq!(cursor.run(&script, &mut pawn), Wait::Until(1));
    assert_eq!(cursor.run(&script, &mut pawn), Wait::Ended);
    assert_eq!(pawn.log, ["behave 0 Number(-2.5)", "behave 1 Node(Named(0))"]);
}

#[test]
fn conditions_decide_branches() {
    for (condition, distance, holds) in [
        ("near A 3", Some(3.0), true),
        ("near A 3", Some(3.1), false),
        ("not near A 3", None, true),
        ("exists A", None, false),
        ("sees A", Some(1.0), true),
        ("sees intruder", Some(1.0), false),
        ("not occupied T", None, false),
        ("chance 0", None, false),
        ("chance 1", None, true),
    ] {
        let (script, mut cursor, mut pawn) =
            start(&format!("if {condition} gotolabel Y\nsleep 1\n:Y"));
        pawn.distance = distance;
        assert_eq!(cursor.run(&script, &mut pawn) == Wait::Ended, holds, "{condition}");
    }
    let (script, mut cursor, mut pawn) =
        start(":A\nsleep 0\nif not chance 0.25 gotolabel A\ntrigger T\ngotolabel A");
    for tick in 0..4000 {
        pawn.tick = tick;
        assert_eq!(cursor.run(&script, &mut pawn), Wait::Until(tick + 1));
    }
    assert!((900..1100).contains(&pawn.log.len()));
}

#[test]
fn sleeps_do_not_drift_however_seldom_the_pawn_runs() {
    for period in [1, 5, 32, 128] {
        let (script, mut cursor, mut pawn) = start(":A\nsleep 0.1\ntrigger T\ngotolabel A");
        for tick in (0..=6400).step_by(period) {
            pawn.tick = tick;
            assert!(matches!(cursor.run(&script, &mut pawn), Wait::Until(due) if due > tick));
        }
        assert_eq!(pawn.log.len(), 2000);
    }
}

#[test]
fn finishanim_waits_for_the_last_clip_played_or_a_given_channel() {
    let (script, mut cursor, mut pawn) =
        start("finishanim\nplayanim A 3\nplayanim B 2\nfinishanim\nfinishanim 3\nsleep 1");
    for (tick, wait) in [(0, Wait::Animation(20)), (20, Wait::Animation(30)), (45, Wait::Until(62))]
    {
        pawn.tick = tick;
        assert_eq!(cursor.run(&script, &mut pawn), wait);
    }
}

#[test]
fn a_loop_that_never_waits_is_warned_of_and_cut() {
    let (script, mut cursor, mut pawn) = start("\n:A\ntrigger T\ngotolabel A\nsleep 1\nend");
    assert_eq!(cursor.run(&script, &mut pawn), Wait::OutOfBudget { line: 4 });
    assert_eq!(pawn.log.len(), BUDGET / 2);
    let warnings: Vec<_> = script.warnings().iter().map(ToString::to_string).collect();
    let busy = "s:4:1: this loop can go round without waiting; add a `sleep`";
    assert_eq!(warnings, [busy, "s:5:1: nothing leads to this command"]);
    assert_eq!(self::script(GUARD).warnings(), []);
}

#[test]
fn a_cursor_carries_over_to_the_same_label_or_the_top() {
    let (old, mut cursor, mut pawn) = start(GUARD);
    cursor.run(&old, &mut pawn);
    cursor.signal(&old, 1, None);
    cursor.run(&old, &mut pawn);
    let kept =
        "ontrigger New gotolabel Inner\n:Inner\nontrigger Swap gotolabel Inner\nsleep 1\n:OUTER";
    for (new, wait, is_armed) in [
        (GUARD, Wait::Walking, true),
        (kept, Wait::Ended, true),
        ("sleep 2", Wait::Until(64), false),
    ] {
        let (new, mut cursor) = (script(new), cursor);
        cursor.carry_over(&old, &new);
        assert_eq!(cursor.run(&new, &mut pawn), wait);
        assert_eq!([0, 1].map(|event| cursor.signal(&new, event, None)), [is_armed; 2]);
    }
}

#[test]
fn text_works_as_people_save_it() {
    let plain = script(":Top\nSLEEP 1\n\nGotoLabel TOP");
    for ending in ["\r\n", "\r"] {
        let saved = "\u{FEFF}:Top ; a\n\tSLEEP  1# b\n// c\nGotoLabel TOP \n".replace('\n', ending);
        assert_eq!(script(&saved).hash(), plain.hash());
    }
    assert_ne!(script(":Top\nSLEEP 2\n\nGotoLabel TOP").hash(), plain.hash());
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&plain).unwrap()), Ok(plain));
    assert!(serde_json::from_str::<Script>(r#"{"name": "s", "text": "slep"}"#).is_err());
}

#[test]
fn every_error_names_its_place_and_what_was_expected() {
    let text = ":Patrol\ngotolable X\ngotolabel Patorl\nsleep NaN\n\
                :patrol\nif near É\ntrigger \"A\nend 3";
    let expected = [
        ("s:2:1: found `gotolable`; expected one of", "did you mean `gotolabel`?"),
        ("s:3:11: there is no label `Patorl`", "did you mean `Patrol`?"),
        ("s:4:7: found `NaN`", "expected seconds from 0 to 1000000"),
        ("s:5:2: found `patrol`", "line 1 has this one"),
        ("s:6:10: the line ends", "expected a distance from 0 to 1000000"),
        ("s:7:9: ", "expected a closing `\"`"),
        ("s:8:5: found `3`; expected the end of the line", ""),
    ];
    assert_eq!(errors(text).len(), expected.len());
    for (error, (start, end)) in errors(text).iter().zip(expected) {
        assert!(error.starts_with(start) && error.ends_with(end), "{error}");
    }
    assert_eq!(errors(&"x\n".repeat(50)).len(), 20);
    assert!(errors(&"end\n".repeat(10_001))[0].contains("too long"));
    assert!(
        errors(&(":A\n".to_owned() + &"ontrigger E gotolabel A\n".repeat(65)))[0].contains("64")
    );
}

#[test]
fn names_are_listed_once_and_checked() {
    let script = script(GUARD);
    let nodes =
        script.mentions(NameKind::Node).iter().map(|node| (&*node.name, node.position.line));
    assert_eq!(nodes.collect::<Vec<_>>(), [("Gate", 4), ("North tower", 8)]);
    assert_eq!(
        script.check_names(&[(NameKind::Node, vec!["North tower", "Well", "Gate"])]),
        Ok(())
    );
    let error = script.check_names(&[(NameKind::Mover, vec!["Darts"])]).unwrap_err();
    assert_eq!(error.to_string(), "s:13:8: there is no mover `Dart`; did you mean `Darts`?");
}

#[test]
fn mangled_text_is_refused_with_a_place_or_runs() {
    let pieces =
        ["\"", ":", "\r", "é", "\0", " ", "//", "\n", "not", "1e9", "\u{FEFF}", &"é".repeat(300)];
    for seed in 0..3000 {
        let draw = |counter, below: usize| {
            (KeyedRng::new(seed, 0).unit(0_u32, counter) * below as f32) as usize
        };
        let (mut text, at) = (GUARD.to_owned(), draw(0, GUARD.len() - 9));
        text.replace_range(at..at + draw(1, 9), pieces[draw(2, pieces.len())]);
        match Script::compile("s", &text) {
            Ok(script) => {
                let wait = Cursor::default().run(&script, &mut Pawn::default());
                assert!(!matches!(wait, Wait::OutOfBudget { .. }) || !script.warnings().is_empty());
            }
            Err(Error::File { diagnostics }) => {
                assert!(diagnostics.iter().all(|d| d.excerpt.get(d.highlight.clone()).is_some()));
            }
            Err(other) => panic!("{other}"),
        }
    }
}
