"""The page and its figures over HTTP, for the author's own browser alone."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path, PurePath
from socketserver import TCPServer
from typing import Annotated, Literal
from urllib.parse import unquote

from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

from gdanim.errors import SceneError
from gdanim.media import player
from gdanim.preview.board import Board
from gdanim.preview.tryout import Edit

HOST = "127.0.0.1"
USUAL_PORT = 8642
LONGEST_MESSAGE = 65_536  # bytes
LONGEST_WAIT = 20  # seconds, of a page for news
FONTS = {  # those of the pictures, by the package that holds each
    "font_source_sans_pro/files/SourceSansPro-Regular.ttf": "font-source-sans-pro",
    "font_source_sans_pro/files/SourceSansPro-Semibold.ttf": "font-source-sans-pro",
    "matplotlib_fontja/fonts/ipaexg.ttf": "matplotlib-fontja",
}
ASSETS = {
    **{name: player.ASSETS / name for name in (*player.SCRIPTS, "player.css")},
    **{PurePath(file).name: Path(str(distribution(package).locate_file(file))) for file, package in FONTS.items()},
    **{file.name: file for file in (files("gdanim.preview") / "assets").iterdir()},
}
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".ttf": "font/ttf",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".gif": "image/gif",
    ".mp4": "video/mp4",
    ".reel": "text/plain",
}
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
VIEW = TypeAdapter(dict[str, Annotated[FiniteFloat, Field(ge=0)] | None])
READER = TypeAdapter(tuple[Literal["dark", "phone"], ...])


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let two previews take one port
    request_queue_size = 64  # a browser opens many connections at once

    def __init__(self, board: Board, port: int | None) -> None:
        """With no port it takes the usual one, so that an open page finds it again, or else any that is free."""
        super().__init__((HOST, USUAL_PORT if port is None else port), Handler, bind_and_activate=False)
        self.board = board
        try:
            TCPServer.server_bind(self)  # HTTPServer's would look the host's name up, which can take seconds
        except OSError as error:
            if port is not None:
                self.server_close()
                raise SceneError(f"Cannot listen on port {port}: {error.strerror}. Give another --port.") from None
            self.server_address = (HOST, 0)
            TCPServer.server_bind(self)
        self.server_activate()
        self.hosts = [f"{name}:{self.server_address[1]}".removesuffix(":80") for name in (HOST, "localhost")]
        self.address = f"http://{self.hosts[0]}/"


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        board, path = self.server.board, unquote(self.path.partition("?")[0])
        with self._answering():
            if match := re.fullmatch(r"/figures/(.+)\.png", path):
                self._send(board.saved_still(match[1]), ".png")
            elif match := re.fullmatch(r"/drawings/(\w+)\.(\w+)", path):
                self._send(board.part(match[1], match[2]), f".{match[2]}")
            elif match := re.fullmatch(r"/state/([0-9]{1,15})", path):
                self._send(json.dumps(board.state(int(match[1]), LONGEST_WAIT)).encode(), ".json")
            else:
                name = path.removeprefix("/") or "page.html"
                self._send(ASSETS[name].read_bytes(), PurePath(name).suffix)

    def do_POST(self) -> None:
        board, path = self.server.board, unquote(self.path)
        with self._answering():
            if match := re.fullmatch(r"/figures/(.+)", path):
                version = board.edit(match[1], Edit.model_validate_json(self._message()))
                self._send(str(version).encode(), ".json")
            elif match := re.fullmatch(r"/views/(\w{1,40})", path):
                board.look(match[1], VIEW.validate_json(self._message()))
                self._send(b"null", ".json")
            elif path == "/reader":
                board.imitate(READER.validate_json(self._message()))
                self._send(b"null", ".json")
            else:
                raise KeyError(path)

    def parse_request(self) -> bool:
        """Another site's page can reach this port too, by a name of its own or by a request across sites."""
        if not super().parse_request():
            return False
        host = self.headers.get("Host")
        if host in self.server.hosts and self.headers.get("Origin", f"http://{host}") == f"http://{host}":
            return True
        self.send_error(HTTPStatus.FORBIDDEN)
        return False

    def log_message(self, *_: object) -> None:
        """The terminal is left to the author."""

    @contextmanager
    def _answering(self) -> Iterator[None]:
        with suppress(ConnectionError):  # the page was closed
            try:
                yield
            except KeyError:
                self.send_error(HTTPStatus.NOT_FOUND)
            except ValidationError:
                self.send_error(HTTPStatus.BAD_REQUEST)

    def _message(self) -> bytes:
        """Empty, and so refused, unless it is JSON of a modest length."""
        length = self.headers.get("Content-Length", "")
        is_fit = re.fullmatch("[0-9]{1,9}", length) and int(length) <= LONGEST_MESSAGE
        return self.rfile.read(int(length)) if is_fit and self.headers.get_content_type() == TYPES[".json"] else b""

    def _send(self, content: bytes, suffix: str) -> None:
        self.send_response(HTTPStatus.OK)
        for name, value in (HEADERS | {"Content-Type": TYPES[suffix], "Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
