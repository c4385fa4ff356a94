# The MCPB bundle is valid, and the server in it starts as its manifest says.
need_binary
need_node
packaging/bundle "$INKDEX" linux "$SCRATCH/inkdex.mcpb"
mcpb unpack "$SCRATCH/inkdex.mcpb" "$SCRATCH/unpacked"
cp -r fixtures/tide-ledger "$SCRATCH/book"
timeout 120 node tests/clients/bundle.cjs "$SCRATCH/unpacked" "$SCRATCH/book"
