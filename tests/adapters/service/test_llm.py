"""What changes for an operator, and for askers, when FINEPRINT_LLM_URL is set."""

from contextlib import closing

import psutil
import pytest

from adapters.service.doctor import run_checks
from adapters.service.worker import open_pool
from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant
from bot.wording import explain
from knowledge.errors import SetupError
from knowledge.taxonomy.practice import Answer
from knowledge.verdicts.verdict import Question
from tests.fakes.llm import ChatCompletions, completion, verdict
from tests.fakes.policies import policy_of
from tests.fakes.website import Response, policy, redirect


@pytest.fixture
def configure(monkeypatch):
    def configure(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"FINEPRINT_LLM_{name.upper()}", value)
        return load_settings()

    return configure


def diagnosis(settings):
    return next(check[1:] for check in run_checks(settings) if check[0] == "language model")


def test_by_default_there_is_no_language_model(assistant):
    settings = load_settings()
    assert assistant.services.judge is assistant.services.preview_judge
    assert diagnosis(settings) == (True, "Off, as FINEPRINT_LLM_URL is not set.")
    assert "language model" not in assistant.answer(Message("/privacy", "chat", "ana")).text


def test_the_settings_choose_the_server_the_model_and_the_key(configure, website, encoder, library):
    chat = ChatCompletions(verdict("no", 1))
    server = website({"/v1/chat/completions": chat})
    settings = configure(url=server.url, model="small", key="hunter2\n")
    stored = policy_of(encoder, "We never record your calls.")
    judge = open_assistant(settings, library).services.judge
    assert judge.answer(stored, Question("other", "Are calls recorded?")).answer is Answer.NO
    assert chat.bodies[0]["model"] == "small"
    assert server.headers[0]["Authorization"] == "Bearer hunter2"
    assert "hunter2" not in repr(settings)


def test_neither_a_preview_nor_a_general_question_is_sent(configure, website, library, tmp_path):
    chat = ChatCompletions(verdict("no", 1))
    server = website({"/v1/chat/completions": chat})
    (tmp_path / "policy.html").write_text(policy("<p>We never record your calls.</p>"))
    library.add(tmp_path / "policy.html", "shop.example")
    assistant = open_assistant(configure(url=server.url), library, offline=True)
    specific = "does shop.example record my calls to the help line?"
    assistant.answer(Message(specific, person="ana", preview=True))
    assistant.answer(Message("does shop.example sell my data?", person="ana"))
    assert not chat.bodies
    assert assistant.answer(Message(specific, person="ana")).answer == "no"
    assert len(chat.bodies) == 1


@pytest.mark.parametrize(
    ("url", "key", "blamed"),
    [
        ("localhost:11434", "", "URL"),
        ("ftp://localhost", "", "URL"),
        ("http://", "", "URL"),
        (" ", "", "URL"),
        ("http://local host", "", "URL"),
        ("http://llm..example", "", "URL"),
        ("http://localhost:port", "", "URL"),
        ("http://localhost:99999", "", "URL"),
        ("http://hunter2:1/2@localhost", "", "URL"),
        ("http://hunter2:1#2@localhost", "", "URL"),
        ("http://localhost", "Bearer hunter2", "KEY"),
        ("http://localhost", "hunter2é", "KEY"),
        ("http://ana:hunter2@localhost", "hunter2", "KEY"),
    ],
)
def test_a_bad_value_is_named_but_not_shown(configure, url, key, blamed):
    with pytest.raises(SetupError) as raised:
        configure(url=url, key=key)
    said = explain(raised.value.cause)
    assert f"FINEPRINT_LLM_{blamed}" in said and "hunter2" not in said


@pytest.mark.parametrize(
    ("reply", "passes", "words"),
    [
        (verdict("yes", 1), True, "127.0.0.1 answers by the protocol. "),
        (verdict("no", 2), True, "very easy question wrong"),
        (completion("Yes!"), False, "not a verdict"),
        (Response(b"<h1>Welcome</h1>"), False, "no chat completion"),
        (Response(b"Bad key hunter2", 401), False, "FINEPRINT_LLM_KEY"),
        (Response(status=404), False, "FINEPRINT_LLM_MODEL"),
        (redirect("/elsewhere"), False, "redirects"),
    ],
)
def test_the_doctor_says_whether_it_answers_by_the_protocol(
    configure, website, reply, passes, words
):
    server = website({"*": ChatCompletions(reply)})
    passed, found = diagnosis(configure(url=server.url, key="hunter2"))
    assert passed == passes and words in found and "hunter2" not in found


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://hunter2:hunter2@llm.example/hunter2?hunter2", ""),
        ("http://llm.example", "hunter2"),
    ],
)
def test_privacy_and_forget_name_the_host_and_no_secret(configure, library, url, key):
    assistant = open_assistant(configure(url=url, key=key), library)
    privacy, forget = (
        assistant.answer(Message(command, "chat", "ana")).text
        for command in ("/privacy", "/forget")
    )
    assert "specific questions" in privacy and "a copy that you sent" in privacy
    assert "can't erase" in forget
    for said in (privacy, forget):
        assert "language model at llm.example" in said and "hunter2" not in said


@pytest.mark.slow
def test_the_embedded_worker_gets_neither_the_key_nor_the_address(configure):
    configure(url="http://localhost", key="hunter2")
    others = set(psutil.Process().children())
    with closing(open_pool(load_settings())):
        [worker] = set(psutil.Process().children()) - others
        environment = worker.environ()
    assert "FINEPRINT_HOME" in environment
    assert not [name for name in environment if name.startswith("FINEPRINT_LLM_")]
