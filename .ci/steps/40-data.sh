# The end-to-end tests that read real books.
need_data
cargo test --workspace --locked --test e2e -- --ignored
