import signal

import pytest


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A shell starts a background job with SIGINT ignored, and the tests that send it would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
