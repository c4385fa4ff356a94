# The benchmark still builds and runs, on corpora too small for its figures to mean anything.
# Tantivy is left out: it takes minutes to compile.
need_binary
export INKDEX_PROGRAM=$INKDEX
cd benches
cargo fmt --package inkdex-bench --package inkdex-baselines --check
cargo clippy --workspace --all-targets -- -D warnings
cargo test --workspace
cargo build --workspace
programs=$CARGO_TARGET_DIR/debug
export INKDEX_BASELINES=$programs
small=(--runs 1 --queries 20 --scratch "$SCRATCH")
"$programs/inkdex-bench" compare --against fts5 --megabytes 2 "${small[@]}"
"$programs/inkdex-bench" scale --language chinese --megabytes 1 "${small[@]}"
"$programs/inkdex-bench" timings story vault --runs 1 --scratch "$SCRATCH"
"$programs/inkdex-bench" timings story --rivals --scratch "$SCRATCH"
"$programs/inkdex-bench" churn --edits 50 --megabytes 1 --file-kilobytes 10 "${small[@]}"
