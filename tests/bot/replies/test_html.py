import re
from pathlib import Path

import pytest

from bot.conversation.targets import File
from bot.messages import Line, Message, Quote
from bot.replies.html import as_file, content_policy, render
from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.website import policy

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("url", "linked"),
    [
        ("https://shop.example/a?b=1", True),
        ("HTTP://shop.example", True),
        ("mailto:privacy@shop.example", True),
        ("javascript:alert(1)//https://shop.example", False),
        (" javascript:alert(1)", False),
        ("data:text/html,x", False),
        ("file:policy.html", False),
        ("//shop.example", False),
    ],
)
def test_only_web_and_mail_addresses_become_links(url, linked):
    page = render("nothing.html", why=[Line("See", url=url), Quote("Words", url=url)])
    assert page.count("<a ") == 2 * linked


def test_the_content_policy_is_in_the_page_whatever_its_words():
    page = render("nothing.html", why=[Line("<style>x</style> CONTENT-POLICY \u202e\ud800\0.")])
    assert f'content="{content_policy(page)}"' in page
    assert b"&lt;style&gt;x&lt;/style&gt; CONTENT-POLICY ." in as_file(page).content


def test_a_name_with_markup_stays_text(library, tmp_path):
    path = tmp_path / "a&{{7}}.html"
    path.write_text(policy().replace("Privacy policy", "&lt;b&gt;{{ 7*7 }} Privacy policy"))
    assistant = open_assistant(load_settings(), library, file=File(path, None))
    [file] = assistant.answer(Message("/report")).files
    page = file.content.decode()
    assert "<h1>The policy in a&amp;{{7}}.html</h1>" in page and "&lt;b&gt;{{ 7*7 }}" in page


def test_a_files_name_is_safe_to_save_under():
    assert as_file("", "../[::1]:80", "report").name == "1-80-report.html"
    assert len(as_file("", "a" * 300).name) < 120


def test_no_template_has_words_of_its_own():
    styling = r"\{% block (own_style|style|layout) %\}.*?\{% endblock %\}"
    markup = "(?s)" + styling + r"|\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}"
    templates = [x for top in ("bot", "adapters") for x in (ROOT / top).glob("**/templates/*.html")]
    words = set()
    for path in templates:
        page = re.sub(markup, "", path.read_text("utf-8").replace("<{{", "<x{{"))
        page = re.sub(r"#text:has.*", "", page)
        labels = re.findall(r'(?:aria-label|placeholder|title|alt)="([^"]*)"', page)
        words |= set(
            re.findall(r"[A-Za-z.]{2,}", " ".join([re.sub("<[^>]*>", " ", page), *labels]))
        )
    assert templates and words == {"Fineprint", "example.com"}
