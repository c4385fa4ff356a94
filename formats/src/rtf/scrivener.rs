//! The marks that Scrivener writes into the text of its RTF, and hides in its editor.

/// What becomes of the text between two marks.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Footnote,
    Dropped,
}

/// Each opening mark, what closes it, and the fate of the text inside.
const MARKS: [(&str, &str, Fate); 7] = [
    ("<$Scr", ">", Fate::Dropped),
    ("<!$Scr", ">", Fate::Dropped),
    ("{$SCRImageLink", "}", Fate::Dropped),
    ("{\\Scrv_annot", "\\end_Scrv_annot}", Fate::Dropped),
    ("{\\Scrv_fn=", "\\end_Scrv_fn}", Fate::Footnote),
    ("{\\Scrv_ps=", "", Fate::Kept),
    ("\\end_Scrv_ps}", "", Fate::Kept),
];

/// Takes the marks out of one run of text after another. An annotation may span several.
#[derive(Default)]
pub(super) struct Marks {
    /// What closes the open mark, and the fate of the text until then.
    open: Option<(&'static str, Fate)>,
}

impl Marks {
    /// Leaves in `run` what a reader sees, and adds the text of inline footnotes to `notes`.
    pub(super) fn remove_from(&mut self, run: &mut String, notes: &mut String) {
        if self.open.is_none() && memchr::memchr2(b'$', b'\\', run.as_bytes()).is_none() {
            return;
        }
        let written = std::mem::take(run);
        let mut rest = written.as_str();
        while !rest.is_empty() {
            if let Some((closer, fate)) = self.open {
                let (inside, after) = rest.split_once(closer).unzip();
                if fate == Fate::Footnote {
                    notes.push_str(inside.unwrap_or(rest));
                    notes.extend(after.map(|_| '\n'));
                }
                self.open.take_if(|_| after.is_some());
                rest = after.unwrap_or_default();
            } else if let Some((opener, closer, fate)) =
                MARKS.into_iter().find(|(opener, ..)| rest.starts_with(opener))
            {
                rest = &rest[opener.len()..];
                self.open = (fate != Fate::Kept).then_some((closer, fate));
            } else {
                let mut starts = rest.match_indices(['<', '{', '\\']).map(|(at, _)| at);
                let (text, after) = rest.split_at(starts.find(|at| *at > 0).unwrap_or(rest.len()));
                run.push_str(text);
                rest = after;
            }
        }
        // A tag ends in its run.
        self.open.take_if(|(closer, _)| closer.len() == 1);
    }
}
