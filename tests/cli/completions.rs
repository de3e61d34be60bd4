//! `enfilade completions`.

use crate::Sandbox;

#[test]
fn every_shell_is_told_of_the_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        assert!(sandbox.text(&format!("completions {shell}")).contains("html-budget"), "{shell}");
    }
    sandbox.fails("completions bsh", 2, "bash");
}

#[cfg(unix)]
#[test]
fn bash_completes_the_values_of_a_flag() {
    let ask = "COMP_WORDS=(enfilade run --simd a); COMP_CWORD=3; _enfilade enfilade a --simd";
    let script =
        format!("{}\n{ask}; echo ${{COMPREPLY[@]}}", Sandbox::new().text("completions bash"));
    let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "auto avx2 avx512\n");
}
