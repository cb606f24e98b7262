"""Runs the snippets of docs/python.md as they are written. Each names its file in its first line."""

import re
import shutil
from pathlib import Path

from support import PROJECT_ROOT

APPS = Path(__file__).parent / "apps"


def write_snippets(folder, *names):
    page = (PROJECT_ROOT / "docs/python.md").read_text(encoding="utf-8")
    snippets = dict(re.findall(r"^```python\n# (\S+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL))
    for name in names:
        (folder / name).write_text(snippets[name], encoding="utf-8")


def test_the_plain_snippets(pytester):
    shutil.copytree(APPS / "plain", pytester.path, dirs_exist_ok=True)
    write_snippets(pytester.path, "test_signup.py", "test_admin.py", "test_retry.py", "test_budget.py")
    pytester.runpytest_subprocess("--catcher-start").assert_outcomes(passed=4)


def test_the_django_snippets_and_more_with_allauth(pytester):
    shutil.copytree(APPS / "allauth", pytester.path, dirs_exist_ok=True)
    write_snippets(pytester.path, "conftest.py", "test_allauth.py")
    pytester.runpytest_subprocess("--catcher-start", "--ds=settings", "-n", "2").assert_outcomes(passed=4)
