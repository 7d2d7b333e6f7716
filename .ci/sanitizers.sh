# Faults that no result shows.

address_and_undefined() {
    native
    build _core.abi3.so clang -O1 -g1 -DDV_INLINE='static inline' -fPIC -pthread "${headers[@]}" -lm \
        -fsanitize=address,undefined -shared-libasan -fno-sanitize-recover=all
    cd project
    # CPython does not free everything at exit. Tests of their own look for our leaks.
    # The sanitizers' own stack frames are too large for the test of a small stack, and they slow the
    # portable back end so much that it gets only the short batches.
    LD_PRELOAD="$(clang -print-file-name=libclang_rt.asan-x86_64.so) $(clang -print-file-name=libstdc++.so.6)" \
        ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
        ../venv/bin/python "${pytest[@]}" --capture=sys tests \
        -k 'not stack_of_128_kb and not (pinned and baseline)'
}

races() {
    gcc -std=c11 -O1 -g -fsanitize=thread -pthread "${warnings[@]}" -I"$root/csrc" -o drive \
        "$root"/{tests/runtime/parallel_for.c,csrc/runtime/{parallel,threads}.c}
    local drive=(setarch --addr-no-randomize ./drive) # the sanitizer needs fixed addresses
    if "${drive[@]}" race 2>control; then return 1; fi
    grep 'data race' control
    "${drive[@]}"
}
