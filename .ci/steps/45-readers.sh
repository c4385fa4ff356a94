# Every real book is read whole, and its chapters are compared with a second count.
need_data
cargo test --workspace --locked --test reading -- --ignored --nocapture
