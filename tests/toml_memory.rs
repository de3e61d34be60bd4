//! The memory that it takes to refuse a large nested file.

use std::alloc::System;

use enfilade::Scenario;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Counts all that is allocated, freed or not, so it bounds the work as well as the memory.
#[test]
fn four_megabytes_of_nesting_are_refused_within_bounds() {
    let lines = |line: &dyn Fn(usize) -> String| -> String {
        (0..4_000_000 / line(0).len()).map(line).collect()
    };
    for (depth, megabytes, limit) in [(70, 1, "16 levels"), (14, 320, "1000000 tables and lists")] {
        let keys = vec!["a"; depth].join(".");
        let list = "[".repeat(depth) + &"]".repeat(depth);
        for text in [
            lines(&|n| format!("k{n} = {list}\n")),
            format!("a = [{}]", lines(&|_| format!("{list},"))),
            lines(&|n| format!("k{n}={}1{}\n", "{a=".repeat(depth), "}".repeat(depth))),
            lines(&|n| format!("k{n}.{keys} = 1\n")),
            lines(&|n| format!("[k{n}.{keys}]\n")),
        ] {
            let text = format!("version = 1\n{text}");
            let region = Region::new(ALLOCATOR);
            let error = Scenario::parse("a.toml", &text).and_then(|it| it.check()).unwrap_err();
            let taken = region.change().bytes_allocated - text.len();
            let is_limit = error.to_string().contains(limit);
            assert!(is_limit || depth < 16 && error.to_string().contains("unknown key"), "{error}");
            assert!(taken < megabytes << 20, "{taken} bytes for {:.40}", text);
        }
    }
}
