//! Scripts, and the nodes that they name.

use super::World;
use crate::model::limits::check_name;
use crate::model::{Command, Order, Result, Target};
use crate::script::{NameKind, Script};

impl World {
    /// Names one or more places, units or platforms for scripts, in place of any of that name. To a
    /// pawn the name means the nearest of them that exists.
    ///
    /// # Errors
    ///
    /// If one does not exist or is out of range, the name is not 1 to 256 bytes, or there are more
    /// than 65,536 nodes or names.
    pub fn set_nodes(&mut self, name: &str, nodes: &[Target]) -> Result<()> {
        check_name("the length of a node's name", name)?;
        nodes.iter().try_for_each(|&node| self.check_place("a node's position", node))?;
        self.state.controllers.library_mut().set_nodes(name, nodes)?;
        self.record(|| Command::SetNodes(name.into(), nodes.into()));
        Ok(())
    }

    /// Adds a script, which [`Order::script`] starts. If there is one of its name, the pawns that run
    /// that go on in this, from the label that they were under if it has it, and else from the top.
    /// Every pawn then decides in the next tick.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File), with the lines, if it names a node, a trigger or a mover
    /// that the world does not have yet. Or if the world has been given 65,536 scripts.
    pub fn add_script(&mut self, script: Script) -> Result<()> {
        check_name("the length of a script's name", script.name())?;
        let state = &mut self.state;
        script.check_names(&[
            (NameKind::Node, state.controllers.shared.library.node_names().collect()),
            (NameKind::Trigger, state.stage.triggers.names().collect()),
            (NameKind::Mover, state.rules.movers.iter().map(|(_, mover)| mover.name()).collect()),
        ])?;
        state.controllers.add_script(script.clone(), &state.units.table)?;
        self.record(|| Command::AddScript(script.name().into(), script.text().into()));
        Ok(())
    }

    /// Gives the signals of the tick before to the pawns whose scripts listen for any.
    #[inline(never)]
    pub(super) fn hand_signals_to_scripts(&mut self) {
        let mut signals = std::mem::take(&mut self.state.stage.triggers.signals);
        for (name, by) in signals.drain(..) {
            if self.state.controllers.shared.library.has_listener(&name) {
                let order = Order { unit: by, ..Order::signal(name) };
                self.with_controllers(|controllers, context, parts| {
                    controllers.broadcast(&order, context, parts.scratch)
                });
            }
        }
        self.state.stage.triggers.signals = signals;
    }
}
