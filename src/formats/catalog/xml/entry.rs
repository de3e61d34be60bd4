//! One `<CMoverMissile>`, with all that it inherited.

use std::rc::Rc;

use roxmltree::Node;

use super::array::merge_array;
use super::chain::{PhaseChain, Scales};
use super::element::{Field, fields, tag_span};
use super::overlay::{self, OverlayFields};
use super::phase::{self, PhaseFields};
use super::reader::Reader;
use super::value::apply;
use crate::formats::catalog::definition::{Definition, Location, Locations};
use crate::formats::text::Span;
use crate::model::limits::{OVERLAYS, PHASES};
use crate::model::{Mover, MoverBuilder, Phase, Varied};

/// The usual parent, which is built in for catalogs that are loaded without the game's own.
pub(crate) const MISSILE_DEFAULT: &str = "MissileDefault";

const MOTION_PHASES: &str = "MotionPhases";
const MOTION_OVERLAYS: &str = "MotionOverlays";
const SCALES: &str = "Overlays";
/// What an entry may hold besides its phases and overlays. None of it bears on flight.
const OTHER_FIELDS: [&str; 10] = [
    "id",
    "parent",
    "default",
    "HeightMap",
    "PathMode",
    "Flags",
    "RestoreHeightDuration",
    "RotationIgnoredByUnit",
    "RespectUnitHeightAtDestination",
    "PlacementArray",
];

#[derive(Clone, Default)]
pub(super) struct Entry<'s> {
    phases: Vec<Member<'s, ScaledPhase>>,
    overlays: Vec<Member<'s, OverlayFields>>,
}

#[derive(Clone, Default)]
struct Member<'s, T> {
    /// Shared with the parent until it is changed.
    fields: Rc<T>,
    /// The last element of this mover's own that set anything in it.
    location: Option<Location<'s>>,
}

#[derive(Clone, Default)]
struct ScaledPhase {
    phase: PhaseFields,
    scales: Vec<Option<Varied>>,
}

impl<'s, T: Clone> Member<'s, T> {
    fn inherited(&self) -> Self {
        Self { fields: Rc::clone(&self.fields), location: None }
    }

    fn edit(&mut self, location: Location<'s>) -> &mut T {
        self.location = Some(location);
        Rc::make_mut(&mut self.fields)
    }
}

impl<'s> Entry<'s> {
    pub(crate) fn missile_default() -> Self {
        let mut cruise = ScaledPhase::default();
        cruise.phase.plain =
            Phase::guidance().max_speed(18.75).clearance_acceleration(75.0).outro(-1.0);
        cruise.phase.pieces.acceleration = Some(3200.0);
        cruise.phase.pieces.turn_rate = Some([Some(719.2968); 3]);
        let mut strike = ScaledPhase::default();
        strike.phase.pieces.turn_rate = Some([Some(Phase::INSTANT); 3]);
        let phases =
            [cruise, strike].map(|phase| Member { fields: Rc::new(phase), location: None });
        Self { phases: phases.into(), overlays: Vec::new() }
    }

    /// The copy that a child starts as.
    pub(super) fn inherited(&self) -> Self {
        Self {
            phases: self.phases.iter().map(Member::inherited).collect(),
            overlays: self.overlays.iter().map(Member::inherited).collect(),
        }
    }

    /// Lays an element over this entry.
    pub(super) fn merge(&mut self, element: Node<'_, '_>, reader: &mut Reader<'_, 's>) {
        let known = || OTHER_FIELDS.into_iter().chain([MOTION_PHASES, MOTION_OVERLAYS]);
        for field in fields(element).filter(|field| !known().any(|name| field.is(name))) {
            if phase::RULES.iter().any(|(name, _)| field.is(name)) {
                let message = format!("`{}` is ignored outside `{MOTION_PHASES}`", field.name);
                reader.warn(field.name_span(), message);
            } else {
                reader.ignore(&field, known());
            }
        }
        let named = |name| fields(element).filter(move |field| field.is(name));
        let inherited = self.phases.len();
        merge_array(&mut self.phases, named(MOTION_PHASES), reader, |phase, element, reader| {
            phase.edit(reader.location(element.name_span())).merge(element, reader);
        });
        if let Some(gap) =
            (inherited..self.phases.len()).find(|&i| self.phases[i].location.is_none())
        {
            let message = format!(
                "its indices skip phase {gap}, which is left empty; if it patches another file, \
                 load that file first"
            );
            reader.warn(tag_span(element), message);
        }
        merge_array(
            &mut self.overlays,
            named(MOTION_OVERLAYS),
            reader,
            |overlay, element, reader| {
                let overlay = overlay.edit(reader.location(element.name_span()));
                element.parts().for_each(|field| apply(overlay::RULES, overlay, &field, reader));
            },
        );
        check_length(&self.phases, PHASES, "phases", tag_span(element), reader);
        check_length(&self.overlays, OVERLAYS, "overlays", tag_span(element), reader);
    }

    /// The mover that this entry comes to. `whole` is the entry's latest element.
    pub(super) fn define(
        &self,
        name: &str,
        whole: Span,
        reader: &mut Reader<'_, 's>,
    ) -> Definition<'s> {
        let whole = reader.location(whole);
        let location = |own: &Option<Location<'s>>| own.clone().unwrap_or_else(|| whole.clone());
        let overlays = self.overlays.iter().filter(|overlay| overlay.fields.to_overlay().is_some());
        let locations = Locations {
            phases: self.phases.iter().map(|phase| location(&phase.location)).collect(),
            overlays: overlays.map(|overlay| location(&overlay.location)).collect(),
            whole,
        };
        match self.to_builder(name).validate() {
            Ok(mover) => Definition::Sound(mover, locations),
            Err(fault) => {
                let error = locations.of(fault.part).diagnostic(Some(name), fault);
                Definition::Broken(reader.report.fail(error))
            }
        }
    }

    fn to_builder(&self, name: &str) -> MoverBuilder {
        let overlays = self.overlays.iter().enumerate();
        let (kept, overlays): (Vec<_>, Vec<_>) = overlays
            .filter_map(|(index, overlay)| Some((index, overlay.fields.to_overlay()?)))
            .unzip();
        let mut mover = overlays.into_iter().fold(Mover::builder(name), MoverBuilder::overlay);
        let mut chain = PhaseChain::default();
        for Member { fields, .. } in &self.phases {
            let scales: Scales =
                std::array::from_fn(|slot| *fields.scales.get(*kept.get(slot)?)?);
            mover = mover.phase(chain.next(&fields.phase, scales));
        }
        // Games hold entries with no phases. They load, with the warning that they never move.
        if self.phases.is_empty() { mover.phase(Phase::new()) } else { mover }
    }
}

impl ScaledPhase {
    fn merge(&mut self, element: &Field<'_>, reader: &mut Reader<'_, '_>) {
        for field in element.parts().filter(|field| !field.is(SCALES)) {
            apply(phase::RULES, &mut self.phase, &field, reader);
        }
        let scales = element.parts().filter(|field| field.is(SCALES));
        merge_array(&mut self.scales, scales, reader, |scale, element, reader| {
            // An array of one field is often written as if it were that field.
            let bare = Field { name: "Scale", element: None, ..element.clone() };
            for field in element.parts().chain((!bare.text.is_empty()).then_some(bare)) {
                apply(overlay::SCALE_RULES, scale, &field, reader);
            }
        });
        if self.scales.iter().skip(OVERLAYS).any(Option::is_some) {
            let message = format!("a phase has {OVERLAYS} overlay scales; the rest are ignored");
            reader.warn(element.name_span(), message);
        }
        self.scales.truncate(OVERLAYS);
    }
}

fn check_length<T>(
    members: &[Member<'_, T>],
    most: usize,
    what: &str,
    entry: Span,
    reader: &mut Reader<'_, '_>,
) {
    if members.len() > most {
        let found = members.len();
        let message = format!(
            "it has {found} {what}; expected at most {most} (an element with no `index` is added \
             after those that are inherited)"
        );
        reader.fail(entry, message);
    }
}

/// The built-in [`MISSILE_DEFAULT`].
pub(crate) fn missile_default() -> Mover {
    let mover = Entry::missile_default().to_builder(MISSILE_DEFAULT).build();
    mover.expect("the built-in figures are in range")
}
