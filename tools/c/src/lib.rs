//! The C interface: a thin layer over the public Rust API. The doc comments become the header's.
//!
//! A function is `unsafe` because it trusts its pointers: each is null, or is what the header says.
//! That is the reason for every unsafe operation in one, and all of them are in [`memory`].

#![allow(clippy::missing_safety_doc, unsafe_op_in_unsafe_fn, reason = "it is stated once, above")]
#![allow(clippy::too_many_arguments, reason = "C has no slices")]

mod arms;
mod error;
mod events;
mod ids;
mod memory;
mod missiles;
mod outcomes;
mod sight;
mod sizes;
mod state;
mod traces;
mod units;
mod world;

#[cfg(test)]
mod header {
    use std::{env, fs};

    /// To bring it up to date, run this with `UPDATE_HEADER=1`.
    #[test]
    fn is_current() {
        let (root, mut text) = (env!("CARGO_MANIFEST_DIR"), Vec::new());
        let config = cbindgen::Config::from_file(format!("{root}/cbindgen.toml")).unwrap();
        let builder = cbindgen::Builder::new().with_config(config);
        builder.with_src(format!("{root}/src/lib.rs")).generate().unwrap().write(&mut text);
        let path = format!("{root}/include/enfilade.h");
        if env::var_os("UPDATE_HEADER").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(fs::read(path).unwrap() == text, "the header is out of date");
    }
}
