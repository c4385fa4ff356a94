//! The rules that find an English cast, on invented chapters.

use serde_json::{Value, json};

use crate::common::{Sandbox, list, text};

fn book_of(chapters: &[&str]) -> Sandbox {
    let numbered =
        (1..).zip(chapters).map(|(number, text)| format!("# Chapter {number}\n\n{text}\n\n"));
    Sandbox::with_files(&[("book.md", &numbered.collect::<String>())])
}

/// Whether somebody's profile has a sentence with these words, in a book of these chapters.
fn profile_has(chapters: &[&str], name: &str, words: &str) -> bool {
    let profile = book_of(chapters).json(&["profile", ".", name]);
    let mut lines = list(&profile["results"]).iter().filter(|line| line["facet"] != "latest");
    lines.any(|line| text(&line["evidence"]["excerpt"]).contains(words))
}

/// Each entry of the cast as its sorted names, for a book of these chapters.
fn cast_of(chapters: &[&str]) -> Vec<Vec<String>> {
    let sandbox = book_of(chapters);
    let names = |person: &Value| {
        let aliases = person["aliases"].as_array().into_iter().flatten();
        let mut names: Vec<_> =
            aliases.chain([&person["title"]]).map(|it| text(it).to_owned()).collect();
        names.sort();
        names
    };
    let mut cast: Vec<_> =
        list(&sandbox.json(&["cast", "."])["results"]).iter().map(names).collect();
    cast.sort();
    cast
}

#[track_caller]
fn check(chapters: &[&str], expected: &[&[&str]]) {
    assert_eq!(json!(cast_of(chapters)), json!(expected));
}

#[test]
fn two_who_speak_to_each_other_are_never_one_entry() {
    check(
        &[
            "Mr. Ardle Voss came in. \"Good day,\" said Mr. Voss. \"Sit,\" said Voss.\n\
             Captain Ardle, his cousin, bowed to Mr. Voss. \"No,\" said Captain Ardle. Voss frowned.",
            "\"Well,\" said Mr. Voss to Captain Ardle.",
        ],
        &[&["Captain Ardle"], &["Mr. Ardle Voss", "Mr. Voss", "Voss"]],
    );
    let talk = "“Sit down, Owen,” said Mr. Teal.\n\n“I will stand,” said Owen Teal.\n\nOwen stood.";
    check(&[talk, talk], &[&["Mr. Teal"], &["Owen", "Owen Teal"]]);
}

#[test]
fn a_title_or_a_sex_keeps_a_family_apart() {
    let chapter = "Mr. Orrin and Mrs. Orrin sat down. Miss Orrin poured. Dr. Orrin nodded.\n\n\
                   “Later,” said Nell Orrin, and she put on her hat. Nell took her bag.";
    check(
        &[chapter, chapter],
        &[&["Dr. Orrin"], &["Miss Orrin", "Nell", "Nell Orrin"], &["Mr. Orrin"], &["Mrs. Orrin"]],
    );
}

#[test]
fn a_pet_name_and_a_stated_name_join_their_bearer() {
    let chapter = "Margaret Vale came home. “Is that you, Meg?” called Mrs. Dunn.\n\n“It is,” said Margaret.\n\n\
                   Outside stood Silas Crake, known as Ferret, and he coughed. Then Ferret knocked, and Crake waited.";
    check(
        &[chapter, chapter],
        &[
            &["Crake", "Ferret", "Silas Crake"],
            &["Margaret", "Margaret Vale", "Meg"],
            &["Mrs. Dunn"],
        ],
    );
}

#[test]
fn a_namesake_who_comes_late_does_not_take_over_a_given_name() {
    let early = "“Hush,” said Clara. Then Clara shut her book.";
    let late = "They talked of Clara Penhale, who had gone abroad.";
    check(&[early, early, early, early, early, late], &[&["Clara"], &["Clara Penhale"]]);
}

#[test]
fn ordinary_words_places_and_things_are_not_people() {
    let chapter = "Presently Anselm came to Dorring. Hope was gone, and he had no hope left. In March he lived in Dorring, \
                   near Gull Street. The schooner Petrel lay at Dorring, and the Salt Guild owned it.\n\n\
                   “Neither will do,” said Anselm. Neither did. “The Teals are here,” said Mr. Teal.";
    check(&[chapter, chapter], &[&["Anselm"], &["Mr. Teal"]]);
}

#[test]
fn a_narrator_is_a_person_with_or_without_a_name() {
    let told =
        "I opened the door, and I looked out. I saw the road.\n\n“Who is there?” I asked.\n\n";
    let unnamed = format!("{told}“A friend,” said Mr. Lowe.");
    check(&[&unnamed, &unnamed], &[&["Mr. Lowe"], &["Narrator"]]);
    let named = format!("{told}“A friend, Edda,” said Mr. Lowe. “Let me in, Edda.”");
    check(&[&named, &named], &[&["Edda"], &["Mr. Lowe"]]);
}

#[test]
fn a_shared_name_counts_for_whoever_is_on_stage() {
    let scene = |name: &str| {
        let line = format!(
            "{name} Rook took her coat. {name} smiled, and she left. “Good night, Miss Rook,” said Mr. Tarn.\n\n"
        );
        line.repeat(3)
    };
    let book = format!("# Chapter 1\n\n{}# Chapter 2\n\n{}", scene("Alice"), scene("Judith"));
    let cast = Sandbox::with_files(&[("book.md", &book)]).json(&["cast", "."]);
    let counts: Value =
        list(&cast["results"]).iter().map(|it| json!([it["title"], it["mentionCount"]])).collect();
    assert_eq!(counts, json!([["Alice Rook", 9], ["Judith Rook", 9], ["Mr. Tarn", 6]]));
}

#[test]
fn a_name_joins_whoever_keeps_answering_to_it() {
    let talk = "“Is it you, Moth?” asked Mr. Tarn.\n\n“It is,” said Hester.\n\n***\n\n".repeat(3);
    check(&[&talk, &talk], &[&["Hester", "Moth"], &["Mr. Tarn"]]);
    let told =
        format!("{talk}{}", "“Sit, Moth,” said Mr. Tarn.\n\n“No,” I said.\n\n***\n\n".repeat(3));
    check(&[&told, &told], &[&["Hester"], &["Moth"], &["Mr. Tarn"]]);
    let two = format!("{talk}“Come in, Moth,” said Hester.");
    check(&[&two, &two], &[&["Hester"], &["Moth"], &["Mr. Tarn"]]);
}

#[test]
fn a_wife_or_a_son_is_not_the_man_whose_name_they_bear() {
    let men = "“Go,” said Mr. Crake. Then Mr. Crake left. The hat of Mr. Crake fell. Then Lorne Crake sat.";
    let wife = "They wrote to Mrs. Lorne Crake.";
    check(&[men, men, wife], &[&["Lorne Crake", "Mr. Crake"], &["Mrs. Lorne Crake"]]);
    let son = "Then Master Voss slept. Then Master Voss woke. Mr. Voss ate. Mr. Voss drank.";
    check(&[son, son], &[&["Master Voss"], &["Mr. Voss"]]);
}

#[test]
fn an_apostrophe_may_stand_for_letters_of_a_name() {
    let chapter = "“Come in, Marg'ret,” said Mr. Tarn.\n\n“Yes,” said Margaret. Then Margaret sat.";
    check(&[chapter, chapter], &[&["Marg'ret", "Margaret"], &["Mr. Tarn"]]);
}

#[test]
fn answering_to_both_names_outweighs_one_misread_exchange() {
    let slip = "Then Lorne Crake sat.\n\n“I will go,” said Lorne.\n\n“At once,” added Mr. Crake.\n\n***\n\n";
    let answer = "“Is it you, Lorne?” asked Mrs. Dunn.\n\n“It is,” said Mr. Crake.\n\n***\n\n";
    check(&[slip, "Then Mr. Crake left."], &[&["Lorne", "Lorne Crake"], &["Mr. Crake"]]);
    check(&[slip, &answer.repeat(2)], &[&["Lorne", "Lorne Crake", "Mr. Crake"], &["Mrs. Dunn"]]);
}

#[test]
fn a_pet_name_may_be_made_of_a_short_name_or_of_half_a_double_one() {
    let short = "“Come in, Tommy,” said Mr. Tarn.\n\n“Yes,” said Tom. Then Tom sat.";
    check(&[short, short], &[&["Mr. Tarn"], &["Tom", "Tommy"]]);
    let double =
        "“No,” said Mary-Ann. Then Mary-Ann sat, and Mr. Tarn stood. Then Mary rose again.";
    check(&[double, double], &[&["Mary", "Mary-Ann"], &["Mr. Tarn"]]);
}

#[test]
fn somebody_who_is_described_before_being_named_owns_the_description() {
    let first = "“Who is that?” asked Mr. Tarn. Then Mr. Tarn looked out.";
    let second = "Mr. Tarn went to the gate. The child was very fair. Her hair was red.\n\n\
                  “Good day,” said Hester. Then Hester went in.";
    assert!(profile_has(&[first, second], "Hester", "Her hair was red"));
    assert!(!profile_has(&[first, second], "Mr. Tarn", "Her hair was red"));
}

#[test]
fn a_pronoun_passes_over_somebody_who_is_only_brought_up() {
    let first = "“Go,” said Mr. Tarn. “No,” said Mr. Voss.";
    let second = "Then Mr. Tarn came in. The room was hot. On the wall hung a picture of Mr. Voss. \
                  His eyes were grey, and tired from the road.";
    assert!(!profile_has(&[first, second], "Mr. Voss", "eyes were grey"));
}

#[test]
fn a_profile_reads_the_less_plain_wordings() {
    let first = "“Go,” said Hester. Then Hester shut her violet-coloured eyes. \
                 Hester was so young, not quite sixteen.";
    let second = "“No,” said Mr. Voss. Then Mr. Voss lay on the floor, dead.";
    assert!(profile_has(&[first, second], "Hester", "violet-coloured eyes"));
    assert!(profile_has(&[first, second], "Hester", "not quite sixteen"));
    let profile = book_of(&[first, second]).json(&["profile", ".", "Mr. Voss"]);
    assert!(list(&profile["results"]).iter().any(|line| line["facet"] == "fate"), "{profile}");
}

#[test]
fn a_portrait_goes_to_a_newcomer_who_was_briefly_told_of_before() {
    let first = "“Who is that?” asked Mr. Tarn. Then Mr. Tarn looked out.";
    let second = "Mr. Voss owned the mill. Mr. Tarn went to its gate. The step behind it was that of \
                  a young man. He had black hair.\n\n“Good day,” said Mr. Voss.";
    assert!(profile_has(&[first, second], "Mr. Voss", "black hair"));
    assert!(!profile_has(&[first, second], "Mr. Tarn", "black hair"));
}

#[test]
fn what_a_narrator_sees_is_not_the_narrator_s_own_looks() {
    let told = "I opened the door, and I looked out. I saw two riders. One was short, and had blue eyes. \
                My hair was red then.\n\n“A friend, Edda,” said Mr. Lowe. “Let me in, Edda.”";
    assert!(profile_has(&[told, told], "Edda", "hair was red"));
    assert!(!profile_has(&[told, told], "Edda", "blue eyes"));
}

#[test]
fn a_head_has_a_colour_of_hair_only_if_it_is_given_one() {
    let first = "“Go,” said Hester. Then Hester ran. Hester was red-headed.";
    let second = "“No,” said Hester. Hester was light-headed.";
    assert!(profile_has(&[first, second], "Hester", "red-headed"));
    assert!(!profile_has(&[first, second], "Hester", "light-headed"));
}

#[test]
fn a_place_before_a_much_used_name_is_no_part_of_it() {
    let stay = "Then Hester lodged at Dorring. “Yes,” said Hester.\n\n".repeat(20);
    let chapter = format!("{stay}On her way back from Dorring Hester fell ill.");
    check(&[&chapter, &chapter], &[&["Hester"]]);
}

#[test]
fn a_question_may_ask_about_the_narrator() {
    let first = "I opened the door, and I looked out. I saw the road. I was nineteen.\n\n\
                 “A friend, Edda,” said Mr. Lowe. “Let me in, Edda.”";
    let second = "I listened, and I waited. Mr. Lowe was an old narrator of old tales, and sixty years old.\n\n\
                  “Hear me, Edda,” said Mr. Lowe. “Sit, Edda.”";
    let hits = book_of(&[first, second]).json(&["search", ".", "How old is the narrator?"]);
    assert!(text(&hits["results"][0]["evidence"]["excerpt"]).contains("nineteen"), "{hits}");
}
