"""What the tests against real servers share."""

import pytest
from support import run


def measure_live(command, *arguments, codes=(0,)):
    """As `measure`. So small a model may never end its reply, and whether it does differs between processors."""
    outcome = run(command, *arguments, "--json", "-")
    if outcome.code == 2 and "the reply was cut off" in outcome.err:
        pytest.skip("the server took the requests, but the model did not end its replies")
    assert outcome.code in codes, outcome.err
    return outcome.json
