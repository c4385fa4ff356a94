//! `inkdex report`.

use crate::common::Sandbox;

#[test]
fn a_novel_s_report_shows_evidence_and_keeps_markup_as_text() {
    let sandbox = Sandbox::with_fixture("story");
    sandbox.write(
        "story/saltmarsh/ch9.md",
        "# Chapter 9: <script>alert(1)</script>\n\nNora <img src=x> slept.\n",
    );
    assert_eq!(sandbox.run(&["report", "story/saltmarsh", "-o", "out.html"]).status, 0);
    let page = sandbox.read("out.html");
    for part in [
        "Nora Quill, chapter 9: 1×",
        "Nora &lt;img src=x&gt; slept.",
        "ch2.md:",
        "The brass key",
        "Nora Quill and Tobias Reed share 5 passages",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains("http:"));
    for target in page.split("href=\"#e").skip(1).filter_map(|rest| rest.split('"').next()) {
        assert!(page.contains(&format!("id=\"e{target}\"")), "panel {target} is missing");
    }
}

#[test]
fn a_report_is_of_one_book_in_its_language_and_overwrites_no_source() {
    let sandbox = Sandbox::with_fixture("story");
    let refused = sandbox.run(&["report", "story", "-o", "out.html"]);
    assert!(
        refused.status == 2 && refused.stderr.contains("path: saltmarsh"),
        "{}",
        refused.stderr
    );
    assert_eq!(sandbox.run(&["report", "story", "--path", "wugang", "-o", "out.html"]).status, 0);
    assert!(sandbox.read("out.html").contains("<h2>人物出场</h2>"));
    assert_eq!(
        sandbox.run(&["report", "story/saltmarsh", "-o", "story/saltmarsh/ch1.md"]).status,
        2
    );
}

#[test]
fn a_vault_s_report_lists_its_faults_and_keeps_markup_as_text() {
    let sandbox = Sandbox::with_files(&[
        ("notes/port.md", "---\ntitle: <script>\n---\n# <script>\n\n[[tide]] and [[Old Pier]]\n"),
        ("notes/tide.md", "# Tide\n\n[[port]]\n"),
        ("notes/lost.md", "# Lost\n"),
    ]);
    assert_eq!(sandbox.run(&["report", "notes", "-o", "out.html"]).status, 0);
    let page = sandbox.read("out.html");
    for part in ["<td>Old Pier", "<td>lost.md", "Tide → &lt;script&gt; (1)", "tide.md:3"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script"));
}

#[test]
fn the_report_of_thousands_of_chapters_stays_bounded() {
    let chapter =
        |number| format!("Chapter {number}\n\nMr. Pike said that day {number} was wet.\n\n");
    let sandbox = Sandbox::with_files(&[("a.txt", &(1..=3_000).map(chapter).collect::<String>())]);
    assert_eq!(sandbox.run(&["report", "a.txt", "-o", "a.html"]).status, 0);
    assert_eq!(sandbox.read("a.html").matches(r#"opacity="0.75""#).count(), 500);
}
