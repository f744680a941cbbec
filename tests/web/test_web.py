"""Tests the page and the renderer in headless Chromium. `./dev web test` runs it.
Usage: test_web.py NATIVE_BIN WEB_BUILD [unittest's arguments]
"""
import base64
import functools
import gzip
import http.server
import io
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
import urllib.parse

from PIL import Image, ImageChops, ImageStat
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

ROOT = pathlib.Path(__file__).resolve().parents[2]
NATIVE, BUILD = (pathlib.Path(each).resolve() for each in sys.argv[1:3])
SIZE = (480, 360)  # and compared at half that, since rasterizers round thin shapes differently
PATIENCE = 300  # seconds; it only ends a hang


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def setUpModule():
    global served, address, browser
    served = pathlib.Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    (served / "site").symlink_to(BUILD / "site")
    (served / "bin").symlink_to(BUILD / "bin")
    shutil.copy(ROOT / "tests/web/cases.js", served)
    (served / "blank.html").write_text('<!doctype html><link rel="icon" href="data:,"><canvas></canvas>')
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=served))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    unittest.addModuleCleanup(server.server_close)
    unittest.addModuleCleanup(server.shutdown)
    address = f"http://127.0.0.1:{server.server_port}"

    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--window-size=730,440", "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
                 "--disable-dev-shm-usage", "--disable-gpu-watchdog", "--no-proxy-server",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # or it will not start as root
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    options.ignore_local_proxy_environment_variables()
    webdriver.remote.remote_connection.RemoteConnection.set_timeout(2 * PATIENCE)
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    unittest.addModuleCleanup(browser.quit)
    browser.set_script_timeout(PATIENCE)


def call(function, *arguments):
    """One of cases.js, in the page that is open."""
    return browser.execute_script(
        "return import('/cases.js').then((cases) => cases[arguments[0]](...arguments[1]))", function, arguments)


def picture_from(data_url):
    return Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGB")


def share_beyond(first, second, levels):
    """Of the pixels, in which some channel differs by more than that."""
    gaps = functools.reduce(ImageChops.lighter, ImageChops.difference(first, second).split())
    return sum(gaps.histogram()[levels + 1:]) / (first.width * first.height)


def mean_gap(first, second):
    return max(ImageStat.Stat(ImageChops.difference(first, second)).mean)


def warnings():
    """Since the last call. WebGL reports each of its errors so. The tests' own reading of pixels stalls."""
    return [entry["message"] for entry in browser.get_log("browser")
            if entry["level"] in ("WARNING", "SEVERE") and "GPU stall" not in entry["message"]]


def gallery():
    return sorted(path.stem for path in (ROOT / "effects").glob("*.xml"))


def pins():
    return [line.split() for line in (ROOT / "tests/effects/hashes.txt").read_text().splitlines()
            if line and not line.startswith("#")]


class BrowserTest(unittest.TestCase):
    def visit(self, path):
        browser.get("about:blank")
        browser.get(f"{address}/{path}")

    def tearDown(self):
        self.assertEqual(warnings(), [])


class Gallery(BrowserTest):
    def test_each_instruction_set_gives_the_pinned_hashes(self):
        self.assertEqual(sorted({pin[0] for pin in pins()}), gallery())
        self.visit("blank.html")
        status, lines = call("checkHashes", (ROOT / "tests/effects/hashes.txt").read_text(), gallery())
        print("", *lines, sep="\n")
        self.assertEqual(status, 0)
        self.assertIn(f"wasm: {len(pins())} of {len(pins())} effects match", lines)

    def test_each_effect_looks_as_it_does_on_desktop_gl(self):
        orbit = (0.3, 0.2)
        shots = [(name, round(60 * float(seconds)), index % 2) for index, (name, seconds, _) in enumerate(pins())]
        words = [word for name, *rest in shots for word in (BUILD / f"site/effects/{name}.mote", *rest)]
        folder = BUILD / "pictures"
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryFile() as output:
            with subprocess.Popen([NATIVE / "mote_web_reference", *map(str, (*SIZE, *orbit, *words))],
                                  stdout=output) as reference:
                self.visit("blank.html")
                call("startGallery", *SIZE)
                drawn = [call("drawEffect", *shot, *orbit) for shot in shots]
            self.assertEqual(reference.returncode, 0)
            output.seek(0)
            natives = [Image.frombytes("RGBA", SIZE, output.read(4 * SIZE[0] * SIZE[1])).convert("RGB") for _ in shots]
        print()
        for (name, _, _), native, urls in zip(shots, natives, drawn):
            with self.subTest(name):
                native, web, without = (each.reduce(2) for each in (native, *map(picture_from, urls)))
                native.save(folder / f"{name}_native.png")
                web.save(folder / f"{name}_web.png")
                shown, far, mean = share_beyond(web, without, 16), share_beyond(web, native, 16), mean_gap(web, native)
                print(f"{name}: it covers {shown:.1%}; {far:.2%} is over 16 levels out, and the mean is {mean:.2f}")
                self.assertGreater(shown, 0.002)
                self.assertLess(far, shown / 10)
                self.assertLess(mean, 1)


class Hosts(BrowserTest):
    """The renderer among a game's own use of WebGL."""

    def start(self, effect, **attributes):
        subprocess.run([NATIVE / "mote", "compile", effect, "-o", served / "host.mote"], check=True)
        self.visit("blank.html")
        call("startHost", attributes)

    def start_every_path(self, **attributes):
        """Returns its picture in a plain framebuffer."""
        self.start(ROOT / "tests/render_gl/hosts/every_path.xml", **attributes)
        picture = picture_from(call("drawToFramebuffer", 1)[0])
        self.assertGreater(share_beyond(picture, Image.new("RGB", picture.size, (51, 102, 153)), 8), 0.25)
        return picture

    def test_a_multisampled_canvas_is_drawn_to_and_distorted(self):
        for alpha in (False, True):
            with self.subTest(alpha=alpha):
                expected = self.start_every_path(antialias=True, alpha=alpha)
                self.assertGreater(call("samples"), 1)
                drawn = picture_from(call("drawToCanvas"))
                self.assertLess(share_beyond(drawn, expected, 8), 0.08)  # the edges are smoother
                inside_the_haze = (39, 37, 53, 51)
                self.assertEqual(share_beyond(drawn.crop(inside_the_haze), expected.crop(inside_the_haze), 40), 0)

    def test_the_games_state_and_other_draw_buffers_neither_matter_nor_change(self):
        expected = self.start_every_path()
        before, after, first, second = call("drawInAwkwardState")
        self.assertEqual(after, before)
        self.assertEqual(mean_gap(picture_from(first), expected), 0)
        self.assertEqual(picture_from(second).getcolors(), [(64 * 64, (51, 102, 153))])

    def test_a_new_renderer_draws_the_same_after_the_context_was_lost(self):
        expected = self.start_every_path()
        call("outliveLoss")
        # The renderer logs what it could not draw meanwhile.
        self.assertEqual([line for line in warnings() if "CONTEXT_LOST" not in line and '"mote: ' not in line], [])
        self.assertEqual(mean_gap(picture_from(call("drawToFramebuffer", 1)[0]), expected), 0)

    def test_the_games_textures_fog_and_shadow_map_are_read(self):
        effect = served / "textured.xml"
        effect.write_text('<Effect><Emitter><Burst count="1"/><InitSize size="40"/>'
                          '<Billboard texture="own.png" lit="true"/></Emitter></Effect>')
        Image.new("RGB", (1, 1)).save(served / "own.png")
        self.start(effect)
        for kind in ("no mipmaps", "mipmaps", "immutable", "srgb", "floats", "compressed"):
            with self.subTest(kind):
                self.assertEqual(call("drawTextured", kind, False), [255, 255, 0])
        # The ambient's quarter, and half of that through the fog.
        for got, wanted in zip(call("drawTextured", "mipmaps", True), (32, 32, 0)):
            self.assertAlmostEqual(got, wanted, delta=1)


class Page(BrowserTest):
    def wait_for(self, condition):
        WebDriverWait(browser, PATIENCE, 0.1).until(lambda _: condition())

    def text(self, name):
        return browser.find_element(By.ID, name).get_attribute("textContent")

    def click(self, name):
        browser.find_element(By.ID, name).click()

    def choose(self, link):
        before = self.text("error")
        link.click()
        self.wait_for(lambda: link.get_attribute("aria-current") or self.text("error") != before)
        self.assertEqual(self.text("error"), "")

    def open(self, path):
        self.visit(path)
        self.wait_for(lambda: self.text("figures") or self.text("error"))
        self.assertEqual(self.text("error"), "")

    def screen(self):
        """The middle of the canvas, after the frames that are under way."""
        call("settle")
        picture = Image.open(io.BytesIO(browser.find_element(By.ID, "view").screenshot_as_png)).convert("RGB")
        return picture.crop((0, picture.height // 4, picture.width, picture.height * 3 // 4))

    def test_a_visitor_chooses_orbits_and_turns_the_day_on(self):
        self.open("site/#sparks")
        self.assertEqual(self.text("name"), "Sparks")
        links = browser.find_elements(By.CSS_SELECTOR, "nav a")
        self.assertEqual([link.get_attribute("hash")[1:] for link in links], gallery())
        self.choose(links[gallery().index("portal")])
        self.assertEqual(self.text("source"), (ROOT / "effects/portal.xml").read_text())

        self.click("pause")
        night = self.screen()
        self.assertEqual(mean_gap(self.screen(), night), 0)
        view = browser.find_element(By.ID, "view")
        webdriver.ActionChains(browser).drag_and_drop_by_offset(view, 120, 0).perform()
        turned = self.screen()
        self.assertGreater(share_beyond(turned, night, 16), 0.03)
        view.send_keys("----")
        self.assertGreater(share_beyond(self.screen(), turned, 16), 0.03)
        self.assertLess(max(night.getpixel((2, 2))), 60)
        self.click("day")
        self.wait_for(lambda: self.screen().getpixel((2, 2))[2] > 120)

    def test_names_stay_text_and_sliders_and_triggers_work(self):
        name = "a&b #1 <img src=x onerror=alert(1)> 100%; \"é'"
        effects = served / "odd_effects"
        effects.mkdir()
        source = """<!-- <b>Bold</b> & "more". Not this. -->
            <Effect><Param name="rate" value="0" min="0" max="500"/><Trigger name="go"/>
              <Emitter><Spawn rate="rate"/><Burst count="7" on="go"/><KillAge age="900"/></Emitter></Effect>"""
        (effects / f"{name}.xml").write_text(source, encoding="utf-16", newline="\r\n")
        site = served / "odd"
        subprocess.run([sys.executable, ROOT / "examples/web/publish.py", NATIVE / "mote", effects, site], check=True)
        for file in ("mote.js", "mote.wasm"):
            shutil.copy(BUILD / "site" / file, site)
        self.assertEqual(json.loads((site / "gallery.json").read_text())[0]["source"], source)

        self.open("odd/")
        self.assertEqual(urllib.parse.unquote(browser.find_element(By.CSS_SELECTOR, "nav a").get_attribute("hash")),
                         "#" + name)
        self.assertEqual(self.text("name"), "A" + name[1:])
        self.assertEqual(self.text("caption"), '<b>Bold</b> & "more".')
        self.assertEqual(browser.find_elements(By.CSS_SELECTOR, "img, b"), [])
        browser.find_element(By.XPATH, "//button[.='Go']").click()
        self.wait_for(lambda: self.text("figures").startswith("Particles: 7 "))
        browser.find_element(By.CSS_SELECTOR, "input").click()
        self.wait_for(lambda: not self.text("figures").startswith("Particles: 7 "))

    def test_a_damaged_effect_is_named_and_a_lost_context_comes_back(self):
        site = shutil.copytree(BUILD / "site", served / "damaged")
        (site / "effects/rain.mote").write_bytes((site / "effects/rain.mote").read_bytes()[:-9])
        self.open("damaged/#sparks")
        browser.find_element(By.LINK_TEXT, "Rain").click()
        self.wait_for(lambda: self.text("error"))
        self.assertIn("truncated", self.text("error"))
        self.assertEqual(len(warnings()), 1)  # the world's log
        self.assertEqual(self.text("name"), "Sparks")
        self.choose(browser.find_element(By.LINK_TEXT, "Torch"))

        call("loseContext")
        self.wait_for(lambda: browser.execute_script(
            "return !window.lost && document.getElementById('figures')?.textContent"))
        self.assertEqual((self.text("name"), self.text("error")), ("Torch", ""))
        self.assertEqual([line for line in warnings() if "CONTEXT_LOST" not in line], [])


if __name__ == "__main__":
    for file in ("mote.wasm", "mote.js"):
        data = (BUILD / "site" / file).read_bytes()
        print(f"{file}: {len(data):,} bytes, or {len(gzip.compress(data)):,} gzipped", flush=True)
    unittest.main(argv=[sys.argv[0], "-v", *sys.argv[3:]])
