"""`rate` as a person meets it: a process of its own, on a pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys

import pytest
from rating_support import A, C, blind_files, duel_files, saved_marks
from support import PROJECT, measure, write_files

termios = pytest.importorskip("termios")
GIVE_UP_SECONDS = 60


class Rating:
    def __init__(self, *arguments):
        self.keyboard, self.line = os.openpty()
        self.mode = termios.tcgetattr(self.line)
        self.shown = b""
        self.process = subprocess.Popen(
            [sys.executable, PROJECT / "rate.py", *arguments],
            stdin=self.line,
            stdout=self.line,
            stderr=self.line,
            env={**os.environ, "PYTHONUTF8": "1"},
        )

    def sees(self, text):
        """What was drawn since the last call."""
        while text.encode() not in self.shown:
            assert select.select([self.keyboard], [], [], GIVE_UP_SECONDS)[0], (text, self.shown)
            self.shown += os.read(self.keyboard, 65536)
        before, _, self.shown = self.shown.partition(text.encode())
        return before.decode()

    def press(self, keys, then):
        os.write(self.keyboard, keys.encode())
        return self.sees(then)

    def ends_with(self, code):
        assert self.process.wait(GIVE_UP_SECONDS) == code
        assert termios.tcgetattr(self.line) == self.mode


@pytest.fixture
def rate(tmp_path):
    started = []

    def start(sheet, *flags, first_sight="q quit"):
        started.append(Rating(sheet, "--out", tmp_path / "marks.txt", *flags))
        started[-1].first_screen = started[-1].sees(first_sight)
        return started[-1]

    yield start
    for rating in started:
        rating.process.kill()
        rating.process.wait()
        os.close(rating.keyboard)
        os.close(rating.line)


def test_one_key_an_item_with_undo_and_skip_and_without_the_key(tmp_path, rate):
    sheet, key = blind_files(tmp_path, [A, C, A, C, A])
    hidden = key.rename(tmp_path / "hidden")
    rating = rate(sheet)
    rating.press("u", "Nothing to undo")
    rating.press("yy", "Saved 2 y")
    assert "a2" in rating.press("\x7f", "Took back 2 y")
    assert saved_marks(tmp_path / "marks.txt") == ["1 y"]
    assert "\x1b[?1049l" in rating.press("Ns?j", "1 item to go")
    rating.ends_with(0)
    assert saved_marks(tmp_path / "marks.txt") == ["1 y", "2 n", "4 ?", "5 y"]
    assert measure("score-blind", "--ratings", tmp_path / "marks.txt", "--key", hidden)["arms"][A]["y"] == 2


def test_a_kill_loses_nothing_and_undo_reaches_into_the_earlier_sitting(tmp_path, rate):
    sheet, _ = blind_files(tmp_path, [A, C, A])
    rating = rate(sheet)
    rating.press("yn", "Saved 2 n")
    rating.process.kill()
    rating.process.wait()
    rating = rate(sheet)
    assert "Item 3" in rating.first_screen and "2 of 3 rated" in rating.first_screen
    rating.press("u?y", "Next: python3 score-blind.py --ratings marks.txt --key blind-key.json")
    assert saved_marks(tmp_path / "marks.txt") == ["1 y", "2 ?", "3 y"]
    rate(sheet).press("yun", "Next:")
    assert saved_marks(tmp_path / "marks.txt") == ["1 y", "2 ?", "3 n"]


def test_arrows_choose_and_no_other_sequence_or_paste_does(tmp_path, rate):
    rating = rate(duel_files(tmp_path, [A] * 4)[0])
    f3, alt_l, up, paste = "\x1bOR", "\x1bl", "\x1b[A", "\x1b[200~rural\x1b[201~"
    rating.press(f3 + alt_l + up + paste + "y\x1b[C\x1b[Dr\x03", "1 item to go")
    rating.ends_with(0)
    assert saved_marks(tmp_path / "marks.txt") == ["1 R", "2 L", "3 R"]


def test_opening_lines_are_shown_as_text_and_related_lists_are_not(tmp_path, rate, make_vault):
    pages = {
        "a1.md": "# Green tea\n\nSteamed \x1b]0;title\x07leaves.\n\n## Related\n- [[secret]]\n",
        "b1.md": '## Related\n- [[secret]]\n\n## Mentions\n- "Water boils at last."\n',
    }
    rating = rate(blind_files(tmp_path, [A])[0], "--vault", make_vault(pages))
    for text in ("a1 (Green tea)", "Steamed", "Water boils at last.", "(no such page in the vault)"):
        assert text in rating.first_screen
    assert "secret" not in rating.first_screen and "\x1b]" not in rating.first_screen
    rating.process.send_signal(signal.SIGWINCH)
    rating.sees("Steamed")
    rating.process.terminate()
    assert "\x1b[?25h" in rating.sees("interrupted")
    rating.ends_with(130)


def test_typed_marks_are_taken_up_with_their_comments_but_never_overwritten(tmp_path, rate):
    out = write_files(tmp_path, {"marks.txt": "# Monday\n2: Yes # obvious"}) / "marks.txt"
    rating = rate(blind_files(tmp_path, [A] * 3)[0])
    rating.press("n", "Saved 1 n")
    assert out.read_text() == "# Monday\n2: Yes # obvious\n1 n\n"
    out.write_text("3 ?\n")
    rating.press("y", "changed by another program")
    rating.ends_with(2)
    assert out.read_text() == "3 ?\n"
