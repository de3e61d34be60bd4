//! Random commands, of which some have stale ids or bad values.

use enfilade::*;
use serde::de::DeserializeOwned;

use crate::ground::Random;

const NAMES: [&str; 4] = ["ash", "birch", "cedar", "elm"];
const SCRIPTS: [&str; 4] = [
    ":Top\ngotoactor ash\nsleep 0.2\ngotoactor birch run\ngotolabel Top",
    "ontrigger cedar gotolabel Chase\nsleep 9\n:Chase\ngotoactor intruder run",
    ":Spin\ngotolabel Spin",
    "gotolabel Nowhere",
];

/// Every id that a world has given out, whether or not its entity is still there.
#[derive(Clone, Default)]
pub struct Known {
    units: Vec<UnitId>,
    missiles: Vec<MissileId>,
    solids: Vec<SolidId>,
    platforms: Vec<PlatformId>,
    vines: Vec<VineId>,
    triggers: Vec<TriggerId>,
    munitions: Vec<MunitionId>,
    weapons: Vec<WeaponId>,
}

impl Known {
    pub fn note(&mut self, applied: Applied) {
        match applied {
            Applied::Unit(id) => self.units.push(id),
            Applied::Missile(id) => self.missiles.push(id),
            Applied::Solid(id) => self.solids.push(id),
            Applied::Platform(id) => self.platforms.push(id),
            Applied::Vine(id) => self.vines.push(id),
            Applied::Trigger(id) => self.triggers.push(id),
            Applied::Munition(id) => self.munitions.push(id),
            Applied::Weapon(id) => self.weapons.push(id),
            _ => {}
        }
    }
}

pub struct Draw<'a> {
    pub random: &'a mut Random,
    pub known: &'a Known,
    pub world: &'a World,
}

impl Draw<'_> {
    pub fn command(&mut self) -> Command {
        let known = self.known;
        match self.random.below(64) {
            0 => Command::RemoveUnit(self.unit()),
            1 => Command::MoveUnit(self.unit(), self.point()),
            2 => Command::SetVelocity(self.unit(), 0.3 * self.point()),
            3 => Command::SetController(self.unit(), self.maybe(|it| it.numbered(5))),
            4 => {
                let tick = self.world.tick() + self.random.below(3) as u64;
                Command::Deliver(self.unit(), Packet::new(self.unit(), tick, self.point()))
            }
            5 => Command::Wake(self.unit()),
            6 => Command::SetObservers(self.list(Self::target)),
            7 => {
                let surfaces = [Surface::Ground, Surface::Ice, Surface::Ice, Surface::Blocked];
                Command::Paint(self.region(), self.random.pick(&surfaces))
            }
            // It has one number, which is too seldom a bad one by chance.
            8 => Command::SetWaterLevel(self.maybe(|it| match it.number(-2.0, 3.0) {
                2.5.. => 1.0e6,
                level => level,
            })),
            9 => Command::AddSolid(match self.flip() {
                true => Solid::sphere(self.point(), self.number(0.1, 3.0)),
                false => Solid::cuboid(self.point(), Vec3::splat(self.number(0.1, 4.0))),
            }),
            10 => Command::RemoveSolid(self.id(&known.solids)),
            11 => Command::AddPlatform(self.platform()),
            12 => Command::RemovePlatform(self.id(&known.platforms)),
            13 => Command::SetActive(self.id(&known.platforms), self.flip()),
            14 => Command::SetFrozen(self.id(&known.platforms), self.flip()),
            15 => Command::AddVine(Vine::new(self.point(), -Vec3::Z).step(self.number(0.1, 1.0))),
            16 => Command::RemoveVine(self.id(&known.vines)),
            17 => Command::AddTrigger(self.trigger()),
            18 => Command::RemoveTrigger(self.id(&known.triggers)),
            19 => Command::Fire(self.id(&known.triggers), self.maybe(Self::unit)),
            20 => Command::SetNodes(self.name(), self.list(Self::target)),
            21 => Command::AddScript(self.name(), self.random.pick(&SCRIPTS).into()),
            22 => {
                let clip = Clip::new(self.number(0.1, 2.0));
                let agent = Agent::new(self.name()).clip("ash", clip.clone()).clip("elm", clip);
                Command::AddAgent(agent.input(self.name(), AgentInput::new("ash", 1)).into())
            }
            23 | 24 => Command::SetAgent(self.unit(), self.maybe(Self::name)),
            25 => Command::Play(
                self.unit(),
                self.name(),
                self.random.below(5) as u8,
                self.number(0.0, 1.0),
            ),
            26 | 27 => Command::SetInput(self.unit(), self.name(), self.flip()),
            28 => Command::AddMunition(self.munition()),
            29 => Command::AddWeapon(self.weapon()),
            30 | 31 => Command::Retarget(self.missile(), self.target()),
            32 => Command::RemoveMissile(self.missile()),
            33 => Command::SetTeam(self.unit(), self.maybe(Self::team)),
            34 => Command::SetHealth(self.unit(), self.maybe(|it| it.number(0.0, 30.0))),
            35 => Command::SetWeapon(self.unit(), self.maybe(|it| it.id(&known.weapons))),
            36 => Command::Attack(self.unit(), self.maybe(Self::unit)),
            37..42 => Command::Spawn(self.recruit()),
            42..48 => Command::Order(self.unit(), self.order()),
            48 => Command::Toggle(self.id(&known.platforms)),
            49 => Command::SetActions(self.id(&known.triggers), self.trigger().actions),
            50 => {
                let speeds = Speeds::new().walk_speed(self.number(0.0, 6.0));
                Command::SetSpeeds(self.unit(), speeds.acceleration(self.number(0.0, 9.0)))
            }
            51 => Command::Arm(self.unit(), self.list(|it| it.id(&known.weapons)).into()),
            52 => Command::SetStance(self.unit(), self.stance()),
            53 => Command::SetAlliances(self.maybe(|it| it.list(Self::team)).into_iter().collect()),
            54 => Command::AddPolicy(self.name(), self.policy()),
            _ => Command::Launch(self.launch()),
        }
    }

    fn flip(&mut self) -> bool {
        self.random.below(2) == 0
    }

    fn is_bad(&mut self) -> bool {
        self.random.below(40) == 0
    }

    fn maybe<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.random.below(4) > 0).then(|| draw(self))
    }

    fn list<T>(&mut self, draw: impl Fn(&mut Self) -> T) -> Vec<T> {
        let len = if self.is_bad() { 0 } else { 1 + self.random.below(3) };
        (0..len).map(|_| draw(self)).collect()
    }

    fn number(&mut self, low: f32, high: f32) -> f32 {
        let odd = [f32::NAN, f32::INFINITY, -1.0e30, -1.0, 0.0, -0.0, 1.0e-40, 250.0];
        if self.is_bad() { self.random.pick(&odd) } else { self.random.between(low, high) }
    }

    fn point(&mut self) -> Vec3 {
        vec3(
            self.number(-15.0, 15.0),
            self.random.between(-15.0, 15.0),
            self.random.between(0.0, 5.0),
        )
    }

    fn name(&mut self) -> String {
        if self.is_bad() { String::new() } else { self.random.pick(&NAMES).into() }
    }

    fn team(&mut self) -> u8 {
        if self.is_bad() { 24 } else { self.random.pick(&[0, 1, 23]) }
    }

    fn stance(&mut self) -> Stance {
        self.random.pick(&[Stance::FireAtWill, Stance::ReturnFire, Stance::HoldFire])
    }

    /// Now and then, so that the plain kind stays common.
    fn seldom<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.random.below(6) == 0).then(|| draw(self))
    }

    /// An id with a number below `count`, or now and then one that no world gave out.
    fn numbered<T: DeserializeOwned>(&mut self, count: usize) -> T {
        let number = if self.is_bad() { 99 } else { self.random.below(count) as u8 };
        postcard::from_bytes(&[number]).unwrap()
    }

    /// Mostly a recent one, which is the likeliest to be alive.
    fn id<T: Copy + DeserializeOwned>(&mut self, known: &[T]) -> T {
        if known.is_empty() || self.is_bad() {
            return postcard::from_bytes(&[99]).unwrap();
        }
        let recent = self.random.pick(&[3, 12, 12, usize::MAX]);
        self.random.pick(&known[known.len().saturating_sub(recent)..])
    }

    fn unit(&mut self) -> UnitId {
        self.id(&self.known.units)
    }

    /// Those that weapons fired are among them.
    fn missile(&mut self) -> MissileId {
        match self.world.events() {
            events @ [_, ..] if self.flip() => self.random.pick(events).missile,
            _ => self.id(&self.known.missiles),
        }
    }

    fn mover(&mut self) -> MoverId {
        self.numbered(self.world.movers().len())
    }

    fn target(&mut self) -> Target {
        match self.random.below(6) {
            0 => self.point().into(),
            1 => self.id(&self.known.platforms).into(),
            2 => self.missile().into(),
            _ => self.unit().into(),
        }
    }

    fn region(&mut self) -> Region {
        Region::Disc(self.point().truncate(), self.number(1.0, 6.0))
    }

    fn recruit(&mut self) -> Unit {
        let mut unit = Unit::at(self.point()).radius(self.number(0.1, 1.0));
        unit.velocity = self.random.point(3.0).extend(0.0);
        unit.body = self.maybe(|it| Body::new().mass(it.number(0.5, 4.0)).fly_speed(3.0));
        unit.controller = unit.body.and(self.maybe(|it| it.numbered(5)));
        unit.team = self.maybe(Self::team);
        unit.health = self.maybe(|it| it.number(1.0, 30.0));
        unit.weapon = self.maybe(|it| it.id(&it.known.weapons));
        unit.sight = self.seldom(|it| it.number(2.0, 12.0));
        unit.shield = unit.health.and(self.seldom(|it| Shield::new().points(it.number(0.0, 9.0))));
        unit.barrier = self.seldom(|it| Barrier::new().radius(it.number(1.0, 4.0)).points(9.0));
        unit.jammer = self.seldom(|it| Jammer::new().range(it.number(1.0, 4.0)));
        unit.tag(self.random.below(3) as u64)
    }

    fn policy(&mut self) -> Policy {
        let mut numbers =
            |count: usize| (0..count).map(|_| self.random.between(-1.0, 1.0)).collect();
        let layer = |(inputs, outputs)| PolicyLayer {
            weights: numbers(inputs * outputs),
            biases: numbers(outputs),
        };
        Policy::new([(Policy::INPUTS, 2), (2, Policy::ACTIONS)].map(layer).into()).unwrap()
    }

    fn order(&mut self) -> Order {
        let point = self.point().truncate();
        match self.random.below(18) {
            0 => Order::go_to(point),
            1 => Order::patrol([point, -point]),
            2 => Order::chase(self.unit()),
            3 => Order::evade(self.unit()),
            4 => Order::flock(),
            5 => Order::move_along(point),
            6 => Order::jump(),
            7 => Order::fly(self.number(0.0, 5.0)),
            8 => Order::use_nearby(),
            9 => Order::attack(self.unit()),
            10 => Order::attack_move(point),
            11 => Order::guard(self.unit()),
            12 => Order::hold(),
            13 | 14 => Order::act(self.numbered(Policy::ACTIONS)),
            15 | 16 => Order::policy(self.name()),
            _ => Order::script(self.name()),
        }
    }

    /// Its tag is the id of its cargo, or 0.
    fn launch(&mut self) -> Launch {
        let mut launch = Launch::new(self.mover(), self.point(), self.target());
        launch = launch.damage(self.number(0.0, 8.0)).launcher(self.unit());
        let munition = self.maybe(|it| it.id(&it.known.munitions));
        if let Some(munition) = munition {
            launch = launch.munition(munition);
        }
        if self.flip() {
            launch =
                launch.team(self.team()).attachments(Attachments::new().launch_offset(Vec3::Z));
        }
        let cargo = self.unit();
        // Fragments and links would have its tag, without its cargo.
        let multiplies = self
            .world
            .munitions()
            .any(|(id, it)| Some(id) == munition && (it.cluster.is_some() || it.chain.is_some()));
        if self.random.below(6) == 0 && !multiplies {
            launch.cargo(cargo).tag(cargo.to_bits())
        } else {
            launch
        }
    }

    fn munition(&mut self) -> Munition {
        let teams = [Teams::None, Teams::Enemies, Teams::Allies, Teams::All];
        let mut it =
            Munition::new().radius(self.number(0.0, 0.6)).hits_units(self.random.pick(&teams));
        [it.hits_terrain, it.hits_solids, it.hits_platforms, it.leads, it.interceptable] =
            [(); 5].map(|()| self.flip());
        it.pierce = self.random.pick(&[0, 2]);
        it.when_lost =
            self.random.pick(&[WhenLost::FlyOn, WhenLost::Expire, WhenLost::Retarget(15.0)]);
        it.return_mover = self.flip().then(|| self.mover());
        let splash = Splash::new([(1.0, 1.0), (self.number(1.5, 4.0), 0.5)]).push(4.0);
        it.splash = self.flip().then(|| splash.teams(self.random.pick(&teams)));
        it.chain = self.seldom(|it| Chain::new(2, it.number(0.1, 1.0)));
        it.cluster = self.seldom(|it| Cluster::new(3, it.mover()));
        it
    }

    fn weapon(&mut self) -> Weapon {
        let mut weapon = Weapon::new(self.list(Self::mover)).beyond(5.0, self.list(Self::mover));
        weapon.munition = self.maybe(|it| it.id(&it.known.munitions));
        weapon.point_defence = self.random.below(3) == 0;
        weapon.pattern = self.random.pick(&[Pattern::Stripe, Pattern::Bounce]);
        weapon.turret = self.seldom(|it| Turret::new(it.number(90.0, 900.0)));
        weapon.ammunition = self.seldom(|it| Ammunition::magazine(2, it.number(0.1, 1.0)));
        let weapon = weapon.salvo(self.random.pick(&[1, 3]), self.random.pick(&[0.0, 0.1]));
        weapon.range(self.number(3.0, 15.0)).period_variance(0.5).damage(self.number(0.0, 3.0))
    }

    fn platform(&mut self) -> Platform {
        let points =
            [(); 3].map(|()| self.random.point(15.0).extend(self.random.between(0.5, 4.0)));
        let path = Path::through(points).spline(self.flip()).closed(self.flip());
        Platform::on(path.build().unwrap())
            .kind(self.random.pick(&[PlatformKind::Moving, PlatformKind::Freezing]))
            .rotation(self.random.pick(&[PlatformRotation::Path, PlatformRotation::PathYaw]))
            .size(vec3(6.0, 5.0, 0.25))
            .speed(self.number(0.5, 8.0))
    }

    fn trigger(&mut self) -> Trigger {
        let sensor = match self.random.below(6) {
            0 => Sensor::Enter(self.region()),
            1 => Sensor::Leave(self.region()),
            2 => Sensor::Use(self.target(), 5.0),
            3 => Sensor::Sight(self.target(), self.number(1.0, 9.0)),
            4 => Sensor::Every(self.number(0.2, 1.0)),
            _ => Sensor::None,
        };
        let actions = self.list(|it| match it.random.below(6) {
            0 => Action::Toggle(it.id(&it.known.platforms)),
            1 => Action::LaunchAtCause(it.launch()),
            2 => Action::Signal(it.name().into()),
            3 => Action::Fire(it.name().into()),
            _ => it.command().into(),
        });
        let name = format!("{}{}", self.name(), self.random.pick(&["", " 2", " 3"]));
        actions.into_iter().fold(Trigger::new(name, sensor).cool_down(0.2), Trigger::then)
    }
}
