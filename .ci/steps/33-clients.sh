# The official SDKs' clients each do a writing job and a wiki job: in both eras, on stdio and HTTP.
need_binary
need_node
need_python
INKDEX_TOKEN=$("$INKDEX" token add crew)
export INKDEX_TOKEN

do_jobs() {
    local transport
    for transport in stdio http; do
        WORKS=$(mktemp -d -p "$SCRATCH")
        export WORKS
        cp -r fixtures/story/saltmarsh "$WORKS/saltmarsh"
        "$INKDEX" wiki init "$WORKS/wiki" >/dev/null
        local serve=(serve "$WORKS/saltmarsh" --wiki "$WORKS/wiki" --author crew)
        if [[ $transport == http ]]; then
            start_server "${serve[@]}" --http 0
            timeout 120 "$@" "$URL"
        else
            timeout 120 "$@" "$INKDEX" "${serve[@]}"
        fi
        "$INKDEX" wiki lint "$WORKS/wiki" >/dev/null
        echo "${*:2}, $transport: passed"
    done
}
for flavour in v1 legacy modern; do do_jobs node tests/clients/typescript.cjs "$flavour"; done
for era in legacy modern; do do_jobs "$PYTHON" tests/clients/python.py "$era"; done
