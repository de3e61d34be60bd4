//! What some fights came to.

use std::fmt;

use enfilade::Simulation;
use serde::Serialize;

use super::army::Squad;
use super::field::{SIDES, group_name};
use crate::output::printable;
use crate::statistics::Statistics;
use crate::summary::counted;

/// The end of one fight.
pub struct Ending {
    /// By army and then by squad, at the start and at the end.
    starters: [Vec<usize>; 2],
    survivors: [Vec<usize>; 2],
    seconds: f64,
    seed: u64,
}

impl Ending {
    pub fn head_count(armies: &[Vec<Squad>; 2], simulation: &Simulation) -> [Vec<usize>; 2] {
        [0, 1].map(|team| {
            let groups =
                armies[team].iter().map(|squad| simulation.group(&group_name(team, squad)));
            groups.map(|units| units.map_or(0, <[_]>::len)).collect()
        })
    }

    pub fn of(
        starters: [Vec<usize>; 2],
        armies: &[Vec<Squad>; 2],
        simulation: &Simulation,
    ) -> Self {
        let world = simulation.world();
        let seconds = simulation.tick() as f64 / f64::from(world.tick_rate());
        Self {
            starters,
            survivors: Self::head_count(armies, simulation),
            seconds,
            seed: world.seed(),
        }
    }

    fn left(&self) -> [usize; 2] {
        self.survivors.each_ref().map(|squads| squads.iter().sum())
    }

    fn is_won_by(&self, team: usize) -> bool {
        self.left()[team] > 0 && self.left()[1 - team] == 0
    }
}

#[derive(Serialize)]
pub struct Tally {
    pub fights: usize,
    pub wins: [usize; 2],
    /// The fights in which both armies were wiped out, and those in which neither was.
    draws: usize,
    undecided: usize,
    seconds: Statistics,
    armies: [ArmyTally; 2],
    /// With which `enfilade run` repeats each fight.
    run_seeds: Vec<u64>,
}

#[derive(Serialize)]
struct ArmyTally {
    /// Wilson's 95% interval for the share of fights that it wins.
    win_interval: [f64; 2],
    survivors: Statistics,
    types: Vec<SquadTally>,
}

#[derive(Serialize)]
struct SquadTally {
    name: String,
    count: usize,
    survivors: Statistics,
}

impl Tally {
    pub fn new(armies: &[Vec<Squad>; 2], endings: &[&Ending]) -> Self {
        let count = |is_so: &dyn Fn(&Ending) -> bool| endings.iter().filter(|it| is_so(it)).count();
        let spread = |part: &dyn Fn(&Ending) -> usize| {
            Statistics::of(endings.iter().map(|it| part(it) as f32))
        };
        let wins = [0, 1].map(|team| count(&|it| it.is_won_by(team)));
        let army = |team: usize| {
            let squad = |(index, squad): (usize, &Squad)| {
                let count = endings.first().map_or(0, |it| it.starters[team][index]);
                SquadTally {
                    name: squad.kind.name.clone(),
                    count,
                    survivors: spread(&|it| it.survivors[team][index]),
                }
            };
            ArmyTally {
                win_interval: interval(wins[team], endings.len()),
                survivors: spread(&|it| it.left()[team]),
                types: armies[team].iter().enumerate().map(squad).collect(),
            }
        };
        Self {
            fights: endings.len(),
            wins,
            draws: count(&|it| it.left() == [0; 2]),
            undecided: count(&|it| !it.left().contains(&0)),
            seconds: Statistics::of(endings.iter().map(|it| it.seconds as f32)),
            armies: [0, 1].map(army),
            run_seeds: endings.iter().map(|it| it.seed).collect(),
        }
    }
}

fn interval(wins: usize, fights: usize) -> [f64; 2] {
    const Z: f64 = 1.96;
    let (wins, fights) = (wins as f64, fights as f64);
    let half = Z * (wins * (fights - wins) / fights.max(1.0) + Z * Z / 4.0).sqrt();
    [-half, half].map(|side| ((wins + Z * Z / 2.0 + side) / (fights + Z * Z)).clamp(0.0, 1.0))
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, lasting {} s", counted(self.fights, "fight"), self.seconds)?;
        for ((side, wins), army) in SIDES.iter().zip(self.wins).zip(&self.armies) {
            let ([low, high], share) =
                (army.win_interval.map(|it| 100.0 * it), 100 * wins / self.fights.max(1));
            writeln!(f, "  {side:<4}  wins {wins} ({share}%; likely {low:.0} to {high:.0}%)")?;
            let width = army.types.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
            for SquadTally { name, count, survivors } in &army.types {
                writeln!(f, "        {:<width$}  {survivors} of {count} survive", printable(name))?;
            }
        }
        let others = [
            (self.draws, "both were wiped out"),
            (self.undecided, "both had units left at the last tick"),
        ];
        others
            .iter()
            .filter(|it| it.0 > 0)
            .try_for_each(|(count, how)| writeln!(f, "  in {count}, {how}"))
    }
}
