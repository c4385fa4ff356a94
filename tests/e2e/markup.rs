//! Search and quotes match what a reader sees, and show what the file holds.

use std::io::{Cursor, Write};

use serde_json::json;

use crate::common::{Client, Era, Sandbox, list, paths, pluck};

/// A text as it is written, and as it is seen.
const MARKED: [(&str, &str); 34] = [
    ("She had *never* seen the mill.", "She had never seen the mill."),
    ("It was _not_ her cart, nor _any_body's.", "It was not her cart, nor anybody's."),
    ("**Bold** and ***bolder***, he ran.", "Bold and bolder, he ran."),
    ("A ==bright== and ~~faded~~ flag.", "A bright and faded flag."),
    ("Call `hoist` twice.", "Call hoist twice."),
    ("Un*believ*able luck held.", "Unbelievable luck held."),
    ("Quite im<b>poss</b>ible, <span class=\"x\">sir</span>.", "Quite impossible, sir."),
    ("First verse<br>second verse", "First verse second verse"),
    ("Salt &amp; tar&mdash;and&nbsp;rope", "Salt & tar—and rope"),
    ("A star \\* and a dot\\. Then\\\nmore", "A star * and a dot. Then more"),
    ("They met at [[Old Mill|the weir]] before [[dawn]].", "They met at the weir before dawn."),
    ("| By [[Old Mill\\|the ford]] today |", "By the ford today"),
    ("Read [the *log*](notes/log_(old).md \"Log\") aloud.", "Read the log aloud."),
    ("Ask [the clerk][c1] or ![a map](map.png) nobody.", "Ask the clerk or nobody."),
    (
        "The barn[^oak] shook,[12] then[a] fell.^[so they say] Dust rose.",
        "The barn shook, then fell. Dust rose.",
    ),
    ("The granary² burned<sup>3</sup> at noon†.", "The granary burned at noon."),
    ("Forty km² of marsh", "Forty km2 of marsh"),
    ("Owls %%check this%% hunt <!-- why? --> mice", "Owls hunt mice"),
    ("> The tide turns\n> > when the moon\n> > sets.", "The tide turns when the moon sets."),
    ("- fetch the\n  oars\n- [x] mend nets", "fetch the oars mend nets"),
    ("All winter they man-\naged to eat.", "All winter they managed to eat."),
    ("Car-\n  pets lay in a well-\nworn hall.", "Carpets lay in a well-worn hall."),
    ("> A fish-\n> erman waved.", "A fisherman waved."),
    ("A soft\u{AD}ly spo\u{AD}\nken word", "A softly spoken word"),
    ("Смотри-\nтель ушёл", "Смотритель ушёл"),
    ("他**从来**没有见过。", "他从来没有见过。"),
    ("阿禾在[[老磨坊|水轮]]旁等着。", "阿禾在水轮旁等着。"),
    ("粮仓①震动[2]起来〔3〕了。", "粮仓震动起来了。"),
    ("> 雨停以\n> 后天晴", "雨停以后天晴"),
    ("山路_很_滑，==两人==无话", "山路很滑，两人无话"),
    ("<ruby>燈<rt>dēng</rt></ruby>塔亮着", "灯塔亮着"),
    ("见[镇口](地点/镇口.md)槐树", "见镇口槐树"),
    ("Gulls cried. ^b-12\n\nNight came.", "Gulls cried. Night came."),
    ("\"*Go*,\" said [[Edda]]'s aunt.", "\"Go,\" said Edda's aunt."),
];

fn count(sandbox: &Sandbox, quote: &str) -> u64 {
    sandbox.json(&["quote", ".", quote])["metrics"]["candidateCount"].as_u64().unwrap()
}

#[test]
fn a_quote_matches_with_or_without_its_markup() {
    for extension in ["md", "txt"] {
        let sandbox = Sandbox::new();
        let path = |index| format!("n{index}.{extension}");
        MARKED.iter().enumerate().for_each(|(index, case)| sandbox.write(&path(index), case.0));
        let mut client = sandbox.serve();
        let work = client.data("writing_resolve", json!({"sourcePath": "."}))["workRef"].take();
        for (index, (written, seen)) in MARKED.into_iter().enumerate() {
            let phrase = format!("\"{}\"", seen.replace('"', ""));
            for (operation, query) in [("quote", seen), ("quote", written), ("search", &phrase)] {
                if operation == "search" && seen.contains('"') {
                    continue;
                }
                let arguments = json!({"workRef": work, "operation": operation, "query": query});
                let data = client.data("writing_explore", arguments);
                assert_eq!(paths(&data), [path(index)], "{operation} {query}");
                assert_eq!(data["results"][0]["evidence"]["excerpt"], written, "{query}");
                assert!(!pluck(&data["diagnostics"], "/code").contains(&"QUOTE_INSIDE_WORDS"));
            }
        }
    }
}

#[test]
fn signs_that_a_reader_sees_must_still_agree() {
    let cases = [
        ("Take 2 * 3 eggs", "Take 2 3 eggs"),
        ("Take 4*5 pears", "Take 45 pears"),
        ("Set hatch_door_bolt now", "Set hatchdoorbolt now"),
        ("A \\*plain\\* star", "A plain star"),
        ("From 1990-\n1995 on", "From 19901995 on"),
        ("A well-known song", "A wellknown song"),
        ("A far-\nflung isle", "A far flung isle"),
        ("Un*believ*able luck", "believable"),
        ("If a <b and c> d", "If a d"),
        ("Owls %%a%% hunt %%b%% mice", "a b"),
        ("他说[好]（其实不愿）走", "他说好走"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("n.md", cases.map(|case| case.0).join(".\n\n"));
    for (written, other) in cases {
        assert_eq!([written, other].map(|quote| count(&sandbox, quote)), [1, 0], "{written}");
    }
}

#[test]
fn loose_words_exclusions_and_counts_read_past_markup() {
    let sandbox = Sandbox::with_files(&[
        ("a.md", "An un*believ*able tide. 他**从来**没有，他从来不。"),
        ("b.txt", "They man-\naged the _high_ tide, and managed well."),
    ]);
    let mut wiki = Client::start(sandbox.command(&["serve", "--wiki", "."]), Era::Modern);
    for (query, expected) in [
        ("unbelievable", "a.md"),
        ("他从", "a.md"),
        ("\"an unbelievable tide\"", "a.md"),
        ("tide -manage", "a.md"),
        ("tide -\"the high tide\"", "a.md"),
        ("tide -unbelievable", "b.txt"),
        ("aged", "b.txt"),
    ] {
        let data = sandbox.json(&["search", ".", query]);
        assert_eq!(paths(&data), [expected], "{query}");
        list(&data["results"]).iter().for_each(|item| sandbox.assert_evidence(".", item));
        if expected == "a.md" {
            let notes = wiki.data("search", json!({"query": query}));
            assert_eq!(pluck(&notes["results"], "/path"), [expected], "{query}");
        }
    }
    let counts = ["managed", "他从", "从来没有", "believable tide. 他从"]
        .map(|quote| count(&sandbox, quote));
    assert_eq!(counts, [2, 2, 1, 1]);
}

#[test]
fn loose_words_find_compounds_however_they_are_written() {
    let filler = "Nothing else stirred that day. ".repeat(40);
    let texts = [
        ("a.txt", "She sent an e-mail about 12,500 sacks."),
        ("b.txt", "The storehouses hold 7300 sacks."),
        ("c.txt", "Call loadHopper before chute2."),
    ];
    let sandbox = Sandbox::new();
    texts.iter().for_each(|(path, text)| sandbox.write(path, format!("{filler}{text}")));
    let queries = [["emails", "12500"], ["store-house", "7,300"], ["hopper", "chute"]];
    for ((path, text), queries) in texts.into_iter().zip(queries) {
        for query in queries {
            let data = sandbox.json(&["search", ".", query]);
            assert_eq!(paths(&data), [path], "{query}");
            assert!(pluck(&data["results"], "/evidence/excerpt")[0].ends_with(text), "{query}");
        }
    }
    assert_eq!(["email", "12500", "hopper"].map(|quote| count(&sandbox, quote)), [0; 3]);
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The line and the excerpt of the one place where `quote` occurs.
#[track_caller]
fn only_place(sandbox: &Sandbox, quote: &str) -> (u64, String) {
    let data = sandbox.json(&["quote", ".", quote]);
    assert_eq!(list(&data["results"]).len(), 1, "{quote}: {data}");
    let evidence = &data["results"][0]["evidence"];
    (evidence["startLine"].as_u64().unwrap(), evidence["excerpt"].as_str().unwrap().to_owned())
}

#[test]
fn an_epubs_note_numbers_fuse_with_no_word() {
    let page = r##"<body>
        <p>The granary<a epub:type="noteref" href="#n"><sup>2</sup></a> shook.</p>
        <p>The loft<sup><a href="notes.xhtml#n3">3</a></sup> fell on the 1<sup>st</sup> day.</p>
        <p>The byre<sup>14</sup> and the sty<a role="doc-noteref" href="#b">b</a> stood.</p>
        <p>粮仓<a href="#n5">5</a>塌<span class="pagenum">[Pg 9]</span>了。</p>
        <p id="n"><a href="#back">2</a>Built of oak.</p></body>"##;
    let package = r#"<package><item id="p" href="p.xhtml"/><itemref idref="p"/></package>"#;
    let container = r#"<container><rootfile full-path="b.opf"/></container>"#;
    let sandbox = Sandbox::new();
    let entries = [("META-INF/container.xml", container), ("b.opf", package), ("p.xhtml", page)];
    sandbox.write("b.epub", zip(&entries));
    for (quote, line, excerpt) in [
        ("The granary shook", 1, "The granary[2] shook."),
        ("loft fell on the 1st day", 2, "The loft[3] fell on the 1st day."),
        ("byre and the sty stood", 3, "The byre¹⁴ and the sty[^b] stood."),
        ("粮仓塌了", 4, "粮仓[5]塌了。"),
        ("Built", 5, "2 Built of oak."),
    ] {
        assert_eq!(only_place(&sandbox, quote), (line, excerpt.to_owned()));
    }
    assert_eq!(paths(&sandbox.json(&["search", ".", "granary"])), ["b.epub#p.xhtml"]);
}

#[test]
fn a_word_file_reads_as_word_shows_it() {
    let styles = r#"<w:styles><w:style w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Plan"><w:basedOn w:val="Aside"/></w:style></w:styles>"#;
    let run = |properties: &str, text: &str| {
        format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
    };
    let paragraph = |properties: &str, runs: &[String]| {
        format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", runs.concat())
    };
    let body = [
        paragraph(r#"<w:framePr w:dropCap="drop" w:lines="3"/>"#, &[run("", "S")]),
        paragraph("<w:rPr><w:vanish/></w:rPr>", &[run("", "aturday came with sleet.")]),
        paragraph("", &[run("", "Edda "), run("<w:vanish/>", "secret "), run("", "slept.")]),
        paragraph("", &[run(r#"<w:rStyle w:val="Aside"/>"#, "secret"), run("", "Owls woke.")]),
        paragraph(
            r#"<w:pStyle w:val="Plan"/>"#,
            &[run("", "secret"), run(r#"<w:vanish w:val="0"/>"#, "Day broke.")],
        ),
        paragraph(
            "",
            &[
                run("", "The weir"),
                run(r#"<w:vertAlign w:val="superscript"/>"#, "7"),
                run("", " held."),
            ],
        ),
    ];
    let document = format!("<w:document><w:body>{}</w:body></w:document>", body.concat());
    let sandbox = Sandbox::new();
    sandbox.write("b.docx", zip(&[("word/document.xml", &document), ("word/styles.xml", styles)]));
    for (quote, line, excerpt) in [
        ("Saturday", 2, "Saturday came with sleet."),
        ("Edda slept", 3, "Edda slept."),
        ("Owls", 4, "Owls woke."),
        ("Day", 5, "Day broke."),
        ("weir held", 6, "The weir⁷ held."),
    ] {
        assert_eq!(only_place(&sandbox, quote), (line, excerpt.to_owned()));
    }
    assert_eq!(count(&sandbox, "secret"), 0);
}

#[test]
fn the_extended_forms_of_big5_and_shift_jis_are_read() {
    // The encoder leaves out Hong Kong's characters, so 哋, 嘅 and 咗 are given as bytes.
    let big5 = |text| encoding_rs::BIG5.encode(text).0.into_owned();
    let hong_kong = [
        big5("我"),
        vec![0x92, 0x5D],
        big5("今晚去邊度食飯？佢"),
        vec![0x9D, 0xEF],
        big5("朋友走"),
        vec![0x9D, 0xF7],
        big5("好耐。\n"),
    ];
    let japanese =
        encoding_rs::SHIFT_JIS.encode("髙橋さんは①番の灯台へ行き、山﨑さんに会いました。\n").0;
    let sandbox = Sandbox::new();
    sandbox.write("hk.txt", hong_kong.concat().repeat(30));
    sandbox.write("ja.txt", japanese.repeat(30));
    assert_eq!(["我哋今晚去邊度食飯", "髙橋さん"].map(|quote| count(&sandbox, quote)), [30, 30]);
}
