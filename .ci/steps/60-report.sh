# Chromium opens the reports of real books with no console message. The page's policy refuses every
# request and logs the refusal there, so silence also means that none was tried.
need_data
need_binary
need_chromium
export INKDEX_INDEX_DIR=$SCRATCH/indexes
flags=(--disable-background-networking --disable-component-update --disable-sync --no-first-run)
# Chromium does not start as root with its sandbox on.
((EUID)) || flags+=(--no-sandbox)
for work in novels-zh/classics/红楼梦.txt novels-en/litbank/766_david_copperfield.txt vault-hongloumeng; do
    "$INKDEX" report "$INKDEX_DATA/$work" -o "$SCRATCH/report.html"
    "$CHROMIUM" --headless --disable-gpu "${flags[@]}" --user-data-dir="$SCRATCH/chromium" \
        --enable-logging=stderr --dump-dom "file://$SCRATCH/report.html" >"$SCRATCH/dom" 2>"$SCRATCH/log"
    grep -q 'class="network"' "$SCRATCH/dom"
    if grep CONSOLE "$SCRATCH/log"; then exit 1; fi
done
