//! The examples of the docs and of `--help` do what they show.

use regex::Regex;
use serde_json::{Value, json};

use super::{Page, helps, pages, top};
use crate::common::{Client, Era, HttpServer, Output, Sandbox, copy, pluck, text};
use crate::models::tiny::Hub;

/// The samples as in a checkout, and the `~/novels` and `~/wiki` that examples speak of.
fn readers_machine() -> Sandbox {
    let (sandbox, fixtures) = (Sandbox::new(), top().join("fixtures"));
    copy(&fixtures, &sandbox.root.join("fixtures"));
    copy(&fixtures.join("tide-ledger"), &sandbox.home().join("novels/tides"));
    copy(&fixtures.join("story/saltmarsh"), &sandbox.home().join("novels/saltmarsh"));
    run(&sandbox, "inkdex wiki init ~/wiki");
    sandbox
}

/// Runs a line that calls Inkdex, and returns what it printed. Other lines are passed over.
#[track_caller]
fn run(sandbox: &Sandbox, line: &str) -> Option<String> {
    let call = ["inkdex ", "cargo run --release --locked -- "];
    let words = shlex::split(call.iter().find_map(|start| line.strip_prefix(start))?).unwrap();
    let expanded = |word: &String| match word.strip_prefix("~/") {
        Some(path) => sandbox.home().join(path).into_os_string().into_string().unwrap(),
        None => word.clone(),
    };
    let words: Vec<_> = words.iter().take_while(|word| *word != ">").map(expanded).collect();
    let mut words: Vec<_> = words.iter().map(String::as_str).collect();
    // Servers take a free port in place of the one shown.
    if let Some(at) = words.iter().position(|word| *word == "--http") {
        words[at + 1] = "0";
    } else if words[0] == "bridge" {
        words.extend(["--port", "0"]);
    } else {
        let output = match words[0] {
            "model" => Output::of(&mut Hub::start().command(sandbox, &words)),
            _ => sandbox.run(&words),
        };
        assert!(
            output.status == 0 && !output.stderr.contains("NO_RESULTS"),
            "{line}\n{}",
            output.stderr
        );
        return Some(output.stdout);
    }
    Some(HttpServer::start(sandbox.command(&words)).greeting.clone())
}

#[test]
fn every_command_has_an_example_that_works() {
    let sandbox = readers_machine();
    let helps = helps("inkdex");
    assert!(helps.iter().any(|(command, _)| command == "inkdex wiki health"));
    for (command, help) in helps {
        let example = help.split_once("Example:\n").expect(&command).1.trim();
        assert!(example.starts_with(&command), "{example}");
        // A group's example is that of one of its commands, and a token can be added only once.
        let own = help.contains("Commands:").then(readers_machine);
        run(own.as_ref().unwrap_or(&sandbox), example).unwrap();
    }
}

#[test]
fn the_commands_of_each_page_work_in_their_order() {
    let mut ran = 0;
    for page in pages() {
        let script = page.blocks("sh").concat().replace("\\\n", "");
        if script.contains("inkdex ") {
            let sandbox = readers_machine();
            ran += script.lines().filter_map(|line| run(&sandbox, line)).count();
        }
    }
    assert!(ran >= 30, "only {ran} examples were found");
}

/// Whether `printed` is what is `shown`, in which a line `[…]` stands for lines that are left out,
/// and `…` for an id.
fn fits(printed: &str, shown: &str) -> bool {
    let pattern = regex::escape(shown).replace("\\[…\\]\n", "(?s:.*)").replace('…', r"\S+");
    Regex::new(&format!("^{pattern}$")).unwrap().is_match(printed)
}

#[test]
fn transcripts_are_what_is_printed() {
    let mut ran = 0;
    for page in pages() {
        let transcript = format!("\n{}", page.blocks("console").concat());
        let mut sandbox = None;
        for exchange in transcript.strip_suffix('\n').unwrap().split("\n$ inkdex ").skip(1) {
            let exchange = format!("{exchange}\n");
            let (line, shown) = exchange.split_once('\n').unwrap();
            let words = shlex::split(line).unwrap();
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            let printed = sandbox.get_or_insert_with(readers_machine).run(&words).stdout;
            let printed = printed.replace(std::path::MAIN_SEPARATOR, "/");
            assert!(!shown.is_empty() && fits(&printed, shown), "{line} prints:\n{printed}");
            ran += 1;
        }
    }
    assert!(ran >= 30, "only {ran} transcripts were found");
}

/// `whole` without the keys that `part` leaves out.
fn shortened(whole: &Value, part: &Value) -> Value {
    match (whole, part) {
        (Value::Object(_), Value::Object(part)) => {
            part.iter().map(|(key, part)| (key, shortened(&whole[key], part))).collect()
        }
        (Value::Array(whole), Value::Array(part)) if whole.len() == part.len() => {
            whole.iter().zip(part).map(|(whole, part)| shortened(whole, part)).collect()
        }
        _ => whole.clone(),
    }
}

#[test]
fn the_exchanges_of_the_readmes_are_real() {
    for (readme, sample) in [("README.md", "tide-ledger"), ("README.zh-CN.md", "雾港记.txt")] {
        let blocks = Page::read(readme).blocks("json");
        let [mut call, reply] =
            [0, 1].map(|at| serde_json::from_str::<Value>(&blocks[at]).unwrap());
        let sandbox = Sandbox::with_fixture(sample);
        let mut client = sandbox.serve();
        call["arguments"]["workRef"] = json!(client.resolve(sample));
        let data = client.data(text(&call["name"]), call["arguments"].clone());
        assert_eq!(shortened(&data, &reply), reply);
    }
}

#[test]
fn the_settings_shown_are_accepted() {
    let settings: Vec<_> = pages().iter().flat_map(|page| page.blocks("toml")).collect();
    assert!(settings.len() >= 3);
    for settings in settings {
        let sandbox = Sandbox::with_files(&[("inkdex.toml", &settings), ("a.md", "A heron.")]);
        assert_eq!(sandbox.json(&["index", "."])["problems"], json!([]), "{settings}");
    }
}

#[test]
fn the_sheets_and_the_taxonomy_shown_are_understood() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    sandbox.write("tide-ledger/notes.md", &Page::read("docs/story.md").blocks("markdown")[0]);
    sandbox.write("wiki/SCHEMA.md", &Page::read("docs/wiki.md").blocks("markdown")[0]);
    let mut client = Client::start(sandbox.command(&["serve", ".", "--wiki", "wiki"]), Era::Modern);
    let work = client.resolve("tide-ledger");
    assert_eq!(pluck(&client.explore(&work, "hooks", "")["results"], "/title"), ["The brass key"]);
    let mut tags = client.data("taxonomy", json!({}))["tags"].take();
    tags.as_array_mut().unwrap().sort_by_key(Value::to_string);
    assert_eq!(tags, json!(["harbour", "lighthouse", "open-sea", "pilot"]));
}
