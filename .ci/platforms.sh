# The same bits with other compilers, widths, processors and systems. Warnings are errors.

# install_wheels FOLDER PLATFORM PYTHON_VERSION PACKAGE...
install_wheels() {
    python -m pip install --quiet --only-binary :all: --target "$1" --platform "$2" --python-version "$3" "${@:4}"
}

with_clang() {
    native
    build _core.abi3.so clang -fPIC -pthread "${headers[@]}" -lm
    refuse_x86_fusing project/directive/_core.abi3.so
    cd project
    ../venv/bin/python "${pytest[@]}" tests/contracts/test_same_bits.py -k pinned
}

# The portable back end, as wide as AVX-512.
eight_lanes() {
    native
    build _core.abi3.so gcc "${quickly[@]}" -DDV_BASELINE_LANES=8 -fvisibility=default -fPIC -pthread \
        "${headers[@]}" -lm
    cd project
    # A kernel table starts with its padding, which is its number of floats to a wide value.
    ../venv/bin/python -c 'import ctypes
core = ctypes.CDLL("directive/_core.abi3.so")
assert ctypes.c_size_t.in_dll(core, "dv_baseline_kernels").value == 16'
    DIRECTIVE_ISA=baseline ../venv/bin/python "${pytest[@]}" -k 'not avx and not thread_count' \
        tests/contracts/test_{same_bits,compatibility}.py tests/runtime/test_lanes.py tests/topics
}

# Windows' own CPython and NumPy, under Wine.
on_windows() {
    conda python --platform win-64 python=3.10
    rm -rf python/lib # which hides Lib
    # pip chooses dependencies for the Python that it runs on, so Windows' and 3.10's are listed.
    install_wheels site win_amd64 3.10 numpy chardet pytest hypothesis colorama exceptiongroup tomli
    build _core.pyd x86_64-w64-mingw32-gcc -DMS_WIN64 -isystem python/include \
        -isystem site/numpy/_core/include python/python3.dll
    refuse_x86_fusing project/directive/_core.pyd

    export WINEPREFIX=$PWD/wine WINEDEBUG=-all
    trap 'wineserver --kill || true' EXIT
    wine winecfg -v win10
    # NumPy needs functions that Wine's C runtime lacks, and Microsoft's comes with that Python.
    export WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe=d' PYTHONPATH=$PWD/site
    cd project
    # Under Wine, Python cannot write to the log file itself, only to a pipe.
    wine ../python/python.exe -m directive info 2>&1 | grep "instruction set: $(best_isa)"
    wine ../python/python.exe "${pytest[@]}" tests -k 'not awkward_input' 2>&1 | cat
}

# Debian's arm64 Python, under qemu-user.
on_arm() {
    mkdir -p apt/lists/partial apt/archives/partial
    touch apt/status
    local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
                   -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::State::status=$PWD/apt/status"
                   -o "Dir::Cache=$PWD/apt")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --download-only --no-install-recommends python3 libpython3-dev libstdc++6
    for package in apt/archives/*.deb; do dpkg --extract "$package" arm; done
    local version
    version=$(readlink arm/usr/bin/python3)
    install_wheels site manylinux_2_28_aarch64 "${version#python}" numpy chardet pytest hypothesis

    # Through setup.py and this machine's Python, which must not pass x86 flags on.
    python -m venv venv
    venv/bin/pip install --quiet --upgrade numpy setuptools
    copy_project csrc setup.py
    (cd project && CC=aarch64-linux-gnu-gcc LDSHARED='aarch64-linux-gnu-gcc -shared' \
        CFLAGS="${warnings[*]} -I$PWD/../arm/usr/include/$version -idirafter $PWD/../arm/usr/include" \
        ../venv/bin/python setup.py --quiet build_ext --inplace)
    refuse_fusing aarch64-linux-gnu-objdump project/directive/_core.abi3.so

    local emulated=(env "PYTHONPATH=$PWD/site" qemu-aarch64 -L "$PWD/arm" "$PWD/arm/usr/bin/python3")
    cd project
    "${emulated[@]}" -m directive info | grep 'instruction set: neon'
    # Emulation is slow: NEON's pinned hashes, and a few thread counts. Nor can it start a second Python.
    "${emulated[@]}" "${pytest[@]}" tests/contracts/test_{same_bits,compatibility}.py \
        -k '(not thread_count or sphere or scattered) and not baseline and not before_anything_is_imported'
}
