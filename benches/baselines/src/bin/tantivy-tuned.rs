//! Tantivy at its quickest.

fn main() -> anyhow::Result<()> {
    inkdex_baselines::main::<inkdex_baselines::tantivy::Tantivy<true>>()
}
