//! LaTeX in one file: its markup and its chapters.

use super::{PROSE, assert_seen, chapters, holding, places};

#[test]
fn a_quote_matches_what_latex_would_print() {
    assert_seen(
        "tex",
        &[
            (r"She had \emph{never} seen the {\it old} mill.", "She had never seen the old mill."),
            (r"``Go,'' said Edda. `Now.'", "“Go,” said Edda. ‘Now.’"),
            (r"\enquote{Stay \textbf{here},} he said.", "“Stay here,” he said."),
            (r"Salt---and tar, 1820--24\ldots{} then rope", "Salt—and tar, 1820–24… then rope"),
            (r"Mr.~Hale paid 5\% \& left.\\[1em] Rain\,fell", "Mr. Hale paid 5% & left. Rain fell"),
            (
                r#"Ren\'ee, na\"{\i}ve, saw Bj\o{}rn's fa\c cade"#,
                "Renée, naïve, saw Bjørn's façade",
            ),
            (r#"\"Uber die Stra\ss{}e nach Kor\-bad"#, "Über die Straße nach Korbad"),
            (r"\lettrine[lines=2]{T}{he} ferry sank", "The ferry sank"),
            (r"Un\textsc{believ}able luck held", "Unbelievable luck held"),
            (r"The barn\footnote{Of \emph{oak}.} shook\label{a}.", "The barn shook."),
            ("Owls hunt % check this\n% and this\nmice", "Owls hunt mice"),
            ("He read:\n\\begin{verse}\nTide, turn\n\\end{verse}", "He read: Tide, turn"),
            (r"Then \aldous\ rowed to \weir{} alone", "Then Aldous rowed to Weir alone"),
            (r"他\emph{从来}没有见过。", "他从来没有见过。"),
        ],
    );
}

#[test]
fn what_only_looks_like_latex_is_not_passed_over() {
    let text = "A rise of 5 % in rents\nfollowed. A well—known pier. Open C:\\boats\\log now.\n\
        Then \\aldous\\ rowed. Bring oars and/or sails.";
    let sandbox = holding("a.tex", text);
    for quote in ["of 5 followed", "well-known", "Open C: now", "Then rowed", "andor sails"] {
        assert_eq!(places(&sandbox, quote).len(), 0, "{quote}");
    }
}

#[test]
fn chapters_are_those_that_latex_would_print() {
    let source = r"\documentclass{book}
\newcommand{\heroine}{Ren\'ee}
\newcommand{\night}[1]{\clearpage\chapter{Night: #1}}
\newcommand\cut[1]{}
\title{The \emph{Weir}}
\begin{document}
\frontmatter
\chapter{Thanks} PROSE
\chapter{Prologue} PROSE
\mainmatter
\part{Water}
\chapter[Short]{Fog---and % soon
  ``Rain''\label{fog}}
PROSE
\section{Chapter 9} PROSE
% \chapter{Cut}
\cut{
\chapter{Cut}}
\iffalse \chapter{Cut} \fi \verb|\chapter{Cut}|
\begin{comment}
\chapter{Cut}
\end{comment}
\chapter{\heroine\ and \aldous} PROSE
\part{Land}\chapter{} PROSE
\chapter*{A Letter} PROSE
\setcounter{chapter}{6}
\night{Ice} PROSE
\mychapter{Thaw} PROSE
\appendix
\chapter{Words} PROSE
\end{document}
\chapter{Cut} PROSE";
    let sandbox = holding("book.tex", source.replace("PROSE", &format!("\n{PROSE}\n")));
    let fog = "1 Fog—and “Rain”";
    assert_eq!(
        chapters(&sandbox),
        [
            "-",
            "Prologue",
            fog,
            fog,
            "2 Renée and Aldous",
            "3 Chapter 3",
            "A Letter",
            "7 Night: Ice",
            "Thaw",
            "-",
            "-"
        ]
    );
    assert_eq!(sandbox.json(&["index", "."])["books"][0]["title"], "The Weir");
}

#[test]
fn sections_are_chapters_where_they_say_so() {
    let source = format!("\\section*{{Chapter 1}}\n{PROSE}\n\n\\section*{{Chapter 2}}\n{PROSE}\n");
    assert_eq!(chapters(&holding("tale.tex", source)), ["1 Chapter 1", "2 Chapter 2"]);
    let source = format!("\\section{{Boats}}\n{PROSE}\n\n\\section{{Nets}}\n{PROSE}\n");
    assert_eq!(chapters(&holding("harbour.tex", source)), ["-", "-"]);
}
