# Ranking meets its targets on the judged sets, and on the real vaults.
need_data
need_binary
for part in ranking notes; do
    cargo run --manifest-path benches/Cargo.toml --locked -- \
        quality "$INKDEX_DATA" --only "$part" --inkdex "$INKDEX" --scratch "$SCRATCH"
done
