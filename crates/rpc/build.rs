//! Lists each service's RPCs for the macros in `src/services.rs`.

use std::{env, error::Error, fmt::Write, fs, path::PathBuf};

use heck::ToSnakeCase;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let mut code = String::new();
    for package in ["v1", "internal/v1"] {
        let mut files = Vec::new();
        for entry in fs::read_dir(format!("proto/turnstone/{package}"))? {
            files.push(entry?.path());
        }
        files.retain(|path| path.extension() == Some("proto".as_ref()));
        files.sort();
        let mut compiler = protox::Compiler::new(["proto"])?;
        for file in compiler.open_files(files)?.file_descriptor_set().file {
            for service in &file.service {
                let name = service.name();
                let path = format!("/{}.{name}/", file.package());
                let messages = package.replace('/', "::");
                let module = name.to_snake_case();
                writeln!(code, "service! {{ {module} {name} {path:?} {messages};")?;
                for method in &service.method {
                    let rpc = method.name();
                    let function = rpc.to_snake_case();
                    let kind = match method.server_streaming() {
                        true => "Streaming",
                        false => "Unary",
                    };
                    writeln!(code, "{function} {rpc} {rpc}Request {rpc}Response {kind}")?;
                }
                writeln!(code, "}}")?;
            }
            for message in &file.message_type {
                if message.field.iter().any(|each| each.name() == "heartbeat") {
                    let name = message.name();
                    writeln!(code, "events!({name} {});", name.to_snake_case())?;
                }
            }
        }
    }
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(out_dir.join("services.rs"), code)?)
}
