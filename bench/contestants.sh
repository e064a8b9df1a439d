# What the benchmarks that compare fuzzers share. Source it, after defining usage() and the array `option`.
# A contestant is a peer, `released` (the program that --released names) or one of `ours`.

declare -A peers=([stress]='llvm-stress \| llc' [fuzzmutate]=FuzzMutate)
declare -A ours=([builtin]='' [generic]=--no-target-intrinsics [blind]=--no-feedback [blocks]=--blocks
    [afl]='--engine afl' [libfuzzer]='--engine libfuzzer')
declare -A released=([released]='' [released-generic]=--no-target-intrinsics)

measures=()

die() {
    echo "${0##*/}: $*" >&2
    exit 2
}

read_options() {
    option+=([jobs]=1 [results]='' [released]='' [build]="$(dirname "$0")/../build")
    while [ $# -gt 0 ]; do
        [[ $1 != --help && $1 != -h ]] || { usage && shared_usage && exit; }
        [[ $1 == --?* && -v option[${1#--}] && $# -ge 2 ]] || die "$1: unknown option, or no value; see --help"
        option[${1#--}]=$2
        shift 2
    done
    [[ ${option[seconds]},${option[jobs]},${option[seeds]} =~ ^([1-9][0-9]*,){2}[0-9]+(,[0-9]+)*$ ]] ||
        die "--seconds, --jobs and --seeds take whole numbers"
    IFS=, read -ra seeds <<<"${option[seeds]}"
    IFS=, read -ra contestants <<<"${option[contestants]}"
    seconds=${option[seconds]} build=${option[build]} triage=${option[build]}/bin/triage
    [ -x "$triage" ] || die "$triage is not built"
    for name in "${contestants[@]}"; do
        [[ -v peers[$name] || -v ours[$name] || -v released[$name] ]] || die "$name: no such contestant; see --help"
        [[ ! -v peers[$name] || -x $build/bench/peer-$name ]] || die "build the peers with -DTRIAGE_BENCH=ON"
        [[ ! -v released[$name] || -x ${option[released]} ]] || die "$name needs --released PROGRAM"
    done
    work=$(mktemp -d)
    trap 'wait; rm -rf "$work"' EXIT
    results=${option[results]:-$work}
    mkdir -p "$results"
}

shared_usage() {
    cat <<'END'
  --contestants A,B    of these:
                         stress, fuzzmutate           the peers, which write no target intrinsics
                         released, released-generic   another triage, with and without target intrinsics
                         builtin, afl, libfuzzer      this triage's engines
                         generic, blind               builtin without target intrinsics, or without feedback
                         blocks                       builtin with block feedback
  --released PROGRAM   the triage of a release
  --jobs N             runs at once (1)
  --results DIR        keep each run's result there, and skip the runs that it already has
  --build DIR          built with -DTRIAGE_BENCH=ON for the peers (build)
END
}

label_of() {
    if [[ -v released[$1] ]]; then
        echo "The release${released[$1]:+, \`${released[$1]}\`}"
    else
        echo "${peers[$1]:-\`triage fuzz${ours[$1]:+ ${ours[$1]}}\`}"
    fi
}

# Runs a campaign until its processes have had $seconds of CPU time, so that a busy machine changes nothing.
for_cpu_seconds() {
    setsid "$@" &
    local leader=$! limit=$((seconds * $(getconf CLK_TCK)))
    while kill -0 $leader 2>/dev/null && sleep 1; do
        pgrep -s $leader | sed 's|.*|/proc/&/stat|' | { xargs cat 2>/dev/null || true; } |
            awk -v limit=$limit '{ sub(/.*\) /, ""); sum += $12 + $13 + $14 + $15 } END { exit sum >= limit }' ||
            kill $leader 2>/dev/null || true
    done
    wait $leader
}

# contend NAME LLVM SEED FOLDER FLAG...: leaves in FOLDER a campaign's "summary" and "db". A peer is timed on LLVM 22;
# then its modules go through this triage as seeds, untimed. This triage also gets the options in the array `measures`.
contend() {
    local name=$1 llvm=$2 seed=$3 folder=$4 program=$triage flags=("${@:5}")
    if [[ -v peers[$name] ]]; then
        "$build/bench/peer-$name" "${flags[@]}" --seconds "$seconds" --seed "$seed" --modules "$folder/modules" \
            >"$folder/peer"
        "$triage" fuzz --llvm "$llvm" "${flags[@]}" --fixed -j1 --json --oracle none --no-target-intrinsics --runs 1 \
            --seed 1 "${measures[@]}" --seeds "$folder/modules" --db "$folder/db" | jq -s add - "$folder/peer" >"$folder/summary"
        return
    fi
    [[ -v ours[$name] ]] || program=${option[released]}
    local campaign=("$program" fuzz --llvm "$llvm" "${flags[@]}" --fixed -j1 --json --seed "$seed")
    [[ ! -v ours[$name] ]] || campaign+=("${measures[@]}")
    # Discovering the intrinsics is done once on a machine, and is not timed.
    "${campaign[@]}" --runs 1 --db "$folder/warm.db" >/dev/null
    # shellcheck disable=SC2086
    for_cpu_seconds "${campaign[@]}" --db "$folder/db" ${ours[$name]:-${released[$name]:-}} >"$folder/summary"
}

# in_background RESULT COMMAND...: unless RESULT exists, runs COMMAND with a new folder as its last argument, and
# keeps what it prints.
in_background() {
    local result=$1 folder
    files+=("$result")
    [ ! -s "$result" ] || return 0
    while [ "$(jobs -pr | wc -l)" -ge "${option[jobs]}" ]; do
        wait -n || true
    done
    folder=$(mktemp -d -p "$work")
    (
        basename "$result" .json >&2
        exec 3>&2 2>"$folder/log"
        trap 'tail -n 5 "$folder/log" >&3' EXIT
        "${@:2}" "$folder" >"$folder/result"
        trap - EXIT
        mv "$folder/result" "$result"
        rm -r "$folder"
    ) &
}

await_results() {
    wait
    for file in "${files[@]}"; do
        [ -s "$file" ] || die "the run $(basename "$file" .json) failed"
    done
}

median='def median(f): map(f) | sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;'
