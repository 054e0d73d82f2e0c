#!/usr/bin/env bash
# Installs, uses, upgrades and uninstalls a Windows installer under Wine, in a new prefix, as an
# ordinary user with no network. Run it as root. SCREENSHOT names a file for a picture of the window.
set -euo pipefail
if [ -z "${IN_NAMESPACE:-}" ]; then
  IN_NAMESPACE=1 exec unshare --net xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24 -ac -noreset" "$0" "$@"
fi
installer=$(realpath "$1")
project=$(realpath "$(dirname "$0")/../..")
work=$(mktemp --directory)
drive=$work/wine/drive_c
installed="$drive/users/nobody/Mes programmes/Voxlens é"
folder='C:\users\nobody\Mes programmes\Voxlens é'
export LANG=C.UTF-8
# Wine's own C runtime lacks functions that numpy calls, and it cannot tell torch of the cores.
as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups env --ignore-environment
         HOME="$work" PATH="$work/bin:/usr/bin:/bin" LANG="$LANG" DISPLAY="$DISPLAY" WINEPREFIX="$work/wine"
         WINEDEBUG=-all WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=' KMP_AFFINITY=disabled)
trap '"${as_user[@]}" wineserver --kill || true; rm -rf "$work"' EXIT
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace

wine() { "${as_user[@]}" wine "$@"; }
# NSIS takes a folder only without quotes, which Wine would put around a word with spaces in it.
bare() { local words; read -ra words <<<"$1"; wine "${words[@]}"; }
# Under Wine everyone is an elevated administrator, so one user must be asked for.
install() { bare "C:\\setup.exe /S /CurrentUser /D=${1:-$folder}"; }
uninstall() { bare "C:\\uninstall.exe /S _?=$folder"; }
exits_with() { local code=0; "${@:2}" || code=$?; test "$code" = "$1"; }
registered() { wine reg query 'HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Voxlens' >/dev/null; }
on_path() { wine reg query 'HKCU\Environment' /v Path | grep --text --count Voxlens; }
shortcuts() { find "$drive/users" -name Voxlens.lnk | wc --lines; }
studies() { find "étude 1" "$installed/étude 2" "$installed/voxlens-python/notes.txt" -type f -exec sha256sum {} + | sort; }
wait_until() { for _ in $(seq 3000); do "$@" && return; sleep 0.1; done; false; }
shown() { xdotool search --onlyvisible --name Voxlens >/dev/null; }
forget_files() { sync; find "$installed" -type f -size +32k -exec dd if={} iflag=nocache count=0 status=none \; ; }

echo "Making a clean Windows"
mkdir "$work/bin"
cp "$project"/packaging/{try-out.sh,try_python.py} "$work/bin"
# Through pipes, since Wine 8 cannot hand a Linux file on to a further process.
printf '#!/bin/bash\nset -o pipefail\n{ : | wine %q "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat\n' "$installed/voxlens.exe" >"$work/bin/voxlens"
chmod --recursive a+rx "$work/bin"
chown nobody "$work"
cd "$work"
wine winecfg -v win10 2>/dev/null
x86_64-w64-mingw32-gcc -shared "$project/packaging/windows/wine_colours.c" -o "$drive/colours.dll"
wine reg add 'HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings' \
  /v DllPath /d 'C:\colours.dll' /f >/dev/null
"${as_user[@]}" wineserver --kill
"${as_user[@]}" wineserver --wait
"${as_user[@]}" wineserver --persistent
wine wineboot >/dev/null 2>&1
cp "$installer" "$drive/setup.exe"
mkdir "$drive/Données du labo"
cd "$drive/Données du labo"
cp --recursive "$project/resources/demo" "démo 1"
PYTHONPATH=$project "${PYTHON:-$project/.venv/bin/python}" -c '
import pathlib, benchmarks.media_files as media, engine.audio.decoding as audio
sound = audio.read_audio("démo 1/clips/voice02.opus", rate=16000).samples
media.LOSSY["M4A, AAC"](pathlib.Path("téléphone.m4a"), sound)'
chown --recursive nobody . "$drive/setup.exe"

echo "Installing $(du --apparent-size --block-size=MB "$installer" | cut -f1), silently, for one user"
exits_with 206 install "C:\\$(printf 'long%.0s' {1..50})"
install_time=$SECONDS
install
echo "  $(du --summarize --apparent-size --block-size=MB "$installed" | cut -f1) in $((SECONDS - install_time)) s"
registered
test "$(shortcuts) $(on_path)" = "1 1"
test -z "$(find "$installed" -type l)"

echo "Cold, with no network"
forget_files
"${as_user[@]}" try-out.sh "démo 1"
"${as_user[@]}" voxlens predict téléphone.m4a --baseline téléphone.m4a 2>/dev/null | grep --extended-regexp 'téléphone.m4a.*,[01]\.[0-9]+,' >/dev/null
exits_with 2 "${as_user[@]}" voxlens predict 'no such & "file" é.wav' 2>errors.txt
grep --quiet 'no such & "file" é.wav' errors.txt
: | wine "$installed/voxlens-python/python.exe" -I -B -X utf8 "$work/bin/try_python.py" "étude 1" 2>&1 | cat
"${as_user[@]}" voxlens study export "étude 1" --out "exporté" --audio >/dev/null
grep --quiet Zoé exporté/participants.csv

echo "The window"
forget_files
started=$(date +%s%3N)
: | wine "$installed/voxlens-app.exe" 'démo 1\cohort.csv' 2>&1 | cat &
window=$!
wait_until shown
echo "  window: $(($(date +%s%3N) - started)) ms"
wait_until pgrep --uid nobody --full multiprocessing-fork >/dev/null
sleep 10
[ -z "${SCREENSHOT:-}" ] || import -window root "$SCREENSHOT"
cp "$installed/uninstall-voxlens.exe" "$drive/uninstall.exe"
exits_with 32 install
exits_with 32 uninstall
wine taskkill /im pythonw.exe >/dev/null || true # It asks windows to close, and the worker has none.
wait "$window"
test -z "$(find "$drive/users" -ipath '*/voxlens/logs/*' -type f -size +0)"

echo "Upgrading"
"${as_user[@]}" cp --recursive "étude 1" "$installed/étude 2"
"${as_user[@]}" touch "$installed"/voxlens-python/{notes.txt,stale.dll}
printf 'voxlens-python\\stale.dll\n' | iconv --to-code=UTF-16LE >>"$installed/voxlens-python/installed-files.txt"
before=$(studies)
wine 'C:\setup.exe' /S /CurrentUser
test ! -e "$installed/voxlens-python/stale.dll"
test "$(shortcuts) $(on_path)" = "1 1"
test "$(studies)" = "$before"
"${as_user[@]}" voxlens study export "étude 1" --out "exporté 2" >/dev/null
before=$(studies)

echo "Uninstalling"
uninstall
exits_with 1 registered
test "$(shortcuts) $(on_path || true)" = "0 0"
test "$(studies)" = "$before"
diff <(cd "$installed" && find . -mindepth 1 -not -path './étude 2*' | sort) - <<<$'./voxlens-python\n./voxlens-python/notes.txt'
echo "The installer passed, and the studies stayed."
