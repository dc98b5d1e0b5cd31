//! The `host-tool` command.

fn main() -> std::process::ExitCode {
    host_tool::run()
}
