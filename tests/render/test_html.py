"""The HTML report in a real browser, opened from a file with the network off."""

import shutil

import pytest

from asymmetry import analyze

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect

PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
# Firefox is driven as it is shipped, through WebDriver BiDi, which cannot emulate these.
EMULATED = {"color_scheme", "java_script_enabled", "has_touch"}

WORST_FIRST = ["ship", "notes", "digest", "foreign", "triage", "audit", "style"]

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"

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


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if program is None:
        pytest.skip(f"{request.param} is not on PATH")
    channel = "moz-firefox" if request.param == "firefox" else None
    with playwright.sync_playwright() as driver:
        browser = driver[request.param].launch(executable_path=program, channel=channel)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, on_report, tmp_path):
    """Opens a report. Any script error, policy violation or other request fails the test."""
    contexts, trouble = [], []
    file = tmp_path / "report.html"

    def open_report(report, anchor="", **options):
        if browser.browser_type.name != "chromium" and EMULATED & set(options):
            pytest.skip("only Chromium can emulate this")
        on_report(report, "report", "--output", file)
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message))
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
    expect(rows(page)).to_have_text(["ship", "notes"])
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
    for _ in range(11):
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
    page = show(make.repository(), "#skill:notes")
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


@pytest.mark.parametrize("anchor", ["", "#skill:notes"])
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
    assert page.evaluate(OVERFLOW) == 0
    rows(page).filter(has_text="xxx").click()
    expect(page.locator("article")).to_be_visible()
    assert page.evaluate(OVERFLOW) == 0


def test_printing_adds_the_pages_of_the_filtered_skills(show, make):
    page = show(make.repository())
    page.locator(".tile.blocked").click()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("article h1")).to_have_text(["ship", "notes"])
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
    page = show(make.hostile(skills), **({} if scripts else {"java_script_enabled": False}))
    if skills > 1:
        rows(page).first.click()
    expect(page.locator("article h1").first).to_contain_text("</noscript></script><script>")
    expect(page.locator("body script, img")).to_have_count(0)
    assert "\u202e" not in page.content()


def heading(page):
    return page.locator("h1:visible")


def test_a_link_stays_with_its_skill_when_a_namesake_is_added(show, make):
    mine = make.skill("notes", path="my skills/né:1/SKILL.md", description="Mine.")
    link = rows(show(make.report(mine, make.skill("b")))).last.get_attribute("href")
    namesake = make.skill("notes", path="a/notes/SKILL.md", description="Theirs.")
    expect(show(make.report(namesake, mine), link).locator("article .lede")).to_have_text("Mine.")
    expect(show(make.report(namesake, mine), "#skill-notes").get_by_role("alert")).to_be_visible()


def test_a_link_by_name_still_opens(show, make):
    for report in (make.repository(), make.report(make.full("notes"))):
        expect(show(report, "#skill-notes.1").locator(".finding.critical")).to_be_focused()


def test_a_link_may_hold_the_path_as_it_is_printed(show, make):
    report = make.report(make.skill("a", path="x/a/SKILL.md"), make.skill("b"))
    for link in ("#skill:x/a/SKILL.md", "#skill:x/a/"):
        expect(heading(show(report, link))).to_have_text("a")


def test_a_link_to_a_copy_opens_its_original(show, make):
    caller = make.skill("caller", calls=["vendor/audit/SKILL.md"])
    page = show(make.report(*make.repository().skills, caller), "#skill:caller")
    page.locator("article").get_by_role("link", name="audit").click()
    expect(heading(page)).to_have_text("audit")
    expect(page.get_by_role("alert")).to_have_text("vendor/audit is an exact copy of this skill.")


def test_a_link_to_a_missing_skill_says_so(show, make):
    for report in (make.report(make.full()), make.repository()):
        page = show(report, "#skill:gone/%3Cimg%3E%")
        expect(page.get_by_role("alert")).to_contain_text("no skill at gone/<img>%")
    rows(page).first.click()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_filter_and_sort_live_in_the_address(show, make):
    page = show(make.repository())
    page.locator(".tile.blocked").click()
    page.get_by_role("button", name="Score").click()
    address = page.evaluate("location.hash")
    assert address == "#skills?standing=blocked&sort=score"
    page = show(make.repository(), address)
    expect(rows(page)).to_have_text(["notes", "ship"])
    expect(page.get_by_label("Verdict", exact=True)).to_have_value("blocked")
    rows(page).first.click()
    page.get_by_role("link", name="All skills").click()
    expect(rows(page)).to_have_text(["notes", "ship"])
    assert page.evaluate("location.hash") == address
    expect(rows(show(make.repository(), "#skills?standing=x&sort=y"))).to_have_text(WORST_FIRST)


def test_a_cause_leads_to_all_the_skills_that_it_holds_back(show, make):
    held = [make.skill(f"s{n}", findings=[make.finding("common.md")]) for n in range(6)]
    page = show(make.report(*held, make.skill("own", findings=[make.finding()])))
    page.locator(".causes").get_by_role("link", name="2 more").click()
    expect(rows(page)).to_have_text([skill.name for skill in held])


@pytest.mark.parametrize(
    ("step", "fields", "place"),
    [
        ("Read `references/a.md` and follow it.", "", "skills/a/references/b.md:3"),
        ("List the files.", "disable-model-invocation: true\n", "skills/a/SKILL.md:4"),
    ],
)
def test_a_red_box_leads_to_its_finding(show, workspace, step, fields, place):
    workspace.skill("a", step, fields=fields)
    workspace.write("skills/a/references/a.md", "Read `references/b.md` and follow it.")
    workspace.write("skills/a/references/b.md", f"List the files.\n\n{workspace.QUESTION}")
    page = show(analyze("skills/a"))
    page.locator(".box.always a.critical").click()
    expect(page.locator(".finding:focus figcaption").first).to_have_text(place)
    cited = "line 4" if fields else place
    expect(page.locator(".deductions li").first).to_contain_text(cited)


@pytest.mark.parametrize("anchor", ["", "#skill:notes"])
@pytest.mark.parametrize(("pixels", "options"), [(24, {}), (44, {"has_touch": True})])
def test_targets_are_large_enough(show, make, anchor, pixels, options):
    page = show(make.repository(), anchor, viewport={"width": 390, "height": 800}, **options)
    targets = page.locator(
        ":is(a:not(.skip), button, select, summary, label, [type=search]):visible"
    )
    sides = targets.evaluate_all("all => all.map(e => Math.min(e.offsetWidth, e.offsetHeight))")
    assert min(sides) >= pixels
