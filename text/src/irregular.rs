//! English forms that no stemmer can undo. A question asks "did she leave"; the story says "left".

/// Each form with its plain form, sorted. Forms that are as often another word (`rose`, `ground`,
/// `bit`, `wound`, `lay`) are left alone.
#[rustfmt::skip]
pub(crate) const IRREGULAR: &[(&str, &str)] = &[
    ("arisen", "arise"), ("arose", "arise"), ("ate", "eat"), ("awoke", "awake"), ("bade", "bid"),
    ("beaten", "beat"), ("became", "become"), ("began", "begin"), ("begun", "begin"),
    ("beheld", "behold"), ("bent", "bend"), ("bitten", "bite"), ("blew", "blow"), ("blown", "blow"),
    ("bought", "buy"), ("broke", "break"), ("broken", "break"), ("brought", "bring"),
    ("built", "build"), ("burnt", "burn"), ("came", "come"), ("caught", "catch"),
    ("children", "child"), ("chose", "choose"), ("chosen", "choose"), ("clung", "cling"),
    ("crept", "creep"), ("dealt", "deal"), ("drank", "drink"), ("drawn", "draw"),
    ("dreamt", "dream"), ("drew", "draw"), ("driven", "drive"), ("drove", "drive"), ("dug", "dig"),
    ("dwelt", "dwell"), ("eaten", "eat"), ("fallen", "fall"), ("fed", "feed"), ("feet", "foot"),
    ("fell", "fall"), ("felt", "feel"), ("fled", "flee"), ("flew", "fly"), ("flown", "fly"),
    ("flung", "fling"), ("forbade", "forbid"), ("forbidden", "forbid"), ("forgave", "forgive"),
    ("forgiven", "forgive"), ("forgot", "forget"), ("forgotten", "forget"), ("fought", "fight"),
    ("found", "find"), ("froze", "freeze"), ("frozen", "freeze"), ("gave", "give"),
    ("geese", "goose"), ("given", "give"), ("goes", "go"), ("gone", "go"), ("got", "get"),
    ("gotten", "get"), ("grew", "grow"), ("grown", "grow"), ("heard", "hear"), ("held", "hold"),
    ("hid", "hide"), ("hidden", "hide"), ("hung", "hang"), ("kept", "keep"), ("knelt", "kneel"),
    ("knew", "know"), ("knives", "knife"), ("known", "know"), ("laid", "lay"), ("leapt", "leap"),
    ("learnt", "learn"), ("led", "lead"), ("left", "leave"), ("lent", "lend"), ("lost", "lose"),
    ("made", "make"), ("meant", "mean"), ("men", "man"), ("met", "meet"), ("mice", "mouse"),
    ("oxen", "ox"), ("paid", "pay"), ("ran", "run"), ("rang", "ring"), ("ridden", "ride"),
    ("risen", "rise"), ("rode", "ride"), ("said", "say"), ("sang", "sing"), ("sank", "sink"),
    ("sat", "sit"), ("saw", "see"), ("seen", "see"), ("sent", "send"), ("shaken", "shake"),
    ("shone", "shine"), ("shook", "shake"), ("shot", "shoot"), ("shots", "shoot"),
    ("shown", "show"), ("slain", "slay"), ("slept", "sleep"), ("slew", "slay"), ("slid", "slide"),
    ("sold", "sell"), ("sought", "seek"), ("spent", "spend"), ("spoke", "speak"),
    ("spoken", "speak"), ("sprang", "spring"), ("sprung", "spring"), ("spun", "spin"),
    ("stole", "steal"), ("stolen", "steal"), ("stood", "stand"), ("struck", "strike"),
    ("stuck", "stick"), ("stung", "sting"), ("sung", "sing"), ("sunk", "sink"), ("swam", "swim"),
    ("swept", "sweep"), ("swore", "swear"), ("sworn", "swear"), ("swung", "swing"),
    ("taken", "take"), ("taught", "teach"), ("teeth", "tooth"), ("thieves", "thief"),
    ("thought", "think"), ("thoughts", "think"), ("threw", "throw"), ("thrown", "throw"),
    ("told", "tell"), ("took", "take"), ("tore", "tear"), ("torn", "tear"),
    ("understood", "understand"), ("went", "go"), ("wept", "weep"), ("withdrawn", "withdraw"),
    ("withdrew", "withdraw"), ("wives", "wife"), ("woke", "wake"), ("woken", "wake"),
    ("wolves", "wolf"), ("women", "woman"), ("won", "win"), ("wore", "wear"), ("worn", "wear"),
    ("wove", "weave"), ("woven", "weave"), ("written", "write"), ("wrote", "write"),
];

/// For each first letter, the lengths of the forms that it starts, as bits.
const LENGTHS: [u16; 32] = {
    let (mut lengths, mut index) = ([0; 32], 0);
    while index < IRREGULAR.len() {
        let form = IRREGULAR[index].0.as_bytes();
        lengths[form[0] as usize % 32] |= 1 << form.len();
        index += 1;
    }
    lengths
};

pub(crate) fn plain_form(word: &str) -> &str {
    let lengths = word.bytes().next().map_or(0, |first| LENGTHS[usize::from(first) % 32]);
    if lengths >> word.len().min(15) & 1 == 0 {
        return word;
    }
    // The first bytes settle nearly every comparison, without a call.
    let found = IRREGULAR.binary_search_by(|(form, _)| form.bytes().cmp(word.bytes()));
    found.map_or(word, |index| IRREGULAR[index].1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_found() {
        assert!(IRREGULAR.iter().all(|&(form, plain)| plain_form(form) == plain));
    }
}
