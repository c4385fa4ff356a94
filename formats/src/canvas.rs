//! JSON Canvas, Obsidian's board of cards, read as the Markdown that its cards hold and name.

use inkdex_text::{Code, Notice};
use serde::Deserialize;

use crate::{Content, Format, Source, markdown, plain, too_large};

/// A canvas is parsed whole.
const MAX_BYTES: u64 = 32 << 20;

pub(crate) struct CanvasFormat;

impl Format for CanvasFormat {
    fn name(&self) -> &'static str {
        "canvas"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["canvas"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        if source.size > MAX_BYTES {
            return Err(too_large("the canvas", MAX_BYTES));
        }
        plain::read_decoded(&source, |json| match as_markdown(&json) {
            // A card's heading is no title, and starts no chapter.
            Ok(text) => Content { title: None, marks: Vec::new(), ..markdown::read(text, None) },
            Err(error) => {
                let message = format!(
                    "not a valid canvas ({error}), so none of it is read; open and save it in Obsidian"
                );
                Content {
                    notices: vec![Notice::new(Code::CanvasInvalid, message)],
                    ..Content::default()
                }
            }
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Canvas {
    nodes: Vec<Card>,
    edges: Vec<Card>,
}

/// A card, a group or an arrow. Each kind has some of these fields.
#[derive(Deserialize)]
struct Card {
    text: Option<String>,
    label: Option<String>,
    url: Option<String>,
    /// A path from the vault's root.
    file: Option<String>,
    /// A heading or block of that file, with its `#`.
    subpath: Option<String>,
    background: Option<String>,
}

/// The cards of a canvas as paragraphs, in the order of the file. A card that shows a file is an embed.
pub fn as_markdown(json: &str) -> Result<String, serde_json::Error> {
    let canvas: Canvas =
        if json.trim().is_empty() { Canvas::default() } else { serde_json::from_str(json)? };
    let paragraphs = canvas.nodes.into_iter().chain(canvas.edges).flat_map(|card| {
        let part = card.subpath.unwrap_or_default();
        let shown = card.file.or(card.background).map(|path| format!("![[{path}{part}]]"));
        [card.label, card.text, card.url, shown]
    });
    let paragraphs = paragraphs.flatten().filter(|text| !text.trim().is_empty());
    Ok(paragraphs.map(|text| text.replace("\r\n", "\n").trim().to_owned() + "\n\n").collect())
}
