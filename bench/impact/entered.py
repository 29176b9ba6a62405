"""A pytest plugin that records which test files enter each function. A test that never enters one cannot notice its break."""
import json
import os
import sys

entered = {}
running = ""  # Empty while the project loads.


def on_start(code, _offset):
    entered.setdefault(f"{os.path.relpath(code.co_filename)} {code.co_name}", set()).add(running)
    return sys.monitoring.DISABLE


def pytest_runtest_logstart(location):
    global running
    if running != location[0]:
        running = location[0]
        sys.monitoring.restart_events()


def pytest_sessionfinish():
    sys.monitoring.set_events(sys.monitoring.COVERAGE_ID, 0)
    with open(os.environ["ENTERED_REPORT"], "w", encoding="utf-8") as report:
        json.dump({key: sorted(files) for key, files in entered.items() if not key.startswith("..")}, report)


sys.monitoring.use_tool_id(sys.monitoring.COVERAGE_ID, "entered")
sys.monitoring.register_callback(sys.monitoring.COVERAGE_ID, sys.monitoring.events.PY_START, on_start)
sys.monitoring.set_events(sys.monitoring.COVERAGE_ID, sys.monitoring.events.PY_START)
