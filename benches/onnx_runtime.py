"""Times Inkdex's models beside ONNX Runtime on the same weights and the same novel.

    pip install onnx onnxruntime safetensors 'tokenizers<1'
    python onnx_runtime.py INKDEX NOVEL MODELS

MODELS is a folder that `inkdex model add` has filled with a BERT embedder and a BERT reranker.
Inkdex is timed as a whole process. ONNX Runtime is timed for inference alone, with its fused
operators and one unpadded text on each core, on as many windows of the novel as Inkdex made.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from tokenizers import Tokenizer

QUERIES = ["Who came to the house at night?", "Why was he so angry?", "What did the letter say?"]
# As in meaning/src/fusion.rs, for a reranker of MiniLM-L6's size.
RERANKED = 24


def graph(folder):
    """A BERT's encoder, as ONNX Runtime's own optimiser would leave it."""
    config = json.loads((folder / "config.json").read_text())
    weights = load_file(folder / "model.safetensors")
    nodes, constants = [], []

    def node(operator, *inputs, outputs=1, **attributes):
        names = []
        for value in inputs:
            if not isinstance(value, str):
                constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
            names.append(value if isinstance(value, str) else constants[-1].name)
        results = [f"node{len(nodes)}.{nth}" for nth in range(outputs)]
        domain = "" if operator == "MatMul" else "com.microsoft"
        nodes.append(helper.make_node(operator, names, results, domain=domain, **attributes))
        return results[0]

    def affine(name):
        return weights[f"{name}.weight"].T, weights[f"{name}.bias"]

    def add_and_normalize(name, value, earlier):
        weight, bias = affine(f"{name}.dense")
        inputs = node("MatMul", value, weight), earlier, *affine(f"{name}.LayerNorm"), bias
        return node("SkipLayerNormalization", *inputs, epsilon=config["layer_norm_eps"])

    tables = [weights[f"embeddings.{it}_embeddings.weight"] for it in ("word", "position", "token_type")]
    inputs = "ids", "segments", *tables, *affine("embeddings.LayerNorm")
    states = node("EmbedLayerNormalization", *inputs, outputs=2, epsilon=config["layer_norm_eps"])
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        parts = zip(*(affine(f"{layer}.attention.self.{it}") for it in ("query", "key", "value")))
        mixed = node("Attention", states, *map(numpy.hstack, parts), num_heads=config["num_attention_heads"])
        states = add_and_normalize(f"{layer}.attention.output", mixed, states)
        weight, bias = affine(f"{layer}.intermediate.dense")
        inner = node("BiasGelu", node("MatMul", states, weight), bias)
        states = add_and_normalize(f"{layer}.output", inner, states)

    inputs = [helper.make_tensor_value_info(it, TensorProto.INT32, [1, "tokens"]) for it in ("ids", "segments")]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    whole = helper.make_graph(nodes, "bert", inputs, [output], constants)
    return helper.make_model(whole, opset_imports=sets, ir_version=8).SerializeToString()


def timed(task):
    """What a task returns, and its seconds by the clock and on the CPU."""
    started, used = time.perf_counter(), sum(os.times()[:4])
    return task(), (time.perf_counter() - started, sum(os.times()[:4]) - used)


def time_onnx(folder, texts):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph(folder), options)
    feeds = [
        {"ids": numpy.int32([tokens.ids]), "segments": numpy.int32([tokens.type_ids])}
        for tokens in map(tokenizer_of(folder), texts)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return timed(lambda: list(pool.map(lambda feed: session.run(None, feed)[0].shape, feeds)))[1]


def tokenizer_of(folder):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return lambda texts: tokenizer.encode(*texts)


def main(inkdex, novel, models):
    cards = {it.parent: json.loads(it.read_text()) for it in Path(models).glob("*/inkdex-model.json")}
    folders = {card["kind"]: folder for folder, card in cards.items()}
    with tempfile.TemporaryDirectory() as indexes:
        settings = os.environ | {"INKDEX_INDEX_DIR": indexes, "INKDEX_MODEL_DIR": models}

        def run(*arguments):
            return json.loads(subprocess.check_output([inkdex, *arguments, "--json"], env=settings))

        report, embedding = timed(lambda: run("index", novel))
        _, searching = timed(lambda: [run("search", novel, query) for query in QUERIES])

    words, count = Path(novel).read_text().split(), report["vectors"]["windows"]
    windows = [" ".join(words[nth * len(words) // count : (nth + 1) * len(words) // count]) for nth in range(count)]
    prompt = cards[folders["embedder"]]["passagePrompt"]
    onnx_embedding = time_onnx(folders["embedder"], [(prompt + window,) for window in windows])
    pairs = [(query, window) for query in QUERIES for window in windows[:: count // RERANKED][:RERANKED]]
    onnx_searching = time_onnx(folders["reranker"], pairs)

    print(f"{len(words)} words in {count} windows; seconds by the clock, and on the CPU")
    for job, runs, ours, theirs in [
        ("Embedding", 1, embedding, onnx_embedding),
        ("One search", len(QUERIES), searching, onnx_searching),
    ]:
        ours, theirs = (", ".join(f"{seconds / runs:.2f}" for seconds in it) for it in (ours, theirs))
        print(f"{job}: Inkdex {ours}; ONNX Runtime {theirs}")


if __name__ == "__main__":
    main(*sys.argv[1:])
