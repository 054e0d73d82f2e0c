import http.server
import threading

import pytest
from huggingface_hub import close_session, constants

from engine.encoders.weights import PublishedWeights
from engine.errors import MissingWeightsError
from engine.progress import ignore_progress

pytestmark = pytest.mark.usefixtures("no_weights_yet")
WEIGHTS = PublishedWeights("toy", "maker/toy", "0" * 40, "0" * 64, 1, "MIT")


class LockedProxy(http.server.BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(407)


def test_the_offline_switch_is_named(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(MissingWeightsError, match="HF_HUB_OFFLINE is set"):
        WEIGHTS.fetch(ignore_progress)


def test_a_proxy_that_refuses_is_named(monkeypatch, request):
    with http.server.HTTPServer(("127.0.0.1", 0), LockedProxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        place = f"127.0.0.1:{proxy.server_port}"
        monkeypatch.setenv("https_proxy", f"http://{place}")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", f"https://{place}/file")
        close_session()  # It reads the environment only as it opens.
        request.addfinalizer(close_session)
        try:
            with pytest.raises(MissingWeightsError, match="the proxy refused"):
                WEIGHTS.fetch(ignore_progress)
        finally:
            proxy.shutdown()
