//! Keyset paging: a page token holds the sort key of the last item, so a page costs the same
//! wherever it lies.

use std::fmt::Display;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use prost::Message;
use sha2::{Digest, Sha256};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Id, IdKind, OrRefuse, Result};

const DEFAULT_SIZE: usize = 50;
const LARGEST_SIZE: usize = 200;

/// A place in a list. Each list decides what the parts mean, and treats them as a caller's input.
#[derive(Clone, PartialEq, Message)]
pub struct Cursor {
    #[prost(sint64, tag = "1")]
    pub section: i64,
    #[prost(sint64, tag = "2")]
    pub key: i64,
    #[prost(bytes, tag = "3")]
    id: Vec<u8>,
    /// A digest of the list's parameters, so that a token fits no other list.
    #[prost(bytes, tag = "4")]
    list: Vec<u8>,
    /// For a list that is sorted by text.
    #[prost(bytes, tag = "5")]
    pub text: Vec<u8>,
}

impl Cursor {
    pub fn at_text(text: impl Into<Vec<u8>>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn at_id<K: IdKind>(id: Id<K>) -> Self {
        Self::new(0, 0, id)
    }

    pub fn new<K: IdKind>(section: i64, key: i64, id: Id<K>) -> Self {
        Self {
            section,
            key,
            id: id.bits().to_be_bytes().into(),
            ..Self::default()
        }
    }

    pub fn id<K: IdKind>(&self) -> Id<K> {
        Id::from_bits(self.id.as_slice().try_into().map_or(0, u128::from_be_bytes))
    }
}

pub struct PageRequest {
    /// `None` on the first page.
    pub after: Option<Cursor>,
    size: usize,
    list: Vec<u8>,
}

pub struct Page<T> {
    pub items: Vec<T>,
    pub next_page_token: String,
}

impl<T> Page<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page {
            items: self.items.into_iter().map(convert).collect(),
            next_page_token: self.next_page_token,
        }
    }
}

impl PageRequest {
    /// `list` spells out the list's name and every parameter that selects its items.
    pub fn new(page_size: i32, page_token: &str, list: impl Display) -> Result<Self> {
        let size = match usize::try_from(page_size) {
            Ok(0) => DEFAULT_SIZE,
            Ok(size) => size.min(LARGEST_SIZE),
            Err(_) => return Err(Error::invalid_field("The page size cannot be negative.")),
        };
        let list = Sha256::digest(list.to_string())[..6].to_vec();
        let after = (!page_token.is_empty()).then(|| {
            let bytes = BASE64.decode(page_token).ok();
            let cursor = bytes.and_then(|bytes| Cursor::decode(bytes.as_slice()).ok());
            cursor.filter(|cursor| cursor.list == list).or_refuse(
                ErrorReason::InvalidPageToken,
                "The page token does not belong to this list. Start again without one.",
            )
        });
        Ok(Self {
            after: after.transpose()?,
            size,
            list,
        })
    }

    /// For a list of large items.
    #[must_use]
    pub fn at_most(self, size: usize) -> Self {
        Self {
            size: self.size.min(size),
            ..self
        }
    }

    /// Where a list of the newest first goes on.
    pub fn before_id<K: IdKind>(&self) -> Id<K> {
        self.after.as_ref().map_or(Id::NEWEST, Cursor::id)
    }

    /// Where a list by falling numbers goes on.
    pub fn before_key(&self) -> i64 {
        self.after.as_ref().map_or(i64::MAX, |cursor| cursor.key)
    }

    /// Where a list by name goes on.
    pub fn after_name(&self) -> String {
        let bytes = self.after.iter().flat_map(|cursor| &cursor.text);
        bytes
            .filter(|byte| byte.is_ascii_graphic())
            .map(|&byte| char::from(byte))
            .collect()
    }

    /// How many rows to fetch: one more than the page holds, to learn whether another follows.
    pub fn limit(&self) -> i64 {
        self.size as i64 + 1
    }

    /// As [`PageRequest::finish`], for items that were read together with their places.
    pub fn finish_placed<T>(self, items: Vec<(Cursor, T)>) -> Page<T> {
        let page = self.finish(items, |(place, _)| place.clone());
        page.map(|(_, item)| item)
    }

    pub fn finish<T>(self, mut items: Vec<T>, place: impl FnOnce(&T) -> Cursor) -> Page<T> {
        let has_more = items.len() > self.size;
        items.truncate(self.size);
        let last = items.last().filter(|_| has_more);
        let token = last.map(|last| {
            BASE64.encode(
                Cursor {
                    list: self.list,
                    ..place(last)
                }
                .encode_to_vec(),
            )
        });
        Page {
            items,
            next_page_token: token.unwrap_or_default(),
        }
    }
}
