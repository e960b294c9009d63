"""`linreg serve`: open the site, with every exercise and cell runnable."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.serving.site_files import extract_course, find_site, open_site

DEFAULT_PORT = 8000  # Reports link to it.
_REQUIRED_PACKAGES = ("jupyter_server", "ipykernel")


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add, site_help = parser.add_argument, _("a built site, or its zip; by default linreg-site.zip")
    add("site", nargs="?", type=Path, metavar="SITE", help=site_help)
    add("--port", type=int, default=DEFAULT_PORT, help=_("by default 8000; 0 picks a free port"))
    add("--no-browser", action="store_true", help=_("only print the address"))


def run_command(options: Namespace) -> int:
    """Serve `options.site` on `options.port` until interrupted."""
    if not 0 <= options.port < 2**16:
        raise InputError(_("`--port` must be from 0 to 65535."))
    if not all(map(find_spec, _REQUIRED_PACKAGES)):
        command = f"python -m pip install {' '.join(_REQUIRED_PACKAGES)}"
        raise InputError(_("This needs Jupyter. Run `{command}`.").format(command=command))
    from autograder.serving.server import run_server

    source = options.site or find_site()
    with TemporaryDirectory(prefix="linreg-", ignore_cleanup_errors=True) as scratch:
        site_directory = open_site(source, Path(scratch, "site"))
        course_directory = extract_course(site_directory, Path(scratch, "course"))
        print(_("Serving {path}").format(path=source))
        run_server(site_directory, course_directory, options.port, not options.no_browser)
    return 0
