"""Builds the C extension. Everything else about the package is in pyproject.toml."""

import tempfile
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# The same bits on every machine need each multiply and add rounded on its own.
MSVC_FLAGS = ["/std:c11", "/O2", "/fp:precise"]
GCC_AND_CLANG_FLAGS = [
    "-std=c11",
    "-O3",
    "-g0",  # debugging tables for so much inlined code would double the time of a build
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fvisibility=hidden",
]
# If -march gives it the instructions, GCC 12's vectoriser fuses in spite of -ffp-contract=off.
X86_FLAGS = ["-mno-fma", "-mno-fma4", "-mno-avx512f"]
X86_PROBE = """
#ifdef __x86_64__
char target[] = "target: x86-64";
#else
char target[] = "target: other";
#endif
"""


class BuildWithFlags(build_ext):
    """Chooses the flags once the compiler is known."""

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            ext.extra_compile_args = MSVC_FLAGS
        else:
            threads = ["-pthread"] if self.compiler.compiler_type == "unix" else []
            x86 = X86_FLAGS if self.builds_for_x86() else []
            ext.extra_compile_args = GCC_AND_CLANG_FLAGS + x86 + threads
            ext.extra_link_args = threads
            ext.libraries = ["m"]
        super().build_extension(ext)

    def builds_for_x86(self) -> bool:
        """Only the compiler knows: in a cross-build, this Python's own platform is another."""
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text(X86_PROBE)
            (built,) = self.compiler.compile(
                [str(probe)], output_dir=folder, extra_postargs=["-fno-lto"]
            )
            return b"target: other" not in Path(built).read_bytes()


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in Path("csrc").glob(pattern))


setup(
    ext_modules=[
        Extension(
            "directive._core",
            # The kernels are compiled once for each instruction set, through runtime/isa_*.c.
            sources=files("python/*.c", "algorithms/*.c", "runtime/*.c"),
            depends=files("*/*.h", "kernels/*.c"),
            include_dirs=["csrc", numpy.get_include()],
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildWithFlags},
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
