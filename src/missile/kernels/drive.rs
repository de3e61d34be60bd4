//! The first pass over a page: looking up the targets, driving, and where nothing can come between, taking
//! the step. Those share little, so in one loop each hides the others' latency.

use super::advance::take_step;
use super::probe::lead;
use crate::lanes::{Backend, FrameColumns, Lanes, kernel};
use crate::missile::drivers::{DriverKind, View};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{CoreColumns, Step};
use crate::model::Driver;
use crate::store::{Page, split, view_mut};

/// Which leg is driven, and what becomes of its step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The incoming leg of a blend. It changes nothing but its own record.
    Incoming,
    /// Later passes may change the step before it is taken.
    Proposes,
    Moves,
}

/// Each driver has a kernel of its own, which names it in a flamegraph.
macro_rules! drivers {
    ($($name:ident = $kind:ident by $generic:ident;)*) => {
        pub(super) fn drive(
            backend: Backend,
            kind: DriverKind,
            page: &mut Page,
            leg: (&Layout, Role),
            context: &Context,
            steps: &mut [Step],
        ) {
            match kind {
                $(DriverKind::$kind => $name(backend, page, leg, context, steps),)*
            }
        }

        $(
            kernel!(fn $name(page: &mut Page, leg: (&Layout, Role), context: &Context, steps: &mut [Step]) = $generic);

            #[inline(always)]
            fn $generic<L: Lanes>(page: &mut Page, leg: (&Layout, Role), context: &Context, steps: &mut [Step]) {
                drive_page::<L>(DriverKind::$kind, page, leg, context, steps);
            }
        )*
    };
}

drivers! {
    guidance = Guidance by guide;
    variable_guidance = VariableGuidance by guide_variable;
    ballistic = Ballistic by fall;
    parabola = Parabola by follow;
    throw = Throw by coast;
}

#[inline(always)]
fn drive_page<L: Lanes>(
    kind: DriverKind,
    page: &mut Page,
    (&layout, role): (&Layout, Role),
    context: &Context,
    steps: &mut [Step],
) {
    let (targets, rows, bounds) = (context.targets.view(), &context.plans.rows[..], context.bounds);
    let leg = if role == Role::Incoming { layout.newest_leg().1 - Layout::LEG } else { 0 };
    let probe = layout.probe.filter(|_| kind.driver() == Driver::Guidance);
    let (mut first_fetch, mut second_fetch) = (page.fetcher(), page.fetcher());
    for (index, at) in page.vectors::<L>() {
        let ((core, rest), step) = (split::<CoreColumns>(page.block(index), 0), &mut steps[index]);
        let (mut aim, pace) = (core.aim.get(at), layout.pace(rest, at));
        let target = targets.sight(at, &core.target, aim);
        if let Some(probe) = probe {
            aim = lead(
                core,
                (&rest[leg..], &rest[probe - Layout::LEG..]),
                at,
                (target.position, target.radius, pace),
                context,
            );
        }
        first_fetch.turn(at);
        let proposal = kind.propose(
            &mut rest[leg..],
            &View { at, core, rows, pace, aim, target: target.position },
        );
        second_fetch.turn(at);
        step.propose(at, proposal.motion, proposal.ends_at);
        if role == Role::Incoming {
            step.incoming_frame.set(at, proposal.frame);
            continue;
        }

        if let Some(offset) = layout.earlier_frame {
            view_mut::<FrameColumns>(rest, offset - Layout::LEG).set(at, core.frame.get(at));
        }
        core.frame.set(at, proposal.frame);
        target.forget_if_gone(at, &mut core.target, &mut step.losses);
        let reach = core.reach.get(at) + target.radius;
        step.reach.set(at, reach);
        if kind == DriverKind::Ballistic {
            step.alerts |= at.bits(proposal.is_at_mark);
        }
        if role == Role::Moves {
            let (proposed, target) =
                ((proposal.motion, proposal.ends_at), (target.position, reach));
            take_step((core, rest), &layout, at, proposed, target, bounds, step);
        } else {
            step.target.set(at, target.position);
        }
    }
}
