"""A stand-in for the Hugging Face hub on loopback, which serves folders as repositories."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import huggingface_hub


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folders = {}  # by repository, and by branch or commit
        self.asked = []

    def add(self, name, folder, branch="main"):
        commit = hashlib.sha1(str(folder).encode()).hexdigest()
        self.folders |= {(name, key): (Path(folder), commit) for key in (branch, commit)}
        return commit


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.asked.append((self.command, path))
        address = r"/(?:api/models/)?([^/]+/[^/]+)(?:/(resolve|tree|revision)/([^/]+)/?(.*))?"
        name, action, revision, file = (
            re.fullmatch(address, path) or re.match("()" * 4, "")
        ).groups()
        folder, commit = self.server.folders.get((name, revision or "main"), (None, ""))
        if folder is None:
            return self.answer(404, b"", {"X-Error-Code": "RepoNotFound"})
        if action != "resolve":
            files = [
                {"type": "file", "path": held.name, "size": held.stat().st_size, "oid": commit}
                for held in (folder / (file or "")).glob("*")
            ]
            siblings = [{"rfilename": entry["path"]} for entry in files]
            about = files if action == "tree" else {"id": name, "sha": commit, "siblings": siblings}
            return self.answer(200, json.dumps(about).encode(), {})
        if not (folder / file).is_file():
            return self.answer(404, b"", {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
        content = (folder / file).read_bytes()
        tag = hashlib.sha256(content).hexdigest()
        return self.answer(200, content, {"ETag": f'"{tag}"', "X-Repo-Commit": commit})

    do_HEAD = do_GET

    def answer(self, status, content, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch, cache):
    """Point this process's hub client at a new stand-in, with an empty cache."""
    with Hub() as hub:
        address, constants = f"http://127.0.0.1:{hub.server_port}", huggingface_hub.constants
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", address)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # it remembers an address
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.shutdown()
