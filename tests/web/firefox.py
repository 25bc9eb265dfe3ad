"""The system's Firefox, kept to loopback and driven over its own Marionette protocol."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

from tests.support.delivery import wait_until
from tests.support.functions import free_ports

_PREFERENCES = {
    # Everything but loopback goes to a proxy that is not there.
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


def executable():
    return next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.send("WebDriver:NewSession", timeouts={"implicit": 30_000})

    def send(self, command, **parameters):
        body = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(body), body))
        self._stream.flush()
        *_, error, result = self._receive()
        assert error is None, error
        return result.get("value", result) if isinstance(result, dict) else result

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def run(self, script):
        return self.send("WebDriver:ExecuteScript", script=script, args=[])

    def find(self, xpath):
        """Waits for it."""
        [id] = self.send("WebDriver:FindElement", using="xpath", value=xpath).values()
        return id

    def press(self, words):
        self.send("WebDriver:ElementClick", id=self.find(f'//button[contains(., "{words}")]'))

    def enter_the_panel(self):
        root = self.send("WebDriver:GetShadowRoot", id=self.find('//*[@class="claimline-panel"]'))
        [id] = root.values()
        find = {"shadowRoot": id, "using": "css selector", "value": "iframe"}
        [frame] = self.send("WebDriver:FindElementFromShadowRoot", **find).values()
        self.send("WebDriver:SwitchToFrame", element=frame)


@contextmanager
def firefox(profile):
    port, nowhere = free_ports(2)
    ports = {"marionette.port": port} | {
        f"network.proxy.{p}_port": nowhere for p in ("http", "ssl")
    }
    profile.mkdir()
    preferences = (json.dumps(pair)[1:-1] for pair in (_PREFERENCES | ports).items())
    (profile / "user.js").write_text("".join(f"user_pref({each});\n" for each in preferences))
    flags = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    def connected():
        with suppress(ConnectionError):
            return socket.create_connection(("127.0.0.1", port), timeout=90)

    with subprocess.Popen([executable(), *flags, "--profile", profile], **quiet) as process:
        try:
            with wait_until(connected, 90, "Firefox") as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
