//! Models small enough to write by hand, and a hub on loopback that serves them.
//!
//! Each is a real BERT of one layer. The words of one sense share a direction and unknown words
//! have none, so a text's vector is its senses. The reranker likes a text that says "truly".

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::common::Sandbox;

const SIZE: usize = 16;
const POSITIONS: usize = 256;
const SENSES: [&[&str]; 5] = [
    &["[UNK]", "[SEP]"],
    &["[CLS]"],
    &["truly"],
    &["doctor", "physician", "医", "郎"],
    &["boat", "ferry", "vessel"],
];

/// What sets one tiny model apart from another.
#[derive(Clone, Copy)]
pub struct Tiny {
    pub is_reranker: bool,
    /// `bert` or `xlm-roberta`.
    pub family: &'static str,
    /// `F32`, `F16` or `BF16`.
    pub floats: &'static str,
    /// The value of `language` in its card.
    pub language: &'static str,
}

pub const EMBEDDER: Tiny =
    Tiny { is_reranker: false, family: "bert", floats: "F32", language: "en" };
pub const RERANKER: Tiny = Tiny { is_reranker: true, ..EMBEDDER };

/// Each word with the number of its sense, in the order of their ids.
fn vocabulary() -> Vec<(&'static str, usize)> {
    let senses = SENSES.iter().enumerate();
    senses.flat_map(|(sense, words)| words.iter().map(move |&word| (word, sense))).collect()
}

fn tokenizer() -> Value {
    let ids: BTreeMap<_, _> = vocabulary().iter().map(|it| it.0).zip(0..).collect();
    json!({
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", ids["[CLS]"]], "sep": ["[SEP]", ids["[SEP]"]]},
        "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": ids},
    })
}

/// A tensor's name, shape and values.
type Tensor = (String, Vec<usize>, Vec<f32>);

fn matrix(name: &str, rows: usize, cell: impl Fn(usize, usize) -> f32) -> Tensor {
    let values = (0..rows * SIZE).map(|at| cell(at / SIZE, at % SIZE));
    (format!("{name}.weight"), vec![rows, SIZE], values.collect())
}

fn vector(name: String, length: usize, value: f32) -> Tensor {
    (name, vec![length], vec![value; length])
}

impl Tiny {
    fn tensors(self) -> Vec<Tensor> {
        let direction = |sense: usize, column: usize| match sense > 0 && column / 2 == sense {
            true => [1.0, -1.0][column % 2],
            false => 0.0,
        };
        let words = vocabulary();
        let mut all = vec![
            matrix("embeddings.word_embeddings", words.len(), |id, at| direction(words[id].1, at)),
            matrix("embeddings.position_embeddings", POSITIONS, |_, _| 0.0),
            matrix("embeddings.token_type_embeddings", 2, |_, _| 0.0),
        ];
        let layer = |part| format!("encoder.layer.0.{part}");
        let norms = ["embeddings".into(), layer("attention.output"), layer("output")];
        for name in norms {
            all.push(vector(format!("{name}.LayerNorm.weight"), SIZE, 1.0));
            all.push(vector(format!("{name}.LayerNorm.bias"), SIZE, 0.0));
        }
        let (pooler, classifier) = match self.family {
            "bert" => ("pooler.dense", "classifier"),
            _ => ("classifier.dense", "classifier.out_proj"),
        };
        // With even attention, a reranker adds the mean of all tokens to the first.
        for (name, passes_on) in [
            (layer("attention.self.query"), false),
            (layer("attention.self.key"), false),
            (layer("attention.self.value"), self.is_reranker),
            (layer("attention.output.dense"), true),
            (layer("intermediate.dense"), false),
            (layer("output.dense"), false),
            (pooler.into(), true),
        ] {
            all.push(matrix(&name, SIZE, |row, column| f32::from(passes_on && row == column)));
            all.push(vector(format!("{name}.bias"), SIZE, 0.0));
        }
        all.push(matrix(classifier, 1, |_, column| 1024.0 * direction(2, column)));
        all.push(vector(format!("{classifier}.bias"), 1, 0.0));
        all
    }

    fn weights(self) -> Vec<u8> {
        let (mut header, mut data) = (json!({}), Vec::new());
        for (name, shape, values) in self.tensors() {
            let start = data.len();
            for bits in values.into_iter().map(f32::to_bits) {
                let half = (bits >> 16 & 0x8000) | (bits << 1 >> 14).saturating_sub(112 << 10);
                match self.floats {
                    "F32" => data.extend(bits.to_le_bytes()),
                    "F16" => data.extend(&half.to_le_bytes()[..2]),
                    _ => data.extend(&bits.to_le_bytes()[2..]),
                }
            }
            header[name] =
                json!({"dtype": self.floats, "shape": shape, "data_offsets": [start, data.len()]});
        }
        let header = header.to_string().into_bytes();
        [&(header.len() as u64).to_le_bytes(), &header[..], &data].concat()
    }

    pub fn config(self) -> Value {
        let family = if self.family == "bert" { "Bert" } else { "XLMRoberta" };
        let job = if self.is_reranker { "ForSequenceClassification" } else { "Model" };
        json!({
            "model_type": self.family, "architectures": [format!("{family}{job}")],
            "vocab_size": vocabulary().len(), "hidden_size": SIZE, "intermediate_size": SIZE,
            "num_attention_heads": 2, "num_hidden_layers": 1, "type_vocab_size": 2,
            "max_position_embeddings": POSITIONS, "layer_norm_eps": 1e-5,
        })
    }

    fn files(self) -> BTreeMap<&'static str, Vec<u8>> {
        BTreeMap::from([
            ("config.json", self.config().to_string().into()),
            ("tokenizer.json", tokenizer().to_string().into()),
            ("model.safetensors", self.weights()),
            ("README.md", format!("---\nlanguage: {}\n---\n", self.language).into()),
        ])
    }

    /// Writes it into a folder beside the sandbox's root, and gives that folder's path.
    pub fn write(self, sandbox: &Sandbox, name: &str) -> String {
        for (file, bytes) in self.files() {
            sandbox.write(&format!("../{name}/{file}"), bytes);
        }
        format!("../{name}")
    }

    #[track_caller]
    pub fn add(self, sandbox: &Sandbox, name: &str) {
        let added = sandbox.run(&["model", "add", &self.write(sandbox, name)]);
        assert_eq!(added.status, 0, "{}", added.stderr);
    }
}

/// Serves a tiny model under any name. The owner `cross-encoder` has rerankers, `private` refuses,
/// and `flaky` breaks off in the middle of the weights.
pub struct Hub {
    address: String,
    /// The path of each request.
    pub requests: Receiver<String>,
}

impl Hub {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (log, requests) = channel();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                _ = log.send(path.to_owned());
                _ = stream.write_all(&Self::reply(path));
            }
        });
        Self { address, requests }
    }

    fn reply(path: &str) -> Vec<u8> {
        let (name, file) = path.split_once("/resolve/main/").unwrap();
        let model = if name.starts_with("/cross-encoder/") { RERANKER } else { EMBEDDER };
        let (status, body) = match model.files().remove(file) {
            _ if name.starts_with("/private/") => (401, Vec::new()),
            Some(body) => (200, body),
            None => (404, Vec::new()),
        };
        let lost = usize::from(name.starts_with("/flaky/") && file == "model.safetensors");
        let length = body.len() + lost;
        let head =
            format!("HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
        [head.into_bytes(), body].concat()
    }

    /// The binary, with this hub in place of Hugging Face.
    pub fn command(&self, sandbox: &Sandbox, arguments: &[&str]) -> Command {
        let mut command = sandbox.command(arguments);
        command.env("HF_ENDPOINT", &self.address).env("NO_PROXY", "*").env("no_proxy", "*");
        command
    }
}
