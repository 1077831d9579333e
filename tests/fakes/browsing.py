"""A person at a real browser, who uses either a pointer or nothing but the keyboard."""

import re
from urllib.parse import urlsplit

PHONE, DESKTOP = {"width": 390, "height": 720}, {"width": 1280, "height": 800}
MOST_KEYS = 200
# Which way the focus has to go: it is there (0), or the element is after it (1) or before it (-1).
WAY = """x => x === document.activeElement ? 0 : document.activeElement === document.body ? 1
    : document.activeElement.compareDocumentPosition(x) & x.DOCUMENT_POSITION_FOLLOWING ? 1 : -1"""


class Surfer:
    """`faults` gathers what no page may do: break its content policy, or load anything else."""

    def __init__(self, page, *, keyboard):
        self.page, self.keyboard, self.faults = page, keyboard, []
        self._is_new = True
        self._listeners = {
            "console": lambda x: "Content Security" in x.text and self.faults.append(x.text),
            "pageerror": lambda error: self.faults.append(error),
            "request": lambda request: self._check(request),
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)

    def close(self):
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)

    def _check(self, request):
        self._is_new = False
        is_ours = urlsplit(request.url).hostname in ("127.0.0.1", None)
        if not (is_ours and request.resource_type in ("document", "fetch")):
            self.faults.append(request.url)

    @property
    def answer(self):
        return self.page.locator(".answer").last

    def link(self, name):
        return self.page.get_by_role("link", name=name).last

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    async def reach(self, control):
        element = await control.element_handle()
        for _ in range(MOST_KEYS):
            if not (way := await element.evaluate(WAY)):
                return
            await self.page.keyboard.press("Tab" if way > 0 else "Shift+Tab")
        raise AssertionError(f"the keyboard can't reach {control}")

    async def use(self, control):
        if self.keyboard:
            await self.reach(control)
            await self.page.keyboard.press("Enter")
        else:
            await control.click()

    async def follow(self, control):
        """Use a link or button that leads to another page, and wait for that."""
        async with self.page.expect_navigation():
            await self.use(control)

    async def write(self, label, text):
        box = self.page.get_by_label(re.compile(re.escape(label)))
        if self.keyboard:
            await self.reach(box)
            await self.page.keyboard.press("Control+A")
            await self.page.keyboard.insert_text(text)
        else:
            await box.fill(text)

    async def send(self, control):
        """Use a button that adds to the conversation, and return the words of the reply."""
        earlier = await self.page.locator(".entry").count()
        await self.use(control)
        entry = self.page.locator(".entry").nth(earlier)
        await entry.and_(self.page.locator("[data-state=answered]")).wait_for()
        await self.page.locator("#log:not(.waiting)").wait_for()
        await self.page.wait_for_load_state()
        return await self.answer.inner_text()

    async def ask(self, question):
        if self._is_new:
            await self.page.goto("/chat")
        await self.write("Your question", question)
        return await self.send(self.button("Ask"))

    async def on_first_screen(self, locator):
        box = await locator.bounding_box()
        return box["y"] >= 0 and box["y"] + box["height"] <= self.page.viewport_size["height"]
