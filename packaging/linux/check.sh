#!/usr/bin/env bash
# Installs a .deb into a new Debian with no Python, uses it as an ordinary user with no network,
# then upgrades and removes it. Run it as root, on Debian or Ubuntu. A second argument names another
# release than this machine's.
set -euo pipefail
if [ -z "${IN_NAMESPACE:-}" ]; then  # So that its mounts end with it.
  IN_NAMESPACE=1 exec unshare --mount xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24 -ac -noreset" "$0" "$@"
fi
deb=$(realpath "$1")
name=$(dpkg-deb --field "$deb" Package)
packaging=$(realpath "$(dirname "$0")/..")
work=$(mktemp --directory)
root=$work/root
trap 'umount --lazy "$root"/{proc,dev,tmp/.X11-unix} || true; rm -rf --one-file-system "$work"' EXIT

as_root() { chroot "$root" env DEBIAN_FRONTEND=noninteractive "$@" >"$work/log" 2>&1 || { cat "$work/log"; return 1; }; }
as_user=(unshare --net chroot --userspec=lab:lab "$root" env --ignore-environment --chdir=/home/lab
         HOME=/home/lab PATH=/usr/bin:/bin LANG=C.UTF-8 DISPLAY="$DISPLAY")
studies() { (cd "$root/home/lab/étude 1" && find . -type f -exec sha256sum {} + | sort); }
forget_files() {  # The next start reads the disk, as after a boot.
  sync
  find "$root"/{opt,usr} -type f -print0 | python3 -c '
import os, sys
for name in sys.stdin.buffer.read().split(b"\0")[:-1]:
    with open(name) as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)'
}

echo "Making a clean system"
. /etc/os-release
mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $VERSION_CODENAME" "Component: main" | sed -n 1p)
debootstrap --variant=minbase "${2:-$VERSION_CODENAME}" "$root" "$mirror" >"$work/log" || { cat "$work/log"; exit 1; }
mkdir -p "$root/tmp/.X11-unix"
for shared in /proc /dev /tmp/.X11-unix; do mount --rbind "$shared" "$root$shared"; done

echo "Installing $name"
cp "$deb" "$root/tmp/first.deb"
as_root apt-get update
as_root apt-get install --yes --no-install-recommends /tmp/first.deb
as_root sh -c '! command -v python3'
as_root useradd --create-home lab
cp --recursive "$packaging/../resources/demo" "$packaging"/{try-out.sh,try_python.py} "$root/tmp"
test -f "$root/usr/share/applications/voxlens.desktop" -a -f "$root/usr/share/icons/hicolor/scalable/apps/voxlens.svg"

echo "Cold, with no network"
forget_files
"$packaging/open-window.sh" "${as_user[@]}" voxlens-app
forget_files
"${as_user[@]}" /tmp/try-out.sh /tmp/demo
"${as_user[@]}" /opt/voxlens/bin/python3 -I /tmp/try_python.py "étude 1"
before=$(studies)

echo "Upgrading, then starting warm"
(cd "$work" && ar x "$deb" control.tar.zst && dpkg-deb --control "$deb" control)
sed --in-place 's/^Version: .*/&+1/' "$work/control/control"
tar --create --zstd --file "$work/control.tar.zst" --directory "$work/control" .
mv "$root/tmp/first.deb" "$root/tmp/next.deb"
ar rD "$root/tmp/next.deb" "$work/control.tar.zst"
as_root unshare --net apt-get install --yes /tmp/next.deb
as_root sh -c "dpkg-query --show $name | grep +1"
test "$(studies)" = "$before"
"$packaging/open-window.sh" "${as_user[@]}" voxlens-app "étude 1"
"${as_user[@]}" voxlens study export "étude 1" --out exported 2>/dev/null >&2
test -z "$(find "$root/home/lab" -path '*voxlens/log*' -type f -size +0)"
before=$(studies)

echo "Removing"
as_root apt-get purge --yes "$name"
test ! -e "$root/opt/voxlens" -a ! -e "$root/usr/bin/voxlens"
test "$(studies)" = "$before"
echo "$name passed, and the study stayed."
