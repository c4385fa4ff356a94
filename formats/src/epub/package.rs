//! An EPUB's package file and table of contents.

use foldhash::HashMap;
use inkdex_text::{Code, Notice};

use crate::archive::{Archive, resolve};
use crate::heading_line::MAX_HEADINGS;
use crate::xml::{XmlEvent, one_line, walk};

#[derive(Default)]
pub(super) struct Package {
    pub title: Option<String>,
    /// The entries in reading order; those outside it (`linear="no"`) come last.
    pub spine: Vec<SpineItem>,
    /// The nav document, and then the NCX.
    contents: Vec<String>,
    pub notices: Vec<Notice>,
}

pub(super) struct SpineItem {
    pub entry: String,
    pub linear: bool,
}

pub(super) struct ContentsEntry {
    pub label: String,
    pub entry: String,
    pub fragment: Option<String>,
    pub level: u8,
}

struct Item {
    entry: String,
    is_text: bool,
    fallback: Option<String>,
}

const REMEDY: &str = "download or export the book again";

impl Package {
    pub(super) fn read(archive: &mut Archive) -> Result<Self, Notice> {
        let container = archive.text("META-INF/container.xml")?.ok_or_else(|| {
            Notice::new(
                Code::EpubContainerMissing,
                format!("META-INF/container.xml is missing; {REMEDY}"),
            )
        })?;
        let path =
            attributes(&container, "rootfile", "full-path")?.into_iter().next().unwrap_or_default();
        let (path, _) = resolve("", &path);
        let source = archive.text(&path)?.ok_or_else(|| {
            Notice::new(
                Code::EpubOpfMissing,
                format!("the package file {path:?} is missing; {REMEDY}"),
            )
        })?;

        let mut package = Self::default();
        let (mut items, mut references) = (HashMap::default(), Vec::new());
        let mut title: Option<String> = None;
        walk(&source, |markup| match markup {
            XmlEvent::Open(element) if element.name == "item" => {
                let (Some(id), Some(href)) = (element.get("id"), element.get("href")) else {
                    return;
                };
                let (entry, _) = resolve(&path, href);
                let media_type = element.get("media-type").unwrap_or("html");
                if element.has("properties", "nav") {
                    package.contents.insert(0, entry.clone());
                } else if media_type.contains("dtbncx") {
                    package.contents.push(entry.clone());
                }
                let is_text = ["html", "xml", "text"].iter().any(|kind| media_type.contains(kind));
                let fallback = element.get("fallback").map(str::to_owned);
                items.insert(id.to_owned(), Item { entry, is_text, fallback });
            }
            XmlEvent::Open(element) if element.name == "itemref" => {
                let linear = element.get("linear") != Some("no");
                references.extend(element.get("idref").map(|id| (id.to_owned(), linear)));
            }
            XmlEvent::Open(element) if element.name == "title" => title = Some(String::new()),
            XmlEvent::Text(words) => title.iter_mut().for_each(|title| title.push_str(words)),
            XmlEvent::Close("title") if package.title.is_none() => {
                package.title =
                    title.take().map(|title| one_line(&title)).filter(|title| !title.is_empty());
            }
            _ => {}
        })?;

        let mut seen = foldhash::HashSet::default();
        for (id, linear) in references {
            let Some(item) = items.get(&id) else {
                let message = format!("the spine names {id:?}, which the manifest lacks; {REMEDY}");
                package.notices.push(Notice::new(Code::EpubSpineItemMissing, message));
                continue;
            };
            let mut choices =
                std::iter::successors(Some(item), |item| items.get(item.fallback.as_ref()?))
                    .take(8);
            if let Some(item) =
                choices.find(|item| item.is_text).filter(|item| seen.insert(&item.entry))
            {
                package.spine.push(SpineItem { entry: item.entry.clone(), linear });
            }
        }
        // The contents page is not prose.
        package.spine.retain(|item| item.linear || !package.contents.contains(&item.entry));
        package.spine.sort_by_key(|item| !item.linear);
        package.refuse_drm(archive)?;
        Ok(package)
    }

    /// Obfuscated fonts are listed as encrypted too, so only the spine's entries matter.
    fn refuse_drm(&self, archive: &mut Archive) -> Result<(), Notice> {
        const SCHEMES: [(&str, &str); 3] = [
            ("META-INF/license.lcpl", "Readium LCP"),
            ("META-INF/sinf.xml", "Apple FairPlay"),
            ("META-INF/rights.xml", "Adobe ADEPT"),
        ];
        let listing = archive.text("META-INF/encryption.xml")?.unwrap_or_default();
        let encrypted: foldhash::HashSet<usize> = attributes(&listing, "cipherreference", "uri")?
            .iter()
            .filter_map(|uri| archive.find(&resolve("", uri).0))
            .collect();
        let is_encrypted = |item: &SpineItem| {
            archive.find(&item.entry).is_some_and(|index| encrypted.contains(&index))
        };
        if encrypted.is_empty() || !self.spine.iter().any(is_encrypted) {
            return Ok(());
        }
        let scheme = SCHEMES.iter().find(|(entry, _)| archive.find(entry).is_some());
        let scheme = scheme.map(|(_, name)| format!(" ({name})")).unwrap_or_default();
        Err(Notice::new(
            Code::EpubDrm,
            format!("the text is encrypted with DRM{scheme}; use a DRM-free copy"),
        ))
    }

    pub(super) fn contents(&self, archive: &mut Archive) -> Result<Vec<ContentsEntry>, Notice> {
        for path in self.contents.iter().take(2) {
            let entries = contents(path, &archive.text(path)?.unwrap_or_default())?;
            if !entries.is_empty() {
                return Ok(entries);
            }
        }
        Ok(Vec::new())
    }
}

fn attributes(source: &str, element: &str, attribute: &str) -> Result<Vec<String>, Notice> {
    let mut values = Vec::new();
    walk(source, |markup| match markup {
        XmlEvent::Open(found) if found.name == element => {
            values.extend(found.get(attribute).map(str::to_owned))
        }
        _ => {}
    })?;
    Ok(values)
}

/// Reads a nav document's `toc` or an NCX's `navMap`.
fn contents(path: &str, source: &str) -> Result<Vec<ContentsEntry>, Notice> {
    let mut entries: Vec<ContentsEntry> = Vec::new();
    let (mut inside, mut in_label, mut in_reading, mut depth) = (false, false, false, 0usize);
    walk(source, |markup| match markup {
        XmlEvent::Open(element) => match element.name.as_str() {
            "nav" => {
                inside = entries.is_empty()
                    && (element.get("type").is_none() || element.has("type", "toc"))
            }
            "navmap" => inside = true,
            _ if !inside || entries.len() >= MAX_HEADINGS => {}
            "ol" | "ul" => (depth, in_label) = (depth + 1, false),
            name @ ("li" | "navpoint") => {
                depth += usize::from(name == "navpoint");
                let level = depth.try_into().unwrap_or(u8::MAX);
                entries.push(ContentsEntry {
                    label: String::new(),
                    entry: String::new(),
                    fragment: None,
                    level,
                });
                in_label = true;
            }
            "rt" | "rp" => in_reading = true,
            _ => {
                let target = element
                    .get("href")
                    .or(element.get("src").filter(|_| element.name == "content"));
                if let Some((last, target)) =
                    entries.last_mut().filter(|last| last.entry.is_empty()).zip(target)
                {
                    (last.entry, last.fragment) = resolve(path, target);
                }
            }
        },
        XmlEvent::Text(words) if in_label && !in_reading => {
            entries.last_mut().into_iter().for_each(|last| last.label.push_str(words));
        }
        XmlEvent::Close("nav" | "navmap") => (inside, in_label) = (false, false),
        XmlEvent::Close("ol" | "ul" | "navpoint") if inside => depth = depth.saturating_sub(1),
        XmlEvent::Close("li" | "navlabel") => in_label = false,
        XmlEvent::Close("rt" | "rp" | "ruby") => in_reading = false,
        _ => {}
    })?;
    entries.iter_mut().for_each(|entry| entry.label = one_line(&entry.label));
    Ok(entries)
}
