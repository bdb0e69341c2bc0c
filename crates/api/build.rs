use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    // `proto` is a link to the workspace's folder, which `cargo package` follows.
    println!("cargo::rerun-if-changed=proto");
    let mut files = Vec::new();
    for package in ["proto/turnstone/v1", "proto/turnstone/internal/v1"] {
        for entry in fs::read_dir(package)? {
            files.push(entry?.path());
        }
    }
    files.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "proto")
    });
    files.sort();

    let mut compiler = protox::Compiler::new(["proto"])?;
    compiler
        .include_imports(true)
        .include_source_info(true)
        .open_files(files)?;

    // Encoded by protox, since the decoded form drops the custom method options.
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(
        out_dir.join("descriptors.bin"),
        compiler.encode_file_descriptor_set(),
    )?;

    // Turnstone's services call each other without tonic's clients and servers, so the internal
    // package gets none. It comes first, since it also writes the public messages that it imports.
    let all = compiler.file_descriptor_set();
    let mut public = all.clone();
    public
        .file
        .retain(|file| !file.package().contains(".internal."));
    tonic_prost_build::Config::new().compile_fds(all)?;
    tonic_prost_build::configure()
        .build_transport(false)
        .codec_path("crate::codec::Codec")
        .compile_fds(public)?;
    Ok(())
}
