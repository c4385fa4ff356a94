//! The JSON that a writing tool keeps beside a book. It is indexed as it is written.

use inkdex_text::{Code, Notice};

use crate::{Body, Content, Format, Source, plain};

pub(crate) struct Json;

impl Format for Json {
    fn extensions(&self) -> &'static [&'static str] {
        &["json"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        plain::read_any_size(source, plain::MAX_HELD_BYTES, parse)
    }
}

/// In InkOS's `book.json`, the title is the book's.
fn parse(text: String) -> Content {
    #[derive(serde::Deserialize)]
    struct Titled {
        title: Option<String>,
    }
    let mut content = Content::default();
    match serde_json::from_str::<Titled>(&text) {
        Ok(titled) => content.title = titled.title.filter(|title| !title.trim().is_empty()),
        Err(error) if error.is_data() => {}
        Err(error) => {
            let message = format!(
                "not valid JSON ({error}); it is searched as text, but mend it to use its facts"
            );
            content.notices.push(Notice::new(Code::InkosJsonInvalid, message));
        }
    }
    Content { body: Body::Held(text), ..content }
}
