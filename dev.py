"""Build directive in .venv and run it. Needs only Python 3.10 or later and a C compiler.

python dev.py demo     build a level, and save it with a 3D view
python dev.py test     run the tests; with -m programs, those that start Chromium and the like
python dev.py bench    run the benchmarks
python dev.py docs     build the manual and the API reference, as web pages
python dev.py lint     check formatting, lint, layers and types

Further arguments go to the demo, to pytest or to the benchmarks.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
FEATURES = "plot,plot3d,image,exr,mesh,usd,view"
EXTRAS = {
    "demo": "plot,view",
    "test": f"{FEATURES},test",
    "bench": "plot,bench",
    "docs": "docs",
    "lint": f"{FEATURES},test,docs,lint",  # so that tests and docs afterwards need no second build
}


def run(*command: object, cwd: Path | None = ROOT) -> None:
    """Run a command, and stop with its status if it fails."""
    if status := subprocess.run([str(part) for part in command], cwd=cwd).returncode:
        sys.exit(status)


def c_sources() -> "list[Path]":
    return sorted(ROOT.glob("csrc/*/*.[ch]"))


def has_pip() -> bool:
    """False also for a .venv that was left half made, or whose Python has since been removed."""
    try:
        return subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode == 0
    except OSError:
        return False


def install(extras: str) -> None:
    """Install the package, editable, unless .venv already has these sources with these extras."""
    if not has_pip():
        print(f"Making {VENV}", flush=True)
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")

    digest = hashlib.sha256(os.fsencode(ROOT))
    for source in [ROOT / "pyproject.toml", ROOT / "setup.py", *c_sources()]:
        digest.update(source.read_bytes())
    stamp = VENV / "directive-installed.txt"
    installed = stamp.read_text().split() if stamp.exists() else []
    is_built = any(path.suffix in (".so", ".pyd") for path in ROOT.glob("directive/_core.*"))
    if installed[:1] != [digest.hexdigest()] or not is_built:
        installed = [digest.hexdigest()]
    if not set(extras.split(",")) <= set(installed):
        print(f"Building directive[{extras}] in {VENV}; this takes a minute or two", flush=True)
        run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extras}]")
        stamp.write_text(" ".join([*installed, *extras.split(",")]))


def try_to_install_fastnoise() -> None:
    """This peer has no wheels and does not declare that it builds on NumPy, so it is no extra."""
    command = [str(PYTHON), "-m", "pip", "install", "--no-build-isolation", "pyfastnoisesimd"]
    if subprocess.run(command, capture_output=True).returncode != 0:
        print("pyfastnoisesimd does not build here, so the benchmarks leave it out", flush=True)


def lint() -> None:
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PROGRAMS / "lint-imports", "--no-cache", "--no-logo")
    run(PYTHON, "-m", "mypy")
    run(PYTHON, "-m", "mypy.stubtest", "--mypy-config-file=pyproject.toml", "directive._core")
    run(PROGRAMS / "clang-format", "--dry-run", "--Werror", *c_sources(), *ROOT.glob("tests/*/*.c"))


def docs() -> None:
    os.environ["NO_MKDOCS_2_WARNING"] = "1"  # the theme's notice about a release that we do not use
    run(PYTHON, "-m", "mkdocs", "build")
    print(f"Open {(ROOT / 'build/docs/index.html').as_uri()}")


def main() -> None:
    task, *arguments = sys.argv[1:] or [""]
    if task in ("-h", "--help"):
        print(__doc__)
        return
    if task not in EXTRAS:
        sys.exit(__doc__)
    if sys.version_info < (3, 10):  # noqa: UP036  (this script must get as far as saying so)
        sys.exit(f"directive needs Python 3.10 or later, and this is {sys.version.split()[0]}")

    install(EXTRAS[task])
    if task == "demo":
        run(PYTHON, "-m", "directive", "demo", *arguments, cwd=None)
    elif task == "test":
        workers = "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"
        run(PYTHON, "-m", "pytest", *workers, "-m", "not programs", *arguments)
    elif task == "bench":
        try_to_install_fastnoise()
        run(PYTHON, "-m", "benchmarks", *arguments)
    elif task == "docs":
        docs()
    else:
        lint()


if __name__ == "__main__":
    main()
