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
        let pool = compiler.open_files(files)?.descriptor_pool();
        let messages = package.replace('/', "::");
        let full_name = format!("turnstone.{}", package.replace('/', "."));
        for service in pool
            .services()
            .filter(|service| service.package_name() == full_name)
        {
            let name = service.name();
            let path = format!("/{}/", service.full_name());
            let module = name.to_snake_case();
            let mut rpcs = String::new();
            for method in service.methods() {
                let rpc = method.name();
                let output = method.output();
                let mut response = format!("messages::{rpc}Response");
                match &*output.fields().collect::<Vec<_>>() {
                    [] => response = "()".into(),
                    [items, token] if token.name() == "next_page_token" => {
                        let kind = items.kind();
                        let item = kind.as_message().ok_or("a page holds messages")?.name();
                        writeln!(code, "page!({rpc}Response {} {item});", items.name())?;
                    }
                    fields if fields.iter().any(|field| field.name() == "heartbeat") => {
                        writeln!(
                            code,
                            "events!({rpc}Response {});",
                            output.name().to_snake_case()
                        )?;
                    }
                    _ => {}
                }
                let kind = ["Unary", "Streaming"][usize::from(method.is_server_streaming())];
                let function = rpc.to_snake_case();
                writeln!(rpcs, "{function} {rpc} {rpc}Request {kind} {response},")?;
            }
            writeln!(
                code,
                "service!({module} {name} {path:?} {messages}; {rpcs});"
            )?;
        }
    }
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(out_dir.join("services.rs"), code)?)
}
