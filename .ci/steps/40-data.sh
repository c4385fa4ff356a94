# The end-to-end tests that read real books and vaults, through the installed program.
need_data
need_binary
INKDEX_PROGRAM=$INKDEX counted_tests --test e2e -- --ignored
