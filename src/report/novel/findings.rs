//! What the check finds in a novel.

use inkdex_library::story::{Checked, Finding, FindingKind};
use maud::{Markup, html};

use super::Novel;
use crate::report::page::quotation;

impl Novel<'_> {
    fn finding(&mut self, finding: &Finding) -> Markup {
        let (english, chinese) = match finding.kind {
            FindingKind::Name => ("Name", "人名"),
            FindingKind::Gone => ("Back from the dead", "死者再现"),
            FindingKind::Trait => ("Trait", "特征矛盾"),
            FindingKind::Misquote => ("Misquotation", "引文不符"),
            FindingKind::Repeat => ("Repeat", "重复"),
            FindingKind::Tic => ("Overused phrase", "惯用语"),
        };
        let panel =
            finding.evidence.as_ref().map(|it| self.page.panel(&finding.message, quotation(it)));
        html! { li {
            div {
                cite { (finding.relative_path.as_deref().unwrap_or_default()) ":" (finding.line) }
                small { (self.page.say(english, chinese)) " · " (finding.id) }
            }
            div {
                blockquote { mark { (finding.text) } }
                (finding.message)
                @if let Some(panel) = panel {
                    " " button.link popovertarget=(panel) { (self.page.say("Evidence", "查看依据")) }
                }
            }
        } }
    }

    pub(super) fn findings(&mut self, checked: &Checked) {
        let rows: Vec<Markup> = checked.findings.iter().map(|it| self.finding(it)).collect();
        let (page, dismissed) = (&self.page, checked.dismissed);
        let body = html! {
            p {
                (page.say(
                    "What inkdex check finds, the surest first. To dismiss one, list its id under [check] dismiss in inkdex.toml.",
                    "inkdex check 发现的问题，最确定的在前。如需忽略某条，可将其编号写入 inkdex.toml 的 [check] dismiss。",
                ))
                @if dismissed > 0 { (page.say(format!(" Dismissed: {dismissed}."), format!("已忽略 {dismissed} 条。"))) }
                (page.first_of(rows.len(), checked.finding_count))
            }
            (page.folded(&rows, |rows| html! { ul.problems { @for row in rows { (row) } } }))
        };
        self.page.section("Findings", "检查结果", body);
    }
}
