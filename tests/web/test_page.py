import base64
import io
import zlib

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

BALL = """\
# A red ball
particles:
  ball: {count: 1, life: 99, size: 0.3, color: [1, 0, 0], position: [0.5, 0, 0.5]}  # kept
camera: {position: [0, -4, 0.5], look_at: [0, 0, 0.5]}
"""


def fragment_of(text):
    return "#scene=" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


class Page:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def open(self, fragment):
        self.browser.get("about:blank")
        self.browser.get(self.address + fragment)

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def wait_for(self, condition):
        WebDriverWait(self.browser, 120, 0.1).until(lambda _: condition())

    def picture(self):
        return np.asarray(Image.open(io.BytesIO(self["view"].screenshot_as_png)).convert("RGB"), int)

    def spot(self, channel):
        """The count of the pixels in which one channel stands out, and how far right of the middle they lie."""
        picture = self.picture()
        columns = np.nonzero(2 * picture[..., channel] - picture.sum(axis=2) > 60)[1]
        return len(columns), columns.mean() - picture.shape[1] / 2 if len(columns) else 0


@pytest.fixture
def page(browser, address):
    browser.get_log("browser")  # which empties it
    yield Page(browser, address)
    browser.get("about:blank")
    assert [
        entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE" or "GL_INVALID" in str(entry)
    ] == []


def test_a_newcomer_sees_the_campfire_burn_and_picks_another_preset(page):
    page.open("")
    page.wait_for(lambda: (page.picture()[..., 0] > 200).sum() > 200)
    first = page.picture()
    page.wait_for(lambda: np.abs(page.picture() - first).max() > 60)
    Select(page["presets"]).select_by_visible_text("snow")
    page.wait_for(lambda: "particles" in page["status"].text and "voxels" not in page["status"].text)
    assert page.browser.current_url.endswith("#preset=snow") and not page["problem"].is_displayed()


def test_sliders_typing_and_orbiting_show_and_the_link_keeps_the_text(page):
    page.open(fragment_of(BALL))
    page.wait_for(lambda: page.spot(0)[1] > 50)
    page["pause"].click()
    area = page.spot(0)[0]
    page.browser.find_element("name", "particles.ball.size").send_keys(Keys.END)
    page.wait_for(lambda: page.spot(0)[0] > 6 * area)
    larger = BALL.replace("size: 0.3", "size: 0.9")
    assert page["scene"].get_property("value") == larger

    drag = ActionChains(page.browser).move_to_element_with_offset(page["view"], -200, 0).click_and_hold()
    drag.move_by_offset(400, 0).release().perform()
    page.wait_for(lambda: page.spot(0)[1] < -30)

    page["scene"].send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "render: {backgrund: [0, 0, 1]}")
    page.wait_for(lambda: 'did you mean "background"' in page["problem"].text)
    page["scene"].send_keys(Keys.LEFT * 15, "o")
    page.wait_for(lambda: page.picture()[-5, 5, 2] == 255 and not page["problem"].is_displayed())
    page["share"].click()
    page.wait_for(lambda: page["share"].text != "Copy link")
    page.open(page.browser.current_url.removeprefix(page.address))
    page.wait_for(lambda: page["scene"].get_property("value") == larger + "render: {background: [0, 0, 1]}")


def test_a_links_text_stays_text(page):
    markup = "<img src=x onerror=alert(1)></textarea><b>"
    page.open(fragment_of(f"# {markup}\nparticles: {{'{markup}': {{rate: 5}}}}"))
    page.wait_for(lambda: markup in page["sliders"].get_property("textContent"))
    assert page["about"].text == markup
    page.browser.get(page.address + fragment_of(f"'{markup}': 1"))
    page.wait_for(lambda: "<img" in page["problem"].text)
    assert page.browser.title == "Wick" and not page.browser.find_elements("css selector", "img, b")


@pytest.mark.parametrize(
    "fragment, words",
    [
        (fragment_of("#" * 50_000_000), "longer than the limit"),
        (fragment_of(BALL)[:-20], "damaged"),
        ("#preset=bonfyre", "No preset"),
        (fragment_of("particles: {p: {count: 1e8}}"), "memory limit"),
        (fragment_of(BALL.replace("count: 1,", "count: 20000,").replace("size: 0.3", "size: 50")), "too many times"),
        (fragment_of("fire: {voxel_size: 0.002, sources: {a: {shape: {type: box, size: 9}}}}"), "over the limit"),
        (fragment_of("particles: {p: {rate: 5e6, life: 1, size: 0}}\nwarm_up: 600"), "too large"),
        (fragment_of("solids: {a: {shape: {type: mesh, file: /etc/a.obj}}}"), "loader"),
    ],
    ids=["long", "cut", "unknown", "crowded", "overdrawn", "fine", "endless", "file"],
)
def test_a_bad_or_too_large_link_is_refused_and_the_tab_goes_on(page, fragment, words):
    page.open(fragment)
    page.wait_for(lambda: page["problem"].text != "")
    assert words in page["problem"].text
    Select(page["presets"]).select_by_visible_text("sparks")
    page.wait_for(lambda: "particles" in page["status"].text and not page["problem"].is_displayed())
