#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages needed to "run" or "test" Voxlens, or to build and check
# its "deb", where missing.
set -euo pipefail

case "${1:-}" in
  run) wanted=(python3-venv $(<"$(dirname "$0")/linux/depends")) ;;
  test) wanted=(xvfb xauth xdotool pulseaudio poppler-utils praat) ;;
  deb) wanted=(binutils debootstrap gcc make nasm xauth xdotool xvfb zstd) ;;
  *) echo "usage: $0 run|test|deb" >&2; exit 2 ;;
esac

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu. Install the equivalents of: ${wanted[*]}" >&2
  exit 0
fi

installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }
missing=()
for package in "${wanted[@]}"; do
  # Newer releases carry some libraries under a t64 suffix.
  installed "$package" || installed "${package}t64" || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing system packages: ${missing[*]}"
as_root=()
[ "$(id -u)" -eq 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}"
