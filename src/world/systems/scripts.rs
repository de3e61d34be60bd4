//! Scripts, and the nodes that they name.

use crate::model::limits::check_name;
use crate::model::{Command, Result, Target};
use crate::script::{NameKind, Script};
use crate::world::change::{Change, Recorded, of};
use crate::world::engine::Engine;
use crate::world::entry::World;
use crate::world::state::State;

impl World {
    /// Names one or more points, units or platforms for scripts, in place of any of that name. To a
    /// pawn the name means the nearest of them that exists.
    ///
    /// # Errors
    ///
    /// If one does not exist or is out of range, the name is not 1 to 256 bytes, or there are more
    /// than 65,536 nodes or names.
    pub fn set_nodes(&mut self, name: &str, nodes: &[Target]) -> Result<()> {
        self.submit(of::SetNodes { name: &name.into(), nodes: &nodes.into() })
    }

    /// Adds a script, which [`Order::script`](crate::Order::script) starts. If there is one of its name, the pawns that run
    /// that go on in this, from the label that they were under if it has it, and else from the top.
    /// Every pawn then decides in the next tick.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File), with the lines, if it names a node, a trigger or a mover
    /// that the world does not have yet. Or if the world has been given 65,536 scripts.
    pub fn add_script(&mut self, script: Script) -> Result<()> {
        self.submit(&script)
    }
}

impl Change for of::SetNodes<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        check_name("the length of a node's name", self.name)?;
        self.nodes.iter().try_for_each(|&node| engine.check_place("a node's position", node))
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.controllers.set_nodes(self.name, self.nodes)
    }
}

impl Change for of::AddScript<'_> {
    type Made = ();

    fn check(self, _: &Engine) -> Result<()> {
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.change(&Script::compile(self.name, self.text)?)
    }
}

/// A compiled script is a change of its own, since it knows the file that its errors must name.
impl Change for &Script {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        check_name("the length of a script's name", self.name())?;
        let State { controllers, scenery, rules, .. } = &engine.state;
        let (nodes, triggers, movers) =
            (&controllers.shared.nodes, &scenery.triggers, &rules.setup.movers);
        // Listing all that the world has is only worth it for an error's suggestions.
        if self.names(NameKind::Node).all(|name| nodes.get(name).is_some())
            && self.names(NameKind::Trigger).all(|name| triggers.find(name).is_some())
            && self.names(NameKind::Mover).all(|name| movers.id(name).is_ok())
        {
            return Ok(());
        }
        self.check_names(&[
            (NameKind::Node, nodes.iter().map(|(name, _)| name).collect()),
            (NameKind::Trigger, triggers.names().collect()),
            (NameKind::Mover, movers.iter().map(|(_, mover)| mover.name()).collect()),
        ])
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.controllers.add_script(self.clone(), &engine.state.units.table)
    }
}

impl Recorded for &Script {
    fn command(self) -> Command {
        Command::AddScript(self.name().into(), self.text().into())
    }
}

impl Engine {
    /// Gives the signals of the tick before to the pawns whose scripts listen for any.
    #[inline(never)]
    pub fn hand_signals_to_scripts(&mut self) {
        let mut signals = std::mem::take(&mut self.state.scenery.triggers.signals);
        if !signals.is_empty() {
            self.with_controllers(|controllers, context, parts| {
                controllers.broadcast(&signals, context, parts.scratch)
            });
        }
        signals.clear();
        self.state.scenery.triggers.signals = signals;
    }
}
