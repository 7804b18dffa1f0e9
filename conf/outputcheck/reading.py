"""Run pages as Sphinx reads them, and keep their results on its environment."""

from functools import cached_property, partial
from pathlib import Path
from typing import Any

import nbformat
import sphinx.builders
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.parallel import make_chunks

from outputcheck import freshness, markup, mystnb
from outputcheck.page import PageRun
from outputcheck.snapshot import Entry
from outputcheck.typed import typed_numbers
from pagerunner.launch import CAN_FORK, Launcher, Settings
from pagerunner.replay import Replay

logger = logging.getLogger(__name__)

OWN_MODULES = ("outputcheck.kernel.*",)


def results(env: BuildEnvironment) -> dict[str, list[Entry] | None]:
    """Each page's results: None if it stopped early. They outlive the build that made them."""
    return vars(env).setdefault("outputcheck_results", {})


def report(docname: str, line: int, message: str) -> None:
    logger.warning("%s", message, location=(docname, line))


class Reading:
    def __init__(self, app: Sphinx) -> None:
        self._app = app
        self._launcher: Launcher | None = None

    @cached_property
    def inputs(self) -> str:
        """A hash of all that a page's results depend on, but for the page itself."""
        app, config = self._app, self._app.config
        files = freshness.hash_inputs(Path(app.srcdir).parent, config.page_inputs)
        return freshness.digest(files, config.figure_dpi, config.kernel_fork, config.kernel_preload)

    @property
    def recordings(self) -> freshness.Recordings:
        return freshness.Recordings(Path(self._app.doctreedir), self.inputs)

    def start(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        if not docnames:
            return
        config = app.config
        preload = (*config.kernel_preload, *OWN_MODULES)
        # A parent gains one page nothing, and that page may need no kernel at all.
        fork = CAN_FORK and config.kernel_fork and len(docnames) > 1
        self._launcher = Launcher(Settings(preload, config.figure_dpi, config.cell_timeout, fork))
        nbformat.v4.new_notebook()  # Compiles its schema now, and not again in every worker.
        # Sphinx hands its workers pages in batches, which leaves one working long after the rest.
        sphinx.builders.make_chunks = self._one_by_one  # type: ignore[attr-defined,assignment]

    def stop(self, *_: Any) -> None:
        sphinx.builders.make_chunks = make_chunks  # type: ignore[attr-defined]
        if self._launcher:
            self._launcher.close()
            self._launcher = None

    def open_page(self) -> PageRun:
        assert self._launcher
        env = self._app.env
        source = env.doc2path(env.docname).read_text(encoding="utf-8")
        earlier = [] if self._app.fresh_env_used else self.recordings.load(env.docname)
        kernel = Replay(self._launcher.start_kernel, earlier)
        page = PageRun(kernel, source, partial(report, env.docname))
        page.start(env.config.kernel_setup)
        env.current_document[markup.RUN] = page
        return page

    def keep_results(self, app: Sphinx, doctree: nodes.document) -> None:
        docname, page = app.env.docname, app.env.current_document.get(markup.RUN)
        results(app.env)[docname] = [] if not page else None if page.stopped else page.entries
        if page:
            self.recordings.save(docname, [] if page.stopped else page.kernel.recording)

    def _one_by_one(self, docnames: list[str], workers: int) -> list[list[str]]:
        """The longest first, but for autodoc's pages, which are short and slow."""

        def turn(docname: str) -> tuple[bool, int]:
            source = self._app.env.doc2path(docname).read_bytes()
            return b".. auto" not in source, -len(source)

        pages = sorted(docnames, key=turn)
        # Sphinx gives each worker one from the front, then takes from the back.
        return [[page] for page in pages[:workers] + pages[workers:][::-1]]


def merge_results(
    app: Sphinx, env: BuildEnvironment, docnames: list[str], other: BuildEnvironment
) -> None:
    results(env).update({docname: results(other)[docname] for docname in docnames})


def flag_typed_numbers(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname not in app.config.measured_pages:
        for line, message in typed_numbers(source[0]):
            report(docname, line, message)


def flag_included_numbers(app: Sphinx, path: Path, docname: str, source: list[str]) -> None:
    for line, message in typed_numbers(source[0]):
        logger.warning("%s", message, location=f"{app.srcdir / path}:{line}")


def setup(app: Sphinx, reading: Reading) -> None:
    mystnb.install(reading.open_page)
    app.connect("env-before-read-docs", reading.start)
    app.connect("env-updated", reading.stop)
    app.connect("build-finished", reading.stop)
    app.connect("source-read", flag_typed_numbers, priority=100)
    app.connect("include-read", flag_included_numbers)
    app.connect("doctree-read", reading.keep_results)
    app.connect("env-merge-info", merge_results)
    app.connect("env-purge-doc", lambda app, env, docname: results(env).pop(docname, None))
