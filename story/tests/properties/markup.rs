//! A work full of markup against the same work with none.

use fastrand::Rng;

use crate::prose;
use crate::work::{Operation, Request, Work, request};

/// What goes before and after a word. No word of the prose is in any of them.
const WRAPPERS: [(&str, &str); 17] = [
    ("*", "*"),
    ("**", "**"),
    ("_", "_"),
    ("==", "=="),
    ("`", "`"),
    ("[[", "]]"),
    ("[[Zq. Yx|", "]]"),
    ("[", "](zq.md 'Yx. Zq')"),
    ("<i lang=\"zq\">", "</i>"),
    ("\\emph{", "}"),
    ("{\\itshape ", "}"),
    ("[[zq.org][", "]]"),
    ("[i]", "[/i]"),
    ("", "\\footnote{Zq. Yx}"),
    ("", "[^7]"),
    ("", "⁷"),
    ("", "<!-- Zq. Yx -->"),
];

fn mark_up(random: &mut Rng, clean: &str) -> String {
    let mut marked = String::new();
    for piece in clean.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let (word, gap) = piece.split_at(piece.trim_end_matches([' ', '\n']).len());
        let (open, close) = WRAPPERS[random.usize(..WRAPPERS.len())];
        let breaks = word.len() > 4 && word.starts_with(['b', 'h', 'k', 'l']);
        marked += &match random.u8(..12) {
            0 if breaks => format!("{}-\n{}", &word[..2], &word[2..]),
            1 if breaks => format!("{}**{}**", &word[..2], &word[2..]),
            // Two runs of signs side by side could be read in other ways.
            2..=4 if !word.is_empty() && !marked.ends_with(['*', '_', '=', ']', '⁷']) => {
                format!("{open}{word}{close}")
            }
            _ => word.to_owned(),
        };
        marked += if gap == "\n" && !word.is_empty() && random.bool() { "\n> " } else { gap };
    }
    marked
}

#[test]
fn markup_changes_no_count() {
    let mut random = Rng::with_seed(21);
    let (clean, marked) = (Work::empty(), Work::empty());
    for file in 0..16 {
        let text = prose::body(&mut random, 14);
        marked.write(&format!("n{file}.txt"), &mark_up(&mut random, &text));
        clean.write(&format!("n{file}.txt"), &text);
    }
    clean.update(2);
    marked.update(2);
    let passages = clean.passages();
    for round in 0..300 {
        let passage = &passages[random.usize(..passages.len())];
        let pieces = passage.text.split_inclusive(|c: char| !c.is_ascii_alphanumeric());
        let length = random.usize(1..[4, 12, 400][round % 3]);
        let quote: String = pieces.skip(random.usize(..60)).take(length).collect();
        if quote.chars().count() > 2_000 {
            continue;
        }
        let request = Request { limit: 3, ..request(Operation::Quote, &quote) };
        let count = |work: &Work| work.ask(&request).metrics.candidate_count;
        assert_eq!(count(&marked), count(&clean), "{quote:?}");
    }
}
