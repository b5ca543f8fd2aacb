//! The B+ trees of a bbolt file, one page at a time.
//!
//! The crates that read this format map the whole file or load it, and trust its pages.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::failure::{Failure, Report, Result};

pub const MAGIC: [u8; 4] = 0xed0c_daed_u32.to_le_bytes();
/// The length of a page's header, of each element after it, and of a bucket's header.
const SLOT: usize = 16;
const BRANCH: u64 = 1;
const LEAF: u64 = 2;
/// A page grows to hold a few values, each of which etcd limits to some megabytes.
const LARGEST_PAGE: u64 = 256 << 20;

pub struct Database {
    file: File,
    len: u64,
    page_size: u64,
    root: u64,
}

#[derive(Clone, Copy)]
pub struct Extent {
    offset: u64,
    pub len: usize,
}

pub struct Entry<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub extent: Extent,
    pub page: u64,
}

/// Gets each entry in key order, and an error in place of those of a damaged page.
type Visitor<'v> = &'v mut dyn FnMut(Result<Entry<'_>>) -> Result;

enum Node<'a> {
    Branch(Vec<u64>),
    Leaf(Vec<Entry<'a>>),
}

pub fn damaged(page: u64, cause: &str) -> Failure {
    Failure::Input(format!("page {page} of the snapshot is damaged: {cause}"))
}

fn number(bytes: &[u8], at: usize, len: usize) -> Option<u64> {
    Some(
        bytes
            .get(at..at + len)?
            .iter()
            .rev()
            .fold(0, |number, &byte| number << 8 | u64::from(byte)),
    )
}

impl Database {
    /// Each of the first two pages names a root. The one of the later transaction holds.
    pub fn open(file: File, report: &mut Report) -> Result<Database> {
        let len = file.metadata().map_err(Failure::input)?.len();
        let mut database = Database { file, len, page_size: 4096, root: 0 };
        let mut last_transaction = None;
        for page in [0, 1] {
            let meta =
                database.read(Extent { offset: page * database.page_size + SLOT as u64, len: 64 });
            match meta.ok().and_then(|meta| read_meta(&meta)) {
                None => report.survive(Err(damaged(
                    page,
                    "its checksum is wrong, so the last change may be missing",
                )))?,
                Some([page_size, root, transaction]) if Some(transaction) > last_transaction => {
                    (database.page_size, database.root, last_transaction) =
                        (page_size, root, Some(transaction));
                }
                Some(_) => {}
            }
        }
        last_transaction.map(|_| database).ok_or(Failure::Reported)
    }

    pub fn read(&mut self, Extent { offset, len }: Extent) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; len];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut bytes).map(|()| bytes)
    }

    /// The first page that lies within an extent, whose content is `bytes`, and has only zeros.
    pub fn blank_page(&self, Extent { offset, .. }: Extent, bytes: &[u8]) -> Option<u64> {
        let first = offset.div_ceil(self.page_size);
        let pages = bytes.get((first * self.page_size - offset) as usize..)?;
        let mut pages = (first..).zip(pages.chunks_exact(self.page_size as usize));
        pages.find(|(_, page)| page.iter().all(|&byte| byte == 0)).map(|(number, _)| number)
    }

    /// Visits the entries of a top-level bucket.
    pub fn for_each(&mut self, bucket: &[u8], visit: Visitor<'_>) -> Result {
        let mut found = None;
        self.walk(self.root, &mut |entry| {
            let Entry { key, value, extent, page } = entry?;
            found = (key == bucket).then(|| (value.to_vec(), extent.offset, page)).or(found.take());
            Ok(())
        })?;
        let (value, offset, page) =
            found.ok_or_else(|| Failure::input("the bbolt file is not etcd's"))?;
        // A small bucket has its one page in its value.
        match (
            number(&value, 0, 8),
            value.get(SLOT..).and_then(|it| read_node(it, offset + SLOT as u64, page)),
        ) {
            (Some(root @ 1..), _) => self.walk(root, visit),
            (_, Some(Node::Leaf(entries))) => {
                entries.into_iter().try_for_each(|entry| visit(Ok(entry)))
            }
            _ => Err(damaged(page, "a bucket has no entries")),
        }
    }

    fn walk(&mut self, root: u64, visit: Visitor<'_>) -> Result {
        let (mut waiting, mut seen) = (vec![root], HashSet::new());
        while let Some(id) = waiting.pop() {
            let page = if seen.insert(id) { self.page(id) } else { Err("it is in the tree twice") };
            let node = page.as_deref().map_err(|cause| *cause).and_then(|page| {
                read_node(page, id * self.page_size, id).ok_or("its entries do not fit it")
            });
            match node {
                Ok(Node::Branch(children)) => waiting.extend(children.into_iter().rev()),
                Ok(Node::Leaf(entries)) => {
                    entries.into_iter().try_for_each(|entry| visit(Ok(entry)))?
                }
                Err(cause) => visit(Err(damaged(id, cause)))?,
            }
        }
        Ok(())
    }

    /// A page, with those that it overflows into.
    fn page(&mut self, id: u64) -> std::result::Result<Vec<u8>, &'static str> {
        const CUT: &str = "it is beyond the end of the file";
        let offset =
            id.checked_mul(self.page_size).filter(|offset| *offset < self.len).ok_or(CUT)?;
        let header = self.read(Extent { offset, len: SLOT }).map_err(|_| CUT)?;
        let len = (number(&header, 12, 4).unwrap_or(0) + 1) * self.page_size;
        if number(&header, 0, 8) != Some(id) || len > LARGEST_PAGE {
            return Err("its header is not its own");
        }
        let fitting = Some(len).filter(|len| offset + len <= self.len).ok_or(CUT)?;
        self.read(Extent { offset, len: fitting as usize }).map_err(|_| "it cannot be read")
    }
}

/// The size of a page, the root and the transaction.
fn read_meta(meta: &[u8]) -> Option<[u64; 3]> {
    let fnv = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let checksum = meta[..56].iter().fold(0xcbf2_9ce4_8422_2325, fnv);
    let page_size = number(meta, 8, 4).filter(|size| (512..=LARGEST_PAGE).contains(size))?;
    (meta.starts_with(&MAGIC) && number(meta, 56, 8)? == checksum).then_some([
        page_size,
        number(meta, 16, 8)?,
        number(meta, 48, 8)?,
    ])
}

/// `bytes` are a page that starts at `offset` in the file.
fn read_node(bytes: &[u8], offset: u64, page: u64) -> Option<Node<'_>> {
    let slots = (1..1 + number(bytes, 10, 2)? as usize).map(|index| index * SLOT);
    let mut next = None;
    let entry = |slot: usize| {
        let [start, key_len, len] =
            [4, 8, 12].map(|at| number(bytes, slot + at, 4).map(|it| it as usize));
        let (start, len) = (slot + start?, len?);
        let value_start = start + key_len?;
        // Entries follow each other without a gap, which shows a damaged length.
        next.replace(value_start + len).is_none_or(|expected| expected == start).then_some(())?;
        let extent = Extent { offset: offset + value_start as u64, len };
        Some(Entry {
            key: bytes.get(start..value_start)?,
            value: bytes.get(value_start..value_start + len)?,
            extent,
            page,
        })
    };
    // The first key comes right after the last slot, which shows a damaged count.
    let has_sound_count =
        |at| slots.len() == 0 || number(bytes, SLOT + at, 4) == Some((slots.len() * SLOT) as u64);
    match number(bytes, 8, 2)? {
        BRANCH if slots.len() > 0 && has_sound_count(0) => {
            slots.map(|slot| number(bytes, slot + 8, 8)).collect::<Option<_>>().map(Node::Branch)
        }
        LEAF if has_sound_count(4) => slots.map(entry).collect::<Option<_>>().map(Node::Leaf),
        _ => None,
    }
}
