//! A novel's page.

mod charts;
mod findings;
mod people;

use std::ops::Range;

use inkdex_library::story::{Checked, Division, Overview};

use super::page::{Page, grouped};

/// A book and the page that is being made of it.
struct Novel<'a> {
    book: &'a Overview,
    page: Page,
}

/// `checked` is the check of the whole book, if it was made.
pub fn render(book: &Overview, checked: Option<&Checked>, title: &str) -> String {
    let page = Page::new(
        book.samples.iter().take(50).map(|chapter| &*chapter.opening.excerpt).chain([title]),
    );
    let mut novel = Novel { book, page };
    let profiles: Vec<_> = book.people.iter().map(|person| novel.profile(person)).collect();
    if !book.people.is_empty() && !book.chapters.is_empty() {
        novel.heat_map(&profiles);
    }
    if !book.chapters.is_empty() {
        novel.lengths();
    }
    if let Some(checked) = checked {
        novel.findings(checked);
    }
    if !book.hooks.is_empty() {
        novel.hooks();
    }
    if !book.people.is_empty() {
        novel.people(&profiles);
    }
    if !book.meetings.is_empty() {
        novel.ties(&profiles);
    }
    let (units, caveats, page) = (novel.unit(book.chapters.len()), novel.caveats(), novel.page);
    let words: u64 = book.chapters.iter().map(|chapter| chapter.words).sum();
    let mut figures = vec![
        (grouped(book.chapters.len()), units),
        (grouped(words), page.say("words", "字")),
        (grouped(book.cast_size), page.say("people", "人物")),
    ];
    figures.extend(
        (book.hook_count > 0).then(|| (grouped(book.hook_count), page.say("hooks", "伏笔"))),
    );
    figures.extend(checked.map(|it| (grouped(it.finding_count), page.say("findings", "疑点"))));
    page.finish(title, &figures, &caveats)
}

impl Novel<'_> {
    /// The word for `count` of what the book is divided into.
    fn unit(&self, count: usize) -> &'static str {
        let (one, many, chinese) = match self.book.division {
            Division::Chapters => ("chapter", "chapters", "章"),
            Division::Files => ("file", "files", "篇"),
            Division::Parts => ("part", "parts", "部分"),
        };
        self.page.say(if count == 1 { one } else { many }, chinese)
    }

    /// `chapter 3`, or `chapters 3–5`.
    fn at(&self, first: u32, last: u32) -> String {
        let unit = self.unit(1 + usize::from(first != last));
        let span = if first == last { first.to_string() } else { format!("{first}–{last}") };
        self.page.say(format!("{unit} {span}"), format!("第 {span} {unit}"))
    }

    /// The same of a run of indexes into the book's chapters, which is not empty.
    fn span(&self, run: Range<usize>) -> String {
        self.at(self.book.chapters[run.start].position, self.book.chapters[run.end - 1].position)
    }

    /// What a reader must know in order not to take the page for the whole book in its own chapters.
    fn caveats(&self) -> Vec<String> {
        let (book, page) = (self.book, &self.page);
        let cut = book.chapters.last().filter(|_| book.is_cut).map(|last| {
            let last = self.at(last.position, last.position);
            page.say(
                format!(
                    "The book is cut after {last}. Nothing later is shown, nor undated notes or the check's findings."
                ),
                format!("截至{last}。之后的内容、未标明章节的笔记和检查结果均不显示。"),
            )
        });
        let division = match book.division {
            Division::Files => Some(page.say(
                "No file has a chapter number, so the files are taken in the order of their names.",
                "文件均无章节号，因此按文件名排序。",
            )),
            Division::Parts if !book.chapters.is_empty() => Some(page.say(
                "No chapter headings were found, so the text is cut into made-up parts.",
                "未找到章节标题，因此按长度自动分成若干部分。",
            )),
            Division::Chapters | Division::Parts => None,
        };
        let mut chapters = book.samples.iter().filter_map(|it| it.opening.chapter.as_ref());
        let renumbered = chapters.any(|it| it.number.is_some_and(|number| number != it.position)).then(|| {
            page.say(
                "Chapters are counted in reading order here, which differs from their printed numbers.",
                "章节按阅读顺序计数，与标题中的章号不尽相同。",
            )
        });
        let unread = book.unread.as_ref().map(|notice| notice.message.clone());
        [cut, division.or(renumbered).map(str::to_owned), unread].into_iter().flatten().collect()
    }
}
