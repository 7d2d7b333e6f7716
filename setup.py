"""Builds the C extension. Everything else about the package is in pyproject.toml."""

import sysconfig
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
if sysconfig.get_platform().endswith(("x86_64", "amd64")):
    # If -march gives it the instructions, GCC 12's vectoriser fuses in spite of -ffp-contract=off.
    GCC_AND_CLANG_FLAGS += ["-mno-fma", "-mno-fma4", "-mno-avx512f"]


class BuildWithFlags(build_ext):
    """Chooses the flags once the compiler is known."""

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            ext.extra_compile_args = MSVC_FLAGS
        else:
            threads = ["-pthread"] if self.compiler.compiler_type == "unix" else []
            ext.extra_compile_args = GCC_AND_CLANG_FLAGS + threads
            ext.extra_link_args = threads
            ext.libraries = ["m"]
        super().build_extension(ext)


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
