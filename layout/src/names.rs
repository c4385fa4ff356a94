//! What a file is, going by its path in the work and its front matter.

use inkdex_storage::{DocumentKind, FileEntry};
use inkdex_text::numerals;
use inkdex_text::paths::{folder_of, name_of, stem_of};

use inkdex_formats::heading::{self, Confidence, HeadingKind, Style};

use crate::cues::Cues;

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
    match heading::parse(name) {
        Some(HeadingKind::Numbered(found))
            if found.style == Style::Volume && found.confidence > Confidence::Low =>
        {
            numerals::strip_prefix_ignoring_case(name, "book").is_none().then_some(found.number)
        }
        _ => other_part(name),
    }
}

/// The number in `Arc 2`, `season-3` or `第二幕`. Such words name a part of a story on a folder,
/// though not always on a line of its text.
fn other_part(name: &str) -> Option<u32> {
    let (word, rest) = numerals::word(name);
    let number = if ["arc", "season"].iter().any(|known| word.eq_ignore_ascii_case(known)) {
        numerals::any(rest.trim_start_matches([' ', '-', '_', '.']))?.0
    } else {
        let (number, rest) = numerals::any(name.strip_prefix('第')?)?;
        rest.starts_with(['幕', '弧', '季']).then_some(number)?
    };
    number.try_into().ok()
}

/// Whether front matter's `type` leaves a file to be a book or part of one.
pub(crate) fn is_manuscript_type(kind: &str) -> bool {
    means_chapters(kind) || ["scene", "novel", "story", "draft"].contains(&&*kind.to_lowercase())
}

/// The volume of the nearest folder on a path that is named as one.
pub(crate) fn volume_of_path(path: &str) -> Option<u32> {
    path.rsplit('/').skip(1).find_map(volume_of_folder)
}

/// What a folder's name says of the chapter that it may be: `Chapter 3`, `0-Chapter_1`, `第3章-雨`,
/// or no more than a number, as in `03-rain`.
pub(crate) fn of_chapter_folder(name: &str) -> Option<ChapterName> {
    let is_range = name
        .split(['-', '~', '–', '至'])
        .filter(|it| it.trim_end_matches('章').ends_with(char::is_numeric))
        .count()
        > 1
        && !name.starts_with(char::is_numeric);
    if is_range
        || is_part(name)
        || is_numbered_book(name)
        || is_extra(name) && name.starts_with("番外")
    {
        return None;
    }
    // `第26-雨` lacks its counting word.
    let counted = || {
        let (number, rest) = numerals::arabic(name.strip_prefix('第')?)?;
        let number = Some(u32::try_from(number).ok()?);
        (!rest.starts_with(char::is_alphanumeric))
            .then_some(ChapterName { number, ..ChapterName::default() })
    };
    of_file_name(name).or_else(counted)
}

/// Whether a name on a path calls its file or folder a chapter or a scene.
pub(crate) fn is_chapter_or_scene(name: &str) -> bool {
    let stem = stem_of(name);
    means_chapters(stem)
        || of_file_name(stem).is_some()
        || stem
            .split(['_', ' '])
            .skip(1)
            .any(|word| word.starts_with('第') && number_of(word).is_some())
        || Cues::of_label(stem).contains(Cues::SCENE)
}

/// The number in a name or title that calls itself a chapter, with no bare number taken for one.
pub(crate) fn number_of(name: &str) -> Option<u32> {
    of_file_name(name).filter(|name| !name.bare)?.number
}

/// Whether a file's name can only be that of notes, a plan or a review, and not a story's title.
pub(crate) fn is_apparatus(stem: &str) -> bool {
    Cues::of_label(stem).intersects(Cues::APPARATUS) || stem.ends_with("大纲")
}

/// Whether a file is named as a page of contents.
pub(crate) fn is_contents(stem: &str) -> bool {
    let stem = without_sorting_prefix(stem);
    let names = ["index", "contents", "table of contents", "toc", "order", "manifest", "chapters"];
    names.iter().any(|name| stem.eq_ignore_ascii_case(name))
        || ["目录", "目錄", "索引"].iter().any(|name| stem.ends_with(name))
}

/// A file's name as the words of a heading: `99_AboutTheAuthor` is `About The Author`.
fn as_heading(name: &str) -> String {
    let (mut words, mut before) = (String::new(), ' ');
    for character in without_sorting_prefix(name).chars() {
        if character.is_ascii_uppercase() && before.is_ascii_lowercase() {
            words.push(' ');
        }
        before = if matches!(character, '_' | '-') { ' ' } else { character };
        words.push(if words.is_empty() { before.to_ascii_uppercase() } else { before });
    }
    words
}

/// Whether a name or a title is that of front or back matter.
pub(crate) fn is_matter(name: &str) -> bool {
    let words = as_heading(name);
    let joined = words.replace(' ', "").to_lowercase();
    let names = [
        "frontmatter",
        "mainmatter",
        "backmatter",
        "title",
        "front",
        "blurb",
        "metadata",
        "作品相关",
        "上架感言",
    ];
    names.contains(&&*joined)
        || heading::is_matter(&words)
        || heading::parse(&words) == Some(HeadingKind::Matter)
}

/// Whether a name or a title is that of a part or a volume.
pub(crate) fn is_part(name: &str) -> bool {
    volume_of_folder(name).is_some() || is_numbered_book(name)
}

/// Whether a name is that of a prologue, an epilogue, an interlude or a side story.
pub(crate) fn is_extra(name: &str) -> bool {
    let name = as_heading(name);
    matches!(
        heading::parse(name.trim_end_matches('s')),
        Some(HeadingKind::Prologue | HeadingKind::Extra)
    )
}

/// Whether a name counts a book of a series: `Book Two`, `book-2-the-flood`.
pub(crate) fn is_numbered_book(name: &str) -> bool {
    let rest = numerals::strip_prefix_ignoring_case(without_sorting_prefix(name), "book");
    rest.is_some_and(|rest| numerals::any(rest.trim_start_matches([' ', '-', '_', '.'])).is_some())
}

/// What is left of a name that ends with a language, as those of translations do: `chapters_en`.
pub(crate) fn without_language(name: &str) -> Option<&str> {
    const LANGUAGES: [&str; 16] = [
        "en", "zh", "cn", "tw", "es", "fr", "de", "ja", "ko", "ru", "pt", "english", "chinese",
        "spanish", "french", "german",
    ];
    let (rest, code) = name.rsplit_once(['_', '.', '-']).unwrap_or(("", name));
    LANGUAGES.iter().any(|known| code.eq_ignore_ascii_case(known)).then_some(rest)
}

/// What a title says besides its chapter's number, if anything.
pub(crate) fn own_title(title: &str) -> Option<&str> {
    let rest = match heading::parse(title) {
        None => without_sorting_prefix(title),
        Some(_) => title.split_once([':', '：', '—', '–', '-', '章', '回'])?.1,
    };
    Some(rest.trim_matches(|c: char| !c.is_alphabetic()))
        .filter(|rest| rest.len() > 3 && of_file_name(rest).is_none())
}

/// What tells the pieces of one chapter number apart: the `b` of `07b`, the `.5` of `2.5`, `（上）`,
/// `part 2`, `scene 2`, or a word such as `番外` that numbers its own run.
pub(crate) fn part_mark(file: &FileEntry) -> Option<&str> {
    let folder = || Some(name_of(folder_of(&file.path))).filter(|name| is_extra(name));
    mark_in(stem_of(&file.path)).or_else(|| mark_in(&file.title)).or_else(folder)
}

/// The same in one name or title.
pub(crate) fn mark_in(name: &str) -> Option<&str> {
    let (_, rest) =
        numerals::arabic(&name[name.find(char::is_numeric).unwrap_or(0)..]).unwrap_or((0, ""));
    let letters = rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len());
    let fraction = rest.strip_prefix(['.', '-', '_']).and_then(numerals::arabic);
    let fraction = fraction
        .filter(|(value, _)| *value < 100)
        .map(|(_, after)| &rest[..rest.len() - after.len()]);
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    let half = words.find(|word| {
        ["上", "中", "下", "续", "上篇", "下篇", "番外"].contains(word)
            || word.eq_ignore_ascii_case("interlude")
    });
    let lower = name.to_ascii_lowercase();
    let counted = ["part", "pt", "scene", "场景"].iter().find_map(|word| {
        let after =
            name[lower.rfind(word)? + word.len()..].trim_start_matches([' ', '-', '_', '.']);
        Some(&after[..after.len() - numerals::any(after)?.1.len()])
    });
    let last = name.ends_with(['上', '中', '下']).then(|| &name[name.len() - '上'.len_utf8()..]);
    (letters == 1).then(|| &rest[..1]).or(fraction).or(half).or(counted).or(last)
}

/// The words before the first number in a name, and that number: `Day 12`, `第3集`.
pub(crate) fn counted(stem: &str) -> Option<(&str, u32)> {
    let at =
        stem.find('第').map(|at| at + '第'.len_utf8()).or(stem.find(|c: char| c.is_ascii_digit()));
    let (prefix, rest) = stem.split_at(at.filter(|&at| at > 0)?);
    let (number, _) = numerals::arabic(rest).or_else(|| numerals::chinese(rest))?;
    Some((prefix, u32::try_from(number).ok().filter(|&number| number < 100_000)?))
}

/// The place that a file's name may give it among its neighbours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunPlace {
    /// The first of two numbers.
    pub volume: Option<u32>,
    pub number: u32,
}

impl RunPlace {
    /// Whether it may come right after `before`.
    pub fn follows(self, before: Self) -> bool {
        match self.volume == before.volume {
            true => self.number == before.number + 1,
            false => self.number <= 1,
        }
    }
}

/// The words before the numbers in a name, and the place that those give: `Day 12`, `2.14`,
/// `s02e14`, `3渡口`, `IV`, `Four`. Only a run of such names shows that they count anything.
pub(crate) fn in_run(stem: &str) -> Option<(&str, RunPlace)> {
    let small = |number: u64| u32::try_from(number).ok().filter(|&number| number < 1900);
    let pair = || {
        let (prefix, rest) = numerals::word(stem);
        let (volume, rest) = numerals::arabic(rest).filter(|_| prefix.len() <= 1)?;
        let second = match prefix {
            "" => rest.strip_prefix(['.', '-', '_'])?,
            _ => rest.strip_prefix(|c: char| c.is_ascii_alphabetic())?,
        };
        let (number, after) = numerals::arabic(second)?;
        // `01-31` is a day in a diary.
        let is_day = stem.len() == 5 && rest.len() == 3 && rest.starts_with('-');
        let is_date = is_day || after.get(1..).and_then(numerals::arabic).is_some();
        let place = RunPlace { volume: Some(small(volume)?), number: small(number)? };
        (!is_date).then_some((prefix, place))
    };
    let leading = || {
        let (number, rest) = numerals::any(stem)?;
        let is_set_off = match stem.starts_with(|c: char| c.is_ascii_digit()) {
            true => rest.starts_with(char::is_alphabetic),
            false => rest.trim_start().starts_with(['.', '-', '_', '、', '—']),
        };
        (rest.is_empty() || is_set_off).then_some(("", small(number)?))
    };
    let single = || counted(stem).or_else(leading);
    pair().or_else(|| single().map(|(prefix, number)| (prefix, RunPlace { volume: None, number })))
}

/// Whether a name is a day's date and nothing else: `2024-11-03`, `20241103`.
pub(crate) fn is_date(name: &str) -> bool {
    name.bytes().filter(u8::is_ascii_digit).count() == 8
        && name.bytes().all(|byte| byte.is_ascii_digit() || b"-_.".contains(&byte))
        && (name.starts_with("19") || name.starts_with("20"))
}

/// Whether a title is the one that a writing tool gives a new document.
pub(crate) fn is_untitled(title: &str) -> bool {
    let title = title.trim_end_matches(|c: char| !c.is_alphabetic());
    let names = ["untitled", "untitled document", "new document", "new text", "新文档", "未命名"];
    names.iter().any(|name| title.eq_ignore_ascii_case(name))
}
