# The programs that levels go to. Unreal cannot be installed, so its tests are among the others.

# Blender's own module, of the release with long-term support. It needs this Python and an old NumPy.
in_blender() {
    conda blender python=3.11 pip
    local python=$PWD/blender/bin/python
    "$python" -m pip install --quiet 'bpy==4.5.*' chardet usd-core pytest hypothesis
    native # for the headers of a newer NumPy, as a wheel is built
    build _core.abi3.so gcc "${quickly[@]}" -fPIC -pthread "${headers[@]}" -lm
    cd project
    "$python" -c 'import bpy' # or the tests would be skipped
    "$python" "${pytest[@]}" tests/hosts/test_blender.py tests/contracts/test_docs.py -k blender
}
