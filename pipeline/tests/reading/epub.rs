use crate::common::{Book, book, refusal, zip};

const CONTAINER: &str =
    r#"<container><rootfiles><rootfile full-path="OEBPS/book.opf"/></rootfiles></container>"#;

/// The entries of a book whose spine is `pages`, each an href and a body.
pub fn entries(pages: &[(&str, &str)], extra: &[(&'static str, &str)]) -> Vec<(String, String)> {
    let items: String = pages
        .iter()
        .map(|(href, _)| {
            format!(r#"<item id="{href}" href="{href}" media-type="application/xhtml+xml"/>"#)
        })
        .collect();
    let spine: String =
        pages.iter().map(|(href, _)| format!(r#"<itemref idref="{href}"/>"#)).collect();
    let package = format!(
        r#"<package><metadata><dc:title>Salt & Tide</dc:title></metadata><manifest>{items}
        <item id="nav" href="nav/nav.xhtml" properties="nav"/>
        <item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest><spine>{spine}</spine></package>"#
    );
    let page = |(href, body): &(&str, &str)| {
        (
            format!("OEBPS/{}", href.replace("%20", " ")),
            format!("<html><head><title/></head><body>{body}</body></html>"),
        )
    };
    let mut entries: Vec<_> = pages.iter().rev().map(page).collect();
    entries.extend([
        ("META-INF/container.xml".into(), CONTAINER.into()),
        ("OEBPS/book.opf".into(), package),
    ]);
    entries.extend(extra.iter().map(|(name, text)| (name.to_string(), text.to_string())));
    entries
}

pub fn pack(entries: &[(String, String)]) -> Vec<u8> {
    zip(&entries.iter().map(|(name, text)| (name.as_str(), text)).collect::<Vec<_>>())
}

fn epub(pages: &[(&str, &str)], extra: &[(&'static str, &str)]) -> Book {
    book("a.epub", pack(&entries(pages, extra)))
}

pub fn nav(items: &str) -> String {
    format!(
        r#"<nav epub:type="toc"><ol>{items}</ol></nav><nav epub:type="landmarks"><ol>{}</ol></nav>"#,
        item("1.xhtml", "Start", "")
    )
}

pub fn item(href: &str, label: &str, children: &str) -> String {
    format!(r#"<li><a href="../{href}">{label}</a><ol>{children}</ol></li>"#)
}

#[test]
fn the_spine_gives_the_order_and_a_missing_item_is_reported() {
    let mut entries = entries(
        &[
            ("ch%203.xhtml", "<p>first</p>"),
            ("1.xhtml", "lost"),
            ("2.xhtml", "<h1>Second</h1>text"),
        ],
        &[],
    );
    entries.retain(|(name, _)| name != "OEBPS/1.xhtml");
    let story = book("a.epub", pack(&entries));
    assert_eq!(
        (story.reading.title.as_str(), story.text.as_str()),
        ("Salt & Tide", "first\nSecond\ntext\n")
    );
    assert_eq!(
        story.reading.entries,
        [(0, "OEBPS/ch 3.xhtml".into()), (6, "OEBPS/2.xhtml".into())]
    );
    assert_eq!(
        (story.titles(), story.codes()),
        (vec!["first", "Second"], vec!["EPUB_SPINE_RESOURCE_MISSING"])
    );
}

#[test]
fn ill_formed_markup_loses_no_text() {
    for (body, text) in [
        (
            r#"<script src="x"/><p>a&nbsp;b & c &amp; d &#x706f; &mdash; &what;</p>"#,
            "a\u{a0}b & c & d 灯 — &what;\n",
        ),
        ("<script>if (a<b) c = '</p>'</script><style>p>a{}</style>text", "text\n"),
        ("<ruby>灯<rp>(</rp><rt>dēng</rt><rp>)</rp>台<rt>tái</ruby>守", "灯台守\n"),
        (
            "<P class=x>one\n   <i>two</i>  three<BR>4 < 5, it's <3<p>灯\n塔",
            "one two three\n4 < 5, it's <3\n灯塔\n",
        ),
        ("<p><![CDATA[a > b]]><!-- c --></p><pre>x\n  y</pre>", "a > b\nx\n  y\n"),
        ("<table><tr><td>a</td><td>b</td></tr></table></div><!-- open <p>c", "a b\nc\n"),
    ] {
        assert_eq!(epub(&[("1.xhtml", body)], &[]).text, text);
    }
}

#[test]
fn chapters_are_cut_where_the_contents_point() {
    let pages = [
        (
            "toc.xhtml",
            r#"<h1>Contents</h1><p><a href="1.xhtml#a">Fog</a></p><p><a href="1.xhtml#b">Rain</a></p>"#,
        ),
        (
            "1.xhtml",
            r#"<h2 id="a">Fog</h2><p>one<a id="b"/></p><p>two</p><p><b id="c">three</b></p>"#,
        ),
        ("2.xhtml", r#"<p>more</p><h3 id="s">Scene</h3>"#),
        ("3.xhtml", "<p>the rest</p>"),
    ];
    let nav = nav(&[
        item("1.xhtml#a", "Fog", ""),
        item("1.xhtml#b", "Rain", ""),
        item("1.xhtml#c", "Snow", &item("2.xhtml#s", "Scene", "")),
    ]
    .concat());
    let point = |id, label| {
        format!(
            r#"<navPoint><navLabel><text>{label}</text></navLabel><content src="1.xhtml#{id}"/></navPoint>"#
        )
    };
    let ncx = format!(
        "<ncx><docTitle><text>T</text></docTitle><navMap>{}{}{}</navMap></ncx>",
        point("a", "Fog"),
        point("b", "Rain"),
        point("c", "Snow")
    );
    for contents in [("OEBPS/nav/nav.xhtml", nav.as_str()), ("OEBPS/toc.ncx", &ncx)] {
        let story = epub(&pages, &[contents]);
        let found: Vec<_> =
            story.documents().map(|(document, text)| (document.title.as_str(), text)).collect();
        assert_eq!(
            found,
            [("Fog", "Fog\none\n"), ("Rain", "two\n"), ("Snow", "three\nmore\nScene\nthe rest\n")]
        );
    }
}

#[test]
fn parts_and_other_matter_are_not_chapters() {
    let pages = [
        ("0.xhtml", r#"<section epub:type="dedication">For M.</section>"#),
        ("p1.xhtml", "<h1>Part One</h1>"),
        ("1.xhtml", "text"),
        ("2.xhtml", "text"),
        ("p2.xhtml", "<h1>Part Two</h1>"),
        ("3.xhtml", "text"),
        ("4.xhtml", "text"),
    ];
    for (labels, pieces) in [
        (["I: Fog", "II: Rain", "III: Snow"], "matter v1-c1 v1-c2 v2-c3 matter.2"),
        (["Fog", "Rain", "Snow"], "matter section-1 section-2 section-3 matter.2"),
    ] {
        let items = [
            item("0.xhtml", "For M.", ""),
            item(
                "p1.xhtml",
                "Part One",
                &(item("1.xhtml", labels[0], "") + &item("2.xhtml", labels[1], "")),
            ),
            item("p2.xhtml", "Part Two", &item("3.xhtml", labels[2], "")),
            item("4.xhtml", "About the Author", ""),
        ];
        let story = epub(&pages, &[("OEBPS/nav/nav.xhtml", &nav(&items.concat()))]);
        assert_eq!((story.pieces().as_str(), story.labels()[2].volume), (pieces, Some(2)));
    }
}

#[test]
fn a_conversion_is_cut_at_headings_that_are_only_text() {
    let pages = [
        ("1.xhtml", "<p>第一章 灯</p><p>一</p><p>第二章 雾</p>"),
        ("2.xhtml", "<p>二</p>第三章 雪<br/>三"),
    ];
    let story = epub(&pages, &[("OEBPS/nav/nav.xhtml", &nav(&item("1.xhtml", "Start", "")))]);
    assert_eq!(story.titles(), ["第一章 灯", "第二章 雾", "第三章 雪"]);
}

#[test]
fn obfuscated_fonts_are_accepted_and_drm_is_refused_by_name() {
    let listing = |uri| {
        format!(
            r#"<encryption><enc:EncryptedData><enc:CipherReference URI="{uri}"/></enc:EncryptedData></encryption>"#
        )
    };
    let pages = [("ch%201.xhtml", "text")];
    let font = listing("OEBPS/font.otf");
    assert_eq!(
        epub(&pages, &[("META-INF/encryption.xml", &font), ("OEBPS/font.otf", "x")]).text,
        "text\n"
    );
    let text = listing("OEBPS/ch%201.xhtml");
    let locked = refusal(
        "a.epub",
        pack(&entries(&pages, &[("META-INF/encryption.xml", &text), ("META-INF/rights.xml", "")])),
    );
    assert!(locked.code.name() == "EPUB_DRM" && locked.message.contains("Adobe"), "{locked:?}");
}

#[test]
fn broken_and_absurd_books_are_refused_by_name() {
    let with_body = |body: &str| pack(&entries(&[("1.xhtml", body)], &[]));
    let mut bomb = with_body("text");
    // The central directory's first entry, which is the page, now claims to be 2 GiB.
    let directory = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 27] = 0x7f;
    let mut liar = with_body(&"text ".repeat(100_000));
    let directory = liar.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    liar[directory + 26] = 0;
    for (bytes, code) in [
        (b"not a zip".to_vec(), "EPUB_INVALID_ZIP"),
        (zip(&[("mimetype", "application/epub+zip")]), "EPUB_CONTAINER_MISSING"),
        (zip(&[("META-INF/container.xml", CONTAINER)]), "EPUB_OPF_MISSING"),
        (with_body("<img src='page.png'/>"), "EPUB_NO_READABLE_SPINE"),
        (with_body(&"<div>".repeat(10_000)), "MARKUP_TOO_DEEP"),
        (bomb, "ARCHIVE_TOO_LARGE"),
        (liar, "EPUB_INVALID_ZIP"),
    ] {
        assert_eq!(refusal("a.epub", bytes).code.name(), code);
    }
}
