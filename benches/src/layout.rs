//! How many labelled writing projects are read rightly, and what the layout of a large one costs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;
use inkdex_baselines::Language;
use serde::Deserialize;

use crate::corpus::invent;
use crate::lab::{Lab, LabOptions};
use crate::report::{Table, Target};
use crate::subject::Subject;

#[derive(clap::Args)]
pub struct Options {
    /// A JSON list of projects, each with `repo`, `root` and `books`; see docs/layout.md.
    #[arg(long, value_name = "FILE", requires = "projects")]
    labels: Option<PathBuf>,
    /// The folder that holds each project, as OWNER+NAME.
    #[arg(long, value_name = "FOLDER")]
    projects: Option<PathBuf>,
    /// The number of files in the made project whose layout is timed; 0 for none.
    #[arg(long, default_value_t = 10_000)]
    files: usize,
    #[command(flatten)]
    lab: LabOptions,
}

#[derive(Deserialize)]
struct Label {
    repo: String,
    root: String,
    books: Vec<LabelledBook>,
}

#[derive(Deserialize)]
struct LabelledBook {
    chapters: u32,
    /// The least and the most, where the count is arguable.
    chapters_range: Option<[u32; 2]>,
    files: Vec<String>,
    /// Another reading that is as good.
    alternative_files: Option<Vec<String>>,
}

/// What is used of `inkdex layout --json`.
#[derive(Default, Deserialize)]
struct Layout {
    books: Vec<Book>,
}

#[derive(Deserialize)]
struct Book {
    chapters: u32,
    contents: Vec<Chapter>,
}

#[derive(Deserialize)]
struct Chapter {
    files: Vec<String>,
}

impl LabelledBook {
    fn is(&self, book: &Book) -> bool {
        let mut files: Vec<String> = book.contents.iter().flat_map(|it| it.files.clone()).collect();
        files.dedup();
        let [least, most] = self.chapters_range.unwrap_or([self.chapters; 2]);
        let agrees = |wanted: &Vec<String>| {
            let ours: Vec<_> = files.iter().filter(|file| wanted.contains(file)).collect();
            let differing = files.len() + wanted.len() - 2 * ours.len();
            // Where the count is arguable, so are as many files.
            differing as u32 <= most - least
                && wanted.iter().filter(|file| files.contains(file)).eq(ours)
        };
        (least..=most).contains(&book.chapters)
            && [&self.files].into_iter().chain(&self.alternative_files).any(agrees)
    }
}

pub fn run(options: &Options) -> Result<()> {
    let (lab, mut targets) = (Lab::new(&options.lab)?, Table::of_targets());
    if let (Some(labels), Some(projects)) = (&options.labels, &options.projects) {
        let labels: Vec<Label> = serde_json::from_slice(&fs::read(labels)?)?;
        let share = judge(&lab, &labels, projects)? as f64 / labels.len() as f64;
        targets.target("Share of projects that are right", share, Target::AtLeast(0.85));
    }
    if options.files > 0 {
        let project = lab.empty_folder("project")?;
        write_project(&project, options.files)?;
        let subject = Subject::index(&lab, &project, "indexes")?;
        let (layout, indexing) = (subject.time_layout(lab.runs)?, subject.build.seconds);
        println!("{} files: layout {layout:.4} s, indexing {indexing:.3} s\n", options.files);
        targets.target("Layout, as a share of indexing", layout / indexing, Target::AtMost(0.1));
    }
    println!("{targets}");
    Ok(())
}

/// Prints a row for each project, and returns how many have exactly the labelled books.
fn judge(lab: &Lab, labels: &[Label], projects: &Path) -> Result<usize> {
    let mut table = Table::new("Projects", &["Project", "Labelled", "Found", "Verdict"]);
    let (indexes, mut right) = (lab.empty_folder("labelled")?, 0);
    for label in labels {
        let root = projects.join(label.repo.replace('/', "+")).join(&label.root);
        ensure!(root.exists(), "{} is not there", root.display());
        let output = lab.inkdex(&indexes).arg("layout").arg(root).arg("--json").output()?;
        let Layout { books } = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let is_right = books.len() == label.books.len()
            && label.books.iter().all(|wanted| books.iter().any(|book| wanted.is(book)));
        right += usize::from(is_right);
        table.row([
            label.repo.clone(),
            format!("{:?}", label.books.iter().map(|book| book.chapters).collect::<Vec<_>>()),
            format!("{:?}", books.iter().map(|book| book.chapters).collect::<Vec<_>>()),
            if is_right { "right" } else { "WRONG" }.into(),
        ]);
    }
    println!("{table}\n{right} of {} are right.\n", labels.len());
    Ok(right)
}

/// A serial in volumes, with a backup, an outline and a review of each chapter.
fn write_project(folder: &Path, files: usize) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    for chapter in 1..=files / 4 {
        let prose = invent::prose(Language::English, 8 << 10, &mut rng).join("\n\n");
        let text = format!("# Chapter {chapter}\n\n{}", prose.replace(". ", ", she said. "));
        let list = format!("# Chapter {chapter}\n\n{}", "- a point to keep in mind\n".repeat(40));
        let volume = format!("manuscript/Volume {}", chapter / 100 + 1);
        for (place, text) in
            [(&*volume, &text), ("backup", &text), ("plans", &list), ("reviews", &list)]
        {
            fs::create_dir_all(folder.join(place))?;
            fs::write(folder.join(place).join(format!("chapter-{chapter:04}.md")), text)?;
        }
    }
    Ok(())
}
