#!/usr/bin/env bash
# Runs Wick's device tests and benchmarks on the first GPU, and writes one report. What does not end in time is stopped.
#
#     run [REPORT.md [SECONDS]]
set -uo pipefail
kit=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
report=$(realpath -m "${1:-report.md}")
seconds=${2:-460}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || { echo "usage: run [REPORT.md [SECONDS]]" >&2; exit 2; }
: >"$report" && work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
export WICK_SCENES=$kit/scenes WICK_PROGRAMS=${WICK_PROGRAMS:-$work}

# A container often has NVIDIA's driver without the file that names it.
if ! compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null; then
  export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-libnvidia-opencl.so.1}
fi

# until_second SECOND COMMAND...
until_second() {
  (($1 > SECONDS)) || return 124
  timeout -k 2 $(($1 - SECONDS)) env LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$kit/lib" "${@:2}"
}

outcome() {
  case $1 in
    0) echo passed ;;
    124 | 137) echo "ran out of time" ;;
    *) echo "failed with status $1" ;;
  esac
}

# All at once, so that the driver compiles on every core. The benchmarks then find the programs made.
run_tests() {
  local test name
  for test in "$kit"/tests/*; do
    name=${test##*/}
    {
      WICK_TEST_ON_DEVICE=1 until_second $((seconds * 55 / 100)) "$test" >"$work/$name.log" 2>&1
      echo "| $name | $(outcome $?) | $(grep -c '^\[  *OK \]' "$work/$name.log") | $SECONDS |" >"$work/$name.row"
    } &
  done
  wait
  printf '## Tests\n\n| Program | Outcome | Cases passed | Seconds |\n|---|---|---|---|\n'
  cat "$work"/*.row
  for test in "$work"/*.row; do
    if ! grep -q '| passed |' "$test"; then
      status=1
      printf '\n### %s\n\n' "$(basename "$test" .row)"
      tail -n 60 "${test%.row}.log" | sed 's/^/    /'
    fi
  done
}

# Each may take twice its share of the time that is left.
run_benchmarks() {
  local trials=(dense campfire bonfire fountain largest) index share result
  for index in "${!trials[@]}"; do
    printf '\n## Benchmark: %s\n\n' "${trials[index]}"
    share=$((2 * (seconds - SECONDS) / (${#trials[@]} - index + 1)))
    until_second $((SECONDS + share)) "$kit/bench-gpu" "$kit/scenes" "$(nproc)" 0 "${trials[index]}" 2>&1
    result=$?
    ((result == 0)) || { status=1; printf '\nIt %s.\n' "$(outcome $result)"; }
  done
}

main() {
  status=0
  cd "$work" || return 2
  printf '# Wick %s on a device\n\n' "$(cat "$kit/version")"
  run_tests
  run_benchmarks
  printf '\nAll took %s seconds.\n' $SECONDS
  return $status
}

main | tee "$report"
