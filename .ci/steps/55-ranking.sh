# Ranking meets its targets on the judged sets.
need_data
need_binary
cargo run --manifest-path benches/Cargo.toml --locked -- \
    quality "$INKDEX_DATA" --only ranking --inkdex "$INKDEX" --scratch "$SCRATCH"
