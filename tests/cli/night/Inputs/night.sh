# Sourced with a folder to work in. Processes are found only as descendants of one that a test started.
# shellcheck shell=bash
cases=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../Inputs/cases")
rm -rf "$1" && mkdir -p "$1" && cd "$1" || exit

released=$PWD.db && rm -f "$released"* && sqlite3 "$released" <"$cases/../../night/Inputs/schema-1.sql"

# Whatever the generator does, this finds that llvm.exp fails.
campaign=(triage fuzz -t nvptx64 --fixed --oracle none --no-target-intrinsics --seeds "$cases/nvptx-fexp-f32.ll")

# shellcheck disable=SC2046
trap 'kill -KILL $(jobs -p) 2>/dev/null || true' EXIT

# await COMMAND...: until it succeeds.
await() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "gave up waiting for: $*" >&2 && return 1; }
        sleep 0.1
    done
}

# start NAME OPTION...: a campaign in the background, whose id is then $pid.
start() {
    "${campaign[@]}" --time 5m "${@:2}" >"$1.out" 2>"$1.err" &
    pid=$!
}

# ends STATUS PID
ends() {
    local status=0
    wait "$2" || status=$?
    [ "$status" = "$1" ] || { echo "wanted status $1, got $status" >&2 && return 1; }
}

# below PID DEPTH: 1 gives a campaign's lanes, 2 their helpers, and 3 their workers.
below() {
    local child
    for child in $(pgrep -P "$1"); do
        if [ "$2" = 1 ]; then echo "$child"; else below "$child" $(($2 - 1)); fi
    done
}

family() { for depth in 1 2 3; do below "$1" $depth; done; }

# The parent has helpers of its own, which have no grandchildren.
lanes() { for child in $(below "$1" 1); do [ -z "$(below "$child" 2)" ] || echo "$child"; done; }

# kill_below PID DEPTH: kills the lanes, their helpers or their workers.
kill_below() {
    local lane victims=()
    for lane in $(lanes "$1"); do
        # shellcheck disable=SC2207
        if [ "$2" = 1 ]; then victims+=("$lane"); else victims+=($(below "$lane" $(($2 - 1)))); fi
    done
    ((${#victims[@]})) && kill -KILL "${victims[@]}"
}

are_dead() { (($#)) && ! ps -o stat= -p "$*" | grep -v Z >/dev/null; }

sql() { sqlite3 -cmd '.timeout 60000' "$@"; }
ids() { triage list --json "$@" | jq -r '.[].id' | sort; }
has_exp() { [ -n "$(ids --ops llvm.exp "$@" 2>/dev/null)" ]; }
runs() { sql triage.db 'SELECT sum(runs) FROM campaigns'; }
has_run_past() { (($(runs) > $1)); }

# is_whole [DB]
is_whole() {
    [ "$(sql "${1:-triage.db}" 'PRAGMA integrity_check' "SELECT id FROM findings
        WHERE id NOT IN (SELECT finding FROM cases) OR id NOT IN (SELECT finding FROM counts)")" = ok ]
}

# keeps FILE OPTION...: whether every id in the file is still listed.
keeps() { [ -s "$1" ] && [ -z "$(comm -23 "$1" <(ids "${@:2}"))" ]; }

# Rows in an order that does not depend on when they were written.
dump() { sql "$1" .dump | sort; }
