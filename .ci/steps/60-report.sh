# Chromium uses reports by keyboard and by touch: of invented works, and then of real ones if the
# corpora are there.
need_binary
need_node
need_chromium
export INKDEX_INDEX_DIR=$SCRATCH/indexes
node tests/browser/report.cjs "$SCRATCH"
need_data
node tests/browser/report.cjs "$SCRATCH" \
    "$INKDEX_DATA"/{novels-zh/classics/红楼梦.txt,novels-en/litbank/766_david_copperfield.txt,vault-hongloumeng}
