import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants


@pytest.fixture
def hub(monkeypatch):
    """A hub on this machine, whose every repository holds `files`."""

    class Hub(BaseHTTPRequestHandler):
        files, damaged, asked = {}, {}, []

        def do_HEAD(self):
            self.name = self.path.rpartition("/")[2]
            self.asked.append(self.name)
            content = self.files.get(self.name, b"")
            self.send_response(200 if content else 404)
            if not content:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Repo-Commit", "0" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write((self.files | self.damaged).get(self.name, b""))

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield Hub
        server.shutdown()


@pytest.fixture
def no_weights_yet(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "weights"))
