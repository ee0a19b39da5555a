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
        *) refuse "usage: run.sh -r npu|sim|cpu|model [-v SOC] [-d DEVICE] [-f PATTERN] [-t SECONDS] [-j BUILDS] [-o DIR] [-i]" ;;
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
heading="export $DIGEST $mode $soc${version:+ with CANN $version}"
mkdir -p "$results/logs" || exit 2
[[ -s $journal ]] || echo "$heading" > "$journal"
[[ $(head -n 1 "$journal") == "$heading" ]] || refuse "$results is from another export, mode, chip or CANN; give another folder with -o"
[[ -z $(tail -c 1 "$journal") ]] || echo >> "$journal"
export ASCHECK_FILTER=$filter ASCHECK_SECONDS=$seconds ASCHECK_DEVICE=$device ASCHECK_SOCS=$SOCS
export ASCHECK_RESULTS=$results ASCHECK_KERNEL

# The cases of this kernel that match the filter and have no final state.
cases_left() {
    local id
    awk 'NR == FNR { if ($1 != "start" && $1 != "not-built") settled[$2]; next } !($1 in settled) { print $1 }' \
        "$journal" "plans/$ASCHECK_KERNEL.txt" | while read -r id; do
        [[ $id != $filter ]] || echo "$id"
    done
}

select_kernel() {
    ASCHECK_KERNEL=$(basename "$1" .txt)
    folder=build/$mode-$soc/$ASCHECK_KERNEL log=$results/logs/$ASCHECK_KERNEL.txt
}

sources() { echo CMakeLists.txt host.cpp device.h staging.h "kernels/$ASCHECK_KERNEL.cpp"; }
stamp() { { echo "$cann $version"; cat $(sources); } | cksum; }

# The vendor's scripts split a path at a space, and its compiler refuses some other signs. So each build takes place
# under a plain name, and only the program and its library come back.
build() {
    local plain=/tmp
    [[ ! ${TMPDIR-} =~ ^/[A-Za-z0-9_./-]*$ ]] || plain=$TMPDIR
    rm -rf "$folder" && mkdir -p "$folder" && scratch=$(mktemp -d "$plain/ascheck-XXXXXX") || return
    trap 'rm -rf "$scratch"' EXIT
    cp --parents $(sources) "$scratch" &&
        cmake -S "$scratch" -B "$scratch/build" -DKERNEL="$ASCHECK_KERNEL" -DRUN_MODE="$mode" -DSOC_VERSION="$soc" \
            -DASCEND_CANN_PACKAGE_PATH="$cann" -DCMAKE_BUILD_TYPE=Release &&
        LD_LIBRARY_PATH=$libraries cmake --build "$scratch/build" &&
        cp "$scratch"/build/host "$scratch"/build/lib/*.so "$folder" && stamp > "$folder/whole"
}

is_built() { [[ $mode == model ]] || [[ -e $folder/whole && $(< "$folder/whole") == "$(stamp)" ]]; }

start() {
    if [[ $mode == model ]]; then
        ascheck run model.cpp --target "$TARGET" --timeout inf --no-auto-sync \
            -D "KERNEL=$ASCHECK_KERNEL" -D "KERNEL_FILE=\"kernels/$ASCHECK_KERNEL.cpp\""
    else
        LD_LIBRARY_PATH=$folder:$libraries "$folder/host"
    fi
}

not_built() {
    echo "$ASCHECK_KERNEL did not build; see $log" >&2
    cases_left | sed 's/^/not-built /' > "$results/logs/lost.txt"
    cat "$results/logs/lost.txt" >> "$journal"
}

trap 'kill $(jobs -p) 2> /dev/null; exit 130' INT TERM
shopt -s nullglob
plans=()
for plan in plans/[$kinds]*.txt; do
    select_kernel "$plan"
    [[ -n $(cases_left) ]] || continue
    plans+=("$plan")
    ! is_built || continue
    while [[ $(jobs -rp | wc -l) -ge $jobs ]]; do sleep 0.1; done
    echo "building $ASCHECK_KERNEL"
    build >> "$log" 2>&1 &
done
wait
for plan in ${plans[@]+"${plans[@]}"}; do
    select_kernel "$plan"
    echo "running $ASCHECK_KERNEL"
    is_built || { not_built; continue; }
    while before=$(wc -l < "$journal"); start >> "$log" 2>&1; status=$?; [[ $status != 0 ]]; do
        read -r state id _ < <(tail -n 1 "$journal")
        if [[ $(wc -l < "$journal") == "$before" ]]; then
            [[ $mode == model && $status == 2 ]] && { not_built; break; }
            tail -n 3 "$log" >&2
            refuse "no case could be started; see $log"
        fi
        [[ $state != start ]] || echo "fault $id process-status-$status" >> "$journal"
    done
done
awk 'NR > 1 && $1 != "start" { state[$2] = $1 } END { for (id in state) n[state[id]]++; for (s in n) print s ": " n[s] }' "$journal"
printf 'Now: ascheck compare FILE.h5 %q\n' "$results"
