"""Photos in the chat window, in a real browser."""

from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.photos import menu, portrait

pytestmark = pytest.mark.usefixtures("captioner")  # compiled before anyone waits for it

BRING = """([kind, files]) => {
  const data = new DataTransfer();
  for (const [name, content] of files)
    data.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
  const how = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  const event = new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, how);
  document.querySelector("#text").dispatchEvent(event);
}"""


def bring(page, kind, **files):
    expect(page.locator("#text")).to_be_visible()
    page.evaluate(BRING, [kind, [[name, b64encode(content).decode()] for name, content in files.items()]])


def test_a_dropped_photo_is_described_drawn_and_corrected_but_not_kept(page):
    bring(page, "drop", aunt=portrait())
    english, french = page.locator(".received").first, page.locator(".received").last
    expect(english).to_contain_text("My guess · English")
    expect(french).to_contain_text("My guess · French")
    expect(page.get_by_alt_text("Your photo")).to_be_visible()
    english.get_by_role("button", name="Heatmap").click()
    expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 1280)
    page.keyboard.press("Escape")
    english.get_by_role("button", name="Correct").click()
    english.get_by_role("textbox").fill("An admiral.")
    page.keyboard.press("Enter")
    expect(english).to_contain_text("Corrected")
    page.reload()
    expect(page.locator(".sent")).to_contain_text("A photo, which was not kept")
    expect(english.locator(".text")).to_have_text("An admiral.")
    french.get_by_role("button", name="Heatmap").click()
    expect(page.get_by_role("status")).to_contain_text("Send it again")


def test_pasted_and_chosen_files_are_each_answered(page):
    bring(page, "paste", menu=menu(), notes=b"Not a picture")
    expect(page.locator(".notice")).to_contain_text(["I can't tell", "not a JPEG"])
    large = {"name": "large.jpg", "mimeType": "image/jpeg", "buffer": portrait() + bytes(3_000_000)}
    page.locator("input[type=file]").set_input_files(large)
    expect(page.locator(".received")).to_have_count(2)


def test_the_server_refuses_a_photo_past_the_limit(server):
    for content in (bytes(20_000_001), iter([bytes(20_000_001)])):
        assert server.http.post("/chat/photos", content=content).status_code == 413
