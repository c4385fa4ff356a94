# The tree holds no personal path, no secret and no unused dependency, and its workflows are sound.
refuse() {
    local status=0
    git grep --untracked -InE -e "$2" || status=$?
    ((status == 1)) || { echo "The lines above hold $1." >&2; exit 1; }
}
# The brackets keep these patterns from matching themselves.
refuse "a personal path" \
    '(^|[^[:alnum:]_.~/}-]|file://)/(home/[[:alnum:]]|Users/[[:alnum:]]|(root|work|tmp)/[[:alnum:].])|[A-Za-z]:\\+[U]sers\\'
refuse "a private key" '[-]----BEGIN [A-Z ]*PRIVATE KEY'
refuse "a token" \
    '(inkdex_[[:alnum:]_-]{40}|gh[pousr]_[[:alnum:]]{30}|github_pat_[[:alnum:]]|sk-[[:alnum:]_-]{32}|AKIA[A-Z0-9]{16}|xox[abp]-[0-9]|npm_[[:alnum:]]{36}|pypi-[[:alnum:]_-]{40})'
refuse "a password in an address" '[a-z]://[^/:@[:space:]]+:[^/@[:space:]]+@[[:alnum:]]'
if git ls-files | grep -E '(^|/)(\.env|id_(rsa|ed25519)|\.writing-index/.*|.*\.(pem|key|p12))$'; then
    echo "The files above are private." >&2
    exit 1
fi

need_program cargo-machete 0.9.1
# It would take the benchmark for a member of the workspace around it, so it is shown them apart.
git ls-files -z '*.rs' '*Cargo.toml' | tar -c --null -T - | tar -x -C "$SCRATCH" --one-top-level=inkdex
mv "$SCRATCH/inkdex/benches" "$SCRATCH"
(cd "$SCRATCH" && cargo-machete)
need_program actionlint 1.7.12
actionlint
