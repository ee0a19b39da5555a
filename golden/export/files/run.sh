#!/usr/bin/env bash
# Builds and runs every case that has no result yet. README.md has the options.
set -u
caller=$PWD
cd "$(dirname "$0")" || exit 2
source ./settings.sh

mode=npu soc="" version="" device=0 filter='*' results=$PWD/results seconds=20 kinds=k jobs=$(getconf _NPROCESSORS_ONLN)
refuse() { echo "run.sh: $1" >&2; exit 2; }
while getopts "r:v:d:f:t:j:o:i" option; do
    case $option in
        r) mode=$OPTARG ;; v) soc=$OPTARG ;; d) device=$OPTARG ;; f) filter=$OPTARG ;; t) seconds=$OPTARG ;;
        j) jobs=$OPTARG ;; o) results=$OPTARG ;; i) kinds=kx ;;
        *) refuse "usage: run.sh -r npu|sim|cpu|model [-v SOC] [-d DEVICE] [-f PATTERN] [-t SECONDS] [-j JOBS] [-o DIR] [-i]" ;;
    esac
done
[[ $OPTIND -gt $# ]] || refuse "unexpected argument ${!OPTIND}"
[[ $device =~ ^[0-9]+$ && $seconds =~ ^[1-9][0-9]{0,5}$ && $jobs =~ ^[1-9][0-9]{0,3}$ ]] ||
    refuse "-d, -t and -j take whole numbers"
case $mode in
    model) command -v ascheck > /dev/null || refuse "-r model needs ascheck on the PATH" ;;
    npu | sim | cpu)
        [[ -n $soc && " $SOCS " == *" $soc "* ]] || refuse "give the chip with -v; these cases are for: $SOCS"
        cann=${ASCEND_HOME_PATH:-${ASCEND_INSTALL_PATH:-/usr/local/Ascend/ascend-toolkit/latest}}
        [[ -d $cann ]] || refuse "CANN is not at $cann; source its set_env.sh, or set ASCEND_HOME_PATH"
        command -v cmake > /dev/null || refuse "cmake is not on the PATH"
        cann=$(cd "$cann" && pwd)
        version=$(awk -F= '/^version_dir=./ { dir = $2 } /^Version=/ { number = $2 } END { print dir ? dir : number }' \
            "$cann/compiler/version.info" 2> /dev/null)
        libraries=$cann/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        [[ $mode == npu ]] || libraries=$cann/tools/simulator/$soc/lib:$libraries
        [[ $mode != cpu ]] || libraries=$cann/tools/tikicpulib/lib:$cann/tools/tikicpulib/lib/$soc:$libraries
        ;;
    *) refuse "-r is $mode; allowed: npu, sim, cpu, model" ;;
esac

[[ $results == /* ]] || results=$caller/$results
journal=$results/journal.txt
heading="export $DIGEST $mode${soc:+ $soc}${version:+ with CANN $version}"
setup="setup device $((10#$device))" host=any
case $mode in
    model) setup+=${ASCHECK_ASSUME:+, assuming ${ASCHECK_ASSUME//$'\n'/ }} version=$(ascheck --version) ;;
    npu) setup+=${ASCEND_RT_VISIBLE_DEVICES:+ of $ASCEND_RT_VISIBLE_DEVICES} host=$(uname -n) ;;
esac
setup+=$'\n'"host $host"

trap '' XFSZ  # so that a write fails with its cause
shopt -s nullglob
note() { [[ -z $1 ]] || echo "$1" >> "$journal" || refuse "cannot write $journal"; }
mkdir -p "$results/logs" || exit 2
[[ -s $journal ]] || note "$heading"
read -r first < <(tr -d '\r\357\273\277' < "$journal")  # an editor may add these
[[ $first == "$heading" ]] || refuse "$results is from another export, mode, chip or CANN; give another folder with -o"
[[ -z $(tail -c 1 "$journal") ]] || echo >> "$journal"
before=$(tr -d '\r' < "$journal" | grep -aE '^(setup|host) ' | tail -n 2)
if [[ $before != "$setup" ]]; then
    ! grep -aq '^start ' "$journal" ||
        refuse "$results is from another device, host or ASCHECK_ASSUME (${before//$'\n'/, }); give another folder with -o"
    note "$setup"
fi
export ASCHECK_FILTER=$filter ASCHECK_SECONDS=$seconds ASCHECK_DEVICE=$device ASCHECK_SOCS=$SOCS
export ASCHECK_RESULTS=$results ASCHECK_KERNEL

# The cases of this kernel whose last state in the journal matches a pattern. One that has none has the state "".
cases_in() {
    awk -v wanted="^($1)\$" '{ sub(/\r$/, "") } NR == FNR { state[$2] = $1; next } state[$1] ~ wanted { print $1 }' \
        "$journal" "plans/$ASCHECK_KERNEL.txt"
}

cases_left() {
    local id
    cases_in '(start|not-built|stale|unsaved)?' | while read -r id; do
        [[ $id != $filter ]] || echo "$id"
    done
}

select_kernel() {
    ASCHECK_KERNEL=$(basename "$1" .txt)
    folder=build/$mode-$soc/$ASCHECK_KERNEL log=$results/logs/$ASCHECK_KERNEL.txt
    sources=(CMakeLists.txt *.cpp *.h kernels/*.h "kernels/$ASCHECK_KERNEL.cpp")
}

stamp() { { echo "${cann-} $version"; cat "${sources[@]}" "$@"; } | cksum | tr ' ' -; }

# The line of a program's output that tells of a failure of this host. No kernel or case is to blame for that.
host_failure() {
    echo "$1" | grep -aiE -m 1 -e '^cannot go on: |No space left|quota exceeded|File too large|File size limit|Read-only file system' \
        -e 'Cannot allocate memory|out of memory|memory exhausted|Too many open files|Killed signal|CPU time limit'
}

# The vendor's scripts split a path at a space, and its compiler refuses some other signs. So each build takes place
# under a plain name, and only the program and its library come back.
build() {
    local plain=/tmp built_from=$(stamp)
    [[ ! ${TMPDIR-} =~ ^/[A-Za-z0-9_./-]*$ ]] || plain=$TMPDIR
    rm -rf "$folder" && mkdir -p "$folder" && scratch=$(mktemp -d "$plain/ascheck-XXXXXX") ||
        { echo "cannot go on: cannot make a folder in $PWD/build or in $plain"; return 1; }
    trap 'rm -rf "$scratch"' EXIT
    cp --parents "${sources[@]}" "$scratch" &&
        cmake -S "$scratch" -B "$scratch/build" -DKERNEL="$ASCHECK_KERNEL" -DRUN_MODE="$mode" -DSOC_VERSION="$soc" \
            -DASCEND_CANN_PACKAGE_PATH="$cann" -DCMAKE_BUILD_TYPE=Release &&
        LD_LIBRARY_PATH=$libraries cmake --build "$scratch/build" &&
        cp "$scratch"/build/host "$scratch"/build/lib/*.so "$folder" && echo "$built_from" > "$folder/whole"
}

is_built() { [[ $mode == model ]] || [[ -e $folder/whole && $(< "$folder/whole") == "$(stamp)" ]]; }

wait_for_a_free_job() { while [[ $(jobs -rp | wc -l) -ge $jobs ]]; do sleep 0.1; done; }

on_model=(ascheck run model.cpp --target "$TARGET" --timeout inf --no-auto-sync)

# A line of kernels for each program. Those with the same macros and headers can share one, up to a size of source.
programs() {
    local plan
    for plan in "$@"; do
        select_kernel "$plan"
        [[ $plan == plans/x* ]] ||
            echo "$(grep '^#' "kernels/$ASCHECK_KERNEL.cpp" | cksum) $(wc -c "kernels/$ASCHECK_KERNEL.cpp") $ASCHECK_KERNEL"
    done | sort -s -k 1,1 | awk -v most=$((($# + jobs - 1) / jobs)) '
        NR > 1 && ($1 != key || size > 600000 || count == most) { print ""; size = count = 0 }
        { key = $1; size += $3; printf "%s%s", count++ ? " " : "", $5 } END { if (NR) print "" }'
}

# On the model, starting and compiling cost more than the cases do, so kernels first run together and side by side.
# A program that fails blames no case: what it leaves is run afterwards, kernel by kernel.
run_together() {
    local names name
    while read -r names && [[ -n $names ]]; do
        wait_for_a_free_job
        for name in $names; do
            select_kernel "$name"
            echo "running $name"
            note "kernel $name $(stamp "plans/$name.txt")"
        done
        name=up-to-$ASCHECK_KERNEL
        printf '#include "kernels/%s.cpp"\n' $names > "$results/logs/$name.h"
        ASCHECK_KERNEL=$names "${on_model[@]}" -I "$results/logs" -I . -D "KERNELS=${names// /,}" \
            -D "KERNEL_FILE=\"$name.h\"" >> "$results/logs/$name.txt" 2>&1 < /dev/null &
    done <<< "$(programs "$@")"
    wait
}

start() {
    if [[ $mode == model ]]; then
        "${on_model[@]}" -D "KERNELS=$ASCHECK_KERNEL" -D "KERNEL_FILE=\"kernels/$ASCHECK_KERNEL.cpp\""
    else
        LD_LIBRARY_PATH=$folder:$libraries "$folder/host"
    fi
}

# Runs a step into the log. The end of its output is kept in memory too, since the disk may be full.
logged() {
    output=$("$1" 2>&1 | tee -a "$log" | tail -n 40; exit "${PIPESTATUS[0]}")
    status=$?
    [[ $status != 0 ]] || return 0
    cause=$(host_failure "$output")
    [[ $status != 137 && $status != 143 && $status != 152 ]] || cause="the host ended it with SIG$(kill -l "$status")"
    [[ -n $cause ]] || return 1
    echo "run.sh: $ASCHECK_KERNEL stopped: ${cause#cannot go on: }" >&2
    echo "run.sh: mend that, and the same command goes on from here" >&2
    kill -USR1 $$
    exit 2
}

not_built() {
    echo "$ASCHECK_KERNEL did not build; see $log" >&2
    tail -n 3 "$log" >&2
    note "$(cases_left | sed 's/^/not-built /')"
}

trap 'kill $(jobs -p) 2> /dev/null; exit 130' INT TERM
trap 'wait; exit 2' USR1

# What a kernel gave before it was changed does not count, whatever the filter.
while read -r kernel before; do
    select_kernel "$kernel"
    [[ $before == "$(stamp "plans/$kernel.txt")" ]] ||
        note "$(cases_in 'done|fault|timeout|untouched|skipped' | sed 's/^/stale /')"
done < <(tr -d '\r' < "$journal" | awk '$1 == "kernel" { last[$2] = $3 } END { for (it in last) print it, last[it] }')

plans=()
for plan in plans/[$kinds]*.txt; do
    select_kernel "$plan"
    [[ $mode != cpu ]] || note "$(cases_left | awk 'FILENAME == ARGV[1] { why[$1] = $0; next }
        $1 in why { print "skipped", why[$1] }' cpu-skips.txt -)"
    [[ -n $(cases_left) ]] || continue
    plans+=("$plan")
    ! is_built || continue
    wait_for_a_free_job
    echo "building $ASCHECK_KERNEL"
    logged build &
done
wait
[[ $mode != model || ${#plans[@]} -lt 2 ]] || run_together "${plans[@]}"
for plan in ${plans[@]+"${plans[@]}"}; do
    select_kernel "$plan"
    [[ -n $(cases_left) ]] || continue
    echo "running $ASCHECK_KERNEL"
    is_built || { not_built; continue; }
    note "kernel $ASCHECK_KERNEL $(stamp "$plan")"
    while before=$(wc -l < "$journal"); ! logged start; do
        read -r state id _ < <(tail -n 1 "$journal")
        if [[ $(wc -l < "$journal") == "$before" ]]; then
            [[ $mode == model && $status == 2 ]] && { not_built; break; }
            echo "$output" | tail -n 3 >&2
            refuse "no case could be started; see $log"
        fi
        [[ $state != start ]] || note "fault $id process-status-$status"
    done
done
awk 'NR > 1 && $1 !~ /^(setup|host|chip|kernel)$/ { state[$2] = $1 }
    END { for (id in state) n[state[id]]++; for (s in n) print s ": " n[s] }' "$journal"
printf 'Now: ascheck compare FILE.h5 %q\n' "$results"
