# The official MCP Inspector lists and calls the tools, in both eras of the protocol.
need_binary
need_node
cp -r fixtures/tide-ledger "$SCRATCH/book"

inspect() {
    mcp-inspector --cli "$INKDEX" serve "$SCRATCH/book" -- \
        -e "INKDEX_CACHE_DIR=$INKDEX_CACHE_DIR" --protocol-era "$era" "$@"
}

call() {
    inspect --method tools/call --tool-name "$1" --tool-args-json "$2"
}

work=$("$INKDEX" index "$SCRATCH/book" --json | node -p 'JSON.parse(fs.readFileSync(0)).workRef')
data=it.structuredContent.result.data
for era in legacy modern; do
    inspect --method tools/list --strict | expect_json 'it.tools[0].name == "writing_resolve"'
    inspect --method prompts/list | expect_json 'it.prompts.length > 0'
    call writing_resolve '{"sourcePath": "."}' | expect_json "$data.workRef == '$work'"
    call writing_index "{\"workRef\": \"$work\", \"mode\": \"rebuild\"}" |
        expect_json "$data.stats.documents == 3"
    call writing_explore "{\"workRef\": \"$work\", \"operation\": \"search\", \"query\": \"rye\"}" |
        expect_json "$data.results[0].evidence.relativePath == '02-the-inspector.md'"
    call writing_diagnose "{\"workRef\": \"$work\"}" | expect_json "$data.status == 'healthy'"
    echo "Inspector, $era era: passed"
done
