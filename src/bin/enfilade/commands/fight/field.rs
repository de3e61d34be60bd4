//! Drawing two armies up, as the text of a scenario.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use enfilade::UnitSummary;
use toml_writer::ToTomlValue;

use super::army::Squad;
use crate::terrain::{Ground, TerrainOptions};

pub const SIDES: [&str; 2] = ["red", "blue"];
/// The cells that each unit has to itself, beyond its own width.
const ELBOW_ROOM: f64 = 0.6;
/// How many times as wide as it is deep the larger army stands.
const FRONTAGE: f64 = 4.0;
/// The cells round the armies, and between the furthest that either sees or fires and the other.
const MARGIN: f64 = 12.0;
const NO_MANS_LAND: f64 = 2.0;
/// No weapon's range keeps the armies further apart than this.
const WIDEST_GAP: f64 = 40.0;
/// The seconds for a fight, and the cells a second at which its longest march is allowed for.
const SECONDS: f64 = 300.0;
const CRAWL: f64 = 0.5;

struct Field {
    width: f64,
    depths: [f64; 2],
    gap: f64,
    centre: [f64; 2],
}

/// They face each other along X. Each pawn attack-moves straight across, and then looks for what is left.
pub fn scenario(
    armies: &[Vec<Squad>; 2],
    catalogs: &[PathBuf],
    terrain: &TerrainOptions,
    seed: u64,
) -> Result<String> {
    let areas = armies.each_ref().map(|army| army.iter().map(area).sum::<f64>());
    let kinds = || armies.iter().flatten().map(|squad| &squad.kind);
    let width = kinds().map(span).fold((FRONTAGE * areas[0].max(areas[1])).sqrt(), f64::max).ceil();
    let depths =
        armies.each_ref().map(|army| army.iter().map(|squad| depth(squad, width)).sum::<f64>());
    let gap = kinds().map(|it| range(it).max(it.sight.into())).fold(0.0, f64::max).min(WIDEST_GAP)
        + NO_MANS_LAND;
    let length = gap + 2.0 * (depths[0] + depths[1]);
    let Ground { table, centre } =
        terrain.for_scenario([length, width].map(|it| (it + 2.0 * MARGIN).ceil()))?;
    let field = Field { width, depths, gap, centre };

    let ticks = (32.0 * (SECONDS + length / CRAWL)).min(1.0e9) as u32;
    let mut text =
        format!("version = 1\nseed = {seed}\nticks = {ticks}\nstop_when_decided = true\n");
    if !catalogs.is_empty() {
        text += "catalogs = [\n";
        for path in catalogs {
            writeln!(
                text,
                "    {},",
                std::path::absolute(path)?.to_string_lossy().to_toml_value()
            )?;
        }
        text += "]\n";
    }
    write!(text, "\n[terrain]\n{table}\n")?;
    armies.iter().enumerate().try_for_each(|(team, army)| field.draw_up(team, army, &mut text))?;
    Ok(text)
}

pub fn group_name(team: usize, squad: &Squad) -> String {
    format!("{}-{}", SIDES[team], squad.kind.name)
}

impl Field {
    /// The shortest ranges stand in front, and the unarmed at the back.
    fn draw_up(&self, team: usize, army: &[Squad], text: &mut String) -> std::fmt::Result {
        let (Self { width, depths, gap, centre: [east, north] }, ahead) = (self, [1.0, -1.0][team]);
        let mut ranks = Vec::from_iter(army);
        let rank = |squad: &Squad| {
            if squad.kind.weapons.is_empty() { f64::MAX } else { range(&squad.kind) }
        };
        ranks.sort_by(|one, other| rank(one).total_cmp(&rank(other)));
        let (mut front, march) = (0.5 * gap, ahead * (gap + 0.5 * (depths[0] + depths[1])));
        let far = east + ahead * 0.5 * (gap + depths[1 - team]);
        let search = [[far, north - 0.4 * width], [far, north + 0.4 * width], [*east, *north]];
        let search = search.map(|[x, y]| format!("[{x:.1}, {y:.1}]")).join(", ");
        for squad in ranks {
            let (Squad { kind, count }, depth) = (squad, depth(squad, *width));
            // What cannot move cannot shuffle apart, so it stands in rows.
            let moves = kind.is_pawn && kind.speed > 0.0;
            let (shape, x) =
                (if moves { "rectangle" } else { "grid" }, east - ahead * (front + 0.5 * depth));
            writeln!(text, "\n[[units]]\nname = {}", group_name(team, squad).to_toml_value())?;
            writeln!(text, "type = {}\ncount = {count}\nteam = {team}", kind.name.to_toml_value())?;
            writeln!(
                text,
                "place.{shape} = {{ centre = [{x:.1}, {north:.1}, 0], size = [{depth:.1}, {width}] }}"
            )?;
            writeln!(text, "facing = {}", 180 * team)?;
            if moves {
                writeln!(
                    text,
                    "orders = [\n    {{ attack_move = {{ to.offset = [{march:.1}, 0], within = 2 }} }},"
                )?;
                writeln!(
                    text,
                    "    {{ queue.attack_move = {{ to.points = [{search}], within = 3 }} }},\n]"
                )?;
            }
            front += depth;
        }
        Ok(())
    }
}

/// The side of the square that one takes up.
fn span(kind: &UnitSummary) -> f64 {
    2.0 * f64::from(kind.radius) + if kind.is_pawn { ELBOW_ROOM } else { 4.0 * ELBOW_ROOM }
}

fn area(squad: &Squad) -> f64 {
    f64::from(squad.count) * span(&squad.kind) * span(&squad.kind)
}

fn depth(squad: &Squad, width: f64) -> f64 {
    (area(squad) / width).max(span(&squad.kind))
}

fn range(kind: &UnitSummary) -> f64 {
    kind.weapons.iter().map(|weapon| weapon.range.into()).fold(0.0, f64::max)
}
