# The package as users get it, outside the checkout.

oldest_python=3.10 oldest_numpy='1.24.*' newest_python=3.15

# demo PYTHON
demo() {
    "$(dirname "$1")/directive" demo level
    test -s level/level.csv
}

# The sdist makes one wheel, which passes the tests at both ends of the supported range.
wheel() {
    conda old "python=$oldest_python" pip
    conda new "python=$newest_python" pip
    old/bin/python -m pip install --quiet build abi3audit
    git clone --quiet "$root" source
    old/bin/python -m build --outdir dist source # the sdist, and then the wheel from that
    old/bin/abi3audit --strict dist/*-cp310-abi3-*.whl
    old/bin/python -m pip install --quiet dist/*.whl "numpy==$oldest_numpy" pytest hypothesis
    new/bin/python -m pip install --quiet dist/*.whl pytest hypothesis
    refuse_x86_fusing old/lib/python$oldest_python/site-packages/directive/_core.abi3.so

    mkdir project
    tar -xf dist/*.tar.gz -C project --strip-components 1
    rm -r project/{directive,*.egg-info}
    for python in "$PWD"/{old,new}/bin/python; do
        demo "$python"
        "$python" -c 'import sys, numpy; print(sys.version, numpy.__version__)'
        (cd project && "$python" "${pytest[@]}" tests)
    done
}

# Built for a processor with FMA, as some distributions and users do. The bits must not change.
from_git() {
    python -m venv venv
    CC=gcc CFLAGS="-march=x86-64-v3 ${warnings[*]}" venv/bin/pip install --quiet "git+file://$root" pytest hypothesis
    refuse_x86_fusing venv/lib/*/site-packages/directive/_core.abi3.so
    demo venv/bin/python
    cp -r "$root"/tests .
    venv/bin/python "${pytest[@]}" tests/contracts/test_same_bits.py -k pinned
}

workflow() {
    conda tools actionlint
    tools/bin/actionlint "$root"/.github/workflows/*.yml
    python -m venv venv
    venv/bin/pip install --quiet cibuildwheel
    for platform in linux macos windows; do
        (cd "$root" && "$OLDPWD/venv/bin/cibuildwheel" --print-build-identifiers --platform "$platform") | grep cp310
    done
    echo "actionlint and cibuildwheel accept the configuration"
}
