# The README's first command, and then the installed program at work away from the checkout.
first=$(grep -m 1 '^cargo run ' README.md)
INKDEX_INDEX_DIR=$SCRATCH/indexes bash -c "$first" | tee "$SCRATCH/answer"
grep -q 'I stole the tide ledger' "$SCRATCH/answer"

need_binary
mkdir "$SCRATCH/novel"
cd "$SCRATCH"
printf '# Chapter 1\n\nThe ferry left at dawn.\n\n# Chapter 2\n\nIda rang the bell.\n' >novel/book.md
"$INKDEX" search novel 'who rings bells' | grep '^novel/book.md:[57] .*chapter 2'
"$INKDEX" context novel ferry --tokenizer o200k | grep 'left at dawn'
"$INKDEX" report novel -o report.html
"$INKDEX" wiki init notes
"$INKDEX" setup cursor novel --wiki notes --file mcp.json --write
grep -F "$(realpath "$INKDEX")" mcp.json
"$INKDEX" doctor novel notes
