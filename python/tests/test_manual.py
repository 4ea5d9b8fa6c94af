import os
import re
import shlex
import textwrap
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"

COMMANDS_HEAD = """# Commands

This page is made from the program's own `--help`, by `TUNE2048_WRITE_MANUAL=1 pytest -k reference`.
Options that several commands have are explained once, and each command lists those that it takes.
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


def entries(text):
    """A command's help as its top, and each argument or option as its name and its description."""
    top, _, rest = re.sub(r"\n {10,}", " ", text).partition("\nUsage: ")
    usage, _, rest = rest.partition("\n")
    pairs = re.findall(r"^ +(?:-\w, )?((?:--|[<\[])\S+(?: <\S+>)?) +(.*)", rest, re.MULTILINE)
    return " ".join(top.split()), usage, [(name, words) for name, words in pairs if name != "--help"]


def listing(pairs):
    lines = (textwrap.fill(f"{name:20} {words}", 120, subsequent_indent=" " * 21) for name, words in pairs)
    return "".join(f"{line}\n" for line in lines)


def test_the_command_reference_is_the_programs_help(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    listed = command("--help").stdout.split("Commands:")[1].split("Options:")[0]
    names = re.findall(r"^  (?!help)(\w+)", listed, re.MULTILINE)
    helps = {name: entries(command(name, "--help").stdout) for name in names}
    uses = Counter(pair for *_, pairs in helps.values() for pair in pairs)
    commonest = {name: words for (name, words), count in reversed(uses.most_common()) if count >= 3}
    shared = [pair for pair in uses if pair in commonest.items()]
    page = f"{COMMANDS_HEAD}\n## Shared options\n\n```text\n{listing(shared)}```\n"
    for name, (about, usage, pairs) in helps.items():
        own = [pair for pair in pairs if pair not in shared]
        flags = " ".join(pair[0].split()[0] for pair in pairs if pair in shared)
        options = listing([*own, ("Shared:", flags)] if flags else own)
        page += f"\n## {name}\n\n{textwrap.fill(about + '.', 120)}\n\n```text\n{usage}\n{options}```\n"
    if "TUNE2048_WRITE_MANUAL" in os.environ:
        (DOCS / "commands.md").write_text(page)
    assert "\n--until <CLOCK> " in page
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
