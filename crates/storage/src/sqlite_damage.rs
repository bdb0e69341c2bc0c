//! Finds the damage that SQLite would pass over in silence, by opening an older or an empty database
//! and writing over the rest. The formats are in SQLite's "Database File Format" and "WAL-mode File Format".

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use crate::Error;

const FILE_HEADER: usize = 100;
const FILE_MAGIC: &[u8] = b"SQLite format 3\0";
/// The page that starts here is never written.
const LOCK_BYTES_AT: u64 = 1 << 30;
const LOG_HEADER: usize = 32;
const FRAME_HEADER: usize = 24;
/// Its lowest bit tells whether checksums read their words as big-endian.
const LOG_MAGIC: u32 = 0x377f_0682;
/// The log's index starts with two copies of it.
const INDEX_HEADER: usize = 48;

/// The sound frames of a log.
#[derive(Default)]
struct Logged {
    pages: HashSet<u32>,
    /// Of the database, at the last commit.
    page_count: Option<u32>,
}

/// Changes no file. Files that are in use change as they are read, so then only an empty or missing one is refused.
pub(crate) fn refuse_damaged(
    database: &Path,
    is_in_use: impl FnOnce() -> bool,
) -> Result<(), Error> {
    let log = database.with_extension("db-wal");
    let length = |path: &Path| path.metadata().ok().map(|file| file.len());
    let (file, damage) = match length(database) {
        Some(0) => (database, "is empty"),
        None if length(&log).unwrap_or(0) > 0 => (database, "is missing, though its log is there"),
        None => return Ok(()),
        Some(length) => match damage_inside(database, length, &log) {
            Some(found) if !is_in_use() => found,
            _ => return Ok(()),
        },
    };
    Err(Error::Setup(format!(
        "{} {damage}. Nothing was changed. Keep a copy of the folder, and restore a backup into an \
         empty one. For a new site, choose another folder with --data-dir",
        file.display()
    )))
}

/// The damaged file, and what is wrong with it. One that cannot be read passes, since SQLite names that cause.
fn damage_inside<'a>(
    database: &'a Path,
    length: u64,
    log: &'a Path,
) -> Option<(&'a Path, &'static str)> {
    let Some(logged) = read_log(log).unwrap_or(Some(Logged::default())) else {
        return Some((log, "is damaged"));
    };
    let is_whole = is_whole(database, length, &logged).unwrap_or(true);
    (!is_whole).then_some((database, "is cut short or damaged"))
}

/// A crash in a checkpoint leaves the file shorter than its header says, but the log then has the rest.
fn is_whole(database: &Path, length: u64, logged: &Logged) -> io::Result<bool> {
    if length < FILE_HEADER as u64 {
        return Ok(false);
    }
    let mut header = [0; FILE_HEADER];
    File::open(database)?.read_exact(&mut header)?;
    let page_size = match word(&header, 4) >> 16 {
        0 | 1 => 1 << 16,
        size => u64::from(size),
    };
    let is_there = |page: u32| {
        let end = u64::from(page) * page_size;
        end <= length || end == LOCK_BYTES_AT + page_size || logged.pages.contains(&page)
    };
    let page_count = word(&header, 7).min(logged.page_count.unwrap_or(u32::MAX));
    Ok(header.starts_with(FILE_MAGIC) && (1..=page_count).all(is_there))
}

/// How many frames the log's index knows to be committed, if it is of the log with these salts.
/// It learns of a commit only after the sync, so no crash leaves it ahead of the log.
fn indexed_frames(log: &Path, salts: &[u8]) -> Option<u32> {
    let mut headers = [0; 2 * INDEX_HEADER];
    let mut index = File::open(log.with_extension("db-shm")).ok()?;
    index.read_exact(&mut headers).ok()?;
    let (header, copy) = headers.split_at(INDEX_HEADER);
    // The index is in the machine's own byte order.
    (header == copy && header[32..40] == *salts).then(|| u32::from_be(word(header, 4)))
}

fn word(bytes: &[u8], index: usize) -> u32 {
    bytes
        .as_chunks()
        .0
        .get(index)
        .copied()
        .map_or(0, u32::from_be_bytes)
}

/// `None` if the log has lost commits.
///
/// SQLite reads a log up to the first frame whose checksum is wrong. A crash leaves such a frame only
/// in the last transaction, so there is damage if another one was begun after it.
fn read_log(path: &Path) -> io::Result<Option<Logged>> {
    let mut log = BufReader::new(File::open(path)?);
    let mut header = [0; LOG_HEADER];
    log.read_exact(&mut header)?;
    let is_big_endian = word(&header, 0) & 1 == 1;
    let checksum = |start: [u32; 2], bytes: &[u8]| {
        bytes
            .as_chunks::<8>()
            .0
            .iter()
            .fold(start, |[first, second], pair| {
                let [x, y] = [0, 1].map(|index| match is_big_endian {
                    true => word(pair, index),
                    false => word(pair, index).swap_bytes(),
                });
                let first = first.wrapping_add(x).wrapping_add(second);
                [first, second.wrapping_add(y).wrapping_add(first)]
            })
    };
    let mut previous = [word(&header, 6), word(&header, 7)];
    let page_size = word(&header, 2) as usize;
    if word(&header, 0) & !1 != LOG_MAGIC
        || checksum([0, 0], &header[..24]) != previous
        || page_size > 1 << 16
    {
        // A crash can leave a header unwritten only while no frame follows it.
        return Ok((log.read(&mut [0])? == 0).then(Logged::default));
    }

    let mut frame = vec![0; FRAME_HEADER + page_size];
    let mut logged = Logged::default();
    let mut sound_frames = 0;
    let mut is_broken = false;
    let mut follows_commit = false;
    while log.read_exact(&mut frame).is_ok() {
        let stored = [word(&frame, 4), word(&frame, 5)];
        // Other salts mark a frame from before the log was last started afresh.
        let is_sound = frame[8..16] == header[16..24]
            && checksum(checksum(previous, &frame[..8]), &frame[FRAME_HEADER..]) == stored;
        if is_broken && follows_commit && is_sound {
            return Ok(None);
        }
        is_broken |= !is_sound;
        follows_commit = word(&frame, 1) != 0;
        if !is_broken {
            logged.pages.insert(word(&frame, 0));
            logged.page_count = follows_commit
                .then(|| word(&frame, 1))
                .or(logged.page_count);
            sound_frames += 1;
        }
        previous = stored;
    }
    let indexed = indexed_frames(path, &header[16..24]).unwrap_or(0);
    Ok((indexed <= sound_frames).then_some(logged))
}
