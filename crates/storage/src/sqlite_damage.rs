//! Finds the damage that SQLite would pass over in silence, by opening an older or an empty database
//! and writing over the rest. The log's format is in section 4 of SQLite's "Database File Format".

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use crate::Error;

const LOG_HEADER: usize = 32;
const FRAME_HEADER: usize = 24;
/// Its lowest bit tells whether checksums read their words as big-endian.
const LOG_MAGIC: u32 = 0x377f_0682;

/// Changes no file. No server may be using them.
pub(crate) fn refuse_damaged(database: &Path) -> Result<(), Error> {
    let log = database.with_extension("db-wal");
    let length = |path: &Path| path.metadata().ok().map(|file| file.len());
    let log_length = length(&log).unwrap_or(0);
    let (file, damage) = match length(database) {
        Some(0) => (database, "is empty"),
        None if log_length > 0 => (database, "is missing, though its log is there"),
        _ if log_length > LOG_HEADER as u64 && loses_commits(&log).unwrap_or(false) => {
            (&*log, "is damaged")
        }
        _ => return Ok(()),
    };
    Err(Error::Setup(format!(
        "{} {damage}. Nothing was changed. Keep a copy of the folder, and restore a backup into an \
         empty one. For a new site, choose another folder with --data-dir",
        file.display()
    )))
}

fn word(bytes: &[u8], index: usize) -> u32 {
    bytes
        .as_chunks()
        .0
        .get(index)
        .copied()
        .map_or(0, u32::from_be_bytes)
}

/// SQLite reads a log up to the first frame whose checksum is wrong. A crash leaves such a frame only
/// in the last transaction, so there is damage if another one was begun after it.
fn loses_commits(log: &Path) -> io::Result<bool> {
    let mut log = BufReader::new(File::open(log)?);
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
        return Ok(true);
    }

    let mut frame = vec![0; FRAME_HEADER + page_size];
    let mut is_broken = false;
    let mut follows_commit = false;
    while log.read_exact(&mut frame).is_ok() {
        let stored = [word(&frame, 4), word(&frame, 5)];
        // Other salts mark a frame from before the log was last started afresh.
        let is_sound = frame[8..16] == header[16..24]
            && checksum(checksum(previous, &frame[..8]), &frame[FRAME_HEADER..]) == stored;
        if is_broken && follows_commit && is_sound {
            return Ok(true);
        }
        is_broken |= !is_sound;
        follows_commit = word(&frame, 1) != 0;
        previous = stored;
    }
    Ok(false)
}
