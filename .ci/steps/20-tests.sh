# The README's test command, which also counts the lines that it runs. Lines are those of the program
# itself: test code is not among them, and what only a unit test reaches counts as missed.
need_llvm
counted_tests

llvm-profdata merge --sparse "$SCRATCH"/*.profraw --output "$SCRATCH/counts"
llvm-cov export "$CARGO_TARGET_DIR/debug/inkdex" --instr-profile "$SCRATCH/counts" \
    --format lcov --sources src ./*/src | tee "$CARGO_TARGET_DIR/coverage.lcov" | awk -F '[:,]' -v least=90 '
        $1 == "DA" { lines++; run += ($3 > 0) }
        END {
            printf "Line coverage: %.1f%%, %d of %d; the least is %d%%\n", 100 * run / lines, run, lines, least
            exit 100 * run < least * lines
        }'
