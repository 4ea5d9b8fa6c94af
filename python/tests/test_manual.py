import os
import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"

COMMANDS_HEAD = """# Commands

This page is the program's own `--help`. To write it anew: `TUNE2048_WRITE_MANUAL=1 pytest -k reference`.
"""


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


def test_the_tutorial_prints_what_it_says(command):
    """A `python` block is PlayerAI.py, a `diff` edits it, and a `text` block quotes the commands before it."""
    mine = Path("PlayerAI.py")
    for kind, block in blocks(DOCS / "tutorial.md"):
        lines = block.splitlines()
        if kind == "python":
            mine.write_text(block)
        elif kind == "diff":
            old, new = (line[1:] for line in lines)
            assert old in mine.read_text()
            mine.write_text(mine.read_text().replace(old, new))
        elif kind == "sh":
            printed = "".join(command(*shlex.split(line.removeprefix("tune2048 "))).stdout for line in lines)
        else:
            assert [line for line in lines if line not in printed] == [], printed
    pairs = zip(mine.read_text().splitlines(), Path("tuned.py").read_text().splitlines(), strict=True)
    assert sum(old != new for old, new in pairs) == 3


def test_the_command_reference_is_the_programs_help(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    overview = command("--help").stdout
    listed = overview.split("Commands:")[1].split("Options:")[0]
    page = f"{COMMANDS_HEAD}\n```text\n{overview.rstrip()}\n```\n"
    for name in re.findall(r"^  (?!help)(\w+)", listed, re.MULTILINE):
        page += f"\n## {name}\n\n```text\n{command(name, '--help').stdout.rstrip()}\n```\n"
    page = re.sub(r" +\n", "\n", page)
    if "TUNE2048_WRITE_MANUAL" in os.environ:
        (DOCS / "commands.md").write_text(page)
    assert "## tune\n" in page
    assert (DOCS / "commands.md").read_text() == page


def anchors(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_names_every_page():
    pages = list(DOCS.glob("*.md"))
    for page in [ROOT / "README.md", *pages]:
        for link in re.findall(r"\]\((?!http)([\w./#-]+)\)", page.read_text()):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {link}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {link}"
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme] == []
