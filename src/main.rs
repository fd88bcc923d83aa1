fn main() -> std::process::ExitCode {
    galloper::store::silence_index_panics();
    galloper::cli::main()
}
