# The MCPB bundle is valid, and the server in it starts as its manifest says, even if the host
# has unpacked it without its executable bit.
need_binary
need_node
packaging/bundle "$INKDEX" linux "$SCRATCH/inkdex.mcpb"
mcpb unpack "$SCRATCH/inkdex.mcpb" "$SCRATCH/Claude Extensions"
chmod 600 "$SCRATCH/Claude Extensions/server/inkdex"
cp -r fixtures/tide-ledger "$SCRATCH/book"
timeout 120 node tests/clients/bundle.cjs "$SCRATCH/Claude Extensions" "$SCRATCH/book"
