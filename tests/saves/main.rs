//! Saves, replays and `diff`, through the public interface.

mod container;
mod controllers;
mod diff;
mod drill;
mod file;
mod fixtures;
mod memory;
mod replays;
mod scenarios;
mod worlds;
mod wrong_contents;

use enfilade::{Error, Result, SaveFault};

#[track_caller]
fn fault<T>(result: Result<T>) -> SaveFault {
    match result {
        Err(Error::Save(fault)) => fault,
        Err(other) => panic!("refused for another reason: {other}"),
        Ok(_) => panic!("it was not refused"),
    }
}
