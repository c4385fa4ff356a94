# The official MCP conformance scenarios that need no fixture tools, each in its era, and the
# official Inspector with a token. The suite cannot send one, so its server goes without.
need_binary
need_node
cp -r fixtures/tide-ledger "$SCRATCH/book"
cd "$SCRATCH"

start_server serve book --wiki book --http 0 --no-auth
conforms() {
    local version=$1 scenario
    for scenario in "${@:2}"; do
        conformance server --url "$URL" --scenario "$scenario" --spec-version "$version" >result 2>&1 ||
            { cat result; exit 1; }
        echo "$version $scenario: $(grep 'Passed: [1-9]' result)"
        grep -q 'Passed: [1-9]' result
    done
}
conforms 2025-11-25 server-initialize ping tools-list resources-list prompts-list dns-rebinding-protection
conforms 2026-07-28 tools-list resources-list prompts-list caching dns-rebinding-protection

token=$("$INKDEX" token add checker)
start_server serve book --http 0
for era in legacy modern; do
    mcp-inspector --cli "$URL" --header "Authorization: Bearer $token" --protocol-era "$era" \
        --method tools/call --tool-name writing_resolve --tool-args-json '{"sourcePath": "."}' |
        expect_json 'it.structuredContent.result.data.candidates[0].rootPath == "."'
done
