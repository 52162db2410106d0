"""A report's size, and its speed in headless Chromium on a laptop's screen."""

import json
import shutil
import time
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

from regionwise.core.errors import InputError

_SHOW = """async () => {
    const { catalogue } = await import("catalogue"), { go } = await import("address"), seconds = [];
    const held = catalogue.names.filter((_, i) => catalogue.block[i] >= 0);
    for (let i = 0; i < 20; i++) {
        const start = performance.now();
        await go({ show: held[Math.floor((i * held.length) / 20)] });
        await new Promise(requestAnimationFrame);
        seconds.push((performance.now() - start) / 1000);
    }
    return seconds;
}"""
_PAN = """async () => {
    const seconds = [];
    for (let i = 0, last = await new Promise(requestAnimationFrame); i < 90; i++) {
        map.dispatchEvent(new KeyboardEvent("keydown", { key: i % 20 < 10 ? "ArrowLeft" : "ArrowRight" }));
        const now = await new Promise(requestAnimationFrame);
        seconds.push((now - last) / 1000);
        last = now;
    }
    return seconds;
}"""


def time_page(path: Path) -> pd.DataFrame:
    """`baseline_frame_seconds` is a frame of the same page at rest."""
    if not (chromium := shutil.which("chromium")):
        raise InputError("timing a report needs chromium on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 1440, "height": 900})
        start = time.perf_counter()
        page.goto(path.resolve().as_uri())
        page.wait_for_selector("[aria-busy=false]")
        row = {"megabytes": path.stat().st_size / 1e6, "open_seconds": time.perf_counter() - start}
        features = json.loads(page.text_content("#payload") or "")["features"]
        row |= {"features": features["kept"], "held": features["held"], "held_denoised": features["held_denoised"]}
        timings = {"baseline_frame": _PAN.replace("keydown", "keyup"), "frame": _PAN, "feature": _SHOW}
        for name, script in timings.items():
            seconds = pd.Series(page.evaluate(script))
            row |= {f"{name}_seconds": seconds.median(), f"{name}_seconds_p95": seconds.quantile(0.95)}
    return pd.DataFrame([row])
