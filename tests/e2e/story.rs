//! The story's operations, on a manuscript with Markdown sheets and on an InkOS book.

mod chinese;
mod cuts;
mod english;
mod nothing_dropped;
mod people;
mod present;

use serde_json::{Value, json};

use crate::common::{Client, Sandbox, list, pluck, text};

pub const SALTMARSH: &str = "story/saltmarsh";
pub const WUGANG: &str = "story/wugang/books/wugang";

pub struct Book {
    pub sandbox: Sandbox,
    client: Client,
    path: String,
    work: String,
}

impl Book {
    pub fn fixture(path: &str) -> Self {
        Self::at(Sandbox::with_fixture("story"), path)
    }

    pub fn of(files: &[(&str, &str)]) -> Self {
        Self::at(Sandbox::with_files(files), ".")
    }

    fn at(sandbox: Sandbox, path: &str) -> Self {
        let mut client = sandbox.serve();
        Self { work: client.resolve(path), sandbox, client, path: path.to_owned() }
    }

    /// Calls a tool, and checks all the evidence of its answer against the files.
    #[track_caller]
    pub fn call(&mut self, tool: &str, mut arguments: Value) -> Value {
        arguments["workRef"] = self.work.clone().into();
        let data = self.client.data(tool, arguments);
        let entries = |value: &Value, key: &str| value[key].as_array().cloned().unwrap_or_default();
        for item in
            ["results", "ambiguous", "blocks"].into_iter().flat_map(|key| entries(&data, key))
        {
            for shown in entries(&item, "pathEvidence").iter().chain([&item]) {
                if shown["evidence"]["excerpt"] != "" {
                    self.sandbox.assert_evidence(&self.path, shown);
                }
            }
        }
        data
    }

    #[track_caller]
    pub fn ask(&mut self, operation: &str, query: &str, mut more: Value) -> Value {
        (more["operation"], more["query"]) = (operation.into(), query.into());
        self.call("writing_explore", more)
    }

    #[track_caller]
    pub fn first(&mut self, operation: &str, query: &str) -> Value {
        self.ask(operation, query, json!({}))["results"][0].clone()
    }
}

fn titles(data: &Value) -> Vec<&str> {
    pluck(&data["results"], "/title")
}

pub fn codes(data: &Value) -> Vec<&str> {
    pluck(&data["diagnostics"], "/code")
}

/// Some fields of each result, on one line.
fn rows(data: &Value, pointers: &[&str]) -> Vec<String> {
    let show = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let row = |item: &Value| {
        pointers.iter().filter_map(|at| item.pointer(at)).map(show).collect::<Vec<_>>().join(" ")
    };
    list(&data["results"]).iter().map(row).collect()
}

#[test]
fn the_cast_joins_sheets_with_what_the_rules_find() {
    let cast = Book::fixture(SALTMARSH).ask("entity", "", json!({}));
    let expected = [
        "Nora Quill native 1 8",
        "Tobias Reed native 2 8",
        "Mrs. Garrow heuristic 1 7",
        "Edmund Vane native 1 8",
        "Mr. Garrow heuristic 3 8",
        "Ann Pell native 3 6",
        "Dr. Imrie heuristic 4 8",
        "Anna Pell native 3 6",
        "Inspector Hallam heuristic 8 8",
    ];
    assert_eq!(rows(&cast, &["/title", "/sourceKind", "/firstChapter", "/lastChapter"]), expected);
    assert_eq!(cast["results"][7]["mentionCount"], 2, "Ann is not Anna");
    assert!(cast["results"][2]["confidence"].as_f64().unwrap() < 1.0);
}

#[test]
fn an_entity_is_found_by_alias_in_any_case_and_script() {
    let mut english = Book::fixture(SALTMARSH);
    assert_eq!(english.first("entity", "toby")["title"], "Tobias Reed");
    assert_eq!(english.first("entity", "Decoy Hut")["kind"], "Location");
    assert_eq!(titles(&english.ask("entity", "Ann", json!({}))), ["Ann Pell"]);
    assert_eq!(english.first("search", "Toby")["evidence"]["relativePath"], "characters.md");
    assert!(
        list(&english.ask("search", "Toby", json!({}))["results"]).len() > 3,
        "the alias leads to Tobias"
    );
    let found = Book::fixture(WUGANG).first("entity", "沈副關長");
    assert_eq!((text(&found["title"]), &found["mentionCount"]), ("沈鹤年", &json!(1)));
}

#[test]
fn two_people_with_one_name_are_never_guessed() {
    let mut book = Book::of(&[
        ("ch1.md", "# Chapter 1\n\n\"Go,\" said Sam. Sam had the oars.\n"),
        ("characters/elder.md", "# Sam\nThe father.\n"),
        ("characters/younger.md", "# Sam\nThe son.\n"),
    ]);
    let found = book.ask("entity", "Sam", json!({}));
    let refs = pluck(&found["ambiguous"], "/ref");
    assert_eq!((refs.len(), codes(&found)), (2, vec!["AMBIGUOUS_ENTITY"]));
    assert_eq!(rows(&found, &["/mentionCount"]), ["0", "0"]);
    assert_eq!(book.ask("neighborhood", "Sam", json!({}))["results"], json!([]));
    assert_eq!(book.first("entity", refs[1])["evidence"]["relativePath"], "characters/younger.md");
    let family = Book::fixture(SALTMARSH).ask("relations", "Garrow", json!({"other": "Nora"}));
    assert_eq!(pluck(&family["ambiguous"], "/title"), ["Mrs. Garrow", "Mr. Garrow"]);
}

#[test]
fn settings_merge_split_and_ignore_names_and_edits_are_seen() {
    let prose = "# Chapter 1\n\n\"Go,\" said Ida Marsh. \"No,\" said Ida. \"Yes,\" said Dot. Dot smiled. \
        \"Well,\" said Echo, and Echo had gone. They called her Sparrow.\n";
    let mut book = Book::of(&[("ch1.md", prose)]);
    let mut cast = |settings: &str| {
        book.sandbox.write("inkdex.toml", settings);
        rows(&book.ask("entity", "", json!({})), &["/title", "/mentionCount"])
    };
    assert_eq!(cast(""), ["Ida Marsh 2", "Dot 2", "Echo 2"]);
    assert_eq!(
        cast("[cast]\nmerge = [[\"Ida Marsh\", \"Dot\"]]\nignore = [\"echo\"]"),
        ["Ida Marsh 4"]
    );
    assert_eq!(cast("[cast]\nsplit = [\"Ida\"]"), ["Dot 2", "Echo 2", "Ida Marsh 1", "Ida 1"]);
    assert_eq!(cast("[aliases]\nDot = [\"Sparrow\"]")[0], "Dot 3");
    book.sandbox.write("ch2.md", "# Chapter 2\n\nThe Sparrow flew.\n");
    assert_eq!(book.first("entity", "Dot")["lastChapter"], 2);
    book.sandbox.write("inkdex.toml", "[cast]\nignroe = []");
    assert!(book.sandbox.run(&["cast", "."]).stderr.contains("line 2"));
}

#[test]
fn relations_start_where_two_people_first_meet() {
    let found = Book::fixture(WUGANG).ask("relations", "晚舟", json!({"other": "陈默"}));
    let rows = rows(&found, &["/kind", "/evidence/chapter/position", "/sharedPassages"]);
    assert_eq!(
        rows,
        [
            "quotation 2",
            "quotation 2",
            "quotation 7",
            "quotation 7",
            "appears_with-relation 2 5",
            "chapter 2",
            "chapter 4",
            "chapter 5",
            "chapter 6",
            "chapter 7"
        ]
    );
    assert!(text(&found["results"][5]["evidence"]["excerpt"]).contains("头一回见面"));
}

#[test]
fn a_neighborhood_has_evidence_for_every_hop() {
    let mut book = Book::fixture(SALTMARSH);
    assert_eq!(titles(&book.ask("neighborhood", "Nora", json!({"maxHops": 0}))), ["Nora Quill"]);
    let found = book.ask(
        "neighborhood",
        "The bell in the marsh",
        json!({"maxHops": 3, "limit": 100, "budgetTokens": 99_000}),
    );
    let near = [
        "The bell in the marsh",
        "plants Chapter 4: Fog",
        "echoes Chapter 5: The Salt Works",
        "resolves Chapter 7: The Man in the Marsh",
        "mentions Edmund Vane",
    ];
    assert_eq!(rows(&found, &["/path/1", "/title"])[..5], near);
    assert_eq!(found["metrics"]["maxActualHops"], 3);
    for item in list(&found["results"]) {
        let (path, hops) = (pluck(&item["path"], ""), list(&item["pathEvidence"]));
        assert_eq!((path.len(), path[path.len() - 1]), (2 * hops.len() + 1, text(&item["ref"])));
        for (hop, step) in hops.iter().zip(path.windows(3).step_by(2)) {
            let ends = if hop["direction"] == "outgoing" {
                ["sourceRef", "targetRef"]
            } else {
                ["targetRef", "sourceRef"]
            };
            assert_eq!([ends[0], "edgeKind", ends[1]].map(|key| text(&hop[key])), step);
        }
    }
}

#[test]
fn links_make_edges_and_the_rest_stay_unresolved() {
    let mut book = Book::of(&[
        (
            "ch1.md",
            "# Chapter 1\n\nShe met [[ida|the pilot]] at [[Gull Rock]], not `[[Nowhere]]`.\n",
        ),
        ("people/ida.md", "---\naliases: [Skipper]\n---\n# Ida Marsh\n"),
    ]);
    let near = book.ask("neighborhood", "skipper", json!({"maxHops": 1}));
    assert!(rows(&near, &["/path/1", "/title"]).contains(&"mentions Chapter 1".to_owned()));
    assert_eq!(
        pluck(&book.ask("entity", "Gull Rock", json!({}))["ambiguous"], "/kind"),
        ["unresolved"]
    );
    assert_eq!(codes(&book.ask("entity", "Nowhere", json!({}))), ["NO_RESULTS"]);
}

#[test]
fn a_timeline_counts_words_and_points_out_drafts() {
    let mut book = Book::of(&[
        ("prologue.md", "# Prologue\n\nDark.\n"),
        ("ch1.md", "# Chapter 1\n\nOne two three.\n"),
        ("ch2.md", "# Chapter 2\n\n北塔 gate\n"),
        ("ch2-new.md", "# Chapter 2\n\nAgain.\n"),
    ]);
    let timeline = book.ask("timeline", "", json!({}));
    let mut counts = rows(&timeline, &["/title", "/wordCount"]);
    counts.sort();
    assert_eq!(counts, ["Chapter 1 5", "Chapter 2 3", "Chapter 2 5", "Prologue 2"]);
    assert_eq!(codes(&timeline), ["TIMELINE_PROJECTION", "CHAPTER_REPEATED"]);
}

#[test]
fn a_timeline_follows_an_entity_and_the_facts_of_a_chapter() {
    let mut book = Book::fixture(SALTMARSH);
    let course = book.ask("timeline", "Dr. Imrie", json!({}));
    assert_eq!(rows(&course, &["/evidence/chapter/position", "/mentionCount"]), ["4 2", "8 1"]);
    let fifth = book.ask("timeline", "", json!({"targetChapter": 5}));
    let facts =
        ["Nora Quill: has her right wrist in a splint 4 7", "Tobias Reed: sleeps at the tower 4"];
    assert_eq!(rows(&fifth, &["/title", "/validFromChapter", "/validUntilChapter"])[3..], facts);
}

#[test]
fn hooks_show_as_they_stood_and_a_cut_tells_nothing_of_the_ending() {
    let fields = ["/title", "/status", "/lastAdvancedChapter"];
    let mut inkos = Book::fixture(WUGANG);
    assert_eq!(
        rows(&inkos.ask("hooks", "", json!({})), &fields),
        ["H003 open 3", "H002 progressing 6", "H001 resolved 6"]
    );
    assert_eq!(
        rows(&inkos.ask("hooks", "", json!({"untilChapter": 2})), &fields),
        ["H001 open 1", "H002 open 2"]
    );
    assert_eq!(titles(&inkos.ask("hooks", "匣子", json!({}))), ["H002"]);
    let mut book = Book::fixture(SALTMARSH);
    for (operation, query) in [
        ("hooks", ""),
        ("hooks", "rings"),
        ("entity", ""),
        ("entity", "Edmund"),
        ("neighborhood", "Edmund"),
        ("timeline", "Nora"),
        ("search", "alive rings"),
    ] {
        let answer =
            book.ask(operation, query, json!({"untilChapter": 4, "limit": 100})).to_string();
        for secret in ["alive in", "rings it", "Hallam", "under arrest", "magistrate"] {
            assert!(!answer.contains(secret), "{operation} {query} tells {secret:?}");
        }
    }
}

#[test]
fn a_fact_with_no_date_is_withheld_from_a_cut_book() {
    let facts = "| Subject | Fact |\n|-|-|\n| Ida | drowned |\n";
    let mut book = Book::of(&[("ch1.md", "# Chapter 1\n\nCalm.\n"), ("facts.md", facts)]);
    assert_eq!(titles(&book.ask("entity", "Ida", json!({}))), ["Ida: drowned"]);
    assert_eq!(book.ask("entity", "Ida", json!({"untilChapter": 1}))["results"], json!([]));
}

#[test]
fn printed_numbers_become_positions_and_sheets_serve_the_book_beside_them() {
    let hooks = "| Hook | Planted |\n|-|-|\n| Key | 5 |\n";
    let chapters = "Chapter 4\n\nFour.\n\nChapter 5\n\nFive.\n\nChapter 6\n\nSix.\n";
    let mut work = Book::of(&[
        ("a/book.txt", chapters),
        ("a/notes/hooks.md", hooks),
        ("b/book.txt", chapters),
    ]);
    assert_eq!(codes(&work.ask("hooks", "", json!({}))), ["AMBIGUOUS_BOOK"]);
    assert_eq!(rows(&work.ask("hooks", "", json!({"path": "a"})), &["/plantedChapter"]), ["2"]);
    assert_eq!(codes(&work.ask("hooks", "", json!({"path": "b"}))), ["NO_RESULTS"]);
}

#[test]
fn the_commands_print_a_cast_and_a_packet() {
    let sandbox = Sandbox::with_fixture("story");
    assert!(
        sandbox.run(&["cast", SALTMARSH]).stdout.contains("author     Tobias Reed  Toby, Tobias\n")
    );
    let packet =
        sandbox.run(&["context", WUGANG, "--task", "continue_chapter", "--budget", "600"]).stdout;
    assert!(packet.contains("正照在他们的帆上") && packet.ends_with("of 600 tokens\n"), "{packet}");
}
