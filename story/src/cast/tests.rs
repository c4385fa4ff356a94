use super::*;

/// The people in `text`, each as its names joined by `/`.
fn people(text: &str) -> Vec<String> {
    let found = discover(&[text]).into_iter().filter(|found| found.is_person);
    let mut people: Vec<String> = found.map(|found| found.names.join("/")).collect();
    people.sort();
    people
}

#[track_caller]
fn check_matches(names: &[&str], text: &str, expected: &[&str]) {
    let matcher = Matcher::new(names.iter().zip(0..).map(|(name, number)| (*name, number, true)));
    let found: Vec<&str> = matcher.find(text).map(|(_, range)| &text[range]).collect();
    assert_eq!(found, expected, "in {text:?}");
}

#[test]
fn english_variants_are_grouped_and_a_couple_stays_two() {
    let text = "Nora Quill walked to the quay. Then Nora said nothing. \"Come in,\" said Mr. Quill. \
        Mrs. Quill looked up. \"Where is Nora?\" asked Mrs. Quill. Mr. Quill had no idea, for he \
        lived in Saltmarsh and worked in Saltmarsh. \"Here,\" said Nora, and she sat down.";
    assert_eq!(people(text), ["Mr. Quill", "Mrs. Quill", "Nora Quill/Nora"]);
}

#[test]
fn a_first_name_that_two_people_share_joins_neither() {
    let text = "\"No,\" said Ann Lee. \"Yes,\" said Ann Moss. Ann Lee smiled and Ann Moss frowned. \
        \"Well,\" said Ann. It was Ann who left.";
    assert_eq!(people(text), ["Ann", "Ann Lee", "Ann Moss"]);
}

#[test]
fn an_apostrophe_or_hyphen_may_be_inside_a_name() {
    let text = "\"No,\" said Em'ry, and said d'Arcy's friend Pont-de-Mer. So said d'Arcy, and Em'ry's \
        hat fell. \"Yes,\" said Pont-de-Mer.";
    assert_eq!(people(text), ["Em'ry", "Pont-de-Mer", "d'Arcy"]);
}

#[test]
fn words_that_only_open_sentences_are_nobody() {
    let text = "Slowly the tide rose. Slowly it fell. Rain had come. Rain had gone, and the rain \
        was missed. On Monday, said the clerk, and Monday came.";
    assert_eq!(people(text), [""; 0]);
}

#[test]
fn chinese_names_are_found_in_both_scripts_without_their_verbs() {
    let simplified = "林晚舟推开门。晚舟笑道：“你来了。”陈默说：“我来了。”众人都看着陈默。\
        陈默点了点头，连忙道：“走吧。”晚舟问：“去哪里？”林晚舟便跟陈默走了。晚舟的伞还在。\
        他连忙道：“等等。”众人笑道：“好。”陈默点了点头。";
    assert_eq!(people(simplified), ["林晚舟/晚舟", "陈默"]);
    assert_eq!(
        people(&simplified.replace('陈', "陳").replace('说', "說")),
        ["林晚舟/晚舟", "陳默"]
    );
}

#[test]
fn a_stated_courtesy_name_is_the_same_person() {
    let text = "此人姓韩，名松，字伯岩。伯岩曰：“可。”遂与伯岩同行。伯岩问曰：“何往？”众见伯岩来，伯岩乃止。";
    assert_eq!(people(text), ["韩松/伯岩"]);
}

#[test]
fn japanese_prose_is_not_read_as_chinese() {
    let chinese = "陈默说：“来。”陈默道：“走。”众人看着陈默。陈默点了点头。";
    assert_eq!(people(chinese), ["陈默"]);
    assert_eq!(people(&format!("{chinese}{}", "これは海の話ではないのです。".repeat(3))), [""; 0]);
}

#[test]
fn a_phrase_is_found_in_either_case_and_a_name_past_any_accent() {
    let matcher = Matcher::new([("The Brass Key", 0, false), ("Émile", 1, true), ("R2", 2, true)]);
    let text = "the brass key, THE BRASS KEY; Emile, E\u{301}mile, émile, éEmile; R2’s, R20";
    let found: Vec<&str> = matcher.find(text).map(|(_, range)| &text[range]).collect();
    assert_eq!(found, ["the brass key", "THE BRASS KEY", "Emile", "E\u{301}mile", "R2"]);
}

#[test]
fn mentions_respect_word_boundaries_and_take_the_longest_name() {
    check_matches(&["Ann", "Anna"], "Anna, Annabel, Joann and Ann's cat", &["Anna", "Ann"]);
    check_matches(
        &["Ann", "Ann Lee"],
        "Ann Leeds met Ann\nLee. Ann\n\nLee",
        &["Ann", "Ann\nLee", "Ann"],
    );
    check_matches(&["林秋", "林秋月"], "林秋月看着林\n秋。", &["林秋月", "林\n秋"]);
}

#[test]
fn mentions_keep_their_capital_but_not_their_spelling() {
    check_matches(&["Will", "Don"], "Will will go. Don't, WILL!", &["Will", "WILL"]);
    check_matches(
        &["Mr Lee", "Zoe"],
        "Mr. Lee, Zoë and Zoe\u{308}",
        &["Mr. Lee", "Zoë", "Zoe\u{308}"],
    );
    check_matches(&["陈默", "Ann"], "陳默和Ann说", &["陳默", "Ann"]);
}
