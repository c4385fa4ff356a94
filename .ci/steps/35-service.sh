# systemd accepts the service file that the docs show, without a warning.
need_binary
need_packages systemd-analyze systemd
sed -n '/^```ini$/,/^```$/{/^```/!p}' docs/team-server.md |
    sed "s|/usr/local/bin/inkdex|$INKDEX|" >"$SCRATCH/inkdex.service"
grep -q '^ExecStart=' "$SCRATCH/inkdex.service"
systemd-analyze verify "$SCRATCH/inkdex.service" 2>&1 | tee "$SCRATCH/findings"
if grep -q inkdex "$SCRATCH/findings"; then exit 1; fi
