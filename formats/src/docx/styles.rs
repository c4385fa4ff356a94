//! Word's styles, and the formatting that they and a paragraph's own properties give.

use std::rc::Rc;

use foldhash::HashMap;
use inkdex_text::Notice;

use crate::typeset::Purpose;
use crate::xml::{XmlEvent, walk};

/// What a style, or formatting applied directly, says. What it leaves unsaid is inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct Formatting {
    pub purpose: Option<Purpose>,
    pub hidden: Option<bool>,
    pub raised: Option<bool>,
    pub bold: Option<bool>,
    /// In half-points.
    pub size: Option<u16>,
    pub centred: Option<bool>,
    pub starts_page: Option<bool>,
    /// The paragraph is the large first letter of the next.
    pub drop_cap: Option<bool>,
    /// The list that numbers the paragraph, and its level in that list. List 0 is none.
    pub list: Option<u32>,
    pub list_level: Option<u8>,
}

impl Formatting {
    /// Takes in one element of a paragraph's or a run's properties. Names are in lower case.
    pub(super) fn set(&mut self, property: &[u8], attribute: impl Fn(&str) -> Option<String>) {
        let value = || attribute("val").unwrap_or_default();
        let is_on = || Some(!matches!(&*value(), "0" | "false" | "off"));
        match property {
            b"vanish" => self.hidden = is_on(),
            b"vertalign" => self.raised = Some(value() == "superscript"),
            b"b" => self.bold = is_on(),
            b"sz" => self.size = value().parse().ok(),
            b"jc" => self.centred = Some(value() == "center"),
            b"pagebreakbefore" => self.starts_page = is_on(),
            b"framepr" => self.drop_cap = attribute("dropcap").map(|kind| kind != "none"),
            b"numid" => self.list = value().parse().ok(),
            b"ilvl" => self.list_level = value().parse().ok(),
            // Level 9 is body text.
            b"outlinelvl" => {
                let level = value().parse().ok().filter(|level: &u8| *level < 9);
                self.purpose =
                    Some(level.map_or(Purpose::Text, |level| Purpose::Heading(level + 1)));
            }
            _ => {}
        }
    }

    pub(super) fn over(self, base: Self) -> Self {
        Self {
            purpose: self.purpose.or(base.purpose),
            hidden: self.hidden.or(base.hidden),
            raised: self.raised.or(base.raised),
            bold: self.bold.or(base.bold),
            size: self.size.or(base.size),
            centred: self.centred.or(base.centred),
            starts_page: self.starts_page.or(base.starts_page),
            drop_cap: self.drop_cap.or(base.drop_cap),
            list: self.list.or(base.list),
            list_level: self.list_level.or(base.list_level),
        }
    }
}

/// A paragraph or character style, with all that it inherits.
#[derive(Clone, Default)]
pub(super) struct NamedStyle {
    pub id: Rc<str>,
    pub name: Rc<str>,
    pub formatting: Formatting,
}

/// A document's styles, by id.
#[derive(Default)]
pub(super) struct Styles {
    by_id: HashMap<String, NamedStyle>,
    /// The style of a paragraph that names none.
    pub normal: NamedStyle,
    /// The size of text where no style gives one.
    pub size: u16,
}

#[derive(Default)]
struct Definition {
    name: String,
    base: String,
    /// For a character style, the paragraph style that it goes with.
    link: String,
    formatting: Formatting,
}

impl Styles {
    pub(super) fn read(source: &str) -> Result<Self, Notice> {
        let mut definitions: HashMap<String, Definition> = HashMap::default();
        // The document's defaults come before any style, and are kept under the empty id.
        let (mut id, mut normal, mut is_character) = (String::new(), None, false);
        walk(source, |event| {
            let XmlEvent::Open(element) = event else { return };
            if element.name == "style" {
                id = element.get("styleid").unwrap_or("?").to_owned();
                is_character = element.has("type", "character");
                if element.has("type", "paragraph") && element.has("default", "1") {
                    normal = Some(id.clone());
                }
            }
            let definition = definitions.entry(id.clone()).or_default();
            let value = element.get("val").unwrap_or_default();
            match element.name.as_str() {
                "name" => value.clone_into(&mut definition.name),
                "basedon" => value.clone_into(&mut definition.base),
                "link" if is_character => value.clone_into(&mut definition.link),
                property => definition
                    .formatting
                    .set(property.as_bytes(), |name| element.get(name).map(str::to_owned)),
            }
        })?;
        let size = definitions.remove("").and_then(|defaults| defaults.formatting.size);
        // Ids differ with the language of Word, but the built-in names do not.
        let own = |definition: &Definition| {
            let name = &definitions.get(&definition.link).unwrap_or(definition).name;
            let purpose = Purpose::of_style_name(name);
            Formatting { purpose, ..Formatting::default() }.over(definition.formatting)
        };
        let by_id = definitions.iter().map(|(id, definition)| {
            let lineage =
                std::iter::successors(Some(definition), |style| definitions.get(&style.base));
            let formatting =
                lineage.take(16).map(own).fold(Formatting::default(), Formatting::over);
            (
                id.clone(),
                NamedStyle {
                    id: id.as_str().into(),
                    name: definition.name.as_str().into(),
                    formatting,
                },
            )
        });
        let mut styles = Self {
            by_id: by_id.collect(),
            normal: NamedStyle::default(),
            size: size.unwrap_or(20),
        };
        styles.normal = normal.map(|id| styles.get(&id)).unwrap_or_default();
        Ok(styles)
    }

    /// A style that is not defined goes by its id.
    pub(super) fn get(&self, id: &str) -> NamedStyle {
        self.by_id.get(id).cloned().unwrap_or_else(|| NamedStyle {
            id: id.into(),
            name: id.into(),
            formatting: Formatting { purpose: Purpose::of_style_name(id), ..Formatting::default() },
        })
    }
}
