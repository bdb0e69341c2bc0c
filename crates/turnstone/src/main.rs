use std::process::ExitCode;

fn main() -> ExitCode {
    match turnstone::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
