"""A player who presses things at random, while answers come late or not at all."""

import os
import random

import pytest

STARTS = ["moves=pd", "size=13&moves=dd&rect=aa:ff", "game=3", "game=99&tab=review", "player=Xan+Quill&size=13"]
KEYS = ["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowDown", "Home", "End", "Backspace", "Escape", "a", "b"]
FILTERS = [("since", "2010"), ("since", "soon"), ("player", "kim"), ("handicap", "2"), ("player", "Zed")]
PRESSED = "#side button, #side a, #graph, #controls button"

# Answers are delayed and spoilt inside the page, where that holds up nothing else.
MISCHIEF = """seed => {
    const draw = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const fetchNow = window.fetch;
    window.isCalm = false;
    window.fetch = async (...request) => {
        const [delay, fate] = window.isCalm ? [0, 1] : [draw() ** 3 * 400, draw()];
        await new Promise((resolve) => setTimeout(resolve, delay));
        if (fate < 0.04) throw new TypeError("Failed to fetch");
        if (fate < 0.08) return new Response('{"error": "the server has a fault"}', { status: 500 });
        return fate < 0.1 ? new Response('{"games": [') : fetchNow(...request);
    };
}"""

# All that an address settles. The lists' lengths and the steps that were taken back are not among it.
SEEN = """() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    const texts = (selector, most) => all(selector, (it) => it.textContent).slice(0, most);
    const isAnswered = !document.querySelector(".fault");
    return {
        title: document.title,
        board: all("#drawing [data-point]", (it) => `${it.dataset.point} ${it.classList} ${it.textContent}`).sort(),
        tab: texts("#tabs [aria-current]"),
        headings: texts("#strip p, #summary h2, .chip, .part, #career, #analysis p"),
        options: texts("#summary [aria-pressed=true]").filter((text) => text !== "Wildcards"),
        answer: isAnswered && [texts(".total, #record, #evaluation"), texts(".move", 5), texts(".match", 5)],
    };
}"""


def wander(explorer, draw):
    """Takes one step, and says which."""
    page = explorer.page
    kind = draw.choices(["press", "point", "key", "area", "filter", "history"], [10, 3, 5, 1, 1, 3])[0]
    if kind == "press":
        script = """([selector, share]) => {
            const all = [...document.querySelectorAll(selector)].filter((it) => !/^Download/.test(it.textContent));
            const chosen = all[Math.floor(share * all.length)];
            chosen.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
            const clientX = innerWidth - 60;
            chosen.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, clientX }));
            return chosen.textContent;
        }"""
        return page.evaluate(script, [PRESSED, draw.random()])
    choice = draw.choice({"key": KEYS, "filter": FILTERS, "history": [-1, -1, 1]}.get(kind, "cc dd ff bg".split()))
    if kind == "key":
        explorer.keys(choice)
    elif kind == "point":
        explorer.touch(choice)
    elif kind == "area":
        explorer.select("aa", choice)
    elif kind == "filter":
        explorer.set_filter(*choice)
        explorer.find("#panel").focus()
    elif choice > 0 or page.evaluate("navigation.canGoBack"):
        page.evaluate("by => history.go(by)", choice)
        page.wait_for_timeout(50)
    return f"{kind} {choice}"


def settle(explorer):
    """Lets every answer come, and the address be written."""
    explorer.page.evaluate("window.isCalm = true")
    for _ in range(2):
        explorer.page.wait_for_timeout(400)
        explorer.expect_settled()
        explorer.find(".fault button:last-child").evaluate_all("retries => retries.forEach(it => it.click())")
    explorer.expect_settled()


@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("WANDERS", len(STARTS)))))
def test_the_view_always_agrees_with_its_address(explorer, seed):
    draw = random.Random(seed)
    page = explorer.page
    explorer.visit(STARTS[seed % len(STARTS)])
    page.evaluate(MISCHIEF, seed)
    witness = page.context.new_page()
    steps = []
    try:
        for _ in range(5):
            page.bring_to_front()
            page.evaluate("window.isCalm = false")
            for _ in range(10):
                steps.append(wander(explorer, draw))
                page.wait_for_timeout(draw.choice([0, 0, 30, 120]))
            settle(explorer)
            seen = page.evaluate(SEEN)
            witness.goto(page.url)
            witness.wait_for_selector("#side[aria-busy=false]")
            assert seen == witness.evaluate(SEEN), (page.url, steps)
    finally:
        witness.close()
