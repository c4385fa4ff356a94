//! What a file is, going by its path in the work and its front matter.

use inkdex_storage::DocumentKind;
use inkdex_text::numerals;
use inkdex_text::paths::stem_of;

use inkdex_formats::heading::{self, Confidence, HeadingKind, Style};

/// A name without the number that only sorts it: `02_Manuscript` is `Manuscript`.
pub(crate) fn without_sorting_prefix(name: &str) -> &str {
    name.trim_start_matches(|c: char| !c.is_alphabetic())
}

/// Whether a folder's name only says that it holds chapters, as `02_Manuscript` does.
pub(crate) fn means_chapters(name: &str) -> bool {
    let name = without_sorting_prefix(name);
    let known = ["chapter", "chapters", "manuscript", "章节", "章節", "正文"];
    known.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// The kind that a folder's name, a file's name or a `type` stands for.
pub(crate) fn named(name: &str) -> Option<DocumentKind> {
    // Folders are often numbered to sort them: `02_Characters`.
    let name = name.trim_matches(|c: char| !c.is_alphabetic());
    if name.len() > 24 {
        return None;
    }
    Some(match name.to_lowercase().replace(['_', '-'], " ").as_str() {
        name if means_chapters(name) => DocumentKind::Chapter,
        "character" | "characters" | "character sheets" | "cast" | "people" | "person"
        | "dramatis personae" | "人物" | "角色" | "人物设定" | "角色设定" | "人物表" | "人物志"
        | "人物小传" | "主要角色" | "次要角色" | "人设" | "角色卡" => {
            DocumentKind::Character
        }
        "outline" | "outlines" | "synopsis" | "plot" | "大纲" | "大綱" | "细纲" | "章纲"
        | "卷纲" => DocumentKind::Outline,
        "foreshadow" | "foreshadowing" | "hooks" | "pending hooks" | "伏笔" | "伏筆" => {
            DocumentKind::Foreshadow
        }
        "current state" | "state" | "facts" | "状态" | "事实" | "当前状态" => {
            DocumentKind::State
        }
        _ => return None,
    })
}

/// The kind that the file's own name gives it, or else the nearest folder that has one.
/// `opening` gives the number of the chapter heading that it starts with.
pub(crate) fn of_path(path: &str, opening: impl FnOnce() -> Option<u32>) -> Option<DocumentKind> {
    let (stem, around) = (stem_of(path), path.rsplit('/').skip(1).find_map(named));
    let own = named(stem).filter(|kind| *kind != DocumentKind::Chapter);
    // A chapter may be called `03-plot`. But any outline may start with a first chapter.
    let is_chapter_title = || {
        let number = of_file_name(stem).and_then(|name| name.number).unwrap_or(0);
        number > 0 && around == Some(DocumentKind::Chapter)
            || number > 1 && opening() == Some(number)
    };
    if own.is_none() || is_chapter_title() { around } else { own }
}

/// Whether front matter's `type` allows the file to be a whole book.
pub(crate) fn is_book_type(kind: &str) -> bool {
    let names = ["novel", "novella", "book", "story", "draft", "小说"];
    names.iter().any(|name| kind.eq_ignore_ascii_case(name))
}

/// Whether a file in a folder of chapters describes that folder.
pub(crate) fn is_about_folder(stem: &str) -> bool {
    let names = ["readme", "index", "notes", "summary", "toc", "目录"];
    names.iter().any(|name| stem.eq_ignore_ascii_case(name))
}

/// What a name or a heading says of the chapter that bears it.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChapterName {
    pub number: Option<u32>,
    pub volume: Option<u32>,
    pub prologue: bool,
    /// Nothing but a number says that this is a chapter, as in `01-rain.md`.
    pub bare: bool,
}

pub(crate) fn of_heading(heading: HeadingKind) -> Option<ChapterName> {
    match heading {
        HeadingKind::Numbered(found)
            if found.style <= Style::Section && found.confidence > Confidence::Low =>
        {
            let number =
                Some(found.number).filter(|&number| number > 0 || found.style != Style::Custom);
            Some(ChapterName {
                number,
                volume: found.volume,
                prologue: number == Some(0),
                bare: false,
            })
        }
        HeadingKind::Prologue => Some(ChapterName { prologue: true, ..ChapterName::default() }),
        HeadingKind::Extra => Some(ChapterName::default()),
        _ => None,
    }
}

/// Reads `ch1`, `chapter-three`, `第3章 雨`, `001`, `01_rain` and `prologue`, but no date.
pub(crate) fn of_file_name(stem: &str) -> Option<ChapterName> {
    let spelt = |name: &str| match heading::parse(name)? {
        // A name is not prose: `ch1 rain` is a chapter.
        HeadingKind::Numbered(found) if found.style == Style::Chapter && name.is_ascii() => {
            of_heading(HeadingKind::Numbered(heading::Numbered {
                confidence: Confidence::High,
                ..found
            }))
        }
        heading => of_heading(heading),
    };
    let Some((number, rest)) = numerals::arabic(stem) else {
        // `tides-ch03` is a chapter too.
        let mut starts = stem.match_indices(['-', '_']).map(|(at, _)| &stem[at + 1..]);
        let is_last = |name: &&str| name.ends_with(|c: char| c.is_ascii_digit());
        return spelt(stem)
            .or_else(|| starts.find_map(|name| Some(name).filter(is_last).and_then(spelt)));
    };
    let title = rest.trim_start_matches([' ', '.', '-', '_', '、', '．', '　']);
    if let Some(name) = spelt(title) {
        return Some(name);
    }
    let digits = stem[..stem.len() - rest.len()].chars().count();
    let is_date = (1900..2100).contains(&number) && !stem.starts_with('0')
        || title.starts_with(|c: char| c.is_ascii_digit()) && !rest.starts_with(' ');
    let is_set_off = title.len() < rest.len() || rest.is_empty() || stem.starts_with('0');
    (is_set_off && !is_date && (digits <= 4 || stem.starts_with('0') && digits <= 6)).then_some(
        ChapterName {
            number: Some(number as u32),
            volume: None,
            prologue: number == 0,
            bare: true,
        },
    )
}

/// The number of a folder named `第二卷 北海` or `02 Part Two`. `Book Two` is a book of its own.
pub(crate) fn volume_of_folder(name: &str) -> Option<u32> {
    let name = without_sorting_prefix(name);
    match heading::parse(name)? {
        HeadingKind::Numbered(found)
            if found.style == Style::Volume && found.confidence > Confidence::Low =>
        {
            numerals::strip_prefix_ignoring_case(name, "book").is_none().then_some(found.number)
        }
        _ => None,
    }
}

/// Whether front matter's `type` leaves a file to be a book or part of one.
pub(crate) fn is_manuscript_type(kind: &str) -> bool {
    means_chapters(kind) || ["scene", "novel", "story", "draft"].contains(&&*kind.to_lowercase())
}
