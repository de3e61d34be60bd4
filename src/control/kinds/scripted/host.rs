//! What a script's commands and conditions mean for a pawn.

use glam::{Vec2, Vec3};

use super::nodes::{distance, locate, nearest};
use super::walk::{NEAR, Walk, WalkEnd};
use crate::animation::Animator;
use crate::control::Pawn;
use crate::control::pawn::Request;
use crate::lanes::Lanes;
use crate::model::{Command, Gait, Launch, Order, Target, Trace, UnitEventKind};
use crate::script::{Argument, Host, NameKind, Node, Script};
use crate::store::{KeyedRng, Moment};

pub(super) struct PawnHost<'p, 'a> {
    pawn: &'p mut Pawn<'a>,
    script: &'p Script,
    walk: &'p mut Option<Walk>,
    /// How the latest walk ended, and the point that one last reached.
    pub ended: WalkEnd,
    pub last_point: Option<Vec2>,
    pub has_set_out: bool,
    /// A copy with the clips of this run, which the world has yet to hear of.
    animator: Option<Animator>,
}

impl<'p, 'a> PawnHost<'p, 'a> {
    pub fn new(pawn: &'p mut Pawn<'a>, script: &'p Script, walk: &'p mut Option<Walk>) -> Self {
        let ended = WalkEnd::at(Moment::at(pawn.tick()));
        Self { pawn, script, walk, ended, last_point: None, has_set_out: false, animator: None }
    }

    fn name(&self, kind: NameKind, index: usize) -> &'p str {
        &self.script.mentions(kind)[index].name
    }

    fn target(&self, node: Node) -> Option<Target> {
        match node {
            Node::Unit(unit) => self.pawn.unit(unit).map(|_| unit.into()),
            Node::Named(index) => nearest(self.pawn, self.name(NameKind::Node, index)),
        }
    }

    /// The top of a unit, or a point that is no lower than just above the ground.
    fn sighted(&self, target: Target) -> Option<Vec3> {
        let (position, radius) = locate(self.pawn, target)?;
        let ground =
            self.pawn.terrain().map_or(f32::MIN, |terrain| terrain.height_at(position.truncate()));
        Some(position.with_z((position.z + radius.at_least(NEAR)).at_least(ground + NEAR)))
    }

    fn command(&mut self, command: Option<Command>) {
        match command {
            Some(command) => self.pawn.command(command),
            None => self.pawn.report(UnitEventKind::Refused),
        }
    }
}

impl Host for PawnHost<'_, '_> {
    fn tick(&self) -> u64 {
        self.pawn.tick()
    }

    fn tick_rate(&self) -> f32 {
        self.pawn.tick_rate()
    }

    fn draw(&self, counter: u32) -> f32 {
        KeyedRng::new(self.pawn.snapshot.seed.rotate_left(32), !self.pawn.id().to_bits())
            .unit(0_u32, counter)
    }

    fn distance_to(&self, node: Node) -> Option<f32> {
        distance(self.pawn, self.target(node)?)
    }

    fn sees(&self, node: Node) -> bool {
        let ends = self
            .sighted(self.pawn.id().into())
            .zip(self.target(node).and_then(|node| self.sighted(node)));
        ends.map(|(eye, seen)| Trace::ray(eye, seen)).is_some_and(|ray| {
            ray.check().is_ok() && self.pawn.snapshot.surroundings.geometry.trace(&ray).is_none()
        })
    }

    fn is_occupied(&self, trigger: usize) -> bool {
        let triggers = self.pawn.snapshot.surroundings.triggers;
        let trigger = triggers.find(self.name(NameKind::Trigger, trigger));
        trigger
            .is_some_and(|trigger| triggers.present(trigger).is_ok_and(|units| !units.is_empty()))
    }

    fn is_walking(&self) -> bool {
        self.walk.is_some()
    }

    fn arrival(&self) -> f64 {
        self.ended.when.since(Moment::at(self.tick()))
    }

    fn animation_end(&self, channel: u8) -> Option<(u64, f64)> {
        let stored =
            || self.pawn.snapshot.shared.animations.of(self.pawn.slot).map(|(own, _)| own.animator);
        let animator = self.animator.or_else(stored)?;
        Some((animator.end_of(channel)?, animator.remainder_of(channel).into()))
    }

    fn walk(&mut self, node: Node, run: bool, delay: f64) {
        let index = if let Node::Named(index) = node { Some(index as u32) } else { None };
        if run || self.pawn.gait() == Gait::Run {
            self.pawn.set_gait(if run { Gait::Run } else { Gait::Walk });
        }
        let start = Moment::at(self.tick()).after(delay);
        let from = self.ended.corner.unwrap_or(self.pawn.point());
        let walk = |target| Walk::new(self.pawn, (target, index), start, from, self.last_point);
        *self.walk = self.target(node).map(walk);
        self.has_set_out = true;
        if self.walk.is_none() {
            self.pawn.report(UnitEventKind::LostTarget);
        }
    }

    fn play(&mut self, clip: usize, channel: u8, delay: f64) {
        let (name, tick) = (self.name(NameKind::Clip, clip), self.tick());
        let Some((own, rig)) = self.pawn.snapshot.shared.animations.of(self.pawn.slot) else {
            return;
        };
        let Some(clip) = rig.clip(name) else { return self.command(None) };
        let delay = delay as f32;
        self.pawn.request(Request::Play { clip, channel, alpha: 1.0, delay });
        self.animator.get_or_insert(own.animator).play_late(rig, clip, channel, 1.0, (tick, delay));
    }

    fn fire(&mut self, trigger: usize) {
        let trigger =
            self.pawn.snapshot.surroundings.triggers.find(self.name(NameKind::Trigger, trigger));
        self.command(trigger.map(|trigger| Command::Fire(trigger, Some(self.pawn.id()))));
    }

    /// It goes through the world, so that a kind that wraps this one can take it.
    fn behave(&mut self, behaviour: usize, argument: Argument) {
        let order = Order::named(self.name(NameKind::Behaviour, behaviour).to_owned());
        let order = match argument {
            Argument::None => Some(order),
            Argument::Number(amount) => Some(order.amount(amount)),
            Argument::Node(node) => self.target(node).and_then(|target| match target {
                Target::Unit(unit) => Some(order.unit(unit)),
                _ => locate(self.pawn, target)
                    .map(|(position, _)| order.points([position.truncate()])),
            }),
        };
        self.command(order.map(|order| Command::Order(self.pawn.id(), order)));
    }

    fn attack(&mut self, mover: usize, node: Node) {
        let (Some(target), Some(muzzle)) = (self.target(node), self.sighted(self.pawn.id().into()))
        else {
            return;
        };
        let mover =
            self.pawn.snapshot.surroundings.movers.id(self.name(NameKind::Mover, mover)).ok();
        let launch = mover.map(|mover| Launch::new(mover, muzzle, target).launcher(self.pawn.id()));
        self.command(launch.map(Command::Launch));
    }
}
