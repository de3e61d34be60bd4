//! Follows a script's jumps, to warn of dead commands and of loops that never wait.

use super::program::{Command, DIAGNOSTICS, Program};
use crate::model::Diagnostic;

pub(super) fn warnings(program: &Program) -> Vec<Diagnostic> {
    let is_reached = reached(program);
    let dead = (1..is_reached.len()).filter(|&at| is_reached[at - 1] && !is_reached[at]);
    let mut found: Vec<_> = dead.map(|at| (at, "nothing leads to this command")).collect();
    let busy = ends_of_busy_loops(program).into_iter().filter(|&at| is_reached[at]);
    found.extend(busy.map(|at| (at, "this loop can go round without waiting; add a `sleep`")));
    found.sort_unstable();
    found.dedup();
    let found = found.into_iter().take(DIAGNOSTICS);
    found.map(|(at, message)| program.diagnostic(&program.positions[at], message.into())).collect()
}

/// The commands that can come straight after one.
fn successors(program: &Program, at: usize) -> impl Iterator<Item = usize> {
    let successors = match program.commands[at] {
        Command::Jump { to } => [Some(to), None],
        Command::Branch { to, .. } => [Some(to), Some(at + 1)],
        Command::End => [None, None],
        _ => [Some(at + 1), None],
    };
    successors.into_iter().flatten().filter(|&next| next < program.commands.len())
}

fn reached(program: &Program) -> Vec<bool> {
    let mut is_reached = vec![false; program.commands.len()];
    let mut stack = vec![0];
    while let Some(at) = stack.pop() {
        if is_reached.get(at) == Some(&false) {
            is_reached[at] = true;
            stack.extend(successors(program, at));
            if let Command::Arm { handler } = program.commands[at] {
                stack.push(program.handlers[handler].to);
            }
        }
    }
    is_reached
}

/// The commands at which a depth-first walk, which stops at each wait, meets its own path.
fn ends_of_busy_loops(program: &Program) -> Vec<usize> {
    let waits =
        |c: &_| matches!(c, Command::Walk { .. } | Command::Sleep { .. } | Command::Finish { .. });
    let mut is_seen: Vec<_> = program.commands.iter().map(waits).collect();
    let mut is_on_path = vec![false; is_seen.len()];
    let (mut path, mut ends) = (Vec::new(), Vec::new());
    for root in 0..is_seen.len() {
        let mut next = Some(root);
        loop {
            match next {
                Some(at) if is_on_path[at] => ends.extend(path.last().map(|&(from, _)| from)),
                Some(at) if !is_seen[at] => {
                    (is_seen[at], is_on_path[at]) = (true, true);
                    path.push((at, successors(program, at)));
                }
                Some(_) => {}
                None => path.pop().into_iter().for_each(|(at, _)| is_on_path[at] = false),
            }
            let Some((_, rest)) = path.last_mut() else { break };
            next = rest.next();
        }
    }
    ends
}
