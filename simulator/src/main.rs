//! The `simulator` command.

fn main() -> std::process::ExitCode {
    simulator::main()
}
