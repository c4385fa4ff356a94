//! Projects as their writing tools keep them: the order of the chapters, and each file's role.

use serde_json::Value;

use super::{PROSE, chapters, holding, places, problems};
use crate::common::{Sandbox, list, pluck, text};
use crate::markup::zip;

/// A few paragraphs that no other file has, so that none is taken for a copy.
fn scene(name: &str) -> String {
    let mut random = fastrand::Rng::with_seed(
        name.bytes().fold(1, |seed, byte| seed * 31 % 9_973 + u64::from(byte)),
    );
    let words = ["rope", "tide", "gull", "barge", "lamp", "weir", "reed", "sail", "oar", "net"];
    let mut word = || words[random.usize(..words.len())];
    let sentence =
        |_| format!("She took the {} to the {}, and he saw a {}. ", word(), word(), word());
    format!("{PROSE} {}\n", (0..12).map(sentence).collect::<String>())
}

fn with_scenes(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, written) in files {
        sandbox.write(path, written.replace("SCENE", &scene(path)));
    }
    sandbox
}

/// The layout of the sandbox.
struct Layout(Value);

impl Layout {
    fn of(sandbox: &Sandbox) -> Self {
        Self(sandbox.json(&["layout", "."]))
    }

    /// For each book its title, and then each chapter as its title and its files.
    fn contents(&self) -> Vec<String> {
        let chapter = |chapter: &Value| {
            let files: Vec<_> = list(&chapter["files"]).iter().map(text).collect();
            format!("{}: {}", text(&chapter["title"]), files.join(" "))
        };
        let book = |book: &Value| {
            let chapters = list(&book["contents"]).iter().map(chapter);
            [text(&book["title"]).to_owned()].into_iter().chain(chapters).collect::<Vec<_>>()
        };
        list(&self.0["books"]).iter().flat_map(book).collect()
    }

    #[track_caller]
    fn assert_roles(&self, roles: &[(&str, &str)]) {
        for (path, role) in roles {
            let file = list(&self.0["files"]).iter().find(|file| file["path"] == *path);
            assert_eq!(file.map(|file| text(&file["role"])), Some(*role), "{path}");
        }
    }
}

#[test]
fn scrivener_is_read_in_the_order_of_its_binder() {
    for (key, text, synopsis) in [
        ("UUID", "Files/Data/#/content.rtf", "Files/Data/#/synopsis.txt"),
        ("ID", "Files/Docs/#.rtf", "Files/Docs/#_synopsis.txt"),
    ] {
        let item = |id: u8, class: &str, title: &str, more: &str, inside: &[String]| {
            format!(
                "<BinderItem {key}='{id}' Type='{class}'><Title>{title}</Title><MetaData>{more}\
                 </MetaData><Children>{}</Children></BinderItem>",
                inside.concat()
            )
        };
        let ticked = "<IncludeInCompile>Yes</IncludeInCompile>";
        let front = format!("{ticked}<SectionType>F</SectionType>");
        let scene = |id, title| item(id, "Text", title, ticked, &[]);
        let draft = [
            item(20, "Text", "For Edda", &front, &[]),
            item(10, "Folder", "Fog &amp; Rain", ticked, &[scene(9, "Quay"), scene(3, "Weir")]),
            item(11, "Folder", "Ice", "", &[scene(4, "Ford"), item(5, "Text", "Cut", "", &[])]),
        ];
        let icon = "<IconFileName>Characters (Photo).tiff</IconFileName>";
        let binder = [
            item(0, "DraftFolder", "Entwurf", "", &draft),
            item(
                12,
                "Folder",
                "Personen",
                icon,
                &[item(6, "Text", "Edda Marsh", icon, &[scene(15, "Youth")])],
            ),
            item(1, "ResearchFolder", "Research", "", &[scene(7, "Mills")]),
            item(13, "Folder", "Sheets", "", &[scene(14, "Blank")]),
            item(2, "TrashFolder", "Trash", "", &[scene(8, "Chapter 9")]),
        ];
        let path = |id: u8| text.replace('#', &id.to_string());
        let project = format!(
            "<ScrivenerProject><Binder>{}</Binder><SectionTypes><Type ID='F'>Front Matter</Type>\
             </SectionTypes><TemplateFolderUUID>13</TemplateFolderUUID></ScrivenerProject>",
            binder.concat()
        );
        let (synopsis, snapshot) = (synopsis.replace('#', "9"), "Snapshots/9.snapshots/2020.rtf");
        let paths = [3, 4, 5, 6, 7, 8, 9, 14, 15, 20].map(path);
        let mut files = vec![("Weir.scrivx", &*project), (&synopsis, "Edda lands.")];
        files.extend(paths.iter().map(|path| (&**path, r"{\rtf1 SCENE}")));
        files.push((snapshot, r"{\rtf1 SCENE}"));
        let sandbox = with_scenes(&files);
        let layout = Layout::of(&sandbox);
        let expected =
            [format!("Fog & Rain: {} {}", path(9), path(3)), format!("Ice: {}", path(4))];
        assert_eq!(layout.contents(), ["Weir", &expected[0], &expected[1]]);
        layout.assert_roles(&[(&synopsis, "plan"), (&path(6), "notes"), (&path(7), "notes")]);
        layout.assert_roles(&[(&path(5), "copy"), (&path(8), "copy"), (&path(14), "copy")]);
        layout.assert_roles(&[(snapshot, "copy")]);
        let found = places(&sandbox, "lantern swung");
        assert!(found.iter().all(|evidence| evidence["relativePath"] != path(8)), "{found:?}");
        let found = sandbox.json(&["quote", ".", "Edda lands"]);
        assert_eq!(found["results"][0]["title"], "Quay");
        let people = sandbox.json(&["cast", "."]);
        let names = pluck(&people["results"], "/title");
        assert!(names.contains(&"Edda Marsh") && !names.contains(&"Youth"), "{names:?}");
    }
}

#[test]
fn novelwriter_is_read_in_the_order_of_its_tree() {
    // Handle, parent, class, heading, and whether it is active.
    let tree = [
        ("r", "None", "NOVEL", "", true),
        ("p", "r", "NOVEL", "H1", true),
        ("z", "r", "NOVEL", "H2", true),
        ("y", "z", "NOVEL", "H3", true),
        ("x", "z", "NOVEL", "H3", false),
        ("w", "r", "NOVEL", "H2", true),
        ("v", "r", "NOVEL", "H3", true),
        ("s", "None", "PLOT", "", true),
        ("u", "s", "PLOT", "H1", true),
        ("q", "None", "ARCHIVE", "", true),
        ("t", "q", "ARCHIVE", "H2", true),
    ];
    for is_old in [false, true] {
        let (sandbox, mut items) = (Sandbox::new(), String::new());
        for (handle, parent, class, heading, is_active) in tree {
            let kind = if heading.is_empty() { "ROOT" } else { "FILE" };
            let level = heading.get(1..).map_or(0, |level| level.parse().unwrap());
            let (name, place) =
                (handle.to_uppercase(), format!("handle='{handle}' parent='{parent}'"));
            items += &if is_old {
                let layout = ["", "PARTITION", "CHAPTER", "SCENE"][level];
                let flag = if is_active { "True" } else { "False" };
                format!(
                    "<item {place}><name>{name}</name><type>{kind}</type><class>{class}</class>\
                     <exported>{flag}</exported><layout>{layout}</layout></item>"
                )
            } else {
                let flag = if is_active { "yes" } else { "no" };
                format!(
                    "<item {place} type='{kind}' class='{class}' layout='DOCUMENT'><meta \
                     heading='{heading}' charCount='9'/><name active='{flag}'>{name}</name></item>"
                )
            };
            if level > 0 {
                let prose = if level > 1 { scene(handle) } else { String::new() };
                let document = format!("%%~name: {name}\n{} {name}\n\n{prose}", "#".repeat(level));
                sandbox.write(&format!("content/{handle}.nwd"), document);
            }
        }
        let project = format!("<project><name>Weir</name></project><content>{items}</content>");
        sandbox.write("nwProject.nwx", project);
        let layout = Layout::of(&sandbox);
        let expected = ["Weir", "Z: content/z.nwd content/y.nwd", "W: content/w.nwd content/v.nwd"];
        assert_eq!(layout.contents(), expected);
        let roles =
            [("content/x.nwd", "copy"), ("content/t.nwd", "copy"), ("content/u.nwd", "plan")];
        layout.assert_roles(&roles);
    }
}

const MANUSKRIPT: [(&str, &str); 12] = [
    ("MANUSKRIPT", "1"),
    ("infos.txt", "Title:          Weir\n"),
    ("characters/0-Edda.txt", "Name:  Edda Marsh\nID:    0\n"),
    ("world.opml", "<opml><outline name='Saltings' description='Low fields'/></opml>"),
    ("outline/0-Water/folder.txt", "title: Water\nID: 1\n\n\n"),
    ("outline/0-Water/2---/folder.txt", "title: 起雾\nID: 2\n\n\n"),
    ("outline/0-Water/2---/0-Quay.md", "title: Quay\nID: 3\nnotes: a\n       b\n\n\nSCENE"),
    ("outline/0-Water/2---/1-Weir.md", "title: Weir\nID: 4\ncompile: 2\n\n\nSCENE"),
    ("outline/0-Water/10-Ice/folder.txt", "title: Ice\nID: 5\n\n\n"),
    ("outline/0-Water/10-Ice/0-Ford.md", "title: Ford\nID: 6\n\n\nSCENE"),
    ("outline/1-Cut/folder.txt", "title: Cut\nID: 7\ncompile: 0\n\n\n"),
    ("outline/1-Cut/0-Old.md", "title: Old\nID: 8\n\n\nSCENE"),
];

#[test]
fn manuskript_is_read_from_its_folder() {
    let sandbox = with_scenes(&MANUSKRIPT);
    let layout = Layout::of(&sandbox);
    assert_eq!(
        layout.contents()[1..],
        [
            "起雾: outline/0-Water/2---/0-Quay.md outline/0-Water/2---/1-Weir.md",
            "Ice: outline/0-Water/10-Ice/0-Ford.md"
        ]
    );
    layout.assert_roles(&[("outline/1-Cut/0-Old.md", "copy"), ("characters/0-Edda.txt", "notes")]);
    assert_eq!(places(&sandbox, "low fields")[0]["relativePath"], "world.opml");
}

#[test]
fn manuskript_is_read_from_one_file() {
    let files = MANUSKRIPT.map(|(path, written)| (path, written.replace("SCENE", PROSE)));
    let files = files.each_ref().map(|(path, written)| (*path, written.as_str()));
    let sandbox = holding("weir.msk", zip(&files));
    assert_eq!(chapters(&sandbox), ["起雾", "起雾", "Ice", "-"]);
    let evidence = &places(&sandbox, "lantern swung")[2];
    assert_eq!(evidence["relativePath"], "weir.msk#outline/0-Water/10-Ice/0-Ford.md");
    assert_eq!(evidence["endLine"], 5);
    sandbox.write("beside-a-folder.msk", "1");
    sandbox.write("other.msk", zip(&[("outline.xml", "")]));
    assert_eq!(problems(&sandbox), ["PROJECT_FILE_INVALID"]);
}

#[test]
fn latex_chapters_may_cut_across_its_inputs() {
    let main = r"\documentclass{book}\input{macros}\title{Weir}
\newcommand{\folder}{text}\newcommand{\take}[1]{\input{\folder/#1}}
\begin{document}
\frontmatter \input thanks
\mainmatter
\include{text/z}
% \input{text/cut}
\take{y}
\import{text/}{x.tex}
\appendix \input{words}
\end{document}";
    let sandbox = with_scenes(&[
        ("main.tex", main),
        ("macros.tex", r"\newcommand{\aldous}{Aldous}"),
        ("thanks.tex", "\\chapter{Thanks}\nSCENE"),
        ("text/z.tex", "\\chapter{Fog}\nSCENE\\input{text/inner}"),
        ("text/inner.tex", "SCENE"),
        ("text/y.tex", "SCENE\n\\chapter{Rain}\nSCENE"),
        ("text/x.tex", "\\chapter*{Ice}\nSCENE"),
        ("preamble.tex", r"\usepackage{verse}\input{macros}"),
        ("words.tex", "\\chapter{Words}\nSCENE"),
    ]);
    assert_eq!(
        Layout::of(&sandbox).contents(),
        [
            "Weir",
            "Fog: text/z.tex text/inner.tex text/y.tex",
            "Rain: text/y.tex",
            "Ice: text/x.tex"
        ]
    );
}

#[test]
fn an_input_may_only_list_the_scenes_of_its_chapter() {
    let sandbox = with_scenes(&[
        ("main.tex", "\\begin{document}\n\\include{fog/all}\\include{ice/all}\n\\end{document}"),
        ("fog/all.tex", r"\chapter{Fog}\input{fog/z}\input{fog/y}"),
        ("ice/all.tex", r"\chapter{Ice}\subimport{./}{x}"),
        ("fog/z.tex", "SCENE"),
        ("fog/y.tex", "SCENE"),
        ("ice/x.tex", "SCENE"),
    ]);
    assert_eq!(
        Layout::of(&sandbox).contents()[1..],
        ["Fog: fog/z.tex fog/y.tex", "Ice: ice/x.tex"]
    );
}

#[test]
fn each_list_gives_the_order_that_the_names_do_not() {
    let nested = ["Fog: z.EXT y.EXT", "Ice: x.EXT"];
    let flat = ["Fog: z.EXT", "Rain: y.EXT", "Ice: x.EXT"];
    for (name, written, folder, extension, expected) in [
        (
            "main.tex",
            "\\begin{document}\n\\part{Water}\n\\chapter{Fog}\n\\input{z}\\input{y}\n\\chapter{Ice}\\input{x}\n\\end{document}",
            "",
            "tex",
            &nested[..],
        ),
        (
            "book.org",
            "* Fog\n#+INCLUDE: \"z.org\"\n* Rain\n#+include: y.org :minlevel 2\n* Ice\n#+INCLUDE: \"x.org\"\n#+INCLUDE: \"a.txt\" src sh\n",
            "",
            "org",
            &flat,
        ),
        (
            "Index.md",
            "---\nlongform:\n  format: scenes\n  sceneFolder: /s\n  scenes:\n    - z\n    - y\n    - x\n---\n",
            "s/",
            "md",
            &["z: z.EXT", "y: y.EXT", "x: x.EXT"],
        ),
        (
            "Book.txt",
            "frontmatter:\na.md\nmainmatter:\nz.md\r\n# cut.md\n\ny.md\nx.md\nbackmatter.txt\nb.md",
            "",
            "md",
            &flat,
        ),
        (
            "SUMMARY.md",
            "# Summary\n\n[Foreword](a.md)\n\n# Water\n\n- [Fog](./z.md)\n- [*Rain*](%79.md)\n  - [Later](y.md#later)\n- [Unwritten]()\n\n---\n\n# Land\n\n- [Ice](x.md)\n\n[Credits](b.md)\n",
            "",
            "md",
            &flat,
        ),
        (
            "mkdocs.yml",
            "site_name: !ENV [NAME, Weir]\nemoji: !!python/name:material.emoji\ndocs_dir: s\nnav:\n  - Part One:\n    - Fog: z.md\n    - y.md\n  - Ice: x.md\n  - Shop: https://example.org/\n",
            "s/",
            "md",
            &flat,
        ),
        (
            "_quarto.yml",
            "book:\n  title: Weir\n  chapters:\n    - index.qmd\n    - part: Water\n      chapters: [z.qmd, {href: y.qmd, text: Rain}]\n    - x.qmd\n  appendices: [b.qmd]\n",
            "",
            "qmd",
            &flat,
        ),
        (
            "_config.yml",
            "collections_dir: s\ncollections:\n  tale:\n    order: [z.md, y.md]\n",
            "s/_tale/",
            "md",
            &flat,
        ),
    ] {
        let sandbox = holding(name, written);
        let has_matter = written.contains("b.");
        for (stem, title) in
            [("z", "Fog"), ("y", "Rain"), ("x", "Ice"), ("a", "Ahead"), ("b", "Behind")]
        {
            let heading = if extension.ends_with("md") {
                format!(
                    "{}# {title} {{#{stem}}}\n\n",
                    if stem == "y" { "{id: rain}\n" } else { "" }
                )
            } else {
                String::new()
            };
            if stem > "b" || has_matter && written.contains(&format!("{stem}.{extension}")) {
                sandbox.write(&format!("{folder}{stem}.{extension}"), heading + &scene(stem));
            }
        }
        let contents = Layout::of(&sandbox).contents();
        let found = contents.iter().skip(1).map(|line| line.replace(&format!(" {folder}"), " "));
        let expected = expected.iter().map(|line| line.replace("EXT", extension));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{name}");
    }
}

#[test]
fn a_damaged_list_is_named_and_its_files_are_still_searched() {
    for (name, written) in [
        ("Weir.scrivx", "<ScrivenerProject><Binder><BinderItem ID='1'><Title>Fog"),
        ("nwProject.nwx", "<novelWriterXML><content><item"),
        ("mkdocs.yml", "nav: [a.md"),
    ] {
        let sandbox = with_scenes(&[(name, written), ("a.md", "SCENE")]);
        assert_eq!(problems(&sandbox), ["PROJECT_FILE_INVALID"], "{name}");
        assert_eq!(chapters(&sandbox).len(), 1);
    }
    // A book and a synopsis may have the names of lists.
    let sandbox = with_scenes(&[("Book.txt", "SCENE"), ("SUMMARY.md", "SCENE [Book](Book.txt)")]);
    assert_eq!((problems(&sandbox).len(), chapters(&sandbox).len()), (0, 2));
}
