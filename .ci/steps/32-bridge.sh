# A real browser uses the bridge from an allowed origin, and is refused from another.
need_binary
need_node
need_chromium
node tests/browser/bridge.cjs "$SCRATCH/bridge"
