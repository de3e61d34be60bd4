//! The controller for a pawn that carries out orders by itself.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::fight::{Attack, Guard, Skirmish};
use super::flock::Flock;
use super::orders::{amount, common_order};
use super::pursuit::{Pursuit, evade};
use super::waypoints::{Style, Waypoints};
use crate::combat::Engagement;
use crate::control::{Controller, Pawn, Travel};
use crate::lanes::Prefetch;
use crate::model::limits::QUEUED_ORDERS;
use crate::model::{Formation, Order, Refusal, UnitEventKind, UnitId};

#[rustfmt::skip]
const ORDERS: &[&str] = &[
    "go_to", "march", "patrol", "pattern", "chase", "intercept", "evade", "flock", "hold", "attack", "attack_move", "guard",
    "walk", "run", "crouch", "jump", "fly", "use", "halt", "act",
];

/// Has a pawn go places, follow or flee a unit, flock, fight, or hold its ground. It is registered as `ai`.
///
/// Each of `go_to`, `march`, `patrol`, `pattern`, `chase`, `intercept`, `evade`, `flock`, `hold`, `attack`,
/// `attack_move`, `guard` and `halt` replaces its task and its queue. `walk`, `run`, `crouch`, `jump`, `fly` and `use` leave them. A
/// [queued](Order::queued) order waits for the task to end, and [`act`](Order::act) sets both aside. See [`Order`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AiController;

/// What an [`AiController`]'s pawn is doing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AiState(Task);

impl AiState {
    /// Whether it has no task, or has finished it.
    pub fn is_idle(&self) -> bool {
        matches!(self.0, Task::Idle)
    }

    /// The orders that wait for its task to end, the next first.
    pub fn queue(&self) -> impl Iterator<Item = &Order> {
        let task = if let Task::Act(act) = &self.0 { &act.set_aside } else { &self.0 };
        let agenda = if let Task::Agenda(agenda) = task { Some(agenda) } else { None };
        agenda.into_iter().flat_map(|agenda| &agenda.orders)
    }

    #[inline]
    pub(super) fn decide(&mut self, pawn: &mut Pawn) {
        if let Progress::Ended(ending) = self.0.advance(pawn) {
            self.0 = Task::Idle;
            stand_down(pawn);
            pawn.report(ending);
        }
    }

    pub(super) fn act(&mut self, pawn: &mut Pawn, action: Action) {
        let attack = match (action, &self.0) {
            (Action::Resume, _) => return self.0.resume(pawn),
            // Starting afresh would break off its wind-up.
            (Action::Attack(unit), Task::Act(act))
                if act.attack.as_ref().is_some_and(|it| it.target == unit) =>
            {
                return;
            }
            (Action::Attack(unit), _) => Some(Attack::new(unit, pawn)),
            _ => None,
        };
        match action {
            Action::Hold => pawn.hold(),
            Action::Move(direction) => pawn.head(direction, pawn.gait_speed()),
            _ => pawn.halt(),
        }
        pawn.engage(Engagement::None);
        pawn.wake_in(0);
        match &mut self.0 {
            Task::Act(act) => act.attack = attack,
            task => *task = Task::Act(Box::new(Act { attack, set_aside: std::mem::take(task) })),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Task {
    #[default]
    Idle,
    Path(Waypoints),
    Pursue(UnitId, Pursuit),
    /// With the distance that is safe.
    Evade(UnitId, f32),
    Flock(Flock),
    Hold,
    Attack(Attack),
    AttackMove(Box<(Waypoints, Skirmish)>),
    Guard(Guard),
    /// Few pawns have a queue, so the rest keep no room for one.
    Agenda(Box<Agenda>),
    Act(Box<Act>),
}

/// An [`Action`] under way. Holding and going straight need no further decisions.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Act {
    attack: Option<Attack>,
    set_aside: Task,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Agenda {
    task: Task,
    orders: VecDeque<Order>,
}

/// How a task stands after a decision.
enum Progress {
    Busy,
    /// It would go on for ever, but has got far enough to give way to a queued order.
    Fulfilled,
    Ended(UnitEventKind),
}

impl Controller for AiController {
    type State = AiState;

    fn name(&self) -> &str {
        "ai"
    }

    fn behave(&self, pawn: &mut Pawn, state: &mut AiState, order: &Order) -> Result<(), Refusal> {
        match &*order.name {
            "act" if order.is_queued => {
                return Err(Refusal::Needs("to be given at once, not queued"));
            }
            "act" => return Action::ordered(order, pawn).map(|action| state.act(pawn, action)),
            _ => state.0.resume(pawn),
        }
        let AiState(task) = state;
        if !order.is_queued || matches!(task, Task::Idle) {
            return task.obey(pawn, order);
        }
        Task::check(pawn, order)?;
        if !matches!(task, Task::Agenda(_)) {
            *task = Task::Agenda(Box::new(Agenda {
                task: std::mem::take(task),
                orders: VecDeque::new(),
            }));
        }
        match task {
            Task::Agenda(agenda) if agenda.orders.len() < QUEUED_ORDERS => {
                agenda.orders.push_back(order.clone())
            }
            _ => return Err(Refusal::Needs("room in its queue of orders")),
        }
        Ok(())
    }

    fn refuses_cleanly(&self, order: &Order) -> bool {
        order.name == "act"
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut AiState)>) {
        let mut pawns = pawns.peekable();
        while let Some((mut pawn, state)) = pawns.next() {
            // A fighter's decision reads rows all over memory, so the next one's are prefetched.
            if let Some((next, AiState(Task::AttackMove(task)))) = pawns.peek() {
                Prefetch::of(&**task).all();
                next.prefetch_arms();
            }
            state.decide(&mut pawn);
        }
    }

    fn task(&self, AiState(task): &AiState) -> Option<&'static str> {
        task.name()
    }
}

impl Task {
    /// Whether an order would be taken, without its taking effect.
    fn check(pawn: &Pawn, order: &Order) -> Result<(), Refusal> {
        match &*order.name {
            name if !ORDERS.contains(&name) => Err(Refusal::Unknown(ORDERS)),
            "fly" => amount(order, None).map(drop),
            _ => Self::of(pawn, order).map(drop),
        }
    }

    /// `None` if the order sets no task.
    fn of(pawn: &Pawn, order: &Order) -> Result<Option<Self>, Refusal> {
        let unit = || order.unit.ok_or(Refusal::Needs("a unit"));
        let path = |style, default| {
            Waypoints::new(pawn, style, &order.points, amount(order, Some(default))?)
                .map(Self::Path)
        };
        let pursue =
            |leads| Ok(Self::Pursue(unit()?, Pursuit::new(amount(order, Some(0.0))?, leads)));
        Ok(Some(match &*order.name {
            "go_to" => path(Style::Once, 0.0)?,
            "march" => {
                let formation =
                    order.text.as_deref().map_or(Some(Formation::Shape), Formation::named);
                path(
                    Style::March(
                        formation.ok_or(Refusal::Needs("a formation: shape, line or box"))?,
                    ),
                    0.5,
                )?
            }
            "patrol" => path(Style::Loop, 0.0)?,
            "pattern" => path(Style::Moves, 0.0)?,
            "chase" => pursue(false)?,
            "intercept" => pursue(true)?,
            "evade" => Self::Evade(unit()?, amount(order, Some(10.0))?),
            "flock" => Self::Flock(Flock::new(order, amount(order, Some(4.0))?)),
            "hold" => Self::Hold,
            "attack" => Self::Attack(Attack::new(unit()?, pawn)),
            "attack_move" => {
                let path =
                    Waypoints::new(pawn, Style::Once, &order.points, amount(order, Some(0.0))?)?;
                Self::AttackMove(Box::new((path, Skirmish::default())))
            }
            "guard" => Self::Guard(Guard::new(unit()?, amount(order, Some(2.0))?)),
            "halt" => Self::Idle,
            _ => return Ok(None),
        }))
    }

    fn obey(&mut self, pawn: &mut Pawn, order: &Order) -> Result<(), Refusal> {
        let Some(task) = Self::of(pawn, order)? else { return common_order(pawn, order, ORDERS) };
        // Its old route serves until the new one is found.
        let is_underway =
            pawn.journey().is_some_and(|it| it.state == Travel::Underway) && !pawn.has_arrived();
        if !(is_underway && matches!(&*order.name, "go_to" | "attack_move")) {
            pawn.halt();
        }
        if matches!(task, Self::Hold) {
            pawn.hold();
        }
        if !matches!(task, Self::AttackMove(_) | Self::Guard(_)) {
            pawn.engage(Engagement::None);
        }
        pawn.wake_in(0);
        *self = task;
        Ok(())
    }

    /// Goes back to the task that an action set aside, if one did.
    fn resume(&mut self, pawn: &mut Pawn) {
        let Self::Act(act) = self else { return };
        *self = std::mem::take(&mut act.set_aside);
        stand_down(pawn);
        pawn.wake_in(0);
        if self.name() == Self::Hold.name() {
            pawn.hold();
        }
    }

    #[inline]
    fn advance(&mut self, pawn: &mut Pawn) -> Progress {
        const LOST: Progress = Progress::Ended(UnitEventKind::LostTarget);
        let is_fulfilled = match self {
            Self::Idle | Self::Hold => true,
            Self::Path(path) => match path.follow(pawn) {
                Some(ending) => return Progress::Ended(ending),
                None => path.has_gone_round(),
            },
            Self::Pursue(unit, pursuit) => {
                let Some(quarry) = pawn.unit(*unit) else { return LOST };
                pursuit.close_in(pawn, quarry)
            }
            Self::Evade(unit, safe) => {
                let Some(threat) = pawn.unit(*unit) else { return LOST };
                evade(pawn, threat, *safe)
            }
            Self::Flock(flock) => {
                flock.steer(pawn);
                true
            }
            Self::Attack(attack) => {
                return attack.advance(pawn).map_or(Progress::Busy, Progress::Ended);
            }
            Self::AttackMove(advance) => {
                let (path, skirmish) = &mut **advance;
                let ending = (!skirmish.fight(pawn, |_| true)).then(|| path.follow(pawn));
                return ending.flatten().map_or(Progress::Busy, Progress::Ended);
            }
            Self::Guard(guard) => {
                let Some(ward) = pawn.unit(guard.ward) else { return LOST };
                guard.advance(pawn, ward)
            }
            Self::Agenda(agenda) => {
                agenda.advance(pawn);
                if agenda.orders.is_empty() {
                    *self = std::mem::take(&mut agenda.task);
                }
                false
            }
            Self::Act(act) => {
                if act.attack.as_mut().is_some_and(|attack| attack.advance(pawn).is_some()) {
                    self.resume(pawn);
                    pawn.wake_in(1);
                }
                false
            }
        };
        if is_fulfilled { Progress::Fulfilled } else { Progress::Busy }
    }

    fn name(&self) -> Option<&'static str> {
        match self {
            Self::Idle => None,
            Self::Path(path) => Some(path.name()),
            Self::Pursue(_, pursuit) => Some(if pursuit.leads { "intercept" } else { "chase" }),
            Self::Evade(..) => Some("evade"),
            Self::Flock(_) => Some("flock"),
            Self::Hold => Some("hold"),
            Self::Attack(_) => Some("attack"),
            Self::AttackMove(_) => Some("attack_move"),
            Self::Guard(_) => Some("guard"),
            Self::Agenda(agenda) => agenda.task.name(),
            Self::Act(_) => Some("act"),
        }
    }
}

impl Agenda {
    /// Takes up the next orders in the decision that ends a task, so that the pawn does not stop in between.
    #[inline(never)]
    fn advance(&mut self, pawn: &mut Pawn) {
        loop {
            match self.task.advance(pawn) {
                Progress::Busy => return,
                Progress::Fulfilled if self.orders.is_empty() => return,
                Progress::Fulfilled => {}
                Progress::Ended(ending) => pawn.report(ending),
            }
            self.task = Task::Idle;
            stand_down(pawn);
            let Some(order) = self.orders.pop_front() else { return };
            if self.task.obey(pawn, &order).is_err() {
                pawn.report(UnitEventKind::Refused);
            }
        }
    }
}

/// Undoes all that a task has had a pawn do.
fn stand_down(pawn: &mut Pawn) {
    pawn.halt();
    pawn.engage(Engagement::None);
    pawn.row.is_dormant = false;
}
