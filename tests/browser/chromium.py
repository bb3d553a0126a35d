"""As much of WebDriver as the report's test needs, on the standard library alone."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess

LEFT, RIGHT, DOWN, ENTER, ESCAPE, TAB = "\ue012", "\ue014", "\ue015", "\ue007", "\ue00c", "\ue004"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage"]


def is_installed():
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


class Chromium:
    def __init__(self):
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE,
                                       text=True)
        self.session = ""
        try:
            started = map(re.compile(r"successfully on port (\d+)").search, self.driver.stdout)
            self.port = int(next(filter(None, started))[1])
            flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
            self.session = "/" + self.request("", capabilities={"alwaysMatch": {
                "goog:loggingPrefs": {"browser": "ALL"},
                "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags},
            }})["sessionId"]
            self.request("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params={
                "width": 1440, "height": 760, "deviceScaleFactor": 1, "mobile": False})
        except BaseException:
            self.close()
            raise

    def close(self):
        with self.driver:
            try:
                if self.session:
                    self.request("", "DELETE")
            finally:
                self.driver.terminate()

    def request(self, path, method="POST", **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        connection.request(method, "/session" + self.session + path,
                           json.dumps(body) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        if response.status != 200:
            raise RuntimeError(value["message"])
        return value

    def open(self, url):
        self.request("/url", url="about:blank")
        self.request("/url", url=url)

    def evaluate(self, expression, *arguments):
        return self.request("/execute/sync", script="return " + expression, args=arguments)

    def texts(self, selector):
        """Of the matching elements that are displayed."""
        return self.evaluate("[...document.querySelectorAll(arguments[0])]"
                             ".filter(e => e.checkVisibility()).map(e => e.textContent)", selector)

    def press(self, keys):
        actions = [{"type": move, "value": key} for key in keys for move in ("keyDown", "keyUp")]
        self.request("/actions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def click(self, selector, text=""):
        """Clicks the first match whose text starts with `text`."""
        element = self.evaluate("[...document.querySelectorAll(arguments[0])]"
                                ".find(e => e.textContent.startsWith(arguments[1]))",
                                selector, text)
        self.request(f"/element/{next(iter(element.values()))}/click")

    def console(self):
        return self.request("/se/log", type="browser")

    def screenshot(self):
        return base64.b64decode(self.request("/screenshot", "GET"))
