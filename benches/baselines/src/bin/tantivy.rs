//! Tantivy as it comes.

fn main() -> anyhow::Result<()> {
    inkdex_baselines::main::<inkdex_baselines::tantivy::Tantivy<false>>()
}
