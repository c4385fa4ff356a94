//! The `SUMMARY.md` of mdBook and GitBook: a nested list of links, with headings for parts.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::{Entry, EntryKind, Manifest};

/// The pages that `text` links to. `None` if it is mostly prose, as the summary of a plot is.
pub(super) fn parse(text: &str) -> Option<Manifest> {
    let mut entries: Vec<Entry> = Vec::new();
    let (mut lists, mut in_part, mut has_list) = (0usize, false, false);
    let (mut label, mut label_bytes, mut prose_bytes) = (None::<String>, 0, 0);
    let mut address = String::new();
    for (index, event) in Parser::new(text).enumerate() {
        match event {
            Event::Start(Tag::List(_)) => (lists, has_list) = (lists + 1, true),
            Event::End(TagEnd::List(_)) => lists = lists.saturating_sub(1),
            // A heading on the first line names the summary itself.
            Event::Start(Tag::Heading { .. }) if index > 0 => label = Some(String::new()),
            Event::End(TagEnd::Heading(_)) => {
                let part = label.take().map(|title| Entry::group(EntryKind::Part).titled(&title));
                in_part |= part.is_some();
                entries.extend(part);
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                (label, address) = (Some(String::new()), dest_url.into_string())
            }
            // A link to a part of a page, or to the web, adds no file.
            Event::End(TagEnd::Link) if address.contains(['#', ':']) => label = None,
            Event::End(TagEnd::Link) => {
                let title = label.take().unwrap_or_default();
                let (kind, depth) = match lists {
                    0 => (EntryKind::outside_chapters(&title), 0),
                    _ => (EntryKind::Text, lists - 1 + usize::from(in_part)),
                };
                // A chapter that is not written yet has an empty address.
                let entry = match address.is_empty() {
                    true => Entry::group(kind),
                    false => Entry::at(percent_decode_str(&address).decode_utf8_lossy(), kind),
                };
                entries.push(entry.titled(&title).nested(depth));
            }
            Event::Text(words) | Event::Code(words) => match &mut label {
                Some(label) => {
                    label.push_str(&words);
                    label_bytes += words.len();
                }
                None => prose_bytes += words.len(),
            },
            _ => {}
        }
    }
    if !has_list {
        let pages = entries.iter_mut().filter(|entry| entry.kind == EntryKind::Matter);
        pages.for_each(|entry| entry.kind = EntryKind::Text);
    }
    entries.iter().find(|entry| entry.path.is_some() && prose_bytes <= label_bytes + 32)?;
    Manifest::new("mdBook", None, entries)
}
