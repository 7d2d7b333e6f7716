# What the checks share. Each is a list of jobs: functions that work in a folder of their own.
set -euo pipefail
cd "$(dirname "$0")/.."

root=$PWD
work=$(mktemp -d)
trap 'wait; rm -rf "$work"' EXIT
export PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=
unset PYTHONPATH

warnings=(-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Werror)
# What setup.py passes, for the builds that it cannot make.
flags=(-std=c11 -O3 -ffp-contract=off -fno-math-errno -fvisibility=hidden -shared "${warnings[@]}")
# For builds that are no test of the compiler. Forced inlining is most of the portable back end's time.
quickly=(-O2 -DDV_INLINE='static inline')
# The job lint_and_tests runs every test on every back end, so the others need not.
pytest=(-m pytest -q -p no:cacheprovider --brief)

# debian PACKAGE...: installs those that are missing.
debian() {
    if ! dpkg -s "$@" >/dev/null 2>&1; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
    fi
}

# conda FOLDER ARGUMENT...
conda() { micromamba create --quiet --yes --channel conda-forge --prefix "$PWD/$1" "${@:2}" >/dev/null; }

# native: a Python in ./venv that can run the tests, and its `headers`.
native() {
    python -m venv venv
    venv/bin/pip install --quiet numpy chardet pytest hypothesis
    headers=(-isystem "$(venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')"
             -isystem "$(venv/bin/python -c 'import numpy; print(numpy.get_include())')")
}

# copy_project [PATH...]: the package, its tests and those further paths, in ./project.
copy_project() {
    mkdir project
    tar -C "$root" -c --exclude='*.so' --exclude=__pycache__ \
        directive tests docs notebooks README.md pyproject.toml "$@" | tar -x -C project
}

# build FILE COMPILER [FLAG...]: such a copy, with the extension.
build() {
    copy_project
    "$2" "${flags[@]}" -I"$root/csrc" "$root"/csrc/{python,algorithms,runtime}/*.c "${@:3}" -o "project/directive/$1"
}

# refuse_fusing OBJDUMP FILE: fails if FILE has a fused multiply-add of x86 or Arm.
refuse_fusing() {
    "$1" -d "$2" >"$2.txt"
    if grep -E '\s(v?fn?m(add|sub)\w*|fc?ml[as])\s' "$2.txt"; then
        echo "$2 fuses multiplications and additions" >&2
        return 1
    fi
}

# refuse_x86_fusing FILE: the same, for a file that must have the AVX-512 back end in it.
refuse_x86_fusing() {
    refuse_fusing objdump "$1"
    grep -q 'vmulpd.*zmm' "$1.txt" || { echo "$1 has no AVX-512 code to search" >&2; return 1; }
}

# The fastest back end that this processor runs, by Linux's account.
best_isa() {
    local flag
    grep -qw avx2 /proc/cpuinfo || { echo baseline; return; }
    for flag in avx512{f,dq,bw,vl}; do
        grep -qw "$flag" /proc/cpuinfo || { echo avx2; return; }
    done
    echo avx512
}

# run_jobs JOB...: as many at a time as there are processors. Prints a line for each that passes,
# and the log of each that fails.
run_jobs() {
    for job; do
        while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n || true; done
        (
            mkdir "$work/$job" && cd "$work/$job"
            SECONDS=0
            set +e # so that the job's own -e holds, which it would not after an `if`
            (set -e; "$job") >log 2>&1 </dev/null
            if (($? == 0)); then
                touch passed
                echo "$job, $SECONDS s: $(grep -E '^[0-9]+ passed' log | paste -sd ';' | grep . || tail -n 1 log)"
            else
                printf '%s FAILED:\n%s\n' "$job" "$(tail -n 80 log)"
            fi
        ) &
    done
    wait
    for job; do test -e "$work/$job/passed"; done
}
