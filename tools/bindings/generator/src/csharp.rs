//! csbindgen's declarations, fitted so that a caller needs no `unsafe` to use the structs.

use std::path::Path;
use std::{env, fs, process};

use regex::Regex;

use crate::Result;

/// Rewrites of the Rust, for the arrays that C# has no fixed buffer for, and for vectors.
const BEFORE: [(&str, &str); 5] = [
    (r"(?m)^(//!|#!\[).*$", ""),
    (r"\[\[f32; 2\]; 16\]", "[f32; 32]"),
    (r"\[EnfiladeId; ", "[u64; "),
    (r"\[c_char; ", "[u8; "),
    (r"(pub \w+): \[f32; ([23])\],", "$1: Vector$2,"),
];

/// Rewrites of the C#. A fixed buffer has no bounds check, so it is hidden behind methods that have.
const AFTER: [(&str, &str); 2] = [
    ("using System;\n", "using System;\nusing System.Numerics;\n"),
    (
        r"( +)public fixed (\w+) (\w+)\[(\d+)\];",
        "${1}public $2 $3(int index) => ${3}_[Native.Index(index, $4)];\n\
         ${1}public void set_$3(int index, $2 value) => ${3}_[Native.Index(index, $4)] = value;\n\
         ${1}internal fixed $2 ${3}_[$4];",
    ),
];

fn rewrite(text: String, rules: &[(&str, &str)]) -> Result<String> {
    rules
        .iter()
        .try_fold(text, |text, &(from, to)| Ok(Regex::new(from)?.replace_all(&text, to).into()))
}

/// csbindgen takes neither a negative constant nor one of 64 bits.
fn constants(rust: &str) -> Result<String> {
    let mut text =
        String::from("namespace Enfilade\n{\n    public static partial class Native\n    {\n");
    for found in Regex::new(r"pub const (ENFILADE_\w+): (\w+) = (.*);")?.captures_iter(rust) {
        let (_, [name, kind, value]) = found.extract();
        let kind = match kind {
            "u8" => "byte",
            "u32" => "uint",
            "u64" => "ulong",
            "i32" | "EnfiladeStatus" => "int",
            _ => return Err(format!("{name} is of a type that has no C# name here").into()),
        };
        text += &format!("        public const {kind} {name} = {value};\n");
    }
    Ok(text + "    }\n}\n")
}

pub fn declarations(source: &Path) -> Result<String> {
    let mut files =
        fs::read_dir(source)?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    let rust: String = files.iter().map(fs::read_to_string).collect::<std::io::Result<_>>()?;
    let scratch = env::temp_dir().join(format!("enfilade-generator-{}", process::id()));
    let (input, output) = (scratch.join("all.rs"), scratch.join("all.cs"));
    fs::create_dir(&scratch)?;
    fs::write(&input, rewrite(rust.clone(), &BEFORE)?)?;
    csbindgen::Builder::default()
        .input_extern_file(input)
        .csharp_dll_name("enfilade")
        .csharp_namespace("Enfilade")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .generate_csharp_file(&output)?;
    let text = fs::read_to_string(output)?;
    fs::remove_dir_all(scratch)?;
    Ok(rewrite(text, &AFTER)? + &constants(&rust)?)
}
