import chromium
import pytest


@pytest.fixture(scope="session")
def browser():
    if not (chromium.BROWSER and chromium.DRIVER):
        pytest.skip("needs chromium and chromedriver")
    started = chromium.start()
    yield started
    started.quit()
