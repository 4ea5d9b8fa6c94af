"""A class, as Moodle and Canvas download it."""

import csv
import io
import shutil
import zipfile
from pathlib import Path

import pytest
from conftest import by_name, write


def agent(index, more=""):
    return f"{more}\nclass PlayerAI:\n    def getMove(self, grid):\n        return grid.getAvailableMoves()[{index}]\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def grades(command, side):
    printed = command("compare", side, "--games", "2", "--grades", "grades.csv", "--csv", "games.csv")
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines())
    return {row["name"]: row for row in rows}, printed


def moodle(name, number, file):
    return f"{name}_{number}_assignsubmission_file_/{file}"


MOODLE = {
    moodle("Zoë Müller", 1, "PlayerAI.py"): agent(0),
    moodle("Copy Cat", 2, "hw/src/playerai.py"): agent(0).replace("\n", "\r\n"),
    moodle("Same Name", 3, "PlayerAI (1).py"): agent(-1),
    moodle("Same Name", 4, "hw.zip"): zipped({"hw/PlayerAI.py": agent("LAST", "LAST = -1"), "__MACOSX/._x.py": "\0"}),
    moodle("Both Forms", 5, "PlayerAI.py"): 'print "two"' + agent(0),
    moodle("Both Forms", 5, "PlayerAI_3.py"): agent("1 // 0"),
    moodle("Python Two", 6, "PlayerAI.py"): 'print "two"' + agent(0),
    moodle("Note Book", 7, "PlayerAI.ipynb"): "{}",
    moodle("Note Pad", 8, "PlayerAI.py.txt"): agent(0),
    moodle("Snake Case", 9, "PlayerAI.py"): agent(0).replace("getMove", "get_move"),
    moodle("Two Agents", 10, "a/PlayerAI.py"): agent(0),
    moodle("Two Agents", 10, "b/PlayerAI.py"): agent(1),
    "Only Text_11_assignsubmission_onlinetext_/onlinetext.html": "Sorry",
}
CAUSES = {
    "Python Two": "Python 2",
    "Note Book": "notebook",
    "Note Pad": "ends in .txt",
    "Snake Case": "line 3 has `get_move`",
    "Two Agents": "two agents",
    "Only Text": "no agent is among onlinetext.html",
}


@pytest.mark.parametrize("side", ["agent:class.zip", "agent:class"])
def test_every_student_of_a_moodle_download_has_one_row(command, side):
    Path("class.zip").write_bytes(zipped(MOODLE))
    shutil.unpack_archive("class.zip", "class/week 3")
    rows, printed = grades(command, side)
    played = {"Zoë Müller", "Copy Cat", "Same Name (3)", "Same Name (4)", "Both Forms"}
    assert set(rows) == played | set(CAUSES)
    assert {name for name, row in rows.items() if row["games"] == "2"} == played
    assert all(cause in rows[name]["left_out"] for name, cause in CAUSES.items()), rows
    assert [rows[name]["identical_to"] for name in ("Copy Cat", "Same Name (3)")] == ["Zoë Müller", ""]
    assert "Both Forms: PlayerAI_3.py counts, and not PlayerAI.py" in printed.stderr
    for name in played:
        assert next(line for line in printed.stdout.splitlines() if name in line).split()[0] == rows[name]["place"]
    games = csv.DictReader(Path("games.csv").read_text("utf-8").splitlines())
    assert {(game["player"], game["forfeit"]) for game in games if game["forfeit"]} == {("Both Forms", "crash")}


def test_canvas_names_are_taken_off_helpers_and_data_too(result):
    reads = "import json\nfrom heur import ORDER\nAT = ORDER * json.load(open('weights.json'))"
    write("class/ann_1001_50001_PlayerAI.py", agent(-1))
    write("class/bob_LATE_1002_50002_PlayerAI-1.py", agent("AT", reads))
    write("class/bob_LATE_1002_50003_heur-2.py", "ORDER = 1")
    write("class/bob_LATE_1002_50004_weights-1.json", "-1")
    write("class/cy_1003_50005_heur.py", "ORDER = 0")
    league = result("compare agent:class --games 2")
    players = by_name(league)
    assert players["ann"]["mean_score"] == players["bob"]["mean_score"] > 0
    assert [entry["name"] for entry in league["left_out"]] == ["cy"]


@pytest.mark.parametrize("side", ["agent:class", "agent:class/*/PlayerAI.py"])
def test_a_resubmitted_data_file_or_package_is_played_anew(result, side):
    def means():
        return [player["mean_score"] for player in result(f"compare {side} --games 2")["players"]]

    write("class/ann/PlayerAI.py", agent("AT", "import glob\nAT = int(open(glob.glob('*.json')[0]).read())"))
    write("class/bob/PlayerAI.py", agent("AT", "from lib.heur import AT"))
    write("class/ann/weights.json", "0")
    write("class/bob/lib/heur.py", "AT = -1")
    first, last = means()
    write("class/ann/weights.json", "-1")
    write("class/bob/lib/heur.py", "AT = 0")
    assert means() == [last, first] and first != last


def test_a_pattern_says_whom_it_passes_over(result):
    for file in ("ann/PlayerAI.py", "bob/PlayerAI.py", "cy/hw/PlayerAI.py"):
        write(f"class/{file}", agent(0))
    [passed] = result("compare agent:class/*/PlayerAI.py --games 2")["left_out"]
    assert passed["name"] == "cy" and "passes over" in passed["reason"]


def test_a_plain_folder_has_a_student_for_each_file_that_no_other_imports(result):
    write("class/ann.py", agent("AT", "from shared import AT"))
    write("class/bob.py", agent(-1))
    write("class/cy.py", "x = 1")
    write("class/shared.py", "AT = 0")
    write("class/Grid.py", "")
    league = result("compare agent:class --games 2")
    assert (list(by_name(league)), [it["name"] for it in league["left_out"]]) == (["ann.py", "bob.py"], ["cy.py"])


def test_a_zip_writes_only_into_our_folder_and_within_limits(command, result, folder):
    outside = ["../out.py", "ann/../../out.py", "bob\\..\\..\\out.py", "dee_1_2_.."]
    files = {"ann/PlayerAI.py": agent(0), "bob/PlayerAI.py": agent(-1), "cy/huge.bin": bytes(200_000_001)}
    Path("class.zip").write_bytes(zipped(files | dict.fromkeys(outside, "")))
    league = result("compare agent:class.zip --games 2")
    assert list(by_name(league)) == ["ann", "bob"] and "over 200 MB" in league["left_out"][0]["reason"]
    assert not list(folder.parent.glob("out.py")) + list(folder.rglob("out.py")) + list(folder.rglob("huge.bin"))
    write("broken.zip", "not a zip")
    assert "broken.zip cannot be read" in command("compare", "agent:broken.zip", status=2).stderr
