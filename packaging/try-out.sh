#!/usr/bin/env bash
# Uses the Voxlens on PATH as a user would, in the current folder. It needs a DISPLAY, no network
# and no Python. The argument is a copy of the demo's folder.
set -euo pipefail
demo=$1

timed() {
  local TIMEFORMAT="  $1: %1R s"
  shift
  time "$@" >output.txt 2>errors.txt || { cat output.txt errors.txt; echo "Failed: $*"; return 1; }
}
holds() { grep --quiet --extended-regexp "$1" "$2" || { cat "$2"; echo "$2 lacks $1"; return 1; }; }

timed "predict" voxlens predict "$demo/clips/voice01.opus" --baseline "$demo/clips/voice01.opus" --out scores.csv
holds ',[01]\.[0-9]+,' scores.csv
timed "evaluate" voxlens evaluate "$demo/cohort.csv" --target condition --confound sex --pdf --figures --out "rapport d'été"
holds '"verdict": "(beyond_confounds|not_shown)"' "rapport d'été/results.json"
holds '^%PDF' "rapport d'été/report.pdf"
timed "study import" voxlens study import "étude 1" "$demo/cohort.csv"
timed "doctor" voxlens doctor
timed "an encoder converted by torch" voxlens embed "$demo/clips/voice01.opus" --encoder whisper-tiny@1 --out embeddings.parquet
