//! `enfilade completions`.

use crate::Desk;

#[test]
fn every_shell_is_told_of_the_flags() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        assert!(desk.text(&format!("completions {shell}")).contains("html-budget"), "{shell}");
    }
    desk.fails("completions bsh", 2, "bash");
}

#[cfg(unix)]
#[test]
fn bash_completes_the_values_of_a_flag() {
    let ask = "COMP_WORDS=(enfilade run --simd a); COMP_CWORD=3; _enfilade enfilade a --simd";
    let script = format!("{}\n{ask}; echo ${{COMPREPLY[@]}}", Desk::new().text("completions bash"));
    let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "auto avx2\n");
}
