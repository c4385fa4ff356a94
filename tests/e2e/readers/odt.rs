//! OpenDocument text: what is left out, and chapters.

use super::{PROSE, chapters, holding, place, places, problems};
use crate::markup::zip;

const STYLES: &str = r#"<office:styles>
<style:style style:name="Standard" style:family="paragraph"/>
<style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph"/>
<style:style style:name="Own" style:family="paragraph" style:parent-style-name="Heading_20_1"/>
<style:style style:name="Loop" style:family="paragraph" style:parent-style-name="Loop"/>
<text:outline-style><text:outline-level-style text:level="1" style:num-format=""/>
<text:outline-level-style text:level="2" style:num-prefix="Chapter " style:num-format="1"/>
</text:outline-style></office:styles>"#;

const AUTOMATIC: &str = r#"<office:automatic-styles>
<style:style style:name="P1" style:family="paragraph" style:parent-style-name="Standard">
<style:paragraph-properties fo:text-align="center" fo:break-before="page"/></style:style>
<style:style style:name="T1" style:family="text">
<style:text-properties fo:font-weight="bold" fo:font-size="18pt"/></style:style>
<style:style style:name="T2" style:family="text"><style:text-properties text:display="none"/></style:style>
<style:style style:name="T3" style:family="text">
<style:text-properties style:text-position="super 58%"/></style:style></office:automatic-styles>"#;

fn content(body: &str) -> String {
    format!("{AUTOMATIC}<office:body><office:text>{body}</office:text></office:body>")
}

/// The same document, packed and flat.
fn both(body: &str) -> [(&'static str, Vec<u8>); 2] {
    let content = content(body);
    let packed = zip(&[("styles.xml", STYLES), ("content.xml", &content)]);
    let flat = format!("<office:document>{STYLES}{content}</office:document>");
    [("book.odt", packed), ("book.fodt", flat.into())]
}

#[test]
fn only_what_a_reader_sees_is_text_and_lines_are_paragraphs() {
    let body = r#"<text:tracked-changes><text:deletion><text:p>unseen</text:p></text:deletion></text:tracked-changes>
<text:p text:style-name="Loop"> First
  <text:span text:style-name="T2">unseen</text:span>stone<text:s text:c="2"/>fell<text:line-break/>&amp; broke.</text:p>
<text:p/>
<text:p>The granary<text:span text:style-name="T3">2</text:span> burned<text:note><text:note-citation>9</text:note-citation>
<text:note-body><text:p>So the clerk says.</text:p></text:note-body></text:note><office:annotation><text:p>unseen</text:p></office:annotation>.</text:p>
<table:table><table:table-cell><text:p>Oats<text:tab/>rye</text:p></table:table-cell></table:table>
<text:section text:display="none"><text:p>unseen</text:p></text:section>
<text:p><text:ruby><text:ruby-base>灯</text:ruby-base><text:ruby-text>unseen</text:ruby-text></text:ruby>塔<draw:frame><svg:title>unseen</svg:title><draw:text-box><text:p>亮</text:p></draw:text-box></draw:frame></text:p>"#;
    for (name, bytes) in both(&body.replace("citation>\n", "citation>")) {
        let sandbox = holding(name, bytes);
        assert_eq!(problems(&sandbox), [""; 0]);
        assert_eq!(places(&sandbox, "unseen").len(), 0);
        for (line, seen) in [
            (1, "First stone  fell & broke."),
            (3, "The granary² burned."),
            (4, "Oats\trye"),
            (5, "灯塔亮"),
            (6, "So the clerk says."),
        ] {
            let (first, excerpt) = place(&sandbox, seen);
            let found = excerpt.lines().nth((line - first) as usize);
            assert_eq!(found.map(str::trim), Some(seen), "{excerpt}");
        }
    }
}

#[test]
fn chapters_are_found_by_level_style_number_or_look() {
    let titles = ["Fog", "Rain", "Ice"];
    for (heading, expected) in [
        (r#"<text:h text:outline-level="1">TITLE</text:h>"#, titles),
        (r#"<text:p text:style-name="Own">TITLE</text:p>"#, titles),
        (
            r#"<text:p text:style-name="P1"><text:span text:style-name="T1">TITLE</text:span></text:p>"#,
            titles,
        ),
        (
            r#"<text:h text:outline-level="2">TITLE</text:h>"#,
            ["1 Chapter 1 Fog", "2 Chapter 2 Rain", "3 Chapter 3 Ice"],
        ),
    ] {
        let listed = "<text:table-of-content><text:p>Chapter 1</text:p><text:p>Chapter 2</text:p>\
            </text:table-of-content>";
        let body =
            titles.map(|title| heading.replace("TITLE", title) + "<text:p>" + PROSE + "</text:p>");
        for (name, bytes) in both(&(listed.to_owned() + &body.concat())) {
            assert_eq!(chapters(&holding(name, bytes)), expected, "{heading}");
        }
    }
}

#[test]
fn damage_and_passwords_are_named() {
    let whole = content("<text:p>Fog</text:p>");
    let locked = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>";
    for (bytes, cause) in [
        (b"no archive".to_vec(), "ZIP"),
        (zip(&[("styles.xml", STYLES)]), "content.xml is missing"),
        (zip(&[("content.xml", &whole[..whole.len() - 30])]), "cut short"),
        (zip(&[("META-INF/manifest.xml", locked), ("content.xml", "x")]), "password"),
    ] {
        let sandbox = holding("a.odt", bytes);
        sandbox.write("b.txt", "Another file.");
        let problem = sandbox.json(&["index", "."])["problems"][0].take();
        assert_eq!(problem["code"], "ODT_INVALID");
        assert!(problem["message"].as_str().unwrap().contains(cause), "{problem}");
    }
}
