#!/usr/bin/env bash
# Installs the project's "wheel", or its last commit by "git", into a new environment outside the
# checkout, and uses it there.
set -euo pipefail
packaging=$(realpath "$(dirname "$0")")
checkout=$(dirname "$packaging")
work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT
cd "$work"
"${PYTHON:-python3}" -m venv environment
PATH=$work/environment/bin:$PATH

case "${1:-}" in
  wheel) pip wheel --quiet --no-deps "$checkout"; what=$(echo voxlens-*.whl) ;;
  git) what="git+file://$checkout" ;;
  *) echo "usage: $0 wheel|git" >&2; exit 2 ;;
esac
echo "Installing $what"
pip install --quiet --no-compile "$what"

export XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data XDG_CACHE_HOME=$work/cache XDG_STATE_HOME=$work/state
unset PYTHONDONTWRITEBYTECODE
cp --recursive "$checkout/resources/demo" demo
xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24 -noreset" \
  sh -ec '"$0/try-out.sh" demo; "$0/open-window.sh" voxlens-app' "$packaging"
echo "The $1 install passed."
