from urllib.error import HTTPError

import pytest
from libretranslatepy import LibreTranslateAPI

from bot.web.app import WINDOW
from bot.web.guard import MAX_BODY_BYTES

KEY = "correct horse battery é"


def test_only_loopback_names_are_served(server):
    def status(host):
        return server.http.get("/chat/messages", headers={"Host": host}).status_code

    assert {status(host) for host in ("localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:8765")} == {200}
    foreign = ("site.example", "localhost.site.example", f"127.0.0.1.site.example:{server.port}", "")
    assert {status(host) for host in foreign} == {403}


def test_other_pages_are_refused(server):
    def status(path, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return server.http.get(path, headers=headers).status_code

    for path in ("/languages", "/chat/messages"):
        assert status(path, Origin=server.url) == 200
        for origin in ("https://site.example", "null", "http://127.0.0.1:1"):
            assert status(path, Origin=origin) == 403
        assert status(path, Sec_Fetch_Site="cross-site") == status(path, Sec_Fetch_Site="same-site") == 403
    assert status("/", Sec_Fetch_Site="cross-site") == 200
    assert status("/languages", Origin="moz-extension://abc") == 200
    assert status("/chat/messages", Origin="moz-extension://abc") == 403
    assert "frame-ancestors 'none'" in server.http.get("/").headers["Content-Security-Policy"]


def test_a_key_closes_the_api(server):
    server.restart(access_key=KEY)
    assert LibreTranslateAPI(server.url, KEY).translate("Thank you", "en", "fr") == "Merci"
    for key, status in ((None, "400"), ("wrong", "403")):
        with pytest.raises(HTTPError, match=status):
            LibreTranslateAPI(server.url, key).detect("Thank you")
    assert server.http.get("/languages", headers={"Host": "tandem.example"}).status_code == 200


def test_a_key_closes_every_route_of_the_window(server):
    server.restart(access_key=KEY)
    for route in (route for part in WINDOW for route in part.router.routes):
        path = "/chat" + route.path.format_map(dict.fromkeys(route.param_convertors, 1))
        for headers in ({}, {"X-Access-Key": "wrong"}):
            assert server.http.request(min(route.methods), path, headers=headers).status_code == 401, path


def test_a_large_body_is_refused_whether_or_not_it_says_so(server):
    body = b"q=" + b"a" * MAX_BODY_BYTES
    declared = server.http.post("/translate", content=body)
    assert declared.status_code == 413 and str(MAX_BODY_BYTES) in declared.json()["error"]
    chunked = server.http.post(
        "/translate", content=iter([body]), headers={"Content-Type": "application/json"}
    )
    assert chunked.status_code == 413
