"""Takes the manual's screenshots again, from a real bank: `python -m tests.pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.browser import chromium
from tests.servers import free_port, wait_until
from tests.shell import COMMAND, ROOT, Shell, fetch

WIDTH = 1280
MARGIN = 6
SETTING_UP = [
    "run seiche six-fish-bay --where what_ifs>=4 --count 100",
    "ladder seiche --name main",
    "daily seiche five-fish --name dailies --keep-ahead 365",
]
# One worker takes long enough over this for the page to be caught with the job under way.
JOB = "run seiche six-fish --count 9000 --workers 1 --port"


def save(page, name, first, last):
    """Save the page's whole width, from the top of one element to the bottom of another."""
    top, bottom = (page.locator(one).first.bounding_box() for one in (first, last))
    start = max(0, top["y"] - MARGIN)
    clip = {"x": 0, "y": start, "width": WIDTH, "height": bottom["y"] + bottom["height"] + MARGIN - start}
    picture = Image.open(io.BytesIO(page.screenshot(clip=clip, full_page=True))).convert("RGB")
    # A palette keeps the file small.
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(ROOT / "docs" / name, optimize=True)


def six_fish_banked(port):
    series = 'puzzlefarm_puzzles{game="seiche",recipe="six-fish",state="live"} '
    return float(fetch(port, "/metrics")[1].partition(series)[2].partition("\n")[0] or 0)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Shell(Path(folder), COMMAND) as shell,
        chromium() as browser,
    ):
        for line in SETTING_UP:
            shell.run(line)
        page = browser.new_page(viewport={"width": WIDTH, "height": 900})

        port = free_port()
        job = shell.start(JOB, port)
        wait_until(lambda: six_fish_banked(port) > 5000, pause=0.2)
        page.goto(f"http://127.0.0.1:{port}/")
        save(page, "dashboard.png", "body", "#recipes")
        job.finish()

        site = f"http://127.0.0.1:{shell.monitor('sqlite:///puzzlefarm.db')}"
        page.goto(f"{site}/collection?name=main&from=94")
        save(page, "ponds.png", ".puzzle", ".puzzle .drawing")
        page.locator(".puzzle a").first.click()
        page.get_by_role("button", name="Hint").click()
        page.get_by_text("Hint, step 1").wait_for()
        save(page, "puzzle.png", "body", "main")


if __name__ == "__main__":
    main()
