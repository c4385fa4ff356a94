//! The styles of an OpenDocument text. Formatting that is applied directly is a style too.

use std::rc::Rc;

use foldhash::HashMap;

use crate::flow::Run;
use crate::typeset::Purpose;
use crate::xml::{Element, XmlEvent};

/// A longer line of parents is a circle.
const MAX_PARENTS: usize = 16;

/// What a style says. What it leaves unsaid is inherited.
#[derive(Clone, Default)]
pub(super) struct Style {
    /// The name of the nearest style that people see.
    pub name: Option<Rc<str>>,
    pub purpose: Option<Purpose>,
    pub centred: Option<bool>,
    pub starts_page: Option<bool>,
    pub ends_page: Option<bool>,
    pub hidden: Option<bool>,
    size: Option<u16>,
    bold: Option<bool>,
    raised: Option<bool>,
}

impl Style {
    pub(super) fn over(&self, base: &Self) -> Self {
        Self {
            name: self.name.clone().or_else(|| base.name.clone()),
            purpose: self.purpose.or(base.purpose),
            centred: self.centred.or(base.centred),
            starts_page: self.starts_page.or(base.starts_page),
            ends_page: self.ends_page.or(base.ends_page),
            hidden: self.hidden.or(base.hidden),
            size: self.size.or(base.size),
            bold: self.bold.or(base.bold),
            raised: self.raised.or(base.raised),
        }
    }

    pub(super) fn run(&self) -> Run {
        let (bold, raised) = (self.bold == Some(true), self.raised == Some(true));
        Run { size: self.size.unwrap_or(24), bold, raised }
    }

    fn set(&mut self, properties: &Element) {
        let test = |name, test: fn(&str) -> bool| properties.get(name).map(test);
        let points = properties.get("font-size").and_then(|size| size.strip_suffix("pt"));
        let stated = Self {
            centred: test("text-align", |side| side == "center"),
            starts_page: test("break-before", |kind| kind.ends_with("page")),
            ends_page: test("break-after", |kind| kind.ends_with("page")),
            hidden: test("display", |shown| shown == "none"),
            size: points.and_then(|size| size.parse::<f32>().ok()).map(|size| (size * 2.0) as u16),
            bold: test("font-weight", |weight| matches!(weight, "bold" | "600" | "700" | "800")),
            raised: test("text-position", |shift| {
                !shift.starts_with(['0', '-']) && !shift.starts_with("sub")
            }),
            ..Self::default()
        };
        *self = stated.over(self);
    }
}

/// What a list or the outline prints around the number of a heading.
#[derive(Clone)]
pub(super) struct Numbering {
    pub prefix: String,
    pub suffix: String,
}

#[derive(Default)]
pub(super) struct Styles {
    /// Each with the name of its parent.
    defined: HashMap<String, (Style, String)>,
    inherited: HashMap<String, Style>,
    /// The style whose properties come next.
    open: Option<String>,
    are_automatic: bool,
    /// For each level of the outline that is numbered.
    pub numberings: HashMap<u8, Numbering>,
}

impl Styles {
    /// Takes in the next piece of what comes before the text.
    pub(super) fn take(&mut self, event: XmlEvent) {
        let element = match event {
            XmlEvent::Open(element) => element,
            XmlEvent::Close("style") => return self.open = None,
            XmlEvent::Close("automatic-styles") => return self.are_automatic = false,
            _ => return,
        };
        let get = |name| element.get(name).unwrap_or_default();
        match element.name.as_str() {
            "automatic-styles" => self.are_automatic = true,
            "style" if matches!(get("family"), "paragraph" | "text") => {
                let name = element.get("display-name").unwrap_or(get("name")).replace("_20_", " ");
                let name = Some(name).filter(|_| !self.are_automatic);
                let level = get("default-outline-level").parse().ok().map(Purpose::Heading);
                let style = Style {
                    purpose: name.as_deref().and_then(Purpose::of_style_name).or(level),
                    name: name.filter(|_| get("family") == "paragraph").map(Rc::from),
                    // A change of page style starts a page.
                    starts_page: (!get("master-page-name").is_empty()).then_some(true),
                    ..Style::default()
                };
                self.defined.insert(get("name").into(), (style, get("parent-style-name").into()));
                self.open = Some(get("name").into());
            }
            "paragraph-properties" | "text-properties" => {
                let open = self.open.as_ref().and_then(|name| self.defined.get_mut(name));
                open.into_iter().for_each(|(style, _)| style.set(element));
            }
            "outline-level-style" if !get("num-format").is_empty() => {
                let (prefix, suffix) = (get("num-prefix").into(), get("num-suffix").into());
                let level = get("level").parse().ok();
                self.numberings.extend(level.map(|level| (level, Numbering { prefix, suffix })));
            }
            _ => {}
        }
    }

    /// The style of a paragraph or span, with all that it inherits.
    pub(super) fn of(&mut self, element: &Element) -> Style {
        let name = element.get("style-name").unwrap_or_default();
        if let Some(style) = self.inherited.get(name) {
            return style.clone();
        }
        let parent = |(_, parent): &&(Style, String)| self.defined.get(parent);
        let lineage = std::iter::successors(self.defined.get(name), parent).take(MAX_PARENTS);
        let style = lineage.fold(Style::default(), |style, (base, _)| style.over(base));
        self.inherited.insert(name.to_owned(), style.clone());
        style
    }
}
