use super::*;

fn note(links: &[&str]) -> Note {
    let links = links.iter().map(|written| {
        let (target, label) =
            written.split_once('|').map_or((*written, None), |(a, b)| (a, Some(b)));
        let (target, label) = (target.into(), label.map(String::from));
        Link { target, anchor: None, label, kind: LinkKind::Wiki, embed: false, line: 1 }
    });
    Note { links: links.collect(), ..Note::default() }
}

fn resolver(paths: &[&str], links: &[&str]) -> Resolver {
    let mut resolver = Resolver::default();
    resolver.insert(&"links.md".into(), "", &note(links));
    paths.iter().for_each(|&path| resolver.insert(&path.into(), "", &Note::default()));
    resolver
}

#[test]
fn targets_resolve_by_name_path_and_ending_but_never_by_likeness() {
    let paths =
        ["a/Port.md", "b/Port.md", "b/port.md", "c/d/Cafe\u{301}.md", "c/Pier.md", "Pier.md"];
    let resolver = resolver(&paths, &[]);
    for (from, target, expected) in [
        ("x.md", "PORT", Some(("a/Port.md", true))),
        ("b/x.md", "Port", Some(("b/Port.md", true))),
        ("x.md", "b/port.md", Some(("b/port.md", false))),
        ("x.md", "d/café", Some(("c/d/Cafe\u{301}.md", false))),
        ("c/x.md", "Pier", Some(("Pier.md", false))),
        ("c/d/x.md", "../Pier", Some(("c/Pier.md", false))),
        ("c/x.md", "/a/Port", Some(("a/Port.md", false))),
        ("x.md", "/Port", None),
        ("x.md", "../Pier", None),
        ("x.md", "Old Port", None),
        ("x.md", "Pier.markdown", None),
        ("x.md", "elsewhere/Pier", None),
    ] {
        let found = resolver.resolve(from, Address::wiki(target));
        assert_eq!(
            found.as_ref().map(|found| (&*found.path, found.ambiguous)),
            expected,
            "{target}"
        );
    }
    let markdown = Address { kind: LinkKind::Inline, ..Address::wiki("Pier.md") };
    assert_eq!(&*resolver.resolve("c/x.md", markdown).unwrap().path, "c/Pier.md");
}

#[test]
fn links_may_start_in_the_larger_vault_that_this_one_came_from() {
    let links = ["My/Sea/a/Port", "My/Sea/a/Quay", "My/Raw/a/Port"];
    let resolver = resolver(&["a/Port.md", "index.md"], &links);
    let path = |target| resolver.resolve("x.md", Address::wiki(target)).map(|found| found.path);
    assert_eq!(path("My/Sea/a/Port").as_deref(), Some("a/Port.md"));
    assert_eq!(path("My/Sea/index.md").as_deref(), Some("index.md"));
    assert_eq!(path("My/Raw/a/Port"), None);
}

#[test]
fn dendron_is_recognised_by_its_links_and_forgotten_with_them() {
    assert_eq!(resolver(&["Port.md"], &["Harbour|Port"]).dialect(), Dialect::Obsidian);
    let mut resolver = resolver(&["sea.port.md"], &["the port|dendron://v/sea.port#tides"]);
    assert_eq!(resolver.dialect(), Dialect::Dendron);
    resolver.remove(&"sea.port.md".into(), "", &Note::default());
    assert_eq!(resolver.dialect(), Dialect::Obsidian);
}

#[test]
fn a_move_can_be_tried_before_it_happens() {
    let resolver = resolver(&["a/b/Port.md", "Quay.md"], &[]);
    let renaming = resolver.renaming(&["Quay.md".into()], &["c/Port.md".into()]);
    let moved = Some(&renaming);
    assert_eq!(resolver.resolve_after(moved, "x.md", Address::wiki("Quay")), None);
    let taken = resolver.resolve_after(moved, "x.md", Address::wiki("Port")).unwrap();
    assert_eq!(&*taken.path, "c/Port.md");
}
