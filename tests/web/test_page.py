"""The chat window in a real browser."""

import re

from playwright.sync_api import expect

CAR = "I bought a red car."
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


def say(page, text):
    """Sends a message, and returns its exchange once it is answered."""
    box = page.locator("#text")
    expect(box).to_be_visible()
    exchange = page.locator(".exchange").nth(page.locator(".exchange").count())
    box.fill(text)
    box.press("Enter")
    expect(exchange.locator(".received, .notice").first).to_be_visible()
    return exchange


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def shown(exchange):
    return exchange.locator(".received .text").first


def test_a_newcomer_chats_and_finds_it_all_after_a_restart(page, server):
    button(page, "Can you call me tomorrow morning?").click()
    expect(shown(page)).to_contain_text("demain matin")
    page.keyboard.type("Merci")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("Bonne nuit")
    page.keyboard.press("Enter")
    second = page.locator(".exchange").nth(1)
    expect(shown(second)).to_have_text(re.compile(r"Thank.*\nGood ?night"))
    button(second, "Bad translation").click()
    button(second, "Yes").click()
    expect(button(second, "Yes")).to_be_hidden()
    button(second, "Good translation").click()
    expect(button(second, "Good translation")).to_have_attribute("aria-pressed", "true")
    before = page.locator(".text").all_text_contents()
    server.restart()
    page.reload()
    expect(page.locator(".text")).to_have_text(before)
    expect(page.get_by_role("button", pressed=True)).to_have_accessible_name("Good translation")
    button(page, "Corrections").click()
    expect(page.get_by_role("checkbox")).to_be_checked()


def test_the_switches_change_the_next_translation(page):
    expect(shown(say(page, "Where are you?"))).to_contain_text("tu")
    page.get_by_label("Formal: vous", exact=True).check()
    expect(shown(say(page, "Where are you?"))).to_contain_text("vous")
    page.get_by_label("The char model").check()
    expect(say(page, CAR).locator(".caption")).to_contain_text("char")
    page.get_by_label("Into English").check()
    expect(say(page, CAR).locator(".notice")).to_have_text("That is already in English.")
    expect(page.get_by_role("radiogroup", name="Tu or vous")).to_be_hidden()


def test_pointing_at_a_word_lights_up_its_source(page):
    exchange = say(page, f"👩‍👩‍👧 𝒳 {CAR}")
    for word, origin in (("rouge", "red"), ("voiture", "car")):
        exchange.get_by_text(word, exact=True).hover()
        expect(exchange.locator(".sent mark")).to_have_text([origin])
    page.get_by_role("heading", name="Tandem").hover()
    expect(page.locator("mark")).to_have_count(0)


def test_the_keyboard_reaches_words_and_tools(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    exchange = say(page, CAR)
    expect(page.locator(".spoken")).to_contain_text("voiture rouge")
    for key in ("Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == shown(exchange).text_content()
    for key in ("Shift+Tab", "End"):
        page.keyboard.press(key)
    expect(page.locator(".spoken")).to_have_text("rouge, from: red")
    for key in ("Tab", *["ArrowRight"] * 5, "Enter"):
        page.keyboard.press(key)
    picture = page.get_by_role("dialog", name="Heatmap").get_by_role("img")
    assert picture.evaluate("async image => (await image.decode(), image.naturalWidth)") > 200
    page.keyboard.press("Escape")
    expect(button(page, "Heatmap")).to_be_focused()


def test_the_models_are_compared_side_by_side(page, translator, char_translator):
    text = "The weather will be awful all weekend."
    button(say(page, text), "Compare the models").click()
    columns = page.locator("dialog section")
    expect(columns.locator("h3")).to_have_text(["word", "char"])
    expect(columns.locator(".text")).to_have_text(
        [t.translate(text).text for t in (translator, char_translator)]
    )
    expect(columns.get_by_role("img")).to_have_count(2)
    columns.last.locator(".word").first.hover()
    expect(page.locator("dialog mark").first).to_have_text(re.compile(r"^(The|weather)$"))


def test_a_correction_holds_until_it_is_undone(page):
    exchange = say(page, CAR)
    original = shown(exchange).text_content()
    button(exchange, "Correct").click()
    page.get_by_label("A better translation").fill("Je me suis payé une bagnole rouge.")
    page.keyboard.press("Enter")
    expect(shown(exchange)).to_have_text("Je me suis payé une bagnole rouge.")
    expect(shown(say(page, f"Hello! {CAR}"))).to_contain_text("une bagnole rouge")
    button(page, "Corrections").click()
    button(page, "Undo").click()
    expect(shown(exchange)).to_have_text(original)
    button(page, "Close").click()
    expect(shown(say(page, CAR))).to_have_text(original)


def test_an_alternative_can_be_used(page):
    exchange = say(page, "Can you help me?")
    button(exchange, "Alternatives").click()
    formal = exchange.get_by_role("listitem").filter(has_text="Formal: vous")
    button(formal, "Use").click()
    expect(exchange.locator(".corrected")).to_be_visible()
    expect(shown(exchange)).to_contain_text(re.compile("vous", re.IGNORECASE))


def test_the_glossary_is_edited_imported_and_exported(page):
    button(page, "Glossary").click()
    page.get_by_label("Term", exact=True).fill("standup")
    page.get_by_label("Translation", exact=True).fill("point quotidien")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem")).to_have_text(["standup → point quotidien"])
    rows = "".join(f"thing{number};chose{number}\n" for number in range(120))
    with page.expect_file_chooser() as chooser:
        button(page, "Import CSV").click()
    chooser.value.set_files({"name": "terms.csv", "mimeType": "text/csv", "buffer": rows.encode("utf-16")})
    button(page, "Show more").click()
    expect(page.get_by_role("listitem")).to_have_count(121)
    button(page, "Remove thing0").click()
    expect(button(page, "Remove thing0")).to_be_hidden()
    with page.expect_download() as download:
        button(page, "Export CSV").click()
    exported = download.value.path().read_text(encoding="utf-8-sig")
    assert "thing119,chose119" in exported and "thing0," not in exported
    button(page, "Close").click()
    expect(shown(say(page, "I missed the standup."))).to_contain_text("point quotidien")


def test_markup_stays_text_everywhere(page, server):
    markup = '<b id="mine">Hello</b> <img src=x onerror="document.title=1">'
    exchange = say(page, markup)
    exchange.locator(".word").first.hover()
    expect(exchange.locator(".sent .text")).to_have_text(markup)
    button(exchange, "Correct").click()
    page.get_by_label("A better translation").fill(markup)
    page.keyboard.press("Enter")
    expect(exchange.locator(".corrected")).to_be_visible()
    server.call("POST", "/chat/glossary", source=markup, target=markup)
    for name in ("Glossary", "Corrections", "Compare the models"):
        button(page, name).click()
        expect(page.get_by_role("dialog")).to_contain_text(markup)
        expect(page.locator("#mine, img[src=x]")).to_have_count(0)
        button(page, "Close").click()


def test_a_text_that_cannot_be_sent_is_not_lost(page, server):
    box = page.locator("#text")
    box.fill("a" * 50_001)
    box.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("the limit is 50,000")
    server.stop()
    box.fill(CAR)
    box.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("does not answer")
    expect(box).to_have_value(CAR)
    server.start()
    box.press("Enter")
    expect(page.locator(".received")).to_have_count(1)


def test_earlier_messages_load_and_can_be_erased(page, server):
    texts = [f"I have {number} cats." for number in range(2, 35)]
    for text in texts:
        server.say(text)
    page.reload()
    expect(page.locator(".sent").last).to_be_in_viewport()
    button(page, "Earlier messages").click()
    expect(page.locator(".sent .text")).to_have_text(texts)
    button(page, "Erase this translation").first.click()
    button(page, "Erase").click()
    expect(page.locator(".sent .text")).to_have_text(texts[1:])
    button(page, "Erase the history").click()
    button(page, "Erase").click()
    expect(page.get_by_role("heading", name="Write in either language")).to_be_visible()


def test_a_small_french_phone_in_the_dark(open_page):
    page = open_page(**PHONE, locale="fr-CA", color_scheme="dark")
    say(page, f"Look at https://example.org/{'long' * 40}")
    exchange = say(page, CAR)
    exchange.get_by_text("rouge", exact=True).tap()
    expect(page.locator("mark")).to_have_text(["red"])
    expect(button(exchange, "Effacer cette traduction")).to_be_in_viewport(ratio=1)
    edges = "elements => elements.map(each => each.getBoundingClientRect().right)"
    assert max(page.locator("body *").evaluate_all(edges)) <= 320
    background = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 50
    keys = "async code => Object.keys((await import(`/static/words/${code}.js`)).default)"
    assert page.evaluate(keys, "fr") == page.evaluate(keys, "en")


def test_the_key_is_asked_for_once(open_page, server):
    server.restart(access_key="une clé assez longue…")
    page = open_page()
    page.get_by_label("Access key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("That is not the key.")
    page.get_by_label("Access key").fill("une clé assez longue…")
    page.keyboard.press("Enter")
    say(page, CAR)
    page.reload()
    expect(shown(page)).to_contain_text("voiture")


def test_a_page_from_another_origin_changes_nothing(browser, server):
    """To a browser, localhost and 127.0.0.1 are different sites."""
    with browser.new_page() as page:
        page.route("**/other", lambda route: route.fulfill(content_type="text/html", body="<p>Another site"))
        page.goto(f"http://localhost:{server.port}/other")
        url = f"{server.url}/chat/glossary/csv"
        with page.expect_response(url) as answer:
            page.set_content(
                f'<form method="post" action="{url}" enctype="text/plain"><input name="a,b"></form>'
            )
            page.locator("input").press("Enter")
        assert answer.value.status == 403
    assert server.call("GET", "/chat/glossary")["rows"] == []


def test_an_added_language_gets_its_own_bubble(with_german, page):
    button(page, "Languages").click()
    page.get_by_role("checkbox", name="German").check()
    button(page, "Close").click()
    say(page, CAR)
    page.reload()
    expect(page.locator(".exchange")).to_have_count(1)
    expect(page.locator(".received .text")).to_contain_text(["voiture", "Auto"])
    page.locator(".received").get_by_text("Auto", exact=True).hover()
    expect(page.locator("mark")).to_contain_text(["car"])
    page.get_by_label("Into German").check()
    expect(page.get_by_role("radiogroup", name="Tu or vous")).to_be_hidden()
