#!/usr/bin/env bash
# Runs a command that opens the window, waits until it shows, then asks it to close.
# Xvfb needs -noreset, or it turns the window away each time that xdotool leaves.
set -euo pipefail
started=$(date +%s%3N)
"$@" &
window=$!
timeout 120 sh -c 'until xdotool search --onlyvisible --name Voxlens >/dev/null; do sleep 0.05; done'
echo "  window: $(($(date +%s%3N) - started)) ms"
sleep 5  # Its worker process and its first scorer start meanwhile.
[ -z "${SCREENSHOT:-}" ] || import -window root "$SCREENSHOT"
kill -TERM "$window"
wait "$window"
