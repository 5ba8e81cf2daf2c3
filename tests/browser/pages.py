import io
from pathlib import Path

from PIL import Image


def open_post(page, html):
    Path("post.html").write_text(f'<!doctype html><meta charset="utf-8"><body style="margin:16px">{html}', "utf-8")
    page.goto(Path("post.html").resolve().as_uri())


def shown(element):
    return Image.open(io.BytesIO(element.screenshot())).convert("RGB")
