//! Finds who bears a title or an epithet: whoever gives their own name when it speaks, and whoever is
//! appointed to it. One such sentence may be a disguise, so the whole book's are counted together.

use super::form::Form;
use super::grammar::{is_pause, last_clause};
use super::lexicon::{ends, starts};
use super::read::Mark;
use super::text::Text;
use super::words::*;
use crate::extract::Recorder;
use crate::language::Reason;
use crate::record::{LinkKind, Role};

/// From a speaker to the name that they give as their own.
pub const GIVES_NAME: LinkKind = LinkKind::Alias(Reason::Answers);
/// From a title to the one who is said to hold it.
pub const HELD_BY: LinkKind = LinkKind::Alias(Reason::Form);

/// How far before its quotation a speaker's name may end, in characters.
const TAG_REACH: usize = 16;

/// Notes the links of a chapter.
pub fn read(text: &Text, marks: &[Mark], recorder: &mut Recorder) {
    let chars = &text.chars;
    let names: Vec<_> = marks.iter().filter_map(|mark| Some((mark.name()?, mark))).collect();
    let mut speaker = None;
    for &(name, mark) in &names {
        let start = mark.range.start;
        if !text.spoken[start] {
            let after = &text.spoken[mark.range.end..];
            let gap = after.iter().take(TAG_REACH).position(|&it| it);
            if let Some(gap) = gap.filter(|_| mark.role == Role::Speaker) {
                let length = after[gap..].iter().take_while(|&&it| it).count();
                speaker = Some((name, mark.range.start, mark.range.end + gap + length));
            }
        } else if let Some((speaker, from, _)) = speaker.filter(|it| start < it.2 && it.0 != name)
            && is_own_name(text, mark)
        {
            recorder.link([speaker, name], GIVES_NAME, text.span(from..mark.range.end));
        }
    }
    for [(one, first), (other, second)] in names.array_windows() {
        let (before, between) = (&chars[..first.range.start], first.range.end..second.range.start);
        let names = match (before, &chars[between]) {
            ([.., '封' | '尊' | '立' | '拜' | '推'], ['为']) => [*other, *one],
            // 这是李姐，李红梅.
            ([.., '是' | '叫'], [',']) if chars[first.range.start] == chars[second.range.start] => {
                [*one, *other]
            }
            _ => continue,
        };
        recorder.link(names, HELD_BY, text.span(first.range.start..second.range.end));
    }
}

/// Whether a name in a quotation is the speaker's: 在下某某, 我姓某名某, 吾乃某某是也.
fn is_own_name(text: &Text, mark: &Mark) -> bool {
    let place = text.place(mark.range.clone());
    let whole = last_clause(place.before);
    let verbs: [&[char]; 8] = [
        &['乃', '是'],
        &['便', '是'],
        &['就', '是'],
        &['名', '叫'],
        &['是'],
        &['乃'],
        &['叫'],
        &['姓'],
    ];
    let lead = verbs.iter().find_map(|verb| whole.strip_suffix(*verb)).unwrap_or(whole);
    let is_ended = is_pause(place.after[0])
        || matches!(place.after, ['是' | '便', '也' | '是', ..] | ['也', ..]);
    let is_qualified = starts(place.after, SOMEBODY).is_some() || place.after[0] == '家';
    let is_given = whole.ends_with(&['姓']) || matches!(Form::of(place.word), Form::Full { .. });
    let opens = ends(lead, SELF).is_some_and(|length| lead.len() - length < 2);
    is_given && opens && !is_qualified && (is_ended || lead.len() == whole.len())
}
