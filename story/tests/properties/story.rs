//! Packets keep their promises, and a cut book answers as a copy cut there does.

use fastrand::Rng;
use inkdex_query::Tokenizer;
use inkdex_story::{ContextRequest, OmissionReason, Packet, PacketStatus};
use serde_json::Value;

use crate::prose;
use crate::work::{Operation, Request, Work, request};

const NAMES: [&str; 8] =
    ["Ida Marsh", "Ida", "Mr. Pike", "Mrs. Pike", "Ann", "Anna", "林晚舟", "陈默"];
const SHEETS: [(&str, &str); 3] = [
    ("characters.md", "# Characters\n\n## Ida Marsh\nKnows Ann.\n\n## 陈默\n别名：阿默\n"),
    (
        "hooks.md",
        "| Hook | Planted | Echoed | Resolved |\n|-|-|-|-|\n| key | 1 | 2, 4 | 5 |\n| Ida's bell | 3 | 6 | |\n",
    ),
    (
        "state.md",
        "| Subject | Fact | From | Until |\n|-|-|-|-|\n| Ida | has the lamp | 2 | 4 |\n| 陈默 | 守塔 | 5 | |\n",
    ),
];

fn name(random: &mut Rng) -> &'static str {
    NAMES[random.usize(..NAMES.len())]
}

fn chapters(random: &mut Rng) -> Vec<String> {
    let scene = |random: &mut Rng| {
        let (speaker, hearer) = (name(random), name(random));
        let talk = if speaker.is_ascii() {
            format!(
                "\"Go,\" said {speaker} to {hearer}. \"Now.\"\n\n\"No.\"\n\n{hearer} had grey eyes."
            )
        } else {
            format!(
                "{speaker}说：“走。”对{hearer}笑了。\n\n“不。”\n\n门外站着{hearer}。{speaker}今年二十岁。"
            )
        };
        format!("{talk}\n\n{}", prose::body(random, 1))
    };
    (1..=6)
        .map(|number| {
            format!(
                "Chapter {number}\n\n{}",
                (0..random.usize(1..7)).map(|_| scene(random)).collect::<String>()
            )
        })
        .collect()
}

fn book(chapters: &[String], in_one_file: bool, sheets: &[(&str, &str)]) -> Work {
    let work = Work::empty();
    if in_one_file {
        work.write("book.txt", &chapters.concat());
    } else {
        (1..).zip(chapters).for_each(|(number, text)| work.write(&format!("ch{number}.txt"), text));
    }
    sheets.iter().for_each(|(path, text)| work.write(path, text));
    work.update(2);
    work
}

fn context(work: &Work, request: &ContextRequest) -> Packet {
    let packet = inkdex_story::packet(
        &work.engine.view(&work.index.snapshot().unwrap()),
        &work.stories,
        request,
    )
    .unwrap();
    packet.blocks.iter().for_each(|block| work.check_evidence(&block.item));
    packet
}

fn any_context(random: &mut Rng) -> ContextRequest {
    ContextRequest {
        query: format!("{} {}", prose::query(random), name(random)),
        budget_tokens: 1 + (random.f32().powi(3) * 3_000.0) as usize,
        task_type: random
            .choice([None, Some("continue_chapter"), Some("draft_chapter"), Some("revise")])
            .flatten()
            .map(str::to_owned),
        target_chapter: random.bool().then(|| random.u32(1..8)),
        ..ContextRequest::default()
    }
}

#[test]
fn a_packet_fits_its_budget_and_accounts_for_every_named_ref() {
    for seed in 0..4 {
        let random = &mut Rng::with_seed(seed);
        let work = book(&chapters(random), seed % 2 == 0, &SHEETS);
        let listings =
            [Operation::Document, Operation::Entity, Operation::Hooks, Operation::Timeline];
        let items =
            listings.into_iter().flat_map(|operation| work.all_pages(request(operation, "")));
        let refs: Vec<String> = items
            .flat_map(|item| [item.reference, item.evidence.document_ref])
            .chain(["doc:gone".into()])
            .collect();
        for round in 0..60 {
            let mut some = || {
                (0..random.usize(..3) * (round % 2))
                    .map(|_| refs[random.usize(..refs.len())].clone())
                    .collect()
            };
            let (required_refs, pinned_refs, exclude_refs) = (some(), some(), some());
            let tokenizer =
                if seed == 0 && round < 10 { Tokenizer::Cl100k } else { Tokenizer::MixedCjk };
            let asked = ContextRequest {
                required_refs,
                pinned_refs,
                exclude_refs,
                tokenizer,
                ..any_context(random)
            };
            let packet = context(&work, &asked);
            let counted: Vec<usize> = packet
                .blocks
                .iter()
                .map(|block| tokenizer.count(&block.item.evidence.excerpt))
                .collect();
            assert_eq!(packet.blocks.iter().map(|block| block.tokens).collect::<Vec<_>>(), counted);
            assert!(
                packet.used_tokens == counted.iter().sum::<usize>()
                    && packet.used_tokens <= asked.budget_tokens,
                "{asked:?}"
            );
            let reason = |given: &String| {
                packet
                    .omitted
                    .iter()
                    .find(|omission| omission.reference == *given)
                    .map(|omission| omission.reason)
            };
            let is_refused = packet.status == PacketStatus::BudgetUnsatisfiable;
            for given in &asked.required_refs {
                let is_present = packet
                    .blocks
                    .iter()
                    .any(|block| block.required && block.item.reference == *given);
                let excuse = if given == "doc:gone" {
                    OmissionReason::NotFound
                } else {
                    OmissionReason::RequiredMinimumExceedsBudget
                };
                assert!(
                    is_present
                        || reason(given) == Some(excuse) && (is_refused || given == "doc:gone"),
                    "{given} in {asked:?}"
                );
            }
            for given in asked.pinned_refs.iter().filter(|_| !is_refused) {
                assert!(
                    packet.blocks.iter().any(|block| block.item.reference == *given)
                        || reason(given).is_some(),
                    "{given} in {asked:?}"
                );
            }
            for block in packet.blocks.iter().filter(|block| !block.required) {
                let is_excluded = |given: &String| {
                    asked.exclude_refs.contains(given) && !asked.required_refs.contains(given)
                };
                assert!(
                    !is_excluded(&block.item.reference)
                        && !is_excluded(&block.item.evidence.document_ref),
                    "{asked:?}"
                );
            }
            let has_more = packet
                .omitted
                .iter()
                .any(|omission| omission.reason == OmissionReason::BudgetLimit);
            let is_filled = packet.used_tokens * 100 >= asked.budget_tokens * 85;
            assert!(
                is_filled || !has_more || asked.budget_tokens < 30,
                "{} used by {asked:?}",
                packet.used_tokens
            );
        }
    }
}

/// Without what may differ: timings, and the notice that names the cut.
fn comparable(answer: impl serde::Serialize) -> Value {
    let mut answer = serde_json::to_value(answer).unwrap();
    answer["metrics"]["elapsedMs"] = Value::Null;
    answer["nextCursor"] = answer["nextCursor"].is_null().into();
    answer["diagnostics"]
        .as_array_mut()
        .unwrap()
        .retain(|notice| notice["code"] != "UNTIL_CHAPTER");
    answer
}

#[test]
fn a_cut_book_answers_as_a_copy_that_ends_there() {
    use Operation::*;
    for seed in 0..8 {
        let random = &mut Rng::with_seed(seed);
        let (chapters, last, in_one_file) = (chapters(random), random.u32(2..6), seed % 2 == 0);
        let sheets = if seed % 4 < 2 { &SHEETS[..] } else { &[] };
        let (whole, copy) = (
            book(&chapters, in_one_file, sheets),
            book(&chapters[..last as usize], in_one_file, sheets),
        );
        // A sheet knows the ending however short the copy is, so it must be cut there too.
        let copy_until = (!sheets.is_empty()).then_some(last);
        for _ in 0..4 {
            for operation in [
                Search,
                Quote,
                Entity,
                Relations,
                Neighborhood,
                Timeline,
                Hooks,
                Document,
                Stats,
                Dialogue,
                Scenes,
                Profile,
            ] {
                let query = match operation {
                    Entity | Timeline | Hooks | Dialogue | Scenes if random.bool() => String::new(),
                    Search => format!("{} {}", prose::query(random), name(random)),
                    Document | Stats => String::new(),
                    _ => name(random).to_owned(),
                };
                let asked = Request {
                    other: (operation == Relations || random.bool()).then(|| name(random).into()),
                    limit: 30,
                    ..request(operation, &query)
                };
                let ask = |work: &Work, until_chapter| {
                    comparable(work.ask(&Request { until_chapter, ..asked.clone() }))
                };
                assert_eq!(
                    ask(&whole, Some(last)),
                    ask(&copy, copy_until),
                    "seed {seed}: {asked:?}"
                );
            }
            // The records of the whole book are then held while the next cuts are joined.
            whole.ask(&request(Entity, ""));
            let asked = any_context(random);
            let ask = |work: &Work, until_chapter| {
                comparable(context(work, &ContextRequest { until_chapter, ..asked.clone() }))
            };
            assert_eq!(ask(&whole, Some(last)), ask(&copy, copy_until), "seed {seed}: {asked:?}");
        }
    }
}
