# What the checks of the bindings share. Compiling the library takes minutes, so none of them does:
# with the library's own package and one of its examples, Cargo picks the features that `cargo test`
# does, and so uses that build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$root/target}"
target=$CARGO_TARGET_DIR
built=$target/debug

step() {
  printf '\n== %s\n' "$*"
  "$@"
}

# Prints the path of the command-line program.
program() {
  (cd "$root/tools" && python3 -B -c 'import program; print(program.build())')
}

# Prints the hash that the tests of scenarios expect, from the program at ENFILADE_PROGRAM.
battle_hash() {
  "$ENFILADE_PROGRAM" run battle --scale 0.004 --seed 3 --ticks 16 --set weapons.rifle.damage=9 --json |
    grep -o '"hash":"[0-9a-f]*' | cut -d '"' -f 4
}

# Builds a package into $built, and the example `skirmish` to compare it with.
build() {
  step cargo build --locked --package enfilade --package "$1" --lib --example skirmish
}

# Likewise, this uses what `cargo clippy --all-targets` makes.
lint() {
  step cargo clippy --locked --package enfilade --package "$1" --all-targets -- -D warnings
}
