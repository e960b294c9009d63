"""Jupyter Server, with its kernel API under `API_PREFIX` and the site's files everywhere else.

Anyone on this machine may read the site. The API needs the token and the site's own origin.
"""

import os
import secrets
import signal
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.auth.identity import IdentityProvider
from jupyter_server.serverapp import ServerApp
from tornado.netutil import bind_sockets
from tornado.web import RequestHandler, StaticFileHandler
from traitlets.config import Config

from autograder.core.errors import InputError
from autograder.core.i18n import _, get_language

HOST = "127.0.0.1"
API_PREFIX = "/jupyter/"
_IDLE_KERNEL_SECONDS = 120  # For a kernel whose page closed without shutting it down.
_MAX_MESSAGE_BYTES = 32 * 2**20  # The page sends a handout of up to 20 MB, in Base64.
_CONNECT_SCRIPT = Path(__file__).with_name("connect.js")


class TokenOnlyIdentityProvider(IdentityProvider):
    """Has no login cookie, which a browser would also send to every other port of `HOST`."""

    def get_user_cookie(self, handler: RequestHandler) -> None:
        """Ignore the cookies of `handler`."""

    def set_login_cookie(self, handler: RequestHandler, user: Any) -> None:
        """Set no cookie for `user`."""

    def should_check_origin(self, handler: RequestHandler) -> bool:
        """Check every origin. By default, Jupyter exempts a request that has the token."""
        return True

    def get_handlers(self) -> list[tuple[str, object]]:
        """Return no login page."""
        return []


class SiteHandler(StaticFileHandler):
    """Serves the site's files, and adds the setting `connect_script` to the head of each page."""

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'")

    def compute_etag(self) -> None:
        """Disable ETags: Tornado caches them by path, so they would outlive a rebuild."""

    @allow_unauthenticated
    async def get(self, path: str, include_body: bool = True) -> None:
        if path and not path.endswith((".html", "/")):
            await super().get(path, include_body)
            return
        self.path = self.parse_url_path(path)
        absolute_path = self.get_absolute_path(self.root, self.path)
        if page_path := self.validate_absolute_path(self.root, absolute_path):
            self.set_extra_headers(path)
            marker = b'<meta charset="utf-8">'
            script = self.settings["connect_script"].encode()
            self.write(Path(page_path).read_bytes().replace(marker, marker + script, 1))


class SiteServer(ServerApp):
    """Reads no Jupyter configuration and loads no extension, since either may relax a check."""

    default_services = ("kernels",)  # type: ignore[assignment]
    site_directory: Path

    def load_config_file(self, *args: Any, **kwargs: Any) -> None:
        """Skip the user's configuration."""

    def find_server_extensions(self) -> None:
        """Skip the installed extensions."""

    def init_signal(self) -> None:
        """Stop the kernels and the server at the first Ctrl+C, or when the terminal closes."""
        for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
            signal.signal(getattr(signal, name), lambda *_: self.stop(from_signal=True))

    @property
    def connection_url(self) -> str:
        """The home page in the command's language, to which Jupyter appends the token."""
        language = get_language()
        has_directory = Path(self.site_directory, language).is_dir()
        return f"http://{HOST}:{self.port}/{f'{language}/' if has_directory else ''}"


def _require_free_port(port: int) -> None:
    try:
        for listener in bind_sockets(port, HOST):
            listener.close()
    except OSError as error:
        message = _(
            "Port {port} is not available ({reason}). Stop the server that uses it, or choose "
            "another with `--port`. The browser saves your work separately for each port."
        )
        raise InputError(message.format(port=port, reason=error.strerror)) from None


def _build_config(port: int, open_browser: bool) -> Config:
    return Config(
        ServerApp={
            "ip": HOST,
            "port": port,
            "port_retries": 0,  # On another port, the page would not find the saved work.
            "base_url": API_PREFIX,
            "default_url": API_PREFIX,
            "open_browser": open_browser,
            "allow_root": True,
            "allow_remote_access": False,
            "allow_unauthenticated_access": True,  # Only handlers that do not ask for the token.
            "identity_provider_class": TokenOnlyIdentityProvider,
            "cookie_secret": secrets.token_bytes(),
            "tornado_settings": {"websocket_max_message_size": _MAX_MESSAGE_BYTES},
            "log_level": "ERROR",
        },
        IdentityProvider={"token": secrets.token_hex(24)},
        # With no directories, "python3" is this interpreter, whatever kernels are installed.
        KernelSpecManager={"kernel_dirs": [], "allowed_kernelspecs": {"python3"}},
        MappingKernelManager={
            "cull_idle_timeout": _IDLE_KERNEL_SECONDS,
            "cull_interval": 30,
            "transport_encryption": "auto",
        },
        KernelManager={"shutdown_wait_time": 1.0},
        KernelRestarter={"restart_limit": 0},  # The page starts another kernel itself.
    )


def run_server(site_directory: Path, course_directory: Path, port: int, open_browser: bool) -> None:
    """Serve `site_directory` until interrupted. Kernels import from `course_directory`."""
    _require_free_port(port)
    os.environ.pop("MPLBACKEND", None)  # A kernel then sends its plots to the page.
    # The safe path keeps a learner's own `solutions.py` from hiding the course's.
    import_paths = filter(None, [str(course_directory), os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(import_paths), PYTHONSAFEPATH="1")
    server = SiteServer(config=_build_config(port, open_browser))
    server.site_directory = site_directory
    server.initialize([])
    attributes = f'data-server-id="{secrets.token_hex(8)}" data-api-url="{API_PREFIX}"'
    script = f"<script {attributes}>{_CONNECT_SCRIPT.read_text('utf-8')}</script>"
    server.web_app.settings["connect_script"] = script
    options = {"path": str(site_directory), "default_filename": "index.html"}
    handlers = [(rf"(?!{API_PREFIX})/(.*)", SiteHandler, options)]
    server.web_app.add_handlers(".*", handlers)  # type: ignore[no-untyped-call]
    message = _("To run code, open this address, and do not share it. Ctrl+C stops the server.")
    address = f"{server.connection_url}?token={server.identity_provider.token}"
    server.io_loop.add_callback(print, message, address, sep="\n", flush=True)
    server.start()
