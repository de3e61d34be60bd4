//! Writes the C header and the C# declarations. With `--check` it only fails if either is out of date.

mod csharp;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn header(c: &Path) -> Result<String> {
    let config = cbindgen::Config::from_file(c.join("cbindgen.toml"))?;
    let (builder, mut text) = (cbindgen::Builder::new().with_config(config), Vec::new());
    builder.with_src(c.join("src/lib.rs")).generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

fn main() -> Result<()> {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let only_checks = env::args().any(|argument| argument == "--check");
    for (path, text) in [
        ("c/include/enfilade.h", header(&tools.join("c"))?),
        ("csharp/Enfilade/Native.g.cs", csharp::declarations(&tools.join("c/src"))?),
    ] {
        if !only_checks {
            fs::write(tools.join(path), text)?;
        } else if fs::read_to_string(tools.join(path))? != text {
            return Err(format!("tools/{path} is out of date: run `cargo run -p generator`").into());
        }
    }
    Ok(())
}
