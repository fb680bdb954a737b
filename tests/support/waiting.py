import time


def wait_until(condition, what, timeout=60):
    """Return the first true value of `condition()`. `what` names it, or is a function that does."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.01)
    return value
