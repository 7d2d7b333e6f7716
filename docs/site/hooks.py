"""MkDocs hooks that add the README, the notebooks and the API reference to the manual's pages.

A warning logged here fails the build.
"""

import logging
import re
from pathlib import Path
from types import ModuleType

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

import directive

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = {name: getattr(directive, name) for name in directive.__all__}
MODULES = [name for name, value in PUBLIC.items() if isinstance(value, ModuleType)]
CLASSES = [name for name, value in PUBLIC.items() if isinstance(value, type)]
OTHERS = [name for name in PUBLIC if name not in MODULES + CLASSES]

# How mkdocstrings leaves a name of ours that has no entry to link to, such as FloatArray.
UNLINKED = re.compile(r'<span title="directive\.[\w.]+">(\w+)</span>')

log = logging.getLogger("mkdocs.hooks")


def on_config(config: MkDocsConfig) -> None:
    """List a page for each of the package's classes and modules."""
    section = [
        {"Overview": "reference.md"},
        {"directive": "reference/directive.md"},
        {"Classes": [{name: f"reference/{name}.md"} for name in CLASSES]},
        {"Modules": [{name: f"reference/{name}.md"} for name in MODULES]},
    ]
    config["nav"].append({"API reference": section})


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Add those pages, and what the manual links to outside docs/."""
    pages = {
        "index.md": (ROOT / "README.md").read_text("utf-8").replace("](docs/", "]("),
        "reference/directive.md": f"::: directive\n    options: {{members: {OTHERS}}}",
    }
    for name in CLASSES + MODULES:
        pages[f"reference/{name}.md"] = f"::: directive.{name}"
    pages["reference/hosts.md"] += "\n    options: {show_submodules: true}"
    for path, text in pages.items():
        files.append(File.generated(config, path, content=text))
    for notebook in ROOT.glob("notebooks/*.ipynb"):
        path = f"notebooks/{notebook.name}"
        files.append(File.generated(config, path, abs_src_path=str(notebook)))


def on_page_markdown(markdown: str, **kwargs: object) -> str:
    """Adapt what is written for a git host: links out of docs/, and a bar in a table's cell."""
    markdown = markdown.replace("](../README.md", "](index.md")
    markdown = markdown.replace("](../notebooks/", "](notebooks/")
    return markdown.replace(r"`\|`", "`|`")


def on_post_page(html: str, **kwargs: object) -> str:
    """Link the short names in signatures to the tables that explain them."""
    tables = (ROOT / "docs/reference.md").read_text("utf-8")
    for name in sorted(set(UNLINKED.findall(html))):
        if f"`{name}`" not in tables:
            log.warning("A signature has the name %s, which reference.md does not explain", name)
    return UNLINKED.sub(r'<a href="../reference.html#names-in-signatures">\1</a>', html)


def on_post_build(config: MkDocsConfig) -> None:
    """Check that every public name has an entry."""
    entries = set()
    for page in Path(config.site_dir).glob("reference/*.html"):
        entries.update(re.findall(r'<h\d id="directive\.([\w.]+)"', page.read_text("utf-8")))
    public_api = (ROOT / "tests/public_api.txt").read_text("utf-8")
    for name in re.findall(r"^[\w.]+", public_api, re.MULTILINE):
        if name not in entries:
            log.warning("The API reference has no entry for directive.%s", name)
