"""Remake the images in this folder from the real app, on the demo: python screenshots/make.py"""

import asyncio
import os
from pathlib import Path

import resvg_py

from driftmap.tui.app import DriftmapApp
from driftmap.tui.idle import settle
from driftmap.workspace.demo import SAMPLE_REPLY, temporary_sample

WIDE, SMALL = (132, 36), (80, 24)
PAY = ["g", *"pay", "enter"]
SHOTS = {
    "explorer": (WIDE, "dark", ["4", *"jjj"]),
    "menu": (WIDE, "dark", ["5", "question_mark"]),
    "proof": (WIDE, "dark", ["8", "n", "n"]),
    "queue": (WIDE, "dark", ["5", "a"]),
    "proposal": (WIDE, "dark", ["g", *"fraud", "enter", "v", "t"]),
    "review": (WIDE, "dark", ["F", "w"]),
    "calls": (WIDE, "dark", ["g", *"::transfer", "enter", "3", *"jlkll"]),
    "impact": (WIDE, "dark", ["g", *"::transfer", "enter", "6", *"jjjjj"]),
    "slice": (WIDE, "dark", [*PAY, "7", "enter", *"add a currency to transfer()", "enter", "-", "-", "-"]),
    "plan": (WIDE, "dark", ["F", "w", "w", "g", *"money.py", "enter", "M", "enter", "B", *"j" * 10]),
    "map": ((100, 20), "dark", ["g", *"src/shop", "enter", "m", "n"]),
    "light": (WIDE, "light", [*PAY, "8"]),
    "colour-blind": (WIDE, "colour-blind", [*PAY, "2", "j"]),
    "small": (SMALL, "dark", PAY),
}


def png(svg: str) -> bytes:
    # The SVG names a web font, which the renderer does not fetch.
    return bytes(resvg_py.svg_to_bytes(svg_string=svg.replace("Fira Code", "DejaVu Sans Mono")))


async def shoot(size: tuple[int, int], theme: str, keys: list[str]) -> bytes:
    with temporary_sample() as root:
        app = DriftmapApp(root, theme=theme, watch=False, sample_reply=SAMPLE_REPLY)
        async with app.run_test(size=size) as pilot:
            await settle(pilot)
            for key in keys:
                await pilot.press(key)
                await settle(pilot)
            return png(app.export_screenshot())


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    for name, shot in SHOTS.items():
        Path(__file__).with_name(f"{name}.png").write_bytes(asyncio.run(shoot(*shot)))
