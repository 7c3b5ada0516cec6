//! The `mexhunt` command.

fn main() -> std::process::ExitCode {
    mexhunt::cli::main()
}
