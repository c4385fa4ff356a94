//! Adding, listing and removing models, and what is said of one that cannot be used.

use serde_json::json;

use super::tiny::{EMBEDDER, Hub, RERANKER, Tiny};
use super::{codes, novel};
use crate::common::{Output, Sandbox, paths, pluck};

#[track_caller]
fn assert_fails(output: &Output, code: &str, cause: &str) {
    let Output { status, stderr, .. } = output;
    assert!(*status == 1 && stderr.contains(code) && stderr.contains(cause), "{stderr}");
}

#[track_caller]
fn assert_listed(sandbox: &Sandbox, names: &[&str]) {
    assert_eq!(pluck(&sandbox.json(&["model", "list"]), "/name"), names);
}

#[test]
fn models_are_downloaded_by_name_and_only_add_connects() {
    let (sandbox, hub) = (novel(), Hub::start());
    let run = |arguments: &[&str]| Output::of(&mut hub.command(&sandbox, arguments));
    let added = run(&["model", "add", "acme/e5-tiny", "cross-encoder/tiny"]);
    assert!(added.stdout.starts_with("acme/e5-tiny: embedder for en, "), "{}", added.stderr);
    assert!(added.stdout.contains("cross-encoder/tiny: reranker for en, "));
    let requests: Vec<_> = hub.requests.try_iter().collect();
    assert_eq!(requests[0], "/acme/e5-tiny/resolve/main/config.json");

    assert_eq!(sandbox.json(&["model", "list"])[0]["queryPrompt"], "query: ");
    assert_eq!(run(&["model", "list"]).stdout, added.stdout);
    assert!(run(&["index", "."]).stdout.contains("3 vectors by acme/e5-tiny, 3 of them new"));
    assert!(run(&["search", ".", "vessel"]).stderr.contains("reranked by cross-encoder/tiny"));
    assert_eq!(hub.requests.try_iter().count(), 0);

    for name in ["acme/e5-tiny", "cross-encoder/tiny"] {
        assert_eq!(run(&["model", "remove", name]).status, 0);
        assert_fails(&run(&["model", "remove", name]), "MODEL_NOT_FOUND", name);
    }
    assert_eq!(paths(&sandbox.json(&["search", ".", "vessel"])), [""; 0]);
}

#[test]
fn a_failed_download_leaves_nothing() {
    let (sandbox, hub) = (Sandbox::new(), Hub::start());
    for (name, code, cause) in [
        ("private/tiny", "MODEL_DOWNLOAD_FAILED", "no such public file"),
        ("flaky/tiny", "MODEL_DOWNLOAD_FAILED", "model.safetensors"),
        ("no-owner", "MODEL_NOT_FOUND", "OWNER/MODEL"),
        ("../gone", "MODEL_NOT_FOUND", "OWNER/MODEL"),
    ] {
        assert_fails(&Output::of(&mut hub.command(&sandbox, &["model", "add", name])), code, cause);
    }
    assert_listed(&sandbox, &[]);
    assert_fails(&sandbox.run(&["model", "remove", ".."]), "MODEL_NOT_FOUND", "..");
}

#[test]
fn a_model_that_cannot_run_is_refused_and_the_old_one_stays() {
    let sandbox = Sandbox::new();
    EMBEDDER.add(&sandbox, "tiny");
    let config = |key: &str, value| {
        let mut config = EMBEDDER.config();
        config[key] = value;
        ("config.json", config.to_string())
    };
    let dense = json!([{"type": "sentence_transformers.models.Dense"}]).to_string();
    let max = json!({"pooling_mode_max_tokens": true}).to_string();
    for ((file, content), code, cause) in [
        (config("model_type", json!("mpnet")), "MODEL_UNSUPPORTED", "mpnet"),
        (config("architectures", json!(["BertForMaskedLM"])), "MODEL_UNSUPPORTED", "MaskedLM"),
        (("modules.json", dense), "MODEL_UNSUPPORTED", "Dense"),
        (("1_Pooling/config.json", max), "MODEL_UNSUPPORTED", "pools"),
        (config("num_attention_heads", json!(0)), "MODEL_DAMAGED", "sizes"),
        (config("num_hidden_layers", json!(2)), "MODEL_DAMAGED", "encoder.layer.1"),
        (("config.json", "{".into()), "MODEL_DAMAGED", "config.json"),
        (("tokenizer.json", "{}".into()), "MODEL_DAMAGED", "tokenizer.json"),
        (("model.safetensors", "version 1".into()), "MODEL_DAMAGED", "model.safetensors"),
    ] {
        std::fs::remove_dir_all(sandbox.root.with_file_name("tiny")).unwrap();
        let folder = EMBEDDER.write(&sandbox, "tiny");
        sandbox.write(&format!("{folder}/{file}"), content);
        assert_fails(&sandbox.run(&["model", "add", &folder]), code, cause);
        assert_listed(&sandbox, &["tiny"]);
    }
}

#[test]
fn both_families_and_narrow_floats_give_the_same_order() {
    for (family, floats) in [("bert", "F16"), ("xlm-roberta", "BF16")] {
        let sandbox = novel();
        Tiny { family, floats, ..EMBEDDER }.add(&sandbox, "embedder");
        assert_eq!(paths(&sandbox.json(&["search", ".", "physician"]))[0], "02.md");
        Tiny { family, floats, ..RERANKER }.add(&sandbox, "reranker");
        assert_eq!(paths(&sandbox.json(&["search", ".", "physician"]))[..2], ["03.md", "02.md"]);
    }
}

#[test]
fn a_search_goes_on_without_a_damaged_model() {
    for file in ["model.safetensors", "tokenizer.json", "inkdex-model.json"] {
        let sandbox = novel();
        EMBEDDER.add(&sandbox, "tiny");
        sandbox.write(&format!("../models/tiny/{file}"), "");
        let data = sandbox.json(&["search", ".", "ferry"]);
        assert_eq!((paths(&data), codes(&data)), (vec!["01.md"], vec!["MODEL_DAMAGED"]), "{file}");
        assert_eq!(pluck(&sandbox.json(&["index", "."])["problems"], "/code"), ["MODEL_DAMAGED"]);
        assert_fails(&sandbox.run(&["model", "list"]), "MODEL_DAMAGED", "tiny");

        EMBEDDER.add(&sandbox, "tiny");
        assert_eq!(codes(&sandbox.json(&["search", ".", "ferry"])), ["MODELS_USED"]);
    }
}

#[cfg(unix)]
#[test]
fn a_server_outlives_weights_that_are_cut_short() {
    let sandbox = novel();
    RERANKER.add(&sandbox, "tiny");
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    assert_eq!(codes(&client.explore(&work, "search", "snow")), ["MODELS_USED"]);
    sandbox.write("../models/tiny/model.safetensors", "");
    assert_eq!(codes(&client.explore(&work, "search", "snow")), ["MODEL_DAMAGED"]);
}
