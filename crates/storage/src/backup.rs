use std::{fs, io, path::Path};

use rusqlite::{Connection, OpenFlags};

use crate::{Error, sqlite};

/// Copies the SQLite database in `folder`, as of one moment, to a new file. A server may be using it.
pub fn back_up(folder: &Path, file: &Path) -> Result<(), Error> {
    let source = sqlite::existing_file(folder)?;
    let cannot = |cause: &dyn std::fmt::Display| {
        Error::Setup(format!("cannot write {}: {cause}", file.display()))
    };
    if file.symlink_metadata().is_ok() {
        return Err(cannot(&"it exists already. Choose a new name"));
    }
    // The name appears only when the copy is whole, and a failure leaves nothing behind.
    let parent = file
        .parent()
        .filter(|parent| *parent != Path::new(""))
        .unwrap_or(Path::new("."));
    let partial = tempfile::NamedTempFile::with_prefix_in(".turnstone-backup-", parent)
        .map_err(|e| cannot(&e.kind()))?;
    let target = partial
        .path()
        .to_str()
        .ok_or_else(|| cannot(&"the path is not UTF-8"))?;

    let copied = Connection::open_with_flags(&source, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .and_then(|database| database.execute("VACUUM INTO ?1", [target]));
    copied.map_err(|error| Error::Setup(format!("cannot copy {}: {error}", source.display())))?;

    let publish = || -> io::Result<()> {
        partial.as_file().sync_all()?;
        partial.persist_noclobber(file)?;
        if cfg!(unix) {
            fs::File::open(parent)?.sync_all()?;
        }
        Ok(())
    };
    publish().map_err(|error| cannot(&error))
}
