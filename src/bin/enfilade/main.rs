//! The `enfilade` command. It uses only the library's public interface.

mod commands;
mod flamegraph;
mod flights;
mod interrupt;
mod messages;
mod movers;
mod names;
mod options;
mod output;
mod overrides;
mod parallel;
mod plot;
mod records;
mod runner;
mod scenes;
mod statistics;
mod stored;
mod study;
mod subject;
mod summary;
mod terrain;
mod trials;
mod viewer;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    check, completions, convert, diff, fight, fly, new, replay, run, stress, sweep, tune, units,
};

/// Simulates very many missiles and units, with the same result on every machine.
///
/// With no command, runs the default scene.
#[derive(Parser)]
#[command(version, max_term_width = 100, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    simulation: options::SimulationOptions,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Replay(replay::Replay),
    Diff(diff::Diff),
    Stress(stress::Stress),
    Sweep(sweep::Sweep),
    Tune(tune::Tune),
    Fly(fly::Fly),
    Units(units::Units),
    Fight(fight::Fight),
    Check(check::Check),
    Convert(convert::Convert),
    New(new::New),
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    let Arguments { command, simulation } = Arguments::parse();
    let result = match command {
        None => run::default_scene(simulation),
        Some(Command::Run(command)) => command.run(),
        Some(Command::Replay(command)) => command.run(),
        Some(Command::Diff(command)) => command.run(),
        Some(Command::Stress(command)) => command.run(),
        Some(Command::Sweep(command)) => command.run(),
        Some(Command::Tune(command)) => command.run(),
        Some(Command::Fly(command)) => command.run(),
        Some(Command::Units(command)) => command.run(),
        Some(Command::Fight(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Convert(command)) => command.run(),
        Some(Command::New(command)) => command.run(),
        Some(Command::Completions(command)) => command.run(Arguments::command()),
    };
    result.map_or_else(|error| messages::fail(&error), |()| ExitCode::SUCCESS)
}
