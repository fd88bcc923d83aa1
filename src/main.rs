fn main() -> std::process::ExitCode {
    galloper::cli::main()
}
