"""The HTML report in a real browser, opened from a file with the network off."""

import shutil

import pytest

from asymmetry.render.html import render_html

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

WORST_FIRST = ["notes", "ship", "digest", "foreign", "triage", "audit", "style"]

# The lowest contrast between any visible text and the nearest background behind it.
LOWEST_CONTRAST = """() => {
  const channels = (color) => color.match(/[\\d.]+/g).map(Number);
  const luminance = (color) => channels(color).slice(0, 3)
    .map((c) => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (element) => {
    const color = getComputedStyle(element).backgroundColor;
    return channels(color)[3] === 0 ? behind(element.parentElement) : color;
  };
  const hasText = (e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
  return Math.min(...[...document.body.querySelectorAll("*")]
    .filter((e) => e.offsetParent && hasText(e))
    .map((e) => luminance(getComputedStyle(e).color) / luminance(behind(e)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. Any script error, policy violation or other request fails the test."""
    contexts, trouble = [], []
    file = tmp_path / "report.html"

    def open_report(report, anchor="", **options):
        file.write_text(render_html(report), encoding="utf-8")
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("console", trouble.append)
        page.on("request", lambda r: r.url.startswith(file.as_uri()) or trouble.append(r.url))
        page.goto(file.as_uri() + anchor)
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert trouble == []


def rows(page):
    return page.locator("#table tbody tr:visible th a")


def test_filters(show, make):
    page = show(make.repository())
    expect(rows(page)).to_have_text(WORST_FIRST)
    page.locator(".tile.blocked").click()
    expect(rows(page)).to_have_text(["notes", "ship"])
    page.get_by_label("One fix from ready").check()
    page.get_by_label("Verdict", exact=True).select_option("")
    expect(rows(page)).to_have_text(["digest"])
    expect(page.get_by_role("status")).to_have_text("1 of 7")
    page.get_by_role("link", name="Silent failure paths").click()
    expect(rows(page)).to_have_text(["notes", "digest"])
    page.get_by_label("Search").fill("VENDOR")
    expect(page.get_by_text("No skill matches")).to_be_visible()
    page.get_by_label("Category", exact=True).select_option("")
    expect(rows(page)).to_have_text(["audit"])
    page.get_by_role("button", name="Clear").click()
    expect(rows(page)).to_have_text(WORST_FIRST)


def test_sorting_is_numeric_and_leaves_the_unscored_last(show, make):
    page = show(make.repository())
    scores = page.locator("#table tbody td:nth-child(3)")
    page.get_by_role("button", name="Score").click()
    expect(scores).to_have_text(["2", "3", "6", "9", "10", "10", "–"])
    page.get_by_role("button", name="Score").click()
    expect(scores).to_have_text(["10", "10", "9", "6", "3", "2", "–"])
    page.get_by_role("button", name="Skill").click()
    expect(rows(page)).to_have_text(sorted(WORST_FIRST))


def test_by_keyboard_to_a_skill_and_back(show, make):
    page = show(make.repository())
    page.keyboard.press("/")
    page.keyboard.type("notes/")
    expect(rows(page)).to_have_text(["notes"])
    for _ in range(10):
        page.keyboard.press("Tab")
    expect(rows(page)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1, name="notes")).to_be_focused()
    expect(page.locator("#overview")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(rows(page)).to_be_focused()
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("notes")


def test_a_skills_page(show, make):
    page = show(make.repository(), "#skill-notes")
    expect(page.locator(".box.always")).to_contain_text("agent stops here")
    expect(page.locator(".box.unreached b")).to_have_text(["Publish", "Done"])
    human, agent = (profile.bounding_box() for profile in page.locator(".profile").all())
    assert human["y"] == agent["y"]
    assert human["x"] + human["width"] < agent["x"]
    page.locator(".diagram").get_by_role("link", name="Finding 1").click()
    finding = page.locator(".finding.critical")
    expect(finding).to_be_focused()
    expect(finding.locator("mark").first).to_have_text("Ask the user which branch.")
    expect(finding.locator(".fix")).to_have_text("Fix Default to main.")


def test_arcs_run_from_box_to_box(show, make):
    page = show(make.report(make.full()))
    boxes = [box.bounding_box() for box in page.locator(".box").all()]
    middles = [box["y"] + box["height"] / 2 for box in boxes]
    arc = page.locator(".arc.error").bounding_box()
    assert [arc["y"], arc["y"] + arc["height"]] == pytest.approx([middles[1], middles[4]], abs=1)


def test_every_link_has_a_target_even_between_namesakes(show, make):
    report = make.repository()
    namesake = make.skill("notes", path="other/notes/SKILL.md")
    page = show(make.report(*report.skills, namesake), java_script_enabled=False)
    ids = page.locator("[id]").evaluate_all("all => all.map(e => e.id)")
    targets = page.locator("a").evaluate_all("all => all.map(a => a.hash.slice(1))")
    assert len(ids) == len(set(ids))
    assert set(targets) <= set(ids)
    expect(page.locator("article:visible")).to_have_count(8)


@pytest.mark.parametrize("anchor", ["", "#skill-notes"])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_enough_contrast(show, make, scheme, anchor):
    assert show(make.repository(), anchor, color_scheme=scheme).evaluate(LOWEST_CONTRAST) >= 4.5


def test_the_theme_follows_the_system_until_switched_and_prints_light(show, make):
    page = show(make.repository(), color_scheme="dark")
    body, light_text, dark_text = page.locator("body"), "rgb(231, 233, 237)", "rgb(27, 29, 33)"
    expect(body).to_have_css("color", light_text)
    page.get_by_role("button", name="Dark theme").click()
    expect(body).to_have_css("color", dark_text)
    page.get_by_role("button", name="Dark theme").click()
    page.emulate_media(media="print")
    expect(body).to_have_css("color", dark_text)


@pytest.mark.parametrize("pixels", [320, 800])
def test_nothing_scrolls_sideways_on_a_small_screen(show, make, pixels):
    report = make.report(*make.repository().skills, make.full(text="x" * 300))
    page = show(report, viewport={"width": pixels, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == pixels
    rows(page).filter(has_text="xxx").click()
    expect(page.locator("article")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == pixels


def test_printing_adds_the_pages_of_the_filtered_skills(show, make):
    page = show(make.repository())
    page.locator(".tile.blocked").click()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("article h1")).to_have_text(["notes", "ship"])
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator("article")).to_have_count(0)


def test_1500_skills_open_as_a_table_alone(show, make):
    page = show(make.report(*(make.full(f"s{n}") for n in range(1500))))
    expect(rows(page)).to_have_count(50)
    expect(page.locator("article")).to_have_count(0)
    page.locator("#more").click()
    expect(rows(page)).to_have_count(1500)
    page.locator("#filters [name=text]").fill("s1499")
    rows(page).click()
    expect(page.locator("article h1")).to_have_text("s1499")


@pytest.mark.parametrize("skills", [1, 3])
@pytest.mark.parametrize("scripts", [True, False])
def test_hostile_text_stays_text(show, make, skills, scripts):
    page = show(make.hostile(skills), java_script_enabled=scripts)
    if skills > 1:
        rows(page).first.click()
    expect(page.locator("article h1").first).to_contain_text("</noscript></script><script>")
    expect(page.locator("body script, img")).to_have_count(0)
    assert "\u202e" not in page.content()
