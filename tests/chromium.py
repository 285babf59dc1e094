"""Headless Chromium that keeps off the network and logs what a page does."""

import json
import os
import shutil

from selenium import webdriver

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")


def start():
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    for flag in ("headless=new", "disable-dev-shm-usage", "disable-background-networking", "disable-component-update"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    if os.geteuid() == 0:  # Chromium does not start as root otherwise
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(DRIVER))


def emulate(browser, width, height=900, scheme="light", scale=1):
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": width < 600}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    )


def visit(browser, file):
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get(file.as_uri())


def assert_quiet(browser):
    """The page has asked for nothing but itself, and has logged no error."""
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in requests if not url.startswith("data:")} == {browser.current_url}
    assert browser.get_log("browser") == []


def texts(browser, selector):
    """Give the text of each element that matches and can be seen."""
    found = "[...document.querySelectorAll(arguments[0])]"
    return browser.execute_script(f"return {found}.filter(e => e.checkVisibility()).map(e => e.textContent)", selector)
