//! `fly --watch`. Each step waits for the program to say that it is watching again.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr};

use crate::process::{press_ctrl_c, spawn};
use crate::{DARTS, Sandbox};

struct Watcher {
    child: Child,
    messages: Lines<BufReader<ChildStderr>>,
}

impl Watcher {
    /// Reads on until a round of flights has ended in which `is_done` holds for its messages.
    /// A save in place may be seen half-written first, which makes a round of its own.
    fn wait_until(&mut self, is_done: impl Fn(&str) -> bool) {
        let mut round = String::new();
        for line in &mut self.messages {
            round += &line.unwrap();
            if round.ends_with("Ctrl-C stops") && is_done(&std::mem::take(&mut round)) {
                return;
            }
        }
        panic!("the watch ended: {round}");
    }
}

/// A failed test must not leave it watching.
impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn it_redraws_on_each_good_save_and_outlives_the_broken_ones() {
    let sandbox = Sandbox::new();
    let files = sandbox.file_count();
    let mut child = spawn(&sandbox, "fly Dart --catalog darts.xml --plot plot.svg --watch");
    let messages = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut watcher = Watcher { child, messages };
    let shows = |seconds| sandbox.read("plot.svg").contains(&format!("arrived after {seconds} s"));
    let at_speed = |speed: &str| DARTS.replace("32", speed);
    let save_by_rename = |text: String| {
        sandbox.write("darts.new", text);
        fs::rename(sandbox.0.path().join("darts.new"), sandbox.0.path().join("darts.xml")).unwrap();
    };
    watcher.wait_until(|_| true);
    assert!(shows("0.31"));

    // The length of the file stays the same.
    sandbox.write("darts.xml", at_speed("16"));
    watcher.wait_until(|round| !round.contains("error"));
    assert!(shows("0.62"));

    for (broken, message) in [(at_speed("fast"), "darts.xml:2"), ("<Cat".into(), "darts.xml")] {
        save_by_rename(broken);
        watcher.wait_until(|round| round.starts_with("error") && round.contains(message));
        assert!(shows("0.62"));
    }
    fs::remove_file(sandbox.0.path().join("darts.xml")).unwrap();
    watcher.wait_until(|round| round.starts_with("error"));
    assert!(shows("0.62"));

    save_by_rename(at_speed("10"));
    watcher.wait_until(|round| !round.contains("error"));
    assert!(shows("0.99"));

    press_ctrl_c(&watcher.child);
    assert_eq!(watcher.child.wait().unwrap().code(), Some(0));
    assert_eq!((watcher.messages.by_ref().count(), sandbox.file_count()), (0, files + 1));
}

#[test]
fn what_no_save_could_mend_ends_it_at_once() {
    let sandbox = Sandbox::new();
    sandbox.fails("fly Bolt --watch", 2, "--catalog");
    sandbox.fails("fly Bolt --watch --catalog dart.xml", 1, "cannot watch dart.xml");
    sandbox.fails("fly Bolt --watch --catalog darts.xml --plot no/plot.svg", 1, "no folder");
}
