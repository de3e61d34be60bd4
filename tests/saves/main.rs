//! Saves, replays and `diff`, through the public interface.

mod container;
mod controllers;
mod diff;
mod file;
mod fixtures;
mod hash;
mod memory;
mod paths;
mod replays;
mod scenarios;
mod tour;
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
